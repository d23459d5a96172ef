//! The built-in predicates, one topic a file. Each is declared once, in its file's table.

mod attributes;
mod char_io;
mod char_types;
mod collections;
mod comparison;
mod console;
mod constraints;
mod control;
mod csv;
mod database;
mod dates;
mod files;
mod format;
mod globals;
mod hashing;
mod lambdas;
mod line_io;
mod lists;
mod numbers;
mod operators;
mod paths;
mod resources;
mod sinks;
mod solutions;
mod sorting;
pub(crate) mod stream_args;
mod stream_properties;
mod streams;
mod subtext;
mod system;
mod tabling;
pub(crate) mod term_io;
mod term_options;
mod term_output;
mod term_positions;
mod terms;
pub(crate) mod text_args;
mod text_conversion;
mod text_joining;
mod variables;
mod wildcards;

#[cfg(feature = "cli")]
pub(crate) use console::Console;

use crate::machine::Builtin;

pub(crate) const TABLES: &[&[Builtin]] = &[
    attributes::BUILTINS,
    char_io::BUILTINS,
    char_types::BUILTINS,
    collections::hash_table::BUILTINS,
    collections::priority_queue::BUILTINS,
    comparison::BUILTINS,
    constraints::BUILTINS,
    control::BUILTINS,
    csv::BUILTINS,
    database::BUILTINS,
    dates::BUILTINS,
    files::BUILTINS,
    format::BUILTINS,
    globals::BUILTINS,
    hashing::BUILTINS,
    line_io::BUILTINS,
    lambdas::BUILTINS,
    console::BUILTINS,
    lists::BUILTINS,
    numbers::BUILTINS,
    operators::BUILTINS,
    paths::BUILTINS,
    resources::BUILTINS,
    sinks::BUILTINS,
    solutions::BUILTINS,
    sorting::BUILTINS,
    stream_properties::BUILTINS,
    streams::BUILTINS,
    subtext::BUILTINS,
    system::BUILTINS,
    tabling::BUILTINS,
    term_io::BUILTINS,
    term_output::BUILTINS,
    terms::BUILTINS,
    text_conversion::BUILTINS,
    text_joining::BUILTINS,
    variables::BUILTINS,
    wildcards::BUILTINS,
];
