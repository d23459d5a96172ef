//! Hot predicates as machine code, by way of Cranelift.
//!
//! The interpreter stays the authority. `sample` watches it now and then, `records` decides what is
//! worth compiling, and `translate` writes code for the cases that were seen.

#[allow(unsafe_code)]
mod backend;
mod credit;
mod flow;
mod hints;
mod program;
mod records;
#[allow(unsafe_code)]
mod round;
mod sample;
mod tier;
mod translate;

pub(crate) use tier::install;
