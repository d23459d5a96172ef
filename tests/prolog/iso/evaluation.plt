% The evaluable functors: the examples and errors of ISO/IEC 13211-1, clause 9, with its corrigenda.

:- include('../support/checks.pl').

values(Expressions, Values) :-
    findall(Value, ( member(Expression, Expressions), Value is Expression ), Values).

:- begin_tests(iso_evaluation).

test(values) :- all_hold([
    values([7 + 0.5, 7 - 9, 3 * -2, - (2), + (2), - (-2.0)], V) gives V-[[7.5, -2, -6, -2, 2, 2.0]],
    values([6 / 3, -1 / 2, 0 / 5, 1.0 / 4], V) gives V-[[2.0, -0.5, 0.0, 0.25]],
    values([7 // 2, -7 // 2, 7 // -2, 7 div 2, -7 div 2, 7 div -2], V) gives V-[[3, -3, -3, 3, -4, -4]],
    values([7 mod 3, -7 mod 3, 7 mod -3, 7 rem 3, -7 rem 3, 7 rem -3], V) gives V-[[1, 2, -2, 1, -1, 1]],
    values([abs(-2), abs(-2.5), sign(-2), sign(0), sign(2.5), sign(0.0)], V) gives V-[[2, 2.5, -1, 0, 1.0, 0.0]],
    values([float_integer_part(-2.5), float_fractional_part(-2.5), float(2)], V) gives V-[[-2.0, -0.5, 2.0]],
    values([floor(-2.5), ceiling(2.1), truncate(-2.9), round(2.5), round(2.4)], V) gives V-[[-3, 3, -2, 3, 2]],
    values([2 ** 3, 2 ** -1, -2 ** 3, 0 ** 0, 0.0 ** 0, 4 ** 0.5], V) gives V-[[8.0, 0.5, -8.0, 1.0, 1.0, 2.0]],
    values([2 ^ 3, 1 ^ -2, -1 ^ -1, -1 ^ -2, 0 ^ 2, 2 ^ -1.0, 0.0 ^ 0], V) gives V-[[8, 1, -1, 1, 0, 0.5, 1.0]],
    values([sin(0), cos(0), tan(0), asin(0), acos(1), atan(0)], V) gives V-[[0.0, 1.0, 0.0, 0.0, 0.0, 0.0]],
    values([exp(0), log(1), sqrt(0), sqrt(4), atan2(0, 1)], V) gives V-[[1.0, 0.0, 0.0, 2.0, 0.0]],
    values([-16 >> 2, -1 << 2, -1 /\ 5, 5 \/ 2, \ 5, xor(5, 1)], V) gives V-[[-4, -4, 5, 7, -6, 4]],
    values([max(1, 2.0), min(1, 2.0), max(2, 1.0), min(2, 1.0)], V) gives V-[[2.0, 1, 2, 1.0]],
    abs(pi - 3.14159265) < 1.0e-8,
    1 =:= 1.0, 1 =< 1.0, 1 < 1.5, \+ 1 is 1.0, \+ a is 1
]).

test(type_errors) :- all_hold([
    (_ is 1 + _) raises instantiation_error,
    (_ is sin(_)) raises instantiation_error,
    (_ is sin(a)) raises type_error(evaluable, a/0),
    (_ is f(1, 2)) raises type_error(evaluable, f/2),
    (_ is []) raises type_error(evaluable, []/0),
    (_ is 1.0 rem 2) raises type_error(integer, 1.0),
    (_ is 1 div 2.0) raises type_error(integer, 2.0),
    (_ is 1.0 >> 2) raises type_error(integer, 1.0),
    (_ is 1 << 2.0) raises type_error(integer, 2.0),
    (_ is 1.0 /\ 2) raises type_error(integer, 1.0),
    (_ is 1 \/ 2.0) raises type_error(integer, 2.0),
    (_ is xor(1, 2.0)) raises type_error(integer, 2.0),
    (_ is \ 2.5) raises type_error(integer, 2.5),
    (_ is 2 ^ -1) raises type_error(float, 2),
    (_ is float_integer_part(1)) raises type_error(float, 1),
    (_ is float_fractional_part(1)) raises type_error(float, 1),
    (_ is floor(1)) raises type_error(float, 1)
]).

test(evaluation_errors) :- all_hold([
    (_ is 1 // 0) raises evaluation_error(zero_divisor),
    (_ is 1 mod 0) raises evaluation_error(zero_divisor),
    (_ is 1 rem 0) raises evaluation_error(zero_divisor),
    (_ is 1.0 / 0) raises evaluation_error(zero_divisor),
    (_ is 1 / 0.0) raises evaluation_error(zero_divisor),
    (_ is sqrt(-1)) raises evaluation_error(undefined),
    (_ is log(0)) raises evaluation_error(undefined),
    (_ is log(0.0)) raises evaluation_error(undefined),
    (_ is log(-1.0)) raises evaluation_error(undefined),
    (_ is asin(2)) raises evaluation_error(undefined),
    (_ is acos(-1.5)) raises evaluation_error(undefined),
    (_ is atan2(0, 0)) raises evaluation_error(undefined),
    (_ is atan2(0.0, 0.0)) raises evaluation_error(undefined),
    (_ is -8 ** 0.5) raises evaluation_error(undefined),
    (_ is -8.0 ^ 0.5) raises evaluation_error(undefined),
    (_ is 0.0 ** -1) raises evaluation_error(_),
    (_ is 0 ^ -1) raises evaluation_error(_),
    (_ is 1.0e308 * 10) raises evaluation_error(float_overflow),
    (_ is 1.0e308 + 1.0e308) raises evaluation_error(float_overflow),
    (_ is exp(1000)) raises evaluation_error(float_overflow),
    (_ is 10 ** 400) raises evaluation_error(float_overflow),
    (_ is float(10 ^ 400)) raises evaluation_error(float_overflow)
]).

:- end_tests(iso_evaluation).
