% bagof/3 and setof/3. The expected values are SWI-Prolog's.

:- begin_tests(bagof).

test(no_free_variables, X == [b, a, b]) :- bagof(A, member(A, [b, a, b]), X).
test(no_solutions, fail) :- bagof(_, fail, _).
test(groups, all([K, L] == [[a, [2]], [b, [1, 3]]])) :-
    bagof(A, member(A-K, [1-b, 2-a, 3-b]), L).
test(last_group_is_deterministic, [K, L] == [a, [1, 2]]) :- bagof(A, member(A-K, [1-a, 2-a]), L).
test(quantified, X == [1, 2]) :- setof(A, K^J^member(A-K-J, [2-b-x, 1-a-y]), X).
test(quantified_under_module, X == [1, 2]) :- bagof(A, lists:(K^member(A-K, [1-a, 2-b])), X).
test(variant_witnesses, X == [1, 2]) :- bagof(A, (member(A, [1, 2]), length(L, 1)), X).
test(witnesses_that_only_unify, all(X == [[1], [2]])) :-
    bagof(A, (A = 1, W = f(V, V) ; A = 2, functor(W, f, 2)), X).
test(keeps_variables, L == [Y, Z]) :- bagof(X, (X = Y ; X = Z), L).
test(sorted_before_unifying, [U, V] == [a, a]) :-
    setof(A, member(A, [f(b, U), f(c, V)]), [f(b, a), f(c, a)]).
test(nested, X == [a-[1], b-[1, 2]]) :-
    setof(K-Vs, setof(V, member(K-V, [b-2, a-1, b-1]), Vs), X).
test(constrained_witness, [K, L] == [b, [2]]) :- dif(K, a), bagof(A, member(A-K, [1-a, 2-b]), L).
test(unbound_goal, error(instantiation_error)) :- bagof(_, _^_, _).
test(many_groups, N == 20000) :-
    aggregate_all(count, bagof(x, (between(1, 20000, I), _ = f(I, _)), _), N).

:- end_tests(bagof).
