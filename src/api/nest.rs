//! What a host predicate's call remembers of its nested queries.

use super::guard::LastPanic;
use super::runner::Stopwatch;
use super::{Error, Limit};
use crate::machine::{Caller, Machine, Outcome};
use crate::term::{self, Stop, Throw};

#[derive(Default)]
pub(super) struct Nest {
    /// The parked task, while a query is open.
    pub(super) caller: Option<Caller>,
    pub(super) stopwatch: Stopwatch,
    /// What has ended a nested query and must end the outer one, with a panic's message.
    stop: Option<(Stop, String)>,
}

impl Nest {
    /// The limit of the outer query.
    pub(super) fn last_inference(&self) -> Option<u64> {
        self.caller.as_ref().and_then(|caller| caller.inference_limit)
    }

    #[inline]
    pub(super) fn is_used(&self) -> bool {
        self.caller.is_some() || self.stop.is_some()
    }

    /// Cuts the open query, if there is one, and goes back to the caller's task.
    pub(super) fn finish(&mut self, m: &mut Machine) -> Option<Outcome> {
        let caller = self.caller.take()?;
        let trouble = self.stopwatch.timed(m, Machine::finish);
        m.leave_child(caller);
        trouble
    }

    pub(super) fn note(&mut self, error: &Error) {
        let (stop, message) = match error {
            Error::Limit(Limit::Time) => (Stop::TimeLimit, ""),
            Error::Limit(Limit::Inferences) => (Stop::InferenceLimit, ""),
            Error::Interrupted => (Stop::Interrupt, ""),
            Error::Halt(status) => (Stop::Halt(Some(*status)), ""),
            Error::HostPanic(message) => (Stop::HostPanic, message.as_str()),
            _ => return,
        };
        self.stop.get_or_insert_with(|| (stop, message.into()));
    }

    /// Ends a query that was leaked, and throws what must end the outer one.
    pub(super) fn settle(&mut self, m: &mut Machine) -> term::Result<()> {
        if let Some(Outcome::Stopped(stop)) = self.finish(m) {
            self.stop.get_or_insert((stop, String::new()));
        }
        let Some((stop, message)) = &self.stop else { return Ok(()) };
        if *stop == Stop::HostPanic {
            m.state::<LastPanic>().0.clone_from(message);
        }
        Err(Throw::Stop(*stop))
    }
}
