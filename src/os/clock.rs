//! The clocks.

use std::pin::Pin;
use std::task::Context;
pub(crate) use std::thread::sleep;
use std::time::Duration;
pub(crate) use std::time::Instant;

use futures_timer::Delay;
use jiff::Timestamp;

/// Wakes a task at a moment, unless it is dropped before.
pub(crate) struct Timer {
    _delay: Delay,
}

impl Timer {
    pub(crate) fn waking(moment: Instant, task: &mut Context<'_>) -> Timer {
        let mut delay = Delay::new(moment.saturating_duration_since(Instant::now()));
        if Pin::new(&mut delay).poll(task).is_ready() {
            task.waker().wake_by_ref();
        }
        Timer { _delay: delay }
    }
}

pub(crate) fn now() -> Timestamp {
    Timestamp::now()
}

pub(crate) fn process_time() -> Duration {
    cpu_time::ProcessTime::try_now().map_or(Duration::ZERO, |it| it.as_duration())
}

pub(crate) fn thread_time() -> Duration {
    cpu_time::ThreadTime::try_now().map_or(Duration::ZERO, |it| it.as_duration())
}

/// What `statistics/2` counts from.
#[derive(Clone)]
pub(crate) struct Clocks {
    pub(crate) origin: Instant,
    /// What each of the keys that also give the time since last asked gave then.
    pub(crate) last: [i64; 3],
}

impl Default for Clocks {
    fn default() -> Clocks {
        Clocks { origin: Instant::now(), last: [0; 3] }
    }
}
