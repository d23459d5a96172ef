//! The heap, the trail and the atoms: all that terms are made of.
//!
//! Cells stay valid until the machine collects or backtracks, which it never does inside a
//! built-in. Rust data that outlives a built-in must hold a `Stored` term instead.

use super::{Atom, Atoms, Budget, CHECKED, Cell, Flags, Tag, Terms};

const FIRST_HEAP_CELLS: usize = 1 << 12;

/// A heap cell and what backtracking puts back in it.
#[derive(Clone, Copy)]
pub(crate) struct TrailEntry {
    pub(crate) index: usize,
    pub(crate) old: Cell,
}

/// A state to return to after a trial unification.
#[must_use]
pub(crate) struct Mark {
    trail: usize,
    boundary: usize,
    woken: usize,
}

pub(crate) struct Store {
    pub(crate) heap: Vec<Cell>,
    pub(crate) trail: Vec<TrailEntry>,
    /// Changes below this index are trailed.
    pub(crate) boundary: usize,
    /// Backtracking keeps the heap below this index, for `nb_setval/2` and its kin.
    pub(crate) floor: usize,
    pub(crate) budget: Budget,
    /// Attributes and new value of each attributed variable bound since its hooks last ran.
    pub(crate) woken: Vec<[Cell; 2]>,
    pub(crate) atoms: Atoms,
    pub(crate) flags: Flags,
    pub(crate) random: fastrand::Rng,
    /// Whether the program chose the seed, so that a fork must draw the same numbers.
    pub(crate) is_seeded: bool,
    /// Scratch space for the walks over two terms.
    pub(super) pairs: Vec<(Cell, Cell)>,
    /// Scratch space for copying.
    pub(super) moved: Vec<TrailEntry>,
    pub(super) block: Vec<Cell>,
}

impl Terms for Store {
    #[inline(always)]
    fn cells(&self) -> &[Cell] {
        &self.heap
    }
}

/// The heap, read without bounds checks.
#[derive(Clone, Copy)]
pub(crate) struct Unchecked<'a>(&'a Store);

impl Terms for Unchecked<'_> {
    #[inline(always)]
    fn cells(&self) -> &[Cell] {
        &self.0.heap
    }

    #[inline(always)]
    fn cell(&self, index: usize) -> Cell {
        // SAFETY: the caller of `Store::unchecked` has promised it.
        unsafe { self.0.at(index) }
    }
}

impl Store {
    pub(crate) fn new(iso: bool) -> Store {
        let mut heap = Vec::with_capacity(FIRST_HEAP_CELLS);
        // The chain of alarms.
        heap.push(Cell::NIL);
        Store::with(heap, Atoms::new(), Flags::new(iso), Budget::new())
    }

    /// A copy of what would be left if every binding were undone.
    pub(crate) fn fork(&self) -> Store {
        let mut heap = self.heap[..self.floor].to_vec();
        for entry in self.trail.iter().rev().filter(|entry| entry.index < self.floor) {
            heap[entry.index] = entry.old;
        }
        let mut fork = Store::with(heap, self.atoms.clone(), self.flags, self.budget.fork());
        if self.is_seeded {
            (fork.random, fork.is_seeded) = (self.random.clone(), true);
        }
        fork
    }

    fn with(heap: Vec<Cell>, atoms: Atoms, flags: Flags, budget: Budget) -> Store {
        Store {
            boundary: heap.len(),
            floor: heap.len(),
            heap,
            trail: Vec::new(),
            budget,
            woken: Vec::new(),
            atoms,
            flags,
            random: fastrand::Rng::new(),
            is_seeded: false,
            pairs: Vec::new(),
            moved: Vec::new(),
            block: Vec::new(),
        }
    }

    #[inline]
    pub(crate) fn name(&self, atom: Atom) -> &str {
        self.atoms.name(atom)
    }

    /// Makes space for `cells` more, and returns the index of the first.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, cells: usize) -> usize {
        let top = self.heap.len();
        if self.heap.capacity() - top < cells {
            self.grow(cells);
        }
        top
    }

    /// Takes `cells` from the top of the heap, if they fit.
    ///
    /// # Safety
    /// Each must be `set` before it is read, and before the heap is next collected or copied.
    #[inline(always)]
    pub(crate) unsafe fn try_claim(&mut self, cells: usize) -> Option<usize> {
        let top = self.heap.len();
        (top + cells <= self.heap.capacity()).then(|| {
            // SAFETY: the space is there, and a `Cell` needs no dropping.
            unsafe { self.heap.set_len(top + cells) };
            top
        })
    }

    /// # Safety
    /// Only live terms may be read through the result.
    #[inline(always)]
    pub(crate) unsafe fn unchecked(&self) -> Unchecked<'_> {
        Unchecked(self)
    }

    /// # Safety
    /// The index must lie in a live term, none of which points past the top of the heap.
    #[inline(always)]
    pub(crate) unsafe fn at(&self, index: usize) -> Cell {
        assert!(!CHECKED || index < self.heap.len());
        // SAFETY: the caller's promise.
        unsafe { *self.heap.as_ptr().add(index) }
    }

    /// Writes the heap, untrailed.
    ///
    /// # Safety
    /// As for `at`.
    #[inline(always)]
    pub(crate) unsafe fn set(&mut self, index: usize, value: Cell) {
        assert!(!CHECKED || index < self.heap.len());
        // SAFETY: the caller's promise.
        unsafe { self.heap.as_mut_ptr().add(index).write(value) }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, cells: usize) {
        self.heap.reserve_exact(cells + (self.heap.len() / 4).max(FIRST_HEAP_CELLS));
        self.request_attention();
    }

    /// Binds a resolved, unbound variable.
    #[inline(always)]
    pub(crate) fn bind(&mut self, variable: Cell, value: Cell) {
        if variable.is(Tag::AttVar) {
            self.wake(variable, value);
        }
        let index = variable.index();
        self.heap[index] = value;
        if index < self.boundary {
            self.trail.push(TrailEntry { index, old: variable });
        }
    }

    /// As `bind`, but does nothing if the variable has attributes or the trail must grow.
    ///
    /// # Safety
    /// The variable must be live.
    #[inline(always)]
    pub(crate) unsafe fn try_bind(&mut self, variable: Cell, value: Cell) -> bool {
        let (index, top) = (variable.index(), self.trail.len());
        if !variable.is(Tag::Ref) {
            return false;
        }
        if index < self.boundary {
            let Some(entry) = self.trail.spare_capacity_mut().first_mut() else { return false };
            entry.write(TrailEntry { index, old: variable });
            // SAFETY: the entry has just been written.
            unsafe { self.trail.set_len(top + 1) };
        }
        // SAFETY: the caller's promise.
        unsafe { self.set(index, value) };
        true
    }

    #[cold]
    #[inline(never)]
    fn wake(&mut self, variable: Cell, value: Cell) {
        self.woken.push([self.heap[variable.index() + 1], value]);
        self.request_attention();
    }

    /// Overwrites a heap cell until backtracking.
    #[inline]
    pub(crate) fn assign(&mut self, index: usize, value: Cell) {
        let old = std::mem::replace(&mut self.heap[index], value);
        if index < self.boundary {
            self.trail.push(TrailEntry { index, old });
        }
    }

    /// Overwrites a heap cell for good. The value is shared, not copied.
    pub(crate) fn assign_for_good(&mut self, index: usize, value: Cell) {
        if value.is_pointer() {
            self.keep_heap();
        }
        self.heap[index] = value;
    }

    /// Lets all that is now on the heap outlive backtracking.
    pub(crate) fn keep_heap(&mut self) {
        self.floor = self.heap.len();
        self.boundary = self.floor;
    }

    #[inline(always)]
    pub(crate) fn undo_to(&mut self, trail_length: usize) {
        while self.trail.len() > trail_length
            && let Some(TrailEntry { index, old }) = self.trail.pop()
        {
            // SAFETY: an entry is dropped no later than the cell that it is for.
            unsafe { self.set(index, old) };
        }
    }

    /// Trails every change from now on, until `undo` or `keep` ends the trial.
    pub(crate) fn mark(&mut self) -> Mark {
        let mark =
            Mark { trail: self.trail.len(), boundary: self.boundary, woken: self.woken.len() };
        self.boundary = self.heap.len();
        mark
    }

    /// Resets the variables that existed at the mark. Newer terms stay on the heap.
    pub(crate) fn undo(&mut self, mark: Mark) {
        self.undo_to(mark.trail);
        self.woken.truncate(mark.woken);
        self.keep(mark);
    }

    pub(crate) fn keep(&mut self, mark: Mark) {
        self.boundary = mark.boundary.max(self.floor);
    }

    /// The changes made since the mark.
    pub(crate) fn changes_since(&self, mark: &Mark) -> &[TrailEntry] {
        &self.trail[mark.trail..]
    }

    /// The `att(Module, Value, More)` chain of a resolved variable; `[]` if it has none.
    pub(crate) fn attributes(&self, variable: Cell) -> Cell {
        if variable.is(Tag::AttVar) {
            self.resolve(self.heap[variable.index() + 1])
        } else {
            Cell::NIL
        }
    }

    /// Replaces the attributes of a resolved variable until backtracking; `[]` makes it plain.
    pub(crate) fn set_attributes(&mut self, variable: Cell, attributes: Cell) {
        match (variable.is(Tag::AttVar), attributes == Cell::NIL) {
            (true, false) => self.assign(variable.index() + 1, attributes),
            (true, true) => {
                let plain = self.new_var();
                self.assign(variable.index(), plain);
            }
            (false, false) => {
                let attributed = Cell::new(Tag::AttVar, self.reserve(2));
                self.heap.extend([attributed, attributes]);
                self.bind(variable, attributed);
            }
            (false, true) => {}
        }
    }
}
