//! One predicate's clauses, with the logical update view.
//!
//! Each clause is stamped with the generations of its birth and death, and a scan sees those
//! that were alive when it began. An erased clause stays linked while a scan can still see it.
//! Forks share the table and the indexes until they change them.

use std::sync::Arc;

use super::index::Indexes;
use super::rows::{ClauseId, End, Link, Row, Table};
use crate::compile::Clause;
use crate::term::{AtomMarks, Terms};

/// More erased clauses than this wait for the last scan to end, to keep ending one cheap.
const MOST_TO_REVIEW: usize = 8;

#[derive(Clone, Default)]
pub(crate) struct Clauses {
    pub(crate) table: Arc<Table>,
    pub(crate) indexes: Option<Arc<Indexes>>,
    /// For each scan that has a choice point: its generation, and the length of `erased` then.
    readers: Vec<(i64, usize)>,
    erased: Vec<ClauseId>,
}

impl Clauses {
    pub(crate) fn len(&self) -> usize {
        self.table.alive
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> usize {
        let rows = self.table.rows.len() * (size_of::<Row>() + size_of::<Link>());
        self.table.clause_bytes + rows + self.indexes.as_ref().map_or(0, |it| it.bytes())
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (ClauseId, &Arc<Clause>)> {
        let alive = self.table.iter().filter(|(_, row)| !row.is_erased());
        alive.filter_map(|(id, row)| Some((id, row.clause.as_ref()?)))
    }

    pub(crate) fn insert(&mut self, clause: Clause, generation: i64, end: End) -> ClauseId {
        let table = Arc::make_mut(&mut self.table);
        table.alive += 1;
        table.clause_bytes += clause.bytes();
        let birth = if end == End::Front { -generation } else { generation };
        let row = Row { clause: Some(Arc::new(clause)), birth, death: i64::MAX };
        let id = table.vacant.pop().unwrap_or(table.rows.len() as ClauseId);
        match table.rows.get_mut(id as usize) {
            Some(vacant) => *vacant = row,
            None => table.rows.push(row),
        }
        table.chain.insert(&mut table.links, id, end);
        if let Some(indexes) = &mut self.indexes {
            Arc::make_mut(indexes).insert(&table.rows, id, end);
        }
        id
    }

    /// Returns the clause's birth if it is a rule, whose code can now go. A clause that
    /// `is_held` stays linked until `revive` or `release`.
    pub(crate) fn erase(&mut self, id: ClauseId, generation: i64, is_held: bool) -> Option<i64> {
        let table = Arc::make_mut(&mut self.table);
        let row = table.rows.get_mut(id as usize).filter(|row| !row.is_erased())?;
        row.death = generation;
        table.alive -= 1;
        let rule = row.clause.as_ref().filter(|it| !it.is_fact()).map(|_| row.birth);
        if is_held || self.may_be_seen(id) {
            if !is_held {
                self.erased.push(id);
            }
            let table = Arc::make_mut(&mut self.table);
            table.chain.skip_erased(&table.links, &table.rows);
            self.indexes.iter_mut().for_each(|it| Arc::make_mut(it).skip_erased(&table.rows, id));
        } else {
            self.free(id);
        }
        rule
    }

    pub(crate) fn revive(&mut self, id: ClauseId) {
        let table = Arc::make_mut(&mut self.table);
        table.chain.revive(&table.links, &table.rows, id);
        self.indexes.iter_mut().for_each(|it| Arc::make_mut(it).revive(&table.rows, id));
        table.rows[id as usize].death = i64::MAX;
        table.alive += 1;
    }

    pub(crate) fn release(&mut self, id: ClauseId) {
        if self.may_be_seen(id) { self.erased.push(id) } else { self.free(id) }
    }

    /// The birth of a clause that is not erased.
    pub(crate) fn birth(&self, id: ClauseId) -> Option<i64> {
        self.table.rows.get(id as usize).filter(|row| !row.is_erased()).map(|row| row.birth)
    }

    fn may_be_seen(&self, id: ClauseId) -> bool {
        let birth = self.table.rows[id as usize].birth.abs();
        self.readers.last().is_some_and(|&(generation, _)| birth <= generation)
    }

    fn free(&mut self, id: ClauseId) {
        let table = Arc::make_mut(&mut self.table);
        self.indexes.iter_mut().for_each(|it| Arc::make_mut(it).remove(&table.rows, id));
        table.chain.remove(&mut table.links, &table.rows, id);
        table.clause_bytes -= table.rows[id as usize].clause.take().map_or(0, |it| it.bytes());
        table.vacant.push(id);
        if table.chain.is_empty() && table.rows.len() > 64 && self.readers.is_empty() {
            (*table, self.indexes) = (Table::default(), None);
        }
    }

    pub(crate) fn start_reading(&mut self, generation: i64) {
        self.readers.push((generation, self.erased.len()));
    }

    /// Scans end in the reverse of the order in which they began.
    pub(crate) fn stop_reading(&mut self) {
        let Some((_, erased_before)) = self.readers.pop() else { return };
        let from = if self.readers.is_empty() { 0 } else { erased_before };
        if self.readers.is_empty() || self.erased.len() - from <= MOST_TO_REVIEW {
            for at in (from..self.erased.len()).rev() {
                if !self.may_be_seen(self.erased[at]) {
                    let id = self.erased.swap_remove(at);
                    self.free(id);
                }
            }
        }
    }

    pub(crate) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.table
            .rows
            .iter()
            .flat_map(|row| &row.clause)
            .for_each(|it| marks.cells(it.term.cells()));
    }
}
