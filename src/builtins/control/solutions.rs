//! Generating and collecting solutions.

use crate::compile::Primitive;
use crate::machine::{Builtin, Flow, Machine};
use crate::term::{Cell, Result};

#[rustfmt::skip]
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::inline("findall", &["?Template", ":Goal", "?List"],
        "List holds a copy of Template for each solution of Goal.", Primitive::Findall).iso(),
    Builtin::inline("findall", &["?Template", ":Goal", "?List", "?Tail"],
        "As findall/3, with List ending in Tail.", Primitive::Findall),
    Builtin::det("$bag_open", &["?List"], "Starts collecting solutions.", open_bag),
    Builtin::det("$bag_add", &["?Solution"], "Collects a copy of Solution.", |m, a| m.add_to_bag(a[0]).map(|()| true)),
    Builtin::det("$bag_close", &["?List", "?Tail"], "Gives the collected solutions.", close_bag),
    Builtin::control("between", &["+Low", "+High", "?Value"],
        "Value is each integer from Low to High in turn. High may be inf or infinite.", between),
];

fn open_bag(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if m.flags.iso {
        m.expect_partial_list(a[0])?;
    }
    m.open_bag();
    Ok(true)
}

fn close_bag(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let list = m.close_bag(a[1])?;
    Ok(m.unify(a[0], list))
}

fn between(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let (low, high, value) = (a[0], a[1], a[2]);
    m.expect_int(low)?;
    let is_endless = high.as_atom().is_some_and(|it| matches!(m.name(it), "inf" | "infinite"));
    let last = if is_endless { i64::MAX } else { m.expect_int(high)? };
    let up_to_high = |m: &Machine, it: Cell| is_endless || m.compare(it, high).is_le();
    if !value.is_var() {
        m.expect_int(value)?;
        return Ok((m.compare(low, value).is_le() && up_to_high(m, value)).into());
    }
    Ok(match low.as_small() {
        _ if !up_to_high(m, low) => Flow::Fail,
        // No run lasts long enough to count from here past the small integers.
        Some(first) if high.as_small().is_some() || first < Cell::MAX_INT / 2 => {
            m.count_up(first, last.min(Cell::MAX_INT), value)
        }
        _ => Flow::Call(m.compound("$between_big", a)),
    })
}
