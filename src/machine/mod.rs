//! The machine: the world, the running task, and the one loop that runs it.
//!
//! The heap is collected only when the machine polls: at a call, a return or on backtracking.
//! Between polls every cell stays where it is.

mod aside;
mod backtrace;
mod bags;
mod builtin;
mod call;
mod choice;
mod collect;
mod continuation;
mod derived;
mod determinism;
mod effects;
mod events;
mod exception;
mod instruments;
#[cfg(feature = "native")]
mod layout;
mod lessons;
mod link;
mod making_way;
mod nesting;
mod objects;
mod parking;
mod pause;
mod poll;
mod profile;
mod query;
mod reads;
mod recent;
mod resource;
mod run;
mod scan;
mod scope;
mod state;
mod stubs;
mod task;
mod tasks;
mod undo;
mod visited;
mod wake;
mod world;
mod wrapped;

use std::ops::{Deref, DerefMut};

use crate::database::Change;
use crate::term::{Atom, Functor, Result, Store, known};
pub(crate) use aside::{Slip, Ticket};
pub(crate) use backtrace::{Backtrace, Place};
pub(crate) use builtin::{Attempt, Builtin, Flow, Generator, HostFunction};
pub(crate) use continuation::Surroundings;
pub(crate) use determinism::Claim;
pub(crate) use instruments::coverage_key;
#[cfg(feature = "native")]
pub(crate) use layout::Layout;
pub(crate) use lessons::{Lesson, RowName};
pub(crate) use nesting::{Caller, DEEPEST_NESTING};
pub(crate) use parking::TaskId;
pub(crate) use profile::{Profile, Work};
pub(crate) use query::Outcome;
pub(crate) use resource::Purpose;
pub(crate) use run::{Exit, Launch, Native, NativeMode, RETRY_MARK, set_launch};
pub(crate) use scope::Syntax;
pub(crate) use state::State;
use task::{Registers, Task};
pub(crate) use tasks::{Awaited, Company, MAIN_THREAD, Mutex, Offer, Queue, ThreadId};
use world::{Autoload, World};

pub(crate) struct Machine {
    pub(crate) store: Store,
    registers: Registers,
    pub(crate) task: Task,
    pub(crate) world: World,
}

impl Deref for Machine {
    type Target = Store;

    #[inline(always)]
    fn deref(&self) -> &Store {
        &self.store
    }
}

impl DerefMut for Machine {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Store {
        &mut self.store
    }
}

impl AsMut<Store> for Machine {
    fn as_mut(&mut self) -> &mut Store {
        &mut self.store
    }
}

impl Machine {
    pub(crate) fn new(iso: bool, tables: &[&'static [Builtin]], autoload: Autoload) -> Machine {
        let mut store = Store::new(iso);
        let world = World::new(&mut store, tables, autoload);
        Machine {
            store,
            registers: Registers::EMPTY,
            task: Task::idle(world.stubs.solution),
            world,
        }
    }

    /// A machine that shares this one's clauses and code until either changes them.
    /// A query that is still open, having been leaked, is rolled back in the copy.
    pub(crate) fn fork(&self) -> Machine {
        let (mut world, mut task) = (self.world.fork(), Task::idle(self.world.stubs.solution));
        self.task.end_scans_in(&mut world.database);
        self.world.tasks.end_scans_in(&mut world.database);
        world.end_query();
        // Short-lived forks are sampled too, now and then.
        let wait = fastrand::u64(..Native::FORK_WAIT);
        world.native.next_sample = match world.native.mode {
            NativeMode::WhenHot => self.store.inferences() + wait,
            _ => world.native.next_sample,
        };
        (task.globals, task.collector) = (self.task.globals.clone(), self.task.collector);
        Machine { store: self.store.fork(), registers: Registers::EMPTY, task, world }
    }

    #[inline(always)]
    pub(crate) fn change(&mut self) -> Change<'_> {
        Change { database: &mut self.world.database, store: &mut self.store }
    }

    /// Defines a library's built-ins, unless another library has brought them.
    pub(crate) fn add_builtins(&mut self, table: &'static [Builtin]) {
        let mut builtins = self.world.builtins.to_vec();
        for builtin in table {
            let functor = Functor::new(*self.atoms.permanent(builtin.name), builtin.args.len());
            let database = &mut self.world.database;
            if database.find(known::SYSTEM, functor).is_none_or(|id| !database[id].is_defined()) {
                database.add_builtin(functor, builtin.native(builtins.len() as u16));
                builtins.push(builtin);
            }
        }
        self.world.builtins = builtins.into();
        self.refuse_builtins();
    }

    /// Replaces any earlier definition that is not a built-in.
    pub(crate) fn define_host(
        &mut self,
        module: Atom,
        functor: Functor,
        function: HostFunction,
    ) -> Result<()> {
        let World { database, hosts, .. } = &self.world;
        let old = database.find(module, functor).and_then(|id| database[id].host());
        let number = old.unwrap_or(hosts.len());
        self.change().define_host(module, functor, number)?;
        match self.world.hosts.get_mut(number) {
            Some(old) => *old = function,
            None => self.world.hosts.push(function),
        }
        Ok(())
    }

    /// The caller's module, in a built-in that declares a `:` argument.
    pub(crate) fn module(&self) -> Atom {
        self.task.module
    }

    pub(crate) fn set_tracing(&mut self, tracing: bool) {
        self.task.tracing = tracing;
        self.request_attention();
    }
}
