:- begin_tests(rbtrees).

% Sets or removes a pseudo-random key, in a tree and in a sorted list of pairs.
step(I, Tree0-Model0, Tree-Model) :-
    Key is (I * I * 31 + I * 7) mod 101,
    (   selectchk(Key-Old, Model0, Rest)
    ->  rb_lookup(Key, Old, Tree0), \+ rb_insert_new(Tree0, Key, I, _)
    ;   \+ rb_lookup(Key, _, Tree0), Rest = Model0
    ),
    (   nonvar(Old), I mod 3 > 0
    ->  rb_delete(Tree0, Key, Old, Tree), Model = Rest
    ;   rb_insert(Tree0, Key, I, Tree), keysort([Key-I|Rest], Model)
    ),
    is_rbtree(Tree),
    rb_visit(Tree, Model).

drained(Remove, Tree, Keys) :-
    (   call(Remove, Tree, Key, _, Rest)
    ->  is_rbtree(Rest), Keys = [Key|Later], drained(Remove, Rest, Later)
    ;   rb_empty(Tree), Keys = []
    ).

abc(Tree) :- list_to_rbtree([b-2, c-3, a-1], Tree).
add_value(_-V, Sum0, Sum) :- Sum is Sum0 + V.

test(agrees_with_a_list) :- numlist(1, 600, Is), rb_new(Empty), foldl(step, Is, Empty-[], _).
test(built_and_drained, forall(between(1, 20, N))) :-
    numlist(1, N, Keys), pairs_keys_values(Pairs, Keys, Keys), ord_list_to_rbtree(Pairs, Tree), is_rbtree(Tree),
    rb_size(Tree, N), drained(rb_del_min, Tree, Keys), drained(rb_del_max, Tree, Down), reverse(Down, Keys).
test(neighbours, all(K-N == [a-b, b-c])) :- abc(T), rb_in(K, _, T), rb_next(T, K, N, _), rb_previous(T, N, K, _).
test(next_of_missing_key, fail) :- abc(T), rb_next(T, aa, _, _).
test(ends, Min-Max == a-c) :- abc(T), rb_min(T, Min, 1), rb_max(T, Max, 3).
test(updates, P == [a-x, b-3, c-4]) :-
    abc(T0), rb_update(T0, a, x, T1), rb_apply(T1, b, succ, T2), rb_partial_map(T2, [c], succ, T), rb_visit(T, P).
test(update_of_missing_key, fail) :- abc(T), rb_update(T, z, 1, _).
test(maps_and_folds, S == 9) :- abc(T0), rb_map(T0, integer), rb_map(T0, succ, T), rb_fold(add_value, T, 0, S).
test(clone, P =@= [a-_, b-_, c-_]) :- abc(T), rb_clone(T, _, P).

:- end_tests(rbtrees).
