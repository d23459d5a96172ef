//! Printing owned terms, by lending them to the engine's writer.

use std::fmt;

use super::Term;
use super::term::Node;
use super::transfer::Importer;
use crate::syntax::{Operators, WriteOptions, write_term};
use crate::term::Store;

/// How deep a term is written in messages, or when it is too large to write whole.
const BRIEF_DEPTH: usize = 10;
/// Only shared subterms make a term larger than this, and then it may be astronomically so.
const LARGEST_WRITTEN_WHOLE: u64 = 1 << 27;
const BRIEF_BYTES: usize = 300;

impl Term {
    /// The start of the term's text, for a message.
    pub(super) fn brief(&self) -> String {
        let (max_depth, max_bytes) = (BRIEF_DEPTH, Some(BRIEF_BYTES));
        let mut text =
            self.written(WriteOptions { max_depth, max_bytes, ..WriteOptions::writeq() });
        if let Some(end) = (BRIEF_BYTES..text.len()).find(|&at| text.is_char_boundary(at)) {
            text.replace_range(end.., "...");
        }
        text
    }

    /// The text that follows `Name = `.
    pub(super) fn operand(&self) -> String {
        self.whole(WriteOptions { priority: Some(699), operand: true, ..WriteOptions::writeq() })
    }

    fn whole(&self, options: WriteOptions) -> String {
        if self.size() > LARGEST_WRITTEN_WHOLE { self.brief() } else { self.written(options) }
    }

    fn written(&self, mut options: WriteOptions) -> String {
        if let Node::Int(value) = self.0 {
            return value.to_string();
        }
        let mut store = Store::new(false);
        let operators = Operators::new(&mut store.atoms, false);
        let mut importer = Importer::default();
        let term = importer.import(&mut store, self);
        let names = &mut options.variable_names;
        names.extend(importer.variables().map(|(name, cell)| (cell, name.to_string())));
        options.anonymous = true;
        let mut text = String::new();
        if write_term(&store, &operators, &options, term, &mut text).is_err() {
            text.push_str("...");
        }
        text
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.whole(WriteOptions::writeq()))
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
