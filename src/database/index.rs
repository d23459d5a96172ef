//! Hash indexes on a predicate's clauses.
//!
//! An index looks at the places of an outline, at any depth in any arguments, and serves the calls
//! that bind them all. A clause may bind only some: its form. The index chains the clauses of each
//! form by the hash of their keys, so a call finds its candidates in one chain for each form.

use std::cmp::Reverse;

use hashbrown::HashMap;

use super::layered::LayeredMap;
use super::outline::{Keys, Outline, Places};
use super::rows::{Chain, ClauseId, End, Link, Links, NONE, Row, Rows, Table};
use crate::compile::Pattern;
use crate::term::{Cell, Store};

/// So few clauses are quicker to scan than to hash.
pub(crate) const MOST_TO_SCAN: usize = 8;
const MOST_INDEXES: usize = 12;
/// The forms of an index. A clause of another form is hashed on a part of what it binds.
const MOST_FORMS: usize = 3;

/// A clause in each of the chains that a call goes through: one for each form, and the rest.
pub(crate) type Chains = [ClauseId; MOST_FORMS + 1];

/// The clauses that a call, or else `clause/2` or `retract/1`, is looking for.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<'a> {
    pub(crate) store: &'a Store,
    /// Resolved.
    pub(crate) args: &'a [Cell],
    pub(crate) is_call: bool,
}

/// Where a call finds the clauses that may match it.
#[derive(Clone, Copy)]
pub(crate) struct Candidates {
    pub(crate) index: Option<u8>,
    /// The first clause of each chain, and then `NONE`.
    pub(crate) chains: Chains,
    pub(crate) count: usize,
}

impl Candidates {
    #[inline(always)]
    pub(super) fn all(table: &Table) -> Candidates {
        let chains = [table.chain.first, NONE, NONE, NONE];
        Candidates { index: None, chains, count: table.alive }
    }
}

#[derive(Clone, Copy, Default)]
struct Bucket {
    chain: Chain,
    length: u32,
}

/// All that it takes to build an index.
#[derive(Clone)]
pub(super) struct Plan {
    pub(super) outline: Outline,
    pub(super) is_for_calls: bool,
}

#[derive(Clone)]
pub(super) struct Index {
    outline: Outline,
    arguments: u64,
    /// Whether it counts in the equations that bodies start with, which only a call must satisfy.
    is_for_calls: bool,
    /// Only grows, so a clause stays in the chain where it was put.
    forms: Vec<Places>,
    buckets: LayeredMap<u32, Bucket>,
    unhashed: Bucket,
    links: Links,
}

/// Two forms never share a bucket, or a call would go through it twice.
#[inline(always)]
fn bucket_name(keys: &Keys, number: usize, form: Places) -> u32 {
    const { assert!(MOST_FORMS <= 4) };
    (keys.hash(form) as u32) << 2 | number as u32
}

#[inline(always)]
pub(super) fn read_head(outline: &Outline, head: Pattern, keys: &mut Keys) {
    outline.read(&head, head.head_arguments(), keys);
}

impl Index {
    /// Erased clauses are indexed too, since freeing them unlinks them from every index.
    pub(super) fn build(outline: Outline, table: &Table, is_for_calls: bool) -> Index {
        let mut index = Index {
            arguments: outline.arguments(),
            is_for_calls,
            forms: commonest_forms(&outline, table, is_for_calls),
            outline,
            buckets: LayeredMap::default(),
            unhashed: Bucket::default(),
            links: Links::default(),
        };
        let valid = |id: ClauseId| Some(id).filter(|&id| id != NONE);
        let previous = |&id: &ClauseId| valid(table.links[id as usize].previous);
        for id in std::iter::successors(valid(table.chain.last), previous) {
            index.insert(&table.rows, id, End::Front);
        }
        index
    }

    #[inline(always)]
    fn bucket_of(&mut self, row: &Row) -> Option<u32> {
        let mut keys = Keys::default();
        read_head(&self.outline, row.clause.as_ref()?.pattern(self.is_for_calls), &mut keys);
        let number = match self.forms.iter().position(|&form| form == keys.bound) {
            Some(number) => number,
            None => self.nearest_form(keys.bound)?,
        };
        Some(bucket_name(&keys, number, self.forms[number]))
    }

    #[cold]
    fn nearest_form(&mut self, bound: Places) -> Option<usize> {
        if bound != 0 && self.forms.len() < MOST_FORMS {
            self.forms.push(bound);
        }
        let parts = (0..self.forms.len()).filter(|&at| self.forms[at] & !bound == 0);
        parts.max_by_key(|&at| self.forms[at].count_ones())
    }

    fn insert(&mut self, rows: &Rows, id: ClauseId, end: End) {
        let bucket = match self.bucket_of(&rows[id as usize]) {
            Some(name) => self.buckets.get_or_insert(name, Bucket::default()),
            None => &mut self.unhashed,
        };
        bucket.chain.insert(&mut self.links, id, end);
        bucket.length += 1;
    }

    /// Changes the bucket that holds a clause.
    fn change(&mut self, row: &Row, change: impl FnOnce(&mut Bucket, &mut Links)) {
        let Some(name) = self.bucket_of(row) else {
            return change(&mut self.unhashed, &mut self.links);
        };
        if let Some(bucket) = self.buckets.get_mut(name) {
            change(bucket, &mut self.links);
            if bucket.chain.is_empty() {
                self.buckets.remove(name);
            }
        }
    }

    pub(super) fn plan(&self) -> Plan {
        Plan { outline: self.outline.clone(), is_for_calls: self.is_for_calls }
    }

    fn follows(&self, plan: &Plan) -> bool {
        self.outline == plan.outline && self.is_for_calls == plan.is_for_calls
    }

    /// `None` if the call is not bound enough.
    #[inline(always)]
    pub(super) fn find(&self, store: &Store, args: &[Cell]) -> Option<(Chains, usize)> {
        let mut keys = Keys::default();
        self.outline.read(store, args, &mut keys);
        if keys.bound != self.outline.all() {
            return None;
        }
        let (mut chains, mut used, mut count) = ([NONE; _], 0, 0);
        let mut add = |bucket: &Bucket| {
            if bucket.chain.first != NONE {
                chains[used] = bucket.chain.first;
                (used, count) = (used + 1, count + bucket.length as usize);
            }
        };
        for (number, &form) in self.forms.iter().enumerate() {
            self.buckets.get(&bucket_name(&keys, number, form)).into_iter().for_each(&mut add);
        }
        add(&self.unhashed);
        Some((chains, count))
    }

    fn bytes(&self) -> usize {
        const OUTLINE: usize = 128;
        let links = self.links.len() * size_of::<Link>();
        size_of::<Index>() + OUTLINE + links + self.buckets.allocation_size()
    }
}

/// If there are too many forms, the last is what the rarer ones have in common.
fn commonest_forms(outline: &Outline, table: &Table, is_for_calls: bool) -> Vec<Places> {
    let mut counts: HashMap<Places, usize> = HashMap::new();
    for clause in table.rows.iter().flat_map(|row| &row.clause) {
        let mut keys = Keys::default();
        read_head(outline, clause.pattern(is_for_calls), &mut keys);
        *counts.entry(keys.bound).or_default() += 1;
    }
    let mut forms: Vec<Places> = counts.keys().copied().filter(|&it| it != 0).collect();
    forms.sort_by_key(|form| (Reverse(counts[form]), *form));
    if forms.len() > MOST_FORMS {
        let rare = forms.split_off(MOST_FORMS - 1).into_iter();
        forms.extend(rare.reduce(|all, it| if all & it == 0 { all } else { all & it }));
    }
    forms
}

#[derive(Clone, Default)]
pub(crate) struct Indexes {
    /// Never shrinks, as scans refer to indexes by position.
    all: Vec<Index>,
    /// Where to start looking for an index to replace.
    oldest: usize,
    pub(super) bytes: usize,
}

impl Indexes {
    #[inline(always)]
    pub(super) fn links(&self, index: u8) -> &Links {
        &self.all[usize::from(index)].links
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Index> {
        self.all.iter()
    }

    /// Whether such an index would be new, and push no other out.
    pub(super) fn would_gain(&self, plan: &Plan) -> bool {
        self.all.len() < MOST_INDEXES && !self.all.iter().any(|it| it.follows(plan))
    }

    pub(super) fn share(&mut self) {
        for index in &mut self.all {
            index.buckets.share();
            index.links.share();
        }
    }

    /// Tries the indexes that suit the search until one leaves few candidates.
    #[inline(never)]
    pub(super) fn narrow(&self, wanted: Wanted, best: &mut Candidates) {
        let Wanted { store, args, is_call } = wanted;
        let bound = args.iter().rev().fold(0, |set, arg| set << 1 | u64::from(!arg.is_var()));
        for (at, index) in self.all.iter().enumerate().rev() {
            if index.arguments & !bound == 0
                && (is_call || !index.is_for_calls)
                && let Some((chains, count)) = index.find(store, args)
                && count < best.count
            {
                *best = Candidates { index: Some(at as u8), chains, count };
                if count <= MOST_TO_SCAN {
                    break;
                }
            }
        }
    }

    /// Takes an index, in place of one that is not `in_use` if it has the same outline or there
    /// are too many. Returns whether there was room for one more.
    pub(super) fn add(&mut self, index: Index, in_use: u16) -> bool {
        const { assert!(MOST_INDEXES <= u16::BITS as usize) };
        let count = self.all.len();
        let mut free =
            (0..count).map(|at| (self.oldest + at) % count).filter(|at| in_use >> at & 1 == 0);
        let plan = index.plan();
        let stale = free.clone().find(|&at| self.all[at].follows(&plan));
        if stale.is_none() && count < MOST_INDEXES {
            self.all.push(index);
        } else if let Some(at) = stale.or_else(|| free.next()) {
            (self.all[at], self.oldest) = (index, at + 1);
        }
        self.bytes = self.all.iter().map(Index::bytes).sum();
        self.all.len() > count
    }

    pub(super) fn insert(&mut self, rows: &Rows, id: ClauseId, end: End) {
        self.all.iter_mut().for_each(|index| index.insert(rows, id, end));
        self.bytes = self.all.iter().map(Index::bytes).sum();
    }

    pub(super) fn remove(&mut self, rows: &Rows, id: ClauseId) {
        self.change(&rows[id as usize], |bucket, links| {
            bucket.chain.remove(links, rows, id);
            bucket.length -= 1;
        });
    }

    pub(super) fn revive(&mut self, rows: &Rows, id: ClauseId) {
        self.change(&rows[id as usize], |bucket, links| bucket.chain.revive(links, rows, id));
    }

    pub(super) fn skip_erased(&mut self, rows: &Rows, id: ClauseId) {
        self.change(&rows[id as usize], |bucket, links| bucket.chain.skip_erased(links, rows));
    }

    fn change(&mut self, row: &Row, change: impl Fn(&mut Bucket, &mut Links)) {
        self.all.iter_mut().for_each(|index| index.change(row, &change));
    }
}
