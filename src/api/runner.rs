//! Runs one goal at a time on a machine, under the limits that apply to each.

use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::task::Waker;
use std::time::Duration;

use super::Result;
use super::goal::{self, Goal};
use super::term::Name;
use crate::load;
use crate::machine::{Machine, Outcome, Slip, Ticket};
use crate::os::clock::Instant;
use crate::term::{Cell, known};

pub(crate) struct Runner {
    pub(crate) machine: Machine,
    pub(crate) inference_limit: Option<u64>,
    pub(crate) time_limit: Option<Duration>,
    pub(super) stopwatch: Stopwatch,
    /// What an interrupt wakes, while `next_async` waits.
    pub(super) waker: Arc<Mutex<Option<Waker>>>,
    running: bool,
    /// The running query has been suspended, and is set aside only if the machine is needed.
    pub(super) resting: Option<Weak<Slip>>,
}

impl Runner {
    pub(crate) fn new(machine: Machine) -> Runner {
        let (stopwatch, waker) = Default::default();
        Runner {
            machine,
            inference_limit: None,
            time_limit: None,
            stopwatch,
            waker,
            running: false,
            resting: None,
        }
    }

    #[inline]
    pub(super) fn learn_from_forks(&mut self) {
        if self.machine.world.lessons.are_waiting() && !self.running {
            load::learn_from_forks(&mut self.machine);
        }
    }

    pub(super) fn fork(&mut self) -> Runner {
        self.learn_from_forks();
        self.machine.world.hides_libraries = true;
        self.machine.world.database.share();
        self.machine.atoms.share();
        let Runner { inference_limit, time_limit, .. } = *self;
        Runner { inference_limit, time_limit, ..Runner::new(self.machine.fork()) }
    }

    /// The machine, between goals. A query that was leaked instead of dropped ends here.
    pub(super) fn idle(&mut self) -> &mut Machine {
        if let Some(ticket) = self.resting.take().filter(|it| it.strong_count() > 0) {
            self.machine.set_aside(ticket);
            self.running = false;
        }
        self.finish();
        &mut self.machine
    }

    /// Makes a suspended query the running one. False if it is another engine's.
    pub(super) fn resume(&mut self, ticket: &Ticket) -> bool {
        if self.resting.take_if(|it| it.as_ptr() == Arc::as_ptr(ticket)).is_none() {
            self.idle();
            return self.bring_back(Some(ticket));
        }
        self.renew_limits();
        true
    }

    /// Without a ticket, one of the queries that were dropped while they were aside.
    #[inline]
    fn bring_back(&mut self, ticket: Option<&Ticket>) -> bool {
        let Some(aside) = self.machine.take_aside(ticket) else { return false };
        self.machine.bring_back(aside);
        self.renew_limits();
        self.running = true;
        true
    }

    /// An interrupt that came before is not meant for what follows.
    pub(super) fn renew_limits(&mut self) {
        let m = &mut self.machine;
        m.budget.interrupt.store(false, Ordering::Relaxed);
        m.budget.inference_limit =
            self.inference_limit.map(|limit| m.inferences().saturating_add(limit));
        (m.budget.deadline, m.budget.patience) = (None, None);
        self.stopwatch = Stopwatch::new(self.time_limit);
    }

    pub(crate) fn start(&mut self, goal: Cell, keep: Cell) {
        self.renew_limits();
        self.running = true;
        self.machine.start(goal, keep);
    }

    /// Starts a goal of the host's, and returns the names of its variables.
    pub(super) fn open(&mut self, goal: impl Goal) -> Result<Vec<Name>> {
        self.idle();
        while self.bring_back(None) {
            self.finish();
        }
        self.renew_limits();
        let built = self.timed(|m| goal::build(m, &goal)).inspect_err(|_| self.discard())?;
        self.start(built.goal, built.variables);
        Ok(built.names)
    }

    pub(crate) fn next_solution(&mut self) -> Outcome {
        self.timed(Machine::next_solution)
    }

    /// Cuts the goal. The outcome is that of a cleanup handler that did not end normally.
    pub(crate) fn finish(&mut self) -> Option<Outcome> {
        if !std::mem::take(&mut self.running) {
            return None;
        }
        self.machine.budget.slice = None;
        self.stopwatch.forgive();
        let trouble = self.timed(Machine::finish);
        load::abandon_loads(&mut self.machine);
        trouble
    }

    /// Frees the terms and atoms that were built for a goal that will not run.
    pub(crate) fn discard(&mut self) {
        self.start(known::TRUE.cell(), Cell::NIL);
        self.finish();
        self.machine.release_objects();
    }

    pub(super) fn timed<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        self.stopwatch.timed(&mut self.machine, work)
    }

    pub(super) fn wake_on_interrupt(&self, waker: &Waker) {
        *self.waker.lock().unwrap_or_else(PoisonError::into_inner) = Some(waker.clone());
        // Behind a shield an interrupt takes a while, and the wait has a timer.
        if self.machine.is_interrupted() && !self.machine.is_shielded() {
            waker.wake_by_ref();
        }
    }
}

/// A query's time limit, which runs only while the machine does.
#[derive(Clone, Default)]
pub(super) struct Stopwatch {
    limit: Option<Duration>,
    /// It may pass the limit, by the grace of a setup or a cleanup.
    used: Duration,
}

impl Stopwatch {
    pub(super) fn new(limit: Option<Duration>) -> Stopwatch {
        Stopwatch { limit, used: Duration::ZERO }
    }

    pub(super) fn has_limit(&self) -> bool {
        self.limit.is_some()
    }

    pub(super) fn add(&mut self, time: Duration) {
        self.used = self.used.saturating_add(time);
    }

    /// Gives the cleanup handlers their whole grace.
    fn forgive(&mut self) {
        self.used = self.used.min(self.limit.unwrap_or_default());
    }

    /// When a sleep must be woken to look at the limit.
    pub(super) fn cut_short(&self, now: Instant, until: Instant) -> Instant {
        const LEAST: Duration = Duration::from_millis(1);
        let left = self.limit.map(|limit| limit.saturating_sub(self.used).max(LEAST));
        left.and_then(|it| now.checked_add(it)).map_or(until, |end| end.min(until))
    }

    /// A wait that does not count moves the deadline, and so that of an outer query.
    #[inline]
    pub(super) fn timed<T>(&mut self, m: &mut Machine, work: impl FnOnce(&mut Machine) -> T) -> T {
        let Some(limit) = self.limit else { return work(m) };
        let (began, outer) = (Instant::now(), m.budget.deadline);
        let Some(end) = began.checked_add(limit) else { return work(m) };
        let own = end.checked_sub(self.used).unwrap_or(began);
        let deadline = outer.map_or(own, |it| it.min(own));
        m.budget.deadline = Some(deadline);
        let result = work(m);
        let waited = m.budget.deadline.map_or(Duration::ZERO, |it| it.duration_since(deadline));
        m.budget.deadline = outer.and_then(|it| it.checked_add(waited));
        self.add(began.elapsed().saturating_sub(waited));
        result
    }
}
