//! One predicate's clauses, with the logical update view.
//!
//! Each clause is stamped with the generations of its birth and death, and a scan sees those
//! that were alive when it began. An erased clause stays linked while a scan can still see it.
//! Forks share the table and the indexes, and lay their changes over them.

use triomphe::Arc;

use super::index::{Candidates, Index, Indexes, MOST_TO_SCAN, Plan, Wanted};
use super::layered::unshare;
use super::planning::{BYTES_A_CLAUSE, better_index};
use super::rows::{ClauseId, End, Link, Links, NONE, Row, Table};
use crate::compile::Clause;
use crate::term::{AtomMarks, Terms};

/// More erased clauses than this wait for the last scan to end, to keep ending one cheap.
const MOST_TO_REVIEW: usize = 8;
/// An emptied table of more rows than this gives its memory back.
const MOST_ROWS_TO_KEEP: usize = 64;
/// How often the wait for the next index may double.
const MOST_SETBACKS: u8 = 10;

/// A scan that has a choice point.
#[derive(Clone, Copy)]
struct Reader {
    generation: i64,
    /// The length of `erased` when it began.
    erased: u32,
    /// The indexes that it and the older readers follow, one bit each.
    indexes: u16,
    index: Option<u8>,
}

#[derive(Clone, Default)]
pub(crate) struct Clauses {
    pub(crate) table: Arc<Table>,
    indexes: Option<Arc<Indexes>>,
    readers: Vec<Reader>,
    erased: Vec<ClauseId>,
    /// How many clauses calls have passed over since an index was last looked for.
    misses: u32,
    /// How often in a row that gave none, or cost another its place.
    setbacks: u8,
}

/// A fork's indexes, for its parent.
pub(crate) struct IndexOffer {
    plans: Vec<Plan>,
    /// They hold rows and hashes of atoms, so they serve only the very table that they are of.
    built: Option<(Arc<Table>, Arc<Indexes>)>,
}

impl Clauses {
    pub(crate) fn len(&self) -> usize {
        self.table.alive
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> usize {
        let rows = self.table.rows.len() * (size_of::<Row>() + size_of::<Link>());
        self.table.clause_bytes + rows + self.indexes.as_ref().map_or(0, |it| it.bytes)
    }

    #[inline(always)]
    pub(crate) fn candidates(&self, wanted: Wanted) -> Candidates {
        let mut best = Candidates::all(&self.table);
        if let Some(indexes) = self.indexes.as_ref().filter(|_| best.count > MOST_TO_SCAN) {
            indexes.narrow(wanted, &mut best);
        }
        best
    }

    #[inline(always)]
    pub(crate) fn links(&self, index: Option<u8>) -> &Links {
        match (index, &self.indexes) {
            (Some(index), Some(indexes)) => indexes.links(index),
            _ => &self.table.links,
        }
    }

    /// Returns whether calls have now wasted enough to pay for an index.
    pub(crate) fn note_misses(&mut self, count: usize) -> bool {
        self.misses = self.misses.saturating_add(count as u32);
        2 * u64::from(self.misses) >= (self.table.rows.len() as u64) << self.setbacks
    }

    /// Adds an index for calls like this one, which follows the index `in_use`. Returns whether
    /// there is now one more.
    #[cold]
    pub(crate) fn index_for(&mut self, wanted: Wanted, in_use: Option<u8>) -> bool {
        let in_use = self.indexes_in_use(in_use);
        let index = better_index(wanted, &self.table, self.candidates(wanted).count);
        let is_gain =
            index.is_some_and(|it| unshare(self.indexes.get_or_insert_default()).add(it, in_use));
        self.setbacks = if is_gain { 0 } else { (self.setbacks + 1).min(MOST_SETBACKS) };
        self.misses = 0;
        is_gain
    }

    pub(crate) fn offer_indexes(&self) -> IndexOffer {
        let plans = self.indexes.iter().flat_map(|it| it.iter()).map(Index::plan).collect();
        // A table that only this engine holds is not the parent's, and must not outlive it.
        let shared = self.indexes.clone().filter(|_| !self.table.is_unique());
        IndexOffer { plans, built: shared.map(|indexes| (self.table.clone(), indexes)) }
    }

    /// Takes the indexes that a fork has needed, as far as `room` bytes go.
    pub(crate) fn accept_indexes(&mut self, offer: &IndexOffer, room: usize) {
        let built = offer.built.as_ref().filter(|it| Arc::ptr_eq(&it.0, &self.table));
        let most = self.bytes().saturating_add(room);
        for (at, plan) in offer.plans.iter().enumerate() {
            if self.len() > MOST_TO_SCAN
                && self.indexes.as_ref().is_none_or(|it| it.would_gain(plan))
                && self.bytes() + self.table.rows.len() * BYTES_A_CLAUSE <= most
            {
                let index = built.and_then(|it| it.1.iter().nth(at)).cloned();
                let build = || Index::build(plan.outline.clone(), &self.table, plan.is_for_calls);
                let index = index.unwrap_or_else(build);
                unshare(self.indexes.get_or_insert_default()).add(index, u16::MAX);
            }
        }
    }

    /// Has a write after the next fork cost only what is written.
    pub(super) fn share(&mut self) {
        if let Some(table) = Arc::get_mut(&mut self.table) {
            table.rows.share();
            table.links.share();
        }
        self.indexes.iter_mut().filter_map(Arc::get_mut).for_each(Indexes::share);
    }

    pub(super) fn is_unchanged_since(&self, earlier: &Clauses) -> bool {
        Arc::ptr_eq(&self.table, &earlier.table)
    }

    /// Whether a scan or a transaction keeps a clause that has been erased.
    pub(super) fn holds_erased(&self) -> bool {
        self.table.rows.iter().any(|row| row.is_erased() && row.clause.is_some())
    }

    /// As it would be once its scans had ended.
    pub(super) fn unread(&self) -> Clauses {
        let mut copy = Clauses { readers: Vec::new(), ..self.clone() };
        copy.free_unseen(0);
        copy
    }

    #[inline(always)]
    fn indexes_in_use(&self, newest: Option<u8>) -> u16 {
        self.readers.last().map_or(0, |it| it.indexes) | newest.map_or(0, |at| 1 << at)
    }

    pub(crate) fn is_being_read(&self) -> bool {
        !self.readers.is_empty()
    }

    /// Whether dropping the table is the quickest way to erase all its clauses, and unseen.
    pub(super) fn may_be_dropped(&self) -> bool {
        self.readers.is_empty() && self.table.rows.len() > MOST_ROWS_TO_KEEP
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (ClauseId, &Clause)> {
        let alive = self.table.iter().filter(|(_, row)| !row.is_erased());
        alive.filter_map(|(id, row)| Some((id, row.clause.as_ref()?)))
    }

    #[inline(always)]
    pub(crate) fn insert(&mut self, clause: Clause, generation: i64, end: End) -> ClauseId {
        let table = unshare(&mut self.table);
        table.alive += 1;
        table.clause_bytes += clause.bytes();
        let birth = if end == End::Front { -generation } else { generation };
        let row = Row { clause: Some(clause), birth, death: i64::MAX };
        let id = match table.vacant {
            Some(id) => {
                table.vacant = Some(table.links[id as usize].next).filter(|&it| it != NONE);
                table.rows[id as usize] = row;
                id
            }
            None => {
                table.rows.push(row);
                table.rows.len() as ClauseId - 1
            }
        };
        table.chain.insert(&mut table.links, id, end);
        if let Some(indexes) = &mut self.indexes {
            unshare(indexes).insert(&table.rows, id, end);
        }
        id
    }

    /// Returns the clause's birth if it is a rule, whose code can now go. A clause that
    /// `is_held` stays linked until `revive` or `release`.
    pub(crate) fn erase(&mut self, id: ClauseId, generation: i64, is_held: bool) -> Option<i64> {
        let is_seen = self.may_be_seen(self.birth(id)?);
        let table = unshare(&mut self.table);
        let row = &mut table.rows[id as usize];
        row.death = generation;
        table.alive -= 1;
        let rule = row.clause.as_ref().filter(|it| !it.is_fact()).map(|_| row.birth);
        if is_held || is_seen {
            if !is_held {
                self.erased.push(id);
            }
            table.chain.skip_erased(&table.links, &table.rows);
            self.indexes.iter_mut().for_each(|it| unshare(it).skip_erased(&table.rows, id));
        } else {
            free(table, &mut self.indexes, id, self.readers.is_empty());
        }
        rule
    }

    pub(crate) fn revive(&mut self, id: ClauseId) {
        let table = unshare(&mut self.table);
        table.chain.revive(&table.links, &table.rows, id);
        self.indexes.iter_mut().for_each(|it| unshare(it).revive(&table.rows, id));
        table.rows[id as usize].death = i64::MAX;
        table.alive += 1;
    }

    pub(crate) fn release(&mut self, id: ClauseId) {
        if self.is_seen(id) { self.erased.push(id) } else { self.free(id) }
    }

    /// The birth of a clause that is not erased.
    pub(crate) fn birth(&self, id: ClauseId) -> Option<i64> {
        self.table.rows.get(id as usize).filter(|row| !row.is_erased()).map(|row| row.birth)
    }

    fn may_be_seen(&self, birth: i64) -> bool {
        self.readers.last().is_some_and(|reader| birth.abs() <= reader.generation)
    }

    fn is_seen(&self, id: ClauseId) -> bool {
        self.may_be_seen(self.table.rows[id as usize].birth)
    }

    fn free(&mut self, id: ClauseId) {
        free(unshare(&mut self.table), &mut self.indexes, id, self.readers.is_empty());
    }

    #[inline(always)]
    pub(crate) fn start_reading(&mut self, generation: i64, index: Option<u8>) {
        let (erased, indexes) = (self.erased.len() as u32, self.indexes_in_use(index));
        self.readers.push(Reader { generation, erased, indexes, index });
    }

    /// One task's scans end in the reverse of the order in which they began. Returns where in
    /// `erased` the clauses start that `free_unseen` should look at, if there are any.
    #[inline(always)]
    pub(super) fn stop_reading(&mut self, generation: i64, index: Option<u8>) -> Option<usize> {
        let is_it = |it: &Reader| it.generation == generation && it.index == index;
        let reader = match self.readers.pop_if(|it| is_it(it)) {
            Some(newest) => newest,
            None => self.readers.remove(self.readers.iter().rposition(is_it)?),
        };
        let from = if self.readers.is_empty() { 0 } else { reader.erased as usize };
        let from = from.min(self.erased.len());
        let count = self.erased.len() - from;
        (count > 0 && (self.readers.is_empty() || count <= MOST_TO_REVIEW)).then_some(from)
    }

    pub(super) fn free_unseen(&mut self, from: usize) {
        for at in (from..self.erased.len()).rev() {
            if !self.is_seen(self.erased[at]) {
                let id = self.erased.swap_remove(at);
                self.free(id);
            }
        }
    }

    pub(crate) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.table.rows.iter().flat_map(|row| &row.clause).for_each(|it| marks.cells(it.cells()));
    }
}

fn free(table: &mut Table, indexes: &mut Option<Arc<Indexes>>, id: ClauseId, is_unread: bool) {
    indexes.iter_mut().for_each(|it| unshare(it).remove(&table.rows, id));
    table.chain.remove(&mut table.links, &table.rows, id);
    table.clause_bytes -= table.rows[id as usize].clause.take().map_or(0, |it| it.bytes());
    table.links[id as usize].next = table.vacant.replace(id).unwrap_or(NONE);
    if table.chain.is_empty() && table.rows.len() > MOST_ROWS_TO_KEEP && is_unread {
        (*table, *indexes) = (Table::default(), None);
    }
}
