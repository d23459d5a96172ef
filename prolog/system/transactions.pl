% Changes to dynamic predicates that are kept or undone as a whole.

:- module('$transactions',
          [transaction/1, transaction/2, transaction/3, snapshot/1, current_transaction/1]).

:- meta_predicate
    transaction(0), transaction(0, +), transaction(0, 0, +), snapshot(0), current_transaction(:).

%!  transaction(:Goal) is semidet.
%!  transaction(:Goal, +Options) is semidet.
%
%   Runs Goal once. If it fails or raises an exception, its changes to dynamic predicates are
%   undone. Transactions nest. The option bulk(Boolean) is accepted.

transaction(Goal) :-
    isolated(Goal, Goal, '$transaction_commit').

transaction(Goal, Options) :-
    must_be(list, Options),
    forall(member(bulk(Bulk), Options), must_be(boolean, Bulk)),
    transaction(Goal).

%!  transaction(:Goal, :Constraint, +Mutex) is semidet.
%
%   As transaction/1, but the changes are kept only if Constraint succeeds after the first solution
%   of Goal. Mutex is locked from then until the changes are kept or undone.

transaction(Goal, Constraint, Mutex) :-
    must_be(nonvar, Mutex),
    isolated(Goal, once(Goal), with_mutex(Mutex, ( '$unshiftable'(Constraint) -> '$transaction_commit' ))).

%!  snapshot(:Goal) is semidet.
%
%   Runs Goal once, and then undoes its changes to dynamic predicates.

snapshot(Goal) :-
    isolated(Goal, Goal, true).

isolated(Name, Goal, Ending) :-
    open_goals(Outer),
    b_setval('$transactions', [Name|Outer]),
    setup_call_cleanup('$transaction_begin'(Level), ( '$unshiftable'(Goal) -> Ending ),
                       '$transaction_undo'(Level)),
    b_setval('$transactions', Outer).

open_goals(Goals) :-
    (   nb_current('$transactions', Open)
    ->  Goals = Open
    ;   Goals = []
    ).

%!  current_transaction(:Goal) is nondet.
%
%   Goal is running as a transaction or a snapshot; the innermost first.

current_transaction(Qualified) :-
    strip_module(Qualified, Context, Goal),
    open_goals(Goals),
    member(Open, Goals),
    strip_module(Open, Module, Plain),
    (   Module == Context
    ->  Goal = Plain
    ;   Goal = Module:Plain
    ).
