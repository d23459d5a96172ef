//! A change costs what it affects. Cost is counted in inferences, which include each fact looked at.

use super::engine_with_rules;
use crate::support::{assert_none, check_on, first};

/// The inferences of 20 changes, each followed by a run, among `size` facts `n/2`.
fn cost(rules: &str, change: &str, size: usize) -> u64 {
    cost_after(rules, "true", change, size)
}

fn cost_after(rules: &str, prelude: &str, change: &str, size: usize) -> u64 {
    let mut engine = engine_with_rules(&format!(":- fact n/2, m/1, k/1, on/0. {rules}"));
    let goal = format!(
        "forall(between(1, {size}, I), assertz(n(I, I))), run_rules, {prelude},
         statistics(inferences, Before),
         forall(between(1, 20, I), ({change}, run_rules)), statistics(inferences, After),
         Cost is After - Before"
    );
    first(&mut engine, &*goal).get("Cost").unwrap()
}

#[test]
fn a_change_costs_the_same_among_more_facts() {
    let toggle = "assertz(m(I)), run_rules, retract(m(I))";
    let rows = [
        ("r :: n(A, B), n(B, C), m(C) ==> assertz(k(A)).", "assertz(m(I))"),
        ("r :: n(A, _), \\+ m(A) ==> infer(k(A)).", toggle),
        ("r :: n(A, _), \\+ (n(A, B), m(B)) ==> true.", toggle),
        ("m(0). r :: n(_, _), exists(m(_)) ==> true.", toggle),
        ("m(0). r :: n(_, _), \\+ m(_) ==> true.", toggle),
        ("r :: aggregate_all(count, n(_, _), _) ==> true.", "assertz(n(0, I))"),
        ("r :: aggregate_all(sum(X), n(_, X), _) ==> true.", "assertz(n(0, I))"),
        ("r :: aggregate_all(min(X), n(_, X), Min), n(_, Min) ==> true.", "retract(n(I, _))"),
        (
            "q :: n(A, _) ==> infer(m(A)). r :: aggregate_all(count, m(_), N) ==> infer(k(N)).",
            "retract(n(I, _))",
        ),
        ("r :: on, n(A, _) as N ==> retract(on), retract(N), assertz(k(A)).", "assertz(on)"),
        ("r :: n(A, _), m(A) ==> infer(k(A)).", "snapshot((assertz(m(I)), run_rules))"),
    ];
    assert_none(rows.into_iter().filter_map(|(rules, change)| {
        let (few, many) = (cost(rules, change, 50), cost(rules, change, 1000));
        (many > few + few / 10).then(|| format!("{rules}: {few}, then {many}"))
    }));
}

#[test]
fn a_control_fact_passes_over_finished_work() {
    let finish = "assertz(n(0, I)), assertz(on)";
    let rows = [
        ("r :: on, n(A, B), \\+ k(A-B) ==> retract(on), assertz(k(A-B)).", finish),
        ("r :: \\+ on, n(A, B), \\+ k(A-B) ==> assertz(on), assertz(k(A-B)).", "retract(on)"),
        ("r :: on, n(A, B) as N, A =:= 0 ==> retract(on), retract(N), assertz(n(-1, B)).", finish),
    ];
    assert_none(rows.into_iter().filter_map(|(rule, change)| {
        // All of n/2 is finished, and has been looked at once.
        let rules = format!(
            "{rule} on. done(priority(2)) :: n(A, A) ==> assertz(k(A-A)).
            again :- assertz(on), retract(on), run_rules, assertz(on), run_rules."
        );
        let cost = |size| cost_after(&rules, "again", &format!("{change}, run_rules, again"), size);
        let (few, many) = (cost(50), cost(1000));
        (many > few + few / 10).then(|| format!("{rule}: {few}, then {many}"))
    }));
}

#[test]
fn what_is_passed_over_does_not_fill_the_memory() {
    let mut engine = caprolog::Engine::builder().memory_limit(6 << 20).build();
    let rules: String = (0..60).map(|at| format!("r{at} :: on, n(X), X < 0 ==> true.\n")).collect();
    let program = format!(":- use_module(library(rules)).\n:- fact on/0, n/1.\n{rules}");
    engine.consult_str("test.pl", &program).unwrap();
    let goal = "forall(between(1, 3000, _I), assertz(n(_I))), assertz(on), run_rules([fired(N)])";
    check_on(&mut engine, &[(goal, "N = 0")]);
}

#[test]
fn a_function_that_changes_rules_nothing_out_for_good() {
    let mut engine = engine_with_rules(
        ":- fact on/0, n/1. :- arithmetic_function(least/0).
        own :: on, n(X), X > least ==> retract(n(X)).
        chance :: on, n(X), \\+ X < X + random(2) ==> assertz(lucky(X)).
        again :- retractall(on), assertz(on), run_rules.",
    );
    engine.consult_str("least.pl", "least(100).").unwrap();
    let all_lucky = "forall(between(1, 20, _I), assertz(n(_I))), forall(between(1, 60, _), again),
        forall(n(_X), lucky(_X))";
    check_on(&mut engine, &[(all_lucky, "true")]);
    engine.consult_str("least.pl", "least(0).").unwrap();
    check_on(&mut engine, &[("again, n(_)", "false")]);
}

#[test]
fn an_endless_run_keeps_nothing_of_what_it_starves() {
    let mut engine = caprolog::Engine::builder().memory_limit(4 << 20).build();
    let program = ":- use_module(library(rules)). :- fact n/1, a/1. n(0). a(x).
        up :: n(N) as F, \\+ a(N) ==> retract(F), M is N + 1, assertz(n(M)).
        seen(priority(-1)) :: n(_), a(_) ==> true.
        unseen(priority(-1)) :: a(X), \\+ n(X) ==> true.";
    engine.consult_str("test.pl", program).unwrap();
    let answer = first(&mut engine, "run_rules([max_firings(20000)]), n(N)");
    assert_eq!(answer.get::<u64>("N").unwrap(), 20_000);
}
