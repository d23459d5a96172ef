//! A clause as the database keeps it.

use std::hash::BuildHasher;
use std::num::NonZeroU32;

use crate::term::{Atom, Cell, Pinned, Stored, Tag, Terms, known};

/// Where a consulted clause was written.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) file: Pinned<Atom>,
    /// Its niche makes every clause 16 bytes smaller.
    pub(crate) line: NonZeroU32,
    /// Variable names in order of first occurrence, separated by spaces; `_` if anonymous.
    pub(crate) names: Option<Box<str>>,
}

#[derive(Debug)]
pub(crate) struct Clause {
    /// `Head :- Body`, or only the head of a fact.
    pub(crate) term: Stored,
    pub(crate) origin: Option<Origin>,
    head: Cell,
    /// A fact whose arguments are all atoms and small integers runs without being copied.
    pub(crate) is_flat_fact: bool,
}

impl Clause {
    pub(crate) fn new(term: Stored, origin: Option<Origin>) -> Clause {
        let head = term.unpack(term.root(), known::NECK).map_or(term.root(), |[head, _]| head);
        let is_flat_fact = head == term.root() && !term.args(head).iter().any(|it| it.is_pointer());
        Clause { term, origin, head, is_flat_fact }
    }

    #[inline(always)]
    pub(crate) fn head(&self) -> Cell {
        self.head
    }

    #[inline(always)]
    pub(crate) fn is_fact(&self) -> bool {
        self.head == self.term.root()
    }

    pub(crate) fn body(&self) -> Option<Cell> {
        (!self.is_fact()).then(|| self.term.arg(self.term.root(), 1))
    }

    pub(crate) fn bytes(&self) -> usize {
        let names = self.origin.as_ref().and_then(|origin| origin.names.as_ref());
        size_of::<Clause>() + self.term.bytes() + names.map_or(0, |names| names.len())
    }
}

/// What an index knows of a resolved term that is not a variable.
/// Terms with different keys cannot unify.
#[inline(always)]
pub(crate) fn index_key(terms: &impl Terms, term: Cell) -> Cell {
    if term.is(Tag::Struct) {
        terms.cell(term.index())
    } else if !term.is_pointer() {
        term
    } else if term.is(Tag::List) {
        known::CONS.cell()
    } else {
        term.with_index(hash_words(terms.blob(term)))
    }
}

#[inline(never)]
fn hash_words(words: &[Cell]) -> usize {
    const ENOUGH: usize = 64;
    let ends = (&words[..words.len().min(ENOUGH)], &words[words.len().saturating_sub(ENOUGH)..]);
    foldhash::fast::FixedState::default().hash_one(ends) as usize
}
