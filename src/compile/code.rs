//! Blocks of instructions, and addresses in them.

use std::any::Any;
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::clause::Clause;
use super::instruction::{Instr, Offset, Site};
use crate::term::{CHECKED, Cell};

/// An instruction, and the address of the machine code that starts there, or zero.
#[derive(Debug)]
#[repr(C)]
pub(crate) struct Line {
    pub(crate) instruction: Instr,
    native: [AtomicUsize; cfg!(feature = "native") as usize],
}

impl Line {
    pub(crate) const NATIVE_OFFSET: usize = std::mem::offset_of!(Line, native);
}

/// A block of instructions. They never change, so forks share it.
#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) lines: Arc<[Line]>,
    /// Where each clause's instructions start. Holding the clauses keeps their atoms alive.
    pub(crate) clauses: Box<[(usize, Clause)]>,
    kept: Mutex<Option<Box<Kept>>>,
}

/// The owners of all the machine code that the lines have named: a fork may still be running it.
#[derive(Debug, Default)]
struct Kept {
    owners: Vec<Arc<dyn Any + Send + Sync>>,
    bytes: usize,
}

impl Code {
    pub(crate) fn new(instructions: Vec<Instr>, clauses: Box<[(usize, Clause)]>) -> Code {
        let line = |instruction| Line { instruction, native: Default::default() };
        Code { lines: instructions.into_iter().map(line).collect(), clauses, kept: None.into() }
    }

    pub(crate) fn stub(instructions: Vec<Instr>) -> Code {
        Code::new(instructions, Box::default())
    }

    /// An estimate that allows for the sites and tables.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Code>() + self.lines.len() * (size_of::<Line>() + 2 * size_of::<Instr>())
    }

    /// Its share of the pages that it keeps.
    pub(crate) fn native_bytes(&self) -> usize {
        self.kept.lock().unwrap_or_else(PoisonError::into_inner).as_ref().map_or(0, |it| it.bytes)
    }

    /// Has the machine run native code in place of the instructions from `position` on.
    ///
    /// # Safety
    /// The code at the address must do what they do, for as long as `owner` lives.
    pub(crate) unsafe fn attach(
        &self,
        position: usize,
        address: usize,
        owner: Arc<dyn Any + Send + Sync>,
        bytes: usize,
    ) {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = kept.get_or_insert_default();
        kept.owners.push(owner);
        kept.bytes += bytes;
        self.lines[position].native.iter().for_each(|it| it.store(address, Ordering::Release));
    }
}

/// The address of an instruction.
///
/// Invariant: its `Code` is alive. The program owns all code, and frees what it has replaced only
/// when a collection finds no address in it. Every block ends in an instruction that jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Pc(NonNull<Line>);

// SAFETY: a `Pc` is a shared reference to a `Line`, which is `Sync`.
unsafe impl Send for Pc {}
// SAFETY: as above.
unsafe impl Sync for Pc {}

impl Pc {
    pub(crate) fn start_of(code: &Code) -> Pc {
        Pc(NonNull::from(&*code.lines).cast())
    }

    pub(crate) fn at(code: &Code, position: usize) -> Pc {
        assert!(position < code.lines.len());
        // SAFETY: as just asserted.
        unsafe { Pc::start_of(code).offset(position as Offset) }
    }

    #[inline(always)]
    pub(crate) fn instruction<'a>(self) -> &'a Instr {
        // SAFETY: the type's invariant.
        unsafe { &self.0.as_ref().instruction }
    }

    /// The address of the machine code that starts here, or zero.
    #[inline(always)]
    pub(crate) fn native(self) -> usize {
        // SAFETY: the type's invariant.
        unsafe { self.0.as_ref() }.native.first().map_or(0, |it| it.load(Ordering::Acquire))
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
        Some(distance / size_of::<Line>()).filter(|&at| at < code.lines.len())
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
