% A puzzle over a grid of facts: flood a maze breadth first, then count its dead ends.
:- dynamic cell/2, seen/2.

build(Size) :-
    retractall(cell(_, _)),
    retractall(seen(_, _)),
    forall(( between(1, Size, X), between(1, Size, Y) ),
           (   (X * X * 31 + Y * 17 + X * Y) mod 11 < 2
           ->  assertz(cell(X-Y, wall))
           ;   assertz(cell(X-Y, open))
           )).

step(X-Y, X1-Y1) :-
    member(DX-DY, [0-1, 1-0, 0-(-1), -1-0]),
    X1 is X + DX,
    Y1 is Y + DY,
    cell(X1-Y1, open).

flood([], _) :- !.
flood(Frontier, Distance) :-
    forall(member(P, Frontier), assertz(seen(P, Distance))),
    findall(Q, ( member(P, Frontier), step(P, Q), \+ seen(Q, _) ), Found),
    sort(Found, Next),
    Further is Distance + 1,
    flood(Next, Further).

dead_end(P) :- seen(P, _), findall(Q, step(P, Q), [_]).

run(Furthest-DeadEnds-Walls) :-
    build(60),
    flood([30-30], 0),
    aggregate_all(max(D, P), seen(P, D), Furthest),
    aggregate_all(count, dead_end(_), DeadEnds),
    findall(N, ( between(1, 60, X), aggregate_all(count, cell(X-_, wall), N) ), PerColumn),
    max_list(PerColumn, Walls).
