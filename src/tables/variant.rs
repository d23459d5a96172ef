//! The flat form in which calls and answers are kept: two terms are variants exactly if their
//! flat forms are equal, cell by cell. `Store::load_block` turns one back into terms.

use hashbrown::HashMap;

use crate::term::{Atom, Cell, Result, Store, Tag, Terms, Throw};

/// Below this size a block is not checked for cycles or against the memory limit.
const FIRST_CHECK: usize = 1 << 14;
/// An answer's header has 28 bits for each length.
const MAX_CELLS: usize = 1 << 27;
const FEW_VARIABLES: usize = 8;

/// A flat block, to be read as terms.
pub(crate) struct Flat<'a>(pub(crate) &'a [Cell]);

impl Terms for Flat<'_> {
    fn cells(&self) -> &[Cell] {
        self.0
    }
}

/// A copy of the two terms that a flat block starts with, as the arguments of `name`.
pub(crate) fn load_pair(store: &mut Store, name: Atom, block: &[Cell]) -> Cell {
    let base = store.load_block(block);
    let parts = [store.cell(base), store.cell(base + 1)];
    store.structure(name, &parts)
}

/// A block under construction, kept between uses for its allocations.
#[derive(Default)]
pub(crate) struct Flattener {
    pub(crate) block: Vec<Cell>,
    /// The variables met so far, in an order that is the same for variants.
    pub(crate) variables: Vec<Cell>,
    /// Where the first few variables are in the block, and then the others.
    first_homes: [usize; FEW_VARIABLES],
    later_homes: HashMap<Cell, usize>,
}

impl Flattener {
    pub(crate) fn clear(&mut self) {
        if self.block.len() > FIRST_CHECK || !self.later_homes.is_empty() {
            *self = Flattener::default();
        }
        self.block.clear();
        self.variables.clear();
    }

    /// Appends the arguments of `term`, then all that they point to. Sharing is not kept, because
    /// it differs between variants.
    #[inline(always)]
    pub(crate) fn append_arguments(&mut self, store: &mut Store, term: Cell) -> Result<()> {
        let scan = self.block.len();
        self.block.extend(store.args(term).iter().map(|&arg| store.resolve(arg)));
        if self.block[scan..].iter().any(|cell| cell.is_pointer()) {
            return self.append_parts(store, term, scan);
        }
        Ok(())
    }

    #[inline(never)]
    fn append_parts(&mut self, store: &mut Store, term: Cell, mut scan: usize) -> Result<()> {
        let mut next_check = FIRST_CHECK;
        while let Some(&cell) = self.block.get(scan) {
            if cell.is_pointer() {
                self.block[scan] = self.place(store, store.resolve(cell), scan, term)?;
                if self.block.len() > next_check {
                    self.check_size(store, term, next_check == FIRST_CHECK)?;
                    next_check = self.block.len() + self.block.len() / 4;
                }
            } else if cell.is(Tag::Blob) {
                scan += cell.index();
            }
            scan += 1;
        }
        Ok(())
    }

    /// The cell for position `at` of the block, queueing what it points to.
    fn place(&mut self, store: &mut Store, cell: Cell, at: usize, whole: Cell) -> Result<Cell> {
        let size = match cell.tag() {
            Tag::Int | Tag::Atom => return Ok(cell),
            Tag::Ref => return Ok(Cell::new(Tag::Ref, self.home(cell, at))),
            Tag::AttVar => return Err(store.type_error("free_of_attvar", whole)),
            Tag::List => 2,
            Tag::Struct => 1 + store.args(cell).len(),
            _ => 1 + store.blob(cell).len(),
        };
        let placed = cell.with_index(self.block.len());
        self.block.extend_from_slice(&store.cells()[cell.index()..][..size]);
        Ok(placed)
    }

    fn home(&mut self, variable: Cell, at: usize) -> usize {
        let few = &self.variables[..self.variables.len().min(FEW_VARIABLES)];
        if let Some(position) = few.iter().position(|&seen| seen == variable) {
            return self.first_homes[position];
        }
        let home = match self.first_homes.get_mut(few.len()) {
            Some(home) => {
                *home = at;
                at
            }
            None => *self.later_homes.entry(variable).or_insert(at),
        };
        if home == at {
            self.variables.push(variable);
        }
        home
    }

    #[cold]
    fn check_size(&self, store: &mut Store, term: Cell, first: bool) -> Result<()> {
        if first && store.is_cyclic(term) {
            return Err(store.type_error("acyclic_term", term));
        }
        if self.block.len() > MAX_CELLS {
            return Err(Throw::Memory);
        }
        store.check_limits()?;
        // The block's own spare capacity, and the copy that the table keeps.
        store.ensure_cells(3 * self.block.len())
    }
}
