//! The primitives under engines, threads, message queues, mutexes and `library(thread)`.

pub(super) mod cores;
mod effects;
pub(super) mod engines;
pub(super) mod mutexes;
mod names;
pub(super) mod queues;
pub(super) mod threads;
