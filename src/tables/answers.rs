//! The answers of one table, end to end in the order in which they were found.
//!
//! An answer is a header and a flat block: first the values of the call's variables, which are its
//! key, then those of the moded arguments, if there are any.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::term::{Cell, Store, Terms};

pub(crate) fn hash_block(block: &[Cell]) -> u64 {
    FixedState::default().hash_one(block)
}

/// Packed as a small integer, so that marking atoms passes over it.
#[derive(Clone, Copy)]
struct Header {
    length: usize,
    key_length: usize,
    replaced: bool,
    conditional: bool,
}

impl Header {
    const LENGTH_MASK: usize = (1 << 28) - 1;

    fn pack(self) -> Cell {
        let bits = (self.length as u64) << 30 | (self.key_length as u64) << 2;
        let bits = bits | u64::from(self.conditional) << 1;
        Cell::small((bits | u64::from(self.replaced)) as i64)
    }

    #[inline]
    fn unpack(cell: Cell) -> Header {
        let bits = cell.int_value();
        Header {
            length: (bits >> 30) as usize,
            key_length: (bits >> 2) as usize & Header::LENGTH_MASK,
            conditional: bits & 2 == 2,
            replaced: bits & 1 == 1,
        }
    }
}

/// Two terms whose arguments stand for an answer: the call's variables and the moded values.
#[derive(Clone, Copy)]
pub(crate) struct Template {
    pub(crate) variables: Cell,
    pub(crate) moded: Cell,
}

/// The arities of a table's template.
pub(crate) type Widths = [u32; 2];

impl Template {
    pub(crate) fn widths(self, store: &Store) -> Widths {
        [self.variables, self.moded].map(|term| store.args(term).len() as u32)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Answer<'a> {
    pub(crate) block: &'a [Cell],
    pub(crate) key_length: usize,
    /// It rests on delayed literals. In a complete table, it is undefined.
    pub(crate) conditional: bool,
}

impl<'a> Answer<'a> {
    #[inline]
    pub(crate) fn at(log: &'a [Cell], position: usize) -> Answer<'a> {
        let Header { length, key_length, conditional, .. } = Header::unpack(log[position]);
        Answer { block: &log[position + 1..][..length], key_length, conditional }
    }

    /// The first answer from `cursor` on that has not been replaced; moves the cursor past it.
    #[inline]
    pub(crate) fn next(log: &'a [Cell], cursor: &mut usize) -> Option<Answer<'a>> {
        loop {
            let position = *cursor;
            let header = Header::unpack(*log.get(position)?);
            *cursor += 1 + header.length;
            if !header.replaced {
                return Some(Answer::at(log, position));
            }
        }
    }

    /// Where the answer that `next` has just returned starts.
    pub(crate) fn position_before(&self, cursor: usize) -> usize {
        cursor - self.block.len() - 1
    }

    fn key(&self) -> &'a [Cell] {
        &self.block[..self.key_length]
    }

    /// The template must have the table's widths.
    #[inline]
    pub(crate) fn unify(&self, store: &mut Store, Template { variables, moded }: Template) -> bool {
        let on_heap = self.block.iter().any(|cell| cell.is_pointer());
        let base = if on_heap { store.load_block(self.block) } else { 0 };
        let (key, rest) = self.block.split_at(self.key_length);
        [(variables, key), (moded, rest)].into_iter().all(|(term, values)| {
            store.arg_range(term).zip(values).all(|(at, &value)| {
                let value = if value.is_pointer() { value.shifted(base) } else { value };
                store.unify(store.cells()[at], value)
            })
        })
    }
}

#[derive(Default)]
pub(crate) struct Answers {
    log: Vec<Cell>,
    /// Where the current answer for each key starts in the log. Empty while there is only one.
    index: HashTable<u32>,
    /// Whether any answer is unconditional.
    has_truth: bool,
}

impl Answers {
    pub(crate) fn log(&self) -> &[Cell] {
        &self.log
    }

    pub(crate) fn has_truth(&self) -> bool {
        self.has_truth
    }

    /// Whether the index could not name another answer.
    pub(crate) fn is_full(&self) -> bool {
        self.log.len() > u32::MAX as usize
    }

    pub(crate) fn bytes(&self) -> usize {
        self.log.len() * size_of::<Cell>() + self.index.allocation_size()
    }

    #[inline]
    fn position(&self, key: &[Cell], hash: u64) -> Option<usize> {
        let has_key = |&position: &u32| Answer::at(&self.log, position as usize).key() == key;
        let found = if self.index.is_empty() {
            (!self.log.is_empty()).then_some(0).filter(has_key)
        } else {
            self.index.find(hash, has_key).copied()
        };
        found.map(|position| position as usize)
    }

    pub(crate) fn find(&self, key: &[Cell]) -> Option<Answer<'_>> {
        self.position(key, hash_block(key)).map(|position| Answer::at(&self.log, position))
    }

    /// Adds an answer in place of any with the same key. Returns its position, and whether it is
    /// new. Unless the old answer may have been `read`, the new one may take its place in the log.
    #[inline]
    pub(crate) fn put(&mut self, new: Answer, read: bool) -> (usize, bool) {
        let (end, hash) = (self.log.len(), hash_block(new.key()));
        self.has_truth |= !new.conditional;
        match self.position(new.key(), hash) {
            Some(old) if Answer::at(&self.log, old).block == new.block => {
                if !new.conditional {
                    self.confirm(old);
                }
                return (old, false);
            }
            Some(old) if !read && Answer::at(&self.log, old).block.len() == new.block.len() => {
                self.log[old + 1..][..new.block.len()].copy_from_slice(new.block);
                return (old, true);
            }
            Some(old) => {
                self.refute(old);
                if let Ok(entry) = self.index.find_entry(hash, |&it| it as usize == old) {
                    entry.remove();
                }
            }
            None if self.index.len() == self.index.capacity() && end > 0 => self.grow_index(),
            None => {}
        }
        let Answer { block, key_length, conditional } = new;
        self.log.reserve(1 + block.len());
        self.log
            .push(Header { length: block.len(), key_length, replaced: false, conditional }.pack());
        self.log.extend_from_slice(block);
        if end > 0 {
            self.enter(end, hash);
        }
        (end, true)
    }

    /// Makes an answer unconditional.
    pub(crate) fn confirm(&mut self, at: usize) {
        self.log[at] = Header { conditional: false, ..Header::unpack(self.log[at]) }.pack();
    }

    /// Hides an answer from all who read the log.
    pub(crate) fn refute(&mut self, at: usize) {
        self.log[at] = Header { replaced: true, ..Header::unpack(self.log[at]) }.pack();
    }

    /// Rebuilds the index from the log, which is read in order and needs no second copy of it.
    #[cold]
    fn grow_index(&mut self) {
        let answers = std::mem::take(&mut self.index).len();
        self.index = HashTable::with_capacity(2 * answers.max(1));
        let mut cursor = 0;
        while let Some(answer) = Answer::next(&self.log, &mut cursor) {
            self.enter(answer.position_before(cursor), hash_block(answer.key()));
        }
    }

    #[inline]
    fn enter(&mut self, position: usize, hash: u64) {
        let rehash = |&it: &u32| hash_block(Answer::at(&self.log, it as usize).key());
        self.index.insert_unique(hash, position as u32, rehash);
    }

    /// Appends the answers that stand to `block`, as a log of their own.
    pub(crate) fn append_current(&self, block: &mut Vec<Cell>) {
        let mut cursor = 0;
        while let Some(answer) = Answer::next(&self.log, &mut cursor) {
            block.extend_from_slice(&self.log[cursor - answer.block.len() - 1..cursor]);
        }
    }
}
