% The transitive closure of a cycle of 1,000 nodes, by a tabled left recursion.

:- dynamic edge/2.
:- table reaches/2.

reaches(X, Y) :- reaches(X, Z), edge(Z, Y).
reaches(X, Y) :- edge(X, Y).

setup :-
    forall(between(1, 1000, From), (To is From mod 1000 + 1, assertz(edge(From, To)))).

run :-
    aggregate_all(count, reaches(_, _), Pairs),
    Pairs =:= 1000000.
