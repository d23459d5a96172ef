:- begin_tests(subterms).

a_to_b(a, b).
add_integer(X, Sum0, Sum) :- integer(X), Sum is Sum0 + X.

test(sub_term, all(X == [f(a, g(b)), a, g(b), b])) :- sub_term(X, f(a, g(b))).
test(counts, A-B == 3-2) :- T = f(a, X, g(X)), occurrences_of_term(a, T, A), occurrences_of_var(X, T, B).
test(contains) :- contains_var(X, f(X)), free_of_var(X, f(_)), contains_term(a, f(_)), free_of_term(a, f(b)).
test(shared_variables, Vs == [X]) :- S = f(X, _), sub_term_shared_variables(S, g(S, X), Vs).
test(mapsubterms, T == f(b, [b, X], g(b))) :- mapsubterms(a_to_b, f(a, [a, X], g(a)), T).
test(foldsubterms, S == 6) :- foldsubterms(add_integer, f(1, [2, 3]), 0, S).
test(mapargs, T == f(2, 3)) :- mapargs(succ, f(1, 2), T).
test(subsumer, G =@= f(X, X, b)) :- term_subsumer(f(a, a, b), f(c, c, b), G).
test(factorized, S-L =@= f(A, B, B)-[A = g(a), B = h(A)]) :- term_factorized(f(g(a), h(g(a)), h(g(a))), S, L).
test(factorized_cycle, S-L =@= b(A)-[A = a(A)]) :- X = a(X), term_factorized(b(X), S, L).
test(same_functor, T =@= f(_, _)) :- same_functor(f(a, b), T).
test(varnumbers, C =@= f(A, _, A)) :- T = f(X, _, X), numbervars(T), max_var_number(T, 0, 1), varnumbers(T, C).
test(comma_list, L-C == [a, b, c]-(a, b, c)) :- comma_list(((a, b), c), L), comma_list(C, L).
test(pi_head, H-I =@= (m:f(_, _))-(m:f/2)) :- pi_head(m:f//0, H), pi_head(I, H).

:- end_tests(subterms).
