//! Loading the bundled libraries.
//!
//! A library may be needed in the middle of any call, so it is loaded here without running Prolog.
//! It is read with the default operators and flags, and no limit can stop it half way.
//!
//! A parent loads what its forks have needed, so from the first fork on a program must not be able to
//! tell whether a library is loaded. One then stays out of sight until the program imports it or adds
//! to it. One that adds to hooks cannot hide, so no parent learns it.

use super::clauses::{Definitions, Written, directive_of};
use super::declarations::{self, Kind};
use super::expand::dots;
use super::import::{self, Import};
use crate::builtins::{
    LIBRARY_TABLES, indicator, members, operator_definitions, path_text, set_prolog_flag,
};
use crate::compile::PredId;
use crate::database::bundled::{self, LIBRARIES, Library};
use crate::machine::{Builtin, Machine, Syntax};
use crate::report::{Diagnostic, Passage, Severity, ball_of, report, words};
use crate::syntax::{Read, read_clause};
use crate::term::{Atom, Cell, Flags, Functor, Result, Store, known};

pub(super) const BUILTINS: &[Builtin] =
    &[Builtin::det("$import_library", &["+Name", "+Import"], "", |m, a| {
        let import = Import::parse(m, a[1])?;
        use_library(m, a[0], &import, load_in_sight).map(|()| true)
    })];

const BOOT: Library =
    Library { name: "boot", module: "system", text: include_str!("../../prolog/system/boot.pl") };

pub(crate) fn boot(m: &mut Machine) {
    // `lists:member(X, L)` must mean the library's even before that is loaded.
    for library in LIBRARIES {
        let module = m.atoms.permanent(library.module);
        m.world.database.modules.reserve(module, library);
    }
    read_library(m, &BOOT, known::SYSTEM);
}

/// The machine's hook for a predicate that it cannot find.
pub(crate) fn autoload(m: &mut Machine, module: Atom, functor: Functor) -> Result<Option<PredId>> {
    Ok(offered(m, module, functor, |m, library| Some(load(m, library))))
}

/// A library's definition for a call in `module`. It gives up where `home_of` does.
pub(super) fn offered(
    m: &mut Machine,
    module: Atom,
    functor: Functor,
    home_of: fn(&mut Machine, &'static Library) -> Option<Atom>,
) -> Option<PredId> {
    let exports = bundled::exports(m.name(functor.name()), functor.arity());
    let own = m.world.database.modules.library(module).or_else(|| former_owner(m, module, functor));
    // Libraries count on each other, and those that count as built-ins are always there.
    let takes_any = m.flags.autoload || m.world.database.is_library(module);
    let offers = exports.iter().filter(|it| it.autoloads).map(|it| it.library());
    for library in own.into_iter().chain(offers.filter(|it| takes_any || it.is_system())) {
        let home = home_of(m, library)?;
        let id = m
            .world
            .database
            .find(home, functor)
            .map(|id| m.world.database[id].imported().unwrap_or(id));
        if let Some(id) = id.filter(|&id| m.world.database[id].is_defined()) {
            return Some(id);
        }
    }
    None
}

/// A library that has given up the name of its module still calls its attribute so. It answers for
/// that, unless the new module has attributes of its own.
fn former_owner(m: &Machine, module: Atom, hook: Functor) -> Option<&'static Library> {
    const HOOKS: [&str; 4] =
        ["attr_unify_hook", "attribute_goals", "attr_portray_hook", "project_attributes"];
    let name = HOOKS.into_iter().find(|&it| it == m.name(hook.name()))?;
    let library = LIBRARIES.iter().find(|it| it.module == m.name(module))?;
    let database = &m.world.database;
    let own = m.atoms.find(HOOKS[0]).and_then(|it| database.find(module, Functor::new(it, 2)));
    (library.has_clause_for(name) && own.is_none_or(|id| !database[id].is_defined()))
        .then_some(library)
}

/// `use_module(library(Name))` for a bundled library.
fn use_library(
    m: &mut Machine,
    name: Cell,
    import: &Import,
    load: fn(&mut Machine, &'static Library) -> Atom,
) -> Result<()> {
    let text = path_text(m, name)?;
    match Library::named(&text) {
        Some(library) => {
            let module = load(m, library);
            import::import(m, module, import)
        }
        None if bundled::is_built_in_library(&text) => Ok(()),
        None => {
            let culprit = m.compound("library", &[name]);
            Err(m.existence_error("source_sink", culprit))
        }
    }
}

/// Loads a library unless that has been done, and returns its module.
pub(super) fn load(m: &mut Machine, library: &'static Library) -> Atom {
    if let Some(module) = m.world.database.modules.home_of(library) {
        return module;
    }
    let mut module = m.atoms.permanent(library.module);
    if m.world.database.modules.library(*module).is_none() {
        module = m.spare_module(library);
    }
    m.world.database.modules.note_loaded(library, module);
    for (_, table) in LIBRARY_TABLES.iter().filter(|it| it.0 == library.name) {
        m.add_builtins(table);
    }
    let declared = m.world.database.modules.get(*module).cloned();
    let programs_rows = m.world.database.taken_rows_of(*module);
    // The hooks of the system's libraries serve only those libraries.
    if read_library(m, library, *module) && !library.is_system() {
        m.world.lessons.keep_libraries_private();
    } else {
        m.world.database.mark_bundled(*module, &programs_rows);
        match m.world.hides_libraries {
            true => m.world.database.modules.put_out_of_sight(*module, declared),
            false => m.world.database.modules.note_autoloaded(*module),
        }
        m.world.lessons.tell_of_library(library);
    }
    *module
}

pub(super) fn load_in_sight(m: &mut Machine, library: &'static Library) -> Atom {
    let module = load(m, library);
    m.world.database.modules.bring_into_sight(module);
    module
}

/// Returns whether it declares or adds to a predicate of another module.
fn read_library(m: &mut Machine, library: &Library, module: Atom) -> bool {
    let flags = std::mem::replace(&mut m.flags, Flags::new(false));
    let was_waived = std::mem::replace(&mut m.budget.is_waived, true);
    let has_hooks = read_clauses(m, library, module);
    m.flags = flags;
    m.budget.is_waived = was_waived;
    has_hooks
}

fn read_clauses(m: &mut Machine, library: &Library, module: Atom) -> bool {
    let name = format!("library({})", library.name);
    let file = m.atoms.permanent(&name);
    let mut rest = Passage { file: &name, text: library.text, line: 1, column: 0, before: "" };
    let mut definitions = Definitions::default();
    let (mut syntax, mut declares_hooks) = (None, false);
    // The error is the end of the text.
    while let Ok(used) = Store::scratch(m, |m| {
        let Syntax { operators, options } = syntax.get_or_insert_with(|| m.syntax_of(module));
        let (read, used) = read_clause(&mut m.store, operators, options, rest.text, true);
        let (outcome, span) = match &read {
            Read::Term(read) => {
                let written = Written { file, line: rest.line_at(read.span.start), variables: &[] };
                let directive = directive_of(m, read.term);
                syntax.take_if(|_| directive.is_some());
                declares_hooks |= directive.is_some_and(|it| declares_a_hook(m, it, module));
                let outcome = match directive {
                    Some(goal) => match m.unpack_named(goal, "module") {
                        Some([_, exports]) => import::declare(m, module, file, exports),
                        None => declare(m, goal, module),
                    },
                    None if read.has_dots => dots::expand_clause(m, read.term, module)
                        .and_then(|it| definitions.add(m, it, module, &written).map(drop)),
                    None => definitions.add(m, read.term, module, &written).map(drop),
                };
                (outcome, read.span.clone())
            }
            Read::Error(error) => (Err(m.syntax_error(error.cause)), error.span.clone()),
            Read::End | Read::NeedMore => (Ok(()), 0..0),
        };
        // Only a mistake in the library itself leads here, and a test loads them all.
        if let Err(Ok(ball)) = outcome.map_err(|thrown| ball_of(m, thrown)) {
            let diagnostic = Diagnostic::new(Severity::Error, words(m, ball));
            report(m, diagnostic.at(Some(rest.place(span))));
        }
        if matches!(read, Read::End | Read::NeedMore) { Err(()) } else { Ok(used) }
    }) {
        rest = Passage { line: rest.line_at(used), text: &rest.text[used..], ..rest };
    }
    declares_hooks || definitions.predicates().any(|id| m.world.database[id].module != module)
}

fn declares_a_hook(m: &mut Machine, directive: Cell, module: Atom) -> bool {
    let Some([specs]) = m.unpack_named(directive, "multifile") else { return false };
    let mut specs = members(m, specs, module).unwrap_or_default().into_iter();
    specs.any(|(spec, context)| indicator(m, spec, context).is_ok_and(|it| it.0 != module))
}

/// Carries out one of the directives that need no Prolog.
pub(super) fn declare(m: &mut Machine, goal: Cell, module: Atom) -> Result<()> {
    let (name, args) = m.name_and_args(goal).ok_or_else(|| m.expected("callable", goal))?;
    match (&*name, &args[..]) {
        ("use_module" | "reexport", [specs] | [specs, _]) => {
            let import = Import::new(m, module, args.get(1).copied(), &*name == "reexport")?;
            for (spec, _) in members(m, *specs, module)? {
                let library = m.unpack_named(spec, "library");
                let [library] = library.ok_or_else(|| m.domain_error("library", spec))?;
                let is_of_library = m.world.database.is_library(module);
                use_library(m, library, &import, if is_of_library { load } else { load_in_sight })?;
            }
            Ok(())
        }
        ("autoload_only" | "$iso" | "$feature", [_]) => Ok(()),
        ("op", &[priority, kind, names]) => {
            let operators = operator_definitions(m, [priority, kind, names], module)?;
            operators.into_iter().for_each(|(operator, home)| m.define_operator(home, operator));
            Ok(())
        }
        ("set_prolog_flag", &[flag, value]) => set_prolog_flag(m, module, flag, value),
        ("meta_predicate", &[heads]) => declarations::meta_predicate(m, heads, module),
        ("dynamic", &[specs]) => {
            let is_library = m.world.database.is_library(module);
            declarations::declare(
                m,
                specs,
                module,
                if is_library { Kind::Record } else { Kind::Dynamic },
            )
        }
        ("module_transparent", &[specs]) => {
            declarations::declare(m, specs, module, Kind::Transparent)
        }
        ("multifile", &[specs]) => declarations::declare(m, specs, module, Kind::Multifile),
        ("discontiguous", &[specs]) => declarations::declare(m, specs, module, Kind::Discontiguous),
        _ => Err(m.domain_error("declaration", goal)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::database::bundled::EXPORTS;
    use crate::report::Messages;

    #[test]
    fn every_library_loads_cleanly_and_matches_the_index() {
        let mut m = crate::api::machine(false);
        m.state::<Messages>().collect();
        for library in LIBRARIES {
            let module = load(&mut m, library);
            let indexed = EXPORTS.iter().filter(|it| it.library().name == library.name);
            let indexed: Vec<_> = indexed.map(|it| (it.name, it.arity)).collect();
            let exports = m.world.database.modules.exports(module);
            let names: Vec<_> = exports.iter().map(|it| (m.name(it.name()), it.arity())).collect();
            assert!(indexed.iter().all(|it| names.contains(it)), "{}", library.name);
            if !library.text.contains(":- reexport") {
                assert_eq!(indexed.len(), names.len(), "{}", library.name);
            }
            for functor in exports {
                let is_defined = m.lookup(module, functor).unwrap().is_some();
                assert!(is_defined, "{}: {}", library.name, m.name(functor.name()));
            }
        }
        let problems: Vec<_> =
            m.state::<Messages>().take().iter().map(|it| it.to_string()).collect();
        assert_eq!(problems, [""; 0]);
    }
}
