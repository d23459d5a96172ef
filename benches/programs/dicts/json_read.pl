% Reads 20 MB of JSON from a file, as dicts.

:- include('orders.inc').

setup :-
    orders_file(File),
    nb_setval(file, File).

run :-
    nb_getval(file, File),
    read_orders(File, Orders),
    last(Orders, Last),
    Last.id =:= 64000.
