//! What an instruction leaves to be done.

use self::Step::{Fail, Go};
use crate::compile::{Offset, Pc};
use crate::term::Cell;

/// All but the first two keep calls out of the instruction's own
/// function, so that it need not save any processor registers.
pub(in crate::machine) enum Step {
    Go(Pc),
    /// Goes to an entry or a continuation, where native code may start.
    Reach(Pc),
    /// Goes on by way of `run`; for the result of a rare, slow path.
    Slow(Pc),
    Fail,
    /// Unifies two terms, then goes on.
    Unify(Cell, Cell, Pc),
}

#[inline(always)]
pub(super) fn jump(offset: Offset, pc: Pc) -> Step {
    if offset == 0 { Fail } else { Go(target(pc, offset)) }
}

#[inline(always)]
pub(in crate::machine) fn branch(holds: bool, otherwise: Offset, pc: Pc) -> Step {
    if holds { Go(pc.next()) } else { jump(otherwise, pc) }
}

/// Where an offset in the instruction at `pc` leads.
#[inline(always)]
pub(in crate::machine) fn target(pc: Pc, offset: Offset) -> Pc {
    // SAFETY: the assembler makes offsets only from labels in the same code.
    unsafe { pc.offset(offset) }
}
