//! Calls of Python code that survive the end of the interpreter.
//!
//! Before 3.14, a daemon thread that wants the interpreter lock during shutdown is ended with
//! `pthread_exit`, which aborts the process if it unwinds through Rust. PyO3 lets such a thread hang
//! when it takes the lock itself; these do the same when Python code takes it.

use std::hint::black_box;
use std::mem::{forget, transmute};

use pyo3::ffi::{PyIter_Next, PyObject, PyObject_CallFunctionObjArgs, PyObject_CallObject};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};

type Pointer = *mut PyObject;
type Call = unsafe extern "C-unwind" fn(Pointer, Pointer) -> Pointer;
type CallWith = unsafe extern "C-unwind" fn(Pointer, ...) -> Pointer;
type Next = unsafe extern "C-unwind" fn(Pointer) -> Pointer;

struct Hang;

impl Drop for Hang {
    fn drop(&mut self) {
        loop {
            std::thread::park();
        }
    }
}

#[inline]
pub(super) fn call<'py, T>(
    function: &Bound<'py, T>,
    args: impl IntoPyObject<'py, Target = PyTuple, Output = Bound<'py, PyTuple>, Error: Into<PyErr>>,
) -> PyResult<Bound<'py, PyAny>> {
    let args = args.into_pyobject(function.py()).map_err(Into::into)?;
    // SAFETY: the two ABIs differ only in unwinding, and `black_box` hides which one was declared.
    // The thread has the lock and both objects, and the result is a new reference or null.
    unsafe {
        let call = transmute::<*const (), Call>(black_box(PyObject_CallObject as *const ()));
        let guard = Hang;
        let result = call(function.as_ptr(), args.as_ptr());
        forget(guard);
        Bound::from_owned_ptr_or_err(function.py(), result)
    }
}

/// `call` without the cost of a tuple. The arguments end at the first `None`.
#[inline]
pub(super) fn call_with<'py>(
    function: &Bound<'py, PyAny>,
    args: &[Option<Bound<'py, PyAny>>; 3],
) -> PyResult<Bound<'py, PyAny>> {
    const END: Pointer = std::ptr::null_mut();
    let [a, b, c] = args.each_ref().map(|it| it.as_ref().map_or(END, Bound::as_ptr));
    // SAFETY: as above, and null ends the arguments.
    unsafe {
        let call = black_box(PyObject_CallFunctionObjArgs as *const ());
        let guard = Hang;
        let result = transmute::<*const (), CallWith>(call)(function.as_ptr(), a, b, c, END);
        forget(guard);
        Bound::from_owned_ptr_or_err(function.py(), result)
    }
}

#[inline]
pub(super) fn next<'py>(items: &Bound<'py, PyIterator>) -> Option<PyResult<Bound<'py, PyAny>>> {
    // SAFETY: as above.
    let item = unsafe {
        let next = transmute::<*const (), Next>(black_box(PyIter_Next as *const ()));
        let guard = Hang;
        let item = next(items.as_ptr());
        forget(guard);
        Bound::from_owned_ptr_or_opt(items.py(), item)
    };
    item.map(Ok).or_else(|| PyErr::take(items.py()).map(Err))
}

pub(super) fn iterate<'py>(
    items: Bound<'py, PyIterator>,
) -> impl Iterator<Item = PyResult<Bound<'py, PyAny>>> {
    std::iter::from_fn(move || next(&items))
}
