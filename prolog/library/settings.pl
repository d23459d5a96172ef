% Named, typed settings of a module, which can be saved to a file.

:- module(settings,
          [ setting/4, setting/2, set_setting/2, set_setting_default/2, restore_setting/1,
            current_setting/1, setting_property/2, load_settings/1, load_settings/2,
            save_settings/0, save_settings/1, list_settings/0, list_settings/1,
            convert_setting_text/3
          ]).

:- meta_predicate
    setting(:, +, +, +), setting(:, ?), set_setting(:, +), set_setting_default(:, +),
    restore_setting(:), current_setting(:), setting_property(:, ?).

% declared(Name, Module, Type, Default, Comment, Place)
:- dynamic declared/6.
% value(Name, Module, Value) and other_default(Name, Module, Default)
:- dynamic (value/3, other_default/3) as incremental.
:- dynamic settings_file/1.

%!  setting(:Name, +Type, +Default, +Comment) is det.
%
%   A directive that declares a setting, whose Type is one of must_be/2. Default may be
%   env(Variable), env(Variable, Otherwise) or setting(Other). For a number it is an expression
%   over those, and for an atom they may be joined by +.

setting(Module:Name, Type, Default, Comment) :-
    must_be(atom, Name),
    (   source_location(File, Line) -> true ; File:Line = user:0 ),
    (   declared(Name, Module, OldType, OldDefault, _, OldFile:_),
        OldFile \== File,
        OldType-OldDefault \=@= Type-Default
    ->  permission_error(redefine, setting, Module:Name)
    ;   retractall(declared(Name, Module, _, _, _, _)),
        assertz(declared(Name, Module, Type, Default, Comment, File:Line))
    ).

type_of(Module:Name, Type) :-
    must_be(atom, Name),
    (   declared(Name, Module, Type, _, _, _)
    ->  true
    ;   existence_error(setting, Module:Name)
    ).

%!  setting(:Name, ?Value) is nondet.
%
%   The setting Name has Value. Semidet if Name is known.

setting(Module:Name, Value) :-
    (   ground(Module:Name) -> type_of(Module:Name, _) ; current_setting(Module:Name) ),
    (   value(Name, Module, Found)
    ->  true
    ;   default_value(Module:Name, Found)
    ),
    Value = Found.

default_value(Module:Name, Value) :-
    once(declared(Name, Module, Type, First, _, _)),
    (   other_default(Name, Module, Default) -> true ; Default = First ),
    evaluated(Default, Module, Type, Value).

evaluated(Default, Module, Type, Value) :-
    (   \+ compound(Default), \+ is_numeric(Type)
    ->  Value = Default
    ;   Default = env(Variable)
    ->  (   getenv(Variable, Text)
        ->  convert_setting_text(Type, Text, Value)
        ;   existence_error(environment_variable, Variable)
        )
    ;   Default = env(Variable, Otherwise)
    ->  (   getenv(Variable, Text)
        ->  convert_setting_text(Type, Text, Value)
        ;   evaluated(Otherwise, Module, Type, Value)
        )
    ;   Default = setting(Other)
    ->  setting(Module:Other, Value)
    ;   is_numeric(Type)
    ->  (   compound(Default)
        ->  mapargs(operand(Module), Default, Expression)
        ;   Expression = Default
        ),
        (   Type == float -> Value is float(Expression)
        ;   Type == integer -> Value is round(Expression)
        ;   Value is Expression
        )
    ;   Type == atom, Default = Front + Back
    ->  evaluated(Front, Module, atom, Start),
        evaluated(Back, Module, atom, End),
        atomic_list_concat([Start, End], Value)
    ;   Value = Default
    ).

operand(Module, Default, Value) :-
    evaluated(Default, Module, number, Value).

is_numeric(Type) :-
    memberchk(Type, [integer, nonneg, positive_integer, float, number, between(_, _)]).

%!  convert_setting_text(+Type, +Text, -Value) is det.
%
%   Value is what Text, such as that of an environment variable, means for Type.

convert_setting_text(Type, Text, Value) :-
    (   Type == atom
    ->  atom_string(Value, Text)
    ;   Type == string
    ->  atom_string(Text, Value)
    ;   term_string(Term, Text),
        (   is_numeric(Type) -> evaluated(Term, user, Type, Value) ; Value = Term ),
        must_be(Type, Value)
    ).

%!  set_setting(:Name, +Value) is det.
%!  restore_setting(:Name) is det.
%!  set_setting_default(:Name, +Default) is det.
%
%   These give a setting a value, its default again, or another default. If its value changes,
%   they broadcast settings(changed(Module:Name, Old, New)).

set_setting(Module:Name, Value) :-
    type_of(Module:Name, Type),
    must_be(Type, Value),
    change(Module:Name, value(Name, Module, _), [value(Name, Module, Value)]).

restore_setting(Module:Name) :-
    change(Module:Name, value(Name, Module, _), []).

set_setting_default(Module:Name, Default) :-
    change(Module:Name, other_default(Name, Module, _), [other_default(Name, Module, Default)]).

change(Setting, OldFacts, NewFacts) :-
    type_of(Setting, _),
    setting(Setting, Old),
    retractall(OldFacts),
    maplist(assertz, NewFacts),
    setting(Setting, New),
    (   Old =@= New -> true ; broadcast(settings(changed(Setting, Old, New))) ).

%!  current_setting(:Name) is nondet.
%
%   Name is a declared setting.

current_setting(Module:Name) :-
    declared(Name, Module, _, _, _, _).

%!  setting_property(:Name, ?Property) is nondet.
%
%   Property is comment(Text), type(Type), default(Value) or source(File:Line).

setting_property(Module:Name, Property) :-
    declared(Name, Module, Type, _, Comment, Place),
    Properties = [comment(Comment), type(Type), default(_), source(Place)],
    (   var(Property) -> member(Property, Properties) ; memberchk(Property, Properties) ),
    (   Property = default(Value)
    ->  default_value(Module:Name, Default),
        Value = Default
    ;   true
    ).

%!  load_settings(+File) is det.
%!  load_settings(+File, +Options) is det.
%
%   Sets what File, if it exists, has saved, and makes it the file of save_settings/0. A setting
%   that is not declared is reported and left out, unless there is the option undefined(load).

load_settings(File) :-
    load_settings(File, []).

load_settings(File, Options) :-
    option(undefined(Action), Options, error),
    must_be(oneof([error, load]), Action),
    absolute_file_name(File, Path),
    retractall(settings_file(_)),
    assertz(settings_file(Path)),
    (   exists_file(Path)
    ->  read_file_to_terms(Path, Terms, [encoding(utf8)]),
        forall(member(Term, Terms),
               catch(load_setting(Term, Action), error(Formal, Context),
                     print_message(error, error(Formal, Context))))
    ;   true
    ).

load_setting(setting(Module:Name, Value), Action) =>
    (   Action == load, \+ current_setting(Module:Name)
    ->  retractall(value(Name, Module, _)),
        assertz(value(Name, Module, Value))
    ;   set_setting(Module:Name, Value)
    ).
load_setting(Term, _) =>
    type_error(setting, Term).

%!  save_settings is det.
%!  save_settings(+File) is det.
%
%   Writes the settings that differ from their defaults to File, or to the file last loaded.

save_settings :-
    (   settings_file(File)
    ->  save_settings(File)
    ;   throw(error(context_error(settings, no_default_file),
                    context(save_settings/0, 'no file of settings has been loaded')))
    ).

save_settings(File) :-
    absolute_file_name(File, Path),
    setup_call_cleanup(open(Path, write, Out, [encoding(utf8)]),
                       forall(changed(Setting), format(Out, '~k.~n', [Setting])),
                       close(Out)).

changed(setting(Module:Name, Value)) :-
    value(Name, Module, Value),
    \+ ( default_value(Module:Name, Default), Default =@= Value ).

%!  list_settings is det.
%!  list_settings(?Module) is det.
%
%   Prints each setting with its value and its comment.

list_settings :-
    list_settings(_).

list_settings(Module) :-
    forall(( declared(Name, Module, _, _, Comment, _), setting(Module:Name, Value) ),
           format('~q ~t~30|~q ~t~50|~w~n', [Module:Name, Value, Comment])).
