mod dicts;
mod engine;
mod forks;
mod futures;
mod host_predicates;
mod nested;
mod objects;
mod owned_terms;
#[cfg(feature = "serde")]
mod serde_terms;
mod slices;
mod tasks;
mod traits;
