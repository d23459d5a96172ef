//! Conversions between atoms, strings, numbers and lists, and the length and case of text.

use crate::builtins::args::{TextKind, char_from_code};
use crate::machine::{Builtin, Machine};
use crate::syntax;
use crate::term::{Cell, ListEnd, Number, Result, Tag, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "atom_length",
        &["+Atom", "?Length"],
        "Length is the number of characters in Atom.",
        atom_length,
    )
    .iso(),
    Builtin::det(
        "string_length",
        &["+Text", "?Length"],
        "Length is the number of characters in Text.",
        string_length,
    ),
    Builtin::det(
        "atom_chars",
        &["?Atom", "?Chars"],
        "Chars is the list of the characters of Atom.",
        |m, a| atom_list(m, a, TextKind::Chars),
    )
    .iso(),
    Builtin::det(
        "atom_codes",
        &["?Atom", "?Codes"],
        "Codes is the list of the character codes of Atom.",
        |m, a| atom_list(m, a, TextKind::Codes),
    )
    .iso(),
    Builtin::det(
        "string_chars",
        &["?String", "?Chars"],
        "Chars is the list of the characters of String.",
        |m, a| string_list(m, a, TextKind::Chars),
    ),
    Builtin::det(
        "string_codes",
        &["?String", "?Codes"],
        "Codes is the list of the character codes of String.",
        |m, a| string_list(m, a, TextKind::Codes),
    ),
    Builtin::det(
        "number_chars",
        &["?Number", "?Chars"],
        "Chars spells Number. Raises a syntax error if Chars spells no number.",
        |m, a| number_list(m, a, TextKind::Chars),
    )
    .iso(),
    Builtin::det(
        "number_codes",
        &["?Number", "?Codes"],
        "Codes spells Number. Raises a syntax error if Codes spells no number.",
        |m, a| number_list(m, a, TextKind::Codes),
    )
    .iso(),
    Builtin::det(
        "char_code",
        &["?Char", "?Code"],
        "Code is the Unicode code point of Char.",
        char_code,
    )
    .iso(),
    Builtin::det(
        "atom_number",
        &["?Atom", "?Number"],
        "Atom spells Number. Fails if Atom spells no number.",
        atom_number,
    ),
    Builtin::det(
        "number_string",
        &["?Number", "?String"],
        "String spells Number. Fails if String spells no number.",
        number_string,
    ),
    Builtin::det(
        "name",
        &["?Atomic", "?Codes"],
        "Codes spells Atomic, which is made a number if possible and an atom otherwise.",
        name,
    ),
    Builtin::det(
        "atom_string",
        &["?Atom", "?String"],
        "Atom and String have the same text.",
        |m, a| convert(m, [(a[0], TextKind::Atom), (a[1], TextKind::String)]),
    ),
    Builtin::det(
        "string_to_atom",
        &["?String", "?Atom"],
        "String and Atom have the same text.",
        |m, a| convert(m, [(a[0], TextKind::String), (a[1], TextKind::Atom)]),
    ),
    Builtin::det(
        "text_to_string",
        &["+Text", "-String"],
        "String has the text of an atom, a string, or a list of codes or characters.",
        text_to_string,
    ),
    Builtin::det(
        "upcase_atom",
        &["+Text", "-Upper"],
        "Upper is the atom of Text in upper case.",
        |m, a| map_chars(m, a, TextKind::Atom, to_upper),
    ),
    Builtin::det(
        "downcase_atom",
        &["+Text", "-Lower"],
        "Lower is the atom of Text in lower case.",
        |m, a| map_chars(m, a, TextKind::Atom, to_lower),
    ),
    Builtin::det(
        "string_upper",
        &["+Text", "-Upper"],
        "Upper is the string of Text in upper case.",
        |m, a| map_chars(m, a, TextKind::String, to_upper),
    ),
    Builtin::det(
        "string_lower",
        &["+Text", "-Lower"],
        "Lower is the string of Text in lower case.",
        |m, a| map_chars(m, a, TextKind::String, to_lower),
    ),
];

/// ISO 8.16.1.
fn atom_length(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if m.flags.iso {
        m.expect_atom(a[0])?;
        m.var_or(a[1], |store, length| store.expect_natural(length))?;
    }
    text_length(m, a[0], a[1])
}

fn string_length(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = if a[0] == Cell::NIL { known::EMPTY.cell() } else { a[0] };
    text_length(m, text, a[1])
}

fn text_length(m: &mut Machine, text: Cell, length: Cell) -> Result<bool> {
    let chars = match m.indexed_text(text) {
        Some(text) => text.chars,
        None => m.text(text)?.chars().count(),
    };
    m.var_or(length, |store, length| store.expect_int(length))?;
    Ok(m.unify(length, Cell::count(chars)))
}

/// ISO 8.16.4 and 8.16.5.
fn atom_list(m: &mut Machine, a: &[Cell], kind: TextKind) -> Result<bool> {
    if m.flags.iso {
        m.var_or(a[0], |store, atom| store.expect_atom(atom))?;
        check_iso_list(m, a[1], kind)?;
    }
    if a[0].is_var() {
        let text = m.sequence_text(a[1])?;
        return m.unify_text(a[0], TextKind::Atom, &text);
    }
    let text = m.atomic_text(a[0], "atom")?;
    match_sequence(m, a[1], kind, &text)
}

fn string_list(m: &mut Machine, a: &[Cell], kind: TextKind) -> Result<bool> {
    if a[0].is_var() {
        let text = m.sequence_text(a[1])?;
        return m.unify_text(a[0], TextKind::String, &text);
    }
    let text = m.text(a[0])?;
    m.match_text(a[1], kind, &text)
}

/// Unifies with the list of the text, or compares with a string or the other kind of list.
fn match_sequence(m: &mut Machine, list: Cell, kind: TextKind, text: &str) -> Result<bool> {
    if list.is_var() || list.is(Tag::List) {
        m.match_text(list, kind, text)
    } else {
        Ok(*m.sequence_text(list)? == *text)
    }
}

/// The standard's errors for a list or partial list, some of whose elements may be unbound.
fn check_iso_list(m: &mut Machine, list: Cell, kind: TextKind) -> Result<()> {
    let (items, end) = m.list_items(list);
    if let ListEnd::Other(_) = end {
        return Err(m.type_error("list", list));
    }
    for item in items.into_iter().filter(|item| !item.is_var()) {
        if kind == TextKind::Codes {
            expect_code(m, item)?;
        } else {
            expect_char(m, item)?;
        }
    }
    Ok(())
}

fn expect_char(m: &mut Machine, term: Cell) -> Result<char> {
    m.atom_char(term).ok_or_else(|| m.expected("character", term))
}

fn expect_code(m: &mut Machine, term: Cell) -> Result<char> {
    char_from_code(m.expect_int(term)?).ok_or_else(|| {
        if m.flags.iso {
            m.representation_error("character_code")
        } else {
            m.type_error("character_code", term)
        }
    })
}

/// ISO 8.16.6.
fn char_code(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if a[0].is_var() {
        let character = expect_code(m, a[1])?;
        let atom = m.char_atom(character);
        return Ok(m.unify(a[0], atom));
    }
    let character = expect_char(m, a[0])?;
    if !a[1].is_var() {
        expect_code(m, a[1])?;
    }
    Ok(m.unify(a[1], Cell::count(character as usize)))
}

/// A number with at most a sign before it: no layout and no comment.
fn bare_number(m: &Machine, text: &str) -> Result<Option<Number>> {
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    if !unsigned.starts_with(char::is_numeric) {
        return Ok(None);
    }
    syntax::parse_number(m, text)
}

fn unify_number(m: &mut Machine, term: Cell, number: Option<Number>) -> bool {
    number.is_some_and(|number| {
        let number = m.new_number(number);
        m.unify(term, number)
    })
}

fn spell_number(m: &mut Machine, number: Cell, term: Cell, kind: TextKind) -> Result<bool> {
    let number = m.expect_number(number)?;
    let text = syntax::number_text(m, &number)?;
    m.unify_text(term, kind, &text)
}

fn check_number_or_var(m: &mut Machine, term: Cell) -> Result<()> {
    if term.is_var() || term.is_number() { Ok(()) } else { Err(m.type_error("number", term)) }
}

/// ISO 8.16.7 and 8.16.8.
fn number_list(m: &mut Machine, a: &[Cell], kind: TextKind) -> Result<bool> {
    check_number_or_var(m, a[0])?;
    if m.flags.iso {
        check_iso_list(m, a[1], kind)?;
    }
    if !a[0].is_var() && !m.is_ground(a[1]) {
        return spell_number(m, a[0], a[1], kind);
    }
    let text = m.sequence_text(a[1])?;
    let number = if m.flags.iso {
        syntax::parse_number(m, &text)?
    } else {
        bare_number(m, text.trim_start())?
    };
    if number.is_none() {
        return Err(m.syntax_error("illegal_number"));
    }
    Ok(unify_number(m, a[0], number))
}

fn atom_number(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if a[0].is_var() {
        return spell_number(m, a[1], a[0], TextKind::Atom);
    }
    let Some(text) = m.atom_or_string(a[0]) else { return Err(m.type_error("atom", a[0])) };
    let number = bare_number(m, text)?;
    Ok(unify_number(m, a[1], number))
}

fn number_string(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    check_number_or_var(m, a[0])?;
    if a[1].is_var() {
        return spell_number(m, a[0], a[1], TextKind::String);
    }
    let text = m.sequence_text(a[1])?;
    let number = bare_number(m, &text)?;
    Ok(unify_number(m, a[0], number))
}

fn name(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[0].is_var() {
        let text = m.atomic_text(a[0], "atomic")?;
        return match_sequence(m, a[1], TextKind::Codes, &text);
    }
    let text = m.sequence_text(a[1])?;
    match bare_number(m, &text)? {
        None => m.unify_text(a[0], TextKind::Atom, &text),
        number => Ok(unify_number(m, a[0], number)),
    }
}

/// Converts the first term that is bound into the other.
fn convert(m: &mut Machine, mut terms: [(Cell, TextKind); 2]) -> Result<bool> {
    if terms[0].0.is_var() {
        terms.reverse();
    }
    let [(from, from_kind), (to, to_kind)] = terms;
    let text = m.text_or(from, if from_kind == TextKind::Atom { "atom" } else { "string" })?;
    m.match_text(to, to_kind, &text)
}

fn text_to_string(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if a[0].is_number() {
        return Err(m.type_error("text", a[0]));
    }
    let text = m.text(a[0])?;
    m.match_text(a[1], TextKind::String, &text)
}

/// One character for one, so `ß` stays as it is.
pub(super) fn to_upper(character: char) -> char {
    if character.is_ascii() {
        return character.to_ascii_uppercase();
    }
    let mut upper = character.to_uppercase();
    upper.next().filter(|_| upper.len() == 0).unwrap_or(character)
}

pub(super) fn to_lower(character: char) -> char {
    if character.is_ascii() {
        return character.to_ascii_lowercase();
    }
    character.to_lowercase().next().unwrap_or(character)
}

fn map_chars(
    m: &mut Machine,
    a: &[Cell],
    kind: TextKind,
    map: impl Fn(char) -> char,
) -> Result<bool> {
    let text: String = m.atomic_text(a[0], "atomic")?.chars().map(map).collect();
    if a[1].is_compound() {
        return Err(m.type_error(if kind == TextKind::Atom { "atom" } else { "string" }, a[1]));
    }
    m.match_text(a[1], kind, &text)
}
