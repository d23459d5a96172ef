:- begin_tests(older_names).

test(merge, L == [a, a, b, c]) :- merge([a, c], [a, b], L).
test(text, [L, S, T] == [[a, b], "a", "ell"]) :- concat_atom(L, ',', 'a,b'), sformat(S, '~w', [a]), substring("hello", 2, 3, T).
test(functions, [A, B, C] == [8, 1, 3]) :- pow(2, 3, A), abs(-1, B), round(2.5, C).
test(midstring, all(B-AC == [''-abc, b-ac, bc-a])) :- midstring(abc, B, AC, 1).
test(cases, [L, U, W] == [0'a, 0'A, 15]) :- to_lower(0'A, L), to_upper(0'a, U), once(is_digit(0'f, 16, W)).
test(readln, [A, B] == [['Hi', ',', wor_ld, 3.5, -, 1, a, '.'], [ok, end_of_file]]) :-
    current_input(Old), open_string("Hi, wor_ld 3.5 -1a.\nok", In),
    setup_call_cleanup(set_input(In), (readln(A), readln(B)), (set_input(Old), close(In))).
test(bytes, B-S == [97, 195, 169, 228, 184, 150, 240, 159, 144, 144]-"aé世🐐") :-
    string_bytes("aé世🐐", B, utf8), string_bytes(S, B, utf8).
test(print_term, S == "f([ aaaa,\n    bbbb\n  ],\n  g(c))") :-
    with_output_to(string(S), print_term(f([aaaa, bbbb], g(c)), [right_margin(10)])).
test(no_colour_in_text, S == "a1") :- with_output_to(string(S), ansi_format([bold], 'a~w', [1])).
test(cut_to, all(X == [1])) :- prolog_current_choice(C), member(X, [1, 2]), prolog_cut_to(C).
test(nth_clause_both_ways, Found == [1-a, 2-c]) :-
    forall(member(X, [a, b, c]), assertz(both(X))),
    retract(both(b)),
    findall(N-X,
            ( nth_clause(both(_), N, R), nth_clause(both(z), N, Same), Same == R,
              nth_clause(both(_), Again, R), Again == N, clause(both(X), true, R) ),
            Found),
    assertz(not_both(a), Other),
    \+ nth_clause(both(_), 3, _),
    \+ nth_clause(both(_), _, Other),
    \+ nth_clause(both(_), 1, Other).
test(nth_clause, X == b) :- assertz(nth(a)), assertz(nth(b)), nth_clause(nth(_), 2, R), clause(nth(X), true, R).
test(codes, Cs-T =@= `a-1`-foo(_)) :- format_to_codes('~w-~w', [a, 1], Cs), read_from_chars(`foo(X).`, T).

:- end_tests(older_names).
