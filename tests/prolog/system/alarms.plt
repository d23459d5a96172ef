:- use_module(library(time)).
:- begin_tests(alarms).

:- dynamic rang/1.

ring(What) :- assertz(rang(What)).

rings(Rings) :- findall(What, retract(rang(What)), Rings).

recur :- recur.

ends(Goal) :-
    catch((alarm(0.01, throw(late), _, [remove(true)]), Goal), late, true).

test(ends_any_loop) :-
    ends(recur), ends((repeat, fail)), ends((between(1, inf, _), fail)), ends(sleep(100)),
    ends((repeat, setup_call_cleanup(true, true, true), fail)).

test(in_order_of_time, Rings == [a, b, c]) :-
    get_time(Now),
    forall(member(Ago-What, [1-c, 3-a, 2-b]),
           ( Stamp is Now - Ago, alarm_at(Stamp, ring(What), Id, [install(false), remove(true)]),
             assertz(rang(id(Id))) )),
    findall(Id, retract(rang(id(Id))), Ids),
    setup_call_cleanup(maplist(install_alarm, Ids), sleep(0), true),
    rings(Rings).

test(sleep_goes_on, Rings == [a]) :-
    get_time(Start),
    alarm(0.01, ring(a), _, [remove(true)]),
    sleep(0.1),
    get_time(End),
    End - Start >= 0.09,
    rings(Rings).

test(failure_and_bindings_stay_inside, Xs == [1, 2, 3]) :-
    findall(X, ( member(X, [1, 2, 3]),
                 alarm(0, (Y = 1 ; fail), _, [remove(true)]), alarm(0, fail, _, [remove(true)]),
                 sleep(0), var(Y) ), Xs).

test(waits_for_setup_and_cleanup, Rings == [setup, first, cleanup, second]) :-
    setup_call_cleanup(( alarm(0, ring(first), _, [remove(true)]), sleep(0.02), ring(setup) ),
                       sleep(0),
                       ( alarm(0, ring(second), _, [remove(true)]), sleep(0.02), ring(cleanup) )),
    sleep(0),
    rings(Rings).

test(one_handler_at_a_time, Rings == [outer, inner]) :-
    alarm(0, ( alarm(0, ring(inner), _, [remove(true)]), sleep(0.02), ring(outer) ), _, [remove(true)]),
    sleep(0),
    rings(Rings).

test(life_of_an_alarm, Rings == [a]) :-
    alarm(1000, ring(a), Id, [install(false)]),
    \+ current_alarm(_, _, Id, _),
    install_alarm(Id),
    current_alarm(Stamp, ring(a), Id, scheduled),
    get_time(Now), Stamp > Now + 900,
    uninstall_alarm(Id),
    install_alarm(Id, 0), sleep(0),
    current_alarm(_, _, Id, done),
    remove_alarm(Id),
    \+ current_alarm(_, _, _, _),
    rings(Rings).

test(removed_never_fires, Rings == []) :-
    setup_call_cleanup(( alarm(0, ring(a), Id), remove_alarm(Id) ), sleep(0.02), true),
    rings(Rings).

:- table step/1, aside/1.

% Its length varies, so that handlers start at every point of a tabled call.
step(N) :- Size is N mod 7, forall(between(1, Size, _), count_down(Size)).

count_down(N) :- ( N > 0 -> Less is N - 1, count_down(Less) ; true ).

aside(N) :- between(1, 3, N).

tick :- forall(aside(_), true), alarm(0.0001, tick, _, [remove(true)]).

test(a_handler_may_use_tables,
     [condition(current_prolog_flag('$gc_stress', false)), Count == 20000]) :-
    setup_call_cleanup(tick,
                       aggregate_all(count, ( between(1, 20000, N), step(N) ), Count),
                       forall(current_alarm(_, tick, Id, _), remove_alarm(Id))).

test(ends_the_wait_for_a_lock) :-
    tmp_file(lock, File),
    setup_call_cleanup(open(File, write, Out, [lock(write)]),
                       ends(( open(File, write, _, [lock(write)]), fail )),
                       close(Out)).

test(far_off) :- alarm(1.0e300, true, A), Never is inf, alarm_at(Never, true, B), maplist(remove_alarm, [A, B]).

test(bad_time, error(type_error(number, soon))) :- alarm(soon, true, _).
test(bad_goal, error(instantiation_error)) :- alarm(1, _, _).
test(bad_id, error(type_error(alarm, a))) :- remove_alarm(a).
test(removed_twice, error(domain_error(alarm, _))) :- alarm(9, true, Id), remove_alarm(Id), remove_alarm(Id).
test(installed_twice, error(permission_error(install, alarm, _))) :-
    setup_call_cleanup(alarm(9, true, Id), install_alarm(Id), remove_alarm(Id)).

:- end_tests(alarms).
