//! When buffered output is written so that its reader sees it promptly.
//!
//! The first lines of each short period go out one by one, and the rest in blocks. So a log is as
//! good as line-buffered, and a flood costs a few more system calls a period.

use std::time::Duration;

use crate::os::clock::Instant;

const PERIOD: Duration = Duration::from_millis(50);
const LINES_A_PERIOD: u32 = 16;
/// A run that lasts this long may have cleanup handlers to lose, and can afford to guard them.
const POLLS_UNGUARDED: u32 = 64;

pub(super) struct Pace {
    lines_left: u32,
    period_ends: Option<Instant>,
    polls_left: u32,
    /// Called once whole lines are held back, or the run is no longer a short one.
    guard_exit: fn(),
}

impl Pace {
    pub(super) fn new(guard_exit: fn()) -> Pace {
        Pace {
            lines_left: LINES_A_PERIOD,
            period_ends: None,
            polls_left: POLLS_UNGUARDED,
            guard_exit,
        }
    }

    #[inline]
    pub(super) fn lets_line_out(&mut self) -> bool {
        if self.lines_left == 0 {
            return false;
        }
        self.lines_left -= 1;
        if self.lines_left == 0 {
            (self.guard_exit)();
        }
        true
    }

    /// Whether it is time to flush. It reads the clock only if something has been written.
    #[inline]
    pub(super) fn starts_period(&mut self, holds_text: bool) -> bool {
        if self.polls_left > 0 {
            self.polls_left -= 1;
            if self.polls_left == 0 {
                (self.guard_exit)();
            }
        }
        if !holds_text && self.lines_left == LINES_A_PERIOD {
            return false;
        }
        let now = Instant::now();
        if now < *self.period_ends.get_or_insert(now + PERIOD) {
            return false;
        }
        (self.lines_left, self.period_ends) = (LINES_A_PERIOD, None);
        true
    }
}
