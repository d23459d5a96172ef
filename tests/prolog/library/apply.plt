:- begin_tests(apply).

sum(A, B, C, S) :- S is A + B + C.
sum(A, B, C, D, S) :- S is A + B + C + D.
sum(A, B, C, D, E, S) :- S is A + B + C + D + E.
sign_order(X, Order) :- compare(Order, X, 0).

test(filters, [I, E, P, F] == [[a], [1], [a], [1]]) :-
    include(atom, [a, 1], I), exclude(atom, [a, 1], E), partition(atom, [a, 1], P, F).
test(filter_is_steadfast, fail) :- exclude(atom, [a, 1], [a, 1]).
test(three_ways, [L, E, G] == [[-1], [0], [2, 1]]) :- partition(sign_order, [2, 0, -1, 1], L, E, G).
test(convlist, Ns == [1, 2]) :- convlist(atom_number, ['1', x, '2'], Ns).
test(maplist_backwards, all(L == [[1, 2]])) :- maplist(succ, L, [2, 3]).
test(maplist_backtracks, all(L == [[1, 3], [2, 3]])) :- maplist(member, L, [[1, 2], [3]]).
test(maplist_lengths_differ, fail) :- maplist(succ, [1], [2, 3]).
test(wide_maplists, [A, B, C, D] == [[3], [6], [10], [15]]) :-
    maplist(plus, [1], [2], A),
    maplist(sum, [1], [2], [3], B),
    maplist(sum, [1], [2], [3], [4], C),
    maplist(sum, [1], [2], [3], [4], [5], D).
test(folds, [A, B, C, D] == [3, 10, 6, 10]) :-
    foldl(plus, [1, 2], 0, A),
    foldl(sum, [1, 2], [3, 4], 0, B),
    foldl(sum, [1], [2], [3], 0, C),
    foldl(sum, [1], [2], [3], [4], 0, D).
test(scans, [A, B] == [[0, 1, 3], [0, 4, 10]]) :- scanl(plus, [1, 2], 0, A), scanl(sum, [1, 2], [3, 4], 0, B).

:- end_tests(apply).
