% The constraints on attributed variables, as goals.

:- module('$residuals', [copy_term/3, frozen/2, call_residue_vars/2, '$projected_copy'/3]).

:- meta_predicate call_residue_vars(0, -).

%!  copy_term(+Term, -Copy, -Goals:list) is det.
%
%   Copy is a copy of Term without attributes, and Goals put the constraints back. The goals
%   for an attribute come from attribute_goals//1 in its module, or else are a put_attr/3.
%
%       ?- dif(X, a), copy_term(X, Y, Goals).
%       Goals = [dif(Y, a)],
%       dif(X, a).

copy_term(Term, Copy, Goals) :-
    term_attvars(Term, Variables),
    (   Variables == []
    ->  copy_term(Term, Copy),
        Goals = []
    ;   findall(Plain, plain_copy(Term, Variables, Plain), [Copy-Goals])
    ).

% Runs inside findall/3, because attribute_goals//1 may mark what it has already shown.
plain_copy(Term, Variables, Plain) :-
    sort(Variables, OldestFirst),
    variables_goals(OldestFirst, Goals, []),
    copy_term_nat(Term-Goals, Plain).

% As copy_term/3, for an answer. Each solver may first project its constraints on the answer's own
% variables, by project_attributes/2, and prolog:residual_goals//0 adds those that no variable leads to.
'$projected_copy'(Term, Copy, Goals) :-
    findall(Plain, projected_copy(Term, Plain), [Copy-Goals]).

projected_copy(Term, Plain) :-
    term_variables(Term, Own),
    term_attvars(Term, Before),
    findall(Module, ( member(Variable, Before), get_attrs(Variable, All), has_attribute(All, Module) ), Found),
    sort(Found, Modules),
    maplist(project(Own, Before), Modules),
    findall(Body-Start-End, clause(prolog:residual_goals(Start, End), Body), Hooks),
    foldl(hook_goals, Hooks, Goals, Rest),
    term_attvars(Term-Goals, Variables),
    sort(Variables, OldestFirst),
    variables_goals(OldestFirst, Rest, []),
    copy_term_nat(Term-Goals, Plain),
    !.

has_attribute(att(Module, _, More), Found) :-
    (   Found = Module ; has_attribute(More, Found) ).

project(Own, Variables, Module) :-
    (   '$definition_module'(Module:project_attributes(_, _), _)
    ->  ignore(Module:project_attributes(Own, Variables))
    ;   true
    ).

hook_goals(Body-Start-End, Goals, Rest) :-
    (   Start-End = Goals-Rest, call(prolog:Body) -> true ; Goals = Rest ).

variables_goals([]) --> [].
variables_goals([Variable|Variables]) -->
    (   { get_attrs(Variable, Attributes) }
    ->  attributes_goals(Attributes, Variable)
    ;   []
    ),
    variables_goals(Variables).

attributes_goals([], _) --> [].
attributes_goals(att(Module, Value, More), Variable) -->
    (   { nonvar(Variable) }
    ->  []
    ;   { '$definition_module'(Module:attribute_goals(_, _, _), _) },
        call(Module:attribute_goals(Variable))
    ->  []
    ;   [put_attr(Variable, Module, Value)]
    ),
    attributes_goals(More, Variable).

%!  frozen(@Term, -Goal) is det.
%
%   Goal is the conjunction of the goals that wait on the variables of Term, or true.

frozen(Term, Goal) :-
    term_attvars(Term, Variables),
    copy_term(Variables, Copies, Goals),
    Copies = Variables,
    conjunction(Goals, Goal).

conjunction([], true).
conjunction([First|Rest], Goal) :-
    (   Rest == []
    ->  Goal = First
    ;   Goal = (First, More),
        conjunction(Rest, More)
    ).

%!  call_residue_vars(:Goal, -Variables:list) is nondet.
%
%   Calls Goal. Variables are those that it gave attributes and left unbound, even if nothing
%   refers to them any more.

call_residue_vars(Goal, Variables) :-
    '$watch_attributes'(Marker),
    call(Goal),
    '$attributed_since'(Marker, Variables).
