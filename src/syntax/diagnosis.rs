//! Syntax errors: what went wrong in words, the likely slip behind it, and where to read on.
//!
//! The parser reports only a kind and a span. Everything here scans the faulty clause again, so
//! that correct text pays nothing for good messages.

use std::ops::Range;

use super::chars;
use super::dialect::Dialect;
use super::lexer::{Token, Tokens};
use super::reading::pace;
use super::slip::{Fault, Slip};
use crate::term::{Store, Throw};

type Span = Range<usize>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SyntaxError {
    /// The atom in `syntax_error/1`.
    pub(crate) cause: &'static str,
    pub(crate) message: String,
    pub(crate) hint: Option<String>,
    pub(crate) span: Span,
    /// Set if the text is not at fault, but a limit ended the reading. Throw this instead.
    pub(crate) limit: Option<Throw>,
}

impl From<Throw> for SyntaxError {
    fn from(limit: Throw) -> SyntaxError {
        let message = match limit {
            Throw::Memory => "this term is too large for the memory limit",
            _ => "reading was stopped",
        };
        let (message, limit) = (message.into(), Some(limit));
        SyntaxError { cause: "resource_error", message, hint: None, span: 0..0, limit }
    }
}

pub(super) struct Recovery {
    /// If there is one, it explains whatever else the parser found.
    pub(super) unclosed_quote: Option<Fault>,
    /// More text could still close that quote, or move the stop.
    pub(super) is_tentative: bool,
    pub(super) stop: Option<Span>,
}

/// Finds the end of a faulty clause.
///
/// Where quotes may span lines, a missing quote shows as quoted text that runs to the end, or
/// that is followed by something no argument is. The first quote that spans lines gets the blame.
pub(super) fn recover(
    store: &Store,
    text: &str,
    start: usize,
    dialect: Dialect,
) -> Result<Recovery, Throw> {
    let mut first_long_quote = None;
    for (token, span) in Tokens::new(text, start, dialect) {
        pace(store, &span, 0)?;
        let is_unclosed = match token {
            Token::End => {
                return Ok(Recovery {
                    unclosed_quote: None,
                    is_tentative: false,
                    stop: Some(span),
                });
            }
            Token::UnclosedQuote => true,
            Token::QuotedName | Token::DoubleQuoted | Token::BackQuoted
                if !dialect.iso && text[span.clone()].contains('\n') =>
            {
                first_long_quote.get_or_insert(span.start);
                let next = text[span.end..].trim_start().chars().next();
                next.is_some_and(|next| !",.;|)]}".contains(next))
            }
            _ => false,
        };
        if is_unclosed {
            let quote = first_long_quote.unwrap_or(span.start);
            let stop = stop_at_end_of_line(text, quote + 1);
            let line_is_open = stop.as_ref().is_some_and(|stop| !text[stop.end..].contains('\n'));
            return Ok(Recovery {
                unclosed_quote: Some(Slip::UnclosedQuote.at(quote..quote + 1)),
                is_tentative: line_is_open || text[span.end..].trim_start().is_empty(),
                stop,
            });
        }
    }
    Ok(Recovery { unclosed_quote: None, is_tentative: false, stop: None })
}

/// The next full stop that is last on its line, and so probably not part of the quoted text.
/// Quotes are ignored, because there is no telling any more which of them open and which close.
fn stop_at_end_of_line(text: &str, from: usize) -> Option<Span> {
    let mut start = from;
    for line in text[from..].split_inclusive('\n') {
        let ends_in_stop = |code: &&str| {
            code.strip_suffix('.').is_some_and(|before| !before.ends_with(chars::is_symbol))
        };
        // On the quote's own line, a `%` may well be part of the quoted text.
        let comments = line.match_indices('%').map(|(at, _)| at);
        let ends = comments.chain([line.len()]).take(if start == from { usize::MAX } else { 1 });
        if let Some(code) = ends.map(|end| line[..end].trim_end()).find(ends_in_stop) {
            return Some(start + code.len() - 1..start + code.len());
        }
        start += line.len();
    }
    None
}

/// The tokens around a fault.
struct Scene<'t> {
    text: &'t str,
    iso: bool,
    span: Span,
    /// `None` at the end of the text.
    token: Option<Token>,
    previous: Option<(Token, Span)>,
    /// The innermost bracket that is still open.
    bracket: Option<(Token, Span)>,
}

impl<'t> Scene<'t> {
    fn new(
        store: &Store,
        text: &'t str,
        start: usize,
        span: Span,
        dialect: Dialect,
    ) -> Result<Self, Throw> {
        let (mut token, mut previous, mut brackets) = (None, None, Vec::new());
        let mut tokens = Tokens::new(text, start, dialect);
        while let Some(next) = tokens.next_significant() {
            if next.1.start >= span.start {
                token = Some(next.0);
                break;
            }
            pace(store, &next.1, 2 * size_of_val(brackets.as_slice()))?;
            match next.0 {
                Token::Open | Token::OpenList | Token::OpenCurly => brackets.push(next.clone()),
                Token::Close | Token::CloseList | Token::CloseCurly => drop(brackets.pop()),
                _ => {}
            }
            previous = Some(next);
        }
        Ok(Scene { text, iso: dialect.iso, span, token, previous, bracket: brackets.pop() })
    }

    fn found(&self) -> String {
        match self.token {
            None => "the end of the text".into(),
            Some(Token::End) => "the full stop".into(),
            Some(_) => excerpt(&self.text[self.span.clone()]),
        }
    }

    fn error(&self, cause: &'static str, message: impl Into<String>) -> SyntaxError {
        SyntaxError {
            cause,
            message: message.into(),
            hint: None,
            span: self.span.clone(),
            limit: None,
        }
    }

    fn term_expected(&self) -> SyntaxError {
        let ends = matches!(self.token, None | Some(Token::End));
        let cause = if ends { "end_of_clause" } else { "cannot_start_term" };
        let error = self.error(cause, format!("expected a term before {}", self.found()));
        match &self.previous {
            Some((Token::Comma, _)) => {
                error.hinting("there is a comma too many, or something is missing after it")
            }
            Some((Token::Name, span)) => error.hinting(format!(
                "{} needs an operand on its right",
                excerpt(&self.text[span.clone()])
            )),
            _ => error,
        }
    }

    fn misplaced(&self) -> SyntaxError {
        use Token::{Bar, Close, CloseCurly, CloseList, Comma, Open, OpenCurly, OpenList};
        let found = self.found();
        let term_is_due =
            matches!(self.previous, None | Some((Comma | Bar | Open | OpenList | OpenCurly, _)));
        match (self.token, &self.bracket) {
            (Some(Token::Illegal), _) => {
                let code = self.text[self.span.clone()].chars().next().map_or(0, u32::from);
                self.error(
                    "illegal_character",
                    format!("the character U+{code:04X} is not allowed outside quotes"),
                )
            }
            (Some(Token::UnclosedComment), _) => {
                let nests = !self.iso && self.text[self.span.start + 2..].contains("/*");
                let hint = if nests {
                    "comments nest: each `/*` inside it needs a `*/` too"
                } else {
                    "end it with `*/`"
                };
                let error =
                    self.error("end_of_file_in_block_comment", "this comment is never closed");
                error.at(self.span.start..self.span.start + 2).hinting(hint)
            }
            (Some(Close | CloseList | CloseCurly), None) => {
                self.error("cannot_start_term", format!("{found} has no opening bracket"))
            }
            (None | Some(Token::End), Some((open, span))) => {
                let message = format!("this {} is never closed", excerpt(&self.text[span.clone()]));
                let hint = format!("`{}` is missing before {found}", closer(*open));
                self.error("unclosed_bracket", message).at(span.clone()).hinting(hint)
            }
            _ if term_is_due => self.term_expected(),
            (Some(Comma | Bar), _) => self
                .error(
                    "list_rest",
                    format!("expected `]` after the tail of a list, but found {found}"),
                )
                .hinting("only one term follows the `|`, as in [First, Second|Rest]"),
            (_, Some((open, _))) => self.error(
                "cannot_start_term",
                format!("expected `{}`, but found {found}", closer(*open)),
            ),
            _ => self.term_expected(),
        }
    }

    fn operator_expected(&self, in_brackets: bool) -> SyntaxError {
        const DECLARATIONS: [&str; 4] = ["dynamic", "discontiguous", "multifile", "initialization"];
        /// The commonest operators of library(clpfd).
        const CONSTRAINTS: &[&str] = &["#=", r"#\=", "#<", "#>", "#=<", "#>=", "in", "ins"];
        let expected =
            if in_brackets { "a comma or a closing bracket" } else { "a comma or a full stop" };
        let error = self.error(
            "operator_expected",
            format!("expected an operator, {expected} before {}", self.found()),
        );
        let Some((previous, before)) = self.previous.clone() else { return error };
        let (last, this) = (&self.text[before.clone()], &self.text[self.span.clone()]);
        let gap = &self.text[before.end..self.span.start];
        let is_name = matches!(previous, Token::Name | Token::QuotedName);
        if [last, this].iter().any(|token| token.contains(['‘', '’', '“', '”'])) {
            let curly = if last.contains(['‘', '’', '“', '”']) {
                before
            } else {
                self.span.clone()
            };
            self.error("operator_expected", "curly quotes do not quote text")
                .at(curly)
                .hinting("use straight quotes: ' or \"")
        } else if this == "." {
            error.hinting("a full stop must be followed by a space or a new line")
        } else if this == "(" && previous == Token::Variable && gap.is_empty() {
            let message = format!("{} is a variable, so it cannot have arguments", excerpt(last));
            self.error("operator_expected", message)
                .at(before)
                .hinting("start a name with a lower-case letter; to call a variable, use call/N")
        } else if gap.contains('\n') {
            let (message, hint) = match (gap.ends_with('\n'), in_brackets) {
                (true, false) => {
                    ("a full stop is missing here", "every clause ends with a full stop")
                }
                (true, true) => {
                    ("a comma or a closing bracket is missing here", "a bracket is still open")
                }
                (false, _) => {
                    ("a comma or an operator is missing here", "the next line continues this term")
                }
            };
            self.error("operator_expected", message).at(before.end..before.end).hinting(hint)
        } else if self.iso && DECLARATIONS.contains(&last) {
            error.hinting(format!("`{last}` is not an operator in ISO Prolog: write {last}(...)"))
        } else if this == "(" && is_name {
            error.hinting(format!("remove the space between {} and `(`", excerpt(last)))
        } else if let Some(meant) = meant_operator(&self.text[self.span.start..]) {
            error.hinting(format!("in Prolog that operator is written `{meant}`"))
        } else if CONSTRAINTS.contains(&this) {
            error.hinting(format!("for `{this}`, first load :- use_module(library(clpfd))."))
        } else if this.starts_with(chars::is_symbol) {
            error.hinting(format!(
                "{} is not an operator; symbols that touch are read as one name",
                excerpt(this)
            ))
        } else {
            error
        }
    }
}

impl SyntaxError {
    fn at(self, span: Span) -> SyntaxError {
        SyntaxError { span, ..self }
    }

    fn hinting(self, hint: impl Into<String>) -> SyntaxError {
        SyntaxError { hint: Some(hint.into()), ..self }
    }
}

/// Puts a fault into words. Its clause starts at `start`.
pub(super) fn explain(
    store: &Store,
    fault: Fault,
    text: &str,
    start: usize,
    dialect: Dialect,
) -> SyntaxError {
    let span = fault.span.start.min(text.len())..fault.span.end.min(text.len());
    let culprit = excerpt(&text[span.clone()]);
    let scene =
        match fault.limit().map_or_else(|| Scene::new(store, text, start, span, dialect), Err) {
            Ok(scene) => scene,
            Err(limit) => return limit.into(),
        };
    match fault.slip {
        Slip::Limit(limit) => limit.into(),
        Slip::Misplaced if scene.token == Some(Token::UnclosedQuotation) => scene
            .error("end_of_file_in_quasi_quotation", "this quasi quotation is never closed")
            .at(scene.span.start..scene.span.start + 2)
            .hinting("it ends with `|}`"),
        Slip::QuotationSyntax => scene.error(
            "invalid_quasi_quotation_syntax",
            format!("{culprit} cannot name the syntax of a quasi quotation"),
        ),
        Slip::Misplaced => scene.misplaced(),
        Slip::OperatorExpected { in_brackets } => scene.operator_expected(in_brackets),
        Slip::TermExpected => scene.term_expected(),
        Slip::PriorityClash => scene
            .error(
                "operator_clash",
                format!("the priority of {culprit} clashes with that of its operand"),
            )
            .hinting(if culprit == "`:-`" {
                "a full stop may be missing before this clause; otherwise add brackets"
            } else if culprit == "`=>`" {
                "greater or equal is written `>=`; otherwise add brackets"
            } else {
                "add brackets to show what belongs together"
            }),
        Slip::ArgumentPriority => scene
            .error("operator_clash", "the priority of this argument is above 999")
            .hinting("put it in brackets"),
        Slip::BareOperator => scene
            .error("operator_clash", format!("the operator {culprit} is used as an operand"))
            .hinting("ISO Prolog needs brackets around it"),
        Slip::BarIsNoOperator => scene
            .error("operator_expected", "`|` is not an operator")
            .hinting("write `;` for a disjunction"),
        Slip::NoArguments => scene
            .error("cannot_start_term", "a compound term needs an argument in ISO Prolog")
            .hinting("leave out the `()`"),
        Slip::TooManyArguments => scene.error("max_arity", "this term has too many arguments"),
        Slip::KeyExpected => scene
            .error(
                "key_expected",
                format!("expected the key of a dict, but found {}", scene.found()),
            )
            .hinting("a key is an atom or a small integer, as in point{x: 1}"),
        Slip::ColonExpected => scene
            .error(
                "colon_expected",
                format!("expected `:` after the key, but found {}", scene.found()),
            )
            .hinting(if text[scene.span.clone()].starts_with(':') {
                "put a space after the colon"
            } else {
                "a name or a variable directly before `{` starts a dict, as in point{x: 1}"
            }),
        Slip::DuplicateKey => {
            scene.error("duplicate_key", format!("this dict has the key {culprit} twice"))
        }
        Slip::NoFullStop => scene
            .error("end_of_file", "the text ends in the middle of a clause")
            .hinting("a full stop is missing here"),
        Slip::TextAfterTerm => scene.error(
            "end_of_clause_expected",
            format!("expected one term, but {culprit} follows its full stop"),
        ),
        Slip::UnclosedQuote => scene
            .error("end_of_file_in_quoted", "this quote is never closed")
            .hinting("add the closing quote; a quote inside quotes is written twice"),
        Slip::BackQuotes => scene.error("back_quotes", "back quotes make no term in ISO Prolog"),
        Slip::ControlInQuotes => scene
            .error(
                "illegal_character",
                "ISO Prolog allows no tab or control character between quotes",
            )
            .hinting(r"write an escape sequence, such as \t"),
        Slip::UnknownEscape => scene
            .error("undefined_char_escape", format!("{culprit} is not an escape sequence"))
            .hinting(r"a backslash itself is written \\"),
        Slip::UnclosedEscape => scene.error(
            "undefined_char_escape",
            format!("{culprit} must end with a backslash in ISO Prolog"),
        ),
        Slip::ShortUnicodeEscape => scene
            .error("undefined_char_escape", r"\u needs four hexadecimal digits, and \U needs eight")
            .hinting(r"a backslash itself is written \\"),
        Slip::NoSuchCharacter => {
            scene.error("illegal_character_code", format!("{culprit} is not a Unicode character"))
        }
        Slip::IllegalNumber => scene.error("illegal_number", format!("{culprit} is not a number")),
        Slip::FloatOverflow => {
            scene.error("float_overflow", format!("{culprit} is too large for a float"))
        }
    }
}

/// What was meant by an operator of another language at the start of `text`.
fn meant_operator(text: &str) -> Option<&'static str> {
    const FOREIGN: [(&str, &str); 7] = [
        ("<=", "=<"),
        ("!=", r"\="),
        ("<>", r"\="),
        ("&&", ","),
        ("and ", ","),
        ("or ", ";"),
        ("<- ", ":-"),
    ];
    FOREIGN.iter().find(|(foreign, _)| text.starts_with(foreign)).map(|(_, meant)| *meant)
}

fn closer(open: Token) -> char {
    match open {
        Token::OpenList => ']',
        Token::OpenCurly => '}',
        _ => ')',
    }
}

/// The start of a piece of source, in back quotes.
fn excerpt(source: &str) -> String {
    const LONGEST: usize = 30;
    let shown: String = source.chars().take(LONGEST).take_while(|it| !it.is_control()).collect();
    format!("`{shown}{}`", if shown.len() < source.len() { "..." } else { "" })
}
