//! The character conversions that apply, outside quotes, before a term is read (ISO 3.29).

use std::collections::BTreeMap;

use super::chars;
use super::numbers::character_length;
use super::quoted::{self, Extent};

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

    /// Converts `text`, one character for one, up to just past the end of its first clause.
    pub(crate) fn apply(&self, text: &str, iso: bool) -> String {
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
                    character_length(rest, iso).unwrap_or(0)
                }
                '\'' | '"' | '`' => match quoted::scan(rest, character as u8, !iso) {
                    Extent::Closed(length) => length,
                    Extent::LineEnded => 0,
                    Extent::TextEnded => rest.len(),
                },
                '%' => rest.find('\n').unwrap_or(rest.len()),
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
