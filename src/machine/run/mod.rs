//! The instructions, and the unchecked access to registers, frames and the heap that they need.

mod access;
mod arithmetic;
mod instructions;
mod matching;
mod native;
mod step;

pub(super) use access::{FRAME_HEADER, slot_index};
pub(super) use matching::Cursor;
pub(crate) use native::{Exit, Launch, Native, NativeMode, RETRY_MARK, set_launch};
pub(super) use step::Step;
