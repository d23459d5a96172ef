//! Hash indexes on a predicate's clauses, built when a call first needs them.
//!
//! An index hashes one or more arguments, each by its principal functor or, if the clauses are
//! ground there, as a whole. It chains the clauses of each hash, and apart from them those that
//! have a variable where it looks.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::rows::{Chain, ClauseId, End, Link, NONE, Row, Table};
use crate::compile::index_key;
use crate::term::{Cell, Terms};

const INDEXED_ARGUMENTS: usize = 32;
const MOST_INDEXES: usize = 12;
/// How many subterms of an argument are hashed.
const HASHED_NODES: usize = 256;

/// A set of arguments, and those of them that count as whole terms; one bit each.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Pattern {
    bound: u32,
    whole: u32,
}

impl Pattern {
    /// The most that a call with these resolved arguments could use.
    #[inline]
    pub(crate) fn of_call(args: &[Cell]) -> Pattern {
        let mut pattern = Pattern::default();
        for (at, arg) in args.iter().take(INDEXED_ARGUMENTS).enumerate() {
            pattern.bound |= u32::from(!arg.is_var()) << at;
            pattern.whole |= u32::from(arg.is_compound()) << at;
        }
        pattern
    }

    pub(crate) fn is_empty(self) -> bool {
        self.bound == 0
    }

    pub(crate) fn not_whole(self, position: usize) -> Pattern {
        Pattern { whole: self.whole & !(1 << position), ..self }
    }

    fn allows(self, index: Pattern) -> bool {
        index.bound & !self.bound == 0 && index.whole & !self.whole == 0
    }

    fn positions(self) -> impl Iterator<Item = usize> {
        let rest = |bits: &u32| Some(bits & bits.wrapping_sub(1));
        std::iter::successors(Some(self.bound), rest)
            .take_while(|&it| it != 0)
            .map(|it| it.trailing_zeros() as usize)
    }

    /// The hash of these arguments, or the position of one that is not bound enough.
    #[inline]
    pub(crate) fn hash(self, terms: &impl Terms, args: &[Cell]) -> Result<u64, usize> {
        let mut hasher = FixedState::default().build_hasher();
        for at in self.positions() {
            let arg = terms.resolve(args[at]);
            if arg.is_var() {
                return Err(at);
            } else if self.whole >> at & 1 != 0 && arg.is_compound() {
                hash_whole(terms, arg, &mut hasher).ok_or(at)?;
            } else {
                hasher.write_u64(index_key(terms, arg).bits());
            }
        }
        Ok(hasher.finish())
    }
}

fn hash_whole(terms: &impl Terms, term: Cell, hasher: &mut impl Hasher) -> Option<()> {
    let mut pending: SmallVec<[Cell; 16]> = SmallVec::from_slice(&[term]);
    for _ in 0..HASHED_NODES {
        let Some(next) = pending.pop().map(|it| terms.resolve(it)) else { break };
        if next.is_var() {
            return None;
        }
        hasher.write_u64(index_key(terms, next).bits());
        pending.extend(terms.args(next).iter().take(HASHED_NODES).rev().copied());
    }
    Some(())
}

#[derive(Clone)]
pub(crate) struct Index {
    pub(crate) pattern: Pattern,
    pub(crate) buckets: HashMap<u64, Chain>,
    /// The clauses that may match whatever the hash.
    pub(crate) unhashed: Chain,
    pub(crate) links: Vec<Link>,
}

impl Index {
    fn hash_of(&self, rows: &[Row], id: ClauseId) -> Option<u64> {
        let clause = rows[id as usize].clause.as_ref()?;
        self.pattern.hash(&clause.term, clause.term.args(clause.head())).ok()
    }

    fn insert(&mut self, rows: &[Row], id: ClauseId, end: End) {
        let chain = match self.hash_of(rows, id) {
            Some(hash) => self.buckets.entry(hash).or_default(),
            None => &mut self.unhashed,
        };
        chain.insert(&mut self.links, id, end);
    }

    /// Changes the chain that holds a clause.
    fn change(&mut self, rows: &[Row], id: ClauseId, change: impl FnOnce(&mut Chain, &mut [Link])) {
        let Some(hash) = self.hash_of(rows, id) else {
            return change(&mut self.unhashed, &mut self.links);
        };
        if let hashbrown::hash_map::Entry::Occupied(mut bucket) = self.buckets.entry(hash) {
            change(bucket.get_mut(), &mut self.links);
            if bucket.get().is_empty() {
                bucket.remove();
            }
        }
    }
}

/// Which index serves a kind of call, and how many clauses there were when that was decided.
#[derive(Clone, Copy)]
struct Plan {
    call: Pattern,
    index: Option<usize>,
    clauses: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Indexes {
    /// Never shrinks, as scans refer to indexes by position.
    pub(crate) all: Vec<Index>,
    plans: Vec<Plan>,
}

impl Indexes {
    pub(crate) fn revive(&mut self, rows: &[Row], id: ClauseId) {
        for index in &mut self.all {
            index.change(rows, id, |chain, links| chain.revive(links, rows, id));
        }
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> usize {
        let bytes =
            |index: &Index| size_of_val(index.links.as_slice()) + 20 * index.buckets.capacity();
        self.all.iter().map(bytes).sum()
    }

    pub(crate) fn insert(&mut self, rows: &[Row], id: ClauseId, end: End) {
        self.all.iter_mut().for_each(|index| index.insert(rows, id, end));
    }

    pub(crate) fn remove(&mut self, rows: &[Row], id: ClauseId) {
        self.all
            .iter_mut()
            .for_each(|it| it.change(rows, id, |chain, links| chain.remove(links, rows, id)));
    }

    pub(crate) fn skip_erased(&mut self, rows: &[Row], id: ClauseId) {
        self.all
            .iter_mut()
            .for_each(|it| it.change(rows, id, |chain, links| chain.skip_erased(links, rows)));
    }

    /// The decision for this kind of call, unless the predicate has outgrown it.
    #[inline]
    pub(crate) fn planned(&self, call: Pattern, clauses: usize) -> Option<Option<usize>> {
        self.plans
            .iter()
            .find(|plan| plan.call == call && clauses <= 4 * plan.clauses)
            .map(|plan| plan.index)
    }

    pub(crate) fn plan(&mut self, call: Pattern, table: &Table) -> Option<usize> {
        let wanted = useful_part(call, table);
        let usable = || (0..self.all.len()).filter(|&at| call.allows(self.all[at].pattern));
        let best = usable().max_by_key(|&at| self.all[at].buckets.len());
        let is_enough = |&at: &usize| self.all[at].buckets.len() * 10 >= table.alive * 9;
        let existing =
            usable().find(|&at| self.all[at].pattern == wanted).or(best.filter(is_enough));
        let index = if existing.is_some() || wanted.is_empty() || self.all.len() == MOST_INDEXES {
            existing.or(best)
        } else {
            self.all.push(build(wanted, table));
            Some(self.all.len() - 1)
        };
        self.plans.retain(|plan| plan.call != call);
        self.plans.push(Plan { call, index, clauses: table.alive });
        index
    }
}

/// Erased clauses are indexed too, since freeing them unlinks them from every index.
fn build(pattern: Pattern, table: &Table) -> Index {
    let mut index =
        Index { pattern, buckets: HashMap::new(), unhashed: Chain::default(), links: Vec::new() };
    let valid = |id: ClauseId| Some(id).filter(|&id| id != NONE);
    for id in std::iter::successors(valid(table.chain.last), |&id| {
        valid(table.links[id as usize].previous)
    }) {
        index.insert(&table.rows, id, End::Front);
    }
    index
}

/// The arguments of a call that most clauses can be told apart by.
fn useful_part(call: Pattern, table: &Table) -> Pattern {
    const SAMPLE: usize = 512;
    let sample =
        || table.rows.iter().step_by(table.rows.len() / SAMPLE + 1).flat_map(|row| &row.clause);
    let size = sample().count();
    let misses = |pattern: Pattern| {
        sample().filter(|it| pattern.hash(&it.term, it.term.args(it.head())).is_err()).count()
    };
    let (mut useful, mut fallback) = (Pattern::default(), (size, Pattern::default()));
    for bit in call.positions().map(|at| 1 << at) {
        let shallow = Pattern { bound: bit, whole: 0 };
        let is_good = |pattern: &Pattern| misses(*pattern) <= 2 + size / 8;
        match [Pattern { bound: bit, whole: bit & call.whole }, shallow].into_iter().find(is_good) {
            Some(it) => {
                useful = Pattern { bound: useful.bound | bit, whole: useful.whole | it.whole }
            }
            None if misses(shallow) < fallback.0 => fallback = (misses(shallow), shallow),
            None => {}
        }
    }
    if useful.is_empty() { fallback.1 } else { useful }
}
