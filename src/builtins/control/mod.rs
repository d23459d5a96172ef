//! Built-ins that call goals, and that measure or limit them.

mod constructs;
mod lambdas;
mod resources;
mod solutions;

use crate::machine::Builtin;

pub(super) const TABLES: &[&[Builtin]] =
    &[constructs::BUILTINS, lambdas::BUILTINS, resources::BUILTINS, solutions::BUILTINS];
