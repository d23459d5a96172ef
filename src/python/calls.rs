//! Calls of Python code that survive the end of the interpreter.
//!
//! Before 3.14, a daemon thread that wants the interpreter lock during shutdown is ended with
//! `pthread_exit`, which aborts the process if it unwinds through Rust. PyO3 lets such a thread hang
//! when it takes the lock itself; these do the same when Python code takes it.

use std::ffi::c_int;
use std::hint::black_box;
use std::mem::{forget, transmute};

use pyo3::ffi::{
    Py_DecRef, PyIter_Next, PyObject, PyObject_CallFunctionObjArgs, PyObject_CallObject,
    PyObject_GetIter, PyObject_IsTrue,
};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyTuple};

type Pointer = *mut PyObject;
type Call = unsafe extern "C-unwind" fn(Pointer, Pointer) -> Pointer;
type CallWith = unsafe extern "C-unwind" fn(Pointer, ...) -> Pointer;
type Unary<T> = unsafe extern "C-unwind" fn(Pointer) -> T;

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

/// # Safety
///
/// The thread has the lock, and `function` may be called with `object`.
#[inline]
unsafe fn unary<T>(function: unsafe extern "C" fn(Pointer) -> T, object: Pointer) -> T {
    // SAFETY: as above.
    unsafe {
        let function = transmute::<*const (), Unary<T>>(black_box(function as *const ()));
        let guard = Hang;
        let result = function(object);
        forget(guard);
        result
    }
}

#[inline]
pub(super) fn next<'py>(items: &Bound<'py, PyIterator>) -> Option<PyResult<Bound<'py, PyAny>>> {
    // SAFETY: the result is a new reference or null.
    let item =
        unsafe { Bound::from_owned_ptr_or_opt(items.py(), unary(PyIter_Next, items.as_ptr())) };
    item.map(Ok).or_else(|| PyErr::take(items.py()).map(Err))
}

pub(super) fn iterator<'py>(items: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyIterator>> {
    // SAFETY: the result is a new reference to an iterator, or null.
    unsafe {
        let iterator = unary(PyObject_GetIter, items.as_ptr());
        Bound::from_owned_ptr_or_err(items.py(), iterator).map(|it| it.cast_into_unchecked())
    }
}

#[inline]
pub(super) fn is_true(value: &Bound<'_, PyAny>) -> PyResult<bool> {
    // SAFETY: it takes any object.
    let truth: c_int = unsafe { unary(PyObject_IsTrue, value.as_ptr()) };
    if truth < 0 { Err(PyErr::fetch(value.py())) } else { Ok(truth != 0) }
}

/// Drops a value that may have a finalizer.
#[inline]
pub(super) fn release(value: Bound<'_, PyAny>) {
    // SAFETY: the reference is ours.
    unsafe { unary(Py_DecRef, value.into_ptr()) }
}

pub(super) fn iterate<'py>(
    items: Bound<'py, PyIterator>,
) -> impl Iterator<Item = PyResult<Bound<'py, PyAny>>> {
    std::iter::from_fn(move || next(&items))
}
