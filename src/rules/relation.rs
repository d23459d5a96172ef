//! The facts of one predicate, in the rows that their clauses have, and the indexes on them.

use hashbrown::HashMap;

use super::NONE;
use super::keys::{KeyHasher, Path, same};
use super::undo::{Undo, UndoMap, UndoSet, UndoVec};
use crate::compile::{Clause, PredId};
use crate::term::{Atom, Cell, Functor, Terms};

/// Rows are used again, so only the stamp tells whether the fact is still there.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct FactRef {
    pub(crate) stamp: u64,
    pub(crate) relation: u32,
    pub(crate) row: u32,
}

/// Why a fact holds. Following the reasons of the facts that a match used never leads in a circle.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Reason {
    #[default]
    Given,
    Match(u32),
    Lost,
}

#[derive(Clone, Default)]
pub(super) struct Fact {
    pub(super) clause: Option<Clause>,
    /// 0 in a vacant row.
    pub(super) stamp: u64,
    pub(super) reason: Reason,
}

/// The facts whose keys have one hash.
#[derive(Clone, Copy)]
pub(super) struct Bucket {
    pub(super) newest: u32,
    pub(super) oldest: u32,
    pub(super) len: u32,
}

impl Default for Bucket {
    fn default() -> Bucket {
        Bucket { newest: NONE, oldest: NONE, len: 0 }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Neighbours {
    pub(super) older: u32,
    pub(super) newer: u32,
}

/// An argument that an aggregate wants summed, or else kept in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Column {
    pub(super) argument: usize,
    pub(super) is_ordered: bool,
}

#[derive(Clone, Default)]
pub(super) struct Index {
    pub(super) paths: Vec<Path>,
    pub(super) column: Option<Column>,
    /// Whether a match may rest on what a bucket holds.
    pub(super) is_watched: bool,
    pub(super) buckets: UndoMap<Bucket>,
    pub(super) links: UndoVec<Neighbours>,
    /// For each bucket, how many small integers the column has, and their sum.
    pub(super) sums: UndoMap<(u32, i128)>,
    /// Those integers, by the hash of their bucket and with their rows.
    pub(super) ordered: UndoSet<(u64, i64, u32)>,
}

impl Index {
    #[inline]
    pub(super) fn insert(&mut self, hash: u64, row: u32, fact: &Clause) {
        let bucket = self.buckets.edit(hash);
        let older = std::mem::replace(&mut bucket.newest, row);
        bucket.len += 1;
        match older {
            NONE => bucket.oldest = row,
            _ => self.links.edit(older as usize).newer = row,
        }
        self.links.put(row as usize, Neighbours { older, newer: NONE });
        if let Some((column, value)) = self.integer_of(fact) {
            let (count, sum) = self.sums.edit(hash);
            (*count, *sum) = (*count + 1, *sum + i128::from(value));
            if column.is_ordered {
                self.ordered.insert((hash, value, row));
            }
        }
    }

    #[inline]
    pub(super) fn remove(&mut self, hash: u64, row: u32, fact: &Clause) {
        if let Some((_, value)) = self.integer_of(fact) {
            let (count, sum) = self.sums.edit(hash);
            (*count, *sum) = (*count - 1, *sum - i128::from(value));
            if *count == 0 {
                self.sums.remove(hash);
            }
            self.ordered.remove((hash, value, row));
        }
        let Neighbours { older, newer } = self.links[row as usize];
        if (older, newer) == (NONE, NONE) {
            return self.buckets.remove(hash);
        }
        let bucket = self.buckets.edit(hash);
        bucket.len -= 1;
        match older {
            NONE => bucket.oldest = newer,
            _ => self.links.edit(older as usize).newer = newer,
        }
        match newer {
            NONE => bucket.newest = older,
            _ => self.links.edit(newer as usize).older = older,
        }
    }

    #[inline(always)]
    fn integer_of(&self, fact: &Clause) -> Option<(Column, i64)> {
        let column = self.column?;
        Some((column, fact.arg(fact.head(), column.argument).as_small()?))
    }
}

/// The plans whose patterns have constants in the same places, by the hash of those.
#[derive(Clone)]
pub(super) struct Triggers {
    pub(super) paths: Vec<Path>,
    pub(super) plans: HashMap<u64, Vec<u32>>,
}

#[derive(Clone)]
pub(super) struct Relation {
    pub(super) predicate: PredId,
    pub(super) module: Atom,
    pub(super) functor: Functor,
    pub(super) facts: UndoVec<Fact>,
    /// The first is on whole facts, and makes them a set.
    pub(super) indexes: Vec<Index>,
    pub(super) triggers: Vec<Triggers>,
    /// What the files say, each with the stamp of when it was read.
    pub(super) written: Vec<(u64, Clause)>,
    /// No fact is newer.
    pub(super) last_stamp: u64,
    /// Counts the facts that have gone.
    pub(super) losses: u64,
    /// One number: how many facts there are.
    pub(super) size: UndoVec<usize>,
}

impl Relation {
    pub(super) fn new(predicate: PredId, module: Atom, functor: Functor) -> Relation {
        let paths = (0..functor.arity()).map(|at| Path::from_slice(&[(functor, at)])).collect();
        let mut size = UndoVec::default();
        size.push(0);
        Relation {
            predicate,
            module,
            functor,
            facts: UndoVec::default(),
            indexes: vec![Index { paths, ..Index::default() }],
            triggers: Vec::new(),
            written: Vec::new(),
            last_stamp: 0,
            losses: 0,
            size,
        }
    }

    /// The row of a fact.
    #[inline]
    pub(super) fn find(&self, hasher: &KeyHasher, terms: &impl Terms, fact: Cell) -> Option<u32> {
        let index = &self.indexes[0];
        let mut row = index.buckets.get(hasher.of_paths(terms, fact, &index.paths)?)?.newest;
        while let Some(clause) = &self.facts.get(row as usize)?.clause {
            if same(terms, fact, clause, clause.head()) {
                return Some(row);
            }
            row = index.links[row as usize].older;
        }
        None
    }

    /// The place of the index with this key, which is built if there is none.
    pub(super) fn index_on(
        &mut self,
        hasher: &KeyHasher,
        paths: Vec<Path>,
        column: Option<Column>,
    ) -> usize {
        let serves = |it: &Index| it.paths == paths && (column.is_none() || it.column == column);
        if let Some(at) = self.indexes.iter().position(serves) {
            return at;
        }
        let mut index = Index { paths, column, ..Index::default() };
        let mut facts: Vec<_> = self.facts.iter().zip(0..).collect();
        facts.sort_unstable_by_key(|it| it.0.stamp);
        for (clause, row) in facts.iter().filter_map(|(it, row)| Some((it.clause.as_ref()?, *row)))
        {
            if let Some(hash) = hasher.of_paths(clause, clause.head(), &index.paths) {
                index.insert(hash, row, clause);
            }
        }
        self.indexes.push(index);
        self.indexes.len() - 1
    }

    pub(super) fn for_each_part(&mut self, step: fn(&mut dyn Undo)) {
        step(&mut self.facts);
        step(&mut self.size);
        for index in &mut self.indexes {
            step(&mut index.buckets);
            step(&mut index.links);
            step(&mut index.sums);
            step(&mut index.ordered);
        }
    }
}
