//! The writing side of a stream: a buffer, and where its bytes go.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use super::meter::Charge;
use super::options::{Newline, Options};
use super::pace::Pace;
use super::pipe::Pipe;
use super::{Encoding, Position};

const BUFFER_SIZE: usize = 1 << 15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Buffering {
    Full,
    Line,
    None,
}

pub(super) enum Sink {
    File(File),
    Pipe(Pipe),
    /// A writer that forks share.
    Shared(Arc<Mutex<Box<dyn Write + Send>>>),
    /// The buffer itself.
    Memory,
    Null,
}

impl Sink {
    pub(super) fn shared(writer: Box<dyn Write + Send>) -> Sink {
        Sink::Shared(Arc::new(Mutex::new(writer)))
    }

    pub(super) fn fork(&self) -> Sink {
        match self {
            Sink::Shared(writer) => Sink::Shared(writer.clone()),
            Sink::Memory => Sink::Memory,
            Sink::File(_) | Sink::Pipe(_) | Sink::Null => Sink::Null,
        }
    }
}

pub(super) struct Output {
    sink: Sink,
    pub(super) buffering: Buffering,
    pub(super) encoding: Encoding,
    pub(super) newline: Newline,
    pub(super) position: Position,
    /// Only the command's standard output has one.
    pub(super) pace: Option<Pace>,
    buffer: Vec<u8>,
    charge: Charge,
}

impl Output {
    pub(super) fn new(sink: Sink, buffering: Buffering, charge: Charge) -> Output {
        Output {
            sink,
            buffering,
            encoding: Encoding::Utf8,
            newline: Newline::Posix,
            position: Position::default(),
            pace: None,
            buffer: Vec::new(),
            charge,
        }
    }

    pub(super) fn start_file(&mut self, offset: u64, options: &Options) {
        self.encoding = options.effective_encoding();
        if options.newline == Newline::Dos {
            self.newline = Newline::Dos;
        }
        if options.bom == Some(true) && offset == 0 && self.encoding.is_unicode() {
            // Each of these has a code for it.
            let _ = self.encoding.encode("\u{FEFF}", &mut self.buffer);
        }
        self.position.bytes = offset as usize + self.buffer.len();
    }

    pub(super) fn sink(&self) -> &Sink {
        &self.sink
    }

    #[inline]
    pub(super) fn write_str(&mut self, text: &str) -> io::Result<()> {
        let (length, line) = (self.buffer.len(), self.position.line);
        if self.newline == Newline::Dos {
            self.encoding.encode(&text.replace('\n', "\r\n"), &mut self.buffer)?;
        } else {
            self.encoding.encode(text, &mut self.buffer)?;
        }
        self.position.bytes += self.buffer.len() - length;
        self.position.pass_written(text);
        self.after_writing(self.position.line != line)
    }

    pub(super) fn write_byte(&mut self, byte: u8) -> io::Result<()> {
        self.buffer.push(byte);
        self.position.pass_read(byte.into(), 1);
        self.after_writing(byte == b'\n')
    }

    #[inline]
    fn after_writing(&mut self, ended_line: bool) -> io::Result<()> {
        self.charge.set(self.buffer.len());
        let due = match self.buffering {
            Buffering::Full => ended_line && self.pace.as_mut().is_some_and(Pace::lets_line_out),
            Buffering::Line => ended_line,
            Buffering::None => true,
        };
        if due || self.buffer.len() >= BUFFER_SIZE { self.flush_or_discard() } else { Ok(()) }
    }

    /// What cannot be written stays in the buffer, so the next flush reports it.
    #[inline]
    pub(super) fn flush_overdue(&mut self) {
        let holds_text = !self.buffer.is_empty();
        if self.pace.as_mut().is_some_and(|pace| pace.starts_period(holds_text)) {
            let _ = self.flush();
        }
    }

    /// What cannot be written stays in the buffer.
    pub(super) fn flush(&mut self) -> io::Result<()> {
        if self.buffer.is_empty() {
            return Ok(());
        }
        match &mut self.sink {
            Sink::Memory => return Ok(()),
            Sink::Null => self.buffer.clear(),
            Sink::File(file) => drain_into(file, &mut self.buffer)?,
            Sink::Pipe(pipe) => drain_into(pipe, &mut self.buffer)?,
            Sink::Shared(writer) => {
                let mut writer = writer.lock().unwrap_or_else(PoisonError::into_inner);
                drain_into(&mut *writer, &mut self.buffer)?;
            }
        }
        self.buffer.shrink_to(2 * BUFFER_SIZE);
        self.charge.set(0);
        Ok(())
    }

    /// Whether the error only means that a pipe is full for now.
    pub(super) fn is_stalled(&self, error: &io::Error) -> bool {
        matches!(self.sink, Sink::Pipe(_)) && error.kind() == io::ErrorKind::WouldBlock
    }

    #[inline]
    pub(super) fn is_flushed(&self) -> bool {
        self.buffer.is_empty()
    }

    pub(super) fn flush_or_discard(&mut self) -> io::Result<()> {
        self.flush().inspect_err(|error| {
            if !self.is_stalled(error) {
                self.buffer = Vec::new();
                self.charge.set(0);
            }
        })
    }

    /// Empties a stream that writes to memory.
    pub(super) fn take_text(&mut self) -> String {
        if !matches!(self.sink, Sink::Memory) {
            return String::new();
        }
        let bytes = std::mem::take(&mut self.buffer);
        self.charge.set(0);
        match self.encoding.codec() {
            Some(codec) => codec.decode_without_bom_handling(&bytes).0.into_owned(),
            None => encoding_rs::mem::decode_latin1(&bytes).into_owned(),
        }
    }

    pub(super) fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(target)
    }

    /// Makes the file end at the current position.
    pub(super) fn truncate(&mut self) -> io::Result<()> {
        let length = self.position.bytes as u64;
        self.file()?.set_len(length)
    }

    fn file(&mut self) -> io::Result<&mut File> {
        self.flush()?;
        match &mut self.sink {
            Sink::File(file) => Ok(file),
            _ => Err(io::ErrorKind::NotSeekable.into()),
        }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // Whoever wants to hear of a failure has flushed already.
        let _ = self.flush();
    }
}

/// Unlike `write_all`, leaves in `bytes` exactly those that were not written.
fn drain_into(writer: &mut dyn Write, bytes: &mut Vec<u8>) -> io::Result<()> {
    let mut written = 0;
    let outcome = loop {
        if written == bytes.len() {
            break writer.flush();
        }
        match writer.write(&bytes[written..]) {
            Ok(0) => break Err(io::ErrorKind::WriteZero.into()),
            Ok(count) => written += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => break Err(error),
        }
    };
    bytes.drain(..written);
    outcome
}
