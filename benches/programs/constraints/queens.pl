% The first way to place 30 queens, by first-fail labeling.

:- use_module(library(clpfd)).

run :-
    length(Queens, 30),
    Queens ins 1..30,
    safe(Queens),
    once(labeling([ff], Queens)).

safe([]).
safe([Queen|Queens]) :-
    no_attack(Queens, Queen, 1),
    safe(Queens).

no_attack([], _, _).
no_attack([Other|Queens], Queen, Distance) :-
    Queen #\= Other,
    abs(Queen - Other) #\= Distance,
    Further is Distance + 1,
    no_attack(Queens, Queen, Further).
