//! A parameter of a host predicate on its way off the heap.

use super::term::Term;
use super::transfer::{Exporter, Uncopied};
use crate::term::{Cell, ListEnd, Store, Throw};

/// A parameter of a host predicate, or a part of one, still on the heap.
pub struct Argument<'a> {
    pub(super) store: &'a Store,
    /// Resolved.
    pub(super) cell: Cell,
    pub(super) exporter: &'a mut Option<Exporter>,
}

/// Why an argument does not fit its parameter.
pub struct Refusal(Cause);

enum Cause {
    Expected(&'static str, Cell),
    OutOfRange(&'static str),
    Limit(Throw),
    /// From a conversion of the host's own.
    Custom(&'static str, Cell, String),
}

impl Argument<'_> {
    #[inline]
    pub(super) fn part(&mut self, cell: Cell) -> Argument<'_> {
        Argument { store: self.store, cell, exporter: self.exporter }
    }

    pub(super) fn expected(&self, kind: &'static str) -> Refusal {
        Refusal(Cause::Expected(kind, self.cell))
    }

    pub(super) fn custom(&self, kind: &'static str, message: String) -> Refusal {
        Refusal(Cause::Custom(kind, self.cell, message))
    }

    pub(super) fn out_of_range(&self, kind: &'static str) -> Refusal {
        Refusal(Cause::OutOfRange(kind))
    }

    pub(super) fn list_items(&self) -> std::result::Result<Vec<Cell>, Refusal> {
        match self.store.list_items(self.cell) {
            (items, ListEnd::Nil) => Ok(items),
            (_, ListEnd::Var(tail)) => Err(Refusal(Cause::Expected("list", tail))),
            (_, ListEnd::Other(_)) => Err(self.expected("list")),
        }
    }

    /// Pays for bytes that are about to be allocated. All parameters of a call count together.
    #[inline]
    pub(super) fn spend(&mut self, bytes: usize) -> std::result::Result<(), Refusal> {
        let spent = self.exporter.get_or_insert_default().spend(self.store, bytes);
        spent.map_err(|limit| Refusal(Cause::Limit(limit)))
    }

    pub(super) fn owned(&mut self) -> std::result::Result<Term, Refusal> {
        let copy = self.exporter.get_or_insert_default().export(self.store, self.cell);
        copy.map_err(|reason| match reason {
            Uncopied::Cyclic => self.expected("acyclic_term"),
            Uncopied::Limit(limit) => Refusal(Cause::Limit(limit)),
        })
    }
}

impl Refusal {
    #[cold]
    pub(super) fn into_throw(self, store: &mut Store) -> Throw {
        match self.0 {
            Cause::Expected(kind, culprit) => store.expected(kind, culprit),
            Cause::Limit(limit) => limit,
            Cause::OutOfRange(kind) => store.representation_error(kind),
            Cause::Custom(kind, culprit, message) => {
                let error = store.expected(kind, culprit);
                store.explained(error, &message)
            }
        }
    }
}
