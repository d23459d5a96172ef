//! An engine that any thread may use, one at a time.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use parking_lot::{Mutex, MutexGuard};
use pyo3::prelude::*;

use super::classes::BusyError;
use super::keeper::Keepers;
use crate::{Engine, InterruptHandle};

/// How often a query or a wait looks for Python's signals.
pub(super) const PERIOD: Duration = Duration::from_millis(50);
/// How many of those a thread waits for an engine that stays in one call of Python code, which may
/// be waiting for that very thread.
const PATIENCE: usize = 40;

/// How often `os.fork` has been called on the way to this process.
static GENERATION: AtomicU64 = AtomicU64::new(0);

/// Is called in the child of `os.fork`.
#[pyfunction]
pub(super) fn note_fork() {
    GENERATION.fetch_add(1, Relaxed);
}

/// An address, since Rust's own handle is gone before Python is done with a thread.
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|it| std::ptr::from_ref(it).addr())
}

pub(super) struct Shared {
    /// `None` once Python has collected it.
    engine: Mutex<Option<Engine>>,
    /// The thread that has it, and the generation that last took it.
    user: AtomicUsize,
    generation: AtomicU64,
    /// Counts its entries into Python code and its exits, and so is odd in between.
    visits: AtomicU64,
    pub(super) keepers: Keepers,
    handle: InterruptHandle,
    /// How many interrupts there have been, and how many when one last ended a call.
    interrupts: AtomicU64,
    interrupts_seen: AtomicU64,
    pub(super) memory_limit: usize,
}

pub(super) struct Turn<'a> {
    shared: &'a Shared,
    pub(super) engine: MutexGuard<'a, Option<Engine>>,
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.shared.user.store(0, Relaxed);
    }
}

impl Shared {
    pub(super) fn new(engine: Engine, keepers: Keepers, memory_limit: usize) -> Shared {
        let (user, generation, visits, interrupts, interrupts_seen) = Default::default();
        let (handle, engine) = (engine.interrupt_handle(), Mutex::new(Some(engine)));
        Shared {
            engine,
            user,
            generation,
            visits,
            keepers,
            handle,
            interrupts,
            interrupts_seen,
            memory_limit,
        }
    }

    pub(super) fn interrupt(&self) {
        self.interrupts.fetch_add(1, Relaxed);
        self.handle.interrupt();
    }

    pub(super) fn interrupts(&self) -> u64 {
        self.interrupts.load(Relaxed)
    }

    /// Whether one has come since there were so many, and has ended nothing.
    pub(super) fn has_missed_interrupt(&self, earlier: u64) -> bool {
        self.interrupts() > earlier.max(self.interrupts_seen.load(Relaxed))
    }

    pub(super) fn note_interrupted(&self) {
        self.interrupts_seen.store(self.interrupts(), Relaxed);
    }

    #[inline]
    pub(super) fn try_take(&self) -> Option<Turn<'_>> {
        self.engine.try_lock().map(|engine| self.turn(engine))
    }

    /// Waits for the engine, unless that could be for ever.
    #[inline]
    pub(super) fn take(&self, py: Python<'_>) -> PyResult<Turn<'_>> {
        self.try_take().map_or_else(|| self.wait(py), Ok)
    }

    #[cold]
    fn wait(&self, py: Python<'_>) -> PyResult<Turn<'_>> {
        let (mut visit, mut periods) = (0, 0);
        let reason = loop {
            if self.user.load(Relaxed) == this_thread() {
                break "the engine is in the middle of a call, and only its own predicate can query it";
            } else if self.generation.load(Relaxed) != GENERATION.load(Relaxed) {
                break "another thread was using the engine when the process was forked";
            } else if periods == PATIENCE {
                break "another thread's query is held up in Python code; give each thread a fork()";
            }
            let turn = py.detach(|| self.engine.try_lock_for(PERIOD).map(|it| self.turn(it)));
            if let Some(turn) = turn {
                return Ok(turn);
            }
            py.check_signals()?;
            let before = std::mem::replace(&mut visit, self.visits.load(Relaxed));
            periods = if visit == before && visit % 2 == 1 { periods + 1 } else { 0 };
        };
        Err(BusyError::new_err(reason))
    }

    #[inline]
    fn turn<'a>(&'a self, engine: MutexGuard<'a, Option<Engine>>) -> Turn<'a> {
        self.user.store(this_thread(), Relaxed);
        self.generation.store(GENERATION.load(Relaxed), Relaxed);
        Turn { shared: self, engine }
    }

    /// Runs Python code during a turn.
    #[inline]
    pub(super) fn visit<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.visits.load(Relaxed);
        self.visits.store(before | 1, Relaxed);
        let result = work();
        self.visits.store(before + 2 * (1 - before % 2), Relaxed);
        result
    }

    /// Drops the engine, and the objects that only it held.
    pub(super) fn clear(&self, py: Python<'_>) {
        drop(self.try_take().and_then(|mut turn| turn.engine.take()));
        self.keepers.free_released(py);
    }
}
