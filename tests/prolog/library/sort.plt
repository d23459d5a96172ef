:- begin_tests(sort).

by_key(Order, A-_, B-_) :- compare(Order, A, B).

test(keeps_the_first_of_equals, L == [1-b, 2-a]) :- predsort(by_key, [2-a, 1-b, 2-c, 1-d, 2-e], L).
test(agrees_with_sort, A == B) :- findall(X, (between(1, 99, I), X is I * I mod 37), L), predsort(compare, L, A), sort(L, B).
test(fails_with_the_comparison, fail) :- predsort(by_key, [a, b], _).

:- end_tests(sort).
