//! Rules as they are compiled: each has an action, and a plan for each change that concerns it.

use super::keys::Path;
use super::passing::Passed;
use super::relation::FactRef;
use crate::term::Atom;

#[derive(Clone)]
pub(super) struct Rule {
    pub(super) name: Atom,
    pub(super) module: Atom,
    pub(super) file: Atom,
    pub(super) agenda: usize,
    pub(super) priority: i64,
    /// Whether a match can be found twice, so that it must be remembered.
    pub(super) is_tracked: bool,
    pub(super) is_gone: bool,
    pub(super) action: Atom,
    /// The plan that tells whether a match still holds, if more than its own facts decide that.
    pub(super) check: Option<u32>,
    pub(super) plans: std::ops::Range<u32>,
}

/// Which changes to the facts count.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Direction {
    Added,
    Removed,
    Both,
}

impl Direction {
    pub(super) fn covers(self, change: Direction) -> bool {
        self == change || self == Direction::Both
    }
}

/// What makes a plan worth running.
#[derive(Clone)]
pub(super) enum Cause {
    /// The rule is new.
    Start,
    /// There is a new fact for the pattern at this position.
    Fact(usize),
    /// A change under a negation or an aggregate; the plan is given the values at these paths.
    Change(Direction, Vec<Path>),
    Check,
}

/// A compiled goal that evaluates the conditions, or one of their alternatives.
#[derive(Clone)]
pub(super) struct Plan {
    pub(super) rule: u32,
    pub(super) goal: Atom,
    pub(super) cause: Cause,
    /// The relation of each pattern whose fact is part of a match.
    pub(super) patterns: Vec<u32>,
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Total {
    Count,
    Sum(usize),
    Max(usize),
    Min(usize),
}

/// What a pattern is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Its fact has this position in the match.
    Matched(usize),
    /// Any fact will do, and this kind of change can make the match false.
    Tested(Direction),
    /// As `Tested(Removed)`, and what the match infers rests on the fact.
    Witness,
    /// All its facts are wanted, the oldest first.
    Gathered,
    Totalled(Total),
    /// Only the facts from before the change that is being followed.
    Earlier,
}

#[derive(Clone)]
pub(super) struct Step {
    pub(super) relation: u32,
    pub(super) role: Role,
    pub(super) index: usize,
    /// For when another goal has left part of the key unbound.
    pub(super) fallback: usize,
    /// The fact that a test came to last, and its bucket. What settled a test once is likely to do
    /// so again, and what came before it is not.
    pub(super) last: (FactRef, u64),
    pub(super) passed: Passed,
}
