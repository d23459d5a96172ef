//! The primitives under `library(rules)`.

mod defining;
mod running;

pub(super) use defining::BUILTINS as DEFINING;
pub(super) use running::BUILTINS as RUNNING;
