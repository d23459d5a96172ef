//! Sets of integers, taken off the heap for set operations, and their `1..3\/5` notation.

use smallvec::{SmallVec, smallvec};

use super::int::{Int, ONE, ZERO};
use crate::term::{Cell, Result, Revisits, Store, Terms, known};

/// The integers from the first to the second; none if they are out of order.
pub(super) type Interval = (Int, Int);

/// Non-empty intervals in ascending order, with a gap between any two.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Domain(pub(super) SmallVec<[Interval; 4]>);

fn is_inhabited((low, high): &Interval) -> bool {
    low <= high && *low != Int::Sup && *high != Int::Inf
}

impl Domain {
    pub(super) fn between(low: Int, high: Int) -> Domain {
        let interval = (low, high);
        Domain(if is_inhabited(&interval) { smallvec![interval] } else { SmallVec::new() })
    }

    /// The union of any intervals.
    pub(super) fn of(intervals: impl IntoIterator<Item = Interval>) -> Domain {
        let mut intervals: SmallVec<_> = intervals.into_iter().filter(is_inhabited).collect();
        intervals.sort_unstable();
        intervals.dedup_by(|(low, high): &mut Interval, (_, reach): &mut Interval| {
            let touches = *low <= reach.next();
            if touches && high > reach {
                std::mem::swap(high, reach);
            }
            touches
        });
        Domain(intervals)
    }

    pub(super) fn of_values(values: impl IntoIterator<Item = Int>) -> Domain {
        Domain::of(values.into_iter().map(|value| (value.clone(), value)))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The members of a finite domain, ascending.
    pub(super) fn values(&self) -> impl Iterator<Item = Int> + '_ {
        self.0.iter().flat_map(|(low, high)| {
            std::iter::successors(Some(low.clone()), move |it| (it < high).then(|| it.next()))
        })
    }

    pub(crate) fn size(&self) -> Int {
        self.0.iter().fold(ZERO, |size, (low, high)| &size + &(high - low).next())
    }

    pub(super) fn union(self, other: Domain) -> Domain {
        Domain::of(self.0.into_iter().chain(other.0))
    }

    pub(super) fn intersection(&self, other: &Domain) -> Domain {
        let mut common = SmallVec::new();
        let (mut left, mut right) = (0, 0);
        while let (Some(a), Some(b)) = (self.0.get(left), other.0.get(right)) {
            let (low, high) = (Ord::max(&a.0, &b.0), Ord::min(&a.1, &b.1));
            if low <= high {
                common.push((low.clone(), high.clone()));
            }
            if a.1 < b.1 { left += 1 } else { right += 1 }
        }
        Domain(common)
    }

    pub(crate) fn complement(&self) -> Domain {
        let starts = std::iter::once(Int::Inf).chain(self.0.iter().map(|(_, high)| high.next()));
        let ends = self.0.iter().map(|(low, _)| low.previous()).chain([Int::Sup]);
        Domain(starts.zip(ends).filter(is_inhabited).collect())
    }

    /// Maps each interval; the images may overlap or be empty.
    pub(super) fn map(&self, image: impl Fn(&Int, &Int) -> Interval) -> Domain {
        Domain::of(self.0.iter().map(|(low, high)| image(low, high)))
    }

    pub(super) fn negated(&self) -> Domain {
        Domain(self.0.iter().rev().map(|(low, high)| (-high, -low)).collect())
    }

    /// Reads an integer, `Low..High`, or a union of these with `\/`.
    pub(crate) fn parse(store: &mut Store, term: Cell) -> Result<Domain> {
        let mut intervals: SmallVec<[Interval; 4]> = SmallVec::new();
        let mut pending: SmallVec<[Cell; 8]> = smallvec![store.resolve(term)];
        let mut revisits = Revisits::new(store);
        while let Some(part) = pending.pop() {
            if let Some([left, right]) = store.unpack(part, known::UNION) {
                if !revisits.repeats(store, part) {
                    pending.extend([right, left]);
                }
                continue;
            }
            let [low, high] = store.unpack(part, known::RANGE).unwrap_or([part, part]);
            if low.is_var() || high.is_var() {
                return Err(store.instantiation_error());
            }
            if !(low.is_integer() || low == known::INF.cell())
                || !(high.is_integer() || high == known::SUP.cell())
            {
                return Err(store.domain_error("clpfd_domain", term));
            }
            intervals.push((Int::read_bound(store, low), Int::read_bound(store, high)));
        }
        Ok(Domain::of(intervals))
    }

    /// The notation that `parse` reads. A lone integer is `N..N`, and no integer is `1..0`.
    pub(crate) fn write(&self, store: &mut Store) -> Result<Cell> {
        let mut whole = None;
        let nothing = [(ONE, ZERO)];
        for (low, high) in if self.is_empty() { &nothing[..] } else { &self.0[..] } {
            let ends = [low.write(store)?, high.write(store)?];
            let is_point = low == high && self.0.len() > 1;
            let part = if is_point { ends[0] } else { store.structure(known::RANGE, &ends) };
            whole = Some(whole.map_or(part, |left| store.structure(known::UNION, &[left, part])));
        }
        Ok(whole.unwrap_or(Cell::NIL))
    }

    /// A list of `Low-High`.
    pub(crate) fn write_intervals(&self, store: &mut Store) -> Result<Cell> {
        let mut list = Cell::NIL;
        for (low, high) in self.0.iter().rev() {
            let (low, high) = (low.write(store)?, high.write(store)?);
            let pair = store.pair(low, high);
            list = store.cons(pair, list);
        }
        Ok(list)
    }
}
