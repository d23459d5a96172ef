:- begin_tests(solution_sequences).

test(limit, all(X == [1, 2])) :- limit(2, between(1, inf, X)).
test(limit_zero, fail) :- limit(0, true).
test(offset, all(X == [2, 3])) :- offset(1, between(1, 3, X)).
test(nth, X == 5) :- call_nth(between(1, inf, X), 5).
test(numbered, all(X-N == [a-1, b-2])) :- call_nth(member(X, [a, b]), N).
test(distinct_variants, all(X =@= [a, f(_), b])) :- distinct(X, member(X, [a, f(_), a, b, f(_)])).
test(distinct_many, N == 1000) :- aggregate_all(count, distinct(X, (between(1, 3000, I), X is I mod 1000)), N).
test(reduced, all(X == [a, b])) :- reduced(member(X, [a, b, a])).
test(order_is_stable, all(X-Y == [2-b, 1-c, 1-a])) :- order_by([desc(X)], member(X-Y, [1-c, 2-b, 1-a])).
test(two_orders, all(X-Y == [1-c, 1-a, 2-b])) :- order_by([asc(X), desc(Y)], member(X-Y, [1-a, 2-b, 1-c])).
test(order_domain, error(domain_error(order_specifier, foo))) :- order_by([foo], true).
test(group_by, all(X-B == [1-[a, c], 2-[b]])) :- group_by(X, Y, member(X-Y-_, [1-a-p, 2-b-q, 1-c-r]), B).
test(chunks, all(L == [[f(1), f(2)], [f(3)]])) :- findnsols(2, f(X), member(X, [1, 2, 3]), L).
test(last_chunk_is_full, all(L == [[1, 2]])) :- findnsols(2, X, member(X, [1, 2]), L).
test(last_chunk_is_empty, all(L == [[1, 2], []])) :- findnsols(2, X, (member(X, [1, 2, 3]), X < 3), L).
test(chunk_with_tail, L == [1, 2|T]) :- once(findnsols(2, X, between(1, inf, X), L, T)).

:- end_tests(solution_sequences).
