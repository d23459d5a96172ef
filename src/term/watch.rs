//! The interrupt flag and the deadline, which long-running work polls.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::{Result, Stop, Throw};

#[derive(Clone, Default)]
pub(crate) struct Watch {
    /// Set from any thread; cleared when the stop is raised.
    pub(crate) interrupt: Arc<AtomicBool>,
    /// The host's time limit, which no program can catch.
    pub(crate) deadline: Option<Instant>,
    /// The earliest `call_with_time_limit/2`, which throws `time_limit_exceeded`.
    pub(crate) alarm: Option<Instant>,
}

impl Watch {
    /// Reads the clock only if a limit is set. Call it every few thousand steps.
    pub(crate) fn check(&self) -> Result<()> {
        if self.interrupt.load(Ordering::Relaxed) {
            self.interrupt.store(false, Ordering::Relaxed);
            return Err(Throw::Stop(Stop::Interrupt));
        }
        let passed = |moment: Option<Instant>| moment.is_some_and(|it| Instant::now() >= it);
        if passed(self.deadline) {
            Err(Throw::Stop(Stop::TimeLimit))
        } else if passed(self.alarm) {
            Err(Throw::Alarm)
        } else {
            Ok(())
        }
    }
}
