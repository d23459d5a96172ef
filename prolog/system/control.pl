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
%   succeeded without a choice point, failed, been cut or thrown an exception. A limit on
%   time or inferences waits until Setup or Cleanup has ended.

setup_call_cleanup(Setup, Goal, Cleanup) :-
    setup_call_catcher_cleanup(Setup, Goal, _, Cleanup).

%!  setup_call_catcher_cleanup(:Setup, :Goal, ?Catcher, :Cleanup) is nondet.
%
%   As setup_call_cleanup/3, but Cleanup runs only if Catcher unifies with what ended
%   Goal: exit, fail, !, exception(Ball) or external_exception(Ball).

setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    '$shield'(Shield),
    (   call(Setup)
    ->  strip_module(Cleanup, _, Plain),
        (   callable(Plain)
        ->  '$with_cleanup'(Goal, Catcher, Cleanup, Shield)
        ;   call(Cleanup)               % raises the error
        )
    ;   '$disarm'(Shield),
        fail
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
    Value is Seconds,
    (   Value > 0
    ->  '$alarm'(Alarm),
        '$arm_seconds'(Alarm, Value),
        once(Goal),
        '$disarm'(Alarm)
    ;   throw(time_limit_exceeded)
    ).

%!  call_with_inference_limit(:Goal, +Limit, -Result) is nondet.
%
%   Runs Goal, allowing Limit inferences for each solution. Result is ! for the last
%   solution, true for another, or inference_limit_exceeded.

call_with_inference_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit),
    '$alarm'(Alarm),
    catch(limited(Goal, Limit, Alarm, Outcome), inference_limit_exceeded, exceeded(Alarm, Outcome)),
    Result = Outcome.

limited(Goal, Limit, Alarm, Outcome) :-
    '$cut_level'(Before),
    '$arm_inferences'(Alarm, Limit),
    call(Goal),
    '$cut_level'(After),
    '$disarm'(Alarm),
    (   Before == After
    ->  Outcome = !
    ;   ( Outcome = true ; '$arm_inferences'(Alarm, Limit), fail )
    ).

exceeded(Alarm, inference_limit_exceeded) :-
    ( '$overtaken'(Alarm) -> '$rethrow'(inference_limit_exceeded) ; true ).

'$between_big'(Low, High, Value) :-
    (   Low == High
    ->  Value = Low
    ;   ( Value = Low ; Next is Low + 1, '$between_big'(Next, High, Value) )
    ).

'$warn_unknown'(Indicator) :-
    print_message(warning, error(existence_error(procedure, Indicator), Indicator)),
    fail.
