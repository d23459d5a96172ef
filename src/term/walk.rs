//! Walks over one term: lists, variables and cycles.

use std::hash::Hash;
use std::ops::ControlFlow;

use hashbrown::{HashMap, HashSet};
use smallvec::{SmallVec, smallvec};

use super::budget::LONG_WORK;
use super::{Cell, Store, Tag, Terms};

/// Lets a walk skip compounds that it has met before, at no cost while the walk is short.
/// That ends it on a cyclic term, and keeps it polynomial on one with shared subterms.
pub(crate) struct Revisits<K> {
    free_steps: usize,
    /// The free steps that follow once the walk has counted as long work.
    later_steps: usize,
    seen: Option<HashSet<K>>,
}

impl<K: Hash + Eq> Revisits<K> {
    /// A walk over a tree cannot take more steps than there are cells.
    #[inline]
    pub(crate) fn new(terms: &impl Terms) -> Revisits<K> {
        let steps = terms.cells().len().min(1 << 22);
        let free_steps = steps.min(LONG_WORK);
        Revisits { free_steps, later_steps: steps - free_steps, seen: None }
    }

    /// May answer `false` for a repeat, but only finitely often.
    #[inline(always)]
    pub(crate) fn repeats(&mut self, store: &Store, key: K) -> bool {
        if self.free_steps > 0 {
            self.free_steps -= 1;
            return false;
        }
        self.remember(store, key)
    }

    #[cold]
    fn remember(&mut self, store: &Store, key: K) -> bool {
        store.request_attention();
        if self.later_steps > 0 {
            self.free_steps = std::mem::take(&mut self.later_steps);
            return false;
        }
        !self.seen.get_or_insert_default().insert(key)
    }
}

/// How a chain of list cells ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ListEnd {
    Nil,
    Var(Cell),
    /// Any other term, or a list cell if the list is cyclic.
    Other(Cell),
}

impl Store {
    /// Counts list cells, noticing a cycle by Brent's method.
    pub(crate) fn skip_list(&self, list: Cell) -> (usize, ListEnd) {
        let mut rest = self.resolve(list);
        let (mut length, mut landmark) = (0usize, rest);
        while rest.is(Tag::List) {
            rest = self.resolve(self.heap[rest.index() + 1]);
            length += 1;
            if rest == landmark {
                break;
            }
            if length.is_power_of_two() {
                landmark = rest;
            }
        }
        self.charge(length);
        let end = match rest {
            Cell::NIL => ListEnd::Nil,
            _ if rest.is_var() => ListEnd::Var(rest),
            _ => ListEnd::Other(rest),
        };
        (length, end)
    }

    /// The resolved elements of a list, and how it ends.
    pub(crate) fn list_items(&self, list: Cell) -> (Vec<Cell>, ListEnd) {
        let (length, end) = self.skip_list(list);
        let mut rest = self.resolve(list);
        let next = |_| {
            let item = self.arg(rest, 0);
            rest = self.arg(rest, 1);
            item
        };
        ((0..length).map(next).collect(), end)
    }

    /// Visits the unbound variables from left to right, some perhaps more than once.
    pub(crate) fn visit_variables(
        &self,
        term: Cell,
        mut visit: impl FnMut(Cell) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut revisits = Revisits::new(self);
        let mut pending: SmallVec<[&[Cell]; 8]> = smallvec![std::slice::from_ref(&term)];
        while let Some(mut siblings) = pending.pop() {
            while let [first, rest @ ..] = siblings {
                let term = self.resolve(*first);
                siblings = rest;
                if term.is_var() {
                    visit(term)?;
                } else if term.is_compound() && !revisits.repeats(self, term) {
                    if !rest.is_empty() {
                        pending.push(rest);
                    }
                    siblings = self.args(term);
                }
            }
        }
        ControlFlow::Continue(())
    }

    pub(crate) fn is_ground(&self, term: Cell) -> bool {
        self.visit_variables(term, |_| ControlFlow::Break(())).is_continue()
    }

    pub(crate) fn occurs_in(&self, variable: Cell, term: Cell) -> bool {
        let check = |found| {
            if found == variable { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        self.visit_variables(term, check).is_break()
    }

    /// The distinct variables of a term, from left to right.
    pub(crate) fn variables(&self, term: Cell) -> Vec<Cell> {
        const FEW: usize = 16;
        let (mut found, mut later) = (Vec::new(), HashSet::new());
        let _ = self.visit_variables(term, |variable| {
            let few = &found[..found.len().min(FEW)];
            if !few.contains(&variable) && (found.len() < FEW || later.insert(variable)) {
                found.push(variable);
            }
            ControlFlow::Continue(())
        });
        found
    }

    pub(crate) fn is_cyclic(&self, term: Cell) -> bool {
        !self.cycle_entries(term).is_empty()
    }

    /// The compounds that a depth-first walk meets again inside themselves.
    /// Naming these is enough to write the term finitely.
    pub(crate) fn cycle_entries(&self, term: Cell) -> Vec<Cell> {
        #[derive(PartialEq)]
        enum Visit {
            Open,
            Reentered,
            Closed,
        }
        let term = self.resolve(term);
        if !term.is_compound() || self.is_small_tree(term) {
            return Vec::new();
        }
        self.request_attention();
        let mut entries = Vec::new();
        let mut visits: HashMap<Cell, Visit> = HashMap::from([(term, Visit::Open)]);
        let mut path = vec![(term, self.arg_range(term))];
        while let Some((parent, args)) = path.last_mut() {
            let Some(at) = args.next() else {
                visits.insert(*parent, Visit::Closed);
                path.pop();
                continue;
            };
            let child = self.resolve(self.heap[at]);
            if !child.is_compound() {
                continue;
            }
            match visits.get_mut(&child) {
                None => {
                    visits.insert(child, Visit::Open);
                    path.push((child, self.arg_range(child)));
                }
                Some(visit) if *visit == Visit::Open => {
                    *visit = Visit::Reentered;
                    entries.push(child);
                }
                Some(_) => {}
            }
        }
        entries
    }

    /// Whether a walk that remembers nothing ends within as many steps as there are cells.
    fn is_small_tree(&self, term: Cell) -> bool {
        let mut steps = self.heap.len();
        let mut pending: SmallVec<[Cell; 16]> = smallvec![term];
        while let Some(term) = pending.pop() {
            let args = self.args(term);
            let Some(left) = steps.checked_sub(args.len()) else { return false };
            steps = left;
            let resolved = args.iter().rev().map(|&arg| self.resolve(arg));
            pending.extend(resolved.filter(|arg| arg.is_compound()));
        }
        self.charge(self.heap.len() - steps);
        true
    }
}
