:- use_module(library(clpb)).
:- include('../support/seeds').

:- begin_tests(clpb).

test(propagates, X-Y == 0-1) :- sat(X + Y), sat(~X).
test(unifies_equals) :- sat(X =:= Y), X == Y.
test(tautology, T == 1) :- taut(X + ~X, T).
test(contradiction, T == 0) :- taut(X * ~X, T).
test(contingent, fail) :- taut(_ + _, _).
test(given_the_store, T == 1) :- sat(X =< Y), sat(Y =< Z), taut(X =< Z, T).
test(quantifier, T == 1) :- taut(X^Y^(X + Y), T).
test(parameter, X == a) :- sat(X =:= a).
test(parameter_is_not_chosen, fail) :- sat(a).
test(large_count, N == 1267650600228229401496703205375) :- length(Xs, 100), sat_count(+(Xs), N).
test(maximum, all(M-A-B-C == [12-0-1-0])) :- sat(A # B), sat(card([1], [B, C])), weighted_maximum([5, 12, 3], [A, B, C], M).
test(random_solution, N == 2) :- length(Xs, 8), sat(card([2], Xs)), random_labeling(3, Xs), sum_list(Xs, N).
test(not_boolean, error(domain_error(clpb_value, 2))) :- sat(X + _), X = 2.
test(not_an_expression, error(domain_error(clpb_expr, f(_)))) :- sat(f(_)).
test(with_dif, all(X-Y == [0-1, 1-0])) :- dif(X, Y), sat(X + Y), labeling([X, Y]).
test(copy_is_apart, N == 9) :- sat(X + Y), copy_term(X-Y, A-B), sat_count(+([1, X, Y, A, B]), N).
test(residual_goals, N == 3) :-
    sat(X + Y), copy_term(X-Y, A-B, Goals), maplist(call, Goals), aggregate_all(count, labeling([A, B]), N).
test(in_another_engine, Counts == [3]) :-
    in_engine(N, ( sat(P + Q), in_engine(M, ( sat(P # U), sat_count(+([1, P, Q, U]), M) ), [N]) ), Counts).
test(split_between_engines, Seeds == []) :- failing_seeds(200, agrees_across_engines, Seeds).
test(parameters_between_engines, Seeds == []) :- failing_seeds(150, parameters_travel(in_engine), Seeds).
test(parameters_between_threads, Seeds == []) :- failing_seeds(50, parameters_travel(in_thread), Seeds).
test(parameters_in_a_copy, Seeds == []) :- failing_seeds(50, parameters_travel(findall), Seeds).
test(against_truth_tables, Seeds == []) :- failing_seeds(300, agrees_with_truth_table, Seeds).

in_engine(Template, Goal, Answers) :-
    engine_create(All, findall(Template, Goal, All), Engine),
    engine_next(Engine, Answers),
    engine_destroy(Engine).

% Both engines are new, so they give out the same numbers.
agrees_across_engines :-
    Xs = [A, B, C, _, _],
    expression(2, [A, B, C], First),
    expression(2, Xs, Second),
    findall(Xs, ( maplist(between(0, 1), Xs), holds(sat(First * Second)) ), Solutions),
    in_engine(Xs, ( sat(First), in_engine(Xs, ( sat(Second), labeling(Xs) ), Inner), member(Xs, Inner) ), Found),
    msort(Found, Solutions).

in_thread(Template, Goal, Answers) :-
    first_solution(Answers, [findall(Template, Goal, Answers)], []).

% Constraints that were posted elsewhere must act as those that are posted here.
parameters_travel(Elsewhere) :-
    Xs = [A, B, C],
    maplist(expression(1), [[A, p, q], [B, C, q, p], [p, q|Xs]], [Own, Brought, Last]),
    Posts = [sat(A + Own), sat(B + Brought), sat(C + Last)],
    findall(Table, ( maplist(call, Posts), verdicts([p, q|Xs], Table) ), Expected),
    Posts = [First, Second, Third],
    in_engine(Table,
              ( First, call(Elsewhere, B-C, Second, [B-C]), Third, verdicts([p, q|Xs], Table) ),
              Expected).

verdicts(Names, Verdicts) :-
    findall(Verdict,
            ( maplist([Name, Literal]>>member(Literal, [Name, ~Name]), Names, Literals),
              ( taut(+(Literals), Verdict) -> true ; Verdict = open )
            ),
            Verdicts).

agrees_with_truth_table :-
    several(2, 6, [_]>>true, Xs),
    several(1, 4, step(Xs), Steps),
    expression(2, Xs, Asked),
    same_length(Xs, Weights),
    maplist(random_between(-4, 4), Weights),
    findall(Xs, ( maplist(between(0, 1), Xs), maplist(holds, Steps) ), Solutions),
    (   maplist(call, Steps)
    ->  findall(Xs, labeling(Xs), Found),
        msort(Found, Solutions),
        is_fully_propagated(Xs, Solutions),
        findall(V, ( member(Xs, Solutions), value(Asked, V) ), Values),
        sum_list(Values, Count),
        sat_count(Asked * +([1|Xs]), Count),
        (   sort(Values, [Always]) -> taut(Asked, Always) ; \+ taut(Asked, _) ),
        findall(W-Xs, ( member(Xs, Solutions), foldl([A, B, S0, S]>>(S is S0 + A * B), Weights, Xs, 0, W) ), Weighed),
        aggregate_all(max(W), member(W-_, Weighed), Best),
        findall(Best-Xs, member(Best-Xs, Weighed), Heaviest),
        findall(W-Xs, weighted_maximum(Weights, Xs, W), Maxima),
        msort(Maxima, Heaviest)
    ;   Solutions == []
    ).

is_fully_propagated(Xs, Solutions) :-
    Solutions = [First|Rest],
    foldl(term_subsumer, Rest, First, General),
    copy_term_nat(Xs, Plain),
    Plain =@= General.

step(Xs, Step) :-
    random_member(X, Xs),
    random_member(Y, [0, 1|Xs]),
    random_member(Z, Xs),
    expression(3, Xs, Expression),
    random_member(Step, [sat(Expression), sat(Expression), sat(Expression), X = Y, X-Z = Y-X]).

holds(sat(Expression)) :- value(Expression, 1).
holds(A = B) :- A == B.

expression(0, Xs, X) :- !, random_member(X, Xs).
expression(Depth, Xs, Expression) :-
    Less is Depth - 1,
    several(2, 3, expression(Less, Xs), Parts),
    Parts = [A, B|_],
    random_between(0, 3, N),
    random_member(Expression,
                  [ A, ~A, A + B, A + B, A * B, A # B, A =:= B, A =\= B, A =< B, A >= B, A < B, A > B,
                    +(Parts), *(Parts), card([N], Parts), card([0, 2-N], Parts), card([1-N], Xs)
                  ]).

value(E, V), integer(E) => V = E.
value(~A, V) => value(A, X), V is 1 - X.
value(+(Es), V) => maplist(value, Es, Vs), max_list(Vs, V).
value(*(Es), V) => maplist(value, Es, Vs), min_list(Vs, V).
value(card(Counts, Es), V) =>
    maplist(value, Es, Vs),
    sum_list(Vs, N),
    truth(( member(N, Counts) ; member(From-To, Counts), between(From, To, N) ), V).
value(A + B, V) => value(+([A, B]), V).
value(A * B, V) => value(*([A, B]), V).
value(A # B, V) => value(A =\= B, V).
value(E, V) => E =.. [Name, A, B], value(A, X), value(B, Y), truth(call(Name, X, Y), V).

truth(Goal, V) :- ( call(Goal) -> V = 1 ; V = 0 ).

:- end_tests(clpb).
