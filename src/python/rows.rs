//! Python's rows as facts.

use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyDict, PyString, PyTuple};

use super::calls::{iterate, iterator};
use super::classes::BadValueError;
use super::inward::Inward;
use super::run::with_engine;
use super::shared::Shared;
use crate::Term;

/// So many rows are read at a time. Meanwhile the engine is free, so their source may query it.
const BATCH: usize = 1024;

pub(super) fn assert_all(
    shared: &Arc<Shared>,
    name: &str,
    rows: &Bound<'_, PyAny>,
) -> PyResult<usize> {
    let (py, mut rows) = (rows.py(), iterate(iterator(rows)?).zip(1_usize..));
    let (mut count, mut arity, mut fields) = (0, 0, Vec::new());
    loop {
        let mut is_over = true;
        let reading = rows.by_ref().take(BATCH).try_for_each(|(row, number)| {
            is_over = number % BATCH != 0;
            let start = fields.len();
            let outcome = add_fields(shared, &row?, &mut fields).and_then(|()| {
                let found = fields.len() - start;
                if arity == 0 {
                    arity = found;
                } else if found != arity && found != 0 {
                    let message = format!("row {number} has {found} values, not {arity}");
                    return Err(BadValueError::new_err(message));
                }
                Ok(())
            });
            outcome.inspect_err(|_| fields.truncate(start))
        });
        let added = with_engine(py, shared, |engine| {
            let added = engine.assert_rows(name, fields.chunks(arity.max(1)));
            fields.clear();
            added
        });
        count += added?;
        reading?;
        py.check_signals()?;
        if is_over {
            return Ok(count);
        }
    }
}

/// Text, a dict or anything that has no items is a row of one value.
#[inline]
fn add_fields(shared: &Shared, row: &Bound<'_, PyAny>, fields: &mut Vec<Term>) -> PyResult<()> {
    let mut inward = Inward::new(&shared.keepers);
    let is_one_value = || {
        row.is_instance_of::<PyString>()
            || row.is_instance_of::<PyBytes>()
            || row.is_instance_of::<PyByteArray>()
            || row.is_instance_of::<PyDict>()
    };
    let has_items = |items: &PyResult<_>| {
        !items.as_ref().is_err_and(|it| it.is_instance_of::<PyTypeError>(row.py()))
    };
    if let Ok(tuple) = row.cast::<PyTuple>() {
        for value in tuple.iter_borrowed() {
            fields.push(inward.term(&value)?);
        }
    } else if let Some(items) = (!is_one_value()).then(|| iterator(row)).filter(has_items) {
        for value in iterate(items?) {
            fields.push(inward.term(&value?)?);
        }
    } else {
        fields.push(inward.term(row)?);
    }
    Ok(())
}
