//! Queries that run by steps, own their engine, or have limits of their own.

use std::task::Poll;
use std::time::{Duration, Instant};

use caprolog::{Answer, Engine, Error, Limit, Query, Result, Slice};

use crate::support::{check_on, engine_with, outcome};

const PROGRAM: &str = "
    :- use_module(library(clpfd)).
    :- table path/2.
    :- dynamic seen/1.
    path(X, Y) :- edge(X, Y).
    path(X, Y) :- path(X, Z), edge(Z, Y).
    edge(X, Y) :- between(1, 6, X), Y is X mod 6 + 1.
    count(0) :- !.
    count(N) :- M is N - 1, count(M).
    fib(N, F) :- N < 2, !, F = N.
    fib(N, F) :- A is N - 1, B is N - 2, fib(A, X), fib(B, Y), F is X + Y.
    move(X, Y) :- X < 9, (Y is X + 1 ; Y is X + 2).
";

/// The next item, and how often it was pending.
pub(super) fn stepped(query: &mut Query<'_>, slice: Slice) -> (Option<Result<Answer>>, usize) {
    let mut pauses = 0;
    loop {
        match query.step(slice) {
            Poll::Ready(item) => return (item, pauses),
            Poll::Pending => pauses += 1,
        }
    }
}

#[test]
fn a_program_cannot_see_its_pauses() {
    let (parent, mut random) = (engine_with(PROGRAM), fastrand::Rng::with_seed(1));
    for goal in [
        "fib(11, X)",
        "member(X, [a, b, c]), count(20)",
        "findall(_Y, (between(1, 30, _Y), _Y mod 7 =:= 0), X)",
        "aggregate_all(count, path(_, _), X)",
        "X = [_A, _B], X ins 1..4, _A #< _B, label(X)",
        "bfs(move, 1, 9, X)",
        "engine_create(_F, fib(8, _F), _E), engine_next(_E, X), engine_destroy(_E)",
        "forall(between(1, 9, _N), assertz(seen(_N))), retract(seen(X))",
        "catch((count(30), throw(x)), X, count(5))",
        "with_output_to(atom(X), setup_call_cleanup(write(a), (count(9), fail), write(b)) ; true)",
        "freeze(_V, member(X, [1, 2])), count(9), _V = 1",
        "call_with_inference_limit(count(500), 100, X)",
        "engine_create(_F, fib(9, _F), _E), engine_next(_E, X)",
        "thread_create((fib(9, _F), thread_exit(_F)), _T), count(99), thread_join(_T, X)",
        "reset((count(5), shift(X), count(5)), X, _K), call(_K)",
    ] {
        let goal = format!(
            "statistics(inferences, _I), ({goal}), statistics(inferences, _J), Used is _J - _I"
        );
        let mut warm = parent.fork();
        outcome(&mut warm, format!("snapshot(forall(({goal}), true)), abolish_all_tables"));
        let plain = outcome(&mut warm.fork(), &goal);
        assert!(plain.contains("Used"), "{goal}: {plain}");
        for most in [0, 3, 40] {
            let (mut query, mut answers) = (warm.fork().into_query(&goal), Vec::new());
            loop {
                match query.step(Slice::Inferences(random.u64(..=most))) {
                    Poll::Ready(Some(answer)) => answers.push(answer.unwrap().to_string()),
                    Poll::Ready(None) => break,
                    Poll::Pending => {}
                }
            }
            assert_eq!(answers.join(" ; "), plain, "{goal} in slices of up to {most}");
        }
    }
}

#[test]
fn a_slice_of_inferences_ends_at_the_same_place_in_native_code() {
    let places = |native: &str| {
        let mut engine = engine_with(
            "tick(0) :- !. tick(N) :- nb_setval(at, N), leaf(N), (N > 0 ; true), !, M is N - 1, tick(M).
             leaf(N) :- N > 0.",
        );
        if cfg!(feature = "native") {
            engine.once(format!("set_prolog_flag(native, {native}), tick(3)")).unwrap();
        }
        let place = |calls: u64| {
            assert!(engine.query("tick(500)").unwrap().step(Slice::Inferences(calls)).is_pending());
            outcome(&mut engine, "nb_getval(at, N)")
        };
        (1..60).chain([400, 401, 402]).map(place).collect::<Vec<_>>()
    };
    let interpreted = places("false");
    assert_ne!(interpreted[0], interpreted[58]);
    assert_eq!(interpreted, places("always"));
}

#[test]
fn limits_add_up_over_steps() {
    let time = Slice::Time(Duration::from_micros(200));
    for goal in ["repeat, fail", "setup_call_cleanup((repeat, fail), true, true)", "sleep(1000)"] {
        let mut query = Engine::new().into_query(goal).time_limit(Duration::from_millis(20));
        assert!(
            matches!(stepped(&mut query, time).0, Some(Err(Error::Limit(Limit::Time)))),
            "{goal}"
        );
    }
    let mut query = Engine::new().into_query("repeat, fail").inference_limit(1000);
    let (item, pauses) = stepped(&mut query, Slice::Inferences(100));
    assert!(matches!(item, Some(Err(Error::Limit(Limit::Inferences)))));
    assert_eq!(pauses, 9);
}

#[test]
fn a_pause_counts_against_no_time_limit() {
    let goal = "call_with_time_limit(0.3, count(2000))";
    let mut query = engine_with(PROGRAM).into_query(goal).time_limit(Duration::from_millis(300));
    assert!(query.step(Slice::Inferences(1000)).is_pending());
    std::thread::sleep(Duration::from_millis(350));
    assert!(query.next().unwrap().is_ok());
}

#[test]
fn a_sleep_gives_up_the_slice_and_can_be_interrupted() {
    let (mut query, began) = (Engine::new().into_query("sleep(0.03)"), Instant::now());
    assert!(stepped(&mut query, Slice::Inferences(1000)).0.unwrap().is_ok());
    assert!(began.elapsed() >= Duration::from_millis(30));

    let engine = Engine::new();
    let stop = engine.interrupt_handle();
    let mut query = engine.into_query("sleep(1000)");
    assert!(query.step(Slice::Time(Duration::from_secs(100))).is_pending());
    stop.interrupt();
    assert!(matches!(query.step(Slice::Inferences(9)), Poll::Ready(Some(Err(Error::Interrupted)))));
}

#[test]
fn wherever_a_query_is_dropped_all_is_put_back() {
    let parent = engine_with(PROGRAM);
    let goal = "with_output_to(atom(_), transaction(setup_call_cleanup(
        (flag(open, _, 1), count(5)), (path(1, _), count(3), fail ; true), (count(5), flag(open, _, 0)))))";
    for calls in (0..400).filter(|it| it % 7 == 0 || *it < 40) {
        let mut query = parent.fork().into_query(goal);
        let _ = query.step(Slice::Inferences(calls));
        let state = "flag(open, N, N), aggregate_all(count, path(1, _), Paths),
            \\+ current_transaction(_), current_output(_S), stream_property(_S, alias(user_output))";
        assert_eq!(
            outcome(&mut query.into_engine().unwrap(), state),
            "N = 0, Paths = 6",
            "{calls}"
        );
    }
}

#[test]
fn an_owned_query_reports_a_syntax_error_and_gives_its_engine_back() {
    let mut query = engine_with("a.").into_query("a b").inference_limit(5);
    assert!(matches!(query.next(), Some(Err(Error::Syntax(_)))));
    assert!(query.next().is_none());
    let mut engine = query.into_engine().unwrap();
    assert!(engine.query("a").unwrap().into_engine().is_none());
    check_on(&mut engine, &[("a", "true")]);
}

#[test]
fn a_query_s_limit_replaces_the_engine_s_for_that_query() -> Result<()> {
    let mut engine = Engine::builder().inference_limit(1000).time_limit(Duration::ZERO).build();
    let (goal, long) = ("forall(between(1, 5000, _), true)", Duration::from_secs(600));
    assert!(engine.query(goal)?.time_limit(long).inference_limit(99_000).next().unwrap().is_ok());
    let counted = engine.query(goal)?.time_limit(long).next();
    assert!(matches!(counted, Some(Err(Error::Limit(Limit::Inferences)))));
    assert!(matches!(engine.once(goal), Err(Error::Limit(Limit::Time))));
    Ok(())
}
