% Running the parsers of the quasi quotations in a term that has just been read.

:- module('$quotations', ['$parse_quotations'/2]).

:- multifile system:'$quotation_syntax'/2.
:- dynamic system:'$quotation_syntax'/2.

'$parse_quotations'(Quotations, M) :-
    maplist(parse(M), Quotations).

% Only a declared parser runs, since the text may come from anywhere.
parse(Context, quasi_quotation(Qualified, Content, Bindings, Result)) :-
    strip_module(Context:Qualified, M, Syntax),
    (   callable(Syntax)
    ->  ( compound(Syntax) -> compound_name_arguments(Syntax, Name, Arguments) ; Name-Arguments = Syntax-[] )
    ;   syntax_error(invalid_quasi_quotation_syntax(Syntax))
    ),
    functor(Head, Name, 4),
    (   predicate_property(M:Head, implementation_module(Home)),
        system:'$quotation_syntax'(Home, Name)
    ->  true
    ;   syntax_error(unknown_quasi_quotation_syntax(Name, M))
    ),
    (   call(Home:Name, Content, Arguments, Bindings, Parsed)
    ->  Result = Parsed
    ;   syntax_error(quasi_quote_parser_failed)
    ).
