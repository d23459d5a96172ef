//! The arguments of `op/3`, wherever they stand.

use crate::machine::Machine;
use crate::syntax::{MAX_PRIORITY, OpType, Operator};
use crate::term::{Atom, Cell, ListEnd, Result, known};

/// What they define, each with the module that it is meant for.
pub(crate) fn operator_definitions(
    m: &mut Machine,
    [priority, kind, names]: [Cell; 3],
    module: Atom,
) -> Result<Vec<(Operator, Atom)>> {
    m.expect_nonvar(priority)?;
    m.expect_nonvar(kind)?;
    let (names, module) = m.strip_module(names, module);
    let items = match m.list_items(names) {
        (_, ListEnd::Other(_)) if names.is_atom() => vec![names],
        _ => m.expect_list(names)?,
    };
    items.iter().try_for_each(|&item| m.expect_nonvar(item).map(drop))?;
    let name = |&item: &Cell| {
        let (name, module) = m.strip_module(item, module);
        Ok((m.expect_atom(name)?, module))
    };
    let names: Vec<(Atom, Atom)> = items.iter().map(name).collect::<Result<_>>()?;
    let (priority, kind) = (expect_priority(m, priority)?, expect_type(m, kind)?);
    let define = |(name, module): (Atom, Atom)| {
        if module == known::SYSTEM {
            let culprit = m.qualify(name.cell(), module);
            return Err(m.permission_error("redefine", "operator", culprit));
        }
        match m.operators_of(module).refusal(name, priority, kind, m.flags.iso) {
            Some(action) => Err(m.permission_error(action, "operator", name.cell())),
            None => Ok((Operator { priority, kind, name }, module)),
        }
    };
    names.into_iter().map(define).collect()
}

pub(crate) fn expect_priority(m: &mut Machine, term: Cell) -> Result<u16> {
    let priority = u16::try_from(m.expect_int(term)?).ok().filter(|&it| it <= MAX_PRIORITY);
    priority.ok_or_else(|| m.domain_error("operator_priority", term))
}

pub(crate) fn expect_type(m: &mut Machine, term: Cell) -> Result<OpType> {
    let name = m.expect_atom(term)?;
    OpType::from_name(m.name(name)).ok_or_else(|| m.domain_error("operator_specifier", term))
}
