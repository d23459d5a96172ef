:- begin_tests(containers).

:- use_module(library(record)).
:- record point(x:integer=0, y=origin).

test(nb_set_survives_backtracking, L == [f(1), f(2), f(3)]) :-
    empty_nb_set(S), forall((member(N, [3, 1, 2, 3]), T = f(X), X = N), add_nb_set(T, S)), nb_set_to_list(S, L).
test(nb_set_tells_new, [A, B, N] == [true, false, 1]) :-
    empty_nb_set(S), add_nb_set(a, S, A), add_nb_set(a, S, B), \+ add_nb_set(b, S, false), size_nb_set(S, N).
test(hashtable_grows, Keys-V == Ns-77) :-
    numlist(1, 100, Ns), ht_new(H), maplist(ht_put(H), Ns, Ns), ht_keys(H, Keys), ht_get(H, 77, V).
test(hashtable_backtracks, P == [a-1]) :- ht_new(H), ht_put(H, a, 1), \+ \+ ht_put(H, b, 2), ht_pairs(H, P).
test(hashtable_changes, P-N == [a-5]-1) :-
    ht_pairs(H, [a-1, b-2]), ht_update(H, a, 1, 5), ht_del(H, b, 2), \+ ht_put_new(H, a, 0), ht_pairs(H, P), ht_size(H, N).
test(trie, [Old, New, N] == [1, f(x), 1]) :-
    trie_new(T), trie_insert(T, k(_), 1), \+ trie_insert(T, k(_), 1), trie_insert(T, b), trie_lookup(T, k(_), Old),
    trie_update(T, k(_), f(x)), trie_delete(T, k(_), New), trie_property(T, value_count(N)), trie_destroy(T).
test(trie_conflict, error(permission_error(modify, trie_key, a))) :- trie_new(T), trie_insert(T, a, 1), trie_insert(T, a, 2).
test(record, P-Y == point(7, 2)-2) :- make_point([y(2)], P0), set_x_of_point(7, P0, P), point_y(P, Y), is_point(P).
test(record_is_a_type, error(type_error(point, a))) :- must_be(point, point(1, 2)), must_be(point, a).
test(record_checks_types, error(type_error(integer, a))) :- make_point([x(a)], _).
test(option, [A, B, R] == [1, d, [c(3)]]) :-
    option(a(A), [a = 1]), option(b(B), [a(1)], d), select_option(a(_), [a(1), c(3)], R).
test(option_takes_the_first, fail) :- option(a(1), [a(2), a(1)]).
test(merge_options, M == [a(2), b(1), c(3)]) :- merge_options([b(1), a = 2], [c = 3, b(0)], M).

:- end_tests(containers).
