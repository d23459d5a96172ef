greeting --> [hello], name.
name --> [world].
name --> "you".

peek(X), [X] --> [X].
committed --> [a], !, [b].
committed --> [a, c].
not_a --> \+ [a].
either(left) --> ( [l] -> [] ; { fail } ).
either(right) --> [r] | [rr].
any(Body) --> Body.
item(X, [X|Rest], Rest).
nothing --> !.

:- begin_tests(grammar).

test(terminals, nondet) :- phrase(greeting, [hello, world]).
test(string_literal) :- phrase(greeting, [hello, 0'y, 0'o, 0'u]).
test(generates, all(L == [[world], [121, 111, 117]])) :- phrase(name, L).
test(pushback, X-Rest == a-[a, b]) :- phrase(peek(X), [a, b], Rest).
test(cut, fail) :- phrase(committed, [a, c]).
test(cut_is_steadfast, fail) :- phrase(nothing, [a], []).
test(negation_consumes_nothing, Rest == [b]) :- phrase(not_a, [b], Rest).
test(negation, fail) :- phrase(not_a, [a], _).
test(alternatives, all(X-L == [left-[l], right-[r], right-[rr]])) :- phrase(either(X), L).
test(variable_body, L == [a, b]) :- phrase(any(([a], [b])), L).
test(call, X == v) :- phrase(call(item, X), [v]).
test(cut_is_local, all(N == [1, 2])) :- member(N, [1, 2]), phrase((([x] ; [y]), !), _).
test(other_states, S == 3) :- call_dcg((succ, succ), 1, S).
test(partial_list, all(L == [[a, b]])) :- phrase(({ T = [b] }, [a|T]), L).
test(unbound_body, error(instantiation_error)) :- phrase(_, []).
test(number_body, error(type_error(callable, 1))) :- phrase(([a], 1), [a]).
test(no_list, error(type_error(list, b))) :- phrase([], b).
test(improper_terminals, error(type_error(_, [x|y]))) :- phrase([x|y], _).
test(translation, Clause =@= (a(S0, S) :- b(S0, S1), S1 = [x|S2], c(S2, S))) :-
    dcg_translate_rule((a --> b, [x], c), Clause).
test(qualified_body, Clause =@= (a(S0, S) :- m:b(S0, S1), S1 = [x|S])) :-
    dcg_translate_rule((a --> m:(b, [x])), Clause).
test(unbound_head, error(instantiation_error)) :- dcg_translate_rule((_ --> a), _).
test(list_head, error(permission_error(define, dcg_nonterminal, [a]))) :-
    dcg_translate_rule(([a] --> b), _).
test(deep_body, N == 20000) :-
    length(Items, 20000),
    foldl([_, Body, (Body, [x])]>>true, Items, [], Deep),
    phrase(Deep, L),
    length(L, N).

:- end_tests(grammar).

size([], N) => N = 0.
size([_|T], N) => size(T, M), N is M + 1.

grade(S, G), S >= 50 => G = pass.
grade(_, G) => G = retry.

kind(X - X, K) => K = twins.
kind(f(g(1), "s"), K) => K = nested.
kind(Whole, K), Whole = h(_) => K = Whole.
kind(_, K) => K = other.

:- discontiguous apart/1.
apart(1) => true.
between_them.
apart(2) => true.

:- begin_tests(single_sided_rules).

test(recursion, N == 2) :- size([a, b], N).
test(guard, Gs == [pass, retry]) :- maplist(grade, [50, 49], Gs).
test(commits, fail) :- grade(99, retry).
test(same_variable, K == twins) :- kind(A - A, K).
test(binds_nothing, K == other) :- kind(A - B, K), A \== B.
test(nested, K == nested) :- kind(f(g(1), "s"), K).
test(nested_variable, K == other) :- kind(f(g(_), "s"), K).
test(named_argument, K == h(1)) :- kind(h(1), K).
test(named_argument_binds_nothing, K == other) :- kind(_, K).
test(no_match, error(existence_error(matching_rule, size(_, _)))) :- size(_, _).
test(discontiguous) :- apart(1), apart(2).
test(counts_only_the_rules, N == 2) :- predicate_property(apart(_), number_of_clauses(N)).

:- end_tests(single_sided_rules).
