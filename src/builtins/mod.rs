//! The built-in predicates, one topic a file. Each is declared once, in its file's table.

mod attributes;
mod char_types;
mod comparison;
mod control;
mod database;
mod globals;
mod hashing;
mod lists;
mod numbers;
mod resources;
mod solutions;
mod sorting;
mod subtext;
mod terms;
pub(crate) mod text_args;
mod text_conversion;
mod text_joining;
mod variables;

use crate::machine::Builtin;

pub(crate) const TABLES: &[&[Builtin]] = &[
    attributes::BUILTINS,
    char_types::BUILTINS,
    comparison::BUILTINS,
    control::BUILTINS,
    database::BUILTINS,
    globals::BUILTINS,
    hashing::BUILTINS,
    lists::BUILTINS,
    numbers::BUILTINS,
    resources::BUILTINS,
    solutions::BUILTINS,
    sorting::BUILTINS,
    subtext::BUILTINS,
    terms::BUILTINS,
    text_conversion::BUILTINS,
    text_joining::BUILTINS,
    variables::BUILTINS,
];
