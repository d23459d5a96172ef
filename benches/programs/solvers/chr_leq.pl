% A cycle of 50 variables, each at most the next, makes them all equal.
:- use_module(library(chr)).
:- chr_option(debug, off).
:- chr_option(optimize, full).
:- chr_constraint leq/2.

leq(X, X) <=> true.
leq(X, Y), leq(Y, X) <=> X = Y.
leq(X, Y) \ leq(X, Y) <=> true.
leq(X, Y), leq(Y, Z) ==> leq(X, Z).

link(Next, Last, Next) :- leq(Last, Next).

setup.
run :- length(Rest, 49), foldl(link, Rest, First, Last), leq(Last, First), maplist(==(First), Rest).
