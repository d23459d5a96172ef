:- begin_tests(aggregate).

sale(north, pears, 30).
sale(north, figs, 12).
sale(south, figs, 12).
sale(south, limes, 30).

over_all(count, _, _, 4).
over_all(sum(Q * 2), _, Q, 168).
over_all(max(Q), _, Q, 30).
over_all(min(Q - 1), _, Q, 11).
over_all(max(Q, F), F, Q, max(30, pears)).
over_all(min(Q, F), F, Q, min(12, figs)).
over_all(bag(Q), _, Q, [30, 12, 12, 30]).
over_all(set(Q), _, Q, [12, 30]).
over_all(r(count, max(Q, F), sum(Q)), F, Q, r(4, max(30, pears), 84)).

test(all, [forall(over_all(Template, F, Q, Expected)), true(R == Expected)]) :-
    aggregate_all(Template, sale(_, F, Q), R).
test(nothing, R == r(0, 0, [])) :- aggregate_all(r(count, sum(X), bag(X)), fail, R).
test(no_maximum, [forall(member(T, [max(_), min(_, _), r(count, max(_))])), fail]) :- aggregate_all(T, fail, _).
test(nested, N == 6) :-
    aggregate_all(sum(C), (between(1, 3, I), aggregate_all(count, between(1, I, _), C)), N).
test(discriminator, S == 72) :- aggregate_all(sum(Q), F, sale(_, F, Q), S).
test(groups, all(R-S == [north-42, south-42])) :- aggregate(sum(Q), F^sale(R, F, Q), S).
test(groups_with_discriminator, all(Q-N == [12-1, 30-2])) :- aggregate(count, F, R^sale(R, F, Q), N).
test(template, error(domain_error(aggregate_template, foo))) :- aggregate_all(foo, true, _).
test(foreach_keeps_bindings, L =@= [1, 2|_]) :- foreach(between(1, 2, X), memberchk(X, L)).
test(foreach_is_a_conjunction, fail) :- foreach(member(X, [1, 2]), _ = X).
test(foreach_shares_mutable_terms, T == f(x, x)) :- T = f(a, b), foreach(between(1, 2, I), setarg(I, T, x)).
test(free_variables, L == [Y, V]) :- free_variables((a(X, Y), \+ b(_), W^c(W, V)), X, [], L).

:- end_tests(aggregate).
