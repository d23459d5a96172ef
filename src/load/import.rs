//! Declaring modules, and importing from them.

use std::num::NonZeroU32;

use hashbrown::HashSet;

use crate::builtins::{indicator, indicator_or_head, members, operator_definitions};
use crate::compile::{Origin, PredId};
use crate::machine::{Builtin, Machine};
use crate::report::{Severity, report_here, show, show_predicate};
use crate::term::{Atom, Cell, Functor, Pinned, Result, SyntaxFlags, Terms, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "export",
        &[":Indicators"],
        "Adds predicates to the exports of the module.",
        |m, a| {
            let module = m.module();
            for (item, module) in members(m, a[0], module)? {
                let (module, functor) = indicator_or_head(m, item, module)?;
                add_export(m, module, functor);
            }
            Ok(true)
        },
    ),
    Builtin::det(
        "import",
        &[":Indicator"],
        "Makes Module:Name/Arity visible in the calling module.",
        |m, a| {
            let into = m.module();
            let (from, functor) = indicator_or_head(m, a[0], into)?;
            link(m, into, from, functor).map(|()| true)
        },
    ),
];

fn add_export(m: &mut Machine, module: Atom, functor: Functor) {
    let functor = m.atoms.pin(functor);
    m.module_mut(module).export(functor);
}

/// Starts a module afresh, and defines the operators that it exports.
pub(super) fn declare(
    m: &mut Machine,
    module: Atom,
    file: Pinned<Atom>,
    exports: Cell,
) -> Result<()> {
    m.world.database.modules.forget(module);
    let syntax = SyntaxFlags::new(m.flags.iso);
    let declared = m.module_mut(module);
    (declared.file, declared.syntax) = (Some(file), Some(syntax));
    for item in m.expect_list(exports)? {
        if let Some(op) = m.unpack_named(item, "op") {
            for (operator, home) in operator_definitions(m, op, module)? {
                m.atoms.pin(operator.name);
                m.define_operator(home, operator);
                m.module_mut(module).exported_operators.push(operator);
            }
        } else {
            let (_, functor) = indicator(m, item, module)?;
            add_export(m, module, functor);
        }
    }
    Ok(())
}

/// Which exports go where.
pub(super) struct Import {
    pub(super) into: Pinned<Atom>,
    /// Whether the exports that are not listed come too.
    takes_rest: bool,
    /// Each with its new name, or with none if it is left out.
    listed: Vec<(Pinned<Functor>, Option<Pinned<Atom>>)>,
    /// `None` stands for a variable in `op(_, _, Name)`.
    listed_operators: Vec<Option<Pinned<Atom>>>,
    reexport: bool,
}

impl Import {
    pub(super) fn all_into(into: Pinned<Atom>) -> Import {
        let (listed, listed_operators) = (Vec::new(), Vec::new());
        Import { into, takes_rest: true, listed, listed_operators, reexport: false }
    }

    /// Reads `import(Module, Imports, Reexport)`.
    pub(super) fn parse(m: &mut Machine, term: Cell) -> Result<Import> {
        let parts = m.unpack_named(term, "import");
        let [into, imports, reexport] = parts.ok_or_else(|| m.expected("import", term))?;
        let (into, reexport) = (m.expect_atom(into)?, m.expect_bool(reexport)?);
        Import::new(m, into, Some(imports), reexport)
    }

    /// `imports` is `all`, a list or `except(List)`.
    pub(super) fn new(
        m: &mut Machine,
        into: Atom,
        imports: Option<Cell>,
        reexport: bool,
    ) -> Result<Import> {
        let mut import = Import { reexport, ..Import::all_into(m.atoms.pin(into)) };
        let Some(imports) = imports.filter(|&it| m.atom_or_string(it) != Some("all")) else {
            return Ok(import);
        };
        let exceptions = m.unpack_named(imports, "except");
        import.takes_rest = exceptions.is_some();
        for item in m.expect_list(exceptions.map_or(imports, |[list]| list))? {
            if let Some([_, _, name]) = m.unpack_named(item, "op") {
                import.listed_operators.push(name.as_atom().map(|name| m.atoms.pin(name)));
                continue;
            }
            let renaming = m.unpack_named(item, "as");
            let (_, functor) = indicator(m, renaming.map_or(item, |[old, _]| old), into)?;
            let name = match renaming {
                Some([_, new]) => Some(m.expect_atom(new)?),
                None => (!import.takes_rest).then_some(functor.name()),
            };
            import.listed.push((m.atoms.pin(functor), name.map(|name| m.atoms.pin(name))));
        }
        Ok(import)
    }
}

pub(super) fn import(m: &mut Machine, from: Atom, import: &Import) -> Result<()> {
    let Some(module) = m.world.database.modules.interface(from).cloned() else { return Ok(()) };
    let into = *import.into;
    for &operator in &module.exported_operators {
        let matches =
            |listed: &Option<Pinned<Atom>>| listed.is_none_or(|name| *name == operator.name);
        if import.listed_operators.iter().any(matches) != import.takes_rest {
            m.define_operator(into, operator);
            if import.reexport {
                m.module_mut(into).exported_operators.push(operator);
            }
        }
    }
    let listed: HashSet<Functor> = import.listed.iter().map(|it| *it.0).collect();
    let rest = module.exports().filter(|it| import.takes_rest && !listed.contains(it));
    let renamed = import.listed.iter().filter_map(|&(functor, name)| Some((*functor, *name?)));
    for (functor, name) in rest.map(|it| (it, it.name())).chain(renamed) {
        let is_there = module.is_exported(functor)
            || m.world.database.is_library(from) && m.lookup(from, functor)?.is_some();
        if !is_there {
            let shown = show_predicate(m, known::USER, functor);
            let message = format!("module {} does not export {shown}", show(m, from.cell()));
            report_here(m, Severity::Warning, message)?;
        }
        if name == functor.name() {
            link(m, into, from, functor)?;
        } else {
            rename(m, into, name, from, functor)?;
        }
        if import.reexport {
            add_export(m, into, Functor::new(name, functor.arity()));
        }
    }
    Ok(())
}

/// The predicate that a chain of imports leads to.
fn target(m: &mut Machine, module: Atom, functor: Functor) -> PredId {
    let id = m.world.database.slot(module, functor);
    // `link` never imports an import, but a slot can become one after it was imported.
    const LONGEST_CHAIN: usize = 64;
    let chain = std::iter::successors(Some(id), |&id| m.world.database[id].imported());
    chain.take(LONGEST_CHAIN).last().unwrap_or(id)
}

/// Imports one predicate. A module's own definition wins, and a program's wins over a library's.
pub(super) fn link(m: &mut Machine, into: Atom, from: Atom, functor: Functor) -> Result<()> {
    let (new, old) = (target(m, from, functor), target(m, into, functor));
    let (new_home, old_home) = (m.world.database[new].module, m.world.database[old].module);
    let is_library = m.world.database.is_library(new_home);
    // A library may list a built-in, or another library's predicate, among its exports.
    if new == old || is_library && !m.world.database[new].is_defined() {
        return Ok(());
    }
    let is_taken = m.world.database[old].is_defined()
        && (old_home == into || !m.world.database.is_library(old_home));
    if !is_taken {
        m.world.database.import(into, new);
    } else if !is_library {
        let [shown, rival] = [new_home, old_home].map(|it| show_predicate(m, it, functor));
        let (severity, reason) = match old_home == into {
            true => (Severity::Warning, format!("{rival} is defined here")),
            false => (Severity::Error, format!("{rival} is imported already")),
        };
        report_here(m, severity, format!("{shown} is not imported, because {reason}"))?;
    }
    Ok(())
}

/// Imports under another name, by a clause that passes the call on.
fn rename(m: &mut Machine, into: Atom, name: Atom, from: Atom, functor: Functor) -> Result<()> {
    m.ensure_cells(functor.arity())?;
    let goal = m.general_head(functor);
    let args = m.args(goal).to_vec();
    let head = m.callable(name, &args);
    let body = m.structure(known::COLON, &[from.cell(), goal]);
    let clause = m.structure(known::NECK, &[head, body]);
    let alias = m.change().claim(into, Functor::new(name, functor.arity()))?;
    m.world.database.erase_clauses(alias, |_| true);
    let original = target(m, from, functor);
    if let Some(meta) = m.world.database[original].meta().map(Box::from) {
        m.world.database.set_meta(alias, meta);
    }
    let file = m.world.database.modules.file_of(from).unwrap_or_else(|| m.atoms.pin(from));
    m.change()
        .add_clause(clause, into, Origin { file, line: NonZeroU32::MIN, names: None })
        .map(drop)
}
