//! The extension module of the Python package. The rest of the package is in `python/caprolog`.
//!
//! Prolog runs without the interpreter lock. Python code runs in the middle of it only from a
//! predicate or from the watch, and never while a lock other than the engine's own is held.

#[allow(unsafe_code)]
mod calls;
mod classes;
mod command;
mod cursor;
mod engine;
mod errors;
mod greenlets;
mod inward;
mod keeper;
mod options;
mod output;
mod outward;
mod predicate;
mod rows;
mod run;
mod shared;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<engine::PyEngine>()?;
    module.add_class::<cursor::Cursor>()?;
    module.add_function(wrap_pyfunction!(classes::find_classes, module)?)?;
    module.add_function(wrap_pyfunction!(command::run_command, module)?)?;
    module.add_function(wrap_pyfunction!(inward::written, module)?)?;
    module.add_function(wrap_pyfunction!(shared::note_fork, module)?)
}
