//! The clocks.

pub(crate) use std::thread::sleep;
use std::time::Duration;
pub(crate) use std::time::Instant;

use jiff::Timestamp;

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
