//! A running query.

use std::fmt;
use std::iter::FusedIterator;
use std::task::Poll;
use std::time::Duration;

use super::answer::Answer;
use super::goal::Built;
use super::guard::LastPanic;
use super::nest::Nest;
use super::runner::{Runner, Stopwatch};
use super::term::Name;
use super::transfer::{Exporter, Uncopied};
use super::{Error, Limit, Result};
use crate::machine::{Machine, Outcome};
use crate::os::clock::{Instant, Timer};
use crate::report::describe;
use crate::term::{Cell, Slice, Stop, Stored, Wait};

/// The answers to a goal, each found when it is asked for.
///
/// The iterator ends after an error. Dropping it cuts the goal and runs its cleanup handlers.
#[must_use = "a query runs only when it is iterated"]
pub struct Query<'engine> {
    pub(super) home: Home<'engine>,
    pub(super) names: Vec<Name>,
    pub(super) state: State,
    pub(super) gives_undefined: bool,
    /// Whether the host has asked for an answer in a way that must not block.
    is_sliced: bool,
    /// When `next_async` next yields, and what ends its wait.
    pub(super) yield_at: Option<Instant>,
    pub(super) timer: Option<Timer>,
}

/// Where a query runs.
pub(super) enum Home<'engine> {
    Borrowed(&'engine mut Runner),
    /// `None` once it has been given back.
    Owned(Option<Box<Runner>>),
    Nested(&'engine mut Machine, &'engine mut Nest),
}

pub(super) enum State {
    /// The goal could not be built.
    Refused(Box<Error>),
    Ready,
    SliceOver,
    Asleep {
        since: Instant,
        until: Instant,
    },
    /// For a host's future, and until then if something else may end the wait.
    Waiting(Option<Instant>),
    Ended,
}

impl Home<'_> {
    /// `None` for a nested query.
    pub(super) fn runner(&mut self) -> Option<&mut Runner> {
        match self {
            Home::Borrowed(runner) => Some(runner),
            Home::Owned(runner) => runner.as_deref_mut(),
            Home::Nested(..) => None,
        }
    }

    #[inline]
    pub(super) fn parts(&mut self) -> (&mut Machine, &mut Stopwatch) {
        let runner: &mut Runner = match self {
            Home::Borrowed(runner) => runner,
            Home::Owned(runner) => runner.as_mut().expect("it is taken only after the end"),
            Home::Nested(m, nest) => return (m, &mut nest.stopwatch),
        };
        (&mut runner.machine, &mut runner.stopwatch)
    }

    #[inline]
    fn timed<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        let (m, stopwatch) = self.parts();
        stopwatch.timed(m, work)
    }

    /// Cuts the goal. The error is that of a cleanup handler.
    fn finish(&mut self) -> Result<()> {
        let trouble = match self {
            Home::Nested(m, nest) => nest.finish(m),
            _ => self.runner().and_then(Runner::finish),
        };
        let error = trouble.and_then(|it| self.timed(|m| error_of(m, it)));
        error.iter().for_each(|error| self.note(error));
        self.runner().into_iter().for_each(|runner| runner.machine.release_objects());
        error.map_or(Ok(()), Err)
    }

    fn note(&mut self, error: &Error) {
        if let Home::Nested(_, nest) = self {
            nest.note(error);
        }
    }
}

impl<'engine> Query<'engine> {
    pub(super) fn start(runner: &'engine mut Runner, built: Built) -> Query<'engine> {
        runner.start(built.goal, built.variables);
        Query::new(Home::Borrowed(runner), Ok(built.names))
    }

    /// For a goal that has been started, with these variables, or else refused.
    pub(super) fn new(home: Home<'engine>, names: Result<Vec<Name>>) -> Query<'engine> {
        let (names, state) = match names {
            Ok(names) => (names, State::Ready),
            Err(error) => (Vec::new(), State::Refused(Box::new(error))),
        };
        let (yield_at, timer) = (None, None);
        Query { home, names, state, gives_undefined: false, is_sliced: false, yield_at, timer }
    }

    /// Also gives the answers that are undefined under the well-founded semantics, which
    /// [`Answer::is_undefined`] tells apart. Without this, the first is an [`Error::Undefined`].
    pub fn with_undefined(mut self) -> Self {
        self.gives_undefined = true;
        self
    }

    /// Lets this query run for so long from now on, in place of the
    /// [engine's limit](super::Builder::time_limit). A nested query keeps its caller's limit too.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use caprolog::{Engine, Error, Limit};
    /// let mut engine = Engine::new();
    /// let mut endless = engine.query("repeat, fail")?.time_limit(Duration::from_millis(2));
    /// assert!(matches!(endless.next(), Some(Err(Error::Limit(Limit::Time)))));
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    pub fn time_limit(mut self, time: Duration) -> Self {
        *self.home.parts().1 = Stopwatch::new(Some(time));
        self
    }

    /// Lets this query make so many calls from now on, in place of the
    /// [engine's limit](super::Builder::inference_limit). A nested query keeps its caller's limit too.
    pub fn inference_limit(mut self, inferences: u64) -> Self {
        if !matches!(self.state, State::Ended | State::Refused(_)) {
            let most =
                if let Home::Nested(_, nest) = &self.home { nest.last_inference() } else { None };
            let m = self.home.parts().0;
            let last = m.inferences().saturating_add(inferences);
            m.budget.inference_limit = Some(most.map_or(last, |it| it.min(last)));
        }
        self
    }

    /// Ends the query, as dropping it does.
    ///
    /// # Errors
    ///
    /// That of a cleanup handler, or of writing the last output.
    pub fn cut(mut self) -> Result<()> {
        self.abandon()
    }

    /// The first answer, and a cut.
    pub(super) fn first(mut self) -> Result<Option<Answer>> {
        let answer = self.next().transpose()?;
        self.close().map(|()| answer)
    }

    pub(super) fn into_runner(mut self) -> Option<Runner> {
        let _ = self.abandon();
        if let Home::Owned(runner) = &mut self.home { runner.take().map(|it| *it) } else { None }
    }

    /// Runs to the next answer, or to the end of the slice if there is one.
    pub(super) fn advance(&mut self, slice: Option<Slice>) -> Poll<Option<Result<Answer>>> {
        let slice = slice.filter(|_| !matches!(self.home, Home::Nested(..)));
        self.is_sliced = slice.is_some();
        let (m, stopwatch) = self.home.parts();
        match std::mem::replace(&mut self.state, State::Ended) {
            State::Refused(error) => return Poll::Ready(Some(Err(*error))),
            State::Ended => return Poll::Ready(None),
            asleep @ State::Asleep { since, until } => {
                let now = Instant::now();
                if self.is_sliced && now < until && !m.is_interrupted() {
                    self.state = asleep;
                    return Poll::Pending;
                }
                stopwatch.add(now.min(until).saturating_duration_since(since));
            }
            State::Ready | State::SliceOver | State::Waiting(_) => {}
        }
        self.state = State::Ready;
        m.budget.slice = slice;
        let outcome = stopwatch.timed(m, Machine::next_solution);
        m.budget.slice = None;
        self.state = match outcome {
            Outcome::Paused(None) => State::SliceOver,
            Outcome::Paused(Some(Wait::Future(until))) => State::Waiting(until),
            Outcome::Paused(Some(Wait::Sleep(until))) => {
                let since = Instant::now();
                State::Asleep { since, until: stopwatch.cut_short(since, until) }
            }
            outcome => return Poll::Ready(self.conclude(outcome).transpose()),
        };
        Poll::Pending
    }

    fn conclude(&mut self, outcome: Outcome) -> Result<Option<Answer>> {
        let more = matches!(outcome, Outcome::Solution { more: true });
        let result = self.home.timed(|m| match outcome {
            Outcome::Solution { .. } => match Answer::copy(m, &self.names)? {
                it if it.is_undefined() && !self.gives_undefined => {
                    Err(Error::Undefined(it.to_string()))
                }
                answer => Ok(Some(answer)),
            },
            other => error_of(m, other).map_or(Ok(None), Err),
        });
        let ending = match &result {
            Ok(_) if more => self.flush().inspect_err(|_| _ = self.close()),
            Ok(_) => self.close(),
            Err(error) => {
                self.home.note(error);
                self.close()
            }
        };
        result.and_then(|answer| ending.map(|()| answer))
    }

    fn flush(&mut self) -> Result<()> {
        Ok(self.home.parts().0.world.streams.flush_all()?)
    }

    fn close(&mut self) -> Result<()> {
        match std::mem::replace(&mut self.state, State::Ended) {
            State::Ended | State::Refused(_) => Ok(()),
            _ => self.home.finish().and(self.flush()),
        }
    }

    /// The thread may be the one that a cleanup handler's future is waiting for.
    pub(super) fn abandon(&mut self) -> Result<()> {
        if self.is_sliced && !matches!(self.state, State::Ended) {
            self.home.parts().0.limit_waits();
        }
        self.close()
    }
}

impl Iterator for Query<'_> {
    type Item = Result<Answer>;

    fn next(&mut self) -> Option<Result<Answer>> {
        match self.advance(None) {
            Poll::Ready(item) => item,
            Poll::Pending => unreachable!("only a slice pauses the machine"),
        }
    }

    /// The upper bound is 0 after an answer that left nothing to try, and otherwise unknown.
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, matches!(self.state, State::Ended).then_some(0))
    }
}

impl FusedIterator for Query<'_> {}

impl Drop for Query<'_> {
    fn drop(&mut self) {
        // Nobody is left to hear of an error.
        let _ = self.abandon();
    }
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("variables", &self.names).finish_non_exhaustive()
    }
}

pub(super) fn error_of(m: &mut Machine, outcome: Outcome) -> Option<Error> {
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
