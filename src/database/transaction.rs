//! Nested transactions on the program's dynamic predicates.
//!
//! Changes are made in place and listed. An erased clause that a rollback would need stays linked,
//! so it comes back in its old place and with its old reference.

use super::history::{Transaction, Update};
use super::predicates::{Database, Definition};
use crate::rules::Network;

impl Database {
    pub(crate) fn begin_transaction(&mut self) {
        let (first_update, filling) = (self.history.updates.len(), self.history.filling);
        let generation = self.generation;
        self.network_mut().into_iter().for_each(Network::begin_transaction);
        self.history.transactions.push(Transaction {
            first_update,
            generation,
            filling,
            youngest_held: 0,
        });
    }

    /// Ends the innermost transaction, whose changes become those of the one around it.
    pub(crate) fn commit(&mut self) {
        let Some(ended) = self.history.transactions.pop() else { return };
        self.network_mut().into_iter().for_each(Network::commit);
        let outer = self.history.transactions.last_mut().map(|it| {
            it.youngest_held = it.youngest_held.max(ended.youngest_held.min(it.generation));
            it.generation
        });
        if outer.is_some_and(|began| ended.youngest_held <= began) {
            return;
        }
        for update in self.take_updates(ended) {
            if outer.is_some_and(|began| !update.is_erasure || update.birth.abs() <= began) {
                self.history.updates.push(update);
            } else if update.is_erasure {
                self.change_clauses(update.predicate, |it| it.release(update.clause));
            }
        }
    }

    /// Undoes transactions until no more than `depth` are open.
    pub(crate) fn roll_back_to(&mut self, depth: usize) {
        while self.history.transactions.len() > depth
            && let Some(ended) = self.history.transactions.pop()
        {
            self.network_mut().into_iter().for_each(Network::roll_back);
            self.take_updates(ended).into_iter().rev().for_each(|update| self.undo(update));
        }
    }

    fn take_updates(&mut self, transaction: Transaction) -> Vec<Update> {
        match transaction.first_update {
            0 => std::mem::take(&mut self.history.updates),
            first => self.history.updates.split_off(first),
        }
    }

    fn undo(&mut self, Update { predicate: id, clause, birth, is_erasure, of_rules }: Update) {
        if !is_erasure {
            if self[id].store.as_ref().and_then(|it| it.birth(clause)) == Some(birth) {
                self.erase_row(id, clause, false);
            }
        } else {
            if !self[id].has_clauses() {
                self.define(id, Definition::Clauses);
            }
            if !self[id].dynamic || self[id].of_rules != of_rules {
                self.redeclare(id, |it| (it.dynamic, it.of_rules) = (true, of_rules));
            }
            self.change_clauses(id, |it| it.revive(clause));
        }
        self.outdate_readers(id);
    }
}

/// The open transactions of a task that is parked. Their changes are undone meanwhile.
pub(crate) struct HiddenChanges {
    transactions: Vec<Transaction>,
    updates: Vec<Update>,
}

/// In place of the birth of a listed clause that has gone for good.
const GONE: i64 = 0;

impl Database {
    /// The network of `library(rules)` can undo its changes, but not do them again.
    pub(crate) fn can_hide_changes(&self) -> bool {
        self.network.is_none()
    }

    pub(crate) fn hide_changes(&mut self) -> HiddenChanges {
        let transactions = std::mem::take(&mut self.history.transactions);
        let mut updates = std::mem::take(&mut self.history.updates);
        updates.iter_mut().rev().for_each(|update| self.toggle(update, false));
        HiddenChanges { transactions, updates }
    }

    /// No transaction may be open.
    pub(crate) fn show_changes(&mut self, hidden: HiddenChanges) {
        let HiddenChanges { mut transactions, mut updates } = hidden;
        updates.iter_mut().for_each(|update| self.toggle(update, true));
        for transaction in &mut transactions {
            // What other threads have added meanwhile must come back too if it is erased.
            transaction.generation = self.generation;
            self.network_mut().into_iter().for_each(Network::begin_transaction);
        }
        (self.history.transactions, self.history.updates) = (transactions, updates);
    }

    pub(crate) fn abandon_changes(&mut self, hidden: HiddenChanges) {
        for update in hidden.updates.iter().filter(|it| !it.is_erasure && it.birth != GONE) {
            self.change_clauses(update.predicate, |it| it.release(update.clause));
        }
    }

    /// Does a change again, or undoes it. The row of a clause that this erases is held.
    fn toggle(&mut self, update: &mut Update, is_done: bool) {
        let Update { predicate: id, clause, birth, .. } = *update;
        if birth == GONE {
            return;
        } else if update.is_erasure != is_done {
            self.change_clauses(id, |it| it.revive(clause));
        } else if self[id].store.as_ref().and_then(|it| it.birth(clause)) == Some(birth) {
            self.erase_row(id, clause, true);
        } else {
            (update.birth, update.is_erasure) = (GONE, false);
        }
        self.outdate_readers(id);
    }
}
