//! The literals that a derivation has assumed, because their truth is undefined or not yet known.
//!
//! The running derivation lists them in a root of the heap. `Place` is the negation of a table
//! that is being filled, and `Place/Position` one of its conditional answers. Once described, or
//! if its table is complete, a literal is `\+ Call` or `Call-Instance`.

use super::answers::{Answer, Template};
use super::variant::{Flattener, load_pair};
use crate::term::{Cell, DELAYS, Result, Store, Stored, Terms, known};

pub(crate) enum Literal {
    Negation(usize),
    Answer(usize, usize),
    Undefined(Box<Stored>),
}

impl Literal {
    pub(crate) fn of(store: &mut Store, term: Cell) -> Literal {
        let natural = |it: Cell| it.as_small().and_then(|it| usize::try_from(it).ok());
        match (natural(term), store.unpack(term, known::SLASH).map(|it| it.map(natural))) {
            (Some(place), _) => Literal::Negation(place),
            (_, Some([Some(place), Some(position)])) => Literal::Answer(place, position),
            _ => Literal::Undefined(Box::new(store.save_plain(term))),
        }
    }

    pub(super) fn stored(&self) -> Option<&Stored> {
        if let Literal::Undefined(term) = self { Some(term) } else { None }
    }
}

/// One derivation of a conditional answer.
pub(crate) struct Condition {
    pub(super) position: usize,
    pub(super) literals: Box<[Literal]>,
}

impl Condition {
    /// Allows for what finding the model will need.
    pub(super) fn bytes(&self) -> usize {
        let terms: usize =
            self.literals.iter().filter_map(Literal::stored).map(Stored::bytes).sum();
        6 * size_of::<Condition>() + 3 * size_of_val(&*self.literals) + terms
    }
}

/// Newest first.
#[inline]
pub(crate) fn delays(store: &Store) -> Cell {
    store.resolve(store.cell(DELAYS))
}

#[inline]
pub(crate) fn set_delays(store: &mut Store, list: Cell) {
    if delays(store) != list {
        store.assign(DELAYS, list);
    }
}

pub(crate) fn delay(store: &mut Store, literal: Cell) {
    let older = delays(store);
    let list = store.cons(literal, older);
    set_delays(store, list);
}

pub(crate) fn negative_literal(store: &mut Store, call: &[Cell]) -> Cell {
    let call = load_pair(store, known::COLON, call);
    store.structure(known::NOT, &[call])
}

pub(crate) fn positive_literal(store: &mut Store, call: &[Cell], answer: Answer) -> Result<Cell> {
    let parts = [load_pair(store, known::COLON, call), instance(store, call, answer)?];
    Ok(store.structure(known::MINUS, &parts))
}

/// A copy of a call, as one of its answers binds it.
pub(super) fn instance(store: &mut Store, call: &[Cell], answer: Answer) -> Result<Cell> {
    let goal = load_pair(store, known::COLON, call);
    if !answer.block.is_empty() {
        let mut flat = Flattener::default();
        flat.append_arguments(store, goal)?;
        let variables = store.callable(known::ANSWER, &flat.variables);
        answer.unify(store, Template { variables, moded: Cell::NIL });
    }
    Ok(goal)
}
