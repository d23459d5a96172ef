//! Functions of integers only: division, bits and divisors.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::basic::{self, has_minus_sign, wrong_type};
use super::float::zero_divisor;
use super::limits::{admit, bits};
use crate::term::Number::{self, Big, Int};
use crate::term::{Result, Store, big};

pub(super) fn integer(store: &mut Store, number: Number) -> Result<IBig> {
    match number {
        Int(value) => Ok(value.into()),
        Big(value) => Ok(value),
        _ => Err(wrong_type(store, "integer", number)),
    }
}

fn integers(store: &mut Store, x: Number, y: Number) -> Result<(IBig, IBig)> {
    admit(store, bits(&x).max(bits(&y)))?;
    Ok((integer(store, x)?, integer(store, y)?))
}

pub(super) fn natural(store: &mut Store, number: Number) -> Result<UBig> {
    at_least(store, number, IBig::ZERO, "not_less_than_zero")
}

pub(super) fn positive(store: &mut Store, number: Number) -> Result<UBig> {
    at_least(store, number, IBig::ONE, "not_less_than_one")
}

fn at_least(store: &mut Store, number: Number, least: IBig, domain: &str) -> Result<UBig> {
    let value = integer(store, number)?;
    if value >= least {
        return Ok(value.unsigned_abs());
    }
    let culprit = store.new_number(value.into());
    Err(store.domain_error(domain, culprit))
}

pub(super) fn from_unsigned(value: UBig) -> Number {
    IBig::from(value).into()
}

pub(super) fn sum(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    let (x, y) = integers(store, x, y)?;
    Ok((x + y).into())
}

/// Quotient and remainder, the quotient rounded down if `FLOOR` and toward zero otherwise.
#[inline]
fn divide<const FLOOR: bool>(store: &mut Store, x: Number, y: Number) -> Result<[Number; 2]> {
    if let (&Int(x), &Int(y)) = (&x, &y)
        && let Some(quotient) = x.checked_div(y)
    {
        let remainder = x % y;
        let overshot = FLOOR && remainder != 0 && (remainder < 0) != (y < 0);
        return Ok(
            if overshot { [quotient - 1, remainder + y] } else { [quotient, remainder] }.map(Int)
        );
    }
    let (x, y) = integers(store, x, y)?;
    if y.is_zero() {
        return Err(zero_divisor(store));
    }
    let (mut quotient, mut remainder) = big::signed_div_rem(store, x, y.clone())?;
    if FLOOR && !remainder.is_zero() && remainder.sign() != y.sign() {
        quotient -= IBig::ONE;
        remainder += y;
    }
    Ok([quotient.into(), remainder.into()])
}

pub(super) fn truncating_divide(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    divide::<false>(store, x, y).map(|[quotient, _]| quotient)
}

pub(super) fn remainder(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    divide::<false>(store, x, y).map(|[_, remainder]| remainder)
}

pub(super) fn floor_divide(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    div_mod(store, x, y).map(|[quotient, _]| quotient)
}

pub(super) fn modulo(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    div_mod(store, x, y).map(|[_, remainder]| remainder)
}

/// `div` and `mod` at once.
pub(crate) fn div_mod(store: &mut Store, x: Number, y: Number) -> Result<[Number; 2]> {
    divide::<true>(store, x, y)
}

macro_rules! bitwise_operation {
    ($name:ident, $operator:tt) => {
        pub(super) fn $name(store: &mut Store, x: Number, y: Number) -> Result<Number> {
            if let (Int(x), Int(y)) = (&x, &y) {
                return Ok(Int(x $operator y));
            }
            let (x, y) = integers(store, x, y)?;
            Ok((x $operator y).into())
        }
    };
}

bitwise_operation!(and, &);
bitwise_operation!(or, |);
bitwise_operation!(xor, ^);

pub(super) fn complement(store: &mut Store, x: Number) -> Result<Number> {
    Ok((!integer(store, x)?).into())
}

pub(super) fn shift_left(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    let leftward = !has_minus_sign(&y);
    shift(store, x, y, leftward)
}

pub(super) fn shift_right(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    let leftward = has_minus_sign(&y);
    shift(store, x, y, leftward)
}

fn shift(store: &mut Store, x: Number, y: Number, leftward: bool) -> Result<Number> {
    let (x, y) = integers(store, x, y)?;
    let distance = usize::try_from(y.unsigned_abs()).unwrap_or(usize::MAX);
    if !leftward || x.is_zero() {
        let distance = distance.min(x.bit_len() + 1);
        return Ok((x >> distance).into());
    }
    admit(store, x.bit_len().saturating_add(distance))?;
    Ok((x << distance).into())
}

pub(super) fn highest_bit(store: &mut Store, x: Number) -> Result<Number> {
    Ok(Int(positive(store, x)?.bit_len() as i64 - 1))
}

pub(super) fn lowest_bit(store: &mut Store, x: Number) -> Result<Number> {
    Ok(Int(positive(store, x)?.trailing_zeros().unwrap_or(0) as i64))
}

pub(super) fn bits_set(store: &mut Store, x: Number) -> Result<Number> {
    Ok(Int(natural(store, x)?.count_ones() as i64))
}

pub(super) fn bit(store: &mut Store, x: Number, position: Number) -> Result<Number> {
    let (x, position) = (natural(store, x)?, natural(store, position)?);
    Ok(Int(usize::try_from(position).is_ok_and(|position| x.bit(position)).into()))
}

pub(super) fn gcd(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    let (x, y) = integers(store, x, y)?;
    big::gcd(store, x.unsigned_abs(), y.unsigned_abs()).map(from_unsigned)
}

pub(super) fn lcm(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    let divisor = gcd(store, x.clone(), y.clone())?;
    if divisor == Int(0) {
        return Ok(divisor);
    }
    let factor = truncating_divide(store, x, divisor)?;
    let product = basic::multiply(store, factor, y)?;
    basic::abs(store, product)
}
