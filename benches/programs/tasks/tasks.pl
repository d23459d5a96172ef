% Each job prints the seconds that it took by the wall clock, since SWI-Prolog's threads wait for each other.

timed(Goal) :-
    get_time(Start),
    call(Goal),
    get_time(End),
    Seconds is End - Start,
    writeln(Seconds).

answers(Count) :-
    engine_create(X, between(1, inf, X), Engine),
    timed(forall(between(1, Count, _), engine_next(Engine, _))).

round_trips(Count) :-
    thread_create(echo, Thread),
    timed(forall(between(1, Count, N),
                 ( thread_send_message(Thread, ping(N)), thread_get_message(pong(N)) ))),
    thread_send_message(Thread, stop),
    thread_join(Thread).

echo :-
    thread_get_message(Message),
    (   Message = ping(N) -> thread_send_message(main, pong(N)), echo ; true ).

fib(0, 0) :- !.
fib(1, 1) :- !.
fib(N, F) :- A is N - 1, B is N - 2, fib(A, FA), fib(B, FB), F is FA + FB.

mapped(Cores) :-
    set_prolog_flag(cpu_count, Cores),
    findall(30, between(1, 64, _), Ns),
    timed(concurrent_maplist(fib, Ns, _)).
