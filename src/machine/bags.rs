//! The solutions that `findall/3` has collected so far, off the heap.

use super::Machine;
use crate::term::{AtomMarks, Cell, Result, Terms};

struct Bag {
    /// How many choice points there were when it was opened.
    level: usize,
    /// Atoms, small integers and pointers into `block`.
    solutions: Vec<Cell>,
    block: Vec<Cell>,
}

impl Bag {
    fn cells(&self) -> usize {
        self.solutions.len() + self.block.len()
    }
}

#[derive(Default)]
pub(super) struct Bags {
    open: Vec<Bag>,
    cells: usize,
}

impl Bags {
    pub(super) fn bytes(&self) -> usize {
        self.cells * size_of::<Cell>() + size_of_val(self.open.as_slice())
    }

    /// Drops the bags opened since the choice point at `level` was made.
    pub(super) fn abandon_above(&mut self, level: usize) {
        while let Some(bag) = self.open.pop_if(|bag| bag.level > level) {
            self.cells -= bag.cells();
        }
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        for bag in &self.open {
            marks.cells(&bag.solutions);
            marks.cells(&bag.block);
        }
    }
}

impl Machine {
    /// How many calls of `findall/3` and its kin are running.
    pub(crate) fn open_bags(&self) -> usize {
        self.task.bags.open.len()
    }

    pub(crate) fn open_bag(&mut self) {
        let level = self.task.choices.len();
        self.task.bags.open.push(Bag { level, solutions: Vec::new(), block: Vec::new() });
    }

    pub(crate) fn add_to_bag(&mut self, solution: Cell) -> Result<()> {
        let Some(bag) = self.task.bags.open.last_mut() else { return Ok(()) };
        let (solution, start) = (self.store.resolve(solution), bag.block.len());
        if solution.is_pointer() {
            self.store.ensure_room_to_copy(solution)?;
            self.store.append_copy(solution, true, &mut bag.block);
        }
        bag.solutions.push(bag.block.get(start).copied().unwrap_or(solution));
        let added = 1 + bag.block.len() - start;
        self.task.bags.cells += added;
        self.store.ensure_cells(added)
    }

    /// The solutions, as a list that ends in `tail`.
    pub(crate) fn close_bag(&mut self, tail: Cell) -> Result<Cell> {
        let Some(bag) = self.task.bags.open.pop() else { return Ok(tail) };
        self.task.bags.cells -= bag.cells();
        self.store.ensure_cells(bag.cells() + bag.solutions.len())?;
        let base = self.store.load_block(&bag.block);
        let moved = |&it: &Cell| if it.is_pointer() { it.shifted(base) } else { it };
        Ok(self.store.list_with_tail(bag.solutions.iter().map(moved), tail))
    }
}
