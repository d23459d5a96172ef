% Converting between a program's own terms and the classic terms of JSON.

:- module(json_convert,
          [ (json_object)/1, prolog_to_json/2, json_to_prolog/2, op(1150, fx, json_object)
          ]).

:- autoload_only([]).
:- meta_predicate prolog_to_json(:, -), json_to_prolog(+, :).
:- multifile object/5, system:term_expansion/2.
:- dynamic object/5.

%!  json_object(+Declarations) is det.
%
%   As a directive, declares terms that stand for objects. Each is Name(Field, ...), perhaps
%   followed by +[Key=Value, ...] for constant members. A field is Key, Key:Type or
%   Key:Type=Default. A type is one of must_be/2, any, boolean, null, list, list(Type),
%   Name/Arity of another object, or Type|Type.
%
%   @error context_error(nodirective, json_object(Declarations)) if it is called.

json_object(Declarations) :-
    throw(error(context_error(nodirective, json_object(Declarations)), _)).

system:term_expansion((:- json_object(Declarations)), Clauses) :-
    prolog_load_context(module, M),
    comma_list(Declarations, List),
    maplist(json_convert:declaration(M), List, Clauses).

declaration(M, Declaration, json_convert:object(M, Name, Arity, Fields, Constants)) :-
    must_be(callable, Declaration),
    ( Declaration = Term+Constants -> must_be(list, Constants) ; Term-Constants = Declaration-[] ),
    Term =.. [Name|Specs],
    length(Specs, Arity),
    maplist(field, Specs, Fields).

field(Spec = Default, Field) => Field = field(Key, Type, [Default]), field(Spec, field(Key, Type, _)).
field(Key:Type, Field) => must_be(atom, Key), must_be(nonvar, Type), Field = field(Key, Type, []).
field(Key, Field) => must_be(atom, Key), Field = field(Key, any, []).

visible(M, Name, Arity, Fields, Constants) :-
    default_module(M, Home),
    object(Home, Name, Arity, Fields, Constants).

%!  prolog_to_json(:Term, -JSON) is det.
%
%   JSON is Term with each declared term replaced by its json(Pairs).
%
%   @error type_error(json_term, Part) if a part is neither declared nor JSON already.

prolog_to_json(Qualified, JSON) :-
    strip_module(Qualified, M, Term),
    to_json(M, Term, JSON).

to_json(M, Term, JSON) :-
    must_be(nonvar, Term),
    (   is_list(Term)
    ->  maplist(to_json(M), Term, JSON)
    ;   compound(Term),
        compound_name_arguments(Term, Name, Values),
        length(Values, Arity),
        visible(M, Name, Arity, Fields, Constants),
        foldl(member_to_json(M), Fields, Values, Pairs, Constants)
    ->  JSON = json(Pairs)
    ;   is_json_term(Term)
    ->  JSON = Term
    ;   type_error(json_term, Term)
    ).

member_to_json(M, field(Key, Type, Default), Value, Pairs, Rest) :-
    (   var(Value),
        Default = [Omitted],
        var(Omitted)
    ->  Pairs = Rest
    ;   Pairs = [Key = JSON|Rest],
        must_be(nonvar, Value),
        value_to_json(M, Type, Value, JSON)
    ).

value_to_json(M, (Either|Or), Value, JSON) =>
    ( value_to_json(M, Either, Value, JSON) -> true ; value_to_json(M, Or, Value, JSON) ).
value_to_json(M, any, Value, JSON) => to_json(M, Value, JSON).
value_to_json(M, list, Value, JSON) => is_list(Value), to_json(M, Value, JSON).
value_to_json(M, list(Type), Value, JSON) => is_list(Value), maplist(value_to_json(M, Type), Value, JSON).
value_to_json(M, Name/Arity, Value, JSON) => functor(Value, Name, Arity), to_json(M, Value, JSON).
value_to_json(_, boolean, Value, JSON) => truth(Value, Truth), JSON = @(Truth).
value_to_json(_, null, Value, JSON) => memberchk(Value, [null, @(null)]), JSON = @(null).
value_to_json(_, Type, Value, JSON) => is_of_type(Type, Value), JSON = Value.

truth(Value, Truth) :-
    (   memberchk(Value, [true, on, yes, 1, @(true)])
    ->  Truth = true
    ;   memberchk(Value, [false, fail, off, no, 0, @(false)]),
        Truth = false
    ).

%!  json_to_prolog(+JSON, :Term) is det.
%
%   Term is JSON with each object that fits a declaration replaced by its term. Of several that
%   fit, the first of those that use the most members is taken. An object may lack its constant
%   members and have others, but a constant with another value does not fit.

json_to_prolog(JSON, Qualified) :-
    strip_module(Qualified, M, Term),
    from_json(M, JSON, Converted),
    Term = Converted.

from_json(M, JSON, Term) :-
    must_be(nonvar, JSON),
    (   is_list(JSON)
    ->  maplist(from_json(M), JSON, Term)
    ;   from_object(M, _, JSON, Found)
    ->  Term = Found
    ;   Term = JSON
    ).

from_object(M, Name/Arity, json(Pairs), Term) :-
    findall(Used-(Name-Fields),
            ( visible(M, Name, Arity, Fields, Constants), used(Fields, Constants, Pairs, Used) ),
            Candidates),
    sort(1, @>=, Candidates, Best),
    member(_-(Chosen-Members), Best),
    maplist(member_from_json(M, Pairs), Members, Values),
    !,
    Term =.. [Chosen|Values].

used(Fields, Constants, Pairs, Used) :-
    \+ ( member(Key = Constant, Constants), memberchk(Key = Other, Pairs), Other \== Constant ),
    \+ ( member(field(Key, _, []), Fields), \+ memberchk(Key = _, Pairs) ),
    aggregate_all(count,
                  ( ( member(field(Key, _, _), Fields) ; member(Key = _, Constants) ),
                    memberchk(Key = _, Pairs)
                  ),
                  Used),
    ( Used > 0 -> true ; Pairs == [] ).

member_from_json(M, Pairs, field(Key, Type, Default), Value) :-
    (   memberchk(Key = JSON, Pairs)
    ->  value_from_json(M, Type, JSON, Value)
    ;   Default = [Value]
    ).

value_from_json(M, (Either|Or), JSON, Value) =>
    ( value_from_json(M, Either, JSON, Value) -> true ; value_from_json(M, Or, JSON, Value) ).
value_from_json(M, any, JSON, Value) => from_json(M, JSON, Value).
value_from_json(M, list, JSON, Value) => is_list(JSON), from_json(M, JSON, Value).
value_from_json(M, list(Type), JSON, Value) => is_list(JSON), maplist(value_from_json(M, Type), JSON, Value).
value_from_json(M, Name/Arity, JSON, Value) => from_object(M, Name/Arity, JSON, Value).
value_from_json(_, boolean, JSON, Value) => truth(JSON, Value).
value_from_json(_, null, JSON, Value) => JSON == @(null), Value = null.
value_from_json(_, Type, JSON, Value) => is_of_type(Type, JSON), Value = JSON.
