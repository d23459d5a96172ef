//! What the machine does every few thousand calls, or when something asks for its attention:
//! limits, collection, woken goals, events, overdue output and tracing.

use super::Machine;
use super::choice::Choice;
use super::profile::Work;
use crate::compile::Pc;
use crate::term::{Cell, Result};

const CALLS_BETWEEN_POLLS: u64 = 2048;
/// What an operator or a global variable counts for: enough that a full engine can still list them.
const TABLE_ENTRY: usize = 320;

impl Machine {
    #[cold]
    #[inline(never)]
    pub(super) fn poll_at_call(&mut self) -> Pc {
        let id = self.task.callee;
        if !self.store.heap().woken.is_empty() {
            let args = [self.take_woken(), self.goal_in_registers(id)];
            return self.call_hook(self.world.hooks.wake_then, &args);
        }
        let functor = self.world.database[id].functor;
        self.look_for_ticks(Work::Row(id));
        if let Err(error) = self.poll(functor.arity()) {
            return self.raise(error);
        }
        if self.wake_undone() || self.wake_event() {
            return self.poll_at_call();
        }
        if self.task.tracing && !self.store.name(functor.name()).starts_with('$') {
            self.task.tracing = false;
            self.restore_lifted_arguments(functor.arity());
            return self.divert(id, self.world.hooks.trace);
        }
        self.pause_or_go(self.world.database.entry(id), false)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn poll_at_return(&mut self) -> Pc {
        if !self.store.heap().woken.is_empty() {
            let woken = self.take_woken();
            return self.call_hook(self.world.hooks.wake, &[woken]);
        }
        match self.poll(0) {
            Ok(()) if self.wake_undone() || self.wake_event() => self.poll_at_return(),
            Ok(()) => self.pause_or_go(self.task.continuation, true),
            Err(error) => self.raise(error),
        }
    }

    /// The first `live` registers hold terms, and the continuation describes the frame.
    #[cold]
    #[inline(never)]
    pub(super) fn poll(&mut self, live: usize) -> Result<()> {
        self.fill_tank();
        self.world.streams.flush_overdue();
        self.store.check_limits()?;
        self.count_memory();
        self.world.peak_memory = self.world.peak_memory.max(self.store.memory_used());
        self.timed(Work::Collection, self.task.continuation, |m| m.collect_if_due(live))
    }

    pub(super) fn fill_tank(&mut self) {
        let is_stepping = self.task.tracing
            || self.world.gc_stress
            || !self.task.undos.is_empty()
            || self.world.profile.as_ref().is_some_and(|it| it.is_picking());
        self.store.refuel(if is_stepping { 0 } else { CALLS_BETWEEN_POLLS });
    }

    pub(crate) fn stack_bytes(&self) -> usize {
        self.stack_top() * size_of::<Cell>() + self.task.choices.len() * size_of::<Choice>()
    }

    /// What the running task holds.
    pub(super) fn bytes_beside_heap(&self) -> usize {
        self.stack_bytes()
            + size_of_val(self.store.heap().trail.as_slice())
            + size_of_val(self.task.resources.as_slice())
            + self.task.bags.bytes()
            + self.task.undo_bytes
            + self.task.globals.len() * TABLE_ENTRY
            + self.task.tables.evaluation.bytes()
    }

    pub(crate) fn count_memory(&mut self) {
        let states: usize = self.world.states.iter().map(|state| state.bytes()).sum();
        let operators = self.world.operators.len() + self.world.database.modules.operator_count();
        self.store.budget.memory_elsewhere = self.bytes_beside_heap()
            + self.world.tasks.bytes
            + self.world.company.as_ref().map_or(0, |it| it.bytes())
            + self.world.database.bytes()
            + self.world.derived.bytes()
            + self.world.profile.as_ref().map_or(0, |it| it.bytes())
            + self.world.instruments.coverage.as_ref().map_or(0, |it| it.allocation_size())
            + self.world.streams.bytes()
            + operators * TABLE_ENTRY
            + self.world.os.bytes()
            + self.world.tables.bytes()
            + states;
    }
}
