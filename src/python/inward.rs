//! Python values to terms. It does not recurse, and keeps shared parts shared.

use hashbrown::HashMap;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use pyo3::{intern, types::IntoPyDict};

use super::classes::{BadValueError, FRACTION, TERM, VARIABLE};
use super::keeper::Keepers;
use crate::{Object, Term};

/// So many values are converted before any is remembered, which a small one then never pays for.
pub(super) const FEW_VALUES: usize = 256;
/// Text of up to so many bytes is cheaper to copy again than to remember.
pub(super) const SHORT_TEXT: usize = 64;
/// A shared part with a `_` is converted anew each time, which could go on for ever.
const MOST_REPEATED_VALUES: usize = 1 << 22;

enum Kind<'py> {
    List,
    Pair,
    /// Its parts are a key, its value, and so on.
    Dict,
    Compound(Bound<'py, PyString>),
}

/// A value whose parts are being converted.
struct Open<'py> {
    value: Bound<'py, PyAny>,
    kind: Kind<'py>,
    parts: std::vec::IntoIter<Bound<'py, PyAny>>,
    done: Vec<Term>,
    /// How many `_` came before it.
    anonymous: usize,
}

pub(super) struct Inward<'a, 'py> {
    keepers: &'a Keepers,
    count: usize,
    anonymous: usize,
    repeated: usize,
    /// Each with its value, which keeps the address in use.
    seen: Option<HashMap<usize, (Bound<'py, PyAny>, Seen)>>,
}

enum Seen {
    Open,
    Done(Term),
    /// To share its term would share the `_` in it.
    Unshared,
}

impl<'a, 'py> Inward<'a, 'py> {
    #[inline]
    pub(super) fn new(keepers: &'a Keepers) -> Self {
        Inward { keepers, count: 0, anonymous: 0, repeated: 0, seen: None }
    }

    #[inline]
    pub(super) fn term(&mut self, value: &Bound<'py, PyAny>) -> PyResult<Term> {
        plain(value).map_or_else(|| self.walk(value.clone()), Ok)
    }

    fn walk(&mut self, mut value: Bound<'py, PyAny>) -> PyResult<Term> {
        let mut open: Vec<Open<'py>> = Vec::new();
        loop {
            let mut finished = self.begin(value, &mut open)?;
            value = loop {
                let Some(top) = open.last_mut() else {
                    return Ok(finished.expect("nothing is open once the value is finished"));
                };
                top.done.extend(finished);
                if let Some(part) = top.parts.next() {
                    break part;
                }
                finished = open.pop().map(|it| self.end(it)).transpose()?;
            };
        }
    }

    /// Gives the term, or else opens the value.
    fn begin(
        &mut self,
        value: Bound<'py, PyAny>,
        open: &mut Vec<Open<'py>>,
    ) -> PyResult<Option<Term>> {
        self.count += 1;
        if let Some(term) = plain(&value) {
            return Ok(Some(term));
        }
        let seen = self.seen.as_ref().and_then(|it| it.get(&value.as_ptr().addr()));
        let is_repeated = match seen.map(|it| &it.1) {
            Some(Seen::Open) => {
                return Err(BadValueError::new_err("a value that contains itself has no term"));
            }
            Some(Seen::Done(term)) => return Ok(Some(term.clone())),
            other => other.is_some(),
        };
        let anonymous = self.anonymous;
        let Some((kind, parts)) = parts_of(&value)? else {
            let term = self.leaf(&value)?;
            if self.anonymous == anonymous {
                self.remember(&value, || Seen::Done(term.clone()));
            }
            return Ok(Some(term));
        };
        self.repeated += if is_repeated { parts.len() } else { 0 };
        if self.repeated > MOST_REPEATED_VALUES {
            return Err(BadValueError::new_err("the parts that have a `_` repeat too often"));
        }
        // A wide cycle must be found before it has been opened many times.
        self.count += parts.len();
        self.remember(&value, || Seen::Open);
        let done = Vec::with_capacity(parts.len());
        open.push(Open { value, kind, parts: parts.into_iter(), done, anonymous });
        Ok(None)
    }

    fn end(&mut self, Open { value, kind, done, anonymous, .. }: Open<'py>) -> PyResult<Term> {
        let term = match kind {
            Kind::List => Term::list(done),
            Kind::Pair => Term::compound("-", done),
            Kind::Compound(name) => Term::compound(text(&name)?, done),
            Kind::Dict => {
                let entries = done.as_chunks().0.iter().map(|[key, it]| (key.clone(), it.clone()));
                Term::try_dict(Term::var("_"), entries).map_err(refused)?
            }
        };
        let is_shared = self.anonymous == anonymous;
        self.remember(&value, || if is_shared { Seen::Done(term.clone()) } else { Seen::Unshared });
        Ok(term)
    }

    fn remember(&mut self, value: &Bound<'py, PyAny>, state: impl FnOnce() -> Seen) {
        if self.count > FEW_VALUES {
            let seen = self.seen.get_or_insert_default();
            seen.insert(value.as_ptr().addr(), (value.clone(), state()));
        }
    }

    fn leaf(&mut self, value: &Bound<'py, PyAny>) -> PyResult<Term> {
        let py = value.py();
        Ok(if let Ok(flag) = value.cast::<PyBool>() {
            flag.is_true().into()
        } else if value.is_none() {
            Term::atom("null")
        } else if let Ok(string) = value.cast::<PyString>() {
            let text = text(string)?;
            self.count += text.len() / SHORT_TEXT;
            Term::atom(text)
        } else if value.is_instance_of::<PyInt>() {
            integer(value)?
        } else if let Ok(float) = value.cast::<PyFloat>() {
            float.value().into()
        } else if VARIABLE.has(value)? {
            let name = value.getattr(intern!(py, "_name"))?;
            let name = text(name.cast()?)?;
            self.anonymous += usize::from(name == "_");
            Term::var(name)
        } else if is_fraction(value)? {
            let part = |name| integer(&value.getattr(name)?);
            Term::rational(&part("numerator")?, &part("denominator")?).map_err(refused)?
        } else {
            Object(self.keepers.hold(value)).into()
        })
    }
}

/// The commonest values, which are not worth remembering.
#[inline]
fn plain(value: &Bound<'_, PyAny>) -> Option<Term> {
    if value.is_exact_instance_of::<PyInt>() {
        value.extract::<i64>().ok().map(Term::from)
    } else if let Ok(string) = value.cast_exact::<PyString>() {
        string.to_str().ok().filter(|it| it.len() <= SHORT_TEXT).map(Term::atom)
    } else {
        value.cast_exact::<PyFloat>().ok().map(|it| it.value().into())
    }
}

fn parts_of<'py>(
    value: &Bound<'py, PyAny>,
) -> PyResult<Option<(Kind<'py>, Vec<Bound<'py, PyAny>>)>> {
    let py = value.py();
    Ok(Some(if let Ok(list) = value.cast::<PyList>() {
        (Kind::List, list.iter().collect())
    } else if let Some(pair) = value.cast::<PyTuple>().ok().filter(|it| it.len() == 2) {
        (Kind::Pair, pair.iter().collect())
    } else if let Ok(dict) = value.cast::<PyDict>() {
        (Kind::Dict, dict.iter().flat_map(|(key, value)| [key, value]).collect())
    } else if TERM.has(value)? {
        let name = value.getattr(intern!(py, "_name"))?.cast_into()?;
        let args = value.getattr(intern!(py, "_args"))?.cast_into::<PyTuple>()?;
        (Kind::Compound(name), args.iter().collect())
    } else {
        return Ok(None);
    }))
}

/// `Fraction` has a metaclass whose test runs Python code.
fn is_fraction(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    let fraction = FRACTION.get(value.py())?;
    Ok(value.get_type().mro().iter().any(|it| it.is(fraction)))
}

/// By bytes, since Python refuses to write many digits.
fn integer(value: &Bound<'_, PyAny>) -> PyResult<Term> {
    if let Ok(small) = value.extract::<i64>() {
        return Ok(small.into());
    }
    let (py, class) = (value.py(), value.py().get_type::<PyInt>());
    let bits: usize = class.call_method1("bit_length", (value,))?.extract()?;
    let signed = [("signed", true)].into_py_dict(py)?;
    let bytes = class.call_method("to_bytes", (value, bits / 8 + 1, "little"), Some(&signed))?;
    Ok(Term::integer_from_bytes(bytes.cast::<PyBytes>()?.as_bytes()))
}

pub(super) fn text<'a>(string: &'a Bound<'_, PyString>) -> PyResult<&'a str> {
    string.to_str().map_err(|error| {
        BadValueError::new_err(format!("the text is not Unicode: {}", error.value(string.py())))
    })
}

fn refused(error: crate::Error) -> PyErr {
    BadValueError::new_err(error.to_string())
}

/// A value as `writeq/1` writes it.
#[pyfunction]
pub(super) fn written(value: &Bound<'_, PyAny>) -> PyResult<String> {
    let keepers = Keepers::new(value.py(), None)?;
    Ok(Inward::new(&keepers).term(value)?.to_string())
}
