//! Streams: the table of an engine's open streams, their aliases, and the three standard ones.
//!
//! A stream's number is never used again, so a stale handle cannot reach another stream.

mod encoding;
mod input;
mod meter;
mod options;
mod output;
mod pace;
mod pipe;
mod position;
mod selection;
mod source;
mod state;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::{self, Cursor, IsTerminal, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use hashbrown::HashMap;

pub(crate) use encoding::Encoding;
use input::Input;
pub(crate) use input::StreamError;
use meter::Meter;
pub(crate) use options::{EofAction, Lock, Mode, Newline, Options};
pub(crate) use output::Buffering;
use output::{Output, Sink};
use pace::Pace;
pub(crate) use position::Position;
pub(crate) use selection::Selection;
use source::Source;
pub(crate) use state::Stream;

const STANDARD_ALIASES: [&str; 3] = ["user_input", "user_output", "user_error"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StreamId(pub(crate) usize);

impl StreamId {
    pub(crate) const USER_INPUT: StreamId = StreamId(0);
    pub(crate) const USER_OUTPUT: StreamId = StreamId(1);
    pub(crate) const USER_ERROR: StreamId = StreamId(2);
    const STANDARD: [StreamId; 3] = [Self::USER_INPUT, Self::USER_OUTPUT, Self::USER_ERROR];

    pub(crate) fn is_standard(self) -> bool {
        self <= StreamId::USER_ERROR
    }
}

pub(crate) struct Streams {
    pub(crate) current_input: StreamId,
    pub(crate) current_output: StreamId,
    /// Written before a line is read from a terminal.
    pub(crate) prompt: String,
    /// Replaces `prompt` for one line.
    pub(crate) next_prompt: Option<String>,
    /// Tells the reader of standard input that it must return now and then while it waits.
    pub(crate) must_poll: Option<Arc<AtomicBool>>,
    /// Makes sure that the streams are flushed if a signal ends the process.
    guard_exit: fn(),
    /// The flag `encoding`: that of text files, unless they are opened with another.
    pub(crate) default_encoding: Encoding,
    standard: [Stream; 3],
    others: BTreeMap<StreamId, Stream>,
    next_id: usize,
    /// What the standard aliases stand for, which a program may change.
    user: [StreamId; 3],
    aliases: HashMap<String, StreamId>,
    /// Each buffer that has been made the current output, and the output before it.
    captures: Vec<[StreamId; 2]>,
    meter: Meter,
}

impl Streams {
    /// Input is empty; output goes to the process's standard output and standard error.
    pub(crate) fn new() -> Streams {
        let output = (Sink::shared(Box::new(io::stdout())), Buffering::Line);
        Streams::with_sinks(output, Sink::shared(Box::new(io::stderr())))
    }

    fn with_sinks((output, buffering): (Sink, Buffering), error: Sink) -> Streams {
        let meter = Meter::default();
        Streams {
            current_input: StreamId::USER_INPUT,
            current_output: StreamId::USER_OUTPUT,
            prompt: "|: ".into(),
            next_prompt: None,
            default_encoding: Encoding::Utf8,
            must_poll: None,
            guard_exit: || {},
            standard: [
                standard_input(Source::Reader(Box::new(io::empty())), &meter),
                appending(output, buffering, &meter),
                appending(error, Buffering::None, &meter),
            ],
            others: BTreeMap::new(),
            next_id: STANDARD_ALIASES.len(),
            user: StreamId::STANDARD,
            aliases: HashMap::new(),
            captures: Vec::new(),
            meter,
        }
    }

    /// Shares the writers of the standard streams, and has no input and no open files.
    pub(crate) fn fork(&self) -> Streams {
        let sink = |id: StreamId| {
            let output = self.standard[id.0].output();
            output.map_or((Sink::Null, Buffering::Full), |it| (it.sink().fork(), it.buffering))
        };
        let mut fork =
            Streams::with_sinks(sink(StreamId::USER_OUTPUT), sink(StreamId::USER_ERROR).0);
        // The parent's handles, which its clauses may hold, stay closed in the fork.
        fork.next_id = self.next_id;
        fork.default_encoding = self.default_encoding;
        fork
    }

    /// The memory that all streams hold.
    pub(crate) fn bytes(&self) -> usize {
        self.meter.total()
    }

    /// A reader that fails with `Interrupted` is tried again once the limits have been checked.
    pub(crate) fn set_standard_input(&mut self, reader: Box<dyn Read + Send>) {
        self.standard[0] = standard_input(Source::Reader(reader), &self.meter);
    }

    /// Reads the process's standard input, in such a way that an interrupt ends a wait for it.
    pub(crate) fn use_process_input(&mut self) {
        self.standard[0] = standard_input(Source::process_input(), &self.meter);
        self.standard[0].terminal = io::stdin().is_terminal();
        self.standard[1].terminal = io::stdout().is_terminal();
        self.standard[2].terminal = io::stderr().is_terminal();
    }

    pub(crate) fn set_standard_output(
        &mut self,
        writer: Box<dyn Write + Send>,
        line_buffered: bool,
    ) {
        let buffering = if line_buffered { Buffering::Line } else { Buffering::Full };
        self.replace_output(StreamId::USER_OUTPUT, Sink::shared(writer), buffering);
    }

    pub(crate) fn unbuffer_standard_output(&mut self) {
        if let Ok(output) = self.standard[1].output_mut() {
            output.buffering = Buffering::None;
        }
    }

    /// Has standard output written promptly. `guard_exit` is called, perhaps often, from the moment
    /// that a signal could cost whole lines of it, anything of a file, or a cleanup handler.
    pub(crate) fn pace_output(&mut self, guard_exit: fn()) {
        self.guard_exit = guard_exit;
        if let Ok(output) = self.standard[1].output_mut() {
            output.pace = Some(Pace::new(guard_exit));
        }
    }

    pub(crate) fn guard_exit(&self) {
        (self.guard_exit)();
    }

    /// Writes what a paced standard output has held for long enough.
    #[inline]
    pub(crate) fn flush_overdue(&mut self) {
        if let Ok(output) = self.standard[1].output_mut() {
            output.flush_overdue();
        }
    }

    /// What cannot be written stays in the buffer, so the next flush reports it.
    pub(crate) fn flush_standard_output(&mut self) {
        let _ = self.standard[1].flush();
    }

    /// For a wait that only the end of the process can cut short. What cannot be written stays in
    /// its buffer, so the next flush reports it.
    pub(crate) fn flush_before_blocking(&mut self) {
        for stream in self.others.values_mut().chain(&mut self.standard) {
            let _ = stream.flush();
        }
    }

    pub(crate) fn set_standard_error(&mut self, writer: Box<dyn Write + Send>) {
        self.replace_output(StreamId::USER_ERROR, Sink::shared(writer), Buffering::None);
    }

    /// Keeps standard output and standard error in memory, until they are taken.
    pub(crate) fn capture_output(&mut self) {
        self.replace_output(StreamId::USER_OUTPUT, Sink::Memory, Buffering::Full);
        self.replace_output(StreamId::USER_ERROR, Sink::Memory, Buffering::None);
    }

    fn replace_output(&mut self, id: StreamId, sink: Sink, buffering: Buffering) {
        let terminal = self.standard[id.0].terminal;
        self.standard[id.0] = appending(sink, buffering, &self.meter);
        self.standard[id.0].terminal = terminal;
    }

    pub(crate) fn take_output(&mut self) -> String {
        self.standard[1].take_text()
    }

    pub(crate) fn take_error_output(&mut self) -> String {
        self.standard[2].take_text()
    }

    #[inline]
    pub(crate) fn get(&self, id: StreamId) -> Option<&Stream> {
        self.standard.get(id.0).or_else(|| self.others.get(&id))
    }

    /// Asking for standard error flushes standard output, so that the two appear in order.
    #[inline]
    pub(crate) fn get_mut(&mut self, id: StreamId) -> Option<&mut Stream> {
        if id == StreamId::USER_ERROR {
            // What could not be written stays in the buffer, so the next flush reports it.
            let _ = self.standard[1].flush();
        }
        self.standard.get_mut(id.0).or_else(|| self.others.get_mut(&id))
    }

    /// The open streams, oldest first.
    pub(crate) fn ids(&self) -> impl Iterator<Item = StreamId> + '_ {
        StreamId::STANDARD.into_iter().chain(self.others.keys().copied())
    }

    /// Shows what has been written before a read that may wait, and a prompt on a terminal.
    pub(crate) fn prepare_to_read(&mut self, id: StreamId, must_poll: bool) -> io::Result<()> {
        let may_block = self.get(id).is_some_and(Stream::may_block);
        // Elsewhere nothing ends the wait, so a signal had better end the process at once.
        if may_block && cfg!(unix) {
            self.guard_exit();
        }
        if id != StreamId::USER_INPUT {
            return if may_block { self.standard[1].flush() } else { Ok(()) };
        }
        if let Some(flag) = &self.must_poll {
            flag.store(must_poll, Ordering::Relaxed);
            self.flush_before_blocking();
        }
        let [input, output, _] = &mut self.standard;
        if input.terminal && input.may_block() && output.position().column == 0 {
            output.write_str(self.next_prompt.take().as_ref().unwrap_or(&self.prompt))?;
        }
        output.flush()
    }

    /// Notes that a terminal has echoed the Enter key.
    pub(crate) fn finish_reading(&mut self, id: StreamId) {
        let [input, output, _] = &mut self.standard;
        let echoed = id == StreamId::USER_INPUT && input.terminal && output.terminal;
        if echoed && input.buffered_bytes().ends_with(b"\n") {
            output.set_column(0);
        }
    }

    pub(crate) fn open_file(
        &mut self,
        path: impl AsRef<Path>,
        mode: Mode,
        options: Options,
    ) -> io::Result<StreamId> {
        let path = path.as_ref();
        // Opening a named pipe waits for its other end.
        if path.metadata().is_ok_and(|it| !it.is_file()) {
            self.flush_before_blocking();
        }
        let options = options.or_encoding(self.default_encoding, mode);
        let mut file = options.open(path, mode)?;
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let mut stream = if mode == Mode::Read {
            let source = if metadata.is_file() { Source::File(file) } else { Source::Device(file) };
            Stream::reading(Input::new(source, &options, self.meter.charge()))
        } else {
            let at_end = mode == Mode::Append && metadata.is_file();
            let offset = if at_end { file.seek(SeekFrom::End(0))? } else { 0 };
            let mut output = Output::new(Sink::File(file), Buffering::Full, self.meter.charge());
            output.start_file(offset, &options);
            Stream::writing(output, mode)
        };
        stream.binary = options.binary;
        stream.eof_action = options.eof_action;
        stream.repositionable = metadata.is_file() && mode != Mode::Append;
        stream.file_name = Some(path.into());
        Ok(self.add(stream))
    }

    pub(crate) fn read_pipe(&mut self, pipe: io::PipeReader, options: Options) -> StreamId {
        let options = options.or_encoding(self.default_encoding, Mode::Read);
        let input = Input::new(pipe::source(pipe), &options, self.meter.charge());
        let mut stream = Stream::reading(input);
        (stream.binary, stream.eof_action) = (options.binary, options.eof_action);
        self.add(stream)
    }

    pub(crate) fn write_pipe(&mut self, pipe: io::PipeWriter, options: Options) -> StreamId {
        let mut output =
            Output::new(Sink::Pipe(pipe::Pipe(pipe)), Buffering::Full, self.meter.charge());
        output.start_file(0, &options.or_encoding(self.default_encoding, Mode::Write));
        let mut stream = Stream::writing(output, Mode::Write);
        stream.binary = options.binary;
        self.add(stream)
    }

    /// Reads text as if from a file: a byte order mark is skipped, and CRLF is a newline.
    pub(crate) fn open_text(&mut self, text: String) -> StreamId {
        self.open_memory(text, &Options::default())
    }

    /// Reads exactly these characters.
    pub(crate) fn open_string(&mut self, text: String) -> StreamId {
        let verbatim = Options { bom: Some(false), newline: Newline::Posix, ..Options::default() };
        self.open_memory(text, &verbatim)
    }

    fn open_memory(&mut self, text: String, options: &Options) -> StreamId {
        let source = Source::Memory(Cursor::new(text.into_bytes()));
        let mut stream = Stream::reading(Input::new(source, options, self.meter.charge()));
        stream.repositionable = true;
        self.add(stream)
    }

    /// Makes the current output a new stream that keeps its text for `Stream::take_text`.
    pub(crate) fn begin_capture(&mut self) -> StreamId {
        let buffer = self.open_sink(Sink::Memory);
        self.captures.push([buffer, std::mem::replace(&mut self.current_output, buffer)]);
        buffer
    }

    /// Closes the captures from `first` on, and returns to the output before them if that is open.
    pub(crate) fn end_captures(&mut self, first: StreamId) {
        while let Some([buffer, previous]) = self.captures.pop_if(|it| it[0] >= first) {
            // Closing fails only for a file.
            let _ = self.close(buffer);
            if self.get(previous).is_some() {
                self.current_output = previous;
            }
        }
    }

    pub(crate) fn open_null(&mut self) -> StreamId {
        self.open_sink(Sink::Null)
    }

    fn open_sink(&mut self, sink: Sink) -> StreamId {
        let output = Output::new(sink, Buffering::Full, self.meter.charge());
        self.add(Stream::writing(output, Mode::Write))
    }

    fn add(&mut self, stream: Stream) -> StreamId {
        if stream.file_name.is_some() && !stream.is_input() {
            self.guard_exit();
        }
        let id = StreamId(self.next_id);
        self.next_id += 1;
        self.others.insert(id, stream);
        id
    }

    /// The stream is closed even if its last flush fails. A standard stream is only flushed.
    pub(crate) fn close(&mut self, id: StreamId) -> io::Result<()> {
        let Some(mut stream) = self.others.remove(&id) else {
            return self.get_mut(id).map_or(Ok(()), Stream::flush);
        };
        for alias in &stream.aliases {
            self.aliases.remove(alias);
        }
        for (bound, standard) in self.user.iter_mut().zip(StreamId::STANDARD) {
            if *bound == id {
                *bound = standard;
            }
        }
        if self.current_input == id {
            self.current_input = self.user_input();
        }
        if self.current_output == id {
            self.current_output = self.user_output();
        }
        stream.flush()
    }

    /// Flushes every stream, and returns the first failure, with the file's name if it has one.
    /// What could not be written is dropped, so that each failure is reported once.
    pub(crate) fn flush_all(&mut self) -> io::Result<()> {
        let mut outcome = Ok(());
        for stream in self.others.values_mut().chain(&mut self.standard) {
            if stream.output().is_none_or(|it| it.is_flushed()) {
                continue;
            }
            // A slow reader of a pipe gets some five seconds.
            for _ in 0..100 {
                let is_pipe = stream.is_stalled(&io::ErrorKind::WouldBlock.into());
                if !is_pipe || !stream.flush().is_err_and(|error| stream.is_stalled(&error)) {
                    break;
                }
            }
            let flushed = stream.flush_or_discard().map_err(|error| match &stream.file_name {
                Some(path) => io::Error::new(error.kind(), format!("{}: {error}", path.display())),
                None => error,
            });
            outcome = outcome.and(flushed);
        }
        outcome
    }

    pub(crate) fn user_input(&self) -> StreamId {
        self.user[0]
    }

    pub(crate) fn user_output(&self) -> StreamId {
        self.user[1]
    }

    pub(crate) fn user_error(&self) -> StreamId {
        self.user[2]
    }

    pub(crate) fn find_alias(&self, alias: &str) -> Option<StreamId> {
        match STANDARD_ALIASES.iter().position(|&name| name == alias) {
            Some(index) => Some(self.user[index]),
            None => self.aliases.get(alias).copied(),
        }
    }

    /// Gives a stream an alias, taking it from any other stream that has it.
    pub(crate) fn set_alias(&mut self, alias: &str, id: StreamId) {
        if let Some(index) = STANDARD_ALIASES.iter().position(|&name| name == alias) {
            self.user[index] = id;
            return;
        }
        let previous = self.aliases.insert(alias.into(), id);
        if let Some(stream) = previous.and_then(|it| self.get_mut(it)) {
            stream.aliases.retain(|name| name != alias);
        }
        if let Some(stream) = self.get_mut(id) {
            stream.aliases.push(alias.into());
        }
    }

    pub(crate) fn aliases_of(&self, id: StreamId) -> impl Iterator<Item = &str> {
        let standard = STANDARD_ALIASES.into_iter().zip(self.user);
        let own = self.get(id).into_iter().flat_map(|stream| &stream.aliases);
        standard.filter(move |&(_, it)| it == id).map(|it| it.0).chain(own.map(String::as_str))
    }
}

fn standard_input(source: Source, meter: &Meter) -> Stream {
    let mut stream = Stream::reading(Input::new(source, &Options::default(), meter.charge()));
    stream.eof_action = EofAction::Reset;
    stream
}

fn appending(sink: Sink, buffering: Buffering, meter: &Meter) -> Stream {
    let mut stream = Stream::writing(Output::new(sink, buffering, meter.charge()), Mode::Append);
    stream.eof_action = EofAction::Reset;
    stream
}
