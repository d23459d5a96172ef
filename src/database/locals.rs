//! Predicates of which each thread and each engine has its own clauses.
//!
//! The running task's clauses are in the predicate's row, so calls know nothing of this.

use std::mem::swap;

use super::clauses::Clauses;
use super::predicates::{Database, EMPTY_CLAUSES};
use crate::compile::PredId;
use crate::term::AtomMarks;

/// A parked task's clauses, in the order of `Database::locals`.
#[derive(Default)]
pub(crate) struct LocalClauses(Vec<Option<Box<Clauses>>>);

impl LocalClauses {
    /// Those of the predicates that were declared after the first `count`.
    pub(crate) fn after(&self, count: usize) -> impl Iterator<Item = &Clauses> {
        self.0.iter().skip(count).flatten().map(|it| &**it)
    }

    pub(crate) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.0.iter().flatten().for_each(|it| it.mark_atoms(marks));
    }
}

impl Database {
    pub(crate) fn is_local(&self, id: PredId) -> bool {
        self.locals.contains(&id)
    }

    /// Its clauses so far are the running task's.
    pub(crate) fn set_local(&mut self, id: PredId) {
        self.set_dynamic(id);
        if !self.is_local(id) {
            self.locals.push(id);
        }
    }

    pub(crate) fn local_count(&self) -> usize {
        self.locals.len()
    }

    /// Has all tasks share the predicates that were declared after the first `count`.
    pub(crate) fn keep_locals<'a>(
        &mut self,
        count: usize,
        parked: impl Iterator<Item = &'a mut LocalClauses>,
    ) {
        for LocalClauses(own) in parked {
            self.free_locals(LocalClauses(own.split_off(count.min(own.len()))));
        }
        self.locals.truncate(count);
    }

    /// Tables are shared, so if there are any, those that read these clauses go out of date.
    #[inline]
    pub(crate) fn swap_locals(&mut self, other: &mut LocalClauses, has_tables: bool) {
        for at in 0..self.locals.len() {
            other.0.resize_with(self.locals.len(), || None);
            let id = self.locals[at];
            let count = self[id].clause_count();
            swap(&mut self[id].store, &mut other.0[at]);
            if has_tables && count + self[id].clause_count() > 0 {
                self.outdate_readers(id);
            }
        }
    }

    pub(crate) fn free_locals(&mut self, locals: LocalClauses) {
        for clauses in locals.0.into_iter().flatten() {
            self.bytes -= clauses.bytes() + EMPTY_CLAUSES;
            for (id, _) in clauses.iter().filter(|it| !it.1.is_fact()) {
                clauses.birth(id).into_iter().for_each(|birth| self.retire_rule(birth));
            }
        }
    }
}
