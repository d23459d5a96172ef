//! From source text to stored clauses.
//!
//! Rust reads and stores clauses. Whatever must run Prolog, such as a directive or a user's
//! expansion, is handed as a task to `prolog/system/consult.pl`, so there is never a nested run.

mod checkpoint;
mod clauses;
mod conditions;
mod consult;
mod context;
mod declarations;
mod directives;
pub(crate) mod expand;
pub(crate) mod image;
mod import;
mod inheritance;
mod input;
mod learning;
pub(crate) mod library;
mod sources;
mod texts;

use crate::machine::Builtin;
pub(crate) use checkpoint::Checkpoint;
#[cfg(feature = "cli")]
pub(crate) use directives::await_main_goal;
pub(crate) use directives::take_main_goal;
pub(crate) use learning::learn_from_forks;
pub(crate) use library::{autoload, boot};
pub(crate) use sources::{
    Source, abandon_loads, add_source, consult_goal, may_reload, reload_count,
};

pub(crate) const TABLES: &[&[Builtin]] = &[
    consult::BUILTINS,
    declarations::BUILTINS,
    directives::BUILTINS,
    expand::dcg::BUILTINS,
    expand::dots::BUILTINS,
    expand::expansion::BUILTINS,
    import::BUILTINS,
    inheritance::BUILTINS,
    library::BUILTINS,
    sources::BUILTINS,
];

/// The dynamic, multifile predicates through which programs take part in loading and printing.
pub(crate) const HOOKS: &[(&str, &str, usize)] = &[
    ("user", "term_expansion", 2),
    ("user", "goal_expansion", 2),
    ("user", "term_expansion", 4),
    ("user", "goal_expansion", 4),
    ("user", "exception", 3),
    ("user", "message_hook", 3),
    ("user", "portray", 1),
    ("user", "file_search_path", 2),
    ("user", "library_directory", 1),
    ("system", "term_expansion", 2),
    ("system", "goal_expansion", 2),
    ("system", "term_expansion", 4),
    ("system", "goal_expansion", 4),
    ("system", "$on_reload", 1),
    ("prolog", "message", 3),
    ("prolog", "error_message", 3),
    ("prolog", "residual_goals", 2),
];
