//! The Python objects that an engine holds: functions, generators and opaque values.
//!
//! Each is listed in one table, through which Python's collector sees it. An engine may let go of
//! one at any moment and without the interpreter lock, so the table frees it later.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};

use hashbrown::HashMap;
use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use super::calls::release;

/// An object as terms and closures have it.
pub(super) struct Held {
    object: Arc<Py<PyAny>>,
    released: Arc<Released>,
}

impl Held {
    #[inline]
    pub(super) fn bind<'py>(&self, py: Python<'py>) -> &Bound<'py, PyAny> {
        self.object.bind(py)
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.released.addresses.lock().push(self.object.as_ptr().addr());
        self.released.any.store(true, Ordering::Release);
    }
}

#[derive(Default)]
struct Released {
    any: AtomicBool,
    addresses: Mutex<Vec<usize>>,
}

struct Entry {
    object: Arc<Py<PyAny>>,
    held: Weak<Held>,
}

/// The table of one engine. Its forks refer to it too.
#[pyclass(frozen, module = "caprolog._native")]
#[derive(Default)]
pub(super) struct Keeper {
    /// By address. It is locked only with the interpreter lock, and no Python code runs meanwhile.
    entries: Mutex<HashMap<usize, Entry>>,
    released: Arc<Released>,
}

#[pymethods]
impl Keeper {
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.entries.lock().values().try_for_each(|it| visit.call(&*it.object))
    }
}

impl Keeper {
    #[cold]
    fn free_released(&self, py: Python<'_>) {
        self.released.any.store(false, Ordering::Release);
        let addresses = std::mem::take(&mut *self.released.addresses.lock());
        for address in addresses {
            let mut entries = self.entries.lock();
            let is_unused = entries.get(&address).is_some_and(|it| it.held.strong_count() == 0);
            let entry = is_unused.then(|| entries.remove(&address)).flatten();
            // Its finalizer may do anything.
            drop(entries);
            if let Some(object) = entry.and_then(|it| Arc::into_inner(it.object)) {
                release(object.into_bound(py));
            }
        }
    }
}

/// The tables of an engine's ancestors, and last its own.
pub(super) struct Keepers(Vec<Py<Keeper>>);

impl Keepers {
    pub(super) fn new(py: Python<'_>, parent: Option<&Keepers>) -> PyResult<Keepers> {
        let inherited = parent.into_iter().flat_map(|it| &it.0);
        let in_use = inherited.filter(|it| !it.get().entries.lock().is_empty());
        let mut keepers: Vec<_> = in_use.map(|it| it.clone_ref(py)).collect();
        keepers.push(Py::new(py, Keeper::default())?);
        Ok(Keepers(keepers))
    }

    /// The same `Held` for the same object, so that their terms are equal.
    pub(super) fn hold(&self, object: &Bound<'_, PyAny>) -> Arc<Held> {
        let address = object.as_ptr().addr();
        let find = |it: &Py<Keeper>| it.get().entries.lock().get(&address)?.held.upgrade();
        self.0.iter().rev().find_map(find).unwrap_or_else(|| {
            let own = self.0[self.0.len() - 1].get();
            let mut entries = own.entries.lock();
            let new = || Entry { object: Arc::new(object.clone().unbind()), held: Weak::new() };
            let entry = entries.entry(address).or_insert_with(new);
            let held = Held { object: entry.object.clone(), released: own.released.clone() };
            let held = Arc::new(held);
            entry.held = Arc::downgrade(&held);
            held
        })
    }

    /// Frees what the engine has let go of, which closes generators that were cut.
    #[inline]
    pub(super) fn free_released(&self, py: Python<'_>) {
        for keeper in self.0.iter().map(Py::get) {
            if keeper.released.any.load(Ordering::Acquire) {
                keeper.free_released(py);
            }
        }
    }

    pub(super) fn traverse(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.0.iter().try_for_each(|it| visit.call(it))
    }
}
