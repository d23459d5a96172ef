//! Random numbers, from the engine's own generator.

use dashu_base::BitTest;
use dashu_int::UBig;

use super::integer::{from_unsigned, positive};
use crate::term::{Number, Result, Store};

/// Strictly between 0 and 1.
pub(super) fn fraction(store: &mut Store) -> Number {
    const STEPS: u64 = 1 << f64::MANTISSA_DIGITS;
    Number::Float(store.random.u64(1..STEPS) as f64 / STEPS as f64)
}

/// An integer from 0 up to, but not including, `bound`.
pub(super) fn below(store: &mut Store, bound: Number) -> Result<Number> {
    if let Number::Int(bound @ 1..) = bound {
        return Ok(Number::Int(store.random.i64(0..bound)));
    }
    let bound = positive(store, bound)?;
    let mut bytes = vec![0; bound.bit_len().div_ceil(8)];
    // At least half of the draws are in range.
    loop {
        store.random.fill(&mut bytes);
        let mut draw = UBig::from_le_bytes(&bytes);
        draw.clear_high_bits(bound.bit_len());
        if draw < bound {
            return Ok(from_unsigned(draw));
        }
    }
}
