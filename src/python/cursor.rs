//! An open query, which is the base of `caprolog.Query`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use pyo3::exceptions::{PyRuntimeError, PyStopIteration};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pyo3::{PyTraverseError, PyVisit};

use super::classes::{BusyError, QUERY};
use super::outward::Outward;
use super::run::{Asker, is_at_hand, with_asker};
use super::shared::Shared;
use crate::{Error, Result, Suspended};

struct Open {
    /// The `Engine`, which must live as long.
    owner: Py<PyAny>,
    shared: Arc<Shared>,
    /// `None` while it runs.
    query: Option<Suspended>,
}

/// The part of a query that is written in Rust.
#[pyclass(frozen, subclass, module = "caprolog._native")]
#[derive(Default)]
pub(super) struct Cursor {
    /// `None` after the end. No Python code runs while it is locked.
    open: Mutex<Option<Open>>,
    /// How many interrupts came before it.
    interrupts: AtomicU64,
}

impl Cursor {
    pub(super) fn of<'py>(
        owner: &Bound<'py, PyAny>,
        shared: &Arc<Shared>,
        query: Suspended,
    ) -> PyResult<Bound<'py, Cursor>> {
        let cursor = QUERY.get(owner.py())?.call0()?.cast_into::<Cursor>()?;
        cursor.get().interrupts.store(shared.interrupts(), Relaxed);
        let (owner, shared) = (owner.clone().unbind(), shared.clone());
        *cursor.get().open.lock() = Some(Open { owner, shared, query: Some(query) });
        Ok(cursor)
    }

    fn shared(&self) -> Option<Arc<Shared>> {
        self.open.lock().as_ref().map(|it| it.shared.clone())
    }

    /// `work` gives the query back unless it is over. `None` if it was over already.
    fn advance<T: Send>(
        &self,
        py: Python<'_>,
        shared: &Arc<Shared>,
        work: impl FnOnce(&mut dyn Asker, Suspended) -> (Option<Suspended>, Result<T>) + Send,
    ) -> PyResult<Option<T>> {
        let mut query = match self.open.lock().as_mut().map(|it| it.query.take()) {
            Some(None) => return Err(BusyError::new_err("the query is already running")),
            None => return Ok(None),
            Some(query) => query,
        };
        let outcome = with_asker(py, shared, |asker| {
            let Some((rest, outcome)) = query.take().map(|it| work(asker, it)) else {
                return Ok(None);
            };
            query = rest;
            outcome.map(Some)
        });
        let mut open = self.open.lock();
        let ended = open.take_if(|it| {
            it.query = query;
            it.query.is_none()
        });
        // It may be the last reference to the engine.
        drop(open);
        drop(ended);
        outcome
    }
}

/// A loop would take a predicate's `StopIteration` for the end of the answers.
#[cold]
fn not_an_end(py: Python<'_>, error: PyErr) -> PyErr {
    if !error.is_instance_of::<PyStopIteration>(py) {
        return error;
    }
    let wrapper = PyRuntimeError::new_err("a predicate raised StopIteration");
    wrapper.set_cause(py, Some(error));
    wrapper
}

#[pymethods]
impl Cursor {
    #[new]
    fn new() -> Cursor {
        Cursor::default()
    }

    fn __iter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        let Some(shared) = self.shared() else { return Ok(None) };
        let answer = self.advance(py, &shared, |asker, query| {
            let mut query = asker.go_on(query);
            // Another thread mostly gets to run between two answers.
            if shared.has_missed_interrupt(self.interrupts.load(Relaxed)) {
                return (None, query.cut().and(Err(Error::Interrupted)));
            }
            let item = query.next().transpose();
            (matches!(item, Ok(Some(_))).then(|| query.suspend()), item)
        });
        let answer = answer.map_err(|error| not_an_end(py, error))?;
        let answer = answer.flatten().map(|it| Outward::new(py, shared.memory_limit).answer(&it));
        shared.keepers.free_released(py);
        answer.transpose()
    }

    /// Cuts the query, and runs its cleanup handlers.
    fn close(&self, py: Python<'_>) -> PyResult<()> {
        let Some(shared) = self.shared() else { return Ok(()) };
        self.advance(py, &shared, |asker, query| (None, asker.go_on(query).cut())).map(drop)
    }

    /// `close` for a finalizer, which cannot wait. A busy engine cuts the query later.
    fn _abandon(&self, py: Python<'_>) -> PyResult<()> {
        let shared = self.shared().filter(|it| is_at_hand(py, it));
        let outcome = shared.map_or(Ok(()), |_| self.close(py));
        self.__clear__();
        outcome
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.open.lock().iter().try_for_each(|it| visit.call(&it.owner))
    }

    fn __clear__(&self) {
        let open = self.open.lock().take();
        drop(open);
    }
}
