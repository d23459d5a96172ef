//! The calls and answers of tabled predicates.
//!
//! Complete tables belong to the world, and forks share them. Unfinished ones belong to a task.

mod answers;
mod calls;
mod columns;
mod complete;
pub(crate) mod delays;
mod evaluation;
mod model;
mod reads;
mod residual;
mod slots;
mod unfinished;
mod variant;

pub(crate) use answers::{Answer, Template, Widths};
pub(crate) use complete::{CompleteTables, Table};
pub(crate) use evaluation::{Evaluation, Incomplete, Next};
pub(crate) use reads::EVERY_PREDICATE;
pub(crate) use residual::describe;
pub(crate) use unfinished::Unfinished;
pub(crate) use variant::load_pair;
