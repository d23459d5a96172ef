//! A number taken off the heap, and its exact order.

use std::cmp::Ordering;

use dashu_int::IBig;
use dashu_ratio::RBig;

/// Always in its narrowest form: `Big` does not fit in an `i64`, and `Ratio` is not whole.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Number {
    Int(i64),
    Big(IBig),
    Ratio(RBig),
    Float(f64),
}

impl From<IBig> for Number {
    fn from(value: IBig) -> Number {
        i64::try_from(&value).map_or(Number::Big(value), Number::Int)
    }
}

impl From<RBig> for Number {
    fn from(value: RBig) -> Number {
        if value.denominator().is_one() {
            value.into_parts().0.into()
        } else {
            Number::Ratio(value)
        }
    }
}

impl Number {
    /// The exact value; `None` for infinities and NaN.
    pub(crate) fn to_ratio(&self) -> Option<RBig> {
        match self {
            Number::Int(value) => Some(RBig::from(*value)),
            Number::Big(value) => Some(RBig::from(value.clone())),
            Number::Ratio(value) => Some(value.clone()),
            Number::Float(value) => RBig::try_from(*value).ok(),
        }
    }

    /// Compares by exact value. Only NaN is unordered.
    pub(crate) fn compare(&self, other: &Number) -> Option<Ordering> {
        const EXACT_IN_FLOAT: u64 = 1 << 53;
        match (self, other) {
            (Number::Int(a), Number::Int(b)) => Some(a.cmp(b)),
            (Number::Float(a), Number::Float(b)) => a.partial_cmp(b),
            (Number::Big(a), Number::Big(b)) => Some(a.cmp(b)),
            (Number::Big(a), Number::Int(_)) => Some(a.cmp(&IBig::ZERO)),
            (Number::Int(_), Number::Big(b)) => Some(IBig::ZERO.cmp(b)),
            (Number::Int(a), Number::Float(b)) if a.unsigned_abs() <= EXACT_IN_FLOAT => {
                (*a as f64).partial_cmp(b)
            }
            (Number::Float(a), Number::Int(b)) if b.unsigned_abs() <= EXACT_IN_FLOAT => {
                a.partial_cmp(&(*b as f64))
            }
            (Number::Float(a), _) if !a.is_finite() => a.partial_cmp(&0.0),
            (_, Number::Float(b)) if !b.is_finite() => 0.0.partial_cmp(b),
            _ => Some(self.to_ratio()?.cmp(&other.to_ratio()?)),
        }
    }
}
