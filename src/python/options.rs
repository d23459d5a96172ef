//! The arguments of `Engine(...)`.

use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::PyString;

use super::classes::BadValueError;
use crate::Access;

pub(super) fn grants(allow: &Bound<'_, PyAny>) -> PyResult<Vec<Access>> {
    let access = |name: &Bound<'_, PyAny>| match name.cast::<PyString>()?.to_str()? {
        "files" => Ok(Access::Files),
        "process" => Ok(Access::Process),
        "environment" => Ok(Access::Environment),
        _ => Err(refused("allow", "'files', 'process' or 'environment'", name)),
    };
    if allow.is_instance_of::<PyString>() {
        return Ok(vec![access(allow)?]);
    }
    allow.try_iter()?.map(|name| access(&name?)).collect()
}

pub(super) fn bytes(size: &Bound<'_, PyAny>) -> PyResult<usize> {
    let bytes = match size.cast::<PyString>() {
        Ok(text) => parse_size::Config::new().with_binary().parse_size(text.to_str()?).ok(),
        Err(_) => size.extract::<i128>()?.try_into().ok(),
    };
    let bytes = bytes.filter(|&it| it > 0).map(|it| usize::try_from(it).unwrap_or(usize::MAX));
    bytes.ok_or_else(|| refused("memory_limit", "a size above zero, such as '64m'", size))
}

pub(super) fn time(seconds: &Bound<'_, PyAny>) -> PyResult<Duration> {
    match seconds.extract::<f64>()? {
        it if it > 0.0 => Ok(Duration::try_from_secs_f64(it).unwrap_or(Duration::MAX)),
        _ => Err(refused("time_limit", "a number of seconds above zero", seconds)),
    }
}

pub(super) fn inferences(count: &Bound<'_, PyAny>) -> PyResult<u64> {
    match count.extract::<i128>()? {
        it if it > 0 => Ok(it.try_into().unwrap_or(u64::MAX)),
        _ => Err(refused("inference_limit", "a count above zero", count)),
    }
}

fn refused(option: &str, expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    BadValueError::new_err(format!("{option}: expected {expected}, found {found:?}"))
}
