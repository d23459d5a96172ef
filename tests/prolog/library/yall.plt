:- begin_tests(yall).

% Lambdas are built at run time here, so that no system expands them.
test(copied_for_each_call, Ys == [2, 4]) :- F = ([X, Y]>>(Y is 2 * X)), maplist(F, [1, 2], Ys).
test(bound_variables_keep_values, Y == 6) :- N = 3, F = ([A, B]>>(B is A * N)), call(F, 2, Y).
test(other_variables_stay_unbound, true(var(Y))) :- F = ([X]>>(Y = X)), call(F, 1).
test(free_variables_are_shared, Y == 1) :- F = ({Y}/[X]>>(Y = X)), call(F, 1).
test(ground_values_are_shared, T == f(x, x)) :-
    duplicate_term(f(a, b), T), F = ([I]>>(true, setarg(I, T, x))), maplist(F, [1, 2]).
test(many_variables, true(var(V))) :- length(Vs, 500), last(Vs, V), F = ([X]>>last(Vs, X)), call(F, 1).
test(cyclic_value) :- T = f(T, _), F = ([X]>>arg(2, T, X)), maplist(F, [1, 2]).
test(extra_arguments, Y == 2) :- F = ([X]>>succ(X)), call(F, 1, Y).
test(seven_arguments, L == [1, 2, 3, 4, 5, 6]) :-
    Lambda = ([A, B, C, D, E, F, [A, B, C, D, E, F]]>>true), call(Lambda, 1, 2, 3, 4, 5, 6, L).
test(slash, all(X-Y =@= [1-_, 2-_])) :- F = {X}/member(X-Y, [1-a, 2-b]), call(F).
test(cut_is_local, all(X == [1, 2])) :- F = ([_]>>(!)), member(X, [1, 2]), call(F, X).
test(too_few_arguments, error(domain_error(lambda_parameters, _))) :- F = ([_, _]>>true), call(F, 1).
test(parameters_type, error(type_error(list, foo))) :- F = (foo>>true), call(F, 1).
test(free_type, error(type_error(lambda_free, [a]))) :- F = ([a]/[_]>>true), call(F, 1).
test(hats, Ys == [2, 3]) :- maplist(\X^Y^succ(X, Y), [1, 2], Ys).
test(is_lambda) :- is_lambda([X]>>foo(X)), \+ is_lambda(foo).
test(lambda_calls, G == foo(a, b)) :- lambda_calls([X]>>foo(X), [a, b], G).

:- end_tests(yall).
