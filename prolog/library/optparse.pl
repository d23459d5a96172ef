% Command lines, parsed by a list of option specifications.

:- module(optparse, [opt_parse/4, opt_parse/5, opt_arguments/3, opt_help/2]).

:- multifile parse_type/3.
:- dynamic parse_type/3.

%!  opt_arguments(+Specs, -Options, -Positional) is det.
%
%   As opt_parse/4, on the program's own arguments.

opt_arguments(Specs, Options, Positional) :-
    current_prolog_flag(argv, Arguments),
    opt_parse(Specs, Arguments, Options, Positional).

%!  opt_parse(+Specs, +Arguments, -Options, -Positional) is det.
%!  opt_parse(+Specs, +Arguments, -Options, -Positional, +Settings) is det.
%
%   Options has Key(Value) for each of Specs, and Positional has the other Arguments. A spec is a
%   list with opt(Key), and any of shortflags(Letters), longflags(Names), type(Type), default(Value),
%   meta(Name) and help(Text). Type is boolean, atom, integer, float, term, or one that
%   optparse:parse_type(Type, Codes, Value) reads. The settings are output_functor(Name),
%   duplicated_flags(keeplast, keepfirst or keepall) and allow_empty_flag_spec(Bool).
%
%       ?- opt_parse([[opt(depth), type(integer), shortflags([d])]], ['-d5', maze], Options, Rest).
%       Options = [depth(5)],
%       Rest = [maze].
%
%   @error existence_error(commandline_option, Flag) if no spec has a flag of Arguments.

opt_parse(Specs, Arguments, Options, Positional) :-
    opt_parse(Specs, Arguments, Options, Positional, []).

opt_parse(Specs, Arguments, Options, Positional, Settings) :-
    check_specs(Specs, Settings),
    must_be(list(atomic), Arguments),
    parse(Arguments, Specs, Given, Rest),
    option(duplicated_flags(Keep), Settings, keeplast),
    must_be(oneof([keepfirst, keeplast, keepall]), Keep),
    kept(Keep, Given, Kept),
    convlist(unused_default(Kept), Specs, Defaults),
    append(Defaults, Kept, Pairs),
    option(output_functor(Functor), Settings, 'OPTION'),
    maplist(option_term(Functor), Pairs, Terms),
    Options-Positional = Terms-Rest.

check_specs(Specs, Settings) :-
    must_be(list(list(compound)), Specs),
    maplist(check_spec(Settings), Specs),
    findall(Name, ( member(Spec, Specs), claims(Spec, Name) ), Names),
    msort(Names, Sorted),
    (   nextto(Twice, Twice, Sorted)
    ->  domain_error(unique_option, Twice)
    ;   true
    ).

claims(Spec, opt(Key)) :- memberchk(opt(Key), Spec).
claims(Spec, flag(Flag)) :- has_flag(Spec, Flag).

check_spec(Settings, Spec) :-
    Known = [opt(_), shortflags(_), longflags(_), type(_), default(_), meta(_), help(_)],
    (   member(Item, Spec), \+ memberchk(Item, Known)
    ->  domain_error(opt_spec, Item)
    ;   \+ memberchk(opt(_), Spec)
    ->  domain_error(opt_spec, Spec)
    ;   option(allow_empty_flag_spec(false), Settings), \+ has_flag(Spec, _)
    ->  domain_error(opt_spec_with_flags, Spec)
    ;   option(type(Type), Spec), memberchk(Type, [boolean, atom, integer, float]),
        default(Spec, Default), nonvar(Default)
    ->  must_be(Type, Default)
    ;   true
    ).

has_flag(Spec, Flag) :-
    ( option(shortflags(Flags), Spec) ; option(longflags(Flags), Spec) ),
    member(Flag, Flags).

default(Spec, Value) :-
    (   option(default(Given), Spec), Given \== '_'
    ->  Value = Given
    ;   true
    ).

parse([], _, [], []).
parse([Argument|Arguments], Specs, Given, Positional) :-
    (   flag_parts(Argument, Flag, Attached)
    ->  flag_value(Flag, Attached, Specs, Pair, Arguments, Rest),
        Given = [Pair|More],
        parse(Rest, Specs, More, Positional)
    ;   Positional = [Argument|More],
        parse(Arguments, Specs, Given, More)
    ).

% Attached is [Text] if the argument holds the value too, and [] if not.
flag_parts(Argument, Flag, Attached) :-
    (   atom_concat(--, Long, Argument)
    ->  Long \== '',
        (   sub_atom(Long, Before, 1, After, =)
        ->  sub_atom(Long, 0, Before, _, Flag),
            sub_atom(Long, _, After, 0, Text),
            Attached = [Text]
        ;   Flag = Long,
            Attached = []
        )
    ;   sub_atom(Argument, 0, 1, _, -),
        sub_atom(Argument, 1, 1, After, Flag),
        char_type(Flag, csymf),
        sub_atom(Argument, 2, After, 0, Text),
        (   Text == '' -> Attached = []
        ;   sub_atom(Text, 0, 1, _, =) -> syntax_error('disallowed: <shortflag>=<value>')
        ;   Attached = [Text]
        )
    ).

flag_value(Flag, Attached, Specs, Key-Value, Arguments, Rest) :-
    (   flag_spec(Specs, Flag, Key, Type)
    ->  (   Attached = [Text]
        ->  Rest = Arguments
        ;   Arguments = [Text|Rest],
            (   Type == boolean -> memberchk(Text, [true, false]) ; \+ flag_parts(Text, _, _) )
        ->  true
        ;   Rest = Arguments,
            (   Type == boolean -> Text = true ; Text = '' )
        ),
        typed_value(Type, Text, Value)
    ;   Attached == [],
        atom_concat('no-', Positive, Flag),
        flag_spec(Specs, Positive, Key, boolean)
    ->  Value = false,
        Rest = Arguments
    ;   existence_error(commandline_option, Flag)
    ).

flag_spec(Specs, Flag, Key, Type) :-
    member(Spec, Specs),
    has_flag(Spec, Flag),
    option(opt(Key), Spec),
    option(type(Type), Spec, term).

typed_value(Type, Text, Value) :-
    (   atom_codes(Text, Codes), parse_type(Type, Codes, Value)
    ->  true
    ;   standard_value(Type, Text, Value)
    ->  true
    ;   type_error(flag_value, Type)
    ).

standard_value(boolean, Value, Value) :- memberchk(Value, [true, false]).
standard_value(atom, Value, Value).
standard_value(integer, Text, Value) :-
    atom_codes(Text, Codes), number_codes(Value, Codes), integer(Value).
standard_value(float, Text, Value) :-
    atom_codes(Text, Codes), number_codes(Number, Codes), Value is float(Number).
standard_value(term, Text, Value) :- Text \== '', term_to_atom(Value, Text).

kept(keepall, Pairs, Pairs).
kept(keepfirst, Pairs, Kept) :-
    reverse(Pairs, Backwards),
    kept(keeplast, Backwards, KeptBackwards),
    reverse(KeptBackwards, Kept).
kept(keeplast, Pairs, Kept) :-
    findall(Key-Value, ( append(_, [Key-Value|Later], Pairs), \+ memberchk(Key-_, Later) ), Kept).

unused_default(Given, Spec, Key-Value) :-
    option(opt(Key), Spec),
    \+ memberchk(Key-_, Given),
    default(Spec, Value).

option_term(Functor, Key-Value, Term) :-
    (   Functor == 'OPTION' -> Term =.. [Key, Value] ; Term =.. [Functor, Key, Value] ).

%!  opt_help(+Specs, -Help) is det.
%
%   The atom Help is a table of the flags, type, default and help of each spec that has flags.

opt_help(Specs, Help) :-
    check_specs(Specs, []),
    convlist(help_row, Specs, Rows),
    maplist(column_width(Rows), [1, 2, 3], Widths),
    with_output_to(atom(Help), maplist(write_row(Widths), Rows)).

help_row(Spec, row(Long, Short, Value, Lines)) :-
    once(has_flag(Spec, _)),
    flags_text(longflags, --, ', ', Spec, Long),
    flags_text(shortflags, -, ',', Spec, Short),
    (   option(meta(Meta), Spec) -> atom_concat(Meta, :, Label) ; Label = '' ),
    option(type(Type), Spec, term),
    default(Spec, Default),
    ignore(Default = '_'),
    format(atom(Value), '~w~w=~w', [Label, Type, Default]),
    option(help(Text), Spec, ''),
    flatten([Text], Lines).

flags_text(Kind, Dashes, Separator, Spec, Text) :-
    Option =.. [Kind, Flags],
    option(Option, Spec, []),
    maplist(atom_concat(Dashes), Flags, Dashed),
    atomic_list_concat(Dashed, Separator, Text).

column_width(Rows, Column, Width) :-
    foldl(widen(Column), Rows, 2, Width).

widen(Column, Row, Width0, Width) :-
    arg(Column, Row, Text),
    atom_length(Text, Length),
    Width is max(Width0, Length + 2).

write_row(Widths, row(Long, Short, Value, Lines)) :-
    maplist(write_cell, [Long, Short, Value], Widths),
    sum_list(Widths, Indent),
    format(atom(Break), '~n~*c', [Indent, 0'\s]),
    atomic_list_concat(Lines, Break, Text),
    writeln(Text).

write_cell(Text, Width) :-
    atom_length(Text, Length),
    write(Text),
    tab(Width - Length).
