//! `library(rules)`.

mod circles;
mod costs;
mod mistakes;
mod random;
mod with_the_rest;

use caprolog::Engine;

const IMPORT: &str = ":- use_module(library(rules)). ";

#[track_caller]
fn engine_with_rules(program: &str) -> Engine {
    let mut engine = Engine::builder().capture_output().build();
    let warnings = engine.consult_str("test.pl", &format!("{IMPORT}{program}")).unwrap();
    assert!(warnings.is_empty(), "{warnings:?}");
    engine
}
