% Formatted output: tables with columns, quoted terms, and reading them back.
item(N, item(Name, Quantity, Price, [tag('Fresh goods'), code("A-1"), N])) :-
    format(atom(Name), "part ~d", [N]),
    Quantity is N mod 17 + 1,
    Price is N * 1.25.

row(item(Name, Quantity, Price, _)) :-
    Cents is round(Quantity * Price * 100),
    format("~w~t~20|~t~d~6+~t~2f~12+~t~D~14+~n", [Name, Quantity, Price, Cents]).

invoice(Items) :-
    format("~`-t~52|~n~a~t~20|~tcount~6+~n", [name]),
    maplist(row, Items),
    forall(member(item(Name, Quantity, _, _), Items),
           ( write(Name), write(': '), print(Quantity), tab(2), writeln(done) )).

save(Items) :- forall(member(Item, Items), ( writeq(Item), write('.'), nl )).

load(In, Items) :-
    read(In, Item),
    ( Item == end_of_file -> Items = [] ; Items = [Item|More], load(In, More) ).

run(Length-Same) :-
    findall(Item, ( between(1, 1500, N), item(N, Item) ), Items),
    with_output_to(string(Text), invoice(Items)),
    string_length(Text, Length),
    with_output_to(string(Saved), save(Items)),
    setup_call_cleanup(open_string(Saved, In), load(In, Back), close(In)),
    ( Back == Items -> Same = same ; Same = different ).
