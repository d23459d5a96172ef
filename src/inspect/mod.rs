//! What shows a loaded program: help, listing, properties, undefined calls and the tracer.

mod calls;
mod help;
mod listing;
mod modules;
mod portray;
mod properties;
mod tracer;
mod undefined;

use crate::machine::Builtin;

pub(crate) const TABLES: &[&[Builtin]] = &[
    calls::BUILTINS,
    help::BUILTINS,
    listing::BUILTINS,
    modules::BUILTINS,
    properties::BUILTINS,
    tracer::BUILTINS,
    undefined::BUILTINS,
];
