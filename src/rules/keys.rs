//! The parts of a fact that a pattern knows beforehand, and their hashes.

use std::hash::{BuildHasher, Hasher};

use foldhash::quality::RandomState;
use hashbrown::HashSet;
use smallvec::SmallVec;

use crate::term::{Cell, Functor, Store, Terms};

/// How many subterms of a value are hashed, and compared before sharing is looked for.
const MANY_NODES: usize = 4096;

/// The way down to a subterm: the functor of each compound on it, and the argument to take.
pub(crate) type Path = SmallVec<[(Functor, usize); 1]>;

#[inline(always)]
pub(super) fn value_at(terms: &impl Terms, fact: Cell, path: &Path) -> Option<Cell> {
    path.iter().try_fold(fact, |term, &(functor, at)| {
        (terms.functor(term) == Some(functor)).then(|| terms.arg(term, at))
    })
}

pub(crate) fn values_at(terms: &impl Terms, fact: Cell, paths: &[Path]) -> Vec<Cell> {
    paths.iter().filter_map(|path| value_at(terms, fact, path)).collect()
}

/// The largest subterms below the root of a pattern that `is_wanted` accepts, from left to right.
fn subterms(store: &Store, pattern: Cell, is_wanted: impl Fn(Cell) -> bool) -> Vec<(Cell, Path)> {
    let (mut found, mut pending) = (Vec::new(), vec![(pattern, Path::new())]);
    while let Some((term, path)) = pending.pop() {
        if !path.is_empty() && is_wanted(term) {
            found.push((term, path));
        } else if let Some(functor) = store.functor(term) {
            for at in (0..functor.arity()).rev() {
                let below = path.iter().copied().chain([(functor, at)]).collect();
                pending.push((store.arg(term, at), below));
            }
        }
    }
    found
}

/// What is known of a pattern once the variables in `bound` are.
pub(super) fn known_paths(store: &Store, pattern: Cell, bound: &[Cell]) -> Vec<Path> {
    let is_known = |term| store.variables(term).iter().all(|it| bound.contains(it));
    subterms(store, pattern, is_known).into_iter().map(|it| it.1).collect()
}

/// Where each of these variables first stands in a pattern.
pub(super) fn variable_paths(store: &Store, pattern: Cell, variables: &[Cell]) -> Vec<Path> {
    let all = subterms(store, pattern, Cell::is_var);
    let first = |variable| all.iter().find(|it| it.0 == variable).map(|it| it.1.clone());
    variables.iter().copied().filter_map(first).collect()
}

#[derive(Clone, Default)]
pub(super) struct KeyHasher(RandomState);

impl KeyHasher {
    /// `None` if the term lacks one of the paths, or has a variable below one.
    #[inline]
    pub(super) fn of_paths(&self, terms: &impl Terms, fact: Cell, paths: &[Path]) -> Option<u64> {
        let mut hasher = self.0.build_hasher();
        for path in paths {
            let value = value_at(terms, fact, path)?;
            if !value.is_pointer() {
                hasher.write_u64(value.bits());
            } else if !hash_term(terms, value, &mut hasher) {
                return None;
            }
        }
        Some(hasher.finish())
    }

    /// All variables count as the same.
    pub(super) fn of_term(&self, terms: &impl Terms, term: Cell) -> u64 {
        let mut hasher = self.0.build_hasher();
        hash_term(terms, term, &mut hasher);
        hasher.finish()
    }

    pub(super) fn of_numbers(&self, numbers: impl IntoIterator<Item = u64>) -> u64 {
        let mut hasher = self.0.build_hasher();
        numbers.into_iter().for_each(|it| hasher.write_u64(it));
        hasher.finish()
    }
}

/// Whether what was hashed is ground.
#[inline(never)]
fn hash_term(terms: &impl Terms, term: Cell, hasher: &mut impl Hasher) -> bool {
    let mut pending: SmallVec<[Cell; 16]> = SmallVec::from_slice(&[term]);
    let mut is_ground = true;
    for _ in 0..MANY_NODES {
        let Some(next) = pending.pop().map(|it| terms.resolve(it)) else { break };
        if next.is_var() {
            is_ground = false;
        } else if next.is_blob() {
            hasher.write_u8(next.tag() as u8);
            terms.blob(next).iter().for_each(|word| hasher.write_u64(word.bits()));
        } else {
            let functor = terms.functor(next).filter(|_| next.is_compound());
            hasher.write_u64(functor.map_or(next, Functor::cell).bits());
            pending.extend(terms.args(next).iter().take(MANY_NODES).rev().copied());
        }
    }
    is_ground
}

/// Whether two terms in different places are the same, all variables counting as one.
pub(super) fn same(left: &impl Terms, a: Cell, right: &impl Terms, b: Cell) -> bool {
    let mut pending: SmallVec<[(Cell, Cell); 8]> = SmallVec::from_slice(&[(a, b)]);
    let (mut compounds, mut seen) = (0, None);
    while let Some((a, b)) = pending.pop() {
        let (a, b) = (left.resolve(a), right.resolve(b));
        if a.is_compound() && b.is_compound() && left.functor(a) == right.functor(b) {
            compounds += 1;
            if compounds < MANY_NODES || seen.get_or_insert_with(HashSet::new).insert((a, b)) {
                let pairs = left.args(a).iter().copied().zip(right.args(b).iter().copied());
                pairs.filter(|(a, b)| a != b || a.is_pointer()).for_each(|it| pending.push(it));
            }
        } else if a.is_blob() {
            if a.tag() != b.tag() || left.blob(a) != right.blob(b) {
                return false;
            }
        } else if !(a.is_var() && b.is_var() || a == b && !a.is_pointer()) {
            return false;
        }
    }
    true
}
