//! Limits and interrupts act after a slow host predicate, not thousands of its calls later.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use caprolog::{Builder, Context, Engine, Error, Limit, Result};

const LOOPS: [&str; 4] =
    ["repeat, plain, fail", "repeat, with, fail", "repeat, later, fail", "many(-1)"];
/// Far more than any test needs, and far fewer than lie between two polls.
const MOST_CALLS: usize = 200;

/// An engine whose predicates take a millisecond or more, and the count of their calls.
fn slow(builder: Builder, interrupts: bool) -> Result<(Engine, Arc<AtomicUsize>)> {
    let (mut engine, calls) = (builder.build(), Arc::new(AtomicUsize::new(0)));
    let (count, handle) = (calls.clone(), engine.interrupt_handle());
    let nap = move || {
        count.fetch_add(1, Relaxed);
        std::thread::sleep(Duration::from_millis(1));
        if interrupts {
            handle.interrupt();
        }
    };
    let [a, b, c] = [(); 3].map(|()| nap.clone());
    engine.define("plain", 0, nap)?;
    engine.define_with("with", 0, move |_: &mut Context| a())?;
    engine.define_async("later", 0, move || {
        b();
        std::future::ready(())
    })?;
    engine.define_many("many", 1, move || {
        let nap = c.clone();
        (0..i64::MAX).inspect(move |_| nap())
    })?;
    Ok((engine, calls))
}

#[test]
fn a_time_limit() -> Result<()> {
    let (mut engine, calls) = slow(Engine::builder().time_limit(Duration::from_millis(20)), false)?;
    for goal in LOOPS.into_iter().chain(["setup_call_cleanup(many(-1), true, true)"]) {
        assert!(matches!(engine.once(goal), Err(Error::Limit(Limit::Time))), "{goal}");
        assert!(calls.swap(0, Relaxed) < MOST_CALLS, "{goal}");
    }
    Ok(())
}

#[test]
fn a_limit_of_the_program() -> Result<()> {
    let (mut engine, calls) = slow(Engine::builder(), false)?;
    for goal in LOOPS {
        let limited = format!("catch(call_with_time_limit(0.02, ({goal})), _, true)");
        assert!(engine.once(limited)?.is_some(), "{goal}");
        assert!(calls.swap(0, Relaxed) < MOST_CALLS, "{goal}");
    }
    Ok(())
}

#[test]
fn an_interrupt_or_a_watch() -> Result<()> {
    let watched = Engine::builder().interrupt_if(Duration::from_millis(20), || true);
    for (mut engine, calls) in [slow(Engine::builder(), true)?, slow(watched, false)?] {
        for goal in LOOPS {
            assert!(matches!(engine.once(goal), Err(Error::Interrupted)), "{goal}");
            assert!(calls.swap(0, Relaxed) < MOST_CALLS, "{goal}");
        }
    }
    Ok(())
}

#[test]
fn a_setup_that_overruns_still_gets_its_cleanup() -> Result<()> {
    let (mut engine, calls) = slow(Engine::builder(), false)?;
    let (count, handle) = (calls.clone(), engine.interrupt_handle());
    engine.define("acquire", 0, move || {
        count.fetch_add(1, Relaxed);
        handle.interrupt();
        std::thread::sleep(Duration::from_millis(100));
    })?;
    let query = engine.query("setup_call_cleanup(acquire, (repeat, fail), plain)")?;
    assert!(query.time_limit(Duration::from_millis(20)).next().is_some_and(|it| it.is_err()));
    assert!(matches!(calls.load(Relaxed), 0 | 2));
    Ok(())
}
