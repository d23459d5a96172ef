% SEND + MORE = MONEY, solved and shown to have one solution.

:- use_module(library(clpfd)).

run :-
    Letters = [S, E, N, D, M, O, R, Y],
    Letters ins 0..9,
    all_different(Letters),
    1000 * S + 100 * E + 10 * N + D + 1000 * M + 100 * O + 10 * R + E #=
        10000 * M + 1000 * O + 100 * N + 10 * E + Y,
    M #\= 0,
    S #\= 0,
    findall(Letters, label(Letters), [[9, 5, 6, 7, 1, 0, 8, 2]]).
