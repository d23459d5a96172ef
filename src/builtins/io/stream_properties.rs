//! The properties and positions of streams (ISO 8.11.8 and 8.11.9).

use std::io::{ErrorKind, SeekFrom};

use super::streams::{self, Setting};
use crate::builtins::args::Purpose;
use crate::machine::{Builtin, Flow, Machine};
use crate::stream::{Encoding, Newline, Position, StreamId};
use crate::term::{Cell, Result, Terms, Throw};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::control(
        "stream_property",
        &["?Stream", "?Property"],
        "Property is one of file_name/1, mode/1, `input`, `output`, alias/1, position/1, \
         end_of_stream/1, eof_action/1, reposition/1, type/1, file_no/1, buffer/1, encoding/1, \
         bom/1, newline/1 and tty/1.",
        stream_property,
    )
    .iso(),
    Builtin::det(
        "set_stream",
        &["+Stream", "+Property"],
        "Sets alias/1, buffer/1, encoding/1, eof_action/1, file_name/1, line_position/1, \
         newline/1, record_position/1, tty/1 or type/1. encoding(bom) obeys a byte order mark \
         that comes next, or fails. buffer_size/1 and close_on_abort/1 change nothing.",
        set_stream,
    ),
    Builtin::det(
        "set_stream_position",
        &["+Stream", "+Position"],
        "Returns to a Position that stream_property/2 gave.",
        set_stream_position,
    )
    .iso(),
    Builtin::det(
        "seek",
        &["+Stream", "+Offset", "+Method", "-NewOffset"],
        "Moves Offset bytes from `bof`, `current` or `eof`.",
        seek,
    ),
    Builtin::det(
        "set_end_of_stream",
        &["+Stream"],
        "Makes the file that Stream writes end at the current position.",
        |m, a| {
            let id = m.stream_for(Some(a[0]), Purpose::WriteAny)?;
            m.stream(id)?.truncate().map_err(|error| m.io_error("write", id, error))?;
            Ok(true)
        },
    ),
    Builtin::det("at_end_of_stream", &[], "The current input has nothing left.", at_end_of_stream)
        .iso(),
    Builtin::det("at_end_of_stream", &["+Stream"], "Stream has nothing left.", at_end_of_stream)
        .iso(),
    Builtin::det("line_count", &["+Stream", "-Line"], "Stream is on Line, from 1.", |m, a| {
        counter(m, a, |position| position.line)
    }),
    Builtin::det(
        "line_position",
        &["+Stream", "-Column"],
        "Stream is at Column, from 0.",
        |m, a| counter(m, a, |position| position.column),
    ),
    Builtin::det(
        "character_count",
        &["+Stream", "-Count"],
        "Count characters have been read from or written to Stream.",
        |m, a| counter(m, a, |position| position.chars),
    ),
    Builtin::det(
        "byte_count",
        &["+Stream", "-Count"],
        "Count bytes have been read from or written to Stream.",
        |m, a| counter(m, a, |position| position.bytes),
    ),
];

const STANDARD_PROPERTIES: [&str; 10] = [
    "file_name",
    "mode",
    "input",
    "output",
    "alias",
    "position",
    "end_of_stream",
    "eof_action",
    "reposition",
    "type",
];
const OTHER_PROPERTIES: [&str; 6] = ["file_no", "buffer", "encoding", "bom", "newline", "tty"];

fn stream_property(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let ids = match m.find_stream(a[0]) {
        Some(_) => streams::open_sides(m, a[0])?,
        None if a[0].is_var() => m.world.streams.ids().collect(),
        None if m.flags.iso => return Err(m.domain_error("stream", a[0])),
        None => vec![m.any_stream(a[0])?],
    };
    let mut names = STANDARD_PROPERTIES.to_vec();
    if !(m.flags.iso && a[1].is_var()) {
        names.extend(OTHER_PROPERTIES);
    }
    if !a[1].is_var() {
        let asked = m.functor(a[1]).map(|functor| (m.name(functor.name()), functor.arity()));
        names.retain(|&it| asked == Some((it, usize::from(it != "input" && it != "output"))));
        if names.is_empty() && m.flags.iso {
            return Err(m.domain_error("stream_property", a[1]));
        }
    }
    let mut answers = Vec::new();
    let wanted = m.pair(a[0], a[1]);
    for id in ids {
        let stream = if a[0].is_var() { m.stream_term(id) } else { a[0] };
        for name in &names {
            for property in properties(m, id, name)? {
                let answer = m.pair(stream, property);
                if m.can_unify(wanted, answer) {
                    answers.push(answer);
                }
            }
        }
    }
    Ok(Flow::any_of(m, wanted, &answers))
}

fn name_of<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> Option<&'static str> {
    choices.iter().find(|choice| choice.1 == value).map(|choice| choice.0)
}

/// The properties of a stream that have this name.
fn properties(m: &mut Machine, id: StreamId, name: &str) -> Result<Vec<Cell>> {
    let stream = m.stream(id)?;
    if matches!(name, "encoding" | "bom") && stream.bom().is_none() && !stream.may_block() {
        // A byte order mark may yet change the answer. Any error awaits the next read.
        let _ = stream.fill_bytes();
        stream.decode_bom();
    }
    let word = match name {
        "input" | "output" if stream.is_input() == (name == "input") => {
            return Ok(vec![m.atom(name)]);
        }
        "file_name" => {
            let file = stream.file_name.clone().map(|path| m.path_atom(&path));
            return Ok(file.iter().map(|&file| m.compound(name, &[file])).collect());
        }
        "alias" => {
            let aliases: Vec<String> = m.world.streams.aliases_of(id).map(Into::into).collect();
            return Ok(aliases.iter().map(|alias| property(m, name, alias)).collect());
        }
        "position" => {
            let position = stream.position();
            let position = m.position_term(position);
            return Ok(vec![m.compound(name, &[position])]);
        }
        "file_no" if id.is_standard() => return Ok(vec![m.compound(name, &[Cell::count(id.0)])]),
        "end_of_stream" if !stream.is_input() => None,
        "end_of_stream" if stream.is_past_end() => Some("past"),
        "end_of_stream" if stream.may_block() => Some("not"),
        "end_of_stream" => Some(if is_at_end(m, id)? { "at" } else { "not" }),
        "mode" => name_of(streams::MODES, stream.mode),
        "eof_action" => name_of(streams::EOF_ACTIONS, stream.eof_action),
        "reposition" => name_of(streams::BOOLEANS, stream.repositionable),
        "type" => name_of(streams::TYPES, stream.binary),
        "buffer" => stream.buffering().and_then(|it| name_of(streams::BUFFERINGS, it)),
        "encoding" => Some(stream.encoding().name()),
        "bom" => (stream.bom() == Some(true)).then_some("true"),
        "newline" => name_of(streams::NEWLINES, stream.newline()),
        "tty" => stream.terminal.then_some("true"),
        _ => None,
    };
    Ok(word.iter().map(|word| property(m, name, word)).collect())
}

fn property(m: &mut Machine, name: &str, value: &str) -> Cell {
    let value = m.atom(value);
    m.compound(name, &[value])
}

fn set_stream(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let sides = streams::open_sides(m, a[0])?;
    match streams::option_parts(m, a[1]) {
        Some((name, value)) if name == "encoding" && m.atom_or_string(value) == Some("bom") => {
            let id = m.stream_for(Some(a[0]), Purpose::ReadAny)?;
            // A mark at the start may have been passed already.
            if m.stream(id)?.position().chars > 0 || m.stream(id)?.bom() != Some(true) {
                m.stream(id)?.expect_bom();
                is_at_end(m, id)?;
            }
            return Ok(m.stream(id)?.bom() == Some(true));
        }
        Some((name, _)) if sides.len() > 1 && (name == "alias" || name == "line_position") => {
            return Err(m.permission_error(&name, "stream_pair", a[0]));
        }
        _ => {}
    }
    sides.into_iter().try_for_each(|id| set_property(m, id, a[1])).map(|()| true)
}

fn set_property(m: &mut Machine, id: StreamId, property: Cell) -> Result<()> {
    match streams::setting(m, property)? {
        Some(Setting::Alias(alias)) => m.world.streams.set_alias(&alias, id),
        Some(Setting::Binary(binary)) => {
            let text = m.world.streams.default_encoding;
            let stream = m.stream(id)?;
            if std::mem::replace(&mut stream.binary, binary) != binary {
                stream.set_encoding(if binary { Encoding::Octet } else { text });
                stream.set_newline(if binary { Newline::Posix } else { Newline::Detect });
            }
        }
        Some(Setting::Buffering(buffering)) => m.stream(id)?.set_buffering(buffering),
        Some(Setting::Encoding(encoding)) => m.stream(id)?.set_encoding(encoding),
        Some(Setting::EofAction(action)) => m.stream(id)?.eof_action = action,
        Some(Setting::Newline(newline)) => m.stream(id)?.set_newline(newline),
        None => {
            let Some((name, value)) = streams::option_parts(m, property) else {
                return Err(m.expected("stream_attribute", property));
            };
            match name.as_str() {
                "file_name" => m.stream(id)?.file_name = Some(m.file_name(value)?.into()),
                "tty" => m.stream(id)?.terminal = m.expect_bool(value)?,
                "line_position" => {
                    let column = counted(value).ok_or_else(|| m.expected("nonneg", value))?;
                    m.stream(id)?.set_column(column);
                }
                "record_position" if m.expect_bool(value)? => m.stream(id)?.restart_counts(),
                // Hints: positions cost nothing to keep, and an abort closes no stream.
                "record_position" | "buffer_size" | "close_on_abort" => {}
                "close_on_exec" | "locale" | "representation_errors" | "timeout" => {
                    let is_so_already = matches!(
                        (name.as_str(), m.atom_or_string(value)),
                        ("close_on_exec", Some("true"))
                            | ("locale", Some("default"))
                            | ("representation_errors", Some("error"))
                            | ("timeout", Some("infinite" | "inf"))
                    );
                    if !is_so_already {
                        return Err(streams::unsupported(m, "stream_attribute", property));
                    }
                }
                _ => return Err(m.domain_error("stream_attribute", property)),
            }
        }
    }
    Ok(())
}

impl Machine {
    pub(crate) fn position_term(&mut self, position: Position) -> Cell {
        let Position { chars, line, column, bytes } = position;
        self.compound("$stream_position", &[chars, line, column, bytes].map(Cell::count))
    }
}

/// A count small enough that counting on from it cannot overflow.
fn counted(term: Cell) -> Option<usize> {
    usize::try_from(term.as_small()?).ok().filter(|&count| count <= usize::MAX >> 8)
}

fn set_stream_position(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.expect_nonvar(a[1])?;
    let id = m.any_stream(a[0])?;
    let name = m.atoms.intern("$stream_position");
    let Some([Some(chars), Some(line), Some(column), Some(bytes)]) =
        m.unpack(a[1], name).map(|args: [Cell; 4]| args.map(counted))
    else {
        return Err(m.domain_error("stream_position", a[1]));
    };
    let stream = m.stream(id)?;
    if !stream.repositionable {
        return Err(m.permission_error("reposition", "stream", a[0]));
    }
    let moved = stream.set_position(Position { chars, line, column, bytes });
    moved.map_err(|error| seek_error(m, a, id, error))?;
    Ok(true)
}

fn seek(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, offset) = (m.any_stream(a[0])?, m.expect_int(a[1])?);
    let method = m.expect_atom(a[2])?;
    let target = match m.name(method) {
        "bof" | "current" | "eof" if offset.unsigned_abs() > u64::MAX >> 8 => None,
        "bof" => u64::try_from(offset).ok().map(SeekFrom::Start),
        "current" => Some(SeekFrom::Current(offset)),
        "eof" => Some(SeekFrom::End(offset)),
        _ => return Err(m.domain_error("seek_method", a[2])),
    };
    let target = target.ok_or_else(|| m.domain_error("position", a[1]))?;
    let reached = m.stream(id)?.seek(target).map_err(|error| seek_error(m, a, id, error))?;
    let reached = m.int(reached as i64);
    Ok(m.unify(a[3], reached))
}

fn seek_error(m: &mut Machine, a: &[Cell], id: StreamId, error: std::io::Error) -> Throw {
    match error.kind() {
        ErrorKind::InvalidInput => m.domain_error("position", a[1]),
        ErrorKind::NotSeekable => m.permission_error("reposition", "stream", a[0]),
        _ => m.io_error("seek", id, error),
    }
}

fn at_end_of_stream(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = m.stream_for(a.first().copied(), Purpose::ReadAny)?;
    is_at_end(m, id)
}

fn is_at_end(m: &mut Machine, id: StreamId) -> Result<bool> {
    let mut exhausted = false;
    loop {
        let stream = m.stream(id)?;
        // A file that holds only a byte order mark is empty.
        stream.decode_bom();
        let is_empty = stream.buffered_bytes().is_empty();
        if exhausted || (!is_empty && stream.bom().is_some()) {
            return Ok(is_empty);
        }
        exhausted = !m.fill_bytes(id)?;
    }
}

fn counter(m: &mut Machine, a: &[Cell], count: fn(Position) -> usize) -> Result<bool> {
    let id = m.any_stream(a[0])?;
    let count = count(m.stream(id)?.position());
    Ok(m.unify(a[1], Cell::count(count)))
}
