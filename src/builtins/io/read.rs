//! Reading terms from streams (ISO 8.14.1), and converting between terms and text.

use super::term_positions::{comments, subterm_positions};
use super::write::Request;
use crate::builtins::args::{
    Purpose, Text, TextKind, module_option, optional_stream, term_options,
};
use crate::machine::{Builtin, Flow, Machine, Syntax};
use crate::stream::{Position, StreamId};
use crate::syntax::{
    self, CharConversions, Read, ReadOptions, ReadTerm, SyntaxError, Variable, WriteOptions,
};
use crate::term::{Cell, Quotes, Result, Throw, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "read",
        &["-Term"],
        "Reads a term and its full stop. At the end of the input, Term is end_of_file. After a syntax error, reading goes on past the next full stop.",
        read,
    ).iso(),
    Builtin::det("read", &["+Stream", "-Term"], "As read/1, from Stream.", read).iso(),
    Builtin::control(
        "read_term",
        &["-Term", "+Options"],
        "As read/1. The options variables, variable_names, singletons, term_position, subterm_positions and comments give details of the term. module(M) reads with the operators and flags of M. double_quotes and back_quotes overrule their flags. syntax_errors takes error, fail, quiet or dec10.",
        read_term,
    ).iso(),
    Builtin::control(
        "read_term",
        &["+Stream", "-Term", "+Options"],
        "As read_term/2, from Stream.",
        read_term,
    ).iso(),
    Builtin::control(
        "read_clause",
        &["+Stream", "-Term", "+Options"],
        "As read_term/3, but by default a syntax error is printed and the next term is read.",
        |m, a| read_stream_term(m, a, OnError::ReportAndRetry),
    ),
    Builtin::control(
        "term_to_atom",
        &["?Term", "?Atom"],
        "Term is what Atom reads as, or else Atom is Term written with quotes.",
        |m, a| convert(m, [a[0], a[1], Cell::NIL], TextKind::Atom),
    ),
    Builtin::control(
        "term_string",
        &["?Term", "?String"],
        "Term is what String reads as, or else String is Term written with quotes.",
        |m, a| convert(m, [a[0], a[1], Cell::NIL], TextKind::String),
    ),
    Builtin::control(
        "term_string",
        &["?Term", "?String", "+Options"],
        "As term_string/2, with the options of read_term/2 or of write_term/2.",
        |m, a| convert(m, [a[0], a[1], a[2]], TextKind::String),
    ),
    Builtin::control(
        "atom_to_term",
        &["+Atom", "-Term", "-Bindings"],
        "Term is what Atom reads as, and Bindings has Name=Variable for each of its named variables.",
        |m, a| {
            let option = m.compound("variable_names", &[a[2]]);
            let options = m.list(&[option]);
            read_text(m, a[0], a[1], options)
        },
    ),
    Builtin::control(
        "read_term_from_atom",
        &["+Atom", "-Term", "+Options"],
        "As read_term/2, from the text of Atom. The full stop is optional.",
        |m, a| read_text(m, a[0], a[1], a[2]),
    ),
];

/// From this length on, the text that is being read must be counted as memory in use.
pub(crate) const LONG_TEXT: usize = 1 << 18;

/// Reads the next clause of a stream in `user`. Spans count from the position that is returned, and after
/// an error the text is that of the clause.
pub(crate) fn read_from(
    m: &mut Machine,
    id: StreamId,
    options: &ReadOptions,
) -> Result<(Read, Position, String)> {
    let syntax = Syntax { operators: m.world.operators.clone(), options: *options };
    take_clause(m, id, &syntax, false)
}

fn take_clause(
    m: &mut Machine,
    id: StreamId,
    syntax: &Syntax,
    keep_text: bool,
) -> Result<(Read, Position, String)> {
    let (read, used) = peek_clause(m, id, syntax)?;
    let stream = m.stream(id)?;
    if let Read::Error(SyntaxError { limit: Some(limit), .. }) = read {
        stream.consume(used);
        return Err(limit);
    }
    let start = stream.position();
    let kept = if keep_text || matches!(read, Read::Error(_)) { used } else { 0 };
    let text = stream.buffered()[..kept].to_owned();
    stream.consume(used);
    if matches!(read, Read::End) {
        stream.pass_end();
    }
    Ok((read, start, text))
}

/// Buffers and parses the next clause, without consuming it. Also returns its length.
fn peek_clause(m: &mut Machine, id: StreamId, syntax: &Syntax) -> Result<(Read, usize)> {
    let mut complete = false;
    loop {
        let (read, used) = read_buffered(m, id, syntax, complete);
        if !matches!(read, Read::NeedMore) {
            return Ok((read, used));
        }
        // A pipe delivers a long term in many pieces, and parsing after each would be quadratic.
        loop {
            let seen = m.stream(id)?.buffered().len();
            complete = !m.fill(id)?;
            if seen > LONG_TEXT {
                m.count_memory();
            }
            let converts = m.flags.char_conversion;
            if complete || converts || syntax::may_end_after(m.stream(id)?.buffered(), seen) {
                break;
            }
        }
    }
}

/// `syntax::read_clause` on the buffered text of a stream, with the character conversions.
pub(crate) fn read_buffered(
    m: &mut Machine,
    id: StreamId,
    Syntax { operators, options }: &Syntax,
    complete: bool,
) -> (Read, usize) {
    let conversions = m.flags.char_conversion.then(|| m.state::<CharConversions>().clone());
    let text = m.world.streams.get(id).map_or("", |stream| stream.buffered());
    match conversions {
        Some(conversions) => {
            conversions.read_clause(&mut m.store, operators, options, text, complete)
        }
        None => syntax::read_clause(&mut m.store, operators, options, text, complete),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum OnError {
    Throw,
    Fail,
    ReportAndFail,
    ReportAndRetry,
}

#[derive(Clone, Copy, PartialEq)]
enum Detail {
    Variables,
    VariableNames,
    Singletons,
    TermPosition,
    SubtermPositions,
    Comments,
}

/// What `read_term/2` is asked for.
struct Wishes {
    syntax: Syntax,
    on_error: OnError,
    details: Vec<(Detail, Cell)>,
}

/// The text that a term was read from.
struct Source<'t> {
    text: &'t str,
    start: Position,
}

impl Wishes {
    fn parse(m: &mut Machine, list: Cell, on_error: OnError) -> Result<Wishes> {
        use {Detail::*, OnError::*, Quotes::*};
        const QUOTES: [(&str, Quotes); 4] =
            [("codes", Codes), ("chars", Chars), ("atom", Atom), ("string", String)];
        const ON_ERROR: [(&str, OnError); 4] =
            [("error", Throw), ("quiet", Fail), ("fail", ReportAndFail), ("dec10", ReportAndRetry)];
        let options = term_options(m, list, "read_option")?;
        let module = module_option(m, &options)?.unwrap_or(*m.world.source_module);
        let mut wishes = Wishes { syntax: m.syntax_of(module), on_error, details: Vec::new() };
        for option in options {
            let flags = &mut wishes.syntax.options.syntax;
            let mut wish = |detail| wishes.details.push((detail, option.value));
            match &*option.name {
                "variables" => wish(Variables),
                "variable_names" => wish(VariableNames),
                "singletons" => wish(Singletons),
                "term_position" => wish(TermPosition),
                "subterm_positions" => wish(SubtermPositions),
                "comments" => wish(Comments),
                "double_quotes" => flags.double_quotes = option.choice(m, &QUOTES)?,
                "back_quotes" => flags.back_quotes = option.choice(m, &QUOTES)?,
                "syntax_errors" => wishes.on_error = option.choice(m, &ON_ERROR)?,
                "module" if !m.flags.iso => {}
                _ => option.unknown(m)?,
            }
        }
        wishes.syntax.options.subterms = wishes.details.iter().any(|it| it.0 == SubtermPositions);
        Ok(wishes)
    }

    fn need_text(&self) -> bool {
        use Detail::{Comments, SubtermPositions, TermPosition};
        self.details.iter().any(|it| matches!(it.0, TermPosition | SubtermPositions | Comments))
    }

    /// Unifies the term and its details, all of which are worked out before anything is bound.
    fn grant(
        &self,
        m: &mut Machine,
        target: Cell,
        read: &ReadTerm,
        source: &Source,
    ) -> Result<bool> {
        let describe = |&(detail, _): &(Detail, Cell)| {
            Ok(match detail {
                Detail::Variables => {
                    let variables = m.variables(read.term);
                    m.list(&variables)
                }
                Detail::VariableNames => bindings(m, read.variables.iter()),
                Detail::Singletons => {
                    bindings(m, read.variables.iter().filter(|it| it.occurrences == 1))
                }
                Detail::TermPosition => {
                    m.position_term(source.start.after(&source.text[..read.span.start]))
                }
                Detail::SubtermPositions => {
                    subterm_positions(m, read, source.text, source.start.chars)
                }
                Detail::Comments => comments(m, source.text, source.start)?,
            })
        };
        let values: Vec<Cell> = self.details.iter().map(describe).collect::<Result<_>>()?;
        Ok(m.unify(target, read.term)
            && self.details.iter().zip(values).all(|(wish, value)| m.unify(wish.1, value)))
    }

    /// `place` is the second argument of the error, and `retry` the goal that reads on.
    fn complain(
        &self,
        m: &mut Machine,
        error: &SyntaxError,
        place: Cell,
        retry: Cell,
    ) -> Result<Flow> {
        let ball = syntax_ball(m, error, place);
        let then = match self.on_error {
            OnError::Throw => return Err(Throw::Ball(ball)),
            OnError::Fail => return Ok(Flow::Fail),
            OnError::ReportAndFail => known::FAIL.cell(),
            OnError::ReportAndRetry => retry,
        };
        let report = m.compound("print_message", &[known::ERROR.cell(), ball]);
        Ok(Flow::Call(m.structure(known::COMMA, &[report, then])))
    }
}

fn bindings<'v>(m: &mut Machine, variables: impl Iterator<Item = &'v Variable>) -> Cell {
    let binding = |variable: &Variable| {
        let name = m.atom(&variable.name);
        m.structure(known::EQUAL, &[name, variable.cell])
    };
    let items: Vec<Cell> = variables.map(binding).collect();
    m.list(&items)
}

fn syntax_ball(m: &mut Machine, error: &SyntaxError, place: Cell) -> Cell {
    let cause = m.atom(error.cause);
    let formal = m.compound("syntax_error", &[cause]);
    m.structure(known::ERROR, &[formal, place])
}

/// `file(Name, Line, Column, Offset)`, or `stream(Stream, ...)` if there is no file.
fn stream_place(m: &mut Machine, id: StreamId, at: Position) -> Cell {
    let file = m.world.streams.get(id).and_then(|stream| stream.file_name.clone());
    let (name, source) = match file {
        Some(path) => ("file", m.atom(&path.to_string_lossy())),
        None => ("stream", m.stream_term(id)),
    };
    let [line, column, offset] = [at.line, at.column + 1, at.chars].map(Cell::count);
    m.compound(name, &[source, line, column, offset])
}

fn read(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (stream, a) = optional_stream(a, 1);
    let id = m.stream_for(stream, Purpose::ReadText)?;
    let syntax = m.syntax_of(*m.world.source_module);
    match take_clause(m, id, &syntax, false)? {
        (Read::Term(read), ..) => Ok(m.unify(a[0], read.term)),
        (Read::End | Read::NeedMore, ..) => Ok(m.unify(a[0], known::END_OF_FILE.cell())),
        (Read::Error(error), start, text) => {
            let place = stream_place(m, id, start.after(&text[..error.span.start]));
            Err(Throw::Ball(syntax_ball(m, &error, place)))
        }
    }
}

fn read_term(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    read_stream_term(m, a, OnError::Throw)
}

fn read_stream_term(m: &mut Machine, a: &[Cell], on_error: OnError) -> Result<Flow> {
    let (stream, a) = optional_stream(a, 2);
    stream.map(|stream| m.expect_nonvar(stream)).transpose()?;
    let wishes = Wishes::parse(m, a[1], on_error)?;
    let id = m.stream_for(stream, Purpose::ReadText)?;
    let (read, start, text) = take_clause(m, id, &wishes.syntax, wishes.need_text())?;
    let read = match read {
        Read::Term(read) => read,
        Read::End | Read::NeedMore => ReadTerm::end_of_file(text.len()),
        Read::Error(error) => {
            let place = stream_place(m, id, start.after(&text[..error.span.start]));
            let stream = m.stream_term(id);
            let retry = m.compound("read_clause", &[stream, a[0], a[1]]);
            return wishes.complain(m, &error, place, retry);
        }
    };
    Ok(wishes.grant(m, a[0], &read, &Source { text: &text, start })?.into())
}

fn read_text(m: &mut Machine, source: Cell, target: Cell, options: Cell) -> Result<Flow> {
    let text = if source.is_atomic() { m.atomic_text(source, "text") } else { m.text(source) }?;
    let wishes = Wishes::parse(m, options, OnError::Throw)?;
    if let Text::Owned(copy) = &text
        && copy.len() > LONG_TEXT
    {
        // Until the machine next counts, which so long a text has made due.
        m.budget.memory_elsewhere += copy.len();
    }
    match syntax::read_first(&mut m.store, &wishes.syntax.operators, &wishes.syntax.options, &text)
    {
        Ok(read) => Ok(wishes
            .grant(m, target, &read, &Source { text: &text, start: Position::default() })?
            .into()),
        Err(SyntaxError { limit: Some(limit), .. }) => Err(limit),
        Err(error) => {
            m.ensure_room(text.len())?;
            let details = [m.string(&text), Cell::count(text[..error.span.start].chars().count())];
            let place = m.compound("string", &details);
            wishes.complain(m, &error, place, known::FAIL.cell())
        }
    }
}

fn convert(m: &mut Machine, [term, text, options]: [Cell; 3], kind: TextKind) -> Result<Flow> {
    if !text.is_var() {
        return read_text(m, text, term, options);
    }
    let quoted = WriteOptions { quoted: true, ..WriteOptions::default() };
    let written = Request::parse(m, quoted, options)?.text(m, term)?;
    m.unify_text(text, kind, &written).map(Flow::from)
}
