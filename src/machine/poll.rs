//! What the machine does every few thousand calls, or when something asks for its attention:
//! limits, collection, woken goals and tracing.

use super::Machine;
use super::choice::Choice;
use super::code::Pc;
use crate::term::{Cell, Result};

const CALLS_BETWEEN_POLLS: u64 = 2048;
/// What an operator or a global variable counts for: enough that a full engine can still list them.
const TABLE_ENTRY: usize = 320;

impl Machine {
    #[cold]
    #[inline(never)]
    pub(super) fn poll_at_call(&mut self) -> Pc {
        let id = self.callee;
        if !self.store.woken.is_empty() {
            let args = [self.take_woken(), self.goal_in_registers(id)];
            return self.call_hook(self.hooks.wake_then, &args);
        }
        let functor = self.program[id].functor;
        if let Err(error) = self.poll(functor.arity()) {
            return self.raise(error);
        }
        if self.tracing && !self.store.name(functor.name()).starts_with('$') {
            self.tracing = false;
            return self.divert(id, self.hooks.trace);
        }
        self.program.entry(id)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn poll_at_return(&mut self) -> Pc {
        if !self.store.woken.is_empty() {
            let woken = self.take_woken();
            return self.call_hook(self.hooks.wake, &[woken]);
        }
        match self.poll(0) {
            Ok(()) => self.continuation,
            Err(error) => self.raise(error),
        }
    }

    /// The first `live` registers hold terms, and the continuation describes the frame.
    #[cold]
    #[inline(never)]
    pub(super) fn poll(&mut self, live: usize) -> Result<()> {
        self.store.refuel(if self.tracing || self.gc_stress { 0 } else { CALLS_BETWEEN_POLLS });
        self.store.check_limits()?;
        self.count_memory();
        self.peak_memory = self.peak_memory.max(self.store.memory_used());
        self.collect_if_due(live)
    }

    pub(crate) fn stack_bytes(&self) -> usize {
        self.stack_top() * size_of::<Cell>() + self.choices.len() * size_of::<Choice>()
    }

    pub(crate) fn count_memory(&mut self) {
        let states: usize = self.states.iter().map(|state| state.bytes()).sum();
        self.store.budget.memory_elsewhere = self.stack_bytes()
            + size_of_val(self.store.trail.as_slice())
            + size_of_val(self.resources.as_slice())
            + self.bags.bytes()
            + self.program.bytes()
            + self.streams.bytes()
            + (self.operators.len() + self.globals.len()) * TABLE_ENTRY
            + states;
    }
}
