//! Constrained variables: reading and narrowing their domains, and waking their propagators.
//!
//! The `clpfd` attribute is a record `'$fd'(Domain, OnValue, OnBounds, OnDomain, Wakes)`: the ends
//! of the domain's intervals as an array that no other variable shares, three lists of
//! propagators, and a count for `UNBOUNDED_WAKES`.
//!
//! The methods take any term. One that is neither a variable nor an integer counts as
//! unconstrained: it is a binding whose hook has yet to run, and to raise the type error.

use std::ops::Range;

use super::domain::{Domain, Interval};
use super::int::Int;
use super::solver::{Cells, Event, Solver, Step, require};
use crate::term::{Cell, Tag, Terms, known};

const DOMAIN: usize = 0;
const WAKES: usize = 4;
const LISTS: Range<usize> = Event::Value as usize..Event::Domain as usize + 1;
const EVERYTHING: [Cell; 2] = [known::INF.cell(), known::SUP.cell()];

/// `X #> Y, Y #> X, X #> 0` could raise bounds for ever, and each new link of a chain could raise
/// them all along it. So until a constraint next names the variable, an infinite domain wakes its
/// propagators only this often, and less often if its bounds are long.
const UNBOUNDED_WAKES: usize = 8;
const NO_WAKES: Cell = Cell::count(0);

impl Solver<'_> {
    /// The `clpfd` attribute of a resolved term.
    #[inline]
    pub(super) fn record(&self, x: Cell) -> Option<Cell> {
        let mut rest = self.store.attributes(x);
        // The count ends the walk if `put_attrs/2` was given a cyclic chain.
        for _ in 0..self.store.cells().len() {
            let &[module, value, more] = self.slots(rest) else { break };
            if self.store.resolve(module) == known::CLPFD.cell() {
                return Some(self.store.resolve(value));
            }
            rest = self.store.resolve(more);
        }
        None
    }

    fn ensure_record(&mut self, variable: Cell) -> Cell {
        self.record(variable).unwrap_or_else(|| {
            let domain = self.array(&EVERYTHING);
            let record = self.array(&[domain, Cell::NIL, Cell::NIL, Cell::NIL, NO_WAKES]);
            let fields = [known::CLPFD.cell(), record, self.store.attributes(variable)];
            let attributes = self.store.structure(known::ATT, &fields);
            self.store.set_attributes(variable, attributes);
            record
        })
    }

    /// Notes that a constraint names `x`. From now on only an integer can be bound to it.
    pub(super) fn constrain(&mut self, x: Cell) {
        let x = self.store.resolve(x);
        if x.is_var() {
            let record = self.ensure_record(x);
            self.store.note_attributed(x);
            if self.slot(record, WAKES) != NO_WAKES {
                self.set_slot(record, WAKES, NO_WAKES);
            }
        }
    }

    pub(super) fn fresh(&mut self) -> Cell {
        let variable = self.store.new_var();
        self.ensure_record(variable);
        self.store.resolve(variable)
    }

    pub(super) fn watch(&mut self, x: Cell, event: Event, propagator: Cell) {
        let x = self.store.resolve(x);
        if x.is_var() {
            let record = self.ensure_record(x);
            let list = self.store.cons(propagator, self.slot(record, event as usize));
            self.set_slot(record, event as usize, list);
        }
    }

    /// The propagators in a record, retired ones included.
    pub(super) fn propagators(&self, record: Cell) -> impl Iterator<Item = Cell> {
        LISTS.flat_map(move |list| self.store.list_items(self.slot(record, list)).0)
    }

    #[inline(always)]
    fn intervals_in(&self, record: Option<Cell>) -> &[[Cell; 2]] {
        match self.slots(self.slot(record.unwrap_or(Cell::NIL), DOMAIN)).as_chunks().0 {
            [] => &[EVERYTHING],
            intervals => intervals,
        }
    }

    pub(super) fn has_holes(&self, x: Cell) -> bool {
        self.intervals_in(self.record(self.store.resolve(x))).len() > 1
    }

    #[inline(always)]
    fn bound(&self, end: Cell) -> Int {
        Int::read_bound(self.store, end)
    }

    /// The positions of the intervals that have a member in `low..high`.
    #[inline]
    fn overlap(&self, intervals: &[[Cell; 2]], low: &Int, high: &Int) -> Range<usize> {
        let first = intervals.partition_point(|&[_, end]| self.bound(end) < *low);
        let count = intervals[first..].partition_point(|&[start, _]| self.bound(start) <= *high);
        first..first + count
    }

    #[inline]
    pub(super) fn value(&self, x: Cell) -> Option<Int> {
        Int::read(self.store, self.store.resolve(x))
    }

    #[inline]
    pub(super) fn is_fixed(&self, x: Cell) -> bool {
        self.store.resolve(x).is_integer()
    }

    #[inline]
    pub(crate) fn bounds(&self, x: Cell) -> Interval {
        let x = self.store.resolve(x);
        if let Some(value) = Int::read(self.store, x) {
            return (value.clone(), value);
        }
        let intervals = self.intervals_in(self.record(x));
        (self.bound(intervals[0][0]), self.bound(intervals[intervals.len() - 1][1]))
    }

    /// The bounds of `x`, or of `-x`.
    pub(super) fn signed_bounds(&self, x: Cell, negated: bool) -> Interval {
        let (low, high) = self.bounds(x);
        if negated { (-&high, -&low) } else { (low, high) }
    }

    pub(crate) fn domain(&self, x: Cell) -> Domain {
        match self.value(x) {
            Some(value) => Domain::between(value.clone(), value),
            None => self.domain_in(self.record(self.store.resolve(x))),
        }
    }

    fn domain_in(&self, record: Option<Cell>) -> Domain {
        let intervals = self.intervals_in(record).iter();
        Domain(intervals.map(|&[low, high]| (self.bound(low), self.bound(high))).collect())
    }

    #[inline]
    pub(super) fn contains(&self, x: Cell, value: &Int) -> bool {
        let x = self.store.resolve(x);
        match Int::read(self.store, x) {
            Some(own) => own == *value,
            None => !self.overlap(self.intervals_in(self.record(x)), value, value).is_empty(),
        }
    }

    /// Takes `low..high` out of the domain.
    pub(super) fn exclude(&mut self, x: Cell, low: &Int, high: &Int) -> Step {
        let x = self.store.resolve(x);
        if !x.is_var() {
            return require(self.value(x).is_none_or(|value| value < *low || value > *high));
        }
        let intervals = self.intervals_in(self.record(x));
        let hit = self.overlap(intervals, low, high);
        if hit.is_empty() || low > high {
            return Ok(());
        }
        let (start, end) = (intervals[hit.start][0], intervals[hit.end - 1][1]);
        let mut ends = Cells::from_slice(intervals[..hit.start].as_flattened());
        let after = Cells::from_slice(intervals[hit.end..].as_flattened());
        if self.bound(start) < *low {
            ends.extend_from_slice(&[start, low.previous().write(self.store)?]);
        }
        if self.bound(end) > *high {
            ends.extend_from_slice(&[high.next().write(self.store)?, end]);
        }
        ends.extend_from_slice(&after);
        self.replace_domain(x, &ends)
    }

    #[inline]
    pub(crate) fn remove(&mut self, x: Cell, value: &Int) -> Step {
        self.exclude(x, value, value)
    }

    /// Keeps only `low..high` of the domain.
    pub(crate) fn within(&mut self, x: Cell, low: &Int, high: &Int) -> Step {
        if low == high {
            return self.fix(x, low);
        }
        let (min, max) = self.bounds(x);
        if *low > min {
            self.exclude(x, &Int::Inf, &low.previous())?;
        }
        if *high < max {
            self.exclude(x, &high.next(), &Int::Sup)?;
        }
        Ok(())
    }

    /// Keeps `x`, or `-x`, within `low..high`.
    pub(super) fn signed_within(&mut self, x: Cell, negated: bool, low: &Int, high: &Int) -> Step {
        if negated { self.within(x, &-high, &-low) } else { self.within(x, low, high) }
    }

    pub(super) fn at_least(&mut self, x: Cell, low: &Int) -> Step {
        self.within(x, low, &Int::Sup)
    }

    pub(super) fn at_most(&mut self, x: Cell, high: &Int) -> Step {
        self.within(x, &Int::Inf, high)
    }

    pub(super) fn restrict(&mut self, x: Cell, allowed: &Domain) -> Step {
        if let [(low, high)] = &allowed.0[..] {
            return self.within(x, low, high);
        }
        let x = self.store.resolve(x);
        let old = self.domain(x);
        let new = old.intersection(allowed);
        self.store.pace(old.0.len() + allowed.0.len(), 0)?;
        require(!new.is_empty())?;
        if new == old || !x.is_var() {
            return Ok(());
        }
        let mut ends = Cells::new();
        for (low, high) in &new.0 {
            ends.extend_from_slice(&[low.write(self.store)?, high.write(self.store)?]);
        }
        self.replace_domain(x, &ends)
    }

    pub(super) fn fix(&mut self, x: Cell, value: &Int) -> Step {
        let x = self.store.resolve(x);
        require(value.is_finite() && self.contains(x, value))?;
        if x.is_var() {
            let value = value.write(self.store)?;
            if let Some(record) = self.bind(x, value) {
                self.wake(record, Event::Value)?;
            }
        }
        Ok(())
    }

    /// Binds a variable and returns its record. The hooks run only if it has other attributes.
    fn bind(&mut self, variable: Cell, value: Cell) -> Option<Cell> {
        let record = self.record(variable);
        if record.is_some() && self.is_only_ours(variable) {
            self.store.assign(variable.index(), value);
        } else {
            self.store.bind(variable, value);
        }
        record
    }

    fn is_only_ours(&self, variable: Cell) -> bool {
        self.slot(self.store.attributes(variable), 2) == Cell::NIL
    }

    /// Gives a resolved variable a smaller domain.
    fn replace_domain(&mut self, variable: Cell, ends: &[Cell]) -> Step {
        let &[first, .., last] = ends else { return require(false) };
        let (low, high) = (self.bound(first), self.bound(last));
        if low == high {
            return self.fix(variable, &low);
        }
        self.store.pace(ends.len(), 0)?;
        let (min, max) = self.bounds(variable);
        let record = self.ensure_record(variable);
        let old = self.slot(record, DOMAIN);
        if old.index() >= self.heap_at_start && self.slots(old).len() == ends.len() {
            // Bounds that creep towards each other then need neither heap nor trail.
            self.store.assign_all(old.index() + 1, ends);
        } else {
            let new = self.array(ends);
            self.set_slot(record, DOMAIN, new);
        }
        let gains_bound = low.is_finite() != min.is_finite() || high.is_finite() != max.is_finite();
        if !(gains_bound || low.is_finite() && high.is_finite()) {
            let wakes = self.slot(record, WAKES).index();
            if wakes >= UNBOUNDED_WAKES {
                return Ok(());
            }
            self.set_slot(record, WAKES, Cell::count(wakes + 1 + (low.bits() + high.bits()) / 64));
        }
        self.wake(record, if low == min && high == max { Event::Domain } else { Event::Bounds })
    }

    fn wake(&mut self, record: Cell, event: Event) -> Step {
        for list in event as usize..LISTS.end {
            let mut rest = self.slot(record, list);
            while rest.is(Tag::List) {
                self.enqueue(self.store.arg(rest, 0));
                rest = self.store.arg(rest, 1);
                self.store.pace(1, 0)?;
            }
        }
        Ok(())
    }

    /// Makes two variables or integers one.
    pub(super) fn alias(&mut self, x: Cell, y: Cell) -> Step {
        if let Some(value) = self.value(x) {
            return self.fix(y, &value);
        }
        if let Some(value) = self.value(y) {
            return self.fix(x, &value);
        }
        self.constrain(x);
        self.constrain(y);
        let (x, y) = (self.store.resolve(x), self.store.resolve(y));
        if x == y || !x.is_var() || !y.is_var() {
            return Ok(());
        }
        let (older, younger) = if x.index() < y.index() { (x, y) } else { (y, x) };
        if !self.is_only_ours(younger) {
            // Its hooks, this library's among them, do the rest.
            self.store.bind(younger, older);
            return Ok(());
        }
        self.bind(younger, older).map_or(Ok(()), |record| self.unified(record, older))
    }

    /// Follows up the binding, to an integer or a variable, of the variable that had this record.
    pub(crate) fn unified(&mut self, record: Cell, other: Cell) -> Step {
        if let Some(value) = Int::read(self.store, other) {
            value.admit()?;
            require(!self.overlap(self.intervals_in(Some(record)), &value, &value).is_empty())?;
            return self.wake(record, Event::Value);
        }
        self.constrain(other);
        for event in [Event::Value, Event::Bounds, Event::Domain] {
            let (propagators, _) = self.store.list_items(self.slot(record, event as usize));
            self.store.pace(propagators.len(), 0)?;
            for &propagator in propagators.iter().rev() {
                self.merge_repeated_terms(propagator, other)?;
                if self.kind(propagator).is_some() {
                    self.watch(other, event, propagator);
                    self.enqueue(propagator);
                }
            }
        }
        self.restrict(other, &self.domain_in(Some(record)))
    }
}
