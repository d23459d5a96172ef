mod dicts;
mod engine;
mod forks;
mod futures;
mod host_predicates;
mod nested;
mod objects;
mod owned_terms;
mod reloads;
mod rows;
mod saved_states;
#[cfg(feature = "serde")]
mod serde_terms;
mod slices;
mod sources;
mod tasks;
mod traits;
mod untyped;
