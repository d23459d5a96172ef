//! Text as bytes, without a stream.

use crate::builtins::args::TextKind;
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Result};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "string_bytes",
        &["?String", "?Bytes", "+Encoding"],
        "Bytes is String in Encoding, which is any that open/4 takes.",
        string_bytes,
    ),
    Builtin::det("$is_encoding", &["@Name"], "Name is that of an encoding.", |m, a| {
        Ok(a[0].as_atom().is_some_and(|name| m.encoding_named(m.name(name)).is_some()))
    }),
];

fn string_bytes(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (encoding, mut bytes) = (m.expect_encoding(a[2])?, Vec::new());
    if a[0].is_var() {
        for item in m.expect_list(a[1])? {
            let byte = item.as_small().and_then(|it| u8::try_from(it).ok());
            bytes.push(byte.ok_or_else(|| m.expected("byte", item))?);
        }
        let Some(text) = encoding.decode(&bytes) else { return Ok(false) };
        return m.unify_text(a[0], TextKind::String, &text);
    }
    let text = m.text(a[0])?;
    m.ensure_cells(2 * text.len())?;
    if let Err(error) = encoding.encode(&text, &mut bytes) {
        let formal = m.representation_error("encoding");
        return Err(m.explained(formal, &error.to_string()));
    }
    m.ensure_cells(2 * bytes.len())?;
    let list = m.list_with_tail(bytes.iter().map(|&it| Cell::small(it.into())), Cell::NIL);
    Ok(m.unify(a[1], list))
}
