% Texts of several lines, and templates.

:- module(strings,
          [ string_lines/2, dedent_lines/3, indent_lines/3, indent_lines/4, interpolate_string/4,
            string/4
          ]).

:- multifile system:'$quotation_syntax'/2.
:- dynamic system:'$quotation_syntax'/2.
:- meta_predicate indent_lines(1, +, +, -), interpolate_string(:, -, +, +).

%!  string_lines(?String, ?Lines) is det.
%
%   String is each of Lines followed by a newline. The last newline may be missing from a given
%   String.
%
%       ?- string_lines("a\nb", Lines).
%       Lines = ["a", "b"].

string_lines(String, Lines) :-
    (   var(String)
    ->  must_be(list, Lines),
        append(Lines, [""], Parts),
        atomics_to_string(Parts, "\n", String)
    ;   split_string(String, "\n", "", Parts),
        (   append(Lines, [""], Parts)
        ->  true
        ;   Lines = Parts
        )
    ).

%!  indent_lines(+Prefix, +In, -Out) is det.
%
%   Out is In with Prefix before each line that is not blank.

indent_lines(Prefix, In, Out) :-
    indent_lines(has_content, Prefix, In, Out).

has_content(Line) :-
    \+ split_string(Line, "", " \t\r", [""]).

%!  indent_lines(:Filter, +Prefix, +In, -Out) is det.
%
%   Out is In with Prefix before each line for which call(Filter, Line) succeeds.

indent_lines(Filter, Prefix, In, Out) :-
    split_string(In, "\n", "", Lines),
    indent_each(Lines, Filter, Prefix, Indented),
    atomics_to_string(Indented, "\n", Out).

indent_each([], _, _, []).
indent_each([Line|Lines], Filter, Prefix, [Indented|More]) :-
    (   [Line|Lines] \== [""],
        call(Filter, Line)
    ->  string_concat(Prefix, Line, Indented)
    ;   Indented = Line
    ),
    indent_each(Lines, Filter, Prefix, More).

%!  dedent_lines(+In, -Out, +Options) is det.
%
%   Out is In without the indentation that all its lines share, blank lines aside. The option
%   chars(Text) gives the characters that count as indentation, by default space and tab.
%   With tab(N), a tab in the indentation stands for spaces up to the next multiple of N.
%
%       ?- dedent_lines("  a\n    b", Out, []).
%       Out = "a\n  b".

dedent_lines(In, Out, Options) :-
    option(chars(Text), Options, " \t"),
    option(tab(Tab), Options, 0),
    string_codes(Text, Blanks),
    split_string(In, "\n", "", Strings),
    maplist(indented_line(Blanks, Tab), Strings, Lines),
    findall(Indent, member(Indent-[_|_], Lines), Indents),
    (   Indents = [First|Others]
    ->  foldl(common_prefix, Others, First, Shared)
    ;   Shared = []
    ),
    maplist(dedent(Shared), Lines, Dedented),
    atomics_to_string(Dedented, "\n", Out).

indented_line(Blanks, Tab, String, Indent-Content) :-
    string_codes(String, Codes),
    indentation(Codes, Blanks, Tab, 0, Indent, Content).

indentation([Code|Codes], Blanks, Tab, Column, [Blank|Indent], Content) :-
    memberchk(Code, Blanks),
    !,
    Next is Column + 1,
    (   Code == 0'\t,
        Tab > 0
    ->  Blank = 0'\s,
        ( Next mod Tab =:= 0 -> Rest = Codes ; Rest = [Code|Codes] )
    ;   Blank = Code,
        Rest = Codes
    ),
    indentation(Rest, Blanks, Tab, Next, Indent, Content).
indentation(Content, _, _, _, [], Content).

common_prefix([Code|As], [Code|Bs], [Code|Prefix]) :-
    !,
    common_prefix(As, Bs, Prefix).
common_prefix(_, _, []).

dedent(Shared, Indent-Content, String) :-
    (   append(Shared, Extra, Indent)
    ->  append(Extra, Content, Codes)
    ;   Codes = Content
    ),
    string_codes(String, Codes).

%!  interpolate_string(:Template, -Out, +Map, +Options) is det.
%
%   Out is Template with each {Name} replaced by the Value of Name=Value in Map, as write/1
%   writes it. Name is spelled like a variable. {Name,Default} gives the text to use if Map has
%   no such Name. With the option goals(true), {@Goal} is replaced by the output of Goal.
%
%       ?- interpolate_string("Dear {Who}", Out, ['Who'=all], []).
%       Out = "Dear all".
%
%   @error existence_error(template_var, Name) if there is neither a value nor a default.

interpolate_string(Qualified, Out, Map, Options) :-
    strip_module(Qualified, Module, Template),
    option(goals(Goals), Options, false),
    string_codes(Template, Codes),
    phrase(pieces(Pieces, Goals), Codes),
    with_output_to(string(Out), maplist(write_piece(Module, Map), Pieces)).

pieces([Piece|Pieces], Goals) -->
    piece(Piece, Goals),
    !,
    pieces(Pieces, Goals).
pieces([], _) -->
    [].

piece(goal(Codes), true) -->
    "{@", up_to_brace(Codes).
piece(field(Name, Default), _) -->
    "{", [First], { code_type(First, prolog_var_start) }, name_rest(Rest), default(Default),
    { atom_codes(Name, [First|Rest]) }.
piece(code(Code), _) -->
    [Code].

name_rest([Code|Codes]) -->
    [Code], { code_type(Code, prolog_identifier_continue) },
    !,
    name_rest(Codes).
name_rest([]) -->
    [].

default(none) -->
    "}".
default(text(Codes)) -->
    ",", up_to_brace(Codes).

up_to_brace([]) -->
    "}",
    !.
up_to_brace([Code|Codes]) -->
    [Code], up_to_brace(Codes).

write_piece(_, _, code(Code)) :-
    put_code(Code).
write_piece(Module, _, goal(Codes)) :-
    string_codes(Text, Codes),
    term_string(Goal, Text),
    once(Module:Goal).
write_piece(_, Map, field(Name, Default)) :-
    (   memberchk(Name=Value, Map)
    ->  write(Value)
    ;   Default = text(Codes)
    ->  format("~s", [Codes])
    ;   existence_error(template_var, Name)
    ).

%!  string(+Content, +Arguments, +Bindings, -Result) is det.
%
%   The quasi quotations {|string||Text|}, which is a string, and {|string(X, ...)||Text|}, in which
%   each {X} stands for the value that X has when the goal runs. If Text starts with a line break,
%   that is dropped, and so is the margin of blanks and bars that its lines share.

system:'$quotation_syntax'(strings, string).

string(Content, Arguments, Bindings, Result) :-
    (   Content = [0'\n|Lines]
    ->  string_codes(Indented, Lines),
        dedent_lines(Indented, Text, [tab(8), chars(" \t|")])
    ;   string_codes(Text, Content)
    ),
    (   Arguments == []
    ->  Result = Text
    ;   include(is_among(Arguments), Bindings, Map),
        string_codes(Text, Codes),
        phrase(pieces(Pieces, false), Codes),
        template(Pieces, Map, Parts),
        Result = '$dot'(strings{}, filled(Parts))
    ).

is_among(Arguments, _ = Variable) :-
    member(Argument, Arguments),
    Argument == Variable,
    !.

template([], _, []).
template([Piece|Pieces], Map, [Part|Parts]) :-
    (   Piece = field(Name, _),
        memberchk(Name = Part, Map)
    ->  Rest = Pieces
    ;   leading_codes(Pieces, Run, Rest),
        with_output_to(string(Part), maplist(write_piece(strings, Map), [Piece|Run]))
    ),
    template(Rest, Map, Parts).

leading_codes([code(Code)|Pieces], [code(Code)|Run], Rest) :-
    !,
    leading_codes(Pieces, Run, Rest).
leading_codes(Rest, [], Rest).

_.filled(Parts) := String :-
    with_output_to(string(String), maplist(write, Parts)).
