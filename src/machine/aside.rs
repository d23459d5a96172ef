//! Open queries that are set aside between answers, so that others can run.
//!
//! Each is a parked task. Global variables live on a task's heap, so what has been set for good is
//! copied to the task that takes its place, and what has changed there is copied back.

use std::sync::{Arc, Weak};

use hashbrown::HashMap;

use super::{Machine, TaskId};
use crate::term::{Atom, Cell, Stored, Terms, known};

/// What the host holds for a query that is aside.
pub(crate) type Ticket = Arc<()>;

pub(crate) struct Aside {
    ticket: Weak<()>,
    pub(super) task: TaskId,
    /// As the query left them. Its own heap keeps their atoms.
    globals: HashMap<Atom, Stored>,
}

impl Machine {
    /// Parks the root's query, and gives the root an idle task.
    pub(crate) fn set_aside(&mut self, ticket: Weak<()>) {
        let (globals, task) = (self.lasting_globals(), self.new_task());
        let schedule = self.task.collector;
        self.exchange_with(task);
        self.task.collector = schedule;
        globals.iter().for_each(|(&name, value)| self.set_lasting_global(name, value));
        self.world.aside.push(Aside { ticket, task, globals });
    }

    /// For a child task that has been left with its query open.
    pub(super) fn keep_aside(&mut self, task: TaskId, ticket: Weak<()>) {
        self.world.aside.push(Aside { ticket, task, globals: HashMap::new() });
    }

    pub(crate) fn is_aside(&self, ticket: &Ticket) -> bool {
        self.world.aside.iter().rev().any(|it| it.ticket.as_ptr() == Arc::as_ptr(ticket))
    }

    /// The query of this ticket, or without one, a query whose ticket has been dropped.
    #[inline]
    pub(crate) fn take_aside(&mut self, ticket: Option<&Ticket>) -> Option<Aside> {
        let at = self.world.aside.iter().rposition(|it| match ticket {
            Some(ticket) => it.ticket.as_ptr() == Arc::as_ptr(ticket),
            None => it.ticket.strong_count() == 0,
        })?;
        Some(self.world.aside.remove(at))
    }

    /// Makes it the query of the root, which must be idle.
    pub(crate) fn bring_back(&mut self, aside: Aside) {
        let Aside { task, globals: before, .. } = aside;
        let now = self.lasting_globals();
        self.exchange_with(task);
        self.task.globals.retain(|name, _| now.contains_key(name) || !before.contains_key(name));
        for (&name, value) in &now {
            if before.get(&name).is_none_or(|old| old.cells() != value.cells()) {
                self.set_lasting_global(name, value);
            }
        }
        self.discard_task(task);
    }

    /// The global variables as they would be after the end of the running query.
    fn lasting_globals(&mut self) -> HashMap<Atom, Stored> {
        let heap = self.store.heap();
        let lasting = |(&name, holder): (&Atom, &Cell)| {
            let at = holder.index();
            let is_trailed = heap.cells[at + 1] == known::FALSE.cell();
            let oldest = |at: usize| {
                let entry = is_trailed.then(|| heap.trail.iter().find(|it| it.index == at));
                entry.flatten().map_or(heap.cells[at], |it| it.old)
            };
            (oldest(at + 1) != Cell::NIL).then(|| (name, oldest(at)))
        };
        let values: Vec<_> = self.task.globals.iter().filter_map(lasting).collect();
        values.into_iter().map(|(name, value)| (name, self.store.save(value))).collect()
    }

    fn set_lasting_global(&mut self, name: Atom, value: &Stored) {
        let value = self.store.load(value);
        let holder = self.store.cons(value, known::TRUE.cell());
        self.store.keep_heap();
        self.task.globals.insert(name, holder);
    }
}
