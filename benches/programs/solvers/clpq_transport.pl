% The cheapest way to supply 14 towns from 10 depots.
:- use_module(library(clpq)).

add(X, Sum, Sum + X).
amount(Depot, Town, X, Cost, Cost + Price * X) :- { X >= 0 }, Price is (Depot * 17 + Town * Town * 5 + Depot * Town) mod 23 + 1.

depot(Towns, Depot, Row, Cost0, Cost) :-
    foldl(amount(Depot), Towns, Row, Cost0, Cost),
    foldl(add, Row, 0, Sent),
    { Sent =< 60 + 7 * Depot }.

town(Rows, Town) :- maplist(nth1(Town), Rows, Column), foldl(add, Column, 0, Got), { Got >= 30 + 3 * Town }.

setup.
run :-
    numlist(1, 10, Depots), numlist(1, 14, Towns),
    foldl(depot(Towns), Depots, Rows, 0, Cost),
    maplist(town(Rows), Towns),
    inf(Cost, Least),
    writeln(Least).
