% The declarations of facts, and the names of their slots.

:- module(rules_slots, [declare_fact/2, declared/4, positional/3, written_fact/3, changed_fact/4]).
:- autoload_only([]).

% declaration(Name, Module, Arity, Slots), the latest first. Slots is [] if they have no names.
:- dynamic declaration/4.

% declare_fact(+Module, +Spec) is det.
% Declares Name/Arity, a name alone, or name(slot, ...).
declare_fact(M, Spec) :-
    signature(Spec, Name, Arity, Slots),
    functor(Head, Name, Arity),
    '$declare_fact'(M:Head),
    '$fact_module'(M:Head, Home),
    discontiguous(Home:Name/Arity),
    retractall(declaration(Name, Home, Arity, _)),
    asserta(declaration(Name, Home, Arity, Slots)).

signature(Name0/Arity0, Name, Arity, Slots) =>
    must_be(atom, Name0),
    must_be(nonneg, Arity0),
    Name-Arity-Slots = Name0-Arity0-[].
signature(Spec, Name, Arity, Slots) =>
    must_be(callable, Spec),
    Spec =.. [Name|Slots],
    must_be(list(atom), Slots),
    length(Slots, Arity),
    (   msort(Slots, Sorted),
        nextto(Slot, Slot, Sorted)
    ->  throw(error(permission_error(repeat, slot, Slot), _))
    ;   true
    ).

% declared(+Module, +Name, ?Arity, -Slots) is nondet.
% Module sees a declared fact Name/Arity.
declared(M, Name, Arity, Slots) :-
    declaration(Name, Home, Arity, Slots),
    functor(Head, Name, Arity),
    '$fact_module'(M:Head, Home).

% positional(+Module, +Term, -Plain) is det.
% Plain is Term with each name{slot:Value} of a declared fact written out. Other dicts stay.
positional(_, Term, Plain), \+ compound(Term) =>
    Plain = Term.
positional(_, M:Term, Plain), atom(M) =>
    Plain = M:Inner,
    positional(M, Term, Inner).
positional(M, Dict, Plain), is_fact_dict(M, Dict) =>
    dict_pairs(Dict, Name, Pairs),
    named_slots(M, Name, Pairs, Slots),
    same_length(Slots, Values),
    Plain =.. [Name|Values],
    maplist(fill_slot(M, Name, Slots, Plain), Pairs).
positional(M, Term, Plain) =>
    compound_name_arguments(Term, Name, Arguments),
    maplist(positional(M), Arguments, Plains),
    compound_name_arguments(Plain, Name, Plains).

is_fact_dict(M, Dict) :-
    is_dict(Dict, Name),
    atom(Name),
    once(declared(M, Name, _, _)).

% Facts of one name may have several arities.
named_slots(M, Name, Pairs, Slots) :-
    (   declared(M, Name, _, Slots),
        Slots \== [],
        forall(member(Slot-_, Pairs), memberchk(Slot, Slots))
    ->  true
    ;   declared(M, Name, Arity, Named)
    ->  ( Named == [] -> length(Slots, Arity) ; Slots = Named )
    ).

fill_slot(M, Name, Slots, Fact, Slot-Value) :-
    slot_position(Name, Slots, Slot, Position),
    positional(M, Value, Plain),
    arg(Position, Fact, Plain).

slot_position(Name, Slots, Slot, Position) :-
    (   nth1(Position, Slots, Candidate),
        Candidate == Slot
    ->  true
    ;   (   Slots = [First|_],
            atom(First)
        ->  atomic_list_concat(Slots, ', ', Listed),
            format(atom(Hint), "the slots of ~q are ~w", [Name, Listed])
        ;   format(atom(Hint), "~q is declared without names for its slots", [Name])
        ),
        throw(error(existence_error(slot, Slot), context(_, Hint)))
    ).

% written_fact(+Module, +Dict, -Fact) is semidet.
% Fact is what Dict stands for as a clause. Fails unless that names a declared fact.
written_fact(M, Dict, Fact) :-
    is_fact_dict(M, Dict),
    positional(M, Dict, Fact),
    Fact =.. [Name|Values],
    (   same_length(Values, Slots),
        declared(M, Name, _, Slots),
        nth1(Position, Values, Value),
        var(Value)
    ->  nth1(Position, Slots, Slot),
        format(atom(Hint), "slot ~q of ~q needs a value", [Slot, Name]),
        throw(error(instantiation_error, context(_, Hint)))
    ;   true
    ).

% changed_fact(+Home, +Old, +Changes, -New) is det.
% New is Old with each Slot=Value of Changes. The last value for a slot counts.
changed_fact(Home, Old, Changes, New) :-
    functor(Old, Name, Arity),
    once(declaration(Name, Home, Arity, Slots)),
    foldl(change_slot(Slots), Changes, Old, New).

change_slot(Slots, Change, Old, New) :-
    must_be(nonvar, Change),
    ( Change = (Slot = Value) -> must_be(atom, Slot) ; type_error('Slot=Value', Change) ),
    Old =.. [Name|Before],
    slot_position(Name, Slots, Slot, Position),
    nth1(Position, Before, _, Others),
    nth1(Position, After, Value, Others),
    New =.. [Name|After].
