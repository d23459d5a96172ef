//! How control passes from one instruction to the next.
//!
//! Each instruction is a function that ends by calling the next one's. An optimising compiler makes
//! those calls jumps, each predicted on its own, which is much faster than one shared `match`.
//! Nothing depends on that: a chain of calls returns to `run` after a fixed number of steps.

use super::code::Pc;
use super::instructions::handler;
use super::{Machine, Outcome};
use crate::term::Cell;

const CHAIN_LENGTH: u32 = if cfg!(debug_assertions) { 8 } else { 256 };

pub(super) type Handler = fn(&mut Machine, Pc, u32) -> Pc;

/// What an instruction leaves to be done. All but `Go` keep calls out of the instruction's own
/// function, so that it need not save any processor registers.
pub(super) enum Step {
    Go(Pc),
    /// Goes on by way of `run`; for the result of a rare, slow path.
    Slow(Pc),
    Fail,
    /// Unifies two terms, then goes on.
    Unify(Cell, Cell, Pc),
}

impl Machine {
    pub(super) fn run(&mut self, mut pc: Pc) -> Outcome {
        while pc != self.stubs.leave {
            pc = handler(pc.instruction())(self, pc, CHAIN_LENGTH);
        }
        self.outcome.take().unwrap_or(Outcome::Failure)
    }
}

#[inline(always)]
pub(super) fn follow(m: &mut Machine, step: Step, chain: u32) -> Pc {
    match step {
        Step::Go(pc) => go(m, pc, chain),
        Step::Slow(pc) => pc,
        Step::Fail => fail(m, chain),
        Step::Unify(a, b, next) => unify(m, next, chain, a, b),
    }
}

#[inline(always)]
fn go(m: &mut Machine, pc: Pc, chain: u32) -> Pc {
    let left = chain.wrapping_sub(1);
    if left == 0 { pc } else { handler(pc.instruction())(m, pc, left) }
}

#[inline(never)]
fn fail(m: &mut Machine, chain: u32) -> Pc {
    match m.backtrack_quickly() {
        Some(alternative) => go(m, alternative, chain),
        None => m.poll_and_backtrack(),
    }
}

#[inline(never)]
fn unify(m: &mut Machine, next: Pc, chain: u32, a: Cell, b: Cell) -> Pc {
    if m.store.unify_resolved(a, b) { go(m, next, chain) } else { fail(m, chain) }
}
