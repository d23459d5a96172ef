//! Terms: cells, atoms, numbers, the heap, unification, standard order and error terms.
//!
//! Nothing here recurses over a term, and every walk ends on a cyclic one.

mod alarm;
mod atom;
mod budget;
mod build;
mod cell;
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

pub(crate) use alarm::{ALARMS, After};
pub(crate) use atom::{Atom, AtomMarks, Atoms};
pub(crate) use budget::Budget;
pub(crate) use cell::{Cell, Functor, Tag};
pub(crate) use error::{Result, Stop, Throw};
pub(crate) use flags::{Flags, OccursCheck, Quotes, Unknown};
pub(crate) use indexed::IndexedText;
pub(crate) use number::Number;
pub(crate) use order::compare_numbers;
pub(crate) use store::{Store, TrailEntry};
pub(crate) use stored::Stored;
pub(crate) use view::{Shape, Terms};
pub(crate) use walk::{ListEnd, Revisits};
