//! Finding the complete tables whose calls may unify with a goal, without visiting the others.
//!
//! An index on an argument is made when it is first needed. Entries are never removed, so a place
//! that is found may by now be empty or hold another table.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::variant::Flat;
use crate::database::hash_whole;
use crate::term::{Cell, Functor, Terms};

const INDEXED_ARGUMENTS: usize = 16;
/// In bytes, if it has a bucket to itself.
const ENTRY: usize = 64;

/// The predicate, and the hash of the argument if that is ground.
type Key = (Functor, Option<u64>);

#[derive(Clone, Default)]
pub(super) struct CallIndex {
    /// By argument. That of a position which no goal has tells only predicates apart.
    indexes: HashMap<usize, HashMap<Key, SmallVec<[u32; 4]>>>,
    entries: usize,
}

/// Terms with different hashes do not unify. A term with a variable near its top has none.
pub(super) fn ground_hash(terms: &impl Terms, term: Cell) -> Option<u64> {
    hash_whole(terms, terms.resolve(term))
}

fn key(terms: &impl Terms, goal: Cell, position: usize) -> Option<Key> {
    let hash = terms.args(goal).get(position).and_then(|&arg| ground_hash(terms, arg));
    Some((terms.functor(goal)?, hash))
}

impl CallIndex {
    pub(super) fn insert(&mut self, call: &[Cell], place: u32) {
        for (&position, index) in &mut self.indexes {
            if let Some(key) = key(&Flat(call), call[1], position) {
                index.entry(key).or_default().push(place);
                self.entries += 1;
            }
        }
    }

    /// `all` gives the call in each place that has a table.
    pub(super) fn candidates<'a>(
        &mut self,
        terms: &impl Terms,
        goal: Cell,
        all: impl Iterator<Item = (u32, &'a [Cell])> + Clone,
    ) -> Vec<u32> {
        let Some(functor) = terms.functor(goal) else { return Vec::new() };
        let positions = 0..functor.arity().min(INDEXED_ARGUMENTS);
        let mut keys: SmallVec<[(usize, Key); 4]> =
            positions.filter_map(|at| Some((at, key(terms, goal, at)?))).collect();
        keys.retain(|(_, (_, hash))| hash.is_some());
        if keys.is_empty() {
            keys.push((usize::MAX, (functor, None)));
        }
        for &(position, _) in &keys {
            self.indexes.entry(position).or_insert_with(|| {
                let mut index: HashMap<Key, SmallVec<_>> = HashMap::new();
                for (place, call) in all.clone() {
                    if let Some(key) = key(&Flat(call), call[1], position) {
                        index.entry(key).or_default().push(place);
                        self.entries += 1;
                    }
                }
                index
            });
        }
        let buckets = keys.iter().map(|(position, key)| {
            let bucket = |key: &Key| self.indexes[position].get(key).map_or(&[][..], |it| it);
            [bucket(key), if key.1.is_some() { bucket(&(functor, None)) } else { &[] }]
        });
        let mut places =
            buckets.min_by_key(|[a, b]| a.len() + b.len()).unwrap_or_default().concat();
        places.sort_unstable();
        places.dedup();
        places
    }

    pub(super) fn bytes(&self) -> usize {
        self.entries * ENTRY
    }
}
