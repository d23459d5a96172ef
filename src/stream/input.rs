//! The reading side of a stream: bytes in, text out.
//!
//! The bytes of unread text are kept beside it, and both are consumed in step. So the position in
//! bytes is exact, and a change of encoding only has to decode them again.

use std::collections::VecDeque;
use std::io::{self, SeekFrom};

use encoding_rs::{Decoder, DecoderResult};

use super::meter::Charge;
use super::options::{Newline, Options};
use super::source::Source;
use super::{Encoding, Position};

const FIRST_READ: usize = 1 << 12;
const USUAL_READ: usize = 1 << 16;

#[derive(Debug, thiserror::Error)]
pub(crate) enum StreamError {
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Reading can go on, and finds U+FFFD in the place of the bytes.
    #[error("byte 0x{byte:02X} is not valid in the encoding {}", encoding.name())]
    BadByte { byte: u8, encoding: Encoding, position: Position },
}

pub(super) struct Input {
    pub(super) source: Source,
    pub(super) encoding: Encoding,
    pub(super) newline: Newline,
    pub(super) position: Position,
    /// `None` until the first bytes have shown whether there is a byte order mark.
    pub(super) bom: Option<bool>,
    /// The source has reported its end.
    pub(super) exhausted: bool,
    /// Made when it is first needed.
    decoder: Option<Decoder>,
    raw: Vec<u8>,
    /// `raw[raw_start..decoded]` has been through the decoder and is unread.
    raw_start: usize,
    decoded: usize,
    text: String,
    text_start: usize,
    /// A carriage return that is held back until the next character is known.
    held_return: bool,
    /// The length of the malformed bytes at which decoding has stopped.
    malformed: Option<usize>,
    /// The offset and length of the malformed bytes behind each unread U+FFFD.
    replaced: VecDeque<(usize, usize)>,
    /// In an irregular encoding, the bytes behind each unread character and any held return.
    widths: VecDeque<u8>,
    /// In an irregular encoding, the bytes that the decoder has taken and made nothing of yet.
    partial: usize,
    charge: Charge,
}

impl Input {
    pub(super) fn new(source: Source, options: &Options, mut charge: Charge) -> Input {
        charge.set(source.bytes());
        let encoding = options.effective_encoding();
        let look_for_bom = options.bom.unwrap_or(!options.binary && encoding.codec().is_some());
        Input {
            source,
            encoding,
            newline: if encoding == Encoding::Octet { Newline::Posix } else { options.newline },
            position: Position::default(),
            bom: if look_for_bom { None } else { Some(false) },
            exhausted: false,
            decoder: None,
            raw: Vec::new(),
            raw_start: 0,
            decoded: 0,
            text: String::new(),
            text_start: 0,
            held_return: false,
            malformed: None,
            replaced: VecDeque::new(),
            widths: VecDeque::new(),
            partial: 0,
            charge,
        }
    }

    pub(super) fn would_block(&self) -> bool {
        self.source.would_block()
    }

    pub(super) fn may_block(&self) -> bool {
        self.source.may_block()
    }

    #[inline]
    pub(super) fn buffered(&self) -> &str {
        &self.text[self.text_start..]
    }

    #[inline]
    pub(super) fn buffered_bytes(&self) -> &[u8] {
        &self.raw[self.raw_start..]
    }

    #[inline]
    pub(super) fn consume(&mut self, length: usize) {
        let (position, replacements) = self.position_after(length);
        if self.encoding.is_irregular() {
            self.widths.drain(..position.chars - self.position.chars);
        }
        self.raw_start += position.bytes - self.position.bytes;
        self.text_start += length;
        self.position = position;
        if replacements > 0 {
            self.replaced.drain(..replacements);
        }
    }

    /// The position past `length` bytes of buffered text, and how many of `replaced` that passes.
    #[inline]
    fn position_after(&self, length: usize) -> (Position, usize) {
        let (mut position, mut replacements) = (self.position, 0);
        if self.encoding.is_irregular() {
            for (character, &width) in self.buffered()[..length].chars().zip(&self.widths) {
                position.pass_read(character, width.into());
            }
            return (position, 0);
        }
        let text = &self.buffered()[..length];
        if length > 64
            && self.encoding == Encoding::Utf8
            && self.replaced.is_empty()
            && self.buffered_bytes().starts_with(text.as_bytes())
        {
            return (position.after(text), 0);
        }
        let carriage_return = self.encoding.carriage_return();
        for character in self.buffered()[..length].chars() {
            let mut width = self.encoding.width(character);
            if character == '\n' {
                let source = &self.buffered_bytes()[position.bytes - self.position.bytes..];
                if source.starts_with(carriage_return) {
                    width += carriage_return.len();
                }
            } else if character == char::REPLACEMENT_CHARACTER
                && let Some(&(offset, malformed)) = self.replaced.get(replacements)
                && offset == position.bytes
            {
                (width, replacements) = (malformed, replacements + 1);
            }
            position.pass_read(character, width);
        }
        (position, replacements)
    }

    /// Whether the next character is a newline that was CRLF in the source.
    pub(super) fn is_at_crlf(&self) -> bool {
        self.buffered().starts_with('\n') && {
            let width = self.position_after(1).0.bytes - self.position.bytes;
            let before = &self.buffered_bytes()[..width.saturating_sub(self.encoding.width('\n'))];
            before.ends_with(self.encoding.carriage_return())
        }
    }

    /// Takes the first of the buffered bytes.
    #[inline]
    pub(super) fn consume_byte(&mut self) {
        if let Some(&byte) = self.buffered_bytes().first() {
            self.raw_start += 1;
            self.position.pass_read(byte.into(), 1);
            self.bom.get_or_insert(false);
            self.forget_text();
        }
    }

    /// Adds to the buffered text; `false` at the end.
    pub(super) fn fill(&mut self) -> Result<bool, StreamError> {
        let before = self.buffered().len();
        loop {
            if let Some(length) = self.malformed.take() {
                return Err(self.replace_malformed(length));
            }
            self.decode();
            if self.buffered().len() > before {
                return Ok(true);
            }
            if self.malformed.is_none() {
                if self.exhausted {
                    return Ok(false);
                }
                self.fill_bytes()?;
            }
        }
    }

    /// Adds to the buffered bytes; `false` at the end.
    pub(super) fn fill_bytes(&mut self) -> io::Result<bool> {
        if self.exhausted {
            return Ok(false);
        }
        self.compact();
        let kept = self.raw.len();
        // Doubling keeps it linear to try a long term again after each read.
        let wanted = match self.source.may_block() {
            true => USUAL_READ,
            false => self.position.bytes.clamp(FIRST_READ, USUAL_READ).max(kept),
        };
        self.raw.resize(kept + wanted, 0);
        let outcome = self.source.read(&mut self.raw[kept..]);
        self.raw.truncate(kept + outcome.as_ref().map_or(0, |&count| count));
        self.account();
        self.exhausted = outcome? == 0;
        Ok(!self.exhausted)
    }

    fn compact(&mut self) {
        self.raw.drain(..self.raw_start);
        self.text.drain(..self.text_start);
        self.decoded -= self.raw_start;
        (self.raw_start, self.text_start) = (0, 0);
        let ample = 4 * (self.raw.len() + USUAL_READ);
        if self.raw.capacity() > ample {
            self.raw.shrink_to_fit();
            self.text.shrink_to_fit();
        }
    }

    fn account(&mut self) {
        let buffers = self.raw.capacity() + self.text.capacity() + self.widths.capacity();
        self.charge.set(self.source.bytes() + buffers);
    }

    /// Decodes the bytes that have been read, as far as the first malformed ones.
    pub(super) fn decode(&mut self) {
        if self.bom.is_none() && !self.pass_bom() {
            return;
        }
        let start = self.text.len();
        if std::mem::take(&mut self.held_return) {
            self.text.push('\r');
        }
        let bytes = &self.raw[self.decoded..];
        if let Some(codec) = self.encoding.codec().filter(|_| self.encoding.is_irregular()) {
            self.decode_bytewise(codec, start);
        } else if let Some(codec) = self.encoding.codec() {
            let decoder =
                self.decoder.get_or_insert_with(|| codec.new_decoder_without_bom_handling());
            let most = decoder.max_utf8_buffer_length_without_replacement(bytes.len());
            self.text.reserve(most.unwrap_or_default());
            let (outcome, used) =
                decoder.decode_to_string_without_replacement(bytes, &mut self.text, self.exhausted);
            self.decoded += used;
            if let DecoderResult::Malformed(length, _) = outcome {
                self.malformed = Some(length.into());
            }
            if self.exhausted {
                self.decoder = None;
            }
        } else {
            self.text.push_str(&encoding_rs::mem::decode_latin1(bytes));
            self.decoded = self.raw.len();
        }
        let stopped = self.exhausted || self.malformed.is_some();
        if self.newline != Newline::Posix && self.text[start..].contains('\r') {
            let translated = self.text[start..].replace("\r\n", "\n");
            self.text.replace_range(start.., &translated);
            if !stopped && self.text.ends_with('\r') {
                self.held_return = self.text.pop().is_some();
            }
        }
        self.account();
    }

    /// Feeds the decoder a byte at a time, to learn the width of each character. The text from
    /// `start` on is yet to have its CRLFs translated, but each gets one width here.
    fn decode_bytewise(&mut self, codec: &'static encoding_rs::Encoding, start: usize) {
        let decoder = self.decoder.get_or_insert_with(|| codec.new_decoder_without_bom_handling());
        let mut piece = String::with_capacity(32);
        loop {
            let next = self.raw.get(self.decoded..=self.decoded).unwrap_or_default();
            let is_last = next.is_empty();
            if is_last && !self.exhausted {
                return;
            }
            piece.clear();
            let (outcome, used) =
                decoder.decode_to_string_without_replacement(next, &mut piece, is_last);
            (self.decoded, self.partial) = (self.decoded + used, self.partial + used);
            for character in piece.chars() {
                let mut width = std::mem::take(&mut self.partial) as u8;
                let ends_crlf = character == '\n' && self.text[start..].ends_with('\r');
                if ends_crlf && self.newline != Newline::Posix {
                    width += self.widths.pop_back().unwrap_or(0);
                }
                self.text.push(character);
                self.widths.push_back(width);
            }
            if let DecoderResult::Malformed(_, after) = outcome {
                self.malformed = Some(self.partial.saturating_sub(after.into()).max(1));
                return;
            }
            if is_last {
                break;
            }
        }
        // A last shift back to ASCII stands for no character.
        self.decoded -= std::mem::take(&mut self.partial);
        self.raw.truncate(self.decoded);
        self.decoder = None;
    }

    /// Skips any byte order mark and obeys it; `false` if too few bytes have come to tell.
    fn pass_bom(&mut self) -> bool {
        let bytes = self.buffered_bytes();
        if !self.exhausted && matches!(bytes, [] | [0xEF | 0xFE | 0xFF] | [0xEF, 0xBB]) {
            return false;
        }
        let mark = encoding_rs::Encoding::for_bom(bytes);
        self.bom = Some(mark.is_some());
        if let Some((unicode, length)) = mark {
            self.encoding = Encoding::from_name(unicode.name()).unwrap_or_default();
            self.raw_start += length;
            self.position.bytes += length;
            self.decoded = self.raw_start;
        }
        true
    }

    fn replace_malformed(&mut self, length: usize) -> StreamError {
        let (position, _) = self.position_after(self.buffered().len());
        let at = self.raw_start + position.bytes - self.position.bytes;
        if self.encoding.is_irregular() {
            self.widths.push_back(length as u8);
        } else {
            self.replaced.push_back((position.bytes, length));
        }
        self.text.push(char::REPLACEMENT_CHARACTER);
        (self.decoded, self.decoder, self.partial) = (at + length, None, 0);
        StreamError::BadByte { byte: self.raw[at], encoding: self.encoding, position }
    }

    /// Has the unread bytes decoded afresh.
    #[inline]
    pub(super) fn forget_text(&mut self) {
        self.text.clear();
        self.replaced.clear();
        self.widths.clear();
        (self.text_start, self.decoded, self.partial) = (0, self.raw_start, 0);
        (self.decoder, self.malformed, self.held_return) = (None, None, false);
    }

    pub(super) fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let offset = self.source.seek(target)?;
        self.raw.clear();
        (self.raw_start, self.exhausted) = (0, false);
        self.forget_text();
        self.bom = match (offset, self.bom) {
            (0, None | Some(true)) => None,
            (_, known) => Some(known == Some(true)),
        };
        Ok(offset)
    }
}
