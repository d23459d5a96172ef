//! Products, quotients, powers, roots and divisors of integers of any size.
//!
//! One call into dashu cannot be interrupted. These hand it pieces that take under a tenth of a
//! second each, and look at the limits in between.

use dashu_base::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::{Result, Store};

/// About 20 million decimal digits.
pub(crate) const MAX_INTEGER_BITS: usize = 1 << 26;
/// The most that dashu's quadratic gcd is given. Every operation on a rational makes one.
pub(crate) const MAX_RATIO_BITS: usize = 1 << 19;
/// Operations on numbers below this size are too quick to be worth a look at the clock.
pub(crate) const QUICK_BITS: usize = 1 << 15;

/// The largest dividend, and half the largest product, that is left to dashu.
const STEP_BITS: usize = if cfg!(test) { 1 << 13 } else { 1 << 22 };
/// With a factor, divisor or quotient this short, the work is linear.
const SHORT_BITS: usize = 1 << 11;

fn before_step(store: &Store, bits: usize) -> Result<()> {
    if bits < QUICK_BITS { Ok(()) } else { store.check_limits() }
}

pub(crate) fn signed_product(store: &Store, x: IBig, y: IBig) -> Result<IBig> {
    let ((x_sign, x), (y_sign, y)) = (x.into_parts(), y.into_parts());
    Ok(IBig::from_parts(x_sign * y_sign, product(store, &x, &y)?))
}

/// Karatsuba's method.
pub(crate) fn product(store: &Store, x: &UBig, y: &UBig) -> Result<UBig> {
    let (long, short) = if x.bit_len() < y.bit_len() { (y, x) } else { (x, y) };
    let bits = long.bit_len() + short.bit_len();
    before_step(store, bits)?;
    if bits <= 2 * STEP_BITS || short.bit_len() <= SHORT_BITS {
        return Ok(long * short);
    }
    let half = long.bit_len() / 2;
    let (low, high) = long.clone().split_bits(half);
    if short.bit_len() <= half {
        return Ok((product(store, &high, short)? << half) + product(store, &low, short)?);
    }
    let (other_low, other_high) = short.clone().split_bits(half);
    let (bottom, top) = (product(store, &low, &other_low)?, product(store, &high, &other_high)?);
    let sums = (low + high, other_low + other_high);
    let middle = product(store, &sums.0, &sums.1)? - &bottom - &top;
    Ok((((top << half) + middle) << half) + bottom)
}

/// Rounds toward zero. The divisor is not 0.
pub(crate) fn signed_div_rem(store: &Store, x: IBig, y: IBig) -> Result<(IBig, IBig)> {
    let ((x_sign, x), (y_sign, y)) = (x.into_parts(), y.into_parts());
    let (quotient, remainder) = div_rem(store, x, &y)?;
    Ok((IBig::from_parts(x_sign * y_sign, quotient), IBig::from_parts(x_sign, remainder)))
}

/// Finds the quotient half by half. The divisor is not 0.
pub(crate) fn div_rem(store: &Store, x: UBig, y: &UBig) -> Result<(UBig, UBig)> {
    const GUARD_BITS: usize = 64;
    before_step(store, x.bit_len())?;
    let quotient_bits = x.bit_len().saturating_sub(y.bit_len());
    if x.bit_len() <= STEP_BITS || quotient_bits.min(y.bit_len()) <= SHORT_BITS {
        return Ok(x.div_rem(y));
    }
    if y.bit_len() > quotient_bits + 2 * GUARD_BITS {
        // The leading bits give the quotient, or one more.
        let ignored = y.bit_len() - quotient_bits - GUARD_BITS;
        let (quotient, _) = div_rem(store, &x >> ignored, &(y >> ignored))?;
        let taken = product(store, &quotient, y)?;
        let is_over = taken > x;
        return Ok(if is_over { (quotient - 1u8, x + y - taken) } else { (quotient, x - taken) });
    }
    let half = quotient_bits / 2;
    let (low, high) = x.split_bits(half);
    let (upper, carried) = div_rem(store, high, y)?;
    let (lower, remainder) = div_rem(store, (carried << half) + low, y)?;
    Ok(((upper << half) + lower, remainder))
}

/// The caller has seen to it that the result is of a size to keep.
pub(crate) fn power(store: &Store, base: &UBig, exponent: usize) -> Result<UBig> {
    let bits = base.bit_len().saturating_mul(exponent);
    before_step(store, bits)?;
    if bits <= STEP_BITS || exponent < 2 || base.bit_len() < 2 {
        return Ok(base.pow(exponent));
    }
    if let Some(zeros @ 1..) = base.trailing_zeros() {
        return Ok(power(store, &(base >> zeros), exponent)? << (zeros * exponent));
    }
    let half = power(store, base, exponent / 2)?;
    let square = product(store, &half, &half)?;
    if exponent.is_multiple_of(2) { Ok(square) } else { product(store, &square, base) }
}

/// Rounds down. Newton's method, from the root of the leading half. The degree is not 0.
pub(crate) fn root(store: &Store, value: &UBig, degree: usize) -> Result<UBig> {
    before_step(store, value.bit_len())?;
    let most_at_once = if degree == 2 { STEP_BITS } else { SHORT_BITS };
    if value.bit_len() <= most_at_once || degree == 1 {
        return Ok(value.nth_root(degree));
    }
    let bits = value.bit_len().div_ceil(degree);
    if bits <= 64 {
        // Newton's method crawls until it has more bits than the degree has.
        return (0..bits).rev().try_fold(UBig::ZERO, |found, bit| {
            let tried = &found + (UBig::ONE << bit);
            Ok(if power(store, &tried, degree)? <= *value { tried } else { found })
        });
    }
    let half = bits / 2;
    let mut above = (root(store, &(value >> (half * degree)), degree)? + 1u8) << half;
    loop {
        let (share, _) = div_rem(store, value.clone(), &power(store, &above, degree - 1)?)?;
        let next = (&above * (degree - 1) + share) / degree;
        if next >= above {
            return Ok(above);
        }
        above = next;
    }
}

/// Lehmer's method, until the numbers are short enough for dashu.
pub(crate) fn gcd(store: &Store, mut x: UBig, mut y: UBig) -> Result<UBig> {
    loop {
        if x < y {
            std::mem::swap(&mut x, &mut y);
        }
        if y.is_zero() {
            return Ok(x);
        }
        if x.bit_len() <= MAX_RATIO_BITS.min(STEP_BITS) {
            before_step(store, x.bit_len())?;
            return Ok(x.gcd(y));
        }
        let (_, rest) = div_rem(store, x, &y)?;
        let ignored = y.bit_len().saturating_sub(2 * SHORT_BITS);
        let combine = |[a, b]: [IBig; 2]| (a * &y + b * &rest).unsigned_abs();
        [x, y] = cofactors(&y >> ignored, &rest >> ignored).map(combine);
    }
}

/// The steps of Euclid's algorithm that halve the length of two numbers, as a matrix.
/// Its determinant is 1 or -1, so it keeps the common divisors of any pair.
fn cofactors(mut x: UBig, mut y: UBig) -> [[IBig; 2]; 2] {
    let [mut first, mut second] = [[IBig::ONE, IBig::ZERO], [IBig::ZERO, IBig::ONE]];
    while y.bit_len() > SHORT_BITS {
        let (quotient, rest) = x.div_rem(&y);
        let next = [0, 1].map(|at| &first[at] - &second[at] * &quotient);
        (x, y, first, second) = (y, rest, second, next);
    }
    [first, second]
}

/// Appends the digits of a number, in lower case.
pub(crate) fn push_digits(store: &Store, value: &UBig, radix: u8, out: &mut String) -> Result<()> {
    let most = value.bit_len() / radix.ilog2() as usize + 1;
    if value.bit_len() >= QUICK_BITS {
        // The digits are held twice before they become a term.
        store.ensure_room(2 * most + value.bit_len() / 4)?;
    }
    push_padded(store, value.clone(), radix, 0, out)
}

fn push_padded(
    store: &Store,
    value: UBig,
    radix: u8,
    width: usize,
    out: &mut String,
) -> Result<()> {
    before_step(store, value.bit_len())?;
    if value.bit_len() <= STEP_BITS / 4 {
        let digits = value.in_radix(radix).to_string();
        out.extend(std::iter::repeat_n('0', width.saturating_sub(digits.len())));
        out.push_str(&digits);
        return Ok(());
    }
    let half = (value.bit_len() as f64 / f64::from(radix).log2()) as usize / 2;
    // A factor of two in the radix is split off by a shift.
    let twos = radix.trailing_zeros() as usize;
    let (bits, rest) = value.split_bits(twos * half);
    let (high, low) = div_rem(store, rest, &power(store, &UBig::from(radix >> twos), half)?)?;
    push_padded(store, high, radix, width.saturating_sub(half), out)?;
    push_padded(store, (low << (twos * half)) + bits, radix, half, out)
}

/// The value of some digits, which are all of this radix.
pub(crate) fn from_digits(store: &Store, digits: &str, radix: u8) -> Result<UBig> {
    let bits = digits.len() * radix.ilog2() as usize;
    before_step(store, bits)?;
    if bits <= STEP_BITS / 4 {
        return Ok(UBig::from_str_radix(digits, radix.into()).unwrap_or_default());
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    let twos = radix.trailing_zeros() as usize;
    let scale = power(store, &UBig::from(radix >> twos), low.len())?;
    let high = product(store, &from_digits(store, high, radix)?, &scale)? << (twos * low.len());
    Ok(high + from_digits(store, low, radix)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Long runs of equal bits make the carries and corrections happen.
    fn number(random: &mut fastrand::Rng) -> UBig {
        let mut bytes = Vec::new();
        for _ in 0..random.usize(1..4) {
            let fill = random.choice([Some(0), Some(255), None, None]).unwrap();
            let length = random.usize(..3000);
            bytes.extend((0..length).map(|_| fill.unwrap_or_else(|| random.u8(..))));
        }
        UBig::from_le_bytes(&bytes) + 1u8
    }

    #[test]
    fn the_pieces_add_up_to_what_dashu_gives() {
        let (store, mut random) = (&Store::new(false), fastrand::Rng::with_seed(1));
        for _ in 0..150 {
            let [x, y, z] = [(); 3].map(|()| number(&mut random));
            assert!(product(store, &x, &y) == Ok(&x * &y));
            for dividend in [x.clone(), &x * &y, &x * &y - 1u8] {
                assert!(div_rem(store, dividend.clone(), &y) == Ok(dividend.div_rem(&y)));
            }
            assert!(gcd(store, &x * &z, &y * &z) == Ok((&x).gcd(&y) * z));
            assert!(power(store, &x, 3) == Ok(x.pow(3)));
            let degree = random.choice([2, 2, 3, 7, 100, 1009]).unwrap();
            let found = root(store, &x, degree).unwrap();
            assert!(found.pow(degree) <= x && x < (&found + 1u8).pow(degree));
            assert!(root(store, &found.pow(degree), degree) == Ok(found));
            let (radix, mut digits) = (random.u8(2..=36), String::new());
            push_digits(store, &x, radix, &mut digits).unwrap();
            assert!(digits == x.in_radix(radix).to_string());
            assert!(from_digits(store, &digits, radix) == Ok(x));
        }
    }
}
