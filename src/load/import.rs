//! Modules: what each exports, and importing.

use std::num::NonZeroU32;

use hashbrown::{HashMap, HashSet};

use crate::compile::{Origin, PredId};
use crate::machine::{Builtin, Flow, Machine, State};
use crate::syntax::OpType;
use crate::term::{Atom, Cell, Functor, Result, Terms, known};

use super::diagnostic::Severity;
use super::terms::{
    general_head, indicator, indicator_or_head, members, show, show_predicate, unpack_named,
};
use super::{library, messages};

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
    Builtin::control("current_module", &["?Module"], "Module is a module that exists.", |m, a| {
        let names = all_modules(m);
        Ok(Flow::any_of(m, a[0], &names))
    }),
    Builtin::control(
        "module_property",
        &["?Module", "?Property"],
        "Property is one of class(C), file(F), exports(Indicators) and exported_operators(Ops).",
        module_property,
    ),
    Builtin::det("$import_library", &["+Name", "+Import"], "", |m, a| {
        let import = Import::parse(m, a[1])?;
        library::use_library(m, a[0], &import).map(|()| true)
    }),
];

#[derive(Clone, Copy)]
pub(super) struct Operator {
    pub(super) priority: u16,
    pub(super) kind: OpType,
    pub(super) name: Atom,
}

#[derive(Clone, Default)]
struct Module {
    file: Option<Atom>,
    exports: Vec<Functor>,
    exported: HashSet<Functor>,
    operators: Vec<Operator>,
}

/// The modules that have been declared. Their atoms are pinned.
#[derive(Clone, Default)]
struct Modules(HashMap<Atom, std::sync::Arc<Module>>);

impl State for Modules {
    fn fork(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }
}

fn module_mut(m: &mut Machine, name: Atom) -> &mut Module {
    m.atoms.pin(name);
    std::sync::Arc::make_mut(m.state::<Modules>().0.entry(name).or_default())
}

pub(super) fn file_of(m: &mut Machine, module: Atom) -> Option<Atom> {
    m.state::<Modules>().0.get(&module)?.file
}

pub(super) fn exports(m: &mut Machine, module: Atom) -> Vec<Functor> {
    m.state::<Modules>().0.get(&module).map(|it| it.exports.clone()).unwrap_or_default()
}

pub(super) fn is_exported(m: &mut Machine, module: Atom, functor: Functor) -> bool {
    m.state::<Modules>().0.get(&module).is_some_and(|it| it.exported.contains(&functor))
}

fn add_export(m: &mut Machine, module: Atom, functor: Functor) {
    m.atoms.pin(functor.name());
    let module = module_mut(m, module);
    if module.exported.insert(functor) {
        module.exports.push(functor);
    }
}

/// Starts a module afresh, and defines the operators that it exports.
pub(super) fn declare(m: &mut Machine, module: Atom, file: Atom, exports: Cell) -> Result<()> {
    *module_mut(m, module) = Module { file: Some(file), ..Module::default() };
    for item in m.expect_list(exports)? {
        if let Some(op) = unpack_named(m, item, "op") {
            for (operator, _) in operators(m, op, module)? {
                define(m, operator);
                module_mut(m, module).operators.push(operator);
            }
        } else {
            let (_, functor) = indicator(m, item, module)?;
            add_export(m, module, functor);
        }
    }
    Ok(())
}

/// What the arguments of `op/3` declare, each with the module that it is meant for.
pub(super) fn operators(
    m: &mut Machine,
    [priority, kind, names]: [Cell; 3],
    module: Atom,
) -> Result<Vec<(Operator, Atom)>> {
    let level = u16::try_from(m.expect_int(priority)?).ok().filter(|&it| it <= 1200);
    let priority = level.ok_or_else(|| m.domain_error("operator_priority", priority))?;
    let specifier = m.expect_atom(kind)?;
    let specifier = OpType::from_name(m.name(specifier));
    let kind = specifier.ok_or_else(|| m.domain_error("operator_specifier", kind))?;
    let mut operators = Vec::new();
    for (name, module) in members(m, names, module)? {
        let name = m.expect_atom(name)?;
        if let Some(action) = m.operators.refusal(name, priority, kind, m.flags.iso) {
            return Err(m.permission_error(action, "operator", name.cell()));
        }
        operators.push((Operator { priority, kind, name }, module));
    }
    Ok(operators)
}

pub(super) fn define(m: &mut Machine, Operator { priority, kind, name }: Operator) {
    m.atoms.pin(name);
    m.operators.define(priority, kind, name);
}

/// Which exports go where. Its atoms are pinned.
pub(super) struct Import {
    pub(super) into: Atom,
    /// Whether the exports that are not listed come too.
    takes_rest: bool,
    /// Each with its new name, or with none if it is left out.
    listed: Vec<(Functor, Option<Atom>)>,
    /// `None` stands for a variable in `op(_, _, Name)`.
    listed_operators: Vec<Option<Atom>>,
    reexport: bool,
}

impl Import {
    pub(super) fn all_into(into: Atom) -> Import {
        let (listed, listed_operators) = (Vec::new(), Vec::new());
        Import { into, takes_rest: true, listed, listed_operators, reexport: false }
    }

    /// Reads `import(Module, Imports, Reexport)`.
    pub(super) fn parse(m: &mut Machine, term: Cell) -> Result<Import> {
        let parts = unpack_named(m, term, "import");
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
        m.atoms.pin(into);
        let mut import = Import { reexport, ..Import::all_into(into) };
        let Some(imports) = imports.filter(|&it| m.atom_or_string(it) != Some("all")) else {
            return Ok(import);
        };
        let exceptions = unpack_named(m, imports, "except");
        import.takes_rest = exceptions.is_some();
        for item in m.expect_list(exceptions.map_or(imports, |[list]| list))? {
            if let Some([_, _, name]) = unpack_named(m, item, "op") {
                name.as_atom().into_iter().for_each(|name| m.atoms.pin(name));
                import.listed_operators.push(name.as_atom());
                continue;
            }
            let renaming = unpack_named(m, item, "as");
            let (_, functor) = indicator(m, renaming.map_or(item, |[old, _]| old), into)?;
            let name = match renaming {
                Some([_, new]) => Some(m.expect_atom(new)?),
                None => (!import.takes_rest).then_some(functor.name()),
            };
            name.into_iter().chain([functor.name()]).for_each(|name| m.atoms.pin(name));
            import.listed.push((functor, name));
        }
        Ok(import)
    }
}

pub(super) fn import(m: &mut Machine, from: Atom, import: &Import) -> Result<()> {
    let Some(module) = m.state::<Modules>().0.get(&from).cloned() else { return Ok(()) };
    let into = import.into;
    for &operator in &module.operators {
        let matches = |listed: &Option<Atom>| listed.is_none_or(|name| name == operator.name);
        if import.listed_operators.iter().any(matches) != import.takes_rest {
            define(m, operator);
            if import.reexport {
                module_mut(m, into).operators.push(operator);
            }
        }
    }
    let listed: HashSet<Functor> = import.listed.iter().map(|it| it.0).collect();
    let rest = module.exports.iter().filter(|it| import.takes_rest && !listed.contains(*it));
    let renamed = import.listed.iter().filter_map(|&(functor, name)| Some((functor, name?)));
    for (functor, name) in rest.map(|&it| (it, it.name())).chain(renamed) {
        let is_there = module.exported.contains(&functor)
            || m.program.is_library(from) && m.lookup(from, functor)?.is_some();
        if !is_there {
            let shown = show_predicate(m, known::USER, functor);
            let message = format!("module {} does not export {shown}", show(m, from.cell()));
            messages::report_here(m, Severity::Warning, message)?;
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
    let id = m.program.slot(module, functor);
    // `link` never imports an import, but a slot can become one after it was imported.
    const LONGEST_CHAIN: usize = 64;
    let chain = std::iter::successors(Some(id), |&id| m.program[id].imported());
    chain.take(LONGEST_CHAIN).last().unwrap_or(id)
}

/// Imports one predicate. A module's own definition wins, and a program's wins over a library's.
pub(super) fn link(m: &mut Machine, into: Atom, from: Atom, functor: Functor) -> Result<()> {
    let (new, old) = (target(m, from, functor), target(m, into, functor));
    let (new_home, old_home) = (m.program[new].module, m.program[old].module);
    let is_library = m.program.is_library(new_home);
    // A library may list a built-in, or another library's predicate, among its exports.
    if new == old || is_library && !m.program[new].is_defined() {
        return Ok(());
    }
    let is_taken =
        m.program[old].is_defined() && (old_home == into || !m.program.is_library(old_home));
    if !is_taken {
        m.program.import(into, new);
    } else if !is_library {
        let [shown, rival] = [new_home, old_home].map(|it| show_predicate(m, it, functor));
        let (severity, reason) = match old_home == into {
            true => (Severity::Warning, format!("{rival} is defined here")),
            false => (Severity::Error, format!("{rival} is imported already")),
        };
        messages::report_here(m, severity, format!("{shown} is not imported, because {reason}"))?;
    }
    Ok(())
}

/// Imports under another name, by a clause that passes the call on.
fn rename(m: &mut Machine, into: Atom, name: Atom, from: Atom, functor: Functor) -> Result<()> {
    m.ensure_cells(functor.arity())?;
    let goal = general_head(m, functor);
    let args = m.args(goal).to_vec();
    let head = m.callable(name, &args);
    let body = m.structure(known::COLON, &[from.cell(), goal]);
    let clause = m.structure(known::NECK, &[head, body]);
    let alias = m.claim(into, Functor::new(name, functor.arity()))?;
    m.program.erase_clauses(alias, |_| true);
    let original = target(m, from, functor);
    if let Some(meta) = m.program[original].meta().map(Box::from) {
        m.program.set_meta(alias, meta);
    }
    let file = file_of(m, from).unwrap_or(from);
    m.add_clause(clause, into, Origin { file, line: NonZeroU32::MIN, names: None }).map(drop)
}

fn all_modules(m: &mut Machine) -> Vec<Cell> {
    let mut names: HashSet<Atom> = m.state::<Modules>().0.keys().copied().collect();
    let defined = m.program.ids().map(|id| &m.program[id]).filter(|it| it.is_defined());
    names.extend(defined.map(|it| it.module));
    let mut names: Vec<Atom> = names.into_iter().collect();
    names.sort_by_key(|&name| m.name(name));
    names.into_iter().map(Atom::cell).collect()
}

fn module_property(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let wanted = m.var_or(a[0], |s, it| s.expect_atom(it))?;
    let mut pairs = Vec::new();
    for name in all_modules(m).into_iter().filter_map(Cell::as_atom) {
        if wanted.is_some_and(|it| it != name) {
            continue;
        }
        let module = m.state::<Modules>().0.get(&name).cloned().unwrap_or_default();
        let class = match name {
            _ if library::is_system_module(m, name) => "system",
            _ if m.program.is_library(name) => "library",
            _ => "user",
        };
        let exports: Vec<Cell> = module.exports.iter().map(|&it| m.indicator(it)).collect();
        let term = |it: &Operator| {
            let parts = [Cell::small(it.priority.into()), m.atom(it.kind.name()), it.name.cell()];
            m.compound("op", &parts)
        };
        let operators: Vec<Cell> = module.operators.iter().map(term).collect();
        let mut properties = vec![("class", m.atom(class)), ("exports", m.list(&exports))];
        properties.extend(module.file.map(|file| ("file", file.cell())));
        if !operators.is_empty() {
            properties.push(("exported_operators", m.list(&operators)));
        }
        for (key, value) in properties {
            let property = m.compound(key, &[value]);
            pairs.push(m.pair(name.cell(), property));
        }
    }
    let pattern = m.pair(a[0], a[1]);
    Ok(Flow::any_of(m, pattern, &pairs))
}
