//! What takes the place of `platform.rs` where there is only JavaScript's clock, and one thread.

use std::sync::LazyLock;
use std::time::Duration;

pub(crate) use web_time::Instant;

pub(crate) const HAS_SYSTEM: bool = false;
pub(crate) const TICK: Duration = Duration::from_millis(1);

/// A browser has no way to block. A query that runs in slices gives up its slice instead.
pub(crate) fn sleep(time: Duration) {
    let began = Instant::now();
    while began.elapsed() < time {}
}

/// The time since it was first asked for, as a browser does not tell the processor's.
pub(crate) fn process_time() -> Duration {
    static FIRST: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST.elapsed()
}

pub(crate) use process_time as thread_time;

pub(crate) struct Ticker(Instant);

impl Ticker {
    pub(crate) fn start() -> std::io::Result<Ticker> {
        Ok(Ticker(Instant::now()))
    }

    /// The ticks since it was last asked.
    #[inline(never)]
    pub(crate) fn take(&mut self) -> u32 {
        let passed = (self.0.elapsed().as_nanos() / TICK.as_nanos()) as u32;
        self.0 += TICK * passed;
        passed
    }
}
