//! Going back to an earlier copy of the program, in place.
//!
//! Rows stay and the generation goes on, so tasks and tables see an ordinary change.

use super::clauses::Clauses;
use super::predicates::{Database, Definition, Predicate};
use super::rows::End;
use crate::compile::PredId;
use crate::rules::Network;

fn is_declared_alike(now: &Predicate, then: &Predicate) -> bool {
    let declarations = |it: &Predicate| {
        let Predicate { dynamic, multifile, discontiguous, tabled, opaque, det, .. } = *it;
        let kind = (it.has_clauses(), it.imported(), it.host());
        let entry = [it.transparent, it.of_rules, it.unwatched, it.volatile];
        (kind, entry, [dynamic, multifile, discontiguous, tabled, opaque, det])
    };
    declarations(now) == declarations(then) && now.meta() == then.meta()
}

fn has_same_clauses(now: &Predicate, then: &Predicate) -> bool {
    match (&now.store, &then.store) {
        (Some(now), Some(then)) => now.is_unchanged_since(then),
        _ => now.clause_count() + then.clause_count() == 0,
    }
}

impl Database {
    /// `earlier` must be a clone of this database, whose atoms have been kept.
    pub(crate) fn revert_to(&mut self, earlier: &Database) {
        let (unborn, mut refilled) = (Predicate::default(), Vec::new());
        self.network = None;
        self.move_back(earlier);
        for id in self.ids().filter(|&id| self[id].builtin().is_none()).collect::<Vec<_>>() {
            let then = if (id.0 as usize) < earlier.row_count() { &earlier[id] } else { &unborn };
            if !has_same_clauses(&self[id], then) && !self.revert_clauses(id, then) {
                refilled.push(id);
            }
            if !is_declared_alike(&self[id], then) {
                self.revert_declarations(id, then);
            }
        }
        self.network = earlier.network.clone();
        refilled.into_iter().for_each(|id| self.renumber_facts(id, earlier));
        self.modules = earlier.modules.clone();
        self.revert_holders(earlier);
        self.rule_calls.clear();
        self.recompile(|_, _| true);
    }

    /// Tells the rules that the facts of a predicate are in other rows than they were.
    fn renumber_facts(&mut self, id: PredId, earlier: &Database) {
        let Some(relation) = self.relation_of(id) else { return };
        let rows = |it: &Database| -> Vec<_> {
            it[id].store.iter().flat_map(|it| it.iter()).map(|it| it.0).collect()
        };
        for row in rows(earlier) {
            self.network.iter_mut().for_each(|it| _ = Network::may_erase(it, id, row));
        }
        rows(self).into_iter().for_each(|row| _ = self.adopt_fact(id, relation, row));
    }

    /// Returns whether they are back in their old rows.
    fn revert_clauses(&mut self, id: PredId, then: &Predicate) -> bool {
        let is_in_use =
            self[id].store.as_ref().is_some_and(|it| it.is_being_read() || it.holds_erased())
                || self.history.open_transactions() > 0;
        if is_in_use {
            // Another task names the rows of this table.
            self.erase_clauses(id, |_| true);
            for clause in then.clauses() {
                self.insert(id, clause.clone(), End::Back);
            }
        } else {
            let clauses = then.store.as_deref().map(Clauses::unread).unwrap_or_default();
            self.change_clauses(id, |it| *it = clauses);
        }
        self.note_change(id);
        !is_in_use
    }

    fn revert_declarations(&mut self, id: PredId, then: &Predicate) {
        self.note_change(id);
        let now = &mut self[id];
        (now.dynamic, now.multifile, now.volatile) = (then.dynamic, then.multifile, then.volatile);
        (now.discontiguous, now.tabled, now.opaque) =
            (then.discontiguous, then.tabled, then.opaque);
        (now.det, now.transparent, now.of_rules) = (then.det, then.transparent, then.of_rules);
        (now.unwatched, now.meta) = (then.unwatched, then.meta.clone());
        now.is_bundled = then.is_bundled;
        self.define(id, Definition::clone(&then.definition));
    }
}
