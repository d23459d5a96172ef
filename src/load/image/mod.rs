//! Saved states: the dynamic predicates as bytes. `docs/saved-states.md` defines the format.
//!
//! A state holds names and terms, never code, addresses or the numbers of built-ins. What a version
//! means must not change: later releases read it.

mod format;
mod read;
mod write;

pub(crate) use format::SIGNATURE;
pub(crate) use read::{Refusal, read};
pub(crate) use write::write;
