//! Goals that run when something happens: timers and signals.
//!
//! The machine calls `'$handle_event'/1` at its next poll, or from a wait. A handler runs once,
//! behind a shield so that no other starts inside it, and only an exception of its has an effect
//! on the goal that it interrupted.

pub(crate) mod signals;
mod timers;

use crate::machine::{Builtin, Flow, Machine, State};
use crate::tables::Table;
use crate::term::{AtomMarks, Cell, Result, known};

pub(super) const TABLES: &[&[Builtin]] = &[
    signals::BUILTINS,
    timers::BUILTINS,
    &[
        Builtin::control("$handle_event", &["+Shield"], "", handle),
        Builtin::det("$end_event", &["+Shield"], "", end),
    ],
];

/// What the interrupted goal keeps between two calls, where a handler would overwrite it.
#[derive(Default)]
struct Interrupted {
    reported: Option<Table>,
}

impl State for Interrupted {
    fn is_per_task() -> bool {
        true
    }

    fn fork(&self) -> Box<dyn State> {
        Box::new(Interrupted::default())
    }

    fn bytes(&self) -> usize {
        0
    }

    /// `CompleteTables` keeps the atoms of a table that is held.
    fn mark_atoms(&self, _: &mut AtomMarks) {}
}

/// What another thread has sent. An engine first goes back to its client.
fn goal_for_thread(m: &mut Machine) -> Option<Cell> {
    let has_signal = m.budget.events.has_signal;
    if m.running_engine().is_some() {
        return (has_signal || m.is_client_due()).then(|| m.atom("$engine_suspend"));
    } else if m.is_client_due() {
        // A host predicate's query cannot be left. The engine that called it is told when it is next entered.
        m.budget.events.client = None;
    }
    let signal = has_signal.then(|| m.company().this_thread().signals.pop_front())?;
    m.note_role();
    signal.iter().for_each(|it| m.company().release(it));
    signal.map(|it| m.load(&it))
}

fn handle(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let Some(goal) =
        signals::take_handler(m)?.or_else(|| timers::take_goal(m)).or_else(|| goal_for_thread(m))
    else {
        m.disarm(a[0]);
        return Ok(Flow::True);
    };
    m.state::<Interrupted>().reported = m.task.tables.reported.take();
    let undone = m.compound("\\+", &[goal]);
    let goals = [m.compound("ignore", &[undone]), m.compound("$end_event", a)];
    let body = m.structure(known::COMMA, &goals);
    Ok(Flow::Call(m.structure(known::COLON, &[known::SYSTEM.cell(), body])))
}

fn end(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.task.tables.reported = m.state::<Interrupted>().reported.take();
    m.disarm(a[0]);
    Ok(true)
}
