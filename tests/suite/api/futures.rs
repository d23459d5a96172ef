//! Host predicates that wait, and queries that run on an executor.

use std::future::{pending, poll_fn};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use caprolog::{Engine, Error, Limit, Result, Slice, Term};
use tokio::time::{sleep, timeout};

use super::slices::stepped;
use crate::support::{check_on, outcome};

fn block_on<T>(future: impl Future<Output = T>) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    runtime.block_on(future)
}

/// `later(N, X, Y)` is pending N times and unifies X with Y. `never` holds the count while it waits.
fn engine() -> (Engine, Arc<AtomicUsize>) {
    let (mut engine, token) = (Engine::new(), Arc::new(AtomicUsize::new(0)));
    let later = |mut turns: u32, value: Term| {
        poll_fn(move |task| {
            task.waker().wake_by_ref();
            let Some(fewer) = turns.checked_sub(1) else { return Poll::Ready(value.clone()) };
            turns = fewer;
            Poll::Pending
        })
    };
    let weak = Arc::downgrade(&token);
    let never = move || {
        let token = weak.upgrade().unwrap();
        async move { pending::<bool>().await && token.load(Ordering::Relaxed) > 0 }
    };
    engine.define_async("later", 3, later).unwrap();
    engine.define_async("never", 0, never).unwrap();
    (engine, token)
}

#[test]
fn a_future_unifies_fails_throws_or_panics() -> Result<()> {
    let (mut engine, _token) = engine();
    engine.define_async("half", 2, |n: i64| async move {
        assert!(n != 13, "unlucky");
        if n < 0 { Err("negative") } else { Ok((n % 2 == 0).then_some(n / 2)) }
    })?;
    check_on(
        &mut engine,
        &[
            ("half(8, X)", "X = 4"),
            ("half(7, _)", "false"),
            ("half(-2, _)", "throws host_error(negative)"),
            ("half(13, _)", "a host predicate panicked: unlucky"),
            ("member(N, [0, 3]), later(N, f(_V), f(_W)), _V == _W", "N = 0 ; N = 3"),
            ("later(2, a, b)", "false"),
            ("call_cleanup(later(2, a, _), Done = yes)", "Done = yes"),
            ("call_with_time_limit(0.02, never)", "throws time_limit_exceeded"),
        ],
    );
    Ok(())
}

#[test]
fn a_step_is_pending_while_a_future_is_and_costs_no_inference() {
    let mut query = engine().0.into_query("later(500, a, X)").inference_limit(20);
    let (item, pauses) = stepped(&mut query, Slice::Time(Duration::from_secs(100)));
    assert_eq!((item.unwrap().unwrap().to_string().as_str(), pauses), ("X = a", 500));
}

#[test]
fn waiting_does_not_count_against_the_time_limit() -> Result<()> {
    let mut engine = Engine::builder().time_limit(Duration::from_millis(200)).build();
    engine.define_async("slow", 0, || futures_timer::Delay::new(Duration::from_millis(250)))?;
    assert!(engine.once("slow, \\+ (between(1, 3000, _), fail)")?.is_some());
    block_on(async {
        engine.query("slow, \\+ (between(1, 3000, _), fail)")?.next_async().await.unwrap()
    })?;
    let asleep = block_on(async { engine.query("sleep(1000)").unwrap().next_async().await });
    assert!(matches!(asleep, Some(Err(Error::Limit(Limit::Time)))));
    Ok(())
}

#[test]
fn dropping_the_query_drops_the_future_but_dropping_the_wait_does_not() {
    let (mut engine, token) = engine();
    let mut query =
        engine.query("setup_call_cleanup(true, never, (assertz(done), never))").unwrap();
    for _ in 0..20 {
        let mut task = Context::from_waker(Waker::noop());
        assert!(pin!(query.next_async()).poll(&mut task).is_pending());
    }
    assert_eq!(Arc::strong_count(&token), 2);
    drop(query);
    assert_eq!(Arc::strong_count(&token), 1);
    check_on(&mut engine, &[("done, later(2, a, X)", "X = a")]);
}

#[test]
fn an_interrupt_wakes_a_query_that_waits() {
    for goal in ["never", "sleep(1000)", "setup_call_cleanup(never, true, true)"] {
        let (engine, token) = engine();
        let stop = engine.interrupt_handle();
        let mut query = engine.into_query(goal);
        let item = block_on(async {
            let task = tokio::spawn(async move { query.next_async().await });
            sleep(Duration::from_millis(20)).await;
            stop.interrupt();
            timeout(Duration::from_secs(60), task).await.unwrap().unwrap()
        });
        assert!(matches!(item, Some(Err(Error::Interrupted))), "{goal}");
        assert_eq!(Arc::strong_count(&token), 1);
    }
    let (mut engine, _token) = engine();
    let stop = engine.interrupt_handle();
    engine.define("stop", 0, move || stop.interrupt()).unwrap();
    assert_eq!(outcome(&mut engine, "stop, never"), "the query was interrupted");
}

#[test]
fn a_query_leaves_the_thread_to_other_tasks() {
    for goal in ["repeat, fail", "repeat", "sleep(1000)", "repeat, sleep(0.001), fail"] {
        let mut query = Engine::new().into_query(goal);
        let endless = async { while query.next_async().await.is_some() {} };
        assert!(block_on(async { timeout(Duration::from_millis(20), endless).await }).is_err());
    }
    let (engine, _token) = engine();
    let mut query = engine.into_query("catch(call_with_time_limit(0.02, never), E, sleep(0.01))");
    assert_eq!(
        block_on(query.next_async()).unwrap().unwrap().to_string(),
        "E = time_limit_exceeded"
    );
}

#[test]
fn other_threads_run_while_one_waits() -> Result<()> {
    let (mut engine, gate) = (Engine::new(), Arc::new(AtomicUsize::new(0)));
    let opened = Arc::clone(&gate);
    engine.define("open_gate", 0, move || opened.store(1, Ordering::Relaxed))?;
    engine.define_async("pass_gate", 0, move || {
        let gate = Arc::clone(&gate);
        poll_fn(move |task| {
            task.waker().wake_by_ref();
            if gate.swap(0, Ordering::Relaxed) == 1 { Poll::Ready(()) } else { Poll::Pending }
        })
    })?;
    let goal = "thread_create((sleep(0.01), open_gate), _T), pass_gate, thread_join(_T)";
    assert!(engine.query(goal)?.inference_limit(1_000_000).next().unwrap().is_ok());
    assert!(block_on(engine.query(goal)?.next_async()).unwrap().is_ok());
    Ok(())
}
