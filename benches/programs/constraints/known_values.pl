% Constraints used as plain arithmetic: every argument is known when they run.

:- use_module(library(clpfd)).

run :- sum_of_squares(100000, 0, 333338333350000).

sum_of_squares(N, Sum0, Sum) :-
    (   N #= 0
    ->  Sum = Sum0
    ;   Sum1 #= Sum0 + N * N,
        M #= N - 1,
        sum_of_squares(M, Sum1, Sum)
    ).
