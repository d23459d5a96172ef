:- begin_tests(records).

test(order, all(X == [c, a, b])) :- recorda(order, a), recordz(order, b), recorda(order, c), recorded(order, X).
test(compound_key, all(X == [a])) :- recordz(key(x), a), recorded(key(y), X).
test(erase, all(X == [b])) :- recordz(erased, a), recordz(erased, b), recorded(erased, a, R), erase(R), recorded(erased, X).
test(by_reference, K-T =@= referred-f(_)) :- recordz(referred, f(_), R), instance(R, T), recorded(K, _, R).
test(key_type, error(type_error(key, 1.5))) :- recordz(1.5, a).
test(flag, [A, B, C] == [0, 1, done]) :- flag(counter, A, A + 1), flag(counter, B, done), get_flag(counter, C).
test(flag_survives_backtracking, N == 3) :- forall(between(1, 3, _), flag(turns, K, K + 1)), flag(turns, N, N).
test(flag_value, error(type_error(flag_value, 1 + 2))) :- set_flag(k, 1 + 2).
test(gensym, [A, B, C] == [g1, g2, g1]) :- gensym(g, A), gensym(g, B), reset_gensym(g), gensym(g, C).

:- end_tests(records).
