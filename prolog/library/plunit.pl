% Unit tests, written as test/1,2 clauses between begin_tests/1,2 and end_tests/1.
%
% Each unit is a module of its own. A test's body becomes a clause of '$test'/2 there, and the
% rest of it is kept in unit_test/3.

:- module(plunit,
          [ begin_tests/1, begin_tests/2, end_tests/1, run_tests/0, run_tests/1, run_tests/2,
            set_test_options/1, load_test_files/1, current_test/5, current_test_unit/2,
            running_tests/0, test_report/1
          ]).

:- multifile system:term_expansion/2, prolog:assertion_failed/2.
:- dynamic system:term_expansion/2, prolog:assertion_failed/2.

% unit(Unit, Module, EnclosingModule, Options, Place)
:- dynamic unit/5.
% unit_test(Unit, Id, test(Name, Place, Options, Variables))
:- dynamic unit_test/3.
% open_unit(Unit, Module), innermost first
:- dynamic open_unit/2.
:- dynamic setting/1.
% The state of a run. result(Kind, Title, Place, Detail) has one clause for each test.
% A failed_assertion/1 holds a term that may be cyclic, and so is stored by storable/2.
:- dynamic running/2, failed_assertion/1, result/4.

%!  begin_tests(+Unit) is det.
%!  begin_tests(+Unit, +Options) is det.
%
%   A directive that starts a unit. Up to end_tests/1, each clause for test(Name) or
%   test(Name, Options) is a test, and other clauses are private to the unit.
%
%   A plain test passes if its body succeeds. The options true(Goal), X == Y (also with =, =:= and
%   =@=), all(X == List), set(X == List), fail, throws(Ball) and error(Formal) expect something
%   else. The other options are nondet, forall(Generator), condition(Goal), setup(Goal),
%   cleanup(Goal), blocked(Reason), fixme(Reason), timeout(Seconds) and occurs_check(Mode), of which
%   sto(finite_trees) and sto(rational_trees) are older forms. A unit takes condition, setup,
%   cleanup, blocked, timeout, occurs_check and sto.

begin_tests(Unit) :-
    begin_tests(Unit, []).

begin_tests(Unit, Options0) :-
    must_be(atom, Unit),
    checked_options(Options0, is_unit_option, Options),
    '$current_source_module'(Enclosing),
    atom_concat(plunit_, Unit, Module),
    place_being_loaded(Place),
    (   unit(Unit, _, _, _, File:_),
        Place \= File:_
    ->  permission_error(create, test_unit, Unit)
    ;   true
    ),
    retractall(unit(Unit, _, _, _, _)),
    retractall(unit_test(Unit, _, _)),
    assertz(unit(Unit, Module, Enclosing, Options, Place)),
    asserta(open_unit(Unit, Module)),
    '$set_import_modules'(Module, [Enclosing]),
    '$default_syntax'(Module),
    '$set_source_module'(Module),
    discontiguous(Module:'$test'/2).

%!  end_tests(+Unit) is det.
%
%   A directive that ends the unit which begin_tests/1,2 started.

end_tests(Unit) :-
    (   once(open_unit(Innermost, _))
    ->  once(retract(open_unit(Innermost, _))),
        once(unit(Innermost, _, Enclosing, _, _)),
        '$set_source_module'(Enclosing),
        must_be(oneof([Innermost]), Unit)
    ;   existence_error(test_unit, Unit)
    ).

place_being_loaded(File:Line) :-
    (   source_location(File, Line)
    ->  true
    ;   File = user,
        Line = 0
    ).

system:term_expansion(Term, Expanded) :-
    plunit:expand_in_unit(Term, Expanded).

expand_in_unit(Term, Expanded) :-
    once(open_unit(Unit, Module)),
    nonvar(Term),
    '$current_source_module'(Module),
    (   Term == end_of_file
    ->  end_tests(Unit),
        fail
    ;   are_tests_left_out
    ->  Term \= (:- end_tests(_)),
        Expanded = []
    ;   Term = (Head :- Body)
    ->  test_head(Head, Name, Options),
        register_test(Unit, Name, Options, Body, Expanded)
    ;   test_head(Term, _, _),
        existence_error(body, Term)
    ).

are_tests_left_out :-
    (   setting(load(When))
    ->  true
    ;   When = normal
    ),
    (   When == normal
    ->  current_prolog_flag(optimise, true)
    ;   When == never
    ).

test_head(Head, Name, Options) :-
    nonvar(Head),
    (   Head = test(Name)
    ->  Options = []
    ;   Head = test(Name, Options)
    ).

register_test(Unit, Name, Options0, Body, ('$test'(Id, Shared) :- Body)) :-
    checked_options(Options0, is_test_option, Options),
    check_one_expectation(Options),
    place_being_loaded(Place),
    flag('$plunit_test', Id, Id + 1),
    term_variables(Options, Shared),
    assertz(unit_test(Unit, Id, test(Name, Place, Options, Shared))).

check_one_expectation(Options) :-
    convlist(expectation, Options, Kinds),
    (   sort(Kinds, [_, _|_])
    ->  throw(error(domain_error(list_of_compatible_options, Options),
                    context(_, 'a test expects only one of true, fail, throws, all and set')))
    ;   true
    ).

expectation(true(Check), true) :- Check \== true.
expectation(fail, fail).
expectation(throws(_), throws).
expectation(all(_), all).
expectation(set(_), set).

checked_options(Given, IsOption, Options) :-
    (   is_list(Given)
    ->  maplist(checked_option(IsOption), Given, Options)
    ;   checked_options([Given], IsOption, Options)
    ).

checked_option(IsOption, Given, Option) :-
    must_be(nonvar, Given),
    (   abbreviates(Given, Full)
    ->  Option = Full
    ;   Option = Given
    ),
    (   call(IsOption, Option)
    ->  check_value(Option)
    ;   domain_error(test_option, Given)
    ).

check_value(occurs_check(Mode)) => must_be(oneof([false, true, error]), Mode).
check_value(concurrent(Bool)) => must_be(boolean, Bool).
check_value(_) => true.

abbreviates(sto(Trees), occurs_check(true)) :- Trees == finite_trees.
abbreviates(sto(Trees), occurs_check(false)) :- Trees == rational_trees.
abbreviates(true, true(true)).
abbreviates(false, fail).
abbreviates(X = Y, true(X = Y)).
abbreviates(X == Y, true(X == Y)).
abbreviates(X =:= Y, true(X =:= Y)).
abbreviates(X =@= Y, true(X =@= Y)).
abbreviates(error(Formal), throws(error(Formal, _))).
abbreviates(error(Formal, Context), throws(error(Formal, Context))).
abbreviates(exception(Ball), throws(Ball)).

is_unit_option(blocked(_)).
is_unit_option(condition(_)).
is_unit_option(setup(_)).
is_unit_option(cleanup(_)).
is_unit_option(timeout(_)).
is_unit_option(occurs_check(_)).
is_unit_option(concurrent(_)).

is_test_option(true(_)).
is_test_option(fail).
is_test_option(throws(_)).
is_test_option(all(Check)) :- comparison(Check, _, _, _).
is_test_option(set(Check)) :- comparison(Check, _, _, _).
is_test_option(nondet).
is_test_option(forall(_)).
is_test_option(fixme(_)).
is_test_option(Option) :- is_unit_option(Option).

comparison(Check, Operator, Got, Expected) :-
    compound(Check),
    compound_name_arguments(Check, Operator, [Got, Expected]).

%!  current_test(?Unit, ?Name, ?Line, -Body, -Options) is nondet.
%
%   Unit has a test Name at Line. Body is a goal that runs it.

current_test(Unit, Name, Line, Module:'$test'(Id, Shared), Options) :-
    unit(Unit, Module, _, _, _),
    unit_test(Unit, Id, test(Name, _:Line, Options, Shared)).

%!  current_test_unit(?Unit, ?Options) is nondet.
%
%   Unit is loaded, and has Options.

current_test_unit(Unit, Options) :-
    unit(Unit, _, _, Options, _).

%!  set_test_options(+Options) is det.
%
%   Sets defaults for run_tests/2. With load(never), later units are left out as they load; with
%   load(normal), the default, only if the flag optimise is true; with load(always), never.
%   Tests run only when asked, so run(make) and run(make(all)) are refused.

set_test_options(Given) :-
    checked_settings(Given, Options),
    forall(member(Option, Options),
           ( same_functor(Option, Old), retractall(setting(Old)), assertz(setting(Option)) )).

checked_settings(Given, Settings) :-
    must_be(list(compound), Given),
    merge_options(Given, [], Settings),
    maplist(check_setting, Settings).

check_setting(load(When)) => must_be(oneof([never, always, normal]), When).
check_setting(format(Format)) => must_be(oneof([tty, log]), Format).
check_setting(output(When)) => must_be(oneof([always, never, on_failure]), When).
check_setting(show_blocked(Bool)) => must_be(boolean, Bool).
check_setting(cleanup(Bool)) => must_be(boolean, Bool).
check_setting(jobs(Count)) => must_be(nonneg, Count).
check_setting(timeout(Seconds)) => must_be(number, Seconds).
check_setting(run(When)), When \== manual =>
    must_be(oneof([make, make(all)]), When),
    refuse(run(When), 'running tests from make/0 is not supported; call run_tests').
check_setting(Option) => check_value(Option).

refuse(Option, Message) :-
    throw(error(domain_error(supported_option, Option), context(_, Message))).

%!  load_test_files(+Options) is det.
%
%   Loads NAME.plt for each loaded NAME.pl that has one.

load_test_files(Options) :-
    forall(( source_file(Source),
             file_name_extension(Base, pl, Source),
             file_name_extension(Base, plt, Tests),
             exists_file(Tests)
           ),
           (   (   module_property(Module, file(Source))
               ->  true
               ;   Module = user
               ),
               load_files(Module:Tests, [if(not_loaded)|Options])
           )).

%!  run_tests is semidet.
%!  run_tests(+Selection) is semidet.
%!  run_tests(+Selection, +Options) is semidet.
%
%   Runs tests, reports on user_error, and fails if any test failed. Selection is all, a unit,
%   Unit:Test, Unit:Tests or a list of those. The options are timeout(Seconds), occurs_check(Mode),
%   show_blocked(Bool) and output(When), which says when to show what a test writes: always, never
%   or on_failure, the default. format(log) also reports each test that passes, and cleanup(true)
%   forgets the results afterwards. Tests run one at a time, whatever jobs(Count) allows. With
%   summary(Dict) it does not fail, and Dict has the counts; a test past its time counts as failed.

run_tests :-
    run_tests(all).

run_tests(Selection) :-
    run_tests(Selection, []).

run_tests(Selection, Given) :-
    checked_settings(Given, Options0),
    findall(Setting, setting(Setting), Settings),
    append(Options0, Settings, Options),
    findall(Unit-Names, selected(Selection, Unit, Names), Units),
    retractall(result(_, _, _, _)),
    forall(member(Unit-Names, Units), run_unit(Unit, Names, Options)),
    report_totals(Options),
    (   option(summary(Summary), Options0) -> summary(Summary) ; true ),
    (   result(failed, _, _, _) -> Outcome = failed ; Outcome = passed ),
    (   option(cleanup(true), Options) -> retractall(result(_, _, _, _)) ; true ),
    ( option(summary(_), Options0) -> true ; Outcome == passed ).

summary(Summary) :-
    findall(Kind-Count,
            ( member(Kind, [passed, failed, blocked, fixme]),
              aggregate_all(count, result(Kind, _, _, _), Count)
            ),
            Counts),
    aggregate_all(count, ( result(Kind, _, _, _), Kind \== blocked ), Total),
    dict_pairs(Summary, plunit, [total-Total, timeout-0|Counts]).

selected(Selection, Unit, Names) :-
    must_be(nonvar, Selection),
    (   is_list(Selection)
    ->  member(One, Selection),
        selected(One, Unit, Names)
    ;   Selection == all
    ->  unit(Unit, _, _, _, _),
        Names = [_]
    ;   (   Selection = Unit:Tests
        ->  flatten([Tests], Names)
        ;   Unit = Selection,
            Names = [_]
        ),
        (   unit(Unit, _, _, _, _)
        *-> true
        ;   existence_error(unit_test, Unit)
        )
    ).

run_unit(Unit, Names, RunOptions) :-
    once(unit(Unit, Module, _, Options, Place)),
    append(Options, RunOptions, Defaults),
    in_fixture(Module, Options, Unit, Place,
               forall(( unit_test(Unit, Id, Test), arg(1, Test, Name), memberchk(Name, Names) ),
                      run_test(Unit, Module, Id, Test, Defaults))).

in_fixture(Module, Options, Title, Place, Goal) :-
    (   memberchk(blocked(Reason), Options)
    ->  assertz(result(blocked, Title, Place, Reason))
    ;   option(condition(Condition), Options, true),
        option(setup(Setup), Options, true),
        option(cleanup(Cleanup), Options, true),
        catch(Module:Condition, Ball, ( report(raised(condition, Ball), Title, Place), fail )),
        !,
        (   fixture_step(setup, Module:Setup, Title, Place)
        ->  call_cleanup(Goal, clean_up(Module:Cleanup, Title, Place))
        ;   true
        )
    ;   true
    ).

% What becomes of a cleanup does not change the verdict.
clean_up(Goal, Title, Place) :-
    catch(ignore(Goal), Ball,
          (   is_request_to_stop(Ball)
          ->  throw(Ball)
          ;   say_about(Title, Place),
              say(': its cleanup raised an exception~n', []),
              say_ball('', Ball)
          )).

is_request_to_stop('$aborted').
is_request_to_stop(unwind(_)).

fixture_step(Step, Goal, Title, Place) :-
    (   catch(Goal, Ball, true)
    ->  (   var(Ball)
        ->  true
        ;   report(raised(Step, Ball), Title, Place),
            fail
        )
    ;   report(failed(Step), Title, Place),
        fail
    ).

run_test(Unit, Module, Id, test(Name, Place, Options, Shared), Defaults) :-
    append(Options, Defaults, Settings),
    Run = run_case(Module:'$test'(Id, Shared), Options, Settings, Title, Place),
    (   memberchk(forall(Generator), Options),
        selectchk(condition(Condition), Options, Others),
        \+ memberchk(blocked(_), Options),
        is_independent(Condition, Generator)
    ->  in_fixture(Module, [condition(Condition)], Unit:Name, Place,
                   run_test(Unit, Module, Id, test(Name, Place, Others, Shared), Defaults))
    ;   memberchk(forall(Generator), Options),
        \+ memberchk(blocked(_), Options)
    ->  term_variables(Generator, Bindings),
        Title = for(Unit:Name, Bindings),
        catch(forall(Module:Generator, in_fixture(Module, Options, Title, Place, Run)),
              error(Formal, Context),
              report(raised(forall, error(Formal, Context)), Unit:Name, Place))
    ;   Title = Unit:Name,
        in_fixture(Module, Options, Title, Place, Run)
    ).

% Such a condition guards the generator too. Any other is tried for each of its solutions.
is_independent(Condition, Generator) :-
    term_variables(Generator, Variables),
    \+ ( member(Variable, Variables), contains_var(Variable, Condition) ).

run_case(Body, Options, Settings, Title0, Place) :-
    copy_term_nat(Title0, Title),
    option(output(When), Settings, on_failure),
    Judge = with_settings(Settings, verdict(Body, Options, Verdict0)),
    setup_call_cleanup(asserta(running(Title, Place)),
                       captured(When, Judge, Output),
                       once(retract(running(_, _)))),
    findall(Assertion, ( retract(failed_assertion(Stored)), restored(Stored, Assertion) ), Assertions),
    (   Assertions == []
    ->  Verdict = Verdict0
    ;   Verdict = assertions(Assertions)
    ),
    (   memberchk(fixme(Reason), Options)
    ->  verdict_kind(Verdict, Kind),
        assertz(result(fixme, Title, Place, Reason-Kind))
    ;   report(Verdict, Title, Place),
        show_output(When, Verdict, Output),
        (   Verdict == passed, option(format(log), Settings)
        ->  say_about(Title, Place),
            say(' passed~n', [])
        ;   true
        )
    ).

captured(When, Goal, Output) :-
    (   When == always
    ->  once(Goal),
        Output = ""
    ;   with_output_to(string(Output), Goal)
    ).

with_settings(Settings, Goal) :-
    (   memberchk(occurs_check(Mode), Settings)
    ->  current_prolog_flag(occurs_check, Old),
        setup_call_cleanup(set_prolog_flag(occurs_check, Mode),
                           within_time(Settings, Goal),
                           set_prolog_flag(occurs_check, Old))
    ;   within_time(Settings, Goal)
    ).

within_time(Settings, Goal) :-
    (   memberchk(timeout(Seconds), Settings),
        Seconds > 0
    ->  call_with_time_limit(Seconds, Goal)
    ;   once(Goal)
    ).

prolog:assertion_failed(Why, Goal) :-
    plunit:running(_, _),
    !,
    plunit:storable(Goal-Why, Stored),
    assertz(plunit:failed_assertion(Stored)).

storable(Term, Skeleton-Bindings) :-
    (   cyclic_term(Term)
    ->  term_factorized(Term, Skeleton, Bindings)
    ;   Skeleton = Term,
        Bindings = []
    ).

restored(Term-Bindings, Term) :-
    maplist(call, Bindings).

% Verdict is passed, choice_point or the way in which the test failed.
verdict(Body, Options, Verdict) :-
    catch(verdict_without_ball(Body, Options, Verdict), Ball, verdict_on_ball(Ball, Options, Verdict)).

verdict_on_ball(Ball, Options, Verdict) :-
    (   memberchk(throws(Expected), Options)
    ->  (   subsumes_term(Expected, Ball)
        ->  Verdict = passed
        ;   Verdict = wrong_ball(Expected, Ball)
        )
    ;   is_request_to_stop(Ball)
    ->  throw(Ball)
    ;   Verdict = raised(body, Ball)
    ).

verdict_without_ball(Module:Goal, Options, Verdict) :-
    (   member(Option, Options),
        answer_check(Option, Check, Arrange)
    ->  comparison(Check, Operator, Template, Expected0),
        findall(Template, Module:Goal, Got0),
        call(Arrange, Got0, Got),
        call(Arrange, Expected0, Expected),
        (   maplist(Module:Operator, Got, Expected)
        ->  Verdict = passed
        ;   Verdict = wrong_answer(Operator, Got, Expected)
        )
    ;   first_answer(Module:Goal, IsLast)
    ->  verdict_on_success(Module, Options, IsLast, Verdict)
    ;   memberchk(fail, Options)
    ->  Verdict = passed
    ;   Verdict = failed(body)
    ).

answer_check(all(Check), Check, =).
answer_check(set(Check), Check, sort).

first_answer(Goal, IsLast) :-
    call_cleanup(Goal, Done = true),
    (   Done == true
    ->  IsLast = true
    ;   IsLast = false
    ).

verdict_on_success(Module, Options, IsLast, Verdict) :-
    (   memberchk(fail, Options)
    ->  Verdict = succeeded
    ;   memberchk(throws(Expected), Options)
    ->  Verdict = no_ball(Expected)
    ;   first_false_check(Options, Module, Check)
    ->  (   comparison(Check, Operator, Got, Expected),
            current_op(700, xfx, Operator)
        ->  Verdict = wrong_answer(Operator, Got, Expected)
        ;   Verdict = false_check(Check)
        )
    ;   IsLast == false,
        \+ memberchk(nondet, Options)
    ->  Verdict = choice_point
    ;   Verdict = passed
    ).

first_false_check([Option|Options], Module, False) :-
    (   Option = true(Check)
    ->  (   call(Module:Check)
        ->  first_false_check(Options, Module, False)
        ;   False = Check
        )
    ;   first_false_check(Options, Module, False)
    ).

has_passed(passed).
has_passed(choice_point).

verdict_kind(Verdict, Kind) :-
    (   has_passed(Verdict)
    ->  Kind = passed
    ;   Kind = failed
    ).

report(Verdict, Title, Place) :-
    verdict_kind(Verdict, Kind),
    assertz(result(Kind, Title, Place, none)),
    (   Verdict == passed
    ->  true
    ;   \+ \+ ( copy_term_nat(Verdict, Plain), say_about(Title, Place), say_verdict(Plain) )
    ).

say(Format, Args) :-
    format(user_error, Format, Args).

say_about(Title, File:Line) :-
    flush_output(user_output),
    (   Title = for(Test, Bindings)
    ->  say('~N~w:~d: test ~q with ~p', [File, Line, Test, Bindings])
    ;   say('~N~w:~d: test ~q', [File, Line, Title])
    ).

say_verdict(choice_point) :-
    say(' passed, but left a choice point (add a cut, or the option nondet)~n', []).
say_verdict(failed(Step)) :-
    say(' failed: its ~w has no solution~n', [Step]).
say_verdict(raised(Step, Ball)) :-
    say(' failed: its ~w raised an exception~n', [Step]),
    say_ball('', Ball).
say_verdict(succeeded) :-
    say(' failed: it should have no solution, but has one~n', []).
say_verdict(no_ball(Expected)) :-
    say(' failed: no exception~n    expected: ~p~n', [Expected]).
say_verdict(wrong_ball(Expected, Ball)) :-
    say(' failed: wrong exception~n    expected: ~p~n    got:      ~p~n', [Expected, Ball]).
say_verdict(wrong_answer(Operator, Got, Expected)) :-
    say(' failed: wrong answer (compared with ~w)~n    expected: ~p~n    got:      ~p~n',
        [Operator, Expected, Got]).
say_verdict(false_check(Check)) :-
    say(' failed: ~p is false~n', [Check]).
say_verdict(assertions(Assertions)) :-
    say(' failed:~n', []),
    forall(member((_:Goal)-Why, Assertions),
           (   Why == fail
           ->  say('    assertion ~p is false~n', [Goal])
           ;   say('    assertion ~p raised an exception~n', [Goal]),
               say_ball('    ', Why)
           )).

say_ball(Indent, Ball) :-
    (   Ball = error(_, _)
    ->  message_to_string(Ball, Text),
        say('    ~w~w~n', [Indent, Text])
    ;   say('    ~w~p~n', [Indent, Ball])
    ).

show_output(When, Verdict, Output) :-
    (   When == on_failure,
        Output \== "",
        \+ has_passed(Verdict)
    ->  say('    it wrote:~n~w~N', [Output])
    ;   true
    ).

report_totals(Options) :-
    (   option(show_blocked(true), Options)
    ->  forall(result(blocked, Title, Place, Reason),
               ( say_about(Title, Place), say(' is blocked: ~w~n', [Reason]) ))
    ;   true
    ),
    flush_output(user_output),
    (   result(_, _, _, _)
    ->  aggregate_all(count, result(passed, _, _, _), Passed),
        (   Passed =:= 1
        ->  say('~N% 1 test passed', [])
        ;   say('~N% ~D tests passed', [Passed])
        ),
        forall(( member(Kind, [failed, blocked, fixme]),
                 aggregate_all(count, result(Kind, _, _, _), Count),
                 Count > 0
               ),
               say(', ~D ~w', [Count, Kind])),
        say('~n', [])
    ;   say('~N% No tests to run~n', [])
    ).

%!  running_tests is det.
%
%   Prints which test is running, if any.

running_tests :-
    forall(running(Title, Place), ( say_about(Title, Place), say(' is running~n', []) )).

%!  test_report(+What) is det.
%
%   test_report(fixme) prints how the tests with the option fixme did in the last run.

test_report(What) :-
    must_be(oneof([fixme]), What),
    forall(result(fixme, Title, Place, Reason-Kind),
           (   say_about(Title, Place),
               (   Kind == passed
               ->  say(' passes (fixme: ~w)~n', [Reason])
               ;   say(' still fails (fixme: ~w)~n', [Reason])
               )
           )).
