% Evaluation in the default dialect. The expected values are SWI-Prolog's.

values(Expressions, Values) :- maplist(value, Expressions, Values).
value(Expression, Value) :- catch(Value is Expression, error(Value, _), true).

:- begin_tests(integers).

test(division, X == [3.5, 4, -3, -4, -4, 1, -1, -1]) :-
    values([7/2, 8/2, -7//2, -7 div 2, 7 div -2, -7 mod 2, 7 mod -2, -7 rem 2], X).
test(big_division, X == [-10, -11, 9, -1]) :-
    B is 10^20 + 1, values([-B // 10^19, -B div 10^19, -B mod 10, -B rem 10], X).
test(big_quotient, X == [100, 2.5]) :-
    values([10^30 / 10^28, 10^20 / (4*10^19)], X).
test(past_64_bits, X == [9223372036854775808, 9223372036854775808, 0]) :-
    Min is -(2^63), values([-Min, Min // -1, Min mod -1], X).
test(product_overflows, X == 18446744073709551616) :- X is 4294967296 * 4294967296.
test(shrinks_back, X == 3) :- X is 2^100 - (2^100 - 3).
test(shifts, X == [0, 16, -1, -3, 0, 13835058055282163712]) :-
    values([1 << -1, 8 >> -1, -1 >> 100, -5 >> 1, 0 << 10^30, 3 << 62], X).
test(bits, X == [-6, 250, 5, 70, 2, 8]) :-
    values([\ 5, -6 /\ 255, (2^70 + 5) xor 2^70, msb(2^70), lsb(12), popcount(255)], X).
test(getbit, X == [1, 0, 0]) :- values([getbit(5, 2), getbit(5, 1), getbit(5, 10^30)], X).
test(divisors, X == [0, 2, 16, 12, 0]) :-
    values([gcd(0, 0), gcd(-4, 6), gcd(2^80, 6^4), lcm(-4, 6), lcm(0, 3)], X).
test(powers, X == [8, 0.5, 1, -1, 1, 18446744073709551616]) :-
    values([2**3, 2** -1, 0^0, -1^ -3, 1^(10^30), 2^64], X).
test(modular_power, X == [529274, 0, 998261]) :-
    values([powm(2, 10^30, 1000003), powm(2, 3, 1), powm(3, 2^9000, 1000003)], X).
test(by_zero, error(evaluation_error(zero_divisor))) :- _ is 1 mod 0.
test(by_big_zero, error(evaluation_error(zero_divisor))) :- _ is 2^100 // 0.
test(not_an_integer, error(type_error(integer, 1.0))) :- _ is 1.0 << 1.
test(no_highest_bit, error(domain_error(not_less_than_one, 0))) :- _ is msb(0).
test(division_law) :-
    Edges = [1, -1, 7, -7, 2^59, -(2^59), 2^63 - 1, -(2^63), 2^63, 3^50, -(3^50)],
    forall(( member(A, Edges), member(B, Edges) ),
           ( A =:= (A div B) * B + A mod B,
             A =:= (A // B) * B + A rem B,
             (A mod B) * B >= 0,
             (A rem B) * A >= 0
           )).

:- end_tests(integers).

:- begin_tests(floats).

test(rounding, X == [3, -3, 0, -1, 7]) :-
    values([round(2.5), round(-2.5), round(0.49999999999999994), floor(-0.5), integer(7)], X).
test(to_big_integer, X == 100000000000000000000) :- X is truncate(1.0e20).
test(parts, X == [-1.0, -0.5, 0.0]) :-
    values([float_integer_part(-1.5), float_fractional_part(-1.5), sign(-0.0)], X).
test(extremes, X == [1.0, 1.0, -0.0, 2.0, 1]) :-
    values([max(1, 1.0), min(1.0, 1), min(0, -0.0), max(1, 2.0), maxr(1, nan)], X).
test(overflow, error(evaluation_error(float_overflow))) :- _ is 1.0e308 * 10.
test(integer_too_large, error(evaluation_error(float_overflow))) :- _ is 10^400 + 1.0.
test(undefined, error(evaluation_error(undefined))) :- _ is sqrt(-1).
test(zero_by_zero, error(evaluation_error(undefined))) :- _ is 0 / 0.0.
test(by_zero, error(evaluation_error(zero_divisor))) :- _ is 1 / 0.0.
test(constants, X == [1.0Inf, -1.0Inf, 2.220446049250313e-16]) :- values([inf, -inf, epsilon], X).
test(nan_is_unordered, fail) :- N is nan, ( N < 1 ; N >= 1 ; N =:= N ).
test(compared_as_floats) :- 9007199254740993 =:= 9007199254740992.0.
test(upward, X == 0.33333333333333337) :- X is roundtoward(1/3.0, to_positive).
test(toward_zero, X == -0.09999999999999999) :- X is roundtoward(-1/10.0, to_zero).
test(infinity_on_request, [ setup(set_prolog_flag(float_zero_div, infinity)),
                            cleanup(set_prolog_flag(float_zero_div, error)), X == -1.0Inf ]) :-
    X is -1 / 0.0.

:- end_tests(floats).

:- begin_tests(rationals).

test(operations, X == [1, 3r2, 1r4, 9r4, 0.75, 3r2]) :-
    values([1r3 + 2r3, 1r2 * 3, 1r2 / 2, 2r3 ** -2, 1r4 + 0.5, 6 rdiv 4], X).
test(rounding, X == [3, -3, -1, 1, -3]) :-
    values([round(5r2), round(-5r2), floor(-1r3), ceiling(1r3), truncate(-7r2)], X).
test(from_floats, X == [1r4, 1r4, -1r10, 245850922r78256779]) :-
    values([rational(0.25), rationalize(0.25), rationalize(-0.1), rationalize(pi)], X).
test(roots, X == [2, -2, 3r2, 1.4142135623730951]) :-
    values([8 ** 1r3, -8 ** 1r3, 4r9 ** -1r2, 2 ** 1r2], X).
test(parts, [N, D] == [3, 4]) :- rational(6r8, N, D).
test(float_is_not_rational, error(type_error(rational, 1.0))) :- _ is 1.0 rdiv 2.

:- end_tests(rationals).

:- begin_tests(expressions).

test(characters, X == [97, 98, 99]) :- values(["a", [0'b], [c]], X).
test(unknown, error(type_error(evaluable, foo/0))) :- _ is foo + 1.
test(unbound, error(instantiation_error)) :- _ is _ + 1.
test(cyclic, error(type_error(expression, _))) :- E = 1 + abs(2 * E), _ is E.
test(deep, X == 100000) :- length(L, 100000), foldl([_, E, 1 + E]>>true, L, 0, Sum), X is Sum.
test(huge_power, error(resource_error(_))) :- _ is 7 ** (10 ** 11).
test(huge_shift, error(resource_error(_))) :- _ is 1 << (1 << 70).
test(huge_product, error(resource_error(_))) :- B is 1 << 40000000, _ is B * B.
test(huge_rational, error(resource_error(_))) :- _ is 2r3 ** 100000000.
test(shared_subterms_can_be_stopped, throws(time_limit_exceeded)) :-
    length(L, 100),
    foldl([_, E, E - E]>>true, L, 1, Huge),
    call_with_time_limit(0.01, _ is Huge).

:- end_tests(expressions).

:- begin_tests(relations).

test(succ, [A, B, C] == [4, 2, 576460752303423488]) :-
    succ(3, A), succ(B, 3), succ(576460752303423487, C).
test(succ_of_nothing, fail) :- succ(_, 0).
test(succ_negative, error(domain_error(not_less_than_zero, -1))) :- succ(-1, _).
test(succ_unbound, error(instantiation_error)) :- succ(_, _).
test(plus, [A, B, C] == [3, 2, -2]) :- plus(1, 2, A), plus(1, B, 3), plus(C, 5, 3).
test(plus_float, error(type_error(integer, 1.5))) :- plus(1.5, 1, _).
test(divmod, [Q, R] == [-4, 1]) :- divmod(-7, 2, Q, R).
test(root, [Root, Rest] == [-3, -1]) :- nth_integer_root_and_remainder(3, -28, Root, Rest).
test(even_root_of_negative, error(evaluation_error(undefined))) :-
    nth_integer_root_and_remainder(2, -1, _, _).
test(float_parts, [M, B, E] == [-0.75, 2, 2]) :- float_parts(-3.0, M, B, E).
test(float_class, X == subnormal) :- float_class(5.0e-324, X).
test(bounded_number, [Low, High] == [0, 2]) :- bounded_number(Low, High, 1).
test(functions) :- current_arithmetic_function(sin(_)), \+ current_arithmetic_function(sin(_, _)).

:- end_tests(relations).

:- arithmetic_function(twice/1).
twice(X, Y) :- Y is 2 * X.
nested_twice(X) :- X is twice(twice(1 + 2)) + 1, twice(X) > X.

:- begin_tests(declared_functions).

test(in_a_clause, X == 13) :- nested_twice(X).
test(at_run_time, X == 7) :- arithmetic_expression_value(twice(3) + 1, X).

:- end_tests(declared_functions).
