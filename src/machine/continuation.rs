//! Delimited continuations: `reset/3` and `shift/1`.
//!
//! A captured frame is the term `'$frame'(Point, Slots...)`. Points are numbers in a table that the
//! machine keeps, so a forged term cannot make it run from an arbitrary address.

use hashbrown::HashMap;

use super::run::slot_index;
use super::{Flow, Machine};
use crate::compile::Pc;
use crate::term::{Cell, Result, Terms};

#[derive(Clone, Default)]
pub(super) struct ResumePoints {
    addresses: Vec<Pc>,
    numbers: HashMap<Pc, usize>,
}

impl ResumePoints {
    pub(super) fn addresses(&self) -> impl Iterator<Item = Pc> {
        self.addresses.iter().copied()
    }

    fn number(&mut self, address: Pc) -> usize {
        *self.numbers.entry(address).or_insert_with(|| {
            self.addresses.push(address);
            self.addresses.len() - 1
        })
    }
}

impl Machine {
    pub(crate) fn enter_reset(&mut self, goal: Cell, ball: Cell, continuation: Cell) -> Flow {
        let bags = Cell::count(self.open_bags());
        self.push_frame(
            &[ball, continuation, bags, self.store.alarm_chain()],
            self.world.stubs.exit_reset,
        );
        Flow::Call(goal)
    }

    #[inline(never)]
    pub(super) fn exit_reset(&mut self) -> Pc {
        let unified = self.store.unify(self.slot(1), Cell::count(0));
        self.deallocate();
        self.proceed_if(unified)
    }

    /// Returns from the nearest `reset/3` whose ball matches.
    pub(crate) fn shift(&mut self, ball: Cell) -> Result<Flow> {
        let name = self.store.atoms.intern("$frame");
        let (mut frames, mut terms, mut exits) = (Vec::new(), Vec::new(), Vec::new());
        let (mut frame, mut address) = (self.task.frame, self.task.continuation);
        loop {
            let slot = |m: &Machine, slot: u16| m.task.stack[slot_index(frame, slot)];
            // The solutions that a `findall/3` has collected cannot go into a continuation.
            let leaves_findall = address == self.world.stubs.exit_reset
                && slot(self, 2) != Cell::count(self.open_bags());
            if frame == 0 || address == self.world.stubs.resume || leaves_findall {
                let reset = self.store.atom("reset/3");
                let error = self.store.compound("existence_error", &[reset, ball]);
                return Err(self
                    .store
                    .explained(crate::term::Throw::Error(error), "No matching reset/1 call"));
            }
            if address == self.world.stubs.exit_reset && self.store.can_unify(slot(self, 0), ball) {
                break;
            } else if address == self.world.stubs.exit_catch
                || address == self.world.stubs.exit_cleanup
            {
                exits.push(slot(self, 0));
            } else {
                terms.clear();
                terms.push(Cell::count(self.world.resume_points.number(address)));
                terms.extend(address.site().slots.iter().map(|&it| slot(self, it)));
                frames.push(self.store.structure(name, &terms));
            }
            (frame, address) = self.parent_of(frame);
        }
        // Only now are these catches left: without a `reset/3` they must catch the error.
        exits.into_iter().for_each(|flag| _ = self.store.unify(flag, Cell::NIL));
        self.task.frame = frame;
        let (pattern, result) = (self.slot(0), self.slot(1));
        self.store.restore_alarms(self.slot(3));
        self.deallocate();
        let frames = self.store.list(&frames);
        let goal = self.store.compound("call_continuation", &[frames]);
        Ok((self.store.unify(pattern, ball) && self.store.unify(result, goal)).into())
    }

    /// Rebuilds captured frames, innermost first. Their cuts stay inside the continuation.
    pub(crate) fn call_continuation(&mut self, frames: Cell) -> Result<Flow> {
        for term in self.store.expect_list(frames)?.into_iter().rev() {
            let point =
                self.store.args(term).first().and_then(|&it| self.store.resolve(it).as_small());
            let address =
                point.and_then(|it| self.world.resume_points.addresses.get(it as usize).copied());
            let fits = |it: &Pc| it.site().slots.len() + 1 == self.store.args(term).len();
            let Some(address) = address.filter(fits) else {
                return Err(self.store.expected("continuation", term));
            };
            let site = address.site();
            self.allocate(site.frame.unwrap_or(site.slots.len() as u16));
            for (at, &slot) in site.slots.iter().enumerate() {
                self.set_slot(slot, self.store.arg(term, at + 1));
            }
            site.barriers
                .iter()
                .for_each(|&slot| self.set_slot(slot, Cell::count(self.task.choices.len())));
            self.task.continuation = address;
        }
        Ok(Flow::True)
    }
}
