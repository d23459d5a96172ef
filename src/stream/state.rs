//! One open stream: its properties, and its reading or writing side.
//!
//! An output stream reads as empty, and writing to an input stream is an error.

use std::io::{self, SeekFrom};
use std::path::PathBuf;

use super::input::Input;
use super::options::{EofAction, Mode, Newline};
use super::output::{Output, Sink};
use super::source::Source;
use super::{Buffering, Encoding, Position, StreamError};
use crate::os::children::Connection;

enum Side {
    Input(Box<Input>),
    Output(Output),
}

pub(crate) struct Stream {
    side: Side,
    pub(super) aliases: Vec<String>,
    pub(crate) mode: Mode,
    pub(crate) binary: bool,
    pub(crate) eof_action: EofAction,
    pub(crate) repositionable: bool,
    pub(crate) terminal: bool,
    pub(crate) file_name: Option<PathBuf>,
    past_end: bool,
}

impl Stream {
    pub(super) fn reading(input: Input) -> Stream {
        Stream::new(Side::Input(Box::new(input)), Mode::Read)
    }

    pub(super) fn writing(output: Output, mode: Mode) -> Stream {
        Stream::new(Side::Output(output), mode)
    }

    fn new(side: Side, mode: Mode) -> Stream {
        Stream {
            side,
            aliases: Vec::new(),
            mode,
            binary: false,
            eof_action: EofAction::EofCode,
            repositionable: false,
            terminal: false,
            file_name: None,
            past_end: false,
        }
    }

    #[inline]
    fn input(&self) -> Option<&Input> {
        if let Side::Input(input) = &self.side { Some(input) } else { None }
    }

    #[inline]
    fn input_mut(&mut self) -> Option<&mut Input> {
        if let Side::Input(input) = &mut self.side { Some(input) } else { None }
    }

    pub(super) fn output(&self) -> Option<&Output> {
        if let Side::Output(output) = &self.side { Some(output) } else { None }
    }

    #[inline]
    pub(super) fn output_mut(&mut self) -> io::Result<&mut Output> {
        match &mut self.side {
            Side::Output(output) => Ok(output),
            Side::Input(_) => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    #[inline]
    pub(crate) fn is_input(&self) -> bool {
        self.mode == Mode::Read
    }

    /// The text that has been decoded and not yet read.
    #[inline]
    pub(crate) fn buffered(&self) -> &str {
        self.input().map_or("", Input::buffered)
    }

    /// Adds to the buffered text; `false` at the end. A file's buffer grows geometrically.
    /// An I/O error of the kind `Interrupted` means that nothing has come yet.
    pub(crate) fn fill(&mut self) -> Result<bool, StreamError> {
        self.input_mut().map_or(Ok(false), Input::fill)
    }

    /// Reads the first `length` bytes of the buffered text.
    #[inline]
    pub(crate) fn consume(&mut self, length: usize) {
        if let Some(input) = self.input_mut() {
            input.consume(length);
        }
    }

    /// Like `consume`, and gives the text with each CRLF as the source has it.
    pub(crate) fn take_verbatim(&mut self, mut length: usize) -> String {
        let mut text = String::with_capacity(length);
        while length > 0 {
            text.extend(self.input().is_some_and(Input::is_at_crlf).then_some('\r'));
            let rest = &self.buffered()[..length];
            let line = rest.bytes().skip(1).position(|it| it == b'\n').map_or(length, |it| it + 1);
            text.push_str(&rest[..line]);
            self.consume(line);
            length -= line;
        }
        text
    }

    #[inline]
    pub(crate) fn buffered_bytes(&self) -> &[u8] {
        self.input().map_or(&[], Input::buffered_bytes)
    }

    /// Like `fill`, without decoding.
    pub(crate) fn fill_bytes(&mut self) -> Result<bool, StreamError> {
        Ok(self.input_mut().map_or(Ok(false), Input::fill_bytes)?)
    }

    #[inline]
    pub(crate) fn consume_byte(&mut self) {
        if let Some(input) = self.input_mut() {
            input.consume_byte();
        }
    }

    /// Whether filling may have to wait for a person or another process.
    pub(crate) fn may_block(&self) -> bool {
        self.input().is_some_and(|input| input.may_block() && !input.exhausted)
    }

    pub(crate) fn would_block(&self) -> bool {
        self.may_block() && self.input().is_some_and(|input| input.would_block())
    }

    /// Records that the end has been read, as `end_of_file` or -1.
    pub(crate) fn pass_end(&mut self) {
        if self.eof_action != EofAction::Reset {
            self.past_end = true;
        } else if let Some(input) = self.input_mut() {
            input.exhausted = false;
        }
    }

    #[inline]
    pub(crate) fn is_past_end(&self) -> bool {
        self.past_end
    }

    #[inline]
    pub(crate) fn write_str(&mut self, text: &str) -> io::Result<()> {
        self.output_mut()?.write_str(text)
    }

    pub(crate) fn write_byte(&mut self, byte: u8) -> io::Result<()> {
        self.output_mut()?.write_byte(byte)
    }

    pub(crate) fn flush(&mut self) -> io::Result<()> {
        self.output_mut().map_or(Ok(()), Output::flush)
    }

    /// Whether the error only means that a pipe is full for now. Nothing has been lost.
    pub(crate) fn is_stalled(&self, error: &io::Error) -> bool {
        self.output().is_some_and(|it| it.is_stalled(error))
    }

    /// The file or pipe itself, for another process to go on with.
    pub(crate) fn connection(&mut self) -> io::Result<Connection> {
        if self.is_input() && self.repositionable {
            self.set_position(self.position())?;
        }
        match (self.input().map(|it| &it.source), self.output().map(Output::sink)) {
            (Some(Source::File(file) | Source::Device(file)), _) | (_, Some(Sink::File(file))) => {
                file.try_clone().map(Connection::File)
            }
            (_, Some(Sink::Pipe(pipe))) => pipe.0.try_clone().map(Connection::Writer),
            _ => Err(io::ErrorKind::Unsupported.into()),
        }
    }

    pub(super) fn flush_or_discard(&mut self) -> io::Result<()> {
        self.output_mut().map_or(Ok(()), Output::flush_or_discard)
    }

    /// Whether what is written stays in memory.
    pub(crate) fn keeps_output(&self) -> bool {
        self.output().is_some_and(|output| matches!(output.sink(), Sink::Memory))
    }

    /// Empties a stream that writes to memory.
    pub(crate) fn take_text(&mut self) -> String {
        self.output_mut().map(Output::take_text).unwrap_or_default()
    }

    /// Makes an output file end at the current position.
    pub(crate) fn truncate(&mut self) -> io::Result<()> {
        self.output_mut()?.truncate()
    }

    pub(crate) fn buffering(&self) -> Option<Buffering> {
        self.output().map(|output| output.buffering)
    }

    pub(crate) fn set_buffering(&mut self, buffering: Buffering) {
        if let Ok(output) = self.output_mut() {
            output.buffering = buffering;
        }
    }

    /// Whether the input began with a byte order mark, once some of it has been decoded.
    pub(crate) fn bom(&self) -> Option<bool> {
        self.input()?.bom
    }

    /// Settles `bom`, if the buffered bytes are enough for that.
    pub(crate) fn decode_bom(&mut self) {
        if let Some(input) = self.input_mut().filter(|input| input.bom.is_none()) {
            input.decode();
        }
    }

    /// Has a byte order mark looked for at the present place.
    pub(crate) fn expect_bom(&mut self) {
        if let Some(input) = self.input_mut() {
            input.bom = None;
            input.forget_text();
        }
    }

    pub(crate) fn encoding(&self) -> Encoding {
        match &self.side {
            Side::Input(input) => input.encoding,
            Side::Output(output) => output.encoding,
        }
    }

    /// Takes effect from the next character that is read or written.
    pub(crate) fn set_encoding(&mut self, encoding: Encoding) {
        match &mut self.side {
            Side::Input(input) => {
                input.encoding = encoding;
                if encoding.codec().is_none() {
                    input.bom.get_or_insert(false);
                }
                input.forget_text();
            }
            Side::Output(output) => output.encoding = encoding,
        }
    }

    pub(crate) fn newline(&self) -> Newline {
        match &self.side {
            Side::Input(input) => input.newline,
            Side::Output(output) => output.newline,
        }
    }

    pub(crate) fn set_newline(&mut self, newline: Newline) {
        match &mut self.side {
            Side::Input(input) => {
                input.newline = newline;
                input.forget_text();
            }
            Side::Output(output) => output.newline = newline,
        }
    }

    #[inline]
    pub(crate) fn position(&self) -> Position {
        match &self.side {
            Side::Input(input) => input.position,
            Side::Output(output) => output.position,
        }
    }

    fn position_mut(&mut self) -> &mut Position {
        match &mut self.side {
            Side::Input(input) => &mut input.position,
            Side::Output(output) => &mut output.position,
        }
    }

    pub(crate) fn set_column(&mut self, column: usize) {
        self.position_mut().column = column;
    }

    /// Counts lines and characters afresh from here.
    pub(crate) fn restart_counts(&mut self) {
        *self.position_mut() = Position { bytes: self.position().bytes, ..Position::default() };
    }

    pub(crate) fn set_position(&mut self, position: Position) -> io::Result<()> {
        self.seek(SeekFrom::Start(position.bytes as u64))?;
        *self.position_mut() = position;
        Ok(())
    }

    /// Moves to a byte. Lines are then counted from there.
    pub(crate) fn seek(&mut self, target: SeekFrom) -> io::Result<usize> {
        let target = match target {
            SeekFrom::Current(0) => return Ok(self.position().bytes),
            SeekFrom::Current(distance) => {
                let offset = (self.position().bytes as u64).checked_add_signed(distance);
                SeekFrom::Start(offset.ok_or(io::ErrorKind::InvalidInput)?)
            }
            absolute => absolute,
        };
        if matches!(target, SeekFrom::Start(offset) if isize::try_from(offset).is_err()) {
            return Err(io::ErrorKind::InvalidInput.into());
        }
        let offset = match &mut self.side {
            Side::Input(input) => input.seek(target),
            Side::Output(output) => output.seek(target),
        }? as usize;
        self.past_end = false;
        *self.position_mut() = Position { chars: offset, bytes: offset, ..Position::default() };
        Ok(offset)
    }
}
