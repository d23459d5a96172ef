//! Telling the tables that are being filled which predicates they read, and likewise rules.

use super::Machine;
use crate::compile::PredId;
use crate::tables::EVERY_PREDICATE;
use crate::term::{Atom, Functor};

impl Machine {
    #[inline(always)]
    pub(crate) fn note_read(&mut self, id: PredId) {
        if self.task.tables.evaluation.depth() > 0 {
            self.task.tables.evaluation.note_read(id.0);
        }
        if self.world.database.is_matching() {
            self.world.database.note_hidden_read(id);
        }
    }

    /// For an answer that rests on which predicates there are.
    pub(crate) fn note_all_read(&mut self) {
        self.task.tables.evaluation.note_read(EVERY_PREDICATE);
    }

    /// For an answer that rests on whether a name is defined.
    pub(crate) fn note_name_read(&mut self, module: Atom, functor: Functor) {
        if self.task.tables.evaluation.depth() > 0 {
            let database = &mut self.world.database;
            let id = database.visible(module, functor);
            let id = id.unwrap_or_else(|| database.slot(module, functor));
            self.note_read(id);
        }
    }
}
