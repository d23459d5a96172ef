% Inspecting, copying, hashing and sorting terms. The expected values are SWI-Prolog's.

% A term of 2^100 leaves in 100 cells.
shared(Leaf, Term) :- length(Levels, 100), foldl([_, T, f(T, T)]>>true, Levels, Leaf, Term).

:- begin_tests(structure).

test(functor, [A, B, C, D, E] == [f, 2, 1.5, 0, foo]) :-
    functor(f(a, b), A, B), functor(1.5, C, D), functor(E, foo, 0).
test(functor_builds, T =@= f(_, _)) :- functor(T, f, 2).
test(functor_of_empty_compound, error(domain_error(compound_non_zero_arity, foo()))) :-
    functor(foo(), _, _).
test(functor_needs_an_atom, error(type_error(atom, 1))) :- functor(_, 1, 1).
test(functor_too_large, error(resource_error(_))) :- functor(_, f, 1000000000).
test(functor_type, [A, B, C] == [compound, atomic, a()]) :-
    functor(foo(), _, _, A), functor(1, _, _, B), functor(C, a, 0, compound).
test(arg, X == b) :- arg(2, f(a, b), X).
test(arg_outside, fail) :- member(N, [0, 3, 18446744073709551617]), arg(N, f(a, b), _).
test(args, all([N, A] == [[1, a], [2, b]])) :- arg(N, f(a, b), A).
test(arg_of_atom, error(type_error(compound, a))) :- arg(1, a, _).
test(univ, [A, B, C] == [[f, a, b], g(1), "s"]) :- f(a, b) =.. A, B =.. [g, 1], C =.. ["s"].
test(univ_of_nothing, error(domain_error(non_empty_list, []))) :- _ =.. [].
test(compound_parts, [A, B, C] == [f(), g, 1]) :-
    compound_name_arguments(A, f, []), compound_name_arity(g(1), B, C).
test(blob, X == text) :- blob(a, X).
test(cycles) :-
    T = f(T), cyclic_term(g(T)), shared(a, S), acyclic_term(S).

:- end_tests(structure).

:- begin_tests(variables).

test(copy, C =@= f(A, _, A)) :- copy_term(f(X, _, X), C), C \= f(1, _, 2), C \== f(X, _, X).
test(copy_attributes, V == 1) :-
    put_attr(X, a, 1), copy_term(X, Y), get_attr(Y, a, V), copy_term_nat(X, Z), \+ attvar(Z).
test(copy_some, C == f(Z, Y)) :- copy_term([X], f(X, Y), [Z], C), Z \== X.
test(duplicate, T == f(a)) :- T = f(a), duplicate_term(T, D), setarg(1, D, b).
test(in_order, L == [Y, X|T]) :- term_variables(f(Y, g(X), Y), L, T).
test(singletons, L == [Y]) :- G = g(_), term_singletons(f(X, Y, X, G, G), L).
test(singletons_of_shared_term, L == []) :- shared(_, T), term_singletons(T, L).
test(numbervars, [T, End] == [f('$VAR'(3), '$VAR'(4), '$VAR'(3)), 5]) :-
    T = f(A, _, A), numbervars(T, 3, End).
test(numbervars_singletons, X == f('$VAR'(0), '$VAR'('_'), '$VAR'(0))) :-
    X = f(A, _, A), numbervars(X, 0, _, [singletons(true)]).
test(variants) :- f(A, B) =@= f(B, A), f(A, A) \=@= f(A, B).
test(decided) :- ?=(f(A, a), f(A, b)), ?=(A, A), \+ ?=(A, a).
test(subsumes) :- subsumes_term(f(A, _), f(a, _)), var(A), \+ subsumes_term(f(A, A), f(_, _)).
test(subsumes_own_variable, fail) :- subsumes_term(g(A), A).
test(unifiable, L == [Y=2, X=1]) :- unifiable(f(X, Y), f(1, 2), L), var(X).
test(occurs_check, fail) :- unify_with_occurs_check(A, f(A)).
test(same_term) :- T = f(a), same_term(T, T), duplicate_term(T, D), \+ same_term(T, D).

:- end_tests(variables).

:- begin_tests(hashes).

test(layout_does_not_matter, A == B) :-
    G = g("s", 1.0), term_hash(f(G, G), A), term_hash(f(g("s", 1.0), g("s", 1.0)), B), integer(A).
test(content_matters, N == 8) :-
    maplist(term_hash, [a, "a", 1, 1.0, f(a, b), f(b, a), g(a, b), [a]], Hashes),
    sort(Hashes, Distinct),
    length(Distinct, N).
test(not_ground) :- term_hash(f(_), H), var(H).
test(shared, true(A \== B)) :- shared(a, S), shared(b, T), term_hash(S, A), term_hash(T, B).
test(cyclic, A == B) :- S = f(S), T = f(f(T)), term_hash(S, A), term_hash(T, B), integer(A).
test(to_a_depth, A == B) :- term_hash(f(g(_)), 2, 10, A), term_hash(f(g(1)), 2, 10, B), A < 10.
test(variants, forall(member(Hash, [variant_hash, variant_sha1]))) :-
    call(Hash, f(X, Y), A), call(Hash, f(Y, X), B), call(Hash, f(X, X), C), A == B, A \== C.

:- end_tests(hashes).

:- begin_tests(length_and_membership).

test(length, X == 2) :- length([a, b], X).
test(length_builds, L =@= [a, _, _]) :- L = [a|_], length(L, 3).
test(length_grows, all(X == [1, 2, 3])) :- limit(3, length([a|_], X)).
test(length_too_short, fail) :- length([a, b|_], 1).
test(length_negative, error(domain_error(not_less_than_zero, -1))) :- length(_, -1).
test(length_of_itself, fail) :- length(L, L).
test(length_of_no_list, error(type_error(list, [a|b]))) :- length([a|b], _).
test(length_too_large, error(resource_error(_))) :- length(_, 10000000000).
test(memberchk, X == 2) :- memberchk(f(X, b), [f(1, a), f(2, b), f(3, b)]).
test(memberchk_number, fail) :- memberchk(1.0, [1, "a"]).
test(memberchk_extends, L =@= [b, a|_]) :- L = [b|_], memberchk(a, L).
test(memberchk_asks_constraints, X == 2) :- freeze(X, X > 1), memberchk(X, [1, 2, 3]).
test(memberchk_cyclic, error(type_error(list, _))) :- L = [b, c|L], memberchk(a, [d|L]).

:- end_tests(length_and_membership).

:- begin_tests(sorting).

test(standard_order, X == [0.5, 1.0, 1, "s", b, b, f(a), g(a, b)]) :-
    msort([f(a), b, "s", 1, 1.0, 0.5, b, g(a, b)], X).
test(duplicates, [A, B] == [[1, 2, 3], [a, c]]) :- sort([3, 1, 2, 1], A), sort([c, a, c], B).
test(stable, X == [a-2, a-1, b-1, b-0]) :- keysort([b-1, a-2, b-0, a-1], X).
test(descending, [A, B] == [[g(2), f(1), h(1)], [g(b), f(a)]]) :-
    sort(1, @>=, [f(1), g(2), h(1)], A), sort(1, @>, [f(a), g(b), h(a)], B).
test(path, X == [f(g(2, 1)), f(g(1, 2))]) :- sort([1, 2], @<, [f(g(1, 2)), f(g(2, 1))], X).
test(no_pair, error(type_error(pair, a))) :- keysort([a], _).
test(partial_list, error(instantiation_error)) :- sort([a|_], _).
test(no_such_argument, error(existence_error(argument, 2, f(2)))) :- sort(2, @<, [f(2)], _).
test(no_such_order, error(domain_error(order, foo))) :- sort(0, foo, [a], _).
test(terms_sort_like_integers, forall(member(Size, [2, 17, 64, 1000]))) :-
    findall(K-I, ( between(1, Size, I), K is I * 7919 mod 101 ), Pairs),
    keysort(Pairs, Sorted),
    findall(k(K)-I, member(K-I, Pairs), Wrapped),
    keysort(Wrapped, SortedWrapped),
    findall(K-I, member(k(K)-I, SortedWrapped), Sorted).

:- end_tests(sorting).
