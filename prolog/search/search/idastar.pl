% IDA* remembers only its path, in a hash table that backtracking keeps up to date.

:- module(search_idastar, ['$search_idastar'/3]).
:- use_module(library(search/problem)).

'$search_idastar'(Problem, Root, End) :-
    cost_deepening(0, Problem, Root, End).

% Each round's bound is the least f that the round before it cut off.
cost_deepening(Bound, Problem, Root, End) :-
    hash_new(OnPath),
    Round = round(complete),
    (   dive_within(Bound, Round, Problem, OnPath, Root, End)
    ->  true
    ;   Round = round(Least),
        Least \== complete,
        cost_deepening(Least, Problem, Root, End)
    ).

dive_within(Bound, Round, Problem, OnPath, Node, End) :-
    report(Problem, opened, Node),
    Node = node(State, G, H, _, _, _),
    F is G + H,
    (   F > Bound
    ->  Round = round(Least),
        (   Least == complete
        ->  true
        ;   F < Least
        ),
        nb_setarg(1, Round, F),
        fail
    ;   is_goal(Problem, Node)
    ->  End = Node
    ;   expand(Problem, Node, Bound),
        hash_put(OnPath, State, true),
        move(Problem, State, Move),
        Move = move(Next, _, _),
        hash_get(OnPath, Next, false, false),
        child(Problem, Node, Move, Child),
        is_affordable(Problem, Child),
        dive_within(Bound, Round, Problem, OnPath, Child, End)
    ).
