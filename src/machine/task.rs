//! One line of execution: its frames and choice points.

use std::ops::{Deref, DerefMut};

use hashbrown::HashMap;

use super::bags::Bags;
use super::choice::Choice;
use super::collect::Schedule;
use super::exception::Unwinding;
use super::pause::Pause;
use super::query::Outcome;
use super::resource::Resource;
use super::run::Cursor;
use crate::compile::{Pc, PredId, REGISTERS};
use crate::database::Database;
use crate::tables::Unfinished;
use crate::term::{Atom, Cell, Stored, known};

/// Those of the running task. A parked one keeps only the few that are live.
#[repr(transparent)]
pub(super) struct Registers([Cell; REGISTERS]);

impl Registers {
    pub(super) const EMPTY: Registers = Registers([Cell::NIL; REGISTERS]);
}

impl Deref for Registers {
    type Target = [Cell; REGISTERS];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Registers {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// While it runs, its heap and trail are in the `Store`, and its registers in the `Machine`.
pub(crate) struct Task {
    /// Each global variable is the argument of a term that outlives backtracking.
    pub(crate) globals: HashMap<Atom, Cell>,
    pub(crate) tables: Unfinished,
    pub(crate) collector: Schedule,
    pub(crate) tracing: bool,

    pub(super) cursor: Cursor,
    /// Frames, and the registers that choice points have saved.
    pub(super) stack: Vec<Cell>,
    /// The end of the current frame: its parent, its continuation and its slots lie below.
    pub(super) frame: usize,
    pub(super) continuation: Pc,
    pub(super) choices: Vec<Choice>,
    /// The top choice point's `top` and `heap`.
    pub(super) choice_top: usize,
    pub(super) choice_heap: usize,
    /// The alternative noted by `Try`, and the length of the trail at that moment.
    pub(super) alternative: Option<Pc>,
    pub(super) alternative_trail: usize,
    /// What the next `Commit` must cut to, if goals were woken since its `Try`.
    pub(super) guard_barrier: Option<usize>,
    /// What choice points own besides cells, in the order of the choice points.
    pub(super) resources: Vec<(usize, Resource)>,
    pub(super) bags: Bags,
    /// The goals of `undo/1`, oldest first, and their size.
    pub(super) undos: Vec<Stored>,
    pub(super) undo_bytes: usize,
    pub(super) callee: PredId,
    /// The last call instruction. Only its address is used, to place errors.
    pub(super) caller: Pc,
    /// The start of the native code that last met a case which it was not compiled for.
    pub(super) stumbled: Option<Pc>,
    pub(super) module: Atom,
    pub(super) unwinding: Unwinding,
    pub(super) outcome: Option<Outcome>,
    pub(super) pause: Option<Pause>,
    /// The goal of a query that has not run yet.
    pub(super) pending_goal: Option<Cell>,
}

impl Task {
    pub(super) fn end_scans_in(&self, database: &mut Database) {
        for (_, resource) in self.resources.iter().rev() {
            if let Resource::Scan(scan) = resource {
                database.stop_reading(scan.predicate, scan.generation, scan.index);
            }
        }
    }

    /// `end` is the continuation of a query.
    pub(super) fn idle(end: Pc) -> Task {
        Task {
            globals: HashMap::new(),
            tables: Unfinished::default(),
            collector: Schedule::default(),
            tracing: false,
            cursor: Cursor::default(),
            stack: Vec::new(),
            frame: 0,
            continuation: end,
            choices: Vec::new(),
            choice_top: 0,
            choice_heap: 0,
            alternative: None,
            alternative_trail: 0,
            guard_barrier: None,
            resources: Vec::new(),
            bags: Bags::default(),
            undos: Vec::new(),
            undo_bytes: 0,
            callee: PredId(0),
            caller: end,
            stumbled: None,
            module: known::USER,
            unwinding: Unwinding::default(),
            outcome: None,
            pause: None,
            pending_goal: None,
        }
    }
}
