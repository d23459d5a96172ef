//! The part of the store that belongs to the running task.

use super::Cell;

/// The first cells of the heap, which are always live: the chain of alarms, and the three that
/// `store.rs` names.
pub(crate) const ROOTS: usize = 4;

/// A heap cell and what backtracking puts back in it.
#[derive(Clone, Copy)]
pub(crate) struct TrailEntry {
    pub(crate) index: usize,
    pub(crate) old: Cell,
}

pub(crate) struct Heap {
    pub(crate) cells: Vec<Cell>,
    pub(crate) trail: Vec<TrailEntry>,
    /// Changes below this index are trailed.
    pub(crate) boundary: usize,
    /// Backtracking keeps the cells below this index, for `nb_setval/2` and its kin.
    pub(crate) floor: usize,
    /// Attributes and new value of each attributed variable bound since its hooks last ran.
    pub(crate) woken: Vec<[Cell; 2]>,
}

impl Heap {
    pub(crate) fn small() -> Heap {
        let mut cells = Vec::with_capacity(64);
        cells.extend([Cell::NIL; ROOTS]);
        Heap::starting_with(cells)
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(self.cells.as_slice())
    }

    /// The cells last for good.
    pub(super) fn starting_with(cells: Vec<Cell>) -> Heap {
        Heap {
            boundary: cells.len(),
            floor: cells.len(),
            cells,
            trail: Vec::new(),
            woken: Vec::new(),
        }
    }
}
