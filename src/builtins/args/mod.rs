//! Accessors for the arguments of built-ins, beyond those of `term`. They raise the errors.

mod children;
mod dicts;
mod operators;
mod options;
mod paths;
mod predicates;
mod streams;
mod text;

pub(crate) use operators::{expect_priority, expect_type, operator_definitions};
pub(crate) use options::{TermOption, module_option, term_options};
pub(crate) use paths::{LONGEST_NAME, path_text};
pub(crate) use predicates::{indicator, indicator_or_head, members};
pub(crate) use streams::{Purpose, optional_stream};
pub(crate) use text::{Text, TextKind, char_from_code, unify_atom};
