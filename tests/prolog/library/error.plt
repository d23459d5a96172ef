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
accepts(Type, X) :- boundary(Type, X, _).

% A type, a term that just has it, and one that just lacks it.
boundary(atom, a, "a").
boundary(symbol, a, 1).
boundary(atomic, "a", f(a)).
boundary(constant, 1, f(a)).
boundary(boolean, false, on).
boundary(encoding, utf8, binary).
boundary(stream, user_input, no_such_stream).
boundary(type, list(_), no_such_type).
boundary(number, 1r2, a).
boundary(float, 1.0, 1).
boundary(rational, 1r2, 0.5).
boundary(negative_integer, -1, 0).
boundary(nonneg, 0, 0.0).
boundary(positive_integer, 1, 0).
boundary(between(1, 3), 1, 0).
boundary(between(1, 3), 3, 4).
boundary(between(1, infinite), 1, 1.5).
boundary(between(0.0, 1), 0.5, 1.5).
boundary(char, a, ab).
boundary(code, 0, -1).
boundary(code, 0x10ffff, 0x110000).
boundary(string, "", '').
boundary(text, "a", 1).
boundary(text, [a, b], [a, 1]).
boundary(callable, a, "a").
boundary(compound, f(_), f).
boundary(compound(f(atom)), f(a), g(a)).
boundary(pair, _-_, a+b).
boundary(proper_list, [_], [a|b]).
boundary(list_or_partial_list(integer), [1|_], [a|_]).
boundary(oneof([a, f(_)]), f(1), b).
boundary(\integer, a, 1).
boundary((integer, nonneg), 0, -1).
boundary((var ; list), _, a).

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
rejects(list(no_such_type), [1], existence_error(type, no_such_type)).
rejects(nonvar, _, instantiation_error).
rejects(text, [a|_], instantiation_error).
rejects(oneof([f(a)]), f(_), instantiation_error).
rejects(list(integer), [1, _, a], instantiation_error).
rejects(list(integer), [a|_], instantiation_error).
rejects(list(list(atom)), [[a], [b, 1]], type_error(atom, 1)).
rejects(list(var), [_, a], uninstantiation_error(a)).
rejects(list_or_partial_list, [a|b], type_error(list, [a|b])).
rejects(chars, abc, type_error(list(char), abc)).
rejects(codes, [1, -1], type_error(code, -1)).
rejects(Type, X, type_error(Type, X)) :- boundary(Type, _, X).

test(accepts, forall(accepts(Type, X))) :- must_be(Type, X), is_of_type(Type, X).
test(rejects, [forall(rejects(Type, X, Formal)), error(Formal)]) :- must_be(Type, X).
test(is_of_type_fails, [forall(rejects(Type, X, _)), fail]) :- is_of_type(Type, X).
test(cyclic_list, error(type_error(list, _))) :- L = [a|L], must_be(list, L).
test(acyclic, error(domain_error(acyclic_term, _))) :- T = f(T), must_be(acyclic, T).
test(unbound_type, error(instantiation_error)) :- must_be(_, a).
test(binds_nothing, forall(accepts(Type, X))) :-
    copy_term(Type-X, Before), must_be(Type, X), Type-X =@= Before.
test(no_choice_point, forall(accepts(Type, X))) :- call_cleanup(must_be(Type, X), Done = true), Done == true.
test(current_type, forall(member(Type, [var, list(_), between(_, _), even]))) :- once(current_type(Type, _, _)).
test(throwers, error(permission_error(a, b, c))) :- permission_error(a, b, c).

:- end_tests(error).
