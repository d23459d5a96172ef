//! The character conversions that apply, outside quotes, before a term is read (ISO 3.29).

use std::collections::BTreeMap;
use std::iter;
use std::ops::Range;

use super::dialect::Dialect;
use super::numbers::character_length;
use super::quoted::{self, Extent};
use super::reading::{ReadOptions, SubtermKind};
use super::{Operators, Read, chars, read_clause};
use crate::term::Store;

#[derive(Clone, Default)]
pub(crate) struct CharConversions(BTreeMap<char, char>);

impl CharConversions {
    pub(crate) fn set(&mut self, from: char, to: char) {
        if from == to {
            self.0.remove(&from);
        } else {
            self.0.insert(from, to);
        }
    }

    pub(crate) fn convert(&self, character: char) -> char {
        self.0.get(&character).copied().unwrap_or(character)
    }

    /// The characters that do not convert to themselves.
    pub(crate) fn converted(&self) -> impl Iterator<Item = char> + '_ {
        self.0.keys().copied()
    }

    /// Like the plain `read_clause`. The spans and the length refer to the text as it was given.
    pub(crate) fn read_clause(
        &self,
        store: &mut Store,
        operators: &Operators,
        options: &ReadOptions,
        text: &str,
        complete: bool,
    ) -> (Read, usize) {
        let converted = self.apply(text, options.dialect());
        if let Err(limit) = store.ensure_room(converted.len() * 3 * size_of::<usize>()) {
            return (Read::Error(limit.into()), 0);
        }
        let starts: Vec<(usize, usize)> = iter::zip(converted.char_indices(), text.char_indices())
            .map(|(it, given)| (it.0, given.0))
            .collect();
        let given_end = text.char_indices().nth(starts.len()).map_or(text.len(), |it| it.0);
        let given = |at: usize| {
            starts.get(starts.partition_point(|it| it.0 < at)).map_or(given_end, |it| it.1)
        };
        let restore = |span: &mut Range<usize>| *span = given(span.start)..given(span.end);
        let (mut read, used) =
            read_clause(store, operators, options, &converted, complete || given_end < text.len());
        match &mut read {
            Read::Term(term) => {
                restore(&mut term.span);
                term.variables.iter_mut().for_each(|variable| restore(&mut variable.span));
                for subterm in &mut term.subterms {
                    restore(&mut subterm.span);
                    if let SubtermKind::Compound { name, .. } = &mut subterm.kind {
                        restore(name);
                    }
                }
            }
            Read::Error(error) => restore(&mut error.span),
            Read::End | Read::NeedMore => {}
        }
        (read, given(used))
    }

    /// Converts `text`, one character for one, up to just past the end of its first clause.
    fn apply(&self, text: &str, dialect: Dialect) -> String {
        let mut converted = String::new();
        let mut rest = text;
        while let Some(original) = rest.chars().next() {
            let character = self.convert(original);
            rest = &rest[original.len_utf8()..];
            let follows = |token: &str, class: fn(char) -> bool| {
                converted.strip_suffix(token).is_some_and(|before| !before.ends_with(class))
            };
            let at_stop = (character == '%' || chars::is_layout(character))
                && follows(".", chars::is_symbol)
                && !converted.ends_with("0'.");
            // Quoted characters stay as they are, and so do comments, which may hold stray quotes.
            let untouched = match character {
                _ if at_stop => return converted + " ",
                '\'' if follows("0", chars::is_alphanumeric) => {
                    character_length(rest, dialect).unwrap_or(0)
                }
                '\'' | '"' | '`' => match quoted::scan(rest, character as u8, dialect) {
                    Extent::Closed(length) => length,
                    Extent::LineEnded => rest.find('\n').unwrap_or(0),
                    Extent::TextEnded => rest.len(),
                },
                '%' => rest.find(['\n', '\r']).unwrap_or(rest.len()),
                '*' if follows("/", chars::is_symbol) => {
                    rest.find("*/").map_or(rest.len(), |at| at + 2)
                }
                _ => 0,
            };
            converted.push(character);
            converted.push_str(&rest[..untouched]);
            rest = &rest[untouched..];
        }
        converted
    }
}
