% Goals that wait for a condition.
%
% The attribute is wait(Fired, Condition, Goal, Variables), or and(Earlier, Wait). Binding any of the
% Variables fires the wait: the condition is simplified, and waits again if need be. The last wait
% of an attribute is never one that has fired, so a variable with nothing to wait for is plain.

:- module(when, [when/2]).

:- meta_predicate when(+, 0).

%!  when(+Condition, :Goal) is nondet.
%
%   Calls Goal as soon as Condition holds. A condition is nonvar(X), ground(X), ?=(X, Y), or
%   a conjunction or disjunction of conditions.
%
%       ?- when(ground(X + Y), Sum is X + Y), X = 1, Y = 2.
%       X = 1,
%       Y = 2,
%       Sum = 3.
%
%   @error domain_error(when_condition, Condition) for any other condition.

when(Condition, Goal) :-
    (   prepared(Condition, Prepared)
    ->  try(Prepared, Goal)
    ;   throw(error(domain_error(when_condition, Condition), context(when/2, _)))
    ).

% ground/2 keeps the parts that may not be ground yet, so that no part is searched twice.
prepared(Condition, _) :-
    var(Condition),
    throw(error(instantiation_error, context(when/2, _))).
prepared(nonvar(X), nonvar(X)).
prepared(ground(X), ground(X, [X])).
prepared(?=(X, Y), ?=(X, Y)).
prepared((A, B), (P, Q)) :- prepared(A, P), prepared(B, Q).
prepared((A ; B), (P ; Q)) :- prepared(A, P), prepared(B, Q).

try(Condition, Goal) :-
    simplified(Condition, Rest),
    (   Rest == true
    ->  call(Goal)
    ;   suspend(Rest, Goal)
    ).

simplified(nonvar(X), Rest) :-
    (   nonvar(X) -> Rest = true ; Rest = nonvar(X) ).
simplified(ground(X, Parts), Rest) :-
    from_first_variable(Parts, Open),
    (   Open == [] -> Rest = true ; Rest = ground(X, Open) ).
simplified(?=(X, Y), Rest) :-
    (   ?=(X, Y) -> Rest = true ; Rest = ?=(X, Y) ).
simplified(part(_, _, _, whole(X, Y, _)), Rest) :-
    simplified(?=(X, Y), Rest).
simplified((A, B), Rest) :-
    simplified(A, P),
    (   P == true -> simplified(B, Rest) ; Rest = (P, B) ).
simplified((A ; B), Rest) :-
    simplified(A, P),
    simplified(B, Q),
    (   ( P == true ; Q == true ) -> Rest = true ; Rest = (P ; Q) ).

from_first_variable([], []).
from_first_variable([Part|Parts], Open) :-
    (   var(Part)
    ->  Open = [Part|Parts]
    ;   term_variables(Part, Variables, Parts),
        from_first_variable(Variables, Open)
    ).

% A wait on one variable goes when that is bound, and has no others to release.
suspend(Condition, Goal) :-
    (   Condition = nonvar(X)
    ->  attach(X, wait(_, Condition, Goal, []))
    ;   Condition = ground(_, [X|_])
    ->  attach(X, wait(_, Condition, Goal, []))
    ;   Condition = ?=(X, Y),
        independent_pairs(X, Y, Pairs, Variables)
    ->  length(Pairs, Count),
        attach_parts(Pairs, whole(X, Y, Count), _, Goal, Variables)
    ;   triggers(Condition, Variables, []),
        attach_all(Variables, wait(_, Condition, Goal, Variables))
    ).

% While the many pairs of a unifier share no variable, a binding need only look at its own.
independent_pairs(X, Y, Pairs, Variables) :-
    unifiable(X, Y, Pairs),
    Pairs = [_, _, _, _|_],
    \+ ( member(_ = Side, Pairs), \+ is_simple(Side) ),
    sides(Pairs, Variables, []),
    term_variables(Variables, Distinct),
    same_length(Variables, Distinct).

is_simple(Side) :-
    ( var(Side) -> true ; ground(Side) ).

attach_parts([], _, _, _, _).
attach_parts([X = Y|Pairs], Whole, Fired, Goal, Variables) :-
    Wait = wait(Fired, part(X, Y, _, Whole), Goal, Variables),
    attach(X, Wait),
    ( var(Y) -> attach(Y, Wait) ; true ),
    attach_parts(Pairs, Whole, Fired, Goal, Variables).

leaves_undecided(part(X, Y, Settled, Whole), Other) :-
    (   nonvar(Settled)
    ->  true
    ;   X == Y
    ->  arg(3, Whole, Count),
        Count > 1,
        Settled = true,
        Fewer is Count - 1,
        setarg(3, Whole, Fewer)
    ;   ground(Other),
        ( var(X) -> true ; var(Y) )
    ).

triggers(nonvar(X)) --> [X].
triggers(ground(_, [X|_])) --> [X].
triggers(?=(X, Y)) --> { unifiable(X, Y, Pairs) }, sides(Pairs).
triggers((A, _)) --> triggers(A).
triggers((A ; B)) --> triggers(A), triggers(B).

sides([]) --> [].
sides([X = Y|Pairs]) -->
    (   { var(Y) } -> [X, Y] ; [X] ),
    sides(Pairs).

attach_all([], _).
attach_all([Variable|Variables], Wait) :-
    attach(Variable, Wait),
    attach_all(Variables, Wait).

attach(Variable, Wait) :-
    (   get_attr(Variable, when, Earlier)
    ->  put_attr(Variable, when, and(Earlier, Wait))
    ;   put_attr(Variable, when, Wait)
    ).

release([]).
release([Term|Terms]) :-
    (   var(Term),
        get_attr(Term, when, Waits)
    ->  keep_unfired(Waits, Term)
    ;   true
    ),
    release(Terms).

keep_unfired(Waits, Variable) :-
    (   Waits = and(Earlier, wait(Fired, _, _, _)), nonvar(Fired)
    ->  keep_unfired(Earlier, Variable)
    ;   Waits = wait(Fired, _, _, _), nonvar(Fired)
    ->  del_attr(Variable, when)
    ;   put_attr(Variable, when, Waits)
    ).

attr_unify_hook(and(Earlier, Later), Other) :-
    attr_unify_hook(Earlier, Other),
    attr_unify_hook(Later, Other).
attr_unify_hook(wait(Fired, Condition, Goal, Variables), Other) :-
    (   nonvar(Fired)
    ->  true
    ;   leaves_undecided(Condition, Other)
    ->  true
    ;   Fired = true,
        (   Variables == [] -> true ; release(Variables) ),
        try(Condition, Goal)
    ).

attribute_goals(Variable) -->
    { get_attr(Variable, when, Waits) },
    waits_goals(Waits).

waits_goals(and(Earlier, Later)) -->
    waits_goals(Earlier),
    waits_goals(Later).
waits_goals(wait(Fired, Prepared, Goal, _)) -->
    (   { var(Fired) }
    ->  { Fired = true, as_written(Prepared, Condition) },
        [when(Condition, Goal)]
    ;   []
    ).

as_written(nonvar(X), nonvar(X)).
as_written(ground(X, _), ground(X)).
as_written(?=(X, Y), ?=(X, Y)).
as_written(part(_, _, _, whole(X, Y, _)), ?=(X, Y)).
as_written((P, Q), (A, B)) :- as_written(P, A), as_written(Q, B).
as_written((P ; Q), (A ; B)) :- as_written(P, A), as_written(Q, B).
