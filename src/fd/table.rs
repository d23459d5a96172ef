//! Constraints that look values up: `element/3` and `tuples_in/2`.

use super::domain::Domain;
use super::int::{Int, ONE};
use super::linear::{FALSE, TRUE};
use super::solver::{Cells, Event, FIRST_FIELD, Kind, Progress, Solver, Step};
use crate::term::{Cell, Terms};

impl Solver<'_> {
    /// The fields are `Goal, Index, Items, Value`.
    pub(super) fn post_element(
        &mut self,
        goal: Cell,
        index: Cell,
        list: Cell,
        value: Cell,
    ) -> Step {
        let mut watched = self.expect_variables(list)?;
        let (index, value) = (self.expect_variable(index)?, self.expect_variable(value)?);
        self.within(index, &ONE, &Int::count(watched.len()))?;
        if let Some(&item) = self.position(index).and_then(|at| watched.get(at)) {
            return self.alias(item, value);
        }
        let fields = [goal, index, self.array(&watched), value];
        watched.extend([index, value]);
        self.spawn(Kind::Element, &fields, &watched, Event::Domain);
        Ok(())
    }

    /// What a known index means, counting from 0.
    fn position(&self, index: Cell) -> Option<usize> {
        self.value(index)?.previous().to_usize()
    }

    pub(super) fn run_element(&mut self, propagator: Cell) -> Step<Progress> {
        let [_, index, items, value] = self.fields(propagator);
        if let Some(at) = self.position(index) {
            self.alias(self.slot(items, at), value)?;
            return Ok(Progress::Entailed);
        }
        let length = self.slots(items).len();
        self.store.pace(length, 0)?;
        let indexes = self.domain(index).intersection(&Domain::between(ONE, Int::count(length)));
        let wanted = self.domain(value);
        let (mut supported, mut offered) = (Vec::new(), Vec::new());
        for candidate in indexes.values() {
            let item = self.slot(items, candidate.to_usize().map_or(0, |it| it - 1));
            let before = offered.len();
            match self.value(item) {
                Some(known) if self.contains(value, &known) => offered.push((known.clone(), known)),
                Some(_) => {}
                None => offered.extend(self.domain(item).intersection(&wanted).0),
            }
            if offered.len() > before {
                supported.push(candidate);
            }
        }
        self.restrict(index, &Domain::of_values(supported))?;
        self.restrict(value, &Domain::of(offered))?;
        Ok(Progress::Waiting)
    }

    /// One propagator for each tuple, with the fields `Relation, Tuple, Rows, Truth`.
    /// `Rows` are those that the domains still allow.
    pub(super) fn post_tuples(&mut self, tuples: Cell, relation: Cell, truth: Cell) -> Step {
        let mut rows = Vec::new();
        for row in self.store.expect_list(relation)? {
            let row = self.store.expect_list(row)?;
            self.store.pace(row.len(), 0)?;
            row.iter().try_for_each(|&item| self.expect_value(item).map(drop))?;
            rows.push(self.array(&row));
        }
        let rows = self.array(&rows);
        let mut truths = Vec::new();
        let tuples = self.store.expect_list(tuples)?;
        let shares_truth = truth == TRUE || tuples.len() == 1;
        for tuple in tuples {
            let mut watched = self.expect_variables(tuple)?;
            let holds = if shares_truth { truth } else { self.fresh_truth()? };
            let fields = [relation, self.array(&watched), rows, holds];
            watched.push(holds);
            self.spawn(Kind::Table, &fields, &watched, Event::Domain);
            truths.push(holds);
        }
        if shares_truth { Ok(()) } else { self.post_conjunction(&truths, truth) }
    }

    pub(super) fn run_table(&mut self, propagator: Cell) -> Step<Progress> {
        let [_, tuple, all_rows, truth] = self.fields(propagator);
        let (tuple, mut rows) = (self.items(tuple)?, self.items(all_rows)?);
        self.store.pace(rows.len() * tuple.len(), 0)?;
        let entry =
            |solver: &Solver, row, column| Int::read_bound(solver.store, solver.slot(row, column));
        // A variable that occurs twice needs the same value in both columns.
        let firsts: smallvec::SmallVec<[usize; 8]> =
            tuple.iter().map(|x| tuple.iter().position(|it| it == x).unwrap_or(0)).collect();
        rows.retain(|&mut row| {
            self.slots(row).len() == tuple.len()
                && tuple.iter().zip(&firsts).enumerate().all(|(column, (&x, &first))| {
                    let value = entry(self, row, column);
                    self.contains(x, &value)
                        && (first == column || entry(self, row, first) == value)
                })
        });
        let open: Cells = tuple.iter().copied().filter(|it| !it.is_integer()).collect();
        if rows.is_empty() || open.is_empty() {
            return self.decide(truth, !rows.is_empty());
        }
        if rows.len() < self.slots(all_rows).len() {
            let remaining = self.array(&rows);
            self.set_slot(propagator, FIRST_FIELD + 2, remaining);
        }
        let is_last = open.len() == 1 && (truth == TRUE || truth == FALSE);
        if truth == TRUE || is_last {
            for (column, &x) in tuple.iter().enumerate().filter(|(_, x)| x.is_var()) {
                let listed = Domain::of_values(rows.iter().map(|&row| entry(self, row, column)));
                self.restrict(x, &if truth == TRUE { listed } else { listed.complement() })?;
            }
        }
        Ok(Progress::entailed_if(is_last))
    }

    pub(super) fn table_goal(&mut self, propagator: Cell) -> Step<(Cell, Cell)> {
        let [relation, tuple, _, truth] = self.fields(propagator);
        let tuple = self.items(tuple)?;
        let tuple = self.store.list(&tuple);
        let tuples = self.store.list(&[tuple]);
        Ok((self.store.compound("tuples_in", &[tuples, self.store.resolve(relation)]), truth))
    }
}
