% Goals that wait for a condition.
%
% The attribute is wait(Fired, Condition, Goal), or and(Earlier, Later) of such. Binding any of the
% variables that share a wait/3 fires it: the condition is simplified, and waits again if need be.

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
    ;   suspend(Rest, wait(_, Rest, Goal))
    ).

simplified(nonvar(X), Rest) :-
    (   nonvar(X) -> Rest = true ; Rest = nonvar(X) ).
simplified(ground(X, Parts), Rest) :-
    from_first_variable(Parts, Open),
    (   Open == [] -> Rest = true ; Rest = ground(X, Open) ).
simplified(?=(X, Y), Rest) :-
    (   ?=(X, Y) -> Rest = true ; Rest = ?=(X, Y) ).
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

suspend(nonvar(X), Wait) :-
    attach(X, Wait).
suspend(ground(_, [X|_]), Wait) :-
    attach(X, Wait).
suspend(?=(X, Y), Wait) :-
    unifiable(X, Y, Pairs),
    suspend_pairs(Pairs, Wait).
suspend((A, _), Wait) :-
    suspend(A, Wait).
suspend((A ; B), Wait) :-
    suspend(A, Wait),
    suspend(B, Wait).

suspend_pairs([], _).
suspend_pairs([X = Y|Pairs], Wait) :-
    attach(X, Wait),
    (   var(Y) -> attach(Y, Wait) ; true ),
    suspend_pairs(Pairs, Wait).

attach(Variable, Wait) :-
    (   get_attr(Variable, when, Earlier)
    ->  put_attr(Variable, when, and(Earlier, Wait))
    ;   put_attr(Variable, when, Wait)
    ).

attr_unify_hook(and(Earlier, Later), Other) :-
    attr_unify_hook(Earlier, Other),
    attr_unify_hook(Later, Other).
attr_unify_hook(wait(Fired, Condition, Goal), _) :-
    (   var(Fired)
    ->  Fired = true,
        try(Condition, Goal)
    ;   true
    ).

attribute_goals(Variable) -->
    { get_attr(Variable, when, Waits) },
    waits_goals(Waits).

waits_goals(and(Earlier, Later)) -->
    waits_goals(Earlier),
    waits_goals(Later).
waits_goals(wait(Fired, Prepared, Goal)) -->
    (   { var(Fired) }
    ->  { Fired = true, as_written(Prepared, Condition) },
        [when(Condition, Goal)]
    ;   []
    ).

as_written(nonvar(X), nonvar(X)).
as_written(ground(X, _), ground(X)).
as_written(?=(X, Y), ?=(X, Y)).
as_written((P, Q), (A, B)) :- as_written(P, A), as_written(Q, B).
as_written((P ; Q), (A ; B)) :- as_written(P, A), as_written(Q, B).
