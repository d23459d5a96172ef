% Turning '$VAR'(N) terms back into variables.

:- module(varnumbers,
          [ numbervars/1, varnumbers/2, varnumbers/3, varnumbers_names/3, max_var_number/3 ]).

%!  numbervars(+Term) is det.
%
%   The same as numbervars(Term, 0, _).

numbervars(Term) :-
    numbervars(Term, 0, _).

%!  varnumbers(+Term, -Copy) is det.
%!  varnumbers(+Term, +Start, -Copy) is det.
%
%   Copy is Term with a fresh variable for each '$VAR'(N) whose N is at least Start, or 0.

varnumbers(Term, Copy) :-
    varnumbers(Term, 0, Copy).

varnumbers(Term, Start, Copy) :-
    must_be(integer, Start),
    with_variables(is_number_from(Start), Term, Copy, _).

is_number_from(Start, N) :-
    integer(N),
    N >= Start.

%!  varnumbers_names(+Term, -Copy, -Names) is det.
%
%   Copy is Term with a fresh variable for each '$VAR'(Name), and Names has each Name = Variable.

varnumbers_names(Term, Copy, Names) :-
    with_variables(nonvar, Term, Copy, Variables),
    assoc_to_list(Variables, Pairs),
    maplist(binding, Pairs, Names).

binding(Name-Variable, Name = Variable).

with_variables(IsName, Term, Copy, Variables) :-
    must_be(acyclic, Term),
    empty_assoc(None),
    foldsubterms(variable_for(IsName), Term, Copy0, None, Variables),
    Copy = Copy0.

variable_for(IsName, Term, Variable, Known0, Known) :-
    nonvar(Term),
    Term = '$VAR'(Name),
    call(IsName, Name),
    (   get_assoc(Name, Known0, Variable)
    ->  Known = Known0
    ;   put_assoc(Name, Known0, Variable, Known)
    ).

%!  max_var_number(+Term, +Start, -Max) is det.
%
%   Max is the largest of Start and each N of a '$VAR'(N) in Term.

max_var_number(Term, Start, Max) :-
    with_variables(integer, Term, _, Variables),
    assoc_to_keys(Variables, Numbers),
    max_list([Start|Numbers], Max).
