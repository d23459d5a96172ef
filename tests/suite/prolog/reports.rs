//! What library(plunit) reports, and the exit status that follows from it.

use crate::support::{Folder, Run, assert_none};

fn run_unit(tests: &str) -> Run {
    let text = format!(":- begin_tests(unit).\n{tests}\n:- end_tests(unit).\n");
    Folder::with(&[("unit.plt", &text)]).run(&["unit.plt", "-g", "run_tests"], "")
}

#[test]
fn each_outcome_is_reported_with_its_place() {
    let rows = [
        ("test(t) :- fail.", 1, "unit.plt:2: test unit:t failed: its body has no solution"),
        ("test(t, X == 2) :- X = 1.", 1, "expected: 2\n    got:      1"),
        ("test(t, [true(X > 0), true(atom(X))]) :- X = 1.", 1, "atom(1) is false"),
        ("test(t, fail) :- true.", 1, "should have no solution"),
        ("test(t, throws(a)) :- true.", 1, "no exception"),
        ("test(t, throws(a)) :- throw(b).", 1, "wrong exception"),
        ("test(t, throws(f(a))) :- throw(f(_)).", 1, "wrong exception"),
        ("test(t) :- atom_length(_, _).", 1, "not sufficiently instantiated"),
        ("test(t, all(X == [1, 2])) :- member(X, [2, 1]).", 1, "got:      [2,1]"),
        ("test(t, set(X == [1])) :- member(X, [2, 1, 2]).", 1, "got:      [1,2]"),
        ("test(t, forall(member(X, [1, 2]))) :- X = 1.", 1, "with [2] failed"),
        ("test(t) :- assertion(1 > 2), assertion(2 > 3).", 1, "assertion 2>3 is false"),
        ("test(t) :- write(clue), fail.", 1, "it wrote:\nclue"),
        ("test(t, X == a) :- X = f(X).", 1, "wrong answer"),
        ("test(t) :- X = f(X), assertion(X == a).", 1, "assertion @(S_1==a,[S_1=f(S_1)]) is false"),
        ("test(t, setup(fail)) :- true.", 1, "its setup has no solution"),
        ("test(t, timeout(0.01)) :- repeat, fail.", 1, "time_limit_exceeded"),
        ("test(t, sometimes) :- true.", 1, "expected a test option"),
        ("test(t) :- member(_, [1, 2]).", 0, "left a choice point"),
        ("test(t, nondet) :- write(hidden), member(_, [1, 2]).", 0, "% 1 test passed\n"),
        ("test(t, blocked(why)) :- fail.", 0, "1 blocked"),
        ("test(t, fixme(why)) :- fail.", 0, "1 fixme"),
        ("test(t, condition(fail)) :- fail.", 0, "No tests to run"),
        ("test(t, [occurs_check(true), fail]) :- X = f(X).", 0, "% 1 test passed\n"),
    ];
    assert_none(rows.into_iter().filter_map(|(test, status, report)| {
        let run = run_unit(test);
        let holds = run.status == Some(status) && run.stderr.contains(report);
        (!holds || !run.stdout.is_empty()).then(|| format!("{test}\n{run:?}"))
    }));
}

#[test]
fn a_unit_sees_its_module_and_keeps_its_helpers() {
    let text = ":- module(farm, []).\nlegs(4).\n\
        :- begin_tests(a).\nhelper(a).\ntest(t, all(X == [a])) :- legs(4), helper(X).\n:- end_tests(a).\n\
        :- begin_tests(b).\nhelper(b).\ntest(t, all(X == [b])) :- helper(X).\n:- end_tests(b).\n";
    let folder = Folder::with(&[("farm.pl", text)]);
    let run = folder.run(&["farm.pl", "-g", "consult(farm), run_tests, run_tests(b:t)"], "");
    assert_eq!((run.status, &*run.stderr), (Some(0), "% 2 tests passed\n% 1 test passed\n"));
}

#[test]
fn the_exercism_command_runs_pending_tests_on_request() {
    let tests = "pending :- current_prolog_flag(argv, ['--all'|_]).\n\
        pending :- write('pending'), fail.\n\
        :- begin_tests(bob).\n\
        test(first, condition(true)) :- hey(a).\n\
        test(second, condition(pending)) :- hey(b).\n\
        :- end_tests(bob).\n";
    let command =
        "-f bob.pl -s bob_tests.plt -g run_tests,halt -t halt(1) --on-error=status -- --all";
    let args: Vec<&str> = command.split(' ').collect();
    let folder = Folder::with(&[("bob.pl", "hey(a).\n"), ("bob_tests.plt", tests)]);
    let first_only = folder.run(&args[..args.len() - 2], "");
    assert_eq!((first_only.status, &*first_only.stdout), (Some(0), "pending"));
    assert_eq!(folder.run(&args, "").status, Some(1));
    folder.write("bob.pl", "hey(_).\n");
    assert_eq!(folder.run(&args, "").status, Some(0));
}

#[test]
fn the_summary_counts_the_outcomes() {
    let text = ":- begin_tests(u).\ntest(a) :- true.\ntest(b) :- fail.\n\
        test(c, blocked(why)) :- fail.\ntest(d, timeout(0.01)) :- repeat, fail.\n:- end_tests(u).\n";
    let goal = "run_tests(all, [summary(S)]), print(S.total-S.passed-S.failed)";
    assert_eq!(Folder::with(&[("u.plt", text)]).run(&["u.plt", "-g", goal], "").stdout, "3-1-2");
}
