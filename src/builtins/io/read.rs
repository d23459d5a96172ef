//! Reading terms from streams (ISO 8.14.1), and converting between terms and text.

use super::term_positions::{comments, subterm_positions};
use super::write::Request;
use crate::builtins::args::{
    Purpose, Text, TextKind, module_option, optional_stream, term_options,
};
use crate::machine::{Builtin, Flow, Machine, Syntax};
use crate::stream::{Position, StreamId};
use crate::syntax::{self, CharConversions, Read, ReadTerm, SyntaxError, Variable, WriteOptions};
use crate::term::{Atom, Cell, Quotes, Result, Terms, Throw, known};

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
        "As read/1. The options variables, variable_names, singletons, term_position, subterm_positions and comments give details of the term. module(M) reads with the operators and flags of M. double_quotes, back_quotes, var_prefix, character_escapes and rational_syntax overrule their flags. cycles(true) makes the cyclic term that @(Term, [Var=Value, ...]) stands for. syntax_errors takes error, fail, quiet or dec10.",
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
        "As read_term/3, but by default a syntax error is printed and the next term is read. Comments go to prolog:comment_hook/3 unless process_comment(false) or comments(_) is given.",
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
        &["?Term", "?String", ":Options"],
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

/// Reads the next clause of a stream. Spans count from the position that is returned, and after
/// an error the text is that of the clause.
pub(crate) fn read_from(m: &mut Machine, id: StreamId) -> Result<(Read, Position, String)> {
    let syntax = m.syntax_of(*m.world.source_module);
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
    QuasiQuotations,
}

/// What `read_term/2` is asked for.
struct Wishes {
    module: Atom,
    syntax: Syntax,
    on_error: OnError,
    details: Vec<(Detail, Cell)>,
    ties_cycles: bool,
    warns_of_singletons: bool,
    calls_comment_hook: bool,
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
        let mut wishes = Wishes {
            module,
            syntax: m.syntax_of(module),
            on_error,
            details: Vec::new(),
            ties_cycles: false,
            warns_of_singletons: false,
            calls_comment_hook: on_error == ReportAndRetry,
        };
        for option in options {
            let flags = &mut wishes.syntax.options.syntax;
            let mut wish = |detail| wishes.details.push((detail, option.value));
            match &*option.name {
                "variables" => wish(Variables),
                "variable_names" => wish(VariableNames),
                "singletons" if !m.flags.iso && option.is(m, "warning") => {
                    wishes.warns_of_singletons = true
                }
                "singletons" => wish(Singletons),
                "term_position" => wish(TermPosition),
                "subterm_positions" => wish(SubtermPositions),
                "comments" => wish(Comments),
                "double_quotes" => flags.double_quotes = option.choice(m, &QUOTES)?,
                "back_quotes" if option.is(m, "symbol_char") => return Err(option.unsupported(m)),
                "back_quotes" => flags.back_quotes = option.choice(m, &QUOTES)?,
                "syntax_errors" => wishes.on_error = option.choice(m, &ON_ERROR)?,
                _ if m.flags.iso => option.unknown(m)?,
                "quasi_quotations" => wish(QuasiQuotations),
                "backquoted_string" => {
                    flags.back_quotes = if option.boolean(m)? { String } else { Codes }
                }
                "var_prefix" => flags.var_prefix = option.boolean(m)?,
                "character_escapes" => flags.character_escapes = option.boolean(m)?,
                "rational_syntax" => flags.natural_rationals = option.is_natural(m)?,
                "cycles" => wishes.ties_cycles = option.boolean(m)?,
                "process_comment" => wishes.calls_comment_hook &= option.boolean(m)?,
                // The functor of a list is the dot, so `.(a,[])` is always one.
                "dotlists" => drop(option.boolean(m)?),
                _ => {}
            }
        }
        wishes.calls_comment_hook = wishes.calls_comment_hook
            && !wishes.details.iter().any(|it| it.0 == Comments)
            && m.has_hook("prolog", "comment_hook", 3);
        wishes.syntax.options.subterms = wishes.details.iter().any(|it| it.0 == SubtermPositions);
        Ok(wishes)
    }

    fn need_text(&self) -> bool {
        use Detail::{Comments, SubtermPositions, TermPosition};
        self.calls_comment_hook
            || self
                .details
                .iter()
                .any(|it| matches!(it.0, TermPosition | SubtermPositions | Comments))
    }

    /// Unifies the term and its details, all of which are worked out before anything is bound.
    fn grant(
        &self,
        m: &mut Machine,
        target: Cell,
        read: &ReadTerm,
        source: &Source,
    ) -> Result<Flow> {
        let describe = |&(detail, _): &(Detail, Cell)| self.describe(m, detail, read, source);
        let values: Vec<Cell> = self.details.iter().map(describe).collect::<Result<_>>()?;
        let term = if self.ties_cycles { tie_cycles(m, read.term)? } else { Some(read.term) };
        let Some(term) = term else { return Ok(Flow::Fail) };
        let mut goals = Vec::new();
        if !self.details.iter().any(|it| it.0 == Detail::QuasiQuotations) {
            goals.extend(read.completion(m, self.module));
        }
        if self.warns_of_singletons {
            goals.extend(singleton_warning(m, read));
        }
        if self.calls_comment_hook {
            let comments = self.describe(m, Detail::Comments, read, source)?;
            if comments != Cell::NIL {
                let position = self.describe(m, Detail::TermPosition, read, source)?;
                let hook =
                    [m.atom("prolog"), m.compound("comment_hook", &[comments, position, term])];
                let hook = m.structure(known::COLON, &hook);
                goals.push(m.compound("ignore", &[hook]));
            }
        }
        let is_granted = m.unify(target, term)
            && self.details.iter().zip(values).all(|(wish, value)| m.unify(wish.1, value));
        let goal =
            goals.into_iter().reduce(|first, next| m.structure(known::COMMA, &[first, next]));
        Ok(goal.filter(|_| is_granted).map_or(is_granted.into(), Flow::Call))
    }

    fn describe(
        &self,
        m: &mut Machine,
        detail: Detail,
        read: &ReadTerm,
        source: &Source,
    ) -> Result<Cell> {
        Ok(match detail {
            Detail::Variables => {
                let variables = m.variables(read.term);
                m.list(&variables)
            }
            Detail::VariableNames => read.bindings(m),
            Detail::Singletons => {
                bindings(m, read.variables.iter().filter(|it| it.occurrences == 1))
            }
            Detail::TermPosition => {
                m.position_term(source.start.after(&source.text[..read.span.start]))
            }
            Detail::SubtermPositions => subterm_positions(m, read, source.text, source.start.chars),
            Detail::Comments => comments(m, &self.syntax.options, source.text, source.start)?,
            Detail::QuasiQuotations => read.quotation_list(m),
        })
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

/// What `@(Skeleton, [Var=Value, ...])` stands for, or `None` if the equations have no solution.
fn tie_cycles(m: &mut Machine, term: Cell) -> Result<Option<Cell>> {
    let Some([skeleton, equations]) = m.unpack_named(term, "@") else { return Ok(Some(term)) };
    for equation in m.expect_list(equations)? {
        let sides = m.unpack(equation, known::EQUAL);
        let [variable, value] = sides.ok_or_else(|| m.type_error("equal", equation))?;
        if !m.unify(variable, value) {
            return Ok(None);
        }
    }
    Ok(Some(skeleton))
}

/// The goal that reports the singletons, if there are any whose names do not mark them as such.
fn singleton_warning(m: &mut Machine, read: &ReadTerm) -> Option<Cell> {
    let is_marked =
        |name: &str| name.strip_prefix('_').is_some_and(|it| !it.starts_with(syntax::starts_name));
    let singletons = read.variables.iter().filter(|it| it.occurrences == 1 && !is_marked(&it.name));
    let names: Vec<Cell> = singletons.map(|it| m.atom(&it.name)).collect();
    if names.is_empty() {
        return None;
    }
    let names = m.list(&names);
    let parts = [m.atom("Singleton variables: ~w"), m.list(&[names])];
    let message = [m.atom("warning"), m.compound("format", &parts)];
    Some(m.compound("print_message", &message))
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
pub(super) fn stream_place(m: &mut Machine, id: StreamId, at: Position) -> Cell {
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
    match read_from(m, id)? {
        (Read::Term(read), ..) => {
            let module = *m.world.source_module;
            read.completion(m, module).into_iter().for_each(|goal| m.wake(Cell::NIL, goal));
            Ok(m.unify(a[0], read.term))
        }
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
    wishes.grant(m, a[0], &read, &Source { text: &text, start })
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
        Ok(read) => {
            wishes.grant(m, target, &read, &Source { text: &text, start: Position::default() })
        }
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
    let (list, _) = m.strip_module(options, known::USER);
    if !text.is_var() {
        return read_text(m, text, term, list);
    }
    let quoted = WriteOptions { quoted: true, ..WriteOptions::default() };
    let request =
        if list == Cell::NIL { quoted.into() } else { Request::parse(m, quoted, options)? };
    if request.calls_hooks(m, term) {
        let sink = m.compound("string", &[text]);
        let quoted = m.compound("quoted", &[known::TRUE.cell()]);
        let list = m.list_with_tail([quoted], list);
        let options = m.structure(known::COLON, &[request.caller.cell(), list]);
        let goal = m.compound("write_term", &[term, options]);
        return Ok(Flow::Call(m.compound("with_output_to", &[sink, goal])));
    }
    let written = request.text(m, term)?;
    m.unify_text(text, kind, &written).map(Flow::from)
}
