:- begin_tests(ordsets).

small_set(Set) :- subseq([a, b, c, d], Set, _).

agree(A, B) :-
    union(A, B, U0), sort(U0, U), intersection(A, B, I), subtract(A, B, D), subtract(B, A, New), subtract(U, I, X),
    ord_union(A, B, U), ord_union(A, B, U, New), ord_union([A, B], U), ord_subtract(A, B, D), ord_symdiff(A, B, X),
    ord_intersection(A, B, I), ord_intersection(A, B, I, New), ord_intersection([A, B], I),
    ( I == [] -> ord_disjoint(A, B) ; ord_intersect(A, B) ),
    ( D == [] -> ord_subset(A, B) ; \+ ord_subset(A, B) ).

test(agree_with_lists) :- forall((small_set(A), small_set(B)), agree(A, B)).
test(membership, all(X == [2, 4, 6, 8, 10, 12, 14, 16, 18])) :-
    between(0, 20, X), ord_memberchk(X, [2, 4, 6, 8, 10, 12, 14, 16, 18]).
test(membership_is_identity, fail) :- ord_memberchk(_, [a]).
test(add, A-B == [a, b, c]-[a, c]) :- ord_add_element([a, c], b, A), ord_add_element([a, c], c, B).
test(delete, A-B == [c]-[a, c]) :- ord_del_element([a, c], a, A), ord_del_element([a, c], b, B).
test(select_both_ways, S-R == [a, b, c]-[a, c]) :- ord_selectchk(b, S, [a, c]), ord_selectchk(b, S, R).
test(is_ordset) :- is_ordset([1, a]), \+ is_ordset([a, a]), \+ is_ordset([a|_]).
test(power, P == [[], [a], [a, b], [b]]) :- oset_power([a, b], P).

:- end_tests(ordsets).
