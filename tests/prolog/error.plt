:- multifile error:has_type/2.

:- begin_tests(error).

error:has_type(even, X) :- integer(X), X mod 2 =:= 0.

accepts(between(1, inf), 5).
accepts(between(1.0, 3), 2).
accepts(list(integer), [1, 2]).
accepts(list_or_partial_list, [a|_]).
accepts(text, `abc`).
accepts((integer ; atom), a).
accepts(compound(f(integer)), f(1)).
accepts(even, 4).

rejects(integer, _, instantiation_error).
rejects(integer, f(x), type_error(integer, f(x))).
rejects(nonneg, -1, type_error(nonneg, -1)).
rejects(between(1, 3), 2.0, type_error(between(1, 3), 2.0)).
rejects(oneof([a]), b, type_error(oneof([a]), b)).
rejects(ground, f(_), instantiation_error).
rejects(var, 1, uninstantiation_error(1)).
rejects(list, [a|_], instantiation_error).
rejects(list, [a|b], type_error(list, [a|b])).
rejects(list(integer), [1, a], type_error(integer, a)).
rejects(chars, [a, 1], type_error(char, 1)).
rejects(cyclic, a, domain_error(cyclic_term, a)).
rejects(even, 3, type_error(even, 3)).
rejects(no_such_type, 1, existence_error(type, no_such_type)).

test(accepts, forall(accepts(Type, X))) :- must_be(Type, X), is_of_type(Type, X).
test(rejects, [forall(rejects(Type, X, Formal)), error(Formal)]) :- must_be(Type, X).
test(is_of_type_fails, [forall(rejects(Type, X, _)), fail]) :- is_of_type(Type, X).
test(cyclic_list, error(type_error(list, _))) :- L = [a|L], must_be(list, L).
test(throwers, error(permission_error(a, b, c))) :- permission_error(a, b, c).

:- end_tests(error).
