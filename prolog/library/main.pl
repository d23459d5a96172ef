% Scripts: main/0, and reading options from the command line.

:- module(prolog_main, [main/0, argv_options/3, argv_options/4, argv_usage/1]).

:- meta_predicate argv_options(:, -, -), argv_options(:, -, -, +), argv_usage(:).
:- multifile prolog:error_message//1.

%!  main is nondet.
%
%   Calls the program's main/1 with the list of command-line arguments. A script starts it with
%   :- initialization(main, main).

main :-
    current_prolog_flag(argv, Argv),
    (   \+ current_predicate(user:main/1),
        current_predicate(Module:main/1)
    ->  Module:main(Argv)
    ;   user:main(Argv)
    ).

%!  argv_options(:Argv, -Positional, -Options) is det.
%
%   Splits Argv into options and other arguments. Without declarations, --name=value gives
%   name(Value), --name gives name(true) and --no-name gives name(false).
%
%   A program declares options with opt_type(Flag, Name, Type), and may describe them with
%   opt_help(Name, Text) and opt_meta(Name, Placeholder). Then short flags work too, -h prints the
%   usage and halts, and a wrong option halts with status 1. The types are boolean, boolean(Value),
%   integer, nonneg, natural, number, float, between(Low, High), atom, oneof(Atoms), string, term,
%   term(Options), file, file(Access), directory, directory(Access) and (A | B).

argv_options(Module:Argv, Positional, Options) :-
    must_be(list, Argv),
    (   current_predicate(Module:opt_type/3)
    ->  argv_options(Module:Argv, Positional, Options, [on_error(halt(1))])
    ;   undeclared(Argv, Positional, Options)
    ).

undeclared([], [], []).
undeclared([Word|Words], Positional, Options) :-
    (   Word == (--)
    ->  Positional = Words,
        Options = []
    ;   long_flag(Word, Flag, Given)
    ->  guessed_option(Given, Flag, Option),
        Options = [Option|Options1],
        undeclared(Words, Positional, Options1)
    ;   Positional = [Word|Positional1],
        undeclared(Words, Positional1, Options)
    ).

% Given is [Text] for --flag=Text, and [] for --flag.
long_flag(Word, Flag, Given) :-
    atom_concat(--, Rest, Word),
    (   once(sub_atom(Rest, Before, 1, After, =))
    ->  sub_atom(Rest, 0, Before, _, Written),
        sub_atom(Rest, _, After, 0, Text),
        Given = [Text]
    ;   Written = Rest,
        Given = []
    ),
    atomic_list_concat(Parts, -, Written),
    atomic_list_concat(Parts, '_', Flag).

guessed_option([Text], Flag, Option) :-
    (   atom_number(Text, Value)
    ->  true
    ;   Value = Text
    ),
    Option =.. [Flag, Value].
guessed_option([], Flag, Option) :-
    (   atom_concat(no_, Name, Flag)
    ->  Option =.. [Name, false]
    ;   Option =.. [Flag, true]
    ).

%!  argv_options(:Argv, -Positional, -Options, +Settings) is det.
%
%   As argv_options/3 with declarations. A wrong option throws, unless Settings has
%   on_error(halt(Status)). With options_after_arguments(false), the first plain word ends the options.

argv_options(Module:Argv, Positional, Options, Settings) :-
    option(options_after_arguments(Mixed), Settings, true),
    Parse = declared(Argv, Module, Mixed, Positional, Options),
    (   option(on_error(halt(Status)), Settings)
    ->  Error = error(opt_error(_), _),
        catch(Parse, Error, ( print_message(error, Error), halt(Status) ))
    ;   call(Parse)
    ),
    (   memberchk(help(true), Options),
        \+ Module:opt_type(_, help, boolean)
    ->  argv_usage(Module:debug),
        halt(0)
    ;   true
    ).

declared([], _, _, [], []).
declared([Word|Words], Module, Mixed, Positional, Options) :-
    (   Word == (--)
    ->  Positional = Words,
        Options = []
    ;   long_flag(Word, Flag, Given)
    ->  long_option(Module, Flag, Given, Words, Rest, Option),
        Options = [Option|Options1],
        declared(Rest, Module, Mixed, Positional, Options1)
    ;   atom_chars(Word, [-, Flag|Flags])
    ->  short_options([Flag|Flags], Module, Words, Rest, Options, Options1),
        declared(Rest, Module, Mixed, Positional, Options1)
    ;   Mixed == true
    ->  Positional = [Word|Positional1],
        declared(Words, Module, Mixed, Positional1, Options)
    ;   Positional = [Word|Words],
        Options = []
    ).

flag_type(Module, Flag, help, boolean) :-
    \+ Module:opt_type(_, help, boolean),
    member(Flag, [h, ?, help]),
    \+ Module:opt_type(Flag, _, _).
flag_type(Module, Flag, Name, Type) :-
    Module:opt_type(Flag, Name, Type).

long_option(Module, Flag, Given, Words, Rest, Option) :-
    (   flag_type(Module, Flag, Name, Type)
    ->  option_value(Flag, Type, Given, Words, Rest, Value)
    ;   Given == [],
        ( atom_concat(no_, Positive, Flag) ; atom_concat(no, Positive, Flag) ),
        flag_type(Module, Positive, Name, Type),
        switch(Type, On)
    ->  opposite(On, Value),
        Rest = Words
    ;   throw(error(opt_error(unknown_option(Flag)), _))
    ),
    Option =.. [Name, Value].

short_options([], _, Words, Words, Options, Options).
short_options([Flag|Flags], Module, Words, Rest, [Option|Options], Tail) :-
    (   flag_type(Module, Flag, Name, Type)
    ->  Option =.. [Name, Value]
    ;   throw(error(opt_error(unknown_option(Flag)), _))
    ),
    (   switch(Type, Value)
    ->  short_options(Flags, Module, Words, Rest, Options, Tail)
    ;   Options = Tail,
        (   Flags == []
        ->  Given = []
        ;   atom_chars(Text, Flags),
            Given = [Text]
        ),
        option_value(Flag, Type, Given, Words, Rest, Value)
    ).

option_value(Flag, Type, Given, Words, Rest, Value) :-
    (   Given == [],
        switch(Type, Value)
    ->  Rest = Words
    ;   append(Given, Words, [Text|Rest])
    ->  (   converted(Type, Text, Value)
        ->  true
        ;   throw(error(opt_error(value_type(Flag, Type, Text)), _))
        )
    ;   throw(error(opt_error(missing_value(Flag, Type)), _))
    ).

% The flag needs no value, and means On without one.
switch(boolean, true).
switch(boolean(On), On).
switch('|'(A, B), On) :- ( switch(A, On) -> true ; switch(B, On) ).

opposite(true, false).
opposite(false, true).

converted('|'(A, B), Text, Value) :- ( converted(A, Text, Value) ; converted(B, Text, Value) ).
converted(boolean(_), Text, Value) :- converted(boolean, Text, Value).
converted(boolean, Text, Value) :-
    downcase_atom(Text, Lower),
    memberchk(Lower-Value, [true-true, on-true, '1'-true, false-false, off-false, '0'-false]).
converted(number, Text, Value) :- atom_number(Text, Value).
converted(integer, Text, Value) :- atom_number(Text, Value), integer(Value).
converted(nonneg, Text, Value) :- converted(integer, Text, Value), Value >= 0.
converted(natural, Text, Value) :- converted(integer, Text, Value), Value >= 1.
converted(float, Text, Value) :- atom_number(Text, Number), Value is float(Number).
converted(between(Low, High), Text, Value) :-
    (   ( float(Low) ; float(High) )
    ->  converted(float, Text, Value)
    ;   converted(integer, Text, Value)
    ),
    Value >= Low,
    Value =< High.
converted(atom, Text, Text).
converted(oneof(Atoms), Text, Text) :- memberchk(Text, Atoms).
converted(string, Text, Value) :- atom_string(Text, Value).
converted(term, Text, Value) :- converted(term([]), Text, Value).
converted(term(Options), Text, Value) :-
    catch(term_string(Term, Text, Options), error(syntax_error(_), _), fail),
    (   option(variable_names(Bindings), Options)
    ->  Value = Term-Bindings
    ;   Value = Term
    ).
converted(file, Text, Text).
converted(file(Access), Text, Text) :- ( Text == (-) ; access_file(Text, Access) ).
converted(directory, Text, Text).
converted(directory(Access), Text, Text) :-
    (   exists_directory(Text)
    ->  ( Access == read ; access_file(Text, write) )
    ;   Access == create,
        file_directory_name(Text, Parent),
        converted(directory(write), Parent, _)
    ).

prolog:error_message(opt_error(Problem)) --> prolog_main:problem(Problem).

problem(unknown_option(Flag)) -->
    { spelling(Flag, Text) },
    ['unknown option ~w (-h lists the options)'-[Text]].
problem(missing_value(Flag, Type)) -->
    { spelling(Flag, Text) },
    ['option ~w needs a value of type ~w'-[Text, Type]].
problem(value_type(Flag, Type, Found)) -->
    { spelling(Flag, Text) },
    ['option ~w needs a value of type ~w, not ~w'-[Text, Type, Found]].

spelling(Flag, Text) :-
    (   atom_length(Flag, 1)
    ->  atom_concat(-, Flag, Text)
    ;   atom_concat(--, Flag, Text)
    ).

%!  argv_usage(:Level) is det.
%
%   Prints the declared options on user_error, unless Level is silent. opt_help/2 may give texts
%   for help(header), help(usage) and help(footer).

argv_usage(_:silent) :-
    !.
argv_usage(Module:_) :-
    forall(help_text(Module, help(header), Header), format(user_error, '~w~n~n', [Header])),
    (   help_text(Module, help(usage), Usage)
    ->  true
    ;   Usage = ' [options]'
    ),
    (   source_file(Module:opt_type(_, _, _), Path)
    ->  file_base_name(Path, Script)
    ;   Script = script
    ),
    format(user_error, 'Usage: ~w~w~n~nOptions:~n', [Script, Usage]),
    findall(Flags-Help, usage_row(Module, Flags, Help), Rows),
    aggregate_all(max(Length + 2), ( member(Flags-_, Rows), atom_length(Flags, Length) ), Column),
    forall(member(Flags-Help, Rows), format(user_error, '~w~t~*|~w~n', [Flags, Column, Help])),
    forall(help_text(Module, help(footer), Footer), format(user_error, '~n~w~n', [Footer])).

usage_row(Module, Flags, Help) :-
    distinct(Name, flag_type(Module, _, Name, _)),
    findall(Text, ( flag_type(Module, Flag, Name, Type), flag_usage(Module, Flag, Name, Type, Text) ), Texts),
    atomic_list_concat(Texts, ', ', Flags),
    (   help_text(Module, Name, Help)
    ->  true
    ;   Name == help
    ->  Help = 'Show this help message and exit'
    ;   Help = ''
    ).

flag_usage(Module, Flag, Name, Type, Text) :-
    spelling(Flag, Spelling),
    (   switch(Type, _)
    ->  Text = Spelling
    ;   (   current_predicate(Module:opt_meta/2),
            Module:opt_meta(Name, Placeholder)
        ->  true
        ;   functor(Type, TypeName, _),
            upcase_atom(TypeName, Placeholder)
        ),
        (   atom_length(Flag, 1)
        ->  atomic_list_concat([Spelling, ' ', Placeholder], Text)
        ;   atomic_list_concat([Spelling, =, Placeholder], Text)
        )
    ).

help_text(Module, Name, Text) :-
    current_predicate(Module:opt_help/2),
    once(Module:opt_help(Name, Help)),
    (   is_list(Help)
    ->  with_output_to(string(Lines), print_message_lines(current_output, '', Help)),
        split_string(Lines, "", "\n", [Text])
    ;   Text = Help
    ).
