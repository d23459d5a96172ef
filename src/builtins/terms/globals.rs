//! Global variables and assignment to arguments.

use crate::machine::{Builtin, Flow, Machine};
use crate::term::{Atom, Cell, Result, Terms, known};

#[rustfmt::skip]
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("b_setval", &["+Name", "+Value"], "Sets a global variable until backtracking.", set_until_backtracking),
    Builtin::det("nb_setval", &["+Name", "+Value"], "Sets a global variable to a copy of Value, for good.", |m, a| {
        m.ensure_room_to_copy(a[1])?;
        let copy = m.copy(a[1], true);
        set_for_good(m, a[0], copy)
    }),
    Builtin::det("nb_linkval", &["+Name", "+Value"], "As nb_setval/2, without copying.", |m, a| set_for_good(m, a[0], a[1])),
    Builtin::mostly_det("b_getval", &["+Name", "-Value"], "Reads a global variable.", get),
    Builtin::mostly_det("nb_getval", &["+Name", "-Value"], "Reads a global variable.", get),
    Builtin::control("nb_current", &["?Name", "?Value"], "Name is a global variable with this Value.", current),
    Builtin::det("nb_delete", &["+Name"], "Removes a global variable.", |m, a| {
        let name = m.expect_atom(a[0])?;
        m.task.globals.remove(&name);
        Ok(true)
    }),
    Builtin::det("setarg", &["+Position", "+Compound", "+Value"], "Replaces an argument until backtracking.", |m, a| {
        Ok(argument_index(m, a)?.map(|at| m.assign(at, a[2])).is_some())
    }),
    Builtin::det("nb_setarg", &["+Position", "+Compound", "+Value"], "Replaces an argument by a copy of Value, for good.", |m, a| {
        let copy = if a[2].is_atomic() { a[2] } else { m.ensure_room_to_copy(a[2]).map(|()| m.copy(a[2], true))? };
        Ok(argument_index(m, a)?.map(|at| m.assign_for_good(at, copy)).is_some())
    }),
    Builtin::det("$count_one", &["+Counter", "-Count"], "Adds 1 to the argument of Counter, for good.", |m, a| {
        let Some(at) = m.arg_range(a[0]).next() else { return Ok(false) };
        let Some(count) = m.cells()[at].as_small().and_then(|it| Cell::try_small(it + 1)) else { return Ok(false) };
        m.assign_for_good(at, count);
        Ok(m.unify(a[1], count))
    }),
    Builtin::det("nb_linkarg", &["+Position", "+Compound", "+Value"], "As nb_setarg/3, without copying.", |m, a| {
        Ok(argument_index(m, a)?.map(|at| m.assign_for_good(at, a[2])).is_some())
    }),
];

/// Where on the heap a global variable keeps its value. The holder's tail is `[]` while it has
/// none, as after backtracking over its first `b_setval/2`, and `false` while backtracking would
/// change it.
fn holder(m: &mut Machine, name: Cell) -> Result<usize> {
    let name = m.expect_atom(name)?;
    if let Some(holder) = m.task.globals.get(&name) {
        return Ok(holder.index());
    }
    m.ensure_not_full()?;
    Ok(new_holder(m, name))
}

fn new_holder(m: &mut Machine, name: Atom) -> usize {
    let holder = m.cons(Cell::NIL, Cell::NIL);
    m.keep_heap();
    m.task.globals.insert(name, holder);
    holder.index()
}

fn set_until_backtracking(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let at = holder(m, a[0])?;
    m.assign(at, a[1]);
    if m.cells()[at + 1] != known::FALSE.cell() {
        m.assign(at + 1, known::FALSE.cell());
    }
    Ok(true)
}

fn set_for_good(m: &mut Machine, name: Cell, value: Cell) -> Result<bool> {
    let mut at = holder(m, name)?;
    if m.resolve(value).is_pointer() {
        m.ensure_not_full()?;
    }
    if m.cells()[at + 1] == known::FALSE.cell() {
        // The trail keeps the old holder to itself.
        let key = m.expect_atom(name)?;
        at = new_holder(m, key);
    }
    m.assign_for_good(at, value);
    m.assign_for_good(at + 1, known::TRUE.cell());
    Ok(true)
}

fn value(m: &Machine, name: Atom) -> Option<Cell> {
    let &holder = m.task.globals.get(&name)?;
    (m.arg(holder, 1) != Cell::NIL).then(|| m.arg(holder, 0))
}

fn get(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let name = m.expect_atom(a[0])?;
    match value(m, name) {
        Some(value) => Ok(m.unify(a[1], value).into()),
        None if m.has_hook("user", "exception", 3) => {
            Ok(Flow::Call(m.compound("$unknown_global", a)))
        }
        None => Err(m.existence_error("variable", a[0])),
    }
}

fn current(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    if !a[0].is_var() {
        return Ok(a[0]
            .as_atom()
            .and_then(|name| value(m, name))
            .is_some_and(|it| m.unify(a[1], it))
            .into());
    }
    let set: Vec<(Atom, Cell)> =
        m.task.globals.keys().filter_map(|&name| Some((name, value(m, name)?))).collect();
    let pairs: Vec<Cell> =
        set.into_iter().map(|(name, value)| m.pair(name.cell(), value)).collect();
    let pattern = m.pair(a[0], a[1]);
    Ok(Flow::any_of(m, pattern, &pairs))
}

fn argument_index(m: &mut Machine, a: &[Cell]) -> Result<Option<usize>> {
    let position = m.expect_natural(a[0])?;
    if !a[1].is_compound() {
        return Err(m.expected("compound", a[1]));
    }
    Ok(position.checked_sub(1).and_then(|at| m.arg_range(a[1]).nth(at)))
}
