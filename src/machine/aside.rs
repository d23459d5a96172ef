//! Open queries that are set aside between answers, so that others can run.
//!
//! Each is a parked task. Global variables live on a task's heap, so what has been set for good is
//! copied to the task that takes its place, and what has changed there is copied back.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use hashbrown::HashMap;

use super::{Machine, TaskId};
use crate::term::{Atom, Cell, Stored, Terms, known};

/// What the host holds for a query that is aside.
pub(crate) type Ticket = Arc<Slip>;

/// The addresses of tickets that were dropped while their queries were aside.
type Dropped = Arc<Mutex<Vec<usize>>>;

/// While its query is aside, it knows where to report that it is dropped.
#[derive(Default)]
pub(crate) struct Slip(Mutex<Option<Dropped>>);

impl Drop for Slip {
    fn drop(&mut self) {
        if let Ok(Some(dropped)) = self.0.get_mut().map(Option::take) {
            lock(&dropped).push(std::ptr::from_mut(self).addr());
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) struct Aside {
    /// It keeps the address from being used again.
    ticket: Weak<Slip>,
    pub(super) task: TaskId,
    /// The thread or engine in which it last ran.
    serial: usize,
    /// As the query left them. Its own heap keeps their atoms.
    globals: HashMap<Atom, Stored>,
}

#[derive(Default)]
pub(super) struct Asides {
    /// By the address of the ticket.
    queries: BTreeMap<usize, Aside>,
    dropped: Option<Dropped>,
}

impl Asides {
    pub(super) fn is_empty(&self) -> bool {
        self.queries.is_empty()
    }

    fn add(&mut self, aside: Aside) {
        let (address, dropped) =
            (aside.ticket.as_ptr().addr(), self.dropped.get_or_insert_default());
        match aside.ticket.upgrade() {
            Some(ticket) => *lock(&ticket.0) = Some(dropped.clone()),
            None => lock(dropped).push(address),
        }
        self.queries.insert(address, aside);
    }

    fn take(&mut self, ticket: Option<&Ticket>) -> Option<Aside> {
        let Some(ticket) = ticket else {
            return self.queries.remove(&lock(self.dropped.as_ref()?).pop()?);
        };
        self.queries.remove(&Arc::as_ptr(ticket).addr()).inspect(|_| *lock(&ticket.0) = None)
    }
}

impl Machine {
    /// Parks the root's query, and gives the root an idle task.
    pub(crate) fn set_aside(&mut self, ticket: Weak<Slip>) {
        let (globals, task) = (self.lasting_globals(), self.new_task());
        let schedule = self.task.collector;
        self.exchange_with(task);
        self.task.collector = schedule;
        globals.iter().for_each(|(&name, value)| self.set_lasting_global(name, value));
        self.world.aside.add(Aside { ticket, task, serial: self.task_serial(), globals });
    }

    /// For a child task that has been left with its query open.
    pub(super) fn keep_aside(&mut self, task: TaskId, ticket: Weak<Slip>) {
        let serial = self.task_serial();
        self.world.aside.add(Aside { ticket, task, serial, globals: HashMap::new() });
    }

    pub(crate) fn is_aside(&self, ticket: &Ticket) -> bool {
        self.world.aside.queries.contains_key(&Arc::as_ptr(ticket).addr())
    }

    /// Whether it is going through the `thread_local` clauses of another thread or engine.
    #[inline]
    pub(crate) fn is_misplaced(&self, ticket: &Ticket) -> bool {
        let aside = self.world.aside.queries.get(&Arc::as_ptr(ticket).addr());
        aside.is_some_and(|it| it.serial != self.task_serial() && self.scans_locals(it.task))
    }

    /// The query of this ticket, or without one, a query whose ticket has been dropped.
    #[inline]
    pub(crate) fn take_aside(&mut self, ticket: Option<&Ticket>) -> Option<Aside> {
        if self.world.aside.is_empty() { None } else { self.world.aside.take(ticket) }
    }

    /// Makes it the query of the root, which must be idle.
    pub(crate) fn bring_back(&mut self, aside: Aside) {
        let Aside { task, serial, globals: before, .. } = aside;
        let now = self.lasting_globals();
        self.exchange_with(task);
        self.store.renew_inherited_alarm(None);
        if serial != self.task_serial() {
            // A misplaced query comes only to be cut, which must not end a scan of the root's clauses.
            self.task.resources.retain(|it| !it.1.scans_locals(&self.world.database));
        }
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
