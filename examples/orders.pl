% Rules that watch a shop's orders, and fire when their conditions come true.
%
%     caprolog examples/orders.pl -g main

:- use_module(library(rules)).

:- fact order(id, customer, total, status), paid_before/1, blocked/1, trusted/1.

order(1, ada, 1200, new).
order(2, bo, 1500, new).
order(3, cleo, 40, new).
paid_before(ada).
paid_before(bo).
blocked(bo).

refuse(priority(10)) ::
    order{customer:C, status:new} as Order, blocked(C)
==> modify(Order, [status=refused]).

% What is inferred goes away with its reasons. After main, try
% assertz(blocked(ada)), trusted(ada).
trust ::
    paid_before(C), \+ blocked(C)
==> infer(trusted(C)).

ship ::
    order{customer:C, status:new} as Order, trusted(C)
==> modify(Order, [status=shipped]).

main :-
    run_rules([watch(true)]),
    why(trusted(ada)).
