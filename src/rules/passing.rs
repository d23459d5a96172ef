//! Passing over the facts that a search has found to be ruled out by their own values.
//!
//! A fact that fails a test fails it for good. One that a negation rules out stays so until a fact
//! is lost of a relation that the negation reads. Without this, each new control fact would be
//! combined again with all the work that is finished.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::relation::{FactRef, Relation};

pub(super) const ENTRY_BYTES: usize = 48;

/// Many rules over many facts must not take the product of the two in memory.
pub(super) fn most_entries(facts: usize) -> usize {
    4096 + 8 * facts
}

/// What one step passes over. It only saves work, so a rollback simply drops it.
#[derive(Clone, Default)]
pub(super) struct Passed {
    /// By the stamp of a fact that is ruled out: one down to which its whole bucket is.
    pub(super) stretches: HashMap<u64, FactRef>,
    /// The relations that this rests on, and how many facts each had lost.
    pub(super) grounds: SmallVec<[(u32, u64); 2]>,
    /// Whether the step's open cursor is in a bucket for which this is worth while.
    pub(super) is_in_use: bool,
}

impl Passed {
    /// Drops all if any may have become wrong, or most are of facts that have gone. Returns how many.
    pub(super) fn revise(&mut self, relations: &[Relation], own: u32) -> usize {
        let count = self.stretches.len();
        let has_lost = |&(it, losses): &(u32, u64)| relations[it as usize].losses != losses;
        if self.grounds.iter().any(has_lost) || count > 2 * relations[own as usize].size[0] {
            *self = Passed::default();
        }
        count - self.stretches.len()
    }

    /// The first row, from this one to the oldest of its bucket, that is not ruled out.
    #[inline]
    pub(super) fn first_from(&mut self, relation: &Relation, index: usize, row: u32) -> u32 {
        if !self.is_in_use || self.stretches.is_empty() {
            return row;
        }
        let stamp = |row: u32| relation.facts.get(row as usize).map_or(0, |it| it.stamp);
        let older = |row: u32| relation.indexes[index].links[row as usize].older;
        let after =
            |row: u32, end: FactRef| older(if stamp(end.row) == end.stamp { end.row } else { row });
        let (mut first, mut last) = (row, None);
        while let Some(&end) = self.stretches.get(&stamp(first)) {
            let is_there = stamp(end.row) == end.stamp;
            last = Some(if is_there {
                end
            } else {
                FactRef { stamp: stamp(first), row: first, ..end }
            });
            first = after(first, end);
        }
        let mut at = row;
        while let (Some(last), Some(end)) = (last, self.stretches.get_mut(&stamp(at))) {
            at = after(at, std::mem::replace(end, last));
        }
        first
    }
}
