//! What is known of the machine at one point of one path through the code.

use cranelift_codegen::ir::{Block, Value};
use smallvec::SmallVec;

use super::clif::Address;
use crate::compile::{Pc, PredId, Reg};
use crate::native::hints::{BOUND, Tags, VARIABLES, tags};
use crate::term::{Cell, Functor};

/// A word of the machine. The frames that a path makes are told apart by their depth.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Word {
    // These three are written only when control leaves.
    Register(Reg),
    Frame,
    Continuation,
    // These are copies of what is in memory, or worked out from it.
    Slot(i32, u16),
    Parent(i32),
    Return(i32),
    FrameAddress(i32),
    HeapStart,
    ChoiceCount,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Held {
    pub(super) word: Word,
    pub(super) value: Value,
    /// Whether memory lacks it.
    pub(super) is_dirty: bool,
}

/// A cell, and what is known of it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Term {
    pub(super) value: Value,
    /// Those that it may have.
    pub(super) tags: Tags,
    /// If so, a variable is known to be unbound.
    pub(super) is_resolved: bool,
    pub(super) constant: Option<Cell>,
    pub(super) functor: Option<Functor>,
    /// Where it points.
    pub(super) address: Option<Address>,
    pub(super) float: Option<Value>,
    /// For a variable that is newer than every choice point: the checkpoint that it was made under.
    pub(super) young: Option<Option<Block>>,
    /// For a variable: that it is known to be no argument of a compound.
    pub(super) is_alone: bool,
    /// For a cut barrier: the number of choice points.
    pub(super) level: Option<Value>,
}

impl Term {
    pub(super) fn unknown(value: Value) -> Term {
        Term { is_resolved: false, ..Term::tagged(value, BOUND | VARIABLES) }
    }

    pub(super) fn tagged(value: Value, tags: Tags) -> Term {
        let (constant, functor, address, float, young, is_alone, level) = Default::default();
        let is_resolved = true;
        Term { value, tags, is_resolved, constant, functor, address, float, young, is_alone, level }
    }

    pub(super) fn constant(value: Value, cell: Cell) -> Term {
        Term { constant: Some(cell), ..Term::tagged(value, tags(cell.tag())) }
    }

    pub(super) fn is_within(&self, tags: Tags) -> bool {
        self.tags & !tags == 0
    }

    pub(super) fn is_unbound(&self) -> bool {
        self.is_resolved && self.is_within(VARIABLES)
    }
}

/// The top of the heap is `base + used`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Top {
    pub(super) base: Value,
    pub(super) used: i64,
    /// How many cells from the base on are known to fit.
    pub(super) room: i64,
    /// The base as an address, and as a variable.
    pub(super) forms: Option<(Value, Value)>,
}

impl Top {
    pub(super) fn at(base: Value) -> Top {
        Top { base, used: 0, room: 0, forms: None }
    }
}

/// What must be written to memory for the interpreter to go on at an instruction, or to backtrack.
#[derive(Clone)]
pub(super) struct Snapshot {
    pub(super) pc: Option<Pc>,
    pub(super) dirty: Vec<Held>,
    pub(super) top: (Value, i64),
}

/// An earlier instruction at which the interpreter can take over, since all that has been done
/// after it can be undone or may be done again.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Checkpoint {
    /// It undoes the bindings, and then goes to `root`.
    pub(super) block: Block,
    pub(super) root: Block,
    pub(super) bindings: u8,
    /// Whether a frame has been left since, which a new one would overwrite.
    pub(super) has_left_frame: bool,
}

/// A pending `Try`.
#[derive(Clone, PartialEq)]
pub(super) struct Trial {
    pub(super) id: usize,
    /// `None` once the machine has been told of it.
    pub(super) unwritten: Option<Unwritten>,
}

/// A `Try` that only the code knows of. Its bindings are not on the trail.
#[derive(Clone, PartialEq)]
pub(super) struct Unwritten {
    /// It undoes the bindings, and then goes to the alternative.
    pub(super) failure: Block,
    pub(super) bound: SmallVec<[Value; 4]>,
    pub(super) top: (Value, i64),
}

/// The choice point that is being retried, while it is still on the stack.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Retried {
    pub(super) address: Value,
    pub(super) count: Value,
    pub(super) saved: usize,
}

#[derive(Clone)]
pub(super) struct State {
    pub(super) words: Vec<Held>,
    /// What values stand for. The term may be another value: what a variable is bound to.
    pub(super) facts: Vec<(Value, Term)>,
    pub(super) depth: i32,
    pub(super) fuel: Value,
    pub(super) has_fuel: bool,
    pub(super) top: Top,
    pub(super) checkpoint: Option<Checkpoint>,
    pub(super) trial: Option<Trial>,
    pub(super) retried: Option<Retried>,
    /// The rows whose entries are known to be what they were when this was compiled.
    pub(super) verified: SmallVec<[PredId; 4]>,
}

impl State {
    /// All else is in memory.
    pub(super) fn new(fuel: Value, top: Value, depth: i32) -> State {
        let (words, facts, checkpoint, trial, retried, verified) = Default::default();
        let (top, has_fuel) = (Top::at(top), false);
        State { words, facts, depth, fuel, has_fuel, top, checkpoint, trial, retried, verified }
    }

    pub(super) fn held(&self, word: Word) -> Option<Held> {
        self.words.iter().copied().find(|it| it.word == word)
    }

    pub(super) fn hold(&mut self, word: Word, value: Value, is_dirty: bool) {
        match self.words.iter_mut().find(|it| it.word == word) {
            Some(held) if held.value == value => {}
            Some(held) => *held = Held { word, value, is_dirty },
            None => self.words.push(Held { word, value, is_dirty }),
        }
    }

    /// Has the words that hold a bound variable hold its value.
    pub(super) fn bypass(&mut self, variable: Value, value: Value) {
        self.words.iter_mut().filter(|it| it.value == variable).for_each(|it| it.value = value);
    }

    pub(super) fn term(&self, value: Value) -> Term {
        self.facts.iter().find(|it| it.0 == value).map_or(Term::unknown(value), |it| it.1)
    }

    /// Has all that stood for `value` stand for the term.
    pub(super) fn learn_of(&mut self, value: Value, term: Term) -> Term {
        let is_about = |it: &&mut (Value, Term)| it.1.value == value || it.1.value == term.value;
        self.facts.iter_mut().filter(is_about).for_each(|it| it.1 = term);
        for value in [value, term.value] {
            if self.facts.iter().all(|it| it.0 != value) {
                self.facts.push((value, term));
            }
        }
        term
    }

    pub(super) fn learn(&mut self, term: Term) -> Term {
        self.learn_of(term.value, term)
    }

    /// The variables that `may_be_bound` accepts are no longer known to be unbound.
    pub(super) fn doubt_variables(&mut self, may_be_bound: impl Fn(&Term) -> bool) {
        for (_, term) in &mut self.facts {
            if term.is_unbound() && may_be_bound(term) {
                *term = Term::unknown(term.value);
            }
        }
    }

    /// For when a choice point becomes newer than all variables.
    pub(super) fn age_variables(&mut self) {
        self.facts.iter_mut().for_each(|it| it.1.young = None);
    }

    pub(super) fn unwritten(&mut self) -> Option<&mut Unwritten> {
        self.trial.as_mut()?.unwritten.as_mut()
    }

    /// Whether the interpreter could not go on from here, so that the checkpoint must be kept.
    pub(super) fn is_private(&self) -> bool {
        self.retried.is_some() || self.trial.as_ref().is_some_and(|it| it.unwritten.is_some())
    }

    pub(super) fn can_merge(&self, other: &State) -> bool {
        (&self.trial, self.retried, self.depth) == (&other.trial, other.retried, other.depth)
            && (!self.is_private() || self.checkpoint == other.checkpoint)
    }
}
