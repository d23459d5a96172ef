//! Random changes, transactions and forks, against evaluation from scratch.

use caprolog::{Engine, Error, Term};
use fastrand::Rng;

const RULES: &str = r"
    :- dynamic edge/2, closed/2, start/2.
    :- table left/2, right/2, seen/1, unseen/1, wins/1, near(_, _, min), size/1, hub/0, fed/1.
    step(X, Y) :- edge(X, Y), \+ closed(Y, _).
    left(X, Y) :- left(X, Z), edge(Z, Y) ; edge(X, Y).
    right(X, Y) :- step(X, Z), ( Y = Z ; right(Z, Y) ).
    seen(Y) :- start(X, _), right(X, Y).
    unseen(X) :- between(0, 4, X), \+ seen(X).
    wins(X) :- step(X, Y), tnot(wins(Y)).
    near(X, Y, N) :- near(X, Z, M), step(Z, Y), N is M + 1 ; start(X, Y), N = 0.
    size(N) :- aggregate_all(count, clause(closed(_, _), _), N).
    hub :- start(X, _), ( X < 2 ; fed(X) ).
    fed(X) :- hub, edge(X, _).
    all(Goal, All) :-
        findall(Goal-T, ( call_delays(Goal, D), ( D == true -> T = true ; T = undefined ) ), Found),
        msort(Found, All).
";
const FACTS: [&str; 3] = ["edge", "closed", "start"];

type Fact = (&'static str, u8, u8);

fn value(engine: &mut Engine, goal: &str) -> String {
    let answer = engine.query(goal).unwrap().next().expect(goal).unwrap();
    answer.get::<Term>("V").unwrap().to_string()
}

fn random_question(rng: &mut Rng) -> String {
    let node = rng.u8(..5);
    let goals = ["left(_, _)", "left(#, _)", "right(#, _)", "seen(_)", "unseen(_)", "wins(#)"];
    let others = ["near(#, _, _)", "size(_)", "hub", "fed(#)"];
    rng.choice([&goals[..], &others].concat()).unwrap().replace('#', &node.to_string())
}

/// A goal that changes the facts, as is done here to `facts`.
fn random_change(rng: &mut Rng, facts: &mut Vec<Fact>, depth: u8) -> String {
    let fact @ (name, a, b) = (FACTS[rng.usize(..6).saturating_sub(3)], rng.u8(..5), rng.u8(..5));
    match rng.u8(..if depth < 3 { 10 } else { 6 }) {
        0 | 1 => {
            facts.push(fact);
            format!("assertz({name}({a}, {b}))")
        }
        2 => {
            facts.insert(0, fact);
            format!("asserta({name}({a}, {b}))")
        }
        3 => {
            facts.iter().position(|it| (it.0, it.1) == (name, a)).map(|at| facts.remove(at));
            format!("ignore(retract({name}({a}, _)))")
        }
        4 => {
            facts.retain(|it| *it != fact);
            format!("retractall({name}({a}, {b}))")
        }
        5 => format!("all({}, _)", random_question(rng)),
        kind => {
            let mut inner = facts.clone();
            let steps: Vec<_> =
                (0..rng.u8(1..6)).map(|_| random_change(rng, &mut inner, depth + 1)).collect();
            let steps = steps.join(", ");
            match (kind, rng.bool()) {
                (6, _) => {
                    *facts = inner;
                    format!("transaction(({steps}))")
                }
                (7, true) => format!("snapshot(({steps}))"),
                (7, false) => format!("forall({name}(_, _), snapshot(({steps})))"),
                (8, _) => format!("\\+ transaction(({steps}), fail, lock)"),
                _ => format!("catch(transaction(({steps}, throw(no))), no, true)"),
            }
        }
    }
}

#[test]
fn random_changes_give_what_a_new_engine_gives() {
    let mut base = Engine::new();
    base.consult_str("rules.pl", RULES).unwrap();
    // The forks then share the libraries and the compiled code.
    let (mut rng, facts) = (Rng::with_seed(0), "assertz(edge(0, 0)), assertz(start(0, 0))");
    for _ in 0..50 {
        value(&mut base, &format!("snapshot(({facts}, all({}, V)))", random_question(&mut rng)));
    }
    for seed in 0..20 {
        let (mut rng, mut engine, mut facts) = (Rng::with_seed(seed), base.fork(), Vec::new());
        for _ in 0..50 {
            let change = random_change(&mut rng, &mut facts, 0);
            value(&mut engine, &format!("{change}, V = done"));
            if rng.u8(..8) == 0 {
                engine = engine.fork();
            }
            let mut fresh = base.fork();
            let asserts = facts.iter().map(|(name, a, b)| format!("assertz({name}({a}, {b})), "));
            value(
                &mut fresh,
                &format!("{}abolish_all_tables, V = done", asserts.collect::<String>()),
            );
            for goal in [
                format!("all({}, V)", random_question(&mut rng)),
                format!("all({}, V)", random_question(&mut rng)),
                "findall(_A-_B, ( edge(_A, _B) ; closed(_A, _B) ; start(_A, _B) ), V)".into(),
                "findall(_A-_B, ( between(0, 4, _A), edge(_A, _B) ), V)".into(),
            ] {
                let expected = value(&mut fresh, &goal);
                assert_eq!(value(&mut engine, &goal), expected, "seed {seed}: {change}, {goal}");
            }
        }
    }
}

#[test]
fn a_new_definition_is_a_change() {
    let mut engine = Engine::new();
    let rules = ":- table p/1. :- multifile q/1. p(X) :- q(X) ; catch(r(X), _, fail). q(1).";
    engine.consult_str("rules.pl", rules).unwrap();
    let all = |engine: &mut Engine| value(engine, "setof(_X, p(_X), V)").replace(' ', "");
    assert_eq!(all(&mut engine), "[1]");
    engine.consult_str("other.pl", "unrelated(1).").unwrap();
    value(&mut engine, "current_table(p(_), _), V = kept");
    engine.consult_str("more.pl", ":- multifile q/1. q(2).").unwrap();
    assert_eq!(all(&mut engine), "[1,2]");
    value(&mut engine, "assertz(r(3)), V = done");
    assert_eq!(all(&mut engine), "[1,2,3]");
}

#[test]
fn a_stopped_query_rolls_its_transaction_back() {
    let mut engine = Engine::builder().inference_limit(100_000).build();
    value(&mut engine, "assertz(seat(1)), V = done");
    for ending in ["repeat, fail", "halt"] {
        let goal = format!("transaction((retract(seat(1)), assertz(seat(2)), {ending}))");
        let result = engine.query(goal.as_str()).unwrap().next();
        assert!(matches!(result, Some(Err(Error::Limit(_) | Error::Halt(_)))));
        assert_eq!(value(&mut engine, "findall(_X, seat(_X), V)"), "[1]");
    }
}
