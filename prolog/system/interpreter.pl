% An interpreter that lets an observer see every call, those that the compiler
% would inline too. The tracer and the depth limit are built on it.
%
% An observer is a ground term Module:State. For each call that is not a control
% construct, Module:observe(State, Goal, GoalModule) is called in its place,
% and goes on with '$expand_call'/4.

:- module('$interpreter', ['$solve'/2, '$expand_call'/4]).

'$solve'(M:Goal, Observer) :-
    '$cut_level'(Cut),
    solve(Goal, M, Cut, Observer).

% A closure, as the argument of a predicate that is not interpreted.
'$solve'(Closure, Observer, A) :-
    '$solve'(system:call(Closure, A), Observer).
'$solve'(Closure, Observer, A, B) :-
    '$solve'(system:call(Closure, A, B), Observer).
'$solve'(Closure, Observer, A, B, C) :-
    '$solve'(system:call(Closure, A, B, C), Observer).
'$solve'(Closure, Observer, A, B, C, D) :-
    '$solve'(system:call(Closure, A, B, C, D), Observer).
'$solve'(Closure, Observer, A, B, C, D, E) :-
    '$solve'(system:call(Closure, A, B, C, D, E), Observer).
'$solve'(Closure, Observer, A, B, C, D, E, F) :-
    '$solve'(system:call(Closure, A, B, C, D, E, F), Observer).
'$solve'(Closure, Observer, A, B, C, D, E, F, G) :-
    '$solve'(system:call(Closure, A, B, C, D, E, F, G), Observer).

'$solve_grammar'(M:Body, Observer, List, Rest) :-
    (   callable(Body)
    ->  '$dcg_goal'(Body, List, Rest, Goal),
        '$solve'(M:Goal, Observer)
    ;   call_dcg(M:Body, List, Rest)
    ).

solve(Goal, M, Cut, Observer) :-
    (   callable(Goal)
    ->  step(Goal, M, Cut, Observer)
    ;   call(M:Goal)
    ).

step(true, _, _, _) :-
    !.
step(!, _, Cut, _) :-
    !,
    '$cut'(Cut).
step($, _, Cut, _) :-
    !,
    '$cut'(Cut).
step((A, B), M, Cut, Observer) :-
    !,
    '$holds_level'(Cut),
    solve(A, M, Cut, Observer),
    (   A == ($)
    ->  '$claim'(M:B, '$solve'(M:B, Observer))
    ;   solve(B, M, Cut, Observer)
    ).
step((Either ; Or), M, Cut, Observer) :-
    !,
    '$holds_level'(Cut),
    (   nonvar(Either),
        Either = (If -> Then)
    ->  (   '$solve'(M:If, Observer)
        ->  solve(Then, M, Cut, Observer)
        ;   solve(Or, M, Cut, Observer)
        )
    ;   nonvar(Either),
        Either = (If *-> Then)
    ->  (   '$solve'(M:If, Observer)
        *-> solve(Then, M, Cut, Observer)
        ;   solve(Or, M, Cut, Observer)
        )
    ;   (   solve(Either, M, Cut, Observer)
        ;   solve(Or, M, Cut, Observer)
        )
    ).
step((If -> Then), M, Cut, Observer) :-
    !,
    '$holds_level'(Cut),
    (   '$solve'(M:If, Observer)
    ->  solve(Then, M, Cut, Observer)
    ).
step((If *-> Then), M, Cut, Observer) :-
    !,
    '$holds_level'(Cut),
    '$solve'(M:If, Observer),
    solve(Then, M, Cut, Observer).
step($(Goal), M, _, Observer) :-
    !,
    '$claim'(M:Goal, '$solve'(M:Goal, Observer)).
step(\+ Goal, M, _, Observer) :-
    !,
    \+ '$solve'(M:Goal, Observer).
step(Other:Goal, M, Cut, Observer) :-
    !,
    (   atom(Other)
    ->  solve(Goal, Other, Cut, Observer)
    ;   call(M:(Other:Goal))
    ).
step(Call, M, _, Observer) :-
    compound(Call),
    compound_name_arity(Call, call, _),
    compound_name_arguments(Call, call, [Closure|Extra]),
    strip_module(M:Closure, Home, Start),
    callable(Start),
    !,
    Start =.. Parts,
    append(Parts, Extra, All),
    Goal =.. All,
    '$solve'(Home:Goal, Observer).
step(Goal, M, _, Home:State) :-
    Home:observe(State, Goal, M).

% '$expand_call'(+Goal, +Module, +Kinds, +Observer) runs one call. Its clauses
% are interpreted if its kind is one of Kinds; if not, only the goals among its
% arguments are.
'$expand_call'(Goal, M, Kinds, Observer) :-
    '$goal_kind'(M:Goal, Kind),
    (   memberchk(Kind, Kinds)
    ->  '$meta_head'(M:Goal, Qualified),
        '$definition_module'(M:Goal, Home),
        strip_module(Qualified, _, Head),
        '$as_declared'(Home:Head, clauses(Head, Home, Observer))
    ;   '$meta_arguments'(M:Goal, Specs)
    ->  Goal =.. [Name|Arguments],
        observed(Specs, Arguments, M, Observer, Observed),
        Call =.. [Name|Observed],
        call(M:Call)
    ;   call(M:Goal)
    ).

clauses(Head, M, Observer) :-
    '$cut_level'(Cut),
    '$clause'(M:Head, Body),
    solve(Body, M, Cut, Observer).

observed([], [], _, _, []).
observed([Spec|Specs], [Argument|Arguments], M, Observer, [Result|Results]) :-
    argument(Spec, Argument, M, Observer, Result),
    observed(Specs, Arguments, M, Observer, Results).

argument(Spec, Argument, M, Observer, Result) :-
    (   \+ callable(Argument)
    ->  Result = Argument
    ;   Spec == (^),
        Argument = Variable^Goal
    ->  Result = Variable^Inner,
        argument(^, Goal, M, Observer, Inner)
    ;   Spec == (^),
        Argument = Other:Goal,
        atom(Other)
    ->  argument(^, Goal, Other, Observer, Result)
    ;   ( Spec == (^) ; integer(Spec), Spec =< 7 )
    ->  Result = '$interpreter':'$solve'(M:Argument, Observer)
    ;   Spec == (//)
    ->  Result = '$interpreter':'$solve_grammar'(M:Argument, Observer)
    ;   Result = Argument
    ).
