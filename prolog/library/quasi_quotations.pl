% Defining a syntax for quasi quotations.
%
% While {|name(A, ...)||Text|} is read, name(Content, [A, ...], Bindings, Result) is called, and
% Result takes the quotation's place. Bindings has Name = Variable for the whole clause.

:- module(quasi_quotations,
          [ quasi_quotation_syntax/1, with_quasi_quotation_input/3,
            phrase_from_quasi_quotation/2, quasi_quotation_syntax_error/1
          ]).

:- multifile system:'$quotation_syntax'/2.
:- dynamic system:'$quotation_syntax'/2.
:- meta_predicate
    quasi_quotation_syntax(:), with_quasi_quotation_input(+, -, 0),
    phrase_from_quasi_quotation(//, +).

%!  quasi_quotation_syntax(:Name) is det.
%
%   Declares that Name/4 parses quasi quotations.

quasi_quotation_syntax(Qualified) :-
    strip_module(Qualified, M, Name),
    must_be(atom, Name),
    (   system:'$quotation_syntax'(M, Name)
    ->  true
    ;   assertz(system:'$quotation_syntax'(M, Name))
    ).

%!  with_quasi_quotation_input(+Content, -Stream, :Goal) is semidet.
%
%   Runs Goal once, with Stream reading the text of the quotation.

with_quasi_quotation_input(Content, Stream, Goal) :-
    setup_call_cleanup(open_string(Content, Stream), once(Goal), close(Stream)).

%!  phrase_from_quasi_quotation(:Grammar, +Content) is det.
%
%   Grammar parses the codes of the quotation.
%
%   @error syntax_error(quasi_quote_parser_failed) if it cannot.

phrase_from_quasi_quotation(Grammar, Content) :-
    (   phrase(Grammar, Content)
    ->  true
    ;   syntax_error(quasi_quote_parser_failed)
    ).

%!  quasi_quotation_syntax_error(+Error) is erroneous.
%
%   Throws syntax_error(Error), which a load reports with the place of the clause.

quasi_quotation_syntax_error(Error) :-
    syntax_error(Error).
