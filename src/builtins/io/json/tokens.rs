//! The tokens of JSON (RFC 8259), taken from a stream's buffer without reading past a value.

use logos::Logos;

use crate::builtins::io::read::stream_place;
use crate::machine::Machine;
use crate::stream::StreamId;
use crate::term::{Cell, Result, Throw, known};

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t\r\n\u{feff}]+")]
pub(super) enum Token {
    #[token("{")]
    OpenObject,
    #[token("}")]
    CloseObject,
    #[token("[")]
    OpenArray,
    #[token("]")]
    CloseArray,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token("null")]
    Null,
    #[token("true")]
    True,
    #[token("false")]
    False,
    /// More than numbers, so that one is never split where the buffer ends.
    #[regex(r"[-0-9][-+.0-9eE]*")]
    Number,
    #[token("\"")]
    Quote,
    Illegal,
    End,
}

/// A place in the buffered text of a stream. Of a stream that may block, nothing is consumed
/// before `finish`, so that the read can start again after a signal.
pub(super) struct Scanner {
    id: StreamId,
    /// Where the last token starts and ends.
    start: usize,
    at: usize,
}

impl Scanner {
    pub(super) fn new(id: StreamId) -> Scanner {
        Scanner { id, start: 0, at: 0 }
    }

    #[inline]
    fn buffered<'m>(&self, m: &'m Machine) -> &'m str {
        m.world.streams.get(self.id).map_or("", |stream| stream.buffered())
    }

    pub(super) fn text<'m>(&self, m: &'m Machine) -> &'m str {
        &self.buffered(m)[self.start..self.at]
    }

    #[inline]
    pub(super) fn next(&mut self, m: &mut Machine) -> Result<Token> {
        loop {
            let rest = &self.buffered(m)[self.at..];
            let mut lexer = Token::lexer(rest);
            let token = lexer.next().map_or(Token::End, |it| it.unwrap_or(Token::Illegal));
            let span = if token == Token::End { rest.len()..rest.len() } else { lexer.span() };
            let may_grow = match token {
                Token::End | Token::Number => span.end == rest.len(),
                Token::Illegal => {
                    super::options::CONSTANTS.iter().any(|it| it.starts_with(&rest[span.start..]))
                }
                _ => false,
            };
            self.at += span.start;
            if !may_grow || !self.fill(m)? {
                (self.start, self.at) = (self.at, self.at + span.len());
                return Ok(token);
            }
        }
    }

    /// Replaces `text` by that of the string whose quote was the last token.
    #[inline]
    pub(super) fn string(&mut self, m: &mut Machine, text: &mut String) -> Result<()> {
        text.clear();
        loop {
            let rest = &self.buffered(m)[self.at..];
            let run = rest.bytes().position(|it| matches!(it, b'"' | b'\\')).unwrap_or(rest.len());
            text.push_str(&rest[..run]);
            self.at += run;
            match rest.as_bytes().get(run) {
                Some(b'"') => {
                    self.at += 1;
                    return Ok(());
                }
                Some(_) => text.push(self.escape(m)?),
                None => self.expect_more(m, 1)?,
            }
            m.pace(1 + run, text.len())?;
        }
    }

    fn escape(&mut self, m: &mut Machine) -> Result<char> {
        self.expect_more(m, 2)?;
        let character = match self.buffered(m).as_bytes()[self.at + 1] {
            same @ (b'"' | b'\\' | b'/') => char::from(same),
            b'b' => '\x08',
            b'f' => '\x0c',
            b'n' => '\n',
            b'r' => '\r',
            b't' => '\t',
            b'u' => return self.unicode(m),
            _ => return Err(self.error_ahead(m, 1, "illegal_string_escape")),
        };
        self.at += 2;
        Ok(character)
    }

    fn unicode(&mut self, m: &mut Machine) -> Result<char> {
        let mut units = [self.code_unit(m)?, 0];
        if (0xD800..0xDC00).contains(&units[0]) && self.looks_at(m, "\\u")? {
            units[1] = self.code_unit(m)?;
        }
        let character = char::decode_utf16(units).next().and_then(|it| it.ok());
        character.ok_or_else(|| self.error_ahead(m, 0, "illegal_surrogate_pair"))
    }

    fn looks_at(&mut self, m: &mut Machine, wanted: &str) -> Result<bool> {
        for (ahead, byte) in wanted.bytes().enumerate() {
            self.expect_more(m, ahead + 1)?;
            if self.buffered(m).as_bytes()[self.at + ahead] != byte {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Takes `\uXXXX`.
    fn code_unit(&mut self, m: &mut Machine) -> Result<u16> {
        let mut unit = 0;
        for ahead in 2..6 {
            self.expect_more(m, ahead + 1)?;
            let digit = char::from(self.buffered(m).as_bytes()[self.at + ahead]).to_digit(16);
            unit =
                unit << 4 | digit.ok_or_else(|| self.error_ahead(m, ahead, "hexdigit_expected"))?;
        }
        self.at += 6;
        Ok(unit as u16)
    }

    /// Waits for this many bytes of a string.
    fn expect_more(&mut self, m: &mut Machine, bytes: usize) -> Result<()> {
        while self.buffered(m).len() < self.at + bytes {
            if !self.fill(m)? {
                let ahead = self.buffered(m).len() - self.at;
                return Err(self.error_ahead(m, ahead, "eof_in_string"));
            }
        }
        Ok(())
    }

    #[cold]
    fn fill(&mut self, m: &mut Machine) -> Result<bool> {
        if !m.stream(self.id)?.may_block() {
            self.finish(m)?;
        }
        m.fill(self.id)
    }

    /// Consumes the text up to the end of the last token.
    pub(super) fn finish(&mut self, m: &mut Machine) -> Result<()> {
        m.stream(self.id)?.consume(std::mem::take(&mut self.at));
        self.start = 0;
        Ok(())
    }

    fn error_ahead(&mut self, m: &mut Machine, bytes: usize, cause: &str) -> Throw {
        self.at += bytes;
        self.start = self.at;
        self.error(m, cause)
    }

    #[cold]
    pub(super) fn error(&mut self, m: &mut Machine, cause: &str) -> Throw {
        let cause = m.atom(cause);
        self.syntax_error(m, cause)
    }

    pub(super) fn syntax_error(&mut self, m: &mut Machine, cause: Cell) -> Throw {
        let cause = m.compound("json", &[cause]);
        let formal = m.compound("syntax_error", &[cause]);
        self.located(m, formal)
    }

    /// An error at the last token, which is consumed.
    pub(super) fn located(&mut self, m: &mut Machine, formal: Cell) -> Throw {
        let position = m.world.streams.get(self.id).map(|it| it.position()).unwrap_or_default();
        let position = position.after(&self.buffered(m)[..self.start]);
        let place = stream_place(m, self.id, position);
        self.finish(m)
            .err()
            .unwrap_or_else(|| Throw::Ball(m.structure(known::ERROR, &[formal, place])))
    }
}
