//! Conversions between floats and exact numbers, and directed rounding.

use std::cmp::Ordering;
use std::f64::consts;

use dashu_int::IBig;
use dashu_ratio::RBig;

use super::basic::wrong_type;
use super::float;
use crate::term::Number::{Big, Float, Int, Ratio};
use crate::term::{Cell, Number, Result, Store, Terms};

/// The standard defines the rounding functions on floats only (ISO 9.1.1).
fn operand(store: &mut Store, x: Number) -> Result<Number> {
    let is_refused = store.flags.iso && matches!(x, Int(_) | Big(_));
    if is_refused { Err(wrong_type(store, "float", x)) } else { Ok(x) }
}

/// Infinities and NaN stay as they are.
#[inline]
fn whole(x: Number, of_float: fn(f64) -> f64, of_ratio: fn(&RBig) -> IBig) -> Number {
    const I64_RANGE: std::ops::Range<f64> = i64::MIN as f64..-(i64::MIN as f64);
    match x {
        Float(value) => match of_float(value) {
            rounded if I64_RANGE.contains(&rounded) => Int(rounded as i64),
            _ => x.to_ratio().map_or(x, Number::from),
        },
        Ratio(value) => of_ratio(&value).into(),
        _ => x,
    }
}

pub(super) fn integer(_: &mut Store, x: Number) -> Result<Number> {
    Ok(whole(x, f64::round, RBig::round))
}

/// Halves go away from zero, but in ISO mode they go up (ISO 9.1.6.1).
pub(super) fn round(store: &mut Store, x: Number) -> Result<Number> {
    let half_up = |x: f64| if x - x.floor() == 0.5 { x.ceil() } else { x.round() };
    let of_float = if store.flags.iso { half_up } else { f64::round };
    Ok(whole(operand(store, x)?, of_float, RBig::round))
}

pub(super) fn truncate(store: &mut Store, x: Number) -> Result<Number> {
    Ok(whole(operand(store, x)?, f64::trunc, RBig::trunc))
}

pub(super) fn floor(store: &mut Store, x: Number) -> Result<Number> {
    Ok(whole(operand(store, x)?, f64::floor, RBig::floor))
}

pub(super) fn ceiling(store: &mut Store, x: Number) -> Result<Number> {
    Ok(whole(operand(store, x)?, f64::ceil, RBig::ceil))
}

pub(super) fn integer_part(store: &mut Store, x: Number) -> Result<Number> {
    match x {
        Float(value) => float::checked(store, value.trunc()),
        _ => truncate(store, x),
    }
}

pub(super) fn fractional_part(store: &mut Store, x: Number) -> Result<Number> {
    match operand(store, x)? {
        Float(value) => float::checked(store, libm::modf(value).0),
        Ratio(value) => Ok(value.fract().into()),
        _ => Ok(Int(0)),
    }
}

fn exact_value(store: &mut Store, value: f64) -> Result<RBig> {
    let cause = if value.is_nan() { "undefined" } else { "rational_overflow" };
    RBig::try_from(value).map_err(|_| store.evaluation_error(cause))
}

pub(super) fn rational(store: &mut Store, x: Number) -> Result<Number> {
    if let Float(value) = x { Ok(exact_value(store, value)?.into()) } else { Ok(x) }
}

/// The first convergent of the continued fraction that rounds to the same float.
pub(super) fn rationalize(store: &mut Store, x: Number) -> Result<Number> {
    let Float(value) = x else { return Ok(x) };
    let mut rest = exact_value(store, value)?;
    let (mut before, mut last) = ((IBig::ZERO, IBig::ONE), (IBig::ONE, IBig::ZERO));
    loop {
        let (term, fraction) = rest.split_at_point();
        let next = (&term * &last.0 + before.0, &term * &last.1 + before.1);
        let convergent = RBig::from_parts_signed(next.0.clone(), next.1.clone());
        if fraction.is_zero() || convergent.to_f64().value() == value {
            return Ok(convergent.into());
        }
        (before, last, rest) = (last, next, RBig::ONE / fraction);
    }
}

/// How `roundtoward/2` rounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Nearest,
    Positive,
    Negative,
    Zero,
}

impl Direction {
    pub(super) fn named(store: &mut Store, name: Cell) -> Result<Direction> {
        let atom = store.expect_atom(name)?;
        match store.name(atom) {
            "to_nearest" => Ok(Direction::Nearest),
            "to_positive" => Ok(Direction::Positive),
            "to_negative" => Ok(Direction::Negative),
            "to_zero" => Ok(Direction::Zero),
            _ => Err(store.domain_error("round", name)),
        }
    }

    /// The floats nearest to pi and e both lie below them.
    pub(super) fn adjust_constant(self, constant: Number) -> Number {
        match constant {
            Float(value @ (consts::PI | consts::E)) => self.step(value, Ordering::Greater),
            _ => constant,
        }
    }

    /// Corrects the `nearest` result of `term`, if its exact result can be known.
    pub(super) fn adjust(
        self,
        store: &Store,
        term: Cell,
        args: &[Number],
        nearest: Number,
    ) -> Number {
        let (&Float(value), Some(rounded)) = (&nearest, nearest.to_ratio()) else { return nearest };
        let args: Option<Vec<RBig>> = args.iter().map(Number::to_ratio).collect();
        let name = store.functor(term).map_or("", |functor| store.name(functor.name()));
        let exact_side = match (name, args.as_deref().unwrap_or_default()) {
            ("+", [x, y]) => (x + y).cmp(&rounded),
            ("-", [x, y]) => (x - y).cmp(&rounded),
            ("*", [x, y]) => (x * y).cmp(&rounded),
            ("/", [x, y]) => (x / y).cmp(&rounded),
            ("float", [x]) => x.cmp(&rounded),
            ("sqrt", [x]) => x.cmp(&rounded.sqr()),
            _ => Ordering::Equal,
        };
        self.step(value, exact_side)
    }

    fn step(self, nearest: f64, exact_side: Ordering) -> Number {
        Float(match (self, exact_side) {
            (Direction::Positive, Ordering::Greater) => nearest.next_up(),
            (Direction::Negative, Ordering::Less) => nearest.next_down(),
            (Direction::Zero, Ordering::Greater) if nearest < 0.0 => nearest.next_up(),
            (Direction::Zero, Ordering::Less) if nearest > 0.0 => nearest.next_down(),
            _ => nearest,
        })
    }
}
