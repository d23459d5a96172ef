//! Constraints on how often values occur: `all_different/1`, `all_distinct/1`,
//! `global_cardinality/2` and `circuit/1`.

use hashbrown::HashMap;

use super::domain::Domain;
use super::int::{Int, ONE, ZERO};
use super::linear::{Relation, Sum, TRUE};
use super::matching::{Graph, Matching};
use super::solver::{Cells, Event, FIRST_FIELD, Kind, Progress, Solver, Step, require};
use crate::term::{Cell, Terms, known};

/// What an edge of a value graph costs, with the copies that matching makes.
const EDGE_BYTES: usize = 64;

impl Solver<'_> {
    /// The fields are `Goal, Variables, Done`. The first `Done` variables are known, and their
    /// values are gone from the other domains.
    pub(super) fn post_distinct(&mut self, kind: Kind, goal: Cell, list: Cell) -> Step {
        let variables = self.expect_variables(list)?;
        let fields = [goal, self.array(&variables), Cell::count(0)];
        let event = if kind == Kind::AllDifferent { Event::Value } else { Event::Domain };
        self.spawn(kind, &fields, &variables, event);
        Ok(())
    }

    /// Takes each newly known value out of the other domains, and returns the other variables.
    fn remove_known_values(&mut self, propagator: Cell) -> Step<Cells> {
        let [_, array, done] = self.fields(propagator);
        let mut variables = self.items(array)?;
        let before = done.index().min(variables.len());
        let (mut done, mut at) = (before, before);
        while at < variables.len() {
            let Some(value) = self.value(variables[at]) else {
                at += 1;
                continue;
            };
            if at != done {
                variables.swap(at, done);
                self.set_slot(array, at, variables[at]);
                self.set_slot(array, done, variables[done]);
            }
            done += 1;
            self.store.pace(variables.len(), 0)?;
            for &other in &variables[done..] {
                self.remove(other, &value)?;
            }
            at = done;
        }
        if done != before {
            self.set_slot(propagator, FIRST_FIELD + 2, Cell::count(done));
        }
        Ok(Cells::from_slice(&variables[done..]))
    }

    pub(super) fn run_all_different(&mut self, propagator: Cell) -> Step<Progress> {
        Ok(Progress::entailed_if(self.remove_known_values(propagator)?.len() <= 1))
    }

    pub(super) fn run_all_distinct(&mut self, propagator: Cell) -> Step<Progress> {
        let open = self.remove_known_values(propagator)?;
        // A variable with a value for each of the variables can never crowd the others out.
        let plenty = Int::count(open.len());
        let (mut narrow, mut wide) = (Cells::new(), Cells::new());
        let (mut options, mut positions, mut values) = (Graph::new(), HashMap::new(), Vec::new());
        for &variable in &open {
            let domain = self.domain(variable);
            if domain.size() >= plenty {
                wide.push(variable);
                continue;
            }
            self.store.ensure_room(options.edge_count() * EDGE_BYTES)?;
            narrow.push(variable);
            options.push_node(domain.values().map(|value| {
                *positions.entry(value).or_insert_with_key(|value| {
                    values.push(value.clone());
                    values.len() - 1
                })
            }));
        }
        if narrow.len() > 1 {
            let matching = self.find_matching(&options, &vec![(0, 1); values.len()])?;
            self.remove_unsupported(&narrow, &options, &values, &matching)?;
            for value in matching.needed_values() {
                wide.iter().try_for_each(|&variable| self.remove(variable, &values[value]))?;
            }
        }
        Ok(Progress::entailed_if(open.len() <= 1))
    }

    fn remove_unsupported(
        &mut self,
        variables: &[Cell],
        options: &Graph,
        values: &[Int],
        matching: &Matching,
    ) -> Step {
        for (at, &variable) in variables.iter().enumerate() {
            for &value in options.targets(at).iter().filter(|&&it| !matching.supports(at, it)) {
                self.remove(variable, &values[value])?;
            }
        }
        Ok(())
    }

    /// The fields are `Goal, Variables, Keys, Counts`.
    pub(super) fn post_cardinality(&mut self, goal: Cell, list: Cell, pairs: Cell) -> Step {
        let variables = self.expect_variables(list)?;
        let (mut keys, mut values, mut counts) = (Vec::new(), Vec::new(), Vec::new());
        for pair in self.store.expect_list(pairs)? {
            let pair = self.store.expect_nonvar(pair)?;
            let Some([key, count]) = self.store.unpack(pair, known::MINUS) else {
                return Err(self.store.domain_error("gcc_pair", pair).into());
            };
            values.push(self.expect_value(key)?);
            keys.push(key);
            counts.push(self.expect_variable(count)?);
        }
        let domain = Domain::of_values(values);
        if domain.size() != Int::count(keys.len()) {
            return Err(self.store.domain_error("gcc_unique_key_pairs", pairs).into());
        }
        let total = Int::count(variables.len());
        counts.iter().try_for_each(|&count| self.within(count, &ZERO, &total))?;
        variables.iter().try_for_each(|&variable| self.restrict(variable, &domain))?;
        let sum = Sum::of(counts.iter().map(|&count| (ONE, count)), -&total);
        self.post_linear(sum, Relation::Equal, TRUE)?;
        let fields = [goal, self.array(&variables), self.array(&keys), self.array(&counts)];
        self.spawn(Kind::Cardinality, &fields, &[variables, counts].concat(), Event::Domain);
        Ok(())
    }

    pub(super) fn run_cardinality(&mut self, propagator: Cell) -> Step<Progress> {
        let [_, variables, keys, counts] = self.fields(propagator);
        let (variables, counts) = (self.items(variables)?, self.items(counts)?);
        let keys: Vec<Int> = self.items(keys)?.iter().filter_map(|&key| self.value(key)).collect();
        require(keys.len() == counts.len())?;
        let (mut options, mut open) = (Graph::new(), Cells::new());
        let (mut certain, mut possible) = (vec![0; keys.len()], vec![0; keys.len()]);
        for &variable in &variables {
            self.store.pace(keys.len(), 0)?;
            self.store.ensure_room(options.edge_count() * EDGE_BYTES)?;
            if let Some(value) = self.value(variable) {
                let key = keys.iter().position(|key| *key == value);
                key.into_iter().for_each(|key| certain[key] += 1);
            } else {
                options
                    .push_node((0..keys.len()).filter(|&key| self.contains(variable, &keys[key])));
                options.targets(open.len()).iter().for_each(|&key| possible[key] += 1);
                open.push(variable);
            }
        }
        let mut quotas = Vec::with_capacity(keys.len());
        for ((&count, certain), possible) in counts.iter().zip(certain).zip(possible) {
            self.within(count, &Int::count(certain), &Int::count(certain + possible))?;
            let (low, high) = self.bounds(count);
            let more = |bound: Int| bound.to_usize().and_then(|it| it.checked_sub(certain));
            quotas.push((more(low).unwrap_or(0), more(high).unwrap_or(possible)));
        }
        let matching = self.find_matching(&options, &quotas)?;
        self.remove_unsupported(&open, &options, &keys, &matching)?;
        Ok(Progress::entailed_if(open.is_empty()))
    }

    /// The fields are those of `all_distinct/1`, then the successors in their own order.
    pub(super) fn post_circuit(&mut self, goal: Cell, list: Cell) -> Step {
        let successors = self.expect_variables(list)?;
        for (at, &successor) in successors.iter().enumerate() {
            self.within(successor, &ONE, &Int::count(successors.len()))?;
            if successors.len() > 1 {
                self.remove(successor, &Int::count(at + 1))?;
            }
        }
        let fields = [goal, self.array(&successors), Cell::count(0), self.array(&successors)];
        self.spawn(Kind::Circuit, &fields, &successors, Event::Domain);
        Ok(())
    }

    /// A permutation is one circuit exactly if its graph is strongly connected.
    pub(super) fn run_circuit(&mut self, propagator: Cell) -> Step<Progress> {
        self.run_all_distinct(propagator)?;
        let [_, _, _, successors] = self.fields(propagator);
        let successors = self.items(successors)?;
        let nodes = Domain::between(ONE, Int::count(successors.len()));
        let mut graph = Graph::new();
        for &successor in &successors {
            self.store.ensure_room(graph.edge_count() * EDGE_BYTES)?;
            let domain = self.domain(successor).intersection(&nodes);
            graph.push_node(domain.values().filter_map(|node| node.previous().to_usize()));
        }
        self.store.pace(graph.edge_count(), 0)?;
        require(graph.components().windows(2).all(|pair| pair[0] == pair[1]))?;
        Ok(Progress::entailed_if(successors.iter().all(|it| it.is_integer())))
    }
}
