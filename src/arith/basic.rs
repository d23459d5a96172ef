//! The four operations, signs and comparison, on any mix of number types.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::float::{self, nearest_float, to_float, zero_divisor};
use super::limits::{admit, admit_rational, bits};
use crate::term::Number::{self, Big, Float, Int, Ratio};
use crate::term::{Result, Store, Throw, big};

/// Two operands in the wider of their types.
enum Pair {
    Integers(IBig, IBig),
    Ratios(RBig, RBig),
    Floats(f64, f64),
}

/// `result_bits` bounds the size of an integer result.
fn widen(store: &mut Store, x: Number, y: Number, result_bits: usize) -> Result<Pair> {
    let (x, y) = match (x, y) {
        (Int(x), Int(y)) => (x.into(), y.into()),
        (Big(x), Int(y)) => (x, y.into()),
        (Int(x), Big(y)) => (x.into(), y),
        (Big(x), Big(y)) => (x, y),
        (x @ Float(_), y) | (x, y @ Float(_)) => {
            return Ok(Pair::Floats(to_float(store, &x)?, to_float(store, &y)?));
        }
        (x, y) => {
            admit_rational(store, bits(&x) + bits(&y))?;
            return Ok(Pair::Ratios(rational(store, x)?, rational(store, y)?));
        }
    };
    admit(store, result_bits)?;
    Ok(Pair::Integers(x, y))
}

macro_rules! ring_operation {
    ($name:ident, $operator:tt, $checked:ident, $result_bits:expr, $integers:expr) => {
        pub(crate) fn $name(store: &mut Store, x: Number, y: Number) -> Result<Number> {
            if let (Int(x), Int(y)) = (&x, &y)
                && let Some(result) = x.$checked(*y)
            {
                return Ok(Int(result));
            }
            let result_bits = $result_bits(bits(&x), bits(&y));
            match widen(store, x, y, result_bits)? {
                Pair::Integers(x, y) => $integers(store, x, y).map(Number::from),
                Pair::Ratios(x, y) => Ok((x $operator y).into()),
                Pair::Floats(x, y) => float::checked(store, x $operator y),
            }
        }
    };
}

ring_operation!(add, +, checked_add, usize::max, |_, x: IBig, y: IBig| Ok(x + y));
ring_operation!(subtract, -, checked_sub, usize::max, |_, x: IBig, y: IBig| Ok(x - y));
ring_operation!(multiply, *, checked_mul, usize::saturating_add, big::signed_product);

/// `/`: an integer if it comes out even, except in ISO mode.
pub(super) fn divide(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    let (iso, prefer_rationals) = (store.flags.iso, store.flags.prefer_rationals);
    match (&x, &y) {
        (Float(_), _) | (_, Float(_)) => return float::divide(store, &x, &y),
        (_, Int(0)) => return Err(zero_divisor(store)),
        (Ratio(_), _) | (_, Ratio(_)) => return divide_exactly(store, x, y),
        _ if iso => return float::divide(store, &x, &y),
        _ if prefer_rationals => return divide_exactly(store, x, y),
        (Int(a), Int(b)) if *b != -1 => {
            return if a % b == 0 { Ok(Int(a / b)) } else { float::divide(store, &x, &y) };
        }
        _ => {}
    }
    if let Pair::Integers(a, b) = widen(store, x.clone(), y.clone(), bits(&x))? {
        let (quotient, remainder) = big::signed_div_rem(store, a, b)?;
        if remainder.is_zero() {
            return Ok(quotient.into());
        }
    }
    float::divide(store, &x, &y)
}

/// `rdiv`.
pub(super) fn divide_exactly(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    admit_rational(store, bits(&x) + bits(&y))?;
    let (x, y) = (rational(store, x)?, rational(store, y)?);
    if y.is_zero() { Err(zero_divisor(store)) } else { Ok((x / y).into()) }
}

#[cold]
pub(super) fn wrong_type(store: &mut Store, expected: &str, culprit: Number) -> Throw {
    let culprit = store.new_number(culprit);
    store.type_error(expected, culprit)
}

pub(super) fn rational(store: &mut Store, number: Number) -> Result<RBig> {
    match number {
        Int(value) => Ok(value.into()),
        Big(value) => Ok(value.into()),
        Ratio(value) => Ok(value),
        Float(_) => Err(wrong_type(store, "rational", number)),
    }
}

pub(super) fn numerator(store: &mut Store, x: Number) -> Result<Number> {
    Ok(rational(store, x)?.into_parts().0.into())
}

pub(super) fn denominator(store: &mut Store, x: Number) -> Result<Number> {
    Ok(IBig::from(rational(store, x)?.into_parts().1).into())
}

/// True for -0.0 too.
pub(super) fn has_minus_sign(number: &Number) -> bool {
    match number {
        Int(value) => *value < 0,
        Big(value) => *value < IBig::ZERO,
        Ratio(value) => *value.numerator() < IBig::ZERO,
        Float(value) => value.is_sign_negative(),
    }
}

pub(super) fn negate(_: &mut Store, x: Number) -> Result<Number> {
    Ok(match x {
        Int(value) => value.checked_neg().map_or_else(|| Big(-IBig::from(value)), Int),
        Big(value) => (-value).into(),
        Ratio(value) => Ratio(-value),
        Float(value) if value.is_nan() => x,
        Float(value) => Float(-value),
    })
}

pub(super) fn abs(store: &mut Store, x: Number) -> Result<Number> {
    if has_minus_sign(&x) { negate(store, x) } else { Ok(x) }
}

pub(super) fn sign(_: &mut Store, x: Number) -> Result<Number> {
    Ok(match x {
        Int(value) => Int(value.signum()),
        Float(0.0) => Float(0.0),
        Float(value) => Float(value.signum()),
        _ => Int(if has_minus_sign(&x) { -1 } else { 1 }),
    })
}

pub(super) fn copy_sign(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    if has_minus_sign(&x) == has_minus_sign(&y) { Ok(x) } else { negate(store, x) }
}

/// The order that `<` and `=:=` see: a number that meets a float is first rounded to a float
/// (ISO 8.7.1), unless it is too large for one. Only NaN is unordered.
#[inline]
pub(crate) fn compare(x: &Number, y: &Number) -> Option<Ordering> {
    if matches!((x, y), (Float(_), _) | (_, Float(_))) {
        let (a, b) = (nearest_float(x), nearest_float(y));
        if a.is_finite() && b.is_finite() {
            return a.partial_cmp(&b);
        }
    }
    x.compare(y)
}

fn is_nan(number: &Number) -> bool {
    matches!(number, Float(value) if value.is_nan())
}

/// The operand on the `wanted` side of the other. Between equals -0.0 is less than any other
/// zero, and otherwise a float wins. NaN wins over everything.
#[inline]
fn extreme(x: Number, y: Number, wanted: Ordering) -> Number {
    if let (&Int(a), &Int(b)) = (&x, &y) {
        return Int(if a.cmp(&b) == wanted { a } else { b });
    }
    let by_sign = has_minus_sign(&y).cmp(&has_minus_sign(&x));
    let takes_x = match compare(&x, &y).map(|order| order.then(by_sign)) {
        None => is_nan(&x),
        Some(Ordering::Equal) => !matches!(y, Float(_)),
        Some(order) => order == wanted,
    };
    if takes_x { x } else { y }
}

pub(super) fn min(_: &mut Store, x: Number, y: Number) -> Result<Number> {
    Ok(extreme(x, y, Ordering::Less))
}

pub(super) fn max(_: &mut Store, x: Number, y: Number) -> Result<Number> {
    Ok(extreme(x, y, Ordering::Greater))
}

/// Like `extreme`, but by exact value; a rational wins over an equal float, and NaN loses.
fn exact_extreme(x: Number, y: Number, wanted: Ordering) -> Number {
    let takes_x = match (x.compare(&y), &x, &y) {
        (None, ..) => is_nan(&y),
        (Some(Ordering::Equal), Float(a), Float(b)) => a.total_cmp(b) == wanted,
        (Some(Ordering::Equal), ..) => matches!(y, Float(_)),
        (Some(order), ..) => order == wanted,
    };
    if takes_x { x } else { y }
}

pub(super) fn exact_min(_: &mut Store, x: Number, y: Number) -> Result<Number> {
    Ok(exact_extreme(x, y, Ordering::Less))
}

pub(super) fn exact_max(_: &mut Store, x: Number, y: Number) -> Result<Number> {
    Ok(exact_extreme(x, y, Ordering::Greater))
}

pub(super) fn exact_order(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    match x.compare(&y) {
        Some(order) => Ok(Int(order as i64)),
        None => float::checked(store, f64::NAN),
    }
}
