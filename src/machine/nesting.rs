//! The child tasks in which host predicates run their queries.
//!
//! A child runs on the Rust stack of the predicate that started it, so the machine is neither
//! paused nor given to another thread until it is back in that predicate's task.

use std::sync::Weak;

use super::{Machine, Slip, TaskId, Ticket};
use crate::term::{Alarms, Cell, Slice};

pub(crate) const DEEPEST_NESTING: usize = 32;

#[derive(Default)]
pub(super) struct Nesting {
    pub(super) depth: usize,
    /// Parked tasks that have no query.
    spare: Vec<TaskId>,
}

/// What a child must give back.
pub(crate) struct Caller {
    task: TaskId,
    alarms: Alarms,
    slice: Option<Slice>,
    pub(crate) inference_limit: Option<u64>,
}

impl Machine {
    /// Parks the running task with its first `live` registers. `None` if that would nest too deep.
    /// With a ticket, the child is the query that was set aside.
    pub(crate) fn enter_child(&mut self, live: usize, ticket: Option<&Ticket>) -> Option<Caller> {
        if self.world.nesting.depth == DEEPEST_NESTING {
            return None;
        }
        self.world.nesting.depth += 1;
        let (task, alarms) = (self.running_task(), self.store.alarms());
        let resumed = ticket.and_then(|it| self.take_aside(Some(it))).map(|it| it.task);
        let child = resumed.or_else(|| self.world.nesting.spare.pop());
        let child = child.unwrap_or_else(|| self.new_task());
        self.switch_to(child, live);
        if resumed.is_some() {
            self.store.renew_inherited_alarm(Some(alarms));
        }
        let budget = &mut self.store.budget;
        Some(Caller {
            task,
            alarms,
            slice: budget.slice.take(),
            inference_limit: budget.inference_limit,
        })
    }

    /// `start`, under the limits that the caller's program has set.
    pub(crate) fn start_child(&mut self, caller: &Caller, goal: Cell, keep: Cell) {
        self.start(goal, keep);
        self.store.inherit_alarms(caller.alarms);
    }

    /// The child's query must have been finished.
    pub(crate) fn leave_child(&mut self, caller: Caller) {
        let (child, is_clean) = (self.running_task(), self.task.globals.is_empty());
        self.return_to(caller);
        if is_clean { self.world.nesting.spare.push(child) } else { self.discard_task(child) }
    }

    /// Leaves the child with its query open.
    pub(crate) fn suspend_child(&mut self, caller: Caller, ticket: Weak<Slip>) {
        self.keep_aside(self.running_task(), ticket);
        self.return_to(caller);
    }

    fn return_to(&mut self, caller: Caller) {
        self.switch_to(caller.task, 0);
        self.world.nesting.depth -= 1;
        let budget = &mut self.store.budget;
        (budget.slice, budget.inference_limit) = (caller.slice, caller.inference_limit);
        self.store.request_attention();
    }

    pub(super) fn discard_spare_children(&mut self) {
        while let Some(child) = self.world.nesting.spare.pop() {
            self.discard_task(child);
        }
    }
}
