% Checks the arguments of a constraint against their declared types, as far as they are bound.

:- module(chr_types, [is_known_type/2]).
:- autoload_only([]).

% definition(Module, Type, Definition), which is alias(Other) or constructors(List).
:- multifile definition/3.

plain_type(any, _).
plain_type(int, Term) :- integer(Term).
plain_type(dense_int, Term) :- integer(Term), Term >= 0.
plain_type(natural, Term) :- integer(Term), Term >= 0.
plain_type(float, Term) :- float(Term).
plain_type(number, Term) :- number(Term).
plain_type(chr_identifier, _).
plain_type(chr_enum(Constants), Term) :- memberchk(Term, Constants).
plain_type(chr_constants(_), _).

is_known_type(Type, Defined) :-
    (   ( var(Type) ; \+ \+ clause(plain_type(Type, _), _) )
    ->  true
    ;   callable(Type),
        \+ \+ ( member(Other, Defined), functor(Other, Name, Arity), functor(Type, Name, Arity) ),
        forall(( compound(Type), arg(_, Type, Parameter) ), is_known_type(Parameter, Defined))
    ).

check(Type, Module, Term, Culprit) :-
    (   has_type(Type, Module, Term)
    ->  true
    ;   throw(error(type_error(Type, Term), context(Culprit, _)))
    ).

has_type(Type, Module, Term) :-
    (   ( var(Term) ; plain_type(Type, Term) )
    ->  true
    ;   definition(Module, Type, Definition)
    ->  fits(Definition, Module, Term)
    ).

fits(alias(Type), Module, Term) :-
    has_type(Type, Module, Term).
fits(constructors(Constructors), Module, Term) :-
    (   compound(Term)
    ->  compound_name_arguments(Term, Name, Arguments),
        same_length(Arguments, Types),
        compound_name_arguments(Constructor, Name, Types),
        memberchk(Constructor, Constructors),
        have_types(Types, Module, Arguments)
    ;   memberchk(Term, Constructors)
    ).

have_types([], _, []).
have_types([Type|Types], Module, [Term|Terms]) :-
    (   Types == []
    ->  has_type(Type, Module, Term)
    ;   has_type(Type, Module, Term),
        have_types(Types, Module, Terms)
    ).
