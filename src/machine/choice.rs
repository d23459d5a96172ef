//! Choice points, backtracking and cut.
//!
//! Backtracking is shallow where it can be: `Try` only notes an alternative, and a choice point
//! is made at the neck, if the clause gets that far without cutting.

use super::Machine;
use super::profile::Work;
use super::resource::Resource;
use super::run::Step::{self, Go, Slow};
use crate::compile::{Pc, Reg, Site};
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

impl Machine {
    /// Saves the first `saved` registers.
    #[inline(always)]
    pub(super) fn push_choice(&mut self, alternative: Pc, saved: usize) {
        self.note_alternative(alternative);
        self.neck(saved);
    }

    /// Needs `has_choice_room`.
    #[inline(always)]
    fn record_choice(
        &mut self,
        alternative: Pc,
        continuation: Pc,
        trail: usize,
        registers: impl ExactSizeIterator<Item = Reg>,
    ) {
        let (base, saved) = (self.stack_top(), registers.len());
        for (at, register) in registers.enumerate() {
            self.save_at(base + at, self.register(register));
        }
        let (frame, heap, top) = (self.task.frame, self.store.heap().boundary, base + saved);
        self.store_choice(Choice { alternative, continuation, frame, heap, trail, top, saved });
        (self.task.choice_top, self.task.choice_heap) = (top, heap);
    }

    #[inline(always)]
    pub(super) fn choice(&mut self, site: &Site, alternative: Pc, pc: Pc) -> Step {
        if !self.has_choice_room(site.registers.len()) {
            return Slow(self.grow_stacks(site.registers.len(), pc));
        }
        // With a frame, the continuation register is stale, and the site describes the frame.
        let continuation = if site.frame.is_some() { pc.next() } else { self.task.continuation };
        self.store.heap_mut().boundary = self.store.heap().cells.len();
        self.record_choice(
            alternative,
            continuation,
            self.store.heap().trail.len(),
            site.registers.iter().copied(),
        );
        Go(pc.next())
    }

    #[inline(always)]
    pub(super) fn note_alternative(&mut self, alternative: Pc) {
        self.task.alternative = Some(alternative);
        self.task.alternative_trail = self.store.heap().trail.len();
        self.store.heap_mut().boundary = self.store.heap().cells.len();
    }

    /// Turns the noted alternative, if there is one, into a choice point. Fails for lack of room.
    #[inline(always)]
    fn try_neck(&mut self, saved: usize) -> bool {
        if !self.has_choice_room(saved) {
            return false;
        }
        if let Some(alternative) = self.task.alternative.take() {
            self.record_choice(
                alternative,
                self.task.continuation,
                self.task.alternative_trail,
                (0..saved).map(|it| it as Reg),
            );
        }
        true
    }

    #[inline(always)]
    pub(super) fn neck(&mut self, saved: usize) {
        while !self.try_neck(saved) {
            self.grow_stacks(saved, self.task.continuation);
        }
    }

    #[inline(always)]
    pub(super) fn neck_step(&mut self, saved: usize, pc: Pc) -> Step {
        if self.try_neck(saved) { Go(pc.next()) } else { Slow(self.grow_stacks(saved, pc)) }
    }

    #[inline(always)]
    pub(super) fn commit(&mut self, site: &Site, pc: Pc) -> Step {
        if !self.store.heap().woken.is_empty() || self.task.guard_barrier.is_some() {
            return Slow(self.commit_after_waking(site, pc));
        }
        self.task.alternative = None;
        self.reset_boundary();
        Go(pc.next())
    }

    #[cold]
    #[inline(never)]
    fn commit_after_waking(&mut self, site: &Site, pc: Pc) -> Pc {
        if self.store.heap().woken.is_empty() {
            self.task.guard_barrier.take().into_iter().for_each(|barrier| self.cut_to(barrier));
        }
        if self.store.heap().woken.is_empty() { pc.next() } else { self.suspend(site, pc) }
    }

    #[inline(always)]
    fn reset_boundary(&mut self) {
        self.store.heap_mut().boundary = self.task.choice_heap.max(self.store.heap().floor);
    }

    #[inline(always)]
    pub(super) fn cut(&mut self, barrier: Reg, site: &Site, pc: Pc) -> Step {
        let level = self.value(barrier).index().max(BASE);
        if !self.store.heap().woken.is_empty() || self.has_resources_from(level) {
            return Slow(self.cut_and_release(level, site, pc));
        }
        if level < self.task.choices.len() {
            self.drop_choices(level);
        }
        Go(pc.next())
    }

    /// Woken goals run before the cut, and the cleanup handlers that it triggers after it.
    #[inline(never)]
    fn cut_and_release(&mut self, level: usize, site: &Site, pc: Pc) -> Pc {
        if self.store.heap().woken.is_empty() {
            self.disable(self.proxied(level));
            self.cut_to(level);
        }
        if self.store.heap().woken.is_empty() { pc.next() } else { self.suspend(site, pc) }
    }

    #[inline(always)]
    pub(super) fn has_resources_from(&self, level: usize) -> bool {
        self.task.resources.last().is_some_and(|resource| resource.0 >= level)
    }

    /// Leaves `level` choice points.
    #[inline(always)]
    pub(super) fn cut_to(&mut self, level: usize) {
        if level < self.task.choices.len() {
            if self.has_resources_from(level) {
                self.release_from(level);
            }
            self.drop_choices(level);
        }
    }

    #[inline(always)]
    pub(super) fn drop_choices(&mut self, level: usize) {
        self.task.choices.truncate(level);
        let Choice { top, heap, .. } = *self.choice_at(level - 1);
        (self.task.choice_top, self.task.choice_heap) = (top, heap);
        self.reset_boundary();
    }

    #[inline(never)]
    fn release_from(&mut self, level: usize) {
        let mut cleanups = Vec::new();
        while let Some((at, resource)) = self.task.resources.pop_if(|resource| resource.0 >= level)
        {
            match resource {
                Resource::Scan(scan) => {
                    self.world.database.stop_reading(scan.predicate, scan.generation, scan.index);
                }
                Resource::Generator(_) | Resource::Proxy(_) => {}
                Resource::Cleanup => cleanups.push(at),
            }
        }
        if !cleanups.is_empty() {
            self.schedule_cleanups(&cleanups);
        }
    }

    #[inline(never)]
    pub(super) fn release_and_fail(&mut self) -> Pc {
        self.release_from(self.task.choices.len());
        self.backtrack()
    }

    #[inline(never)]
    pub(super) fn soft_cut(&mut self, level: usize) {
        let owns_resource = self.task.resources.binary_search_by_key(&level, |it| it.0).is_ok();
        if level < BASE || owns_resource {
            self.disable_else_branch(level);
        } else if level + 1 == self.task.choices.len() {
            self.drop_choices(level);
        } else if let Some(choice) = self.task.choices.get_mut(level) {
            choice.alternative = self.world.stubs.fail;
        }
    }

    /// The instruction that backtracks.
    #[inline(always)]
    pub(super) fn backtrack(&self) -> Pc {
        self.world.stubs.fail
    }

    /// `None` if it is time to poll.
    #[inline(always)]
    pub(super) fn backtrack_quickly(&mut self) -> Option<Pc> {
        self.store.heap_mut().woken.clear();
        self.task.guard_barrier = None;
        if let Some(alternative) = self.task.alternative.take() {
            self.store.undo_to(self.task.alternative_trail);
            let heap = self.store.heap_mut();
            heap.cells.truncate(heap.boundary);
            self.reset_boundary();
            return Some(alternative);
        }
        self.restore_top_choice();
        self.store.spend_fuel().then(|| self.take_top_choice())
    }

    #[cold]
    #[inline(never)]
    pub(super) fn poll_and_backtrack(&mut self) -> Pc {
        self.look_for_ticks(Work::Caller);
        match self.poll(0) {
            Ok(()) if self.wake_undone() || self.wake_event() => self.backtrack_after_event(),
            Ok(()) => self.pause_or_retry(),
            Err(error) => self.raise(error),
        }
    }

    /// Returns to the state in which the top choice point was made.
    #[inline(always)]
    pub(super) fn restore_top_choice(&mut self) {
        let Choice { frame, continuation, trail, .. } =
            *self.choice_at(self.task.choices.len() - 1);
        (self.task.frame, self.task.continuation) = (frame, continuation);
        self.store.undo_to(trail);
        let heap = self.store.heap_mut();
        heap.cells.truncate(self.task.choice_heap.max(heap.floor));
    }

    /// Pops the top choice point into the registers, and returns its alternative.
    #[inline(always)]
    pub(super) fn take_top_choice(&mut self) -> Pc {
        let level = self.task.choices.len() - 1;
        let Choice { alternative, top, saved, .. } = *self.choice_at(level);
        for at in 0..saved {
            self.set_register(at as Reg, self.saved_at(top - saved + at));
        }
        self.drop_choices(level);
        alternative
    }

    pub(super) fn saved_by(&self, level: usize) -> &[Cell] {
        &self.task.stack[self.task.choices[level].saved_range()]
    }
}
