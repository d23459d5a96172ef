//! The tasks that are not running, and switching between tasks.
//!
//! A task is parked only where the machine could poll: its continuation describes its frame. Its
//! heap is not collected while it is parked, but its atoms and its code are kept.

use std::mem::{replace, swap, take};

use super::Machine;
use super::collect::Schedule;
use super::resource::Resource;
use super::task::Task;
use crate::compile::Pc;
use crate::database::Database;
use crate::term::{AtomMarks, Cell, Heap};

/// What a task's first stacks and its place in the tables count for.
const TASK_OVERHEAD: usize = 4 << 10;

/// The number of a task that has been discarded is used again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TaskId(u32);

impl TaskId {
    /// The task of the host's query.
    pub(crate) const ROOT: TaskId = TaskId(0);

    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

struct Parked {
    task: Task,
    heap: Heap,
    registers: Vec<Cell>,
    /// How many tables it is filling, and how many of its alarms have rung.
    filling: usize,
    rings: usize,
    bytes: usize,
}

#[derive(Default)]
pub(super) struct Tasks {
    running: TaskId,
    parked: Vec<Option<Box<Parked>>>,
    vacant: Vec<TaskId>,
    pub(super) bytes: usize,
}

impl Tasks {
    #[inline]
    pub(super) fn any_parked(&self) -> bool {
        self.parked.len() > self.vacant.len() + 1
    }

    /// For a fork, which has none of these tasks.
    pub(super) fn end_scans_in(&self, database: &mut Database) {
        self.parked.iter().flatten().for_each(|it| it.task.end_scans_in(database));
    }
}

impl Machine {
    pub(crate) fn running_task(&self) -> TaskId {
        self.world.tasks.running
    }

    pub(super) fn is_root_running(&self) -> bool {
        self.running_task() == TaskId::ROOT
    }

    /// A parked task with an empty heap and no query. Once it runs, `start` gives it one.
    pub(crate) fn new_task(&mut self) -> TaskId {
        let mut task = Task::idle(self.world.stubs.solution);
        task.collector = Schedule::for_small_task();
        let (heap, registers, bytes) = (Heap::small(), Vec::new(), TASK_OVERHEAD);
        let parked = Box::new(Parked { task, heap, registers, filling: 0, rings: 0, bytes });
        let tasks = &mut self.world.tasks;
        let id = tasks.vacant.pop().unwrap_or(TaskId(tasks.parked.len().max(1) as u32));
        if tasks.parked.len() <= id.index() {
            tasks.parked.resize_with(id.index() + 1, || None);
        }
        tasks.parked[id.index()] = Some(parked);
        tasks.bytes += bytes;
        id
    }

    /// Parks the running task with its first `live` registers, and makes a parked one the running
    /// one. Streams, flags, limits and open transactions stay as they are.
    ///
    /// No cell of the one task means anything in the other: terms cross as `Stored`.
    pub(crate) fn switch_to(&mut self, id: TaskId, live: usize) {
        let bytes = self.bytes_beside_heap() + self.store.heap().bytes() + TASK_OVERHEAD;
        let tasks = &mut self.world.tasks;
        let mut other = tasks.parked[id.index()].take().expect("the task is parked");
        tasks.bytes = tasks.bytes + bytes - replace(&mut other.bytes, bytes);

        let restored = other.registers.len();
        other.registers.resize(restored.max(live), Cell::NIL);
        other.registers.swap_with_slice(&mut self.registers[..restored.max(live)]);
        other.registers.truncate(live);

        let elsewhere = self.store.budget.memory_elsewhere + self.store.heap().bytes();
        self.store.budget.memory_elsewhere = elsewhere.saturating_sub(other.heap.bytes());
        other.task.collector.take_over_atoms(&self.task.collector);
        swap(&mut self.task, &mut other.task);
        swap(self.store.heap_mut(), &mut other.heap);
        swap(&mut self.world.database.history.filling, &mut other.filling);
        swap(&mut self.store.budget.rings, &mut other.rings);
        let previous = replace(&mut tasks.running, id);
        tasks.parked[previous.index()] = Some(other);
    }

    /// `switch_to` between answers, after which each of the two tasks has the other's number.
    pub(super) fn exchange_with(&mut self, id: TaskId) {
        let own = self.running_task();
        self.switch_to(id, 0);
        self.world.tasks.parked.swap(own.index(), id.index());
        self.world.tasks.running = own;
    }

    /// Whether a parked task has cleanup handlers that have yet to run.
    pub(super) fn has_cleanups(&self, id: TaskId) -> bool {
        let resources =
            self.world.tasks.parked[id.index()].iter().flat_map(|it| &it.task.resources);
        resources.into_iter().any(|it| matches!(it.1, Resource::Cleanup))
    }

    /// Whether a parked task is going through `thread_local` clauses.
    pub(super) fn scans_locals(&self, id: TaskId) -> bool {
        let mut parked = self.world.tasks.parked[id.index()].iter();
        let database = &self.world.database;
        parked.any(|it| it.task.resources.iter().any(|it| it.1.scans_locals(database)))
    }

    /// Frees a parked task. Its cleanup handlers do not run: `finish` it first for that.
    pub(crate) fn discard_task(&mut self, id: TaskId) {
        let tasks = &mut self.world.tasks;
        let parked = tasks.parked[id.index()].take().expect("the task is parked");
        tasks.bytes -= parked.bytes;
        tasks.vacant.push(id);
        parked.task.end_scans_in(&mut self.world.database);
    }

    /// Looks at each parked task as if it were running, beside its heap and its registers.
    fn visit_parked(&mut self, mut visit: impl FnMut(&Machine, &Heap, &[Cell])) {
        let mut all = take(&mut self.world.tasks.parked);
        for parked in all.iter_mut().flatten() {
            swap(&mut self.task, &mut parked.task);
            visit(self, &parked.heap, &parked.registers);
            swap(&mut self.task, &mut parked.task);
        }
        self.world.tasks.parked = all;
    }

    pub(super) fn add_parked_addresses(&mut self, addresses: &mut Vec<Pc>) {
        self.visit_parked(|m, _, _| addresses.append(&mut m.scan_stack().1));
    }

    pub(super) fn mark_parked_atoms(&mut self, marks: &mut AtomMarks) {
        self.visit_parked(|m, heap, registers| {
            m.mark_task_atoms(heap, registers, &m.scan_stack().0, marks);
        });
    }
}
