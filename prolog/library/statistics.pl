% Reporting the time and the inferences that a goal takes.

:- module(prolog_statistics, [time/1, call_time/2, call_time/3, statistics/0]).

:- meta_predicate time(0), call_time(0, -), call_time(0, -, -).

%!  time(:Goal) is nondet.
%
%   Calls Goal, and prints on user_error what each solution, the failure or the exception took.

time(Goal) :-
    measured(Goal, Time, Result),
    print_time(Time),
    call(Result).

print_time(time{cpu:Cpu, wall:Wall, inferences:Inferences}) :-
    (   Cpu > 0
    ->  Rate is round(Inferences / Cpu),
        Share is round(100 * Cpu / max(Wall, Cpu))
    ;   Rate = 'Infinite',
        Share = 0
    ),
    flush_output(user_output),
    format(user_error, '~N% ~D inferences, ~3f CPU in ~3f seconds (~d% CPU, ~w Lips)~n',
           [Inferences, Cpu, Wall, Share, Rate]).

%!  call_time(:Goal, -Time) is nondet.
%!  call_time(:Goal, -Time, -Result) is nondet.
%
%   Time is time{cpu:Seconds, wall:Seconds, inferences:Count} for each solution of Goal. With Result,
%   which is true, false or throw(Ball), failure and exceptions are answers too.

call_time(Goal, Time) :-
    measured(Goal, Time, Result),
    call(Result).

call_time(Goal, Time, Result) :-
    measured(Goal, Time, Result).

measured(Goal, Time, Result) :-
    now(Start),
    State = since(Start),
    (   catch(call_cleanup(Goal, Done = true), Ball, true),
        elapsed(State, Time),
        (   nonvar(Ball)
        ->  !,
            Result = throw(Ball)
        ;   Done == true
        ->  !,
            Result = true
        ;   Result = true
        ;   now(Again),
            nb_setarg(1, State, Again),
            fail
        )
    ;   elapsed(State, Time),
        Result = false
    ).

now(time(Cpu, Wall, Inferences)) :-
    statistics(cputime, Cpu),
    get_time(Wall),
    statistics(inferences, Inferences).

elapsed(since(time(Cpu0, Wall0, Inferences0)), time{cpu:Cpu, wall:Wall, inferences:Inferences}) :-
    now(time(Cpu1, Wall1, Inferences1)),
    Cpu is Cpu1 - Cpu0,
    Wall is Wall1 - Wall0,
    Inferences is Inferences1 - Inferences0.

%!  statistics is det.
%
%   Prints the time, inferences and memory used so far on user_error.

statistics :-
    now(time(Cpu, _, Inferences)),
    statistics(globalused, Heap),
    statistics(atoms, Atoms),
    format(user_error, '~N% ~3f seconds of CPU time for ~D inferences~n', [Cpu, Inferences]),
    format(user_error, '% ~D bytes of terms, ~D atoms~n', [Heap, Atoms]).
