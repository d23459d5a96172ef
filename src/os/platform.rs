//! Time as an operating system gives it. For WebAssembly, `browser.rs` takes this file's place.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
pub(crate) use std::thread::sleep;
use std::time::Duration;
pub(crate) use std::time::Instant;

/// Whether there are files, processes and an environment.
pub(crate) const HAS_SYSTEM: bool = true;
pub(crate) const TICK: Duration = Duration::from_millis(1);

pub(crate) fn process_time() -> Duration {
    cpu_time::ProcessTime::try_now().map_or(Duration::ZERO, |it| it.as_duration())
}

pub(crate) fn thread_time() -> Duration {
    cpu_time::ThreadTime::try_now().map_or(Duration::ZERO, |it| it.as_duration())
}

/// A count of ticks that is cheaper to read than a clock. A thread of its own counts, until this
/// is dropped.
pub(crate) struct Ticker(Arc<AtomicU32>);

impl Ticker {
    pub(crate) fn start() -> std::io::Result<Ticker> {
        let ticks = Arc::new(AtomicU32::new(0));
        let (counter, mut last) = (Arc::downgrade(&ticks), Instant::now());
        std::thread::Builder::new().stack_size(64 << 10).spawn(move || {
            while let Some(counter) = counter.upgrade() {
                std::thread::sleep(TICK);
                let passed = (last.elapsed().as_nanos() / TICK.as_nanos()) as u32;
                last += TICK * passed;
                counter.fetch_add(passed, Ordering::Relaxed);
            }
        })?;
        Ok(Ticker(ticks))
    }

    /// The ticks since it was last asked.
    #[inline]
    pub(crate) fn take(&self) -> u32 {
        if self.0.load(Ordering::Relaxed) == 0 { 0 } else { self.0.swap(0, Ordering::Relaxed) }
    }
}
