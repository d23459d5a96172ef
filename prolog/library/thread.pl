% What programs written for threads still need when there is one thread. Goals run in sequence.

:- module(thread,
          [ concurrent/3, concurrent_maplist/2, concurrent_maplist/3, concurrent_maplist/4,
            concurrent_forall/2, concurrent_forall/3, concurrent_and/2, concurrent_and/3,
            first_solution/3, with_mutex/2, mutex_create/1, mutex_create/2, mutex_destroy/1,
            mutex_lock/1, mutex_unlock/1, thread_self/1
          ]).

:- meta_predicate
    concurrent(+, :, +), concurrent_maplist(1, +), concurrent_maplist(2, ?, ?),
    concurrent_maplist(3, ?, ?, ?), concurrent_forall(0, 0), concurrent_forall(0, 0, +),
    concurrent_and(0, 0), concurrent_and(0, 0, +), first_solution(-, :, +), with_mutex(+, 0).

%!  concurrent(+Workers, :Goals, +Options) is semidet.
%
%   Calls each of Goals once, in order.

concurrent(Workers, Module:Goals, _) :-
    must_be(positive_integer, Workers),
    must_be(list, Goals),
    maplist(once_in(Module), Goals).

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

concurrent_forall(Generator, Test, _) :-
    forall(Generator, Test).

%!  concurrent_and(:Generator, :Test) is nondet.
%!  concurrent_and(:Generator, :Test, +Options) is nondet.
%
%   The same as (Generator, Test).

concurrent_and(Generator, Test) :-
    call(Generator),
    call(Test).

concurrent_and(Generator, Test, _) :-
    concurrent_and(Generator, Test).

%!  first_solution(-Answer, :Goals, +Options) is semidet.
%
%   Answer is as the first of Goals binds it. With on_fail(continue) or on_error(continue), a goal
%   that fails or throws passes the turn to the next.

first_solution(Answer, Module:[Goal|Goals], Options) :-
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
%   The same as once(Goal).

with_mutex(_, Goal) :-
    once(Goal).

%!  mutex_create(?Mutex) is det.
%!  mutex_create(?Mutex, +Options) is det.
%
%   Names a mutex. With one thread, no mutex ever has to be waited for.

mutex_create(Mutex) :-
    (   var(Mutex)
    ->  gensym('$mutex', Mutex)
    ;   true
    ).

mutex_create(Mutex, Options) :-
    ignore(option(alias(Mutex), Options)),
    mutex_create(Mutex).

%!  mutex_destroy(+Mutex) is det.
%!  mutex_lock(+Mutex) is det.
%!  mutex_unlock(+Mutex) is det.
%
%   These have no effect, as there is no other thread to keep out.

mutex_destroy(Mutex) :- must_be(nonvar, Mutex).
mutex_lock(Mutex) :- must_be(nonvar, Mutex).
mutex_unlock(Mutex) :- must_be(nonvar, Mutex).

%!  thread_self(?Thread) is semidet.
%
%   Thread is main.

thread_self(main).
