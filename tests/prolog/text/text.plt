% Atoms, strings and characters in the default dialect. The expected values are SWI-Prolog's.

:- begin_tests(conversion).

test(length, [A, B, C] == [4, 4, 2]) :-
    atom_length('żółw', A), atom_length(12.5, B), string_length([a, b], C).
test(length_of_compound, error(type_error(text, f(x)))) :- atom_length(f(x), _).
test(chars, [A, B, C, D] == ['1', ['1', '2'], ab, "ok"]) :-
    atom_chars(A, ['1']), atom_chars(12, B), atom_codes(C, "ab"), string_chars(D, [o, k]).
test(partial_list, X == [o, r, t, h]) :- atom_chars(north, [n|X]).
test(other_kind_of_list) :- atom_chars(ab, `ab`).
test(mixed_list, error(type_error(character, 98))) :- atom_chars(_, [a, 98]).
test(bad_code, error(type_error(character_code, -1))) :- atom_codes(_, [97, -1]).
test(unbound_element, error(instantiation_error)) :- atom_codes(_, [97, _]).
test(cyclic_list, error(type_error(list, _))) :- L = [a|L], atom_chars(_, L).
test(char_code, [A, B] == [中, 233]) :- char_code(A, 0x4e2d), char_code(é, B).
test(numbers, [A, B, C, D] == [26, -1.5, 1r3, '7']) :-
    atom_number('0x1A', A), number_codes(B, " -1.5"), number_string(C, "1r3"), atom_number(D, 7).
test(no_number, fail) :- member(A, [abc, ' 1', '1 ', '- 1', '', '1.']), atom_number(A, _).
test(number_syntax, error(syntax_error(illegal_number))) :- number_codes(_, "1x").
test(number_is_parsed_first) :- number_codes(1, "01").
test(name, [A, B, C] == [42, '4x2', [49]]) :- name(A, "42"), name(B, "4x2"), name(1, C).
test(strings, [A, B, C, D] == ["42", '1', "", a]) :-
    atom_string(42, A), atom_string(B, "1"), text_to_string([], C), string_to_atom("a", D).
test(case, [A, B] == ['STRAßE É', "σασ"]) :- upcase_atom('straße é', A), string_lower("ΣΑΣ", B).
test(normalize_space, X == 'a b') :- normalize_space(atom(X), "  a \t b\n").

:- end_tests(conversion).

:- begin_tests(joining).

test(concat, [A, B, C] == [a1, bc, "ab"]) :-
    atom_concat(a, 1, A), atom_concat(a, B, abc), string_concat(C, "c", abc).
test(splits, all([A, B] == [['', éa], [é, a], [éa, '']])) :- atom_concat(A, B, éa).
test(halves, X == ab) :- atom_concat(X, X, abab).
test(too_little_known, error(instantiation_error)) :- atom_concat(_, b, _).
test(join, X == 'a, b, 1, 2.5') :- atomic_list_concat([a, "b", 1, 2.5], ', ', X).
test(split, X == ['1', '2', '']) :- atomic_list_concat(X, ab, '1ab2ab').
test(split_partly_known, X == b) :- atomic_list_concat([a, X], ',', "a,b").
test(split_at_nothing, error(domain_error(non_empty_atom, ''))) :- atomic_list_concat(_, '', ab).
test(join_compound, error(type_error(text, f(x)))) :- atomic_list_concat([f(x)], _).
test(to_string, X == "a1") :- atomics_to_string([a, 1], X).
test(fields, X == ["", "a", "", "b", ""]) :- split_string("/a//b/", "/", "", X).
test(padded_fields, X == ["a", "b", "", "c"]) :- split_string("a, b ,, c", ",", " ", X).
test(runs_of_separators, X == ["a", "b"]) :- split_string(" a  b ", " ", " ", X).
test(some_separators_pad, X == ["a", "b", "", "c"]) :- split_string("a.b,,.c", ",.", ",", X).
test(strip_only, X == ["a"]) :- split_string("«a»", "", "«»", X).
test(empty, X == [""]) :- split_string("", ",", "", X).
test(text_concat, X == [ab, "ab", [a, b]]) :-
    maplist(text_concat, [a, "a", [a]], [b, b, b], X).

:- end_tests(joining).

:- begin_tests(parts).

test(by_position, [A, B, C, D] == [1, éll, 3, "lo"]) :-
    sub_atom(héllo, 1, 3, A, B), sub_string(héllo, C, 2, 0, D).
test(overlapping, all(X == [0, 1])) :- sub_atom(ééé, X, _, _, éé).
test(all, all(X == ['', a, ab, '', b, ''])) :- sub_atom(ab, _, _, _, X).
test(suffixes, all(X == [ab, b, ''])) :- sub_atom(ab, _, _, 0, X).
test(prefixes, all(X == ["", "a", "ab"])) :- sub_string(ab, 0, _, _, X).
test(windows, all(X == ['123', '234'])) :- sub_atom(1234, _, 3, _, X).
test(empty_sub, all(X == [0, 1, 2])) :- sub_atom(ab, X, _, _, '').
test(shared_counts, all(X == [b])) :- sub_atom(abc, N, N, N, X).
test(lengths_disagree, fail) :- sub_atom(abc, _, 2, _, b).
test(beyond_the_end, fail) :- sub_atom(abc, 2, 2, _, _).
test(negative, error(domain_error(not_less_than_zero, -1))) :- sub_atom(abc, -1, _, _, _).
test(any_case, X == 1) :- sub_atom_icasechk('ABC', X, b).
test(string_code, X == 233) :- string_code(2, "aé", X).
test(string_codes, all([I, C] == [[1, 97], [2, 233]])) :- string_code(I, "aé", C).
test(string_code_outside, fail) :- string_code(0, "a", _) ; string_code(2, "a", _).
test(get_string_code_outside, error(domain_error(range(1, 1), 2))) :- get_string_code(2, "a", _).
test(every_position_of_long_text, forall(member(Size, [127, 128, 129, 256, 700]))) :-
    findall(Code, ( between(1, Size, I), Code is 33 + I * I mod 3000 ), Codes),
    atom_codes(Atom, Codes),
    string_codes(String, Codes),
    forall(nth1(I, Codes, Code), ( string_code(I, Atom, Code), string_code(I, String, Code) )),
    findall(Char, sub_atom(String, _, 1, _, Char), Chars),
    atom_chars(Atom, Chars).

:- end_tests(parts).

:- begin_tests(classes).

test(letters) :-
    char_type(é, alpha), char_type(中, csymf), code_type(0'1, alnum), \+ char_type('1', alpha).
test(weights, [A, B, C] == [7, a, 3]) :-
    char_type('7', digit(A)), char_type(B, xdigit(10)), char_type('٣', decimal(C)).
test(case, [A, B, C] == [é, 'A', 65]) :-
    char_type('É', upper(A)), char_type(B, upper(a)), code_type(0'a, lower(C)).
test(conversion, [A, B] == [a, 'A']) :- char_type(A, to_lower('A')), char_type(B, to_upper(a)).
test(digits, all(X == [0, 1, 2, 3, 4, 5, 6, 7, 8, 9])) :- code_type(_, digit(X)).
test(white, all(X == ['\t', ' '])) :- char_type(X, white).
test(classes_of_tab, all(X == [ascii, white, cntrl, space, to_lower('\t'), to_upper('\t')])) :-
    char_type('\t', X).
test(end_of_file) :- code_type(-1, end_of_file).
test(unknown_class, error(type_error(char_type, foo))) :- char_type(a, foo).
test(no_character, error(type_error(character, ab))) :- char_type(ab, alpha).

:- end_tests(classes).

:- begin_tests(library_strings).

test(lines, [A, B, C] == [["a", "", "b"], "a\n1\n", []]) :-
    string_lines("a\n\nb\n", A), string_lines(B, [a, 1]), string_lines("", C).
test(dedent, X == "\na\n\n b\n") :- dedent_lines("\n  a\n \n   b\n", X, []).
test(dedent_tabs, X == "  a\nb") :- dedent_lines("\ta\n  b", X, [tab(4)]).
test(dedent_chars, X == "-a\nb") :- dedent_lines("--a\n-b", X, [chars("-")]).
test(indent, X == "> a\n\n>  b\n") :- indent_lines("> ", "a\n\n b\n", X).
test(interpolate, X == "{B}-{c}1") :-
    once(interpolate_string("{A}{B,-}{c}{@write(1)}", X, ['A'="{B}"], [goals(true)])).
test(no_value, error(existence_error(template_var, 'A'))) :- interpolate_string("{A}", _, [], []).

:- end_tests(library_strings).
