:- begin_tests(continuations).

count_down(0) :- !.
count_down(N) :- shift(N), M is N - 1, count_down(M).

shifted(Goal, Balls) :-
    reset(Goal, Ball, Rest),
    ( Rest == 0 -> Balls = [] ; Balls = [Ball|More], shifted(Rest, More) ).

test(no_shift, Rest == 0) :- reset(true, _, Rest).
test(generator, Balls == [3, 2, 1]) :- shifted(count_down(3), Balls).
test(continuation_runs_twice, all(Y == [2, 3])) :-
    reset((shift(X), Y is X + 1), X, Rest), member(X, [1, 2]), call(Rest).
test(backtracks_into_goal, all(Ball == [a, b])) :- reset((member(X, [a, b]), shift(X)), Ball, _).
test(ball_chooses_reset, Ball == outer(1)) :- reset(reset(shift(outer(1)), inner(_), _), Ball, _).
test(through_catch, all(Balls == [[a, b]])) :- shifted(catch((shift(a), shift(b)), _, true), Balls).
test(without_reset, error(existence_error(_, a))) :- shift(a).
test(without_reset_reaches_nearest_catch, Caught == inner) :-
    catch(catch(shift(a), _, Caught = inner), _, Caught = outer).
test(without_reset_runs_cleanup, X == cleaned) :-
    catch(setup_call_cleanup(true, shift(a), nb_setval(unshifted, cleaned)), _, true),
    nb_getval(unshifted, X).
test(out_of_findall, error(existence_error(_, a))) :- reset(findall(x, shift(a), _), _, _).

:- end_tests(continuations).

:- begin_tests(cleanup).

:- dynamic event/1.

events(Goal, Events) :-
    retractall(event(_)),
    ignore(catch(Goal, _, true)),
    findall(Event, event(Event), Events).

note(Event) :- assertz(event(Event)).

guarded(Goal) :- setup_call_cleanup(note(setup), Goal, note(cleanup)).

test(on_exit, E == [setup, cleanup, after]) :- events((guarded(true), note(after)), E).
test(on_failure, E == [setup, cleanup]) :- events(guarded(fail), E).
test(on_error, E == [setup, cleanup]) :- events(guarded(throw(up)), E).
test(on_cut, E == [setup, after, cleanup]) :- events((guarded(member(_, [1, 2])), note(after)), E).
test(on_later_error, E == [setup, cleanup]) :- events((guarded(member(_, [1, 2])), throw(up)), E).
test(not_if_setup_fails, E == []) :- events(setup_call_cleanup(fail, true, note(cleanup)), E).
test(innermost_first, E == [inner, outer]) :-
    events(call_cleanup(call_cleanup(member(_, [1, 2]), note(inner)), note(outer)), E).
test(first_error_wins, throws(goal)) :- setup_call_cleanup(true, throw(goal), throw(cleanup)).
test(failure_of_cleanup_is_ignored, X == 1) :- setup_call_cleanup(true, X = 1, fail).

:- end_tests(cleanup).

:- begin_tests(bounded_calls).

forever :- forever.

nested(0) :- !.
nested(N) :- M is N - 1, nested(M), true.

test(depth_exceeded, R == depth_limit_exceeded) :- call_with_depth_limit(nested(50), 10, R).
test(depth_reached) :- once(call_with_depth_limit(nested(5), 100, R)), integer(R).
test(depth_of_failure, fail) :- call_with_depth_limit(fail, 10, _).
test(inferences_exceeded, R == inference_limit_exceeded) :- call_with_inference_limit(forever, 1000, R).
test(inferences_suffice, all(R == [true, !])) :- call_with_inference_limit(member(_, [a, b]), 1000, R).
test(time_exceeded) :-
    catch(call_with_time_limit(0.05, forever), Ball, true), functor(Ball, time_limit_exceeded, _).
test(time_suffices, X == a) :- call_with_time_limit(60, member(X, [a, b])).

:- end_tests(bounded_calls).

:- begin_tests(single_sided_rules).

size([], N) => N = 0.
size([_|T], N) => size(T, M), N is M + 1.

sign_of(X, S), X < 0 => S = negative.
sign_of(_, S) => S = other.

test(matches, N == 2) :- size([a, b], N).
test(does_not_bind, error(existence_error(matching_rule, _))) :- size(_, _).
test(guard, [A, B] == [negative, other]) :- sign_of(-1, A), sign_of(1, B).
test(commits, fail) :- sign_of(-1, other).

:- end_tests(single_sided_rules).
