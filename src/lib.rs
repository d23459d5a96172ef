//! A Prolog that Rust programs can embed.
#![allow(dead_code, unused_imports)]

mod stream;
mod term;
