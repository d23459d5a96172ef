% Goals that wait for a variable. The attribute is a goal, or '$and'(Earlier, Later) of such.

:- module(freeze, [freeze/2]).

:- meta_predicate freeze(?, 0).

%!  freeze(?Variable, :Goal) is nondet.
%
%   Calls Goal as soon as Variable is bound, which may be at once.
%
%       ?- freeze(X, Y is X * 2), X = 21.
%       X = 21,
%       Y = 42.

freeze(Variable, Goal) :-
    (   var(Variable)
    ->  suspend(Variable, Goal)
    ;   call(Goal)
    ).

suspend(Variable, Goals) :-
    (   get_attr(Variable, freeze, Earlier)
    ->  put_attr(Variable, freeze, '$and'(Earlier, Goals))
    ;   put_attr(Variable, freeze, Goals)
    ).

attr_unify_hook(Goals, Other) :-
    (   var(Other)
    ->  suspend(Other, Goals)
    ;   thaw(Goals)
    ).

thaw(Goals) :-
    (   Goals = '$and'(Earlier, Later)
    ->  thaw(Earlier),
        thaw(Later)
    ;   call(Goals)
    ).

attribute_goals(Variable) -->
    { get_attr(Variable, freeze, Goals) },
    frozen_goals(Goals, Variable).

frozen_goals(Goals, Variable) -->
    (   { Goals = '$and'(Earlier, Later) }
    ->  frozen_goals(Earlier, Variable),
        frozen_goals(Later, Variable)
    ;   [freeze(Variable, Goals)]
    ).
