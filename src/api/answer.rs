//! The answers of a query.

use std::fmt;

use super::term::Name;
use super::transfer::{Exporter, Uncopied};
use super::{Error, FromTerm, Result, Term};
use crate::machine::Machine;
use crate::tables::delays::delays;
use crate::term::{Cell, Tag, Terms, Throw};

/// One solution of a query: the values of its variables. It owns them, and outlives the engine.
///
/// Variables whose names start with `_` are left out, so their values are never copied.
/// An unbound variable is a [`View::Var`](super::View::Var), without any constraints on it.
/// `Display` writes `X = 1, Y = f(Z)`, or `true` if nothing is bound. An undefined answer ends in
/// `undefined`.
#[derive(Clone)]
pub struct Answer {
    bindings: Vec<(Name, Term)>,
    is_undefined: bool,
    memory_limit: usize,
}

impl PartialEq for Answer {
    fn eq(&self, other: &Answer) -> bool {
        self.bindings == other.bindings && self.is_undefined == other.is_undefined
    }
}

impl Eq for Answer {}

impl Answer {
    /// The solution that the machine has just found.
    pub(super) fn copy(m: &mut Machine, names: &[Name]) -> Result<Answer> {
        m.release_spare_heap();
        let m = &*m;
        let cells = std::iter::successors(Some(m.resolve(m.kept())), |&list| {
            list.is(Tag::List).then(|| m.arg(list, 1))
        });
        let named = names.iter().zip(cells).map(|(name, list)| (name, m.arg(list, 0)));
        let mut exporter = Exporter::default();
        for (name, variable) in named.clone().filter(|(_, value)| value.is_var()) {
            exporter.name(variable, name.clone());
        }
        let mut bindings = Vec::with_capacity(names.len());
        for (name, value) in named {
            bindings.push((name.clone(), exporter.export(m, value)?));
        }
        let is_undefined = delays(m) != Cell::NIL;
        Ok(Answer { bindings, is_undefined, memory_limit: m.budget.memory_limit })
    }

    /// The value of a variable, as any [`FromTerm`] type. Ask for [`Term`] to get it as it is.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownVariable`] if there is no such variable, and [`Error::Convert`] if the
    /// value does not fit the type. Rust values share nothing, so one that would be larger than
    /// the engine's memory limit is an [`Error::Exception`] with a `resource_error`.
    pub fn get<T: FromTerm>(&self, variable: &str) -> Result<T> {
        match self.iter().find(|(name, _)| *name == variable) {
            Some((_, value)) if self.has_room_for::<T>(value) => T::from_term(value),
            Some(_) => Err(Uncopied::Limit(Throw::Memory).into()),
            None => Err(Error::UnknownVariable(variable.into())),
        }
    }

    /// Whether it is neither true nor false. Only [`with_undefined`](super::Query::with_undefined) gives such an answer.
    pub fn is_undefined(&self) -> bool {
        self.is_undefined
    }

    fn has_room_for<T: FromTerm>(&self, value: &Term) -> bool {
        value.unshared_bytes() <= self.memory_limit
            || T::room_after(value, self.memory_limit).is_some()
    }

    /// The name and value of each variable.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.bindings.iter().map(|(name, value)| (&**name, value))
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for (name, value) in self.iter().filter(|(name, value)| **value != Term::var(name)) {
            write!(f, "{separator}{name} = {}", value.operand())?;
            separator = ", ";
        }
        match separator {
            _ if self.is_undefined => write!(f, "{separator}undefined"),
            "" => f.write_str("true"),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
