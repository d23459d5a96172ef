% Writes the dicts of 20 MB of JSON to a file, in the default layout.

:- include('orders.inc').

setup :-
    orders_file(File),
    read_orders(File, Orders),
    b_setval(orders, File-Orders),
    garbage_collect.

run :-
    b_getval(orders, File-Orders),
    setup_call_cleanup(open(File, write, Out, [encoding(utf8)]), json_write_dict(Out, Orders), close(Out)),
    size_file(File, Size),
    Size > 19000000.
