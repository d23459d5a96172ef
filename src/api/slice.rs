//! Running a query a little at a time: by steps, or as a future.

use std::future::poll_fn;
use std::task::{Context, Poll};
use std::time::Duration;

use super::Result;
use super::answer::Answer;
use super::query::{Query, State};
use crate::os::clock::{Instant, Timer};
use crate::term;

/// How long `next_async` keeps its thread.
const TURN: Duration = Duration::from_millis(1);

/// How long [`Query::step`] runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Slice {
    /// So much time. One built-in, one collection or one compilation may overrun it.
    Time(Duration),
    /// So many calls, which pauses at the same place on every machine.
    Inferences(u64),
}

impl Query<'_> {
    /// Like [`next`](Iterator::next), but `Pending` if the slice ends first, or while the program
    /// sleeps or waits for a [future](super::Engine::define_async). Call it again to go on.
    ///
    /// The program cannot see the pause, and its limits add up over the steps. Even the smallest
    /// slice makes progress. A nested query is never `Pending`.
    ///
    /// ```
    /// use std::task::Poll;
    /// use caprolog::{Engine, Slice};
    ///
    /// let mut query = Engine::new().into_query("aggregate_all(count, between(1, 5000, _), N)");
    /// assert!(query.step(Slice::Inferences(1000)).is_pending());
    /// let Poll::Ready(Some(answer)) = query.step(Slice::Inferences(100_000)) else { panic!() };
    /// assert_eq!(answer?.get::<u32>("N")?, 5000);
    /// # Ok::<(), caprolog::Error>(())
    /// ```
    pub fn step(&mut self, slice: Slice) -> Poll<Option<Result<Answer>>> {
        let (last_inference, end) = match slice {
            Slice::Time(time) => (u64::MAX, Instant::now().checked_add(time)),
            Slice::Inferences(count) => {
                // The call at which the last slice ended is counted already.
                let count = count.saturating_sub(matches!(self.state, State::SliceOver).into());
                (self.home.parts().0.inferences().saturating_add(count), None)
            }
        };
        let item = self.advance(Some(term::Slice { last_inference, end, waker: None, wait: None }));
        if item.is_pending() {
            self.home.parts().0.world.streams.flush_standard_output();
        }
        item
    }

    /// Like [`next`](Iterator::next), for any executor. It is pending while the program sleeps or
    /// waits for a [future](super::Engine::define_async), and yields about once a millisecond.
    ///
    /// Dropping the future loses nothing: the next call goes on from where it was.
    pub fn next_async(&mut self) -> impl Future<Output = Option<Result<Answer>>> + Send {
        poll_fn(|task| self.take_turn(task))
    }

    fn take_turn(&mut self, task: &mut Context<'_>) -> Poll<Option<Result<Answer>>> {
        // A turn goes on past an answer, so that a stream of quick answers yields too.
        let end = Some(*self.yield_at.get_or_insert_with(|| Instant::now() + TURN));
        let waker = Some(task.waker().clone());
        self.timer = None;
        let item =
            self.advance(Some(term::Slice { last_inference: u64::MAX, end, waker, wait: None }));
        if item.is_pending() {
            self.yield_at = None;
            match self.state {
                State::Asleep { until, .. } => self.wait(Some(until), task),
                State::Waiting(until) => self.wait(until, task),
                _ => task.waker().wake_by_ref(),
            }
        }
        item
    }

    fn wait(&mut self, until: Option<Instant>, task: &mut Context<'_>) {
        self.timer = until.map(|moment| Timer::waking(moment, task));
        self.home.runner().into_iter().for_each(|runner| runner.wake_on_interrupt(task.waker()));
    }
}
