//! The machine: registers, stacks, the program and the one loop that runs it.
//!
//! The heap is collected only when the machine polls: at a call, a return or on backtracking.
//! Between polls every cell stays where it is.

mod access;
mod arithmetic;
mod assert;
mod bags;
mod builtin;
mod call;
mod choice;
mod clauses;
mod code;
mod collect;
mod continuation;
mod dispatch;
mod exception;
mod index;
mod instructions;
mod link;
mod matching;
mod poll;
mod program;
mod query;
mod search;
mod state;
mod wake;

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use hashbrown::HashMap;

pub(crate) use crate::compile::PredId;
use crate::compile::REGISTERS;
use crate::stream::Streams;
use crate::syntax::Operators;
use crate::term::{Atom, Cell, Functor, Result, Store, known};
pub(crate) use assert::End;
pub use builtin::Access;
pub(crate) use builtin::{Attempt, Builtin, Flow, Generator, Grants, HostFunction};
use choice::{Choice, Resource};
use code::{Pc, Stubs};
pub(crate) use program::{Predicate, Program};
pub(crate) use query::Outcome;
pub(crate) use search::Purpose;
pub(crate) use state::State;

/// Finds, and loads if need be, a library's definition for a call in a module.
pub(crate) type Autoload = fn(&mut Machine, Atom, Functor) -> Result<Option<PredId>>;

pub(crate) struct Machine {
    pub(crate) store: Store,
    pub(crate) operators: Operators,
    pub(crate) streams: Streams,
    pub(crate) program: Program,
    pub(crate) grants: Grants,
    /// Each global variable is the argument of a term that outlives backtracking.
    pub(crate) globals: HashMap<Atom, Cell>,
    pub(crate) peak_memory: usize,
    /// Collect at every call, to test the collector.
    pub(crate) gc_stress: bool,
    pub(crate) tracing: bool,
    pub(crate) collector: collect::Schedule,

    registers: [Cell; REGISTERS],
    cursor: matching::Cursor,
    /// Frames, and the registers that choice points have saved.
    stack: Vec<Cell>,
    /// The end of the current frame: its parent, its continuation and its slots lie below.
    frame: usize,
    continuation: Pc,
    choices: Vec<Choice>,
    /// The top choice point's `top` and `heap`.
    choice_top: usize,
    choice_heap: usize,
    /// The alternative noted by `Try`, and the length of the trail at that moment.
    alternative: Option<Pc>,
    alternative_trail: usize,
    /// What the next `Commit` must cut to, if goals were woken since its `Try`.
    guard_barrier: Option<usize>,
    /// What choice points own besides cells, in the order of the choice points.
    resources: Vec<(usize, Resource)>,
    bags: bags::Bags,
    callee: PredId,
    /// The last call instruction. Only its address is used, to place errors.
    caller: Pc,
    module: Atom,

    stubs: Arc<Stubs>,
    hooks: code::Hooks,
    autoload: Autoload,
    states: Vec<Box<dyn State>>,
    resume_points: continuation::ResumePoints,
    unwinding: exception::Unwinding,
    outcome: Option<Outcome>,
    /// The goal of a query that has not run yet.
    pending_goal: Option<Cell>,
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

impl Machine {
    pub(crate) fn new(iso: bool, tables: &[&'static [Builtin]], autoload: Autoload) -> Machine {
        let mut store = Store::new(iso);
        let stubs = Arc::new(Stubs::new());
        let mut program = Program::new(&mut store.atoms, tables, stubs.link);
        let hooks = code::Hooks::new(&mut store.atoms, &mut program);
        let operators = Operators::new(&mut store.atoms, iso);
        Machine::idle(store, operators, Streams::new(), program, stubs, hooks, autoload)
    }

    /// A machine that shares this one's clauses and code until either changes them.
    /// A query that is still open, having been leaked, is rolled back in the copy.
    pub(crate) fn fork(&self) -> Machine {
        let mut fork = Machine::idle(
            self.store.fork(),
            self.operators.clone(),
            self.streams.fork(),
            self.program.clone(),
            Arc::clone(&self.stubs),
            self.hooks,
            self.autoload,
        );
        fork.grants = self.grants;
        fork.globals = self.globals.clone();
        fork.collector = self.collector;
        fork.states = self.states.iter().map(|state| state.fork()).collect();
        fork.resume_points = self.resume_points.clone();
        for (_, resource) in self.resources.iter().rev() {
            if let Resource::Search(search) = resource {
                fork.program.stop_reading(search.predicate);
            }
        }
        if !self.choices.is_empty() {
            fork.states.iter_mut().for_each(|state| state.end_query());
        }
        fork
    }

    fn idle(
        store: Store,
        operators: Operators,
        streams: Streams,
        program: Program,
        stubs: Arc<Stubs>,
        hooks: code::Hooks,
        autoload: Autoload,
    ) -> Machine {
        Machine {
            store,
            operators,
            streams,
            program,
            grants: Grants::default(),
            globals: HashMap::new(),
            peak_memory: 0,
            gc_stress: false,
            tracing: false,
            collector: collect::Schedule::default(),
            registers: [Cell::NIL; REGISTERS],
            cursor: matching::Cursor::default(),
            stack: Vec::new(),
            frame: 0,
            continuation: stubs.solution,
            choices: Vec::new(),
            choice_top: 0,
            choice_heap: 0,
            alternative: None,
            alternative_trail: 0,
            guard_barrier: None,
            resources: Vec::new(),
            bags: bags::Bags::default(),
            callee: hooks.wake,
            caller: stubs.solution,
            module: known::USER,
            stubs,
            hooks,
            autoload,
            states: Vec::new(),
            resume_points: continuation::ResumePoints::default(),
            unwinding: exception::Unwinding::default(),
            outcome: None,
            pending_goal: None,
        }
    }

    /// The caller's module, in a built-in that declares a `:` argument.
    pub(crate) fn module(&self) -> Atom {
        self.module
    }

    pub(crate) fn set_tracing(&mut self, tracing: bool) {
        self.tracing = tracing;
        self.request_attention();
    }
}
