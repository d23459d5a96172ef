//! Engines and threads: tasks that a program makes, and what they share.
//!
//! A thread is a task that takes turns with the others. An engine is a task that runs in place of
//! its client, as part of the client's thread. Both give way only inside a control built-in.

mod endings;
mod engines;
mod keeping;
mod own;
mod schedule;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use hashbrown::HashMap;

use super::parking::TaskId;
use super::state::State;
use crate::database::{HiddenChanges, LocalClauses};
use crate::os::clock::Instant;
use crate::stream::Selection;
use crate::term::{Atom, Due, Events, Pinned, Stop, Stored};

/// What a thread, an engine, a queue or a mutex counts for in memory, besides its terms.
pub(crate) const ENTRY_BYTES: usize = 512;

/// The number of a thread, which is never used again.
pub(crate) type ThreadId = usize;
pub(crate) const MAIN_THREAD: ThreadId = 1;

/// All that is made by the first use of a thread, an engine, a queue or a mutex.
///
/// Each is known by a name: its alias, or else a handle.
pub(crate) struct Company {
    pub(crate) threads: BTreeMap<ThreadId, Thread>,
    pub(crate) thread_names: HashMap<Atom, ThreadId>,
    pub(crate) engines: HashMap<Atom, Engine>,
    /// A thread's own queue has the thread's name.
    pub(crate) queues: HashMap<Atom, Queue>,
    pub(crate) mutexes: HashMap<Atom, Mutex>,
    /// Of the terms that all these hold.
    pub(crate) term_bytes: usize,
    pub(crate) running: ThreadId,
    pub(crate) last_thread: ThreadId,
    /// Numbers messages and mutexes by age.
    pub(crate) serial: usize,
    /// What all handles hold, since they are only names.
    token: Arc<()>,
    /// By the numbers of the parked tasks.
    parked: Vec<Option<Box<Own>>>,
    ready: VecDeque<ThreadId>,
    waiters: HashMap<Awaited, BTreeSet<ThreadId>>,
    /// The offers whose threads have had their chance.
    offered: Vec<Offer>,
    sleepers: BTreeSet<(Instant, ThreadId)>,
    /// The database's generation when those who wait for a change last saw it.
    generation: i64,
    turn: Turn,
    /// Engines that nothing refers to, and that have cleanup handlers to run.
    orphans: Vec<Atom>,
    /// The last thread that is older than the host's query.
    last_old_thread: ThreadId,
    /// Why and since when the query's threads are being ended.
    stopping: Option<(Stop, Instant)>,
}

#[derive(Default)]
struct Turn {
    last_inference: u64,
    first_look: Option<Instant>,
    /// It does not end before this count of inferences.
    unbroken_until: u64,
    is_overdue: bool,
    /// The thread has nothing to do for a moment.
    wants_nap: bool,
}

pub(crate) struct Thread {
    pub(crate) name: Atom,
    /// How it ended, once it has. Its exit hooks may still be running.
    pub(crate) status: Option<Stored>,
    pub(crate) is_detached: bool,
    pub(crate) signals: VecDeque<Stored>,
    pub(crate) exit_hooks: VecDeque<Stored>,
    /// The calls that it had made when it last gave way.
    pub(crate) inferences: u64,
    /// Its own task or that of an engine that it runs; `None` once it is over.
    top: Option<TaskId>,
    is_exiting: bool,
    wait: Option<(Awaited, Due)>,
    /// What it was woken for, ahead of others who wait for the same.
    offer: Option<Offer>,
}

/// Something that only one thread can take.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Offer {
    Message { queue: Atom, serial: usize },
    Mutex(Atom),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Awaited {
    Message(Atom),
    Room(Atom),
    Mutex(Atom),
    Thread(Atom),
    Engine(Atom),
    Change,
    Time,
}

pub(crate) struct Engine {
    pub(crate) posted: Option<Stored>,
    /// `None` once it has no more answers.
    task: Option<TaskId>,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// It has not begun, has yielded, or was left for its client's sake.
    Suspended,
    Answered,
    Running(ThreadId),
    BeingDestroyed,
    /// It has yet to say that it has no more answers.
    Exhausted,
    Over,
}

#[derive(Clone, Default)]
pub(crate) struct Queue {
    /// With their serial numbers.
    pub(crate) messages: VecDeque<(usize, Stored)>,
    pub(crate) max_size: Option<usize>,
}

#[derive(Clone, Copy)]
pub(crate) struct Mutex {
    pub(crate) serial: usize,
    pub(crate) owner: ThreadId,
    /// 0 while it is free.
    pub(crate) locks: usize,
}

/// What a task has to itself, beside its stacks.
#[derive(Default)]
pub(super) struct Own {
    /// A host predicate's query runs in another task, with all of this as it is.
    task: TaskId,
    /// Tells it from all earlier tasks. The root's is 0.
    serial: usize,
    role: Role,
    pub(super) states: Vec<Box<dyn State>>,
    // While the task runs, the rest is where the machine uses it.
    streams: Selection,
    source_module: Option<Pinned<Atom>>,
    events: Events,
    locals: LocalClauses,
    hidden: Option<HiddenChanges>,
    /// `History::last_change` when it was parked.
    last_change: i64,
}

#[derive(Clone, Copy, Default)]
enum Role {
    #[default]
    Root,
    Thread,
    Engine(Service),
}

/// What a running engine knows of its client.
#[derive(Clone, Copy)]
struct Service {
    name: Atom,
    client: TaskId,
    is_shielded: bool,
    is_nested: bool,
    /// How many transactions and runs of rules were open.
    transactions: usize,
    runs: usize,
}

impl Thread {
    fn new(name: Atom, task: TaskId) -> Thread {
        Thread {
            name,
            status: None,
            is_detached: false,
            signals: VecDeque::new(),
            exit_hooks: VecDeque::new(),
            inferences: 0,
            top: Some(task),
            is_exiting: false,
            wait: None,
            offer: None,
        }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.top.is_none()
    }
}

impl Company {
    fn new(main: Atom) -> Company {
        Company {
            threads: BTreeMap::from([(MAIN_THREAD, Thread::new(main, TaskId::ROOT))]),
            thread_names: [(main, MAIN_THREAD)].into_iter().collect(),
            engines: HashMap::new(),
            queues: [(main, Queue::default())].into_iter().collect(),
            mutexes: HashMap::new(),
            term_bytes: 0,
            running: MAIN_THREAD,
            last_thread: MAIN_THREAD,
            serial: 0,
            token: Arc::new(()),
            parked: Vec::new(),
            ready: VecDeque::new(),
            waiters: HashMap::new(),
            offered: Vec::new(),
            sleepers: BTreeSet::new(),
            generation: 0,
            turn: Turn::default(),
            orphans: Vec::new(),
            last_old_thread: MAIN_THREAD,
            stopping: None,
        }
    }

    /// The thread must exist.
    pub(crate) fn thread(&mut self, id: ThreadId) -> &mut Thread {
        self.threads.get_mut(&id).expect("a thread is forgotten only when it is over")
    }

    pub(crate) fn this_thread(&mut self) -> &mut Thread {
        self.thread(self.running)
    }
}
