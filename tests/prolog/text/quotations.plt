% Quasi quotations.

:- include('../support/checks.pl').
:- use_module(library(quasi_quotations)).
:- use_module(library(strings)).
:- use_module(library(dcg/basics)).

:- quasi_quotation_syntax(echo).
:- quasi_quotation_syntax(whole).

echo(Content, Arguments, Bindings, echo(Text, Arguments, Bindings)) :-
    with_quasi_quotation_input(Content, In, read_string(In, _, Text)).

whole(Content, _, _, Number) :-
    phrase_from_quasi_quotation(integer(Number), Content).

undeclared(_, _, _, ran).

letter(To, Text) :-
    Text = {|string(To)||
           | Dear {To},
           |   it's 100%. "Done."
           |}.

:- begin_tests(quotations).

test(in_a_clause, Text == "Dear f(A),\n  it's 100%. \"Done.\"\n") :- letter(f('A'), Text).
test(in_a_branch, all(Text == ["<1>", "<2>"])) :- ( member(X, [1, 2]), Text = {|string(X)||<{X}>|} ; fail ).

test(reading) :- all_hold([
    term_string(T, "f({|echo(X, 1)||a|b\\n|}, Y)") gives T-[f(echo("a|b\\n", [X, 1], ['X'=X, 'Y'=Y]), Y)],
    ( open_string("[{|whole||12|}, {|string||{A}|}].", In), read(In, T) ) gives T-[[12, "{A}"]],
    term_string(T, "{|any(X)||ab|}", [quasi_quotations(Q)]) gives
        (T-Q)-[R-[quasi_quotation(any(X), `ab`, ['X'=X], R)]],
    term_string(_, "{|whole||x|}") raises syntax_error(quasi_quote_parser_failed),
    term_string(_, "{|undeclared||x|}") raises syntax_error(unknown_quasi_quotation_syntax(undeclared, _)),
    term_string(_, "{|X||x|}") raises syntax_error(invalid_quasi_quotation_syntax),
    term_string(_, "{|string||x") raises syntax_error(end_of_file_in_quasi_quotation),
    term_string(_, "{|string(X)||{Y}|}") raises existence_error(template_var, 'Y')
    ]).

:- end_tests(quotations).
