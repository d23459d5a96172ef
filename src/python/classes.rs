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

macro_rules! exceptions {
    ($($name:ident),*) => {
        $(pyo3::import_exception!(caprolog, $name);)*

        /// Is called once the package is whole. Nothing can be imported while the interpreter ends,
        /// and PyO3 would panic for want of an exception.
        #[pyfunction]
        pub(super) fn find_classes(py: Python<'_>) -> PyResult<()> {
            $(py.get_type::<$name>();)*
            let classes = [&DIAGNOSTIC, &EMPTY_ANSWER, &QUERY, &TERM, &VARIABLE];
            classes.iter().try_for_each(|it| it.get(py).map(drop))
        }
    };
}

exceptions!(
    BadValueError,
    BusyError,
    Error,
    HaltError,
    InterruptError,
    LimitError,
    LoadError,
    LoadWarning,
    MemoryLimitError,
    PrologError
);
