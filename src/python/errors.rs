//! The engine's errors and warnings as Python's.

use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

use super::calls::call;
use super::classes::{
    self, BadValueError, DIAGNOSTIC, HaltError, InterruptError, LimitError, LoadError, LoadWarning,
    MemoryLimitError, PrologError,
};
use super::outward::{Outward, object};
use crate::{Diagnostic, Error, Limit, Term, View};

/// The name of the formal term in `error(python_error(Class, Exception), _)`.
pub(super) const PYTHON_ERROR: &str = "python_error";

pub(super) fn raised(py: Python<'_>, error: Error, memory_limit: usize) -> PyErr {
    exception(py, error, memory_limit).unwrap_or_else(|other| other)
}

fn exception(py: Python<'_>, error: Error, memory_limit: usize) -> PyResult<PyErr> {
    let message = error.to_string();
    let value = |term: &Term| Outward::new(py, memory_limit).value(term).map(Bound::unbind);
    Ok(match error {
        Error::Exception(ball) => {
            let original = carried(&ball).and_then(|it| object(py, it));
            match (original.filter(|it| it.is_instance_of::<PyBaseException>()), formal(&ball)) {
                (Some(original), _) => PyErr::from_value(original),
                (_, Some(("resource_error", [what]))) if what.view() == View::Atom("memory") => {
                    MemoryLimitError::new_err((message, value(&ball)?))
                }
                _ => PrologError::new_err((message, value(&ball)?)),
            }
        }
        Error::Syntax(diagnostic) => {
            let formal = Term::compound("syntax_error", [Term::atom(diagnostic.message())]);
            let ball = Term::compound("error", [formal, Term::var("_")]);
            PrologError::new_err((message, value(&ball)?))
        }
        Error::Load(all) => LoadError::new_err((message, diagnostics(py, &all)?)),
        Error::Limit(Limit::Time) => LimitError::new_err((message, "time")),
        Error::Limit(Limit::Inferences) => LimitError::new_err((message, "inferences")),
        Error::Interrupted => InterruptError::new_err(message),
        Error::Halt(status) => HaltError::new_err((message, status)),
        Error::Convert(_) | Error::UnknownVariable(_) | Error::Define(_) => {
            BadValueError::new_err(message)
        }
        Error::Io(error) => error.into(),
        _ => classes::Error::new_err(message),
    })
}

fn formal(ball: &Term) -> Option<(&str, &[Term])> {
    let View::Compound("error", [formal, _]) = ball.view() else { return None };
    if let View::Compound(name, args) = formal.view() { Some((name, args)) } else { None }
}

/// The exception in a ball that a Python predicate has thrown.
pub(super) fn carried(ball: &Term) -> Option<&Term> {
    if let Some((PYTHON_ERROR, [_, exception])) = formal(ball) { Some(exception) } else { None }
}

fn diagnostics(py: Python<'_>, all: &[Diagnostic]) -> PyResult<Vec<Py<PyAny>>> {
    let diagnostic = |it: &Diagnostic| {
        let fields = (it.message(), it.file(), it.line(), it.column(), it.is_error());
        call(DIAGNOSTIC.get(py)?, fields).map(Bound::unbind)
    };
    all.iter().map(diagnostic).collect()
}

/// Issues the warnings of a load, and gives them as values.
pub(super) fn warn(py: Python<'_>, warnings: &[Diagnostic]) -> PyResult<Vec<Py<PyAny>>> {
    for warning in warnings {
        let args = (warning.to_string(), py.get_type::<LoadWarning>());
        call(&py.import("warnings")?.getattr("warn")?, args)?;
    }
    diagnostics(py, warnings)
}
