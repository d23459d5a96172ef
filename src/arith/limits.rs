//! The sizes beyond which arithmetic refuses to start.

use dashu_base::BitTest;

use crate::term::big::{MAX_INTEGER_BITS, MAX_RATIO_BITS, QUICK_BITS};
use crate::term::{Number, Result, Store, Throw};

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

/// Call before work on rationals of this size, which cannot be interrupted.
pub(super) fn admit_rational(store: &mut Store, bits: usize) -> Result<()> {
    // Reducing the result may take quadratic time.
    store.charge((bits.min(QUICK_BITS) / 64).pow(2));
    if bits > MAX_RATIO_BITS { Err(Throw::Memory) } else { admit(store, bits) }
}
