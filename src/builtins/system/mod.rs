//! Built-ins on files, processes, dates and flags.

mod dates;
mod files;
mod flag_table;
#[cfg(test)]
mod flag_tests;
pub(crate) mod flags;
mod moments;
mod paths;
mod processes;
mod wildcards;

use crate::machine::Builtin;
pub(crate) use flag_table::let_programs_raise_memory_limit;
#[cfg(test)]
pub(crate) use flag_table::{FLAGS, Flag};
pub(crate) use flags::{answer_depth, is_set_to, set_flag, set_prolog_flag};

pub(super) const TABLES: &[&[Builtin]] = &[
    dates::BUILTINS,
    files::BUILTINS,
    flags::BUILTINS,
    paths::BUILTINS,
    processes::BUILTINS,
    wildcards::BUILTINS,
];
