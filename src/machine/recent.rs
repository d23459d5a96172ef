//! The rows that `call/N` found last. They go stale only when a library changes its module.

use super::Machine;
use crate::compile::PredId;
use crate::database::Database;
use crate::term::{Atom, Functor};

const PLACES: usize = 64;

/// The bits of a functor, which are never 0, the number of a module, and their row.
#[derive(Clone, Copy)]
pub(super) struct RecentCalls([(u64, u32, PredId); PLACES]);

impl Machine {
    pub(crate) fn forget_recent_calls(&mut self) {
        self.world.recent_calls = RecentCalls::EMPTY;
    }
}

impl RecentCalls {
    pub(super) const EMPTY: RecentCalls = RecentCalls([(0, 0, PredId(0)); PLACES]);

    /// `Database::find`.
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        database: &Database,
        module: Atom,
        functor: Functor,
    ) -> Option<PredId> {
        let key = (functor.cell().bits(), module.index() as u32);
        let place = &mut self.0[(functor.name().index() + 8 * functor.arity()) % PLACES];
        if (place.0, place.1) != key {
            *place = (key.0, key.1, database.find(module, functor)?);
        }
        Some(place.2)
    }
}
