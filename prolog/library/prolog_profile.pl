% Where a program's time goes. The running goal is sampled about once a millisecond.

:- module(prolog_profile,
          [ profile/1,
            profile/2,
            show_profile/1,
            profile_data/1,
            noprofile/1,
            '$begin_profile'/0,
            '$report_profile'/1
          ]).

:- meta_predicate profile(0), profile(0, +), noprofile(:).

% A stack of the last profile, outermost first, and its milliseconds.
:- dynamic sampled/2.
:- dynamic hidden/1.

%!  profile(:Goal) is semidet.
%!  profile(:Goal, +Options) is semidet.
%
%   Runs Goal once, and then prints the predicates that took the most time, however it ended. A
%   predicate's own time is that of its clauses; its total adds what they call, but for last calls.
%   The time is wall time. The options are those of show_profile/1.

profile(Goal) :-
    profile(Goal, []).

profile(Goal, Options) :-
    check_options(Options),
    setup_call_cleanup('$begin_profile', once(Goal), ( stop, show_profile(Options) )).

'$begin_profile' :-
    (   '$start_profile'
    ->  true
    ;   permission_error(start, profiler, running)
    ).

% For the command line. The goal may have been stopped, so the profile outlives it.
'$report_profile'(Options) :-
    stop,
    with_output_to(string(Text), show_profile(Options)),
    format(user_error, '~N~s', [Text]).

stop :-
    '$stop_profile'(Samples),
    retractall(sampled(_, _)),
    convlist(as_shown, Samples, Shown),
    keysort(Shown, Sorted),
    group_pairs_by_key(Sorted, Groups),
    forall(member(Stack-Times, Groups), ( sum_list(Times, Time), assertz(sampled(Stack, Time)) )).

as_shown(Inward-Time, Stack-Time) :-
    reverse(Inward, Outward),
    convlist(name_of, Outward, Names),
    without_repeats(Names, Stack),
    Stack \== [].

% The insides of a library count for the predicate that the program called.
name_of(collection, '(garbage collection)').
name_of(program(Module:Indicator), Name) :-
    \+ hidden(Module:Indicator),
    (   Module == user -> Name = Indicator ; Name = Module:Indicator ).
name_of(library(Module:Name/Arity), Name/Arity) :-
    \+ sub_atom(Name, 0, _, _, $),
    Module \== prolog_profile,
    \+ hidden(_:Name/Arity),
    functor(Head, Name, Arity),
    (   Module == system -> true ; predicate_property(Module:Head, exported) ).

without_repeats([], []).
without_repeats([Name|Names], Distinct) :-
    (   Names = [Name|_] -> Distinct = Rest ; Distinct = [Name|Rest] ),
    without_repeats(Names, Rest).

%!  noprofile(:Indicators) is det.
%
%   Leaves predicates out of later profiles, so that their time counts for their callers.

noprofile(Module:Spec) :-
    must_be(nonvar, Spec),
    (   is_list(Spec)
    ->  forall(member(One, Spec), noprofile(Module:One))
    ;   Spec = (First, Rest)
    ->  noprofile(Module:[First, Rest])
    ;   pi_head(Module:Spec, Home:Head),
        functor(Head, Name, Arity),
        ( hidden(Home:Name/Arity) -> true ; assertz(hidden(Home:Name/Arity)) )
    ).

%!  profile_data(-Rows) is det.
%
%   Rows has time(Predicate, Own, Total) for each predicate of the last profile, in seconds, the
%   greatest own time first.

profile_data(Rows) :-
    findall(Name-(Own-Time), share(Name, Own, Time), Shares),
    keysort(Shares, Sorted),
    group_pairs_by_key(Sorted, Groups),
    maplist(row, Groups, Unsorted),
    sort(3, @>=, Unsorted, ByTotal),
    sort(2, @>=, ByTotal, Rows).

share(Name, Own, Time) :-
    sampled(Stack, Time),
    last(Stack, Innermost),
    sort(Stack, Names),
    member(Name, Names),
    (   Name == Innermost -> Own = Time ; Own = 0 ).

row(Name-Shares, time(Name, Own, Total)) :-
    pairs_keys_values(Shares, Owns, Totals),
    maplist(seconds, [Owns, Totals], [Own, Total]).

seconds(Times, Seconds) :-
    sum_list(Times, Milliseconds),
    Seconds is Milliseconds / 1000.0.

%!  show_profile(+Options) is det.
%
%   Prints the last profile. The options are top(N), by default 25; cumulative(true), to sort by
%   total time; and folded(File), to write the stacks there too, as flame graph tools read them.

show_profile(Options) :-
    check_options(Options),
    (   option(folded(File), Options)
    ->  setup_call_cleanup(open(File, write, Out), write_folded(Out), close(Out))
    ;   true
    ),
    profile_data(ByOwn),
    (   option(cumulative(true), Options) -> sort(3, @>=, ByOwn, Rows) ; Rows = ByOwn ),
    option(top(Top), Options, 25),
    aggregate_all(sum(Own), member(time(_, Own, _), Rows), All),
    (   Rows == []
    ->  format('~N% The goal was too quick to be sampled.~n')
    ;   format('~N~t~w~15|~t~w~32|  ~w~n', [own, total, predicate]),
        forall(limit(Top, member(Row, Rows)), write_row(Row, All)),
        length(Rows, Count),
        (   Count > Top -> More is Count - Top, format('and ~D more~n', [More]) ; true ),
        format('~3f s in all~n', [All])
    ).

write_row(time(Name, Own, Total), All) :-
    label(Name, Label),
    format('~t~3f s~8|~t~1f%~15|~t~3f s~25|~t~1f%~32|  ~w~n',
           [Own, 100 * Own / All, Total, 100 * Total / All, Label]).

label(Name, Label) :-
    (   atom(Name) -> Label = Name ; format(atom(Label), '~q', [Name]) ).

% A semicolon separates the names, so one inside a name becomes a colon.
write_folded(Out) :-
    forall(sampled(Stack, Time),
           (   maplist(label, Stack, Labels),
               maplist(without_semicolons, Labels, Names),
               atomic_list_concat(Names, ;, Line),
               format(Out, '~w ~d~n', [Line, Time])
           )).

without_semicolons(Label, Name) :-
    atomic_list_concat(Parts, ;, Label),
    atomic_list_concat(Parts, :, Name).

check_options(Options) :-
    must_be(list, Options),
    maplist(check_option, Options).

check_option(top(N)) => must_be(nonneg, N).
check_option(cumulative(Bool)) => must_be(boolean, Bool).
check_option(folded(File)) => must_be(nonvar, File).
check_option(time(wall)) => true.
check_option(Option) => must_be(nonvar, Option), domain_error(profile_option, Option).
