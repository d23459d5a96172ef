% Threads, message queues and mutexes. Threads take turns on one core, and share the database.

:- module('$threads',
          [ thread_create/2, thread_create/3, thread_join/1, thread_join/2, thread_detach/1,
            thread_self/1, thread_exit/1, thread_at_exit/1, (thread_initialization)/1,
            thread_signal/2, thread_property/2, thread_statistics/3, is_thread/1, thread_idle/2,
            thread_wait/2, thread_update/2, threads/0,
            thread_send_message/2, thread_send_message/3, thread_get_message/1,
            thread_get_message/2, thread_get_message/3, thread_peek_message/1,
            thread_peek_message/2, message_queue_create/1, message_queue_create/2,
            message_queue_destroy/1, message_queue_property/2, message_queue_set/2,
            with_mutex/2, mutex_create/1, mutex_create/2, mutex_destroy/1, mutex_lock/1,
            mutex_trylock/1, mutex_unlock/1, mutex_unlock_all/0, mutex_property/2
          ]).

:- meta_predicate
    thread_create(0, ?), thread_create(0, ?, :), thread_at_exit(0), thread_initialization(0),
    thread_signal(+, 0), thread_idle(0, +), thread_wait(0, :), thread_update(0, :), with_mutex(+, 0).

:- dynamic initial_goal/1.

%!  thread_create(:Goal, ?Thread) is det.
%!  thread_create(:Goal, ?Thread, :Options) is det.
%
%   Thread runs a copy of Goal once. If Thread is an atom, that is its alias. The options are
%   alias(Name), detached(Boolean), at_exit(Goal) and queue_max_size(Count). Those that tune a
%   system thread, such as stack_limit(Bytes), are hints: all threads share the engine's limits.
%
%       ?- thread_create(atom_length(goat, 4), _T), thread_join(_T, Status).
%       Status = true.

thread_create(Goal, Thread) :-
    thread_create(Goal, Thread, []).

thread_create(Goal, Thread, Module:Options) :-
    must_be_goal(Goal),
    alias_option(Thread, Options),
    option(detached(Detached), Options, false),
    option(queue_max_size(Size), Options, 0),
    must_be(nonneg, Size),
    findall(Module:Hook, ( member(Option, Options), option(at_exit(Hook), [Option]) ), Hooks),
    maplist(must_be_goal, Hooks),
    '$unbroken',
    '$thread_create'('$threads':running(Goal), Thread, Detached, Hooks),
    '$queue_limit'(Thread, Size).

must_be_goal(Goal) :-
    strip_module(Goal, _, Plain),
    must_be(callable, Plain).

alias_option(Name, Options) :-
    must_be(list, Options),
    (   option(alias(Alias), Options)
    ->  must_be(atom, Alias),
        (   var(Name) -> Name = Alias ; Name == Alias -> true ; uninstantiation_error(Name) )
    ;   ( var(Name) ; atom(Name) )
    ->  true
    ;   uninstantiation_error(Name)
    ).

running(Goal) :-
    forall(initial_goal(Initial), ignore(Initial)),
    call(Goal),
    !.

% The machine calls this when a thread's goal is over.
exiting(Status) :-
    (   Status = exception(Ball) -> '$describe_thrown'(Ball, Words) ; Words = "" ),
    exiting(Status, Words).

exiting(Status, Words) :-
    (   '$next_exit_hook'(Hook)
    ->  ignore(catch(Hook, Ball, print_message(warning, Ball))),
        exiting(Status, Words)
    ;   '$thread_self'(Me),
        '$thread_state'(Me, thread(_, _, _, true, _))
    ->  report_ending(Status, Words, Me)
    ;   true
    ).

% Nobody will ask how a detached thread ended.
report_ending(false, _, Thread) =>
    print_message(warning, format('the goal of thread ~w failed', [Thread])).
report_ending(exception(Ball), Words, Thread), Ball \== '$aborted' =>
    print_message(warning, format('thread ~w ended with an exception: ~w', [Thread, Words])).
report_ending(_, _, _) =>
    true.

% The machine leaves the wait for a process to this, while there are other threads.
await_child(Child, Status) :-
    setup_call_catcher_cleanup(true, '$child_status'(Child, Status), exception(_),
                               '$end_child'(Child)).

%!  thread_join(+Thread) is det.
%!  thread_join(+Thread, -Status) is semidet.
%
%   Waits for Thread to end, and forgets it. Status is true, false, exception(Ball) or exited(Term).
%
%   @error thread_error(Thread, Status) from thread_join/1, unless Status is true.

thread_join(Thread) :-
    '$thread_join'(Thread, Status),
    (   Status == true -> true ; throw(error(thread_error(Thread, Status), _)) ).

thread_join(Thread, Status) :-
    '$thread_join'(Thread, Status).

%!  thread_detach(+Thread) is det.
%
%   Has Thread forgotten as soon as it ends. It can no longer be joined.

thread_detach(Thread) :-
    '$thread_detach'(Thread).

%!  thread_self(?Thread) is semidet.
%
%   Thread is the running thread: its alias, if it has one. The first thread is main.

thread_self(Thread) :-
    '$thread_self'(Me),
    (   integer(Thread) -> thread_property(Me, id(Thread)) ; Thread = Me ).

%!  thread_exit(+Term)
%
%   Ends the running thread, after its cleanup handlers, with the status exited(Term).
%
%   @error permission_error(exit, thread, main) in the main thread.

thread_exit(Term) :-
    '$thread_exit'(exited(Term)).

%!  thread_at_exit(:Goal) is det.
%
%   Runs Goal when the running thread ends. For the main thread it is at_halt/1.

thread_at_exit(Goal) :-
    must_be_goal(Goal),
    (   '$thread_self'(main) -> at_halt(Goal) ; '$thread_at_exit'(Goal) ).

%!  thread_initialization(:Goal) is semidet.
%
%   Calls Goal once now, and at the start of each thread that is created later.

thread_initialization(Goal) :-
    \+ \+ ( copy_term(Goal, Copy), once(Goal), assertz(initial_goal(Copy)) ).

%!  thread_signal(+Thread, :Goal) is det.
%
%   Has Thread run a copy of Goal in the middle of whatever it does, even a wait. Goal may throw.

thread_signal(Thread, Goal) :-
    must_be_goal(Goal),
    '$thread_signal'(Thread, Goal).

%!  thread_property(?Thread, ?Property) is nondet.
%
%   Property is id(Number), alias(Name), status(Status), detached(Boolean), debug(true) or
%   engine(false). Status is running, or what thread_join/2 would give.

thread_property(Thread, Property) :-
    (   var(Thread)
    ->  '$threads'(Threads),
        member(Thread, Threads),
        catch('$thread_state'(Thread, State), error(existence_error(_, _), _), fail)
    ;   '$thread_state'(Thread, State)
    ),
    State = thread(Name, Number, Status, Detached, _),
    with_alias(Name, [status(Status), detached(Detached), debug(true), engine(false)], Others),
    property(Property, [id(Number)|Others], thread_property,
             [ id, alias, status, detached, debug, engine, thread, system_thread_id, affinity, size ]).

with_alias(Name, Properties, All) :-
    (   blob(Name, text) -> All = [alias(Name)|Properties] ; All = Properties ).

property(Property, Properties, Domain, Names) :-
    (   var(Property)
    ->  member(Property, Properties)
    ;   compound(Property),
        compound_name_arity(Property, Name, 1),
        memberchk(Name, Names)
    ->  memberchk(Property, Properties)
    ;   domain_error(Domain, Property)
    ).

%!  thread_statistics(+Thread, +Key, -Value) is det.
%
%   As statistics/2. Only inferences are counted for each thread.

thread_statistics(Thread, Key, Value) :-
    '$thread_state'(Thread, thread(_, _, _, _, Inferences)),
    (   Key == inferences -> Value = Inferences ; statistics(Key, Value) ).

%!  is_thread(@Term) is semidet.
%
%   Term names a thread that has not been forgotten.

is_thread(Term) :-
    catch('$thread_state'(Term, _), error(_, _), fail).

%!  threads is det.
%
%   Lists the threads and their states.

threads :-
    forall(thread_property(Thread, status(Status)), format("~w~t~28|~p~n", [Thread, Status])).

%!  thread_idle(:Goal, +Duration) is semidet.
%
%   Calls Goal once. If Duration is long rather than short, it first collects the thread's garbage.

thread_idle(Goal, Duration) :-
    must_be(oneof([short, long]), Duration),
    (   Duration == long -> garbage_collect ; true ),
    once(Goal).

%!  thread_wait(:Goal, :Options) is semidet.
%
%   Waits until Goal succeeds. It is tried after each change to the database, and every
%   retry_every(Seconds), by default 1. Fails at timeout(Seconds) or deadline(Stamp).

thread_wait(Goal, _:Options) :-
    deadline(Options, Deadline),
    option(retry_every(Period), Options, 1),
    must_be(number, Period),
    wait_until(Goal, Deadline, Period).

wait_until(Goal, Deadline, Period) :-
    '$unbroken',
    '$generation'(Generation),
    (   call(Goal)
    ->  true
    ;   get_time(Now),
        (   Deadline == none
        ->  Next is Now + Period
        ;   Now < Deadline,
            Next is min(Deadline, Now + Period)
        ),
        '$await_change'(Generation, Next),
        wait_until(Goal, Deadline, Period)
    ).

%!  thread_update(:Goal, :Options) is semidet.
%
%   Calls Goal once, and has the goals of thread_wait/2 tried again.

thread_update(Goal, _:Options) :-
    must_be(list, Options),
    '$unbroken',
    once(Goal),
    '$notify_change'.

% The earlier of the two options as a time stamp, or none.
deadline(Options, Deadline) :-
    must_be(list, Options),
    findall(Stamp, stamp_in(Options, Stamp), Stamps),
    (   min_list(Stamps, Earliest) -> Deadline = Earliest ; Deadline = none ).

stamp_in(Options, Stamp) :-
    option(deadline(Stamp), Options),
    is_finite(Stamp).
stamp_in(Options, Stamp) :-
    option(timeout(Seconds), Options),
    is_finite(Seconds),
    get_time(Now),
    Stamp is Now + Seconds.

is_finite(Time) :-
    Time \== inf,
    Time \== infinite,
    must_be(number, Time),
    Time < inf.

%!  thread_send_message(+Queue, +Term) is det.
%!  thread_send_message(+Queue, +Term, +Options) is semidet.
%
%   Adds a copy of Term to a queue, or to that of a thread. Waits while the queue is full, and
%   fails at timeout(Seconds) or deadline(Stamp).

thread_send_message(Queue, Term) :-
    '$send'(Queue, Term, none).

thread_send_message(Queue, Term, Options) :-
    deadline(Options, Deadline),
    '$send'(Queue, Term, Deadline).

%!  thread_get_message(?Term) is det.
%!  thread_get_message(+Queue, ?Term) is det.
%!  thread_get_message(+Queue, ?Term, +Options) is semidet.
%
%   Takes the oldest message that unifies with Term, by default from the thread's own queue. Waits
%   until there is one, and fails at timeout(Seconds) or deadline(Stamp).
%
%   @error deadlock if no thread is left that could send one.

thread_get_message(Term) :-
    '$thread_self'(Me),
    '$receive'(Me, Term, none, true, 0).

thread_get_message(Queue, Term) :-
    '$receive'(Queue, Term, none, true, 0).

thread_get_message(Queue, Term, Options) :-
    deadline(Options, Deadline),
    '$receive'(Queue, Term, Deadline, true, 0).

%!  thread_peek_message(?Term) is semidet.
%!  thread_peek_message(+Queue, ?Term) is semidet.
%
%   As thread_get_message/1,2, but leaves the message where it is, and does not wait.

thread_peek_message(Term) :-
    '$thread_self'(Me),
    thread_peek_message(Me, Term).

thread_peek_message(Queue, Term) :-
    '$receive'(Queue, Term, 0, false, 0).

%!  message_queue_create(?Queue) is det.
%!  message_queue_create(-Queue, +Options) is det.
%
%   The options are alias(Name) and max_size(Count). A queue without an alias is collected once
%   nothing refers to it.

message_queue_create(Queue) :-
    message_queue_create(Queue, []).

message_queue_create(Queue, Options) :-
    alias_option(Queue, Options),
    option(max_size(Size), Options, 0),
    must_be(nonneg, Size),
    '$queue_create'(Queue),
    '$queue_limit'(Queue, Size).

%!  message_queue_destroy(+Queue) is det.
%
%   Drops Queue and its messages. Threads that wait for it get an existence_error.

message_queue_destroy(Queue) :-
    '$queue_destroy'(Queue).

%!  message_queue_property(?Queue, ?Property) is nondet.
%
%   Property is alias(Name), size(Count), max_size(Count) or waiting(Threads).

message_queue_property(Queue, Property) :-
    (   var(Queue)
    ->  '$queues'(Unordered),
        sort(Unordered, Queues),
        member(Queue, Queues),
        catch('$queue_state'(Queue, State), error(existence_error(_, _), _), fail)
    ;   '$queue_state'(Queue, State)
    ),
    State = queue(Size, Limit, Waiting),
    exclude(is_zero, [max_size(Limit), waiting(Waiting)], Counts),
    with_alias(Queue, [size(Size)|Counts], All),
    property(Property, All, message_queue_property, [alias, size, max_size, waiting]).

is_zero(Property) :-
    arg(1, Property, 0).

%!  message_queue_set(+Queue, +Property) is det.
%
%   Property is max_size(Count).

message_queue_set(Queue, Property) :-
    must_be(nonvar, Property),
    (   Property = max_size(Size)
    ->  '$queue_limit'(Queue, Size)
    ;   domain_error(message_queue_property, Property)
    ).

%!  with_mutex(+Mutex, :Goal) is semidet.
%
%   Calls Goal once, with Mutex locked. shift/1 cannot leave it.

with_mutex(Mutex, Goal) :-
    % A wait in the setup could not be ended by a time limit or a signal.
    '$mutex_await'(Mutex),
    setup_call_cleanup('$mutex_lock'(Mutex), ( '$unshiftable'(Goal) -> true ), '$mutex_unlock'(Mutex)).

%!  mutex_create(?Mutex) is det.
%!  mutex_create(-Mutex, +Options) is det.
%
%   Makes a mutex. It is named by the atom Mutex, or by the option alias(Name).

mutex_create(Mutex) :-
    '$mutex_create'(Mutex).

mutex_create(Mutex, Options) :-
    alias_option(Mutex, Options),
    '$mutex_create'(Mutex).

%!  mutex_destroy(+Mutex) is det.
%
%   Forgets Mutex.

mutex_destroy(Mutex) :-
    '$mutex_destroy'(Mutex).

%!  mutex_lock(+Mutex) is det.
%!  mutex_trylock(+Mutex) is semidet.
%!  mutex_unlock(+Mutex) is det.
%!  mutex_unlock_all is det.
%
%   Locking creates a mutex if need be. If another thread holds it, mutex_lock/1 waits and
%   mutex_trylock/1 fails. A thread unlocks as often as it has locked, or by ending.
%
%   @error permission_error(unlock, mutex, Mutex) if this thread has not locked it.

mutex_lock(Mutex) :-
    '$mutex_lock'(Mutex).

mutex_trylock(Mutex) :-
    '$mutex_trylock'(Mutex).

mutex_unlock(Mutex) :-
    '$mutex_unlock'(Mutex).

mutex_unlock_all :-
    '$thread_self'(Me),
    forall(( mutex_property(Mutex, status(locked(Me, Count))), between(1, Count, _) ),
           '$mutex_unlock'(Mutex)).

%!  mutex_property(?Mutex, ?Property) is nondet.
%
%   Property is alias(Name), status(unlocked) or status(locked(Thread, Count)).

mutex_property(Mutex, Property) :-
    (   var(Mutex)
    ->  '$mutexes'(Mutexes),
        member(Mutex, Mutexes),
        catch('$mutex_status'(Mutex, Status), error(existence_error(_, _), _), fail)
    ;   '$mutex_status'(Mutex, Status)
    ),
    with_alias(Mutex, [status(Status)], All),
    property(Property, All, mutex_property, [alias, status]).
