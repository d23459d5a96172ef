//! Quoted text and its escape sequences (ISO 6.4.2.1), read and written.

use std::borrow::Cow;
use std::fmt::Write;

use super::chars::{self, run_length};
use super::dialect::Dialect;
use super::slip::{Fault, Slip};

const CONTROL_ESCAPES: [(char, char); 7] = [
    ('a', '\x07'),
    ('b', '\x08'),
    ('t', '\t'),
    ('n', '\n'),
    ('v', '\x0b'),
    ('f', '\x0c'),
    ('r', '\r'),
];

pub(super) enum Extent {
    /// The length, with the closing quote.
    Closed(usize),
    LineEnded,
    TextEnded,
}

/// Finds the closing quote in the text after an opening one.
pub(super) fn scan(text: &str, quote: u8, dialect: Dialect) -> Extent {
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'\\' if dialect.escapes => at += escape(&text[at..], true).0,
            b'\n' if dialect.iso => return Extent::LineEnded,
            _ if byte != quote => {}
            _ if bytes.get(at) == Some(&quote) => at += 1,
            _ => return Extent::Closed(at),
        }
    }
    Extent::TextEnded
}

pub(super) enum Escape {
    Character(char),
    /// A continuation line, or `\c`.
    Nothing,
    Faulty(Slip),
}

/// The length and the meaning of the escape sequence in the text after a backslash.
pub(super) fn escape(text: &str, iso: bool) -> (usize, Escape) {
    let Some(first) = text.chars().next() else { return (0, Escape::Faulty(Slip::UnknownEscape)) };
    let continuation = |length: usize| {
        let indent =
            if iso { 0 } else { run_length(&text[length..], |it| it == ' ' || it == '\t') };
        (length + indent, Escape::Nothing)
    };
    match first {
        '\\' | '\'' | '"' | '`' => (1, Escape::Character(first)),
        '\n' => continuation(1),
        '\r' if text.starts_with("\r\n") => continuation(2),
        '0'..='7' => numeric_escape(text, 0, 8, iso),
        'x' => numeric_escape(text, 1, 16, iso),
        'e' if !iso => (1, Escape::Character('\x1b')),
        's' if !iso => (1, Escape::Character(' ')),
        'c' if !iso => (1 + run_length(&text[1..], chars::is_layout), Escape::Nothing),
        'u' | 'U' if !iso => {
            let length = if first == 'u' { 4 } else { 8 };
            match text.get(1..=length).filter(|it| it.bytes().all(|it| it.is_ascii_hexdigit())) {
                Some(digits) => (1 + length, character_with_code(digits, 16)),
                None => (1, Escape::Faulty(Slip::ShortUnicodeEscape)),
            }
        }
        _ => match CONTROL_ESCAPES.iter().find(|(letter, _)| *letter == first) {
            Some(&(_, control)) => (1, Escape::Character(control)),
            None => (first.len_utf8(), Escape::Faulty(Slip::UnknownEscape)),
        },
    }
}

fn numeric_escape(text: &str, start: usize, radix: u32, iso: bool) -> (usize, Escape) {
    let end = start + run_length(&text[start..], |it| it.is_digit(radix));
    let closed = text[end..].starts_with('\\');
    if end == start {
        (end, Escape::Faulty(Slip::UnknownEscape))
    } else if iso && !closed {
        (end, Escape::Faulty(Slip::UnclosedEscape))
    } else {
        (end + usize::from(closed), character_with_code(&text[start..end], radix))
    }
}

fn character_with_code(digits: &str, radix: u32) -> Escape {
    let character = u32::from_str_radix(digits, radix).ok().and_then(char::from_u32);
    character.map_or(Escape::Faulty(Slip::NoSuchCharacter), Escape::Character)
}

/// The characters that a whole quoted token stands for. It starts at `offset` in its text.
pub(super) fn decode(token: &str, offset: usize, dialect: Dialect) -> Result<Cow<'_, str>, Fault> {
    let iso = dialect.iso;
    let quote = char::from(token.as_bytes()[0]);
    let inside = &token[1..token.len() - 1];
    let is_special = |it: char| it == quote || it == '\\' || it.is_ascii_control();
    if !inside.contains(is_special) {
        return Ok(Cow::Borrowed(inside));
    }
    let mut decoded = String::with_capacity(inside.len());
    let mut rest = inside;
    while let Some(at) = rest.find(is_special) {
        decoded.push_str(&rest[..at]);
        let (special, after) = (char::from(rest.as_bytes()[at]), &rest[at + 1..]);
        let (length, meaning) = match special {
            '\\' if dialect.escapes => escape(after, iso),
            '\\' => (0, Escape::Character(special)),
            _ if special == quote => {
                (usize::from(after.starts_with(quote)), Escape::Character(quote))
            }
            _ if iso => (0, Escape::Faulty(Slip::ControlInQuotes)),
            '\r' if after.starts_with('\n') => (0, Escape::Nothing),
            _ => (0, Escape::Character(special)),
        };
        match meaning {
            Escape::Character(character) => decoded.push(character),
            Escape::Nothing => {}
            Escape::Faulty(slip) => {
                let start = offset + inside.len() - after.len();
                return Err(slip.at(start..start + 1 + length));
            }
        }
        rest = &after[length..];
    }
    decoded.push_str(rest);
    Ok(Cow::Owned(decoded))
}

/// How the writer spells a character that cannot stand for itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Escapes {
    /// `\x1B\`
    #[default]
    Standard,
    /// `\u001B`
    Unicode,
    /// As it is, with the quote doubled.
    None,
}

/// Tells whether a character can go where the text is going.
pub(crate) type Repertoire = std::sync::Arc<dyn Fn(char) -> bool + Send + Sync>;

/// Appends what stands between the quotes.
pub(super) fn encode(
    text: &str,
    quote: char,
    escapes: Escapes,
    repertoire: Option<&Repertoire>,
    out: &mut String,
) {
    for character in text.chars() {
        let code = u32::from(character);
        if escapes == Escapes::None {
            out.extend((character == quote).then_some(quote));
            out.push(character);
        } else if character == quote || character == '\\' {
            out.extend(['\\', character]);
        } else if chars::is_printable(character) && repertoire.is_none_or(|has| has(character)) {
            out.push(character);
        } else if let Some(&(letter, _)) = CONTROL_ESCAPES.iter().find(|it| it.1 == character) {
            out.extend(['\\', letter]);
        } else {
            let _ = match escapes {
                Escapes::Unicode if code > 0xffff => write!(out, "\\U{code:08X}"),
                Escapes::Unicode => write!(out, "\\u{code:04X}"),
                _ => write!(out, "\\x{code:X}\\"),
            };
        }
    }
}
