//! A load that fails leaves the one that it was to replace.

use caprolog::{Engine, Error};

use crate::support::{check_on, engine_with, first};

#[test]
fn a_typo_cannot_drop_a_rule() {
    let mut engine = engine_with(
        ":- op(700, xfx, may). :- dynamic seen/1. seen(0). :- table allowed/1.
        deny(eve_of_the_first). allowed(X) :- member(X, [ada, eve_of_the_first]), \\+ deny(X).",
    );
    check_on(&mut engine, &[("assertz(seen(1)), allowed(X)", "X = ada")]);
    let typo = ":- op(0, xfx, may). :- set_prolog_flag(double_quotes, atom). :- dynamic deny/1.
        :- use_module(library(assoc)). :- retractall(seen(_)), garbage_collect_atoms, garbage_collect.
        deny(bo. allowed(anyone). extra. :- allowed(_).";
    assert!(matches!(engine.consult_str("test.pl", typo), Err(Error::Load(_))));
    check_on(
        &mut engine,
        &[
            ("allowed(X), deny(Y)", "X = ada, Y = eve_of_the_first"),
            ("seen(X)", "X = 0 ; X = 1"),
            ("extra", "throws existence_error(procedure,extra/0)"),
            ("predicate_property(deny(_), dynamic)", "false"),
            ("current_op(P, _, may), string(\"a\"), empty_assoc(_)", "P = 700"),
        ],
    );
    engine.consult_str("test.pl", "deny(bo).").unwrap();
    check_on(&mut engine, &[("deny(X)", "X = bo"), ("seen(X)", "X = 1")]);
}

#[test]
fn nor_can_a_limit() {
    let mut engine = Engine::builder().inference_limit(100_000).build();
    engine.consult_str("m.pl", ":- module(m, [deny/1]). deny(eve).").unwrap();
    let endless = engine.consult_str("m.pl", ":- module(m, []). :- repeat, fail. deny(eve).");
    assert!(matches!(endless, Err(Error::Limit(_))));
    check_on(&mut engine, &[("deny(X), module_property(m, exports(L))", "X = eve, L = [deny/1]")]);
}

#[test]
fn forward_rules_and_their_facts_come_back() {
    let head = ":- use_module(library(rules)). :- fact hot/1, alarm/1.";
    let mut engine = engine_with(&format!("{head} hot(a). warn :: hot(X) ==> infer(alarm(X))."));
    first(&mut engine, "run_rules");
    engine.consult_str("test.pl", &format!("{head} hot(z). warn :: hot(X ==> a.")).unwrap_err();
    check_on(
        &mut engine,
        &[
            ("assertz(hot(b)), run_rules, alarm(X)", "X = a ; X = b"),
            ("retract(hot(a)), alarm(X)", "X = b"),
        ],
    );
}

#[test]
fn a_first_load_keeps_its_good_clauses() {
    let mut engine = Engine::new();
    engine.consult_str("new.pl", "good. bad(.").unwrap_err();
    check_on(&mut engine, &[("good", "true")]);
}
