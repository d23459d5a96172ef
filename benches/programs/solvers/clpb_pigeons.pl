% Nine pigeons do not fit in eight holes.
:- use_module(library(clpb)).

row(Holes, Row) :- length(Row, Holes), sat(card([1], Row)).
first([X|Xs], X, Xs).

at_most_one_each([[]|_]) :- !.
at_most_one_each(Rows) :- maplist(first, Rows, Column, Rests), sat(card([0, 1], Column)), at_most_one_each(Rests).

setup.
run :- length(Rows, 9), \+ ( maplist(row(8), Rows), at_most_one_each(Rows) ).
