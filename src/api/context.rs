//! Calling back into the engine from a host predicate.

use std::fmt;

use super::goal::{self, Goal};
use super::nest::Nest;
use super::query::{Home, Query, error_of};
use super::runner::Stopwatch;
use super::{Error, Result, Term};
use crate::machine::{DEEPEST_NESTING, Machine, Outcome, Ticket};
use crate::term::{self, Cell, Throw, known};

/// The engine that is calling a predicate of [`Engine::define_with`](super::Engine::define_with).
pub struct Context<'call> {
    pub(super) machine: &'call mut Machine,
    arity: usize,
    pub(super) nest: Nest,
}

impl<'call> Context<'call> {
    pub(super) fn new(machine: &'call mut Machine, arity: usize) -> Context<'call> {
        Context { machine, arity, nest: Nest::default() }
    }

    /// Starts a goal on the calling engine, with its clauses as they are now and what is left of
    /// its limits.
    ///
    /// The goal binds nothing in its caller, and has global variables of its own. A limit, an
    /// interrupt, a halt or a panic in it ends the outer query too, whatever the closure returns.
    ///
    /// # Errors
    ///
    /// As [`Engine::query`](super::Engine::query), and a `resource_error` beyond 32 levels.
    pub fn query(&mut self, goal: impl Goal) -> Result<Query<'_>> {
        self.enter(None)?;
        let (m, nest) = (&mut *self.machine, &mut self.nest);
        let built = goal::build(m, &goal);
        let (goal, keep) =
            built.as_ref().map_or((known::TRUE.cell(), Cell::NIL), |it| (it.goal, it.variables));
        nest.caller.iter().for_each(|caller| m.start_child(caller, goal, keep));
        let built = built.inspect_err(|error| {
            nest.note(error);
            nest.finish(m);
        })?;
        Ok(Query::new(Home::Nested(m, nest), Ok(built.names)))
    }

    /// Switches to a child task: a new one, or that of a suspended query.
    pub(super) fn enter(&mut self, ticket: Option<&Ticket>) -> Result<()> {
        let (m, nest) = (&mut *self.machine, &mut self.nest);
        if let Err(Throw::Stop(stop)) = nest.settle(m)
            && let Some(error) = error_of(m, Outcome::Stopped(stop))
        {
            return Err(error);
        }
        let caller = m.enter_child(self.arity, ticket).ok_or_else(too_deep)?;
        (nest.caller, nest.stopwatch) = (Some(caller), Stopwatch::default());
        Ok(())
    }

    /// Has the outer query end with this error, if it is one that no program can catch.
    pub(super) fn note(&mut self, error: &Error) {
        self.nest.note(error);
    }

    /// After the closure.
    #[inline]
    pub(super) fn close(mut self) -> term::Result<()> {
        if self.nest.is_used() { self.nest.settle(self.machine) } else { Ok(()) }
    }
}

fn too_deep() -> Error {
    let formal = Term::compound("resource_error", [Term::atom("nested_queries")]);
    let account = format!("queries are nested more than {DEEPEST_NESTING} deep");
    Error::Exception(Term::compound("error", [formal, Term::var("_")]).with_account(account))
}

impl fmt::Debug for Context<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}
