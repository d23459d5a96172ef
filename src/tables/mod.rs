//! The calls and answers of tabled predicates.
//!
//! Complete tables belong to the world, and forks share them. Unfinished ones belong to a task.

mod answers;
mod complete;
mod evaluation;
mod unfinished;
mod variant;

pub(crate) use answers::{Answer, Template, Widths};
pub(crate) use complete::{CompleteTables, Table};
pub(crate) use evaluation::{Evaluation, Incomplete, Next};
pub(crate) use unfinished::Unfinished;
