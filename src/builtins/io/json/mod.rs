//! The primitives of library(json). Both keep their stacks outside the native one, so only the
//! memory limit bounds the depth of a value.

mod options;
mod read;
mod tokens;
mod write;

use crate::machine::Builtin;

pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::det("$json_read", &["+Stream", "-Term", "+Form", "+Options"], "", read::read),
    Builtin::det("$json_write", &["+Stream", "+Term", "+Form", "+Options"], "", write::write),
];
