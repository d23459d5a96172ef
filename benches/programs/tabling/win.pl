% The game in which a player without a move loses, on a cycle of 50,000 positions: all are drawn.

:- dynamic move/2.
:- table wins/1.

wins(X) :- move(X, Y), tnot(wins(Y)).

setup :-
    forall(between(1, 50000, From), (To is From mod 50000 + 1, assertz(move(From, To)))).

run :-
    call_delays(wins(1), Condition),
    Condition \== true.
