//! Finding a character by its position in UTF-8 text, in constant time.

use super::landmarks::{STRIDE, landmark_count};
use super::{Cell, Store, Tag, Terms};

#[derive(Clone, Copy)]
pub(crate) struct IndexedText<'a> {
    pub(crate) text: &'a str,
    pub(crate) chars: usize,
    landmarks: &'a [Cell],
}

impl<'a> IndexedText<'a> {
    pub(crate) fn ascii(text: &'a str) -> IndexedText<'a> {
        debug_assert!(text.is_ascii());
        IndexedText { text, chars: text.len(), landmarks: &[] }
    }

    /// The text that follows the first `position` characters.
    pub(crate) fn after(&self, position: usize) -> &'a str {
        &self.text[self.offset(position)..]
    }

    pub(crate) fn slice(&self, before: usize, length: usize) -> &'a str {
        &self.text[self.offset(before)..self.offset(before + length)]
    }

    fn offset(&self, position: usize) -> usize {
        if position >= self.chars {
            return self.text.len();
        }
        if self.chars == self.text.len() {
            return position;
        }
        let landmark = (position / STRIDE).checked_sub(1);
        let start = landmark.map_or(0, |it| self.landmarks[it].bits() as usize);
        let found = self.text[start..].char_indices().nth(position % STRIDE);
        found.map_or(self.text.len(), |(at, _)| start + at)
    }
}

impl Store {
    /// The text of a resolved atom or string.
    #[inline]
    pub(crate) fn indexed_text(&self, term: Cell) -> Option<IndexedText<'_>> {
        if let Some(atom) = term.as_atom() {
            let (chars, landmarks) = (self.atoms.char_count(atom), self.atoms.landmarks(atom));
            return Some(IndexedText { text: self.name(atom), chars, landmarks });
        }
        term.is(Tag::String).then(|| {
            let (text, chars) = (Terms::string_text(self, term), self.string_char_count(term));
            let words = self.blob(term);
            let landmarks = &words[words.len() - landmark_count(text.len(), chars)..];
            IndexedText { text, chars, landmarks }
        })
    }
}
