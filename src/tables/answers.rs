//! The answers of one table, end to end in the order in which they were found.
//!
//! An answer is a header and a flat block: first the values of the call's variables, which are its
//! key, then those of the moded arguments, if there are any.

use std::hash::{BuildHasher, Hasher};

use foldhash::quality::FixedState;

use super::slots::Slots;
use crate::term::{Cell, Store, Terms};

#[inline]
pub(crate) fn hash_block(block: &[Cell]) -> u64 {
    let mut hasher = FixedState::default().build_hasher();
    block.iter().for_each(|cell| hasher.write_u64(cell.bits()));
    hasher.finish()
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
    #[inline(always)]
    pub(crate) fn has_widths(self, store: &Store, [variables, moded]: Widths) -> bool {
        store.arg_range(self.variables).len() == variables as usize
            && store.arg_range(self.moded).len() == moded as usize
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

    pub(super) fn key(&self) -> &'a [Cell] {
        &self.block[..self.key_length]
    }

    /// The template must have the table's widths.
    #[inline(always)]
    pub(crate) fn unify(&self, store: &mut Store, template: Template) -> bool {
        let arguments = store.arg_range(template.variables);
        if arguments.len() != self.block.len() || self.block.iter().any(|it| it.is_pointer()) {
            return self.unify_copy(store, template);
        }
        for (at, &value) in arguments.zip(self.block) {
            let argument = store.resolve(store.cell(at));
            if argument.is_var() {
                store.bind(argument, value);
            } else if argument != value {
                return false;
            }
        }
        true
    }

    #[inline(never)]
    fn unify_copy(&self, store: &mut Store, Template { variables, moded }: Template) -> bool {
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
    index: Slots,
    has_replaced: bool,
    /// Whether any answer is unconditional.
    has_truth: bool,
}

impl Answers {
    pub(crate) fn log(&self) -> &[Cell] {
        &self.log
    }

    /// Whether the index is too large to stay in the processor's cache.
    pub(super) fn is_large(&self) -> bool {
        self.index.bytes() >= 1 << 18
    }

    pub(super) fn touch(&self, hash: u64) {
        self.index.touch(hash);
    }

    pub(crate) fn has_truth(&self) -> bool {
        self.has_truth
    }

    /// Whether the index may be unable to name the next answers.
    pub(crate) fn is_full(&self) -> bool {
        self.log.len() > u32::MAX as usize / 2
    }

    pub(crate) fn bytes(&self) -> usize {
        self.log.len() * size_of::<Cell>() + self.index.bytes()
    }

    /// The slot for a key, unless there is no index, and the position of its answer.
    #[inline(always)]
    fn position(&self, key: &[Cell], hash: u64) -> (usize, Option<usize>) {
        let has_key = |position: usize| Answer::at(&self.log, position).key() == key;
        if self.index.is_empty() {
            (0, (!self.log.is_empty() && has_key(0)).then_some(0))
        } else {
            self.index.find(hash, has_key)
        }
    }

    pub(crate) fn find(&self, key: &[Cell]) -> Option<Answer<'_>> {
        self.position(key, hash_block(key)).1.map(|position| Answer::at(&self.log, position))
    }

    /// Adds an answer in place of any with the same key. Returns its position, and whether it is
    /// new. Unless the old answer may have been `read`, the new one may take its place in the log.
    #[inline(always)]
    pub(crate) fn put(&mut self, new: Answer, hash: u64, read: bool) -> (usize, bool) {
        let end = self.log.len();
        self.has_truth |= !new.conditional;
        let (mut slot, found) = self.position(new.key(), hash);
        match found {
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
            Some(old) => self.refute(old),
            None => {}
        }
        if end > 0 {
            if self.index.is_empty() {
                self.start_index();
                slot = self.position(new.key(), hash).0;
            }
            self.index.set(slot, hash, end);
            self.index.reserve();
        }
        let Answer { block, key_length, conditional } = new;
        self.log.reserve(1 + block.len());
        self.log
            .push(Header { length: block.len(), key_length, replaced: false, conditional }.pack());
        self.log.extend(block.iter().copied());
        (end, true)
    }

    #[cold]
    fn start_index(&mut self) {
        let hash = hash_block(Answer::at(&self.log, 0).key());
        self.index.reserve();
        self.index.set(self.index.find(hash, |_| false).0, hash, 0);
    }

    /// Makes an answer unconditional.
    pub(crate) fn confirm(&mut self, at: usize) {
        self.log[at] = Header { conditional: false, ..Header::unpack(self.log[at]) }.pack();
    }

    /// Hides an answer from all who read the log.
    pub(crate) fn refute(&mut self, at: usize) {
        self.has_replaced = true;
        self.log[at] = Header { replaced: true, ..Header::unpack(self.log[at]) }.pack();
    }

    /// The answers that stand, as a log of their own.
    pub(crate) fn into_current(self) -> Vec<Cell> {
        if !self.has_replaced {
            return self.log;
        }
        let (mut current, mut cursor) = (Vec::new(), 0);
        while let Some(answer) = Answer::next(&self.log, &mut cursor) {
            current.extend_from_slice(&self.log[answer.position_before(cursor)..cursor]);
        }
        current
    }
}
