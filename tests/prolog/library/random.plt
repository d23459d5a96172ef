% Random numbers. Each test sets the seed, so none passes or fails by luck.

:- meta_predicate drawn(?, 0, -).

% The distinct instances of Template in many runs of Goal.
drawn(Template, Goal, Distinct) :-
    set_random(seed(1)),
    findall(Template, ( between(1, 400, _), call(Goal) ), All),
    sort(All, Distinct).

:- begin_tests(random).

test(function, L == [0, 1, 2]) :- drawn(X, X is random(3), L).
test(big_bound, L == [0, 1, 2]) :- drawn(X, X is random(3 * 2^100) >> 100, L).
test(float, L == [0, 1, 2, 3]) :- drawn(X, (random(F), X is floor(4 * F)), L).
test(between, L == [-1, 0, 1]) :- drawn(X, random_between(-1, 1, X), L).
test(empty_range, fail) :- random_between(2, 1, _).
test(half_open, L == [1, 2]) :- drawn(X, random(1, 3, X), L).
test(member, L == [a, b]) :- drawn(X, random_member(X, [a, b]), L).
test(member_of_nothing, fail) :- random_member(_, []).
test(select, L == [a-[b], b-[a]]) :- drawn(X-R, random_select(X, [a, b], R), L).
test(insert, L == [[a, b], [b, a]]) :- drawn(X, random_select(a, X, [b]), L).
test(permutation, L == All) :-
    drawn(X, random_permutation([a, b, c], X), L),
    findall(X, permutation([a, b, c], X), Orders),
    sort(Orders, All).
test(subseq, L == [[], [a], [a, b], [b]]) :- drawn(X, random_subseq([a, b], X, _), L).
test(interleave, L == [[a, b], [b, a]]) :- drawn(X, random_subseq(X, [a], [b]), L).
test(dense_set, L == [[1, 2], [1, 3], [2, 3]]) :- drawn(X, randset(2, 3, X), L).
test(sparse_set, L == [3]) :- drawn(N, (randset(3, 25, S), is_ordset(S), length(S, N)), L).
test(sequence, L == [[1, 2], [2, 1]]) :- drawn(X, randseq(2, 2, X), L).
test(too_many, fail) :- randseq(3, 2, _).
test(certain_and_impossible) :- maybe(1), \+ maybe(0), maybe(2, 2), \+ maybe(0, 2).
test(numlist, L == [1, 2, 3]) :- random_numlist(1, 1, 3, L).
test(seed_repeats, A == B) :- drawn(X, random(X), A), drawn(X, random(X), B).
test(state_repeats, A == B) :- getrand(S), random(A), setrand(S), random(B).
test(bad_seed, error(type_error(seed, a))) :- set_random(seed(a)).
test(bad_bound, error(domain_error(not_less_than_one, 0))) :- _ is random(0).
test(no_list, error(type_error(list, foo))) :- random_permutation(foo, _).

:- end_tests(random).
