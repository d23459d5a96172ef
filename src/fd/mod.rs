//! Finite-domain constraints over the integers: the native half of library(clpfd).
//!
//! All state lives in heap terms that are changed with `Store::assign`, so backtracking, the
//! collector and `copy_term/2` need to know nothing about it. A `Solver` lasts for one built-in
//! call: it posts or narrows, then runs the woken propagators until none changes anything.

mod counting;
mod custom;
mod domain;
mod expression;
mod int;
mod linear;
mod matching;
mod nonlinear;
mod ordering;
mod post;
mod power;
mod reify;
mod residual;
mod schedule;
mod select;
mod solver;
mod table;
mod variable;

pub(crate) use domain::Domain;
pub(crate) use int::Int;
pub(crate) use post::post;
pub(crate) use select::Selection;
pub(crate) use solver::{Solver, Step, solve};
