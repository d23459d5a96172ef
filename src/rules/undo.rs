//! Containers that take part in nested transactions. Each level keeps the first value that it
//! overwrote in each place, so a transaction costs what it changes.

use std::collections::BTreeSet;
use std::hash::Hash;
use std::ops::Deref;

use hashbrown::HashMap;

pub(super) trait Undo {
    fn begin(&mut self);
    fn commit(&mut self);
    fn roll_back(&mut self);
}

#[derive(Clone, Default)]
pub(super) struct UndoVec<T> {
    items: Vec<T>,
    /// The length when each transaction began, and the old values below that.
    saved: Vec<(usize, HashMap<usize, T>)>,
}

impl<T> Deref for UndoVec<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T: Clone + Default> UndoVec<T> {
    #[inline(always)]
    fn save(&mut self, at: usize) {
        if !self.saved.is_empty() {
            self.save_in_transaction(at);
        }
    }

    #[cold]
    fn save_in_transaction(&mut self, at: usize) {
        if let Some((_, old)) = self.saved.last_mut().filter(|it| at < it.0) {
            old.entry(at).or_insert_with(|| self.items[at].clone());
        }
    }

    #[inline(always)]
    pub(super) fn edit(&mut self, at: usize) -> &mut T {
        self.save(at);
        &mut self.items[at]
    }

    /// Grows to hold the place, if need be.
    #[inline]
    pub(super) fn put(&mut self, at: usize, value: T) {
        if at < self.items.len() {
            *self.edit(at) = value;
        } else {
            self.items.resize(at, T::default());
            self.items.push(value);
        }
    }

    #[inline]
    pub(super) fn push(&mut self, value: T) {
        self.items.push(value);
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<T> {
        self.save(self.items.len().checked_sub(1)?);
        self.items.pop()
    }

    pub(super) fn take(&mut self) -> Vec<T> {
        (0..self.items.len()).for_each(|at| self.save(at));
        std::mem::take(&mut self.items)
    }

    pub(super) fn replace_with(&mut self, change: impl FnOnce(&mut Vec<T>)) {
        self.items = self.take();
        change(&mut self.items);
    }

    /// The values, and those that a rollback would bring back.
    pub(super) fn every_version(&self) -> impl Iterator<Item = &T> {
        self.items.iter().chain(self.saved.iter().flat_map(|it| it.1.values()))
    }
}

impl<T: Clone + Default> Undo for UndoVec<T> {
    fn begin(&mut self) {
        self.saved.push((self.items.len(), HashMap::new()));
    }

    fn commit(&mut self) {
        let Some((_, inner)) = self.saved.pop() else { return };
        let Some((length, outer)) = self.saved.last_mut() else { return };
        for (at, value) in inner.into_iter().filter(|it| it.0 < *length) {
            outer.entry(at).or_insert(value);
        }
    }

    fn roll_back(&mut self) {
        let Some((length, old)) = self.saved.pop() else { return };
        self.items.resize(length, T::default());
        old.into_iter().for_each(|(at, value)| self.items[at] = value);
    }
}

/// The old values of a map or a set.
#[derive(Clone)]
struct Journal<K, V>(Vec<HashMap<K, V>>);

impl<K, V> Default for Journal<K, V> {
    fn default() -> Self {
        Journal(Vec::new())
    }
}

impl<K: Hash + Eq, V> Journal<K, V> {
    #[inline(always)]
    fn save(&mut self, key: K, old: impl FnOnce() -> V) {
        if let Some(level) = self.0.last_mut() {
            level.entry(key).or_insert_with(old);
        }
    }

    fn commit(&mut self) {
        let inner = self.0.pop().filter(|_| !self.0.is_empty());
        inner.into_iter().flatten().for_each(|(key, old)| self.save(key, || old));
    }
}

/// By the hash of a key.
#[derive(Clone, Default)]
pub(super) struct UndoMap<V> {
    map: HashMap<u64, V>,
    journal: Journal<u64, Option<V>>,
}

impl<V: Copy + Default> UndoMap<V> {
    #[inline(always)]
    pub(super) fn get(&self, key: u64) -> Option<&V> {
        self.map.get(&key)
    }

    #[inline(always)]
    pub(super) fn edit(&mut self, key: u64) -> &mut V {
        self.journal.save(key, || self.map.get(&key).copied());
        self.map.entry(key).or_default()
    }

    pub(super) fn remove(&mut self, key: u64) {
        let old = self.map.remove(&key);
        self.journal.save(key, || old);
    }
}

impl<V> Undo for UndoMap<V> {
    fn begin(&mut self) {
        self.journal.0.push(HashMap::new());
    }

    fn commit(&mut self) {
        self.journal.commit();
    }

    fn roll_back(&mut self) {
        for (key, old) in self.journal.0.pop().into_iter().flatten() {
            match old {
                Some(value) => self.map.insert(key, value),
                None => self.map.remove(&key),
            };
        }
    }
}

#[derive(Clone)]
pub(super) struct UndoSet<T> {
    set: BTreeSet<T>,
    journal: Journal<T, bool>,
}

impl<T> Default for UndoSet<T> {
    fn default() -> Self {
        UndoSet { set: BTreeSet::new(), journal: Journal::default() }
    }
}

impl<T> Deref for UndoSet<T> {
    type Target = BTreeSet<T>;

    fn deref(&self) -> &BTreeSet<T> {
        &self.set
    }
}

impl<T: Copy + Ord + Hash> UndoSet<T> {
    /// Whether it is new.
    pub(super) fn insert(&mut self, member: T) -> bool {
        let is_new = self.set.insert(member);
        self.journal.save(member, || !is_new);
        is_new
    }

    pub(super) fn remove(&mut self, member: T) {
        let was_there = self.set.remove(&member);
        self.journal.save(member, || was_there);
    }
}

impl<T: Copy + Ord + Hash> Undo for UndoSet<T> {
    fn begin(&mut self) {
        self.journal.0.push(HashMap::new());
    }

    fn commit(&mut self) {
        self.journal.commit();
    }

    fn roll_back(&mut self) {
        for (member, was_there) in self.journal.0.pop().into_iter().flatten() {
            if was_there {
                self.set.insert(member);
            } else {
                self.set.remove(&member);
            }
        }
    }
}
