//! Built-ins on streams, and the reading and writing of terms.

mod char_io;
mod console;
mod csv;
mod encodings;
mod format;
pub(super) mod json;
mod line_io;
mod operators;
mod read;
mod sinks;
mod stream_properties;
mod streams;
mod term_positions;
mod write;

use crate::machine::Builtin;
#[cfg(feature = "cli")]
pub(crate) use console::{Console, Keys};
pub(crate) use read::{LONG_TEXT, read_buffered, read_from};
pub(crate) use sinks::Sink;
pub(crate) use term_positions::subterm_positions;

pub(super) const TABLES: &[&[Builtin]] = &[
    char_io::BUILTINS,
    console::BUILTINS,
    csv::BUILTINS,
    encodings::BUILTINS,
    format::BUILTINS,
    line_io::BUILTINS,
    operators::BUILTINS,
    read::BUILTINS,
    sinks::BUILTINS,
    stream_properties::BUILTINS,
    streams::BUILTINS,
    write::BUILTINS,
];
