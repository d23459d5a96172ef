//! Programs on their way in: consulting, modules, the bundled libraries, flags and messages;
//! and what shows a loaded program: listing, help and properties.
//!
//! Rust reads and stores clauses. Whatever must run Prolog, such as a directive or a user's
//! expansion, is handed as a task to `prolog/system/consult.pl`, so there is never a nested run.

#[cfg(test)]
mod argument_tests;
mod clauses;
mod consult;
mod dcg;
mod declarations;
mod describe;
mod diagnostic;
mod directives;
mod expansion;
mod files;
mod flags;
mod help;
mod index;
mod input;
mod library;
mod listing;
mod messages;
mod modules;
mod portray;
mod properties;
mod rules;
mod singletons;
mod suggest;
mod terms;
mod tracer;
mod undefined;

use crate::builtins;
use crate::machine::{Builtin, Machine};
use crate::term::Functor;
pub(crate) use declarations::Kind;
pub(crate) use describe::describe;
pub use diagnostic::Diagnostic;
pub(crate) use diagnostic::Severity;
pub(crate) use directives::take_main_goal;
pub(crate) use files::{Source, abandon_loads, consult_goal};
pub(crate) use flags::{let_programs_raise_memory_limit, set_flag};
pub(crate) use index::{is_system_export, library_exports, library_names};
pub(crate) use messages::{Messages, Progress, report};

const TABLES: &[&[Builtin]] = &[
    consult::BUILTINS,
    dcg::BUILTINS,
    declarations::BUILTINS,
    directives::BUILTINS,
    expansion::BUILTINS,
    files::BUILTINS,
    flags::BUILTINS,
    help::BUILTINS,
    listing::BUILTINS,
    messages::BUILTINS,
    modules::BUILTINS,
    properties::BUILTINS,
    rules::BUILTINS,
    tracer::BUILTINS,
    undefined::BUILTINS,
];

/// The dynamic, multifile predicates through which programs take part in loading and printing.
const HOOKS: &[(&str, &str, usize)] = &[
    ("user", "term_expansion", 2),
    ("user", "goal_expansion", 2),
    ("user", "message_hook", 3),
    ("user", "portray", 1),
    ("user", "file_search_path", 2),
    ("user", "library_directory", 1),
    ("system", "term_expansion", 2),
    ("system", "goal_expansion", 2),
    ("system", "$on_reload", 1),
    ("prolog", "message", 3),
    ("prolog", "error_message", 3),
];

/// A machine with every built-in, ready to load the libraries on first use.
pub(crate) fn boot(iso: bool) -> Machine {
    let mut m = Machine::new(iso, &[builtins::TABLES, TABLES].concat(), library::autoload);
    for &(module, name, arity) in HOOKS {
        let (module, name) = (m.atoms.permanent(module), m.atoms.permanent(name));
        if let Ok(hook) = m.claim(module, Functor::new(name, arity)) {
            m.program.set_dynamic(hook);
            m.program[hook].multifile = true;
        }
    }
    library::boot(&mut m);
    m
}

pub(crate) fn all_builtins() -> impl Iterator<Item = &'static Builtin> {
    builtins::TABLES.iter().chain(TABLES).copied().flatten()
}
