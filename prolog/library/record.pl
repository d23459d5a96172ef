% Named fields in a compound term.

:- module(record, [(record)/1, current_record/2, op(1150, fx, record)]).

:- meta_predicate record(:), current_record(?, :).

% declared(Name, Module, Spec)
:- dynamic declared/3.

%!  record(:Specs) is det.
%
%   A directive. :- record point(x:integer=0, y) declares fields, each with an optional type and
%   default, and defines default_point/1, make_point/2,3, is_point/1, point_x/2, point_data/3,
%   set_x_of_point/2,3, nb_set_x_of_point/2, set_point_field/3 and set_point_fields/3,4.

record(Module:Specs) :-
    comma_list(Specs, List),
    findall(Module:Clause, ( member(Spec, List), record_clause(Spec, Clause) ), Clauses),
    compile_aux_clauses(Clauses),
    forall(( member(Spec, List), functor(Spec, Name, _) ),
           ( retractall(declared(Name, Module, _)), assertz(declared(Name, Module, Spec)) )).

%!  current_record(?Name, :Spec) is nondet.
%
%   The record Name was declared as Spec.

current_record(Name, Module:Spec) :-
    declared(Name, Module, Spec).

record_clause(Spec, Clause) :-
    must_be(compound, Spec),
    Spec =.. [Name|FieldSpecs],
    maplist(field, FieldSpecs, Fields),
    (   whole_clause(Name, Fields, Clause)
    ;   member(Kind, [get, data, copy, setarg, nb_setarg, set_field]),
        nth1(Position, Fields, field(Field, Type, _)),
        same_length(Fields, Values),
        nth1(Position, Values, Value, Others),
        nth1(Position, OldValues, _, Others),
        Record =.. [Name|Values],
        Old =.. [Name|OldValues],
        field_clause(Kind, Name, Field, Position, Value, Old-Record, Head, Body),
        (   memberchk(Kind, [get, data])
        ->  Clause = Head
        ;   Clause = (Head :- error:must_be(Type, Value), Body)
        )
    ).

field(Spec, field(Name, Type, Default)) :-
    (   Spec = (Typed = Default)
    ->  true
    ;   Typed = Spec
    ),
    (   Typed = Name:Type
    ->  true
    ;   Name = Typed,
        Type = any
    ),
    must_be(atom, Name).

goal(Parts, Args, Goal) :-
    atomic_list_concat(Parts, '_', Name),
    Goal =.. [Name|Args].

whole_clause(Name, Fields, Head) :-
    maplist(arg(3), Fields, Defaults),
    Record =.. [Name|Defaults],
    goal([default, Name], [Record], Head).
whole_clause(Name, Fields, (Head :- record:has_fields(Name, Types, Record))) :-
    maplist(arg(2), Fields, Types),
    goal([is, Name], [Record], Head).
% The name of a record is a type for must_be/2, and so for the fields of later records.
whole_clause(Name, _, (error:has_type(Name, Record) :- Test)) :-
    goal([is, Name], [Record], Test).
whole_clause(Name, _, (Head :- Default, Set)) :-
    member(Rest, [[], [_]]),
    goal([make, Name], [Settings, Record|Rest], Head),
    goal([default, Name], [Blank], Default),
    goal([set, Name, fields], [Settings, Blank, Record|Rest], Set).
whole_clause(Name, _, (Head :- Set, record:none_left(Name, Rest))) :-
    goal([set, Name, fields], [Settings, Old, Record], Head),
    goal([set, Name, fields], [Settings, Old, Record, Rest], Set).
whole_clause(Name, _, (Head :- context_module(Module), record:set_all(Settings, Module:Set, Old, Record, Rest))) :-
    goal([set, Name, fields], [Settings, Old, Record, Rest], Head),
    goal([set, Name, field], [], Set).

field_clause(get, Name, Field, _, Value, _-Record, Head, true) :-
    goal([Name, Field], [Record, Value], Head).
field_clause(data, Name, Field, _, Value, _-Record, Head, true) :-
    goal([Name, data], [Field, Record, Value], Head).
field_clause(copy, Name, Field, _, Value, Old-Record, Head, true) :-
    goal([set, Field, of, Name], [Value, Old, Record], Head).
field_clause(setarg, Name, Field, Position, Value, _, Head, setarg(Position, Record, Value)) :-
    goal([set, Field, of, Name], [Value, Record], Head).
field_clause(nb_setarg, Name, Field, Position, Value, _, Head, nb_setarg(Position, Record, Value)) :-
    goal([nb_set, Field, of, Name], [Value, Record], Head).
field_clause(set_field, Name, Field, _, Value, Old-Record, Head, true) :-
    Setting =.. [Field, Value],
    goal([set, Name, field], [Setting, Old, Record], Head).

% The generated clauses call the rest.

has_fields(Name, Types, Record) :-
    compound(Record),
    compound_name_arguments(Record, Name, Values),
    maplist(is_unset_or_of_type, Types, Values).

is_unset_or_of_type(Type, Value) :-
    (   var(Value)
    ->  true
    ;   is_of_type(Type, Value)
    ).

set_all([], _, Record, Record, []).
set_all([Setting|Settings], Set, Record0, Record, Rest) :-
    (   call(Set, Setting, Record0, Record1)
    ->  set_all(Settings, Set, Record1, Record, Rest)
    ;   Rest = [Setting|Rest1],
        set_all(Settings, Set, Record0, Record, Rest1)
    ).

none_left(Name, Settings) :-
    (   Settings = [Setting|_]
    ->  domain_error(field(Name), Setting)
    ;   true
    ).
