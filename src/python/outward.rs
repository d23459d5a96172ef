//! Terms to Python values. It does not recurse, and keeps the shared parts of a large term shared.

use hashbrown::hash_map::{Entry, HashMap};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyInt, PyList, PyString, PyTuple};

use super::calls::call;
use super::classes::{BadValueError, EMPTY_ANSWER, FRACTION, MemoryLimitError, TERM, VARIABLE};
use super::inward::{FEW_VALUES, SHORT_TEXT};
use super::keeper::Held;
use crate::{Answer, FromTerm, Object, Term, View};

const VALUES_BETWEEN_CHECKS: usize = 1 << 12;
/// About what a short `str` takes.
const SHORT_TEXT_BYTES: usize = 128;

enum Kind<'term> {
    List,
    Pair,
    /// With its keys.
    Dict(Vec<&'term Term>),
    Compound,
}

/// A term whose parts are being converted.
struct Open<'term, 'py> {
    term: &'term Term,
    kind: Kind<'term>,
    parts: std::vec::IntoIter<&'term Term>,
    done: Vec<Bound<'py, PyAny>>,
}

/// The terms that it converts must outlive it.
pub(super) struct Outward<'py> {
    py: Python<'py>,
    count: usize,
    /// Python's lists cannot share their tails, so they may need far more room than the term.
    memory_limit: usize,
    seen: Option<HashMap<usize, Bound<'py, PyAny>>>,
    /// By address and length.
    texts: Option<HashMap<(usize, usize), Bound<'py, PyAny>>>,
    keeps_numbers: bool,
    /// Each answer and error numbers its nameless variables anew, and they must differ from another's.
    nameless: Option<HashMap<usize, Bound<'py, PyAny>>>,
}

impl<'py> Outward<'py> {
    #[inline]
    pub(super) fn new(py: Python<'py>, memory_limit: usize) -> Self {
        let (seen, texts, nameless) = (None, None, None);
        Outward { py, count: 0, memory_limit, seen, texts, keeps_numbers: false, nameless }
    }

    /// For a predicate, whose result refers to an unbound argument by its number.
    #[inline]
    pub(super) fn for_arguments(py: Python<'py>, memory_limit: usize) -> Self {
        Outward { keeps_numbers: true, ..Outward::new(py, memory_limit) }
    }

    pub(super) fn answer(mut self, answer: &Answer) -> PyResult<Bound<'py, PyDict>> {
        if answer.iter().next().is_none() {
            return Ok(EMPTY_ANSWER.get(self.py)?.call0()?.cast_into()?);
        }
        let dict = PyDict::new(self.py);
        answer.iter().try_for_each(|(name, term)| dict.set_item(name, self.value(term)?))?;
        Ok(dict)
    }

    #[inline(always)]
    pub(super) fn value(&mut self, term: &Term) -> PyResult<Bound<'py, PyAny>> {
        if term.address().is_none()
            && let View::Integer(value) = term.view()
        {
            return value.into_bound_py_any(self.py);
        }
        self.walk(term)
    }

    fn walk(&mut self, mut term: &Term) -> PyResult<Bound<'py, PyAny>> {
        let mut open = Vec::new();
        loop {
            let mut finished = self.begin(term, &mut open)?;
            term = loop {
                let Some(top) = open.last_mut() else {
                    return Ok(finished.expect("nothing is open once the term is finished"));
                };
                top.done.extend(finished);
                if let Some(part) = top.parts.next() {
                    break part;
                }
                finished = open.pop().map(|it| self.end(it)).transpose()?;
            };
        }
    }

    /// Gives the value, or else opens the term.
    #[inline]
    fn begin<'term>(
        &mut self,
        term: &'term Term,
        open: &mut Vec<Open<'term, 'py>>,
    ) -> PyResult<Option<Bound<'py, PyAny>>> {
        let py = self.py;
        self.count += 1;
        if self.count.is_multiple_of(VALUES_BETWEEN_CHECKS) {
            self.check_limits()?;
        }
        if let Some(value) = self.seen.as_ref().and_then(|it| it.get(&term.address()?)) {
            return Ok(Some(value.clone()));
        } else if let Some(bytes) = term.big_integer_bytes() {
            let (class, signed) = (py.get_type::<PyInt>(), [("signed", true)].into_py_dict(py)?);
            let args = (PyBytes::new(py, &bytes), "little");
            let value = class.call_method("from_bytes", args, Some(&signed))?;
            return Ok(Some(self.remember(term.address(), value)));
        }
        let (kind, parts, name) = match term.view() {
            View::Integer(value) => return value.into_bound_py_any(py).map(Some),
            View::Float(value) => return value.into_bound_py_any(py).map(Some),
            View::Atom(text) | View::String(text) => return Ok(Some(self.text(text))),
            View::Var(name) => return self.variable(name).map(Some),
            View::Rational(numerator, denominator) => {
                let part = |it| Outward::new(py, usize::MAX).value(it);
                let value = call(FRACTION.get(py)?, (part(&numerator)?, part(&denominator)?))?;
                return Ok(Some(self.remember(term.address(), value)));
            }
            View::List(items) => (Kind::List, items, None),
            View::Dict(_, entries) => {
                let (keys, values) = entries.into_iter().unzip();
                (Kind::Dict(keys), values, None)
            }
            View::Compound("-", args @ [_, _]) => (Kind::Pair, args.iter().collect(), None),
            View::Compound(name, args) => (Kind::Compound, args.iter().collect(), Some(name)),
            _ => return object(py, term).map(Some).ok_or_else(|| no_value(term)),
        };
        let mut done = Vec::with_capacity(parts.len() + 1);
        done.extend(name.map(|it| self.text(it)));
        open.push(Open { term, kind, parts: parts.into_iter(), done });
        Ok(None)
    }

    fn end(&mut self, Open { term, kind, done, .. }: Open<'_, 'py>) -> PyResult<Bound<'py, PyAny>> {
        let py = self.py;
        let value = match kind {
            Kind::List => PyList::new(py, done)?.into_any(),
            Kind::Pair => PyTuple::new(py, done)?.into_any(),
            Kind::Compound => call(TERM.get(py)?, PyTuple::new(py, done)?)?,
            Kind::Dict(keys) => {
                let dict = PyDict::new(py);
                for (key, value) in keys.into_iter().zip(done) {
                    match key.view() {
                        View::Integer(number) => dict.set_item(number, value)?,
                        View::Atom(name) => dict.set_item(self.text(name), value)?,
                        View::List(items) if items.is_empty() => dict.set_item("[]", value)?,
                        _ => return Err(no_value(key)),
                    }
                }
                dict.into_any()
            }
        };
        Ok(self.remember(term.address().filter(|_| self.count > FEW_VALUES), value))
    }

    /// The engine has paid for a text once, however often it occurs.
    #[inline]
    fn text(&mut self, text: &str) -> Bound<'py, PyAny> {
        let has_room = self.count < self.memory_limit / SHORT_TEXT_BYTES;
        if text.len() <= SHORT_TEXT && has_room {
            return PyString::new(self.py, text).into_any();
        }
        let (py, address) = (self.py, text.as_ptr().addr());
        let entry = self.texts.get_or_insert_default().entry((address, text.len()));
        entry.or_insert_with(|| PyString::new(py, text).into_any()).clone()
    }

    fn variable(&mut self, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let class = VARIABLE.get(self.py)?;
        let number = name.strip_prefix("_G").and_then(|it| it.parse().ok());
        let Some(number) = number.filter(|_| !self.keeps_numbers) else {
            return call(class, (name,));
        };
        Ok(match self.nameless.get_or_insert_default().entry(number) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => entry.insert(call(class, ())?).clone(),
        })
    }

    fn remember(&mut self, address: Option<usize>, value: Bound<'py, PyAny>) -> Bound<'py, PyAny> {
        if let Some(address) = address {
            self.seen.get_or_insert_default().insert(address, value.clone());
        }
        value
    }

    #[cold]
    fn check_limits(&self) -> PyResult<()> {
        if self.count.saturating_mul(size_of::<usize>()) <= self.memory_limit {
            return self.py.check_signals();
        }
        let formal = Term::compound("resource_error", [Term::atom("memory")]);
        let ball = Term::compound("error", [formal, Term::var("_")]);
        let ball = Outward::new(self.py, usize::MAX).value(&ball)?.unbind();
        Err(MemoryLimitError::new_err(("out of memory: the term is too large for Python", ball)))
    }
}

/// The Python object that an opaque term stands for.
pub(super) fn object<'py>(py: Python<'py>, term: &Term) -> Option<Bound<'py, PyAny>> {
    let is_object = matches!(term.view(), View::Object(_));
    let held = is_object.then(|| Object::<Held>::from_term(term).ok())??;
    Some(held.0.bind(py).clone())
}

fn no_value(term: &Term) -> PyErr {
    BadValueError::new_err(format!("Python has no value or key for {term:.100}"))
}
