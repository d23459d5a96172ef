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
}

impl Header {
    const LENGTH_MASK: usize = (1 << 29) - 1;

    fn pack(self) -> Cell {
        let bits = (self.length as u64) << 30 | (self.key_length as u64) << 1;
        Cell::small((bits | u64::from(self.replaced)) as i64)
    }

    #[inline]
    fn unpack(cell: Cell) -> Header {
        let bits = cell.int_value();
        Header {
            length: (bits >> 30) as usize,
            key_length: (bits >> 1) as usize & Header::LENGTH_MASK,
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
}

impl<'a> Answer<'a> {
    #[inline]
    fn at(log: &'a [Cell], position: usize) -> Answer<'a> {
        let Header { length, key_length, .. } = Header::unpack(log[position]);
        Answer { block: &log[position + 1..][..length], key_length }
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
    index: HashTable<usize>,
}

impl Answers {
    pub(crate) fn log(&self) -> &[Cell] {
        &self.log
    }

    pub(crate) fn bytes(&self) -> usize {
        self.log.len() * size_of::<Cell>() + self.index.allocation_size()
    }

    #[inline]
    fn position(&self, key: &[Cell]) -> Option<usize> {
        let has_key = |&position: &usize| Answer::at(&self.log, position).key() == key;
        if self.index.is_empty() {
            (!self.log.is_empty()).then_some(0).filter(has_key)
        } else {
            self.index.find(hash_block(key), has_key).copied()
        }
    }

    pub(crate) fn find(&self, key: &[Cell]) -> Option<Answer<'_>> {
        self.position(key).map(|position| Answer::at(&self.log, position))
    }

    /// Adds an answer in place of any with the same key, and tells whether anything changed.
    /// Unless the old answer may have been `read`, the new one may take its place in the log.
    pub(crate) fn put(&mut self, new: Answer, read: bool) -> bool {
        let end = self.log.len();
        match self.position(new.key()) {
            Some(old) if Answer::at(&self.log, old).block == new.block => return false,
            Some(old) if !read && Answer::at(&self.log, old).block.len() == new.block.len() => {
                self.log[old + 1..][..new.block.len()].copy_from_slice(new.block);
                return true;
            }
            Some(old) => {
                self.log[old] = Header { replaced: true, ..Header::unpack(self.log[old]) }.pack();
                if let Ok(entry) = self.index.find_entry(hash_block(new.key()), |&it| it == old) {
                    entry.remove();
                }
            }
            None if self.index.len() == self.index.capacity() && end > 0 => self.grow_index(),
            None => {}
        }
        let header =
            Header { length: new.block.len(), key_length: new.key_length, replaced: false };
        self.log.reserve(1 + header.length);
        self.log.push(header.pack());
        self.log.extend_from_slice(new.block);
        if end > 0 {
            self.enter(end);
        }
        true
    }

    /// Rebuilds the index from the log, which is read in order and needs no second copy of it.
    fn grow_index(&mut self) {
        let answers = std::mem::take(&mut self.index).len();
        self.index = HashTable::with_capacity(2 * answers.max(1));
        let mut cursor = 0;
        while let Some(length) = Answer::next(&self.log, &mut cursor).map(|it| it.block.len()) {
            self.enter(cursor - length - 1);
        }
    }

    fn enter(&mut self, position: usize) {
        let hash = |&position: &usize| hash_block(Answer::at(&self.log, position).key());
        self.index.insert_unique(hash(&position), position, hash);
    }

    /// Appends the answers that stand to `block`, as a log of their own.
    pub(crate) fn append_current(&self, block: &mut Vec<Cell>) {
        let mut cursor = 0;
        while let Some(answer) = Answer::next(&self.log, &mut cursor) {
            block.extend_from_slice(&self.log[cursor - answer.block.len() - 1..cursor]);
        }
    }
}
