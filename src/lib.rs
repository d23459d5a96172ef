#![doc = include_str!("../docs/embedding.md")]
#![warn(missing_docs)]
#![deny(unsafe_code)]
// Names are kept from being `Send`, and the tables that forks share opt back in as a whole.
#![allow(clippy::arc_with_non_send_sync)]
// Parts of the lower layers serve only these features. The default build still finds what is dead.
#![cfg_attr(not(all(feature = "cli", feature = "native")), allow(dead_code, unused_imports))]

mod api;
mod arith;
mod builtins;
#[cfg(feature = "cli")]
mod cli;
mod compile;
mod database;
mod fd;
mod inspect;
mod load;
#[allow(unsafe_code)]
mod machine;
#[cfg(feature = "native")]
mod native;
mod os;
#[cfg(feature = "python")]
mod python;
mod report;
mod rules;
mod stream;
mod syntax;
mod tables;
#[allow(unsafe_code)]
mod term;
#[cfg(all(feature = "wasm", target_family = "wasm"))]
mod wasm;

pub use api::*;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run_command_line;
pub use os::Access;
pub use report::Diagnostic;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
