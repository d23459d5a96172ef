//! The text that `format/2` is making, and its column stops.

use crate::stream::Position;

pub(super) struct Page {
    pub(super) text: String,
    /// Where `text[..measured]` ends. Most templates never ask.
    position: Position,
    measured: usize,
    last_stop: usize,
    /// The offset and the character of each `~t` since the last stop.
    fills: Vec<(usize, char)>,
}

impl Page {
    pub(super) fn new(column: usize, template_length: usize) -> Page {
        Page {
            text: String::with_capacity(template_length + 48),
            position: Position { column, ..Position::default() },
            measured: 0,
            last_stop: 0,
            fills: Vec::new(),
        }
    }

    pub(super) fn column(&mut self) -> usize {
        self.position.pass_written(&self.text[self.measured..]);
        self.measured = self.text.len();
        self.position.column
    }

    pub(super) fn last_stop(&self) -> usize {
        self.last_stop
    }

    pub(super) fn fill(&mut self, character: char) {
        self.fills.push((self.text.len(), character));
    }

    /// Pads the text since the last stop out to `stop`. Text that is past it moves the later stops too.
    pub(super) fn stop_at(&mut self, stop: usize) {
        let padding = stop.saturating_sub(self.column());
        if self.fills.is_empty() {
            self.fill(' ');
        }
        let (count, start) = (self.fills.len(), self.fills[0].0);
        let cell = self.text.split_off(start);
        let mut copied = 0;
        for (index, (offset, character)) in self.fills.drain(..).enumerate() {
            // What does not divide evenly is handed out from the middle fill rightwards.
            let turn = (index + count - count / 2) % count;
            let share = padding / count + usize::from(turn < padding % count);
            self.text.push_str(&cell[copied..offset - start]);
            self.text.extend(std::iter::repeat_n(character, share));
            copied = offset - start;
        }
        self.text.push_str(&cell[copied..]);
        (self.measured, self.position.column, self.last_stop) = (self.text.len(), stop, stop);
    }

    pub(super) fn finish(self) -> String {
        self.text
    }
}
