//! Where native code finds the parts of a machine, and what a sampler may read of it.

use std::mem::offset_of;

use super::Machine;
use super::choice::{BASE, Choice};
use super::resource::Resource;
use super::run::FRAME_HEADER;
use crate::compile::{Code, Pc, Reg};
use crate::database::Database;
use crate::term::{Cell, Heap, Store, Terms, TrailEntry};

/// The words of a `Vec`, as offsets from the machine.
#[derive(Clone, Copy)]
pub(crate) struct VecLayout {
    pub(crate) start: i32,
    pub(crate) length: i32,
    pub(crate) capacity: i32,
}

impl VecLayout {
    /// A `Vec` is promised to be those three words, but in no particular order.
    fn of<T>(offset: usize) -> VecLayout {
        let probe = Vec::<T>::with_capacity(1);
        assert_eq!(size_of_val(&probe), size_of::<[usize; 3]>());
        // SAFETY: the sizes agree, and the copy is only compared.
        let words: [usize; 3] = unsafe { std::mem::transmute_copy(&probe) };
        let find = |word: usize| {
            let at = words.iter().position(|&it| it == word).expect("a vector has this word");
            (offset + at * size_of::<usize>()) as i32
        };
        VecLayout {
            start: find(probe.as_ptr().addr()),
            length: find(0),
            capacity: find(probe.capacity()),
        }
    }
}

/// Offsets from the machine.
pub(crate) struct Layout {
    pub(crate) heap: VecLayout,
    pub(crate) trail: VecLayout,
    pub(crate) stack: VecLayout,
    pub(crate) choices: VecLayout,
    pub(crate) resources: VecLayout,
    pub(crate) entries: VecLayout,
}

const HEAP: usize = offset_of!(Machine, store) + Store::HEAP_OFFSET;

macro_rules! offsets {
    ($($name:ident = $offset:expr;)*) => {$(pub(crate) const $name: i32 = ($offset) as i32;)*};
}

impl Layout {
    offsets! {
        FUEL = offset_of!(Machine, store) + Store::FUEL_OFFSET;
        BOUNDARY = HEAP + offset_of!(Heap, boundary);
        FLOOR = HEAP + offset_of!(Heap, floor);
        REGISTERS = offset_of!(Machine, registers);
        FRAME = offset_of!(Machine, task.frame);
        CONTINUATION = offset_of!(Machine, task.continuation);
        CHOICE_TOP = offset_of!(Machine, task.choice_top);
        CHOICE_HEAP = offset_of!(Machine, task.choice_heap);
        ALTERNATIVE = offset_of!(Machine, task.alternative);
        ALTERNATIVE_TRAIL = offset_of!(Machine, task.alternative_trail);
        STUMBLED = offset_of!(Machine, task.stumbled);
        CALLER = offset_of!(Machine, task.caller);
        CALLEE_32 = offset_of!(Machine, task.callee);
        MODULE_32 = offset_of!(Machine, task.module);
    }

    // Within the elements of the vectors.
    offsets! {
        TRAIL_ENTRY = size_of::<TrailEntry>();
        TRAILED_INDEX = offset_of!(TrailEntry, index);
        TRAILED_OLD = offset_of!(TrailEntry, old);
        CHOICE = size_of::<Choice>();
        OF_ALTERNATIVE = offset_of!(Choice, alternative);
        OF_CONTINUATION = offset_of!(Choice, continuation);
        OF_FRAME = offset_of!(Choice, frame);
        OF_HEAP = offset_of!(Choice, heap);
        OF_TRAIL = offset_of!(Choice, trail);
        OF_TOP = offset_of!(Choice, top);
        OF_SAVED = offset_of!(Choice, saved);
        RESOURCE = size_of::<(usize, Resource)>();
        RESOURCE_LEVEL = offset_of!((usize, Resource), 0);
        FRAME_HEADER = FRAME_HEADER;
        BASE_CHOICES = BASE;
    }

    pub(crate) fn new() -> Layout {
        let entries = offset_of!(Machine, world.database) + Database::ENTRIES_OFFSET;
        Layout {
            heap: VecLayout::of::<Cell>(HEAP + offset_of!(Heap, cells)),
            trail: VecLayout::of::<TrailEntry>(HEAP + offset_of!(Heap, trail)),
            stack: VecLayout::of::<Cell>(offset_of!(Machine, task.stack)),
            choices: VecLayout::of::<Choice>(offset_of!(Machine, task.choices)),
            resources: VecLayout::of::<(usize, Resource)>(offset_of!(Machine, task.resources)),
            entries: VecLayout::of::<Pc>(entries),
        }
    }
}

impl Machine {
    /// The register must be one that the next instruction reads.
    pub(crate) fn operand_in(&self, register: Reg) -> Cell {
        self.register(register)
    }

    /// An argument that the next instruction will match, unless it is building a term.
    pub(crate) fn argument_ahead(&self, distance: usize) -> Option<Cell> {
        self.task.cursor.reading_at().map(|at| self.store.cell(at + distance))
    }

    /// Whether a cut to this level would release anything.
    pub(crate) fn cut_releases(&self, level: usize) -> bool {
        self.has_resources_from(level)
    }

    pub(crate) fn is_over_at(&self, pc: Pc) -> bool {
        pc == self.world.stubs.leave
    }

    /// All the code that can still be called.
    pub(crate) fn live_code(&self) -> impl Iterator<Item = &Code> {
        self.world.database.callable_code().chain([&self.world.stubs.code])
    }
}
