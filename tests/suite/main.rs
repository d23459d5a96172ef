//! The tests that use caprolog from outside, as one binary with a module for each topic.

mod support;

mod api;
#[cfg(feature = "cli")]
mod cli;
mod compile;
#[cfg(feature = "cli")]
mod documentation;
mod json;
mod layout;
mod load;
mod machine;
mod modules;
#[cfg(feature = "native")]
mod native;
#[cfg(feature = "cli")]
mod prolog;
mod rules;
mod search;
mod syntax;
mod tables;
