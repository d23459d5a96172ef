% A file of 20 MB of JSON: orders with nested objects, arrays, numbers, escapes and accents.

:- use_module(library(http/json)).

orders_file(File) :-
    tmp_file_stream(utf8, File, Out),
    write(Out, '['),
    forall(between(1, 64000, Id), write_order(Out, Id)),
    write(Out, ']'),
    close(Out).

write_order(Out, Id) :-
    ( Id > 1 -> write(Out, ',\n') ; true ),
    Customer is Id * 7919 mod 10007,
    Price is (Id * 31 mod 9973) / 100.0,
    Count is Id mod 12,
    format(Out, '{"id": ~d, "paid": true, "coupon": null, "total": ~2f, ', [Id, Price]),
    format(Out, '"customer": {"name": "Customer ~d", "town": "Krak\u00f3w"}, ', [Customer]),
    format(Out, '"note": "Leave it by the \\"side\\" door.\\nRing twice.", ', []),
    format(Out, '"tags": ["hay", "salt"], "lines": [', []),
    format(Out, '{"sku": "A-~d", "count": ~d, "price": ~2f}, ', [Customer, Count, Price]),
    format(Out, '{"sku": "B-~d", "count": 1, "price": 0.5}]}', [Id]).

read_orders(File, Orders) :-
    setup_call_cleanup(open(File, read, In, [encoding(utf8)]), json_read_dict(In, Orders), close(In)).
