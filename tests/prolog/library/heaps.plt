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
test(delete_takes_the_first_match, P-L == 1-[2-b, 3-a]) :-
    list_to_heap([3-a, 2-b, 1-a], H0), delete_from_heap(H0, P, a, H), heap_to_list(H, L).
test(get_looks_only_at_the_least, fail) :- list_to_heap([1-a, 2-b], H), get_from_heap(H, 2, _, _).
test(no_second_entry, fail) :- singleton_heap(H, 1, a), min_of_heap(H, _, _, _, _).
test(emptied) :- singleton_heap(H0, 1, a), get_from_heap(H0, _, _, H), empty_heap(H).
test(not_a_heap, [forall(member(Term, [_, foo, [1-a]])), fail]) :- is_heap(Term).
test(partial_list, error(instantiation_error)) :- list_to_heap([1-a|_], _).

% The model is the sorted list of the entries. Priorities often tie, and each key is used once.
test(agrees_with_a_sorted_list, forall(between(1, 40, Seed))) :-
    set_random(seed(Seed)),
    numlist(1, 150, Keys),
    empty_heap(Empty),
    foldl(random_step, Keys, Empty-[], _).

random_step(Key, Before, Heap-Model) :-
    random_member(Change, [add, add, add, get, get, delete, merge]),
    once(change(Change, Key, Before, Heap-Model)),
    agree(Heap, Model).

change(add, Key, Heap0-Model0, Heap-Model) :-
    random_between(1, 20, Priority),
    add_to_heap(Heap0, Priority, Key, Heap),
    msort([Priority-Key|Model0], Model).
change(merge, Key, Heap0-Model0, Heap-Model) :-
    random_between(0, 4, Count),
    findall(P-(Key/N), ( between(1, Count, N), random_between(1, 20, P) ), Pairs),
    list_to_heap(Pairs, Other),
    random_permutation([Heap0, Other], [Left, Right]),
    merge_heaps(Left, Right, Heap),
    append(Pairs, Model0, Both),
    msort(Both, Model).
change(get, _, Heap0-Model0, Heap-Model) :-
    Model0 = [Least-_|_],
    get_from_heap(Heap0, Least, Key, Heap),
    selectchk(Least-Key, Model0, Model).
change(delete, _, Heap0-Model0, Heap-Model) :-
    Model0 = [_|_],
    random_select(Priority-Key, Model0, Model),
    delete_from_heap(Heap0, Found, Key, Heap),
    Found == Priority.
change(_, Key, Heap-[], Heap-[]) :-
    \+ get_from_heap(Heap, _, _, _),
    \+ delete_from_heap(Heap, _, Key, _).

agree(Heap, Model) :-
    is_heap(Heap),
    length(Model, Size),
    heap_size(Heap, Size),
    heap_to_list(Heap, Pairs),
    msort(Pairs, Model),
    pairs_keys(Pairs, Priorities),
    pairs_keys(Model, Priorities),
    ( min_of_heap(Heap, P, K) -> Pairs = [P-K|_] ; Size =:= 0 ),
    ( min_of_heap(Heap, P1, K1, P2, K2) -> Pairs = [P1-K1, P2-K2|_] ; Size < 2 ).

:- end_tests(heaps).
