% 200,000 times: change a fact that one table reads, and ask another, which rests on 10,000 tables.

:- dynamic [link/2, note/1] as incremental.
:- table (connected/1, noted/1) as incremental.

connected(10000).
connected(X) :- link(X, Y), connected(Y).

noted(X) :- note(X).

setup :-
    forall(between(1, 9999, From), (To is From + 1, assertz(link(From, To)))),
    assertz(note(0)),
    connected(1),
    noted(_).

run :-
    forall(between(1, 200000, N), ( retractall(note(_)), assertz(note(N)), connected(1) )).
