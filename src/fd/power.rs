//! Bounds for `Z = X ^ Y`.

use dashu_base::UnsignedAbs;
use dashu_int::IBig;

use super::domain::Domain;
use super::int::{Int, MINUS_ONE, ONE, ZERO};
use super::solver::{Progress, Solver, Step};
use crate::term::Cell;

/// A bound longer than this costs more than it prunes, so a looser one is used.
const BOUND_BITS: usize = 1 << 16;

impl Solver<'_> {
    pub(super) fn narrow_power(&mut self, x: Cell, y: Cell, z: Cell) -> Step<Progress> {
        if !self.contains(x, &ONE) && !self.contains(x, &MINUS_ONE) {
            self.at_least(y, &ZERO)?;
        }
        if self.value(x) == Some(ONE) || self.value(y) == Some(ZERO) {
            self.fix(z, &ONE)?;
            return Ok(Progress::Entailed);
        }
        match self.value(y) {
            Some(Int::Small(1)) => self.alias(x, z).map(|()| Progress::Entailed),
            Some(exponent) if exponent > ZERO => self.narrow_fixed_power(x, &exponent, z),
            _ => self.narrow_open_power(x, y, z).map(|()| Progress::Waiting),
        }
    }

    fn narrow_fixed_power(&mut self, x: Cell, exponent: &Int, z: Cell) -> Step<Progress> {
        let is_even = exponent.is_even();
        let (low, high) = if is_even { self.magnitude(x) } else { self.bounds(x) };
        let least = match low.is_negative() {
            true => -&power_at_most(&-&low, exponent),
            false => power_at_least(&low, exponent),
        };
        let most = match high.is_negative() {
            true => -&power_at_least(&-&high, exponent),
            false => power_at_most(&high, exponent),
        };
        self.within(z, &least, &most)?;
        let (low, high) = self.bounds(z);
        let roots = Domain::between(-&root(&-&low, exponent), root(&high, exponent));
        self.restrict(x, &if is_even { roots.negated().union(roots) } else { roots })?;
        Ok(Progress::entailed_if(low == high))
    }

    fn narrow_open_power(&mut self, x: Cell, y: Cell, z: Cell) -> Step {
        let (y_low, y_high) = self.bounds(y);
        if y_high < ZERO {
            self.restrict(x, &Domain::of_values([MINUS_ONE, ONE]))?;
        }
        let (least, most) = self.magnitude(x);
        let largest = power_at_most(&most.clone().max(ONE), &y_high.max(ZERO));
        let smallest = match self.bounds(x).0 {
            Int::Small(0) => ZERO,
            low if low.is_negative() => -&largest,
            low => power_at_least(&low, &y_low.clone().max(ZERO)),
        };
        self.within(z, &smallest, &largest)?;
        if least > ZERO {
            self.remove(z, &ZERO)?;
        }
        let (z_least, z_most) = self.magnitude(z);
        if least > ONE {
            self.at_most(y, &logarithm(&z_most, &least))?;
        }
        if z_least > ONE {
            self.exclude(x, &MINUS_ONE, &ONE)?;
            self.at_least(y, &logarithm(&z_least.previous(), &most).next())?;
        }
        if y_low > ZERO {
            let limit = root(&z_most, &y_low);
            self.within(x, &-&limit, &limit)?;
        }
        Ok(())
    }
}

/// The power of two numbers that are not negative, unless it is too long to be a bound.
fn power(base: &Int, exponent: &Int) -> Option<Int> {
    if *exponent == ZERO {
        return Some(ONE);
    }
    if *base <= ONE || *base == Int::Sup {
        return Some(base.clone());
    }
    let exponent = exponent.to_usize().filter(|it| it.saturating_mul(base.bits()) <= BOUND_BITS)?;
    Some(base.to_big().pow(exponent).into())
}

fn power_at_least(base: &Int, exponent: &Int) -> Int {
    power(base, exponent).unwrap_or_else(|| base.clone())
}

fn power_at_most(base: &Int, exponent: &Int) -> Int {
    power(base, exponent).unwrap_or(Int::Sup)
}

/// A root of positive degree, rounded down. That of `-n` is minus that of `n`, rounded up.
fn root(value: &Int, degree: &Int) -> Int {
    if !value.is_finite() || *value == ZERO {
        value.clone()
    } else if value.is_negative() {
        -&root(&(-value).previous(), degree).next()
    } else {
        match degree.to_usize().filter(|&degree| degree < value.bits()) {
            Some(degree) => {
                IBig::from(value.to_big().unsigned_abs().nth_root(degree.max(1))).into()
            }
            None => ONE,
        }
    }
}

/// The largest exponent that keeps a power of `base` within a positive `value`.
fn logarithm(value: &Int, base: &Int) -> Int {
    if *value == Int::Sup {
        Int::Sup
    } else if value < base || *base <= ONE {
        ZERO
    } else {
        Int::count(value.to_big().ilog(&base.to_big().unsigned_abs()))
    }
}
