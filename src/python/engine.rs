//! The class `Engine`. Its doc comments are its docstrings.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple};
use pyo3::{PyTraverseError, PyVisit};
use smallvec::SmallVec;

use super::calls::call;
use super::classes::TERM;
use super::cursor::Cursor;
use super::inward::{Inward, text};
use super::keeper::Keepers;
use super::output::Channel;
use super::outward::Outward;
use super::predicate::Shape;
use super::run::{self, Asker, Request, with_asker, with_engine};
use super::shared::{PERIOD, Shared};
use super::{errors, options, rows};
use crate::{Engine, Query, Result};

/// A Prolog system of its own, with no access to files, processes or the environment.
///
/// `allow` grants any of "files", "process" and "environment". `time_limit` (seconds) and
/// `inference_limit` apply to each query or load. `memory_limit` is bytes, or a size such as "64m",
/// and 1 GiB by default. `iso` chooses strict ISO Prolog, and `native=False` only interprets.
#[pyclass(frozen, weakref, name = "Engine", module = "caprolog")]
pub(super) struct PyEngine {
    shared: Arc<Shared>,
    /// How many texts without a name it and its ancestors have loaded.
    texts: AtomicU64,
}

#[pymethods]
impl PyEngine {
    #[new]
    #[pyo3(signature = (
        *, allow=None, time_limit=None, inference_limit=None, memory_limit=None, iso=false, native=true
    ))]
    fn new(
        py: Python<'_>,
        allow: Option<&Bound<'_, PyAny>>,
        time_limit: Option<&Bound<'_, PyAny>>,
        inference_limit: Option<&Bound<'_, PyAny>>,
        memory_limit: Option<&Bound<'_, PyAny>>,
        iso: bool,
        native: bool,
    ) -> PyResult<PyEngine> {
        let memory_limit = memory_limit.map_or(Ok(1 << 30), options::bytes)?;
        let mut builder = Engine::builder().iso(iso).native(native).memory_limit(memory_limit);
        for access in allow.map(options::grants).transpose()?.into_iter().flatten() {
            builder = builder.allow(access);
        }
        if let Some(seconds) = time_limit {
            builder = builder.time_limit(options::time(seconds)?);
        }
        if let Some(count) = inference_limit {
            builder = builder.inference_limit(options::inferences(count)?);
        }
        builder = builder.output(Channel::Output).error_output(Channel::Error).unbuffered();
        let engine = py.detach(|| builder.interrupt_if(PERIOD, run::watch).build());
        let shared = Shared::new(engine, Keepers::new(py, None)?, memory_limit);
        Ok(PyEngine { shared: Arc::new(shared), texts: 0.into() })
    }

    /// Loads a file, which needs no grant. Warnings are issued as `LoadWarning`, and returned.
    ///
    /// Loading it again replaces its clauses. Errors in it raise `LoadError`.
    fn consult(&self, py: Python<'_>, path: PathBuf) -> PyResult<Vec<Py<PyAny>>> {
        errors::warn(py, &with_engine(py, &self.shared, |engine| engine.consult_file(path))?)
    }

    /// Like `consult`, for the text of a program.
    ///
    /// Messages call it `name`, and a later text of the same name replaces it.
    #[pyo3(signature = (text, name=None))]
    fn consult_text(
        &self,
        text: &Bound<'_, PyString>,
        name: Option<String>,
    ) -> PyResult<Vec<Py<PyAny>>> {
        let (py, program) = (text.py(), super::inward::text(text)?);
        let number = || self.texts.fetch_add(1, Ordering::Relaxed) + 1;
        let name = name.unwrap_or_else(|| format!("<text {}>", number()));
        errors::warn(py, &with_engine(py, &self.shared, |it| it.consult_str(&name, program))?)
    }

    /// Adds a fact `name(*row)` for each row, and returns how many there were.
    ///
    /// Empty rows are passed over. An error keeps the rows before it.
    fn assert_all(&self, name: &Bound<'_, PyString>, rows: &Bound<'_, PyAny>) -> PyResult<usize> {
        rows::assert_all(&self.shared, text(name)?, rows)
    }

    /// Starts a goal, which runs as its answers are asked for.
    ///
    /// Each keyword gives the value of a variable. It is bound as data, and never parsed.
    #[pyo3(signature = (*goal, **parameters), text_signature = "($self, goal, /, **parameters)")]
    fn query<'py>(
        this: &Bound<'py, Self>,
        goal: &Bound<'py, PyTuple>,
        parameters: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, Cursor>> {
        let query = this.get().ask(goal, parameters, |query| Ok(query.suspend()))?;
        Cursor::of(this.as_any(), &this.get().shared, query)
    }

    /// The first answer of `query(goal, **parameters)`, or `None` if the goal fails.
    #[pyo3(signature = (*goal, **parameters), text_signature = "($self, goal, /, **parameters)")]
    fn once<'py>(
        &self,
        goal: &Bound<'py, PyTuple>,
        parameters: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Option<Bound<'py, PyDict>>> {
        let answer = self.ask(goal, parameters, |mut query| {
            let answer = query.next().transpose()?;
            query.cut().map(|()| answer)
        });
        let outward = Outward::new(goal.py(), self.shared.memory_limit);
        let answer = answer.and_then(|it| it.map(|it| outward.answer(&it)).transpose());
        self.shared.keepers.free_released(goal.py());
        answer
    }

    /// A decorator that makes a function a predicate. It returns the function unchanged.
    ///
    /// The parameters are the first arguments, and the result is unified with the rest: none for
    /// `-> bool` or `-> None`, one for each element of a tuple, and otherwise one. `False` and
    /// `None` fail, and a generator gives many answers. `name` and `arity` replace what the
    /// signature says.
    #[pyo3(signature = (function=None, /, *, name=None, arity=None))]
    fn predicate<'py>(
        this: &Bound<'py, Self>,
        function: Option<&Bound<'py, PyAny>>,
        name: Option<&str>,
        arity: Option<usize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let module = this.py().import("caprolog._predicates")?;
        call(&module.getattr("decorate")?, (this, name, arity, function))
    }

    fn _define(
        &self,
        name: &str,
        function: &Bound<'_, PyAny>,
        parameters: usize,
        results: usize,
        is_many: bool,
        is_test: bool,
    ) -> PyResult<()> {
        let held = self.shared.keepers.hold(function);
        let shape = Shape { results, is_many, is_test };
        with_engine(function.py(), &self.shared, |engine| {
            engine.define_untyped(name, parameters, results, move |context, arguments| {
                shape.call(&held, context, arguments)
            })
        })
    }

    /// A new engine with this one's program, predicates, grants and limits.
    ///
    /// It takes microseconds, and neither engine sees the other's later changes.
    fn fork(&self, py: Python<'_>) -> PyResult<PyEngine> {
        let engine = with_engine(py, &self.shared, |engine| Ok(engine.fork()))?;
        let keepers = Keepers::new(py, Some(&self.shared.keepers))?;
        let shared = Arc::new(Shared::new(engine, keepers, self.shared.memory_limit));
        Ok(PyEngine { shared, texts: self.texts.load(Ordering::Relaxed).into() })
    }

    /// From another thread, ends the query or load that is running with `InterruptError`.
    ///
    /// If none is, it ends the next open query that is asked for an answer.
    fn interrupt(&self) {
        self.shared.interrupt();
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.shared.keepers.traverse(visit)
    }

    fn __clear__(&self, py: Python<'_>) {
        self.shared.clear(py);
    }
}

impl PyEngine {
    /// The goal comes as `*args`, because only then does PyO3 not copy the keywords.
    #[inline]
    fn ask<T: Send>(
        &self,
        args: &Bound<'_, PyTuple>,
        parameters: Option<&Bound<'_, PyDict>>,
        work: impl FnOnce(Query<'_>) -> Result<T> + Send,
    ) -> PyResult<T> {
        if args.len() != 1 {
            return Err(PyTypeError::new_err("expected one goal, and then values as Name=value"));
        }
        let (goal, mut inward) = (&*args.get_borrowed_item(0)?, Inward::new(&self.shared.keepers));
        let run = |request: Request<'_>| {
            with_asker(goal.py(), &self.shared, |it: &mut dyn Asker| work(it.ask(&request)?))
        };
        let mut entries: SmallVec<[_; 4]> = SmallVec::new();
        parameters.into_iter().flatten().for_each(|it| entries.push(it));
        if let Ok(goal) = goal.cast::<PyString>() {
            let mut values: SmallVec<[_; 4]> = SmallVec::new();
            for (name, value) in &entries {
                values.push((text(name.cast()?)?, inward.term(value)?));
            }
            run(Request::Text(text(goal)?, &values))
        } else if entries.is_empty() && TERM.has(goal)? {
            run(Request::Term(&inward.term(goal)?))
        } else {
            Err(PyTypeError::new_err("a goal is a str, or a Term with no parameters"))
        }
    }
}

impl Drop for PyEngine {
    /// Some of what it holds is in the tables of its ancestors.
    fn drop(&mut self) {
        Python::try_attach(|py| self.shared.clear(py));
    }
}
