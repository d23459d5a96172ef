% Backtraces, debug mode, coverage and the profiler.

:- meta_predicate in_debug_mode(0).

in_debug_mode(Goal) :- setup_call_cleanup(debug, once(Goal), nodebug).

thrown_frames(Goal, Property, Values) :-
    catch_with_backtrace(Goal, error(_, context(prolog_stack(Stack), _)), true),
    findall(Value, ( member(Frame, Stack), Wanted =.. [Property, Value], prolog_stack_frame_property(Frame, Wanted) ), Values).

outer(X) :- middle(X), nl.
middle(X) :- inner(X).
inner(X) :- _ is 1 // X.
down(0) :- !, inner(0), nl.
down(N) :- M is N - 1, down(M), nl.
guarded(X) :- setup_call_cleanup(true, catch(outer(X), other, true), true), nl.
here(Stack) :- get_prolog_backtrace(1, Stack), true(Stack).
true(_).
paused(X) :- shift(ball), inner(X), nl.
shifts :- shift(ball), true(_).
after_a_shift(X) :- reset(shifts, ball, _), inner(X).
resumes(Rest, X) :- call(Rest), inner(X).
resumes_deeper(Rest, X) :- resumes(Rest, X).
tidied(X) :- setup_call_cleanup(true, outer(X), catch(throw(aside), _, true)), nl.
looks_at(0, Stack) :- !, get_prolog_backtrace(9, Stack), true(_).
looks_at(N, Stack) :- M is N - 1, looks_at(M, Stack), true(_).
only(a) => true.
calls_only(X) :- only(X).
rule(X), X > 0 => inner(0).
rule(_) => true.

:- table path/2.
path(X, Y) :- step(X, Y).
path(X, Z) :- path(X, Y), step(Y, Z).
step(a, b).
step(b, a).

:- dynamic noted/1.
noted(1).
noted(2) :- fail.
noted(3).

spin(0) :- !.
spin(N) :- M is N - 1, spin(M).
naps :- spin(1000), sleep(0.2), spin(1000).
busy(Until) :- spin(20000), get_time(Now), ( Now < Until -> busy(Until) ; true ).

:- begin_tests(backtraces).

test(callers, Found == [system:(is)/2, inner/1, outer/1, thrown_frames/3]) :-
    thrown_frames(outer(0), predicate, Found).
test(through_handlers, Found == [system:(is)/2, inner/1, outer/1, guarded/1, thrown_frames/3]) :-
    thrown_frames(guarded(0), predicate, Found).
test(last_calls_and_arguments, Found == [inner(0), middle(0), outer(0)]) :-
    in_debug_mode(thrown_frames(outer(0), goal, [A, B, C|_])),
    Found = [A, B, C].
test(off_again, Found == []) :-
    in_debug_mode(true),
    thrown_frames(outer(0), goal, Found).
test(recursion_is_folded) :-
    catch_with_backtrace(down(5000), Error, true),
    message_to_string(Error, Text),
    once(sub_string(Text, _, _, _, "(5000 times)")),
    string_length(Text, Length),
    Length < 1000.
test(recursion_is_counted_in_debug_mode) :-
    in_debug_mode(catch_with_backtrace(down(5000), Error, true)),
    message_to_string(Error, Text),
    once(sub_string(Text, _, _, _, "... 4996 more calls")),
    once(sub_string(Text, _, _, _, "down(5000)")).
test(long_and_cyclic_arguments) :-
    numlist(1, 100000, Long),
    Cyclic = f(Cyclic, Long),
    in_debug_mode(thrown_frames(outer(Cyclic), goal, [Goal|_])),
    term_size(Goal, Size),
    Size < 200.
test(rules, Found == [inner(0), rule(1)]) :-
    in_debug_mode(thrown_frames(rule(1), goal, [A, B|_])),
    Found = [A, B].
test(a_catcher_of_the_plain_context, Culprit == system:atom_length/2) :-
    catch_with_backtrace(atom_length(_, _), error(_, context(system:Name/Arity, _)), true),
    Culprit = system:Name/Arity.
test(other_balls, throws(other)) :- catch_with_backtrace(throw(other), error(_, _), true).
test(current, Found == here/1) :-
    here([Frame]),
    prolog_stack_frame_property(Frame, predicate(Found)).
test(continuations, Found == inner(0)) :-
    in_debug_mode(( reset(paused(0), ball, Rest), thrown_frames(Rest, goal, [Found|_]) )).
test(calls_that_a_shift_left, Found == [inner(0), after_a_shift(0)]) :-
    in_debug_mode(thrown_frames(after_a_shift(0), goal, [A, B|_])),
    Found = [A, B].
test(callers_of_a_continuation, Found == [inner/1, resumes/2, resumes_deeper/2]) :-
    in_debug_mode(( reset(shifts, ball, Rest), thrown_frames(resumes_deeper(Rest, 0), goal, [A, B, C|_]) )),
    maplist(pi_head, Found, [A, B, C]).
test(resumed_clauses, Found == [inner/1, paused/1, resumes/2]) :-
    in_debug_mode(( reset(paused(0), ball, Rest), thrown_frames(resumes(Rest, 1), predicate, [_, A, B, C|_]) )),
    Found = [A, B, C].
test(no_rule_matches, Found == [only/1, calls_only/1]) :-
    in_debug_mode(thrown_frames(calls_only(b), predicate, [_, A, B|_])),
    Found = [A, B].
test(a_handler_that_catches, Found == [system:(is)/2, inner/1, outer/1, tidied/1, thrown_frames/3]) :-
    thrown_frames(tidied(0), predicate, Found).
test(a_deep_stack_is_not_walked_to_its_end) :-
    looks_at(3000, Stack),
    with_output_to(string(Text), print_prolog_backtrace(current_output, Stack)),
    sub_string(Text, _, _, 0, "times)\n  ... and more calls\n").
test(tables, Ends == [a, b]) :-
    abolish_all_tables,
    in_debug_mode(setof(Y, path(a, Y), Ends)).

:- end_tests(backtraces).

counts(Goal, Predicate, Counts) :-
    coverage(Goal, [silent(true), clauses(Clauses)]),
    findall(Ran-Succeeded, member(clause(_, _, user:Predicate, Ran, Succeeded), Clauses), Counts).

:- begin_tests(coverage).

test(static, Counts == [1-1, 3-3]) :- counts(spin(3), spin/1, Counts).
test(dynamic, Counts == [1-1, 1-0, 0-0]) :- counts(( noted(1), \+ noted(2) ), noted/1, Counts).
test(rules, Counts == [0-0, 1-1]) :- counts(rule(0), rule/1, Counts).
test(starts_afresh, Counts == [0-0, 0-0]) :- counts(spin(3), _, _), counts(true, spin/1, Counts).
test(fails_and_stops, Counts == [1-1, 0-0]) :- \+ coverage(fail, [silent(true)]), counts(spin(0), spin/1, Counts).
test(nested, error(permission_error(start, coverage, _))) :- coverage(coverage(true), [silent(true)]).
test(unknown_option, error(domain_error(coverage_option, annotate(true)))) :- coverage(true, [annotate(true)]).
test(lcov) :-
    coverage(spin(2), [silent(true), lcov('lcov.info')]),
    read_file_to_string('lcov.info', Text, []),
    split_string(Text, "\n", "", Lines),
    subset(["FNDA:3,spin/1", "FNDA:0,naps/0", "end_of_record"], Lines).

:- end_tests(coverage).

:- begin_tests(profile).

test(built_ins_are_timed) :-
    with_output_to(string(_), profile(naps, [folded('stacks.txt')])),
    profile_data(Rows),
    memberchk(time(sleep/1, Own, _), Rows),
    Own >= 0.1,
    read_file_to_string('stacks.txt', Text, []),
    once(sub_string(Text, _, _, _, "naps/0;sleep/1 ")).
test(clauses_are_timed, [condition(current_prolog_flag('$gc_stress', false)), Name == spin/1]) :-
    get_time(Now),
    Until is Now + 0.3,
    with_output_to(string(_), profile(busy(Until))),
    profile_data([time(Name, _, _)|_]).
test(work_for_several_cores_is_seen, [condition(current_prolog_flag('$gc_stress', false))]) :-
    get_time(Now),
    Until is Now + 0.2,
    with_output_to(string(_), profile(concurrent_maplist(busy, [Until, Until]))),
    profile_data(Rows),
    memberchk(time(spin/1, _, _), Rows).
test(stops_after_an_error) :-
    with_output_to(string(_), ( catch(profile(throw(out)), out, true), profile(true) )).
test(unknown_option, error(domain_error(profile_option, time(cpu)))) :- profile(true, [time(cpu)]).

:- end_tests(profile).
