//! Sampling where the time goes, in either tier.
//!
//! A tick that falls inside a built-in, a scan of clauses or a collection is theirs. Any other is
//! owed to compiled code, and goes to a call that is picked at random soon after the next poll.

use hashbrown::HashMap;

use super::Machine;
use super::backtrace::Places;
use crate::compile::{Pc, PredId};
use crate::os::platform::Ticker;

/// One of so many calls is picked, since a poll tends to come just after a long built-in.
const CALLS_TO_PICK_FROM: u8 = 24;
/// A deeper stack is sampled less often, so that walking it takes a small share of the time.
const FRAMES_A_TICK: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Work {
    Row(PredId),
    Builtin(u16),
    /// The clause that is running, for a loop that makes no calls.
    Caller,
    Collection,
}

/// What was being done, and the places in code that it was done for, innermost first.
pub(crate) type Sample = (Work, Vec<Pc>);

pub(crate) struct Profile {
    ticker: Ticker,
    owed: u32,
    /// How many more polls until the owed ticks are given.
    countdown: u8,
    /// The ticks that must gather before the stack is walked again, and those of other work so far.
    least: u32,
    deferred: u32,
    pub(crate) ticks: HashMap<Sample, u32>,
    bytes: usize,
}

impl Profile {
    pub(crate) fn start() -> std::io::Result<Profile> {
        let (ticker, ticks) = (Ticker::start()?, HashMap::new());
        Ok(Profile { ticker, owed: 0, countdown: 0, least: 1, deferred: 0, ticks, bytes: 0 })
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes + self.ticks.allocation_size()
    }

    pub(super) fn is_picking(&self) -> bool {
        self.countdown > 0
    }
}

impl Machine {
    /// Does work that is not compiled code. `caller` is the instruction that asked for it.
    #[inline(always)]
    pub(super) fn timed<T>(
        &mut self,
        work: Work,
        caller: Pc,
        run: impl FnOnce(&mut Machine) -> T,
    ) -> T {
        if let Some(profile) = &mut self.world.profile {
            std::hint::cold_path();
            profile.owed += profile.ticker.take();
        }
        let result = run(self);
        if self.world.profile.is_some() {
            self.give_ticks_since(work, caller);
        }
        result
    }

    #[cold]
    #[inline(never)]
    fn give_ticks_since(&mut self, work: Work, caller: Pc) {
        let Some(profile) = &mut self.world.profile else { return };
        let ticks = profile.ticker.take();
        profile.deferred += ticks;
        if ticks > 0 && profile.deferred >= profile.least {
            let ticks = std::mem::take(&mut profile.deferred);
            self.give_ticks(ticks, work, caller);
        }
    }

    /// For every poll, before it refuels.
    #[inline]
    pub(super) fn look_for_ticks(&mut self, work: Work) {
        let Some(profile) = &mut self.world.profile else { return };
        profile.owed += profile.ticker.take();
        match profile.countdown {
            0 if profile.owed >= profile.least => {
                profile.countdown = fastrand::u8(1..=CALLS_TO_PICK_FROM);
            }
            0 => {}
            1 => {
                let ticks = std::mem::take(&mut profile.owed);
                profile.countdown = 0;
                let caller =
                    if work == Work::Caller { self.running_again() } else { self.task.caller };
                self.give_ticks(ticks, work, caller);
            }
            _ => profile.countdown -= 1,
        }
    }

    /// Where backtracking is about to go on: in a clause, or else after a built-in.
    fn running_again(&self) -> Pc {
        let alternative = self.task.choices.last().map(|it| it.alternative);
        let in_clause = alternative.filter(|it| it.position_in(&self.world.stubs.code).is_none());
        in_clause.unwrap_or(self.task.continuation)
    }

    fn give_ticks(&mut self, ticks: u32, work: Work, caller: Pc) {
        let mut places = Places::default();
        let frames = self.note_frames(0, usize::MAX, &mut places);
        let stack: Vec<Pc> = [caller]
            .into_iter()
            .chain(places.list.iter().filter_map(|it| it.0.address()))
            .collect();
        let Some(profile) = &mut self.world.profile else { return };
        profile.least = 1 + (frames / FRAMES_A_TICK) as u32;
        let bytes = size_of_val(stack.as_slice());
        *profile.ticks.entry((work, stack)).or_insert_with(|| {
            profile.bytes += bytes;
            0
        }) += ticks;
    }
}
