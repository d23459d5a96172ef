//! Random rules and random changes, against a plain matcher.

use caprolog::Engine;

use crate::support::{assert_none, outcome};

#[test]
fn facts_and_agenda_agree_with_a_plain_matcher_after_every_step() {
    let mut engine = Engine::new();
    engine.consult_str("random_rules.pl", include_str!("random_rules.pl")).unwrap();
    engine.consult_str("plain_matcher.pl", include_str!("plain_matcher.pl")).unwrap();
    let seeds = std::env::var("CAPROLOG_TEST_SEEDS").unwrap_or("0..30".into());
    let (from, to) = seeds.split_once("..").expect("a range such as 0..1000");
    assert_none((from.parse::<u32>().unwrap()..to.parse().unwrap()).filter_map(|seed| {
        let found = outcome(&mut engine.fork(), &*format!("once(agree({seed}))"));
        (found != "true").then(|| format!("seed {seed}: {found}"))
    }));
}

#[test]
fn passing_over_finished_work_loses_no_match() {
    let mut engine = Engine::new();
    engine.consult_str("finished_work.pl", include_str!("finished_work.pl")).unwrap();
    assert_none((0..20).filter_map(|seed| {
        let found = outcome(&mut engine.fork(), &*format!("agree({seed})"));
        (found != "true").then(|| format!("seed {seed}: {found}"))
    }));
}
