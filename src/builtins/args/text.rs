//! Arguments that are text: atoms, strings, numbers, and lists of codes or characters.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use crate::machine::Machine;
use crate::syntax;
use crate::term::{Atom, Cell, ListEnd, Result, Store, Tag, Terms, Throw};

/// Text that is not tied to a borrow of the heap.
#[derive(Clone, Debug)]
pub(crate) enum Text {
    Shared(Arc<str>),
    Owned(String),
}

impl Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Text::Shared(text) => text,
            Text::Owned(text) => text,
        }
    }
}

/// The terms that text can be made into.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TextKind {
    Atom,
    String,
    Codes,
    Chars,
}

pub(crate) fn char_from_code(code: i64) -> Option<char> {
    char::from_u32(code.try_into().ok()?)
}

impl Store {
    /// The text of an atom, a string, a number, or a list of codes or characters.
    /// `[]` is the empty list here, not the atom.
    pub(crate) fn text(&mut self, term: Cell) -> Result<Text> {
        self.text_or(term, "text")
    }

    /// Like `text`, naming the type that the error asks for.
    pub(crate) fn text_or(&mut self, term: Cell, expected: &str) -> Result<Text> {
        let term = self.resolve(term);
        self.try_text(term)?.ok_or_else(|| self.list_text_error(term, expected))
    }

    pub(crate) fn try_text(&self, term: Cell) -> Result<Option<Text>> {
        let term = self.resolve(term);
        Ok(match term.as_atom() {
            _ if term == Cell::NIL || term.is(Tag::List) => self.list_text(term).map(Text::Owned),
            Some(atom) => Some(self.shared_text(atom)),
            None => self.atomic_view(term)?.map(|text| Text::Owned(text.into_owned())),
        })
    }

    fn shared_text(&self, atom: Atom) -> Text {
        let text = self.atoms.shared_name(atom);
        self.charge(text.len());
        Text::Shared(text)
    }

    /// The text of a resolved atom, string or number. `[]` is the atom here.
    #[inline]
    pub(crate) fn atomic_view(&self, term: Cell) -> Result<Option<Cow<'_, str>>> {
        match self.atom_or_string(term) {
            Some(text) => Ok(Some(Cow::Borrowed(text))),
            None => self
                .number(term)
                .map(|it| syntax::number_text(self, &it).map(Cow::Owned))
                .transpose(),
        }
    }

    /// Like `atomic_view`, with a type error that asks for `expected`.
    pub(crate) fn atomic_text(&mut self, term: Cell, expected: &str) -> Result<Text> {
        let term = self.resolve(term);
        if let Some(atom) = term.as_atom() {
            return Ok(self.shared_text(atom));
        }
        let text = self.atomic_view(term)?.map(|text| Text::Owned(text.into_owned()));
        text.ok_or_else(|| self.expected(expected, term))
    }

    /// The text of a string, or of a list of codes or characters.
    pub(crate) fn sequence_text(&mut self, term: Cell) -> Result<Text> {
        let term = self.resolve(term);
        if term.is_atomic() && term != Cell::NIL && !term.is(Tag::String) {
            return Err(self.type_error("list", term));
        }
        self.text_or(term, "list")
    }

    /// The character of a resolved one-character atom.
    #[inline]
    pub(crate) fn atom_char(&self, term: Cell) -> Option<char> {
        let mut chars = self.name(term.as_atom()?).chars();
        chars.next().filter(|_| chars.as_str().is_empty())
    }

    /// Builds an atom, a string or a list, if there is room for it.
    pub(crate) fn text_term(&mut self, kind: TextKind, text: &str) -> Result<Cell> {
        let bytes_each = match kind {
            TextKind::Atom | TextKind::String => 1,
            TextKind::Codes | TextKind::Chars => 2 * size_of::<Cell>(),
        };
        self.ensure_room(text.len().saturating_mul(bytes_each))?;
        Ok(match kind {
            TextKind::Atom => self.atom(text),
            TextKind::String => self.string(text),
            TextKind::Codes => self.codes(text),
            TextKind::Chars => self.chars(text),
        })
    }

    /// Unifies `term` with the text made into `kind`.
    pub(crate) fn unify_text(&mut self, term: Cell, kind: TextKind, text: &str) -> Result<bool> {
        let made = self.text_term(kind, text)?;
        Ok(self.unify(term, made))
    }

    /// Like `unify_text`, but a term that is already text of any kind only has to spell the same.
    pub(crate) fn match_text(&mut self, term: Cell, kind: TextKind, text: &str) -> Result<bool> {
        let term = self.resolve(term);
        if term == Cell::NIL && kind == TextKind::Atom && text == "[]" {
            return Ok(true);
        }
        match self.try_text(term)? {
            Some(given) => Ok(*given == *text),
            None => self.unify_text(term, kind, text),
        }
    }

    /// The first element decides whether the list is of codes or of characters.
    fn list_text(&self, list: Cell) -> Option<String> {
        let (length, ListEnd::Nil) = self.skip_list(list) else { return None };
        let of_chars = length > 0 && self.arg(list, 0).is_atom();
        let (mut text, mut rest) = (String::with_capacity(length), list);
        while rest != Cell::NIL {
            text.push(self.list_char(self.arg(rest, 0), of_chars)?);
            rest = self.arg(rest, 1);
        }
        Some(text)
    }

    #[inline]
    fn list_char(&self, item: Cell, of_chars: bool) -> Option<char> {
        if of_chars { self.atom_char(item) } else { char_from_code(item.as_small()?) }
    }

    #[cold]
    fn list_text_error(&mut self, term: Cell, expected: &str) -> Throw {
        let (items, end) = self.list_items(term);
        let of_chars = items.first().is_some_and(|&it| self.atom_char(it).is_some());
        match (items.into_iter().find(|&it| self.list_char(it, of_chars).is_none()), end) {
            (Some(item), _) if of_chars => self.expected("character", item),
            (Some(item), _) => self.expected("character_code", item),
            (None, ListEnd::Var(_)) => self.instantiation_error(),
            (None, _) => self.type_error(expected, term),
        }
    }
}

pub(crate) fn unify_atom(m: &mut Machine, term: Cell, name: &str) -> bool {
    let atom = m.atom(name);
    m.unify(term, atom)
}
