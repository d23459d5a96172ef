//! The process's standard output and standard error, as the engine's streams write to them.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};

#[cfg(unix)]
use super::signals;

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
    /// Whether the reader of standard output has gone.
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

/// Standard output. A closed pipe interrupts the program, which no `catch/3` can ignore, instead of
/// raising an error.
pub(super) struct Output {
    is_terminal: bool,
    state: Arc<OutputState>,
    interrupt: Arc<AtomicBool>,
}

impl Output {
    pub(super) fn new(state: &Arc<OutputState>, interrupt: &Arc<AtomicBool>) -> Output {
        let is_terminal = io::stdout().is_terminal();
        Output { is_terminal, state: state.clone(), interrupt: interrupt.clone() }
    }

    /// Goes past the standard library's buffer, so that a reader who has stopped reading cannot
    /// keep a signal from ending the run in order.
    #[cfg(unix)]
    fn send(&self, mut bytes: &[u8]) -> io::Result<usize> {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        /// What a pipe that is ready takes without a wait.
        const PIPE_BUF: usize = 512;
        let stdout = io::stdout();
        let patience = Timespec::try_from(signals::PATIENCE).ok();
        let mut waits = signals::is_guarding() && !self.is_terminal;
        loop {
            let is_ending = signals::is_ending();
            if waits && poll(&mut [PollFd::new(&stdout, PollFlags::OUT)], patience.as_ref())? == 0 {
                if is_ending {
                    return Err(io::ErrorKind::BrokenPipe.into());
                }
                continue;
            }
            if signals::is_ending() {
                bytes = &bytes[..bytes.len().min(PIPE_BUF)];
            }
            match rustix::io::write(&stdout, bytes) {
                // The parent has made it non-blocking.
                Err(rustix::io::Errno::AGAIN) => waits = true,
                outcome => return Ok(outcome?),
            }
        }
    }

    #[cfg(not(unix))]
    fn send(&self, bytes: &[u8]) -> io::Result<usize> {
        let mut stdout = io::stdout().lock();
        stdout.write_all(bytes).and_then(|()| stdout.flush()).map(|()| bytes.len())
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.state.is_closed() {
            return Ok(bytes.len());
        }
        match self.send(bytes) {
            Ok(count) if self.is_terminal => {
                self.state.note(&bytes[..count]);
                Ok(count)
            }
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.state.closed.store(true, Ordering::Relaxed);
                self.interrupt.store(true, Ordering::Relaxed);
                Ok(bytes.len())
            }
            other => other,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Standard error. Once nobody reads it, messages are dropped and the work goes on.
pub(super) struct ErrorOutput {
    /// Only on a terminal.
    state: Option<Arc<OutputState>>,
}

impl ErrorOutput {
    pub(super) fn new(state: &Arc<OutputState>) -> ErrorOutput {
        ErrorOutput { state: io::stderr().is_terminal().then(|| state.clone()) }
    }
}

impl Write for ErrorOutput {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match io::stderr().write(bytes) {
            Ok(count) => {
                self.state.iter().for_each(|state| state.note(&bytes[..count]));
                Ok(count)
            }
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(bytes.len()),
            failure => failure,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
