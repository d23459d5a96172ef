//! Built-ins on atoms, strings and characters.

mod char_types;
mod conversion;
mod joining;
mod subtext;

use crate::machine::Builtin;

pub(super) const TABLES: &[&[Builtin]] =
    &[char_types::BUILTINS, conversion::BUILTINS, joining::BUILTINS, subtext::BUILTINS];
