//! Modular powers for an odd modulus of a few words.
//!
//! With the length known to the compiler, a product stays in registers. That is twice as fast as
//! dashu's, which catches up on longer numbers.

use dashu_base::BitTest;
use dashu_int::UBig;
use dashu_int::monty::MontgomeryRepr;

/// The modulus is odd and above 1.
pub(super) fn power(base: &UBig, exponent: &UBig, modulus: &UBig) -> UBig {
    let power = match modulus.bit_len().div_ceil(64) {
        3 => Ring::<3>::power,
        4 => Ring::<4>::power,
        5 => Ring::<5>::power,
        6 => Ring::<6>::power,
        7 => Ring::<7>::power,
        8 => Ring::<8>::power,
        9 => Ring::<9>::power,
        10 => Ring::<10>::power,
        11 | 12 => Ring::<12>::power,
        _ => {
            let ring = MontgomeryRepr::new(modulus.clone());
            return ring.reduce(base.clone()).pow(exponent).residue();
        }
    };
    power(base, exponent, modulus)
}

/// A residue `x` is held as some number of `N` limbs that is congruent to `x << 64 * N`.
struct Ring<const N: usize> {
    modulus: [u64; N],
    /// Times the lowest limb of the modulus, it gives -1.
    inverse: u64,
}

impl<const N: usize> Ring<N> {
    fn power(base: &UBig, exponent: &UBig, modulus: &UBig) -> UBig {
        let ring = Self::new(modulus);
        let [one, base] = [&UBig::ONE, base].map(|it| Self::limbs(&((it << (64 * N)) % modulus)));
        let width = if exponent.bit_len() < 64 { 1 } else { 4 };
        let mut powers = [one; 16];
        for at in 1..1 << width {
            powers[at] = ring.product(&powers[at - 1], &base);
        }
        let mut result = one;
        for place in (0..exponent.bit_len()).step_by(width).rev() {
            let mut digit = 0;
            for bit in (place..place + width).rev() {
                result = ring.product(&result, &result);
                digit = 2 * digit + usize::from(exponent.bit(bit));
            }
            if digit != 0 {
                result = ring.product(&result, &powers[digit]);
            }
        }
        let plain = ring.product(&result, &Self::limbs(&UBig::ONE));
        UBig::from_le_bytes(plain.map(u64::to_le_bytes).as_flattened()) % modulus
    }

    fn new(modulus: &UBig) -> Self {
        let modulus = Self::limbs(modulus);
        // An odd number is its own inverse in the lowest three bits, and each step doubles them.
        let step = |it: u64, _| it.wrapping_mul(2u64.wrapping_sub(it.wrapping_mul(modulus[0])));
        Ring { modulus, inverse: (0..5).fold(modulus[0], step).wrapping_neg() }
    }

    fn limbs(value: &UBig) -> [u64; N] {
        let mut limbs = [[0; 8]; N];
        let bytes = value.to_le_bytes();
        limbs.as_flattened_mut()[..bytes.len()].copy_from_slice(&bytes);
        limbs.map(u64::from_le_bytes)
    }

    /// Each round adds the multiple of the modulus that clears the lowest limb, and drops that.
    #[inline(never)]
    fn product(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let (mut sum, mut overflows) = ([0; N], false);
        for &factor in b {
            let (lowest, mut carry) = a[0].carrying_mul(factor, sum[0]);
            let multiple = lowest.wrapping_mul(self.inverse);
            let (_, mut other_carry) = self.modulus[0].carrying_mul(multiple, lowest);
            for at in 1..N {
                let limb;
                (limb, carry) = a[at].carrying_mul_add(factor, sum[at], carry);
                (sum[at - 1], other_carry) =
                    self.modulus[at].carrying_mul_add(multiple, limb, other_carry);
            }
            (sum[N - 1], overflows) = carry.carrying_add(other_carry, overflows);
        }
        if overflows {
            let mut borrow = false;
            for (limb, &taken) in sum.iter_mut().zip(&self.modulus) {
                (*limb, borrow) = limb.borrowing_sub(taken, borrow);
            }
        }
        sum
    }
}
