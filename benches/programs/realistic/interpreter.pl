% A meta-interpreter over clause/2 that builds proof trees, under iterative deepening.
:- dynamic app/3, rev/2, edge/2, path/3, fib/2.

app([], L, L).
app([H|T], L, [H|R]) :- app(T, L, R).
rev([], []).
rev([H|T], R) :- rev(T, S), app(S, [H], R).
edge(A, B) :- B is (A * 3 + 1) mod 101.
edge(A, B) :- B is (A + 7) mod 101.
path(A, A, [A]).
path(A, C, [A|P]) :- edge(A, B), path(B, C, P).
fib(N, F) :- ( N < 2 -> F = N ; A is N - 1, B is N - 2, fib(A, FA), fib(B, FB), F is FA + FB ).

solve(true, _, true) :- !.
solve((A, B), Depth, (PA, PB)) :- !, solve(A, Depth, PA), solve(B, Depth, PB).
solve((If -> Then ; Else), Depth, Proof) :-
    !,
    ( solve(If, Depth, _) -> solve(Then, Depth, Proof) ; solve(Else, Depth, Proof) ).
solve(Goal, _, builtin(Goal)) :- predicate_property(Goal, built_in), !, call(Goal).
solve(Goal, Depth, (Goal :- Proof)) :-
    Depth > 0,
    Deeper is Depth - 1,
    clause(Goal, Body),
    solve(Body, Deeper, Proof).

size((A, B), N) :- !, size(A, NA), size(B, NB), N is NA + NB.
size((_ :- Proof), N) :- !, size(Proof, M), N is M + 1.
size(_, 1).

run(Size-Path-Fib) :-
    numlist(1, 100, List),
    solve(rev(List, _), 1000, Proof),
    size(Proof, Size),
    once(( between(1, inf, Depth), solve(path(1, 77, Path), Depth, _) )),
    solve(fib(15, Fib), 1000, _).
