//! What a fork tells its parent of the work that it has had to do.
//!
//! Code names predicates by row and atoms by number, and those of a fork drift from its parent's.
//! So no code is handed over. The fork says what it needed, and the parent makes the same from its
//! own clauses. A lesson can be useless there, but never wrong.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use hashbrown::HashMap;

use super::Machine;
use crate::compile::PredId;
use crate::database::bundled::Library;
use crate::database::{ClauseId, IndexOffer};

/// More are dropped. The next forks that need them tell of them again.
const MOST_WAITING: usize = 1 << 14;
/// The inbox belongs to no engine's memory, so it holds no long names.
const LONGEST_NAME: usize = 256;

pub(crate) enum RowName {
    /// A row that the parent had before the fork.
    Inherited(PredId),
    New {
        module: Arc<str>,
        name: Arc<str>,
        arity: usize,
    },
}

pub(crate) enum Lesson {
    Library(&'static Library),
    /// The row was called.
    Link(RowName),
    /// Its clauses were compiled.
    Code(RowName),
    Rule(PredId, ClauseId),
}

#[derive(Default)]
pub(crate) struct Waiting {
    /// In the order in which they were needed.
    pub(crate) lessons: Vec<Lesson>,
    pub(crate) indexes: HashMap<PredId, IndexOffer>,
}

#[derive(Default)]
struct Inbox {
    has_news: AtomicBool,
    waiting: Mutex<Waiting>,
}

#[derive(Default)]
pub(crate) struct Lessons {
    inbox: Arc<Inbox>,
    parent: Weak<Inbox>,
    inherited_rows: usize,
    keeps_libraries: bool,
}

impl Lessons {
    pub(super) fn for_fork(&self, inherited_rows: usize) -> Lessons {
        Lessons { parent: Arc::downgrade(&self.inbox), inherited_rows, ..Lessons::default() }
    }

    #[inline]
    pub(crate) fn are_waiting(&self) -> bool {
        self.inbox.has_news.load(Ordering::Relaxed)
    }

    pub(crate) fn take(&self) -> Waiting {
        let mut waiting = self.inbox.waiting.lock().unwrap_or_else(PoisonError::into_inner);
        self.inbox.has_news.store(false, Ordering::Relaxed);
        std::mem::take(&mut waiting)
    }

    fn write(&self, write: impl FnOnce(&mut Waiting)) {
        if let Some(inbox) = self.parent.upgrade() {
            let mut waiting = inbox.waiting.lock().unwrap_or_else(PoisonError::into_inner);
            if waiting.lessons.len() < MOST_WAITING {
                write(&mut waiting);
                inbox.has_news.store(true, Ordering::Relaxed);
            }
        }
    }

    fn is_inherited(&self, id: PredId) -> bool {
        (id.0 as usize) < self.inherited_rows
    }

    pub(crate) fn tell_of_library(&self, library: &'static Library) {
        if !self.keeps_libraries {
            self.write(|it| it.lessons.push(Lesson::Library(library)));
        }
    }

    /// For a library that adds to a hook, and so acts without being called. Any later one may import it.
    pub(crate) fn keep_libraries_private(&mut self) {
        self.keeps_libraries = true;
    }
}

impl Machine {
    pub(super) fn tell_of_row(&self, id: PredId, lesson: fn(RowName) -> Lesson) {
        let (lessons, row) = (&self.world.lessons, &self.world.database[id]);
        lessons.write(|waiting| {
            let names = [row.module, row.functor.name()];
            if lessons.is_inherited(id) {
                waiting.lessons.push(lesson(RowName::Inherited(id)));
            } else if !self.is_derived(id)
                && names.iter().all(|&it| self.store.name(it).len() <= LONGEST_NAME)
            {
                let [module, name] = names.map(|it| self.store.atoms.shared_name(it));
                let arity = row.functor.arity();
                waiting.lessons.push(lesson(RowName::New { module, name, arity }));
            }
        });
    }

    pub(super) fn tell_of_rule(&self, id: PredId, clause: ClauseId) {
        if self.world.lessons.is_inherited(id) {
            self.world.lessons.write(|it| it.lessons.push(Lesson::Rule(id, clause)));
        }
    }

    pub(crate) fn tell_of_indexes(&self, id: PredId) {
        let lessons = &self.world.lessons;
        if let Some(clauses) = &self.world.database[id].store
            && lessons.is_inherited(id)
        {
            lessons.write(|it| drop(it.indexes.insert(id, clauses.offer_indexes())));
        }
    }

    pub(crate) fn is_derived(&self, id: PredId) -> bool {
        self.world.derived.has(id)
    }
}
