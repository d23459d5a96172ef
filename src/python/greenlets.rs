//! Greenlets, which gevent and others switch between on one thread.
//!
//! A call of an engine keeps its state on the native stack, which a switch copies away. So while
//! one greenlet is in the middle of a call, no other may start one.

use std::cell::Cell;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

thread_local!(static OWNER: Cell<usize> = const { Cell::new(0) });

/// Before a call first runs Python code, which may switch.
#[cold]
pub(super) fn claim(py: Python<'_>) {
    OWNER.set(current(py));
}

/// Whether the call in which this Python code runs is another greenlet's.
pub(super) fn has_switched(py: Python<'_>) -> bool {
    OWNER.get() != current(py)
}

/// An address, or 0 for the thread's first greenlet, which is the only one until they are imported.
fn current(py: Python<'_>) -> usize {
    static MODULES: PyOnceLock<Py<PyDict>> = PyOnceLock::new();
    let find = || -> PyResult<usize> {
        let modules = MODULES.import(py, "sys", "modules")?;
        let Some(module) = modules.get_item(intern!(py, "greenlet"))? else { return Ok(0) };
        let greenlet = module.call_method0(intern!(py, "getcurrent"))?;
        let is_first = greenlet.getattr(intern!(py, "parent"))?.is_none();
        Ok(if is_first { 0 } else { greenlet.as_ptr().addr() })
    };
    find().unwrap_or(0)
}
