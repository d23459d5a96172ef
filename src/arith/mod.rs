//! Arithmetic: the evaluable functors, on unbounded integers, rationals and floats.
//!
//! Results and errors are the standard's when the flag `iso` is set, and SWI-Prolog's otherwise.

mod basic;
mod evaluate;
mod float;
mod functions;
mod integer;
mod limits;
mod montgomery;
mod power;
mod random;
mod rounding;

pub(crate) use basic::{add, compare, subtract};
pub(crate) use evaluate::evaluate;
pub(crate) use float::to_float;
pub(crate) use functions::{Binary, EVALUABLES, Unary, binary, unary};
pub(crate) use integer::div_mod;
pub(crate) use power::root_and_remainder;
