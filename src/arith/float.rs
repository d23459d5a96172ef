//! Floating-point functions, and the errors for results that are not finite.

use crate::term::Number::{self, Big, Float, Int, Ratio};
use crate::term::{Result, Store, Throw};

/// Infinite if the number is too large.
#[inline]
pub(super) fn nearest_float(number: &Number) -> f64 {
    match number {
        Float(value) => *value,
        Int(value) => *value as f64,
        Big(value) => value.to_f64().value(),
        Ratio(value) => value.to_f64().value(),
    }
}

/// The nearest float; `float_overflow` for an integer or a rational that is too large.
#[inline]
pub(crate) fn to_float(store: &mut Store, number: &Number) -> Result<f64> {
    let value = nearest_float(number);
    if !value.is_finite() && !matches!(number, Float(_)) {
        checked(store, value)?;
    }
    Ok(value)
}

/// A computed result, which must be finite unless the flags say otherwise.
#[inline]
pub(super) fn checked(store: &mut Store, value: f64) -> Result<Number> {
    let allowed = &store.flags.float_specials;
    if value.is_finite() || value.is_infinite() && allowed.overflow {
        Ok(Float(value))
    } else if value.is_infinite() {
        Err(store.evaluation_error("float_overflow"))
    } else if allowed.undefined {
        Ok(Float(f64::NAN))
    } else {
        Err(store.evaluation_error("undefined"))
    }
}

/// An exact infinity, from dividing by zero.
pub(super) fn pole(store: &mut Store, value: f64) -> Result<Number> {
    if store.flags.float_specials.zero_div { Ok(Float(value)) } else { Err(zero_divisor(store)) }
}

#[inline]
pub(super) fn apply(store: &mut Store, x: Number, function: fn(f64) -> f64) -> Result<Number> {
    let x = to_float(store, &x)?;
    checked(store, function(x))
}

#[inline]
pub(super) fn apply2(
    store: &mut Store,
    x: Number,
    y: Number,
    function: fn(f64, f64) -> f64,
) -> Result<Number> {
    let (x, y) = (to_float(store, &x)?, to_float(store, &y)?);
    checked(store, function(x, y))
}

pub(super) fn divide(store: &mut Store, x: &Number, y: &Number) -> Result<Number> {
    let (x, y) = (to_float(store, x)?, to_float(store, y)?);
    let quotient = x / y;
    if y == 0.0 && x.is_finite() && (x != 0.0 || store.flags.iso) {
        pole(store, quotient)
    } else {
        checked(store, quotient)
    }
}

pub(super) fn logarithm(store: &mut Store, x: Number, log: fn(f64) -> f64) -> Result<Number> {
    let x = to_float(store, &x)?;
    let is_undefined = x == 0.0 && store.flags.iso;
    checked(store, if is_undefined { f64::NAN } else { log(x) })
}

pub(super) fn logarithm_to_base(store: &mut Store, base: Number, x: Number) -> Result<Number> {
    let (base, x) = (logarithm(store, base, f64::ln)?, logarithm(store, x, f64::ln)?);
    divide(store, &x, &base)
}

pub(super) fn atan2(store: &mut Store, y: Number, x: Number) -> Result<Number> {
    if store.flags.iso && nearest_float(&y) == 0.0 && nearest_float(&x) == 0.0 {
        return checked(store, f64::NAN);
    }
    apply2(store, y, x, f64::atan2)
}

#[cold]
pub(super) fn zero_divisor(store: &mut Store) -> Throw {
    store.evaluation_error("zero_divisor")
}
