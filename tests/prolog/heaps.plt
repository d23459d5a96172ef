:- begin_tests(heaps).

test(sorts, Out == Sorted) :-
    findall(P-P, (between(1, 200, I), P is I * 37 mod 101), Pairs),
    msort(Pairs, Sorted), list_to_heap(Pairs, H), is_heap(H), heap_size(H, 200), heap_to_list(H, Out).
test(order_of_ties, L == [0-f, 1-e, 1-d, 1-c, 1-b, 1-a, 1-g]) :-
    list_to_heap([1-a, 1-b, 1-c, 1-d, 1-e, 0-f, 1-g], H), heap_to_list(H, L).
test(empty, fail) :- empty_heap(H), get_from_heap(H, _, _, _).
test(merge, [P1, K1, P2, K2] == [0, z, 1, a]) :-
    list_to_heap([3-c, 1-a], A), singleton_heap(B, 0, z), merge_heaps(A, B, H), min_of_heap(H, P1, K1, P2, K2).
test(delete, P-L == 2-[1-a, 3-c]) :-
    list_to_heap([1-a, 2-b, 3-c], H0), delete_from_heap(H0, P, b, H), heap_to_list(H, L).

:- end_tests(heaps).
