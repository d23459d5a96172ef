mod dicts;
mod engine;
mod forks;
mod host_predicates;
mod owned_terms;
#[cfg(feature = "serde")]
mod serde_terms;
