//! Native code gives the interpreter's answers, errors and counts of inferences.

mod agreement;
mod engines;
mod programs;

use caprolog::Engine;

use crate::support::outcome;

/// With everything compiled on a guess, and with each place compiled for the little that it has seen.
const NATIVE_MODES: [&str; 2] =
    ["set_prolog_flag(native, always)", "set_prolog_flag('$native_stress', true)"];
const INTERPRETED: &str = "set_prolog_flag(native, false)";

fn engine_in(mode: &str, program: &str) -> Engine {
    let mut engine = Engine::new();
    engine.consult_str("test.pl", program).unwrap();
    assert_eq!(outcome(&mut engine, mode), "true");
    engine
}
