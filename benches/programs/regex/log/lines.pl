% A hundred lines of a log, which run/0 goes through ten thousand times.
:- dynamic line/1.

setup :-
    forall(between(1, 100, N),
           ( Status is 200 + N mod 3 * 100,
             format(string(Line), "10.0.~d.7 - ann [12/Mar/2024] GET /pens/~d/hay.html ~d 512", [N, N, Status]),
             assertz(line(Line))
           )).
