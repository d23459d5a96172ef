//! Which variable `labeling/2` tries next.

use super::int::{Int, ZERO};
use super::solver::{Solver, Step};
use crate::term::{Cell, Tag, Terms};

#[derive(Clone, Copy)]
pub(crate) enum Selection {
    Leftmost,
    SmallestDomain,
    MostConstrained,
    LowestMinimum,
    HighestMaximum,
}

impl Selection {
    pub(crate) fn named(option: &str) -> Option<Selection> {
        Some(match option {
            "leftmost" => Selection::Leftmost,
            "ff" => Selection::SmallestDomain,
            "ffc" => Selection::MostConstrained,
            "min" => Selection::LowestMinimum,
            "max" => Selection::HighestMaximum,
            _ => return None,
        })
    }
}

impl Solver<'_> {
    /// The leftmost of the best variables in a list, and the list from its first variable on.
    pub(crate) fn select(
        &mut self,
        selection: Selection,
        list: Cell,
    ) -> Step<Option<(Cell, Cell)>> {
        let mut best: Option<((Int, Int), Cell)> = None;
        let (mut rest, mut from_first) = (list, list);
        while rest.is(Tag::List) {
            self.store.pace(1, 0)?;
            let variable = self.store.arg(rest, 0);
            rest = self.store.arg(rest, 1);
            if !variable.is_var() {
                if best.is_none() {
                    from_first = rest;
                }
                continue;
            }
            let cost = match selection {
                Selection::Leftmost => return Ok(Some((variable, from_first))),
                Selection::SmallestDomain => (self.domain(variable).size(), ZERO),
                Selection::MostConstrained => {
                    let size = self.domain(variable).size();
                    if best.as_ref().is_some_and(|((least, _), _)| size > *least) {
                        continue;
                    }
                    (size, -&Int::count(self.degree(variable)))
                }
                Selection::LowestMinimum => (self.bounds(variable).0, ZERO),
                Selection::HighestMaximum => (-&self.bounds(variable).1, ZERO),
            };
            if best.as_ref().is_none_or(|(least, _)| cost < *least) {
                best = Some((cost, variable));
            }
        }
        Ok(best.map(|(_, variable)| (variable, from_first)))
    }

    /// How many constraints still watch a resolved variable.
    pub(crate) fn degree(&self, variable: Cell) -> usize {
        let count = |record| self.propagators(record).filter(|&it| self.kind(it).is_some()).count();
        self.record(variable).map_or(0, count)
    }
}
