//! The `caprolog` command of the wheel.

use std::ffi::OsString;

use pyo3::prelude::*;

/// Runs the command, and gives its exit status.
#[pyfunction]
pub(super) fn run_command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| crate::run_command_line(words.into_iter()))
}
