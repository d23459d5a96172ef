//! The predicates that a table has read, itself or through other tables.
//!
//! A table holds the whole set, so telling whether it is current never visits another table.

use smallvec::{SmallVec, smallvec};

use crate::database::Database;

/// A larger set stands for all predicates, which bounds the cost of handing it to callers.
const MOST_PREDICATES: usize = 1024;
pub(crate) const EVERY_PREDICATE: u32 = u32::MAX;

/// Rows of the predicate table, in order.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Reads(SmallVec<[u32; 4]>);

impl Reads {
    #[inline]
    pub(crate) fn has(&self, row: u32) -> bool {
        self.0.binary_search(&row).is_ok()
    }

    #[inline]
    pub(crate) fn insert(&mut self, row: u32) {
        if let Err(at) = self.0.binary_search(&row)
            && self.0.last() != Some(&EVERY_PREDICATE)
        {
            if self.0.len() == MOST_PREDICATES || row == EVERY_PREDICATE {
                self.0 = smallvec![EVERY_PREDICATE];
            } else {
                self.0.insert(at, row);
            }
        }
    }

    pub(crate) fn add(&mut self, other: &Reads) {
        if self != other {
            other.0.iter().for_each(|&row| self.insert(row));
        }
    }

    #[inline]
    pub(crate) fn changed_since(&self, generation: i64, database: &Database) -> bool {
        let has_changed = |&row: &u32| row == EVERY_PREDICATE || database.changed(row) > generation;
        database.history.last_change > generation
            && (database.history.last_static_change > generation || self.0.iter().any(has_changed))
    }

    /// What it holds outside itself.
    pub(crate) fn bytes(&self) -> usize {
        if self.0.spilled() { self.0.capacity() * size_of::<u32>() } else { 0 }
    }
}
