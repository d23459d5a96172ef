//! Blocks of instructions, and addresses in them.

use std::ptr::NonNull;
use std::sync::Arc;

use super::clause::Clause;
use super::instruction::{Instr, Offset, Site};
use crate::term::{CHECKED, Cell};

/// A block of instructions. It never changes, so forks share it.
#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) instructions: Box<[Instr]>,
    /// Where each clause's instructions start. Holding the clauses keeps their atoms alive.
    pub(crate) clauses: Box<[(usize, Arc<Clause>)]>,
}

impl Code {
    pub(crate) fn stub(instructions: Vec<Instr>) -> Code {
        Code { instructions: instructions.into(), clauses: Box::default() }
    }

    /// An estimate that allows for the sites and tables.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Code>() + 3 * size_of_val(&*self.instructions)
    }
}

/// The address of an instruction.
///
/// Invariant: its `Code` is alive. The program owns all code, and frees what it has replaced only
/// when a collection finds no address in it. Every block ends in an instruction that jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Pc(NonNull<Instr>);

// SAFETY: a `Pc` is a shared reference to an `Instr`, which is immutable and `Sync`.
unsafe impl Send for Pc {}
// SAFETY: as above.
unsafe impl Sync for Pc {}

impl Pc {
    pub(crate) fn start_of(code: &Code) -> Pc {
        Pc(NonNull::from(&*code.instructions).cast())
    }

    pub(crate) fn at(code: &Code, position: usize) -> Pc {
        assert!(position < code.instructions.len());
        // SAFETY: as just asserted.
        unsafe { Pc::start_of(code).offset(position as Offset) }
    }

    #[inline(always)]
    pub(crate) fn instruction<'a>(self) -> &'a Instr {
        // SAFETY: the type's invariant.
        unsafe { self.0.as_ref() }
    }

    /// # Safety
    /// The result must lie in the same code, or just past it if it is never read.
    #[inline(always)]
    pub(crate) unsafe fn offset(self, offset: Offset) -> Pc {
        // SAFETY: the caller's promise.
        Pc(unsafe { self.0.offset(offset as isize) })
    }

    #[inline(always)]
    pub(crate) fn next(self) -> Pc {
        // SAFETY: no code ends in an instruction that falls through.
        unsafe { self.offset(1) }
    }

    /// What the frame of a continuation holds.
    pub(crate) fn site<'a>(self) -> &'a Site {
        // SAFETY: a continuation is made only by stepping past an instruction.
        unsafe { self.offset(-1) }.instruction().site().expect("a continuation follows its site")
    }

    /// Its position in `code`, if it lies there. This does not need the address to be alive.
    pub(crate) fn position_in(self, code: &Code) -> Option<usize> {
        let distance = self.0.addr().get().checked_sub(Pc::start_of(code).0.addr().get())?;
        Some(distance / size_of::<Instr>()).filter(|&at| at < code.instructions.len())
    }

    /// For a frame, in a place that is never read as a term.
    #[inline(always)]
    pub(crate) fn to_cell(self) -> Cell {
        Cell::from_bits(self.0.as_ptr().expose_provenance() as u64)
    }

    /// # Safety
    /// The cell must come from `to_cell`, and have been in a live frame ever since.
    #[inline(always)]
    pub(crate) unsafe fn from_cell(cell: Cell) -> Pc {
        assert!(!CHECKED || cell.bits() != 0);
        // SAFETY: the caller's promise.
        Pc(unsafe {
            NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut(cell.bits() as usize))
        })
    }
}
