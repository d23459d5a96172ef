//! Built-ins that inspect, build, compare and change terms.

mod attributes;
mod comparison;
mod dicts;
mod globals;
mod hashing;
mod lists;
mod numbers;
mod sorting;
mod structure;
mod variables;

use crate::machine::Builtin;

pub(super) const TABLES: &[&[Builtin]] = &[
    attributes::BUILTINS,
    comparison::BUILTINS,
    dicts::BUILTINS,
    globals::BUILTINS,
    hashing::BUILTINS,
    lists::BUILTINS,
    numbers::BUILTINS,
    sorting::BUILTINS,
    structure::BUILTINS,
    variables::BUILTINS,
];
