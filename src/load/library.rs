//! Loading the bundled libraries.
//!
//! A library may be needed in the middle of any call, so it is loaded here without running Prolog.
//! It is read with the default operators and flags, and no limit can stop it half way.

use hashbrown::HashMap;

use crate::compile::PredId;
use crate::machine::{Machine, State};
use crate::syntax::{Operators, Read, ReadOptions, read_clause};
use crate::term::{Atom, Cell, Flags, Functor, Result, known};

use super::clauses::{Definitions, Written};
use super::consult::{ball_of, directive_of};
use super::declarations::Kind;
use super::describe::words;
use super::diagnostic::{Diagnostic, Passage, Severity};
use super::index::{self, LIBRARIES, Library};
use super::modules::{self, Import};
use super::terms::{members, name_and_args, unpack_named};
use super::{declarations, files, flags, messages};

const BOOT: Library =
    Library { name: "boot", module: "system", text: include_str!("../../prolog/boot.pl") };

/// Its atoms are pinned.
#[derive(Clone, Default)]
struct Libraries {
    /// The module of each library that has been loaded, by the library's name.
    loaded: HashMap<&'static str, Atom>,
    /// The library that each module name is reserved for.
    owners: HashMap<Atom, &'static Library>,
    operators: Option<Operators>,
}

impl State for Libraries {
    fn fork(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }
}

pub(super) fn boot(m: &mut Machine) {
    // `lists:member(X, L)` must mean the library's even before that is loaded.
    for library in LIBRARIES {
        let module = m.atoms.permanent(library.module);
        reserve(m, module, library);
    }
    m.state::<Libraries>().operators = (!m.flags.iso).then(|| m.operators.clone());
    read_library(m, &BOOT, known::SYSTEM);
}

fn reserve(m: &mut Machine, module: Atom, library: &'static Library) {
    m.program.mark_library(module);
    m.state::<Libraries>().owners.insert(module, library);
}

/// Lets a program have a module of the same name as a library that is not in use.
pub(super) fn surrender_name(m: &mut Machine, module: Atom) {
    let libraries = m.state::<Libraries>();
    let owner = libraries.owners.get(&module).map(|it| it.name);
    if owner.is_some_and(|name| !libraries.loaded.contains_key(name)) {
        libraries.owners.remove(&module);
        m.program.unmark_library(module);
    }
}

pub(super) fn is_system_module(m: &mut Machine, module: Atom) -> bool {
    module == known::SYSTEM || library_of(m, module).is_some_and(Library::is_system)
}

pub(super) fn library_of(m: &mut Machine, module: Atom) -> Option<&'static Library> {
    m.state::<Libraries>().owners.get(&module).copied()
}

/// The machine's hook for a predicate that it cannot find.
pub(super) fn autoload(m: &mut Machine, module: Atom, functor: Functor) -> Result<Option<PredId>> {
    let exports = index::exports(m.name(functor.name()), functor.arity());
    let own = library_of(m, module);
    for library in
        own.into_iter().chain(exports.iter().filter(|it| it.autoloads).map(|it| it.library()))
    {
        let home = load(m, library);
        let id = m.program.find(home, functor).map(|id| m.program[id].imported().unwrap_or(id));
        if let Some(id) = id.filter(|&id| m.program[id].is_defined()) {
            return Ok(Some(id));
        }
    }
    Ok(None)
}

/// `use_module(library(Name))` for a bundled library.
pub(super) fn use_library(m: &mut Machine, name: Cell, import: &Import) -> Result<()> {
    let text = files::path_text(m, name)?;
    match Library::named(&text) {
        Some(library) => {
            let module = load(m, library);
            modules::import(m, module, import)
        }
        None if index::is_built_in_library(&text) => Ok(()),
        None => {
            let culprit = m.compound("library", &[name]);
            Err(m.existence_error("source_sink", culprit))
        }
    }
}

/// Loads a library unless that has been done, and returns its module.
pub(super) fn load(m: &mut Machine, library: &'static Library) -> Atom {
    if let Some(&module) = m.state::<Libraries>().loaded.get(library.name) {
        return module;
    }
    let mut module = m.atoms.permanent(library.module);
    if library_of(m, module).is_none() {
        module = m.atoms.permanent(&format!("library({})", library.name));
        reserve(m, module, library);
    }
    m.state::<Libraries>().loaded.insert(library.name, module);
    read_library(m, library, module);
    module
}

fn read_library(m: &mut Machine, library: &Library, module: Atom) {
    let (libraries, store) = m.state_and_store::<Libraries>();
    let defaults =
        libraries.operators.get_or_insert_with(|| Operators::new(&mut store.atoms, false));
    let defaults = defaults.clone();
    let operators = std::mem::replace(&mut m.operators, defaults);
    let flags = std::mem::replace(&mut m.flags, Flags::new(false));
    let was_waived = std::mem::replace(&mut m.budget.is_waived, true);
    read_clauses(m, library, module);
    (m.operators, m.flags) = (operators, flags);
    m.budget.is_waived = was_waived;
}

fn read_clauses(m: &mut Machine, library: &Library, module: Atom) {
    let name = format!("library({})", library.name);
    let (file, top) = (m.atoms.permanent(&name), m.heap.len());
    let mut rest = Passage { file: &name, text: library.text, line: 1, column: 0, before: "" };
    let mut definitions = Definitions::default();
    loop {
        let options = ReadOptions::new(&m.flags);
        let (read, used) = read_clause(&mut m.store, &m.operators, &options, rest.text, true);
        let (outcome, span) = match &read {
            Read::Term(read) => {
                let written = Written { file, line: rest.line_at(read.span.start), variables: &[] };
                let outcome = match directive_of(m, read.term) {
                    Some(goal) => match unpack_named(m, goal, "module") {
                        Some([_, exports]) => modules::declare(m, module, file, exports),
                        None => declare(m, goal, module),
                    },
                    None => definitions.add(m, read.term, module, &written).map(drop),
                };
                (outcome, read.span.clone())
            }
            Read::Error(error) => (Err(m.syntax_error(error.cause)), error.span.clone()),
            Read::End | Read::NeedMore => (definitions.seal(m), 0..0),
        };
        // Only a mistake in the library itself leads here, and a test loads them all.
        if let Err(Ok(ball)) = outcome.map_err(|thrown| ball_of(m, thrown)) {
            let diagnostic = Diagnostic::new(Severity::Error, words(m, ball));
            messages::report(m, diagnostic.at(Some(rest.place(span))));
        }
        m.heap.truncate(top);
        if matches!(read, Read::End | Read::NeedMore) {
            return;
        }
        rest = Passage { line: rest.line_at(used), text: &rest.text[used..], ..rest };
    }
}

/// Carries out one of the directives that need no Prolog.
pub(super) fn declare(m: &mut Machine, goal: Cell, module: Atom) -> Result<()> {
    let (name, args) = name_and_args(m, goal).ok_or_else(|| m.expected("callable", goal))?;
    match (&*name, &args[..]) {
        ("use_module" | "reexport", [specs] | [specs, _]) => {
            let import = Import::new(m, module, args.get(1).copied(), &*name == "reexport")?;
            for (spec, _) in members(m, *specs, module)? {
                let library = unpack_named(m, spec, "library");
                let [library] = library.ok_or_else(|| m.domain_error("library", spec))?;
                use_library(m, library, &import)?;
            }
            Ok(())
        }
        ("autoload_only", [_]) => Ok(()),
        ("op", &[priority, kind, names]) => {
            let operators = modules::operators(m, [priority, kind, names], module)?;
            operators.into_iter().for_each(|(operator, _)| modules::define(m, operator));
            Ok(())
        }
        ("set_prolog_flag", &[flag, value]) => flags::set(m, flag, value),
        ("meta_predicate", &[heads]) => declarations::meta_predicate(m, heads, module),
        ("dynamic", &[specs]) => declarations::declare(m, specs, module, Kind::Dynamic),
        ("multifile", &[specs]) => declarations::declare(m, specs, module, Kind::Multifile),
        ("discontiguous", &[specs]) => declarations::declare(m, specs, module, Kind::Discontiguous),
        _ => Err(m.domain_error("declaration", goal)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::load::Messages;
    use crate::load::index::EXPORTS;

    #[test]
    fn every_library_loads_cleanly_and_matches_the_index() {
        let mut m = crate::load::boot(false);
        m.state::<Messages>().collect();
        for library in LIBRARIES {
            let module = load(&mut m, library);
            let indexed = EXPORTS.iter().filter(|it| it.library().name == library.name);
            let indexed: Vec<_> = indexed.map(|it| (it.name, it.arity)).collect();
            let exports = modules::exports(&mut m, module);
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
