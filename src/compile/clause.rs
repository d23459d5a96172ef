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
    /// Where the head's arguments lie. The head is copied first, and has at most 1,024.
    arguments: [u16; 2],
    /// A fact whose arguments are all atoms and small integers runs without being copied.
    pub(crate) is_flat_fact: bool,
    /// Whether its body, or its guard, starts by unifying a variable with something more.
    pub(crate) has_equations: bool,
}

impl Clause {
    #[inline(always)]
    pub(crate) fn new(term: Stored, origin: Option<Origin>) -> Clause {
        let head = term.unpack(term.root(), known::NECK).map_or(term.root(), |[head, _]| head);
        let is_flat_fact = head == term.root() && !term.args(head).iter().any(|it| it.is_pointer());
        let range = term.arg_range(head);
        let arguments = [range.start, range.end].map(|it| it as u16);
        let mut clause =
            Clause { term, origin, head, arguments, is_flat_fact, has_equations: false };
        clause.has_equations = !clause.is_fact() && clause.starts_with_equation();
        clause
    }

    #[inline(never)]
    fn starts_with_equation(&self) -> bool {
        self.equations().next().is_some()
    }

    /// The variable and the value of each `Variable = Value` that the body starts with.
    fn equations(&self) -> impl Iterator<Item = [Cell; 2]> {
        const MOST_GOALS: usize = 8;
        let term = &self.term;
        let guard = |body| term.unpack(body, known::RULE_ARROW).map_or(body, |[guard, _]| guard);
        let mut rest = self.body().map(guard);
        let goals = std::iter::from_fn(move || {
            let parts = term.unpack(rest?, known::COMMA);
            let goal = parts.map_or(rest?, |[first, _]| first);
            rest = parts.map(|[_, more]| more);
            term.unpack(goal, known::EQUAL)
        });
        let sides = goals.take(MOST_GOALS).filter(|[left, right]| left.is_var() != right.is_var());
        sides.map(|[left, right]| if left.is_var() { [left, right] } else { [right, left] })
    }

    /// The head as it is written, or with `is_call`, as a call must match it.
    #[inline(always)]
    pub(crate) fn pattern(&self, is_call: bool) -> Pattern<'_> {
        Pattern { clause: self, solves: is_call && self.has_equations }
    }

    #[inline(always)]
    pub(crate) fn head(&self) -> Cell {
        self.head
    }

    /// Not yet resolved.
    #[inline(always)]
    pub(crate) fn head_arguments(&self) -> &[Cell] {
        &self.term.cells()[self.arguments[0].into()..self.arguments[1].into()]
    }

    #[inline(always)]
    pub(crate) fn is_fact(&self) -> bool {
        self.head == self.term.root()
    }

    #[inline]
    pub(crate) fn body(&self) -> Option<Cell> {
        (!self.is_fact()).then(|| self.term.arg(self.term.root(), 1))
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        let names = self.origin.as_ref().and_then(|origin| origin.names.as_ref());
        size_of::<Clause>() + self.term.bytes() + names.map_or(0, |names| names.len())
    }
}

/// A clause's term, in which variables may stand for what the body first unifies them with. So
/// `p(X) :- X = a` is found as `p(a)` is, and a grammar rule by all the words that it starts with.
#[derive(Clone, Copy)]
pub(crate) struct Pattern<'a> {
    clause: &'a Clause,
    solves: bool,
}

impl Pattern<'_> {
    /// Not yet resolved.
    #[inline(always)]
    pub(crate) fn head_arguments(&self) -> &[Cell] {
        self.clause.head_arguments()
    }

    #[inline(never)]
    fn value_of(&self, variable: Cell) -> Cell {
        self.clause.equations().find(|it| it[0] == variable).map_or(variable, |it| it[1])
    }
}

impl Terms for Pattern<'_> {
    #[inline(always)]
    fn cells(&self) -> &[Cell] {
        self.clause.term.cells()
    }

    #[inline(always)]
    fn resolve(&self, cell: Cell) -> Cell {
        let cell = self.clause.term.resolve(cell);
        if self.solves && cell.is_var() { self.value_of(cell) } else { cell }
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
