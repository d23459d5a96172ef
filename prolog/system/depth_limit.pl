% A limit on the depth of recursion.
%
% A static predicate runs as a compiled copy that counts, and the rest is interpreted.

:- module('$depth_limit', [call_with_depth_limit/3]).

:- meta_predicate call_with_depth_limit(0, +, -).

%!  call_with_depth_limit(:Goal, +Limit, -Result) is nondet.
%
%   Runs Goal, but lets every call deeper than Limit fail. Result is the deepest
%   level that was reached on the way to each answer. If Goal fails after it met
%   the limit, Result is depth_limit_exceeded.
%
%       ?- call_with_depth_limit(true, 10, Result).
%       Result = 1.

call_with_depth_limit(M:Goal, Limit, Result) :-
    ( integer(Limit) -> true ; must_be(integer, Limit) ),
    (   nb_current('$depth', Outer)
    ->  true
    ;   Outer = none
    ),
    % Not in the observer, because a lambda would copy that.
    State = depth(Limit, 1),
    b_setval('$depth', State),
    (   '$cut_level'(Before),
        (   callable(Goal), Limit >= 1, '$counted_goal'(M:Goal, 1, State, Counted)
        ->  call(Counted)
        ;   is_control(Goal)
        ->  interpret(Goal, M, 2)
        ;   interpret(Goal, M, 1)
        ),
        '$cut_level'(After),
        arg(2, State, Deepest),
        nb_setarg(2, State, 1),
        (   Before == After
        ->  !
        ;   true
        ),
        Outcome = Deepest
    ;   arg(2, State, Deepest),
        Deepest > Limit,
        Outcome = depth_limit_exceeded
    ),
    b_setval('$depth', Outer),
    Result = Outcome.

% SWI-Prolog runs these as the body of a clause, one level down.
is_control((_, _)).
is_control((_ ; _)).
is_control((_ -> _)).
is_control(\+ _).

interpret(Goal, M, Depth) :-
    '$solve'(M:Goal, '$depth_limit':Depth).

observe(Depth, Goal, M) :-
    (   is_free(Goal)
    ->  call(M:Goal)
    ;   b_getval('$depth', State),
        '$reach_depth'(Depth, State),
        (   '$counted_goal'(M:Goal, Depth, State, Counted)
        ->  call(Counted)
        ;   expand(Goal, M, Depth)
        )
    ).

expand(Goal, M, Depth) :-
    Deeper is Depth + 1,
    '$expand_call'(Goal, M, [program, library], '$depth_limit':Deeper).

% As expand/3, for a plain predicate of M.
by_clauses(Head, M, Depth) :-
    Deeper is Depth + 1,
    '$interpreter':clauses(Head, M, '$depth_limit':Deeper).

is_free(_ = _).
is_free(fail).
is_free(false).
