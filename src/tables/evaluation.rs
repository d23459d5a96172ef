//! The tables that are being filled, and the scheduling of the calls that wait for them.
//!
//! Incomplete tables form a stack in the order of their first calls, and are named by their place
//! in it. The stack is cut into components, each a run of tables that may depend on each other. A
//! call that waits for an older table merges all components from that table up (the path-based
//! method for strongly connected components). So all work belongs to the top component, and when it
//! has none left its tables are complete together.

use std::collections::VecDeque;

use hashbrown::HashTable;

use super::answers::{Answer, Answers, Widths};
use crate::term::{AtomMarks, Cell, Stored, Terms};

/// What the allocator adds to the blocks of one table.
const TABLE_OVERHEAD: usize = 48;

pub(crate) struct Incomplete {
    pub(crate) call: Box<[Cell]>,
    hash: u64,
    /// Tells this table from others that have had its place.
    serial: u64,
    pub(crate) widths: Widths,
    /// How many calls of `findall/3` were running when it was first called.
    pub(crate) bags: usize,
    pub(crate) answers: Answers,
    /// The consumers that have seen every answer so far.
    idle: Vec<Consumer>,
    has_consumers: bool,
    /// Abolished while being filled: it serves its own component, and is then forgotten.
    pub(crate) abolished: bool,
}

impl Incomplete {
    /// A call without variables has one answer at most, so the first settles it.
    pub(crate) fn is_settled(&self) -> bool {
        self.widths == [0, 0] && !self.answers.log().is_empty()
    }

    fn bytes(&self) -> usize {
        size_of_val(&*self.call) + self.answers.bytes() + TABLE_OVERHEAD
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
}

pub(crate) enum Next<'a> {
    /// This consumer is now the running one.
    Resume(&'a Stored),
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
    pub(crate) fn depth(&self) -> usize {
        self.tables.len()
    }

    pub(crate) fn tables_mut(&mut self) -> &mut [Incomplete] {
        &mut self.tables
    }

    pub(crate) fn find(&self, call: &[Cell], hash: u64) -> Option<usize> {
        self.by_call.find(hash, |&table| *self.tables[table].call == *call).copied()
    }

    pub(crate) fn push(&mut self, call: &[Cell], hash: u64, widths: Widths, bags: usize) {
        let place = self.tables.len();
        self.serials += 1;
        self.tables.push(Incomplete {
            call: call.into(),
            hash,
            serial: self.serials,
            widths,
            bags,
            answers: Answers::default(),
            idle: Vec::new(),
            has_consumers: false,
            abolished: false,
        });
        self.content_bytes += self.tables[place].bytes();
        self.by_call.insert_unique(hash, place, |&table| self.tables[table].hash);
        self.components.push(Component { leader: place, ready: VecDeque::new() });
    }

    pub(crate) fn add_answer(&mut self, table: usize, answer: Answer) {
        let table = &mut self.tables[table];
        let before = table.answers.bytes();
        if table.answers.put(answer, table.has_consumers)
            && !table.idle.is_empty()
            && let Some(top) = self.components.last_mut()
        {
            top.ready.extend(table.idle.drain(..));
        }
        self.content_bytes = self.content_bytes + table.answers.bytes() - before;
    }

    pub(crate) fn suspend(&mut self, term: Stored, source: usize, owner: usize) {
        while let [.., below, top] = &mut self.components[..]
            && top.leader > source
        {
            if below.ready.len() < top.ready.len() {
                std::mem::swap(&mut below.ready, &mut top.ready);
            }
            below.ready.append(&mut top.ready);
            self.components.pop();
        }
        let owner_serial = self.tables[owner].serial;
        let consumer = Consumer { term, source, cursor: 0, owner, owner_serial };
        self.content_bytes += consumer.bytes();
        let source = &mut self.tables[source];
        source.has_consumers = true;
        match self.components.last_mut() {
            Some(top) if !source.answers.log().is_empty() => top.ready.push_back(consumer),
            _ => source.idle.push(consumer),
        }
    }

    /// What the evaluation of `table` does next, once its clauses have run.
    pub(crate) fn next(&mut self, table: usize) -> Next<'_> {
        let Some(top) = self.components.last_mut().filter(|top| top.leader == table) else {
            return Next::Wait;
        };
        while let Some(consumer) = top.ready.pop_front() {
            let needs_answers =
                |owner: &Incomplete| owner.serial == consumer.owner_serial && !owner.is_settled();
            if self.tables.get(consumer.owner).is_some_and(needs_answers) {
                let place = self.running.len();
                self.running.push(consumer);
                return Next::Resume(&self.running[place].term);
            }
            self.content_bytes -= consumer.bytes();
        }
        Next::Complete
    }

    /// The running consumer's next answer. If there is none, the consumer goes idle.
    #[inline]
    pub(crate) fn feed(&mut self) -> Option<(Answer<'_>, Widths)> {
        let consumer = self.running.last_mut()?;
        let source = self.tables.get_mut(consumer.source)?;
        // A replaced answer is followed by its replacement, so the log never ends in one.
        if consumer.cursor == source.answers.log().len() {
            source.idle.extend(self.running.pop());
            return None;
        }
        Some((Answer::next(source.answers.log(), &mut consumer.cursor)?, source.widths))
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
        for table in &self.tables {
            marks.cells(&table.call);
            marks.cells(table.answers.log());
        }
        let idle = self.tables.iter().flat_map(|table| &table.idle);
        let ready = self.components.iter().flat_map(|component| &component.ready);
        for consumer in idle.chain(ready).chain(&self.running) {
            marks.cells(consumer.term.cells());
        }
    }
}
