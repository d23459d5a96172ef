% Running goals on several cores.
%
% Each core runs goals in a fork of the engine. A goal that is about to change something or use a
% stream is dropped there and run here instead, so no side effect is lost or made twice.

:- module(thread,
          [ concurrent/3, concurrent_maplist/2, concurrent_maplist/3, concurrent_maplist/4,
            concurrent_forall/2, concurrent_forall/3, concurrent_and/2, concurrent_and/3,
            first_solution/3, call_in_thread/2
          ]).

:- meta_predicate
    concurrent(+, :, +), concurrent_maplist(1, +), concurrent_maplist(2, ?, ?),
    concurrent_maplist(3, ?, ?, ?), concurrent_forall(0, 0), concurrent_forall(0, 0, +),
    concurrent_and(0, 0), concurrent_and(0, 0, +), first_solution(-, :, +), call_in_thread(+, 0),
    own(:, -).

%!  concurrent_maplist(:Goal, +Xs) is semidet.
%!  concurrent_maplist(:Goal, +Xs, ?Ys) is semidet.
%!  concurrent_maplist(:Goal, +Xs, ?Ys, ?Zs) is semidet.
%
%   As maplist/2,3,4, with the first solution of each call. Side effects happen in the order of Xs.
%
%       ?- concurrent_maplist(atom_length, [goat, wolf, cabbage], Lengths).
%       Lengths = [4, 4, 7].

concurrent_maplist(Goal, Xs) :-
    map_in_parts(Goal, [Xs]).

concurrent_maplist(Goal, Xs, Ys) :-
    map_in_parts(Goal, [Xs, Ys]).

concurrent_maplist(Goal, Xs, Ys, Zs) :-
    map_in_parts(Goal, [Xs, Ys, Zs]).

map_in_parts(Goal, [Xs|Others]) :-
    '$usable_cores'(Cores),
    (   Cores > 1,
        is_list(Xs),
        length(Xs, Length),
        term_attvars(Goal-Xs-Others, []),
        maplist(has_length(Length), Others)
    ->  part_size(Length, Cores, Size),
        parts([Xs|Others], Size, Parts),
        maplist(mapping(Goal), Parts, Goals),
        in_order(Goals, Cores, 1)
    ;   map([Xs|Others], Goal)
    ).

has_length(Length, List) :-
    is_of_type(list_or_partial_list, List),
    length(List, Length).

% Enough parts to keep the cores equally busy, and few enough to cost little.
part_size(Length, Cores, Size) :-
    Size is max(1, Length // (16 * Cores)).

parts([[]|_], _, Parts) =>
    Parts = [].
parts(Lists, Size, Parts) =>
    maplist(split(Size), Lists, Part, Rests),
    Parts = [Part|More],
    parts(Rests, Size, More).

split(Count, List, Front, Rest) :-
    (   Count > 0,
        List = [X|Xs]
    ->  Front = [X|More],
        Left is Count - 1,
        split(Left, Xs, More, Rest)
    ;   Front = [],
        Rest = List
    ).

mapping(Goal, Lists, Mapping) :-
    own(map(Lists, Goal), Mapping).

% This module has another name if the program has taken its own.
own(Goal, Goal).

map([Xs], Goal) => maplist(first(Goal), Xs).
map([Xs, Ys], Goal) => maplist(first(Goal), Xs, Ys).
map([Xs, Ys, Zs], Goal) => maplist(first(Goal), Xs, Ys, Zs).

first(Goal, X) :- call(Goal, X), !.
first(Goal, X, Y) :- call(Goal, X, Y), !.
first(Goal, X, Y, Z) :- call(Goal, X, Y, Z), !.

% Has the effect of calling each goal once, in order. Each time that the forks must give up, twice
% as many goals are run here before they are tried again.
in_order(Goals, Cores, Here) :-
    on_forks(Goals, Cores, sequence, Left),
    here_first(Left, Cores, Here).

here_first(Goals, Cores, Here) :-
    split(Here, Goals, Front, Rest),
    maplist(once, Front),
    (   Rest == []
    ->  true
    ;   More is 2 * Here,
        in_order(Rest, Cores, More)
    ).

% Solves the first of Goals, as far as forks can.
on_forks(Goals, Cores, Order, Left) :-
    (   Cores > 1,
        Goals = [_, _|_]
    ->  maplist(task, Goals, Tasks),
        fork_results(Tasks, Cores, Order, Results),
        accept(Results, Tasks, Goals, Left)
    ;   Left = Goals
    ).

task(Goal, Task) :-
    term_variables(Goal, Variables),
    entrant(Variables, Goal, Task).

% There are no results if a fork would not see what the caller does.
fork_results(Tasks, Cores, Order, Results) :-
    (   '$usable_cores'(Usable),
        Usable > 1,
        forks_see_globals
    ->  job_results(Tasks, Cores, Order, Results)
    ;   Results = []
    ).

job_results(Tasks, Cores, Order, Results) :-
    setup_call_cleanup('$forks_start'(Tasks, Cores, Order, Job),
                       ( '$forks_await'(Job), '$forks_results'(Job, Results) ),
                       '$forks_end'(Job)).

% A fork lacks what backtracking would undo, such as the store of CHR or the work of setarg/3.
forks_see_globals :-
    compound_globals(Globals),
    (   Globals == []
    ->  true
    ;   own(has_globals(Globals), Test),
        job_results([[]-Test], 1, sequence, [the(_)])
    ).

has_globals(Expected) :-
    compound_globals(Globals),
    Globals =@= Expected.

% The directive that is being run is of no concern to its goals.
compound_globals(Globals) :-
    findall(Name, ( nb_current(Name, Value), \+ atomic(Value), Name \== '$source_term' ), Found),
    sort(Found, Names),
    maplist(global, Names, Globals).

global(Name, Name-Value) :-
    b_getval(Name, Value).

% A result stands only if no earlier goal has bound a variable that this one has too.
accept([Result|Results], [Variables-_|Tasks], [_|Goals], Left),
        Result \== here, are_distinct_variables(Variables) =>
    Result = the(Variables),
    accept(Results, Tasks, Goals, Left).
accept(_, _, Goals, Left) =>
    Left = Goals.

are_distinct_variables(List) :-
    term_variables(List, Variables),
    Variables == List,
    term_attvars(List, []).

% In a fork, setarg/3 and its kin would change only a copy. Any exception sends the goal back.
without_assignments(Goal) :-
    compound_globals(Globals),
    term_variables(Goal, Variables),
    duplicate_term(Variables-Goal-Globals, Before),
    findall(Variables, ( once(Goal), must_be_only_bound(Before, Variables-Goal-Globals) ), Answers),
    (   Before =@= Variables-Goal-Globals -> Answers = [Variables] ; throw(assigned) ).

must_be_only_bound(Variables0-Goal0-Globals0, Variables-Goal-Globals) :-
    (   Globals0 =@= Globals,
        Variables0 = Variables,
        Goal0 == Goal
    ->  true
    ;   throw(assigned)
    ).

%!  concurrent_forall(:Generator, :Test) is semidet.
%!  concurrent_forall(:Generator, :Test, +Options) is semidet.
%
%   As forall/2, but a Generator without side effects may run ahead of Test. The option
%   threads(Count) limits the cores.

concurrent_forall(Generator, Test) :-
    concurrent_forall(Generator, Test, []).

concurrent_forall(Generator, Test, Options) :-
    cores(Options, Cores),
    (   Cores > 1,
        term_attvars(Generator-Test, [])
    ->  shared_variables(Generator, Test, Variables),
        forall_after(0, Variables, Generator, Test, Cores)
    ;   forall(Generator, Test)
    ).

shared_variables(Left, Right, Shared) :-
    term_variables(Left, Ours),
    term_variables(Right, Theirs),
    sort(Ours, OurSet),
    sort(Theirs, TheirSet),
    ord_intersection(OurSet, TheirSet, Shared).

% Test holds for the first Done answers, and nothing has had a side effect, so Generator can start
% again. Each round takes several times as many answers, so that starting again costs little.
forall_after(Done, Variables, Generator, Test, Cores) :-
    Count is max(4096 * Cores, 7 * Done),
    task(findall(Variables, limit(Count, offset(Done, Generator)), Rows), Template-Finding),
    (   fork_results([Template-Finding], 1, sequence, [the(Template)]),
        term_attvars(Rows, [])
    ->  length(Rows, Length),
        part_size(Length, Cores, Size),
        parts([Rows], Size, Parts),
        maplist(testing(Variables, Test), Parts, Goals),
        on_forks(Goals, Cores, sequence, Left),
        (   Length < Count,
            ( Left == [] ; \+ has_compound(Rows) )
        ->  here_first(Left, Cores, 1)
        ;   Left == []
        ->  Next is Done + Count,
            forall_after(Next, Variables, Generator, Test, Cores)
        ;   maplist(length, [Goals, Left], [All, Unsolved]),
            Passed is Done + (All - Unsolved) * Size,
            forall(offset(Passed, Generator), Test)
        )
    ;   forall(offset(Done, Generator), Test)
    ).

% An assignment to such a value must reach the term that Generator gives, and not a copy.
has_compound(Rows) :-
    member(Row, Rows),
    member(Value, Row),
    compound(Value).

testing(Variables, Test, [Rows], Testing) :-
    own(forall(member(Variables, Rows), Test), Testing).

cores(Options, Cores) :-
    check_options(Options),
    '$usable_cores'(Usable),
    option(threads(Wanted), Options, Usable),
    must_be(positive_integer, Wanted),
    Cores is min(Usable, Wanted).

check_options(Options) :-
    must_be(list, Options),
    (   member(Option, [at_exit(_), alias(_), detached(true)]),
        option(Option, Options)
    ->  throw(error(domain_error(supported_option, Option),
                    context(_, 'these goals need not run in threads of their own')))
    ;   true
    ).

%!  concurrent_and(:Generator, :Test) is nondet.
%!  concurrent_and(:Generator, :Test, +Options) is nondet.
%
%   The same as (Generator, Test), on one core.

concurrent_and(Generator, Test) :-
    call(Generator),
    call(Test).

concurrent_and(Generator, Test, Options) :-
    cores(Options, _),
    concurrent_and(Generator, Test).

%!  concurrent(+Workers, :Goals, +Options) is semidet.
%
%   Calls each of Goals once, up to Workers at a time, until one fails or throws. From the first
%   that has a side effect they run in threads, so they may wait for each other. Goals that share
%   variables run in order instead.

concurrent(Workers, Module:Plain, Options) :-
    cores(Options, Usable),
    must_be(positive_integer, Workers),
    must_be(list, Plain),
    maplist(qualified(Module), Plain, Goals),
    (   Workers > 1,
        maplist(term_variables, Goals, Lists),
        append(Lists, Variables),
        are_distinct_variables(Variables)
    ->  Cores is min(Usable, Workers),
        length(Goals, Length),
        Count is min(Workers, Length),
        on_forks(Goals, Cores, together(Count), Left),
        in_threads(Left, Workers)
    ;   maplist(once, Goals)
    ).

qualified(Module, Goal, Module:Goal).

in_threads([], _) => true.
in_threads(Goals, Workers) =>
    maplist(term_variables, Goals, Templates),
    pairs_keys_values(Tasks, Templates, Goals),
    Answers =.. [answers|Templates],
    with_workers(Tasks, Workers, Done, forall_done(Tasks, Done, Answers)).

forall_done([], _, _).
forall_done([_|Tasks], Done, Answers) :-
    thread_get_message(Done, Number-Result),
    arg(Number, Answers, Template),
    conclude(Result, Template),
    forall_done(Tasks, Done, Answers).

conclude(the(Answer), Answer).
conclude(throw(Ball), _) :-
    throw(Ball).

% Runs Goal while threads work through Tasks, and send Number-Result to the queue Done.
with_workers(Tasks, Most, Done, Goal) :-
    message_queue_create(Jobs),
    message_queue_create(Done),
    forall(nth1(Number, Tasks, Task), thread_send_message(Jobs, Number-Task)),
    length(Tasks, Length),
    Count is min(Most, Length),
    setup_call_cleanup(findall(Worker, ( between(1, Count, _),
                                         thread_create(work(Jobs, Done), Worker) ), Workers),
                       once(Goal),
                       dismiss(Workers)).

% A goal that ends its thread counts as failed.
work(Jobs, Done) :-
    (   thread_get_message(Jobs, Number-(Template-Goal), [timeout(0)])
    ->  setup_call_catcher_cleanup(true, result(Template, Goal, Result), exception(_),
                                   thread_send_message(Done, Number-false)),
        thread_send_message(Done, Number-Result),
        work(Jobs, Done)
    ;   true
    ).

result(Template, Goal, Result) :-
    (   catch(Goal, Ball, true)
    ->  (   var(Ball) -> Result = the(Template) ; Result = throw(Ball) )
    ;   Result = false
    ).

dismiss(Workers) :-
    forall(member(Worker, Workers),
           catch(thread_signal(Worker, abort), error(existence_error(_, _), _), true)),
    forall(member(Worker, Workers), thread_join(Worker, _)).

%!  first_solution(-Answer, :Goals, +Options) is semidet.
%
%   Runs Goals side by side. Answer is as the first to end binds it, and the others are stopped.
%   With on_fail(continue) or on_error(continue), a goal that fails or throws only drops out.

first_solution(Answer, Module:Plain, Options) :-
    cores(Options, Cores),
    must_be(list, Plain),
    option(on_fail(OnFail), Options, stop),
    option(on_error(OnError), Options, stop),
    maplist(must_be(oneof([stop, continue])), [OnFail, OnError]),
    maplist(qualified(Module), Plain, Goals),
    length(Goals, Count),
    (   between(2, Cores, Count),
        maplist(entrant(Answer), Goals, Entrants),
        fork_results(Entrants, Cores, race, [Result|_]),
        (   Result = the(_) ; Result-OnFail == false-stop )
    ->  Result = the(Answer)
    ;   maplist(pair(Answer), Goals, Tasks),
        with_workers(Tasks, Count, Done, first_done(Count, Done, OnFail-OnError, Answer))
    ).

entrant(Answer, Goal, Answer-Guarded) :-
    own(without_assignments(Goal), Guarded).

pair(Key, Value, Key-Value).

first_done(Count, Done, OnFail-OnError, Answer) :-
    Count > 0,
    thread_get_message(Done, _-Result),
    (   (   Result-OnFail == false-continue ; Result-OnError = throw(_)-continue )
    ->  Left is Count - 1,
        first_done(Left, Done, OnFail-OnError, Answer)
    ;   conclude(Result, Answer)
    ).

%!  call_in_thread(+Thread, :Goal) is semidet.
%
%   Has Thread run Goal once, as by thread_signal/2, and waits for the result.

call_in_thread(Thread, Goal) :-
    (   thread_self(Thread)
    ->  once(Goal)
    ;   term_variables(Goal, Variables),
        message_queue_create(Done),
        thread_signal(Thread, reply(Variables, Goal, Done)),
        thread_get_message(Done, Result),
        conclude(Result, Variables)
    ).

reply(Template, Goal, Done) :-
    result(Template, Goal, Result),
    thread_send_message(Done, Result).
