:- begin_tests(assoc).

% Sets or removes a pseudo-random key, in a tree and in a sorted list of pairs.
step(I, Tree0-Model0, Tree-Model) :-
    Key is (I * I * 31 + I * 7) mod 101,
    (   selectchk(Key-Old, Model0, Rest)
    ->  get_assoc(Key, Tree0, Old)
    ;   \+ get_assoc(Key, Tree0, _), Rest = Model0
    ),
    (   nonvar(Old), I mod 3 > 0
    ->  del_assoc(Key, Tree0, Old, Tree), Model = Rest
    ;   put_assoc(Key, Tree0, I, Tree), keysort([Key-I|Rest], Model)
    ),
    is_assoc(Tree),
    assoc_to_list(Tree, Model).

drained(Remove, Tree, Keys) :-
    (   call(Remove, Tree, Key, _, Rest)
    ->  is_assoc(Rest), Keys = [Key|Later], drained(Remove, Rest, Later)
    ;   Keys = []
    ).

abc(Tree) :- list_to_assoc([b-2, c-3, a-1], Tree).

test(agrees_with_a_list) :- numlist(1, 600, Is), empty_assoc(Empty), foldl(step, Is, Empty-[], _).
test(built_and_drained, forall(between(1, 20, N))) :-
    numlist(1, N, Keys), pairs_keys_values(Pairs, Keys, Keys), ord_list_to_assoc(Pairs, Tree), is_assoc(Tree),
    drained(del_min_assoc, Tree, Keys), drained(del_max_assoc, Tree, Down), reverse(Down, Keys).
test(shape, T == t(b, 2, <, t(a, 1, -, t, t), t)) :- list_to_assoc([a-1, b-2], T).
test(duplicate_key, error(domain_error(unique_key_pairs, _))) :- list_to_assoc([a-1, a-2], _).
test(unordered, error(domain_error(key_ordered_pairs, _))) :- ord_list_to_assoc([b-1, a-2], _).
test(unbound, error(instantiation_error)) :- get_assoc(a, _, _).
test(enumerates, all(K-V == [a-1, b-2, c-3])) :- abc(T), gen_assoc(K, T, V).
test(ends, Min-Max == a-c) :- abc(T), min_assoc(T, Min, 1), max_assoc(T, Max, 3).
test(replaces, Vs == [1, x, 3]) :- abc(T0), get_assoc(b, T0, 2, T, x), assoc_to_values(T, Vs).
test(maps, Ks-Vs == [a, b, c]-[2, 3, 4]) :-
    abc(T0), map_assoc(integer, T0), map_assoc(succ, T0, T), assoc_to_keys(T, Ks), assoc_to_values(T, Vs).

:- end_tests(assoc).
