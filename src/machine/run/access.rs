//! Unchecked access to registers, frames and the heap, for the run loop.
//!
//! The compiler keeps register numbers below `REGISTERS` and slots within their frames, and no
//! live cell points past the top of the heap. Debug builds and the feature `checked` assert all three.

use crate::compile::{Pc, Reg};
use crate::machine::Machine;
use crate::machine::choice::Choice;
use crate::term::{CHECKED, Cell, Heap, Store, Unchecked};

/// A frame's parent and continuation.
pub(in crate::machine) const FRAME_HEADER: usize = 2;

impl Store {
    #[inline(always)]
    pub(in crate::machine) fn heap_mut(&mut self) -> &mut Heap {
        // SAFETY: the machine shrinks the heap only by backtracking and by collecting.
        unsafe { self.raw_heap() }
    }
}

impl Machine {
    /// For the terms in registers and slots, and all that they lead to.
    #[inline(always)]
    pub(in crate::machine) fn terms(&self) -> Unchecked<'_> {
        // SAFETY: see the module's invariants.
        unsafe { self.store.unchecked() }
    }

    #[inline(always)]
    pub(in crate::machine) fn set_heap(&mut self, index: usize, value: Cell) {
        // SAFETY: see the module's invariants.
        unsafe { self.store.set(index, value) }
    }

    #[inline(always)]
    pub(in crate::machine) fn try_claim(&mut self, cells: usize) -> Option<usize> {
        // SAFETY: the checker sees that every compound gets all its arguments at once.
        unsafe { self.store.try_claim(cells) }
    }

    #[inline(always)]
    pub(in crate::machine) fn try_bind(&mut self, variable: Cell, value: Cell) -> bool {
        // SAFETY: see the module's invariants.
        unsafe { self.store.try_bind(variable, value) }
    }

    #[inline(always)]
    pub(in crate::machine) fn register(&self, register: Reg) -> Cell {
        assert!(!CHECKED || usize::from(register) < self.registers.len());
        // SAFETY: see the module's invariants.
        unsafe { *self.registers.get_unchecked(usize::from(register)) }
    }

    #[inline(always)]
    pub(in crate::machine) fn set_register(&mut self, register: Reg, value: Cell) {
        assert!(!CHECKED || usize::from(register) < self.registers.len());
        // SAFETY: see the module's invariants.
        unsafe { *self.registers.get_unchecked_mut(usize::from(register)) = value }
    }

    #[inline(always)]
    pub(in crate::machine) fn stack_at(&self, index: usize) -> Cell {
        assert!(!CHECKED || index < self.task.stack.len());
        // SAFETY: room was made for every frame and choice point.
        unsafe { *self.task.stack.get_unchecked(index) }
    }

    #[inline(always)]
    pub(in crate::machine) fn set_stack(&mut self, index: usize, value: Cell) {
        assert!(!CHECKED || index < self.task.stack.len());
        // SAFETY: as above.
        unsafe { *self.task.stack.get_unchecked_mut(index) = value }
    }

    #[inline(always)]
    pub(in crate::machine) fn slot(&self, slot: u16) -> Cell {
        self.stack_at(slot_index(self.task.frame, slot))
    }

    #[inline(always)]
    pub(in crate::machine) fn set_slot(&mut self, slot: u16, value: Cell) {
        self.set_stack(slot_index(self.task.frame, slot), value);
    }

    /// The frame and the continuation that a frame returns to.
    #[inline(always)]
    pub(in crate::machine) fn parent_of(&self, frame: usize) -> (usize, Pc) {
        // SAFETY: `try_allocate` put it there.
        let continuation = unsafe { Pc::from_cell(self.stack_at(frame - 2)) };
        (self.stack_at(frame - 1).bits() as usize, continuation)
    }

    #[inline(always)]
    pub(in crate::machine) fn stack_top(&self) -> usize {
        self.task.frame.max(self.task.choice_top)
    }

    /// Whether a choice point and this many cells fit above all that is in use.
    #[inline(always)]
    pub(in crate::machine) fn has_choice_room(&self, cells: usize) -> bool {
        self.stack_top() + cells <= self.task.stack.len()
            && self.task.choices.len() < self.task.choices.capacity()
    }

    /// Makes room for a frame or a choice point of this many cells, and gives `pc` back.
    #[cold]
    #[inline(never)]
    pub(in crate::machine) fn grow_stacks(&mut self, cells: usize, pc: Pc) -> Pc {
        let end = self.stack_top() + FRAME_HEADER + cells;
        if end > self.task.stack.len() {
            let length = end + (end / 8).max(256);
            // WebAssembly never gets memory back, so the last doubling stops at what may be used.
            let most = (length + self.room() / size_of::<Cell>()) / 7 * 8 + (1 << 16);
            let stack = &mut self.task.stack;
            if cfg!(target_family = "wasm") && length > stack.capacity().max(most / 3) {
                stack.reserve_exact(most - stack.len());
            }
            stack.resize(length, Cell::NIL);
        }
        self.task.choices.reserve(1);
        pc
    }

    /// Needs `has_choice_room`.
    #[inline(always)]
    pub(in crate::machine) fn store_choice(&mut self, choice: Choice) {
        let level = self.task.choices.len();
        assert!(!CHECKED || level < self.task.choices.capacity());
        // SAFETY: the caller has checked the capacity.
        unsafe {
            self.task.choices.as_mut_ptr().add(level).write(choice);
            self.task.choices.set_len(level + 1);
        }
    }

    #[inline(always)]
    pub(in crate::machine) fn choice_at(&self, level: usize) -> &Choice {
        assert!(!CHECKED || level < self.task.choices.len());
        // SAFETY: a running query has choice points that nothing cuts.
        unsafe { self.task.choices.get_unchecked(level) }
    }

    /// As `stack_at`, for a loop that would otherwise become a call of `memcpy`, which is slow for
    /// so few cells.
    #[inline(always)]
    pub(in crate::machine) fn saved_at(&self, index: usize) -> Cell {
        assert!(!CHECKED || index < self.task.stack.len());
        // SAFETY: as for `stack_at`.
        unsafe { self.task.stack.as_ptr().add(index).read_volatile() }
    }

    /// As `set_stack`, for the same reason.
    #[inline(always)]
    pub(in crate::machine) fn save_at(&mut self, index: usize, value: Cell) {
        assert!(!CHECKED || index < self.task.stack.len());
        // SAFETY: as for `stack_at`.
        unsafe { self.task.stack.as_mut_ptr().add(index).write_volatile(value) }
    }

    /// As `set_register`, for the same reason.
    #[inline(always)]
    pub(in crate::machine) fn put_argument(&mut self, at: usize, value: Cell) {
        assert!(!CHECKED || at < self.registers.len());
        // SAFETY: the caller has checked the arity.
        unsafe { self.registers.as_mut_ptr().add(at).write_volatile(value) }
    }

    #[inline(always)]
    pub(in crate::machine) fn try_allocate(&mut self, slots: u16) -> bool {
        let end = self.stack_top() + FRAME_HEADER + usize::from(slots);
        if end > self.task.stack.len() {
            return false;
        }
        self.set_stack(end - 1, Cell::from_bits(self.task.frame as u64));
        self.set_stack(end - 2, self.task.continuation.to_cell());
        self.task.frame = end;
        true
    }

    #[inline(always)]
    pub(in crate::machine) fn allocate(&mut self, slots: u16) {
        while !self.try_allocate(slots) {
            self.grow_stacks(slots.into(), self.task.continuation);
        }
    }

    #[inline(always)]
    pub(in crate::machine) fn deallocate(&mut self) {
        (self.task.frame, self.task.continuation) = self.parent_of(self.task.frame);
    }

    pub(in crate::machine) fn first_slot_of(&self, frame: usize) -> Cell {
        self.task.stack[slot_index(frame, 0)]
    }

    /// Makes a frame that holds `terms` and returns to one of the machine's own continuations.
    pub(in crate::machine) fn push_frame(&mut self, terms: &[Cell], continuation: Pc) {
        self.allocate(terms.len() as u16);
        terms.iter().zip(0..).for_each(|(&term, slot)| self.set_slot(slot, term));
        self.task.continuation = continuation;
    }

    #[inline(always)]
    pub(in crate::machine) fn set_arguments(&mut self, args: &[Cell]) {
        self.registers[..args.len()].copy_from_slice(args);
    }
}

#[inline(always)]
pub(in crate::machine) fn slot_index(frame: usize, slot: u16) -> usize {
    frame - FRAME_HEADER - 1 - usize::from(slot)
}
