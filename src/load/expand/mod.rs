//! What happens to a term between reading and storing it.

pub(crate) mod dcg;
pub(crate) mod dots;
pub(crate) mod expansion;
pub(crate) mod meta;
pub(crate) mod singletons;

pub(crate) use expansion::Hooks;
