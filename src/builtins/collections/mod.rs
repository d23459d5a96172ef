//! Collections. Each is an ordinary heap term, so the collector frees it and the memory limit counts
//! it. Tables and queues are changed as by `setarg/3`, so backtracking undoes a change.
//!
//! A program can forge or damage such a term, so every use checks what its indexing relies on.

mod bit_set;
mod hash_table;
mod priority_queue;

use std::ops::Range;

use crate::machine::Builtin;
use crate::term::{Atom, Cell, Functor, Result, Store, Tag, Terms, known};

pub(super) const TABLES: &[&[Builtin]] =
    &[bit_set::BUILTINS, hash_table::BUILTINS, priority_queue::BUILTINS];

/// The term `Name(Count, Extra, Slots)`, where `Slots` is a compound that is replaced to grow.
struct Collection {
    /// The heap index of `Count`.
    fields: usize,
    count: usize,
    slots: Range<usize>,
}

impl Collection {
    fn create(store: &mut Store, name: Atom, cells: usize) -> Result<Cell> {
        let slots = empty_slots(store, cells)?;
        Ok(store.structure(name, &[Cell::count(0), Cell::count(0), slots]))
    }

    #[inline(always)]
    fn open(store: &Store, term: Cell, name: Atom) -> Option<Collection> {
        if !term.is(Tag::Struct) {
            return None;
        }
        let &[functor, count, _, slots] = store.cells()[term.index()..].first_chunk()?;
        (functor == Functor::new(name, 3).cell() && count.is(Tag::Int) && slots.is(Tag::Struct))
            .then(|| Collection {
                fields: term.index() + 1,
                count: count.index(),
                slots: store.arg_range(slots),
            })
    }

    fn set_count(&self, store: &mut Store, count: usize) {
        store.assign(self.fields, Cell::count(count));
    }

    /// Swaps in twice as many empty slots, and returns the old ones.
    #[cold]
    fn double(&mut self, store: &mut Store) -> Result<Range<usize>> {
        let slots = empty_slots(store, 2 * self.slots.len())?;
        store.assign(self.fields + 2, slots);
        Ok(std::mem::replace(&mut self.slots, store.arg_range(slots)))
    }
}

fn empty_slots(store: &mut Store, cells: usize) -> Result<Cell> {
    store.ensure_cells(cells)?;
    if cells > Functor::MAX_ARITY {
        return Err(store.representation_error("max_arity"));
    }
    Ok(store.filled(Functor::new(known::SLOTS, cells), Cell::NIL))
}
