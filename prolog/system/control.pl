:- module('$control',
          [ setup_call_cleanup/3, setup_call_catcher_cleanup/4, call_cleanup/2, call_cleanup/3,
            sig_atomic/1, call_with_time_limit/2, call_with_inference_limit/3,
            '$between_big'/3, '$lengths'/3, '$unknown'/2, '$unknown_global'/2
          ]).

/** <module> Cleanup and limits

Running a goal with something that must follow it, or within a budget.
*/

:- meta_predicate
    setup_call_cleanup(0, 0, 0),
    setup_call_catcher_cleanup(0, 0, ?, 0),
    call_cleanup(0, 0),
    call_cleanup(0, ?, 0),
    sig_atomic(0),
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

%!  sig_atomic(:Goal) is semidet.
%
%   Runs Goal once, while alarms, signals and the program's own limits wait.

sig_atomic(Goal) :-
    setup_call_cleanup(Goal, true, true).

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

% Each longer list keeps the cells of the last. A constraint on List may bind more than one.
'$lengths'(List, Before, Length) :-
    (   var(List)
    ->  (   List = [],
            Length = Before
        ;   List = [_|Rest],
            Next is Before + 1,
            '$lengths'(Rest, Next, Length)
        )
    ;   length(List, More),
        Length is Before + More
    ).

% A call of an undefined predicate, when there is the hook exception/3 or a warning to give.
'$unknown'(M:Goal, Indicator) :-
    Error = error(existence_error(procedure, Indicator), Indicator),
    repair(undefined_predicate, Indicator, Action),
    (   Action == retry,
        predicate_property(M:Goal, defined)
    ->  call(M:Goal)
    ;   Action \== fail,
        '$unknown_flag'(M, Unknown),
        (   Unknown == error
        ->  throw(Error)
        ;   Unknown == warning,
            print_message(warning, Error),
            fail
        )
    ).

'$unknown_global'(Name, Value) :-
    repair(undefined_global_variable, Name, Action),
    (   Action == retry,
        nb_current(Name, Found)
    ->  Value = Found
    ;   Action \== fail,
        throw(error(existence_error(variable, Name), context(system:nb_getval/2, _)))
    ).

% The hook is not asked about what goes wrong inside it.
repair(Problem, Culprit, Action) :-
    (   \+ nb_current('$repairing', true),
        predicate_property(user:exception(_, _, _), defined),
        b_setval('$repairing', true),
        user:exception(Problem, Culprit, Asked)
    ->  b_setval('$repairing', false),
        Action = Asked
    ;   Action = error
    ).
