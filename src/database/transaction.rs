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
