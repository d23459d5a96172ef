% A limit on the depth of recursion.

:- module('$depth_limit', [call_with_depth_limit/3]).

:- meta_predicate call_with_depth_limit(0, +, -).

%!  call_with_depth_limit(:Goal, +Limit, -Result) is nondet.
%
%   Runs Goal, but lets every call deeper than Limit fail. Result is the deepest
%   level that was reached on the way to each answer. If Goal fails after it met
%   the limit, Result is depth_limit_exceeded. Goal is interpreted, and so slow.
%
%       ?- call_with_depth_limit(true, 10, Result).
%       Result = 1.

call_with_depth_limit(M:Goal, Limit, Result) :-
    must_be(integer, Limit),
    (   nb_current('$depth', Outer)
    ->  true
    ;   Outer = none
    ),
    % Not in the observer, because a lambda would copy that.
    State = depth(Limit, 1),
    b_setval('$depth', State),
    (   is_control(Goal)
    ->  First = 2
    ;   First = 1
    ),
    (   call_cleanup('$solve'(M:Goal, '$depth_limit':First), Finished = true),
        arg(2, State, Deepest),
        nb_setarg(2, State, 1),
        (   Finished == true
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

observe(Depth, Goal, M) :-
    (   is_free(Goal)
    ->  call(M:Goal)
    ;   b_getval('$depth', State),
        State = depth(Limit, Deepest),
        (   Depth > Deepest
        ->  nb_setarg(2, State, Depth)
        ;   true
        ),
        Depth =< Limit,
        Deeper is Depth + 1,
        '$expand_call'(Goal, M, [program, library], '$depth_limit':Deeper)
    ).

is_free(_ = _).
is_free(fail).
is_free(false).
