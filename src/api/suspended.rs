//! Several open queries on one engine.

use std::fmt;
use std::sync::Arc;

use super::context::Context;
use super::query::{Home, State};
use super::runner::Stopwatch;
use super::term::Name;
use super::{Engine, Error, Query, Term};
use crate::machine::Ticket;

/// An open query that does not borrow its engine, which meanwhile can do anything else.
///
/// If it is dropped, the engine cuts it before the next query that it starts.
///
/// ```
/// let mut engine = caprolog::Engine::new();
/// let mut outer = engine.query("member(X, [a, b])")?;
/// assert_eq!(outer.next().unwrap()?.to_string(), "X = a");
/// let outer = outer.suspend();
/// assert!(engine.once("assertz(seen(a))")?.is_some());
/// assert_eq!(engine.resume(outer).next().unwrap()?.to_string(), "X = b");
/// # Ok::<(), caprolog::Error>(())
/// ```
#[must_use]
pub struct Suspended {
    /// `None` if the query is over.
    ticket: Option<Ticket>,
    state: State,
    names: Vec<Name>,
    gives_undefined: bool,
    stopwatch: Stopwatch,
    inferences_left: Option<u64>,
}

impl Query<'_> {
    /// Gives the engine back, and keeps the query open with what is left of its limits.
    ///
    /// That is possible before and after each answer. One that is [pending](Query::step) is cut,
    /// and its next item is [`Error::Interrupted`].
    pub fn suspend(mut self) -> Suspended {
        if matches!(self.state, State::SliceOver | State::Asleep { .. } | State::Waiting(_)) {
            let error = self.abandon().err().unwrap_or(Error::Interrupted);
            self.state = State::Refused(Box::new(error));
        }
        let state = std::mem::replace(&mut self.state, State::Ended);
        let ticket = matches!(state, State::Ready).then(Ticket::default);
        let (m, stopwatch) = self.home.parts();
        let inferences_left = m.budget.inference_limit.map(|it| it.saturating_sub(m.inferences()));
        let stopwatch = stopwatch.clone();
        match (&mut self.home, ticket.as_ref().map(Arc::downgrade)) {
            (_, None) => {}
            (Home::Nested(m, nest), Some(ticket)) => {
                nest.caller.take().into_iter().for_each(|it| m.suspend_child(it, ticket.clone()));
            }
            (home, ticket) => home.runner().into_iter().for_each(|it| it.resting = ticket.clone()),
        }
        let (names, gives_undefined) = (std::mem::take(&mut self.names), self.gives_undefined);
        Suspended { ticket, state, names, gives_undefined, stopwatch, inferences_left }
    }
}

impl Suspended {
    /// `home` has the query running again, unless it is over or `outcome` says why not.
    fn into_query(self, home: Home<'_>, outcome: Result<(), Error>) -> Query<'_> {
        let is_running = self.ticket.is_some() && outcome.is_ok();
        let mut query = Query::new(home, Ok(self.names));
        query.state = outcome.map_or_else(|error| State::Refused(Box::new(error)), |()| self.state);
        query.gives_undefined = self.gives_undefined;
        if is_running && self.stopwatch.has_limit() {
            *query.home.parts().1 = self.stopwatch;
        }
        match self.inferences_left {
            Some(inferences) => query.inference_limit(inferences),
            None => query,
        }
    }
}

impl Engine {
    /// Goes on with a [suspended](Query::suspend) query. It sees what other queries have changed
    /// meanwhile, as it would see its own changes. If it is another engine's, its item is an error.
    pub fn resume(&mut self, query: Suspended) -> Query<'_> {
        let runner = self.runner();
        let outcome = match &query.ticket {
            Some(ticket) if runner.machine.is_misplaced(ticket) => Err(misplaced()),
            Some(ticket) if !runner.resume(ticket) => Err(foreign()),
            _ => Ok(()),
        };
        query.into_query(Home::Borrowed(runner), outcome)
    }
}

impl Context<'_> {
    /// As [`Engine::resume`], under the rules of [`query`](Context::query).
    pub fn resume(&mut self, query: Suspended) -> Query<'_> {
        let outcome = match &query.ticket {
            Some(ticket) if self.machine.is_misplaced(ticket) => Err(misplaced()),
            Some(ticket) if self.machine.is_aside(ticket) => self.enter(Some(ticket)),
            Some(_) => Err(foreign()),
            None => Ok(()),
        };
        query.into_query(Home::Nested(self.machine, &mut self.nest), outcome)
    }
}

fn foreign() -> Error {
    let formal = Term::compound("existence_error", ["query", "suspended"].map(Term::atom));
    refusal(formal, "the query was suspended by another engine")
}

fn misplaced() -> Error {
    let formal =
        Term::compound("permission_error", ["resume", "query", "suspended"].map(Term::atom));
    refusal(
        formal,
        "the query is reading the thread_local clauses of another Prolog thread or engine",
    )
}

fn refusal(formal: Term, account: &str) -> Error {
    Error::Exception(Term::compound("error", [formal, Term::var("_")]).with_account(account.into()))
}

impl fmt::Debug for Suspended {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Suspended").field("variables", &self.names).finish_non_exhaustive()
    }
}
