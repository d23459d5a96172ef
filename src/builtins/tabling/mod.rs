//! The native half of tabling: the tables themselves. `prolog/system/tabling.pl` runs the clauses.

mod filling;
mod negation;
mod selection;

use crate::machine::Builtin;

pub(super) const TABLES: &[&[Builtin]] =
    &[filling::BUILTINS, negation::BUILTINS, selection::BUILTINS];
