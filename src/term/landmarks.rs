//! An atom or string that is long and not all ASCII keeps the byte offset of every `STRIDE`th
//! character.

use super::cell::Cell;

pub(super) const STRIDE: usize = 128;

pub(super) fn landmark_count(bytes: usize, chars: usize) -> usize {
    if bytes == chars { 0 } else { (chars - 1) / STRIDE }
}

/// The offsets to keep for a text of `chars` characters.
pub(super) fn landmarks(text: &str, chars: usize) -> impl Iterator<Item = Cell> {
    let offsets = text.char_indices().step_by(STRIDE).skip(1);
    offsets.take(landmark_count(text.len(), chars)).map(|(at, _)| Cell::from_bits(at as u64))
}
