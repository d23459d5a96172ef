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
        "Like dynamic/1. The options multifile(true), discontiguous(true) and volatile(true) \
         declare those too.",
        dynamic_with_options,
    ),
    Builtin::det(
        "thread_local",
        &[":Indicators"],
        "Declares dynamic predicates of which each thread and each engine has its own clauses.",
        |m, a| run(m, a, Kind::Local),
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
    Builtin::det(
        "module_transparent",
        &[":Indicators"],
        "Declares predicates whose meta-calls are resolved in their caller's module. They are \
         interpreted then, so meta_predicate/1 is faster.",
        |m, a| run(m, a, Kind::Transparent),
    ),
    Builtin::det(
        "det",
        &[":Indicators"],
        "Declares predicates that raise a determinism_error if they fail or leave a choice point.",
        |m, a| run(m, a, Kind::Det),
    ),
    Builtin::det(
        "volatile",
        &[":Indicators"],
        "Declares dynamic predicates that a saved state leaves out.",
        |m, a| run(m, a, Kind::Volatile),
    ),
    Builtin::det("non_terminal", &[":Indicators"], NO_EFFECT, |m, a| run(m, a, Kind::Remark))
        .inert(),
];

const NO_EFFECT: &str = "A declaration that is accepted for compatibility.";

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Dynamic,
    /// Dynamic, as a library says it.
    Record,
    Volatile,
    Local,
    Multifile,
    Discontiguous,
    Transparent,
    Det,
    /// Whether tables follow its clauses.
    Watched(bool),
    Remark,
}

fn run(m: &mut Machine, a: &[Cell], kind: Kind) -> Result<bool> {
    declare(m, a[0], m.module(), kind).map(|()| true)
}

pub(super) fn declare(m: &mut Machine, specs: Cell, module: Atom, kind: Kind) -> Result<()> {
    let mut pending = vec![(specs, module, vec![kind])];
    while let Some((specs, module, mut kinds)) = pending.pop() {
        m.pace_walk(pending.len())?;
        let (spec, module) = match members(m, specs, module)?[..] {
            [only] => only,
            ref all => {
                pending
                    .extend(all.iter().rev().map(|&(spec, module)| (spec, module, kinds.clone())));
                continue;
            }
        };
        if let Some([specs, options]) = m.unpack_named(spec, "as") {
            for (option, _) in members(m, options, module)? {
                let implied = option_kind(m, option)?;
                kinds.extend((!kinds.contains(&implied)).then_some(implied));
            }
            pending.push((specs, module, kinds));
            continue;
        }
        let name = indicator(m, spec, module)?;
        for kind in kinds.into_iter().filter(|&it| it != Kind::Remark) {
            let id = definition(m, name)?;
            match kind {
                Kind::Dynamic => m.world.database.set_dynamic(id),
                Kind::Record => {
                    let database = &mut m.world.database;
                    database.set_dynamic(id);
                    database[id].volatile |= database.is_library(database[id].module);
                }
                Kind::Volatile => m.world.database[id].volatile = true,
                Kind::Local => {
                    let database = &mut m.world.database;
                    let is_read = database[id].store.as_ref().is_some_and(|it| it.is_being_read());
                    if is_read && !database.is_local(id) {
                        let error = m.permission_error("thread_local", "procedure", spec);
                        return Err(m.explained(error, "it is being called"));
                    }
                    database.set_local(id);
                }
                Kind::Multifile => m.world.database[id].multifile = true,
                Kind::Discontiguous | Kind::Remark => m.world.database[id].discontiguous = true,
                Kind::Transparent => m.world.database.redeclare(id, |it| it.transparent = true),
                Kind::Watched(is_on) => m.world.database[id].unwatched = !is_on,
                Kind::Det => m.world.database.redeclare(id, |it| it.det = true),
            }
        }
    }
    Ok(())
}

/// What an option of `dynamic` declares. The others are the default,
/// or matter only to kinds of tabling that say so themselves.
fn option_kind(m: &mut Machine, option: Cell) -> Result<Kind> {
    let functor = m.expect_callable(option)?;
    let kind = match (m.name(functor.name()), functor.arity()) {
        ("multifile", 0 | 1) => Kind::Multifile,
        ("discontiguous", 0 | 1) => Kind::Discontiguous,
        ("incremental", 0 | 1) => Kind::Watched(true),
        ("opaque", 0 | 1) => Kind::Watched(false),
        ("volatile", 0 | 1) => Kind::Volatile,
        ("monotonic" | "lazy", 0 | 1) => Kind::Remark,
        ("private" | "local", 0) => Kind::Local,
        ("thread", 1) if m.atom_or_string(m.arg(option, 0)) == Some("local") => {
            return Ok(Kind::Local);
        }
        ("shared", 0) | ("thread" | "abstract", 1) => return Ok(Kind::Remark),
        _ => return Err(m.domain_error("dynamic_option", option)),
    };
    let is_on = m.args(option).first().copied().map_or(Ok(true), |it| m.expect_bool(it))?;
    Ok(if is_on { kind } else { Kind::Remark })
}

fn dynamic_with_options(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.expect_list(a[1])?;
    let specs = m.compound("as", a);
    run(m, &[specs], Kind::Dynamic)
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
