//! Whether a timer or a signal waits for its handler. The built-ins keep the handlers.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Store;
use crate::os::clock::Instant;

#[derive(Clone, Copy, Default)]
pub(crate) struct Events {
    pub(crate) next_timer: Option<Instant>,
    /// A bit for each signal that has arrived, while the program handles any.
    pub(crate) signals: Option<&'static AtomicU64>,
    /// Whether another thread has sent this one a goal.
    pub(crate) has_signal: bool,
    /// When a running engine must let its client see to something.
    pub(crate) client: Option<Due>,
}

/// When a task that does not run has a limit, a timer or a signal to see to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Due {
    pub(crate) at: Option<Instant>,
    /// Of the thread's own.
    pub(crate) inferences: Option<u64>,
    pub(crate) signals: Option<&'static AtomicU64>,
}

impl Due {
    pub(crate) fn is_possible(&self) -> bool {
        self.at.is_some() || self.inferences.is_some() || self.signals.is_some()
    }

    pub(crate) fn has_signal(&self) -> bool {
        self.signals.is_some_and(|it| it.load(Ordering::Relaxed) != 0)
    }
}

impl Events {
    #[inline]
    pub(crate) fn are_expected(&self) -> bool {
        self.next_timer.is_some()
            || self.signals.is_some()
            || self.has_signal
            || self.client.is_some()
    }
}

impl Store {
    /// For the running task. Behind a shield, only the limits that were set there count.
    #[inline]
    pub(crate) fn due(&self) -> Due {
        let (alarms, events) = (self.alarms(), &self.budget.events);
        let (client, (alarm, inferences)) =
            (events.client.unwrap_or_default(), self.moments_of(alarms));
        if alarms.is_shielded {
            return Due { at: alarm, inferences, signals: None };
        }
        Due {
            at: [alarm, events.next_timer, client.at].into_iter().flatten().min(),
            inferences: inferences.into_iter().chain(client.inferences).min(),
            signals: events.signals.or(client.signals),
        }
    }

    /// Whether the running engine's client has something to see to.
    pub(crate) fn is_client_due(&self) -> bool {
        self.budget.events.client.is_some_and(|due| {
            due.has_signal()
                || due.inferences.is_some_and(|it| self.own_inferences() > it)
                || due.at.is_some_and(|it| Instant::now() >= it)
        })
    }

    /// Whether a handler should run now. None does behind a shield.
    #[inline]
    pub(crate) fn is_event_due(&self) -> bool {
        let events = &self.budget.events;
        events.are_expected()
            && !self.alarms().is_shielded
            && (events.signals.is_some_and(|it| it.load(Ordering::Relaxed) != 0)
                || events.next_timer.is_some_and(|it| Instant::now() >= it)
                || events.has_signal
                || self.is_client_due())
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
