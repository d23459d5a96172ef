//! The predicates whose clauses hold objects of the host's.

use super::predicates::Database;
use crate::compile::{Clause, PredId};
use crate::term::AtomMarks;

impl Database {
    /// Call it before each new clause while the engine has objects.
    pub(super) fn note_objects(&mut self, id: PredId, holds_any: bool) {
        if let Some(count) = self.holders.get_mut(&id) {
            *count += 1;
        } else if holds_any {
            self.holders.insert(id, self.clause_count_of(id) + 1);
        }
    }

    pub(crate) fn may_have_lost_objects(&self) -> bool {
        self.holders.iter().any(|(&id, &count)| self.clause_count_of(id) != count)
    }

    /// Marks at least the objects that clauses hold now.
    pub(crate) fn mark_objects(&mut self, marks: &mut AtomMarks) {
        let ids: Vec<PredId> = self.holders.keys().copied().collect();
        for id in ids {
            self[id].store.iter().for_each(|store| store.mark_atoms(marks));
            self.holders.insert(id, self.clause_count_of(id));
        }
    }

    /// After clauses have been put back as they were in `earlier`, any holder may have lost objects.
    pub(super) fn revert_holders(&mut self, earlier: &Database) {
        let ids: Vec<PredId> = self.holders.keys().chain(earlier.holders.keys()).copied().collect();
        for id in ids {
            self.holders.insert(id, self.clause_count_of(id) + 1);
        }
    }

    pub(crate) fn clauses_of_holders(&self) -> impl Iterator<Item = &Clause> {
        self.holders.keys().flat_map(|&id| self[id].clauses())
    }

    fn clause_count_of(&self, id: PredId) -> usize {
        self[id].store.as_ref().map_or(0, |store| store.len())
    }
}
