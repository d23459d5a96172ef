//! A place in a stream.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    /// From 1.
    pub(crate) line: usize,
    /// From 0. On input it counts characters; on output a tab moves to the next multiple of 8.
    pub(crate) column: usize,
    pub(crate) chars: usize,
    pub(crate) bytes: usize,
}

impl Default for Position {
    fn default() -> Position {
        Position { line: 1, column: 0, chars: 0, bytes: 0 }
    }
}

impl Position {
    /// Moves past text that was written, as a terminal's cursor would. Leaves `bytes` alone.
    #[inline]
    pub(crate) fn pass_written(&mut self, mut text: &str) {
        if text.len() > 64
            && let Some(last) = text.rfind('\n')
        {
            *self = Position { bytes: self.bytes, ..self.after(&text[..=last]) };
            text = &text[last + 1..];
        }
        for byte in text.bytes() {
            match byte {
                0x80..0xC0 => continue,
                b' '.. => self.column += 1,
                b'\n' => (self.line, self.column) = (self.line + 1, 0),
                b'\r' => self.column = 0,
                b'\t' => self.column = (self.column | 7) + 1,
                0x08 => self.column = self.column.saturating_sub(1),
                _ => self.column += 1,
            }
            self.chars += 1;
        }
    }

    /// The place after some text that was read from here, counting its bytes as UTF-8.
    pub(crate) fn after(mut self, text: &str) -> Position {
        let last_line = text.rfind('\n').map_or(0, |at| at + 1);
        if last_line > 0 {
            self.line += text.bytes().filter(|&byte| byte == b'\n').count();
            self.column = 0;
        }
        self.column += text[last_line..].chars().count();
        self.chars += text.chars().count();
        self.bytes += text.len();
        self
    }

    /// Moves past a character that was read from `width` bytes.
    #[inline]
    pub(super) fn pass_read(&mut self, character: char, width: usize) {
        self.chars += 1;
        self.bytes += width;
        if character == '\n' {
            (self.line, self.column) = (self.line + 1, 0);
        } else {
            self.column += 1;
        }
    }
}
