//! A set of terms that are on the heap, for a walk to remember where it has been.
//!
//! It never takes more than a few hundredths of the heap's size, so a walk need not ask for room.

use hashbrown::HashSet;

use super::{Cell, Store};

/// Holds resolved variables, compounds and blobs. The heap must not grow while it is in use.
#[derive(Default)]
pub(crate) struct CellSet {
    few: HashSet<usize, foldhash::fast::FixedState>,
    /// Replaces `few` once that is as large.
    bits: Vec<u64>,
}

/// A list cell and the variable in its head have the same index.
fn position(term: Cell) -> usize {
    2 * term.index() + usize::from(term.is_var())
}

impl CellSet {
    /// Whether the term is new.
    pub(crate) fn insert(&mut self, store: &Store, term: Cell) -> bool {
        if self.bits.is_empty() {
            let words = (2 * store.heap.cells.len()).div_ceil(64);
            if self.few.len() <= words / 4 {
                return self.few.insert(position(term));
            }
            self.bits = vec![0; words];
            std::mem::take(&mut self.few).into_iter().for_each(|at| _ = self.set(at));
        }
        self.set(position(term))
    }

    pub(crate) fn contains(&self, term: Cell) -> bool {
        let at = position(term);
        self.bits
            .get(at / 64)
            .map_or_else(|| self.few.contains(&at), |word| word >> (at % 64) & 1 == 1)
    }

    fn set(&mut self, at: usize) -> bool {
        let (word, bit) = (&mut self.bits[at / 64], 1 << (at % 64));
        std::mem::replace(word, *word | bit) & bit == 0
    }
}
