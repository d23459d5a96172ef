//! Arguments that are a dict, or a list of pairs in its place.

use crate::term::{Cell, Dict, Entry, Result, Store, Tag, Terms, known};

impl Store {
    /// A dict, or one with an unbound tag made of `Key-Value`, `Key=Value`, `Key:Value` or
    /// `Key(Value)` terms.
    #[inline]
    pub(crate) fn dict_data(&mut self, term: Cell) -> Result<Dict> {
        Dict::of(self, term).map_or_else(|| self.dict_of_pairs(term), Ok)
    }

    /// The elements of a list of options, or `Key(Value)` for each entry of a dict.
    pub(crate) fn expect_options(&mut self, options: Cell) -> Result<Vec<Cell>> {
        let Some(dict) = Dict::of(self, options).filter(|_| !self.flags.iso) else {
            return self.expect_list(options);
        };
        let entries: Vec<Entry> = dict.entries(self).collect();
        let option =
            |it: Entry| self.expect_atom(it.key).map(|name| self.structure(name, &[it.value]));
        entries.into_iter().map(option).collect()
    }

    fn dict_of_pairs(&mut self, pairs: Cell) -> Result<Dict> {
        let pairs = self.resolve(pairs);
        if pairs != Cell::NIL && !pairs.is(Tag::List) {
            return Err(self.expected("dict-data", pairs));
        }
        let pairs = self.expect_list(pairs)?;
        self.ensure_keys(pairs.len())?;
        let mut entries = pairs.into_iter().map(|it| self.entry(it)).collect::<Result<Vec<_>>>()?;
        let tag = self.new_var();
        let dict = self.dict(tag, &mut entries).map_err(|key| self.duplicate_key(key))?;
        self.expect_dict(dict)
    }

    fn entry(&mut self, pair: Cell) -> Result<Entry> {
        match self.functor(pair).map(|it| (it.name(), it.arity())) {
            Some((known::MINUS | known::EQUAL | known::COLON, 2)) => {
                Ok(Entry { key: self.expect_key(self.arg(pair, 0))?, value: self.arg(pair, 1) })
            }
            Some((name, 1)) => Ok(Entry { key: name.cell(), value: self.arg(pair, 0) }),
            _ => Err(self.expected("key-value", pair)),
        }
    }
}
