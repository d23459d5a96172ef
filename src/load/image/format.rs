//! What the writer and the reader agree on.

use crate::compile::PredId;
use crate::load::HOOKS;
use crate::machine::Machine;

pub(crate) const SIGNATURE: &[u8] = b"caprolog state\n";
pub(super) const VERSION: u64 = 1;

pub(super) const END: u8 = 0;
pub(super) const PREDICATE: u8 = 1;
pub(super) const FACT: u8 = 2;
pub(super) const RULE: u8 = 3;
pub(super) const SINGLE_SIDED_RULE: u8 = 4;
pub(super) const ORIGIN: u8 = 5;
pub(super) const VARIABLE: u8 = 6;
pub(super) const AGAIN: u8 = 7;
pub(super) const ATOM: u8 = 8;
pub(super) const INTEGER: u8 = 9;
pub(super) const BIG_INTEGER: u8 = 10;
pub(super) const RATIONAL: u8 = 11;
pub(super) const FLOAT: u8 = 12;
pub(super) const STRING: u8 = 13;
pub(super) const COMPOUND: u8 = 14;

/// Sources and libraries add to the hooks, and their clauses are theirs to give again.
pub(super) fn is_hook(m: &Machine, id: PredId) -> bool {
    let row = &m.world.database[id];
    let name = (m.name(row.module), m.name(row.functor.name()), row.functor.arity());
    HOOKS.contains(&name) || name.0 == "prolog"
}

/// Whether it is a library's own. A program's predicate is not, even in a module of a library's name.
pub(super) fn is_internal(m: &Machine, id: PredId) -> bool {
    let row = &m.world.database[id];
    m.world.database.is_library(row.module) && (row.volatile || is_hook(m, id))
}
