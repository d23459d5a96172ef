//! Declarations about predicates: `dynamic`, `multifile`, `meta_predicate` and their kin.

use super::clauses::definition;
use crate::builtins::{indicator, members};
use crate::machine::{Builtin, Machine};
use crate::term::{Atom, Cell, Result, Terms};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "dynamic",
        &[":Indicators"],
        "Declares predicates whose clauses may change while the program runs.",
        |m, a| run(m, a, Kind::Dynamic),
    ),
    Builtin::det(
        "dynamic",
        &[":Indicators", "+Options"],
        "Like dynamic/1. The options multifile(true) and discontiguous(true) declare those too.",
        dynamic_with_options,
    ),
    Builtin::det(
        "thread_local",
        &[":Indicators"],
        "The same as dynamic/1, since there is one thread.",
        |m, a| run(m, a, Kind::Dynamic),
    ),
    Builtin::det(
        "multifile",
        &[":Indicators"],
        "Declares predicates whose clauses come from several files.",
        |m, a| run(m, a, Kind::Multifile),
    ),
    Builtin::det(
        "discontiguous",
        &[":Indicators"],
        "Declares predicates whose clauses need not stand together.",
        |m, a| run(m, a, Kind::Discontiguous),
    ),
    Builtin::det(
        "meta_predicate",
        &[":Heads"],
        "Declares which arguments belong to the caller's module: those marked 0 to 9, :, ^ or //.",
        |m, a| meta_predicate(m, a[0], m.module()).map(|()| true),
    ),
    Builtin::det("public", &[":Indicators"], NO_EFFECT, |m, a| run(m, a, Kind::Remark)).inert(),
    Builtin::det("module_transparent", &[":Indicators"], NO_EFFECT, |m, a| run(m, a, Kind::Remark))
        .inert(),
    Builtin::det("volatile", &[":Indicators"], NO_EFFECT, |m, a| run(m, a, Kind::Remark)).inert(),
    Builtin::det("non_terminal", &[":Indicators"], NO_EFFECT, |m, a| run(m, a, Kind::Remark))
        .inert(),
    Builtin::det("det", &[":Indicators"], NO_EFFECT, |m, a| run(m, a, Kind::Remark)).inert(),
];

const NO_EFFECT: &str = "A declaration that is accepted for compatibility.";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Dynamic,
    Multifile,
    Discontiguous,
    Remark,
}

fn run(m: &mut Machine, a: &[Cell], kind: Kind) -> Result<bool> {
    declare(m, a[0], m.module(), kind).map(|()| true)
}

pub(super) fn declare(m: &mut Machine, specs: Cell, module: Atom, kind: Kind) -> Result<()> {
    let mut pending = members(m, specs, module)?;
    pending.reverse();
    while let Some((spec, module)) = pending.pop() {
        m.pace_walk(pending.len())?;
        if let Some([specs, _options]) = m.unpack_named(spec, "as") {
            pending.extend(members(m, specs, module)?.into_iter().rev());
            continue;
        }
        let name = indicator(m, spec, module)?;
        if kind == Kind::Remark {
            continue;
        }
        let id = definition(m, name)?;
        match kind {
            Kind::Dynamic => m.world.database.set_dynamic(id),
            Kind::Multifile => m.world.database[id].multifile = true,
            Kind::Discontiguous | Kind::Remark => m.world.database[id].discontiguous = true,
        }
    }
    Ok(())
}

fn dynamic_with_options(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    for option in m.expect_list(a[1])? {
        for (name, kind) in [("multifile", Kind::Multifile), ("discontiguous", Kind::Discontiguous)]
        {
            if let Some([value]) = m.unpack_named(option, name)
                && m.expect_bool(value)?
            {
                run(m, a, kind)?;
            }
        }
    }
    run(m, a, Kind::Dynamic)
}

pub(super) fn meta_predicate(m: &mut Machine, heads: Cell, module: Atom) -> Result<()> {
    for (head, module) in members(m, heads, module)? {
        let functor = m.expect_callable(head)?;
        let specs: Box<[Cell]> = m.args(head).iter().map(|&it| m.resolve(it)).collect();
        for &spec in &specs {
            let is_valid = match m.expect_nonvar(spec)?.as_atom() {
                Some(atom) => {
                    m.atoms.pin(atom);
                    matches!(
                        m.name(atom),
                        ":" | "^" | "//" | "+" | "-" | "?" | "*" | "@" | "++" | "--"
                    )
                }
                None => matches!(spec.as_small(), Some(0..=9)),
            };
            if !is_valid {
                return Err(m.domain_error("meta_argument_specifier", spec));
            }
        }
        let id = m.change().claim(module, functor)?;
        m.world.database.set_meta(id, specs);
    }
    Ok(())
}
