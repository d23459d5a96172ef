//! The part of the store that belongs to the running task.

use super::Cell;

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
