//! Constraints on order: `zcompare/3` and `lex_chain/1`.

use super::int::Int;
use super::solver::{Event, Kind, Progress, Solver, Step, require};
use crate::term::{Cell, known};

impl Solver<'_> {
    /// Binds the order once the domains decide it. The library does the converse.
    pub(super) fn post_compare(&mut self, goal: Cell, order: Cell, x: Cell, y: Cell) -> Step {
        let (x, y) = (self.expect_variable(x)?, self.expect_variable(y)?);
        self.spawn(Kind::Compare, &[goal, order, x, y], &[x, y], Event::Bounds);
        Ok(())
    }

    pub(super) fn run_compare(&mut self, propagator: Cell) -> Step<Progress> {
        let [_, order, x, y] = self.fields(propagator);
        let (a, b) = (self.bounds(x), self.bounds(y));
        let found = if a.1 < b.0 {
            known::LESS
        } else if a.0 > b.1 {
            known::GREATER
        } else if x == y || a.0 == a.1 && a == b {
            known::EQUAL
        } else {
            return Ok(Progress::Waiting);
        };
        require(self.store.unify(order, found.cell()))?;
        Ok(Progress::Entailed)
    }

    /// One propagator for each two neighbours, with the fields `Goal, Lesser, Greater`.
    pub(super) fn post_lex_chain(&mut self, lists: Cell) -> Step {
        let mut rows = Vec::new();
        for list in self.store.expect_list(lists)? {
            rows.push((list, self.expect_variables(list)?));
        }
        for ((first, lesser), (second, greater)) in rows.iter().zip(rows.iter().skip(1)) {
            require(lesser.len() == greater.len())?;
            let pair = self.store.list(&[*first, *second]);
            let goal = self.store.compound("lex_chain", &[pair]);
            let fields = [goal, self.array(lesser), self.array(greater)];
            self.spawn(Kind::LexOrder, &fields, &[&lesser[..], greater].concat(), Event::Bounds);
        }
        Ok(())
    }

    pub(super) fn run_lex_order(&mut self, propagator: Cell) -> Step<Progress> {
        let [_, lesser, greater] = self.fields(propagator);
        let (lesser, greater) = (self.items(lesser)?, self.items(greater)?);
        let is_tie = |(x, y): &(Cell, Cell)| x == y || x.is_blob() && self.store.same_blob(*x, *y);
        let mut open = lesser.into_iter().zip(greater).filter(|pair| !is_tie(pair));
        let Some((x, y)) = open.next() else { return Ok(Progress::Entailed) };
        // If the rest cannot be in order, then this place has to settle it.
        let mut gaps = open.map(|(x, y)| self.bounds(x).0.cmp(&self.bounds(y).1));
        let gap = Int::count(usize::from(gaps.find(|it| it.is_ne()).is_some_and(|it| it.is_gt())));
        self.at_most(x, &(&self.bounds(y).1 - &gap))?;
        self.at_least(y, &(&self.bounds(x).0 + &gap))?;
        Ok(Progress::entailed_if(self.bounds(x).1 < self.bounds(y).0))
    }
}
