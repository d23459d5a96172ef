% Which of a program's clauses a goal runs.

:- module(prolog_coverage, [coverage/1, coverage/2, show_coverage/1, show_coverage/2]).

:- meta_predicate coverage(0), coverage(0, +), show_coverage(0), show_coverage(0, +).

%!  coverage(:Goal) is semidet.
%!  coverage(:Goal, +Options) is semidet.
%
%   Runs Goal once, and then lists by file and line the clauses that never ran and those that never
%   succeeded, however it ended. A clause has run once its head has matched. Tests are not listed.
%   Meanwhile last calls keep their frames. The options are
%
%   - lcov(File): write the counts there too, in the format of lcov
%   - modules(List): report only on these modules
%   - silent(true): print nothing
%   - clauses(-List): clause(File, Line, Module:Name/Arity, Ran, Succeeded) for each, with counts

coverage(Goal) :-
    coverage(Goal, []).

coverage(Goal, Options) :-
    must_be(list, Options),
    maplist(check_option, Options),
    Result = clauses([]),
    setup_call_cleanup(start, once(Goal), stop(Options, Result)),
    (   memberchk(clauses(Clauses), Options) -> arg(1, Result, Clauses) ; true ).

%!  show_coverage(:Goal) is semidet.
%!  show_coverage(:Goal, +Options) is semidet.
%
%   Older names for coverage/1,2.

show_coverage(Goal) :- coverage(Goal, []).
show_coverage(Goal, Options) :- coverage(Goal, Options).

check_option(lcov(File)) => must_be(nonvar, File).
check_option(modules(Modules)) => must_be(list(atom), Modules).
check_option(silent(Bool)) => must_be(boolean, Bool).
check_option(clauses(_)) => true.
check_option(Option) => must_be(nonvar, Option), domain_error(coverage_option, Option).

start :-
    (   '$start_coverage'
    ->  true
    ;   permission_error(start, coverage, running)
    ).

stop(Options, Result) :-
    '$stop_coverage'(All),
    include(is_wanted(Options), All, Unsorted),
    sort(2, @=<, Unsorted, ByLine),
    sort(1, @=<, ByLine, Clauses),
    nb_setarg(1, Result, Clauses),
    map_list_to_pairs(arg(1), Clauses, Pairs),
    group_pairs_by_key(Pairs, Files),
    (   option(lcov(File), Options)
    ->  setup_call_cleanup(open(File, write, Out), maplist(write_lcov(Out), Files), close(Out))
    ;   true
    ),
    (   option(silent(true), Options) -> true ; maplist(report, Files) ).

% A library may add clauses to a hook of the program's.
is_wanted(Options, clause(File, _, Module:_, _, _)) :-
    \+ sub_atom(File, 0, _, _, 'library('),
    (   option(modules(Modules), Options)
    ->  memberchk(Module, Modules)
    ;   \+ sub_atom(Module, 0, _, _, plunit_)
    ).

report(File-Clauses) :-
    '$shown_path'(File, Path),
    length(Clauses, Count),
    aggregate_all(count, ( member(clause(_, _, _, Ran, _), Clauses), Ran > 0 ), Run),
    format('~N~w: ~D of ~D clauses ran (~1f%)~n', [Path, Run, Count, 100 * Run / Count]),
    forall(( member(clause(_, Line, Predicate, Ran, 0), Clauses),
             label(Predicate, Label),
             ( Ran =:= 0 -> What = ran ; What = succeeded )
           ),
           format('  ~w:~d: ~w never ~w~n', [Path, Line, Label, What])).

label(Module:Indicator, Label) :-
    (   Module == user -> Shown = Indicator ; Shown = Module:Indicator ),
    format(atom(Label), '~q', [Shown]).

% A predicate is a function and a clause a line. Its two branches are running and succeeding.
write_lcov(Out, File-Clauses) :-
    format(Out, 'TN:~nSF:~w~n', [File]),
    findall(Predicate-(Line-Ran), member(clause(_, Line, Predicate, Ran, _), Clauses), Pairs),
    totals(Pairs, Functions),
    forall(( member(Predicate-(Line-Ran), Functions), function_name(Predicate, Name) ),
           format(Out, 'FN:~d,~w~nFNDA:~d,~w~n', [Line, Name, Ran, Name])),
    write_found_and_hit(Out, 'FN', Functions),
    findall(Line-(Line-Ran), member(clause(_, Line, _, Ran, _), Clauses), LinePairs),
    findall(Block-(Line-Count),
            ( nth0(Number, Clauses, clause(_, Line, _, Ran, Succeeded)),
              nth0(Branch, [Ran, Succeeded], Count),
              Block = Number/Branch
            ),
            Branches),
    forall(member(Number/Branch-(Line-Count), Branches),
           format(Out, 'BRDA:~d,~d,~d,~d~n', [Line, Number, Branch, Count])),
    write_found_and_hit(Out, 'BR', Branches),
    totals(LinePairs, Lines),
    forall(member(Line-(_-Ran), Lines), format(Out, 'DA:~d,~d~n', [Line, Ran])),
    write_found_and_hit(Out, 'L', Lines),
    format(Out, 'end_of_record~n', []).

% For each key, its first line and the sum of its counts.
totals(Pairs, Totals) :-
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Groups),
    findall(Key-(Line-Sum),
            ( member(Key-Values, Groups),
              pairs_keys_values(Values, [Line|_], Counts),
              sum_list(Counts, Sum)
            ),
            Totals).

% A comma would end the name.
function_name(Predicate, Name) :-
    label(Predicate, Label),
    atomic_list_concat(Parts, ',', Label),
    atomic_list_concat(Parts, '_', Name).

write_found_and_hit(Out, Kind, Items) :-
    length(Items, Found),
    aggregate_all(count, ( member(_-(_-Count), Items), Count > 0 ), Hit),
    format(Out, '~wF:~d~n~wH:~d~n', [Kind, Found, Kind, Hit]).
