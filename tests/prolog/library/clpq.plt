:- use_module(library(clpq)).
:- use_module(library(clpr), []).
:- include('../support/seeds').

:- begin_tests(clpq).

test(equations, X-Y == 3r4-1r4) :- {X + Y = 1, X - Y = 1/2}.
test(squeezed, X-Y == 1-1) :- {X >= 1, Y >= 1, X + Y =< 2}.
test(strict, fail) :- {X > 1, Y >= 1, X + Y =< 2}.
test(disequation, fail) :- {X =\= Y, X >= Y, Y >= X}.
test(product_waits, Z == 6) :- {Z = X * Y}, X = 2, {Y = X + 1}.
test(roots, all(X == [3, -3])) :- {X * X = 9}.
test(entailed) :- {X >= 2, Y > X}, entailed(Y > 2), \+ entailed(Y >= 3).
test(bounds, I-S == 1-7r2) :- {X >= 1, 2 * X < 7}, inf(X, I), sup(X, S).
test(unbounded, fail) :- {X >= 1}, sup(X, _).
test(maximize, X-Y == 7-2) :- {2 * X + Y =< 16, X + 2 * Y =< 11, X + 3 * Y =< 15}, maximize(30 * X + 50 * Y).
test(integers, I-V == 4-[2, 2]) :- {X >= Y + Z, Y > 1, Z > 1}, bb_inf([Y, Z], X, I, V).
test(dump, Cs == [x >= 3]) :- {X >= Y + 1, Y >= 2}, dump([X], [x], Cs).
test(with_dif, fail) :- dif(X, 1), {X + Y = 3}, Y = 2.
test(copy_is_apart, B-Y == 2-1) :- {X + Y = 3}, copy_term(X-Y, A-B), {A = 1, X = A + 1}.
test(not_a_constraint, error(type_error(clpq_constraint, foo))) :- {foo}.
test(not_a_number, error(type_error(rational, a))) :- {X > 0}, X = a.
test(floats, C == 10.0) :- clpr:{F = C * 9 / 5 + 32}, F = 50.
test(no_rounding_builds_up) :- clpr:{X = 0.1, Y = X + X + X}, clpr:entailed(Y = 0.3).
test(mixed, error(permission_error(_, _, _))) :- {X > 0}, clpr:{X < 1}.
test(against_elimination, Seeds == []) :- failing_seeds(300, agrees_with_elimination, Seeds).
test(against_enumeration, Seeds == []) :- failing_seeds(150, agrees_with_enumeration, Seeds).

% A row is Relation-[Constant, Factor, ...], which compares its sum with 0.
row(Xs, Relation-[Constant|Factors]) :-
    random_member(Relation, [>=, >=, >=, >=, >, =:=]),
    random_between(-3, 5, Constant),
    maplist([_, Factor]>>random_member(Factor, [0, 0, 0, 1, 1, -1, -1, 2, -3]), Xs, Factors).

sum_of(Xs, [Constant|Factors], Sum) :-
    foldl([X, Factor, Rest, Rest + Factor * X]>>true, Xs, Factors, Constant, Sum).

constraint(Xs, Relation-Row, Constraint) :-
    sum_of(Xs, Row, Sum),
    Constraint =.. [Relation, Sum, 0].

post(Constraint) :- {Constraint}.

agrees_with_elimination :-
    several(2, 4, [_]>>true, Xs),
    several(1, 4, row(Xs), Loose),
    touching(Loose, Last),
    append(Loose, [Last], Rows),
    row(Xs, _-Objective),
    maplist(constraint(Xs), Rows, Constraints),
    (   maplist(post, Constraints)
    ->  is_feasible(Rows),
        forall(nth1(Position, Xs, X), is_bound_if_determined(X, Position, Xs, Rows)),
        sum_of(Xs, Objective, Sum),
        (   inf(Sum, Least)
        ->  below(Objective, Least, Lower),
            \+ is_feasible([Lower|Rows]),
            below(Objective, Least + 1r100000, Near),
            is_feasible([Near|Rows])
        ;   below(Objective, -100000, Far),
            is_feasible([Far|Rows])
        ),
        projects_rightly(Xs, Rows)
    ;   \+ is_feasible(Rows)
    ).

% Rows by chance seldom meet exactly, so this one runs along another, or along the sum of two.
touching(Rows, Relation-Row) :-
    random_member(_-First, Rows),
    random_member(_-Second, Rows),
    maplist(random_member, [Relation, A, B], [[>=, >=, >], [1, -1, -1], [0, -1]]),
    maplist({A, B}/[X, Y, Z]>>(Z is A * X + B * Y), First, Second, Row).

below(Row, Limit, (>)-[Constant|Factors]) :-
    maplist([A, B]>>(B is -A), Row, [Negated|Factors]),
    Constant is Negated + Limit.

unit_row(Xs, Position, Value, [Constant|Factors]) :-
    Constant is -Value,
    findall(Factor, ( nth1(I, Xs, _), ( I =:= Position -> Factor = 1 ; Factor = 0 ) ), Factors).

is_bound_if_determined(X, Position, Xs, Rows) :-
    (   var(X)
    ->  \+ ( inf(X, Value), sup(X, Value) )
    ;   unit_row(Xs, Position, X, Row),
        below(Row, 0, Lower),
        \+ is_feasible([Lower|Rows]),
        \+ is_feasible([(>)-Row|Rows])
    ).

projects_rightly(Xs, Rows) :-
    (   Xs = [X, Y|_], var(X), var(Y)
    ->  dump([X, Y], [A, B], Constraints),
        forall(( between(-2, 2, A), between(-2, 2, B) ),
               ( unit_row(Xs, 1, A, First),
                 unit_row(Xs, 2, B, Second),
                 (   is_feasible([(=:=)-First, (=:=)-Second|Rows])
                 ->  maplist(post, Constraints)
                 ;   \+ maplist(post, Constraints)
                 )
               ))
    ;   true
    ).

% Fourier and Motzkin's elimination, as plainly as it can be written.
is_feasible(Rows) :-
    findall(Row, ( member(Given, Rows), inequality(Given, Row) ), All),
    sort(All, Inequalities),
    (   Inequalities = [_-[_, _|_]|_]
    ->  findall(Row, without_first(Inequalities, Row), Fewer),
        is_feasible(Fewer)
    ;   forall(member(Relation-[Constant], Inequalities), call(Relation, Constant, 0))
    ).

inequality(Relation-Row, Inequality) :-
    (   Relation == (=:=)
    ->  ( Inequality = (>=)-Row ; below(Row, 0, _-Negated), Inequality = (>=)-Negated )
    ;   Inequality = Relation-Row
    ).

without_first(Rows, Relation-[Constant|Factors]) :-
    member(Relation-[Constant, 0|Factors], Rows).
without_first(Rows, Relation-Sum) :-
    member(R-[C, A|As], Rows), A > 0,
    member(S-[D, B|Bs], Rows), B < 0,
    (   R == (>) -> Relation = R ; Relation = S ),
    maplist({A, B}/[X, Y, Z]>>(Z is X rdiv A - Y rdiv B), [C|As], [D|Bs], Sum).

agrees_with_enumeration :-
    several(2, 3, [_]>>true, Xs),
    several(1, 3, row(Xs), Rows),
    row(Xs, _-Objective),
    maplist(constraint(Xs), Rows, Constraints),
    sum_of(Xs, Objective, Sum),
    findall(Value, ( maplist(between(-3, 3), Xs), maplist(call, Constraints), Value is Sum ), Values),
    (   maplist([X]>>{X >= -3, X =< 3}, Xs), maplist(post, Constraints), bb_inf(Xs, Sum, Least)
    ->  min_list(Values, Least)
    ;   Values == []
    ).

test(bound_made_strict, fail) :- {X >= 1}, {X > 1}, X = 1.
test(projection_of_a_chain, Found == [first - last =< -100]) :-
    length(Others, 100),
    foldl([Next, Before, Next]>>{Next >= Before + 1}, Others, First, Last),
    dump([First, Last], [first, last], Found).
test(subject_is_the_defined_variable, Found == [x = 1 + y]) :- {Y + 1 = X}, dump([Y, X], [y, x], Found).
test(subject_is_the_newest, Found == [y = 10 - x]) :- {X + Y = 10}, dump([X, Y], [x, y], Found).

:- end_tests(clpq).
