//! Output that becomes a term: the sinks of `format/3` and `with_output_to/2`.

use super::line_io::{chars_with_tail, codes_with_tail};
use crate::machine::{Builtin, Machine};
use crate::stream::StreamId;
use crate::term::{Cell, Result, Terms};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "$begin_capture",
        &["+Sink", "-Buffer"],
        "Makes a new Buffer the current output.",
        |m, a| {
            Sink::of_term(m, a[0])?;
            let buffer = m.world.streams.begin_capture();
            let buffer = m.stream_term(buffer);
            Ok(m.unify(a[1], buffer))
        },
    ),
    Builtin::det("$captured", &["+Buffer", "+Sink"], "Gives Sink the text of Buffer.", |m, a| {
        let id = m.output_stream(a[0])?;
        let text = m.stream(id)?.take_text();
        Sink::of_term(m, a[1])?.deliver(m, &text)
    }),
    Builtin::det(
        "$end_capture",
        &["+Buffer"],
        "Closes Buffer, and returns to the output before it if that is still open.",
        |m, a| {
            m.stream_handle(a[0])
                .into_iter()
                .for_each(|buffer| m.world.streams.end_captures(buffer));
            Ok(true)
        },
    ),
];

#[derive(Clone, Copy)]
pub(crate) enum Sink {
    Stream(StreamId),
    Atom(Cell),
    String(Cell),
    Codes { list: Cell, tail: Cell },
    Chars { list: Cell, tail: Cell },
}

impl Sink {
    /// A stream, an alias, or what `of_term` takes.
    pub(crate) fn new(m: &mut Machine, term: Cell) -> Result<Sink> {
        if term.is_compound() && !m.is_stream_term(term) {
            Sink::of_term(m, term)
        } else {
            m.output_stream(term).map(Sink::Stream)
        }
    }

    fn of_term(m: &mut Machine, term: Cell) -> Result<Sink> {
        let name = m.functor(term).map(|functor| m.name(functor.name()));
        Ok(match (name, m.args(term)) {
            (Some("atom"), &[atom]) => Sink::Atom(atom),
            (Some("string"), &[string]) => Sink::String(string),
            (Some("codes"), &[list]) => Sink::Codes { list, tail: Cell::NIL },
            (Some("codes"), &[list, tail]) => Sink::Codes { list, tail },
            (Some("chars"), &[list]) => Sink::Chars { list, tail: Cell::NIL },
            (Some("chars"), &[list, tail]) => Sink::Chars { list, tail },
            _ => return Err(m.expected("output", term)),
        })
    }

    pub(crate) fn deliver(self, m: &mut Machine, text: &str) -> Result<bool> {
        let (target, value) = match self {
            Sink::Stream(id) => return m.put_text(id, text).map(|()| true),
            Sink::Atom(atom) => (atom, m.ensure_room(text.len()).map(|()| m.atom(text))?),
            Sink::String(string) => (string, m.ensure_room(text.len()).map(|()| m.string(text))?),
            Sink::Codes { list, tail } => (list, codes_with_tail(m, text, tail)?),
            Sink::Chars { list, tail } => (list, chars_with_tail(m, text, tail)?),
        };
        Ok(m.unify(target, value))
    }
}
