% Where ISO/IEC 13211-1 and its corrigenda ask for other results than the default dialect gives.

:- begin_tests(iso_arithmetic).

test(division_is_float, X == 2.0) :- X is 4 / 2.
test(power_is_float, X == 125.0) :- X is 5 ** 3.
test(integer_power, X == 125) :- X is 5 ^ 3.
test(float_base, X == 1.0) :- X is 2.0 ^ 0.
test(negative_exponent, error(type_error(float, 2))) :- _ is 2 ^ -1.
test(negative_power_of_one, X == -1) :- X is -1 ^ -1.
test(negative_power_of_zero, error(evaluation_error(undefined))) :- _ is 0 ^ -1.
test(log_of_zero, error(evaluation_error(undefined))) :- _ is log(0).
test(angle_of_origin, error(evaluation_error(undefined))) :- _ is atan2(0, 0).
test(halves_round_up, X == -2) :- X is round(-2.5).
test(floor_of_integer, error(type_error(float, 1))) :- _ is floor(1).
test(empty_list, error(type_error(evaluable, []/0))) :- _ is [].

:- end_tests(iso_arithmetic).

:- begin_tests(iso_text).

test(length_of_number, error(type_error(atom, 1))) :- atom_length(1, _).
test(negative_length, error(domain_error(not_less_than_zero, -1))) :- atom_length(a, -1).
test(concat_number, error(type_error(atom, 1))) :- atom_concat(a, 1, _).
test(sub_atom_number, error(type_error(atom, 2))) :- sub_atom(a, _, _, _, 2).
test(chars_of_nil, L == ['[', ']']) :- atom_chars([], L).
test(codes_for_chars, error(type_error(character, 97))) :- atom_chars(_, [97]).
test(chars_for_codes, error(type_error(integer, a))) :- atom_codes(_, [a]).
test(bad_code, error(representation_error(character_code))) :- char_code(_, -1).
test(bad_output_list, error(type_error(list, [a|b]))) :- atom_chars(a, [a|b]).
test(comment_before_number, N == 1) :- number_codes(N, "/* c */ 1").
test(layout_after_number, error(syntax_error(_))) :- number_codes(_, "1 ").

:- end_tests(iso_text).

:- begin_tests(iso_terms).

test(arg_does_not_enumerate, error(instantiation_error)) :- arg(_, f(a), _).
test(sort_output, error(type_error(list, foo))) :- sort([a], foo).
test(keysort_output, error(type_error(pair, b))) :- keysort([a-1], [b]).
test(variables_output, error(type_error(list, foo))) :- term_variables(_, foo).
test(bag_output, error(type_error(list, foo))) :- bagof(X, X = 1, foo).
test(floats_before_integers, L == [2.0, 1]) :- sort([1, 2.0], L).

:- end_tests(iso_terms).
