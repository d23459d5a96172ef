//! What is remembered of changes: when they were made, for tables, and what they were, for
//! transactions.

use super::rows::ClauseId;
use crate::compile::PredId;

#[derive(Clone, Copy)]
pub(crate) struct Update {
    pub(crate) predicate: PredId,
    pub(crate) clause: ClauseId,
    pub(crate) birth: i64,
    /// The row of an erased clause is held for as long as this entry exists.
    pub(crate) is_erasure: bool,
    pub(super) of_rules: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Transaction {
    pub(super) first_update: usize,
    pub(super) generation: i64,
    /// How many tables were being filled when it began.
    pub(super) filling: usize,
    /// The latest generation in which a clause that it holds was born.
    pub(super) youngest_held: i64,
}

#[derive(Clone, Default)]
pub(crate) struct History {
    /// The generation of the last change that tables must follow.
    pub(crate) last_change: i64,
    /// The same, for a static predicate that had been called. Such calls are not recorded.
    pub(crate) last_static_change: i64,
    /// How many tables are being filled.
    pub(crate) filling: usize,
    /// Whether an engine runs in its client's transaction, which cannot undo the engine's own clauses.
    pub(crate) is_borrowed: bool,
    pub(super) transactions: Vec<Transaction>,
    pub(super) updates: Vec<Update>,
}

impl History {
    /// A table's own changes do not count, unless it makes them in a transaction, to ask what
    /// would follow from them.
    #[inline]
    pub(super) fn changes_count(&self) -> bool {
        self.filling == 0 || self.transactions.last().is_some_and(|it| self.filling <= it.filling)
    }

    pub(crate) fn open_transactions(&self) -> usize {
        self.transactions.len()
    }

    /// Whether the table in this place was being filled when an open transaction began.
    pub(crate) fn is_outside_transaction(&self, table: usize) -> bool {
        self.transactions.last().is_some_and(|it| table < it.filling)
    }

    /// Those of the innermost transaction, oldest first.
    pub(crate) fn updates(&self) -> &[Update] {
        self.transactions.last().map_or(&[], |it| &self.updates[it.first_update..])
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.updates) + size_of_val(&*self.transactions)
    }
}
