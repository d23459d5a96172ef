//! The options that look for faults and for slow parts.

use crate::support::{Folder, project_files};

const FAULTY: &str = r#"
:- initialization(main, main).
:- dynamic stock/1.
colour(red).
main :- writeln(ran).
a :- missing(1).
b :- format("~w and ~w", [one]).
c :- format(atom(_), "~d", [many]).
d :- colour(blue).
fine(Args) :- \+ colour(green), stock(none), format("~w~t~*|~`-t~a~n", [a, 8, b]),
    format("~w ~w", Args), format("~w ~w", [a|Args]), format("~w", hello), maplist(colour, Args).
"#;

#[test]
fn check_warns_once_of_each_mistake_and_runs_nothing() {
    let run = Folder::with(&[("a.pl", FAULTY)]).run(&["--check", "a.pl"], "");
    assert_eq!((run.status, &*run.stdout), (Some(1), ""));
    let callers: Vec<&str> =
        run.stderr.lines().filter_map(|it| it.strip_prefix("  called by ")).collect();
    assert_eq!(callers, ["a/0 at a.pl:6", "b/0 at a.pl:7", "c/0 at a.pl:8", "d/0 at a.pl:9"]);
}

#[test]
fn check_looks_inside_lambdas_and_names_rules() {
    let program = ":- use_module(library(chr)).
        :- chr_constraint c/1.
        tidy @ c(X) <=> absent(X).
        a(L) :- maplist([X]>>missing(X), L).
        fine(L, N, P) :- maplist(N/[X]>>succ(X), L, _), maplist([]>>atom, L), maplist(P>>atom, L).";
    let run = Folder::with(&[("a.pl", program)]).run(&["--check", "a.pl"], "");
    let mut callers: Vec<&str> =
        run.stderr.lines().filter_map(|it| it.strip_prefix("  called by ")).collect();
    callers.sort_unstable();
    assert_eq!(callers, ["a/1 at a.pl:4", "rule tidy at a.pl:3"]);
}

#[test]
fn check_is_silent_about_the_examples_and_copies_of_the_libraries() {
    let libraries =
        ["lists", "apply", "aggregate", "assoc", "optparse", "plunit", "ugraphs", "csv"];
    let libraries =
        libraries.iter().flat_map(|it| project_files(&format!("prolog/library/{it}.pl")));
    for file in project_files("examples/*.pl").into_iter().chain(libraries) {
        let text =
            std::fs::read_to_string(&file).unwrap().replacen(":- module(", ":- module(copy_of_", 1);
        let folder = Folder::with(&[("copy.pl", &text)]);
        let is_library = file.parent().unwrap().ends_with("library");
        let run = folder
            .run(&["--check", if is_library { "copy.pl" } else { file.to_str().unwrap() }], "");
        assert_eq!((run.status, &*run.stderr), (Some(0), ""), "{file:?}");
    }
}

#[test]
fn the_check_of_formats_agrees_with_the_formatter() {
    let goal = "forall(( between(33, 126, Code), \\+ memberchk(Code, `@Ws`), atom_codes(Format, [0'~, 0'2, Code]) ), (
        '$format_arguments'(Format, Letters),
        (   is_list(Letters)
        ->  same_length(Letters, Args), maplist(=(65), Args), format(string(_), Format, Args)
        ;   \\+ catch(format(string(_), Format, [65]), _, fail), \\+ catch(format(string(_), Format, []), _, fail)
        )))";
    assert_eq!(Folder::with(&[]).run(&["-g", goal], "").status, Some(0));
}

#[test]
fn a_long_backtrace_says_what_it_leaves_out() {
    let mut program: String = (0..40).map(|it| format!("p{it} :- p{}, nl.\n", it + 1)).collect();
    program += "p40 :- atom_length(_, _).\n";
    let folder = Folder::with(&[("a.pl", &program)]);
    let brief = folder.run(&["a.pl", "-g", "p0"], "").stderr;
    assert!(brief.contains("p31/0 at a.pl:32\n  ... 28 more calls\n  called from p2/0"), "{brief}");
    let whole = folder.run(&["--debug", "a.pl", "-g", "p0"], "").stderr;
    assert_eq!(whole.matches("called from").count(), 40, "{whole}");
}

#[test]
fn a_detached_thread_that_dies_shows_its_callers() {
    let program = "bad(X) :- _ is 1 // X.
        main :- thread_self(Me), thread_create(bad(0), _, [detached(true), at_exit(thread_send_message(Me, over))]),
            thread_get_message(over), sleep(0.05).";
    let run = Folder::with(&[("a.pl", program)]).run(&["--debug", "a.pl", "-g", "main"], "");
    assert!(run.stderr.contains("in bad(0) at a.pl:1"), "{}", run.stderr);
}

#[test]
fn a_spy_point_on_a_private_predicate_has_its_arity() {
    let folder = Folder::with(&[("a.pl", ":- module(a, []). hidden(_).")]);
    let run = folder.run(&["a.pl"], "spy(hidden).\n");
    assert!(run.stderr.contains("Spy point on hidden/1"), "{}", run.stderr);
}

#[test]
fn coverage_leaves_out_the_clauses_of_libraries() {
    let folder = Folder::with(&[("a.pl", ":- use_module(library(chr)).\nmain.")]);
    let run = folder.run(&["a.pl", "-g", "coverage(main)"], "");
    assert_eq!(run.stdout, "a.pl: 1 of 1 clauses ran (100.0%)\n");
}

#[test]
fn a_profile_is_printed_however_the_run_ends() {
    let folder = Folder::with(&[("a.pl", "main :- sleep(0.1), halt(3).")]);
    let run = folder.run(&["--profile-stacks", "stacks.txt", "a.pl", "-g", "main"], "");
    assert_eq!((run.status, &*run.stdout), (Some(3), ""));
    assert!(run.stderr.contains("  sleep/1\n"), "{}", run.stderr);
    let stacks = std::fs::read_to_string(folder.path().join("stacks.txt")).unwrap();
    assert!(stacks.contains("main/0;sleep/1 "), "{stacks}");
}
