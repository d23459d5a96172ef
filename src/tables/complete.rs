//! The tables that have all their answers.

use std::sync::Arc;

use hashbrown::HashTable;

use super::answers::{Widths, hash_block};
use crate::term::{AtomMarks, Cell};

/// What an allocation and its reference counts add to a block.
const BLOCK_OVERHEAD: usize = 32;

#[derive(Clone)]
pub(crate) struct Table {
    /// The flat call, then the log of answers.
    block: Arc<[Cell]>,
    call_length: u32,
    hash: u32,
    pub(crate) widths: Widths,
}

impl Table {
    pub(crate) fn new(block: &[Cell], call_length: usize, widths: Widths) -> Table {
        let hash = hash_block(&block[..call_length]) as u32;
        Table { block: block.into(), call_length: call_length as u32, hash, widths }
    }

    pub(crate) fn call(&self) -> &[Cell] {
        &self.block[..self.call_length as usize]
    }

    pub(crate) fn log(&self) -> &[Cell] {
        &self.block[self.call_length as usize..]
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
    tables: HashTable<Table>,
    /// Abolished, but a call may still be reading them, so their atoms must live.
    retired: Vec<Table>,
    block_bytes: usize,
}

impl CompleteTables {
    pub(crate) fn find(&self, call: &[Cell], hash: u64) -> Option<&Table> {
        self.tables.find(spread(hash as u32), |table| table.call() == call)
    }

    pub(crate) fn insert(&mut self, table: Table) {
        self.block_bytes += table.bytes();
        self.tables.insert_unique(spread(table.hash), table, |it| spread(it.hash));
    }

    /// Keeps a table that no call will find for as long as something reads it.
    pub(crate) fn retire(&mut self, table: Table) {
        self.block_bytes += table.bytes();
        self.retired.push(table);
    }

    pub(crate) fn abolish(&mut self, mut is_doomed: impl FnMut(&[Cell]) -> bool) {
        for table in self.tables.extract_if(|table| is_doomed(table.call())) {
            if table.is_shared() {
                self.retired.push(table);
            } else {
                self.block_bytes -= table.bytes();
            }
        }
        self.tables.shrink_to(2 * self.tables.len(), |it| spread(it.hash));
        self.free_retired(|table| !table.is_shared());
    }

    pub(crate) fn end_query(&mut self) {
        self.free_retired(|_| true);
    }

    fn free_retired(&mut self, is_unread: impl Fn(&Table) -> bool) {
        for table in self.retired.extract_if(.., |table| is_unread(table)) {
            self.block_bytes -= table.bytes();
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.block_bytes + self.tables.allocation_size()
    }

    pub(crate) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.tables.iter().chain(&self.retired).for_each(|table| marks.cells(&table.block));
    }
}
