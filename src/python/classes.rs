//! The classes that are written in Python.

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

pub(super) struct Class {
    module: &'static str,
    name: &'static str,
    found: PyOnceLock<Py<PyType>>,
}

pub(super) static DIAGNOSTIC: Class = Class::new("caprolog", "Diagnostic");
pub(super) static EMPTY_ANSWER: Class = Class::new("caprolog._query", "EmptyAnswer");
pub(super) static FRACTION: Class = Class::new("fractions", "Fraction");
pub(super) static GENERATOR: Class = Class::new("types", "GeneratorType");
pub(super) static QUERY: Class = Class::new("caprolog", "Query");
pub(super) static TERM: Class = Class::new("caprolog", "Term");
pub(super) static VARIABLE: Class = Class::new("caprolog", "Variable");

impl Class {
    const fn new(module: &'static str, name: &'static str) -> Class {
        Class { module, name, found: PyOnceLock::new() }
    }

    #[inline]
    pub(super) fn get<'py>(&self, py: Python<'py>) -> PyResult<&Bound<'py, PyType>> {
        self.found.import(py, self.module, self.name)
    }

    /// By its real type, whatever `__class__` says.
    #[inline]
    pub(super) fn has(&self, value: &Bound<'_, PyAny>) -> PyResult<bool> {
        value.get_type().is_subclass(self.get(value.py())?)
    }
}

pyo3::import_exception!(caprolog, BadValueError);
pyo3::import_exception!(caprolog, BusyError);
pyo3::import_exception!(caprolog, Error);
pyo3::import_exception!(caprolog, HaltError);
pyo3::import_exception!(caprolog, InterruptError);
pyo3::import_exception!(caprolog, LimitError);
pyo3::import_exception!(caprolog, LoadError);
pyo3::import_exception!(caprolog, LoadWarning);
pyo3::import_exception!(caprolog, MemoryLimitError);
pyo3::import_exception!(caprolog, PrologError);
