//! Forks in which nothing can have a side effect.

use std::sync::Arc;

use super::Machine;
use super::builtin::{Builtin, HostFunction};
use crate::database::LocalClauses;
use crate::term::{Stop, Throw};

static REFUSED: Builtin = Builtin::det("$refused", &[], "", |m, _| Err(m.refuse_effect()));

impl Machine {
    /// A fork with `room` bytes to spare, in which host predicates, and the built-ins that are not
    /// pure, stop the query before they do anything.
    pub(crate) fn fork_without_effects(
        &mut self,
        is_pure: fn(&Builtin) -> bool,
        room: usize,
    ) -> Machine {
        let mut fork = self.fork();
        (fork.world.is_pure, fork.world.cores) = (Some(is_pure), Some(1));
        fork.refuse_builtins();
        let refused: HostFunction = Arc::new(|m, _| Err(m.refuse_effect()));
        fork.world.hosts.fill(refused);
        fork.count_memory();
        fork.store.budget.memory_limit = fork.store.memory_used().saturating_add(room);
        fork
    }

    /// About what a fork takes before it has run anything.
    pub(crate) fn bytes_to_fork(&self) -> usize {
        const TABLES_AND_STACKS: usize = 1 << 17;
        TABLES_AND_STACKS + 8 * (self.store.heap().floor + self.world.database.row_count())
    }

    /// Takes from a fork what a new thread would not have.
    pub(crate) fn begin_as_a_thread(&mut self) {
        self.task.globals.clear();
        let mut locals = LocalClauses::default();
        self.world.database.swap_locals(&mut locals, true);
        self.world.database.free_locals(locals);
    }

    pub(super) fn refuse_builtins(&mut self) {
        if let Some(is_pure) = self.world.is_pure {
            let guarded = |&it: &&'static Builtin| if is_pure(it) { it } else { &REFUSED };
            self.world.builtins = self.world.builtins.iter().map(guarded).collect();
        }
    }

    /// For a built-in that has an effect only with some arguments.
    #[inline]
    pub(crate) fn allow_effect(&mut self) -> Result<(), Throw> {
        if self.world.is_pure.is_some() { Err(self.refuse_effect()) } else { Ok(()) }
    }

    /// A halt, because that runs no cleanup handlers.
    fn refuse_effect(&mut self) -> Throw {
        self.world.has_refused = true;
        Throw::Stop(Stop::Halt(None))
    }
}
