//! Reading and writing one character, code or byte (ISO 8.12 and 8.13).
//!
//! Each of these takes a stream as its first argument, or uses the current one.

use crate::arith::evaluate;
use crate::builtins::args::{Purpose, char_from_code, optional_stream};
use crate::machine::{Builtin, Machine};
use crate::stream::StreamId;
use crate::term::{Cell, Number, Result, Terms, clamped, known};

const TAKE: bool = true;
const PEEK: bool = false;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("get_char", &["?Char"], "Reads a character, or `end_of_file`.", char_in::<TAKE>)
        .iso(),
    Builtin::det("get_char", &["+Stream", "?Char"], "get_char/1 on Stream.", char_in::<TAKE>).iso(),
    Builtin::det(
        "peek_char",
        &["?Char"],
        "Like get_char/1, but leaves it unread.",
        char_in::<PEEK>,
    )
    .iso(),
    Builtin::det("peek_char", &["+Stream", "?Char"], "peek_char/1 on Stream.", char_in::<PEEK>)
        .iso(),
    Builtin::det("get_code", &["?Code"], "Reads a character's code, or -1.", code_in::<TAKE>).iso(),
    Builtin::det("get_code", &["+Stream", "?Code"], "get_code/1 on Stream.", code_in::<TAKE>).iso(),
    Builtin::det(
        "peek_code",
        &["?Code"],
        "Like get_code/1, but leaves it unread.",
        code_in::<PEEK>,
    )
    .iso(),
    Builtin::det("peek_code", &["+Stream", "?Code"], "peek_code/1 on Stream.", code_in::<PEEK>)
        .iso(),
    Builtin::det("get_byte", &["?Byte"], "Reads a byte, or -1.", byte_in::<TAKE>).iso(),
    Builtin::det("get_byte", &["+Stream", "?Byte"], "get_byte/1 on Stream.", byte_in::<TAKE>).iso(),
    Builtin::det(
        "peek_byte",
        &["?Byte"],
        "Like get_byte/1, but leaves it unread.",
        byte_in::<PEEK>,
    )
    .iso(),
    Builtin::det("peek_byte", &["+Stream", "?Byte"], "peek_byte/1 on Stream.", byte_in::<PEEK>)
        .iso(),
    Builtin::det("get0", &["?Code"], "The same as get_code/1.", code_in::<TAKE>),
    Builtin::det("get0", &["+Stream", "?Code"], "The same as get_code/2.", code_in::<TAKE>),
    Builtin::det("get", &["?Code"], "Like get_code/1, but first skips layout.", get),
    Builtin::det("get", &["+Stream", "?Code"], "get/1 on Stream.", get),
    Builtin::det("skip", &["+Char"], "Reads up to and including Char, or to the end.", skip),
    Builtin::det("skip", &["+Stream", "+Char"], "skip/1 on Stream.", skip),
    Builtin::det("put_char", &["+Char"], "Writes a character.", put_char).iso(),
    Builtin::det("put_char", &["+Stream", "+Char"], "put_char/1 on Stream.", put_char).iso(),
    Builtin::det("put_code", &["+Code"], "Writes the character that has Code.", put_code).iso(),
    Builtin::det("put_code", &["+Stream", "+Code"], "put_code/1 on Stream.", put_code).iso(),
    Builtin::det("put_byte", &["+Byte"], "Writes a byte.", put_byte).iso(),
    Builtin::det("put_byte", &["+Stream", "+Byte"], "put_byte/1 on Stream.", put_byte).iso(),
    Builtin::det("put", &["+Char"], "Writes a character, given as itself or as its code.", put),
    Builtin::det("put", &["+Stream", "+Char"], "put/1 on Stream.", put),
    Builtin::det("nl", &[], "Writes a newline.", nl).iso(),
    Builtin::det("nl", &["+Stream"], "nl/0 on Stream.", nl).iso(),
    Builtin::det("tab", &["+Count"], "Writes Count spaces. Count is evaluated.", tab),
    Builtin::det("tab", &["+Stream", "+Count"], "tab/1 on Stream.", tab),
];

impl Machine {
    /// The next character, left unread.
    #[inline]
    pub(crate) fn peek_char(&mut self, id: StreamId) -> Result<Option<char>> {
        loop {
            let next = self.stream(id)?.buffered().chars().next();
            if next.is_some() || !self.fill(id)? {
                return Ok(next);
            }
        }
    }

    #[inline]
    pub(crate) fn get_char(&mut self, id: StreamId) -> Result<Option<char>> {
        let next = self.peek_char(id)?;
        match next {
            Some(character) => self.stream(id)?.consume(character.len_utf8()),
            None => self.stream(id)?.pass_end(),
        }
        Ok(next)
    }
}

pub(super) fn code_or_end(character: Option<char>) -> Cell {
    Cell::small(character.map_or(-1, |it| it as i64))
}

fn only_char(text: &str) -> Option<char> {
    text.parse().ok()
}

fn next_char<const TAKES: bool>(m: &mut Machine, stream: Option<Cell>) -> Result<Option<char>> {
    let id = m.stream_for(stream, Purpose::ReadText)?;
    if TAKES { m.get_char(id) } else { m.peek_char(id) }
}

fn char_in<const TAKES: bool>(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (stream, a) = optional_stream(a, 1);
    if m.flags.iso && !a[0].is_var() {
        let fits = |atom| atom == known::END_OF_FILE || only_char(m.name(atom)).is_some();
        if !a[0].as_atom().is_some_and(fits) {
            return Err(m.type_error("in_character", a[0]));
        }
    }
    let character = match next_char::<TAKES>(m, stream)? {
        Some(character) => m.char_atom(character),
        None => known::END_OF_FILE.cell(),
    };
    Ok(m.unify(a[0], character))
}

fn code_in<const TAKES: bool>(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (stream, a) = optional_stream(a, 1);
    if m.flags.iso && !a[0].is_var() {
        let code = m.expect_int(a[0])?;
        if code != -1 && char_from_code(code).is_none() {
            return Err(m.representation_error("in_character_code"));
        }
    }
    let code = code_or_end(next_char::<TAKES>(m, stream)?);
    Ok(m.unify(a[0], code))
}

fn byte_in<const TAKES: bool>(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (stream, a) = optional_stream(a, 1);
    if !a[0].is_var() && !matches!(a[0].as_small(), Some(-1..=255)) {
        return Err(m.type_error("in_byte", a[0]));
    }
    let id = m.stream_for(stream, Purpose::ReadBytes)?;
    if m.stream(id)?.buffered_bytes().is_empty() {
        m.fill_bytes(id)?;
    }
    let stream = m.stream(id)?;
    let byte = stream.buffered_bytes().first().copied();
    match byte {
        Some(_) if TAKES => stream.consume_byte(),
        None if TAKES => stream.pass_end(),
        _ => {}
    }
    Ok(m.unify(a[0], Cell::small(byte.map_or(-1, i64::from))))
}

/// Reads up to and including the first character that is `wanted`.
fn read_until(
    m: &mut Machine,
    stream: Option<Cell>,
    wanted: impl Fn(char) -> bool,
) -> Result<Option<char>> {
    let id = m.stream_for(stream, Purpose::ReadText)?;
    loop {
        let stream = m.stream(id)?;
        let unwanted = stream.buffered().find(&wanted).unwrap_or(stream.buffered().len());
        stream.consume(unwanted);
        let next = m.get_char(id)?;
        if next.is_none_or(&wanted) {
            return Ok(next);
        }
    }
}

fn get(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (stream, a) = optional_stream(a, 1);
    let visible = read_until(m, stream, |it| !it.is_whitespace() && !it.is_control())?;
    Ok(m.unify(a[0], code_or_end(visible)))
}

fn skip(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (stream, a) = optional_stream(a, 1);
    let last = any_char(m, a[0])?;
    read_until(m, stream, |it| it == last).map(|_| true)
}

/// A character, a code, or text of one character.
fn any_char(m: &mut Machine, term: Cell) -> Result<char> {
    let inner = match m.unpack(term, known::DOT) {
        Some([only, Cell::NIL]) => only,
        _ => term,
    };
    let character = match inner.as_small() {
        Some(code) => char_from_code(code),
        None => m.atom_or_string(inner).and_then(only_char),
    };
    character.ok_or_else(|| m.expected("character", term))
}

#[inline]
fn write_char(m: &mut Machine, stream: Option<Cell>, character: char) -> Result<bool> {
    let id = m.stream_for(stream, Purpose::WriteText)?;
    m.put_text(id, character.encode_utf8(&mut [0; 4])).map(|()| true)
}

fn put(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (stream, a) = optional_stream(a, 1);
    let character = any_char(m, a[0])?;
    write_char(m, stream, character)
}

fn put_char(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let character = a[a.len() - 1];
    if m.flags.iso && !character.is_atom() {
        return Err(m.expected("character", character));
    }
    put(m, a)
}

fn put_code(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if m.flags.iso && char_from_code(m.expect_int(a[a.len() - 1])?).is_none() {
        return Err(m.representation_error("character_code"));
    }
    put(m, a)
}

fn put_byte(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (stream, a) = optional_stream(a, 1);
    let byte = a[0].as_small().and_then(|byte| u8::try_from(byte).ok());
    let byte = byte.ok_or_else(|| m.expected("byte", a[0]))?;
    let id = m.stream_for(stream, Purpose::WriteBytes)?;
    m.stream(id)?.write_byte(byte).or_else(|error| m.finish_write(id, error))?;
    Ok(true)
}

fn nl(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    write_char(m, a.first().copied(), '\n')
}

fn tab(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    const SPACES: &str = "                                                                ";
    let (stream, a) = optional_stream(a, 1);
    let id = m.stream_for(stream, Purpose::WriteText)?;
    let Number::Int(count) = evaluate(m, a[0])? else {
        return Err(m.type_error("integer_expression", a[0]));
    };
    let mut left = clamped(count);
    if m.stream(id)?.keeps_output() {
        m.ensure_room(left)?;
    }
    while left > SPACES.len() {
        m.check_limits()?;
        m.put_text(id, SPACES)?;
        left -= SPACES.len();
    }
    m.put_text(id, &SPACES[..left]).map(|()| true)
}
