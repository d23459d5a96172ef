//! Accessors for the arguments of built-ins, which raise the standard's errors.

use super::{Atom, Cell, Functor, ListEnd, Number, Result, Store, Tag, Terms, clamped};

impl Store {
    pub(crate) fn expect_nonvar(&mut self, term: Cell) -> Result<Cell> {
        let term = self.resolve(term);
        if term.is_var() { Err(self.instantiation_error()) } else { Ok(term) }
    }

    pub(crate) fn expect_atom(&mut self, term: Cell) -> Result<Atom> {
        self.resolve(term).as_atom().ok_or_else(|| self.expected("atom", term))
    }

    pub(crate) fn expect_callable(&mut self, term: Cell) -> Result<Functor> {
        self.functor(self.resolve(term)).ok_or_else(|| self.expected("callable", term))
    }

    /// An integer. One beyond 64 bits saturates, which suits counts and positions.
    #[inline]
    pub(crate) fn expect_int(&mut self, term: Cell) -> Result<i64> {
        let term = self.resolve(term);
        if let Some(value) = term.as_small() {
            return Ok(value);
        }
        match self.number(term) {
            Some(Number::Int(value)) => Ok(value),
            Some(Number::Big(value)) => Ok(if value < 0.into() { i64::MIN } else { i64::MAX }),
            _ => Err(self.expected("integer", term)),
        }
    }

    /// An integer that is not negative.
    pub(crate) fn expect_natural(&mut self, term: Cell) -> Result<usize> {
        match self.expect_int(term)? {
            value @ 0.. => Ok(clamped(value)),
            _ => Err(self.domain_error("not_less_than_zero", term)),
        }
    }

    pub(crate) fn expect_number(&mut self, term: Cell) -> Result<Number> {
        self.number(self.resolve(term)).ok_or_else(|| self.expected("number", term))
    }

    pub(crate) fn expect_bool(&mut self, term: Cell) -> Result<bool> {
        match self.resolve(term).as_atom().map(|atom| self.name(atom)) {
            Some("true" | "on") => Ok(true),
            Some("false" | "off") => Ok(false),
            _ => Err(self.expected("bool", term)),
        }
    }

    /// The resolved elements of a proper list.
    pub(crate) fn expect_list(&mut self, list: Cell) -> Result<Vec<Cell>> {
        match self.list_items(list) {
            (items, ListEnd::Nil) => Ok(items),
            (_, ListEnd::Var(_)) => Err(self.instantiation_error()),
            (_, ListEnd::Other(_)) => Err(self.type_error("list", list)),
        }
    }

    /// Accepts a list or a partial list, as the standard asks of output arguments.
    pub(crate) fn expect_partial_list(&mut self, list: Cell) -> Result<()> {
        match self.skip_list(list).1 {
            ListEnd::Other(_) => Err(self.type_error("list", list)),
            _ => Ok(()),
        }
    }

    /// `None` for an unbound argument; otherwise what `accessor` makes of it.
    #[inline]
    pub(crate) fn var_or<T>(
        &mut self,
        term: Cell,
        accessor: impl FnOnce(&mut Store, Cell) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.resolve(term).is_var() { Ok(None) } else { accessor(self, term).map(Some) }
    }

    /// The text of an atom or a string.
    pub(crate) fn atom_or_string(&self, term: Cell) -> Option<&str> {
        let term = self.resolve(term);
        let text = match term.as_atom() {
            Some(atom) => self.name(atom),
            None => term.is(Tag::String).then(|| Terms::string_text(self, term))?,
        };
        self.charge(text.len());
        Some(text)
    }

    /// The name of a compound or an atom, and its resolved arguments.
    pub(crate) fn name_and_args(&self, term: Cell) -> Option<(std::sync::Arc<str>, Vec<Cell>)> {
        let term = self.resolve(term);
        let name = self.atoms.shared_name(self.functor(term)?.name());
        Some((name, self.args(term).iter().map(|&it| self.resolve(it)).collect()))
    }

    /// `unpack` for a name that has no constant.
    pub(crate) fn unpack_named<const N: usize>(&self, term: Cell, name: &str) -> Option<[Cell; N]> {
        self.unpack(term, self.atoms.find(name)?)
    }
}
