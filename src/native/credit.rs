//! What sampling and compiling may spend, in nanoseconds of the processor's time.
//!
//! They are paid from a small share of the time that the program has run, and from what
//! native code has saved. So no run, however short, is much slower for them.

use super::sample::Stretch;

pub(super) type Nanoseconds = f64;

const SHARE_OF_THE_RUN: f64 = 0.05;
/// Native code is taken to save this much of its own time, and at most this much an instruction.
const SHARE_OF_NATIVE_TIME: f64 = 0.7;
const MOST_SAVED_A_STEP: Nanoseconds = 3.0;
/// This much of that is believed even if calls are no quicker than before: the work may have changed.
const SHARE_ON_TRUST: f64 = 0.25;
/// Any more was spent in a built-in, or in the host.
const LONGEST_STEP: Nanoseconds = 5.0;
const LONGEST_CALL: Nanoseconds = 200.0;
const WATCHED_STEP: Nanoseconds = 25.0;

/// The part of a run between two samples.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub(super) calls: f64,
    pub(super) time: Nanoseconds,
}

impl Interval {
    pub(super) fn new(calls: u64, time: Nanoseconds) -> Interval {
        let calls = calls.max(1) as f64;
        Interval { calls, time: time.clamp(calls, calls * LONGEST_CALL) }
    }
}

#[derive(Default)]
pub(super) struct Credit {
    pub(super) balance: Nanoseconds,
    /// Over all stretches.
    steps: u64,
    interpreted_calls: u64,
    /// The calls and the time of the intervals without native code.
    unaided: (f64, Nanoseconds),
}

impl Credit {
    /// Takes a stretch to be like the interval before it. Returns how much time each of its steps
    /// stands for.
    pub(super) fn earn(&mut self, interval: Interval, stretch: &Stretch) -> Nanoseconds {
        self.steps += stretch.steps;
        self.interpreted_calls += stretch.interpreted_calls;
        let steps_a_call =
            self.steps as f64 / self.interpreted_calls.max(self.steps / 16 + 1) as f64;
        let scale =
            interval.calls / (stretch.interpreted_calls + stretch.native_calls).max(16) as f64;
        let (steps, native_steps) =
            (stretch.steps as f64, steps_a_call * stretch.native_calls as f64);
        let native_weight = native_steps / (1.0 + SHARE_OF_NATIVE_TIME);
        let step_time = interval.time / (steps + native_weight).max(1.0);
        let saved = (SHARE_OF_NATIVE_TIME * native_weight * step_time)
            .min(MOST_SAVED_A_STEP * native_steps * scale);
        if stretch.native_calls == 0 {
            self.unaided = (self.unaided.0 + interval.calls, self.unaided.1 + interval.time);
        }
        let measured = interval.calls * self.unaided.1 / self.unaided.0.max(1.0) - interval.time;
        let saved = measured.clamp(SHARE_ON_TRUST * saved, saved);
        self.balance += SHARE_OF_THE_RUN * interval.time + saved - WATCHED_STEP * steps;
        step_time.min(LONGEST_STEP * scale)
    }
}
