% The search of library(clpfd): trying values, and branch and bound.

:- module(clpfd_labeling, [indomain/1, label/1, labeling/2]).
:- autoload_only([]).

%!  indomain(?X) is nondet.
%
%   X takes each value of its finite domain, from the least.

indomain(X) :- label([X]).

%!  label(+Xs:list) is nondet.
%
%   The same as labeling([], Xs).

label(Xs) :-
    must_be_finite(Xs),
    search(Xs, strategy(leftmost, up, step, none)).

%!  labeling(+Options:list, +Xs:list) is nondet.
%
%   Gives Xs each combination of values that the constraints allow. Options choose the next
%   variable (leftmost, ff, ffc, min or max), the order of values (up or down) and the branching
%   (step, enum or bisect); the first of each group is the default. With min(Expression) or
%   max(Expression) the solutions come best first, and further such options break ties.
%
%       ?- X in 1..9, Y in 1..9, X + Y #= 10, once(labeling([max(X * Y)], [X, Y])).
%       X = Y, Y = 5.
%
%   @error instantiation_error if one of Xs has an infinite domain.

labeling(Options, Xs) :-
    must_be(list, Options),
    must_be_finite(Xs),
    Strategy = strategy(Selection, Order, Branching, none),
    read_options(Options, Options, Strategy, Costs),
    ignore(Selection = leftmost),
    ignore(Order = up),
    ignore(Branching = step),
    best_first(Costs, Xs, Strategy).

must_be_finite(Xs) :-
    (   is_list(Xs) -> all_finite(Xs) ; must_be(list, Xs) ).

all_finite([]).
all_finite([X|Xs]) :-
    (   integer(X)
    ->  true
    ;   nonvar(X)
    ->  throw(error(type_error(integer, X), context(clpfd:labeling/2, _)))
    ;   '$fd_bounds'(X, Low, High), integer(Low), integer(High)
    ->  true
    ;   undetermined('a variable has no finite domain; give it one with in/2 or ins/2')
    ),
    all_finite(Xs).

undetermined(Why) :-
    throw(error(instantiation_error, context(clpfd:labeling/2, Why))).

read_options([], _, _, []).
read_options([Option|Options], All, Strategy, Costs) :-
    must_be(nonvar, Option),
    (   cost(Option, Cost)
    ->  Costs = [Cost|More]
    ;   option_group(Option, Group)
    ->  arg(Group, Strategy, Chosen),
        choose(Chosen, Option, All),
        Costs = More
    ;   domain_error(labeling_option, Option)
    ),
    read_options(Options, All, Strategy, More).

cost(min(Expression), Expression).
cost(max(Expression), -Expression).

option_group(leftmost, 1).
option_group(ff, 1).
option_group(ffc, 1).
option_group(min, 1).
option_group(max, 1).
option_group(up, 2).
option_group(down, 2).
option_group(step, 3).
option_group(enum, 3).
option_group(bisect, 3).

choose(Chosen, Option, All) :-
    (   var(Chosen)
    ->  Chosen = Option
    ;   Chosen == Option
    ->  domain_error(nonrepeating_labeling_options, All)
    ;   domain_error(consistent_labeling_options, All)
    ).

% The last argument of a strategy is none, or below(Cost, Limit) during branch and bound.
search(Xs, Strategy) :-
    Strategy = strategy(Selection, Order, Branching, Bound),
    (   Bound = below(Cost, Limit) -> '$fd_within'(Cost, inf, Limit) ; true ),
    (   '$fd_select'(Selection, Xs, X, Rest)
    ->  branch(Branching, Order, X),
        search(Rest, Strategy)
    ;   true
    ).

branch(step, Order, X) :-
    '$fd_bounds'(X, Low, High),
    (   Order == up -> Value = Low ; Value = High ),
    (   '$fd_within'(X, Value, Value)
    ;   '$fd_remove'(X, Value)
    ).
branch(enum, Order, X) :-
    '$fd_domain'(X, Domain),
    '$fd_intervals'(Domain, Intervals),
    value(Order, Intervals, Value),
    '$fd_within'(X, Value, Value).
branch(bisect, Order, X) :-
    '$fd_bounds'(X, Low, High),
    Middle is min((Low + High) // 2, High - 1),
    Above is Middle + 1,
    (   Order == up
    ->  ( '$fd_within'(X, Low, Middle) ; '$fd_within'(X, Above, High) )
    ;   ( '$fd_within'(X, Above, High) ; '$fd_within'(X, Low, Middle) )
    ).

value(up, Intervals, Value) :-
    member(Low-High, Intervals),
    between(Low, High, Value).
value(down, Intervals, Value) :-
    reverse(Intervals, Descending),
    member(Low-High, Descending),
    between(Low, High, Mirrored),
    Value is Low + High - Mirrored.

best_first([], Xs, Strategy) :-
    search(Xs, Strategy).
best_first([Expression|Expressions], Xs, Strategy) :-
    '$fd_post'(#=(Cost, Expression)),
    each_cost(Cost, inf, Xs, Strategy),
    best_first(Expressions, Xs, Strategy).

% Cost takes each value, from Floor up, for which Xs have a solution.
each_cost(Cost, Floor, Xs, Strategy) :-
    (   integer(Cost)
    ->  true
    ;   least_cost(Cost, Floor, Xs, Strategy, Least),
        (   Cost = Least
        ;   '$fd_remove'(Cost, Least),
            each_cost(Cost, Least, Xs, Strategy)
        )
    ).

least_cost(Cost, Floor, Xs, strategy(Selection, Order, Branching, _), Least) :-
    Bound = below(Cost, sup),
    (   '$fd_within'(Cost, Floor, sup),
        search(Xs, strategy(Selection, Order, Branching, Bound)),
        (   integer(Cost)
        ->  Better is Cost - 1,
            nb_setarg(2, Bound, Better)
        ;   undetermined('the labeled variables do not determine the expression to optimise')
        ),
        fail
    ;   arg(2, Bound, Limit),
        integer(Limit),
        Least is Limit + 1
    ).
