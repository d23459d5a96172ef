//! The Rust halves of the libraries for scripts. Each table comes with its library.

pub(super) mod children;
#[cfg(feature = "scripting")]
pub(super) mod digests;
pub(super) mod escapes;
#[cfg(feature = "scripting")]
pub(super) mod markup;
#[cfg(feature = "scripting")]
pub(super) mod regex;
