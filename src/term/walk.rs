//! Walks over one term: lists, variables and cycles.

use std::hash::Hash;

use hashbrown::HashSet;
use smallvec::{SmallVec, smallvec};

use super::{Cell, CellSet, Store, Tag, Terms};

/// Cells that a walk passes between two payments. A shorter walk is part of the cost of a call.
pub(super) const SHORT_WALK: usize = 1 << 9;

/// Pays for a walk, and tells when it has passed more cells than a tree could have.
struct Odometer {
    until_payment: usize,
    tree_cells: usize,
}

impl Odometer {
    #[inline(always)]
    fn new(terms: &impl Terms) -> Odometer {
        Odometer { until_payment: SHORT_WALK, tree_cells: terms.cells().len().min(1 << 24) }
    }

    #[inline(always)]
    fn is_far_after(&mut self, store: &Store, cells: usize) -> bool {
        if self.until_payment > cells {
            self.until_payment -= cells;
            return false;
        }
        self.pay(store, cells)
    }

    #[cold]
    fn pay(&mut self, store: &Store, cells: usize) -> bool {
        let passed =
            if self.tree_cells == 0 { cells } else { SHORT_WALK - self.until_payment + cells };
        store.charge(passed);
        self.tree_cells = self.tree_cells.saturating_sub(passed);
        self.until_payment = if self.tree_cells > 0 { SHORT_WALK } else { 0 };
        self.tree_cells == 0
    }
}

/// Lets a walk skip compounds that it has met before, at no cost while the walk is short.
/// That ends it on a cyclic term, and keeps it polynomial on one with shared subterms.
/// It also pays for the walk.
pub(crate) struct Revisits<K> {
    odometer: Odometer,
    seen: Option<HashSet<K>>,
}

impl<K: Hash + Eq> Revisits<K> {
    #[inline]
    pub(crate) fn new(terms: &impl Terms) -> Revisits<K> {
        Revisits { odometer: Odometer::new(terms), seen: None }
    }

    /// `repeats_wide` for a compound with few arguments.
    #[inline(always)]
    pub(crate) fn repeats(&mut self, store: &Store, key: K) -> bool {
        self.repeats_wide(store, key, 2)
    }

    /// May answer `false` for a repeat, but only finitely often.
    #[inline(always)]
    pub(super) fn repeats_wide(&mut self, store: &Store, key: K, arity: usize) -> bool {
        self.odometer.is_far_after(store, arity) && self.remember(key)
    }

    #[cold]
    fn remember(&mut self, key: K) -> bool {
        !self.seen.get_or_insert_default().insert(key)
    }
}

/// The pairs of long strings and numbers that one walk has found equal, to compare each just once.
#[derive(Default)]
pub(super) struct EqualBlobs(Option<HashSet<(Cell, Cell)>>);

impl EqualBlobs {
    /// `Store::same_blob`.
    #[inline(never)]
    pub(super) fn same(&mut self, store: &Store, blob: Cell, other: Cell) -> bool {
        if let Some(same) = store.same_short_blob(blob, other) {
            return same;
        }
        let equal = self.0.get_or_insert_default();
        equal.contains(&(blob, other))
            || store.same_blob(blob, other) && equal.insert((blob, other))
    }
}

/// The resolved subterms of a term, parents first and from left to right.
/// A shared compound is entered at least once, and a cyclic one finitely often.
pub(crate) struct Walk<'s> {
    store: &'s Store,
    siblings: &'s [Cell],
    pending: SmallVec<[&'s [Cell]; 8]>,
    odometer: Odometer,
    seen: Option<CellSet>,
}

impl<'s> Walk<'s> {
    /// Enters a compound each time, so equal terms walk alike however they share. It may not end.
    #[inline(always)]
    pub(crate) fn unfolded(mut self) -> Walk<'s> {
        self.odometer.tree_cells = usize::MAX;
        self
    }

    /// Makes the attributes of a variable come next.
    pub(crate) fn enter_attributes(&mut self, variable: Cell) {
        self.pending.push(self.siblings);
        self.siblings = std::slice::from_ref(&self.store.heap.cells[variable.index() + 1]);
    }

    #[cold]
    fn is_new(&mut self, compound: Cell) -> bool {
        self.seen.get_or_insert_default().insert(self.store, compound)
    }
}

impl Iterator for Walk<'_> {
    type Item = Cell;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell> {
        self.find(|_| true)
    }

    /// Keeps the position in registers between the subterms that are passed over.
    #[inline(always)]
    fn find<P: FnMut(&Cell) -> bool>(&mut self, mut is_wanted: P) -> Option<Cell> {
        let (store, mut siblings) = (self.store, std::mem::take(&mut self.siblings));
        loop {
            while let [first, rest @ ..] = siblings {
                let term = store.resolve(*first);
                siblings = rest;
                if term.is_compound() {
                    let args = store.args(term);
                    if !self.odometer.is_far_after(store, args.len()) || self.is_new(term) {
                        if !rest.is_empty() {
                            self.pending.push(rest);
                        }
                        siblings = args;
                    }
                }
                if is_wanted(&term) {
                    self.siblings = siblings;
                    return Some(term);
                }
            }
            siblings = self.pending.pop()?;
        }
    }

    #[inline(always)]
    fn any<F: FnMut(Cell) -> bool>(&mut self, mut is_wanted: F) -> bool {
        self.find(|&term| is_wanted(term)).is_some()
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
    #[inline]
    pub(crate) fn skip_list(&self, list: Cell) -> (usize, ListEnd) {
        let mut rest = self.resolve(list);
        let (mut length, mut landmark) = (0usize, rest);
        while rest.is(Tag::List) {
            rest = self.resolve(self.heap.cells[rest.index() + 1]);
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

    #[inline(always)]
    pub(crate) fn walk<'s>(&'s self, term: &'s Cell) -> Walk<'s> {
        let (siblings, pending) = (std::slice::from_ref(term), SmallVec::new());
        Walk { store: self, siblings, pending, odometer: Odometer::new(self), seen: None }
    }

    pub(crate) fn is_ground(&self, term: Cell) -> bool {
        !self.walk(&term).any(|it| it.is_var())
    }

    pub(crate) fn occurs_in(&self, variable: Cell, term: Cell) -> bool {
        self.walk(&term).any(|it| it == variable)
    }

    /// The distinct variables of a term, from left to right.
    pub(crate) fn variables(&self, term: Cell) -> Vec<Cell> {
        const FEW: usize = 16;
        let (mut found, mut later) = (Vec::new(), CellSet::default());
        // Variables often lie in the order in which they are met, and then none need be looked up.
        let (mut highest, mut in_set) = (0, FEW);
        for variable in self.walk(&term).filter(|it| it.is_var()) {
            let is_new = variable.index() > highest
                || !found[..found.len().min(FEW)].contains(&variable) && {
                    found.iter().skip(in_set).for_each(|&it| _ = later.insert(self, it));
                    in_set = found.len().max(FEW);
                    !later.contains(variable)
                };
            if is_new {
                highest = highest.max(variable.index());
                found.push(variable);
            }
        }
        found
    }

    /// The variables and compounds that occur more than once.
    /// Entering each compound twice at most finds them all.
    pub(crate) fn repeated(&self, term: Cell) -> CellSet {
        let (mut once, mut twice) = (CellSet::default(), CellSet::default());
        let mut pending = vec![term];
        while let Some(term) = pending.pop().map(|it| self.resolve(it)) {
            self.charge(1);
            if !term.is_atomic() && (once.insert(self, term) || twice.insert(self, term)) {
                pending.extend(self.args(term).iter().rev());
            }
        }
        twice
    }

    pub(crate) fn is_cyclic(&self, term: Cell) -> bool {
        !self.cycle_entries(term).is_empty()
    }

    /// The compounds that a depth-first walk meets again inside themselves.
    /// Naming these is enough to write the term finitely.
    pub(crate) fn cycle_entries(&self, term: Cell) -> Vec<Cell> {
        let term = self.resolve(term);
        if !term.is_compound() || self.is_small_tree(term) {
            return Vec::new();
        }
        self.request_attention();
        let mut entries = Vec::new();
        let [mut entered, mut settled] = <[CellSet; 2]>::default();
        entered.insert(self, term);
        // Each step of the path is a chain of last arguments, so that a list is one step.
        let mut path = vec![(term, term, self.arg_range(term))];
        while let Some((first, last, args)) = path.last_mut() {
            let Some(at) = args.next() else {
                let mut link = *first;
                while link != *last {
                    settled.insert(self, link);
                    link = self.arg(link, self.args(link).len() - 1);
                }
                settled.insert(self, link);
                path.pop();
                continue;
            };
            let child = self.resolve(self.heap.cells[at]);
            if !child.is_compound() {
            } else if !entered.insert(self, child) {
                entries.extend(settled.insert(self, child).then_some(child));
            } else if args.start == args.end {
                (*last, *args) = (child, self.arg_range(child));
            } else {
                path.push((child, child, self.arg_range(child)));
            }
        }
        entries
    }

    /// Whether a walk that remembers nothing ends within as many steps as there are cells.
    fn is_small_tree(&self, term: Cell) -> bool {
        let mut steps = self.heap.cells.len();
        let mut pending: SmallVec<[Cell; 16]> = smallvec![term];
        while let Some(term) = pending.pop() {
            let args = self.args(term);
            let Some(left) = steps.checked_sub(args.len()) else { return false };
            steps = left;
            let resolved = args.iter().rev().map(|&arg| self.resolve(arg));
            pending.extend(resolved.filter(|arg| arg.is_compound()));
        }
        self.charge(self.heap.cells.len() - steps);
        true
    }
}
