//! The instructions, and the unchecked access to registers, frames and the heap that they need.

mod access;
mod arithmetic;
mod instructions;
mod matching;
mod step;

pub(super) use access::slot_index;
pub(super) use matching::Cursor;
pub(super) use step::Step;
