//! Streams as arguments: finding them, reading and writing them, and the standard's errors.

use std::io;
use std::sync::Arc;

use crate::machine::Machine;
use crate::stream::{Encoding, EofAction, Stream, StreamError, StreamId};
use crate::syntax::Repertoire;
use crate::term::{Cell, Result, Stop, Terms, Throw};

/// What a built-in is about to do with a stream.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    ReadText,
    ReadBytes,
    ReadAny,
    WriteText,
    WriteBytes,
    WriteAny,
}

impl Machine {
    pub(crate) fn stream_term(&mut self, id: StreamId) -> Cell {
        self.compound("$stream", &[Cell::count(id.0)])
    }

    /// The stream that a `'$stream'(N)` term names, open or not.
    pub(crate) fn stream_handle(&self, term: Cell) -> Option<StreamId> {
        let term = self.resolve(term);
        let functor = self.functor(term)?;
        if functor.arity() != 1 || self.name(functor.name()) != "$stream" {
            return None;
        }
        usize::try_from(self.arg(term, 0).as_small()?).ok().map(StreamId)
    }

    /// The input and the output of a pair that `stream_pair/3` made, open or not.
    pub(crate) fn pair_of_streams(&self, term: Cell) -> Option<[StreamId; 2]> {
        let term = self.resolve(term);
        let functor = self.functor(term).filter(|it| it.arity() == 2)?;
        let side = |at| usize::try_from(self.arg(term, at).as_small()?).ok().map(StreamId);
        (self.name(functor.name()) == "$stream").then_some([side(0)?, side(1)?])
    }

    /// The open stream that a stream term or an alias names; of a pair, the first that is open.
    pub(crate) fn find_stream(&self, term: Cell) -> Option<StreamId> {
        match self.resolve(term).as_atom() {
            Some(alias) => {
                self.world.streams.find_alias(self.name(alias)).or(match self.name(alias) {
                    "current_input" if !self.flags.iso => Some(self.world.streams.current_input),
                    "current_output" if !self.flags.iso => Some(self.world.streams.current_output),
                    _ => None,
                })
            }
            None => {
                let is_open = |&id: &StreamId| self.world.streams.get(id).is_some();
                let of_pair = || self.pair_of_streams(term)?.into_iter().find(is_open);
                self.stream_handle(term).filter(is_open).or_else(of_pair)
            }
        }
    }

    /// Whether it is a stream or a pair of them, open or not.
    pub(crate) fn is_stream_term(&self, term: Cell) -> bool {
        self.stream_handle(term).is_some() || self.pair_of_streams(term).is_some()
    }

    pub(crate) fn any_stream(&mut self, term: Cell) -> Result<StreamId> {
        if let Some(id) = self.find_stream(term) {
            return Ok(id);
        }
        let term = self.expect_nonvar(term)?;
        Err(if term.is_atom() || self.is_stream_term(term) {
            self.existence_error("stream", term)
        } else {
            self.domain_error("stream_or_alias", term)
        })
    }

    /// A stream that text can be read from.
    pub(crate) fn input_stream(&mut self, term: Cell) -> Result<StreamId> {
        self.stream_for(Some(term), Purpose::ReadText)
    }

    /// A stream that text can be written to.
    pub(crate) fn output_stream(&mut self, term: Cell) -> Result<StreamId> {
        self.stream_for(Some(term), Purpose::WriteText)
    }

    pub(crate) fn current_output(&mut self) -> Result<StreamId> {
        self.stream_for(None, Purpose::WriteText)
    }

    /// The stream that `term` names, or else the current one, if it is fit for the purpose.
    #[inline]
    pub(crate) fn stream_for(&mut self, term: Option<Cell>, purpose: Purpose) -> Result<StreamId> {
        use Purpose::*;
        self.allow_effect()?;
        let reading = matches!(purpose, ReadText | ReadBytes | ReadAny);
        let id = match term {
            Some(term) => match self.pair_of_streams(term) {
                Some(pair) => pair[usize::from(!reading)],
                None => self.any_stream(term)?,
            },
            None if reading => self.world.streams.current_input,
            None => self.world.streams.current_output,
        };
        let iso = self.flags.iso;
        let Some(stream) = self.world.streams.get(id) else { return Err(self.closed(id)) };
        let is_unicode_file = || stream.file_name.is_some() && !stream.encoding().is_single_byte();
        let obstacle = match purpose {
            _ if stream.is_input() != reading => "stream",
            ReadText | WriteText if stream.binary && iso => "binary_stream",
            ReadBytes | WriteBytes if !stream.binary && (iso || is_unicode_file()) => "text_stream",
            ReadText | ReadBytes
                if stream.is_past_end() && stream.eof_action == EofAction::Error =>
            {
                "past_end_of_stream"
            }
            _ => return Ok(id),
        };
        let culprit = term.unwrap_or_else(|| self.stream_term(id));
        Err(self.permission_error(if reading { "input" } else { "output" }, obstacle, culprit))
    }

    #[inline]
    pub(crate) fn stream(&mut self, id: StreamId) -> Result<&mut Stream> {
        match self.world.streams.get_mut(id) {
            Some(stream) => Ok(stream),
            None => {
                let handle = self.store.compound("$stream", &[Cell::count(id.0)]);
                Err(self.store.existence_error("stream", handle))
            }
        }
    }

    #[cold]
    fn closed(&mut self, id: StreamId) -> Throw {
        let handle = self.stream_term(id);
        self.existence_error("stream", handle)
    }

    #[inline]
    pub(crate) fn put_text(&mut self, id: StreamId, text: &str) -> Result<()> {
        const SHORT: usize = 256;
        if text.len() > SHORT && self.stream(id)?.keeps_output() {
            self.ensure_room(text.len())?;
            self.request_attention();
        }
        self.stream(id)?.write_str(text).or_else(|error| self.finish_write(id, error))
    }

    /// `None` if the stream can hold every character.
    #[inline]
    pub(crate) fn repertoire(&self, id: StreamId) -> Option<Repertoire> {
        let encoding = self.world.streams.get(id)?.encoding();
        (!encoding.is_unicode()).then(|| Arc::new(move |it| encoding.can_represent(it)) as _)
    }

    /// The encoding with this name; `default` is that of the flag.
    pub(crate) fn encoding_named(&self, name: &str) -> Option<Encoding> {
        match name {
            "default" => Some(self.world.streams.default_encoding),
            _ => Encoding::from_name(name),
        }
    }

    pub(crate) fn expect_encoding(&mut self, term: Cell) -> Result<Encoding> {
        let name = self.expect_atom(term)?;
        self.encoding_named(self.name(name)).ok_or_else(|| self.domain_error("encoding", term))
    }

    pub(crate) fn flush(&mut self, id: StreamId) -> Result<()> {
        self.stream(id)?.flush().or_else(|error| self.finish_write(id, error))
    }

    /// As `flush`, but leaves nothing for later: `Throw::Event` if other threads must run first.
    pub(crate) fn flush_at_once(&mut self, id: StreamId) -> Result<()> {
        let Err(error) = self.stream(id)?.flush() else { return Ok(()) };
        if self.stream(id)?.is_stalled(&error) && self.naps_for_others() {
            return Err(Throw::Event);
        }
        self.finish_write(id, error)
    }

    /// After a failed write. If the stream is only a full pipe, this waits until it has taken all.
    #[cold]
    pub(crate) fn finish_write(&mut self, id: StreamId, mut error: io::Error) -> Result<()> {
        while self.stream(id)?.is_stalled(&error) {
            self.world.streams.guard_exit();
            self.check_limits()?;
            if self.naps_for_others() {
                // One of them may be the reader that the process waits for.
                let stream = self.stream_term(id);
                let goal = self.compound("flush_output", &[stream]);
                self.wake(Cell::NIL, goal);
                return Ok(());
            }
            let Err(next) = self.stream(id)?.flush() else { return Ok(()) };
            error = next;
        }
        Err(self.io_error("write", id, error))
    }

    /// Adds to the buffered text of a stream, waiting if need be; `false` at the end.
    pub(crate) fn fill(&mut self, id: StreamId) -> Result<bool> {
        self.fill_with(id, Stream::fill)
    }

    pub(crate) fn fill_bytes(&mut self, id: StreamId) -> Result<bool> {
        self.fill_with(id, Stream::fill_bytes)
    }

    fn fill_with(
        &mut self,
        id: StreamId,
        fill: fn(&mut Stream) -> std::result::Result<bool, StreamError>,
    ) -> Result<bool> {
        // The buffer may double, and it is held both as bytes and as text.
        let unread = self.stream(id)?.buffered_bytes().len();
        self.ensure_room(unread.saturating_mul(4))?;
        let must_poll = self.store.may_end_wait() || self.has_other_threads();
        let prepared = self.world.streams.prepare_to_read(id, must_poll);
        prepared.map_err(|error| self.io_error("write", StreamId::USER_OUTPUT, error))?;
        let outcome = loop {
            self.check_limits()?;
            if self.is_event_due() && self.stream(id)?.may_block() {
                return Err(Throw::Event);
            }
            if self.has_other_threads() && self.stream(id)?.would_block() && self.naps_for_others()
            {
                return Err(Throw::Event);
            }
            match fill(self.stream(id)?) {
                Err(StreamError::Io(error)) if error.kind() == io::ErrorKind::Interrupted => {
                    if self.naps_for_others() {
                        return Err(Throw::Event);
                    }
                }
                outcome => break outcome,
            }
        };
        self.world.streams.finish_reading(id);
        outcome.map_err(|error| self.read_error(id, error))
    }

    #[cold]
    fn read_error(&mut self, id: StreamId, error: StreamError) -> Throw {
        let position = match error {
            StreamError::Io(error) => return self.io_error("read", id, error),
            StreamError::BadByte { position, .. } => position,
        };
        let place = self.stream_place(id, position.line);
        let formal = self.representation_error("character");
        let hint = "name the right one with an option such as encoding('windows-1252')";
        self.explained(formal, &format!("{place}:{}: {error}; {hint}", position.column + 1))
    }

    /// `file:line`, for a message.
    pub(crate) fn stream_place(&self, id: StreamId, line: usize) -> String {
        match self.world.streams.get(id).and_then(|stream| stream.file_name.as_ref()) {
            Some(path) => format!("{}:{line}", path.display()),
            None => {
                format!("{}:{line}", self.world.streams.aliases_of(id).next().unwrap_or("stream"))
            }
        }
    }

    /// When nobody reads a standard stream any more, the run ends quietly.
    #[cold]
    pub(crate) fn io_error(&mut self, operation: &str, id: StreamId, error: io::Error) -> Throw {
        if id.is_standard() && error.kind() == io::ErrorKind::BrokenPipe {
            return Throw::Stop(Stop::Halt(None));
        }
        let args = [self.atom(operation), self.stream_term(id)];
        let formal = Throw::Error(self.compound("io_error", &args));
        match self.world.streams.get(id).and_then(|stream| stream.file_name.clone()) {
            Some(path) => {
                self.explained(formal, &format!("{}: {}", path.display(), reason(&error)))
            }
            None => self.explained(formal, &reason(&error)),
        }
    }
}

/// The system's words for an error, without its number.
pub(crate) fn reason(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().into()
}

/// Splits off the stream of a built-in that takes `own` arguments besides an optional stream.
pub(crate) fn optional_stream(a: &[Cell], own: usize) -> (Option<Cell>, &[Cell]) {
    if a.len() > own { (Some(a[0]), &a[1..]) } else { (None, a) }
}
