//! Numbers as text (ISO 6.4.4 and 6.4.5), read and written.

use std::fmt::Write;

use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::chars::{self, run_length};
use super::dialect::Dialect;
use super::quoted::{self, Escape};
use super::slip::Slip;
use crate::term::big::{self, MAX_INTEGER_BITS, MAX_RATIO_BITS};
use crate::term::{Number, Store, Throw};

/// How a number token is spelt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Notation {
    /// The digits follow a prefix of this length, such as `0x` or `36'`.
    Integer {
        radix: u8,
        prefix: u8,
    },
    Character,
    Ratio,
    Float,
    Infinity,
    NotANumber,
}

/// The length and the notation of the number at the start of `text`, which is a digit.
pub(super) fn scan(text: &str, dialect: Dialect) -> (usize, Notation) {
    let (bytes, iso) = (text.as_bytes(), dialect.iso);
    let whole = digits_end(bytes, 0, 10);
    let in_radix = |radix: u8, prefix: usize| {
        let end = groups_end(text, prefix, radix, iso);
        (end > prefix).then_some((end, Notation::Integer { radix, prefix: prefix as u8 }))
    };
    let special = match (&bytes[..whole], bytes.get(whole)) {
        (b"0", Some(b'\'')) => {
            character_length(&text[2..], dialect).map(|it| (2 + it, Notation::Character))
        }
        (b"0", Some(b'b')) => in_radix(2, 2),
        (b"0", Some(b'o')) => in_radix(8, 2),
        (b"0", Some(b'x')) => in_radix(16, 2),
        ([_] | [_, _], Some(b'\'')) if !iso => {
            let radix = text[..whole].parse().ok().filter(|radix| (2..=36).contains(radix));
            radix.and_then(|radix| in_radix(radix, whole + 1))
        }
        (_, Some(b'.' | b'e' | b'E')) => scan_float(text, whole, iso),
        _ => None,
    };
    special.unwrap_or_else(|| {
        let end = groups_end(text, 0, 10, iso);
        match bytes[end..] {
            [b'r', b'0'..=b'9', ..] if !iso => {
                (groups_end(text, end + 1, 10, iso), Notation::Ratio)
            }
            [b'/', b'0'..=b'9', ..] if dialect.natural_rationals => {
                (groups_end(text, end + 1, 10, iso), Notation::Ratio)
            }
            _ => (end, Notation::Integer { radix: 10, prefix: 0 }),
        }
    })
}

fn digits_end(bytes: &[u8], start: usize, radix: u8) -> usize {
    start + bytes[start..].iter().take_while(|&&it| char::from(it).is_digit(radix.into())).count()
}

/// Beyond the standard, digits may be grouped as in `1_000_000` or `1 000 000`.
fn groups_end(text: &str, start: usize, radix: u8, iso: bool) -> usize {
    let bytes = text.as_bytes();
    let mut end = digits_end(bytes, start, radix);
    while !iso && end > start {
        let next = match bytes.get(end) {
            Some(b'_') => end + 1 + run_length(&text[end + 1..], chars::is_layout),
            Some(b' ') if radix == 10 && digits_end(bytes, end + 1, 10) == end + 4 => end + 1,
            _ => break,
        };
        match digits_end(bytes, next, radix) {
            group_end if group_end > next => end = group_end,
            _ => break,
        }
    }
    end
}

fn scan_float(text: &str, whole: usize, iso: bool) -> Option<(usize, Notation)> {
    let bytes = text.as_bytes();
    let end = match bytes[whole..] {
        [b'.', b'0'..=b'9', ..] => digits_end(bytes, whole + 1, 10),
        _ if iso => return None,
        _ => whole,
    };
    Some(match bytes[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => {
            (digits_end(bytes, end + 2, 10), Notation::Float)
        }
        _ if end == whole => return None,
        [b'I', b'n', b'f', ..] if !iso && &text[..end] == "1.0" => (end + 3, Notation::Infinity),
        [b'N', b'a', b'N', ..] if !iso && text.starts_with("1.") => (end + 3, Notation::NotANumber),
        _ => (end, Notation::Float),
    })
}

/// The length of the character after `0'`, unless that quote opens an atom instead.
pub(super) fn character_length(text: &str, dialect: Dialect) -> Option<usize> {
    let iso = dialect.iso;
    match text.chars().next()? {
        '\\' if dialect.escapes => match quoted::escape(&text[1..], iso) {
            (_, Escape::Nothing) => None,
            (length, _) => Some(1 + length),
        },
        '\'' if text.starts_with("''") => Some(2),
        character if iso && (character == '\'' || character.is_ascii_control()) => None,
        character => Some(character.len_utf8()),
    }
}

/// The value of a token that `scan` found.
pub(super) fn value(
    store: &Store,
    token: &str,
    notation: Notation,
    negative: bool,
    iso: bool,
) -> Result<Number, Slip> {
    let sign = if negative { -1 } else { 1 };
    Ok(match notation {
        Notation::Integer { radix, prefix } => {
            let digits = &token[prefix.into()..];
            match i64::from_str_radix(digits, radix.into()) {
                Ok(small) => Number::Int(sign * small),
                Err(_) => {
                    (IBig::from(natural(store, digits, radix, MAX_INTEGER_BITS)?) * sign).into()
                }
            }
        }
        Notation::Character => {
            let sequence = token[2..].strip_prefix('\\').filter(|it| !it.is_empty());
            let character = match sequence.map(|it| quoted::escape(it, iso).1) {
                Some(Escape::Character(character)) => Some(character),
                Some(Escape::Faulty(slip)) => return Err(slip),
                _ => token.chars().next_back(),
            };
            Number::Int(sign * character.map_or(0, |it| it as i64))
        }
        Notation::Ratio => {
            let (numerator, denominator) =
                token.split_once(['r', '/']).ok_or(Slip::IllegalNumber)?;
            let denominator = natural(store, denominator, 10, MAX_RATIO_BITS)?;
            if denominator.is_zero() {
                return Err(Slip::IllegalNumber);
            }
            let numerator = natural(store, numerator, 10, MAX_RATIO_BITS)?;
            RBig::from_parts(IBig::from(numerator) * sign, denominator).into()
        }
        Notation::Float => {
            let finite = token.parse().ok().filter(|it: &f64| it.is_finite());
            Number::Float(sign as f64 * finite.ok_or(Slip::FloatOverflow)?)
        }
        Notation::Infinity => Number::Float(sign as f64 * f64::INFINITY),
        Notation::NotANumber => Number::Float(f64::NAN),
    })
}

fn natural(store: &Store, grouped: &str, radix: u8, most_bits: usize) -> Result<UBig, Throw> {
    let grouped = grouped.trim_start_matches('0');
    let count = grouped.bytes().filter(u8::is_ascii_alphanumeric).count();
    let least_bits = (count.saturating_sub(1) as f64 * f64::from(radix).log2()) as usize;
    if least_bits > most_bits {
        return Err(Throw::Memory);
    }
    store.ensure_room(least_bits / 2 + if count == grouped.len() { 0 } else { count })?;
    if count == grouped.len() {
        return big::from_digits(store, grouped, radix);
    }
    let digits: String = grouped.chars().filter(char::is_ascii_alphanumeric).collect();
    big::from_digits(store, &digits, radix)
}

/// The shortest text that reads back as the number. It is the same in both dialects.
pub(crate) fn number_text(store: &Store, number: &Number) -> Result<String, Throw> {
    let mut text = String::new();
    push_number(store, number, &mut text).map(|()| text)
}

pub(crate) fn push_number(store: &Store, number: &Number, out: &mut String) -> Result<(), Throw> {
    let push_integer = |value: &IBig, out: &mut String| {
        out.extend((value.sign() == Sign::Negative).then_some('-'));
        big::push_digits(store, &value.unsigned_abs(), 10, out)
    };
    match number {
        Number::Int(value) => out.push_str(itoa::Buffer::new().format(*value)),
        Number::Float(value) => _ = push_float(*value, out),
        Number::Big(value) => push_integer(value, out)?,
        Number::Ratio(value) => {
            push_integer(value.numerator(), out)?;
            out.push('r');
            big::push_digits(store, value.denominator(), 10, out)?;
        }
    }
    Ok(())
}

/// Words for a number whose digits would take long to find, and which a message would cut anyway.
pub(super) fn summary(number: &Number) -> Option<String> {
    let (kind, bits) = match number {
        Number::Big(value) => ("integer", value.bit_len()),
        Number::Ratio(it) => ("rational", it.numerator().bit_len() + it.denominator().bit_len()),
        Number::Int(_) | Number::Float(_) => return None,
    };
    let digits = (bits as f64 * std::f64::consts::LOG10_2).ceil();
    (bits > big::QUICK_BITS).then(|| format!("<{kind} of about {digits} digits>"))
}

fn push_float(value: f64, out: &mut String) -> std::fmt::Result {
    if value.is_nan() {
        out.write_str("1.5NaN")
    } else if value.is_infinite() {
        out.write_str(if value < 0.0 { "-1.0Inf" } else { "1.0Inf" })
    } else if value == 0.0 || value.abs() >= 1e-4 && (value.abs() < 1e15 || value.fract() != 0.0) {
        write!(out, "{value:?}")
    } else {
        let scientific = format!("{value:e}");
        let (mantissa, exponent) = scientific.split_once('e').unwrap_or_default();
        let fraction = if mantissa.contains('.') { "" } else { ".0" };
        let sign = if exponent.starts_with('-') { "" } else { "+" };
        write!(out, "{mantissa}{fraction}e{sign}{exponent}")
    }
}
