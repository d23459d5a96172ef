//! The clocks.

use std::pin::Pin;
use std::task::Context;

use futures_timer::Delay;
use jiff::Timestamp;

pub(crate) use super::platform::{Instant, process_time, sleep, thread_time};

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
