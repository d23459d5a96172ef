//! Native code beside limits, redefinition and forks.

use std::time::Duration;

use caprolog::{Engine, Error};

use super::{NATIVE_MODES, engine_in};
use crate::support::{check_on, error_of, first, outcome};

const LOOPS: &str = "
    spin :- spin.
    retry :- between(1, inf, _), fail.
    grow(L) :- grow([x|L]).
    deep :- deep, spin.
    sum(0, S, S) :- !.
    sum(N, S0, S) :- step(D), S1 is S0 + D, M is N - 1, sum(M, S1, S).
    memory(Bytes) :- garbage_collect, statistics(memory, [Bytes, _]).
";

fn memory(engine: &mut Engine) -> i64 {
    first(engine, "memory(B)").get("B").unwrap()
}

#[test]
fn limits_stop_loops() {
    for mode in NATIVE_MODES {
        let builders = [
            Engine::builder().inference_limit(100_000),
            Engine::builder().time_limit(Duration::from_millis(500)),
        ];
        for builder in builders {
            let mut engine = builder.build();
            engine.consult_str("test.pl", LOOPS).unwrap();
            first(&mut engine, mode);
            for goal in ["spin", "retry"] {
                assert!(matches!(error_of(&mut engine, goal), Error::Limit(_)), "{mode}: {goal}");
            }
        }
        let mut engine = Engine::builder().memory_limit(16 << 20).build();
        engine.consult_str("test.pl", LOOPS).unwrap();
        first(&mut engine, mode);
        let full = "throws resource_error(memory)";
        check_on(&mut engine, &[("grow([])", full), ("deep", full)]);
    }
}

#[test]
fn a_callee_that_was_compiled_in_can_be_redefined_and_leaves_nothing_behind() {
    for mode in NATIVE_MODES {
        let mut engine = engine_in(mode, LOOPS);
        let mut redefine = |steps: std::ops::Range<i32>| {
            for step in steps {
                engine.consult_str("step.pl", &format!("step({step}).")).unwrap();
                assert_eq!(outcome(&mut engine, "sum(3000, 0, S)"), format!("S = {}", 3000 * step));
            }
            memory(&mut engine)
        };
        let (early, late) = (redefine(0..100), redefine(100..400));
        assert!(late - early < 100_000, "{mode}: from {early} to {late} bytes");
    }
}

#[test]
fn a_hot_loop_is_compiled_without_being_asked_and_counts_as_memory() {
    let growth = |native| {
        let mut engine = Engine::builder().native(native).build();
        engine.consult_str("test.pl", &format!("{LOOPS} step(1).")).unwrap();
        first(&mut engine, "sum(1, 0, _)");
        let before = memory(&mut engine);
        first(&mut engine, "sum(3000000, 0, _)");
        memory(&mut engine) - before
    };
    assert!(growth(true) >= growth(false) + 4096);
}

#[test]
fn a_host_that_says_no_cannot_be_overruled() {
    check_on(
        &mut Engine::builder().native(false).build(),
        &[
            ("current_prolog_flag(native, X)", "X = false"),
            ("set_prolog_flag(native, always)", "throws permission_error(modify,flag,native)"),
        ],
    );
}

#[test]
fn forks_share_code_but_not_definitions() {
    for mode in NATIVE_MODES {
        let mut parent = engine_in(mode, LOOPS);
        parent.consult_str("step.pl", "step(1).").unwrap();
        first(&mut parent, "sum(5000, 0, _)");
        std::thread::scope(|scope| {
            for step in 1..5 {
                let mut fork = parent.fork();
                scope.spawn(move || {
                    if step > 1 {
                        fork.consult_str("step.pl", &format!("step({step}).")).unwrap();
                    }
                    let expected = format!("S = {}", 50_000 * step);
                    assert_eq!(outcome(&mut fork, "sum(50000, 0, S)"), expected);
                });
            }
        });
        assert_eq!(outcome(&mut parent, "sum(5000, 0, S)"), "S = 5000");
    }
}

#[test]
fn a_clause_that_starts_by_calling_a_conjunction_does_not_spin() {
    let mut engine = Engine::builder().time_limit(Duration::from_secs(10)).build();
    engine.consult_str("test.pl", &format!("{LOOPS} step(1). run(G) :- call(G).")).unwrap();
    first(&mut engine, "set_prolog_flag(native, always)");
    first(&mut engine, "run((true, true))");
    // Spinning would have used up all that this mode may spend on compiling.
    let before = memory(&mut engine);
    first(&mut engine, "sum(1, 0, _)");
    assert!(memory(&mut engine) >= before + 4096);
}

#[test]
fn terms_and_calls_of_any_width_run() {
    let names = |count: usize| (0..count).map(|at| format!("X{at}")).collect::<Vec<_>>().join(",");
    let (many, holes) = (names(300), ["_"; 1000].join(","));
    let program = format!(
        "wide(w({holes})).
         spread(w({many}), S) :- turn(3, {many}, S).
         turn(N, {many}, S) :- N > 0, M is N - 1, turn(M, X299, {}, S).
         turn(0, {many}, X0-X130-X299).",
        names(299)
    );
    let goal = "numlist(1, 300, _L), _T =.. [w|_L], \
        forall(between(1, 50, _), (wide(_W), wide(_W), spread(_T, 298-128-297)))";
    for mode in NATIVE_MODES {
        assert_eq!(outcome(&mut engine_in(mode, &program), goal), "true", "{mode}");
    }
}
