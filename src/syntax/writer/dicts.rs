//! Dicts and `Dict.Function`. What their syntax cannot express is written as a plain compound.

use super::{Place, Task, Writer};
use crate::syntax::chars;
use crate::term::{Cell, Dict, Terms, known};

impl Writer<'_> {
    /// The dict, if the syntax of dicts can express it.
    pub(super) fn written_dict(&self, term: Cell) -> Option<Dict> {
        let dict = Dict::of(self.store, term).filter(|_| !self.iso)?;
        let tag = dict.tag(self.store);
        let is_tag = tag.is_atom() || self.is_written_as_variable(tag);
        (is_tag && dict.is_genuine(self.store)).then_some(dict)
    }

    fn is_written_as_variable(&self, term: Cell) -> bool {
        let numbered = self.store.unpack(term, known::VAR);
        term.is_var() || numbered.is_some_and(|[it]| self.names_variable(it))
    }

    /// Whether `Left.Right` would read back, wherever it stands.
    pub(super) fn is_written_with_dot(&self, compound: Cell) -> bool {
        let (store, left, right) =
            (self.store, self.store.arg(compound, 0), self.store.arg(compound, 1));
        let is_word = |name| store.name(name).starts_with(chars::starts_name);
        let is_function = self.is_written_as_variable(right)
            || store.functor(right).is_some_and(|it| {
                is_word(it.name()) && (right.is_atom() || !self.is_operator(it.name()))
            });
        let is_dict = self.is_written_as_variable(left)
            || store.functor(left) == Some(known::DOT_CALL)
            || self.written_dict(left).is_some();
        is_function && is_dict && !self.iso && !self.is_operator(known::DOT)
    }

    pub(super) fn tag(&mut self, tag: Cell, depth: usize) {
        match tag.as_atom() {
            Some(name)
                if self.options.quoted
                    && !chars::may_be_tag(self.store.name(name), self.is_operator(name)) =>
            {
                self.quoted(self.store.name(name), '\'')
            }
            Some(name) => self.atom(name),
            None if tag.is_var() => _ = self.variable_name(tag),
            None => self.term(tag, Place::argument(depth)),
        }
    }

    pub(super) fn entry(&mut self, dict: Dict, position: usize, depth: usize) {
        if position == dict.len() {
            return self.out.push('}');
        } else if position > 0 {
            self.comma();
        }
        self.term(dict.key(self.store, position), Place::argument(0));
        self.token(":");
        self.tasks.push(Task::Entries { dict, next: position + 1, depth });
        self.tasks.push(Task::Term(dict.value(self.store, position), Place::argument(depth)));
    }
}
