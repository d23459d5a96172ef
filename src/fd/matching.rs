//! Graph algorithms for the counting constraints: which variables can take which values, when
//! each value has a quota (after Régin's filtering by flows and strongly connected components).

use std::collections::VecDeque;

use super::solver::{Solver, Step, require};

const NONE: usize = usize::MAX;

/// For each node, the nodes that it leads to.
pub(super) struct Graph {
    starts: Vec<usize>,
    targets: Vec<usize>,
}

impl Graph {
    pub(super) fn new() -> Graph {
        Graph { starts: vec![0], targets: Vec::new() }
    }

    pub(super) fn push_node(&mut self, targets: impl IntoIterator<Item = usize>) {
        self.targets.extend(targets);
        self.starts.push(self.targets.len());
    }

    pub(super) fn node_count(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn edge_count(&self) -> usize {
        self.targets.len()
    }

    pub(super) fn targets(&self, node: usize) -> &[usize] {
        &self.targets[self.starts[node]..self.starts[node + 1]]
    }

    /// A label for each node, shared by the nodes that can reach each other. Tarjan's algorithm.
    pub(super) fn components(&self) -> Vec<usize> {
        let count = self.node_count();
        let (mut labels, mut lowest) = (vec![NONE; count], vec![NONE; count]);
        let (mut open, mut path) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for root in 0..count {
            let mut entering = (lowest[root] == NONE).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    lowest[node] = open.len();
                    path.push((node, open.len(), self.targets(node)));
                    open.push(node);
                }
                let Some(&mut (node, position, ref mut targets)) = path.last_mut() else { break };
                match targets.first() {
                    Some(&next) if lowest[next] == NONE => entering = Some(next),
                    Some(&next) => {
                        if labels[next] == NONE {
                            lowest[node] = lowest[node].min(lowest[next]);
                        }
                        *targets = &targets[1..];
                    }
                    None => {
                        if lowest[node] == position {
                            open.drain(position..).for_each(|member| labels[member] = node);
                        }
                        path.pop();
                    }
                }
            }
        }
        labels
    }
}

/// The least and the most variables that may take a value.
pub(super) type Quota = (usize, usize);

/// One way to give each variable a value within the quotas, and what other ways there are.
pub(super) struct Matching {
    value_of: Vec<usize>,
    /// Of each value, and last of the spare room that values have.
    components: Vec<usize>,
}

impl Matching {
    /// Whether some matching uses this edge.
    pub(super) fn supports(&self, variable: usize, value: usize) -> bool {
        self.components[self.value_of[variable]] == self.components[value]
    }

    /// The values that every matching uses as often as this one does.
    pub(super) fn needed_values(&self) -> impl Iterator<Item = usize> {
        let spare = self.components.last();
        self.value_of.iter().copied().filter(move |&value| self.components.get(value) != spare)
    }
}

/// A matching under construction.
struct Assignment<'g> {
    options: &'g Graph,
    value_of: Vec<usize>,
    takers: Vec<smallvec::SmallVec<[usize; 2]>>,
    /// The variable from which the search reached each value.
    reached_from: Vec<usize>,
    queue: VecDeque<usize>,
}

impl Assignment<'_> {
    /// Finds room for one more variable, moving others along a shortest path if need be.
    fn augment(&mut self, start: usize, capacity: impl Fn(usize) -> usize) -> bool {
        self.reached_from.fill(NONE);
        self.queue.clear();
        self.queue.push_back(start);
        while let Some(variable) = self.queue.pop_front() {
            for &value in self.options.targets(variable) {
                if self.reached_from[value] != NONE {
                    continue;
                }
                self.reached_from[value] = variable;
                if self.takers[value].len() < capacity(value) {
                    self.shift_towards(value);
                    return true;
                }
                self.queue.extend(&self.takers[value]);
            }
        }
        false
    }

    fn shift_towards(&mut self, mut value: usize) {
        while value != NONE {
            let variable = self.reached_from[value];
            self.takers[value].push(variable);
            value = std::mem::replace(&mut self.value_of[variable], value);
            if value != NONE {
                self.takers[value].retain(|taker| *taker != variable);
            }
        }
    }
}

impl Solver<'_> {
    /// `options` leads from each variable to the values that it may take.
    pub(super) fn find_matching(&mut self, options: &Graph, quotas: &[Quota]) -> Step<Matching> {
        let variables = 0..options.node_count();
        let mut found = Assignment {
            options,
            value_of: vec![NONE; variables.len()],
            takers: vec![Default::default(); quotas.len()],
            reached_from: vec![NONE; quotas.len()],
            queue: VecDeque::new(),
        };
        // No path takes a variable from a value without giving it another, so the minimums,
        // once met, stay met.
        let mut missing: usize = quotas.iter().map(|quota| quota.0).sum();
        for variable in variables.clone() {
            self.store.pace(options.edge_count(), 0)?;
            if missing > 0 && found.augment(variable, |value| quotas[value].0) {
                missing -= 1;
            }
        }
        require(missing == 0)?;
        for variable in variables {
            if found.value_of[variable] == NONE {
                self.store.pace(options.edge_count(), 0)?;
                require(found.augment(variable, |value| quotas[value].1))?;
            }
        }
        let mut moves = Graph::new();
        let spare = quotas.len();
        for (takers, quota) in found.takers.iter().zip(quotas) {
            let alternatives = takers.iter().flat_map(|&taker| options.targets(taker)).copied();
            moves.push_node(alternatives.chain((takers.len() < quota.1).then_some(spare)));
        }
        moves.push_node((0..spare).filter(|&value| found.takers[value].len() > quotas[value].0));
        Ok(Matching { value_of: found.value_of, components: moves.components() })
    }
}
