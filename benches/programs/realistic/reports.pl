% Reports over a table of sales, with bagof/3, aggregate/3, pairs, assocs and sorting.
:- dynamic sale/5.

region(0, north). region(1, south). region(2, east). region(3, west).

fill :- sale(_, _, _, _, _), !.
fill :-
    forall(between(1, 4000, Id),
           ( R is Id mod 4, region(R, Region),
             C is Id * 31 mod 211, atom_concat(customer, C, Customer),
             Month is Id * 7 mod 12 + 1, Amount is Id * 7919 mod 500 + 1,
             assertz(sale(Id, Region, Customer, Month, Amount)) )).

credit(Customer-Amount, Old, New) :-
    ( get_assoc(Customer, Old, Sum0) -> Sum is Sum0 + Amount ; Sum = Amount ),
    put_assoc(Customer, Old, Sum, New).

by_amount(Order, C1-A1, C2-A2) :- compare(Order, A2-C1, A1-C2).

run([Regions, Busiest, Best, Loyal, Largest, Distinct]) :-
    fill,
    findall(R-Sum, aggregate(sum(A), I^C^M^sale(I, R, C, M, A), Sum), Regions),
    findall(N-(R/M), ( bagof(I, C^A^sale(I, R, C, M, A), Ids), length(Ids, N) ), Months),
    max_member(Busiest, Months),
    findall(C-A, sale(_, _, C, _, A), Pairs),
    empty_assoc(Empty),
    foldl(credit, Pairs, Empty, Totals),
    assoc_to_list(Totals, List),
    predsort(by_amount, List, [Best|_]),
    aggregate_all(count, ( setof(M, I^R^A^sale(I, R, C, M, A), Ms), length(Ms, 12) ), Loyal),
    findall(I, limit(3, order_by([desc(A), asc(I)], sale(I, _, _, _, A))), Largest),
    aggregate_all(count, distinct(C-R, sale(_, R, C, _, _)), Distinct).
