//! Which arguments of a predicate are goals.

use crate::compile::PredId;
use crate::machine::Machine;
use crate::term::{Atom, Cell, Functor, Result, known};

/// The `meta_predicate` specs of what a call in `module` would run, if it has any.
pub(crate) fn meta_arguments(
    m: &mut Machine,
    module: Atom,
    functor: Functor,
) -> Result<Option<Vec<Cell>>> {
    Ok(m.lookup(module, functor)?.and_then(|id| specs_of(m, id)))
}

pub(crate) fn specs_of(m: &mut Machine, id: PredId) -> Option<Vec<Cell>> {
    let Some(builtin) = m.world.database[id].builtin().map(|it| m.world.builtin(it.number)) else {
        return m.world.database[id].meta().map(Vec::from);
    };
    if !builtin.args.iter().any(|it| it.starts_with(':')) {
        return None;
    }
    let spec = |argument: &&str| match (builtin.name, *argument) {
        ("call", ":Goal") => Cell::count(builtin.args.len() - 1),
        ("phrase" | "call_dcg", ":Body") => m.atom("//"),
        ("apply" | "current_alarm", ":Goal") => known::COLON.cell(),
        (_, ":Goal" | ":A" | ":B" | ":If" | ":Then" | ":Condition" | ":Action")
        | (_, ":Recovery" | ":Cleanup") => Cell::count(0),
        // Any other name with a colon only needs its module.
        _ => m.atom(argument.get(..1).unwrap_or("?")),
    };
    Some(builtin.args.iter().map(spec).collect())
}
