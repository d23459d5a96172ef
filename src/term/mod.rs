//! Terms: cells, atoms, numbers, the heap, unification, standard order and error terms.
//!
//! Nothing here recurses over a term, and every walk ends on a cyclic one.

mod alarm;
mod atoms;
pub(crate) mod big;
mod budget;
mod build;
mod cell;
mod cell_set;
mod dict;
mod error;
mod events;
mod expect;
mod flags;
mod goal;
mod heap;
mod indexed;
pub(crate) mod known;
mod landmarks;
mod limbs;
mod number;
mod objects;
mod order;
mod portable;
mod slice;
mod store;
mod stored;
mod unify;
mod view;
mod walk;

/// Whether bounds and compiled code are checked even where that costs time.
pub(crate) const CHECKED: bool = cfg!(any(debug_assertions, test, feature = "checked"));

pub(crate) use alarm::{After, Alarms};
pub(crate) use atoms::{AtomMarks, Atoms, Pinned, handle_name};
pub(crate) use budget::Budget;
pub(crate) use budget::Watch;
pub(crate) use cell::{Atom, Cell, Functor, Tag, clamped};
pub(crate) use cell_set::CellSet;
pub(crate) use dict::{Dict, Entry};
pub(crate) use error::{Result, Stop, Throw};
pub(crate) use events::{Due, Events};
pub(crate) use flags::{Flags, OccursCheck, Quotes, Reaction, SyntaxFlags, Unknown};
pub(crate) use goal::Goal;
pub(crate) use heap::TrailEntry;
pub(crate) use heap::{Heap, ROOTS};
pub(crate) use indexed::IndexedText;
pub(crate) use number::Number;
pub(crate) use objects::OBJECT;
pub(crate) use order::compare_numbers;
pub(crate) use portable::Portable;
pub(crate) use slice::{Slice, Wait};
pub(crate) use store::Unchecked;
pub(crate) use store::{ATTRIBUTED, DELAYS, UNDO_COUNT};
pub(crate) use stored::Stored;
pub(crate) use view::{Shape, Terms};
pub(crate) use walk::{ListEnd, Revisits};

/// All that terms are made of. The files of this folder each give it their methods.
pub(crate) struct Store {
    heap: Heap,
    pub(crate) budget: Budget,
    pub(crate) atoms: Atoms,
    pub(crate) objects: objects::Objects,
    pub(crate) flags: Flags,
    pub(crate) random: fastrand::Rng,
    /// Whether the program chose the seed, so that a fork must draw the same numbers.
    pub(crate) is_seeded: bool,
    /// Scratch space for the walks over two terms.
    pairs: Vec<(Cell, Cell)>,
    /// Scratch space for copying.
    moved: Vec<TrailEntry>,
    block: Vec<Cell>,
}
