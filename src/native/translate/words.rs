//! Registers, frames and the heap's top.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::Translator;
use super::clif::{Address, WORD};
use super::state::{Held, Term, Word};
use crate::compile::Reg;
use crate::machine::Layout;
use crate::native::flow::{Registers, Transfers};
use crate::term::{Cell, Tag};

/// How many cells one test of the heap's room asks for.
const USUAL_CLAIM: i64 = 48;

/// Where a word is kept that is written only when control leaves.
pub(super) fn home(word: Word) -> Option<i32> {
    match word {
        Word::Register(it) => Some(Layout::REGISTERS + WORD * i32::from(it)),
        Word::Frame => Some(Layout::FRAME),
        Word::Continuation => Some(Layout::CONTINUATION),
        _ => None,
    }
}

pub(super) fn is_live(word: Word, live: Registers) -> bool {
    !matches!(word, Word::Register(it) if !live.contains(it))
}

fn slot_offset(slot: u16) -> i32 {
    -WORD * (Layout::FRAME_HEADER + 1 + i32::from(slot))
}

impl Translator<'_, '_> {
    /// The words of a frame must be those of the current one.
    pub(super) fn word(&mut self, word: Word) -> Value {
        if let Some(held) = self.state.held(word) {
            return held.value;
        }
        let layout = &self.backend.layout;
        let value = match word {
            Word::Slot(_, slot) => self.load_from_frame(slot_offset(slot)),
            Word::Parent(_) => self.load_from_frame(-WORD),
            Word::Return(_) => self.load_from_frame(-2 * WORD),
            Word::FrameAddress(_) => {
                let frame = self.word(Word::Frame);
                self.c.element(layout.stack.start, frame, WORD)
            }
            Word::HeapStart => self.c.field(layout.heap.start),
            Word::ChoiceCount => self.c.field(layout.choices.length),
            _ => self.c.field(home(word).expect("the other words have a home")),
        };
        self.state.hold(word, value, false);
        value
    }

    fn load_from_frame(&mut self, offset: i32) -> Value {
        let frame = self.word(Word::FrameAddress(self.state.depth));
        self.c.load((frame, offset))
    }

    /// All that is known of a register's term. It is for looking at: what is passed on must be the
    /// register's own word, since `setarg/3` can change a variable that lies in between.
    pub(super) fn register(&mut self, register: Reg) -> Term {
        let value = self.word(Word::Register(register));
        self.state.term(value)
    }

    pub(super) fn set_register(&mut self, register: Reg, term: Term) {
        self.state.hold(Word::Register(register), term.value, true);
    }

    pub(super) fn dirty_words(&self, live: Registers) -> Vec<Held> {
        let dirty = self.state.words.iter().filter(|it| it.is_dirty && is_live(it.word, live));
        dirty.copied().collect()
    }

    pub(super) fn write_words(&mut self, words: &[Held]) {
        for held in words {
            home(held.word).into_iter().for_each(|offset| self.c.set_field(offset, held.value));
        }
    }

    /// Brings memory up to date, apart from the fuel and the top of the heap.
    pub(super) fn flush(&mut self, live: Registers) {
        self.write_words(&self.dirty_words(live));
        self.state.words.retain(|it| is_live(it.word, live));
        self.state.words.iter_mut().for_each(|it| it.is_dirty = false);
        self.state.checkpoint = None;
    }

    pub(super) fn transfer(&mut self, transfers: Transfers) {
        match transfers {
            Transfers::Moves(all) => all.iter().for_each(|&[to, from]| {
                let value = self.word(Word::Register(from));
                self.state.hold(Word::Register(to), value, true);
            }),
            Transfers::Loads(all) => all.iter().for_each(|&[to, slot]| {
                let value = self.word(Word::Slot(self.state.depth, slot));
                self.state.hold(Word::Register(to), value, true);
            }),
            Transfers::Saves(all) => all.iter().for_each(|&[slot, from]| self.save(slot, from)),
        }
    }

    pub(super) fn save(&mut self, slot: u16, from: Reg) {
        let (value, depth) = (self.word(Word::Register(from)), self.state.depth);
        let frame = self.word(Word::FrameAddress(depth));
        self.c.store((frame, slot_offset(slot)), value);
        self.state.hold(Word::Slot(depth, slot), value, false);
    }

    /// The end and the address of the end of this many more cells on the stack.
    pub(super) fn claim_stack(&mut self, cells: i64) -> (Value, Value) {
        let layout = &self.backend.layout;
        let (frame, choice_top) = (self.word(Word::Frame), self.c.field(Layout::CHOICE_TOP));
        let base = self.c.ins().umax(frame, choice_top);
        let end = self.c.add(base, cells);
        let length = self.c.field(layout.stack.length);
        self.require(IntCC::UnsignedLessThanOrEqual, end, length);
        (end, self.c.element(layout.stack.start, end, WORD))
    }

    pub(super) fn allocate(&mut self, slots: u16) {
        let (end, address) = self.claim_stack(i64::from(Layout::FRAME_HEADER) + i64::from(slots));
        let (parent, continuation) = (self.word(Word::Frame), self.word(Word::Continuation));
        self.c.store((address, -WORD), parent);
        self.c.store((address, -2 * WORD), continuation);
        self.state.checkpoint.take_if(|it| it.has_left_frame);
        self.state.depth += 1;
        // Reading the header again is cheaper than keeping it.
        self.state.hold(Word::FrameAddress(self.state.depth), address, false);
        self.state.hold(Word::Frame, end, true);
    }

    pub(super) fn deallocate(&mut self) {
        let depth = self.state.depth;
        let (parent, continuation) =
            (self.word(Word::Parent(depth)), self.word(Word::Return(depth)));
        self.state.hold(Word::Frame, parent, true);
        self.state.hold(Word::Continuation, continuation, true);
        self.state.words.retain(|held| match held.word {
            Word::Slot(it, _) | Word::Parent(it) | Word::Return(it) | Word::FrameAddress(it) => {
                it < depth
            }
            _ => true,
        });
        self.state.depth -= 1;
        self.state.checkpoint.iter_mut().for_each(|it| it.has_left_frame = true);
    }

    pub(super) fn top(&mut self) -> Value {
        self.c.add(self.state.top.base, self.state.top.used)
    }

    /// Takes cells from the heap, and returns the offset of the first from the top's base.
    pub(super) fn claim(&mut self, cells: usize) -> i64 {
        let (start, cells) = (self.state.top.used, cells as i64);
        if start + cells > self.state.top.room {
            self.state.top.room = start + cells.max(USUAL_CLAIM);
            let end = self.c.add(self.state.top.base, self.state.top.room);
            let capacity = self.c.field(self.backend.layout.heap.capacity);
            self.require(IntCC::UnsignedLessThanOrEqual, end, capacity);
        }
        self.state.top.used += cells;
        start
    }

    fn top_forms(&mut self) -> (Value, Value) {
        self.state.top.forms.unwrap_or_else(|| {
            let (start, base) = (self.word(Word::HeapStart), self.state.top.base);
            let distance = self.c.shift_left(base, 3);
            let forms = (self.c.ins().iadd(start, distance), self.c.shift_left(base, 4));
            *self.state.top.forms.insert(forms)
        })
    }

    pub(super) fn new_address(&mut self, offset: i64) -> Address {
        (self.top_forms().0, offset as i32 * WORD)
    }

    /// A pointer to a cell that has been claimed.
    pub(super) fn new_pointer(&mut self, tag: Tag, offset: i64) -> Term {
        let base = self.top_forms().1;
        let value = self.c.add(base, Cell::new(tag, offset as usize).bits() as i64);
        let address = Some(self.new_address(offset));
        Term { address, ..Term::tagged(value, crate::native::hints::tags(tag)) }
    }
}
