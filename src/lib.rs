#![doc = include_str!("../docs/embedding.md")]
#![warn(missing_docs)]
// Parts of the lower layers serve only the command. The default build still finds what is dead.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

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
