//! The one error type of the public interface.

use std::fmt;

use super::Term;
use crate::report::Diagnostic;

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Everything that can go wrong. The engine is usable after each of these.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text of a query does not parse.
    #[error("{0}")]
    Syntax(Diagnostic),
    /// A load had errors. These are all its diagnostics, warnings included, and the good clauses
    /// are loaded, unless it was to replace an earlier load.
    #[error("{}", lines(.0))]
    Load(Vec<Diagnostic>),
    /// A term was thrown and not caught. Exceeding the memory limit throws a `resource_error`.
    #[error("{}", uncaught(.0))]
    Exception(Term),
    /// A term does not fit the Rust type asked for, or is cyclic.
    #[error("{0}")]
    Convert(String),
    /// An answer is neither true nor false under the well-founded semantics. This is its text.
    /// [`Query::with_undefined`](super::Query::with_undefined) gives such answers instead.
    #[error("an answer is undefined, neither true nor false: {0}")]
    Undefined(String),
    /// The query has no variable of this name.
    #[error("the query has no variable named {0}")]
    UnknownVariable(String),
    /// A host predicate cannot be defined, for this reason.
    #[error("{0}")]
    Define(String),
    /// The query or load reached a limit.
    #[error("the {0} limit was exceeded")]
    Limit(Limit),
    /// An [`InterruptHandle`](super::InterruptHandle) or `abort/0` ended the query.
    #[error("the query was interrupted")]
    Interrupted,
    /// The program called `halt/0,1`, with this status.
    #[error("the program halted with status {0}")]
    Halt(i32),
    /// A host predicate panicked, with this message.
    #[error("a host predicate panicked: {0}")]
    HostPanic(String),
    /// A file could not be read, the output could not be written, or a saved state is damaged.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// A limit that no program can catch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Limit {
    /// Set by [`Builder::inference_limit`](super::Builder::inference_limit).
    Inferences,
    /// Set by [`Builder::time_limit`](super::Builder::time_limit).
    Time,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Limit::Inferences => "inference",
            Limit::Time => "time",
        })
    }
}

fn lines(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n")
}

/// The words, and then the term that `catch/3` would have to match.
fn uncaught(ball: &Term) -> String {
    match (ball.account(), ball.unpack("error")) {
        (Some(account), Some([formal, _])) => format!("{account}\n(thrown as {})", formal.brief()),
        (Some(account), None) => account.to_string(),
        (None, _) => format!("uncaught exception: {}", ball.brief()),
    }
}
