//! The tests that use caprolog from outside, as one binary with a module for each topic.

mod support;

#[cfg(feature = "cli")]
mod command_line;
mod compiler;
#[cfg(feature = "cli")]
mod documentation;
mod embedding;
mod forks;
mod host_predicates;
mod large_work;
mod limits;
mod load;
mod owned_terms;
#[cfg(feature = "cli")]
mod plunit;
#[cfg(all(unix, feature = "cli"))]
mod prompt;
mod random_text;
mod search;
mod search_examples;
#[cfg(feature = "serde")]
mod serde_terms;
mod tabling;
#[cfg(feature = "cli")]
mod test_reports;
