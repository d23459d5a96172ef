//! The way from an engine's standard streams to `sys.stdout` and `sys.stderr`.
//!
//! Forks share a writer behind a lock, where no Python code may run. So the writer only queues its
//! bytes for the thread, which delivers them when it next has the interpreter lock.

use std::cell::RefCell;
use std::io::{self, Write};

use pyo3::prelude::*;

use super::calls::call;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channel {
    Output,
    Error,
}

thread_local! {
    static QUEUED: RefCell<Vec<(Channel, Vec<u8>)>> = const { RefCell::new(Vec::new()) };
}

impl Write for Channel {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let queue = |queued: &RefCell<Vec<(Channel, Vec<u8>)>>| {
            let queued = &mut *queued.borrow_mut();
            match queued.last_mut() {
                Some((channel, earlier)) if channel == self => earlier.extend_from_slice(bytes),
                _ => queued.push((*self, bytes.to_vec())),
            }
            bytes.len()
        };
        QUEUED.try_with(queue).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[inline]
pub(super) fn is_queued() -> bool {
    QUEUED.try_with(|it| !it.borrow().is_empty()).unwrap_or(false)
}

/// Writes to the streams that `sys` has now. While a query goes on, they are flushed too.
#[inline]
pub(super) fn deliver(py: Python<'_>, flushes: bool) -> PyResult<()> {
    if is_queued() { deliver_queued(py, flushes) } else { Ok(()) }
}

fn deliver_queued(py: Python<'_>, flushes: bool) -> PyResult<()> {
    let sys = py.import("sys")?;
    for (channel, bytes) in QUEUED.take() {
        let stream = sys.getattr(if channel == Channel::Output { "stdout" } else { "stderr" })?;
        if !stream.is_none() {
            call(&stream.getattr("write")?, (String::from_utf8_lossy(&bytes),))?;
            if flushes && stream.hasattr("flush")? {
                call(&stream.getattr("flush")?, ())?;
            }
        }
    }
    Ok(())
}
