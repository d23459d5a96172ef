//! Changing the heap: binding, assigning, trials and scratch work.
//!
//! Cells stay valid until the machine collects or backtracks, which it never does inside a
//! built-in.

use super::heap::{Heap, ROOTS, TrailEntry};
use super::{Atom, Atoms, Budget, CHECKED, Cell, Flags, Store, Tag, Terms};

const FIRST_HEAP_CELLS: usize = 1 << 12;

/// Where on the heap the list of variables that were given attributes starts, newest first. It is
/// `[]` unless `call_residue_vars/2` is running.
pub(crate) const ATTRIBUTED: usize = 1;
/// Where it counts the goals of `undo/1` that have not been backtracked over.
pub(crate) const UNDO_COUNT: usize = 2;
/// Where the list of what the running derivation assumes starts, under well-founded negation.
pub(crate) const DELAYS: usize = 3;

/// A state to return to after a trial unification.
#[must_use]
pub(crate) struct Mark {
    trail: usize,
    boundary: usize,
    woken: usize,
}

impl Terms for Store {
    #[inline(always)]
    fn cells(&self) -> &[Cell] {
        &self.heap.cells
    }
}

/// The heap, read without bounds checks.
#[derive(Clone, Copy)]
pub(crate) struct Unchecked<'a>(&'a Store);

impl Terms for Unchecked<'_> {
    #[inline(always)]
    fn cells(&self) -> &[Cell] {
        &self.0.heap.cells
    }

    #[inline(always)]
    fn cell(&self, index: usize) -> Cell {
        // SAFETY: the caller of `Store::unchecked` has promised it.
        unsafe { self.0.at(index) }
    }
}

impl AsMut<Store> for Store {
    fn as_mut(&mut self) -> &mut Store {
        self
    }
}

impl Store {
    pub(crate) const HEAP_OFFSET: usize = std::mem::offset_of!(Store, heap);

    pub(crate) fn new(iso: bool) -> Store {
        let mut heap = Vec::with_capacity(FIRST_HEAP_CELLS);
        heap.extend([Cell::NIL; ROOTS]);
        Store::with(heap, Atoms::new(), Flags::new(iso), Budget::new())
    }

    /// A copy of what would be left if every binding were undone.
    pub(crate) fn fork(&self) -> Store {
        let mut heap = self.heap.cells[..self.heap.floor].to_vec();
        for entry in self.heap.trail.iter().rev().filter(|entry| entry.index < self.heap.floor) {
            heap[entry.index] = entry.old;
        }
        let mut fork = Store::with(heap, self.atoms.clone(), self.flags, self.budget.fork());
        fork.objects = self.objects.clone();
        if self.is_seeded {
            (fork.random, fork.is_seeded) = (self.random.clone(), true);
        }
        fork
    }

    fn with(heap: Vec<Cell>, atoms: Atoms, flags: Flags, budget: Budget) -> Store {
        Store {
            heap: Heap::starting_with(heap),
            budget,
            atoms,
            objects: Default::default(),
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

    #[inline(always)]
    pub(crate) fn heap(&self) -> &Heap {
        &self.heap
    }

    /// # Safety
    /// No live cell and no entry of the trail may be left pointing past the top.
    #[inline(always)]
    pub(crate) unsafe fn raw_heap(&mut self) -> &mut Heap {
        &mut self.heap
    }

    /// Does work, and frees the terms that it built. Being `Send`, its result holds none of them.
    /// They are kept if it returns an error, or has made something older refer to them.
    #[inline]
    pub(crate) fn scratch<Owner: AsMut<Store>, T: Send, E>(
        owner: &mut Owner,
        work: impl FnOnce(&mut Owner) -> std::result::Result<T, E>,
    ) -> std::result::Result<T, E> {
        let (top, mark) = (owner.as_mut().heap.cells.len(), owner.as_mut().mark());
        let result = work(owner);
        let heap = &mut owner.as_mut().heap;
        let is_untouched = (heap.trail.len(), heap.woken.len()) == (mark.trail, mark.woken);
        if result.is_ok() && is_untouched && heap.floor <= top {
            heap.cells.truncate(top);
        }
        owner.as_mut().keep(mark);
        result
    }

    /// Makes space for `cells` more, and returns the index of the first.
    #[inline(always)]
    pub(super) fn reserve(&mut self, cells: usize) -> usize {
        let top = self.heap.cells.len();
        if self.heap.cells.capacity() - top < cells {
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
        let top = self.heap.cells.len();
        (top + cells <= self.heap.cells.capacity()).then(|| {
            // SAFETY: the space is there, and a `Cell` needs no dropping.
            unsafe { self.heap.cells.set_len(top + cells) };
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
        assert!(!CHECKED || index < self.heap.cells.len());
        // SAFETY: the caller's promise.
        unsafe { *self.heap.cells.as_ptr().add(index) }
    }

    /// Writes the heap, untrailed.
    ///
    /// # Safety
    /// As for `at`.
    #[inline(always)]
    pub(crate) unsafe fn set(&mut self, index: usize, value: Cell) {
        assert!(!CHECKED || index < self.heap.cells.len());
        // SAFETY: the caller's promise.
        unsafe { self.heap.cells.as_mut_ptr().add(index).write(value) }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn grow(&mut self, cells: usize) {
        self.heap.cells.reserve_exact(cells + (self.heap.cells.len() / 4).max(FIRST_HEAP_CELLS));
        self.request_attention();
    }

    /// Binds a resolved, unbound variable.
    #[inline(always)]
    pub(crate) fn bind(&mut self, variable: Cell, value: Cell) {
        if variable.is(Tag::AttVar) {
            self.wake(self.heap.cells[variable.index() + 1], value);
        }
        let index = variable.index();
        self.heap.cells[index] = value;
        if index < self.heap.boundary {
            self.heap.trail.push(TrailEntry { index, old: variable });
        }
    }

    /// As `bind`, but does nothing if the variable has attributes or the trail must grow.
    ///
    /// # Safety
    /// The variable must be live.
    #[inline(always)]
    pub(crate) unsafe fn try_bind(&mut self, variable: Cell, value: Cell) -> bool {
        let (index, top) = (variable.index(), self.heap.trail.len());
        if !variable.is(Tag::Ref) {
            return false;
        }
        if index < self.heap.boundary {
            let Some(entry) = self.heap.trail.spare_capacity_mut().first_mut() else {
                return false;
            };
            entry.write(TrailEntry { index, old: variable });
            // SAFETY: the entry has just been written.
            unsafe { self.heap.trail.set_len(top + 1) };
        }
        // SAFETY: the caller's promise.
        unsafe { self.set(index, value) };
        true
    }

    /// Has the hooks of these attributes called with the value. With `[]`, the value is a goal.
    #[cold]
    #[inline(never)]
    pub(crate) fn wake(&mut self, attributes: Cell, value: Cell) {
        self.heap.woken.push([attributes, value]);
        self.request_attention();
    }

    /// Overwrites a heap cell until backtracking.
    #[inline]
    pub(crate) fn assign(&mut self, index: usize, value: Cell) {
        let old = std::mem::replace(&mut self.heap.cells[index], value);
        if index < self.heap.boundary {
            self.heap.trail.push(TrailEntry { index, old });
        }
    }

    /// `assign` for cells in a row.
    #[inline(always)]
    pub(crate) fn assign_all(&mut self, start: usize, values: &[Cell]) {
        if start >= self.heap.boundary {
            self.heap.cells[start..][..values.len()].copy_from_slice(values);
        } else {
            (start..).zip(values).for_each(|(index, &value)| self.assign(index, value));
        }
    }

    /// Overwrites a heap cell for good. The value is shared, not copied.
    #[inline]
    pub(crate) fn assign_for_good(&mut self, index: usize, value: Cell) {
        if value.is_pointer() {
            self.keep_heap();
        }
        self.heap.cells[index] = value;
    }

    /// Lets all that is now on the heap outlive backtracking.
    pub(crate) fn keep_heap(&mut self) {
        self.heap.floor = self.heap.cells.len();
        self.heap.boundary = self.heap.floor;
    }

    #[inline(always)]
    pub(crate) fn undo_to(&mut self, trail_length: usize) {
        while self.heap.trail.len() > trail_length
            && let Some(&TrailEntry { index, old }) = self.heap.trail.last()
        {
            self.heap.trail.truncate(self.heap.trail.len() - 1);
            // SAFETY: an entry is dropped no later than the cell that it is for.
            unsafe { self.set(index, old) };
        }
    }

    /// Trails every change from now on, until `undo` or `keep` ends the trial.
    pub(crate) fn mark(&mut self) -> Mark {
        let mark = Mark {
            trail: self.heap.trail.len(),
            boundary: self.heap.boundary,
            woken: self.heap.woken.len(),
        };
        self.heap.boundary = self.heap.cells.len();
        mark
    }

    /// Resets the variables that existed at the mark. Newer terms stay on the heap.
    pub(crate) fn undo(&mut self, mark: Mark) {
        self.undo_to(mark.trail);
        self.heap.woken.truncate(mark.woken);
        self.keep(mark);
    }

    pub(crate) fn keep(&mut self, mark: Mark) {
        self.heap.boundary = mark.boundary.max(self.heap.floor);
    }

    /// The changes made since the mark.
    pub(crate) fn changes_since(&self, mark: &Mark) -> &[TrailEntry] {
        &self.heap.trail[mark.trail..]
    }

    /// The `att(Module, Value, More)` chain of a resolved variable; `[]` if it has none.
    pub(crate) fn attributes(&self, variable: Cell) -> Cell {
        if variable.is(Tag::AttVar) {
            self.resolve(self.heap.cells[variable.index() + 1])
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
                self.heap.cells.extend([attributed, attributes]);
                self.bind(variable, attributed);
            }
            (false, true) => {}
        }
        self.note_attributed(variable);
    }

    /// Tells `call_residue_vars/2`, if it is running, that a variable's constraints have changed.
    #[inline]
    pub(crate) fn note_attributed(&mut self, variable: Cell) {
        let noted = self.heap.cells[ATTRIBUTED];
        if noted.is(Tag::List) && self.arg(noted, 0) != self.resolve(variable) {
            let longer = self.cons(variable, noted);
            self.assign(ATTRIBUTED, longer);
        }
    }
}
