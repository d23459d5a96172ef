:- begin_tests(collections).

drain(Queue, Items) :-
    (   pq_pop(Queue, Item)
    ->  Items = [Item|Later],
        drain(Queue, Later)
    ;   Items = []
    ).

push_pair(Queue, Priority-Item) :- pq_push(Queue, Priority, 0, Item).
put_square(Table, N) :- Square is N * N, hash_put(Table, key(N), Square).

test(default, Value == none) :-
    hash_new(Table), hash_put(Table, a, 1), hash_get(Table, b, none, Value).
test(replace, Value == 2) :-
    hash_new(Table), hash_put(Table, a, 1), hash_put(Table, a, 2), hash_get(Table, a, 0, Value).
test(keys_of_every_kind, Values == Keys) :-
    Big is 2 ** 100,
    Keys = [1, 1.0, '1', "1", [1], f(1), Big, [], f([], 1), f(1, [])],
    hash_new(Table),
    maplist(hash_put(Table), Keys, Keys),
    findall(Key, member(Key, Keys), Copies),
    findall(Value, (member(Key, Copies), hash_get(Table, Key, none, Value)), Values).
test(growth) :-
    hash_new(Table), numlist(1, 5000, Ns), maplist(put_square(Table), Ns),
    garbage_collect,
    forall(member(N, Ns), (hash_get(Table, key(N), none, Square), Square =:= N * N)).
test(backtracking_undoes_growth, A-B == 1-none) :-
    hash_new(Table), put_square(Table, 1), numlist(2, 100, Ns),
    \+ \+ maplist(put_square(Table), Ns),
    hash_get(Table, key(1), none, A), hash_get(Table, key(50), none, B).
test(cyclic_key, Value == found) :-
    A = f(A), B = f(f(B)),
    hash_new(Table), hash_put(Table, A, found), hash_get(Table, B, none, Value).
test(unbound_key, error(instantiation_error)) :-
    hash_new(Table), hash_put(Table, f(_), 1).
test(not_a_table, error(type_error(hash_table, _))) :-
    hash_get('$hash_table'(0, 0, slots(1, 2, 3)), a, none, _).

test(queue_is_a_stable_sort, Items == Expected) :-
    findall(Priority-N, (between(1, 500, N), Priority is N * 7919 mod 31), Pairs),
    pq_new(Queue), maplist(push_pair(Queue), Pairs), drain(Queue, Items),
    keysort(Pairs, Sorted), pairs_values(Sorted, Expected).
test(ties_and_mixed_numbers, Items == [half, tie_first, tie_second, big]) :-
    Big is 2 ** 70, pq_new(Queue),
    pq_push(Queue, Big, 0, big), pq_push(Queue, 1.0, 5, tie_second),
    pq_push(Queue, 1, 4, tie_first), pq_push(Queue, 0.5, 9, half),
    drain(Queue, Items).
test(backtracking_undoes_pop, Items == [a, b]) :-
    pq_new(Queue), maplist(push_pair(Queue), [2-b, 1-a]),
    \+ \+ drain(Queue, _), drain(Queue, Items).
test(priority_is_a_number, error(type_error(number, high))) :-
    pq_new(Queue), pq_push(Queue, high, 0, a).
test(not_a_queue, error(type_error(priority_queue, _))) :-
    pq_pop('$priority_queue'(9, 0, slots(1, 2, 3, 4)), _).

test(bits_from_text, Sets == [0b10010, 0b101, 0]) :-
    maplist(bitset_from_text, ["a.b@.", 'żaż', ""], [".", "xż", "."], Sets).
test(bits_of_a_large_set, all(Index == [3, 64, 200])) :-
    Set is 1 << 200 + 1 << 64 + 8, between(-70, 300, Index), bitset_has(Set, Index).
test(bit_runs, all(Count == [190, 146, 4, 0, 1])) :-
    Set is (1 << 195 - 1) << 5, Huge is 10 ** 30,
    member(From/Step, [10/1, 150/(-1), 5/50, 4/1, 7/Huge]), bitset_run(Set, From, Step, Count).
test(bit_rays, Hits == [hit(130, 60, up), hit(2, 68, down), hit(130, 3, leaps)]) :-
    All is 1 << 140 - 1, Until is 1 << 130 + 1 << 70 + 4, Holed is All - 1 << 100,
    bitset_seek(70, [ ray(All, All, Until, 1, up), ray(All, All, Until, -1, down),
                      ray(0, All, Until, 1, shut), ray(All, Holed, Until, 1, barred),
                      ray(All, Holed, Until, 20, leaps), ray(All, All, Until, 7, missed)
                    ], Hits).
test(bit_regions, Apart-Joined == [0b10001000000]-[]) :-
    bitset_from_text("..@@.@.@@@.", ".", Set),
    bitset_regions(Set, [4], Apart), bitset_regions(Set, [2, 4], Joined).
test(negative_bit_set, error(domain_error(not_less_than_zero, _))) :-
    Set is -(1 << 100), bitset_has(Set, 0).
test(bit_run_without_a_step, error(domain_error(not_zero, 0))) :-
    bitset_run(1, 0, 0, _).
test(ray_without_a_step, error(type_error(ray, _))) :-
    bitset_seek(0, [ray(1, 1, 0, 0, still)], _).

:- end_tests(collections).
