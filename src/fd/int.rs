//! The integers with both infinities: what bounds are made of.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_base::{BitTest, DivRem};
use dashu_int::IBig;

use crate::term::big::MAX_RATIO_BITS;
use crate::term::{Cell, Number, Result, Store, Tag, Throw, clamped, known};

/// Always in its narrowest form: `Big` does not fit in an `i64`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Int {
    Inf,
    Small(i64),
    Big(Box<IBig>),
    Sup,
}

pub(super) const ZERO: Int = Int::Small(0);
pub(super) const ONE: Int = Int::Small(1);
pub(super) const MINUS_ONE: Int = Int::Small(-1);

/// Arithmetic on bounds cannot be interrupted, and takes a tenth of a second at this size.
const MAX_BITS: usize = 1 << 21;

impl Int {
    /// Refuses a number that is too long for a constraint.
    #[inline]
    pub(super) fn admit(&self) -> Result<()> {
        if matches!(self, Int::Big(value) if value.bit_len() > MAX_BITS) {
            Err(Throw::Memory)
        } else {
            Ok(())
        }
    }

    pub(super) fn count(count: usize) -> Int {
        Int::Small(count as i64)
    }

    /// The value of a resolved integer.
    #[inline]
    pub(crate) fn read(store: &Store, cell: Cell) -> Option<Int> {
        match cell.as_small() {
            Some(value) => Some(Int::Small(value)),
            None if cell.is(Tag::Big) => store.number(cell).and_then(Int::from_number),
            None => None,
        }
    }

    /// The value of a resolved integer or of `inf`. Anything else reads as `sup`.
    #[inline]
    pub(crate) fn read_bound(store: &Store, cell: Cell) -> Int {
        Int::read(store, cell).unwrap_or(if cell == known::INF.cell() {
            Int::Inf
        } else {
            Int::Sup
        })
    }

    #[inline]
    pub(crate) fn write(&self, store: &mut Store) -> Result<Cell> {
        Ok(match self {
            Int::Inf => known::INF.cell(),
            Int::Small(value) => store.int(*value),
            Int::Big(_) => {
                // Arithmetic on numbers this large takes longer than any count of steps shows.
                self.admit()?;
                store.check_limits()?;
                store.ensure_room(self.bits() / 8)?;
                store.new_number(self.to_number())
            }
            Int::Sup => known::SUP.cell(),
        })
    }

    pub(super) fn from_number(number: Number) -> Option<Int> {
        match number {
            Number::Int(value) => Some(Int::Small(value)),
            Number::Big(value) => Some(Int::Big(Box::new(value))),
            Number::Ratio(_) | Number::Float(_) => None,
        }
    }

    pub(super) fn to_number(&self) -> Number {
        self.to_big().into()
    }

    /// The value of a finite number.
    pub(super) fn to_big(&self) -> IBig {
        match self {
            Int::Small(value) => IBig::from(*value),
            Int::Big(value) => (**value).clone(),
            Int::Inf | Int::Sup => IBig::ZERO,
        }
    }

    pub(super) fn to_usize(&self) -> Option<usize> {
        match self {
            Int::Small(value) => (*value >= 0).then(|| clamped(*value)),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn is_finite(&self) -> bool {
        matches!(self, Int::Small(_) | Int::Big(_))
    }

    pub(super) fn is_unit(&self) -> bool {
        matches!(self, Int::Small(1 | -1))
    }

    #[inline]
    pub(super) fn is_negative(&self) -> bool {
        *self < ZERO
    }

    pub(super) fn is_even(&self) -> bool {
        self.modulo(&Int::Small(2)) == ZERO
    }

    /// The length of the magnitude; 0 for the infinities.
    pub(super) fn bits(&self) -> usize {
        match self {
            Int::Small(value) => (64 - value.unsigned_abs().leading_zeros()) as usize,
            Int::Big(value) => value.bit_len(),
            Int::Inf | Int::Sup => 0,
        }
    }

    #[inline]
    pub(super) fn next(&self) -> Int {
        self + &ONE
    }

    #[inline]
    pub(super) fn previous(&self) -> Int {
        self + &MINUS_ONE
    }

    pub(super) fn abs(&self) -> Int {
        self.negated_if(self.is_negative())
    }

    #[inline]
    pub(super) fn negated_if(&self, negate: bool) -> Int {
        if negate { -self } else { self.clone() }
    }

    /// Rounds down. The divisor is not 0; an infinite one stands for a very large one.
    #[inline]
    pub(super) fn div_floor(&self, divisor: &Int) -> Int {
        match (self, divisor) {
            (_, Int::Small(1)) => self.clone(),
            (Int::Small(a), Int::Small(b @ 1..)) => Int::Small(a.div_euclid(*b)),
            _ => self.div_floor_wide(divisor),
        }
    }

    fn div_floor_wide(&self, divisor: &Int) -> Int {
        if divisor.is_negative() {
            (-self).div_floor(&-divisor)
        } else if !self.is_finite() || *divisor == ZERO {
            self.clone()
        } else if *divisor == Int::Sup {
            if self.is_negative() { MINUS_ONE } else { ZERO }
        } else {
            let (quotient, remainder) = self.to_big().div_rem(divisor.to_big());
            Int::from(if remainder < IBig::ZERO { quotient - IBig::ONE } else { quotient })
        }
    }

    pub(super) fn div_ceil(&self, divisor: &Int) -> Int {
        -&(-self).div_floor(divisor)
    }

    pub(super) fn div_truncate(&self, divisor: &Int) -> Int {
        let negative = self.is_negative() != divisor.is_negative();
        self.abs().div_floor(&divisor.abs()).negated_if(negative)
    }

    pub(super) fn div_exact(&self, divisor: &Int) -> Option<Int> {
        Some(self.div_floor(divisor)).filter(|quotient| quotient * divisor == *self)
    }

    /// The remainder that has the sign of the divisor.
    pub(super) fn modulo(&self, divisor: &Int) -> Int {
        self - &(&self.div_floor(divisor) * divisor)
    }

    /// Settles for 1 where the greatest divisor would take long to find.
    pub(super) fn gcd(&self, other: &Int) -> Int {
        if *self == ZERO || other.is_unit() {
            other.abs()
        } else if self.is_unit() || self.bits().min(other.bits()) > MAX_RATIO_BITS / 4 {
            ONE
        } else {
            IBig::from(dashu_base::Gcd::gcd(self.to_big(), other.to_big())).into()
        }
    }

    #[cold]
    fn add_wide(&self, other: &Int) -> Int {
        if !self.is_finite() {
            self.clone()
        } else if !other.is_finite() {
            other.clone()
        } else {
            Int::from(self.to_big() + other.to_big())
        }
    }

    #[cold]
    fn mul_wide(&self, other: &Int) -> Int {
        if self.is_finite() && other.is_finite() {
            Int::from(self.to_big() * other.to_big())
        } else if *self == ZERO || *other == ZERO {
            ZERO
        } else if self.is_negative() == other.is_negative() {
            Int::Sup
        } else {
            Int::Inf
        }
    }

    #[cold]
    fn cmp_wide(&self, other: &Int) -> Ordering {
        let rank = |it: &Int| match it {
            Int::Inf => -2,
            Int::Big(value) if **value < IBig::ZERO => -1,
            Int::Small(_) => 0,
            Int::Big(_) => 1,
            Int::Sup => 2,
        };
        match (self, other) {
            (Int::Big(a), Int::Big(b)) => a.cmp(b),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

impl From<IBig> for Int {
    fn from(value: IBig) -> Int {
        i64::try_from(&value).map_or_else(|_| Int::Big(Box::new(value)), Int::Small)
    }
}

impl Ord for Int {
    #[inline(always)]
    fn cmp(&self, other: &Int) -> Ordering {
        match (self, other) {
            (Int::Small(a), Int::Small(b)) => a.cmp(b),
            _ => self.cmp_wide(other),
        }
    }
}

impl PartialOrd for Int {
    #[inline(always)]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// An operator with a path for small operands. Zero times an infinity is zero.
macro_rules! operator {
    ($operator:ident $method:ident $checked:ident $wide:expr) => {
        impl $operator for &Int {
            type Output = Int;

            #[inline(always)]
            fn $method(self, other: &Int) -> Int {
                if let (Int::Small(a), Int::Small(b)) = (self, other)
                    && let Some(result) = a.$checked(*b)
                {
                    return Int::Small(result);
                }
                $wide(self, other)
            }
        }
    };
}

operator!(Add add checked_add Int::add_wide);
operator!(Sub sub checked_sub |a: &Int, b: &Int| a.add_wide(&-b));
operator!(Mul mul checked_mul Int::mul_wide);

impl Neg for &Int {
    type Output = Int;

    #[inline(always)]
    fn neg(self) -> Int {
        self * &MINUS_ONE
    }
}
