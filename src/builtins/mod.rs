//! The predicates written in Rust, a folder a topic. Each is declared once, in its file's table.

pub(crate) mod args;
mod collections;
mod constraints;
mod control;
mod database;
pub(crate) mod events;
mod io;
mod measures;
mod rules;
mod scripts;
pub(crate) mod system;
mod tabling;
mod tasks;
mod terms;
mod text;
mod transactions;

use crate::machine::Builtin;
pub(crate) use args::{indicator, indicator_or_head, members, operator_definitions, path_text};
#[cfg(feature = "cli")]
pub(crate) use io::{Console, Keys};
pub(crate) use io::{LONG_TEXT, read_buffered, read_from, subterm_positions};
#[cfg(test)]
pub(crate) use system::{FLAGS, Flag};
pub(crate) use system::{
    answer_depth, is_set_to, let_programs_raise_memory_limit, set_flag, set_prolog_flag,
};

pub(crate) const TOPICS: &[&[&[Builtin]]] = &[
    collections::TABLES,
    control::TABLES,
    events::TABLES,
    io::TABLES,
    system::TABLES,
    terms::TABLES,
    text::TABLES,
    tabling::TABLES,
    &[constraints::BUILTINS, database::BUILTINS, measures::BUILTINS, transactions::BUILTINS],
];

/// Built-ins that come with the library of that name, and so cost nothing at start-up. Their names
/// start with `$`, and the library wraps them. Several libraries may name one table.
pub(crate) const LIBRARY_TABLES: &[(&str, &[Builtin])] = &[
    ("chr", rules::DEFINING),
    #[cfg(feature = "scripting")]
    ("crypto", scripts::digests::BUILTINS),
    ("http/html_write", scripts::escapes::BUILTINS),
    ("json", io::json::BUILTINS),
    #[cfg(feature = "scripting")]
    ("md5", scripts::digests::BUILTINS),
    #[cfg(feature = "scripting")]
    ("pcre", scripts::regex::BUILTINS),
    ("process", scripts::children::BUILTINS),
    ("prolog_coverage", measures::coverage::BUILTINS),
    ("prolog_profile", measures::profile::BUILTINS),
    ("rules", rules::DEFINING),
    ("rules", rules::RUNNING),
    ("sgml", scripts::escapes::BUILTINS),
    #[cfg(feature = "scripting")]
    ("sgml", scripts::markup::BUILTINS),
    ("sgml_write", scripts::escapes::BUILTINS),
    #[cfg(feature = "scripting")]
    ("sha", scripts::digests::BUILTINS),
    ("system/engines", tasks::engines::BUILTINS),
    ("system/threads", tasks::mutexes::BUILTINS),
    ("system/threads", tasks::queues::BUILTINS),
    ("system/threads", tasks::threads::BUILTINS),
    ("thread", tasks::cores::BUILTINS),
];
