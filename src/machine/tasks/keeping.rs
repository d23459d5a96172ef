//! What threads, engines, queues and mutexes keep alive, and forgetting those that nothing names.

use super::{Company, ENTRY_BYTES, MAIN_THREAD, Mutex, Own, Phase, ThreadId};
use crate::machine::Machine;
use crate::term::{Atom, AtomMarks, Stored, Terms};

impl Own {
    pub(in crate::machine) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.states.iter().for_each(|state| state.mark_atoms(marks));
        self.locals.mark_atoms(marks);
    }
}

impl Company {
    /// The queues and the mutexes, all free. A fork has no other threads and no engines.
    pub(in crate::machine) fn fork(&self) -> Company {
        let mut fork = Company::new(self.threads[&MAIN_THREAD].name);
        for (&name, queue) in self.queues.iter().filter(|it| !self.thread_names.contains_key(it.0))
        {
            fork.term_bytes += queue.messages.iter().map(|it| Company::cost(&it.1)).sum::<usize>();
            fork.queues.insert(name, queue.clone());
        }
        fork.mutexes =
            self.mutexes.iter().map(|(&name, &it)| (name, Mutex { locks: 0, ..it })).collect();
        Company { serial: self.serial, last_thread: self.last_thread, ..fork }
    }

    pub(in crate::machine) fn bytes(&self) -> usize {
        let entries =
            self.threads.len() + self.engines.len() + self.queues.len() + self.mutexes.len();
        self.term_bytes + entries * ENTRY_BYTES
    }

    fn cost(term: &Stored) -> usize {
        term.bytes() + 2 * size_of::<Stored>()
    }

    /// Counts a term that is about to be kept here.
    pub(crate) fn admit(&mut self, term: Stored) -> Stored {
        self.term_bytes += Company::cost(&term);
        term
    }

    pub(crate) fn release(&mut self, term: &Stored) {
        self.term_bytes -= Company::cost(term);
    }

    pub(crate) fn remove_queue(&mut self, name: Atom) {
        let messages = self.queues.remove(&name).unwrap_or_default().messages;
        messages.iter().for_each(|it| self.release(&it.1));
        self.notify(super::Awaited::Message(name));
        self.notify(super::Awaited::Room(name));
    }

    /// Of a thread that is over.
    pub(crate) fn forget_thread(&mut self, id: ThreadId) {
        let Some(thread) = self.threads.remove(&id) else { return };
        self.thread_names.remove(&thread.name);
        thread
            .status
            .iter()
            .chain(&thread.signals)
            .chain(&thread.exit_hooks)
            .for_each(|it| self.release(it));
    }
}

impl Machine {
    pub(in crate::machine) fn mark_company(&self, marks: &mut AtomMarks) {
        self.world.own.mark_atoms(marks);
        let Some(company) = &self.world.company else { return };
        company.parked.iter().flatten().for_each(|own| own.mark_atoms(marks));
        let threads = company.threads.values();
        let terms =
            threads.flat_map(|it| it.status.iter().chain(&it.signals).chain(&it.exit_hooks));
        let messages = company.queues.values().flat_map(|it| &it.messages).map(|it| &it.1);
        let posted = company.engines.values().flat_map(|it| &it.posted);
        terms.chain(messages).chain(posted).for_each(|term| marks.cells(term.cells()));

        let names =
            company.engines.keys().chain(company.queues.keys()).chain(company.mutexes.keys());
        let aliases = names.filter(|&&it| self.store.atoms.handle(it).is_none());
        let is_running = |phase| matches!(phase, Phase::Running(_) | Phase::BeingDestroyed);
        let running = company.engines.iter().filter(|it| is_running(it.1.phase)).map(|it| it.0);
        let locked = company.mutexes.iter().filter(|it| it.1.locks > 0).map(|it| it.0);
        let kept = aliases.chain(running).chain(locked).chain(&company.orphans);
        let threads = company
            .threads
            .values()
            .filter(|it| !it.is_over() || self.store.atoms.handle(it.name).is_none());
        kept.chain(threads.map(|it| &it.name)).for_each(|&name| marks.atom(name));
    }

    /// Just before the atoms are swept.
    pub(in crate::machine) fn forget_unnamed(&mut self, marks: &mut AtomMarks) {
        let Some(company) = &mut self.world.company else { return };
        let is_dead = |name: &Atom| !self.store.atoms.survives(*name, marks);
        company.mutexes.retain(|name, _| !is_dead(name));
        let queues: Vec<Atom> = company.queues.keys().copied().filter(is_dead).collect();
        let engines: Vec<Atom> = company.engines.keys().copied().filter(is_dead).collect();
        let threads: Vec<ThreadId> =
            company.thread_names.iter().filter(|it| is_dead(it.0)).map(|it| *it.1).collect();
        threads.into_iter().for_each(|id| company.forget_thread(id));
        queues.into_iter().for_each(|name| company.remove_queue(name));
        for name in engines {
            if self.company().engines[&name].task.is_some_and(|it| self.has_cleanups(it)) {
                marks.atom(name);
                self.company().orphans.push(name);
            } else {
                self.forget_engine(name);
            }
        }
    }
}
