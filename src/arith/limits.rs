//! The sizes beyond which arithmetic refuses to start.
//!
//! One operation on big numbers cannot be interrupted, so these keep each to a few seconds.

use dashu_base::BitTest;

use crate::term::{Number, Result, Store, Throw};

/// About 20 million decimal digits.
const MAX_INTEGER_BITS: usize = 1 << 26;

/// For work that takes quadratic time: greatest common divisors, and so all rational arithmetic.
/// About 630,000 decimal digits.
const MAX_QUADRATIC_BITS: usize = 1 << 21;

/// Operations on numbers below this size are too quick to be worth a look at the clock.
pub(crate) const QUICK_BITS: usize = 1 << 15;

/// The scratch space of multiplication and division, as a multiple of the result.
const WORKING_SPACE: usize = 8;

/// The size of an integer, or of the larger part of a rational.
#[inline]
pub(super) fn bits(number: &Number) -> usize {
    match number {
        Number::Int(value) => (u64::BITS - value.unsigned_abs().leading_zeros()) as usize,
        Number::Big(value) => value.bit_len(),
        Number::Ratio(value) => value.numerator().bit_len().max(value.denominator().bit_len()),
        Number::Float(_) => 0,
    }
}

/// What a number holds outside its own few words.
#[inline]
pub(super) fn bytes(number: &Number) -> usize {
    match number {
        Number::Int(_) | Number::Float(_) => 0,
        Number::Big(_) => bits(number) / 8,
        Number::Ratio(_) => bits(number) / 4,
    }
}

/// Call before work on integers of this size.
#[inline]
pub(super) fn admit(store: &mut Store, bits: usize) -> Result<()> {
    if bits < QUICK_BITS {
        return Ok(());
    }
    if bits > MAX_INTEGER_BITS {
        return Err(Throw::Memory);
    }
    store.check_limits()?;
    store.ensure_room(bits / 8 * WORKING_SPACE)
}

/// Call before work whose time is the square of this size.
pub(super) fn admit_quadratic(store: &mut Store, bits: usize) -> Result<()> {
    if bits > MAX_QUADRATIC_BITS { Err(Throw::Memory) } else { admit(store, bits) }
}
