//! How long the host lets a query run before it is paused.

use std::task::Waker;

use super::Store;
use crate::os::clock::Instant;

/// A slice of time ends within this many calls of its moment.
const CALLS_BETWEEN_LOOKS: u64 = 512;

#[derive(Clone)]
pub(crate) struct Slice {
    /// The count of inferences beyond which no call is made.
    pub(crate) last_inference: u64,
    pub(crate) end: Option<Instant>,
    /// For the futures of host predicates.
    pub(crate) waker: Option<Waker>,
    /// Why the program has given up the rest of the slice.
    pub(crate) wait: Option<Wait>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Wait {
    /// There is nothing to do until then, and the time counts against the limit.
    Sleep(Instant),
    /// For a host's future, and until then if something else may end the wait.
    Future(Option<Instant>),
}

impl Slice {
    /// How many calls may be made before the next look at it.
    pub(super) fn calls_left(&self, inferences: u64) -> u64 {
        let left = self.last_inference.saturating_sub(inferences);
        if self.end.is_some() { left.min(CALLS_BETWEEN_LOOKS) } else { left }
    }
}

impl Store {
    /// For a built-in that would block: has the machine pause at its next poll, after which the
    /// built-in must be called again. Returns false if it should block after all.
    pub(crate) fn give_up_slice(&mut self, wait: Wait) -> bool {
        let Some(slice) = &mut self.budget.slice else { return false };
        let is_short = matches!((wait, slice.end), (Wait::Sleep(until), Some(end)) if until <= end);
        if is_short && slice.waker.is_none() {
            return false;
        }
        slice.wait = Some(wait);
        self.request_attention();
        true
    }

    /// Native code has fewer returns, so only a call or a retry ends a slice of inferences.
    #[inline]
    pub(crate) fn is_slice_over(&self, is_return: bool) -> bool {
        self.budget.slice.as_ref().is_some_and(|slice| {
            slice.wait.is_some()
                || !is_return && self.inferences() > slice.last_inference
                || slice.end.is_some_and(|end| Instant::now() >= end)
        })
    }
}
