% format/2,3, with_output_to/2 and writef/2.

:- begin_tests(format).

writes("~w ~q ~a ~s ~i~p~~", ['A b', 'A b', 'A b', `A b`, no, "A b"], "A b 'A b' A b A b \"A b\"~").
writes("~w", single, "single").
writes("~w", a:b, "a:b").
writes("~w~w", [-, - a], "--a").
writes("~k", [1+'$VAR'(1)], "+(1,'$VAR'(1))").
writes("~W", ['a b'+f(1, 2), [quoted(true), spacing(next_argument)]], "'a b'+f(1, 2)").
writes("~3s|~s|~s", ["abcdef", [a, b], []], "abc|ab|").
writes("~c~3c~*c~0c", [104, 0'é, 2, 0'=, 0'x], "hééé==").
writes("~Na~N~Nb~0n~2n", [], "a\nb\n\n").
writes("~2d ~2d ~0d ~5d ~d", [5, -5, 12, 123, 1+2], "0.05 -0.05 12 0.00123 3").
writes("~D ~2D ~D", [-100, -123456789, 12345678901234567890123],
       "-100 -1,234,567.89 12,345,678,901,234,567,890,123").
writes("~I ~2I", [-1234567, 12345], "-1_234_567 1_23_45").
writes("~2r ~16r ~16R ~36r", [10, -255, 48879, 35], "1010 -ff BEEF z").
writes("~f ~0f ~0f ~1f ~2f ~2f", [1.5, 0.5, 2.5, 0.25, 2.675, -0.001], "1.500000 0 2 0.2 2.67 -0.00").
writes("~2f ~0f ~2f ~0f", [1, 7, 2r3, 5r2], "1.00 7 0.67 3").
writes("~20f ~1f", [0.1, 1.0e25], "0.10000000000000000555 10000000000000000905969664.0").
writes("~2f ~e ~g", [inf, inf, nan], "inf inf nan").
writes("~e ~0e ~2e ~e", [1, 15.5, 1.0e-200, 0.0], "1.000000e+00 2e+01 1.00e-200 0.000000e+00").
writes("~e ~3e ~1e", [1r3, 123456789012345678901234567890, 999r100], "3.333333e-01 1.235e+29 1.0e+01").
writes("~g ~g ~g ~g ~3g ~g", [1.0, 1234567.0, 0.0001, 0.00001234, 3.14159, 100000],
       "1 1.23457e+06 0.0001 1.234e-05 3.14 100000").
writes("a~+b~+c", [], "a       b       c").
writes("abcdef~3|x~3+y", [], "abcdefx  y").
writes("a~tb~tc~t~11|d", [], "a  b   c   d").
writes("~ta~t~4|d", [], " a  d").
writes("~42t~5|~*t~10|~`ét~12|", [0'-], "*****-----éé").
writes("~t日本~6|c", [], "    日本c").
writes("a\tb~t~12|c", [], "a\tb   c").
writes("ab~|~`0t~d~3+", [7], "ab007").
writes("a~t~@~6|b~@", [write(x), greet], "a    xbhello").

greet :- write(hello).

test(directives, [forall(writes(Template, Arguments, Expected)), Text == Expected]) :-
    format(string(Text), Template, Arguments).

throws("~w", [], format('not enough arguments')).
throws("~w", [a, b], format('too many arguments')).
throws("~z", [a], existence_error(format_character, z)).
throws(_, [], instantiation_error).
throws(f(x), [], type_error(text, f(x))).
throws("~a", [f(x)], format_argument_type(a, f(x))).
throws("~d", [1.0], format_argument_type(d, 1.0)).
throws("~s", [[foo]], format_argument_type(s, [foo])).
throws("~c", [a], format_argument_type(c, a)).
throws("~2f", [a], type_error(evaluable, a/0)).
throws("~37r", [1], domain_error(radix, 37)).

test(errors, [forall(throws(Template, Arguments, Expected)), Error == Expected]) :-
    catch(format(atom(_), Template, Arguments), error(Error, _), true).

test(columns_count_from_what_the_stream_has_on_its_line, Text == "abc  d") :-
    with_output_to(string(Text), ( write(abc), format("~td~6|") )).
test(text_before_a_fault_is_written, Text == "a\nb") :-
    with_output_to(string(Text), catch(format("a~nb~w", []), error(format(_), _), true)).
test(more_decimals_than_a_float_has, Length == 70002) :-
    format(atom(Text), "~70000f", [0.125]),
    atom_length(Text, Length).
test(a_failing_goal_fails, fail) :-
    format(atom(_), "~@", [fail]).
test(sinks, [A, Cs, Hs] == [a1, [0'a|Tail], [a, b]]) :-
    format(atom(A), "a~d", [1]),
    format(codes(Cs, Tail), "a", []),
    format(chars(Hs), "ab", []).
test(a_huge_result_is_refused, error(resource_error(_))) :-
    format(atom(_), "~*c", [100000000000000, 0'x]).

:- end_tests(format).

:- begin_tests(with_output_to).

test(nested, Outer-Inner == "ac"-b) :-
    with_output_to(string(Outer), ( write(a), with_output_to(atom(Inner), write(b)), write(c) )).
test(first_answer_only, all(Text-X == ["a"-a])) :-
    with_output_to(string(Text), ( member(X, [a, b]), write(X) )).
test(output_is_restored, [forall(member(Goal, [fail, throw(ball)])), After == Before]) :-
    current_output(Before),
    \+ catch(with_output_to(atom(_), ( write(x), Goal )), ball, fail),
    current_output(After).
test(unknown_sink, error(type_error(output, foo(x)))) :-
    with_output_to(foo(x), true).

:- end_tests(with_output_to).

:- begin_tests(writef).

test(directives, Text == "a+1 +(a,1) 'A' h A\n") :-
    swritef(Text, '%w %d %p %s %n\\n', [a+1, a+1, 'A', [104], 65]).
test(a_long_cell_moves_the_later_columns, Text == "abcdefgx    y") :-
    format(string(Text), "~w~t~5|~w~t~10|~w", [abcdefg, x, y]).
test(columns, Text == "a    |    b|  ab |long | long") :-
    swritef(Text, '%5l|%5R|%5c|%2l|%2r', [a, b, ab, long, long]).
test(the_rest_is_literal, Text == "A % %w %z 100%") :-
    swritef(Text, '\\65 \\% %w %z 100%', []).

:- end_tests(writef).
