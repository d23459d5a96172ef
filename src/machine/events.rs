//! Running the handlers of timers and signals, as woken goals.

use super::Machine;
use crate::compile::Pc;
use crate::term::{Atom, Cell, Functor, known};

impl Machine {
    /// The goal that runs the handler of one event. Until it has, a shield keeps other polls from
    /// starting one too.
    pub(crate) fn event_goal(&mut self) -> Cell {
        let shield = self.store.raise_shield();
        let goal = self.store.compound("$handle_event", &[shield]);
        self.store.structure(known::COLON, &[known::SYSTEM.cell(), goal])
    }

    /// Queues the handler of an event that is due, and tells whether there was one.
    #[inline]
    pub(super) fn wake_event(&mut self) -> bool {
        let is_due = self.store.is_event_due() && {
            let goal = self.event_goal();
            self.store.wake(Cell::NIL, goal);
            true
        };
        is_due || self.world.company.is_some() && self.wake_for_company()
    }

    /// Runs the queued handler in the state of the top choice point, and then backtracks again.
    #[cold]
    pub(super) fn backtrack_after_event(&mut self) -> Pc {
        let fail = self.store.atom("fail");
        let args = [self.take_woken(), fail];
        self.call_hook(self.world.hooks.wake_then, &args)
    }

    /// Queues the handler that ended a built-in's wait, and then the built-in itself.
    #[cold]
    pub(super) fn retry_after_event(&mut self, builtin: Functor, args: &[Cell], module: Atom) {
        self.wake_event();
        let goal = self.store.callable(builtin.name(), args);
        let goal = self.store.structure(known::COLON, &[module.cell(), goal]);
        self.store.wake(Cell::NIL, goal);
    }
}
