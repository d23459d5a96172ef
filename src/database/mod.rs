//! The program: modules, predicates, clauses and their indexes, and the list of bundled libraries.
//!
//! Nothing here runs code or holds a function. Forks share all that they have not changed.

pub(crate) mod bundled;
mod change;
mod clauses;
mod facts;
mod history;
mod holders;
mod index;
mod layered;
mod locals;
mod module;
mod moving;
mod outline;
mod planning;
mod predicates;
mod revert;
mod rows;
pub(crate) mod rules;
mod transaction;

pub(crate) use change::Change;
pub(crate) use clauses::{Clauses, IndexOffer};
pub(crate) use index::{Chains, MOST_TO_SCAN, Wanted};
pub(crate) use layered::Items;
pub(crate) use locals::LocalClauses;
pub(crate) use module::Module;
pub(crate) use outline::hash_whole;
pub(crate) use predicates::{Database, Definition, Native, Predicate};
pub(crate) use rows::{ClauseId, End, Link, NONE, Row};
pub(crate) use transaction::HiddenChanges;
