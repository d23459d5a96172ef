:- begin_tests(dif).

test(identical, fail) :- dif(f(X), f(X)).
test(apart) :- dif(1, 1.0), dif(f(_), g(_)).
test(filters, all(X == [b, c])) :- dif(X, a), member(X, [a, b, c]).
test(aliased, fail) :- dif(A, B), A = C, B = C.
test(last_pair_decides, all(X-Y == [1-1, 2-1, 2-2])) :-
    dif(f(X, Y), f(1, 2)), member(X, [1, 2]), member(Y, [1, 2]).
test(either_order, all(X-Y == [1-1, 2-1, 2-2])) :-
    dif(f(X, Y), f(1, 2)), member(Y, [1, 2]), member(X, [1, 2]).
test(grows, fail) :- dif(X, Y), X = f(A, B), Y = f(C, D), B = D, A = g(E), C = g(1), E = 1.
test(at_once, fail) :- dif([A, B], [C, D]), [A, B] = [C, D].
test(cyclic, fail) :- dif(X, Y), X = f(X), Y = f(Y).
test(before_commit, R == no) :- dif(X, 1), ( X = 1 -> R = yes ; R = no ).
test(survives_findall, fail) :- findall(X, dif(X, a), [Y]), Y = a.
test(survives_collection, fail) :- dif(X, f(Y)), garbage_collect, Y = 1, X = f(1).
test(long_lists, fail) :-
    length(Xs, 20000), length(Ys, 20000), dif(Xs, Ys), maplist(=(a), Xs), maplist(=(a), Ys).
test(residual, Goals == [dif(A, B)]) :- dif(X, Y), copy_term(X-Y, A-B, Goals).
test(residual_pairs, Goals == [dif(f(A, B), f(1, 2))]) :-
    dif(X-Y, 1-2), copy_term(X-Y, A-B, Goals).
test(residual_shrinks, Goals == [dif(B, 2)]) :- dif(X-Y, 1-2), X = 1, copy_term(Y, B, Goals).
test(no_residual, Goals == []) :- dif(X-Y, 1-2), Y = 3, copy_term(X, _, Goals).

:- end_tests(dif).

:- begin_tests(freeze).

test(at_once, X == 1) :- freeze(a, X = 1).
test(waits, Y == 2) :- freeze(X, Y is X + 1), var(Y), X = 1.
test(in_order, Text == "abc") :-
    with_output_to(string(Text),
                   (freeze(X, write(a)), freeze(X, write(b)), freeze(Y, write(c)), X = Y, Y = 1)).
test(can_fail, all(X == [2])) :- freeze(X, X > 1), member(X, [1, 2]).
test(can_retry, all(Y == [a, b])) :- freeze(X, member(Y, [a, b])), X = 1.
test(can_throw, throws(oops)) :- freeze(X, throw(oops)), X = 1.
test(frozen, Goal == (freeze(X, user:a), freeze(X, user:b))) :-
    freeze(X, user:a), freeze(X, user:b), frozen(X, Goal).
test(nothing_frozen, Goal == true) :- frozen(_, Goal).
test(memberchk_reads_a_lazy_list, List == [a, b]) :- freeze(List, List = [a, b]), memberchk(b, [c|List]).

:- end_tests(freeze).

:- begin_tests(when).

test(ground, Y == 3) :- when(ground(X), Y is X), X = A + B, A = 1, var(Y), B = 2.
test(either_runs_once, Text == "x") :-
    with_output_to(string(Text), (when((nonvar(A) ; nonvar(B)), write(x)), B = 1, A = 2)).
test(both, R == done) :- when((nonvar(A), nonvar(B)), R = done), B = 1, var(R), A = 1.
test(aliased, R == done) :- when(?=(X, Y), R = done), var(R), X = Y.
test(apart, R == done) :- when(?=(f(_, X), f(1, 2)), R = done), var(R), X = 3.
test(long_list, R == done) :- length(Xs, 20000), when(ground(Xs), R = done), maplist(=(a), Xs).
test(unbound, error(instantiation_error)) :- when(_, true).
test(unknown, error(domain_error(when_condition, (nonvar(a), soon)))) :-
    when((nonvar(a), soon), true).
test(residual, Goals == [when(nonvar(B), user:a)]) :-
    when((nonvar(X), nonvar(Y)), user:a), X = 1, copy_term(Y, B, Goals).

:- end_tests(when).

:- begin_tests(residuals).

test(plain, Goals == []) :- copy_term(f(X), f(Y), Goals), X \== Y.
test(default_goal, Goals == [put_attr(Y, colour, red)]) :-
    put_attr(X, colour, red), copy_term(X, Y, Goals), \+ attvar(Y).
test(original_keeps_constraint, fail) :- dif(X, a), copy_term(X, _, _), X = a.
test(shown_again, Goals = [_]) :- dif(X, a), copy_term(X, _, _), copy_term(X, _, Goals).
test(residue, Variables == [X]) :-
    call_residue_vars((freeze(X, true), freeze(Y, true), Y = 1), Variables).

:- end_tests(residuals).
