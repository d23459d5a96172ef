//! The places of a term's parts and comments, in the form that `read_term/2` gives them.

use crate::machine::Machine;
use crate::stream::Position;
use crate::syntax::{ReadOptions, ReadTerm, SubtermKind, Token, tokens_as_read};
use crate::term::{Cell, Result, Terms};

/// The value of `subterm_positions`. Offsets count characters, and `text` starts at `first`.
pub(crate) fn subterm_positions(
    m: &mut Machine,
    read: &ReadTerm,
    text: &str,
    first: usize,
) -> Cell {
    let starts: Vec<usize> = text[..read.span.end].char_indices().map(|(at, _)| at).collect();
    let offset = |byte: usize| Cell::count(first + starts.partition_point(|&start| start < byte));
    let mut done: Vec<Cell> = Vec::new();
    for subterm in &read.subterms {
        let (from, to) = (offset(subterm.span.start), offset(subterm.span.end));
        let mut take = |count: usize| done.split_off(done.len() - count);
        let position = match &subterm.kind {
            SubtermKind::Simple => m.pair(from, to),
            SubtermKind::Text => m.compound("string_position", &[from, to]),
            SubtermKind::Braces => m.compound("brace_term_position", &[from, to, take(1)[0]]),
            SubtermKind::Parentheses => {
                m.compound("parentheses_term_position", &[from, to, take(1)[0]])
            }
            SubtermKind::List { elements, has_tail } => {
                let tail = if *has_tail { take(1)[0] } else { m.atom("none") };
                let elements = m.list(&take(*elements));
                m.compound("list_position", &[from, to, elements, tail])
            }
            SubtermKind::Quotation { syntax, text } => {
                let text = m.pair(offset(text.start), offset(text.end));
                m.compound("quasi_quotation_position", &[from, to, *syntax, take(1)[0], text])
            }
            SubtermKind::Colon(key) => m.list(&[*key, from, to]),
            SubtermKind::Dict { entries } => dict_position(m, [from, to], &take(1 + 3 * entries)),
            SubtermKind::Compound { name, arity } => {
                let arguments = m.list(&take(*arity));
                m.compound(
                    "term_position",
                    &[from, to, offset(name.start), offset(name.end), arguments],
                )
            }
        };
        done.push(position);
    }
    done.pop().unwrap_or_else(|| m.pair(offset(read.span.start), offset(read.span.end)))
}

fn dict_position(m: &mut Machine, [from, to]: [Cell; 2], parts: &[Cell]) -> Cell {
    let entry = |&[key_position, colon, value]: &[Cell; 3]| {
        let (colon, span) = (m.list_items(colon).0, [m.arg(key_position, 0), m.arg(value, 1)]);
        let details = [span[0], span[1], colon[1], colon[2], colon[0], key_position, value];
        m.compound("key_value_position", &details)
    };
    let entries: Vec<Cell> = parts[1..].as_chunks().0.iter().map(entry).collect();
    let details = [from, to, m.arg(parts[0], 0), m.arg(parts[0], 1), m.list(&entries)];
    m.compound("dict_position", &details)
}

/// `Position-Text` for each comment up to the full stop. A block of `%` lines is one comment.
pub(super) fn comments(
    m: &mut Machine,
    options: &ReadOptions,
    text: &str,
    start: Position,
) -> Result<Cell> {
    /// Its span, and the terms for its position and text.
    const A_COMMENT: usize = 160;
    let mut spans: Vec<std::ops::Range<usize>> = Vec::new();
    let clause =
        tokens_as_read(text, options.dialect()).take_while(|(token, _)| *token != Token::End);
    for (_, span) in clause.filter(|(token, _)| *token == Token::Comment) {
        m.pace_off_heap(span.len(), spans.len() * A_COMMENT)?;
        match spans.last_mut() {
            Some(last)
                if text[last.start..].starts_with('%')
                    && matches!(&text[last.end..=span.start], "\n%" | "\r\n%") =>
            {
                last.end = span.end
            }
            _ => spans.push(span),
        }
    }
    let (mut position, mut passed, mut items) = (start, 0, Vec::new());
    for span in spans {
        (position, passed) = (position.after(&text[passed..span.start]), span.start);
        let (place, comment) = (m.position_term(position), m.string(&text[span]));
        items.push(m.pair(place, comment));
    }
    Ok(m.list(&items))
}
