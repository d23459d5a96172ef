//! The tables that have all their answers.

use std::sync::Arc;

use hashbrown::{HashMap, HashTable};

use super::answers::{Widths, hash_block};
use super::calls::{CallIndex, ground_hash};
use super::columns::Columns;
use super::reads::Reads;
use crate::database::Database;
use crate::term::{AtomMarks, Cell, Terms};

/// What an allocation and its reference counts add to a block.
const BLOCK_OVERHEAD: usize = 32;
/// So many leftovers are not worth a sweep, or are quick to sweep.
const FEW: usize = 32;

#[derive(Clone)]
pub(crate) struct Table {
    /// The flat call, the log of answers, and the flat rules of the undefined answers.
    block: Arc<[Cell]>,
    call_length: u32,
    residual_length: u32,
    hash: u32,
    pub(crate) widths: Widths,
    /// What it read, and in which generation it was complete. An opaque table has none.
    sources: Option<(Arc<Reads>, i64)>,
}

impl Table {
    pub(crate) fn new(
        [call, log, residual]: [&[Cell]; 3],
        widths: Widths,
        sources: Option<(Arc<Reads>, i64)>,
    ) -> Table {
        let block = call.iter().chain(log).chain(residual).copied().collect();
        let (call_length, residual_length) = (call.len() as u32, residual.len() as u32);
        Table {
            block,
            call_length,
            residual_length,
            hash: hash_block(call) as u32,
            widths,
            sources,
        }
    }

    pub(crate) fn call(&self) -> &[Cell] {
        &self.block[..self.call_length as usize]
    }

    pub(crate) fn log(&self) -> &[Cell] {
        &self.block[self.call_length as usize..self.block.len() - self.residual_length as usize]
    }

    pub(crate) fn residual(&self) -> &[Cell] {
        &self.block[self.block.len() - self.residual_length as usize..]
    }

    pub(crate) fn reads(&self) -> Option<&Reads> {
        self.sources.as_ref().map(|(reads, _)| &**reads)
    }

    #[inline]
    pub(crate) fn is_current(&self, database: &Database) -> bool {
        self.sources.as_ref().is_none_or(|(reads, filled)| !reads.changed_since(*filled, database))
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.block) + BLOCK_OVERHEAD
    }

    fn is_shared(&self) -> bool {
        Arc::strong_count(&self.block) > 1
    }
}

/// `HashTable` uses both ends of a hash.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[derive(Clone, Default)]
pub(crate) struct CompleteTables {
    places: Vec<Option<Table>>,
    vacant: Vec<u32>,
    by_call: HashTable<u32>,
    by_argument: CallIndex,
    columns: Columns,
    /// How many tables have gone since `by_argument` and `read_sets` were last cleared.
    removals: usize,
    /// Tables that read the same predicates share one set.
    read_sets: HashMap<Reads, Arc<Reads>>,
    read_bytes: usize,
    /// Abolished, but a call may still be reading them, so their atoms must live.
    retired: Vec<Table>,
    retired_after_sweep: usize,
    block_bytes: usize,
}

impl CompleteTables {
    pub(crate) fn get(&self, place: u32) -> Option<&Table> {
        self.places.get(place as usize)?.as_ref()
    }

    #[inline]
    pub(crate) fn find(&self, call: &[Cell], hash: u64) -> Option<(u32, &Table)> {
        let has_call = |&place: &u32| self.get(place).is_some_and(|it| it.call() == call);
        let &place = self.by_call.find(spread(hash as u32), has_call)?;
        Some((place, self.get(place)?))
    }

    /// The places of at least those tables whose calls unify with `goal`, which may be unbound.
    pub(crate) fn candidates(&mut self, terms: &impl Terms, goal: Cell) -> Vec<u32> {
        let all = (0..).zip(&self.places).filter_map(|(at, it)| Some((at, it.as_ref()?.call())));
        if goal.is_var() {
            all.map(|(place, _)| place).collect()
        } else {
            self.by_argument.candidates(terms, goal, all)
        }
    }

    /// Where the answers of a table start that may match these values of its variables.
    /// `None` if all must be tried.
    pub(crate) fn matches(
        &mut self,
        table: &Table,
        terms: &impl Terms,
        values: &[Cell],
    ) -> Option<Vec<u32>> {
        let (place, found) = self.find(table.call(), table.hash.into())?;
        if table.log().len() < FEW || !Arc::ptr_eq(&found.block, &table.block) {
            return None;
        }
        let hashes: Vec<_> = values.iter().take(FEW).map(|&it| ground_hash(terms, it)).collect();
        self.columns.candidates(place, table.log(), &hashes)
    }

    pub(crate) fn share(&mut self, reads: &Reads) -> Arc<Reads> {
        if let Some(shared) = self.read_sets.get(reads) {
            return Arc::clone(shared);
        }
        self.read_bytes += set_bytes(reads);
        Arc::clone(self.read_sets.entry(reads.clone()).or_insert(Arc::new(reads.clone())))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.by_call.is_empty()
    }

    pub(crate) fn insert(&mut self, table: Table) {
        // Another thread or engine may have filled the same table meanwhile.
        if self.find(table.call(), table.hash.into()).is_some() {
            return self.retire(table);
        }
        self.block_bytes += table.bytes();
        let (hash, place) = (table.hash, self.vacant.pop().unwrap_or(self.places.len() as u32));
        self.by_argument.insert(table.call(), place);
        match self.places.get_mut(place as usize) {
            Some(vacant) => *vacant = Some(table),
            None => self.places.push(Some(table)),
        }
        let rehash = |&it: &u32| spread(self.places[it as usize].as_ref().map_or(0, |it| it.hash));
        self.by_call.insert_unique(spread(hash), place, rehash);
    }

    /// Keeps a table that no call will find for as long as something reads it.
    pub(crate) fn retire(&mut self, table: Table) {
        self.block_bytes += table.bytes();
        self.retired.push(table);
    }

    pub(crate) fn remove(&mut self, place: u32) {
        let Some(table) = self.places.get_mut(place as usize).and_then(Option::take) else {
            return;
        };
        if let Ok(entry) = self.by_call.find_entry(spread(table.hash), |&it| it == place) {
            entry.remove();
        }
        self.vacant.push(place);
        self.columns.forget(place);
        self.removals += 1;
        if table.is_shared() {
            self.retired.push(table);
        } else {
            self.block_bytes -= table.bytes();
        }
    }

    /// Frees what removed tables have left, once that is worth the time.
    pub(crate) fn tidy(&mut self) {
        if self.retired.len() < FEW || self.retired.len() > 2 * self.retired_after_sweep {
            self.free_retired(|table| !table.is_shared());
        }
        if self.removals > self.by_call.len() + FEW {
            (self.by_argument, self.by_call, self.vacant, self.removals) = Default::default();
            self.columns = Columns::default();
            for table in std::mem::take(&mut self.places).into_iter().flatten() {
                self.block_bytes -= table.bytes();
                self.insert(table);
            }
            self.read_sets.retain(|_, shared| Arc::strong_count(shared) > 1);
            self.read_bytes = self.read_sets.keys().map(set_bytes).sum();
        }
    }

    pub(crate) fn end_query(&mut self) {
        self.free_retired(|_| true);
    }

    fn free_retired(&mut self, is_unread: impl Fn(&Table) -> bool) {
        for table in self.retired.extract_if(.., |table| is_unread(table)) {
            self.block_bytes -= table.bytes();
        }
        self.retired_after_sweep = self.retired.len();
    }

    pub(crate) fn bytes(&self) -> usize {
        let indexes =
            self.by_call.allocation_size() + self.by_argument.bytes() + self.columns.bytes();
        self.block_bytes + self.read_bytes + size_of_val(&*self.places) + indexes
    }

    pub(crate) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.places.iter().flatten().chain(&self.retired).for_each(|it| marks.cells(&it.block));
    }
}

fn set_bytes(reads: &Reads) -> usize {
    2 * (size_of::<Reads>() + reads.bytes()) + BLOCK_OVERHEAD
}
