//! Waiting for the future of a host predicate: by pausing the machine, or else by blocking.

use std::sync::Arc;
use std::task::{Context, Wake, Waker};
use std::thread::{self, Thread};
use std::time::Duration;

use crate::machine::Machine;
use crate::os::clock::Instant;
use crate::term::{Result, Store, Wait};

/// How often a wait looks for an interrupt, or for the program's own timers.
const NAP: Duration = Duration::from_millis(10);

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}

thread_local! {
    static THIS_THREAD: Waker = Arc::new(Unpark(thread::current())).into();
}

/// Gives `poll` the waker that goes with the way in which the query is being run.
#[inline]
pub(super) fn with_waker<T>(store: &Store, poll: impl FnOnce(&mut Context<'_>) -> T) -> T {
    match &store.budget.slice {
        Some(slice) => {
            poll(&mut Context::from_waker(slice.waker.as_ref().unwrap_or(Waker::noop())))
        }
        None => THIS_THREAD.with(|waker| poll(&mut Context::from_waker(waker))),
    }
}

/// After a poll that was pending. Returns false if the machine must run before the next one.
pub(super) fn wait(m: &mut Machine) -> Result<bool> {
    m.check_limits()?;
    m.check_patience()?;
    let began = Instant::now();
    let until = (m.has_timers() || m.is_interrupted()).then(|| began + NAP);
    if m.is_event_due() || m.naps_for_others() {
        m.request_attention();
        return Ok(false);
    } else if m.give_up_slice(Wait::Future(until)) {
        return Ok(false);
    }
    thread::park_timeout(NAP);
    m.budget.deadline = m.budget.deadline.and_then(|it| it.checked_add(began.elapsed()));
    Ok(true)
}
