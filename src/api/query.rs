//! A running query and its answers.

use std::fmt;
use std::iter::FusedIterator;

use super::goal::Built;
use super::host::LastPanic;
use super::runner::Runner;
use super::term::Name;
use super::transfer::{Exporter, Uncopied};
use super::{Error, FromTerm, Limit, Result, Term};
use crate::machine::{Machine, Outcome};
use crate::report::describe;
use crate::tables::delays::delays;
use crate::term::{Cell, Stop, Stored, Tag, Terms, Throw};

/// The answers to a goal, each found when it is asked for.
///
/// The iterator ends after an error. Dropping it cuts the goal and runs its cleanup handlers.
#[must_use = "a query runs only when it is iterated"]
pub struct Query<'engine> {
    runner: &'engine mut Runner,
    names: Vec<Name>,
    ended: bool,
    gives_undefined: bool,
}

impl Query<'_> {
    pub(super) fn start(runner: &mut Runner, built: Built) -> Query<'_> {
        runner.start(built.goal, built.variables);
        Query { runner, names: built.names, ended: false, gives_undefined: false }
    }

    /// Also gives the answers that are undefined under the well-founded semantics, which
    /// [`Answer::is_undefined`] tells apart. Without this, the first is an [`Error::Undefined`].
    pub fn with_undefined(mut self) -> Self {
        self.gives_undefined = true;
        self
    }

    fn answer(m: &mut Machine, names: &[Name]) -> Result<Answer> {
        m.release_spare_heap();
        let m = &*m;
        let cells = std::iter::successors(Some(m.resolve(m.kept())), |&list| {
            list.is(Tag::List).then(|| m.arg(list, 1))
        });
        let named = names.iter().zip(cells).map(|(name, list)| (name, m.arg(list, 0)));
        let mut exporter = Exporter::default();
        for (name, variable) in named.clone().filter(|(_, value)| value.is_var()) {
            exporter.name(variable, name.clone());
        }
        let mut bindings = Vec::with_capacity(names.len());
        for (name, value) in named {
            bindings.push((name.clone(), exporter.export(m, value)?));
        }
        let is_undefined = delays(m) != Cell::NIL;
        Ok(Answer { bindings, is_undefined, memory_limit: m.budget.memory_limit })
    }

    fn end(&mut self) -> Result<()> {
        self.ended = true;
        let error = self.runner.finish().and_then(|it| self.runner.timed(|m| error_of(m, it)));
        error.map_or(Ok(()), Err)
    }
}

impl Iterator for Query<'_> {
    type Item = Result<Answer>;

    fn next(&mut self) -> Option<Result<Answer>> {
        if self.ended {
            return None;
        }
        let outcome = self.runner.next_solution();
        let more = matches!(outcome, Outcome::Solution { more: true });
        let mut result = self.runner.timed(|m| match outcome {
            Outcome::Solution { .. } => match Query::answer(m, &self.names)? {
                it if it.is_undefined && !self.gives_undefined => {
                    Err(Error::Undefined(it.to_string()))
                }
                answer => Ok(Some(answer)),
            },
            other => error_of(m, other).map_or(Ok(None), Err),
        });
        if !more || result.is_err() {
            let ending = self.end();
            result = result.and_then(|answer| ending.map(|()| answer));
        }
        if let Err(error) = self.runner.machine.world.streams.flush_all()
            && result.is_ok()
        {
            result = self.end().and(Err(error.into()));
        }
        result.transpose()
    }
}

impl FusedIterator for Query<'_> {}

impl Drop for Query<'_> {
    fn drop(&mut self) {
        if !self.ended {
            // Nobody is left to hear of an error.
            self.runner.finish();
            let _ = self.runner.machine.world.streams.flush_all();
        }
    }
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("variables", &self.names).finish_non_exhaustive()
    }
}

fn error_of(m: &mut Machine, outcome: Outcome) -> Option<Error> {
    Some(match outcome {
        Outcome::Solution { .. } | Outcome::Failure | Outcome::Paused(_) => return None,
        Outcome::Exception(ball) => exception(m, &ball),
        Outcome::Stopped(Stop::Interrupt | Stop::Abort) => Error::Interrupted,
        Outcome::Stopped(Stop::TimeLimit) => Error::Limit(Limit::Time),
        Outcome::Stopped(Stop::InferenceLimit) => Error::Limit(Limit::Inferences),
        Outcome::Stopped(Stop::Halt(status)) => Error::Halt(status.unwrap_or(0)),
        Outcome::Stopped(Stop::HostPanic) => {
            Error::HostPanic(std::mem::take(&mut m.state::<LastPanic>().0))
        }
    })
}

fn exception(m: &mut Machine, ball: &Stored) -> Error {
    m.release_spare_heap();
    // The ball is held on the heap too, before the larger copy is made.
    if let Err(limit) = Exporter::default().spend(m, 2 * ball.bytes()) {
        return Uncopied::Limit(limit).into();
    }
    let ball: Cell = m.load(ball);
    let account = describe(m, ball);
    match Exporter::default().export(m, ball) {
        Ok(term) => Error::Exception(term.with_account(account)),
        Err(Uncopied::Cyclic) => Error::Convert(format!("a cyclic term was thrown: {account}")),
        Err(limit) => limit.into(),
    }
}

/// One solution of a query: the values of its variables. It owns them, and outlives the engine.
///
/// Variables whose names start with `_` are left out, so their values are never copied.
/// An unbound variable is a [`View::Var`](super::View::Var), without any constraints on it.
/// `Display` writes `X = 1, Y = f(Z)`, or `true` if nothing is bound. An undefined answer ends in
/// `undefined`.
#[derive(Clone)]
pub struct Answer {
    bindings: Vec<(Name, Term)>,
    is_undefined: bool,
    memory_limit: usize,
}

impl PartialEq for Answer {
    fn eq(&self, other: &Answer) -> bool {
        self.bindings == other.bindings && self.is_undefined == other.is_undefined
    }
}

impl Eq for Answer {}

impl Answer {
    /// The value of a variable, as any [`FromTerm`] type. Ask for [`Term`] to get it as it is.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownVariable`] if there is no such variable, and [`Error::Convert`] if the
    /// value does not fit the type. Rust values share nothing, so one that would be larger than
    /// the engine's memory limit is an [`Error::Exception`] with a `resource_error`.
    pub fn get<T: FromTerm>(&self, variable: &str) -> Result<T> {
        match self.iter().find(|(name, _)| *name == variable) {
            Some((_, value)) if self.has_room_for::<T>(value) => T::from_term(value),
            Some(_) => Err(Uncopied::Limit(Throw::Memory).into()),
            None => Err(Error::UnknownVariable(variable.into())),
        }
    }

    /// Whether it is neither true nor false. Only [`Query::with_undefined`] gives such an answer.
    pub fn is_undefined(&self) -> bool {
        self.is_undefined
    }

    fn has_room_for<T: FromTerm>(&self, value: &Term) -> bool {
        value.unshared_bytes() <= self.memory_limit
            || T::room_after(value, self.memory_limit).is_some()
    }

    /// The name and value of each variable.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Term)> {
        self.bindings.iter().map(|(name, value)| (&**name, value))
    }
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut separator = "";
        for (name, value) in self.iter().filter(|(name, value)| **value != Term::var(name)) {
            write!(f, "{separator}{name} = {}", value.operand())?;
            separator = ", ";
        }
        match separator {
            _ if self.is_undefined => write!(f, "{separator}undefined"),
            "" => f.write_str("true"),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}
