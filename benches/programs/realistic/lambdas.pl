% Matrices and pipelines with call/N, closures and lambdas.
:- use_module(library(apply)).
:- use_module(library(yall)).

matrix(Size, Rows) :-
    numlist(1, Size, Is),
    maplist({Is}/[I, Row]>>maplist({I}/[J, X]>>(X is (I * J) mod 7), Is, Row), Is, Rows).

columns([[]|_], []) :- !.
columns(Rows, [Column|Columns]) :-
    maplist([[H|T], H, T]>>true, Rows, Column, Rests),
    columns(Rests, Columns).

dot(Xs, Ys, Dot) :- foldl([X, Y, S0, S]>>(S is S0 + X * Y), Xs, Ys, 0, Dot).
row_times(Columns, Row, Result) :- maplist(dot(Row), Columns, Result).

compose(Steps, X, Y) :- foldl([Step, A, B]>>call(Step, A, B), Steps, X, Y).
times(K, X, Y) :- Y is K * X.

run(Sum-Counts) :-
    matrix(24, A),
    columns(A, Columns),
    maplist(row_times(Columns), A, Square),
    append(Square, Cells),
    maplist(compose([succ, times(3), plus(4), [P, Q]>>(Q is P mod 101)]), Cells, Mixed),
    sum_list(Mixed, Sum),
    partition([V]>>(V < 50), Mixed, Low, High),
    convlist([V, W]>>(V mod 2 =:= 0, W is V // 2), High, Halves),
    maplist(length, [Low, High, Halves], Counts).
