//! The callers of a goal, with recursions folded.
//!
//! A throw notes the frames that it is about to discard, so it costs no more than making them did.

use super::Machine;
use crate::compile::{Origin, Pc, PredId};
use crate::term::{AtomMarks, Stored, Terms};

/// A place that is among so many noted last is part of a recursion.
const LONGEST_CYCLE: usize = 8;
const MOST_PLACES: usize = 200;
/// Of the frames that stay, no more are walked, or a backtrace at each level would take quadratic time.
const MOST_STAYING: usize = 1000;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Code(Pc),
    /// The number of a row, one of whose rules is being interpreted.
    Rule(usize),
}

impl Place {
    pub(super) fn address(self) -> Option<Pc> {
        if let Place::Code(pc) = self { Some(pc) } else { None }
    }
}

/// Places, innermost first, and how many frames are at each. They need not be alive.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Places {
    pub(crate) list: Vec<(Place, usize)>,
    /// How many more frames there were.
    pub(crate) omitted: usize,
}

impl Places {
    fn note(&mut self, new: Place) {
        let is_full = self.list.len() == MOST_PLACES;
        match self.list.iter_mut().rev().take(LONGEST_CYCLE).find(|it| it.0 == new) {
            Some(place) if !is_full => place.1 += 1,
            _ if is_full => self.omitted += 1,
            _ => self.list.push((new, 1)),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Backtrace {
    /// The instruction that raised the error, or made the last call.
    pub(crate) origin: Option<Pc>,
    pub(crate) places: Places,
    /// In debug mode, what `Machine::calls_in_brief` gave.
    pub(crate) calls: Option<Stored>,
    /// Whether there are more frames, which nobody has counted.
    pub(crate) is_cut_short: bool,
    /// The level of the catch up to which frames have been noted.
    noted_to: Option<usize>,
}

impl Backtrace {
    pub(super) fn clear(&mut self) {
        self.places.list.clear();
        (self.origin, self.places.omitted, self.calls, self.noted_to) = (None, 0, None, None);
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.calls.iter().for_each(|it| marks.cells(it.cells()));
    }
}

impl Machine {
    /// Notes the continuations of at `most` so many frames above `floor`, and returns their number.
    pub(super) fn note_frames(&self, floor: usize, most: usize, places: &mut Places) -> usize {
        let (mut frame, mut continuation, mut count) = (self.task.frame, self.task.continuation, 0);
        while frame > floor && count < most {
            places.note(match continuation == self.world.stubs.exit_rule {
                true => Place::Rule(self.first_slot_of(frame).index()),
                false => Place::Code(continuation),
            });
            ((frame, continuation), count) = (self.parent_of(frame), count + 1);
        }
        count
    }

    pub(crate) fn clause_at(&self, place: Place) -> Option<(PredId, Option<Origin>)> {
        match place {
            Place::Code(pc) => self.world.database.place_of(pc),
            Place::Rule(row) => Some((self.world.database.ids().nth(row)?, None)),
        }
    }

    pub(super) fn start_backtrace(&mut self) {
        let calls = self.calls_in_brief();
        let backtrace = &mut self.task.unwinding.backtrace;
        backtrace.clear();
        (backtrace.origin, backtrace.calls) = (Some(self.task.caller), calls);
    }

    /// Notes the frames up to the newest catch that is active, unless that has been done.
    pub(super) fn extend_backtrace(&mut self) {
        if self.task.unwinding.backtrace.noted_to.is_some_and(|it| it < self.task.choices.len()) {
            return;
        }
        let is_catch = |&level: &usize| {
            self.task.choices[level].alternative == self.world.stubs.catch && self.is_active(level)
        };
        let level = (0..self.task.choices.len()).rev().find(is_catch).unwrap_or(0);
        let floor = self.task.choices.get(level).map_or(0, |it| it.frame);
        let mut places = std::mem::take(&mut self.task.unwinding.backtrace.places);
        self.note_frames(floor, usize::MAX, &mut places);
        let backtrace = &mut self.task.unwinding.backtrace;
        (backtrace.places, backtrace.noted_to) = (places, Some(level));
    }

    /// The callers at the last throw, as far as the catch that took it.
    pub(crate) fn thrown_backtrace(&self) -> Backtrace {
        self.task.unwinding.backtrace.clone()
    }

    /// In a recovery goal: those of the last throw, and then those of the catch.
    pub(crate) fn whole_thrown_backtrace(&self) -> Backtrace {
        self.with_staying_frames(self.thrown_backtrace())
    }

    /// The callers of a built-in that was called, not run in line.
    pub(crate) fn current_backtrace(&mut self) -> Backtrace {
        let calls = self.calls_in_brief();
        self.with_staying_frames(Backtrace { calls, ..Backtrace::default() })
    }

    fn with_staying_frames(&self, mut backtrace: Backtrace) -> Backtrace {
        backtrace.is_cut_short =
            self.note_frames(0, MOST_STAYING, &mut backtrace.places) == MOST_STAYING;
        backtrace
    }

    /// Keeps the backtrace from what the cleanup handler that is about to run throws and catches.
    pub(super) fn set_backtrace_aside(&mut self) {
        let (level, unwinding) = (self.task.choices.len(), &mut self.task.unwinding);
        while unwinding.aside.pop_if(|it| it.0 > level).is_some() {}
        unwinding.aside.push((level, std::mem::take(&mut unwinding.backtrace)));
    }

    /// Takes it back, if that handler has just ended.
    pub(super) fn take_backtrace_back(&mut self) {
        let (level, unwinding) = (self.task.choices.len(), &mut self.task.unwinding);
        if let Some((_, backtrace)) = unwinding.aside.pop_if(|it| it.0 == level) {
            unwinding.backtrace = backtrace;
        }
    }
}
