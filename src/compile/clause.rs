//! A clause as the database keeps it.

use std::hash::BuildHasher;
use std::num::NonZeroU32;

use smallvec::SmallVec;
use triomphe::ThinArc;

use crate::term::{Atom, Cell, Pinned, Store, Stored, Tag, Terms, known};

/// Where a consulted clause was written.
#[derive(Clone, Debug)]
pub(crate) struct Origin {
    pub(crate) file: Pinned<Atom>,
    pub(crate) line: NonZeroU32,
    /// Variable names in order of first occurrence, separated by spaces; `_` if anonymous.
    pub(crate) names: Option<Box<str>>,
}

/// `Head :- Body`, or only the head of a fact, and then its origin. Clones share the one allocation.
#[derive(Clone, Debug)]
pub(crate) struct Clause(ThinArc<Header, Cell>);

#[derive(Debug)]
struct Header {
    /// How many cells the origin takes: one for the file and the line, and the rest for the names.
    origin_cells: u32,
    arity: u16,
    /// The head is copied first, so its arguments lie near the start.
    first_argument: u8,
    kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    FlatFact,
    Fact,
    Rule,
    RuleWithEquations,
}

impl Terms for Clause {
    #[inline(always)]
    fn cells(&self) -> &[Cell] {
        &self.0.slice[..self.0.slice.len() - self.header().origin_cells as usize]
    }

    #[inline(always)]
    fn cell(&self, index: usize) -> Cell {
        self.0.slice[index]
    }
}

/// The variable and the value of each `Variable = Value` that a body starts with.
fn equations(term: &impl Terms, body: Option<Cell>) -> impl Iterator<Item = [Cell; 2]> {
    const MOST_GOALS: usize = 8;
    let guard = |body| term.unpack(body, known::RULE_ARROW).map_or(body, |[guard, _]| guard);
    let mut rest = body.map(guard);
    let goals = std::iter::from_fn(move || {
        let parts = term.unpack(rest?, known::COMMA);
        let goal = parts.map_or(rest?, |[first, _]| first);
        rest = parts.map(|[_, more]| more);
        term.unpack(goal, known::EQUAL)
    });
    let sides = goals.take(MOST_GOALS).filter(|[left, right]| left.is_var() != right.is_var());
    sides.map(|[left, right]| if left.is_var() { [left, right] } else { [right, left] })
}

impl Clause {
    pub(crate) fn new(term: Stored, origin: Option<Origin>) -> Clause {
        let (head, kind) = match term.unpack(term.root(), known::NECK) {
            Some([head, body]) if equations(&term, Some(body)).next().is_some() => {
                (head, Kind::RuleWithEquations)
            }
            Some([head, _]) => (head, Kind::Rule),
            None if term.args(term.root()).iter().any(|it| it.is_pointer()) => {
                (term.root(), Kind::Fact)
            }
            None => (term.root(), Kind::FlatFact),
        };
        let range = term.arg_range(head);
        let (first_argument, arity) = (range.start as u8, range.len() as u16);
        let header = Header { origin_cells: 0, arity, first_argument, kind };
        let Some(Origin { file, line, names }) = origin else {
            return Clause(ThinArc::from_header_and_slice(header, term.cells()));
        };
        let mut cells = SmallVec::<[Cell; 64]>::from_slice(term.cells());
        cells.push(Cell::from_bits(u64::from(file.number()) << 32 | u64::from(line.get())));
        for part in names.as_deref().unwrap_or_default().as_bytes().chunks(size_of::<Cell>()) {
            let mut bytes = [b' '; size_of::<Cell>()];
            bytes[..part.len()].copy_from_slice(part);
            cells.push(bytemuck::cast(bytes));
        }
        let origin_cells = (cells.len() - term.cells().len()) as u32;
        Clause(ThinArc::from_header_and_slice(Header { origin_cells, ..header }, &cells))
    }

    #[inline(always)]
    fn header(&self) -> &Header {
        &self.0.header.header
    }

    /// The file that it was consulted from.
    #[inline]
    pub(crate) fn file(&self) -> Option<Pinned<Atom>> {
        let place = self.0.slice.get(self.cells().len())?;
        Some(Pinned::numbered((place.bits() >> 32) as u32))
    }

    pub(crate) fn origin(&self) -> Option<Origin> {
        let (place, names) = self.0.slice[self.cells().len()..].split_first()?;
        let names = str::from_utf8(bytemuck::cast_slice(names)).ok().filter(|it| !it.is_empty());
        let (file, line) = (self.file()?, NonZeroU32::new(place.bits() as u32)?);
        Some(Origin { file, line, names: names.map(|it| it.trim_end().into()) })
    }

    /// Copies the term onto the heap.
    #[inline]
    pub(crate) fn load(&self, store: &mut Store) -> Cell {
        let root = self.root();
        if root.is_pointer() { root.shifted(store.load_block(self.cells())) } else { root }
    }

    /// A fact whose arguments are all atoms and small integers runs without being copied.
    #[inline(always)]
    pub(crate) fn is_flat_fact(&self) -> bool {
        self.header().kind == Kind::FlatFact
    }

    /// Whether its body, or its guard, starts by unifying a variable with something more.
    #[inline(always)]
    pub(crate) fn has_equations(&self) -> bool {
        self.header().kind == Kind::RuleWithEquations
    }

    /// The head as it is written, or with `is_call`, as a call must match it.
    #[inline(always)]
    pub(crate) fn pattern(&self, is_call: bool) -> Pattern<'_> {
        Pattern { clause: self, solves: is_call && self.has_equations() }
    }

    #[inline(always)]
    fn root(&self) -> Cell {
        self.0.slice[0]
    }

    #[inline(always)]
    pub(crate) fn head(&self) -> Cell {
        if self.is_fact() { self.root() } else { self.arg(self.root(), 0) }
    }

    /// Not yet resolved.
    #[inline(always)]
    pub(crate) fn head_arguments(&self) -> &[Cell] {
        let first = usize::from(self.header().first_argument);
        &self.0.slice[first..first + usize::from(self.header().arity)]
    }

    #[inline(always)]
    pub(crate) fn is_fact(&self) -> bool {
        matches!(self.header().kind, Kind::FlatFact | Kind::Fact)
    }

    #[inline]
    pub(crate) fn body(&self) -> Option<Cell> {
        (!self.is_fact()).then(|| self.arg(self.root(), 1))
    }

    #[inline]
    pub(crate) fn bytes(&self) -> usize {
        /// The count of owners, the length, and what an allocator adds.
        const OVERHEAD: usize = 24;
        OVERHEAD + size_of::<Header>() + size_of_val(&self.0.slice)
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
        equations(self.clause, self.clause.body())
            .find(|it| it[0] == variable)
            .map_or(variable, |it| it[1])
    }
}

impl Terms for Pattern<'_> {
    #[inline(always)]
    fn cells(&self) -> &[Cell] {
        self.clause.cells()
    }

    #[inline(always)]
    fn resolve(&self, cell: Cell) -> Cell {
        let cell = self.clause.resolve(cell);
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
