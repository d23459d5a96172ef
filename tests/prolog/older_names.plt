:- begin_tests(older_names).

test(merge, L == [a, a, b, c]) :- merge([a, c], [a, b], L).
test(text, [L, S, T] == [[a, b], "a", "ell"]) :- concat_atom(L, ',', 'a,b'), sformat(S, '~w', [a]), substring("hello", 2, 3, T).
test(functions, [A, B, C] == [8, 1, 3]) :- pow(2, 3, A), abs(-1, B), round(2.5, C).
test(midstring, all(B-AC == [''-abc, b-ac, bc-a])) :- midstring(abc, B, AC, 1).
test(cases, [L, U, W] == [0'a, 0'A, 15]) :- to_lower(0'A, L), to_upper(0'a, U), once(is_digit(0'f, 16, W)).
test(codes, Cs-T =@= `a-1`-foo(_)) :- format_to_codes('~w-~w', [a, 1], Cs), read_from_chars(`foo(X).`, T).

:- end_tests(older_names).
