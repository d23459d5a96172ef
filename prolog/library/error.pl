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
    ;   diagnosis(Type, Term, Formal),
        throw(error(Formal, _))
    ).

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

% The types. Each has exactly one clause, told apart by its first argument: a check is then one
% jump that leaves no choice point, and current_type/3 can read the clauses as a table.

% How far a term is bound, and whether it ends.
has_type(var, Term) :- var(Term).
has_type(nonvar, Term) :- nonvar(Term).
has_type(ground, Term) :- ground(Term).
has_type(acyclic, Term) :- acyclic_term(Term).
has_type(cyclic, Term) :- cyclic_term(Term).

% Numbers, from the widest type to the narrowest.
has_type(number, N) :- number(N).
has_type(between(Low, High), N) :- in_range(N, Low, High).
has_type(float, N) :- float(N).
has_type(rational, N) :- rational(N).
has_type(integer, N) :- integer(N).
has_type(negative_integer, N) :- integer(N), N =< -1.
has_type(nonneg, N) :- integer(N), N > -1.
has_type(positive_integer, N) :- integer(N), N >= 1.

% Text, and what it is made of.
has_type(text, Text) :- is_text(Text).
has_type(string, Text) :- string(Text).
has_type(chars, Text) :- is_list(Text), only_chars(Text).
has_type(codes, Text) :- is_list(Text), only_codes(Text).
has_type(char, Char) :- atom(Char), atom_length(Char, 1).
has_type(code, Code) :- integer(Code), Code >= 0, Code < 0x110000.

% Constants, and names with a meaning.
has_type(atomic, Name) :- atomic(Name).
has_type(constant, Name) :- atomic(Name).
has_type(atom, Name) :- atom(Name).
has_type(symbol, Name) :- atom(Name).
has_type(boolean, Name) :- ( Name == false -> true ; Name == true ).
has_type(encoding, Name) :- '$is_encoding'(Name).
has_type(stream, Name) :- is_stream(Name).
has_type(type, Name) :- nonvar(Name), \+ \+ current_type(Name, _, _).
has_type(oneof(Choices), Term) :- ground(Term), \+ \+ memberchk(Term, Choices).

% Structures.
has_type(dict, Term) :- is_dict(Term).
has_type(callable, Term) :- callable(Term).
has_type(compound, Term) :- compound(Term).
has_type(compound(Pattern), Term) :- compound(Term), arguments_fit(Term, Pattern).
has_type(pair, Term) :- nonvar(Term), Term = _-_.

% Lists.
has_type(list, List) :- is_list(List).
has_type(proper_list, List) :- is_list(List).
has_type(list(Type), List) :- is_list(List), elements_fit(List, Type).
has_type(list_or_partial_list, List) :- could_be_list(List).
has_type(list_or_partial_list(Type), List) :- could_be_list(List), elements_fit(List, Type).

% The logic of types.
has_type(any, _).
has_type(\Type, Term) :- \+ is_of_type(Type, Term).
has_type((Type1, Type2), Term) :- is_of_type(Type1, Term), is_of_type(Type2, Term).
has_type((Type1 ; Type2), Term) :- ( is_of_type(Type1, Term) -> true ; is_of_type(Type2, Term) ).

% A range that starts at an integer holds fractions and floats only if it ends at one of those.
in_range(N, Low, High) :-
    (   integer(Low),
        ( High == inf ; High == infinite )
    ->  integer(N),
        Top = N
    ;   ( integer(N) -> true ; number(N), \+ ( integer(Low), integer(High) ) ),
        Top = High
    ),
    Low =< N,
    N =< Top.

is_text(Term) :-
    (   is_list(Term)
    ->  ( only_chars(Term) -> true ; only_codes(Term) )
    ;   ( atom(Term) -> true ; string(Term) )
    ).

only_chars([]).
only_chars([Char|Chars]) :- atom(Char), atom_length(Char, 1), only_chars(Chars).

only_codes([]).
only_codes([Code|Codes]) :- integer(Code), Code >= 0, Code < 0x110000, only_codes(Codes).

arguments_fit(Term, Pattern) :-
    compound_name_arguments(Pattern, Name, Types),
    compound_name_arguments(Term, Name, Arguments),
    maplist(is_of_type, Types, Arguments).

% Stops at an unbound tail.
elements_fit(List, Type) :-
    (   nonvar(List),
        List = [Element|Rest]
    ->  is_of_type(Type, Element),
        elements_fit(Rest, Type)
    ;   true
    ).

could_be_list(Term) :-
    (   is_list(Term)
    ->  true
    ;   '$skip_list'(_, Term, Tail),
        var(Tail)
    ).

% Formal is the error for a Term that has failed the check for Type.
diagnosis(Type, Term, Formal) :-
    (   var(Type)
    ->  Formal = instantiation_error
    ;   own_diagnosis(Type, Term, Own)
    ->  Formal = Own
    ;   \+ has_type(type, Type)
    ->  Formal = existence_error(type, Type)
    ;   too_early(Type, Term)
    ->  Formal = instantiation_error
    ;   Formal = type_error(Type, Term)
    ).

% The errors that do not name Type and Term. A proper list is blamed through its first bad element.
own_diagnosis(var, Term, uninstantiation_error(Term)).
own_diagnosis(acyclic, Term, domain_error(acyclic_term, Term)).
own_diagnosis(cyclic, Term, domain_error(cyclic_term, Term)).
own_diagnosis(chars, Term, Formal) :- diagnosis(list(char), Term, Formal).
own_diagnosis(codes, Term, Formal) :- diagnosis(list(code), Term, Formal).
own_diagnosis(list_or_partial_list, Term, type_error(list, Term)).
own_diagnosis(list(Type), List, Formal) :-
    is_list(List),
    first_misfit(List, Type, Element),
    diagnosis(Type, Element, Formal).

first_misfit([Element|Rest], Type, Misfit) :-
    (   is_of_type(Type, Element)
    ->  first_misfit(Rest, Type, Misfit)
    ;   Misfit = Element
    ).

% Term is not yet bound as far as the check for Type looks.
too_early(Type, Term) :-
    (   memberchk(Type, [ground, oneof(_), text])
    ->  \+ ground(Term)
    ;   memberchk(Type, [list, list(_), proper_list])
    ->  could_be_list(Term)
    ;   var(Term)
    ).
