//! Errors and warnings: their places, their words, and where they go.
//!
//! The loader tells this folder the current place; it never asks.

mod backtrace;
mod describe;
mod diagnostic;
mod messages;
mod show;
pub(crate) mod suggest;

pub(crate) use describe::{describe, words};
pub use diagnostic::Diagnostic;
pub(crate) use diagnostic::{MARGIN, Passage, Place, Severity, shortened, tail};
pub(crate) use messages::{
    BUILTINS, Messages, Progress, is_hooked, message_topic, report, report_here, report_or_halt,
    show_progress,
};
pub(crate) use show::{ball_of, show, show_predicate};
