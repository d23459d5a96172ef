% What a name or a term is to the system and to the loaded program.

:- module(explain, [explain/1, explain/2]).

%!  explain(@Term) is det.
%!  explain(@Term, -Line) is nondet.
%
%   Prints, or gives as strings, what is known of Term: its type and, for a name or Name/Arity, the
%   operators, flags and predicates that have it, and the clauses that call those.

explain(Term) :-
    forall(explain(Term, Line), format('~w~n', [Line])).

explain(Term, Line) :-
    about(Term, Format, Arguments),
    format(string(Line), Format, Arguments).

about(Term, '~w is ~w', [Text, Kind]) :-
    \+ indicator(Term, _, _),
    '$show_term'(Term, Text),
    once(kind(Term, Kind)).
about(Name, '~q is an operator: op(~d, ~w, ~q)', [Name, Priority, Type, Name]) :-
    atom(Name),
    current_op(Priority, Type, Name).
about(Name, '~q is a flag, with the value ~q', [Name, Value]) :-
    atom(Name),
    current_prolog_flag(Name, Value).
about(Term, Format, Arguments) :-
    (   indicator(Term, Name, Arity) -> true ; atom(Term) -> Name = Term ; callable(Term), functor(Term, Name, Arity) ),
    (   about_predicate(Name, Arity, Format, Arguments)
    *-> true
    ;   indicator(Term, _, _),
        Format = '~q is not defined',
        Arguments = [Term]
    ).

indicator(Term, Name, Arity) :-
    nonvar(Term),
    strip_module(Term, _, Plain),
    subsumes_term(_/_, Plain),
    Plain = Name/Arity,
    atom(Name),
    (   var(Arity) -> true ; is_of_type(between(0, 1024), Arity) ).

kind(Term, 'a variable with attributes') :- attvar(Term).
kind(Term, 'an unbound variable') :- var(Term).
kind(Term, 'an integer') :- integer(Term).
kind(Term, 'a rational number') :- rational(Term).
kind(Term, 'a float') :- float(Term).
kind(Term, 'a string') :- string(Term).
kind(Term, Kind) :- is_list(Term), length(Term, Length), format(atom(Kind), 'a list of length ~D', [Length]).
kind(Term, 'an atom') :- atom(Term).
kind(Term, 'a dict') :- is_dict(Term).
kind(Term, 'a compound term') :- compound(Term).
kind(_, 'an opaque value').

about_predicate(Name, Arity, Format, Arguments) :-
    (   '$own_predicate'(user:Name/Arity, Module:Head)
    *-> functor(Head, _, Arity),
        (   own_line(Module:Head, Module:Name/Arity, Format, Arguments)
        ;   setof(Place, calls(Module:Head, Place), Places),
            member(Place, Places),
            Format = '    called by ~w',
            Arguments = [Place]
        )
    ;   ( var(Arity) -> between(0, 10, Arity) ; true ),
        functor(Head, Name, Arity),
        predicate_property(user:Head, implementation_module(Module)),
        (   Module == system
        ->  Format = '~q is built in; see help(~q)',
            Arguments = [Name/Arity, Name/Arity]
        ;   Format = '~q is in the library module ~q; see help(~q)',
            Arguments = [Name/Arity, Module, Name/Arity]
        )
    ).

own_line(Predicate, Indicator, '~q is a ~w predicate with ~D ~w~w', [Indicator, Kind, Count, Noun, Where]) :-
    (   predicate_property(Predicate, dynamic) -> Kind = (dynamic) ; Kind = static ),
    (   predicate_property(Predicate, number_of_clauses(Count)) -> true ; Count = 0 ),
    (   Count =:= 1 -> Noun = clause ; Noun = clauses ),
    (   predicate_property(Predicate, file(File)),
        predicate_property(Predicate, line_count(Line))
    ->  '$shown_path'(File, Path),
        format(string(Where), ', at ~w:~d', [Path, Line])
    ;   Where = ""
    ).

calls(Module:Head, Place) :-
    '$own_call'(_, Place, Context:Goal, _),
    \+ Goal \= Head,
    predicate_property(Context:Goal, implementation_module(Module)).
