//! Support that only goes round in a circle is none, whatever conditions it goes through.

use super::engine_with_rules;
use crate::support::{assert_none, outcome};

#[test]
fn a_circle_through_any_condition_is_no_support() {
    let conditions = [
        "\\+ \\+ a",
        "not(not(a))",
        "forall(k(_), a)",
        "exists((k(_), a))",
        "aggregate_all(count, a, 1)",
        "aggregate_all(bag(X), (k(X), a), [_])",
        "aggregate_all(count, (k(_), \\+ a), 0)",
    ];
    let goals = [
        "run_rules, a, b, retract(s), \\+ a, \\+ b, assertz(s), run_rules, a, b",
        "run_rules([max_firings(2)]), snapshot(run_rules), run_rules, retract(s), \\+ a, \\+ b",
        "assertz(t), run_rules, retract(s), a, b, retract(t), \\+ a, \\+ b",
    ];
    let rows = conditions.iter().flat_map(|it| goals.map(|goal| (it, goal)));
    assert_none(rows.filter_map(|(condition, goal)| {
        let mut engine = engine_with_rules(&format!(
            ":- fact s/0, t/0, a/0, b/0, k/1. s. k(1). from_s :: s ==> infer(a).
             from_t :: t ==> infer(a). out :: {condition} ==> infer(b). back :: b ==> infer(a)."
        ));
        let found = outcome(&mut engine, goal);
        (found != "true").then(|| format!("{condition}: {goal}: {found}"))
    }));
}

#[test]
fn an_inference_stays_when_a_case_goes_with_its_proof() {
    let mut engine = engine_with_rules(
        ":- fact s/1, case/1, ok/1. s(1). s(2).
         both(priority(1)) :: s(X) ==> infer(case(X)), infer(ok(X)).
         all :: forall(case(X), ok(X)) ==> infer(ok(all)).",
    );
    assert_eq!(outcome(&mut engine, "run_rules, retract(s(1)), ok(all)"), "true");
}

/// Gates that need all of their inputs, or one that is not cut, are rewired at random.
const GATES: &str = r"
    :- fact source/1, all/1, any/1, wire/2, cut/2, live/1.
    fed :: source(G) ==> infer(live(G)).
    and :: all(G), forall(wire(X, G), live(X)) ==> infer(live(G)).
    or :: any(G), exists((wire(X, G), live(X), \+ cut(X, G))) ==> infer(live(G)).

    follows(_, G) :- source(G).
    follows(Live, G) :- all(G), forall(wire(X, G), memberchk(X, Live)).
    follows(Live, G) :- any(G), wire(X, G), memberchk(X, Live), \+ cut(X, G).

    least(Known, Live) :-
        findall(G, follows(Known, G), Found), sort(Found, More),
        ( More == Known -> Live = Known ; least(More, Live) ).

    change :-
        random_between(1, 4, X), random_between(1, 4, Y),
        random_member(Fact, [source(1), all(X), any(X), wire(X, Y), wire(X, Y), cut(X, Y)]),
        ( retract(Fact) -> true ; assertz(Fact) ).

    agrees :-
        least([], Expected), findall(G, live(G), Before), subtract(Before, Expected, []),
        run_rules, findall(G, live(G), After), msort(After, Expected).";

#[test]
fn gates_are_live_as_in_the_least_model() {
    let engine = engine_with_rules(GATES);
    assert_none((0..12).filter_map(|seed| {
        let goal =
            format!("set_random(seed({seed})), forall(between(1, 150, _), (change, agrees))");
        let found = outcome(&mut engine.fork(), &*goal);
        (found != "true").then(|| format!("seed {seed}: {found}"))
    }));
}
