//! What a program may still spend: calls, time and memory.
//!
//! The machine looks at the limits when its fuel runs out. Work whose size depends on the data is
//! charged where the data is handed out, and enough of it empties the tank.

use std::cell::Cell as Counter;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::events::Events;
use super::{Cell, Result, Slice, Stop, Store, Throw};
use crate::os::clock::Instant;

/// Cells or bytes handled between two looks at the clock.
pub(super) const LONG_WORK: usize = 1 << 14;
/// How long the host's limits wait for a setup or a cleanup handler.
const GRACE_TIME: Duration = Duration::from_millis(50);
const GRACE_INFERENCES: u64 = 50_000;
/// Calls of host predicates between two looks at the clock for the sake of a `Watch` alone.
const UNWATCHED_HOST_CALLS: u8 = 16;

/// The host's closure that is asked, once in each period, whether to interrupt.
#[derive(Clone)]
pub(crate) struct Watch {
    period: Duration,
    asked_at: Counter<Instant>,
    host_calls: Counter<u8>,
    must_stop: Arc<dyn Fn() -> bool + Send + Sync>,
}

impl Watch {
    pub(crate) fn new(period: Duration, must_stop: Arc<dyn Fn() -> bool + Send + Sync>) -> Watch {
        Watch { period, asked_at: Instant::now().into(), host_calls: 0.into(), must_stop }
    }

    #[inline]
    fn counts_enough_host_calls(&self) -> bool {
        self.host_calls.set((self.host_calls.get() + 1) % UNWATCHED_HOST_CALLS);
        self.host_calls.get() == 0
    }

    fn says_stop(&self) -> bool {
        self.asked_at.get().elapsed() >= self.period && {
            let must_stop = (self.must_stop)();
            self.asked_at.set(Instant::now());
            must_stop
        }
    }
}

#[derive(Clone)]
pub(crate) struct Budget {
    /// Calls left until the machine next looks at limits, collection and woken goals.
    fuel: Counter<i64>,
    /// The calls made once `fuel` is used up.
    calls_at_empty: Counter<u64>,
    /// How many of the calls other threads made.
    calls_of_others: u64,
    /// What has been charged since the limits were last looked at.
    work: Counter<usize>,
    /// Set from any thread; cleared when the stop is raised.
    pub(crate) interrupt: Arc<AtomicBool>,
    pub(crate) watch: Option<Watch>,
    /// When an interrupt that is waiting for a setup or a cleanup was first seen.
    interrupted_at: Counter<Option<Instant>>,
    /// The host's time limit, which no program can catch.
    pub(crate) deadline: Option<Instant>,
    /// The count of inferences at which the query is stopped, likewise.
    pub(crate) inference_limit: Option<u64>,
    pub(crate) memory_limit: usize,
    /// Lent beyond the limit to a full engine, so that it can run the goals that empty it.
    pub(crate) reserve: usize,
    /// Bytes in use outside the heap and the atoms, as the machine last counted them.
    pub(crate) memory_elsewhere: usize,
    /// Set during work of a known size that must not stop half way.
    pub(crate) is_waived: bool,
    /// What the moments of alarms are counted from.
    pub(super) origin: Instant,
    /// How many alarms have rung.
    pub(crate) rings: usize,
    pub(crate) events: Events,
    /// `None` while the run cannot be paused.
    pub(crate) slice: Option<Slice>,
    /// When waiting for the host's futures must end, in a query that is being stopped.
    pub(crate) patience: Option<Instant>,
}

impl Budget {
    pub(super) fn new() -> Budget {
        Budget {
            fuel: 0.into(),
            calls_at_empty: 0.into(),
            calls_of_others: 0,
            work: 0.into(),
            interrupt: Arc::default(),
            watch: None,
            interrupted_at: None.into(),
            deadline: None,
            inference_limit: None,
            memory_limit: 1 << 30,
            reserve: 0,
            memory_elsewhere: 0,
            is_waived: false,
            origin: Instant::now(),
            rings: 0,
            events: Events::default(),
            slice: None,
            patience: None,
        }
    }

    /// The same counts and memory limit, for another engine.
    pub(super) fn fork(&self) -> Budget {
        let (interrupt, interrupted_at) = (Arc::default(), None.into());
        let (deadline, inference_limit, events) = (None, None, Events::default());
        Budget {
            interrupt,
            interrupted_at,
            deadline,
            inference_limit,
            events,
            slice: None,
            ..self.clone()
        }
    }

    /// Whether the host may be waiting for the query to end, or a handler for its turn.
    pub(super) fn is_watched(&self) -> bool {
        self.deadline.is_some()
            || self.inference_limit.is_some()
            || self.interrupted_at.get().is_some()
            || self.events.are_expected()
    }

    fn check_interrupt(&self, is_shielded: bool) -> Result<()> {
        if self.watch.as_ref().is_some_and(Watch::says_stop) {
            self.interrupt.store(true, Ordering::Relaxed);
        }
        if !self.interrupt.load(Ordering::Relaxed) {
            self.interrupted_at.set(None);
            return Ok(());
        }
        let first_seen = self.interrupted_at.take().unwrap_or_else(Instant::now);
        if is_shielded && first_seen.elapsed() < GRACE_TIME {
            self.interrupted_at.set(Some(first_seen));
            return Ok(());
        }
        self.interrupt.store(false, Ordering::Relaxed);
        Err(Throw::Stop(Stop::Interrupt))
    }

    fn last_inference(&self, is_shielded: bool) -> u64 {
        let grace = if is_shielded { GRACE_INFERENCES } else { 0 };
        self.inference_limit.map_or(u64::MAX, |limit| limit.saturating_add(grace))
    }
}

impl Store {
    pub(crate) const FUEL_OFFSET: usize = std::mem::offset_of!(Store, budget.fuel);

    pub(crate) fn inferences(&self) -> u64 {
        self.budget.calls_at_empty.get().wrapping_sub(self.budget.fuel.get() as u64)
    }

    /// Those of the running thread, which a program's own limits count.
    pub(crate) fn own_inferences(&self) -> u64 {
        self.inferences().saturating_sub(self.budget.calls_of_others)
    }

    pub(crate) fn set_own_inferences(&mut self, count: u64) {
        self.budget.calls_of_others = self.inferences().saturating_sub(count);
    }

    /// Makes the machine look up from its work at the next call.
    pub(crate) fn request_attention(&self) {
        self.set_fuel(0);
    }

    /// Lets the machine make this many calls before it looks up, or fewer if a limit is nearer.
    pub(crate) fn refuel(&self, calls: u64) {
        let alarms = self.alarms();
        let last = self
            .budget
            .last_inference(alarms.is_shielded)
            .min(alarms.inferences + self.budget.calls_of_others);
        let in_slice = self.budget.slice.as_ref().map(|it| it.calls_left(self.inferences()));
        self.set_fuel(
            calls.min(in_slice.unwrap_or(calls)).min(last.saturating_sub(self.inferences())),
        );
    }

    fn set_fuel(&self, calls: u64) {
        self.budget.calls_at_empty.set(self.inferences() + calls);
        self.budget.fuel.set(calls as i64);
    }

    #[inline(always)]
    pub(crate) fn has_fuel(&self) -> bool {
        self.budget.fuel.get() > 0
    }

    pub(crate) fn has_fuel_to_spare(&self) -> bool {
        self.budget.fuel.get() > 16
    }

    /// Counts a call, and tells whether there was fuel for it.
    #[inline(always)]
    pub(crate) fn spend_fuel(&mut self) -> bool {
        *self.budget.fuel.get_mut() -= 1;
        self.budget.fuel.get() >= 0
    }

    /// Counts the steps of a native solver as calls.
    #[inline(always)]
    pub(crate) fn count_inferences(&mut self, steps: u32) {
        *self.budget.fuel.get_mut() -= i64::from(steps);
    }

    /// Takes back the last call.
    pub(crate) fn uncount_inference(&mut self) {
        self.budget.calls_at_empty.set(self.budget.calls_at_empty.get().wrapping_sub(1));
    }

    /// An interrupt that has been seen already, so that the end of a shield lets it in at once.
    pub(crate) fn interrupt_now(&mut self) {
        self.budget.interrupt.store(true, Ordering::Relaxed);
        self.budget.interrupted_at.set(Some(Instant::now()));
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.budget.interrupt.load(Ordering::Relaxed)
    }

    /// From now on, all waits for the host's futures share a small allowance.
    pub(crate) fn limit_waits(&mut self) {
        self.budget.patience.get_or_insert_with(|| Instant::now() + 2 * GRACE_TIME);
    }

    pub(crate) fn check_patience(&self) -> Result<()> {
        let is_over = self.budget.patience.is_some_and(|it| Instant::now() >= it);
        if is_over { Err(Throw::Stop(Stop::Interrupt)) } else { Ok(()) }
    }

    pub(crate) fn forget_interrupt(&mut self) {
        self.budget.interrupt.store(false, Ordering::Relaxed);
        self.budget.interrupted_at.set(None);
    }

    /// Pays for cells or bytes that are handled in one go. The limits are looked at afterwards.
    #[inline(always)]
    pub(crate) fn charge(&self, work: usize) {
        if self.is_long_after(work) {
            self.request_attention();
        }
    }

    /// Pays for one step of a loop that a limit may end. `held` is the bytes that the loop keeps
    /// outside the heap.
    #[inline(always)]
    pub(crate) fn pace(&self, work: usize, held: usize) -> Result<()> {
        if self.is_long_after(work) { self.check_while_holding(held) } else { Ok(()) }
    }

    /// `pace` for a loop that adds little to the heap. While it holds little too, it is not to blame
    /// for a full heap, which may be all garbage.
    #[inline(always)]
    pub(crate) fn pace_off_heap(&self, work: usize, held: usize) -> Result<()> {
        const LITTLE: usize = 1 << 16;
        match self.pace(work, held) {
            Err(Throw::Memory) if held < LITTLE => Ok(()),
            outcome => outcome,
        }
    }

    /// Call it before work that may take all the room outside the heap: pages that the heap once
    /// used count as room, but are still the process's.
    #[inline]
    pub(crate) fn release_spare_heap(&mut self) {
        let most = self.budget.memory_limit / 4 / size_of::<Cell>();
        if self.heap.cells.capacity() - self.heap.cells.len() > most.max(1 << 16) {
            self.heap.cells.shrink_to(self.heap.cells.len() + most / 2);
        }
    }

    #[inline(always)]
    fn is_long_after(&self, work: usize) -> bool {
        let total = self.budget.work.get().wrapping_add(work);
        self.budget.work.set(total);
        total >= LONG_WORK
    }

    #[cold]
    fn check_while_holding(&self, held: usize) -> Result<()> {
        self.request_attention();
        self.check_limits()?;
        if held < self.room() { Ok(()) } else { Err(Throw::Memory) }
    }

    /// Call it after the host's own code, which may take any time: the next poll may be thousands of
    /// such calls away.
    #[inline]
    pub(crate) fn check_after_host(&self) -> Result<()> {
        let must_look = self.budget.deadline.is_some()
            || self.is_interrupted()
            || self.alarm_chain() != Cell::NIL
            || self.budget.watch.as_ref().is_some_and(Watch::counts_enough_host_calls);
        if must_look { self.look_after_host() } else { Ok(()) }
    }

    fn look_after_host(&self) -> Result<()> {
        if !self.is_shielded() {
            return self.check_limits();
        }
        // Soon, but what a setup has just acquired must reach its cleanup handler.
        const CALLS_TO_LEAVE_SETUP: i64 = 16;
        if self.budget.fuel.get() > CALLS_TO_LEAVE_SETUP {
            self.set_fuel(CALLS_TO_LEAVE_SETUP as u64);
        }
        Ok(())
    }

    /// Looks at every limit but memory. It reads the clock only if one needs that.
    pub(crate) fn check_limits(&self) -> Result<()> {
        let (budget, alarms) = (&self.budget, self.alarms());
        budget.work.set(0);
        if budget.is_waived {
            return Ok(());
        }
        if self.inferences() > budget.last_inference(alarms.is_shielded) {
            return Err(Throw::Stop(Stop::InferenceLimit));
        }
        budget.check_interrupt(alarms.is_shielded)?;
        let grace = if alarms.is_shielded { GRACE_TIME } else { Duration::ZERO };
        let deadline = budget.deadline.and_then(|it| it.checked_add(grace));
        if deadline.is_some_and(|it| Instant::now() >= it) {
            return Err(Throw::Stop(Stop::TimeLimit));
        }
        if self.is_due(alarms) { Err(Throw::Alarm) } else { Ok(()) }
    }

    pub(crate) fn memory_used(&self) -> usize {
        size_of_val(self.heap.cells.as_slice()) + self.atoms.bytes() + self.budget.memory_elsewhere
    }

    /// The bytes left under the memory limit.
    pub(crate) fn room(&self) -> usize {
        let Budget { memory_limit, reserve, is_waived, .. } = self.budget;
        let most = if is_waived { usize::MAX } else { memory_limit.saturating_add(reserve) };
        most.saturating_sub(self.memory_used())
    }

    /// Refuses work that would need `bytes` more than the limit leaves, and pays for it otherwise.
    /// Call it before building anything that may be much larger than its input.
    #[inline]
    pub(crate) fn ensure_room(&self, bytes: usize) -> Result<()> {
        if bytes < LONG_WORK {
            self.charge(bytes / size_of::<Cell>());
            return Ok(());
        }
        self.request_attention();
        if bytes <= self.room() { Ok(()) } else { Err(Throw::Memory) }
    }

    #[inline]
    pub(crate) fn ensure_cells(&self, cells: usize) -> Result<()> {
        self.ensure_room(cells.saturating_mul(size_of::<Cell>()))
    }

    /// Call it before adding something that outlives the query: the reserve is not for that.
    pub(crate) fn ensure_not_full(&self) -> Result<()> {
        let is_full = self.budget.reserve > 0 && !self.budget.is_waived;
        if is_full { Err(Throw::Memory) } else { Ok(()) }
    }

    /// Pays for a step of a walk that a cyclic or heavily shared term could keep going.
    /// `pending` counts the items that the walk holds outside the heap.
    #[inline]
    pub(crate) fn pace_walk(&self, pending: usize) -> Result<()> {
        const BYTES_AN_ITEM: usize = 64;
        self.pace_off_heap(4, pending * BYTES_AN_ITEM)
    }
}
