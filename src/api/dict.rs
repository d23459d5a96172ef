//! Dicts as owned terms, and as Rust's maps.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, Hash};

use super::convert::mismatch;
use super::term::{Name, Node};
use super::{FromTerm, IntoTerm, Result, Term};
use crate::term::Cell;

impl Term {
    /// A dict whose keys are atoms. Of entries with the same key, the last counts.
    ///
    /// A `HashMap` or a `BTreeMap` also converts to and from a dict, whose tag is a variable.
    ///
    /// ```
    /// use std::collections::BTreeMap;
    /// use caprolog::{FromTerm, Term};
    ///
    /// let point = Term::dict(Term::atom("point"), [("y", 2), ("x", 1)]);
    /// assert_eq!(point.to_string(), "point{x:1,y:2}");
    /// assert_eq!(BTreeMap::<String, i64>::from_term(&point)?["y"], 2);
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    pub fn dict<K: AsRef<str>, V: IntoTerm>(
        tag: Term,
        entries: impl IntoIterator<Item = (K, V)>,
    ) -> Term {
        let entry = |(key, value): (K, V)| (Term::atom(key), value.into_term());
        Term::dict_of_keys(tag, entries.into_iter().map(entry).collect())
    }

    /// Like [`dict`](Term::dict), with keys that are atoms or integers.
    ///
    /// # Errors
    ///
    /// [`Error::Convert`](super::Error::Convert) for any other key, or an integer beyond 60 bits.
    pub fn try_dict(tag: Term, entries: impl IntoIterator<Item = (Term, Term)>) -> Result<Term> {
        let checked = |(key, value): (Term, Term)| match key.0 {
            Node::Atom(_) => Ok((key, value)),
            Node::Int(number) if Cell::try_small(number).is_some() => Ok((key, value)),
            _ => Err(mismatch("an atom or a small integer as a key", &key)),
        };
        Ok(Term::dict_of_keys(tag, entries.into_iter().map(checked).collect::<Result<_>>()?))
    }

    /// Each key must be an atom or a small integer.
    pub(super) fn dict_of_keys(tag: Term, entries: BTreeMap<Term, Term>) -> Term {
        let parts = entries.into_iter().flat_map(|(key, value)| [value, key]);
        Term::assemble(Name::Constant("$dict"), std::iter::once(tag).chain(parts).collect())
    }

    pub(super) fn anonymous() -> Term {
        Term::named_var(Name::Constant("_"))
    }
}

fn entries<K: FromTerm, V: FromTerm, Map: FromIterator<(K, V)>>(term: &Term) -> Result<Map> {
    let (_, entries) = term.dict_parts().ok_or_else(|| mismatch("a dict", term))?;
    entries.map(|(key, value)| Ok((K::from_term(key)?, V::from_term(value)?))).collect()
}

impl<K: AsRef<str>, V: IntoTerm> IntoTerm for BTreeMap<K, V> {
    fn into_term(self) -> Term {
        Term::dict(Term::anonymous(), self)
    }
}

impl<K: AsRef<str>, V: IntoTerm, S> IntoTerm for HashMap<K, V, S> {
    fn into_term(self) -> Term {
        Term::dict(Term::anonymous(), self)
    }
}

impl<K: FromTerm + Ord, V: FromTerm> FromTerm for BTreeMap<K, V> {
    fn from_term(term: &Term) -> Result<Self> {
        entries(term)
    }
}

impl<K: FromTerm + Eq + Hash, V: FromTerm, S: BuildHasher + Default> FromTerm for HashMap<K, V, S> {
    fn from_term(term: &Term) -> Result<Self> {
        entries(term)
    }
}
