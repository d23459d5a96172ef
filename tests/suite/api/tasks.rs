//! Threads, engines and several cores, as a host sees them.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use caprolog::{Engine, Error, Limit, Slice};

use crate::support::{check_on, error_of};

#[test]
fn a_limit_covers_all_threads_and_ends_those_of_its_query() {
    let mut engine = Engine::builder().inference_limit(200_000).build();
    let program = ":- dynamic cleaned/0. spin :- spin.
        spinner :- setup_call_cleanup(true, spin, assertz(cleaned)).";
    engine.consult_str("spin.pl", program).unwrap();
    check_on(&mut engine, &[("thread_create(thread_get_message(_), old)", "true")]);
    let goal = "thread_create(spinner, a), thread_create(spinner, b), thread_join(a)";
    assert!(matches!(error_of(&mut engine, goal), Error::Limit(Limit::Inferences)));
    check_on(
        &mut engine,
        &[
            ("aggregate_all(count, cleaned, N)", "N = 2"),
            ("findall(_T, thread_property(_T, status(running)), Ts)", "Ts = [main,old]"),
            ("thread_send_message(old, go), thread_join(old, S)", "S = true"),
        ],
    );
}

#[test]
fn engines_and_messages_count_against_the_memory_limit() {
    for goal in [
        "findall(_E, (repeat, engine_create(_, true, _E)), _)",
        "repeat, thread_send_message(main, f(x)), fail",
    ] {
        let mut engine = Engine::builder().memory_limit(8 << 20).build();
        let error = error_of(&mut engine, goal).to_string();
        assert!(error.contains("memory"), "{goal}: {error}");
    }
    let mut engine = Engine::builder().memory_limit(8 << 20).build();
    let goal = "forall(between(1, 10000, _), (engine_create(_, repeat, _E), engine_next(_E, _)))";
    check_on(&mut engine, &[(goal, "true")]);
}

#[test]
fn a_paused_query_can_be_dropped_whatever_its_threads_and_engines_do() {
    let mut engine = Engine::builder().cores(2).build();
    engine.consult_str("spin.pl", "spin :- spin.").unwrap();
    for goal in [
        "thread_create(spin, _T), thread_join(_T)",
        "thread_create(sleep(1000), _T), thread_join(_T)",
        "engine_create(_, spin, _E), engine_next(_E, _)",
        "engine_create(_, sleep(1000), _E), engine_next(_E, _)",
        "concurrent_maplist(call, [spin, spin])",
    ] {
        let mut query = engine.query(goal).unwrap();
        for _ in 0..20 {
            assert!(query.step(Slice::Inferences(100)).is_pending(), "{goal}");
        }
        drop(query);
        check_on(&mut engine, &[("thread_self(T), \\+ engine_self(_)", "T = main")]);
    }
}

#[test]
fn only_the_builder_allows_more_cores() {
    let goal = "set_prolog_flag(cpu_count, 64), current_prolog_flag(cpu_count, N)";
    check_on(&mut Engine::new(), &[(goal, "N = 1")]);
    check_on(&mut Engine::builder().cores(3).build(), &[(goal, "N = 3")]);
}

#[test]
fn a_host_predicate_is_called_once_for_each_goal_on_several_cores() {
    let (mut engine, calls) = (Engine::builder().cores(2).build(), Arc::new(AtomicUsize::new(0)));
    let counter = Arc::clone(&calls);
    engine.define("tick", 0, move || counter.fetch_add(1, Ordering::Relaxed) < 100).unwrap();
    check_on(&mut engine, &[("concurrent_forall(between(1, 40, _), tick)", "true")]);
    assert_eq!(calls.load(Ordering::Relaxed), 40);
}
