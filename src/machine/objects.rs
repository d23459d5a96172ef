//! Letting go of the host's objects at the end of a query, without a sweep of the database.
//!
//! An object that has been put in a clause is not looked at again until a predicate that holds
//! objects loses a clause.

use super::Machine;
use crate::term::AtomMarks;

/// Looking through suspended queries that hold more than this waits for a collection, or their end.
const LITTLE_PARKED: usize = 64 << 10;

impl Machine {
    /// Between queries.
    #[inline]
    pub(crate) fn release_objects(&mut self) {
        if self.store.objects.any()
            && (self.world.aside.is_empty() || self.world.tasks.bytes < LITTLE_PARKED)
        {
            self.release_loose_objects();
        }
    }

    #[cold]
    fn release_loose_objects(&mut self) {
        if self.store.objects.any_strays() || self.world.database.may_have_lost_objects() {
            let mut marks = self.store.atoms.unmarked();
            self.world.database.mark_objects(&mut marks);
            self.store.objects.loosen(&marks);
        }
        if !self.store.objects.any_loose() {
            return;
        }
        let mut marks = self.marks_beside_clauses();
        if self.store.objects.any_loose_in(&marks) {
            // What holds it may be garbage beside a global variable, or replaced code.
            self.collect_heap(0, true);
            marks = self.marks_beside_clauses();
        }
        self.store.free_loose_objects(&marks);
    }

    fn marks_beside_clauses(&mut self) -> AtomMarks {
        let stack_roots = self.scan_stack().0;
        self.mark_all_but_clauses(0, &stack_roots)
    }
}
