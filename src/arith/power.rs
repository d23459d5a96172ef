//! Powers and roots.

use dashu_base::{BitTest, EstimatedLog2, UnsignedAbs};
use dashu_int::fast_div::ConstDivisor;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::basic::{self, has_minus_sign, wrong_type};
use super::float::{self, nearest_float, to_float};
use super::integer::{from_unsigned, integer, natural, positive};
use super::limits::{admit, admit_rational, bits};
use super::montgomery;
use crate::term::Number::{Big, Float, Int, Ratio};
use crate::term::{Number, Result, Store, big};

/// `**`, which the standard always computes in floats.
pub(super) fn star_star(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    if store.flags.iso { float_power(store, &x, &y) } else { caret(store, x, y) }
}

/// `^`: exact where the result is rational and no operand is a float.
pub(super) fn caret(store: &mut Store, x: Number, y: Number) -> Result<Number> {
    if let (Int(base), Int(exponent)) = (&x, &y)
        && let Ok(exponent) = u32::try_from(*exponent)
        && let Some(result) = base.checked_pow(exponent)
    {
        return Ok(Int(result));
    }
    let (iso, negative) = (store.flags.iso, has_minus_sign(&y));
    match (&x, &y) {
        (Float(_), _) | (_, Float(_)) if iso => float_power(store, &x, &y),
        (_, Int(0) | Float(0.0)) | (Int(1), _) => Ok(Int(1)),
        (Int(0), _) if nearest_float(&y) > 0.0 => Ok(Int(0)),
        (Int(0), _) if negative => float_power(store, &x, &Int(-1)),
        (_, Ratio(exponent)) => fractional_power(store, x, exponent),
        (Float(_), _) | (_, Float(_)) => float_power(store, &x, &y),
        (Int(-1), _) => Ok(Int(if integer(store, y)?.bit(0) { -1 } else { 1 })),
        (Int(_) | Big(_), _) if negative && !store.flags.prefer_rationals => {
            if iso {
                Err(wrong_type(store, "float", x))
            } else {
                float_power(store, &x, &y)
            }
        }
        _ => {
            let (base, exponent) = (basic::rational(store, x)?, integer(store, y)?);
            exact_power(store, &base, &exponent)
        }
    }
}

fn float_power(store: &mut Store, x: &Number, y: &Number) -> Result<Number> {
    let (x, y) = (to_float(store, x)?, to_float(store, y)?);
    if x != 0.0 || y >= 0.0 || y.is_nan() {
        float::checked(store, x.powf(y))
    } else if store.flags.iso {
        float::checked(store, f64::NAN)
    } else {
        float::pole(store, x.powf(y))
    }
}

/// The base is not zero.
fn exact_power(store: &mut Store, base: &RBig, exponent: &IBig) -> Result<Number> {
    if base.is_int() && base.numerator().unsigned_abs().is_one() {
        return Ok(if exponent.bit(0) { base.clone().into() } else { Int(1) });
    }
    let count = usize::try_from(exponent.unsigned_abs()).unwrap_or(usize::MAX);
    let base_bits = base.numerator().log2_est().max(base.denominator().log2_est());
    let result_bits = (f64::from(base_bits) * count as f64) as usize;
    if base.is_int() && *exponent >= IBig::ZERO {
        admit(store, result_bits)?;
        let magnitude = IBig::from(big::power(store, &base.numerator().unsigned_abs(), count)?);
        return Ok(if exponent.bit(0) { magnitude * base.sign() } else { magnitude }.into());
    }
    admit_rational(store, result_bits)?;
    let count = count as isize;
    Ok(base.pow(if *exponent < IBig::ZERO { -count } else { count }).into())
}

/// An odd root of a negative number is real, and a root that comes out even stays exact.
fn fractional_power(store: &mut Store, x: Number, exponent: &RBig) -> Result<Number> {
    let (power, degree) = (exponent.numerator(), exponent.denominator());
    if has_minus_sign(&x) && degree.bit(0) {
        let magnitude = basic::negate(store, x)?;
        let result = fractional_power(store, magnitude, exponent)?;
        return if power.bit(0) { basic::negate(store, result) } else { Ok(result) };
    }
    if !matches!(x, Float(_)) && !has_minus_sign(&x) {
        let degree = usize::try_from(degree).unwrap_or(usize::MAX);
        let (numerator, denominator) = basic::rational(store, x.clone())?.into_parts();
        let (top, top_rest) = root(store, numerator.unsigned_abs(), degree)?;
        let (bottom, bottom_rest) = root(store, denominator, degree)?;
        if top_rest.is_zero() && bottom_rest.is_zero() {
            return exact_power(store, &RBig::from_parts(top.into(), bottom), power);
        }
    }
    float_power(store, &x, &Ratio(exponent.clone()))
}

/// The integer root, and what its power leaves.
fn root(store: &mut Store, value: UBig, degree: usize) -> Result<(UBig, UBig)> {
    if degree >= value.bit_len() {
        let root = value.clone().min(UBig::ONE);
        return Ok((root.clone(), value - root));
    }
    admit(store, value.bit_len())?;
    let root = big::root(store, &value, degree)?;
    let rest = value - big::power(store, &root, degree)?;
    Ok((root, rest))
}

/// The root rounded toward zero, and the remainder, which has the sign of `x`.
pub(crate) fn root_and_remainder(
    store: &mut Store,
    degree: Number,
    x: Number,
) -> Result<[Number; 2]> {
    let degree = positive(store, degree)?;
    let (sign, magnitude) = integer(store, x)?.into_parts();
    if sign == dashu_base::Sign::Negative && !degree.bit(0) {
        return Err(store.evaluation_error("undefined"));
    }
    let (root, rest) = root(store, magnitude, usize::try_from(degree).unwrap_or(usize::MAX))?;
    Ok([root, rest].map(|part| IBig::from_parts(sign, part).into()))
}

/// `powm/3`.
pub(super) fn modular(store: &mut Store, x: Number, y: Number, modulus: Number) -> Result<Number> {
    const BITS_AT_ONCE: usize = 1 << 12;
    let is_quick = bits(&y).max(bits(&modulus)) <= BITS_AT_ONCE;
    admit(store, bits(&modulus).saturating_mul(2))?;
    let (base, exponent) = (natural(store, x)?, natural(store, y)?);
    let modulus = positive(store, modulus)?;
    if modulus.is_one() {
        return Ok(Int(0));
    }
    let reduce = |value| big::div_rem(store, value, &modulus).map(|(_, rest)| rest);
    let base = reduce(base)?;
    if is_quick {
        store.charge(exponent.bit_len() * modulus.as_words().len());
        return Ok(from_unsigned(quick_modular(base, &exponent, modulus)));
    }
    // Bit by bit, so that it can be interrupted.
    let mut result = UBig::ONE;
    for position in (0..exponent.bit_len()).rev() {
        store.pace_off_heap(modulus.as_words().len(), 0)?;
        result = reduce(big::product(store, &result, &result)?)?;
        if exponent.bit(position) {
            result = reduce(big::product(store, &result, &base)?)?;
        }
    }
    Ok(from_unsigned(result))
}

/// The modulus is above 1. Its odd part and its power of two are each quicker than the whole.
fn quick_modular(base: UBig, exponent: &UBig, modulus: UBig) -> UBig {
    let twos = modulus.trailing_zeros().unwrap_or(0);
    if twos == 0 {
        return montgomery::power(&base, exponent, &modulus);
    }
    let odd = &modulus >> twos;
    if odd.bit_len() <= twos.max(128) {
        return ConstDivisor::new(modulus).reduce(base).pow(exponent).residue();
    }
    let (low, ring) =
        (montgomery::power(&base, exponent, &odd), ConstDivisor::new(UBig::ONE << twos));
    let gap = ring.reduce(base).pow(exponent) - ring.reduce(low.clone());
    let steps = gap / ring.reduce(odd.clone());
    low + odd * steps.residue()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Limbs of all ones make the sums overflow.
    fn number(random: &mut fastrand::Rng, limbs: usize) -> UBig {
        let mut limb =
            || [0, u64::MAX, u64::MAX, random.u64(..), random.u64(..)][random.usize(..5)];
        UBig::from_le_bytes(&(0..limbs).flat_map(|_| limb().to_le_bytes()).collect::<Vec<u8>>())
    }

    #[test]
    fn modular_powers_agree_with_repeated_squaring() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..900 {
            let twos = [0, 0, 0, 1, 5, 64, 200][random.usize(..7)];
            let modulus = (number(&mut random, 1 + round % 15) | UBig::from(3u8)) << twos;
            let base = number(&mut random, round % 17) % &modulus;
            let exponent = number(&mut random, round % 4) >> random.usize(..64);
            let step = |result: UBig, bit| {
                let factor = if exponent.bit(bit) { &base } else { &UBig::ONE };
                result.sqr() * factor % &modulus
            };
            let expected = (0..exponent.bit_len()).rev().fold(UBig::ONE, step);
            let found = quick_modular(base.clone(), &exponent, modulus.clone());
            assert_eq!(found, expected, "{base} ^ {exponent} mod {modulus}");
        }
    }
}
