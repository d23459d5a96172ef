//! Ending the run when the host's slice is over, in such a way that it can go on.
//!
//! Nothing runs while the machine is paused, so no cell moves and no code is freed.

use super::{Machine, Outcome};
use crate::compile::Pc;
use crate::os::clock::Instant;
use crate::term::Cell;

#[derive(Clone, Copy)]
pub(super) struct Pause {
    /// `None` to take the top choice point, which until then still owns its resource.
    next: Option<Pc>,
    /// When it began, if a program's own time limit must not count it.
    began: Option<Instant>,
}

impl Machine {
    /// Where to go after a poll at a call or a return.
    #[inline]
    pub(super) fn pause_or_go(&mut self, next: Pc, is_return: bool) -> Pc {
        if self.store.is_slice_over(is_return) { self.pause(Some(next)) } else { next }
    }

    /// The same, on backtracking.
    #[inline]
    pub(super) fn pause_or_retry(&mut self) -> Pc {
        if self.store.is_slice_over(false) { self.pause(None) } else { self.take_top_choice() }
    }

    #[cold]
    fn pause(&mut self, next: Option<Pc>) -> Pc {
        let wait = self.store.budget.slice.as_mut().and_then(|slice| slice.wait.take());
        if wait.is_some() {
            // How often a waiting built-in is called again is up to the host.
            self.store.uncount_inference();
        }
        let has_alarms = wait.is_none() && self.store.alarm_chain() != Cell::NIL;
        self.task.pause = Some(Pause { next, began: has_alarms.then(Instant::now) });
        self.task.outcome = Some(Outcome::Paused(wait));
        self.world.stubs.leave
    }

    /// Where a paused run goes on.
    pub(super) fn unpause(&mut self) -> Option<Pc> {
        let Pause { next, began } = self.task.pause.take()?;
        began.into_iter().for_each(|it| self.store.postpone_alarms(it.elapsed()));
        self.fill_tank();
        Some(next.unwrap_or_else(|| self.take_top_choice()))
    }

    /// Before a paused query is cut. A setup or a cleanup gets the time to end that an interrupt
    /// would give it.
    pub(super) fn abandon_pause(&mut self) {
        // Only an interrupt leads back from a thread or an engine.
        if (self.store.is_shielded() || !self.is_root_running())
            && let Some(next) = self.unpause()
        {
            self.store.interrupt_now();
            self.store.request_attention();
            self.run(next);
            self.store.forget_interrupt();
        }
        (self.task.pause, self.task.alternative, self.task.guard_barrier) = (None, None, None);
    }
}
