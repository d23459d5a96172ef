//! `Z = f(X, Y)` for the functions that are not linear. The fields are `Function, X, Y, Z`;
//! a function of one argument has 0 for `Y`.

use super::domain::{Domain, Interval};
use super::int::{Int, MINUS_ONE, ONE, ZERO};
use super::linear::{Relation, Sum, TRUE};
use super::solver::{Event, Failure, Kind, Progress, Solver, Step, cell_enum};
use crate::arith;
use crate::term::Cell;

cell_enum! {
    enum Function {
        Times, Quotient, FloorQuotient, ExactQuotient, Modulo, Remainder, Power, Min, Max,
        ShiftLeft, ShiftRight, And, Or, Xor, Abs, Not, Msb, Lsb, Popcount,
    }
}

impl Function {
    pub(super) fn named(name: &str, arity: usize) -> Option<Function> {
        Function::ALL.iter().copied().find(|it| it.name() == name && it.arity() == arity)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Function::Times => "*",
            Function::Quotient => "//",
            Function::FloorQuotient => "div",
            Function::ExactQuotient => "rdiv",
            Function::Modulo => "mod",
            Function::Remainder => "rem",
            Function::Power => "^",
            Function::Min => "min",
            Function::Max => "max",
            Function::ShiftLeft => "<<",
            Function::ShiftRight => ">>",
            Function::And => "/\\",
            Function::Or => "\\/",
            Function::Xor => "xor",
            Function::Abs => "abs",
            Function::Not => "\\",
            Function::Msb => "msb",
            Function::Lsb => "lsb",
            Function::Popcount => "popcount",
        }
    }

    pub(super) fn arity(self) -> usize {
        if self as usize >= Function::Abs as usize { 1 } else { 2 }
    }

    pub(super) fn divides(self) -> bool {
        use Function::{ExactQuotient, FloorQuotient, Modulo, Quotient, Remainder};
        matches!(self, Quotient | FloorQuotient | ExactQuotient | Modulo | Remainder)
    }
}

impl Solver<'_> {
    /// The function's value, if it has one that is an integer.
    pub(super) fn apply(&mut self, function: Function, x: &Int, y: &Int) -> Step<Option<Int>> {
        if function.divides() && *y == ZERO {
            return Ok(None);
        }
        x.admit().and(y.admit())?;
        self.store.pace((x.bits() + y.bits()) / 16, 0)?;
        Ok(match function {
            Function::Quotient => Some(x.div_truncate(y)),
            Function::FloorQuotient => Some(x.div_floor(y)),
            Function::ExactQuotient => x.div_exact(y),
            Function::Modulo => Some(x.modulo(y)),
            Function::Remainder => Some(x - &(&x.div_truncate(y) * y)),
            Function::Min => Some(x.min(y).clone()),
            Function::Max => Some(x.max(y).clone()),
            Function::Abs => Some(x.abs()),
            Function::Power if x.is_unit() => Some(if y.is_even() { ONE } else { x.clone() }),
            Function::Power if y.is_negative() => None,
            _ => {
                let (name, x, y) = (function.name(), x.to_number(), y.to_number());
                let value = match function.arity() {
                    1 => arith::unary(name).map(|it| it(self.store, x)),
                    _ => arith::binary(name).map(|it| it(self.store, x, y)),
                };
                value.transpose()?.and_then(Int::from_number)
            }
        })
    }

    /// A variable or an integer that equals the function of `x` and `y`.
    pub(super) fn post_function(&mut self, function: Function, x: Cell, y: Cell) -> Step<Cell> {
        if function.divides() {
            self.remove(y, &ZERO)?;
        }
        let z = self.fresh();
        let (function, fields) = match function {
            Function::ExactQuotient => (Function::Times, [z, y, x]),
            Function::ShiftLeft | Function::ShiftRight
                if self.bounds(y).0 >= ZERO && !self.is_fixed(y) =>
            {
                let scale = self.post_function(Function::Power, Cell::count(2), y)?;
                let is_left = function == Function::ShiftLeft;
                (if is_left { Function::Times } else { Function::FloorQuotient }, [x, scale, z])
            }
            _ => (function, [x, y, z]),
        };
        let [a, b, c] = fields;
        self.spawn(Kind::Function, &[function.cell(), a, b, c], &fields, Event::Domain);
        Ok(z)
    }

    pub(super) fn run_function(&mut self, propagator: Cell) -> Step<Progress> {
        let [function, x, y, z] = self.fields(propagator);
        let Some(function) = Function::from_cell(function) else { return Ok(Progress::Entailed) };
        if let (Some(x), Some(y)) = (self.value(x), self.value(y)) {
            let value = self.apply(function, &x, &y)?.ok_or(Failure::Inconsistent)?;
            self.fix(z, &value)?;
            return Ok(Progress::Entailed);
        }
        match function {
            Function::Times if x == y => self.narrow_power(x, Cell::count(2), z),
            Function::Times => self.narrow_product(x, y, z),
            Function::Power => self.narrow_power(x, y, z),
            Function::Quotient => self.narrow_quotient(x, y, z, false),
            Function::FloorQuotient => self.narrow_quotient(x, y, z, true),
            Function::Modulo => self.narrow_modulo(x, y, z),
            Function::Remainder => self.narrow_remainder(x, y, z),
            Function::Min => self.narrow_maximum(x, y, z, true),
            Function::Max => self.narrow_maximum(x, y, z, false),
            Function::Abs => self.narrow_magnitude(x, z),
            _ => Ok(Progress::Waiting),
        }
    }

    fn narrow_product(&mut self, x: Cell, y: Cell, z: Cell) -> Step<Progress> {
        for (known, open) in [(x, y), (y, x)] {
            if let Some(factor) = self.value(known) {
                let sum = Sum::of([(factor, open), (MINUS_ONE, z)], ZERO);
                self.post_linear(sum, Relation::Equal, TRUE)?;
                return Ok(Progress::Entailed);
            }
        }
        let (low, high) = product(&self.bounds(x), &self.bounds(y));
        self.within(z, &low, &high)?;
        let can_be_zero = self.contains(z, &ZERO);
        for (factor, other) in [(x, y), (y, x)] {
            if !can_be_zero {
                self.remove(factor, &ZERO)?;
            } else if self.contains(other, &ZERO) {
                continue;
            }
            let quotients = [false, true].map(|negated| {
                let (least, most) = self.positive_part(other, negated)?;
                let (low, high) = self.signed_bounds(z, negated);
                let first = low.div_ceil(&least).min(low.div_ceil(&most));
                Some((first, high.div_floor(&least).max(high.div_floor(&most))))
            });
            self.within_hull(factor, quotients)?;
        }
        Ok(Progress::Waiting)
    }

    /// The bounds of the positive values of `x`, or of `-x`.
    fn positive_part(&self, x: Cell, negated: bool) -> Option<Interval> {
        let (low, high) = self.signed_bounds(x, negated);
        (high > ZERO).then(|| (low.max(ONE), high))
    }

    fn within_hull(&mut self, x: Cell, parts: [Option<Interval>; 2]) -> Step {
        let parts = parts.into_iter().flatten().filter(|(low, high)| low <= high);
        let hull = parts.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (low, high) = hull.ok_or(Failure::Inconsistent)?;
        self.within(x, &low, &high)
    }

    /// A negative divisor is treated by negating both operands.
    fn narrow_quotient(&mut self, x: Cell, y: Cell, z: Cell, floors: bool) -> Step<Progress> {
        let divide = if floors { Int::div_floor } else { Int::div_truncate };
        let quotients = |(low, high): (&Int, &Int), (least, most): &Interval| {
            (divide(low, least).min(divide(low, most)), divide(high, least).max(divide(high, most)))
        };
        let dividends = |(low, high): (&Int, &Int), divisors: &Interval| {
            let times = |factor: Int| product(&(factor.clone(), factor), divisors);
            let starts_exactly = floors || *low > ZERO;
            let ends_exactly = !floors && *high < ZERO;
            (
                if starts_exactly { times(low.clone()).0 } else { times(low.previous()).0.next() },
                if ends_exactly { times(high.clone()).1 } else { times(high.next()).1.previous() },
            )
        };
        let leaves_only_x = self.is_fixed(y) && self.is_fixed(z);
        let (mut results, mut sources) = (Domain::default(), Domain::default());
        for negated in [false, true] {
            let Some(divisors) = self.positive_part(y, negated) else { continue };
            let signed = |domain: Domain| if negated { domain.negated() } else { domain };
            results =
                results.union(signed(self.domain(x)).map(|a, b| quotients((a, b), &divisors)));
            sources =
                sources.union(signed(self.domain(z).map(|a, b| dividends((a, b), &divisors))));
        }
        self.restrict(z, &results)?;
        self.restrict(x, &sources)?;
        let ((x_low, x_high), (z_low, z_high)) = (self.bounds(x), self.bounds(z));
        if x_low >= ZERO && z_low >= ZERO && (z_low > ZERO || self.bounds(y).0 > ZERO) {
            let most = if z_low > ZERO { x_high.div_floor(&z_low) } else { Int::Sup };
            self.within(y, &x_low.div_floor(&z_high.next()).next(), &most)?;
        }
        Ok(Progress::entailed_if(leaves_only_x))
    }

    fn narrow_modulo(&mut self, x: Cell, y: Cell, z: Cell) -> Step<Progress> {
        let (y_low, y_high) = self.bounds(y);
        self.within(z, &y_low.next().min(ZERO), &y_high.previous().max(ZERO))?;
        for negated in [false, true] {
            let (z_low, _) = self.signed_bounds(z, negated);
            if z_low > ZERO {
                self.signed_within(y, negated, &z_low.next(), &Int::Sup)?;
            }
            let divisors = self.signed_bounds(y, negated);
            if divisors.0 > ZERO {
                return self.narrow_residue(x, &divisors, z, negated);
            }
        }
        Ok(Progress::Waiting)
    }

    fn narrow_remainder(&mut self, x: Cell, y: Cell, z: Cell) -> Step<Progress> {
        let divisors = self.magnitude(y);
        let (largest, (x_low, x_high)) = (divisors.1.previous(), self.bounds(x));
        self.within(z, &x_low.min(ZERO).max(-&largest), &x_high.max(ZERO).min(largest))?;
        let (least, _) = self.magnitude(z);
        self.exclude(y, &-&least, &least)?;
        for negated in [false, true] {
            let (z_low, _) = self.signed_bounds(z, negated);
            if z_low > ZERO {
                self.signed_within(x, negated, &z_low, &Int::Sup)?;
            }
            if self.signed_bounds(x, negated).0 >= ZERO {
                return self.narrow_residue(x, &divisors, z, negated);
            }
        }
        Ok(Progress::Waiting)
    }

    /// `z = x mod m`, or `-z = -x mod m`, for some positive `m` among the divisors.
    fn narrow_residue(
        &mut self,
        x: Cell,
        divisors: &Interval,
        z: Cell,
        negated: bool,
    ) -> Step<Progress> {
        let ((x_low, x_high), (least, most)) = (self.signed_bounds(x, negated), divisors);
        if x_low >= ZERO && x_high < *least {
            self.alias(x, z)?;
            return Ok(Progress::Entailed);
        }
        let limit =
            if x_low >= ZERO { x_high.clone().min(most.previous()) } else { most.previous() };
        self.signed_within(z, negated, &ZERO, &limit)?;
        if least != most {
            return Ok(Progress::Waiting);
        }
        let period_start = |end: &Int| &end.div_floor(least) * least;
        let (first, last) = (period_start(&x_low), period_start(&x_high));
        if first == last {
            self.signed_within(z, negated, &(&x_low - &first), &(&x_high - &last))?;
        }
        // An end of `x` whose residue is ruled out moves in to the nearest one that is not.
        let (z_low, z_high) = self.signed_bounds(z, negated);
        let first = if x_low > &first + &z_high { &first + least } else { first };
        let last = if x_high < &last + &z_low { &last - least } else { last };
        self.signed_within(x, negated, &(&first + &z_low), &(&last + &z_high))?;
        Ok(Progress::Waiting)
    }

    /// `z = max(x, y)`; with everything negated, that is the minimum.
    fn narrow_maximum(&mut self, x: Cell, y: Cell, z: Cell, negated: bool) -> Step<Progress> {
        let (a, b) = (self.signed_bounds(x, negated), self.signed_bounds(y, negated));
        self.signed_within(z, negated, Ord::max(&a.0, &b.0), Ord::max(&a.1, &b.1))?;
        let (z_low, z_high) = self.signed_bounds(z, negated);
        for (lesser, (_, high), greater, (low, _)) in [(x, &a, y, &b), (y, &b, x, &a)] {
            self.signed_within(lesser, negated, &Int::Inf, &z_high)?;
            if x == y || high <= low || *high < z_low {
                self.alias(greater, z)?;
                return Ok(Progress::Entailed);
            }
        }
        Ok(Progress::Waiting)
    }

    fn narrow_magnitude(&mut self, x: Cell, z: Cell) -> Step<Progress> {
        let mirrored = |domain: Domain| domain.negated().union(domain);
        self.at_least(z, &ZERO)?;
        self.restrict(z, &mirrored(self.domain(x)))?;
        let is_known = self.is_fixed(z);
        self.restrict(x, &mirrored(self.domain(z)))?;
        Ok(Progress::entailed_if(is_known))
    }

    /// The bounds of `abs(x)`.
    pub(super) fn magnitude(&self, x: Cell) -> Interval {
        let domain = self.domain(x);
        let distances = domain.0.iter().map(|(low, high)| low.clone().max(-high).max(ZERO));
        let (low, high) = self.bounds(x);
        (distances.min().unwrap_or(ZERO), high.max(-&low))
    }
}

fn product((a, b): &Interval, (c, d): &Interval) -> Interval {
    let mut corners = [a * c, a * d, b * c, b * d];
    corners.sort_unstable();
    let [least, _, _, most] = corners;
    (least, most)
}
