//! What reading takes, and what it gives.

use std::ops::Range;

use super::dialect::Dialect;
use crate::term::{Cell, Flags, Store, SyntaxFlags, Throw, known};

#[derive(Clone, Copy, Debug)]
pub(crate) struct ReadOptions {
    pub(crate) iso: bool,
    pub(crate) syntax: SyntaxFlags,
    /// `Name(a)` is read as `'Name'(a)`.
    pub(crate) variable_functors: bool,
    /// Whether to fill in `ReadTerm::subterms`.
    pub(crate) subterms: bool,
}

impl ReadOptions {
    /// For reading in `user`.
    pub(crate) fn new(flags: &Flags) -> ReadOptions {
        let Flags { iso, syntax, variable_functors, .. } = *flags;
        ReadOptions { iso, syntax, variable_functors, subterms: false }
    }

    pub(crate) fn dialect(&self) -> Dialect {
        let SyntaxFlags { character_escapes: escapes, natural_rationals, .. } = self.syntax;
        Dialect { iso: self.iso, escapes, natural_rationals }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) cell: Cell,
    pub(crate) occurrences: usize,
    /// The first occurrence.
    pub(crate) span: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct ReadTerm {
    pub(crate) term: Cell,
    /// The named variables, in order of first occurrence.
    pub(crate) variables: Vec<Variable>,
    /// From the first token to the last, without the full stop.
    pub(crate) span: Range<usize>,
    pub(crate) subterms: Vec<Subterm>,
    /// Whether it holds a `Dict.Function`.
    pub(crate) has_dots: bool,
}

impl ReadTerm {
    /// What `read/1` makes of the end of a text of this length.
    pub(crate) fn end_of_file(at: usize) -> ReadTerm {
        let term = known::END_OF_FILE.cell();
        ReadTerm {
            term,
            variables: Vec::new(),
            span: at..at,
            subterms: Vec::new(),
            has_dots: false,
        }
    }
}

/// Where a subterm lies. In a sequence of these, each follows its own subterms.
#[derive(Clone, Debug)]
pub(crate) struct Subterm {
    pub(crate) kind: SubtermKind,
    pub(crate) span: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) enum SubtermKind {
    Simple,
    Text,
    Braces,
    Parentheses,
    List {
        elements: usize,
        has_tail: bool,
    },
    Compound {
        name: Range<usize>,
        arity: usize,
    },
    /// The colon after this key. A dict has its tag, and then each key, colon and value.
    Colon(Cell),
    Dict {
        entries: usize,
    },
}

/// No limit stops a clause this short, so that a full engine can read the goal that empties it.
pub(super) const ALWAYS_READ: usize = 1 << 12;

/// Pays for a token, while the reader holds this many bytes outside the heap.
#[inline]
pub(super) fn pace(store: &Store, token: &Range<usize>, held: usize) -> Result<(), Throw> {
    if token.end < ALWAYS_READ { Ok(()) } else { store.pace(4 + token.len(), held) }
}
