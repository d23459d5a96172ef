//! Addresses of instructions, and the fixed code that the machine itself needs.

use std::ptr::NonNull;

use super::Program;
use crate::compile::{Code, Instr, Offset, PredId, Site};
use crate::term::{Atoms, CHECKED, Cell, Functor, known};

/// The address of an instruction.
///
/// Invariant: its `Code` is alive. The program owns all code, and frees what it has replaced only
/// when a collection finds no address in it. Every block ends in an instruction that jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Pc(NonNull<Instr>);

// SAFETY: a `Pc` is a shared reference to an `Instr`, which is immutable and `Sync`.
unsafe impl Send for Pc {}
// SAFETY: as above.
unsafe impl Sync for Pc {}

impl Pc {
    pub(super) fn start_of(code: &Code) -> Pc {
        Pc(NonNull::from(&*code.instructions).cast())
    }

    fn at(code: &Code, position: usize) -> Pc {
        assert!(position < code.instructions.len());
        // SAFETY: as just asserted.
        unsafe { Pc::start_of(code).offset(position as Offset) }
    }

    #[inline(always)]
    pub(super) fn instruction<'a>(self) -> &'a Instr {
        // SAFETY: the type's invariant.
        unsafe { self.0.as_ref() }
    }

    /// # Safety
    /// The result must lie in the same code, or just past it if it is never read.
    #[inline(always)]
    pub(super) unsafe fn offset(self, offset: Offset) -> Pc {
        // SAFETY: the caller's promise.
        Pc(unsafe { self.0.offset(offset as isize) })
    }

    #[inline(always)]
    pub(super) fn next(self) -> Pc {
        // SAFETY: no code ends in an instruction that falls through.
        unsafe { self.offset(1) }
    }

    /// What the frame of a continuation holds.
    pub(super) fn site<'a>(self) -> &'a Site {
        // SAFETY: a continuation is made only by stepping past an instruction.
        unsafe { self.offset(-1) }.instruction().site().expect("a continuation follows its site")
    }

    /// Its position in `code`, if it lies there. This does not need the address to be alive.
    pub(super) fn position_in(self, code: &Code) -> Option<usize> {
        let distance = self.0.addr().get().checked_sub(Pc::start_of(code).0.addr().get())?;
        Some(distance / size_of::<Instr>()).filter(|&at| at < code.instructions.len())
    }

    /// For a frame, in a place that is never read as a term.
    #[inline(always)]
    pub(super) fn to_cell(self) -> Cell {
        Cell::from_bits(self.0.as_ptr().expose_provenance() as u64)
    }

    /// # Safety
    /// The cell must come from `to_cell`, and have been in a live frame ever since.
    #[inline(always)]
    pub(super) unsafe fn from_cell(cell: Cell) -> Pc {
        assert!(!CHECKED || cell.bits() != 0);
        // SAFETY: the caller's promise.
        Pc(unsafe {
            NonNull::new_unchecked(std::ptr::with_exposed_provenance_mut(cell.bits() as usize))
        })
    }
}

pub(super) struct Stubs {
    _code: Code,
    pub(super) link: Pc,
    pub(super) leave: Pc,
    pub(super) fail: Pc,
    /// Fails too: its address marks the choice point of a `catch/3`.
    pub(super) catch: Pc,
    pub(super) fail_cleanup: Pc,
    pub(super) retry_search: Pc,
    pub(super) retry_generator: Pc,
    pub(super) retry_list: Pc,
    pub(super) retry_between: Pc,
    pub(super) solution: Pc,
    pub(super) resume: Pc,
    pub(super) exit_catch: Pc,
    pub(super) exit_cleanup: Pc,
    pub(super) exit_reset: Pc,
}

impl Stubs {
    pub(super) fn new() -> Stubs {
        let terms = |count: u16| {
            Instr::Describe(Box::new(Site { slots: (0..count).collect(), ..Site::default() }))
        };
        #[rustfmt::skip]
        let code = Code::stub(vec![
            Instr::Link, Instr::Leave, Instr::Backtrack, Instr::Backtrack, Instr::FailCleanup,
            Instr::RetrySearch, Instr::RetryGenerator, Instr::RetryList, Instr::RetryBetween,
            terms(0), Instr::Solution,
            terms(1), Instr::Resume,
            terms(1), Instr::ExitCatch,
            terms(1), Instr::ExitCleanup,
            terms(4), Instr::ExitReset,
        ]);
        let at = |position: usize| Pc::at(&code, position);
        Stubs {
            link: at(0),
            leave: at(1),
            fail: at(2),
            catch: at(3),
            fail_cleanup: at(4),
            retry_search: at(5),
            retry_generator: at(6),
            retry_list: at(7),
            retry_between: at(8),
            solution: at(10),
            resume: at(12),
            exit_catch: at(14),
            exit_cleanup: at(16),
            exit_reset: at(18),
            _code: code,
        }
    }
}

/// The predicates, written in Prolog, that the machine calls by itself.
#[derive(Clone, Copy)]
pub(super) struct Hooks {
    pub(super) body: PredId,
    pub(super) wake: PredId,
    pub(super) wake_then: PredId,
    pub(super) cleanup: PredId,
    pub(super) trace: PredId,
    pub(super) tabled: PredId,
    pub(super) unknown: PredId,
}

impl Hooks {
    pub(super) fn new(atoms: &mut Atoms, program: &mut Program) -> Hooks {
        let mut hook = |name: &str, arity: usize| {
            program.slot(known::SYSTEM, Functor::new(atoms.permanent(name), arity))
        };
        Hooks {
            body: hook("$body", 3),
            wake: hook("$wake", 1),
            wake_then: hook("$wake", 2),
            cleanup: hook("$cleanup", 4),
            trace: hook("$trace", 1),
            tabled: hook("$tabled", 1),
            unknown: hook("$warn_unknown", 1),
        }
    }
}
