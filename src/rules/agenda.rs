//! What waits to be done, in the order of firing, and the matches that are remembered.

use std::cmp::Ordering;
use std::sync::Arc;

use smallvec::SmallVec;

use super::program::Direction;
use super::relation::FactRef;
use super::undo::{Undo, UndoSet, UndoVec};
use crate::compile::{Clause, PredId};
use crate::term::{AtomMarks, Stored, Terms};

pub(super) type Facts = SmallVec<[FactRef; 3]>;
/// Stamps, the newest first.
pub(super) type Rank = SmallVec<[u64; 4]>;

/// A search that has been left half done: one step goes on from a stamp downwards.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub(super) step: usize,
    pub(super) newest: u64,
    /// How many facts that step takes before the rest is put off again.
    pub(super) width: usize,
}

#[derive(Clone, Default)]
pub(super) struct Search {
    pub(super) plan: u32,
    /// The fact that is the newest of every match that it finds.
    pub(super) seed: Option<FactRef>,
    /// The fact whose coming or going it follows, under a negation or an aggregate.
    pub(super) changed: Option<Clause>,
    /// No fact of a match that it finds is newer.
    pub(super) newest: u64,
    /// The stamp of the first change that it follows.
    pub(super) since: u64,
    pub(super) window: Option<Window>,
}

/// What only a match that has fired can have.
#[derive(Clone, Default)]
pub(super) struct Effects {
    pub(super) inferred: Vec<FactRef>,
    /// The facts that made its `exists/1` conditions true. In a circular rule, also the inferred
    /// facts that any other condition may have needed.
    pub(super) witnesses: Vec<FactRef>,
    pub(super) watches: Vec<Link>,
    pub(super) is_suspect: bool,
}

/// A match, or else a search.
#[derive(Clone, Default)]
pub(super) struct Item {
    /// 0 in a vacant slot.
    pub(super) stamp: u64,
    pub(super) rule: u32,
    /// Whether a heap or a run holds its number, so that it can be cancelled but not yet freed.
    pub(super) is_held: bool,
    pub(super) is_cancelled: bool,
    /// That of a search is no lower than that of any match that it can find.
    pub(super) rank: Rank,
    pub(super) facts: Facts,
    /// The bindings that do not follow from the facts.
    pub(super) extra: Option<Arc<Stored>>,
    pub(super) search: Option<Box<Search>>,
    /// The hash under which it is found again.
    pub(super) identity: Option<u64>,
    pub(super) effects: Option<Box<Effects>>,
}

impl Item {
    /// `Greater` if it comes first. A search comes before the matches that it might equal.
    #[inline]
    fn order(&self, other: &Item) -> Ordering {
        let by_position = || other.facts.iter().map(stamp).cmp(self.facts.iter().map(stamp));
        (self.rank.as_slice().cmp(&other.rank))
            .then(self.search.is_some().cmp(&other.search.is_some()))
            .then(other.rule.cmp(&self.rule))
            .then_with(by_position)
            .then(other.stamp.cmp(&self.stamp))
    }

    pub(super) fn inferred(&self) -> &[FactRef] {
        self.effects.as_ref().map_or(&[], |it| &it.inferred)
    }

    pub(super) fn witnesses(&self) -> &[FactRef] {
        self.effects.as_ref().map_or(&[], |it| &it.witnesses)
    }

    /// The facts that its inferences rest on.
    pub(super) fn grounds(&self) -> impl Iterator<Item = FactRef> {
        self.facts.iter().chain(self.witnesses()).copied()
    }

    pub(super) fn extra_bytes(&self) -> usize {
        let changed = self.search.as_ref().and_then(|it| it.changed.as_ref());
        self.extra.as_ref().map_or(0, |it| it.bytes()) + changed.map_or(0, |it| it.bytes())
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.extra.iter().for_each(|it| marks.cells(it.cells()));
        let changed = self.search.iter().flat_map(|it| &it.changed);
        changed.for_each(|it| marks.cells(it.cells()));
    }
}

pub(super) fn stamp(fact: &FactRef) -> u64 {
    fact.stamp
}

/// An item, unless its slot has been freed since.
#[derive(Clone, Copy, Default)]
pub(super) struct Handle {
    pub(super) id: u32,
    pub(super) stamp: u64,
}

/// A key under which items are looked up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Link {
    Identity(u64),
    /// The matches that a fact's coming to, or going from, a bucket can make false.
    OnAdding(u64),
    OnRemoving(u64),
    /// The matches that need the fact with this stamp, or another in its place.
    OnLosing(u64),
    /// The matches that inferred something from the fact with this stamp.
    Uses(u64),
    /// The matches that inferred it.
    Supports(u64),
}

impl Link {
    pub(super) fn on(change: Direction, bucket: u64) -> Link {
        if change == Direction::Added { Link::OnAdding(bucket) } else { Link::OnRemoving(bucket) }
    }
}

#[derive(Clone, Default)]
pub(super) struct Items {
    pub(super) slots: UndoVec<Item>,
    pub(super) vacant: UndoVec<u32>,
    pub(super) links: UndoSet<(Link, u32)>,
}

impl std::ops::Index<u32> for Items {
    type Output = Item;

    #[inline(always)]
    fn index(&self, id: u32) -> &Item {
        &self.slots[id as usize]
    }
}

impl Items {
    #[inline(always)]
    pub(super) fn edit(&mut self, id: u32) -> &mut Item {
        self.slots.edit(id as usize)
    }

    pub(super) fn effects(&mut self, id: u32) -> &mut Effects {
        self.edit(id).effects.get_or_insert_default()
    }

    pub(super) fn len(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    pub(super) fn bytes(&self) -> usize {
        (self.len() + self.slots.len() / 8) * size_of::<Item>() + self.links.len() * 80
    }

    pub(super) fn handle(&self, id: u32) -> Handle {
        Handle { id, stamp: self[id].stamp }
    }

    pub(super) fn is_live(&self, handle: Handle) -> bool {
        let item = self.slots.get(handle.id as usize);
        item.is_some_and(|it| it.stamp == handle.stamp && !it.is_cancelled)
    }

    pub(super) fn under(&self, link: Link) -> impl Iterator<Item = u32> {
        self.links.range((link, 0)..).take_while(move |it| it.0 == link).map(|it| it.1)
    }

    pub(super) fn for_each_part(&mut self, step: fn(&mut dyn Undo)) {
        step(&mut self.slots);
        step(&mut self.vacant);
        step(&mut self.links);
    }
}

/// A search for the matches of a new fact. These come in the order of their ranks.
#[derive(Clone, Copy, Default)]
pub(super) struct Seed {
    pub(super) stamp: u64,
    pub(super) row: u32,
    pub(super) plan: u32,
}

/// What waits at one priority.
#[derive(Clone, Default)]
pub(super) struct Level {
    pub(super) priority: i64,
    pub(super) seeds: UndoVec<Seed>,
    /// A binary heap of items. It cannot be the standard one, which no transaction could follow.
    pub(super) heap: UndoVec<u32>,
}

impl Level {
    pub(super) fn push(&mut self, items: &Items, id: u32) {
        let mut at = self.heap.len();
        self.heap.push(id);
        while at > 0 && items[id].order(&items[self.heap[(at - 1) / 2]]).is_gt() {
            *self.heap.edit(at) = self.heap[(at - 1) / 2];
            at = (at - 1) / 2;
        }
        *self.heap.edit(at) = id;
    }

    pub(super) fn pop(&mut self, items: &Items) -> Option<u32> {
        let last = self.heap.pop()?;
        let Some(&first) = self.heap.first() else { return Some(last) };
        let mut at = 0;
        while let Some(&left) = self.heap.get(2 * at + 1) {
            let right = self.heap.get(2 * at + 2);
            let is_right = right.is_some_and(|&it| items[it].order(&items[left]).is_gt());
            let child = 2 * at + 1 + usize::from(is_right);
            if items[last].order(&items[self.heap[child]]).is_gt() {
                break;
            }
            *self.heap.edit(at) = self.heap[child];
            at = child;
        }
        *self.heap.edit(at) = last;
        Some(first)
    }

    /// Takes the cancelled items out.
    pub(super) fn sweep(&mut self, items: &Items) -> Vec<u32> {
        let mut cancelled = Vec::new();
        self.heap.replace_with(|heap| {
            cancelled.extend(heap.extract_if(.., |it| items[*it].is_cancelled));
            if !cancelled.is_empty() {
                heap.sort_unstable_by(|&a, &b| items[b].order(&items[a]));
            }
        });
        cancelled
    }
}

/// That of one module.
#[derive(Clone)]
pub(super) struct Agenda {
    pub(super) module: crate::term::Atom,
    /// By rising priority.
    pub(super) levels: Vec<Level>,
    /// Nothing waits from this level up.
    pub(super) top: usize,
}

impl Agenda {
    #[inline]
    pub(super) fn level(&mut self, priority: i64) -> &mut Level {
        let at = self.levels.partition_point(|it| it.priority < priority);
        if self.levels.get(at).is_none_or(|it| it.priority != priority) {
            self.levels.insert(at, Level { priority, ..Level::default() });
            self.top = self.levels.len();
        }
        self.top = self.top.max(at + 1);
        &mut self.levels[at]
    }

    #[inline]
    pub(super) fn busiest(&mut self) -> Option<&mut Level> {
        let is_busy = |it: &Level| !it.seeds.is_empty() || !it.heap.is_empty();
        self.top = self.levels[..self.top].iter().rposition(is_busy).map_or(0, |at| at + 1);
        self.levels[..self.top].last_mut()
    }

    pub(super) fn for_each_part(&mut self, step: fn(&mut dyn Undo)) {
        self.top = self.levels.len();
        for level in &mut self.levels {
            step(&mut level.seeds);
            step(&mut level.heap);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Fire,
    /// As `Fire`, and each firing and change is shown.
    Watch,
    /// Finds the waiting matches, in order.
    List,
    /// Only withdraws what has lost its support.
    Settle,
}

#[derive(Clone)]
pub(super) struct Run {
    pub(super) agenda: Option<usize>,
    pub(super) mode: Mode,
    /// How many transactions were open when it began.
    pub(super) transactions: usize,
    pub(super) most_firings: u64,
    pub(super) firings: u64,
    pub(super) most_facts: usize,
    pub(super) firing: Option<Handle>,
    pub(super) listed: Vec<u32>,
    /// What has not been shown yet.
    pub(super) changes: Vec<(Direction, Clause)>,
}

/// Why a match is checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Occasion {
    /// It is next to fire.
    Turn,
    /// It has fired, and something that it read has changed.
    Change,
    /// A doubted fact needs it to hold without any doubted witness.
    Trial,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Task {
    #[default]
    None,
    /// `item` is where the search came from, unless that was a seed.
    Search {
        item: Option<u32>,
    },
    Check {
        item: u32,
        occasion: Occasion,
    },
}

/// What a condition may not do to a declared fact.
#[derive(Clone, Copy)]
pub(crate) enum Trespass {
    Read(PredId),
    Change(PredId),
}

/// The conditions that are being run. Nothing else changes until they have run to their end, so
/// an error or a limit loses nothing.
#[derive(Clone, Default)]
pub(super) struct Evaluation {
    pub(super) task: Task,
    pub(super) plan: u32,
    pub(super) search: Search,
    pub(super) chosen: Facts,
    pub(super) found: Vec<(Facts, Option<Arc<Stored>>)>,
    pub(super) found_bytes: usize,
    /// What has been put off.
    pub(super) rest: Option<Window>,
    pub(super) reads: Vec<Link>,
    /// The inferred facts that a check has come to, if its rule is circular.
    pub(super) needed: Option<Vec<FactRef>>,
    /// Its witnesses, once a check has succeeded.
    pub(super) holds: Option<Vec<FactRef>>,
    pub(super) trespass: Option<Trespass>,
}

impl Evaluation {
    pub(super) fn bytes(&self) -> usize {
        let read = size_of_val(&*self.reads) + self.needed.as_deref().map_or(0, size_of_val);
        self.found_bytes + self.found.len() * size_of::<Item>() + read
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.found.iter().flat_map(|it| &it.1).for_each(|it| marks.cells(it.cells()));
    }
}
