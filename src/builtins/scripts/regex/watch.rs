//! Lets the engine's limits end a search that backtracks.
//!
//! The crate has no way to be stopped, and its count of steps leaves out what a lookaround scans.
//! It does ask for the text at each step, so the text looks at the limits, and unwinds the search.

use std::cell::Cell;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use fancy_regex::Input;

use crate::term::{Result, Store, Throw};

/// The most bytes that may be scanned between two looks, unless the text is longer than that.
const BYTES_BETWEEN_LOOKS: usize = 1 << 22;

pub(super) struct Watched<'a> {
    text: &'a str,
    store: &'a Store,
    steps_left: Cell<usize>,
    stop: Cell<Option<Throw>>,
}

impl<'a> Watched<'a> {
    pub(super) fn search<T>(
        store: &'a Store,
        text: &'a str,
        run: impl FnOnce(&Watched) -> T,
    ) -> Result<T> {
        let steps_left = steps_between_looks(text).into();
        let watched = Watched { text, store, steps_left, stop: None.into() };
        catch_unwind(AssertUnwindSafe(|| run(&watched)))
            .map_err(|panic| watched.stop.take().unwrap_or_else(|| resume_unwind(panic)))
    }

    #[cold]
    fn look(&self) {
        self.steps_left.set(steps_between_looks(self.text));
        if cfg!(panic = "unwind")
            && let Err(stop) = self.store.check_limits()
        {
            self.stop.set(Some(stop));
            // Unlike a panic, this does not call the host's hook.
            resume_unwind(Box::new(()));
        }
    }
}

/// A step may scan the whole text.
fn steps_between_looks(text: &str) -> usize {
    (BYTES_BETWEEN_LOOKS >> text.len().max(1).ilog2()).clamp(4, 1 << 12)
}

impl Input for Watched<'_> {
    type Match<'t>
        = Range<usize>
    where
        Self: 't;

    #[inline]
    fn as_bytes(&self) -> &[u8] {
        match self.steps_left.get().checked_sub(1) {
            Some(left) => self.steps_left.set(left),
            None => self.look(),
        }
        self.text.as_bytes()
    }

    fn len(&self) -> usize {
        self.text.len()
    }

    fn is_char_boundary(&self, at: usize) -> bool {
        self.text.is_char_boundary(at)
    }

    fn is_ascii(&self) -> bool {
        self.text.is_ascii()
    }

    fn prev_codepoint_ix(&self, at: usize) -> usize {
        self.text.prev_codepoint_ix(at)
    }

    fn advance_position(&self, at: usize) -> usize {
        self.text.advance_position(at)
    }

    fn make_match(&self, start: usize, end: usize) -> Range<usize> {
        start..end
    }
}
