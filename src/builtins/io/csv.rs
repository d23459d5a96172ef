//! The primitives of library(csv): one record read or written.
//!
//! The crate csv-core never refuses a text, so it could not report a stray quote.

use std::ops::Range;

use crate::builtins::args::{TextKind, char_from_code};
use crate::machine::{Builtin, Machine};
use crate::stream::{Newline, StreamId};
use crate::term::{Cell, Result, Terms, Throw, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "$csv_read_record",
        &["+Stream", "+Dialect", "-Line", "-Fields"],
        "Fields are the strings of the record on Line, blank(String), or `end_of_file`.",
        read_record,
    ),
    Builtin::det(
        "$csv_peek_width",
        &["+Stream", "+Dialect", "-Width"],
        "The next record that is not a blank line has Width fields; 0 if there is none.",
        peek_width,
    ),
    Builtin::det(
        "$csv_write_record",
        &["+Stream", "+Dialect", "+Comment", "+Fields"],
        "Writes atomic Fields as a record that does not start with the text Comment.",
        write_record,
    ),
];

/// The term `dialect(Separator, IgnoreQuotes, Strip)`.
#[derive(Clone, Copy)]
struct Dialect {
    separator: char,
    has_quotes: bool,
    strips: bool,
}

impl Dialect {
    fn parse(m: &mut Machine, term: Cell) -> Result<Dialect> {
        if m.args(term).len() != 3 {
            return Err(m.expected("csv_options", term));
        }
        let [code, plain, strips] = [0, 1, 2].map(|at| m.arg(term, at));
        let (has_quotes, strips) = (!m.expect_bool(plain)?, m.expect_bool(strips)?);
        match char_from_code(m.expect_int(code)?) {
            Some('"') if has_quotes => Err(m.domain_error("csv_separator", code)),
            None | Some('\r' | '\n') => Err(m.domain_error("csv_separator", code)),
            Some(separator) => Ok(Dialect { separator, has_quotes, strips }),
        }
    }

    fn ends_field(self, character: char) -> bool {
        character == self.separator || matches!(character, '\r' | '\n')
    }

    fn is_blank(self, character: char) -> bool {
        matches!(character, ' ' | '\t') && character != self.separator
    }

    fn is_padding(self, character: char) -> bool {
        self.strips && self.is_blank(character)
    }
}

struct Field {
    /// Without any quotes or padding around it.
    text: Range<usize>,
    is_quoted: bool,
}

/// A record as offsets into a stream's buffered text. None of it has been consumed, so after a
/// bad byte the read can be tried again.
struct Record {
    fields: Vec<Field>,
    /// Where its line ending is, or the stream ends.
    end: usize,
}

/// Where the quote of a field opens, and where the text after its closing quote goes wrong.
struct BadQuote {
    opening: usize,
    stray: Option<usize>,
}

/// The first character from an offset on that is `wanted`, and its offset; or else the end.
fn find(
    m: &mut Machine,
    id: StreamId,
    mut from: usize,
    wanted: impl Fn(char) -> bool,
) -> Result<(usize, Option<char>)> {
    loop {
        let text = m.stream(id)?.buffered();
        if let Some((at, character)) = text[from..].char_indices().find(|it| wanted(it.1)) {
            return Ok((from + at, Some(character)));
        }
        from = text.len();
        if !m.fill(id)? {
            return Ok((from, None));
        }
    }
}

fn scan(
    m: &mut Machine,
    id: StreamId,
    dialect: Dialect,
    mut at: usize,
) -> Result<std::result::Result<Record, BadQuote>> {
    let mut fields = Vec::new();
    loop {
        m.pace_walk(fields.len())?;
        let (start, first) = find(m, id, at, |it| !dialect.is_padding(it))?;
        let is_quoted = dialect.has_quotes && first == Some('"');
        let (text, (end, next)) = if is_quoted {
            let Some(closing) = closing_quote(m, id, start + 1)? else {
                return Ok(Err(BadQuote { opening: start, stray: None }));
            };
            (start + 1..closing, find(m, id, closing + 1, |it| !dialect.is_padding(it))?)
        } else {
            let (end, next) = find(m, id, start, |it| dialect.ends_field(it))?;
            let text = &m.stream(id)?.buffered()[start..end];
            (start..start + text.trim_end_matches(|it| dialect.is_padding(it)).len(), (end, next))
        };
        fields.push(Field { text, is_quoted });
        match next {
            None | Some('\n') => return Ok(Ok(Record { fields, end })),
            // An event starts the read again, so any wait for a line feed must come before consuming.
            Some('\r') => {
                return find(m, id, end + 1, |_| true).map(|_| Ok(Record { fields, end }));
            }
            Some(next) if next == dialect.separator => at = end + next.len_utf8(),
            Some(_) => return Ok(Err(BadQuote { opening: start, stray: Some(end) })),
        }
    }
}

fn closing_quote(m: &mut Machine, id: StreamId, mut from: usize) -> Result<Option<usize>> {
    loop {
        let (quote, Some(_)) = find(m, id, from, |it| it == '"')? else { return Ok(None) };
        if find(m, id, quote + 1, |_| true)?.1 != Some('"') {
            return Ok(Some(quote));
        }
        from = quote + 2;
    }
}

/// Consumes the buffered text up to a line ending, and that.
fn pass_line(m: &mut Machine, id: StreamId, end: usize) -> Result<()> {
    let stream = m.stream(id)?;
    let ending = stream.buffered()[end..].chars().next();
    stream.consume(end + usize::from(ending.is_some()));
    if ending == Some('\r') && m.peek_char(id)? == Some('\n') {
        m.stream(id)?.consume(1);
    }
    Ok(())
}

/// Passes the faulty text, so that reading can go on with the next line.
#[cold]
fn refuse(m: &mut Machine, id: StreamId, fault: BadQuote) -> Result<Throw> {
    let stream = m.stream(id)?;
    let line_at = |at: usize| {
        let before = &stream.buffered()[..at];
        let lone_returns = before.matches('\r').count() - before.matches("\r\n").count();
        stream.position().line + before.matches('\n').count() + lone_returns
    };
    let (opened, all) = (line_at(fault.opening), stream.buffered().len());
    let (name, problem) = match fault.stray.map(line_at) {
        None => ("end_of_file_in_quoted", "a quoted field is never closed".into()),
        Some(line) if line == opened => ("stray_quote", "text follows a closing quote".into()),
        Some(line) => (
            "stray_quote",
            format!("a quoted field runs on to line {line}, where text follows its closing quote"),
        ),
    };
    let (end, _) = find(m, id, fault.stray.unwrap_or(all), |it| matches!(it, '\r' | '\n'))?;
    pass_line(m, id, end)?;
    let (error, place) = (m.syntax_error(name), m.stream_place(id, opened));
    let hint = "double each quote inside a quoted field, or see the options separator and \
                ignore_quotes";
    Ok(m.explained(error, &format!("{place}: {problem}; {hint}")))
}

fn read_record(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, dialect) = (m.input_stream(a[0])?, Dialect::parse(m, a[1])?);
    let line = m.stream(id)?.position().line;
    let fields = match m.peek_char(id)? {
        None => m.get_char(id).map(|_| known::END_OF_FILE.cell())?,
        Some(_) => match scan(m, id, dialect, 0)? {
            Ok(record) => take_fields(m, id, dialect, record)?,
            Err(fault) => return Err(refuse(m, id, fault)?),
        },
    };
    Ok(m.unify(a[2], Cell::count(line)) && m.unify(a[3], fields))
}

fn take_fields(m: &mut Machine, id: StreamId, dialect: Dialect, record: Record) -> Result<Cell> {
    let is_blank = m.stream(id)?.buffered()[..record.end].chars().all(|it| dialect.is_blank(it));
    m.ensure_room(2 * record.end + 48 * record.fields.len())?;
    let (mut strings, mut taken) = (Vec::with_capacity(record.fields.len()), 0);
    for Field { text, is_quoted } in record.fields {
        let stream = m.stream(id)?;
        stream.consume(text.start - taken);
        taken = text.end;
        let mut text = stream.take_verbatim(text.len());
        if is_quoted && text.contains('"') {
            text = text.replace("\"\"", "\"");
        }
        strings.push(m.text_term(TextKind::String, &text)?);
    }
    pass_line(m, id, record.end - taken)?;
    Ok(if is_blank { m.compound("blank", &strings) } else { m.list(&strings) })
}

fn peek_width(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, dialect) = (m.input_stream(a[0])?, Dialect::parse(m, a[1])?);
    let (first, next) = find(m, id, 0, |it| !matches!(it, '\r' | '\n') && !dialect.is_blank(it))?;
    let before = &m.stream(id)?.buffered()[..first];
    let start = before.trim_end_matches(|it| dialect.is_blank(it)).len();
    // A fault is reported when its record is read.
    let record = scan(m, id, dialect, start)?.ok().filter(|_| next.is_some());
    let width = record.map_or(0, |record| record.fields.len());
    Ok(m.unify(a[2], Cell::count(width)))
}

fn write_record(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, dialect) = (m.output_stream(a[0])?, Dialect::parse(m, a[1])?);
    let (comment, fields) = (m.text(a[2])?, m.expect_list(a[3])?);
    let mut record = String::new();
    for (index, &field) in fields.iter().enumerate() {
        let text = m.atomic_text(field, "atomic")?;
        m.pace(text.len() + 1, record.len() + 2 * text.len())?;
        record.extend((index > 0).then_some(dialect.separator));
        let breaks_up = text.contains(|it| dialect.ends_field(it));
        let is_padding = |it| dialect.is_padding(it);
        // A reader would take the start for a blank line, a byte order mark or a comment.
        let misleads = index == 0
            && (fields.len() == 1 && text.chars().all(|it| dialect.is_blank(it))
                || text.starts_with('\u{FEFF}')
                || !comment.is_empty() && text.starts_with(&*comment));
        let is_padded = text.starts_with(is_padding) || text.ends_with(is_padding);
        if dialect.has_quotes && (breaks_up || misleads || is_padded || text.contains('"')) {
            record.extend(["\"", &text.replace('"', "\"\""), "\""]);
        } else if breaks_up || is_padded {
            let error = m.domain_error("unquoted_csv_field", field);
            return Err(m.explained(error, "it needs quotes, which ignore_quotes(true) rules out"));
        } else {
            record.push_str(&text);
        }
    }
    record.push_str("\r\n");
    // The record has its own line endings, whatever the stream would make of a newline.
    let newline = m.stream(id)?.newline();
    m.stream(id)?.set_newline(Newline::Posix);
    let written = m.put_text(id, &record);
    m.stream(id)?.set_newline(newline);
    written.map(|()| true)
}
