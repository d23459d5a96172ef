//! Terms: cells, atoms, numbers, the heap, unification, standard order and error terms.
//!
//! Nothing here recurses over a term, and every walk ends on a cyclic one.

mod alarm;
mod atom;
pub(crate) mod big;
mod budget;
mod build;
mod cell;
mod cell_set;
mod error;
mod expect;
mod flags;
mod indexed;
pub(crate) mod known;
mod number;
mod order;
mod store;
mod stored;
mod unify;
mod view;
mod walk;

/// Whether bounds and compiled code are checked even where that costs time.
pub(crate) const CHECKED: bool = cfg!(any(debug_assertions, test, feature = "checked"));

pub(crate) use alarm::{ALARMS, After};
pub(crate) use atom::{Atom, AtomMarks, Atoms};
pub(crate) use budget::Budget;
pub(crate) use cell::{Cell, Functor, Tag};
pub(crate) use cell_set::CellSet;
pub(crate) use error::{Result, Stop, Throw};
pub(crate) use flags::{Flags, OccursCheck, Quotes, Unknown};
pub(crate) use indexed::IndexedText;
pub(crate) use number::Number;
pub(crate) use order::compare_numbers;
pub(crate) use store::{Store, TrailEntry, Unchecked};
pub(crate) use stored::Stored;
pub(crate) use view::{Shape, Terms};
pub(crate) use walk::{ListEnd, Revisits};
