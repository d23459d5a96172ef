//! The current input and output, of which each thread and each engine has its own.

use std::mem::swap;

use super::{StreamId, Streams};

/// Those of a task that is parked.
pub(crate) struct Selection {
    input: StreamId,
    output: StreamId,
    captures: Vec<[StreamId; 2]>,
}

impl Default for Selection {
    fn default() -> Selection {
        Selection {
            input: StreamId::USER_INPUT,
            output: StreamId::USER_OUTPUT,
            captures: Vec::new(),
        }
    }
}

impl Streams {
    pub(crate) fn selection_for_new_task(&self) -> Selection {
        Selection { input: self.current_input, output: self.current_output, captures: Vec::new() }
    }

    /// A stream that has been closed meanwhile gives way to the standard one.
    #[inline]
    pub(crate) fn swap_selection(&mut self, other: &mut Selection) {
        swap(&mut self.current_input, &mut other.input);
        swap(&mut self.current_output, &mut other.output);
        swap(&mut self.captures, &mut other.captures);
        if self.get(self.current_input).is_none() {
            self.current_input = self.user_input();
        }
        if self.get(self.current_output).is_none() {
            self.current_output = self.user_output();
        }
    }

    pub(crate) fn drop_selection(&mut self, selection: Selection) {
        // Closing fails only for a file.
        selection.captures.into_iter().for_each(|[buffer, _]| _ = self.close(buffer));
    }
}
