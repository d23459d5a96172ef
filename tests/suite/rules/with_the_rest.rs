//! Rules beside hosts, forks, limits, transactions, tables, modules and reloading.

use std::sync::{Arc, Mutex};

use caprolog::{Engine, Error};

use super::{IMPORT, engine_with_rules};
use crate::support::{check_on, error_of, first};

const WEATHER: &str = ":- fact rain/0, roof/0, wet/0, slippery/0. rain.
    soak :: rain, \\+ roof ==> infer(wet).
    slip :: wet ==> infer(slippery).";

#[test]
fn a_host_gives_conditions_actions_and_facts() {
    let mut engine = Engine::new();
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = seen.clone();
    engine.define("double", 2, |n: i64| 2 * n).unwrap();
    engine.define("report", 1, move |n: i64| log.lock().unwrap().push(n)).unwrap();
    let program = ":- fact n/1. r :: n(N), double(N, D), \\+ n(D) ==> report(N).";
    engine.consult_str("test.pl", &format!("{IMPORT}{program}")).unwrap();
    let add = engine.prepare("assertz(n(N))").unwrap();
    for n in [1, 2, 3, 3] {
        first(&mut engine, add.bind("N", n));
    }
    first(&mut engine, "run_rules");
    assert_eq!(*seen.lock().unwrap(), [3, 2]);
}

#[test]
fn a_fork_takes_the_facts_and_the_agenda() {
    let mut parent = engine_with_rules(WEATHER);
    first(&mut parent, "run_rules([max_firings(1)])");
    let mut fork = parent.fork();
    check_on(&mut fork, &[("run_rules([fired(N)]), slippery, retract(rain), \\+ wet", "N = 1")]);
    check_on(&mut parent, &[("agenda(A), wet, \\+ slippery", "A = [slip-[wet]]")]);
}

#[test]
fn an_inference_goes_as_soon_as_its_support_does() {
    for change in
        ["retract(rain)", "retractall(rain)", "assertz(roof)", "clause(rain, _, R), erase(R)"]
    {
        let goal = format!("run_rules, slippery, \\+ \\+ ({change}), \\+ slippery, \\+ wet");
        first(&mut engine_with_rules(WEATHER), &*goal);
    }
}

#[test]
fn a_circle_through_exists_is_no_support() {
    let mut engine = engine_with_rules(
        ":- fact node/1, link/2, live/1. node(a). node(b). live(x). live(y).
         link(x, a). link(a, b). link(b, a).
         flow :: node(Y), exists((link(X, Y), live(X))) ==> infer(live(Y)).",
    );
    check_on(
        &mut engine,
        &[
            ("run_rules, assertz(link(y, b)), retract(link(x, a)), live(a), live(b)", "true"),
            ("run_rules([fired(N)])", "N = 0"),
            ("retract(live(y)), live(X)", "X = x"),
        ],
    );
}

#[test]
fn a_rollback_puts_the_agenda_back() {
    check_on(
        &mut engine_with_rules(WEATHER),
        &[
            ("snapshot((run_rules, slippery)), \\+ wet, agenda(A)", "A = [soak-[rain]]"),
            ("transaction(run_rules), snapshot((assertz(roof), \\+ wet)), agenda(A)", "A = []"),
            ("why(wet, P)", "P = inferred(wet,soak,[given(rain)])"),
            ("retract(rain), slippery", "false"),
        ],
    );
}

#[test]
fn a_table_follows_the_facts_that_rules_change() {
    let program = format!("{WEATHER} :- table risky/0. risky :- slippery.");
    let goal = "\\+ risky, run_rules, risky, assertz(roof), \\+ risky";
    check_on(&mut engine_with_rules(&program), &[(goal, "true")]);
}

#[test]
fn a_run_goes_on_after_a_limit() {
    let mut engine = Engine::builder().inference_limit(20_000).build();
    let program = ":- fact n/1, slow/0. n(1). n(2). :- dynamic stuck/0. stuck.
        r :: n(_), ( stuck -> repeat, fail ; true ) ==> true.";
    engine.consult_str("test.pl", &format!("{IMPORT}{program}")).unwrap();
    assert!(matches!(error_of(&mut engine, "run_rules"), Error::Limit(_)));
    check_on(&mut engine, &[("retract(stuck), run_rules([fired(N)])", "N = 2")]);
}

#[test]
fn a_shift_cannot_leave_a_run_open() {
    for rule in ["r :: n(X), shift(X) ==> true.", "r :: n(X) ==> shift(X)."] {
        let goal = "catch(reset(run_rules, _, _), error(E, _), true), retract(n(1)), run_rules";
        let mut engine = engine_with_rules(&format!(":- fact n/1. n(1). {rule}"));
        check_on(&mut engine, &[(goal, "E = existence_error(reset,1)")]);
    }
}

#[test]
fn too_many_matches_meet_the_memory_limit() {
    let mut engine = Engine::builder().memory_limit(8 << 20).build();
    let program = ":- fact n/1. n(1). r :: n(_), between(1, inf, _) ==> true.";
    engine.consult_str("test.pl", &format!("{IMPORT}{program}")).unwrap();
    check_on(
        &mut engine,
        &[
            ("catch(run_rules, error(E, _), true)", "E = resource_error(memory)"),
            ("retract(n(1)), run_rules([fired(N)])", "N = 0"),
        ],
    );
}

#[test]
fn reloading_replaces_rules_and_written_facts() {
    let mut engine = engine_with_rules(WEATHER);
    first(&mut engine, "run_rules, assertz(roof), retract(roof), run_rules, slippery");
    let program = ":- fact rain/0, roof/0, wet/0. roof. soak :: roof ==> infer(wet).";
    assert!(engine.consult_str("test.pl", &format!("{IMPORT}{program}")).unwrap().is_empty());
    check_on(
        &mut engine,
        &[
            ("\\+ wet, \\+ slippery, agenda(A)", "A = [soak-[roof]]"),
            ("assertz(rain), run_rules, reset_rules, \\+ rain, agenda(A)", "A = [soak-[roof]]"),
        ],
    );
}

#[test]
fn rules_and_facts_belong_to_their_module() {
    let mut engine = engine_with_rules(":- fact p/1. p(user). r :: p(X) ==> print(X).");
    let other = format!(":- module(m, []). {IMPORT}:- fact p/1. p(m). r :: p(X) ==> print(X).");
    engine.consult_str("m.pl", &other).unwrap();
    engine.consult_str("n.pl", ":- module(n, []). a ==> b.").unwrap();
    first(
        &mut engine,
        "m:run_rules, m:run_rules, run_rules, m:reset_rules, run_rules, m:run_rules",
    );
    assert_eq!(engine.take_output(), "muserm");
    check_on(&mut engine, &[("n:(a ==> X)", "X = b")]);
}

#[test]
fn listing_shows_facts_and_rules_but_no_compiled_code() {
    let mut engine = engine_with_rules(WEATHER);
    first(&mut engine, "run_rules, listing(wet), listing");
    let listed = engine.take_output();
    assert!(listed.contains("\nwet.\n") && listed.contains("infer(slippery)"), "{listed}");
    assert!(!listed.contains('$'), "{listed}");
}

#[test]
fn bindings_outlive_the_collection_of_atoms() {
    let mut engine = engine_with_rules(
        ":- fact n/1. n(1). r :: n(N), atom_concat(made_, N, Name) ==> print(Name).",
    );
    first(&mut engine, "agenda(_)");
    first(&mut engine, "garbage_collect_atoms, atom_concat(other_, 2, _), run_rules");
    assert_eq!(engine.take_output(), "made_1");
}

#[cfg(feature = "cli")]
#[test]
fn the_example_finds_its_path_in_eight_firings() {
    let text = include_str!("../../../examples/astar_rules.pl");
    let run = crate::support::Folder::with(&[("a.pl", text)]).run(&["a.pl", "-g", "main"], "");
    assert_eq!(run.stdout, "[2-4,2-3,2-2,3-1,4-1]\n");
    assert!(run.stderr.starts_with("8 rules fired in "), "{}", run.stderr);
}
