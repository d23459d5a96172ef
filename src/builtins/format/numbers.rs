//! Numbers as `format/2` writes them. Digits are exact: a float's are those of its binary value.

use std::fmt::Write;

use dashu_base::{Abs, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::term::Number;

/// A float's digits are all zeros from here on.
const MOST_FLOAT_DIGITS: usize = 1100;
/// Keeps the one long division that a rational needs to a moment.
pub(super) const MOST_RATIO_DIGITS: usize = 1_000_000;

pub(super) fn push_integer(text: &mut String, integer: i64) {
    // Writing to a `String` cannot fail.
    let _ = write!(text, "{integer}");
}

pub(super) fn in_radix(integer: &IBig, radix: u8, upper_case: bool) -> String {
    let digits = integer.in_radix(radix);
    if upper_case { format!("{digits:#}") } else { digits.to_string() }
}

/// Puts a point before the last `decimals` digits, and perhaps a mark between groups before it.
pub(super) fn decimal(integer: &IBig, decimals: usize, groups: Option<(char, usize)>) -> String {
    pointed(integer.sign() == Sign::Negative, &integer.unsigned_abs().to_string(), decimals, groups)
}

fn pointed(negative: bool, digits: &str, decimals: usize, groups: Option<(char, usize)>) -> String {
    let digits = "0".repeat((decimals + 1).saturating_sub(digits.len())) + digits;
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    let mut text = String::from(if negative { "-" } else { "" });
    for (index, digit) in whole.chars().enumerate() {
        let boundary = |&(_, size): &(char, usize)| (whole.len() - index).is_multiple_of(size);
        text.extend(groups.filter(|group| index > 0 && boundary(group)).map(|group| group.0));
        text.push(digit);
    }
    if decimals > 0 {
        text.push('.');
    }
    text + fraction
}

/// `~Nf`.
pub(super) fn fixed(number: &Number, decimals: usize) -> String {
    let with_zeros = |text: String, shown: usize| {
        text + if shown == 0 && decimals > 0 { "." } else { "" } + &"0".repeat(decimals - shown)
    };
    match number {
        Number::Int(integer) => with_zeros(integer.to_string(), 0),
        Number::Big(integer) => with_zeros(integer.to_string(), 0),
        Number::Float(float) => {
            let shown = decimals.min(MOST_FLOAT_DIGITS);
            with_zeros(format!("{float:.shown$}"), shown)
        }
        Number::Ratio(ratio) => {
            let digits = scaled(&ratio.clone().abs(), decimals as isize).round().to_string();
            pointed(ratio.sign() == Sign::Negative, &digits, decimals, None)
        }
    }
}

fn scaled(ratio: &RBig, power_of_ten: isize) -> RBig {
    let scale = UBig::from(10u8).pow(power_of_ten.unsigned_abs());
    if power_of_ten < 0 { ratio / scale } else { ratio * scale }
}

/// A finite number rounded to one digit and `decimals` more: that, and its power of ten.
fn scientific(number: &Number, decimals: usize) -> (String, isize) {
    let shown = decimals.min(MOST_FLOAT_DIGITS);
    let text = match number {
        Number::Int(integer) => format!("{integer:.shown$e}"),
        Number::Float(float) => format!("{float:.shown$e}"),
        _ => return exact_scientific(&number.to_ratio().unwrap_or_default(), decimals),
    };
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    (mantissa.to_owned() + &"0".repeat(decimals - shown), exponent.parse().unwrap_or_default())
}

fn exact_scientific(ratio: &RBig, decimals: usize) -> (String, isize) {
    let magnitude = ratio.clone().abs();
    let length = magnitude.numerator().to_string().len();
    let shown = if ratio.denominator().is_one() { decimals.min(length) } else { decimals };
    // The lengths give the exponent or one more, and rounding up may add one.
    let mut exponent = length as isize - magnitude.denominator().to_string().len() as isize - 1;
    loop {
        let digits = scaled(&magnitude, shown as isize - exponent).round().to_string();
        if digits.len() <= shown + 1 {
            let mantissa = pointed(ratio.sign() == Sign::Negative, &digits, shown, None);
            return (mantissa + &"0".repeat(decimals - shown), exponent);
        }
        exponent += 1;
    }
}

/// `~Ne`, as C's `%e`.
pub(super) fn exponential(number: &Number, decimals: usize) -> String {
    let (mantissa, exponent) = scientific(number, decimals);
    format!("{mantissa}e{exponent:+03}")
}

/// `~Ng`, as C's `%g`.
pub(super) fn general(number: &Number, significant: usize) -> String {
    fn trimmed(text: &str) -> &str {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
    }
    let decimals = significant.saturating_sub(1);
    let (mantissa, exponent) = scientific(number, decimals);
    match decimals.checked_add_signed(-exponent) {
        Some(decimals) if exponent >= -4 => trimmed(&fixed(number, decimals)).into(),
        _ => format!("{}e{exponent:+03}", trimmed(&mantissa)),
    }
}
