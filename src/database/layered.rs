//! Collections that forks share, and that cost a writer only what it writes.
//!
//! Each is a plain collection until `share` puts it behind a reference count. From then on a writer
//! lays its changes over it, until it is the only owner or has changed enough to pay for a copy.

use std::hash::Hash;
use std::ops::{Index, IndexMut};

use hashbrown::HashMap;
use triomphe::Arc;

/// So few items are quicker to copy than to share.
const FEW: usize = 32;

/// Whether changes to so many items have paid for a copy of them all.
fn pays_for_copy(changes: usize, items: usize) -> bool {
    changes > items / 16
}

/// Whether every clone may as well copy these changes.
fn are_quick_to_clone(changes: usize, items: usize) -> bool {
    changes <= items.isqrt()
}

#[derive(Clone)]
struct Layer<Base, Key, Value> {
    base: Arc<Base>,
    changes: HashMap<Key, Value>,
    len: usize,
}

impl<Base, Key, Value> Layer<Base, Key, Value> {
    fn over(base: Base, len: usize) -> Option<Box<Self>> {
        Some(Box::new(Layer { base: Arc::new(base), changes: HashMap::new(), len }))
    }

    fn should_end(&self) -> bool {
        self.base.is_unique() || pays_for_copy(self.changes.len(), self.len)
    }

    fn is_fit_to_share(&self) -> bool {
        self.changes.is_empty()
            || !self.base.is_unique() && are_quick_to_clone(self.changes.len(), self.len)
    }
}

#[derive(Clone)]
pub(crate) struct LayeredVec<T> {
    /// Empty while there is a layer.
    own: Vec<T>,
    layer: Option<Box<Layer<Vec<T>, usize, T>>>,
}

impl<T> Default for LayeredVec<T> {
    fn default() -> Self {
        LayeredVec { own: Vec::new(), layer: None }
    }
}

/// A `LayeredVec` that is being read.
pub(crate) struct Items<'a, T> {
    /// All of them, unless there are changes.
    plain: &'a [T],
    changed: Option<&'a Layer<Vec<T>, usize, T>>,
}

impl<T> Clone for Items<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Items<'_, T> {}

impl<'a, T> Items<'a, T> {
    #[inline(always)]
    pub(crate) fn get(&self, at: usize) -> Option<&'a T> {
        self.plain.get(at).or_else(|| changed_item(self.changed?, at))
    }
}

#[inline(never)]
fn changed_item<T>(layer: &Layer<Vec<T>, usize, T>, at: usize) -> Option<&T> {
    layer.changes.get(&at).or_else(|| layer.base.get(at))
}

impl<T: Clone> LayeredVec<T> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.layer.as_ref().map_or(self.own.len(), |layer| layer.len)
    }

    #[inline(always)]
    pub(crate) fn items(&self) -> Items<'_, T> {
        match self.layer.as_deref() {
            None => Items { plain: &self.own, changed: None },
            Some(layer) if layer.changes.is_empty() => Items { plain: &layer.base, changed: None },
            changed => Items { plain: &[], changed },
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, at: usize) -> Option<&T> {
        self.items().get(at)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> {
        let items = self.items();
        (0..self.len()).filter_map(move |at| items.get(at))
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, at: usize) -> Option<&mut T> {
        if self.layer.is_none() { self.own.get_mut(at) } else { self.get_mut_in_layer(at) }
    }

    #[inline(never)]
    fn get_mut_in_layer(&mut self, at: usize) -> Option<&mut T> {
        self.flatten_if(Layer::should_end);
        let Some(Layer { base, changes, len }) = self.layer.as_deref_mut() else {
            return self.own.get_mut(at);
        };
        (at < *len).then(|| changes.entry(at).or_insert_with(|| base[at].clone()))
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        if self.layer.is_none() { self.own.push(item) } else { self.push_in_layer(item) }
    }

    #[inline(never)]
    fn push_in_layer(&mut self, item: T) {
        self.flatten_if(Layer::should_end);
        let Some(layer) = &mut self.layer else { return self.own.push(item) };
        layer.changes.insert(layer.len, item);
        layer.len += 1;
    }

    pub(crate) fn grow_to(&mut self, len: usize, filler: T) {
        if self.layer.is_none() {
            return self.own.resize(len.max(self.own.len()), filler);
        }
        (self.len()..len).for_each(|_| self.push(filler.clone()));
    }

    /// Makes clones cheap.
    pub(crate) fn share(&mut self) {
        self.flatten_if(|layer| !layer.is_fit_to_share());
        let len = self.own.len();
        if len > FEW {
            self.layer = Layer::over(std::mem::take(&mut self.own), len);
        }
    }

    fn flatten_if(&mut self, is_due: impl FnOnce(&Layer<Vec<T>, usize, T>) -> bool) {
        let Some(layer) = self.layer.take_if(|layer| is_due(layer)) else { return };
        let Layer { base, mut changes, len } = *layer;
        self.own = Arc::unwrap_or_clone(base);
        self.own.extend((self.own.len()..len).filter_map(|at| changes.remove(&at)));
        changes.into_iter().for_each(|(at, item)| self.own[at] = item);
    }
}

impl<T: Clone> Index<usize> for LayeredVec<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, at: usize) -> &T {
        self.get(at).expect("the position is in range")
    }
}

impl<T: Clone> IndexMut<usize> for LayeredVec<T> {
    #[inline(always)]
    fn index_mut(&mut self, at: usize) -> &mut T {
        self.get_mut(at).expect("the position is in range")
    }
}

/// A change of `None` is a removal. Its `len` is that of the base.
type MapLayer<K, V> = Layer<HashMap<K, V>, K, Option<V>>;

#[derive(Clone)]
pub(crate) struct LayeredMap<K, V> {
    /// Empty while there is a layer.
    own: HashMap<K, V>,
    layer: Option<Box<MapLayer<K, V>>>,
}

impl<K, V> Default for LayeredMap<K, V> {
    fn default() -> Self {
        LayeredMap { own: HashMap::new(), layer: None }
    }
}

impl<K: Copy + Eq + Hash, V: Clone> LayeredMap<K, V> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        LayeredMap { own: HashMap::with_capacity(capacity), layer: None }
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: &K) -> Option<&V> {
        match self.layer.as_deref() {
            None => self.own.get(key),
            Some(layer) => value_in(layer, key),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&K, &V)> {
        let layered = self.layer.iter().flat_map(|layer| {
            let unchanged = layer.base.iter().filter(|it| !layer.changes.contains_key(it.0));
            unchanged.chain(layer.changes.iter().filter_map(|it| Some((it.0, it.1.as_ref()?))))
        });
        self.own.iter().chain(layered)
    }

    /// Whether a write must go to the layer.
    #[inline(always)]
    fn is_layered(&mut self) -> bool {
        self.layer.is_some() && {
            self.flatten_if(Layer::should_end);
            self.layer.is_some()
        }
    }

    #[inline(never)]
    fn change(&mut self, key: K) -> &mut Option<V> {
        let Layer { base, changes, .. } = self.layer.as_deref_mut().expect("it is layered");
        changes.entry(key).or_insert_with(|| base.get(&key).cloned())
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self, key: K) -> Option<&mut V> {
        if self.is_layered() { self.change(key).as_mut() } else { self.own.get_mut(&key) }
    }

    #[inline(always)]
    pub(crate) fn get_or_insert(&mut self, key: K, value: V) -> &mut V {
        match self.is_layered() {
            true => self.change(key).get_or_insert(value),
            false => self.own.entry(key).or_insert(value),
        }
    }

    pub(crate) fn insert(&mut self, key: K, value: V) -> Option<V> {
        if self.is_layered() {
            self.change(key).replace(value)
        } else {
            self.own.insert(key, value)
        }
    }

    #[inline]
    pub(crate) fn remove(&mut self, key: K) -> Option<V> {
        if self.is_layered() { self.change(key).take() } else { self.own.remove(&key) }
    }

    pub(crate) fn allocation_size(&self) -> usize {
        let layered =
            |it: &MapLayer<K, V>| it.base.allocation_size() + it.changes.allocation_size();
        self.layer.as_deref().map_or(self.own.allocation_size(), layered)
    }

    /// Makes clones cheap.
    pub(crate) fn share(&mut self) {
        self.flatten_if(|layer| !layer.is_fit_to_share());
        let len = self.own.len();
        if len > FEW {
            self.layer = Layer::over(std::mem::take(&mut self.own), len);
        }
    }

    #[inline(never)]
    fn flatten_if(&mut self, is_due: impl FnOnce(&MapLayer<K, V>) -> bool) {
        let Some(layer) = self.layer.take_if(|layer| is_due(layer)) else { return };
        self.own = Arc::unwrap_or_clone(layer.base);
        for (key, change) in layer.changes {
            match change {
                Some(value) => self.own.insert(key, value),
                None => self.own.remove(&key),
            };
        }
    }
}

#[inline(never)]
fn value_in<'a, K: Eq + Hash, V>(layer: &'a MapLayer<K, V>, key: &K) -> Option<&'a V> {
    layer.changes.get(key).map_or_else(|| layer.base.get(key), Option::as_ref)
}

const PAGE: usize = 32;

/// A vector of large items. Clones share each page until one of them writes to it.
#[derive(Clone)]
pub(super) struct Pages<T> {
    pages: Vec<Arc<[T; PAGE]>>,
    len: usize,
}

impl<T: Clone + Default> Pages<T> {
    pub(super) fn new() -> Self {
        Pages { pages: Vec::new(), len: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn push(&mut self, item: T) {
        let at = self.len;
        if at.is_multiple_of(PAGE) {
            self.pages.push(Arc::new(std::array::from_fn(|_| T::default())));
        }
        (self[at], self.len) = (item, at + 1);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &T> {
        self.pages.iter().flat_map(|page| page.iter()).take(self.len)
    }

    /// Those that no clone shares.
    pub(super) fn unshared(&mut self) -> impl Iterator<Item = &mut T> {
        self.pages.iter_mut().filter_map(Arc::get_mut).flatten()
    }
}

impl<T> Index<usize> for Pages<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, at: usize) -> &T {
        &self.pages[at / PAGE][at % PAGE]
    }
}

impl<T: Clone> IndexMut<usize> for Pages<T> {
    #[inline(always)]
    fn index_mut(&mut self, at: usize) -> &mut T {
        &mut unshare(&mut self.pages[at / PAGE])[at % PAGE]
    }
}

/// `Arc::make_mut`, with the copy out of line.
#[inline(always)]
pub(super) fn unshare<T: Clone>(shared: &mut Arc<T>) -> &mut T {
    #[cold]
    #[inline(never)]
    fn copy<T: Clone>(shared: &mut Arc<T>) {
        Arc::make_mut(shared);
    }
    if !shared.is_unique() {
        copy(shared);
    }
    Arc::get_mut(shared).expect("it has one owner")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_family_of_clones_acts_like_plain_copies() {
        let mut random = fastrand::Rng::with_seed(22);
        let mut family =
            vec![(LayeredVec::default(), LayeredMap::default(), vec![], HashMap::new())];
        let mut layered_writes = 0;
        for step in 0..30_000 {
            let (at, key) = (random.usize(..family.len()), random.usize(..600));
            let (vec, map, plain_vec, plain_map) = &mut family[at];
            match random.u8(..40) {
                0..8 => (vec.push(step), plain_vec.push(step)).0,
                8..16 => {
                    let replace = |item: &mut i32| std::mem::replace(item, step);
                    assert_eq!(vec.get_mut(key).map(replace), plain_vec.get_mut(key).map(replace));
                }
                16..24 => assert_eq!(map.insert(key, step), plain_map.insert(key, step)),
                24..28 => assert_eq!(map.remove(key), plain_map.remove(&key)),
                28..32 => assert_eq!(map.get_mut(key), plain_map.get_mut(&key)),
                32..38 => {
                    assert_eq!(map.get_or_insert(key, step), plain_map.entry(key).or_insert(step));
                }
                38 => {
                    assert!(vec.iter().eq(plain_vec.iter()));
                    assert_eq!(map.iter().count(), plain_map.len());
                    assert!(map.iter().all(|(key, value)| plain_map[key] == *value));
                    (vec.share(), map.share()).0
                }
                _ if family.len() < 5 => family.push(family[at].clone()),
                _ => drop(family.swap_remove(at)),
            }
            for (vec, map, plain_vec, plain_map) in &family {
                assert_eq!((vec.len(), vec.get(key)), (plain_vec.len(), plain_vec.get(key)));
                assert_eq!(map.get(&key), plain_map.get(&key));
                layered_writes += vec.layer.as_ref().map_or(0, |it| it.changes.len().min(1));
            }
        }
        assert!(layered_writes > 10_000);
    }
}
