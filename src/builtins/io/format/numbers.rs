//! Numbers as `format/2` writes them. Digits are exact: a float's are those of its binary value.

use dashu_base::{BitTest, Sign, UnsignedAbs};
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use crate::term::{Number, Result, Store, big};

/// A float's digits are all zeros from here on.
const MOST_FLOAT_DIGITS: usize = 1100;
pub(super) const MOST_RATIO_DIGITS: usize = 1_000_000;

pub(super) fn push_integer(text: &mut String, integer: i64) {
    text.push_str(itoa::Buffer::new().format(integer));
}

pub(super) fn in_radix(
    store: &Store,
    integer: &IBig,
    radix: u8,
    upper_case: bool,
) -> Result<String> {
    let mut text = String::from(if integer.sign() == Sign::Negative { "-" } else { "" });
    big::push_digits(store, &integer.unsigned_abs(), radix, &mut text)?;
    if upper_case {
        text.make_ascii_uppercase();
    }
    Ok(text)
}

fn digits(store: &Store, natural: &UBig) -> Result<String> {
    let mut text = String::new();
    big::push_digits(store, natural, 10, &mut text).map(|()| text)
}

/// Puts a point before the last `decimals` digits, and perhaps a mark between groups before it.
pub(super) fn decimal(
    store: &Store,
    integer: &IBig,
    decimals: usize,
    groups: Option<(char, usize)>,
) -> Result<String> {
    let digits = digits(store, &integer.unsigned_abs())?;
    store.ensure_room(4 * digits.len())?;
    Ok(pointed(integer.sign() == Sign::Negative, &digits, decimals, groups))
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
pub(super) fn fixed(store: &Store, number: &Number, decimals: usize) -> Result<String> {
    let with_zeros = |text: String, shown: usize| {
        text + if shown == 0 && decimals > 0 { "." } else { "" } + &"0".repeat(decimals - shown)
    };
    Ok(match number {
        Number::Int(integer) => with_zeros(integer.to_string(), 0),
        Number::Big(integer) => with_zeros(in_radix(store, integer, 10, false)?, 0),
        Number::Float(float) => {
            let shown = decimals.min(MOST_FLOAT_DIGITS);
            with_zeros(format!("{float:.shown$}"), shown)
        }
        Number::Ratio(ratio) => {
            let digits = scaled_digits(store, ratio, decimals as isize)?;
            pointed(ratio.sign() == Sign::Negative, &digits, decimals, None)
        }
    })
}

/// The digits of the magnitude times a power of ten, with a half rounded up.
fn scaled_digits(store: &Store, ratio: &RBig, power_of_ten: isize) -> Result<String> {
    store.ensure_room(4 * power_of_ten.unsigned_abs())?;
    let scale = big::power(store, &UBig::from(10u8), power_of_ten.unsigned_abs())?;
    let (mut top, mut bottom) = (ratio.numerator().unsigned_abs(), ratio.denominator().clone());
    let scaled = if power_of_ten < 0 { &mut bottom } else { &mut top };
    *scaled = big::product(store, scaled, &scale)?;
    let (quotient, rest) = big::div_rem(store, top, &bottom)?;
    digits(store, &(quotient + u8::from(rest << 1 >= bottom)))
}

/// A finite number rounded to one digit and `decimals` more: that, and its power of ten.
fn scientific(store: &Store, number: &Number, decimals: usize) -> Result<(String, isize)> {
    let shown = decimals.min(MOST_FLOAT_DIGITS);
    let text = match number {
        Number::Int(integer) => format!("{integer:.shown$e}"),
        Number::Float(float) => format!("{float:.shown$e}"),
        _ => return exact_scientific(store, &number.to_ratio().unwrap_or_default(), decimals),
    };
    let (mantissa, exponent) = text.split_once('e').unwrap_or_default();
    Ok((mantissa.to_owned() + &"0".repeat(decimals - shown), exponent.parse().unwrap_or_default()))
}

fn exact_scientific(store: &Store, ratio: &RBig, decimals: usize) -> Result<(String, isize)> {
    let [top, bottom] = [ratio.numerator().bit_len(), ratio.denominator().bit_len()];
    let shown = if ratio.denominator().is_one() { decimals.min(top) } else { decimals };
    // The lengths in bits give the exponent or a little less, and rounding up may add one.
    let least_bits = top as f64 - bottom as f64 - 2.0;
    let mut exponent = (least_bits * std::f64::consts::LOG10_2).floor() as isize;
    loop {
        let digits = scaled_digits(store, ratio, shown as isize - exponent)?;
        if digits.len() <= shown + 1 {
            let mantissa = pointed(ratio.sign() == Sign::Negative, &digits, shown, None);
            return Ok((mantissa + &"0".repeat(decimals - shown), exponent));
        }
        exponent += 1;
    }
}

/// `~Ne`, as C's `%e`.
pub(super) fn exponential(store: &Store, number: &Number, decimals: usize) -> Result<String> {
    let (mantissa, exponent) = scientific(store, number, decimals)?;
    Ok(format!("{mantissa}e{exponent:+03}"))
}

/// `~Ng`, as C's `%g`.
pub(super) fn general(store: &Store, number: &Number, significant: usize) -> Result<String> {
    fn trimmed(text: &str) -> &str {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
    }
    let decimals = significant.saturating_sub(1);
    let (mantissa, exponent) = scientific(store, number, decimals)?;
    Ok(match decimals.checked_add_signed(-exponent) {
        Some(decimals) if exponent >= -4 => trimmed(&fixed(store, number, decimals)?).into(),
        _ => format!("{}e{exponent:+03}", trimmed(&mantissa)),
    })
}
