//! Collecting the heap, replaced code and atoms.
//!
//! The heap is marked cell by cell and slid down, which keeps the order of age that choice points
//! and the trail rely on. A cell's new index is the number of marked cells below it.

use std::mem::take;
use std::ops::Range;
use std::time::Duration;

use super::Machine;
use super::run::slot_index;
use crate::compile::Pc;
use crate::os::clock::Instant;
use crate::term::{AtomMarks, Cell, Functor, Heap, ROOTS, Result, Tag, Terms, Throw, TrailEntry};

/// How much the heap grows between collections, unless much of it or very little of it is live.
const USUAL_GROWTH: usize = 8 << 20;
const LEAST_GROWTH: usize = 256 << 10;
const LEAST_ATOM_GROWTH: usize = 2 << 20;
/// Under stress, a collection at every call would be quadratic if more than this were live.
const MOST_STRESSED: usize = 16 << 10;

/// When to collect next, in bytes, and what collecting has cost.
#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    heap_due: usize,
    atoms_due: usize,
    /// What the last sweep left.
    atoms_kept: usize,
    /// In inferences.
    stress_due: u64,
    /// Whether the program has been refused memory since the last collection.
    was_refused: bool,
    pub(crate) collections: u64,
    pub(crate) bytes_freed: u64,
    pub(crate) time: Duration,
}

impl Default for Schedule {
    fn default() -> Schedule {
        Schedule {
            heap_due: USUAL_GROWTH,
            atoms_due: LEAST_ATOM_GROWTH,
            atoms_kept: 0,
            stress_due: 0,
            was_refused: false,
            collections: 0,
            bytes_freed: 0,
            time: Duration::ZERO,
        }
    }
}

impl Schedule {
    /// There may be thousands of these, and the garbage of each stays while it is parked.
    pub(super) fn for_small_task() -> Schedule {
        Schedule { heap_due: LEAST_GROWTH / 4, ..Schedule::default() }
    }

    /// All tasks share the atoms.
    pub(super) fn take_over_atoms(&mut self, previous: &Schedule) {
        self.atoms_due = previous.atoms_due;
    }

    /// Has everything collected at the next poll.
    pub(crate) fn hasten(&mut self) {
        (self.heap_due, self.atoms_due) = (0, 0);
    }

    /// Sweeping reads every clause, so it is left out if the atoms, of so many bytes, have not grown.
    pub(crate) fn hasten_heap(&mut self, atoms: usize) {
        self.heap_due = 0;
        if atoms > self.atoms_kept {
            self.atoms_due = 0;
        }
    }

    pub(super) fn note_refusal(&mut self) {
        self.hasten();
        self.was_refused = true;
    }
}

pub(super) struct Bits(Vec<u64>);

impl Bits {
    fn new(length: usize) -> Bits {
        Bits(vec![0; length / 64 + 1])
    }

    #[inline(always)]
    fn contains(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 != 0
    }

    /// Returns whether the bit was clear.
    #[inline(always)]
    fn insert(&mut self, index: usize) -> bool {
        let (word, bit) = (&mut self.0[index / 64], 1 << (index % 64));
        let was_clear = *word & bit == 0;
        *word |= bit;
        was_clear
    }

    #[inline(always)]
    fn insert_all(&mut self, Range { mut start, end }: Range<usize>) {
        while start < end {
            let count = (end - start).min(64 - start % 64);
            self.0[start / 64] |= u64::MAX >> (64 - count) << (start % 64);
            start += count;
        }
    }

    #[inline(always)]
    fn for_each(&self, visit: impl FnMut(usize)) {
        self.for_each_from_word(0, visit);
    }

    #[inline(always)]
    fn for_each_from_word(&self, first: usize, mut visit: impl FnMut(usize)) {
        for (at, mut word) in self.0.iter().copied().enumerate().skip(first) {
            while word != 0 {
                visit(at * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }
}

struct Marker<'a> {
    heap: &'a [Cell],
    live: Bits,
    pending: Vec<Cell>,
}

impl Marker<'_> {
    fn mark(&mut self, root: Cell) {
        self.pending.extend(root.is_pointer().then_some(root));
        while let Some(term) = self.pending.pop() {
            let at = term.index();
            match term.tag() {
                Tag::Ref => self.keep(at),
                Tag::AttVar if self.heap[at] != term => self.keep(at),
                // The tail goes on the stack first, so that a long list needs little of it.
                Tag::List | Tag::AttVar => [at + 1, at].into_iter().for_each(|it| self.keep(it)),
                _ if self.live.contains(at) => {}
                Tag::Struct => {
                    let end = at + 1 + Functor::from_cell(self.heap[at]).arity();
                    self.live.insert_all(at..end);
                    for &arg in self.heap[at + 1..end].iter().rev().filter(|it| it.is_pointer()) {
                        self.pending.push(arg);
                    }
                }
                _ => self.live.insert_all(at..at + 1 + self.heap[at].index()),
            }
        }
    }

    #[inline(always)]
    fn keep(&mut self, index: usize) {
        if self.live.insert(index) && self.heap[index].is_pointer() {
            self.pending.push(self.heap[index]);
        }
    }
}

struct Relocation {
    live: Bits,
    /// How many cells are live before each word of `live`.
    before: Vec<usize>,
    /// The cells below it are all live, so they stay. What has survived once mostly lies there.
    settled: usize,
}

impl Relocation {
    fn new(live: Bits) -> Relocation {
        let count = |total: &mut usize, word: &u64| {
            Some(std::mem::replace(total, *total + word.count_ones() as usize))
        };
        let settled = 64 * live.0.iter().take_while(|&&word| word == u64::MAX).count();
        Relocation { before: live.0.iter().scan(0, count).collect(), settled, live }
    }

    #[inline(always)]
    fn index(&self, old: usize) -> usize {
        self.before[old / 64]
            + (self.live.0[old / 64] & ((1 << (old % 64)) - 1)).count_ones() as usize
    }

    #[inline(always)]
    fn cell(&self, old: Cell) -> Cell {
        if self.moves(old) { old.with_index(self.index(old.index())) } else { old }
    }

    #[inline(always)]
    fn moves(&self, cell: Cell) -> bool {
        cell.is_pointer() & (cell.index() >= self.settled)
    }

    fn slide(&self, heap: &mut Vec<Cell>) {
        let (mut next, matters) = (0, |&cell: &Cell| self.moves(cell) | cell.is(Tag::Blob));
        while let Some(plain) =
            heap.get(next..self.settled).and_then(|it| it.iter().position(matters))
        {
            let cell = heap[next + plain];
            heap[next + plain] = self.cell(cell);
            next += plain + 1 + if cell.is(Tag::Blob) { cell.index() } else { 0 };
        }
        let (mut top, mut raw_words) = (self.settled, next.saturating_sub(self.settled));
        self.live.for_each_from_word(self.settled / 64, |at| {
            let cell = heap[at];
            heap[top] = if raw_words > 0 { cell } else { self.cell(cell) };
            raw_words = if raw_words > 0 {
                raw_words - 1
            } else if cell.is(Tag::Blob) {
                cell.index()
            } else {
                0
            };
            top += 1;
        });
        heap.truncate(top);
    }
}

impl Machine {
    fn collectable_bytes(&self) -> usize {
        size_of_val(self.store.heap().cells.as_slice())
            + size_of_val(self.store.heap().trail.as_slice())
            + self.world.database.retired_bytes()
    }

    /// A parked task may be kept only by a handle.
    fn sweepable_bytes(&self) -> usize {
        self.store.atoms.bytes() + self.world.tasks.bytes
    }

    /// For work that takes much heap in one call: the next regular poll may be far off.
    #[inline]
    pub(super) fn poll_if_heap_is_due(&mut self) {
        if size_of_val(self.store.heap().cells.as_slice()) >= self.task.collector.heap_due {
            self.store.request_attention();
        }
    }

    pub(super) fn collect_if_due(&mut self, live_registers: usize) -> Result<()> {
        let is_full = self.store.room() == 0;
        let atoms_are_due = is_full || self.sweepable_bytes() >= self.task.collector.atoms_due;
        let before = self.collectable_bytes();
        let is_stressed =
            self.world.gc_stress && self.store.inferences() >= self.task.collector.stress_due;
        // Until a collection has set `heap_due`, it may lie beyond a small limit.
        let is_crowded = self.task.collector.collections == 0 && before >= self.store.room();
        if !(atoms_are_due || is_stressed || is_crowded || before >= self.task.collector.heap_due) {
            return Ok(());
        }
        let start = Instant::now();
        let stack_roots = self.collect_heap(live_registers, atoms_are_due);
        if atoms_are_due
            || self.world.gc_stress && self.task.collector.collections.is_multiple_of(64)
        {
            self.collect_atoms(live_registers, &stack_roots);
        }
        self.count_memory();
        self.review_reserve();
        let (after, room) = (self.collectable_bytes(), self.store.room());
        let live = after + self.stack_bytes() + self.task.globals.len() * size_of::<Cell>();
        // When little is live, collecting is nearly free and keeps the heap in the processor's cache.
        let least = live.saturating_mul(128).clamp(LEAST_GROWTH, USUAL_GROWTH);
        // Garbage takes at most half of what is left, so that it rarely makes a request look too big.
        let growth = (2 * live).max(least).min(room / 2);
        self.task.collector.heap_due = after + growth;
        let respite = (live / MOST_STRESSED).saturating_pow(2) as u64;
        self.task.collector.stress_due = self.store.inferences().saturating_add(respite);
        self.task.collector.collections += 1;
        self.task.collector.bytes_freed += before.saturating_sub(after) as u64;
        self.task.collector.time += start.elapsed();
        self.give_back_memory();
        // So close to the limit, the machine would do little but collect.
        if room < self.store.budget.memory_limit / 32 { Err(Throw::Memory) } else { Ok(()) }
    }

    /// A refusal that has freed nothing shows that lasting data fills the memory.
    fn review_reserve(&mut self) {
        let (used, budget) = (self.store.memory_used(), &mut self.store.budget);
        let (limit, was_refused) =
            (budget.memory_limit, take(&mut self.task.collector.was_refused));
        if used < limit - limit / 16 {
            budget.reserve = 0;
        } else if was_refused && budget.reserve == 0 {
            budget.reserve = (used.saturating_sub(limit) + limit / 6).min(limit / 4);
        }
    }

    /// Between queries: the next one finds out for itself whether it needs the reserve.
    pub(super) fn call_in_reserve(&mut self) {
        let limit = self.store.budget.memory_limit;
        if take(&mut self.store.budget.reserve) > 0 || self.store.room() < limit / 16 {
            self.task.collector.note_refusal();
        }
    }

    pub(super) fn give_back_memory(&mut self) {
        fn trim<T>(items: &mut Vec<T>, bytes: usize) {
            if items.capacity() * size_of::<T>() > bytes + bytes / 2 {
                items.shrink_to(bytes / size_of::<T>());
            }
        }
        let slack = |bytes: usize| bytes + USUAL_GROWTH / 4;
        let stack = slack(self.stack_top() * size_of::<Cell>());
        self.task.stack.truncate(stack / size_of::<Cell>());
        trim(&mut self.task.stack, stack);
        trim(&mut self.store.heap_mut().cells, self.task.collector.heap_due.max(USUAL_GROWTH));
        let (trail, choices) = (
            size_of_val(self.store.heap().trail.as_slice()),
            size_of_val(self.task.choices.as_slice()),
        );
        trim(&mut self.store.heap_mut().trail, slack(trail));
        trim(&mut self.task.choices, slack(choices));
    }

    /// Returns the stack cells that hold terms.
    pub(super) fn collect_heap(&mut self, live_registers: usize, is_thorough: bool) -> Bits {
        self.drop_needless_trail();
        let (stack_roots, mut addresses) = self.scan_stack();
        // Looking through the parked tasks must be worth it.
        let retired = self.world.database.retired_bytes();
        if retired > 0 && (is_thorough || retired >= self.world.tasks.bytes / 8) {
            addresses.extend(self.world.resume_points.addresses());
            self.add_parked_addresses(&mut addresses);
            self.world.database.free_retired(addresses);
        }
        let live = self.mark(live_registers, &stack_roots);
        self.retain_trail(|_, entry| live.contains(entry.index));
        let moved = Relocation::new(live);
        stack_roots.for_each(|at| self.task.stack[at] = moved.cell(self.task.stack[at]));
        for root in
            self.registers[..live_registers].iter_mut().chain(self.task.globals.values_mut())
        {
            *root = moved.cell(*root);
        }
        for entry in &mut self.store.heap_mut().trail {
            *entry = TrailEntry { index: moved.index(entry.index), old: moved.cell(entry.old) };
        }
        let Heap { floor, boundary, .. } = self.store.heap_mut();
        let marks = [&mut self.task.choice_heap, floor, boundary];
        for mark in self.task.choices.iter_mut().map(|choice| &mut choice.heap).chain(marks) {
            *mark = moved.index(*mark);
        }
        moved.slide(&mut self.store.heap_mut().cells);
        stack_roots
    }

    fn mark(&self, live_registers: usize, stack_roots: &Bits) -> Bits {
        let heap = self.store.heap().cells.as_slice();
        let mut marker = Marker { heap, live: Bits::new(heap.len()), pending: Vec::new() };
        (0..ROOTS).for_each(|root| marker.mark(Cell::new(Tag::Ref, root)));
        stack_roots.for_each(|at| marker.mark(self.task.stack[at]));
        for &root in self.registers[..live_registers].iter().chain(self.task.globals.values()) {
            marker.mark(root);
        }
        for &TrailEntry { index, old } in &self.store.heap().trail {
            if old == Cell::new(Tag::AttVar, index) {
                marker.mark(Cell::new(Tag::List, index));
            } else if old != Cell::new(Tag::Ref, index) {
                marker.mark(old);
            }
        }
        marker.live
    }

    /// Finds the stack cells that hold terms and, if any code awaits freeing, the code in use.
    pub(super) fn scan_stack(&self) -> (Bits, Vec<Pc>) {
        let (mut roots, mut visited) = (Bits::new(self.stack_top()), Bits::new(self.stack_top()));
        let wants_addresses = self.world.database.retired_bytes() > 0;
        let mut addresses: Vec<Pc> = Vec::new();
        let mut note = |pc: Pc| addresses.extend(Some(pc).filter(|_| wants_addresses));
        for choice in &self.task.choices {
            choice.saved_range().for_each(|at| _ = roots.insert(at));
            note(choice.alternative);
        }
        let chains = self.task.choices.iter().map(|choice| (choice.frame, choice.continuation));
        for (mut frame, mut continuation) in
            chains.chain([(self.task.frame, self.task.continuation)])
        {
            while frame > 0 {
                note(continuation);
                if continuation == self.world.stubs.resume {
                    note(self.suspended_at(frame));
                }
                continuation
                    .site()
                    .slots
                    .iter()
                    .for_each(|&it| _ = roots.insert(slot_index(frame, it)));
                if !visited.insert(frame) {
                    break;
                }
                (frame, continuation) = self.parent_of(frame);
            }
        }
        (roots, addresses)
    }

    /// Drops entries for cells that backtracking frees anyway, and all but the oldest value of a
    /// cell that was assigned more than once between two choice points.
    fn drop_needless_trail(&mut self) {
        let floor = self.store.heap().floor;
        let mut assigned = Bits::new(self.store.cells().len());
        // The cells in `assigned`, and the choice point that they are for.
        let (mut indices, mut current) = (Vec::new(), 0);
        self.retain_trail(|(level, heap), TrailEntry { index, old }| {
            if level != std::mem::replace(&mut current, level) {
                indices.drain(..).for_each(|index: usize| assigned.0[index / 64] = 0);
            }
            let mut is_oldest = || assigned.insert(index).then(|| indices.push(index)).is_some();
            index < heap.max(floor) && (old.is_var() && old.index() == index || is_oldest())
        });
    }

    /// `keep` is also given the level and heap top of the choice point that each entry serves.
    fn retain_trail(&mut self, mut keep: impl FnMut((usize, usize), TrailEntry) -> bool) {
        let (trail, mut kept) = (&mut self.store.heap_mut().trail, 0);
        for level in 0..self.task.choices.len() {
            let end = self.task.choices.get(level + 1).map_or(trail.len(), |next| next.trail);
            let choice = &mut self.task.choices[level];
            for at in std::mem::replace(&mut choice.trail, kept)..end {
                if keep((level, choice.heap), trail[at]) {
                    trail[kept] = trail[at];
                    kept += 1;
                }
            }
        }
        trail.truncate(kept);
    }

    pub(super) fn mark_task_atoms(
        &self,
        heap: &Heap,
        registers: &[Cell],
        stack_roots: &Bits,
        marks: &mut AtomMarks,
    ) {
        marks.cells(&heap.cells);
        marks.cells(registers);
        stack_roots.for_each(|at| marks.cell(self.task.stack[at]));
        heap.trail.iter().for_each(|entry| marks.cell(entry.old));
        marks.cells(heap.woken.as_flattened());
        marks.cells(self.task.pending_goal.as_slice());
        self.task.globals.keys().for_each(|&key| marks.atom(key));
        self.task.undos.iter().for_each(|goal| marks.cells(goal.cells()));
        self.task.tables.evaluation.mark_atoms(marks);
        self.task.bags.mark_atoms(marks);
        self.task.unwinding.backtrace.mark_atoms(marks);
        self.task.unwinding.aside.iter().for_each(|it| it.1.mark_atoms(marks));
    }

    pub(super) fn mark_all_but_clauses(
        &mut self,
        live_registers: usize,
        stack_roots: &Bits,
    ) -> AtomMarks {
        let mut marks = self.store.atoms.unmarked();
        self.mark_task_atoms(
            self.store.heap(),
            &self.registers[..live_registers],
            stack_roots,
            &mut marks,
        );
        self.mark_parked_atoms(&mut marks);
        self.mark_company(&mut marks);
        self.world.derived.mark_atoms(&mut marks);
        self.world.operators.mark_atoms(&mut marks);
        self.world.tables.mark_atoms(&mut marks);
        self.world.database.mark_all_but_clauses(&mut marks);
        self.world.states.iter().for_each(|state| state.mark_atoms(&mut marks));
        marks
    }

    fn collect_atoms(&mut self, live_registers: usize, stack_roots: &Bits) {
        let mut marks = self.mark_all_but_clauses(live_registers, stack_roots);
        self.world.database.mark_clauses(&mut marks);
        self.forget_unnamed(&mut marks);
        self.store.sweep_atoms(&marks);
        let atoms = self.sweepable_bytes();
        let growth = atoms.max(self.store.memory_used() / 4).max(LEAST_ATOM_GROWTH);
        self.task.collector.atoms_kept = atoms;
        self.task.collector.atoms_due = atoms + growth.min(self.store.room() / 2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Blobs hold words that look like pointers, and some cross the end of the settled cells.
    #[test]
    fn sliding_agrees_with_copying_what_is_live() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (size, first_gap) = (400, random.usize(..500));
            let (mut heap, mut is_raw, mut live) = (Vec::new(), Vec::new(), Bits::new(size + 100));
            let mut kept = Vec::new();
            while heap.len() < size {
                let (start, raw_words) = (heap.len(), random.usize(..800).saturating_sub(730));
                heap.extend((raw_words > 0).then(|| Cell::new(Tag::Blob, raw_words)));
                heap.extend(
                    (0..raw_words.max(1)).map(|_| Cell::new(Tag::Ref, random.usize(..size))),
                );
                is_raw.resize(heap.len(), raw_words > 0);
                if start < first_gap || random.bool() {
                    live.insert_all(start..heap.len());
                    kept.extend(start..heap.len());
                }
            }
            let moved = |it: Cell| it.with_index(kept.partition_point(|&at| at < it.index()));
            let copy = |&at: &usize| if is_raw[at] { heap[at] } else { moved(heap[at]) };
            let expected: Vec<Cell> = kept.iter().map(copy).collect();
            Relocation::new(live).slide(&mut heap);
            assert_eq!(heap, expected);
        }
    }
}
