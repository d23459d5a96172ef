//! Watching the interpreter for a stretch, one instruction at a time.

use hashbrown::HashMap;

use super::flow::{is_foreign, operands};
use super::hints::Hints;
use crate::compile::{Instr, Pc};
use crate::machine::Machine;
use crate::term::Tag;

/// A stretch ends after this many interpreted instructions, or this many calls.
const MOST_STEPS: u64 = 384;
const MOST_CALLS: u64 = 2048;
/// What going into native code and back again costs, in interpreted instructions.
const STUMBLE: u64 = 4;

#[derive(Default)]
pub(super) struct Stretch {
    pub(super) steps: u64,
    pub(super) interpreted_calls: u64,
    pub(super) native_calls: u64,
    /// Each place where control arrived, and how many instructions were interpreted from there.
    pub(super) visits: Vec<(Pc, u64)>,
}

/// Returns where the machine has got to.
pub(super) fn watch(m: &mut Machine, mut pc: Pc, hints: &mut HashMap<Pc, Hints>) -> (Pc, Stretch) {
    let mut stretch = Stretch::default();
    let (first_call, mut has_arrived) = (m.inferences(), true);
    // Native code may return at once, again and again, without making a call.
    for _ in 0..4 * MOST_STEPS {
        let calls = m.inferences();
        if m.is_over_at(pc) || stretch.steps >= MOST_STEPS || calls - first_call >= MOST_CALLS {
            break;
        }
        if let Some(advance) = m.advance_natively(pc, has_arrived) {
            (pc, has_arrived) = (advance.pc, advance.has_arrived);
            stretch.native_calls += if advance.was_native { m.inferences() - calls } else { 0 };
            stretch.visits.extend(advance.stumbled.map(|start| (start, STUMBLE)));
            continue;
        }
        if has_arrived {
            stretch.visits.push((pc, 0));
        }
        stretch.visits.last_mut().into_iter().for_each(|visit| visit.1 += 1);
        stretch.steps += 1;
        let passes_control = passes_control(pc.instruction());
        pc = step(m, pc, hints.entry(pc).or_default());
        has_arrived = passes_control;
    }
    stretch.interpreted_calls = m.inferences() - first_call - stretch.native_calls;
    (pc, stretch)
}

#[inline]
fn step(m: &mut Machine, pc: Pc, hints: &mut Hints) -> Pc {
    hints.observe(m, pc.instruction());
    let result = operands(pc.instruction()).1;
    let trail = m.heap().trail.len();
    let next = m.step(pc);
    hints.has_trailed |= m.heap().trail.len() > trail;
    if next != pc.next() {
        hints.has_failed = true;
    } else if let Some(result) = result {
        hints.was_unusual |= m.operand_in(result).is(Tag::Big);
    }
    next
}

pub(super) fn passes_control(instruction: &Instr) -> bool {
    use Instr::*;
    is_foreign(instruction)
        || matches!(
            instruction,
            Call(..)
                | Execute(_)
                | MoveExecute(..)
                | DeallocateExecute(_)
                | CallGoal(..)
                | ExecuteGoal(..)
                | Proceed
                | DeallocateProceed
                | RetryBetween
        )
}
