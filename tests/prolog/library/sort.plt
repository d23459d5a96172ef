:- begin_tests(sort).

by_key(Order, A-_, B-_) :- compare(Order, A, B).

test(keeps_the_first_of_equals, L == [1-b, 2-a]) :- predsort(by_key, [2-a, 1-b, 2-c, 1-d, 2-e], L).
test(agrees_with_sort, A == B) :- findall(X, (between(1, 99, I), X is I * I mod 37), L), predsort(compare, L, A), sort(L, B).
test(fails_with_the_comparison, fail) :- predsort(by_key, [a, b], _).

% Lists of one kind of key are sorted by ranks, and predsort/3 only ever compares.
key(integer, Key) :- random_between(-9, 9, Key).
key(float, Key) :- random_member(Key, [-1.0Inf, -2.5, -0.0, 0.0, 1.0e-9, 2.5, 1.0Inf]).
key(atom, Key) :- random_member(Key, ['', a, 'a\0\', ab, abcdefghi, abcdefghj, é, 'Z']).
key(prefixed, Key) :- key(atom, Atom), atom_concat(same, Atom, Key).
key(string, Key) :- key(atom, Atom), atom_string(Atom, Key).
key(mixed, Key) :- random_member(Kind, [integer, float, atom, string]), key(Kind, Key).
key(in(Kind), Key-Value) :- key(Kind, Key), key(integer, Value).

test(ranks_agree_with_compare, forall(( member(Leaf, [integer, float, atom, prefixed, string, mixed]),
                                        member(Kind, [Leaf, in(Leaf), in(in(in(in(Leaf))))]) ))) :-
    set_random(seed(1)),
    findall(Key-Place, ( between(1, 60, Place), key(Kind, Key) ), Pairs),
    predsort(compare, Pairs, Stable),
    keysort(Pairs, Stable),
    predsort(by_key, Pairs, Unique),
    sort(1, @<, Pairs, Unique),
    reverse(Unique, Descending),
    sort(1, @>, Pairs, Descending).

:- end_tests(sort).
