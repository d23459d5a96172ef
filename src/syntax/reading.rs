//! What reading takes, and what it gives.

use std::ops::Range;

use super::dialect::Dialect;
use crate::term::{Atom, Cell, Flags, Store, SyntaxFlags, Throw, known};

#[derive(Clone, Copy, Debug, PartialEq)]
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
    pub(crate) quotations: Vec<Quotation>,
}

/// A quasi quotation. The term has the variable `result` in its place.
#[derive(Clone, Debug)]
pub(crate) struct Quotation {
    pub(super) syntax: Cell,
    /// A list of codes.
    pub(super) text: Cell,
    pub(super) result: Cell,
    pub(super) span: Range<usize>,
}

impl ReadTerm {
    /// The list of `Name = Variable`.
    pub(crate) fn bindings(&self, store: &mut Store) -> Cell {
        let binding = |it: &Variable| {
            let name = store.atom(&it.name);
            store.structure(known::EQUAL, &[name, it.cell])
        };
        let bindings: Vec<Cell> = self.variables.iter().map(binding).collect();
        store.list(&bindings)
    }

    /// The list of `quasi_quotation(Syntax, Text, Bindings, Result)`.
    pub(crate) fn quotation_list(&self, store: &mut Store) -> Cell {
        let bindings = self.bindings(store);
        let term = |it: &Quotation| {
            store.compound("quasi_quotation", &[it.syntax, it.text, bindings, it.result])
        };
        let quotations: Vec<Cell> = self.quotations.iter().map(term).collect();
        store.list(&quotations)
    }

    /// The goal that completes the term by parsing its quasi quotations, if it has any.
    pub(crate) fn completion(&self, store: &mut Store, module: Atom) -> Option<Cell> {
        (!self.quotations.is_empty()).then(|| {
            let quotations = self.quotation_list(store);
            store.compound("$parse_quotations", &[quotations, module.cell()])
        })
    }

    /// Whether the term must be rewritten before it can run.
    pub(crate) fn needs_expansion(&self) -> bool {
        self.has_dots || !self.quotations.is_empty()
    }

    /// What runs `goal`, which is the term or a part of it, as a query.
    pub(crate) fn query(&self, store: &mut Store, goal: Cell) -> Cell {
        if !self.needs_expansion() {
            return goal;
        }
        let quotations = self.quotation_list(store);
        store.compound("$expanded_query", &[quotations, goal])
    }

    /// What `read/1` makes of the end of a text of this length.
    pub(crate) fn end_of_file(at: usize) -> ReadTerm {
        let term = known::END_OF_FILE.cell();
        ReadTerm {
            term,
            variables: Vec::new(),
            span: at..at,
            subterms: Vec::new(),
            has_dots: false,
            quotations: Vec::new(),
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
    Quotation {
        syntax: Cell,
        text: Range<usize>,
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
