#![doc = include_str!("../docs/embedding.md")]
#![warn(missing_docs)]

mod api;
mod arith;
mod builtins;
#[cfg(feature = "cli")]
mod cli;
mod compile;
mod fd;
mod load;
mod machine;
mod stream;
mod syntax;
mod term;

pub use api::*;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
pub use load::Diagnostic;
pub use machine::Access;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
