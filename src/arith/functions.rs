//! The table of evaluable functors.

use crate::os::clock;
use std::f64::consts;

use super::float::{self, apply, apply2};
use super::{basic, integer, power, random, rounding};
use crate::term::Number::{Float, Int};
use crate::term::{Cell, Number, Result, Store};

pub(crate) type Unary = fn(&mut Store, Number) -> Result<Number>;
pub(crate) type Binary = fn(&mut Store, Number, Number) -> Result<Number>;

#[derive(Clone, Copy)]
pub(super) enum Function {
    Nullary(fn(&mut Store) -> Number),
    Unary(Unary),
    Binary(Binary),
    Ternary(fn(&mut Store, Number, Number, Number) -> Result<Number>),
    /// `roundtoward/2`, whose second argument is not an expression.
    RoundToward,
}

macro_rules! evaluables {
    ($($arity:literal { $($($name:literal)|+ => $function:expr,)* })*) => {
        /// The name and arity of every evaluable functor.
        pub(crate) const EVALUABLES: &[(&str, usize)] = &[$($($(($name, $arity),)+)*)*];

        #[inline]
        pub(super) fn find(name: &str, arity: usize) -> Option<Function> {
            use Function::{Binary, Nullary, RoundToward, Ternary, Unary};
            match arity {
                $($arity => match name {
                    $($($name)|+ => Some($function),)*
                    _ => None,
                },)*
                _ => None,
            }
        }
    };
}

evaluables! {
    0 {
        "pi" => Nullary(|_| Float(consts::PI)),
        "e" => Nullary(|_| Float(consts::E)),
        "inf" => Nullary(|_| Float(f64::INFINITY)),
        "nan" => Nullary(|_| Float(f64::NAN)),
        "epsilon" => Nullary(|_| Float(f64::EPSILON)),
        "max_integer" => Nullary(|_| Int(i64::MAX)),
        "min_integer" => Nullary(|_| Int(i64::MIN)),
        "max_tagged_integer" => Nullary(|_| Int(Cell::MAX_INT)),
        "min_tagged_integer" => Nullary(|_| Int(Cell::MIN_INT)),
        "random_float" => Nullary(random::fraction),
        "cputime" => Nullary(|_| cpu_seconds()),
        "realtime" => Nullary(|_| epoch_seconds()),
    }
    1 {
        "-" => Unary(basic::negate),
        "+" | "eval" => Unary(|_, x| Ok(x)),
        "abs" => Unary(basic::abs),
        "sign" => Unary(basic::sign),
        "succ" => Unary(|s, x| integer::sum(s, x, Int(1))),
        "\\" => Unary(integer::complement),
        "msb" => Unary(integer::highest_bit),
        "lsb" => Unary(integer::lowest_bit),
        "popcount" => Unary(integer::bits_set),
        "random" => Unary(random::below),
        "float" => Unary(|s, x| apply(s, x, |x| x)),
        "integer" => Unary(rounding::integer),
        "round" => Unary(rounding::round),
        "truncate" | "trunc" => Unary(rounding::truncate),
        "floor" => Unary(rounding::floor),
        "ceiling" | "ceil" => Unary(rounding::ceiling),
        "float_integer_part" => Unary(rounding::integer_part),
        "float_fractional_part" => Unary(rounding::fractional_part),
        "rational" => Unary(rounding::rational),
        "rationalize" => Unary(rounding::rationalize),
        "numerator" => Unary(basic::numerator),
        "denominator" => Unary(basic::denominator),
        "sqrt" => Unary(|s, x| apply(s, x, f64::sqrt)),
        "exp" => Unary(|s, x| apply(s, x, f64::exp)),
        "log" => Unary(|s, x| float::logarithm(s, x, f64::ln)),
        "log2" => Unary(|s, x| float::logarithm(s, x, f64::log2)),
        "log10" => Unary(|s, x| float::logarithm(s, x, f64::log10)),
        "sin" => Unary(|s, x| apply(s, x, f64::sin)),
        "cos" => Unary(|s, x| apply(s, x, f64::cos)),
        "tan" => Unary(|s, x| apply(s, x, f64::tan)),
        "cot" => Unary(|s, x| apply(s, x, |x| if x == 0.0 { f64::NAN } else { 1.0 / x.tan() })),
        "asin" => Unary(|s, x| apply(s, x, f64::asin)),
        "acos" => Unary(|s, x| apply(s, x, f64::acos)),
        "atan" => Unary(|s, x| apply(s, x, f64::atan)),
        "acot" => Unary(|s, x| apply(s, x, |x| x.recip().atan())),
        "sinh" => Unary(|s, x| apply(s, x, f64::sinh)),
        "cosh" => Unary(|s, x| apply(s, x, f64::cosh)),
        "tanh" => Unary(|s, x| apply(s, x, f64::tanh)),
        "asinh" => Unary(|s, x| apply(s, x, libm::asinh)),
        "acosh" => Unary(|s, x| apply(s, x, libm::acosh)),
        "atanh" => Unary(|s, x| apply(s, x, libm::atanh)),
        "acoth" => Unary(|s, x| apply(s, x, |x| libm::atanh(x.recip()))),
        "erf" => Unary(|s, x| apply(s, x, libm::erf)),
        "erfc" => Unary(|s, x| apply(s, x, libm::erfc)),
        "lgamma" => Unary(|s, x| apply(s, x, libm::lgamma)),
    }
    2 {
        "+" => Binary(basic::add),
        "-" => Binary(basic::subtract),
        "*" => Binary(basic::multiply),
        "/" => Binary(basic::divide),
        "//" => Binary(integer::truncating_divide),
        "mod" => Binary(integer::modulo),
        "rem" => Binary(integer::remainder),
        "div" => Binary(integer::floor_divide),
        "rdiv" => Binary(basic::divide_exactly),
        "plus" => Binary(integer::sum),
        "min" => Binary(basic::min),
        "max" => Binary(basic::max),
        "minr" => Binary(basic::exact_min),
        "maxr" => Binary(basic::exact_max),
        "cmpr" => Binary(basic::exact_order),
        "copysign" => Binary(basic::copy_sign),
        "**" => Binary(power::star_star),
        "^" => Binary(power::caret),
        "<<" => Binary(integer::shift_left),
        ">>" => Binary(integer::shift_right),
        "/\\" => Binary(integer::and),
        "\\/" => Binary(integer::or),
        "xor" => Binary(integer::xor),
        "getbit" => Binary(integer::bit),
        "gcd" => Binary(integer::gcd),
        "lcm" => Binary(integer::lcm),
        "atan2" | "atan" => Binary(float::atan2),
        "log" => Binary(float::logarithm_to_base),
        "nexttoward" => Binary(|s, x, y| apply2(s, x, y, libm::nextafter)),
        "roundtoward" => RoundToward,
    }
    3 {
        "powm" => Ternary(power::modular),
    }
}

pub(crate) fn unary(name: &str) -> Option<Unary> {
    if let Function::Unary(function) = find(name, 1)? { Some(function) } else { None }
}

pub(crate) fn binary(name: &str) -> Option<Binary> {
    if let Function::Binary(function) = find(name, 2)? { Some(function) } else { None }
}

fn cpu_seconds() -> Number {
    Float(clock::thread_time().as_secs_f64())
}

fn epoch_seconds() -> Number {
    Int(clock::now().as_second())
}
