% Andersen's points-to analysis with fields, over 100,000 generated facts: 1,000 procedures of 50
% variables each, some of which take a value from the first procedure.

:- dynamic new/2, assign/2, load/3, store/3.
:- table points_to/2, field/3.

points_to(V, Object) :- new(V, Object).
points_to(V, Object) :- assign(V, From), points_to(From, Object).
points_to(V, Object) :- load(V, Base, F), points_to(Base, Owner), field(Owner, F, Object).

field(Owner, F, Object) :- store(Base, F, From), points_to(Base, Owner), points_to(From, Object).

setup :-
    forall(between(0, 99999, N), ( fact(N, Fact), assertz(Fact) )).

fact(N, Fact) :-
    Procedure is N // 100,
    Kind is N mod 100,
    Hash is (N * N * 48271 + N * 16807) mod 2147483647,
    A is Procedure * 50 + Hash mod 50,
    B is Procedure * 50 + Hash // 50 mod 50,
    F is Procedure * 4 + Hash // 2500 mod 4,
    (   Kind < 20 -> Fact = new(A, N)
    ;   Kind < 21 -> Shared is B mod 50, Fact = assign(A, Shared)
    ;   Kind < 80 -> Fact = assign(A, B)
    ;   Kind < 90 -> Fact = load(A, B, F)
    ;   Fact = store(A, F, B)
    ).

run :-
    aggregate_all(count, ( between(0, 49999, V), points_to(V, _) ), Pairs),
    Pairs > 0.
