//! The public types: engines, queries, owned terms and host predicates.
//!
//! No cell, atom index or big number of the layers below appears in a public signature.

mod answer;
mod argument;
#[cfg(test)]
mod argument_tests;
mod assembly;
pub(crate) mod bindings;
mod builder;
mod context;
mod convert;
mod dict;
mod engine;
mod error;
mod exact;
#[cfg(test)]
mod fork_tests;
mod goal;
#[cfg(test)]
mod grant_tests;
mod guard;
mod host;
mod identity;
mod nest;
mod object;
mod order;
mod parses;
mod print;
pub(crate) mod prompt;
mod query;
mod rows;
mod runner;
#[cfg(feature = "serde")]
mod serde;
mod slice;
mod state;
mod suspended;
mod term;
mod transfer;
mod untyped;
mod waiting;

#[cfg(feature = "serde")]
pub use self::serde::{from_term, to_dict, to_term};
pub use answer::Answer;
#[cfg(test)]
pub(crate) use assembly::machine;
pub use builder::Builder;
pub use context::Context;
pub use convert::{FromTerm, IntoTerm, Pair};
pub use engine::{Engine, InterruptHandle};
pub use error::{Error, Limit, Result};
pub use goal::{Goal, Prepared};
pub use host::{HostAsyncFn, HostContextFn, HostFn, HostIterFn, HostResult};
pub use object::Object;
pub use prompt::Prompt;
pub use query::Query;
#[cfg(feature = "cli")]
pub(crate) use runner::Runner;
pub use slice::Slice;
pub use suspended::Suspended;
pub use term::{Term, View};
pub use untyped::Solutions;
