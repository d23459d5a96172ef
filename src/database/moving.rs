//! Moving rows from one module to another. They keep their numbers, so running code goes on.

use super::predicates::Database;
use crate::compile::PredId;
use crate::term::Atom;

impl Database {
    /// Marks what a library that has just been read defines or imports, except the rows `others`.
    pub(crate) fn mark_bundled(&mut self, module: Atom, others: &[PredId]) {
        for id in self.taken_rows_of(module) {
            self[id].is_bundled |= !others.contains(&id);
        }
    }

    pub(crate) fn taken_rows_of(&self, module: Atom) -> Vec<PredId> {
        let is_taken = |&id: &PredId| self[id].is_defined() || self[id].imported().is_some();
        self.rows_of(module).filter(is_taken).collect()
    }

    /// Whether the row is part of a library that the program cannot tell is loaded.
    pub(crate) fn is_out_of_sight(&self, id: PredId) -> bool {
        self[id].is_bundled && self.modules.is_out_of_sight(self[id].module)
    }

    /// Moves a library's own rows, and leaves those that the program has made in its module.
    pub(crate) fn move_library(&mut self, from: Atom, to: Atom) {
        let rows: Vec<PredId> = self.rows_of(from).filter(|&id| self[id].is_bundled).collect();
        self.move_rows(&rows, from, to);
        self.recompile(|_, _| true);
    }

    /// Puts rows back in the modules that they have in an earlier copy.
    pub(super) fn move_back(&mut self, earlier: &Database) {
        for id in earlier.ids() {
            let (now, then) = (self[id].module, earlier[id].module);
            if now != then {
                let is_alike = |&it: &PredId| (self[it].module, earlier[it].module) == (now, then);
                let rows: Vec<PredId> = earlier.ids().filter(is_alike).collect();
                self.move_rows(&rows, now, then);
            }
        }
    }
}
