//! Relations between numbers, the parts of a number, and the random generator's state.

use std::hash::BuildHasher;
use std::num::FpCategory;

use dashu_int::IBig;

use crate::arith;
use crate::machine::{Builtin, Flow, Machine};
use crate::term::{Cell, Functor, Number, Result, Store, Tag, Terms, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "succ",
        &["?Natural", "?Next"],
        "Next is Natural + 1, and neither is negative.",
        succ,
    ),
    Builtin::det(
        "plus",
        &["?X", "?Y", "?Sum"],
        "Sum is the sum of the integers X and Y. Two of the three must be known.",
        plus,
    ),
    Builtin::det(
        "divmod",
        &["+Dividend", "+Divisor", "-Quotient", "-Remainder"],
        "Quotient is Dividend div Divisor, and Remainder is Dividend mod Divisor.",
        |m, a| two_results(m, a, arith::div_mod),
    ),
    Builtin::det(
        "nth_integer_root_and_remainder",
        &["+N", "+Integer", "-Root", "-Remainder"],
        "Integer is Root^N + Remainder, with Root as far from zero as it can be.",
        |m, a| two_results(m, a, arith::root_and_remainder),
    ),
    Builtin::det("rational", &["@Term"], "Term is an integer or a rational number.", |_, a| {
        Ok(a[0].is_integer() || a[0].is(Tag::Ratio))
    }),
    Builtin::det(
        "rational",
        &["@Term", "-Numerator", "-Denominator"],
        "Term is an integer or a rational number with these parts, in lowest terms.",
        rational_parts,
    ),
    Builtin::det(
        "float_class",
        &["+Float", "-Class"],
        "Class is nan, infinite, zero, subnormal or normal.",
        float_class,
    ),
    Builtin::det(
        "float_parts",
        &["+Float", "?Mantissa", "?Base", "?Exponent"],
        "Float is Mantissa * 2^Exponent, where the size of Mantissa is from 0.5 up to 1. Base is 2.",
        float_parts,
    ),
    Builtin::det(
        "bounded_number",
        &["?Low", "?High", "+Number"],
        "Low < Number < High. If both are unbound, they become the nearest integers or floats.",
        bounded_number,
    ),
    Builtin::control(
        "current_arithmetic_function",
        &["?Head"],
        "Head has the name and arity of a function that is/2 evaluates.",
        current_arithmetic_function,
    ),
    Builtin::det(
        "set_random",
        &["+Option"],
        "Sets the random generator: seed(Integer) for a repeatable sequence, seed(random) for a fresh one, or state(State) from random_property/1.",
        set_random,
    ),
    Builtin::det(
        "random_property",
        &["?Property"],
        "Property is state(State), the present state of the random generator.",
        random_property,
    ),
];

#[inline]
fn integer(store: &mut Store, term: Cell) -> Result<Number> {
    store.number(term).filter(|_| term.is_integer()).ok_or_else(|| store.expected("integer", term))
}

#[inline]
fn unify_number(m: &mut Machine, term: Cell, number: Number) -> bool {
    let number = m.new_number(number);
    m.unify(term, number)
}

fn succ(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (given, other, step) = if a[0].is_var() { (a[1], a[0], -1) } else { (a[0], a[1], 1) };
    if m.expect_natural(given)? == 0 && step < 0 {
        return Ok(false);
    }
    let result = match given.as_small() {
        Some(value) => Number::Int(value + step),
        None => integer(m, given).and_then(|value| arith::add(m, value, Number::Int(step)))?,
    };
    Ok(unify_number(m, other, result))
}

fn plus(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (unknown, result) =
        match (m.var_or(a[0], integer)?, m.var_or(a[1], integer)?, m.var_or(a[2], integer)?) {
            (Some(x), Some(y), _) => (a[2], arith::add(m, x, y)?),
            (Some(x), None, Some(sum)) => (a[1], arith::subtract(m, sum, x)?),
            (None, Some(y), Some(sum)) => (a[0], arith::subtract(m, sum, y)?),
            _ => return Err(m.instantiation_error()),
        };
    Ok(unify_number(m, unknown, result))
}

fn two_results(
    m: &mut Machine,
    a: &[Cell],
    function: fn(&mut Store, Number, Number) -> Result<[Number; 2]>,
) -> Result<bool> {
    let (x, y) = (integer(m, a[0])?, integer(m, a[1])?);
    let [first, second] = function(m, x, y)?;
    Ok(unify_number(m, a[2], first) && unify_number(m, a[3], second))
}

fn rational_parts(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some(Number::Ratio(ratio)) = m.number(a[0]) else {
        return Ok(a[0].is_integer() && m.unify(a[1], a[0]) && m.unify(a[2], Cell::count(1)));
    };
    let (numerator, denominator) = ratio.into_parts();
    Ok(unify_number(m, a[1], numerator.into())
        && unify_number(m, a[2], IBig::from(denominator).into()))
}

fn float(m: &mut Machine, term: Cell) -> Result<f64> {
    if term.is(Tag::Float) { Ok(m.float_value(term)) } else { Err(m.expected("float", term)) }
}

fn float_class(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let class = match float(m, a[0])?.classify() {
        FpCategory::Nan => "nan",
        FpCategory::Infinite => "infinite",
        FpCategory::Zero => "zero",
        FpCategory::Subnormal => "subnormal",
        FpCategory::Normal => "normal",
    };
    let class = m.atom(class);
    Ok(m.unify(a[1], class))
}

fn float_parts(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (mantissa, exponent) = libm::frexp(float(m, a[0])?);
    Ok(unify_number(m, a[1], Number::Float(mantissa))
        && m.unify(a[2], Cell::count(2))
        && m.unify(a[3], Cell::small(exponent.into())))
}

fn bounded_number(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let number = m.expect_number(a[2])?;
    if !a[0].is_var() || !a[1].is_var() {
        let (low, high) = (m.expect_number(a[0])?, m.expect_number(a[1])?);
        let below = |x: &Number, y: &Number| x.compare(y).is_some_and(|order| order.is_lt());
        return Ok(below(&low, &number) && below(&number, &high));
    }
    let (low, high) = if a[2].is_integer() {
        (arith::add(m, number.clone(), Number::Int(-1))?, arith::add(m, number, Number::Int(1))?)
    } else {
        let value = arith::to_float(m, &number)?;
        if !value.is_finite() {
            return Ok(false);
        }
        (Number::Float(value.next_down()), Number::Float(value.next_up()))
    };
    Ok(unify_number(m, a[0], low) && unify_number(m, a[1], high))
}

fn current_arithmetic_function(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let head = m.strip_module(a[0], known::USER).0;
    if let Some(functor) = m.var_or(head, Store::expect_callable)? {
        return Ok(arith::EVALUABLES.contains(&(m.name(functor.name()), functor.arity())).into());
    }
    let mut heads = Vec::new();
    for &(name, arity) in arith::EVALUABLES {
        let name = m.atoms.intern(name);
        heads.push(if arity == 0 { name.cell() } else { m.skeleton(Functor::new(name, arity)) });
    }
    Ok(Flow::any_of(m, head, &heads))
}

fn set_random(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let Some(option) = m.functor(a[0]).filter(|functor| functor.arity() == 1) else {
        return Err(m.expected("random_option", a[0]));
    };
    let value = m.arg(a[0], 0);
    let seed = match (m.name(option.name()), m.number(value)) {
        ("seed" | "state", Some(Number::Int(seed))) => seed as u64,
        ("seed", Some(Number::Big(seed))) => {
            foldhash::quality::FixedState::default().hash_one(seed)
        }
        ("seed", _) if m.atom_or_string(value) == Some("random") => fastrand::u64(..),
        ("seed", _) => return Err(m.expected("seed", value)),
        ("state", _) => return Err(m.expected("state", value)),
        _ => return Err(m.domain_error("random_option", a[0])),
    };
    m.is_seeded = m.atom_or_string(value) != Some("random");
    m.random.seed(seed);
    Ok(true)
}

fn random_property(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let seed = m.random.get_seed() as i64;
    let state = m.int(seed);
    let property = m.compound("state", &[state]);
    Ok(m.unify(a[0], property))
}
