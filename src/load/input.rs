//! One source text that is being read, clause by clause.

use std::io::ErrorKind;
use std::ops::Range;
use std::sync::Arc;

use crate::builtins::{LONG_TEXT, read_buffered};
use crate::machine::{Machine, Syntax};
use crate::report::{Diagnostic, MARGIN, Passage, Severity, tail};
use crate::stream::{Position, Stream, StreamError, StreamId};
use crate::syntax::{Read, SyntaxError, Token, tokens};
use crate::term::{Atom, Pinned, Result};

/// A clause with more undecodable bytes than this is taken for binary data.
const MOST_BAD_BYTES: usize = 5000;

pub(super) struct Input {
    pub(super) file: Pinned<Atom>,
    name: Arc<str>,
    pub(super) stream: StreamId,
    /// Whether the stream is to be closed afterwards.
    pub(super) is_owned: bool,
    pub(super) size: u64,
    /// Where the stream stood when the source began.
    first_line: usize,
    /// The end of what has been consumed of the current line.
    before: String,
    /// The stream has no more to give.
    complete: bool,
    /// `end_of_file` has been read.
    pub(super) ended: bool,
}

/// A clause that has been read. Its text stays in the stream's buffer until `Input::pass`.
pub(super) struct Reading {
    pub(super) read: Read,
    pub(super) used: usize,
    pub(super) bad_bytes: Option<Diagnostic>,
}

impl Input {
    pub(super) fn new(m: &mut Machine, name: &str, stream: StreamId, size: u64) -> Input {
        let first_line = m.world.streams.get(stream).map_or(1, |it| it.position().line);
        let file = m.atoms.permanent(name);
        let (name, before) = (m.atoms.shared_name(*file), String::new());
        Input {
            file,
            name,
            stream,
            is_owned: true,
            size,
            first_line,
            before,
            complete: false,
            ended: false,
        }
    }

    pub(super) fn position(&self, m: &Machine) -> Position {
        m.world.streams.get(self.stream).map(Stream::position).unwrap_or_default()
    }

    /// The unread text, which the spans of a `Reading` count from.
    pub(super) fn passage<'a>(&'a self, m: &'a Machine) -> Passage<'a> {
        let Position { line, column, .. } = self.position(m);
        let text = m.world.streams.get(self.stream).map_or("", Stream::buffered);
        let line = line.saturating_sub(self.first_line) + 1;
        Passage { file: &self.name, text, line, column, before: &self.before }
    }

    pub(super) fn read(&mut self, m: &mut Machine, syntax: &Syntax) -> Result<Reading> {
        let mut bad = Vec::new();
        loop {
            // A directive may have closed the stream.
            let Some(stream) = m.world.streams.get(self.stream) else {
                return Ok(Reading { read: Read::End, used: 0, bad_bytes: None });
            };
            let length = stream.buffered().len();
            let is_first = self.is_owned && !m.flags.iso && stream.position().chars == 0;
            let (read, used) = match stream.buffered().strip_prefix('#').filter(|_| is_first) {
                None => read_buffered(m, self.stream, syntax, self.complete),
                // A first line that starts with # is not Prolog.
                Some(line) if line.contains('\n') || self.complete => {
                    let used = line.find('\n').map_or(length, |at| at + 2);
                    self.pass(m, used);
                    bad.retain(|it: &(usize, String)| it.0 >= used);
                    bad.iter_mut().for_each(|it| it.0 -= used);
                    continue;
                }
                Some(_) => (Read::NeedMore, 0),
            };
            if let Read::Error(SyntaxError { limit: Some(limit), .. }) = read {
                return Err(limit);
            }
            if !matches!(read, Read::NeedMore) {
                let bad_bytes = self.blame(m, &bad, used);
                return Ok(Reading { read, used, bad_bytes });
            }
            if bad.len() > MOST_BAD_BYTES {
                let message = "this is not a text file; the rest of it is skipped".into();
                let place = self.passage(m).place(0..0);
                let bad_bytes = Some(Diagnostic::new(Severity::Error, message).at(Some(place)));
                return Ok(Reading { read: Read::End, used: 0, bad_bytes });
            }
            m.ensure_room(2 * length)?;
            self.fill(m, length, &mut bad)?;
            if length > LONG_TEXT {
                m.count_memory();
            }
        }
    }

    /// Adds to the `length` bytes of unread text, and notes where undecodable bytes were.
    fn fill(
        &mut self,
        m: &mut Machine,
        length: usize,
        bad: &mut Vec<(usize, String)>,
    ) -> Result<()> {
        m.check_limits()?;
        if self.stream.is_standard() {
            self.complete = !m.fill(self.stream)?;
            return Ok(());
        }
        match m.world.streams.get_mut(self.stream).map_or(Ok(false), Stream::fill) {
            Ok(more) => self.complete = !more,
            Err(StreamError::Io(error)) if error.kind() == ErrorKind::Interrupted => {}
            Err(StreamError::Io(error)) => {
                let details = [m.atom("read"), self.file.cell()];
                let formal = crate::term::Throw::Error(m.compound("io_error", &details));
                return Err(m.explained(formal, &error.to_string()));
            }
            Err(error @ StreamError::BadByte { .. }) => {
                let text = m.world.streams.get(self.stream).map_or("", Stream::buffered);
                let at = text.rfind(char::REPLACEMENT_CHARACTER).unwrap_or(length);
                bad.push((at, error.to_string()));
            }
        }
        Ok(())
    }

    /// One message for the bad bytes of a clause: only a warning if all are in comments.
    fn blame(&self, m: &Machine, bad: &[(usize, String)], used: usize) -> Option<Diagnostic> {
        let first = bad.first()?;
        let passage = self.passage(m);
        let comments: Vec<Range<usize>> = tokens(&passage.text[..used])
            .filter_map(|(token, span)| matches!(token, Token::Comment).then_some(span))
            .collect();
        let harmful = bad.iter().find(|(at, _)| !comments.iter().any(|it| it.contains(at)));
        let severity = if harmful.is_some() { Severity::Error } else { Severity::Warning };
        let (at, problem) = harmful.unwrap_or(first);
        let hint = "hint: save the file as UTF-8, or start it with :- encoding(iso_latin_1).";
        let diagnostic = Diagnostic::new(severity, format!("{problem}\n{hint}"));
        Some(diagnostic.at(Some(passage.place(*at..*at))))
    }

    /// Consumes the text of a clause.
    pub(super) fn pass(&mut self, m: &mut Machine, used: usize) {
        let Some(stream) = m.world.streams.get_mut(self.stream) else { return };
        let text = &stream.buffered()[..used];
        match text.rsplit_once('\n') {
            Some((_, line)) => tail(line).clone_into(&mut self.before),
            None if self.before.len() > 2 * MARGIN => {
                self.before = [tail(&self.before), tail(text)].concat();
            }
            None => self.before.push_str(tail(text)),
        }
        stream.consume(used);
    }

    /// The unread bytes are about to be decoded afresh, or a directive has read some.
    pub(super) fn resume(&mut self) {
        self.complete = false;
    }

    /// Standard input can be read again after its end.
    pub(super) fn pass_end(&mut self, m: &mut Machine) {
        if let Some(stream) = m.world.streams.get_mut(self.stream) {
            stream.pass_end();
        }
    }
}
