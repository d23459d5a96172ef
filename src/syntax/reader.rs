//! Reading one term from text.

use std::ops::Range;

use lalrpop_util::ParseError;

use super::builder::Builder;
use super::chars;
use super::diagnosis::{self, Recovery, SyntaxError};
use super::dialect::Dialect;
use super::grammar::TermParser;
use super::lexer::{Token, Tokens};
use super::numbers::{self, Notation};
use super::operators::Operators;
use super::reading::{ALWAYS_READ, ReadOptions, ReadTerm};
use super::slip::{Fault, Slip};
use crate::term::{Number, Store, Throw};

#[derive(Clone, Debug)]
pub(crate) enum Read {
    Term(ReadTerm),
    /// The complete text holds only layout and comments.
    End,
    /// The text is not complete, and ends before the clause does.
    NeedMore,
    Error(SyntaxError),
}

/// What the end of the text means.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    MoreMayFollow,
    Final,
    StandsForFullStop,
}

/// Reads the first clause of `text`. `complete` says that no more text will come.
/// Also returns the bytes used: up to and including the full stop, even after an error.
pub(crate) fn read_clause(
    store: &mut Store,
    operators: &Operators,
    options: &ReadOptions,
    text: &str,
    complete: bool,
) -> (Read, usize) {
    read(
        store,
        operators,
        options,
        text,
        if complete { Ending::Final } else { Ending::MoreMayFollow },
    )
}

/// Reads the first term of `text`, or `end_of_file`. A last full stop is optional.
pub(crate) fn read_first(
    store: &mut Store,
    operators: &Operators,
    options: &ReadOptions,
    text: &str,
) -> Result<ReadTerm, SyntaxError> {
    match read(store, operators, options, text, Ending::StandsForFullStop).0 {
        Read::Term(term) => Ok(term),
        Read::Error(error) => Err(error),
        Read::End | Read::NeedMore => Ok(ReadTerm::end_of_file(text.len())),
    }
}

/// Reads a text that is exactly one term. The full stop is optional.
pub(crate) fn read_text(
    store: &mut Store,
    operators: &Operators,
    options: &ReadOptions,
    text: &str,
) -> Result<ReadTerm, SyntaxError> {
    let fault = match read(store, operators, options, text, Ending::StandsForFullStop) {
        (Read::Term(term), used) => {
            match Tokens::new(text, used, options.dialect()).next_significant() {
                None => return Ok(term),
                Some((_, span)) => Slip::TextAfterTerm.at(span),
            }
        }
        (Read::Error(error), _) => return Err(error),
        (Read::End | Read::NeedMore, end) => Slip::TermExpected.at(end..end),
    };
    Err(diagnosis::explain(store, fault, text, 0, options.dialect()))
}

fn read(
    store: &mut Store,
    operators: &Operators,
    options: &ReadOptions,
    text: &str,
    ending: Ending,
) -> (Read, usize) {
    store.charge(text.len().min(ALWAYS_READ) / 16);
    store.release_spare_heap();
    let start = shebang_length(text);
    let mut fault = Slip::Misplaced.at(0..0);
    let parsed =
        Store::scratch(store, |store| match parse(store, operators, options, text, ending) {
            Ok(kept) => Err(kept),
            Err(found) => {
                fault = found;
                Ok(())
            }
        });
    if let Err(read) = parsed {
        return read;
    }
    // A clause that is too large is passed like a faulty one. Any other limit leaves it unread.
    let recovery = match fault.limit() {
        None | Some(Throw::Memory) => diagnosis::recover(store, text, start, options.dialect()),
        Some(limit) => Err(limit),
    };
    let Recovery { unclosed_quote, is_tentative, stop } = match recovery {
        Ok(recovery) => recovery,
        Err(limit) => return (Read::Error(limit.into()), 0),
    };
    let fault = unclosed_quote.filter(|_| fault.limit().is_none()).unwrap_or(fault);
    let is_open_ended = ending == Ending::MoreMayFollow && is_tentative;
    let used = match stop {
        Some(stop) if is_certain(&stop, text, ending) && !is_open_ended => stop.end,
        _ if ending == Ending::MoreMayFollow => return (Read::NeedMore, 0),
        _ => text.len(),
    };
    let error = diagnosis::explain(store, fault, &text[..used], start, options.dialect());
    (Read::Error(error), used)
}

/// Whether text that has grown past the `seen` bytes, which held no whole clause, may hold one now.
pub(crate) fn may_end_after(text: &str, seen: usize) -> bool {
    let recent = &text[seen - usize::from(text[..seen].ends_with('.'))..];
    let is_stop = |after: &str| after.starts_with(|next| next == '%' || chars::is_layout(next));
    recent.split('.').skip(1).any(is_stop)
}

/// A dot at the very end of an incomplete text may yet turn out to be part of a token.
fn is_certain(stop: &Range<usize>, text: &str, ending: Ending) -> bool {
    stop.end < text.len() || ending != Ending::MoreMayFollow
}

fn shebang_length(text: &str) -> usize {
    match text.strip_prefix("#!") {
        Some(rest) if rest.trim_start_matches(' ').starts_with('/') => {
            text.find('\n').unwrap_or(text.len())
        }
        _ => 0,
    }
}

/// A number with perhaps layout and a sign before it and nothing after, as `number_codes/2` reads.
pub(crate) fn parse_number(store: &Store, text: &str) -> Result<Option<Number>, Throw> {
    if text.starts_with(|it: char| it.is_ascii_digit())
        && let Ok(value) = text.parse()
    {
        return Ok(Some(Number::Int(value)));
    }
    let iso = store.flags.iso;
    let Some((token, notation, negative)) = only_number(text, iso) else { return Ok(None) };
    match numbers::value(store, token, notation, negative, iso) {
        Err(Slip::Limit(limit)) => Err(limit),
        outcome => Ok(outcome.ok()),
    }
}

/// The token, its notation, and whether a minus sign precedes it.
fn only_number(text: &str, iso: bool) -> Option<(&str, Notation, bool)> {
    let mut tokens = Tokens::new(text, 0, Dialect::new(iso));
    let (mut token, mut span) = tokens.next_significant()?;
    let negative = &text[span.clone()] == "-";
    if negative || !iso && &text[span.clone()] == "+" {
        let sign_end = span.end;
        (token, span) =
            tokens.next_significant().filter(|(_, next)| iso || next.start == sign_end)?;
    }
    match token {
        Token::Number(notation) if span.end == text.len() => {
            Some((&text[span], notation, negative))
        }
        _ => None,
    }
}

fn parse(
    store: &mut Store,
    operators: &Operators,
    options: &ReadOptions,
    text: &str,
    ending: Ending,
) -> Result<(Read, usize), Fault> {
    let start = shebang_length(text);
    let mut tokens = Tokens::new(text, start, options.dialect());
    let (mut stop, mut last_end) = (None, start);
    let clause = std::iter::from_fn(|| match tokens.next_significant()? {
        (Token::End, span) => {
            stop = Some(span);
            None
        }
        (token, span) => {
            last_end = span.end;
            Some((span.start, token, span.end))
        }
    });
    let mut builder = Builder::new(store, operators, options, text);
    let parsed = TermParser::new().parse(&mut builder, clause);
    let next = stop.clone().unwrap_or(last_end..last_end);
    let fault = match parsed {
        Ok(()) => match (builder.finish(next.clone()), &stop) {
            (Ok(term), Some(stop)) if is_certain(stop, text, ending) => {
                return Ok((Read::Term(term), stop.end));
            }
            (Ok(term), None) if ending == Ending::StandsForFullStop => {
                return Ok((Read::Term(term), text.len()));
            }
            (Ok(_), _) => Slip::NoFullStop.at(next),
            (Err(fault), _) => fault,
        },
        Err(ParseError::User { error }) => error,
        Err(ParseError::UnrecognizedToken { token: (from, _, to), .. }) => {
            Slip::Misplaced.at(from..to)
        }
        Err(_) if stop.is_none() && last_end == start && ending != Ending::MoreMayFollow => {
            return Ok((Read::End, text.len()));
        }
        Err(_) => Slip::Misplaced.at(next),
    };
    Err(fault)
}
