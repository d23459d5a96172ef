//! Propagators as heap terms, and the queue that runs them to a fixed point.
//!
//! A propagator is `'$fd'(Kind, Status, Field...)`. Programs can reach these terms with
//! `get_attr/3`, so every read of one checks its shape.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::int::Int;
use crate::term::{Cell, Result, Store, Tag, Terms, Throw, known};

/// Why propagation stopped early.
pub(crate) enum Failure {
    Inconsistent,
    Thrown(Throw),
}

impl From<Throw> for Failure {
    fn from(throw: Throw) -> Failure {
        Failure::Thrown(throw)
    }
}

pub(crate) type Step<T = ()> = std::result::Result<T, Failure>;

pub(super) fn require(condition: bool) -> Step {
    if condition { Ok(()) } else { Err(Failure::Inconsistent) }
}

/// Whether a propagator has more to do when domains shrink further.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    Waiting,
    Entailed,
}

impl Progress {
    pub(super) fn entailed_if(condition: bool) -> Progress {
        if condition { Progress::Entailed } else { Progress::Waiting }
    }
}

/// An enum that is kept in a cell as its position.
macro_rules! cell_enum {
    ($(#[$meta:meta])* enum $name:ident { $($(#[$doc:meta])* $variant:ident),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum $name { $($(#[$doc])* $variant),* }

        impl $name {
            const ALL: &[$name] = &[$($name::$variant),*];

            pub(super) fn cell(self) -> Cell {
                Cell::count(self as usize)
            }

            #[inline]
            pub(super) fn from_cell(cell: Cell) -> Option<$name> {
                $name::ALL.get(usize::try_from(cell.as_small()?).ok()?).copied()
            }
        }
    };
}
pub(super) use cell_enum;

cell_enum! {
    enum Kind {
        Linear, Function, Connective, Member, AllDifferent, Element, Table, Compare, Apart, LexOrder,
        // These are slow, so they wait until the others have nothing left to do.
        AllDistinct, Cardinality, Circuit, Cumulative, Custom,
    }
}

const KIND: usize = 0;
const STATUS: usize = 1;
pub(super) const FIRST_FIELD: usize = 2;

const IDLE: Cell = Cell::count(0);
/// Not trailed: every solver leaves its propagators idle.
const QUEUED: Cell = Cell::count(1);
const SHOWN: Cell = Cell::count(2);

pub(super) type Cells = SmallVec<[Cell; 16]>;

/// A change to a variable. Each implies those after it. The number is its slot in the record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Event {
    Value = 1,
    Bounds = 2,
    Domain = 3,
}

#[derive(Clone)]
pub(super) struct Term {
    pub(super) coefficient: Int,
    pub(super) variable: Cell,
}

pub(crate) struct Solver<'s> {
    pub(crate) store: &'s mut Store,
    quick: VecDeque<Cell>,
    slow: VecDeque<Cell>,
    /// Terms from here on were made by this solver, so no choice point can return to them.
    pub(super) heap_at_start: usize,
    /// Scratch space for linear constraints.
    pub(super) terms: Vec<Term>,
}

/// Runs `change`, then all the propagation that follows. False if the constraints cannot hold.
pub(crate) fn solve(store: &mut Store, change: impl FnOnce(&mut Solver) -> Step) -> Result<bool> {
    let mut solver = Solver {
        heap_at_start: store.cells().len(),
        store,
        quick: VecDeque::new(),
        slow: VecDeque::new(),
        terms: Vec::new(),
    };
    let outcome = change(&mut solver).and_then(|()| solver.propagate());
    while solver.dequeue().is_some() {}
    match outcome {
        Ok(()) => Ok(true),
        Err(Failure::Inconsistent) => Ok(false),
        Err(Failure::Thrown(throw)) => Err(throw),
    }
}

impl Solver<'_> {
    fn propagate(&mut self) -> Step {
        while let Some(propagator) = self.dequeue() {
            let Some(kind) = self.kind(propagator) else { continue };
            self.store.count_inferences(1);
            self.store.pace(8, 0)?;
            let progress = match kind {
                Kind::Linear => self.run_linear(propagator),
                Kind::Function => self.run_function(propagator),
                Kind::Connective => self.run_connective(propagator),
                Kind::Member => self.run_member(propagator),
                Kind::AllDifferent => self.run_all_different(propagator),
                Kind::Element => self.run_element(propagator),
                Kind::Table => self.run_table(propagator),
                Kind::Compare => self.run_compare(propagator),
                Kind::Apart => self.run_apart(propagator),
                Kind::LexOrder => self.run_lex_order(propagator),
                Kind::AllDistinct => self.run_all_distinct(propagator),
                Kind::Cardinality => self.run_cardinality(propagator),
                Kind::Circuit => self.run_circuit(propagator),
                Kind::Cumulative => self.run_cumulative(propagator),
                Kind::Custom => Ok(self.run_custom(propagator)),
            }?;
            if progress == Progress::Entailed {
                self.retire(propagator);
            }
        }
        Ok(())
    }

    pub(super) fn propagator(&mut self, kind: Kind, fields: &[Cell]) -> Cell {
        let mut slots = Cells::from_slice(&[kind.cell(), IDLE]);
        slots.extend_from_slice(fields);
        self.array(&slots)
    }

    /// Makes and queues a propagator, to be run again at each `event` of a `watched` variable.
    pub(super) fn spawn(&mut self, kind: Kind, fields: &[Cell], watched: &[Cell], event: Event) {
        let propagator = self.propagator(kind, fields);
        for &variable in watched {
            self.watch(variable, event, propagator);
        }
        self.enqueue(propagator);
    }

    /// `None` once retired.
    #[inline]
    pub(super) fn kind(&self, propagator: Cell) -> Option<Kind> {
        Kind::from_cell(self.slot(propagator, KIND))
    }

    pub(super) fn retire(&mut self, propagator: Cell) {
        self.set_slot(propagator, KIND, Cell::NIL);
    }

    /// Whether this is the first time, until backtracking, that the propagator is shown.
    pub(super) fn mark_shown(&mut self, propagator: Cell) -> bool {
        let is_first = self.slot(propagator, STATUS) != SHOWN;
        self.set_slot(propagator, STATUS, SHOWN);
        is_first
    }

    #[inline]
    pub(super) fn enqueue(&mut self, propagator: Cell) {
        if let &[kind, status, ..] = self.slots(propagator)
            && (status == IDLE || status == SHOWN)
            && let Some(kind) = Kind::from_cell(kind)
        {
            self.store.assign_for_good(propagator.index() + 1 + STATUS, QUEUED);
            let is_slow = kind as usize >= Kind::AllDistinct as usize;
            if is_slow { &mut self.slow } else { &mut self.quick }.push_back(propagator);
        }
    }

    #[inline]
    fn dequeue(&mut self) -> Option<Cell> {
        let propagator = self.quick.pop_front().or_else(|| self.slow.pop_front())?;
        self.store.assign_for_good(propagator.index() + 1 + STATUS, IDLE);
        Some(propagator)
    }

    pub(super) fn array(&mut self, items: &[Cell]) -> Cell {
        self.store.structure(known::FD, items)
    }

    /// The arguments of a structure, not yet resolved.
    #[inline(always)]
    pub(super) fn slots(&self, term: Cell) -> &[Cell] {
        if term.is(Tag::Struct) { self.store.args(term) } else { &[] }
    }

    #[inline(always)]
    pub(super) fn slot(&self, term: Cell, position: usize) -> Cell {
        self.slots(term).get(position).map_or(Cell::NIL, |&cell| self.store.resolve(cell))
    }

    #[inline]
    pub(super) fn set_slot(&mut self, term: Cell, position: usize, value: Cell) {
        if position < self.slots(term).len() {
            self.store.assign(term.index() + 1 + position, value);
        }
    }

    #[inline(always)]
    pub(super) fn fields<const N: usize>(&self, propagator: Cell) -> [Cell; N] {
        std::array::from_fn(|position| self.slot(propagator, FIRST_FIELD + position))
    }

    /// The resolved items of an array. Reading them counts as work.
    pub(super) fn items(&mut self, array: Cell) -> Step<Cells> {
        self.store.pace(self.slots(array).len(), 0)?;
        Ok(self.slots(array).iter().map(|&item| self.store.resolve(item)).collect())
    }
}
