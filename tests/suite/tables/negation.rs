//! Random programs with negation against the alternating fixpoint, and undefined answers in Rust.

use std::collections::BTreeSet;

use caprolog::{Engine, Error};
use fastrand::Rng;

/// A head, and the atoms of its body, each with whether it is positive.
type Rule = (usize, Vec<(usize, bool)>);

/// What follows if just the atoms outside `assumed` are false.
fn consequences(rules: &[Rule], assumed: &BTreeSet<usize>) -> BTreeSet<usize> {
    let mut derived = BTreeSet::new();
    loop {
        let holds = |(atom, is_positive): &(usize, bool)| match is_positive {
            true => derived.contains(atom),
            false => !assumed.contains(atom),
        };
        let next = rules.iter().filter(|it| it.1.iter().all(holds)).map(|it| it.0).collect();
        if next == derived {
            return derived;
        }
        derived = next;
    }
}

/// The true atoms, and those that are not false.
fn alternating_fixpoint(rules: &[Rule]) -> [BTreeSet<usize>; 2] {
    let mut certain = BTreeSet::new();
    loop {
        let possible = consequences(rules, &certain);
        let next = consequences(rules, &possible);
        if next == certain {
            return [certain, possible];
        }
        certain = next;
    }
}

/// Some positive literals are open calls, so that tables have several conditional answers.
fn random_rule(rng: &mut Rng, atoms: usize) -> (Rule, String) {
    let head = rng.usize(..atoms);
    let body: Vec<_> = (0..rng.usize(..4)).map(|_| (rng.usize(..atoms), rng.bool())).collect();
    let mut text = format!("p({head}) :- true");
    for (at, &(atom, is_positive)) in body.iter().enumerate() {
        text += &match (is_positive, rng.u8(..6)) {
            (true, 0) => format!(", p(_X{at}), _X{at} = {atom}"),
            (true, 1) => format!(", catch(p({atom}), never, true)"),
            (true, _) => format!(", p({atom})"),
            (false, 0) => format!(", not_exists((p(_X{at}), _X{at} = {atom}))"),
            (false, _) => format!(", tnot(p({atom}))"),
        };
    }
    ((head, body), text)
}

/// Each `X`, and whether it is undefined.
fn answers(engine: &mut Engine, goal: &str) -> Vec<(usize, bool)> {
    let query = engine.query(goal).unwrap().with_undefined().map(Result::unwrap);
    let mut all: Vec<_> = query.map(|it| (it.get("X").unwrap(), it.is_undefined())).collect();
    all.sort_unstable();
    all
}

#[test]
fn random_programs_have_their_well_founded_model() {
    let mut base = Engine::new();
    base.consult_str("p.pl", ":- table p/1 as dynamic.").unwrap();
    for seed in 0..400 {
        let (mut rng, mut engine) = (Rng::with_seed(seed), base.fork());
        let (atoms, mut rules, mut program) = (rng.usize(1..10), Vec::new(), String::new());
        for _ in 0..3 {
            for _ in 0..rng.usize(1..=atoms) {
                let (rule, text) = random_rule(&mut rng, atoms);
                answers(&mut engine, &format!("assertz(({text})), X = 0"));
                rules.push(rule);
                program += &format!("{text}.\n");
            }
            let [certain, possible] = alternating_fixpoint(&rules);
            let model: Vec<_> = possible.iter().map(|it| (*it, !certain.contains(it))).collect();
            let not_true = (0..atoms).filter(|it| !certain.contains(it));
            let negated: Vec<_> = not_true.map(|it| (it, possible.contains(&it))).collect();
            let each = format!("between(0, {}, X)", atoms - 1);
            let undefined: Vec<_> = model.iter().copied().filter(|it| it.1).collect();
            let mut checks = [
                ("p(X)".to_string(), &model),
                (format!("{each}, p(X)"), &model),
                (format!("{each}, tnot(p(X))"), &negated),
                (format!("{each}, call_residual_program(p(X), [(p(X) :- _)|_])"), &undefined),
            ];
            rng.shuffle(&mut checks);
            for (goal, expected) in checks {
                assert_eq!(
                    &answers(&mut engine, &goal),
                    expected,
                    "seed {seed}: {goal}\n{program}"
                );
            }
        }
    }
}

#[test]
fn an_undefined_answer_is_not_taken_for_a_true_one() {
    let mut engine = Engine::new();
    let goal = "X = 1 ; X = 2, undefined ; X = 3";
    let results: Vec<_> = engine.query(goal).unwrap().collect();
    assert!(matches!(&results[..], [Ok(_), Err(Error::Undefined(_))]), "{results:?}");
    let all = engine.query(goal).unwrap().with_undefined();
    let shown: Vec<_> = all.map(|it| it.unwrap().to_string()).collect();
    assert_eq!(shown, ["X = 1", "X = 2, undefined", "X = 3"]);
}
