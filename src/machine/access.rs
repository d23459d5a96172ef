//! Unchecked access to registers, frames and the heap, for the run loop.
//!
//! The compiler keeps register numbers below `REGISTERS` and slots within their frames, and no
//! live cell points past the top of the heap. Debug builds assert all three.

use super::Machine;
use super::code::Pc;
use crate::compile::Reg;
use crate::term::Cell;

/// A frame's parent and continuation.
pub(super) const FRAME_HEADER: usize = 2;

impl Machine {
    #[inline(always)]
    pub(super) fn register(&self, register: Reg) -> Cell {
        debug_assert!(usize::from(register) < self.registers.len());
        // SAFETY: see the module's invariants.
        unsafe { *self.registers.get_unchecked(usize::from(register)) }
    }

    #[inline(always)]
    pub(super) fn set_register(&mut self, register: Reg, value: Cell) {
        debug_assert!(usize::from(register) < self.registers.len());
        // SAFETY: see the module's invariants.
        unsafe { *self.registers.get_unchecked_mut(usize::from(register)) = value }
    }

    #[inline(always)]
    pub(super) fn stack_at(&self, index: usize) -> Cell {
        debug_assert!(index < self.stack.len());
        // SAFETY: `stack_space` made room for every frame and choice point.
        unsafe { *self.stack.get_unchecked(index) }
    }

    #[inline(always)]
    pub(super) fn set_stack(&mut self, index: usize, value: Cell) {
        debug_assert!(index < self.stack.len());
        // SAFETY: as above.
        unsafe { *self.stack.get_unchecked_mut(index) = value }
    }

    #[inline(always)]
    pub(super) fn slot(&self, slot: u16) -> Cell {
        self.stack_at(slot_index(self.frame, slot))
    }

    #[inline(always)]
    pub(super) fn set_slot(&mut self, slot: u16, value: Cell) {
        self.set_stack(slot_index(self.frame, slot), value);
    }

    /// The frame and the continuation that a frame returns to.
    #[inline(always)]
    pub(super) fn parent_of(&self, frame: usize) -> (usize, Pc) {
        (self.stack_at(frame - 1).bits() as usize, Pc::from_cell(self.stack_at(frame - 2)))
    }

    #[inline(always)]
    pub(super) fn stack_top(&self) -> usize {
        self.frame.max(self.choice_top)
    }

    /// Makes room for `cells` above all that is in use, and returns their end.
    #[inline(always)]
    pub(super) fn stack_space(&mut self, cells: usize) -> usize {
        let end = self.stack_top() + cells;
        if end > self.stack.len() {
            self.grow_stack(end);
        }
        end
    }

    #[cold]
    #[inline(never)]
    fn grow_stack(&mut self, end: usize) {
        self.stack.resize(end + (end / 8).max(256), Cell::NIL);
    }

    #[inline(always)]
    pub(super) fn allocate(&mut self, slots: u16) {
        let end = self.stack_space(FRAME_HEADER + usize::from(slots));
        self.set_stack(end - 1, Cell::from_bits(self.frame as u64));
        self.set_stack(end - 2, self.continuation.to_cell());
        self.frame = end;
    }

    #[inline(always)]
    pub(super) fn deallocate(&mut self) {
        (self.frame, self.continuation) = self.parent_of(self.frame);
    }

    /// Makes a frame that holds `terms` and returns to one of the machine's own continuations.
    pub(super) fn push_frame(&mut self, terms: &[Cell], continuation: Pc) {
        self.allocate(terms.len() as u16);
        terms.iter().zip(0..).for_each(|(&term, slot)| self.set_slot(slot, term));
        self.continuation = continuation;
    }

    #[inline(always)]
    pub(super) fn set_arguments(&mut self, args: &[Cell]) {
        self.registers[..args.len()].copy_from_slice(args);
    }
}

#[inline(always)]
pub(super) fn slot_index(frame: usize, slot: u16) -> usize {
    frame - FRAME_HEADER - 1 - usize::from(slot)
}
