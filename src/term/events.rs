//! Whether a timer or a signal waits for its handler. The built-ins keep the handlers.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Store;
use crate::os::clock::Instant;

#[derive(Clone, Copy, Default)]
pub(crate) struct Events {
    pub(crate) next_timer: Option<Instant>,
    /// A bit for each signal that has arrived, while the program handles any.
    pub(crate) signals: Option<&'static AtomicU64>,
}

impl Events {
    #[inline]
    pub(crate) fn are_expected(&self) -> bool {
        self.next_timer.is_some() || self.signals.is_some()
    }
}

impl Store {
    /// Whether a handler should run now. None does behind a shield.
    #[inline]
    pub(crate) fn is_event_due(&self) -> bool {
        let events = &self.budget.events;
        events.are_expected()
            && !self.alarms().is_shielded
            && (events.signals.is_some_and(|it| it.load(Ordering::Relaxed) != 0)
                || events.next_timer.is_some_and(|it| Instant::now() >= it))
    }

    /// Whether the program's own time limit, timer or signal handler may end a wait.
    pub(crate) fn has_timers(&self) -> bool {
        self.alarms().is_timed() || self.budget.events.are_expected()
    }

    /// Whether anything but the user may end a wait for input.
    pub(crate) fn may_end_wait(&self) -> bool {
        let alarms = self.alarms();
        self.budget.deadline.is_some()
            || alarms.is_timed()
            || self.budget.events.are_expected() && !alarms.is_shielded
    }
}
