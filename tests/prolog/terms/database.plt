:- begin_tests(database).

:- dynamic fact/1, pair/2, rule/1.

facts(Items) :- retractall(fact(_)), forall(member(Item, Items), assertz(fact(Item))).

test(both_ends, all(X == [0, 1, 2])) :- facts([1]), asserta(fact(0)), assertz(fact(2)), fact(X).
test(call_misses_new_clauses, all(X == [1, 2])) :- facts([1, 2]), fact(X), assertz(fact(3)).
test(call_keeps_erased_clauses, all(X == [1, 2])) :- facts([1, 2]), fact(X), retractall(fact(_)).
test(retract_backtracks, all(X == [1, 2])) :- facts([1, 2]), retract(fact(X)).
test(retract_rule, Body == (a, b)) :- assertz((rule(1) :- a, b)), retract((rule(1) :- Body)).
test(retract_of_fact_skips_rules, fail) :- assertz((rule(2) :- a)), retract(rule(2)).
test(retractall_declares, fail) :- retractall(fresh(_)), G = fresh(_), call(G).
test(erase, all(X == [1])) :- facts([1]), assertz(fact(2), Ref), erase(Ref), fact(X).
test(running_clause_retracts_itself, X == done) :-
    assertz((rule(go(Y)) :- retractall(rule(_)), garbage_collect, Y = done)),
    once(rule(go(X))).
test(copy_is_independent) :- facts([f(X)]), X = 1, fact(f(Y)), var(Y).
test(second_argument_index, all(X == [7, 1007])) :-
    retractall(pair(_, _)),
    forall(between(1, 20, N), assertz(pair(N, N))),
    once(pair(_, 3)),
    assertz(pair(1007, 7)),
    pair(X, 7).
test(numbers_of_each_type_differ, all(X == [1.0])) :- facts([1, 1.0, "1", '1']), X = 1.0, fact(X).
test(non_terminal_indicator) :- current_predicate(pair//0), \+ current_predicate(pair//1).
test(static, error(permission_error(_, _, _))) :- assertz(atom_length(a, 1)).
test(body_type, error(type_error(_, _))) :- assertz((rule(3) :- 1)).

:- end_tests(database).

:- begin_tests(global_variables).

test(survives_backtracking, X == f(1)) :- ( nb_setval(kept, f(1)), fail ; nb_getval(kept, X) ).
test(undone_on_backtracking, X == 1) :- b_setval(undone, 1), ( b_setval(undone, 2), fail ; b_getval(undone, X) ).
test(b_setval_shares, X == 1) :- b_setval(shared, f(Y)), Y = 1, b_getval(shared, f(X)).
test(nb_setval_copies) :- nb_setval(copied, f(Y)), Y = 1, nb_getval(copied, f(X)), var(X).
test(survives_collection, X == [1, 2, 3]) :-
    \+ \+ ( numlist(1, 3, List), nb_setval(collected, List) ), garbage_collect, nb_getval(collected, X).
test(unknown, error(existence_error(variable, never_set))) :- nb_getval(never_set, _).
test(deleted, fail) :- nb_setval(gone, 1), nb_delete(gone), nb_current(gone, _).
test(setarg_is_undone, T == f(a)) :- T = f(_), arg(1, T, a), ( setarg(1, T, b), fail ; true ).
test(nb_setarg_is_kept, T == seen([c, b, a])) :-
    duplicate_term(seen([]), T),
    forall(member(X, [a, b, c]), ( arg(1, T, Old), nb_setarg(1, T, [X|Old]) )).

:- end_tests(global_variables).
