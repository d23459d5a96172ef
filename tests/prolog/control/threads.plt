:- dynamic noted/1, counter/1, stock/1.
:- thread_local mine/1.
:- table mine_tabled/1.

mine_tabled(X) :- mine(X).

ending(Goal, Status) :- thread_create(Goal, Thread), thread_join(Thread, Status).

together(Goals) :- maplist(thread_create, Goals, Threads), maplist(thread_join, Threads).

spin :- spin.

square(X, Y) :- Y is X * X.

named(X, Name-"text"-1.5) :- atom_concat(made_on_a_core_, X, Name).

sometimes_loud(X, X) :- ( X mod 7 =:= 0 -> write(X), write(' ') ; true ).

bump(State, _) :- arg(1, State, N), M is N + 1, nb_setarg(1, State, M).

put_first(State, X) :- nb_setarg(1, State, X).

set_first(State, X) :- setarg(1, State, X).

read_global(Name, _, Value) :- b_getval(Name, Value).

:- begin_tests(threads).

test(endings, Ss == [true, false, exception(a), exited(b), exception('$aborted')]) :-
    maplist(ending, [true, fail, throw(a), catch(thread_exit(b), _, true), abort], Ss).
test(join_error, error(thread_error(_, false))) :- thread_create(fail, T), thread_join(T).
test(join_twice, error(existence_error(thread, _))) :-
    thread_create(true, T), thread_join(T), thread_join(T).
test(join_self, error(permission_error(join, thread, main))) :- thread_join(main, _).
test(alias, Me == worker) :-
    thread_create(( thread_self(X), thread_exit(X) ), _, [alias(worker)]), thread_join(worker, exited(Me)).
test(at_exit, Notes == [first, second]) :-
    thread_create(thread_at_exit(thread_send_message(main, second)), T,
                  [at_exit(thread_send_message(main, first))]),
    thread_join(T), Notes = [_, _], maplist(thread_get_message, Notes).
test(detached) :-
    thread_create(thread_send_message(main, gone), T, [detached(true)]), thread_get_message(gone),
    repeat, \+ is_thread(T), !.
test(busy_threads_take_turns) :-
    thread_create(( repeat, noted(go), ! ), T), sleep(0), assertz(user:noted(go)), thread_join(T).
test(signal, [forall(member(Goal, [spin, sleep(1000), thread_get_message(_),
                                   ( engine_create(_, spin, E), engine_next(E, _) )])),
              S == exception(stop)]) :-
    thread_create(Goal, T), sleep(0), thread_signal(T, throw(stop)), thread_join(T, S).
test(own_alarm, S == exception(ring)) :- ending(( alarm(0.01, throw(ring), _), spin ), S).
test(alarms_end_with_their_owner, fail) :-
    ending(alarm(1000, left_behind, _), true),
    engine_create(_, alarm(1000, left_behind, _, [install(true)]), E), engine_next(E, _),
    current_alarm(_, _:left_behind, _, _).
test(own_inferences, R == !) :-
    thread_create(spin, T), call_with_inference_limit(sleep(0.02), 500, R),
    thread_signal(T, abort), thread_join(T, _).
test(local, Xs-Ys == [main]-[other]) :-
    assertz(user:mine(main)), mine_tabled(_),
    ending(( assertz(user:mine(other)), findall(X, mine_tabled(X), L), thread_exit(L) ), exited(Ys)),
    findall(X, mine_tabled(X), Xs).
test(abolish_is_local, Xs == [kept]) :-
    retractall(user:mine(_)), assertz(user:mine(kept)),
    ending(( assertz(user:mine(own)), abolish(user:mine/1), \+ mine(_) ), true), findall(X, mine(X), Xs).
test(flag_is_atomic, N == 9000) :-
    Goal = forall(between(1, 3000, _), flag(shared, X, X + 1)), together([Goal, Goal, Goal]),
    flag(shared, N, 0).
test(wait) :-
    thread_create(thread_wait(noted(ready), []), T), sleep(0), assertz(user:noted(ready)), thread_join(T),
    \+ thread_wait(fail, [timeout(0.01)]).
test(transactions_are_isolated, Seen-After == [old]-[old, theirs]) :-
    assertz(user:stock(old)),
    thread_create(snapshot(( retract(user:stock(old)), assertz(user:stock(new)), thread_send_message(main, half),
                             thread_get_message(on), \+ stock(old), stock(new), retract(user:stock(theirs)) )), T),
    thread_get_message(half), findall(X, stock(X), Seen), assertz(user:stock(theirs)),
    thread_send_message(T, on), thread_join(T), findall(X, stock(X), After).
test(deadlock) :-
    thread_create(with_mutex(gate, thread_get_message(_)), _, [alias(holder)]), sleep(0),
    catch(mutex_lock(gate), error(deadlock, context(_, Words)), true),
    Words == 'main waits for the mutex gate, which holder holds; holder waits for a message in holder',
    thread_send_message(holder, go), thread_join(holder).
test(pipe, [condition(current_prolog_flag(unix, true)), Line == "hello"]) :-
    process_create(path(cat), [], [stdin(pipe(Out)), stdout(pipe(In))]),
    thread_create(( read_line_to_string(In, L), close(In), thread_exit(L) ), T), sleep(0),
    format(Out, "hello~n", []), close(Out), thread_join(T, exited(Line)).
test(shell, [condition(current_prolog_flag(unix, true)), S == 3]) :-
    thread_create(( sleep(0.01), open(signpost, write, Out), close(Out) ), T),
    shell('until [ -e signpost ]; do sleep 0.01; done; rm signpost; exit 3', S), thread_join(T).

:- end_tests(threads).

:- begin_tests(queues_and_mutexes).

test(selective, [X, Y] == [2, a(1)]) :-
    message_queue_create(Q), maplist(thread_send_message(Q), [a(1), b(2)]),
    thread_get_message(Q, b(X)), thread_peek_message(Q, Y), message_queue_property(Q, size(1)).
test(constrained, [X, Y] == [2, 1]) :-
    message_queue_create(Q), maplist(thread_send_message(Q), [1, 2]),
    dif(X, 1), thread_get_message(Q, X), thread_get_message(Q, Y).
test(timeout, fail) :- thread_get_message(main, never, [timeout(0.01)]).
test(time_limit, throws(time_limit_exceeded)) :- call_with_time_limit(0.01, thread_get_message(never)).
test(full, Xs == [1, 2, 3]) :-
    message_queue_create(Q, [max_size(1)]), thread_send_message(Q, 1),
    \+ thread_send_message(Q, 0, [timeout(0)]),
    thread_create(maplist(thread_send_message(Q), [2, 3]), T),
    Xs = [_, _, _], maplist(thread_get_message(Q), Xs), thread_join(T).
test(destroyed, S = exception(error(existence_error(message_queue, _), _))) :-
    message_queue_create(Q), thread_create(thread_get_message(Q, _), T), sleep(0),
    message_queue_destroy(Q), thread_join(T, S).
test(exclusion, N == 60) :-
    assertz(user:counter(0)),
    Goal = forall(between(1, 20, _),
                  with_mutex(count, ( retract(user:counter(A)), sleep(0), B is A + 1, assertz(user:counter(B)) ))),
    together([Goal, Goal, Goal]), counter(N).
test(one_message_wakes_one_worker, Waiting == 4) :-
    message_queue_create(Q), length(Ts, 5), maplist(thread_create(thread_get_message(Q, job)), Ts), sleep(0.001),
    thread_send_message(Q, job), message_queue_property(Q, waiting(Waiting)),
    forall(between(1, 4, _), thread_send_message(Q, job)), maplist(thread_join, Ts).
test(message_passes_to_the_one_who_wants_it) :-
    message_queue_create(Q),
    findall(N-T, ( between(1, 4, N), thread_create(thread_get_message(Q, N), T) ), Pairs), sleep(0),
    reverse(Pairs, Reversed), forall(member(N-T, Reversed), ( thread_send_message(Q, N), thread_join(T) )).
test(mutex_passes_over_a_thread_that_gives_up) :-
    mutex_lock(passed), maplist(thread_create(with_mutex(passed, true)), [First, Second]), sleep(0),
    thread_signal(First, abort), thread_create(with_mutex(passed, true), Third), sleep(0),
    sig_atomic(( mutex_unlock(passed), catch(thread_signal(Second, abort), _, true) )),
    thread_join(Third), thread_join(First, _), thread_join(Second, _).
test(trylock, S == false) :- with_mutex(held, ending(mutex_trylock(held), S)).
test(freed_by_ending) :- ending(mutex_lock(left), true), mutex_trylock(left), mutex_unlock(left).

:- end_tests(queues_and_mutexes).

:- begin_tests(cores).

test(as_maplist, [forall(member(Goal, [square, named, [X, Y]>>succ(X, Y)])), Ys == Expected]) :-
    numlist(1, 100, Xs), concurrent_maplist(Goal, Xs, Ys), maplist(Goal, Xs, Expected).
test(failure, fail) :- numlist(1, 100, Xs), concurrent_maplist(\==(77), Xs).
test(error, error(type_error(evaluable, a/0))) :- concurrent_maplist(square, [1, 2, a], _).
test(output_in_order, Text == "7 14 21 28 35 42 49 ") :-
    numlist(1, 50, Xs), with_output_to(string(Text), concurrent_maplist(sometimes_loud, Xs, _)).
test(assertions, Xs == [1, 2, 3]) :-
    concurrent_forall(between(1, 3, X), assertz(user:noted(n(X)))), findall(X, noted(n(X)), Xs).
test(assignments, State == count(3)) :-
    State = count(_), nb_setarg(1, State, 0), concurrent_maplist(bump(State), [a, b, c]).
test(assignment_to_a_free_argument, State == last(c)) :-
    functor(State, last, 1), \+ \+ concurrent_maplist(put_first(State), [a, b, c]).
test(undoable_assignment_to_a_free_argument, State == last(c)) :-
    State = last(_), concurrent_maplist(set_first(State), [a, b, c]).
test(global_changed_in_place, Xs == [s(1), s(1)]) :-
    nb_setval(in_place, s(0)), nb_getval(in_place, S), setarg(1, S, 1),
    concurrent_maplist(read_global(in_place), [a, b], Xs), nb_delete(in_place).
test(global_set_by_an_earlier_goal, [X, Y] == [new, new]) :-
    nb_setval(earlier, old),
    concurrent_maplist(call, [b_setval(earlier, new), b_getval(earlier, X), b_getval(earlier, Y)]).
test(signals_are_intercepted, Xs == [a, b]) :-
    intercept_all(X, concurrent_maplist(send_silent_signal, [a, b]), X, Xs).
test(assignments_in_the_generator, State == count(3)) :-
    duplicate_term(count(0), State), concurrent_forall(( between(1, 3, X), bump(State, X) ), X > 0).
test(assignments_to_what_is_generated, States == [count(1), count(6)]) :-
    duplicate_term([count(0), count(5)], States), concurrent_forall(member(S, States), bump(S, _)).
test(each_answer_is_tested_once, [forall(member(Loud, [1, 8192, 8193, 9000])), State == count(1)]) :-
    duplicate_term(count(0), State),
    concurrent_forall(between(1, 9000, X), ( X =:= Loud -> bump(State, X) ; true )).
test(generator_may_wait, fail) :- concurrent_forall(( true ; thread_get_message(never) ), fail).
test(failure_stops_the_others, fail) :- concurrent(2, [spin, fail], []).
test(more_workers_than_cores, fail) :-
    current_prolog_flag(cpu_count, Cores),
    findall(spin, between(0, Cores, _), Endless),
    append(Endless, [fail], Goals),
    call_with_time_limit(60, concurrent(1000, Goals, [])).
test(goals_that_take_turns, Sums == [45000150000, 45000150000, 45000150000]) :-
    findall(Sum-aggregate_all(sum(X), between(1, 300_000, X), Sum), between(1, 3, _), Pairs),
    pairs_keys_values(Pairs, Sums, Goals),
    concurrent(3, Goals, [threads(2)]).
test(more_entrants_than_cores, X == 1) :-
    current_prolog_flag(cpu_count, Cores),
    findall(spin, between(0, Cores, _), Endless),
    append(Endless, [X = 1], Goals),
    first_solution(X, Goals, []).
test(workers_change_only_their_own, State-Value == count(0)-old) :-
    duplicate_term(count(0), State), nb_setval(callers, old),
    concurrent(2, [true, ( nb_setarg(1, State, 1), nb_setval(callers, new) )], []),
    nb_getval(callers, Value), nb_delete(callers).
test(workers_see_only_their_own, X == none) :-
    thread_local(user:callers/0), assertz(user:callers), nb_setval(callers, old),
    Blind = ( \+ nb_current(callers, _), \+ callers ),
    copy_term(Blind, Too),
    concurrent(2, [Blind, Too], []),
    first_solution(X, [( Blind -> X = none ; X = seen ), spin], []),
    nb_delete(callers).
test(goals_may_poll) :- concurrent(2, [( repeat, noted(polled) ), assertz(user:noted(polled))], []).
test(goal_ends_its_thread, fail) :- concurrent(2, [thread_exit(gone), sleep(0)], []).
test(shared_variables, Y == bound) :-
    concurrent_maplist(call, [X = 1, ( var(X) -> Y = free ; Y = bound )]).
test(seed, Xs == Ys) :-
    set_random(seed(1)), concurrent_maplist(random_between(1), [999, 999, 999], Xs),
    set_random(seed(1)), maplist(random_between(1), [999, 999, 999], Ys).
test(forall_fails, fail) :- concurrent_forall(between(1, inf, X), X < 30).
test(time_limit, throws(time_limit_exceeded)) :-
    call_with_time_limit(0.02, concurrent_maplist(call, [spin, spin])).
test(goals_may_wait, X == ping) :-
    message_queue_create(Q), concurrent(2, [thread_get_message(Q, X), thread_send_message(Q, ping)], []).
test(first_solution, X == 1) :- first_solution(X, [spin, X = 1], []).
test(first_that_succeeds, X == 1) :-
    first_solution(X, [fail, throw(a), spin, X = 1], [on_fail(continue), on_error(continue)]).

test(shift_leaves_no_mutex_locked, Status == unlocked) :-
    catch(reset(with_mutex(shifted, shift(out)), out, _), error(existence_error(_, _), _), true),
    mutex_property(shifted, status(Status)).

:- end_tests(cores).
