% What programs written for threads still need when there is one thread. Goals run in sequence.

:- module(thread,
          [ concurrent/3, concurrent_maplist/2, concurrent_maplist/3, concurrent_maplist/4,
            concurrent_forall/2, concurrent_forall/3, concurrent_and/2, concurrent_and/3,
            first_solution/3, with_mutex/2, mutex_create/1, mutex_create/2, mutex_destroy/1,
            mutex_lock/1, mutex_trylock/1, mutex_unlock/1, mutex_unlock_all/0, mutex_property/2,
            thread_self/1, is_thread/1, (thread_initialization)/1
          ]).

:- meta_predicate
    concurrent(+, :, +), concurrent_maplist(1, +), concurrent_maplist(2, ?, ?),
    concurrent_maplist(3, ?, ?, ?), concurrent_forall(0, 0), concurrent_forall(0, 0, +),
    concurrent_and(0, 0), concurrent_and(0, 0, +), first_solution(-, :, +), with_mutex(+, 0),
    thread_initialization(0).

% mutex(Mutex, TimesLocked)
:- dynamic mutex/2.

%!  concurrent(+Workers, :Goals, +Options) is semidet.
%
%   Calls each of Goals once, in order. Here and below, options for the number or the size of
%   threads are hints, and those that need a thread of its own are refused.

concurrent(Workers, Module:Goals, Options) :-
    check_options(Options),
    must_be(positive_integer, Workers),
    must_be(list, Goals),
    maplist(once_in(Module), Goals).

check_options(Options) :-
    must_be(list, Options),
    (   member(Option, [at_exit(_), alias(_), detached(true)]),
        option(Option, Options)
    ->  throw(error(domain_error(supported_option, Option),
                    context(_, 'threads are not supported, and goals run in sequence')))
    ;   forall(option(threads(Count), Options), must_be(positive_integer, Count))
    ).

once_in(Module, Goal) :-
    once(Module:Goal).

%!  concurrent_maplist(:Goal, +Xs) is semidet.
%!  concurrent_maplist(:Goal, +Xs, ?Ys) is semidet.
%!  concurrent_maplist(:Goal, +Xs, ?Ys, ?Zs) is semidet.
%
%   As maplist/2,3,4, with the first solution of each call.

concurrent_maplist(Goal, Xs) :-
    maplist(first(Goal), Xs).

concurrent_maplist(Goal, Xs, Ys) :-
    maplist(first(Goal), Xs, Ys).

concurrent_maplist(Goal, Xs, Ys, Zs) :-
    maplist(first(Goal), Xs, Ys, Zs).

first(Goal, X) :- call(Goal, X), !.
first(Goal, X, Y) :- call(Goal, X, Y), !.
first(Goal, X, Y, Z) :- call(Goal, X, Y, Z), !.

%!  concurrent_forall(:Generator, :Test) is semidet.
%!  concurrent_forall(:Generator, :Test, +Options) is semidet.
%
%   The same as forall/2.

concurrent_forall(Generator, Test) :-
    forall(Generator, Test).

concurrent_forall(Generator, Test, Options) :-
    check_options(Options),
    forall(Generator, Test).

%!  concurrent_and(:Generator, :Test) is nondet.
%!  concurrent_and(:Generator, :Test, +Options) is nondet.
%
%   The same as (Generator, Test).

concurrent_and(Generator, Test) :-
    call(Generator),
    call(Test).

concurrent_and(Generator, Test, Options) :-
    check_options(Options),
    concurrent_and(Generator, Test).

%!  first_solution(-Answer, :Goals, +Options) is semidet.
%
%   Answer is as the first of Goals binds it. With on_fail(continue) or on_error(continue), a goal
%   that fails or throws passes the turn to the next.

first_solution(Answer, Module:[Goal|Goals], Options) :-
    check_options(Options),
    forall(( member(Option, [on_fail(Action), on_error(Action)]), option(Option, Options) ),
           must_be(oneof([stop, continue]), Action)),
    catch(findall(Answer, once(Module:Goal), Answers), Ball, true),
    (   nonvar(Ball)
    ->  (   option(on_error(continue), Options)
        ->  first_solution(Answer, Module:Goals, Options)
        ;   throw(Ball)
        )
    ;   Answers == []
    ->  option(on_fail(continue), Options),
        first_solution(Answer, Module:Goals, Options)
    ;   Answers = [Answer]
    ).

%!  with_mutex(+Mutex, :Goal) is semidet.
%
%   Calls Goal once, with Mutex locked.

with_mutex(Mutex, Goal) :-
    setup_call_cleanup(mutex_lock(Mutex), once(Goal), mutex_unlock(Mutex)).

%!  mutex_create(?Mutex) is det.
%!  mutex_create(?Mutex, +Options) is det.
%
%   Names a mutex. With one thread, no mutex ever has to be waited for.

mutex_create(Mutex) :-
    (   var(Mutex)
    ->  gensym('$mutex', Mutex)
    ;   must_be(atom, Mutex)
    ),
    (   mutex(Mutex, _)
    ->  permission_error(create, mutex, Mutex)
    ;   assertz(mutex(Mutex, 0))
    ).

mutex_create(Mutex, Options) :-
    ignore(option(alias(Mutex), Options)),
    mutex_create(Mutex).

%!  mutex_destroy(+Mutex) is det.
%
%   Forgets Mutex.

mutex_destroy(Mutex) :-
    times_locked(Mutex, _),
    retractall(mutex(Mutex, _)).

times_locked(Mutex, Count) :-
    must_be(atom, Mutex),
    (   mutex(Mutex, Count)
    ->  true
    ;   existence_error(mutex, Mutex)
    ).

%!  mutex_lock(+Mutex) is det.
%!  mutex_trylock(+Mutex) is det.
%!  mutex_unlock(+Mutex) is det.
%!  mutex_unlock_all is det.
%
%   These only count, as there is no other thread to keep out. Locking creates a mutex if need be.
%
%   @error permission_error(unlock, mutex, Mutex) if it is not locked.

mutex_lock(Mutex) :-
    must_be(atom, Mutex),
    (   mutex(Mutex, Count) -> true ; Count = 0 ),
    set_times_locked(Mutex, Count + 1).

mutex_trylock(Mutex) :-
    mutex_lock(Mutex).

mutex_unlock(Mutex) :-
    times_locked(Mutex, Count),
    (   Count > 0
    ->  set_times_locked(Mutex, Count - 1)
    ;   permission_error(unlock, mutex, Mutex)
    ).

mutex_unlock_all :-
    forall(mutex(Mutex, _), set_times_locked(Mutex, 0)).

set_times_locked(Mutex, Expression) :-
    Count is Expression,
    retractall(mutex(Mutex, _)),
    assertz(mutex(Mutex, Count)).

%!  mutex_property(?Mutex, ?Property) is nondet.
%
%   Property is alias(Name), status(unlocked) or status(locked(main, Times)).

mutex_property(Mutex, Property) :-
    (   var(Mutex) -> mutex(Mutex, Count) ; times_locked(Mutex, Count) ),
    (   Property = alias(Mutex),
        \+ sub_atom(Mutex, 0, _, _, '$mutex')
    ;   Count =:= 0
    ->  Property = status(unlocked)
    ;   Property = status(locked(main, Count))
    ).

%!  thread_initialization(:Goal) is semidet.
%
%   Calls Goal once, for the one thread.

thread_initialization(Goal) :-
    once(Goal).

%!  is_thread(@Term) is semidet.
%
%   Term is main.

is_thread(Term) :-
    Term == main.

%!  thread_self(?Thread) is semidet.
%
%   Thread is main.

thread_self(main).
