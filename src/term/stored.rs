//! Copies of terms that live off the heap. Copying keeps sharing and cycles.

use super::heap::TrailEntry;
use super::{Cell, CellSet, Result, Store, Tag, Terms, Throw};

/// A small heap of its own, whose first cell is the term. Its atoms belong to one `Store`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stored(Box<[Cell]>);

impl Terms for Stored {
    #[inline(always)]
    fn cells(&self) -> &[Cell] {
        &self.0
    }
}

impl Stored {
    /// The cells must be those of a stored term.
    pub(crate) fn from_cells(cells: &[Cell]) -> Stored {
        Stored(cells.into())
    }

    #[inline(always)]
    pub(crate) fn root(&self) -> Cell {
        self.0[0]
    }

    /// Whether it may be cyclic. A tree's compounds all point forwards.
    pub(crate) fn has_back_reference(&self) -> bool {
        let points_back = |(at, &cell): (usize, &Cell)| {
            cell.is_pointer() && cell.index() <= at && {
                let target = self.0[cell.index()];
                !cell.is_var() || target != cell
            }
        };
        self.0.iter().enumerate().any(points_back)
    }

    pub(crate) fn bytes(&self) -> usize {
        size_of_val(&*self.0) + 2 * size_of::<Stored>()
    }
}

impl Store {
    /// Call it before `save` or `copy` of a term that may be a large part of the heap.
    #[inline]
    pub(crate) fn ensure_room_to_copy(&self, term: Cell) -> Result<()> {
        // The scratch space is given back at once, so it may pass the limit a little.
        let room = self.room().saturating_add(self.budget.memory_limit / 4);
        let is_ample = 3 * size_of_val(self.heap.cells.as_slice()) <= room;
        if is_ample || self.can_copy_within(term, room) { Ok(()) } else { Err(Throw::Memory) }
    }

    #[cold]
    fn can_copy_within(&self, term: Cell, mut room: usize) -> bool {
        let (mut seen, mut walk) = (CellSet::default(), self.walk(&term));
        while let Some(term) = walk.next() {
            if !term.is_pointer() || !seen.insert(self, term) {
                continue;
            }
            if term.is(Tag::AttVar) {
                walk.enter_attributes(term);
            }
            // The block is held first with a note of what has moved, and then with its own copy.
            let bytes = size_of_val(if term.is_blob() { self.blob(term) } else { self.args(term) });
            let Some(left) = room.checked_sub(bytes + bytes.max(size_of::<TrailEntry>())) else {
                return false;
            };
            room = left;
        }
        true
    }

    /// Copies a term off the heap, with the attributes of its variables.
    pub(crate) fn save(&mut self, term: Cell) -> Stored {
        self.save_as(term, true)
    }

    /// Copies a term off the heap with plain variables.
    pub(crate) fn save_plain(&mut self, term: Cell) -> Stored {
        self.save_as(term, false)
    }

    /// The quick way for a resolved structure whose arguments are atoms and small integers.
    #[inline]
    pub(crate) fn save_flat(&self, term: Cell) -> Option<Stored> {
        let args = self.args(term);
        if !term.is(Tag::Struct) || args.iter().any(|&it| self.resolve(it).is_pointer()) {
            return None;
        }
        let mut cells = Vec::with_capacity(2 + args.len());
        cells.extend([term.with_index(1), self.cell(term.index())]);
        args.iter().for_each(|&it| cells.push(self.resolve(it)));
        Some(Stored(cells.into()))
    }

    fn save_as(&mut self, term: Cell, attributes: bool) -> Stored {
        let mut block = std::mem::take(&mut self.block);
        self.append_copy(term, attributes, &mut block);
        if block.len() > SCRATCH_CELLS {
            return Stored(block.into());
        }
        let stored = Stored(block.as_slice().into());
        self.recycle(block);
        stored
    }

    /// Copies a stored term onto the heap.
    #[inline]
    pub(crate) fn load(&mut self, stored: &Stored) -> Cell {
        let root = stored.root();
        if root.is_pointer() { root.shifted(self.load_block(&stored.0)) } else { root }
    }

    /// `copy_term/2`, and without `attributes`, `copy_term_nat/2`.
    pub(crate) fn copy(&mut self, term: Cell, attributes: bool) -> Cell {
        let term = self.resolve(term);
        if term.is_atomic() {
            return term;
        }
        let mut block = std::mem::take(&mut self.block);
        self.append_copy(term, attributes, &mut block);
        let copy = block[0].shifted(self.load_block(&block));
        self.recycle(block);
        copy
    }

    fn recycle(&mut self, mut block: Vec<Cell>) {
        block.clear();
        block.shrink_to(SCRATCH_CELLS);
        self.block = block;
    }

    /// Appends a block of cells to the heap, and returns how far its indices moved.
    pub(crate) fn load_block(&mut self, block: &[Cell]) -> usize {
        let base = self.reserve(block.len());
        self.charge(block.len());
        let mut raw_words = 0;
        self.heap.cells.extend(block.iter().map(|&cell| {
            if raw_words > 0 {
                raw_words -= 1;
            } else if cell.is_pointer() {
                return cell.shifted(base);
            } else if cell.is(Tag::Blob) {
                raw_words = cell.index();
            }
            cell
        }));
        base
    }

    /// Appends a copy of `term` to a block, root first.
    ///
    /// Cheney's algorithm: the block is its own work queue, and each original that has been
    /// copied holds its new address until the end.
    pub(crate) fn append_copy(&mut self, term: Cell, attributes: bool, block: &mut Vec<Cell>) {
        let start = block.len();
        let mut scan = start;
        block.push(term);
        while let Some(&cell) = block.get(scan) {
            if cell.is_pointer() || cell.is_moved() {
                block[scan] = self.copy_root(cell, scan, attributes, block);
            } else if cell.is(Tag::Blob) {
                scan += cell.index();
            }
            scan += 1;
        }
        self.charge(scan - start);
        while let Some(TrailEntry { index, old }) = self.moved.pop() {
            self.heap.cells[index] = old;
        }
        self.moved.shrink_to(SCRATCH_CELLS);
    }

    /// The cell for position `at` of the block, queueing what it points to.
    #[inline(always)]
    fn copy_root(
        &mut self,
        cell: Cell,
        at: usize,
        attributes: bool,
        block: &mut Vec<Cell>,
    ) -> Cell {
        let cell = self.resolve(cell);
        let (index, end) = (cell.index(), block.len());
        let size = match cell.tag() {
            // A list has no header, so its address overwrites its head, which the copy has there.
            Tag::MovedVar | Tag::Moved => return Cell::new(Tag::Ref, index),
            Tag::MovedAttVar => return Cell::new(Tag::AttVar, index),
            Tag::AttVar if attributes => {
                let address = Cell::new(Tag::MovedAttVar, end);
                block.extend([address, self.heap.cells[index + 1]]);
                self.forward(index, address);
                return Cell::new(Tag::AttVar, end);
            }
            Tag::Ref | Tag::AttVar => {
                self.forward(index, Cell::new(Tag::MovedVar, at));
                return Cell::new(Tag::Ref, at);
            }
            Tag::Int | Tag::Atom => return cell,
            _ if self.heap.cells[index].is(Tag::Moved) => {
                return cell.with_index(self.heap.cells[index].index());
            }
            Tag::List => 2,
            Tag::Struct => 1 + self.args(cell).len(),
            _ => 1 + self.heap.cells[index].index(),
        };
        block.extend_from_slice(&self.heap.cells[index..index + size]);
        self.forward(index, Cell::new(Tag::Moved, end));
        cell.with_index(end)
    }

    fn forward(&mut self, index: usize, address: Cell) {
        let old = std::mem::replace(&mut self.heap.cells[index], address);
        self.moved.push(TrailEntry { index, old });
    }
}

/// What the scratch buffers may keep between copies.
const SCRATCH_CELLS: usize = 1 << 12;
