% Determinism checks, => rules in the database, undo/1 and the occurs check.

:- use_module(library(clpfd)).

:- det(size/2).
size(goat, small).
size(goat, medium).
size(ox, large).

:- det(spin/1).
spin(N) :- ( N =:= 0 -> true ; M is N - 1, spin(M) ).

pick(List, X) :- $, member(X, List).
pick(_, none).

cut_again(X) :- $, member(X, [1, 2]), !, X > 1.

keyword(if) --> "if".
keyword(in) --> "in".

:- det(token//1).
token(T) --> keyword(T).

collected(L) :- findall(X, ( $, X = 1 ), L).

positive(X) :- $, X > 0.

inner(X, Y), f(Z) = X => Y = Z.
inner(_, Y) => Y = none.

turn(0) :- !.
turn(N) :- $, M is N - 1, turn(M).

in_small_stack(Goal) :-
    current_prolog_flag(stack_limit, Old),
    garbage_collect,
    statistics(memory, [Used, _]),
    Limit is Used + 3_000_000,
    setup_call_cleanup(set_prolog_flag(stack_limit, Limit), Goal, set_prolog_flag(stack_limit, Old)).

:- dynamic legs/2, noted/1, same/2.
legs(goat, N) => N = 4.
legs(X, N), X == hen => N = 2.

same(X, X).

checked(Mode, Goal) :-
    setup_call_cleanup(set_prolog_flag(occurs_check, Mode), once(Goal), set_prolog_flag(occurs_check, false)).

cyclic(memberchk(X, [f(X)])).
cyclic(arg(1, g(f(X)), X)).
cyclic(X =.. [f, X]).
cyclic(same(X, f(X))).
cyclic(clause(same(X, f(X)), true)).
cyclic(copy_term(Y-f(Y), X-X)).
cyclic(findall(Y-f(Y), true, [X-X])).
cyclic(msort([f(X)], [X])).
cyclic(term_variables(X, X)).

flounder :- freeze(_, fail).

down(N, [N|T]) :- ( N =:= 1 -> T = [] ; M is N - 1, freeze(T, down(M, T)) ).

:- begin_tests(determinism).

test(holds, X == large) :- size(ox, X).
test(choice, error(determinism_error(size/2, det, nondet, property))) :- size(goat, _).
test(failure, error(determinism_error(size/2, det, fail, property))) :- size(hen, _).
test(interpreted, error(determinism_error(size/2, det, fail, _))) :- call_with_depth_limit(size(hen, _), 9, _).
test(rest, all(X == [1])) :- pick([1], X).
test(rest_choice, error(determinism_error(pick/2, det, nondet, _))) :- pick([1, 2], _).
test(rest_failure, error(determinism_error(pick/2, det, fail, _))) :- pick([], _).
test(later_cut, error(determinism_error(cut_again/1, det, fail, _))) :- cut_again(_).
test(goal, error(determinism_error(fail, det, fail, goal))) :- $(fail).
test(backtracking_past, fail) :- size(ox, _), fail.
test(deep_heads, T == if) :- token(T, `if`, []).
test(built_in_table) :- $(module_property(user, class(_))).
test(in_findall, L == [1]) :- collected(L).
test(called_body, error(determinism_error(_, det, nondet, _))) :- Body = ( $, member(_, [1, 2]) ), call(Body).
test(interpreted_rest, error(determinism_error(0 > 0, det, fail, _))) :- call_with_depth_limit(positive(0), 9, _).
test(silent, [cleanup(set_prolog_flag(determinism_error, error)), all(X == [small, medium])]) :-
    set_prolog_flag(determinism_error, silent),
    size(goat, X).
test(loops_stay_flat) :- in_small_stack(( spin(100_000), turn(100_000) )).

:- end_tests(determinism).

:- begin_tests(dynamic_rules).

test(clause, all(A-B =@= [goat-(_ = 4), X-(X == hen, !, _ = 2)])) :- clause(legs(A, _), B).
test(rule, all(R =@= [(legs(goat, N) => N = 4), (legs(X, M), X == hen => M = 2)])) :- rule(legs(_, _), R).
test(assert_and_retract, N == 8) :-
    assertz(user:(legs(spider, L) => L = 8)),
    legs(spider, N),
    retract(user:(legs(spider, _) => _)),
    catch(( legs(spider, _), fail ), error(existence_error(matching_rule, _), _), true).
test(matching_rules, all(R =@= [(legs(X, M), X == hen => M = 2)])) :- rule(legs(ox, _), R).
test(instance, R == (legs(ox, 4) => true)) :- assertz(user:(legs(ox, 4) => true), Ref), instance(Ref, R), erase(Ref).
test(pattern_in_guard, Y == none) :- inner(_, Y).
test(one_sided, error(existence_error(matching_rule, _))) :- legs(_, _).
test(commits, fail) :- legs(goat, 3).
test(no_mixing, error(permission_error(assert, procedure, legs/2))) :- assertz(user:legs(ox, 4)).
test(erase_twice, fail) :- assertz(user:noted(gone), Ref), erase(Ref), erase(Ref).

:- end_tests(dynamic_rules).

:- begin_tests(backtracking).

test(undo, Text == "1 2 b a 3") :-
    with_output_to(string(Text),
                   ( once(( undo(write('a ')), write('1 '), undo(write('b ')) )), write('2 '), fail ; write(3) )).
test(undo_by_throw, all(X == [undone])) :-
    catch(( undo(assertz(user:noted(undone))), throw(up) ), up, true),
    retract(user:noted(X)).
test(for_good, X == 42) :-
    nb_setval(best, none),
    ( b_setval(best, trying), nb_setval(best, 42), b_setval(best, again), fail ; nb_getval(best, X) ).

:- end_tests(backtracking).

:- begin_tests(unification).

test(no_cycles, [forall(cyclic(Goal)), fail]) :- checked(true, Goal).
test(errors, [forall(cyclic(Goal)), error(occurs_check(_, _))]) :- checked(error, Goal).
test(culprits) :- catch(checked(error, g(X) = g(f(X))), error(occurs_check(V, T), _), true), T == f(V).
test(subsumption_is_no_error, fail) :- checked(error, subsumes_term(X, f(X))).
test(catcher_is_no_error, throws(f(_, _))) :- checked(error, catch(throw(f(A, A)), f(Y, g(Y)), true)).
test(nothing_is_retracted) :- catch(checked(error, retract(same(X, f(X)))), error(occurs_check(_, _), _), true), same(a, a).
test(residue, N == 1) :- call_residue_vars(( flounder, garbage_collect ), Vars), length(Vars, N).
test(older_residue, Vars == [V]) :- freeze(V, true), call_residue_vars(freeze(V, true), Vars).
test(narrowed_residue, Vars == [V]) :- V in 1..5, call_residue_vars(V #> 2, Vars).
test(nested_residue, Inner-Outer == [B]-[A, B]) :-
    call_residue_vars(( freeze(A, true), call_residue_vars(freeze(B, true), Inner) ), Outer).
test(lazy_length, N-Det == 3-true) :- down(3, L), call_cleanup(length(L, N), Det = true).

:- end_tests(unification).
