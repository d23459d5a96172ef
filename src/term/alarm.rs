//! The limits that a program sets on its own goals, and the shields that keep limits out of a setup
//! or a cleanup.
//!
//! Those in force are a chain of terms, innermost first, that starts in the heap's first cell. That
//! cell is trailed, so failing or throwing out of a goal takes its alarm away with no further code.

use std::time::Duration;

use super::{Cell, Store, Terms, known};
use crate::os::clock::Instant;

/// Where on the heap the chain starts.
const ALARMS: usize = 0;
const NEVER: u64 = Cell::MAX_INT as u64;

// The arguments of a link. A moment is in microseconds, or a count of inferences.
const OUTER: usize = 0;
const OWN: usize = 1;
/// The earliest moments of this link and all outer ones, as far as a shield.
const EARLIEST: usize = 3;
const KIND: usize = 5;
/// `true` if the last ball is its own; otherwise how many alarms had rung when it was last set.
const RINGS: usize = 6;
const FIELDS: usize = 7;

const ALARM: Cell = Cell::count(0);
const ALARM_BEHIND_SHIELD: Cell = Cell::count(1);
const SHIELD: Cell = Cell::count(2);

/// When an alarm rings, from now.
#[derive(Clone, Copy)]
pub(crate) enum After {
    Time(Duration),
    Inferences(u64),
}

#[derive(Clone, Copy)]
pub(crate) struct Alarms {
    micros: u64,
    pub(super) inferences: u64,
    pub(super) is_shielded: bool,
}

impl Alarms {
    pub(super) fn is_timed(self) -> bool {
        self.micros != NEVER
    }
}

const NO_ALARMS: Alarms = Alarms { micros: NEVER, inferences: NEVER, is_shielded: false };

impl Store {
    /// The innermost alarm or shield; `[]` if there is none.
    pub(crate) fn alarm_chain(&self) -> Cell {
        self.heap.cells[ALARMS]
    }

    pub(crate) fn is_shielded(&self) -> bool {
        self.alarms().is_shielded
    }

    pub(crate) fn postpone_alarms(&mut self, time: Duration) {
        self.budget.origin += time;
    }

    /// Goes back to a chain that was in force earlier.
    pub(crate) fn restore_alarms(&mut self, chain: Cell) {
        if chain != self.alarm_chain() {
            self.assign(ALARMS, chain);
            self.review_limits();
        }
    }

    /// After a shield has gone: what waited for it must not wait for the next one too.
    pub(crate) fn review_limits(&self) {
        if self.alarm_chain() != Cell::NIL || self.budget.is_watched() {
            self.request_attention();
        }
    }

    /// An alarm for the chain that is now in force. It does nothing until `arm`.
    pub(crate) fn new_alarm(&mut self) -> Cell {
        self.new_link(if self.alarms().is_shielded { ALARM_BEHIND_SHIELD } else { ALARM })
    }

    /// Keeps the present alarms from ringing, and makes the host's limits wait a little.
    pub(crate) fn raise_shield(&mut self) -> Cell {
        let shield = self.new_link(SHIELD);
        self.assign(ALARMS, shield);
        shield
    }

    /// Puts an alarm in force. The new moment also holds for choice points from an earlier arming.
    pub(crate) fn arm(&mut self, alarm: Cell, after: After) {
        let Some(at) = self.link_at(alarm) else { return };
        if self.resolve(self.heap.cells[at + OUTER]) != self.alarm_chain() {
            // It comes from a continuation, which has left the goal that the alarm was for.
            return;
        }
        let (field, moment) = match after {
            After::Time(time) => (OWN, micros(self.budget.origin.elapsed().saturating_add(time))),
            After::Inferences(count) => (OWN + 1, self.own_inferences().saturating_add(count)),
        };
        self.heap.cells[at + field] = Cell::small(moment.min(NEVER) as i64);
        self.heap.cells[at + RINGS] = self.rings();
        self.sum_up(at);
        self.assign(ALARMS, self.resolve(alarm));
        self.request_attention();
    }

    /// Puts in force what was in force in another task.
    pub(crate) fn inherit_alarms(&mut self, alarms: Alarms) {
        if alarms.is_shielded {
            self.raise_shield();
        }
        if alarms.micros.min(alarms.inferences) < NEVER {
            let alarm = self.new_alarm();
            self.assign(ALARMS, alarm);
            self.renew_inherited_alarm(Some(alarms));
        }
    }

    /// Between answers, when no other alarm is in force: the task goes on for another caller, or none.
    pub(crate) fn renew_inherited_alarm(&mut self, alarms: Option<Alarms>) {
        let link = self.link_at(self.alarm_chain());
        if let Some(at) = link.filter(|at| self.heap.cells[at + KIND] != SHIELD) {
            let Alarms { micros, inferences, .. } = alarms.unwrap_or(NO_ALARMS);
            let moments = [micros, inferences].map(|it| Cell::small(it as i64));
            self.heap.cells[at + OWN..at + EARLIEST].copy_from_slice(&moments);
            self.sum_up(at);
        }
    }

    /// Takes an alarm or a shield away, if it is the innermost.
    pub(crate) fn disarm(&mut self, link: Cell) {
        if let Some(at) = self.link_at(link).filter(|_| self.resolve(link) == self.alarm_chain()) {
            self.heap.cells[at + RINGS] = self.rings();
            self.restore_alarms(self.resolve(self.heap.cells[at + OUTER]));
        }
    }

    /// Whether the last ball came from another alarm, whether or not this one was in force.
    pub(crate) fn is_overtaken(&self, alarm: Cell) -> bool {
        let noted = self.link_at(alarm).map(|at| self.heap.cells[at + RINGS]);
        noted.is_some_and(|it| it != known::TRUE.cell() && it != self.rings())
    }

    fn rings(&self) -> Cell {
        Cell::count(self.budget.rings)
    }

    /// Spends the outermost alarm that is due, and returns its ball.
    pub(crate) fn ring(&mut self) -> Cell {
        let outer = |&at: &usize| self.link_at(self.heap.cells[at + OUTER]);
        let chain: Vec<usize> = std::iter::successors(self.link_at(self.alarm_chain()), outer)
            .take(self.heap.cells.len() / FIELDS)
            .collect();
        let links = chain.split(|&at| self.heap.cells[at + KIND] == SHIELD).next().unwrap_or(&[]);
        let due = links.iter().rposition(|&at| self.is_due(self.moments(at, OWN))).unwrap_or(0);
        let counts_inferences = links.get(due).is_some_and(|&at| self.moment(at + OWN) == NEVER);
        for (depth, &at) in links.iter().enumerate().take(due + 1).rev() {
            if depth == due {
                self.heap.cells[at + OWN..at + EARLIEST].fill(Cell::small(NEVER as i64));
            }
            self.heap.cells[at + RINGS] =
                if depth == due { known::TRUE.cell() } else { self.rings() };
            self.sum_up(at);
        }
        self.budget.rings += 1;
        // The ball of an inner alarm is no news to the outer ones.
        for &at in chain.iter().skip(due + 1) {
            if self.heap.cells[at + RINGS] != known::TRUE.cell() {
                self.heap.cells[at + RINGS] = self.rings();
            }
        }
        self.atom(if counts_inferences {
            "inference_limit_exceeded"
        } else {
            "time_limit_exceeded"
        })
    }

    pub(crate) fn alarms(&self) -> Alarms {
        self.link_at(self.alarm_chain()).map_or(NO_ALARMS, |at| self.moments(at, EARLIEST))
    }

    /// When the first time limit rings, and after how many of the thread's inferences the first other.
    #[inline]
    pub(super) fn moments_of(&self, alarms: Alarms) -> (Option<Instant>, Option<u64>) {
        let time = alarms.is_timed().then(|| Duration::from_micros(alarms.micros));
        (
            time.and_then(|it| self.budget.origin.checked_add(it)),
            Some(alarms.inferences).filter(|&it| it != NEVER),
        )
    }

    pub(super) fn is_due(&self, alarms: Alarms) -> bool {
        self.own_inferences() > alarms.inferences
            || alarms.micros != NEVER && micros(self.budget.origin.elapsed()) >= alarms.micros
    }

    fn new_link(&mut self, kind: Cell) -> Cell {
        let mut fields = [Cell::small(NEVER as i64); FIELDS];
        (fields[OUTER], fields[KIND], fields[RINGS]) = (self.alarm_chain(), kind, self.rings());
        self.structure(known::ALARM, &fields)
    }

    /// Where the fields of a link start. A program can get hold of one, so none is trusted.
    fn link_at(&self, link: Cell) -> Option<usize> {
        let link = self.resolve(link);
        let is_link = self.functor(link) == Some(super::Functor::new(known::ALARM, FIELDS));
        is_link.then(|| self.arg_range(link).start)
    }

    fn moment(&self, index: usize) -> u64 {
        self.heap.cells[index].as_small().map_or(NEVER, |it| it.max(0) as u64)
    }

    fn moments(&self, at: usize, field: usize) -> Alarms {
        let (micros, inferences) = (self.moment(at + field), self.moment(at + field + 1));
        Alarms { micros, inferences, is_shielded: self.heap.cells[at + KIND] != ALARM }
    }

    fn sum_up(&mut self, at: usize) {
        let outer = self.link_at(self.heap.cells[at + OUTER]);
        for kind in 0..2 {
            let inherited = outer.map_or(NEVER, |outer| self.moment(outer + EARLIEST + kind));
            let earliest = self.moment(at + OWN + kind).min(inherited);
            self.heap.cells[at + EARLIEST + kind] = Cell::small(earliest as i64);
        }
    }
}

/// A time too far off to count is one that never comes, but still a time.
fn micros(time: Duration) -> u64 {
    time.as_micros().min(u128::from(NEVER - 1)) as u64
}
