//! Handing the machine from one thread or engine to another.

use std::mem::{replace, swap};

use super::{Company, Own, Role};
use crate::machine::{Machine, TaskId};
use crate::term::{Atom, Cell, Result, Terms};

impl Machine {
    #[inline]
    pub(crate) fn company(&mut self) -> &mut Company {
        let atoms = &mut self.store.atoms;
        self.world.company.get_or_insert_with(|| Box::new(Company::new(*atoms.permanent("main"))))
    }

    /// The alias, or a new handle if that is unbound.
    pub(crate) fn name_for(&mut self, kind: &str, alias: Cell) -> Result<Atom> {
        self.store.ensure_not_full()?;
        if !alias.is_var() {
            return self.store.expect_atom(alias);
        }
        let token = self.company().token.clone();
        Ok(self.store.atoms.new_handle(kind, token, super::ENTRY_BYTES))
    }

    /// Tells the running thread or engine from all others, past and present.
    pub(crate) fn task_serial(&self) -> usize {
        self.world.own.serial
    }

    /// A parked task that will run `goal`. `query` is `Keep-Goal`, in the running task.
    pub(super) fn new_own_task(&mut self, query: Cell, role: Role) -> Result<TaskId> {
        self.store.ensure_room_to_copy(query)?;
        let query = self.store.save(query);
        self.store.ensure_room(query.bytes())?;
        let (maker, task) = (self.running_task(), self.new_task());
        self.switch_to(task, 0);
        let query = self.store.load(&query);
        self.start(self.store.arg(query, 1), self.store.arg(query, 0));
        self.switch_to(maker, 0);

        let streams = self.world.streams.selection_for_new_task();
        let company = self.company();
        company.serial += 1;
        let own = Own { task, serial: company.serial, role, streams, ..Own::default() };
        let places = company.parked.len().max(task.index() + 1);
        company.parked.resize_with(places, || None);
        company.parked[task.index()] = Some(Box::new(own));
        Ok(task)
    }

    /// `switch_to`, with all that a thread or an engine has to itself. The transactions above the
    /// first `kept` are hidden until the running task is back.
    pub(super) fn hand_over(&mut self, to: TaskId, live: usize, kept: usize) {
        let from = self.running_task();
        let mut other = self.company().parked[to.index()].take().expect("the task is parked");
        let has_tables = !self.world.tables.is_empty() || self.task.tables.evaluation.depth() > 0;
        self.switch_to(to, live);

        let world = &mut self.world;
        let (own, database) = (&mut world.own, &mut world.database);
        let hidden = (database.history.open_transactions() > kept).then(|| database.hide_changes());
        if self.task.tables.evaluation.depth() > 0
            && other.last_change != database.history.last_change
        {
            // Their answers go to the calls that wait for them, but are not kept.
            self.task.tables.evaluation.tables_mut().iter_mut().for_each(|it| it.abolished = true);
        }
        database.swap_locals(&mut other.locals, has_tables);
        if let Some(changes) = replace(&mut other.hidden, hidden) {
            database.show_changes(changes);
        }
        other.last_change = database.history.last_change;
        world.streams.swap_selection(&mut other.streams);
        let module =
            other.source_module.unwrap_or_else(|| self.store.atoms.pin(crate::term::known::USER));
        other.source_module = Some(replace(&mut world.source_module, module));
        swap(&mut self.store.budget.events, &mut other.events);
        swap(&mut own.task, &mut other.task);
        swap(&mut own.serial, &mut other.serial);
        swap(&mut own.role, &mut other.role);
        swap(&mut own.states, &mut other.states);

        let parked = &mut self.company().parked;
        if parked.len() <= from.index() {
            parked.resize_with(from.index() + 1, || None);
        }
        parked[from.index()] = Some(other);
        self.note_role();
    }

    /// Tells the machine what follows from the running task's role.
    pub(crate) fn note_role(&mut self) {
        let service = match self.world.own.role {
            Role::Engine(service) => Some(service),
            _ => None,
        };
        self.world.database.history.is_borrowed = service.is_some_and(|it| it.transactions > 0);
        let company = self.company();
        let has_signal = !company.this_thread().signals.is_empty();
        self.store.budget.events.has_signal =
            has_signal && !service.is_some_and(|it| it.is_shielded);
        if has_signal {
            self.store.request_attention();
        }
    }

    /// Takes back the `thread_local` declarations after the first `count`, unless a parked task is
    /// in the middle of using its own clauses.
    pub(crate) fn take_back_locals(&mut self, count: usize) {
        let parked = self.world.company.as_mut().map(|it| &mut it.parked[..]).unwrap_or_default();
        let is_busy = |own: &Own| {
            own.locals.after(count).any(|it| it.is_being_read() || own.hidden.is_some())
        };
        if !parked.iter().flatten().any(|own| is_busy(own)) {
            let locals = parked.iter_mut().flatten().map(|own| &mut own.locals);
            self.world.database.keep_locals(count, locals);
        }
    }

    /// Frees a parked thread's or engine's task, without running its cleanup handlers.
    pub(super) fn drop_own_task(&mut self, task: TaskId) {
        let mut own = self.company().parked[task.index()].take().expect("the task is parked");
        // Its scans are of its own clauses.
        self.world.database.swap_locals(&mut own.locals, false);
        self.discard_task(task);
        if let Some(changes) = own.hidden {
            self.world.database.abandon_changes(changes);
        }
        self.world.database.swap_locals(&mut own.locals, false);
        self.world.database.free_locals(own.locals);
        self.world.streams.drop_selection(own.streams);
        self.world.states.iter_mut().for_each(|it| it.forget_task(own.serial));
    }
}
