//! A Prolog that Rust programs can embed.
#![allow(dead_code, unused_imports)]

mod arith;
mod builtins;
mod compile;
mod fd;
mod load;
mod machine;
mod stream;
mod syntax;
mod term;
