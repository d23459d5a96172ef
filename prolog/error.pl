% Checking the types of arguments, and throwing the standard errors.
%
% A program adds a type with a clause for error:has_type(Type, Term).

:- module(error,
          [ must_be/2, is_of_type/2, current_type/3,
            type_error/2, domain_error/2, existence_error/2, existence_error/3, permission_error/3,
            instantiation_error/1, uninstantiation_error/1, representation_error/1,
            resource_error/1, syntax_error/1
          ]).

:- multifile has_type/2.

%!  type_error(+Type, +Culprit) is erroneous.
%
%   Throws the error that says Culprit is not of Type.

type_error(Type, Culprit) :-
    throw(error(type_error(Type, Culprit), _)).

%!  domain_error(+Domain, +Culprit) is erroneous.
%
%   Throws the error that says Culprit has the right type but lies outside Domain.

domain_error(Domain, Culprit) :-
    throw(error(domain_error(Domain, Culprit), _)).

%!  existence_error(+Kind, +Culprit) is erroneous.
%!  existence_error(+Kind, +Culprit, +Place) is erroneous.
%
%   Throws the error that says there is no Kind called Culprit (in Place).

existence_error(Kind, Culprit) :-
    throw(error(existence_error(Kind, Culprit), _)).

existence_error(Kind, Culprit, Place) :-
    throw(error(existence_error(Kind, Culprit, Place), _)).

%!  permission_error(+Action, +Kind, +Culprit) is erroneous.
%
%   Throws the error that says Action is not allowed on Culprit, which is a Kind.

permission_error(Action, Kind, Culprit) :-
    throw(error(permission_error(Action, Kind, Culprit), _)).

%!  instantiation_error(+Term) is erroneous.
%
%   Throws the error that says an argument is not bound enough. The error does not hold Term.

instantiation_error(_) :-
    throw(error(instantiation_error, _)).

%!  uninstantiation_error(+Culprit) is erroneous.
%
%   Throws the error that says Culprit should have been unbound.

uninstantiation_error(Culprit) :-
    throw(error(uninstantiation_error(Culprit), _)).

%!  representation_error(+Limit) is erroneous.
%
%   Throws the error that says a value passes Limit.

representation_error(Limit) :-
    throw(error(representation_error(Limit), _)).

%!  resource_error(+Resource) is erroneous.
%
%   Throws the error that says Resource has run out.

resource_error(Resource) :-
    throw(error(resource_error(Resource), _)).

%!  syntax_error(+Cause) is erroneous.
%
%   Throws a syntax error.

syntax_error(Cause) :-
    throw(error(syntax_error(Cause), _)).

%!  must_be(+Type, @Term) is det.
%
%   Throws an error unless Term is of Type. The types are any, atom, atomic, between(Low, High),
%   boolean, callable, char, chars, code, codes, compound, compound(Pattern), constant, cyclic,
%   acyclic, encoding, float, ground, integer, nonneg, positive_integer, negative_integer, list,
%   list(Type), proper_list, list_or_partial_list, list_or_partial_list(Type), nonvar, number,
%   oneof(List), pair, rational, stream, string, symbol, text, type and var, and their
%   combinations (A, B), (A ; B) and \A.
%
%   @error instantiation_error if binding Term further could give it the type.
%   @error type_error(Type, Term) otherwise.

must_be(Type, Term) :-
    (   nonvar(Type),
        has_type(Type, Term)
    ->  true
    ;   var(Type)
    ->  instantiation_error(Type)
    ;   has_type(type, Type)
    ->  reject(Type, Term)
    ;   existence_error(type, Type)
    ).

reject(var, Term) :-
    !,
    uninstantiation_error(Term).
reject(cyclic, Term) :-
    !,
    domain_error(cyclic_term, Term).
reject(acyclic, Term) :-
    !,
    domain_error(acyclic_term, Term).
reject(chars, Term) :-
    !,
    reject(list(char), Term).
reject(codes, Term) :-
    !,
    reject(list(code), Term).
reject(list_or_partial_list, Term) :-
    !,
    type_error(list, Term).
reject(list(Type), Term) :-
    is_list(Term),
    !,
    forall(member(Element, Term), must_be(Type, Element)).
reject(Type, Term) :-
    (   needs_binding(Type, Term)
    ->  instantiation_error(Term)
    ;   type_error(Type, Term)
    ).

needs_binding(_, Term) :- var(Term).
needs_binding(ground, _).
needs_binding(oneof(_), Term) :- \+ ground(Term).
needs_binding(text, Term) :- \+ ground(Term).
needs_binding(list, Term) :- is_open_or_closed_list(Term).
needs_binding(proper_list, Term) :- is_open_or_closed_list(Term).
needs_binding(list(_), Term) :- is_open_or_closed_list(Term).

%!  is_of_type(+Type, @Term) is semidet.
%
%   Term is of Type. See must_be/2 for the types.

is_of_type(Type, Term) :-
    (   var(Type)
    ->  instantiation_error(Type)
    ;   has_type(Type, Term)
    ->  true
    ).

%!  current_type(?Type, @Term, -Test) is nondet.
%
%   Type is defined, and Test is the goal that checks Term against it.

current_type(Type, Term, Test) :-
    '$clause'(has_type(Type, Term), Test).

has_type(any, _).
has_type(atom, X) :- atom(X).
has_type(symbol, X) :- atom(X).
has_type(atomic, X) :- atomic(X).
has_type(constant, X) :- atomic(X).
has_type(callable, X) :- callable(X).
has_type(var, X) :- var(X).
has_type(nonvar, X) :- nonvar(X).
has_type(ground, X) :- ground(X).
has_type(cyclic, X) :- cyclic_term(X).
has_type(acyclic, X) :- acyclic_term(X).
has_type(boolean, X) :- ( X == true -> true ; X == false ).
has_type(number, X) :- number(X).
has_type(float, X) :- float(X).
has_type(rational, X) :- rational(X).
has_type(integer, X) :- integer(X).
has_type(nonneg, X) :- integer(X), X >= 0.
has_type(positive_integer, X) :- integer(X), X > 0.
has_type(negative_integer, X) :- integer(X), X < 0.
has_type(between(Low, High), X) :- is_between(Low, High, X).
has_type(char, X) :- atom(X), atom_length(X, 1).
has_type(code, X) :- integer(X), X >= 0, X =< 0x10ffff.
has_type(chars, X) :- has_type(list(char), X).
has_type(codes, X) :- has_type(list(code), X).
has_type(string, X) :- string(X).
has_type(text, X) :- is_of_type((atom ; string ; chars ; codes), X).
has_type(compound, X) :- compound(X).
has_type(compound(Pattern), X) :- has_pattern(Pattern, X).
has_type(pair, X) :- nonvar(X), X = _-_.
has_type(oneof(List), X) :- ground(X), \+ \+ memberchk(X, List).
has_type(list, X) :- is_list(X).
has_type(proper_list, X) :- is_list(X).
has_type(list(Type), X) :- is_list(X), elements_have_type(X, Type).
has_type(list_or_partial_list, X) :- is_open_or_closed_list(X).
has_type(list_or_partial_list(Type), X) :- is_open_or_closed_list(X), elements_have_type(X, Type).
has_type(stream, X) :- is_stream(X).
has_type(encoding, X) :-
    has_type(oneof([octet, ascii, iso_latin_1, text, utf8, unicode_be, unicode_le, utf16be, utf16le]), X).
has_type(type, Type) :- nonvar(Type), \+ \+ current_type(Type, _, _).
has_type((A, B), X) :- is_of_type(A, X), is_of_type(B, X).
has_type((A ; B), X) :- ( is_of_type(A, X) -> true ; is_of_type(B, X) ).
has_type(\A, X) :- \+ is_of_type(A, X).

is_between(Low, High, X) :-
    (   integer(Low),
        ( High == inf ; High == infinite )
    ->  integer(X),
        X >= Low
    ;   (   integer(Low),
            integer(High)
        ->  integer(X)
        ;   number(X)
        ),
        X >= Low,
        X =< High
    ).

has_pattern(Pattern, Term) :-
    compound(Term),
    compound_name_arguments(Pattern, Name, Types),
    compound_name_arguments(Term, Name, Args),
    maplist(is_of_type, Types, Args).

elements_have_type(List, Type) :-
    (   nonvar(List),
        List = [Element|Rest]
    ->  is_of_type(Type, Element),
        elements_have_type(Rest, Type)
    ;   true
    ).

is_open_or_closed_list(Term) :-
    (   is_list(Term)
    ->  true
    ;   '$skip_list'(_, Term, Tail),
        var(Tail)
    ).
