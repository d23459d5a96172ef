//! Going through the facts that a pattern may match, while conditions are run.

use std::ops::Range;
use std::sync::Arc;

use super::agenda::{Link, Occasion, Task, Window};
use super::keys::value_at;
use super::passing::{Passed, most_entries};
use super::program::{Cause, Direction, Role, Step, Total};
use super::relation::{Bucket, FactRef, Reason};
use super::{NONE, Network};
use crate::compile::Clause;
use crate::term::{Cell, Functor, Store, Stored, Terms};

/// How many facts a step takes before the rest is put off, and how that grows each time.
const FIRST_WIDTH: usize = 4;
const WIDENING: usize = 4;

/// The facts cannot change while one is open.
#[derive(Clone, Copy)]
pub(crate) struct Cursor {
    step: usize,
    index: usize,
    hash: u64,
    row: u32,
    /// The row at which it ends, and the one that follows the oldest.
    end: u32,
    wrap: u32,
    /// Its place among the reads of a check, if only the fact that it comes to last matters.
    read: u32,
    pub(crate) has_several: bool,
}

impl Cursor {
    pub(crate) fn is_over(&self) -> bool {
        self.row == NONE
    }
}

impl Network {
    /// `None` unless conditions are being run that have such a step.
    #[inline]
    fn step(&self, number: usize, functor: Functor) -> Option<&Step> {
        let plan = self.plans.get(self.evaluation.plan as usize).filter(|_| self.is_matching())?;
        plan.steps.get(number).filter(|it| self.relations[it.relation as usize].functor == functor)
    }

    fn note_read(&mut self, relation: u32, index: usize, hash: u64, direction: Direction) {
        if let Task::Check { .. } = self.evaluation.task {
            let bucket = self.bucket_key(relation, index, hash);
            for change in [Direction::Added, Direction::Removed] {
                let link = Link::on(change, bucket);
                if direction.covers(change) && self.evaluation.reads.last() != Some(&link) {
                    self.evaluation.reads.push(link);
                }
            }
        }
    }

    #[inline]
    pub(crate) fn open(&mut self, store: &Store, step: usize, pattern: Cell) -> Option<Cursor> {
        let &Step { relation, role, index, fallback, last, .. } =
            self.step(step, store.functor(pattern)?)?;
        let indexes = &self.relations[relation as usize].indexes;
        let hashed =
            |at: usize| Some((at, self.hasher.of_paths(store, pattern, &indexes[at].paths)?));
        let (index, hash) = hashed(index).or_else(|| hashed(fallback))?;
        let bucket = indexes[index].buckets.get(hash).copied().unwrap_or_default();
        let mut cursor = Cursor {
            step,
            index,
            hash,
            row: bucket.newest,
            end: NONE,
            wrap: NONE,
            read: NONE,
            has_several: bucket.len > 1,
        };
        match role {
            Role::Matched(position) => self.narrow(store, &mut cursor, bucket, position),
            Role::Tested(_) | Role::Witness => {
                if let Role::Tested(direction @ (Direction::Added | Direction::Both)) = role {
                    self.note_read(relation, index, hash, direction);
                } else if bucket.len > 0 && matches!(self.evaluation.task, Task::Check { .. }) {
                    cursor.read = self.evaluation.reads.len() as u32;
                    self.evaluation.reads.push(Link::OnLosing(0));
                }
                if bucket.len > 1 && last.1 == hash ^ index as u64 && self.fact(last.0).is_some() {
                    (cursor.row, cursor.end, cursor.wrap) = (last.0.row, last.0.row, bucket.newest);
                }
            }
            Role::Gathered | Role::Totalled(_) => {
                self.note_read(relation, index, hash, Direction::Both);
                cursor.row = bucket.oldest;
            }
            Role::Earlier => cursor.row = bucket.oldest,
        }
        (!cursor.is_over()).then_some(cursor)
    }

    /// Leaves out the facts whose matches are another search's, and puts off all but the newest of
    /// a long bucket, since their matches fire first and may leave nothing of the others.
    #[inline]
    fn narrow(&mut self, store: &Store, cursor: &mut Cursor, bucket: Bucket, position: usize) {
        let evaluation = &mut self.evaluation;
        let plan = &mut self.plans[evaluation.plan as usize];
        let (step, index) = (&mut plan.steps[cursor.step], cursor.index);
        let relation = &self.relations[step.relation as usize];
        let is_long = bucket.len as usize > FIRST_WIDTH && index == step.index;
        if is_long {
            self.passed_count -= step.passed.revise(&self.relations, step.relation);
        }
        step.passed.is_in_use = is_long;
        cursor.row = step.passed.first_from(relation, index, cursor.row);
        let stamp = |row: u32| relation.facts.get(row as usize).map_or(0, |it| it.stamp);
        let links = &relation.indexes[index].links;
        let mut older =
            |row: u32| step.passed.first_from(relation, index, links[row as usize].older);
        let is_before_seed = matches!(plan.cause, Cause::Fact(seed) if position < seed);
        let window = evaluation.search.window;
        let own = window.filter(|it| it.step == cursor.step);
        let newest =
            own.map_or(evaluation.search.newest - u64::from(is_before_seed), |it| it.newest);
        if stamp(bucket.oldest) > newest {
            cursor.row = NONE;
        }
        while stamp(cursor.row) > newest {
            store.charge(1);
            cursor.row = older(cursor.row);
        }
        let width = own.map_or(FIRST_WIDTH, |it| it.width);
        let after = |row: &u32| Some(older(*row)).filter(|&it| it != NONE);
        let mut rows = std::iter::successors(Some(cursor.row).filter(|&it| it != NONE), after);
        if let Some(rest) = evaluation.rest.filter(|it| it.step == cursor.step) {
            cursor.end = rows.find(|&it| stamp(it) <= rest.newest).unwrap_or(NONE);
            cursor.row = if cursor.row == cursor.end { NONE } else { cursor.row };
        } else if bucket.len as usize > width
            && evaluation.rest.is_none()
            && evaluation.found.is_empty()
            && (own.is_some() || window.is_none())
            && let Some(end) = rows.nth(width)
        {
            cursor.end = end;
            let width = width.saturating_mul(WIDENING);
            evaluation.rest = Some(Window { step: cursor.step, newest: stamp(end), width });
        }
    }

    /// The next fact, unless it must be passed over.
    #[inline]
    pub(crate) fn advance(&mut self, cursor: &mut Cursor) -> Option<&Clause> {
        let row = std::mem::replace(&mut cursor.row, NONE);
        let step = self.plans.get_mut(self.evaluation.plan as usize)?.steps.get_mut(cursor.step)?;
        let relation = &self.relations[step.relation as usize];
        let record = relation.facts.get(row as usize)?;
        let fact = FactRef { stamp: record.stamp, relation: step.relation, row };
        let links = relation.indexes.get(cursor.index)?.links.get(row as usize)?;
        let next = match step.role {
            Role::Matched(position) => {
                *self.evaluation.chosen.get_mut(position)? = fact;
                let next = step.passed.first_from(relation, cursor.index, links.older);
                let stamp = |row: u32| relation.facts.get(row as usize).map_or(0, |it| it.stamp);
                // The end itself may have been passed over.
                if next != links.older && stamp(next) <= stamp(cursor.end) { NONE } else { next }
            }
            Role::Tested(_) | Role::Witness => {
                if let Some(read) = self.evaluation.reads.get_mut(cursor.read as usize) {
                    *read = Link::OnLosing(fact.stamp);
                }
                step.last = (fact, cursor.hash ^ cursor.index as u64);
                if links.older == NONE { cursor.wrap } else { links.older }
            }
            Role::Earlier if fact.stamp >= self.evaluation.search.since => return None,
            Role::Earlier | Role::Gathered | Role::Totalled(_) => links.newer,
        };
        cursor.row = if next == cursor.end { NONE } else { next };
        if record.reason != Reason::Given {
            let needed = self.evaluation.needed.as_mut();
            if record.reason == Reason::Lost
                && (step.role == Role::Witness || needed.is_some())
                && matches!(self.evaluation.task, Task::Check { occasion: Occasion::Trial, .. })
            {
                return None;
            }
            if let Some(needed) = needed.filter(|_| step.role != Role::Tested(Direction::Added)) {
                needed.push(fact);
            }
        }
        record.clause.as_ref()
    }

    /// An aggregate that the index keeps up. `None` if it must be worked out from the facts.
    pub(crate) fn total(&mut self, store: &Store, step: usize, pattern: Cell) -> Option<i64> {
        let &Step { relation, role: Role::Totalled(total), index: at, .. } =
            self.step(step, store.functor(pattern)?)?
        else {
            return None;
        };
        if self.evaluation.needed.is_some() {
            return None;
        }
        let index = &self.relations[relation as usize].indexes[at];
        // The facts are not looked at, so the hash must be of the whole key.
        let is_atomic = |path| value_at(store, pattern, path).is_some_and(Cell::is_atomic);
        index.paths.iter().all(is_atomic).then_some(())?;
        let hash = self.hasher.of_paths(store, pattern, &index.paths)?;
        let len = index.buckets.get(hash).map_or(0, |it| it.len);
        let (integers, sum) = index.sums.get(hash).copied().unwrap_or_default();
        let mut ordered = index.ordered.range((hash, i64::MIN, 0)..=(hash, i64::MAX, NONE));
        let value = match total {
            Total::Count => len.into(),
            _ if integers != len => return None,
            Total::Sum(_) => sum.try_into().ok()?,
            Total::Max(_) => ordered.next_back()?.1,
            Total::Min(_) => ordered.next()?.1,
        };
        self.note_read(relation, at, hash, Direction::Both);
        Some(value)
    }

    /// Takes the facts that the steps have come to as a match.
    #[inline]
    pub(crate) fn found(&mut self, extra: Option<Stored>) {
        let evaluation = &mut self.evaluation;
        if let Task::Search { .. } = evaluation.task {
            evaluation.found_bytes += extra.as_ref().map_or(0, Stored::bytes);
            evaluation.found.push((evaluation.chosen.clone(), extra.map(Arc::new)));
        }
    }

    /// The match that is being checked holds. Each witness is a step and the fact that it found.
    pub(crate) fn holds(&mut self, store: &Store, witnesses: &[(usize, Cell)]) {
        let find = |&(step, fact): &(usize, Cell)| {
            self.find(self.step(step, store.functor(fact)?)?.relation, store, fact)
        };
        self.evaluation.holds = Some(witnesses.iter().filter_map(find).collect());
    }

    /// The fact that a search has at this position is ruled out by what these steps have found.
    pub(crate) fn rule_out(&mut self, position: usize, grounds: Range<usize>) -> Option<()> {
        let is_matching = self.is_matching();
        let plan = self.plans.get_mut(self.evaluation.plan as usize).filter(|_| is_matching)?;
        let is_open = |it: &Step| it.role == Role::Matched(position) && it.passed.is_in_use;
        let step = plan.steps.iter().position(is_open)?;
        let fact = *self.evaluation.chosen.get(position).filter(|it| it.stamp != 0)?;
        for ground in grounds {
            let relation = plan.steps.get(ground)?.relation;
            let ground = (relation, self.relations[relation as usize].losses);
            let known = &mut plan.steps[step].passed.grounds;
            if !known.contains(&ground) {
                known.push(ground);
            }
        }
        let is_new = plan.steps[step].passed.stretches.try_insert(fact.stamp, fact).is_ok();
        self.passed_count += usize::from(is_new);
        self.limit_passed();
        Some(())
    }

    #[inline]
    pub(super) fn limit_passed(&mut self) {
        if self.passed_count > most_entries(self.counts.facts) {
            self.forget_passed();
        }
    }

    pub(super) fn forget_passed(&mut self) {
        if std::mem::take(&mut self.passed_count) > 0 {
            let steps = self.plans.iter_mut().flat_map(|it| &mut it.steps);
            steps.for_each(|it| it.passed = Passed::default());
        }
    }
}
