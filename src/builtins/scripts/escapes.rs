//! Escaping text for XML and HTML.

use std::fmt::Write;

use crate::builtins::args::TextKind;
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Result};

pub(in crate::builtins) const BUILTINS: &[Builtin] =
    &[Builtin::det("$escape_markup", &["+Text", "+Specials", "+Encoding", "-String"], "", escape)];

/// Writes a reference for each special character, and for each that the encoding lacks.
fn escape(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (text, specials) = (m.atomic_text(a[0], "atomic")?, m.text(a[1])?);
    let encoding = m.expect_encoding(a[2])?;
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        m.pace_off_heap(1, escaped.len())?;
        let is_held = character.is_ascii() || encoding.can_represent(character);
        match character {
            _ if is_held && !specials.contains(character) => escaped.push(character),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '"' => escaped.push_str("&quot;"),
            _ => drop(write!(escaped, "&#{};", u32::from(character))),
        }
    }
    m.unify_text(a[3], TextKind::String, &escaped)
}
