//! Runs one goal at a time on a machine, under the limits that apply to each.

use std::sync::atomic::Ordering;
use std::time::Duration;

use crate::load;
use crate::machine::{Machine, Outcome};
use crate::os::clock::Instant;
use crate::term::{Cell, known};

pub(crate) struct Runner {
    pub(crate) machine: Machine,
    pub(crate) inference_limit: Option<u64>,
    pub(crate) time_limit: Option<Duration>,
    time_left: Duration,
    running: bool,
}

impl Runner {
    pub(crate) fn new(machine: Machine) -> Runner {
        let time_left = Duration::ZERO;
        Runner { machine, inference_limit: None, time_limit: None, time_left, running: false }
    }

    pub(super) fn fork(&self) -> Runner {
        let Runner { inference_limit, time_limit, .. } = *self;
        Runner { inference_limit, time_limit, ..Runner::new(self.machine.fork()) }
    }

    /// The machine, between goals. A query that was leaked instead of dropped ends here.
    pub(super) fn idle(&mut self) -> &mut Machine {
        self.finish();
        &mut self.machine
    }

    /// An interrupt that came before is not meant for what follows.
    pub(super) fn renew_limits(&mut self) {
        let m = &mut self.machine;
        m.budget.interrupt.store(false, Ordering::Relaxed);
        m.budget.inference_limit =
            self.inference_limit.map(|limit| m.inferences().saturating_add(limit));
        self.time_left = self.time_limit.unwrap_or_default();
    }

    pub(crate) fn start(&mut self, goal: Cell, keep: Cell) {
        self.renew_limits();
        self.running = true;
        self.machine.start(goal, keep);
    }

    pub(crate) fn next_solution(&mut self) -> Outcome {
        self.timed(Machine::next_solution)
    }

    /// Cuts the goal. The outcome is that of a cleanup handler that did not end normally.
    pub(crate) fn finish(&mut self) -> Option<Outcome> {
        if !std::mem::take(&mut self.running) {
            return None;
        }
        let trouble = self.timed(Machine::finish);
        load::abandon_loads(&mut self.machine);
        trouble
    }

    /// Frees the terms and atoms that were built for a goal that will not run.
    pub(crate) fn discard(&mut self) {
        self.start(known::TRUE.cell(), Cell::NIL);
        self.finish();
    }

    pub(super) fn timed<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        if self.time_limit.is_none() {
            return work(&mut self.machine);
        }
        let began = Instant::now();
        self.machine.budget.deadline = began.checked_add(self.time_left);
        let result = work(&mut self.machine);
        self.machine.budget.deadline = None;
        self.time_left = self.time_left.saturating_sub(began.elapsed());
        result
    }
}
