//! The tables that are being filled, and the scheduling of the calls that wait for them.
//!
//! Incomplete tables form a stack in the order of their first calls, and are named by their place
//! in it. The stack is cut into components, each a run of tables that may depend on each other. A
//! call that waits for an older table merges all components from that table up (the path-based
//! method for strongly connected components). So all work belongs to the top component, and when it
//! has none left its tables are complete together. A negation of one of them waits until all other
//! work is done, and then goes on with the literal delayed.

use std::collections::VecDeque;
use std::mem::{replace, swap, take};

use hashbrown::HashTable;

use super::answers::{Answer, Answers, Widths, hash_block};
use super::delays::{Condition, Literal};
use super::reads::Reads;
use crate::term::{AtomMarks, Cell, Stored, Terms};

/// What the allocator adds to the blocks of one table.
const TABLE_OVERHEAD: usize = 48;

/// How many answers a batch holds, and how many cells each may have.
const BATCH: usize = 32;

pub(crate) struct Incomplete {
    pub(crate) call: Box<[Cell]>,
    hash: u64,
    /// Tells this table from others that have had its place.
    serial: u64,
    pub(crate) widths: Widths,
    pub(crate) answers: Answers,
    pub(super) conditions: Vec<Condition>,
    pub(super) is_opaque: bool,
    /// The consumers that have seen every answer so far.
    idle: Vec<Consumer>,
    has_consumers: bool,
    /// Abolished while being filled: it serves its own component, and is then forgotten.
    pub(crate) abolished: bool,
}

impl Incomplete {
    /// A call without variables has one answer at most, so a true one settles it.
    pub(crate) fn is_settled(&self) -> bool {
        self.widths == [0, 0] && self.answers.has_truth()
    }

    /// Whether an answer starts at this position, and was conditional when it was found.
    pub(super) fn has_condition(&self, position: usize) -> bool {
        self.conditions.binary_search_by_key(&position, |it| it.position).is_ok()
            || self.conditions.iter().any(|it| it.position == position)
    }

    fn bytes(&self) -> usize {
        let conditions: usize = self.conditions.iter().map(Condition::bytes).sum();
        size_of_val(&*self.call) + self.answers.bytes() + conditions + TABLE_OVERHEAD
    }
}

/// The rest of a clause of table `owner`, to be run for each answer of table `source`.
struct Consumer {
    term: Stored,
    source: usize,
    cursor: usize,
    owner: usize,
    owner_serial: u64,
}

impl Consumer {
    fn bytes(&self) -> usize {
        self.term.bytes() + 2 * size_of::<Consumer>()
    }
}

struct Component {
    leader: usize,
    /// First in, first out, which bounds how often a `min` table improves an answer.
    ready: VecDeque<Consumer>,
    reads: Reads,
}

pub(crate) enum Next<'a> {
    /// This consumer is now the running one.
    Resume(&'a Stored),
    /// This one goes on, assuming that the table it negates stays without a true answer.
    Assume(Stored),
    /// The table depends on an older one, whose evaluation will complete it.
    Wait,
    Complete,
}

#[derive(Default)]
pub(crate) struct Evaluation {
    tables: Vec<Incomplete>,
    by_call: HashTable<usize>,
    components: Vec<Component>,
    /// The consumers being fed, innermost last.
    running: Vec<Consumer>,
    /// The consumers of negations. Those of the top component are last.
    negations: Vec<Consumer>,
    /// Answers for large tables of the top component, not yet entered: the table, the hash and the
    /// end in `batch_cells`. Entering them together lets their cache misses overlap.
    batch: Vec<(usize, u64, usize)>,
    batch_cells: Vec<Cell>,
    serials: u64,
    content_bytes: usize,
}

impl std::ops::Index<usize> for Evaluation {
    type Output = Incomplete;

    fn index(&self, table: usize) -> &Incomplete {
        &self.tables[table]
    }
}

impl Evaluation {
    /// Whether it has ever had a table.
    pub(super) fn has_begun(&self) -> bool {
        self.serials > 0
    }

    pub(crate) fn depth(&self) -> usize {
        self.tables.len()
    }

    pub(crate) fn tables(&self) -> &[Incomplete] {
        &self.tables
    }

    #[inline(never)]
    pub(crate) fn note_read(&mut self, row: u32) {
        if self.components.last().is_some_and(|top| !top.reads.has(row)) {
            self.change_reads(|reads| reads.insert(row));
        }
    }

    pub(crate) fn note_reads(&mut self, other: &Reads) {
        self.change_reads(|reads| reads.add(other));
    }

    /// For a caller that takes a table's answer without joining its component.
    pub(crate) fn note_reads_of(&mut self, table: usize) {
        let after = self.components.partition_point(|it| it.leader <= table);
        if after < self.components.len() && !self.tables[table].is_opaque {
            self.note_reads(&self.components[after - 1].reads.clone());
        }
    }

    #[inline]
    fn change_reads(&mut self, change: impl FnOnce(&mut Reads)) {
        if let Some(Component { reads, .. }) = self.components.last_mut() {
            self.content_bytes -= reads.bytes();
            change(reads);
            self.content_bytes += reads.bytes();
        }
    }

    /// The first tables of the component that a wait for `table` would form.
    pub(crate) fn loop_through(&self, table: usize) -> Vec<usize> {
        const SHOWN: usize = 8;
        let leader = self.components.iter().map(|it| it.leader).rfind(|&it| it <= table);
        (leader.unwrap_or(table)..self.depth()).take(SHOWN).collect()
    }

    /// What the top component has read.
    pub(super) fn reads(&self) -> Reads {
        self.components.last().map(|it| it.reads.clone()).unwrap_or_default()
    }

    pub(crate) fn tables_mut(&mut self) -> &mut [Incomplete] {
        &mut self.tables
    }

    pub(crate) fn find(&self, call: &[Cell], hash: u64) -> Option<usize> {
        self.by_call.find(hash, |&table| *self.tables[table].call == *call).copied()
    }

    pub(crate) fn push(&mut self, call: &[Cell], hash: u64, widths: Widths, is_opaque: bool) {
        self.enter_batch();
        let place = self.tables.len();
        self.serials += 1;
        self.tables.push(Incomplete {
            call: call.into(),
            hash,
            serial: self.serials,
            widths,
            is_opaque,
            conditions: Vec::new(),
            answers: Answers::default(),
            idle: Vec::new(),
            has_consumers: false,
            abolished: false,
        });
        self.content_bytes += self.tables[place].bytes();
        self.by_call.insert_unique(hash, place, |&table| self.tables[table].hash);
        let (ready, reads) = Default::default();
        self.components.push(Component { leader: place, ready, reads });
    }

    /// For an unconditional answer, which may be entered only when the table is next read.
    #[inline(always)]
    pub(crate) fn add_answer(&mut self, table: usize, answer: Answer) {
        let (hash, Incomplete { answers, widths, .. }) =
            (hash_block(answer.key()), &self.tables[table]);
        if !answers.is_large() || widths[1] > 0 || answer.block.len() > BATCH {
            self.enter(table, answer, hash);
            return;
        }
        self.batch_cells.extend(answer.block.iter().copied());
        self.batch.push((table, hash, self.batch_cells.len()));
        if self.batch.len() == BATCH {
            self.enter_batch();
        }
    }

    fn enter_batch(&mut self) {
        if self.batch.is_empty() {
            return;
        }
        let (mut batch, mut cells) = (take(&mut self.batch), take(&mut self.batch_cells));
        batch.iter().for_each(|&(table, hash, _)| self.tables[table].answers.touch(hash));
        let mut start = 0;
        for (table, hash, end) in batch.drain(..) {
            let block = &cells[replace(&mut start, end)..end];
            self.enter(table, Answer { block, key_length: block.len(), conditional: false }, hash);
        }
        cells.clear();
        (self.batch, self.batch_cells) = (batch, cells);
    }

    /// Returns the answer's position.
    #[inline(always)]
    fn enter(&mut self, table: usize, answer: Answer, hash: u64) -> usize {
        let table = &mut self.tables[table];
        let before = table.answers.bytes();
        let (position, is_new) = table.answers.put(answer, hash, table.has_consumers);
        if is_new
            && !table.idle.is_empty()
            && let Some(top) = self.components.last_mut()
        {
            top.ready.extend(table.idle.drain(..));
        }
        self.content_bytes = self.content_bytes + table.answers.bytes() - before;
        position
    }

    pub(crate) fn add_conditional(
        &mut self,
        table: usize,
        answer: Answer,
        literals: Box<[Literal]>,
    ) {
        let position = self.enter(table, answer, hash_block(answer.key()));
        let table = &mut self.tables[table];
        if Answer::at(table.answers.log(), position).conditional {
            let condition = Condition { position, literals };
            self.content_bytes += condition.bytes();
            // Most tables that have a condition have just one.
            table.conditions.reserve_exact(usize::from(table.conditions.is_empty()));
            table.conditions.push(condition);
        }
    }

    pub(crate) fn suspend(&mut self, term: Stored, source: usize, owner: usize, negates: bool) {
        while let [.., below, top] = &mut self.components[..]
            && top.leader > source
        {
            if below.ready.len() < top.ready.len() {
                swap(&mut below.ready, &mut top.ready);
            }
            below.ready.append(&mut top.ready);
            let reads = take(&mut top.reads);
            self.content_bytes -= reads.bytes();
            self.components.pop();
            self.note_reads(&reads);
        }
        let owner_serial = self.tables[owner].serial;
        let consumer = Consumer { term, source, cursor: 0, owner, owner_serial };
        self.content_bytes += consumer.bytes();
        if negates {
            return self.negations.push(consumer);
        }
        let source = &mut self.tables[source];
        source.has_consumers = true;
        match self.components.last_mut() {
            Some(top) if !source.answers.log().is_empty() => top.ready.push_back(consumer),
            _ => source.idle.push(consumer),
        }
    }

    /// What the evaluation of `table` does next, once its clauses have run.
    pub(crate) fn next(&mut self, table: usize) -> Next<'_> {
        self.enter_batch();
        let Some(top) = self.components.last_mut().filter(|top| top.leader == table) else {
            return Next::Wait;
        };
        let is_needed = |consumer: &Consumer| {
            let owner = self.tables.get(consumer.owner);
            owner.is_some_and(|it| it.serial == consumer.owner_serial && !it.is_settled())
        };
        while let Some(consumer) = top.ready.pop_front() {
            if is_needed(&consumer) {
                let place = self.running.len();
                self.running.push(consumer);
                return Next::Resume(&self.running[place].term);
            }
            self.content_bytes -= consumer.bytes();
        }
        while let Some(consumer) = self.negations.pop_if(|it| it.source >= table) {
            self.content_bytes -= consumer.bytes();
            let may_hold =
                self.tables.get(consumer.source).is_some_and(|it| !it.answers.has_truth());
            if may_hold && is_needed(&consumer) {
                return Next::Assume(consumer.term);
            }
        }
        Next::Complete
    }

    /// The running consumer's next answer, with its table and position. If there is none, the consumer goes idle.
    #[inline]
    pub(crate) fn feed(&mut self) -> Option<(Answer<'_>, Widths, [usize; 2])> {
        let consumer = self.running.last()?;
        if consumer.cursor == self.tables.get(consumer.source)?.answers.log().len() {
            self.enter_batch();
        }
        let consumer = self.running.last_mut()?;
        let source = self.tables.get_mut(consumer.source)?;
        // A replaced answer is followed by its replacement, so the log never ends in one.
        if consumer.cursor == source.answers.log().len() {
            source.idle.extend(self.running.pop());
            return None;
        }
        let (place, cursor) = (consumer.source, &mut consumer.cursor);
        let answer = Answer::next(source.answers.log(), cursor)?;
        Some((answer, source.widths, [place, answer.position_before(*cursor)]))
    }

    /// Drops the tables from `depth` up. Whoever catches the exception has read what they read.
    pub(crate) fn abandon(&mut self, depth: usize) {
        self.enter_batch();
        while let Some(it) = self.negations.pop_if(|it| it.source.max(it.owner) >= depth) {
            self.content_bytes -= it.bytes();
        }
        let mut reads = Reads::default();
        let doomed = self.components.iter().rev().take_while(|it| it.leader >= depth);
        doomed.for_each(|it| reads.add(&it.reads));
        while self.pop_above(depth).is_some() {}
        self.note_reads(&reads);
    }

    /// Takes the top table off the stack, unless that would leave fewer than `depth`.
    pub(crate) fn pop_above(&mut self, depth: usize) -> Option<Incomplete> {
        let place = self.tables.len().checked_sub(1).filter(|&place| place >= depth)?;
        let table = self.tables.pop()?;
        if let Ok(entry) = self.by_call.find_entry(table.hash, |&it| it == place) {
            entry.remove();
        }
        let mut freed = table.bytes() + table.idle.iter().map(Consumer::bytes).sum::<usize>();
        if let Some(component) = self.components.pop_if(|top| top.leader == place) {
            freed += component.ready.iter().map(Consumer::bytes).sum::<usize>();
            freed += component.reads.bytes();
        }
        while let Some(consumer) = self.running.pop_if(|consumer| consumer.source >= place) {
            freed += consumer.bytes();
        }
        self.content_bytes -= freed;
        if place == 0 && self.tables.capacity() > 1024 {
            *self = Evaluation::default();
        }
        Some(table)
    }

    pub(crate) fn bytes(&self) -> usize {
        let stacks = size_of_val(&*self.tables) + size_of_val(&*self.components);
        self.content_bytes + stacks + self.by_call.allocation_size()
    }

    pub(crate) fn mark_atoms(&self, marks: &mut AtomMarks) {
        marks.cells(&self.batch_cells);
        for table in &self.tables {
            marks.cells(&table.call);
            marks.cells(table.answers.log());
            let literals = table.conditions.iter().flat_map(|it| &it.literals);
            literals.filter_map(Literal::stored).for_each(|it| marks.cells(it.cells()));
        }
        let idle = self.tables.iter().flat_map(|table| &table.idle);
        let ready = self.components.iter().flat_map(|component| &component.ready);
        for consumer in idle.chain(ready).chain(&self.running).chain(&self.negations) {
            marks.cells(consumer.term.cells());
        }
    }
}
