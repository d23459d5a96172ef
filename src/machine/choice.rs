//! Choice points, backtracking and cut.
//!
//! Backtracking is shallow where it can be: `Try` only notes an alternative, and a choice point
//! is made at the neck, if the clause gets that far without cutting.

use super::Machine;
use super::call::Generating;
use super::code::Pc;
use super::search::Search;
use crate::compile::{Reg, Site};
use crate::term::Cell;

/// The choice points of a query that has made none: a floor, and one that ends the query.
pub(super) const BASE: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct Choice {
    pub(super) alternative: Pc,
    pub(super) continuation: Pc,
    pub(super) frame: usize,
    pub(super) heap: usize,
    pub(super) trail: usize,
    /// The end of its saved registers on the stack.
    pub(super) top: usize,
    pub(super) saved: usize,
}

impl Choice {
    pub(super) fn saved_range(&self) -> std::ops::Range<usize> {
        self.top - self.saved..self.top
    }
}

/// What must be released when a choice point is cut.
pub(super) enum Resource {
    Search(Search),
    Generator(Generating),
    Cleanup,
}

impl Machine {
    /// Saves the first `saved` registers.
    #[inline(always)]
    pub(super) fn push_choice(&mut self, alternative: Pc, saved: usize) {
        let top = self.save_registers((0..saved).map(|it| it as Reg));
        self.store.boundary = self.store.heap.len();
        self.record_choice(alternative, self.continuation, self.store.trail.len(), top, saved);
    }

    #[inline(always)]
    fn save_registers(&mut self, registers: impl ExactSizeIterator<Item = Reg>) -> usize {
        let top = self.stack_space(registers.len());
        let mut at = top - registers.len();
        for register in registers {
            // Without this the loop becomes a call of memcpy, which is slow for so few cells.
            self.set_stack(std::hint::black_box(at), self.register(register));
            at += 1;
        }
        top
    }

    #[inline(always)]
    fn record_choice(
        &mut self,
        alternative: Pc,
        continuation: Pc,
        trail: usize,
        top: usize,
        saved: usize,
    ) {
        let (frame, heap) = (self.frame, self.store.boundary);
        self.choices.push(Choice { alternative, continuation, frame, heap, trail, top, saved });
        (self.choice_top, self.choice_heap) = (top, heap);
    }

    #[inline(always)]
    pub(super) fn choice(&mut self, site: &Site, alternative: Pc, next: Pc) -> Pc {
        let top = self.save_registers(site.registers.iter().copied());
        // With a frame, the continuation register is stale, and the site describes the frame.
        let continuation = if site.frame.is_some() { next } else { self.continuation };
        self.store.boundary = self.store.heap.len();
        self.record_choice(
            alternative,
            continuation,
            self.store.trail.len(),
            top,
            site.registers.len(),
        );
        next
    }

    #[inline(always)]
    pub(super) fn note_alternative(&mut self, alternative: Pc) {
        self.alternative = Some(alternative);
        self.alternative_trail = self.store.trail.len();
        self.store.boundary = self.store.heap.len();
    }

    #[inline(always)]
    pub(super) fn neck(&mut self, saved: usize) {
        if let Some(alternative) = self.alternative.take() {
            let top = self.save_registers((0..saved).map(|it| it as Reg));
            self.record_choice(alternative, self.continuation, self.alternative_trail, top, saved);
        }
    }

    #[inline(always)]
    pub(super) fn commit(&mut self, site: &Site, pc: Pc) -> Pc {
        if !self.store.woken.is_empty() {
            return self.suspend(site, pc);
        }
        self.alternative = None;
        self.reset_boundary();
        if let Some(barrier) = self.guard_barrier {
            self.guard_barrier = None;
            self.cut_to(barrier);
        }
        pc.next()
    }

    #[inline(always)]
    fn reset_boundary(&mut self) {
        self.store.boundary = self.choice_heap.max(self.store.floor);
    }

    /// Woken goals run before the cut, and the cleanup handlers that it triggers after it.
    #[inline(always)]
    pub(super) fn cut(&mut self, barrier: Reg, site: &Site, pc: Pc) -> Pc {
        if self.store.woken.is_empty() {
            self.cut_to(self.value(barrier).index().max(BASE));
        }
        if self.store.woken.is_empty() { pc.next() } else { self.suspend(site, pc) }
    }

    /// Leaves `level` choice points.
    #[inline(always)]
    pub(super) fn cut_to(&mut self, level: usize) {
        if level < self.choices.len() {
            if self.resources.last().is_some_and(|resource| resource.0 >= level) {
                self.release_from(level);
            }
            self.drop_choices(level);
        }
    }

    #[inline(always)]
    pub(super) fn drop_choices(&mut self, level: usize) {
        self.choices.truncate(level);
        let Choice { top, heap, .. } = self.choices[level - 1];
        (self.choice_top, self.choice_heap) = (top, heap);
        self.reset_boundary();
    }

    #[inline(never)]
    fn release_from(&mut self, level: usize) {
        while let Some((at, resource)) = self.resources.pop_if(|resource| resource.0 >= level) {
            match resource {
                Resource::Search(search) => self.program.stop_reading(search.predicate),
                Resource::Generator(_) => {}
                Resource::Cleanup => self.schedule_cleanup(at),
            }
        }
    }

    #[inline(never)]
    pub(super) fn soft_cut(&mut self, level: usize) {
        let owns_resource = self.resources.binary_search_by_key(&level, |it| it.0).is_ok();
        if level < BASE || owns_resource {
        } else if level + 1 == self.choices.len() {
            self.drop_choices(level);
        } else if let Some(choice) = self.choices.get_mut(level) {
            choice.alternative = self.stubs.fail;
        }
    }

    #[inline(never)]
    pub(super) fn backtrack(&mut self) -> Pc {
        self.store.woken.clear();
        self.guard_barrier = None;
        if let Some(alternative) = self.alternative.take() {
            self.store.undo_to(self.alternative_trail);
            self.store.heap.truncate(self.store.boundary);
            self.reset_boundary();
            return alternative;
        }
        self.restore_top_choice();
        self.store.fuel -= 1;
        if self.store.fuel < 0
            && let Err(error) = self.poll(0)
        {
            return self.raise(error);
        }
        self.take_top_choice()
    }

    /// Returns to the state in which the top choice point was made.
    #[inline(always)]
    pub(super) fn restore_top_choice(&mut self) {
        let choice = &self.choices[self.choices.len() - 1];
        (self.frame, self.continuation) = (choice.frame, choice.continuation);
        self.store.undo_to(choice.trail);
        self.store.heap.truncate(self.choice_heap.max(self.store.floor));
    }

    /// Pops the top choice point into the registers, and returns its alternative.
    #[inline(always)]
    pub(super) fn take_top_choice(&mut self) -> Pc {
        let level = self.choices.len() - 1;
        let choice = self.choices[level];
        for (register, at) in choice.saved_range().enumerate() {
            self.set_register(register as Reg, self.stack_at(std::hint::black_box(at)));
        }
        self.drop_choices(level);
        choice.alternative
    }

    pub(super) fn saved_by(&self, level: usize) -> &[Cell] {
        &self.stack[self.choices[level].saved_range()]
    }
}
