//! Dicts. A dict is the compound `'$dict'(Tag, Value1, Key1, ...)`, with distinct keys in standard
//! order, so that unification, comparison, copying and storing need to know nothing about it.
//!
//! A key is an atom or a small integer. A program can forge such a compound; nothing here panics
//! on one whose keys are wrong, and the writer shows it as the compound that it is.

use std::cmp::Ordering;

use super::{Cell, Functor, Result, Store, Tag, Terms, Throw, known};

/// Up to this many keys are found sooner by their cells than by their names.
const FEW_KEYS: usize = 24;

/// A resolved term that is a dict.
#[derive(Clone, Copy)]
pub(crate) struct Dict {
    term: Cell,
    len: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) key: Cell,
    pub(crate) value: Cell,
}

impl Dict {
    pub(crate) const MOST_KEYS: usize = (Functor::MAX_ARITY - 1) / 2;

    #[inline]
    pub(crate) fn of(terms: &impl Terms, term: Cell) -> Option<Dict> {
        let term = terms.resolve(term);
        let functor = terms.functor(term).filter(|it| it.name() == known::DICT)?;
        (functor.arity() % 2 == 1).then_some(Dict { term, len: functor.arity() / 2 })
    }

    /// On a resolved term.
    #[inline]
    pub(crate) fn is_key(term: Cell) -> bool {
        term.is_atom() || term.is(Tag::Int)
    }

    pub(crate) fn term(self) -> Cell {
        self.term
    }

    pub(crate) fn len(self) -> usize {
        self.len
    }

    pub(crate) fn tag(self, terms: &impl Terms) -> Cell {
        terms.arg(self.term, 0)
    }

    #[inline]
    pub(crate) fn key(self, terms: &impl Terms, position: usize) -> Cell {
        terms.arg(self.term, 2 + 2 * position)
    }

    #[inline]
    pub(crate) fn value(self, terms: &impl Terms, position: usize) -> Cell {
        terms.arg(self.term, 1 + 2 * position)
    }

    /// Where on the heap a value lies.
    pub(crate) fn slot(self, position: usize) -> usize {
        self.term.index() + 2 + 2 * position
    }

    pub(crate) fn entries(self, store: &Store) -> impl ExactSizeIterator<Item = Entry> {
        store.charge(self.len);
        (0..self.len)
            .map(move |at| Entry { key: self.key(store, at), value: self.value(store, at) })
    }

    /// The position of a resolved key.
    #[inline]
    pub(crate) fn position(self, store: &Store, key: Cell) -> Option<usize> {
        if self.len <= FEW_KEYS {
            (0..self.len).find(|&at| self.key(store, at) == key)
        } else {
            self.search(store, key).ok()
        }
    }

    /// For keys that come in order: it looks first at `next`, and moves that past the key.
    #[inline]
    pub(crate) fn position_from(self, store: &Store, key: Cell, next: &mut usize) -> Option<usize> {
        let is_next = *next < self.len && self.key(store, *next) == key;
        let at = if is_next { *next } else { self.position(store, key)? };
        *next = at + 1;
        Some(at)
    }

    #[inline]
    pub(crate) fn get(self, store: &Store, key: Cell) -> Option<Cell> {
        self.position(store, key).map(|at| self.value(store, at))
    }

    /// The position of a key, or else the one that it would get.
    fn search(self, store: &Store, key: Cell) -> std::result::Result<usize, usize> {
        let (mut low, mut high) = (0, self.len);
        while low < high {
            let middle = low + (high - low) / 2;
            match store.compare_keys(self.key(store, middle), key) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Ok(middle),
                Ordering::Greater => high = middle,
            }
        }
        Err(low)
    }

    /// Whether its keys are keys, and in order.
    pub(crate) fn is_genuine(self, store: &Store) -> bool {
        let keys = || self.entries(store).map(|it| it.key);
        keys().all(Dict::is_key) && keys().is_sorted_by(|&a, &b| store.compare_keys(a, b).is_lt())
    }
}

impl Store {
    /// The standard order, on resolved keys. It is total on any cells.
    #[inline]
    pub(crate) fn compare_keys(&self, a: Cell, b: Cell) -> Ordering {
        match (a.as_atom(), b.as_atom()) {
            (Some(a), Some(b)) => self.compare_names(a, b),
            (None, None) => a.int_value().cmp(&b.int_value()),
            (a, b) => a.is_some().cmp(&b.is_some()),
        }
    }

    /// Sorts the entries and makes a dict of them. The error is a key that occurs twice.
    pub(crate) fn dict(
        &mut self,
        tag: Cell,
        entries: &mut [Entry],
    ) -> std::result::Result<Cell, Cell> {
        entries.sort_unstable_by(|a, b| self.compare_keys(a.key, b.key));
        match entries.windows(2).find(|pair| pair[0].key == pair[1].key) {
            Some(pair) => Err(pair[0].key),
            None => Ok(self.sorted_dict(tag, entries.iter().copied())),
        }
    }

    /// The keys must be distinct and in order, and no more than `Dict::MOST_KEYS`.
    #[inline]
    pub(crate) fn sorted_dict(
        &mut self,
        tag: Cell,
        entries: impl ExactSizeIterator<Item = Entry>,
    ) -> Cell {
        let dict = self.begin_dict(tag, entries.len());
        entries.for_each(|it| self.heap.cells.extend([it.value, it.key]));
        dict
    }

    /// A copy in which a resolved key has this value.
    pub(crate) fn dict_with(&mut self, dict: Dict, key: Cell, value: Cell) -> Result<Cell> {
        let found = dict.position(self, key).map_or_else(|| dict.search(self, key), Ok);
        let (before, after) = found.map_or_else(|at| (at, at), |at| (at, at + 1));
        let len = before + 1 + dict.len - after;
        self.ensure_keys(len)?;
        let copy = self.begin_dict(dict.tag(self), len);
        self.heap.cells.extend_from_within(dict.slot(0)..dict.slot(before));
        self.heap.cells.extend([value, key]);
        self.heap.cells.extend_from_within(dict.slot(after)..dict.slot(dict.len));
        Ok(copy)
    }

    pub(crate) fn dict_without(&mut self, dict: Dict, position: usize) -> Result<Cell> {
        self.ensure_keys(dict.len)?;
        let copy = self.begin_dict(dict.tag(self), dict.len - 1);
        self.heap.cells.extend_from_within(dict.slot(0)..dict.slot(position));
        self.heap.cells.extend_from_within(dict.slot(position + 1)..dict.slot(dict.len));
        Ok(copy)
    }

    /// Refuses a dict of this size if there is no room for it.
    #[inline]
    pub(crate) fn ensure_keys(&self, keys: usize) -> Result<()> {
        if keys > Dict::MOST_KEYS { Err(Throw::Memory) } else { self.ensure_cells(2 + 2 * keys) }
    }

    #[inline]
    fn begin_dict(&mut self, tag: Cell, len: usize) -> Cell {
        let at = self.reserve(2 + 2 * len);
        self.heap.cells.extend([Functor::new(known::DICT, 1 + 2 * len).cell(), tag]);
        Cell::new(Tag::Struct, at)
    }

    #[inline]
    pub(crate) fn expect_dict(&mut self, term: Cell) -> Result<Dict> {
        Dict::of(self, term).ok_or_else(|| self.expected("dict", term))
    }

    #[inline]
    pub(crate) fn expect_key(&mut self, term: Cell) -> Result<Cell> {
        let key = self.resolve(term);
        if Dict::is_key(key) { Ok(key) } else { Err(self.expected("dict-key", key)) }
    }

    #[cold]
    pub(crate) fn missing_key(&mut self, key: Cell, dict: Dict) -> Throw {
        let details = [self.atom("key"), key, dict.term];
        Throw::Error(self.compound("existence_error", &details))
    }

    #[cold]
    pub(crate) fn duplicate_key(&mut self, key: Cell) -> Throw {
        Throw::Error(self.compound("duplicate_key", &[key]))
    }
}
