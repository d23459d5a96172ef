//! One call from Python into an engine, and what the engine's calls back to Python share with it.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use pyo3::exceptions::PyRecursionError;
use pyo3::prelude::*;
use scoped_tls_hkt::{ReborrowMut, scoped_thread_local};

use super::calls::call;
use super::classes::BusyError;
use super::errors::{carried, raised};
use super::shared::Shared;
use super::{greenlets, output};
use crate::{Context, Engine, Error, Query, Result, Suspended, Term};

/// Engines that call each other through Python do so on the native stack.
const DEEPEST: usize = 64;
/// A thread may have too small a stack for that. This much is left for the innermost query.
const LEAST_STACK_BYTES: usize = 256 << 10;

/// A goal as Python gave it.
pub(super) enum Request<'a> {
    Text(&'a str, &'a [(&'a str, Term)]),
    Term(&'a Term),
}

/// An engine, or the context in which it calls a predicate.
pub(super) trait Asker: Send {
    fn ask(&mut self, request: &Request<'_>) -> Result<Query<'_>>;
    fn go_on(&mut self, query: Suspended) -> Query<'_>;
}

macro_rules! asker {
    ($($type:ty),*) => {$(
        impl Asker for $type {
            fn ask(&mut self, request: &Request<'_>) -> Result<Query<'_>> {
                match *request {
                    Request::Text(text, parameters) => self.query((text, parameters)),
                    Request::Term(term) => self.query(term),
                }
            }

            fn go_on(&mut self, query: Suspended) -> Query<'_> {
                self.resume(query)
            }
        }
    )*};
}

asker!(Engine, Context<'_>);

scoped_thread_local!(static RUN: Run);
scoped_thread_local!(static mut CALLER: for<'a> Caller<'a>);

/// The engine whose predicate is running.
struct Caller<'a> {
    shared: &'a Arc<Shared>,
    context: &'a mut dyn Asker,
}

impl<'short, 'long: 'short> ReborrowMut<'short> for Caller<'long> {
    type Result = Caller<'short>;

    fn reborrow_mut(&'short mut self) -> Caller<'short> {
        Caller { shared: self.shared, context: self.context }
    }
}

pub(super) struct Run {
    pub(super) shared: Arc<Shared>,
    depth: usize,
    /// Why it was interrupted.
    cause: RefCell<Option<PyErr>>,
    /// The last ball that a predicate threw, and the exception that it stands for.
    thrown: RefCell<Option<(Term, PyErr)>>,
    /// Only the main thread gets signals, and this one may have turned out to be another.
    gets_signals: Cell<bool>,
    has_run_python: Cell<bool>,
}

impl Run {
    /// Calls back to Python. The engine may have started the thread, or Python may be shutting down.
    #[inline]
    pub(super) fn attach<T>(work: impl FnOnce(Python<'_>, &Run) -> T) -> Option<T> {
        let work = |py: Python<'_>, run: &Run| {
            if !run.has_run_python.replace(true) {
                greenlets::claim(py);
            }
            work(py, run)
        };
        let visit = |run: &Run| run.shared.visit(|| Python::try_attach(|py| work(py, run)));
        RUN.is_set().then(|| RUN.with(visit)).flatten()
    }

    /// Lets the Python code of `work` query the engine that calls it.
    #[inline]
    pub(super) fn lend<T>(&self, context: &mut Context<'_>, work: impl FnOnce() -> T) -> T {
        CALLER.set(Caller { shared: &self.shared, context }, work)
    }

    /// Has the call raise this, whatever the program does.
    pub(super) fn stop(&self, cause: PyErr) -> Error {
        let first = self.cause.take().unwrap_or(cause);
        self.cause.replace(Some(first));
        Error::Interrupted
    }

    pub(super) fn throw(&self, ball: Term, exception: PyErr) -> Error {
        drop(self.thrown.replace(Some((ball.clone(), exception))));
        Error::Exception(ball)
    }

    /// The exception of a predicate that the error reports.
    fn original(&self, error: &Error) -> Option<PyErr> {
        let (ball, exception) = self.thrown.take()?;
        let is_it = match error {
            Error::Exception(uncaught) => *uncaught == ball,
            Error::Load(diagnostics) => carried(&ball).map(Term::to_string).is_some_and(|object| {
                diagnostics.iter().any(|it| it.is_error() && it.message().contains(&object))
            }),
            _ => false,
        };
        is_it.then_some(exception)
    }
}

/// Shows the output so far, runs Python's signal handlers, and tells whether to stop.
pub(super) fn watch() -> bool {
    if !RUN.is_set() || !output::is_queued() && !RUN.with(|run| run.gets_signals.get()) {
        return false;
    }
    let look = |py: Python<'_>, run: &Run| {
        output::deliver(py, true)?;
        py.check_signals()?;
        let threading = py.import("threading")?;
        let main = call(&threading.getattr("main_thread")?, ())?;
        let ident = call(&py.import("builtins")?.getattr("getattr")?, (main, "ident"))?;
        run.gets_signals.set(ident.eq(threading.call_method0("get_ident")?)?);
        Ok(())
    };
    Run::attach(|py, run| look(py, run).map_err(|cause| run.stop(cause)).is_err()).unwrap_or(false)
}

/// Does work that needs the whole engine, without the interpreter lock.
#[inline]
pub(super) fn with_engine<T: Send>(
    py: Python<'_>,
    shared: &Arc<Shared>,
    work: impl FnOnce(&mut Engine) -> Result<T> + Send,
) -> PyResult<T> {
    let run = begin(py, shared)?;
    let mut turn = shared.take(py)?;
    let engine = turn.engine.as_mut().ok_or_else(|| BusyError::new_err("the engine is gone"))?;
    let outcome = RUN.set(&run, || py.detach(|| work(engine)));
    drop(turn);
    end(py, run, outcome)
}

/// The same for work that can also be done from inside one of the engine's predicates.
#[inline]
pub(super) fn with_asker<T: Send>(
    py: Python<'_>,
    shared: &Arc<Shared>,
    work: impl FnOnce(&mut dyn Asker) -> Result<T> + Send,
) -> PyResult<T> {
    if !is_caller(py, shared) {
        return with_engine(py, shared, |engine| work(engine));
    }
    let run = begin(py, shared)?;
    let outcome =
        CALLER.with(|Caller { context, .. }| RUN.set(&run, || py.detach(|| work(context))));
    // The interrupt ends the outer query too.
    if let Some(cause) = &*run.cause.borrow() {
        RUN.with(|outer| outer.stop(cause.clone_ref(py)));
    }
    end(py, run, outcome)
}

/// Whether `with_asker` would neither wait nor refuse.
pub(super) fn is_at_hand(py: Python<'_>, shared: &Arc<Shared>) -> bool {
    let is_free = || shared.try_take().is_some_and(|turn| turn.engine.is_some());
    (!RUN.is_set() || nested_depth(py).is_ok()) && (is_caller(py, shared) || is_free())
}

#[inline]
fn is_caller(py: Python<'_>, shared: &Arc<Shared>) -> bool {
    CALLER.is_set()
        && !greenlets::has_switched(py)
        && CALLER.with(|caller| Arc::ptr_eq(caller.shared, shared))
}

#[inline]
fn begin(py: Python<'_>, shared: &Arc<Shared>) -> PyResult<Run> {
    let depth = if RUN.is_set() { nested_depth(py)? } else { 0 };
    let (cause, thrown, has_run_python) = Default::default();
    let gets_signals = true.into();
    Ok(Run { shared: shared.clone(), depth, cause, thrown, gets_signals, has_run_python })
}

/// That of a call from inside another, if it may be made.
fn nested_depth(py: Python<'_>) -> PyResult<usize> {
    if greenlets::has_switched(py) {
        return Err(BusyError::new_err("another greenlet of this thread is inside a query"));
    }
    let depth = RUN.with(|outer| outer.depth + 1);
    if depth == DEEPEST || stacker::remaining_stack().is_some_and(|it| it < LEAST_STACK_BYTES) {
        return Err(PyRecursionError::new_err(format!("queries are nested {depth} deep")));
    }
    Ok(depth)
}

#[inline]
fn end<T>(py: Python<'_>, run: Run, outcome: Result<T>) -> PyResult<T> {
    let written = output::deliver(py, false);
    let outcome = match (run.cause.take(), outcome) {
        (Some(cause), _) => Err(cause),
        (None, Ok(value)) => written.map(|()| value),
        (None, Err(error)) => {
            if matches!(error, Error::Interrupted) {
                run.shared.note_interrupted();
            }
            Err(run.original(&error).unwrap_or_else(|| raised(py, error, run.shared.memory_limit)))
        }
    };
    drop(run.thrown.take());
    run.shared.keepers.free_released(py);
    outcome
}
