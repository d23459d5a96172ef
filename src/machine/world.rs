//! What all the tasks of an engine share.

use std::sync::{Arc, LazyLock};

use super::Machine;
use super::aside::Asides;
use super::builtin::{Builtin, HostFunction};
use super::continuation::ResumePoints;
use super::derived::Derived;
use super::instruments::Instruments;
use super::lessons::Lessons;
use super::nesting::Nesting;
use super::parking::Tasks;
use super::profile::Profile;
use super::recent::RecentCalls;
use super::run::Native;
use super::state::State;
use super::stubs::{Hooks, Stubs};
use super::tasks::{Company, Own};
use crate::compile::PredId;
use crate::database::Database;
use crate::os::Os;
use crate::stream::{StreamId, Streams};
use crate::syntax::Operators;
use crate::tables::CompleteTables;
use crate::term::{Atom, Functor, Pinned, Result, Store, known};

/// Finds, and loads if need be, a library's definition for a call in a module.
pub(crate) type Autoload = fn(&mut Machine, Atom, Functor) -> Result<Option<PredId>>;

/// Its atoms, flags and budget are in the `Store`, where terms need them.
pub(crate) struct World {
    pub(crate) database: Database,
    /// Those of `user`, which the program's other modules inherit.
    pub(crate) operators: Operators,
    pub(super) library_operators: Operators,
    /// The module that is being loaded, or else `user`: where terms are read and `op/3` acts.
    pub(crate) source_module: Pinned<Atom>,
    pub(crate) streams: Streams,
    pub(crate) os: Os,
    pub(crate) tables: CompleteTables,
    pub(crate) peak_memory: usize,
    /// Collect at every call, to test the collector.
    pub(crate) gc_stress: bool,
    pub(crate) native: Native,
    pub(crate) instruments: Instruments,
    pub(crate) profile: Option<Box<Profile>>,
    /// By the numbers that the database holds.
    pub(crate) builtins: Arc<[&'static Builtin]>,
    pub(super) hosts: Vec<HostFunction>,
    pub(super) stubs: Arc<Stubs>,
    pub(super) hooks: Hooks,
    pub(super) autoload: Autoload,
    pub(super) states: Vec<Box<dyn State>>,
    pub(super) resume_points: ResumePoints,
    pub(super) derived: Derived,
    pub(super) nesting: Nesting,
    pub(super) recent_calls: RecentCalls,
    pub(super) tasks: Tasks,
    pub(super) aside: Asides,
    pub(crate) company: Option<Box<Company>>,
    pub(super) own: Own,
    /// While its work may be taken back, other threads run only when the main one waits.
    pub(crate) main_keeps_turn: bool,
    /// How many cores `library(thread)` may use; `None` for all that there are.
    pub(crate) cores: Option<usize>,
    /// How many of them the program has asked for.
    pub(crate) wanted_cores: usize,
    /// In a fork that must have no effects: which built-ins it may run, and whether it met another.
    pub(super) is_pure: Option<fn(&Builtin) -> bool>,
    pub(crate) has_refused: bool,
    pub(crate) lessons: Lessons,
    /// The host has forked this engine, or made it as a fork.
    pub(crate) hides_libraries: bool,
}

impl World {
    pub(super) fn new(
        store: &mut Store,
        tables: &[&'static [Builtin]],
        autoload: Autoload,
    ) -> World {
        let builtins: Arc<[&Builtin]> = tables.iter().copied().flatten().collect();
        let natives = builtins.iter().enumerate().map(|(number, it)| {
            (Functor::new(*store.atoms.permanent(it.name), it.args.len()), it.native(number as u16))
        });
        let stubs = Arc::new(Stubs::new());
        let mut database = Database::new(natives, stubs.link);
        let library_operators = Operators::new(&mut store.atoms, false);
        let operators = match store.flags.iso {
            true => Operators::new(&mut store.atoms, true),
            false => library_operators.clone(),
        };
        World {
            hooks: Hooks::new(&mut store.atoms, &mut database),
            database,
            operators,
            library_operators,
            source_module: store.atoms.pin(known::USER),
            streams: Streams::new(),
            os: Os::default(),
            tables: CompleteTables::default(),
            peak_memory: 0,
            gc_stress: false,
            native: Native::ABSENT,
            instruments: Instruments::default(),
            profile: None,
            builtins,
            hosts: Vec::new(),
            stubs,
            autoload,
            states: Vec::new(),
            resume_points: ResumePoints::default(),
            derived: Derived::default(),
            nesting: Nesting::default(),
            recent_calls: RecentCalls::EMPTY,
            company: None,
            own: Own::default(),
            main_keeps_turn: false,
            cores: Some(1),
            wanted_cores: usize::MAX,
            is_pure: None,
            has_refused: false,
            tasks: Tasks::default(),
            aside: Asides::default(),
            lessons: Lessons::default(),
            hides_libraries: false,
        }
    }

    pub(super) fn fork(&self) -> World {
        World {
            database: self.database.clone(),
            operators: self.operators.clone(),
            library_operators: self.library_operators.clone(),
            streams: self.streams.fork(),
            os: self.os.fork(),
            tables: self.tables.clone(),
            peak_memory: 0,
            gc_stress: false,
            instruments: self.instruments.clone(),
            profile: None,
            builtins: Arc::clone(&self.builtins),
            hosts: self.hosts.clone(),
            stubs: Arc::clone(&self.stubs),
            states: self.states.iter().map(|state| state.fork()).collect(),
            resume_points: self.resume_points.clone(),
            derived: self.derived.clone(),
            nesting: Nesting::default(),
            tasks: Tasks::default(),
            aside: Asides::default(),
            company: self.company.as_ref().map(|it| Box::new(it.fork())),
            own: Own::default(),
            main_keeps_turn: false,
            lessons: self.lessons.for_fork(self.database.row_count()),
            ..*self
        }
    }

    pub(crate) fn cores(&self) -> usize {
        static ALL: LazyLock<usize> =
            LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
        self.cores.unwrap_or_else(|| *ALL).min(self.wanted_cores)
    }

    #[inline(always)]
    pub(crate) fn builtin(&self, number: u16) -> &'static Builtin {
        self.builtins[usize::from(number)]
    }

    pub(super) fn end_query(&mut self) {
        // A parked task may still be reading a table that has been abolished.
        if !self.tasks.any_parked() {
            self.tables.end_query();
        }
        (self.database.history.filling, self.database.history.is_borrowed) = (0, false);
        self.database.roll_back_to(0);
        self.database.end_rule_runs();
        // A halt skips cleanup handlers, and so may a stop.
        self.streams.end_captures(StreamId::USER_INPUT);
    }
}
