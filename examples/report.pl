% Totals the sales in a CSV file by category, at the prices in a JSON file. Prints a table, and
% writes the same figures as JSON.
%
%     caprolog examples/report.pl -- examples/sales.csv examples/products.json totals.json

:- use_module(library(csv)).
:- use_module(library(json)).
:- use_module(library(strings)).

:- initialization(main, main).

main([SalesFile, ProductsFile, TotalsFile]) :-
    !,
    read_sales(SalesFile, Sales),
    setup_call_cleanup(open(ProductsFile, read, In), json_read_dict(In, Shop), close(In)),
    foldl(add_sale(Shop.products), Sales, _{}, Totals),
    print_report(Shop.name, Totals),
    setup_call_cleanup(open(TotalsFile, write, Out),
                       ( json_write_dict(Out, _{shop: Shop.name, cents: Totals}), nl(Out) ),
                       close(Out)).
main(_) :-
    format(user_error, "usage: report.pl SALES.csv PRODUCTS.json TOTALS.json~n", []),
    halt(2).

% A dict for each row, with the header's names as its keys.
read_sales(File, Sales) :-
    separator(File, Separator),
    csv_read_file(File, Table, [separator(Separator), strip(true), convert(false)]),
    exclude(is_empty, Table, Filled),
    ( Filled = [Header|Rows] -> true ; existence_error(row, header, File) ),
    Header =.. [_|Names],
    maplist(downcase_atom, Names, Keys),
    forall(member(Key, [product, count]),
           ( memberchk(Key, Keys) -> true ; existence_error(column, Key, Names) )),
    dicts_to_compounds(Sales, Keys, dict_no_fill, Rows).

% Spreadsheets also save with semicolons or tabs. The first in the file is the header's.
separator(File, Separator) :-
    setup_call_cleanup(open(File, read, In), read_string(In, ",;\t", "", Found, _), close(In)),
    ( Found == -1 -> Separator = 0', ; Separator = Found ).

is_empty(Row) :-
    forall(arg(_, Row, Field), Field == '').

add_sale(Products, Sale, Totals0, Totals) :-
    Product = Products.(Sale.product),
    ( atom_number(Sale.count, Count) -> true ; type_error(number, Sale.count) ),
    atom_string(Category, Product.category),
    Cents is Totals0.get(Category, 0) + round(100 * Count * Product.price),
    Totals = Totals0.put(Category, Cents).

print_report(Name, Totals) :-
    writeln({|string(Name)||Sales of {Name}|}),
    dict_pairs(Totals, _, Pairs),
    sort(2, @>=, Pairs, Ranked),
    forall(member(Category-Cents, Ranked), print_row(Category, Cents)),
    aggregate_all(sum(Cents), get_dict(_, Totals, Cents), Sum),
    print_row(total, Sum).

print_row(Label, Cents) :-
    format("~w~t~2d~20|~n", [Label, Cents]).
