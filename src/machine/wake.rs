//! Suspending a clause to run woken goals: the hooks of attributed variables, and cleanup
//! handlers whose goal was cut.

use super::Machine;
use super::run::slot_index;
use crate::compile::{Pc, Site};
use crate::term::{Cell, Terms, known};

impl Machine {
    /// The woken goals, as a list of `Attributes-Value` and `[]-Goal`.
    pub(super) fn take_woken(&mut self) -> Cell {
        let woken = std::mem::take(&mut self.store.heap_mut().woken);
        let pairs: Vec<Cell> =
            woken.iter().map(|&[key, value]| self.store.pair(key, value)).collect();
        self.store.list(&pairs)
    }

    /// Runs the woken goals, then the instruction at `pc` again.
    #[cold]
    #[inline(never)]
    pub(super) fn suspend(&mut self, site: &Site, pc: Pc) -> Pc {
        let values: Vec<Cell> = site.registers.iter().map(|&it| self.register(it)).collect();
        let values = self.store.list(&values);
        let barrier =
            self.task.guard_barrier.take().or(site.guarded.then_some(self.task.choices.len()));
        if site.frame.is_some() {
            self.task.continuation = pc.next();
        }
        if self.task.alternative.is_some() {
            let saved = site.alternative.iter().max().map_or(0, |&last| last + 1);
            for dead in (0..saved).filter(|it| !site.alternative.contains(it)) {
                self.set_register(dead, Cell::NIL);
            }
            self.neck(saved.into());
        }
        let barrier = barrier.map_or(known::FALSE.cell(), Cell::count);
        self.push_frame(&[values, barrier, pc.to_cell()], self.world.stubs.resume);
        let woken = self.take_woken();
        self.call_hook(self.world.hooks.wake, &[woken])
    }

    /// The instruction at which the clause under a `Resume` frame was suspended.
    pub(super) fn suspended_at(&self, frame: usize) -> Pc {
        // SAFETY: `suspend` put it there.
        unsafe { Pc::from_cell(self.stack_at(slot_index(frame, 2))) }
    }

    #[inline(never)]
    pub(super) fn resume(&mut self) -> Pc {
        let (mut values, pc) = (self.slot(0), self.suspended_at(self.task.frame));
        self.task.guard_barrier = self.slot(1).as_small().map(|it| it as usize);
        for &register in &pc.next().site().registers {
            self.set_register(register, self.store.arg(values, 0));
            values = self.store.arg(values, 1);
        }
        self.deallocate();
        pc
    }
}
