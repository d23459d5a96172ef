//! Goals that run when something happens: timers and signals.
//!
//! The machine calls `'$handle_event'/1` at its next poll, or from a wait. A handler runs once,
//! behind a shield so that no other starts inside it, and only an exception of its has an effect
//! on the goal that it interrupted.

pub(crate) mod signals;
mod timers;

use crate::machine::{Builtin, Flow, Machine};
use crate::term::{Cell, Result, known};

pub(super) const TABLES: &[&[Builtin]] = &[
    signals::BUILTINS,
    timers::BUILTINS,
    &[Builtin::control("$handle_event", &["+Shield"], "", handle)],
];

fn handle(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let Some(goal) = signals::take_handler(m)?.or_else(|| timers::take_goal(m)) else {
        m.disarm(a[0]);
        return Ok(Flow::True);
    };
    let undone = m.compound("\\+", &[goal]);
    let goals = [m.compound("ignore", &[undone]), m.compound("$disarm", a)];
    let body = m.structure(known::COMMA, &goals);
    Ok(Flow::Call(m.structure(known::COLON, &[known::SYSTEM.cell(), body])))
}
