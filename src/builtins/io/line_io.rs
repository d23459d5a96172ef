//! Reading text by the line, by the block or whole.

use super::char_io::code_or_end;
use crate::machine::{Builtin, Machine};
use crate::stream::StreamId;
use crate::term::{Cell, Result, Terms, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "read_line_to_string",
        &["+Stream", "-Line"],
        "Line is the next line without its ending, as a string, or `end_of_file`.",
        |m, a| read_line(m, a, |m, line| m.ensure_room(line.len()).map(|()| m.string(line))),
    ),
    Builtin::det(
        "read_line_to_codes",
        &["+Stream", "-Line"],
        "Line is the next line without its ending, as codes, or `end_of_file`.",
        |m, a| read_line(m, a, |m, line| codes_with_tail(m, line, Cell::NIL)),
    ),
    Builtin::det(
        "read_line_to_codes",
        &["+Stream", "-Line", "?Tail"],
        "Line is the next line with its ending, then Tail, which is `[]` at the end of Stream.",
        read_line_with_tail,
    ),
    Builtin::det(
        "read_stream_to_codes",
        &["+Stream", "-Codes"],
        "Codes is the rest of Stream.",
        read_stream_to_codes,
    ),
    Builtin::det(
        "read_stream_to_codes",
        &["+Stream", "-Codes", "?Tail"],
        "Codes is the rest of Stream, then Tail.",
        read_stream_to_codes,
    ),
    Builtin::det(
        "read_string",
        &["+Stream", "?Length", "-String"],
        "Reads Length characters, or fewer at the end. If Length is unbound, reads them all.",
        read_string,
    ),
    Builtin::det(
        "read_string",
        &["+Stream", "+Separators", "+Padding", "-Separator", "-String"],
        "Reads up to one of Separators, and strips Padding. Separator is its code, or -1.",
        read_field,
    ),
    Builtin::det(
        "peek_string",
        &["+Stream", "+Length", "-String"],
        "String is the next Length characters, or fewer at the end. They stay unread.",
        |m, a| {
            let (id, count) = (m.input_stream(a[0])?, m.expect_natural(a[1])?);
            let length = buffer_chars(m, id, count)?;
            let text = m.stream(id)?.buffered()[..length].to_owned();
            unify_string(m, a[2], &text)
        },
    ),
    Builtin::det(
        "read_pending_codes",
        &["+Stream", "-Codes", "?Tail"],
        "Codes is what one read of Stream gives, then Tail. Both are `[]` at the end.",
        |m, a| read_pending(m, a, codes_with_tail),
    ),
    Builtin::det(
        "read_pending_chars",
        &["+Stream", "-Chars", "?Tail"],
        "Like read_pending_codes/3, for characters.",
        |m, a| read_pending(m, a, chars_with_tail),
    ),
    Builtin::det("fill_buffer", &["+Stream"], "Waits until Stream has text or ends.", |m, a| {
        let id = m.input_stream(a[0])?;
        m.peek_char(id).map(|_| true)
    }),
    Builtin::det(
        "$lazy_block",
        &["+Cell", "-Codes"],
        "Codes is the block that Cell, a lazy(Stream, Block) term, stands for.",
        lazy_block,
    ),
];

pub(super) fn codes_with_tail(m: &mut Machine, text: &str, tail: Cell) -> Result<Cell> {
    m.ensure_cells(2 * text.len())?;
    Ok(m.list_with_tail(text.chars().map(|it| Cell::count(it as usize)), tail))
}

pub(super) fn chars_with_tail(m: &mut Machine, text: &str, tail: Cell) -> Result<Cell> {
    m.ensure_cells(3 * text.len())?;
    let chars: Vec<Cell> = text.chars().map(|it| m.char_atom(it)).collect();
    Ok(m.list_with_tail(chars, tail))
}

fn unify_string(m: &mut Machine, term: Cell, text: &str) -> Result<bool> {
    m.ensure_room(text.len())?;
    let string = m.string(text);
    Ok(m.unify(term, string))
}

fn take(m: &mut Machine, id: StreamId, length: usize) -> Result<String> {
    let stream = m.stream(id)?;
    let text = stream.buffered()[..length].to_owned();
    stream.consume(length);
    Ok(text)
}

/// Reads up to the separator whose offset `find` gives, and then that.
/// Nothing is consumed before it is found, so after a bad byte the read can be tried again.
fn read_until(
    m: &mut Machine,
    id: StreamId,
    find: impl Fn(&str) -> Option<usize>,
) -> Result<(String, Option<char>)> {
    let mut searched = 0;
    let length = loop {
        let buffered = m.stream(id)?.buffered();
        if let Some(offset) = find(&buffered[searched..]) {
            break searched + offset;
        }
        searched = buffered.len();
        if !m.fill(id)? {
            break searched;
        }
    };
    let text = take(m, id, length)?;
    // The end of an unfinished last line is left for the next read to find.
    let separator = if length > 0 && m.peek_char(id)?.is_none() { None } else { m.get_char(id)? };
    Ok((text, separator))
}

/// Buffers `count` characters, or all that are left, and returns their length in bytes.
fn buffer_chars(m: &mut Machine, id: StreamId, mut count: usize) -> Result<usize> {
    let mut length = 0;
    loop {
        for character in m.stream(id)?.buffered()[length..].chars().take(count) {
            (length, count) = (length + character.len_utf8(), count - 1);
        }
        if count == 0 || !m.fill(id)? {
            return Ok(length);
        }
    }
}

/// Consumes as it goes, so that the stream's buffers stay small.
fn read_rest(m: &mut Machine, id: StreamId) -> Result<String> {
    // An event makes the read start again, so the text must stay in the stream until its end.
    while m.budget.events.are_expected() && m.stream(id)?.may_block() {
        m.fill(id)?;
    }
    let mut text = String::new();
    loop {
        let stream = m.stream(id)?;
        text.push_str(stream.buffered());
        stream.consume(stream.buffered().len());
        m.ensure_room(2 * text.len())?;
        if !m.fill(id)? {
            m.stream(id)?.pass_end();
            return Ok(text);
        }
    }
}

fn read_line(
    m: &mut Machine,
    a: &[Cell],
    build: fn(&mut Machine, &str) -> Result<Cell>,
) -> Result<bool> {
    let id = m.input_stream(a[0])?;
    let line = match read_until(m, id, |text| text.find('\n'))? {
        (text, None) if text.is_empty() => known::END_OF_FILE.cell(),
        (text, _) => build(m, text.trim_matches('\r'))?,
    };
    Ok(m.unify(a[1], line))
}

fn read_line_with_tail(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = m.input_stream(a[0])?;
    let (mut text, ending) = read_until(m, id, |text| text.find('\n'))?;
    text.extend(ending);
    let line = codes_with_tail(m, &text, a[2])?;
    Ok(m.unify(a[1], line) && (ending.is_some() || m.unify(a[2], Cell::NIL)))
}

fn read_stream_to_codes(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = m.input_stream(a[0])?;
    let text = read_rest(m, id)?;
    let codes = codes_with_tail(m, &text, a.get(2).copied().unwrap_or(Cell::NIL))?;
    Ok(m.unify(a[1], codes))
}

fn read_string(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = m.input_stream(a[0])?;
    if a[1].is_var() {
        let text = read_rest(m, id)?;
        return Ok(
            m.unify(a[1], Cell::count(text.chars().count())) && unify_string(m, a[2], &text)?
        );
    }
    let count = m.expect_natural(a[1])?;
    let length = buffer_chars(m, id, count)?;
    let text = take(m, id, length)?;
    unify_string(m, a[2], &text)
}

fn read_field(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = m.input_stream(a[0])?;
    let (separators, padding) = (char_set(m, a[1])?, char_set(m, a[2])?);
    while m.peek_char(id)?.is_some_and(&padding) {
        m.get_char(id)?;
    }
    let (text, separator) = read_until(m, id, |text| text.find(&separators))?;
    Ok(m.unify(a[3], code_or_end(separator))
        && unify_string(m, a[4], text.trim_end_matches(padding))?)
}

fn char_set(m: &mut Machine, text: Cell) -> Result<impl Fn(char) -> bool + use<>> {
    let mut members: Vec<char> = m.text(text)?.chars().collect();
    members.sort_unstable();
    Ok(move |character| members.binary_search(&character).is_ok())
}

/// Empty only at the end.
fn pending_text(m: &mut Machine, id: StreamId) -> Result<String> {
    if m.peek_char(id)?.is_none() {
        m.stream(id)?.pass_end();
    }
    let length = m.stream(id)?.buffered().len();
    take(m, id, length)
}

fn read_pending(
    m: &mut Machine,
    a: &[Cell],
    build: fn(&mut Machine, &str, Cell) -> Result<Cell>,
) -> Result<bool> {
    let id = m.input_stream(a[0])?;
    let text = pending_text(m, id)?;
    let list = build(m, &text, a[2])?;
    Ok(m.unify(a[1], list) && (!text.is_empty() || m.unify(a[2], Cell::NIL)))
}

/// A block is read once and kept through backtracking, so that pipes can be parsed as files can.
/// It ends in a variable whose attribute is the cell for the next block.
fn lazy_block(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let name = m.atoms.intern("lazy");
    let Some([stream, mut block]) = m.unpack(a[0], name) else {
        return Err(m.expected("lazy_list", a[0]));
    };
    if block == known::FALSE.cell() {
        let id = m.input_stream(stream)?;
        let text = pending_text(m, id)?;
        block = Cell::NIL;
        if !text.is_empty() {
            let stream = m.stream_term(id);
            let next = [m.atom("pure_input"), m.structure(name, &[stream, known::FALSE.cell()])];
            let attributes = m.structure(known::ATT, &[next[0], next[1], Cell::NIL]);
            let tail = m.new_var();
            m.set_attributes(tail, attributes);
            block = codes_with_tail(m, &text, tail)?;
        }
        let slot = m.arg_range(a[0]).start + 1;
        m.assign_for_good(slot, block);
    }
    Ok(m.unify(a[1], block))
}
