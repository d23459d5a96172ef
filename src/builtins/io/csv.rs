//! The primitives of library(csv): one record read or written.

use csv_core::{ReadFieldResult, ReaderBuilder, Terminator, WriterBuilder};

use crate::machine::{Builtin, Machine};
use crate::stream::StreamId;
use crate::term::{Cell, Result, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "$csv_read_record",
        &["+Stream", "+Separator", "+Quotes", "-Line", "-Fields"],
        "Fields are the strings of the next record, which starts on Line, or `end_of_file`.",
        read_record,
    ),
    Builtin::det(
        "$csv_write_record",
        &["+Stream", "+Separator", "+Fields"],
        "Writes atomic Fields as a record.",
        write_record,
    ),
];

fn separator(m: &mut Machine, code: Cell) -> Result<u8> {
    let byte = u8::try_from(m.expect_int(code)?).ok().filter(u8::is_ascii);
    byte.ok_or_else(|| m.domain_error("ascii_separator", code))
}

fn read_record(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, separator) = (m.input_stream(a[0])?, separator(m, a[1])?);
    let quoting = m.expect_bool(a[2])?;
    while matches!(m.peek_char(id)?, Some('\r' | '\n')) {
        m.get_char(id)?;
    }
    let line = m.stream(id)?.position().line;
    let fields = match m.peek_char(id)? {
        None => m.get_char(id).map(|_| known::END_OF_FILE.cell())?,
        Some(_) => {
            let reader = ReaderBuilder::new().delimiter(separator).quoting(quoting).build();
            read_fields(m, id, reader, line)?
        }
    };
    Ok(m.unify(a[3], Cell::count(line)) && m.unify(a[4], fields))
}

fn read_fields(
    m: &mut Machine,
    id: StreamId,
    mut reader: csv_core::Reader,
    line: usize,
) -> Result<Cell> {
    let (mut fields, mut field, mut piece) = (Vec::new(), Vec::new(), [0; 512]);
    // Bytes of the buffered text that the reader has seen; they may end inside a character.
    let mut seen = 0;
    loop {
        let at_end = m.stream(id)?.buffered().len() == seen && !m.fill(id)?;
        // A newline ends the last record unless a quote is open, which is then an error.
        let input = if at_end { b"\n" } else { &m.stream(id)?.buffered().as_bytes()[seen..] };
        let (outcome, used, written) = reader.read_field(input, &mut piece);
        seen += if at_end { 0 } else { used };
        field.extend_from_slice(&piece[..written]);
        if let ReadFieldResult::Field { record_end } = outcome {
            m.stream(id)?.consume(std::mem::take(&mut seen));
            m.ensure_room(field.len() + 48 * fields.len())?;
            fields.push(m.string(&String::from_utf8_lossy(&field)));
            field.clear();
            if record_end {
                return Ok(m.list(&fields));
            }
        } else if at_end {
            m.stream(id)?.consume(seen);
            let (error, place) =
                (m.syntax_error("end_of_file_in_quoted"), m.stream_place(id, line));
            return Err(m.explained(error, &format!("{place}: a quoted field is never closed")));
        }
    }
}

fn write_record(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, separator) = (m.output_stream(a[0])?, separator(m, a[1])?);
    let mut writer = WriterBuilder::new().delimiter(separator).terminator(Terminator::CRLF).build();
    let mut record = Vec::new();
    // Room for the quotes, and for a separator or the ending.
    const MARGIN: usize = 8;
    let mut length = 0;
    for (index, field) in m.expect_list(a[2])?.into_iter().enumerate() {
        let text = m.atomic_text(field, "atomic")?;
        let most = length + 2 * text.len() + MARGIN;
        m.ensure_room(most)?;
        record.resize(most, 0);
        if index > 0 {
            length += writer.delimiter(&mut record[length..]).1;
        }
        length += writer.field(text.as_bytes(), &mut record[length..]).2;
    }
    record.resize(length + MARGIN, 0);
    length += writer.terminator(&mut record[length..]).1;
    m.put_text(id, &String::from_utf8_lossy(&record[..length])).map(|()| true)
}
