//! Python functions as predicates. `_predicates.py` reads the shape from the signature.

use std::sync::Arc;

use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList, PyString, PyTuple};

use super::calls::{call, call_with, is_true, iterator, next, release};
use super::classes::{GENERATOR, PrologError};
use super::errors::PYTHON_ERROR;
use super::inward::Inward;
use super::keeper::Held;
use super::output;
use super::outward::Outward;
use super::run::Run;
use crate::{Context, Error, Object, Result, Solutions, Term};

#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) results: usize,
    /// Whether what it returns is iterated even if that is no generator.
    pub(super) is_many: bool,
    /// Whether it says that it returns a `bool`, so that `None` is false.
    pub(super) is_test: bool,
}

impl Shape {
    pub(super) fn call(
        self,
        function: &Held,
        context: &mut Context<'_>,
        arguments: &[Term],
    ) -> Result<Solutions> {
        in_python(context, |py, run| {
            let mut outward = Outward::for_arguments(py, run.shared.memory_limit);
            let function = function.bind(py);
            let mut few = [None, None, None];
            let result = if arguments.len() <= few.len() {
                for (place, argument) in few.iter_mut().zip(arguments) {
                    *place = Some(outward.value(argument)?);
                }
                call_with(function, &few)?
            } else {
                let values = arguments.iter().map(|it| outward.value(it));
                call(function, PyTuple::new(py, values.collect::<PyResult<Vec<_>>>()?)?)?
            };
            if self.is_many && result.is_none() {
                Ok(Solutions::None)
            } else if self.is_many || result.is_exact_instance(GENERATOR.get(py)?) {
                let items = run.shared.keepers.hold(iterator(&result)?.as_any());
                Ok(Solutions::Many(Box::new(move |context| self.next(&items, context))))
            } else if self.results == 1 && !result.is_none() {
                Inward::new(&run.shared.keepers).term(&result).map(Solutions::Value)
            } else {
                let values = self.succeeds(&result)?.then(|| self.values(run, &result));
                release(result);
                values.map_or(Ok(Solutions::None), |it| it.map(Solutions::One))
            }
        })
    }

    fn next(self, items: &Arc<Held>, context: &mut Context<'_>) -> Result<Option<Vec<Term>>> {
        in_python(context, |py, run| {
            let item = next(items.bind(py).cast::<PyIterator>()?);
            item.map(|it| self.values(run, &it?)).transpose()
        })
    }

    #[inline]
    fn succeeds(self, result: &Bound<'_, PyAny>) -> PyResult<bool> {
        match self.results {
            0 => Ok(result.is_none() && !self.is_test || is_true(result)?),
            _ => Ok(!result.is_none()),
        }
    }

    #[inline]
    fn values(self, run: &Run, result: &Bound<'_, PyAny>) -> PyResult<Vec<Term>> {
        let mut inward = Inward::new(&run.shared.keepers);
        match self.results {
            0 => Ok(Vec::new()),
            1 => Ok(vec![inward.term(result)?]),
            count => {
                let is_row =
                    result.is_instance_of::<PyTuple>() || result.is_instance_of::<PyList>();
                if !is_row || result.len()? != count {
                    let message = format!("the predicate must give a tuple of {count} values");
                    return Err(PyTypeError::new_err(message));
                }
                result.try_iter()?.map(|it| inward.term(&it?)).collect()
            }
        }
    }
}

/// Runs a predicate's Python code, after the output and the finalizers that come before it.
#[inline]
fn in_python<T>(
    context: &mut Context<'_>,
    work: impl FnOnce(Python<'_>, &Run) -> PyResult<T>,
) -> Result<T> {
    // It is too large to hand back through each closure.
    let mut outcome = None;
    Run::attach(|py, run| match output::deliver(py, false) {
        Err(cause) => _ = run.stop(cause),
        Ok(()) => run.lend(context, || {
            run.shared.keepers.free_released(py);
            outcome = Some(work(py, run).map_err(|exception| thrown(py, run, exception)));
        }),
    });
    let Some(outcome) = outcome else { return Err(Error::Interrupted) };
    outcome
}

/// No program can catch `KeyboardInterrupt`, `SystemExit` and their kin.
#[cold]
fn thrown(py: Python<'_>, run: &Run, exception: PyErr) -> Error {
    if !exception.is_instance_of::<PyException>(py) {
        return run.stop(exception);
    }
    let (keepers, value) = (&run.shared.keepers, exception.into_value(py).into_bound(py));
    let term = value.is_instance_of::<PrologError>().then(|| value.getattr("term").ok()).flatten();
    let ball = term.and_then(|it| Inward::new(keepers).term(&it).ok()).unwrap_or_else(|| {
        let class = value.get_type().name().map(|it| it.to_string()).unwrap_or_default();
        let args = [Term::atom(class), Object(keepers.hold(&value)).into()];
        let words =
            call(&py.get_type::<PyString>(), (&value,)).and_then(|it| it.extract::<String>());
        let context = [Term::var("_"), words.map_or(Term::var("_"), Term::atom)];
        let parts = [Term::compound(PYTHON_ERROR, args), Term::compound("context", context)];
        Term::compound("error", parts)
    });
    run.throw(ball, PyErr::from_value(value.into_any()))
}
