//! The process's standard output and standard error, as the engine's streams write to them.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};

/// Only on a terminal, and never with `NO_COLOR`.
pub(super) fn wants_colour(stream: &(impl RawStream + IsTerminal)) -> bool {
    IsTerminal::is_terminal(stream) && AutoStream::choice(stream) != ColorChoice::Never
}

/// What the rest of the command needs to know about the output.
#[derive(Default)]
pub(super) struct OutputState {
    closed: AtomicBool,
    /// On a terminal, what stands on the cursor's line.
    open_line: Mutex<Vec<u8>>,
}

impl OutputState {
    /// Whether the reader of a pipe has gone.
    pub(super) fn is_closed(&self) -> bool {
        self.closed.load(Ordering::Relaxed)
    }

    /// A program's own prompt, for the line editor to draw again.
    pub(super) fn take_open_line(&self) -> String {
        let mut line = self.open_line.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(&std::mem::take(&mut *line)).into_owned()
    }

    fn note(&self, written: &[u8]) {
        let mut line = self.open_line.lock().unwrap_or_else(PoisonError::into_inner);
        let start = written.iter().rposition(|byte| matches!(byte, b'\n' | b'\r'));
        if start.is_some() || line.len() > LONGEST_PROMPT {
            line.clear();
        }
        line.extend_from_slice(&written[start.map_or(0, |at| at + 1)..]);
    }
}

const LONGEST_PROMPT: usize = 1 << 12;

/// A closed pipe interrupts the program, which no `catch/3` can ignore, instead of raising an error.
pub(super) struct Output<W> {
    writer: W,
    is_terminal: bool,
    state: Arc<OutputState>,
    interrupt: Arc<AtomicBool>,
}

impl<W: IsTerminal> Output<W> {
    pub(super) fn new(writer: W, state: &Arc<OutputState>, interrupt: &Arc<AtomicBool>) -> Self {
        let is_terminal = writer.is_terminal();
        Output { writer, is_terminal, state: state.clone(), interrupt: interrupt.clone() }
    }

    fn unless_closed<T>(&self, result: io::Result<T>, instead: T) -> io::Result<T> {
        match result {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.state.closed.store(true, Ordering::Relaxed);
                self.interrupt.store(true, Ordering::Relaxed);
                Ok(instead)
            }
            other => other,
        }
    }
}

impl<W: Write + IsTerminal> Write for Output<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let result = self.writer.write(bytes);
        if self.is_terminal
            && let Ok(count) = result
        {
            self.state.note(&bytes[..count]);
        }
        self.unless_closed(result, bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        let result = self.writer.flush();
        self.unless_closed(result, ())
    }
}
