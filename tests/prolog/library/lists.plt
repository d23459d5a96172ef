:- begin_tests(lists).

test(member_order, all(X == [a, b, a])) :- member(X, [a, b, a]).
test(member_last_is_det) :- leaves_no_choice(member(b, [a, b])).
test(append_splits, all(A-B == [[]-[1], [1]-[]])) :- append(A, B, [1]).
test(append_many, L == [a, b, c]) :- append([[a], [], [b, c]], L).
test(append_many_unbound, error(instantiation_error)) :- append(_, _).
test(prefix, all(P == [[], [1], [1, 2]])) :- prefix(P, [1, 2]).
test(select, all(X-R == [1-[2], 2-[1]])) :- select(X, [1, 2], R).
test(select_inserts, all(L == [[a, 1], [1, a]])) :- select(a, L, [1]).
test(select_replaces, all(L == [[2, c, b], [b, c, 2]])) :- select(b, [b, c, b], 2, L).
test(selectchk, R == [a, b]) :- selectchk(b, [b, a, b], R).
test(selectchk_is_steadfast, fail) :- selectchk(b, [b, a, b], [b, a]).
test(nextto, all(X-Y == [1-2, 2-3])) :- nextto(X, Y, [1, 2, 3]).
test(delete_binds_nothing, X-R =@= _-[g]) :- delete([f(1), g, f(2)], f(X), R).
test(nth_at_every_index, [forall(between(0, 29, I)), true(A-B == I-I)]) :-
    numlist(0, 29, L), nth0(I, L, A), succ(I, J), nth1(J, L, B).
test(nth_enumerates, all(I-X == [1-a, 2-b])) :- nth1(I, [a, b], X).
test(nth_extends, L =@= [_, _, a|_]) :- nth0(2, L, a).
test(nth_of_cyclic_list, X == b) :- L = [a, b|L], nth0(100001, L, X).
test(nth_outside, [forall(member(I, [-1, 0, 3, 20])), fail]) :- nth1(I, [a, b], _).
test(nth_index_type, error(type_error(integer, a))) :- nth0(a, [a], _).
test(nth_removes, X-R == b-[a, c]) :- nth1(2, [a, b, c], X, R).
test(nth_inserts, all(I-L == [0-[x, a], 1-[a, x]])) :- nth0(I, L, x, [a]).
test(nth_rest_index, error(type_error(positive_integer, 0))) :- nth1(0, [a], _, _).
test(last, X == b) :- last([a, b], X).
test(same_length_backwards) :- leaves_no_choice(same_length(L, [a, b])), length(L, 2).
test(proper_length_partial, fail) :- proper_length([a|_], _).
test(reverse_both_ways, all(A-B == [[2, 1]-[2, 1]])) :- reverse([1, 2], A), reverse(B, [1, 2]).
test(permutation, all(P == [[1, 2, 3], [1, 3, 2], [2, 1, 3], [2, 3, 1], [3, 1, 2], [3, 2, 1]])) :-
    permutation([1, 2, 3], P).
test(permutation_backwards, all(P == [[1, 2], [2, 1]])) :- permutation(P, [1, 2]).
test(permutation_type, error(type_error(list, foo))) :- permutation([1], foo).
test(flatten, F == [a, X, b, c]) :- flatten([a, [X, []], [[b|c]]], F).
test(clumped, P == [a-2, b-1, a-1]) :- clumped([a, a, b, a], P).
test(subseq, all(S-C == [[]-[1, 2], [2]-[1], [1]-[2], [1, 2]-[]])) :- subseq([1, 2], S, C).
test(subseq_unbound, error(instantiation_error)) :- subseq(_, _, _).
test(extreme_members, Min-Max == 1-f(x)) :- min_member(Min, [a, 1, f(x)]), max_member(Max, [a, f(x), 1]).
test(extreme_by_order, Min-Max == 3-1) :- min_member(>=, Min, [2, 3, 1]), max_member(>=, Max, [2, 1, 3]).
test(sums, [S, Max, Min] == [6.5, 3.5, 1]) :-
    L = [2, 1, 3.5], sum_list(L, S), max_list(L, Max), min_list(L, Min).
test(max_of_nothing, fail) :- max_list([], _).
test(sum_of_partial_list, error(existence_error(matching_rule, _))) :- sum_list([1|_], _).
test(numlist_empty_range, fail) :- numlist(1, 0, _).
test(numlist_type, error(type_error(integer, 2.0))) :- numlist(1, 2.0, _).
test(is_set) :- is_set([a, _, _]), \+ is_set([a, a]), \+ is_set([a|_]).
test(list_to_set, S == [b, X, 1, 1.0]) :- list_to_set([b, X, 1, X, 1.0, b], S).
test(set_operations, [I, U, S] == [[a], [b, b, a, c], [b, b]]) :-
    A = [a, b, b], B = [a, c], intersection(A, B, I), union(A, B, U), subtract(A, B, S).
test(subset) :- subset([b, a], [a, b, c]), \+ subset([d], [a]).

leaves_no_choice(Goal) :- call_cleanup(Goal, Done = true), Done == true.

:- end_tests(lists).
