:- module('$control',
          [ setup_call_cleanup/3, setup_call_catcher_cleanup/4, call_cleanup/2, call_cleanup/3,
            call_with_time_limit/2, call_with_inference_limit/3,
            '$between_big'/3, '$warn_unknown'/1
          ]).

/** <module> Cleanup and limits

Running a goal with something that must follow it, or within a budget.
*/

:- meta_predicate
    setup_call_cleanup(0, 0, 0),
    setup_call_catcher_cleanup(0, 0, ?, 0),
    call_cleanup(0, 0),
    call_cleanup(0, ?, 0),
    call_with_time_limit(+, 0),
    call_with_inference_limit(0, +, -).

%!  setup_call_cleanup(:Setup, :Goal, :Cleanup) is nondet.
%
%   Runs Setup once, then Goal. Cleanup runs once as soon as Goal is over: it has
%   succeeded without a choice point, failed, been cut or thrown an exception.

setup_call_cleanup(Setup, Goal, Cleanup) :-
    setup_call_catcher_cleanup(Setup, Goal, _, Cleanup).

%!  setup_call_catcher_cleanup(:Setup, :Goal, ?Catcher, :Cleanup) is nondet.
%
%   As setup_call_cleanup/3, but Cleanup runs only if Catcher unifies with what ended
%   Goal: exit, fail, !, exception(Ball) or external_exception(Ball).

setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    once(Setup),
    strip_module(Cleanup, _, Plain),
    (   callable(Plain)
    ->  '$with_cleanup'(Goal, Catcher, Cleanup)
    ;   call(Cleanup)                   % raises the error
    ).

%!  call_cleanup(:Goal, :Cleanup) is nondet.
%!  call_cleanup(:Goal, ?Catcher, :Cleanup) is nondet.
%
%   As setup_call_cleanup/3 and setup_call_catcher_cleanup/4, with nothing to set up.

call_cleanup(Goal, Cleanup) :-
    setup_call_catcher_cleanup(true, Goal, _, Cleanup).

call_cleanup(Goal, Catcher, Cleanup) :-
    setup_call_catcher_cleanup(true, Goal, Catcher, Cleanup).

%!  call_with_time_limit(+Seconds, :Goal) is semidet.
%
%   Runs Goal once, and throws time_limit_exceeded if that takes longer than Seconds.

call_with_time_limit(Seconds, Goal) :-
    (   Seconds > 0
    ->  '$time_alarm'(Old, 1.0Inf),
        '$with_cleanup'(timed(Seconds, Goal), _, '$time_alarm'(Old))
    ;   throw(time_limit_exceeded)
    ).

timed(Seconds, Goal) :-
    Value is Seconds,
    '$time_alarm'(_, Value),
    once(Goal).

%!  call_with_inference_limit(:Goal, +Limit, -Result) is nondet.
%
%   Runs Goal, allowing Limit inferences for each solution. Result is ! for the last
%   solution, true for another, or inference_limit_exceeded.

call_with_inference_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit),
    '$inference_alarm'(Outer, none),
    (   catch(limited(Goal, Limit, Outer, Outcome), Ball, exceeded(Ball, Outer, Outcome))
    *-> Result = Outcome
    ;   '$inference_alarm'(_, Outer),
        fail
    ).

limited(Goal, Limit, Outer, Outcome) :-
    '$cut_level'(Before),
    start_counting(Limit, Outer),
    call(Goal),
    '$cut_level'(After),
    '$inference_alarm'(_, Outer),
    (   Before == After
    ->  Outcome = !
    ;   ( Outcome = true ; start_counting(Limit, Outer), fail )
    ).

start_counting(Limit, Outer) :-
    statistics(inferences, Now),
    End is Now + Limit + 1,
    ( Outer == none -> Alarm = End ; Alarm is min(End, Outer) ),
    '$inference_alarm'(_, Alarm).

exceeded(Ball, Outer, inference_limit_exceeded) :-
    '$inference_alarm'(_, Outer),
    ( Ball == inference_limit_exceeded -> true ; '$rethrow'(Ball) ).

'$between_big'(Low, High, Value) :-
    (   Low == High
    ->  Value = Low
    ;   ( Value = Low ; Next is Low + 1, '$between_big'(Next, High, Value) )
    ).

'$warn_unknown'(Indicator) :-
    print_message(warning, error(existence_error(procedure, Indicator), Indicator)),
    fail.
