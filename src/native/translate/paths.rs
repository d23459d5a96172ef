//! Forking, suspending and merging paths.

use std::cmp::Reverse;

use cranelift_codegen::ir::Value;

use super::state::{Held, State, Term, Top};
use super::words::{home, is_live};
use super::{Path, Point, Translator};
use crate::compile::Pc;
use crate::native::flow::{Flow, Registers};
use crate::native::hints::VARIABLES;

impl<'a> Translator<'a, '_> {
    pub(super) fn flow(&self) -> &'a Flow<'a> {
        self.activations[self.point.0].flow
    }

    pub(super) fn pc(&self) -> Pc {
        self.flow().pc(self.point.1)
    }

    /// What is live at a position, for this path and for its pending alternative.
    pub(super) fn live_at(&self, position: usize) -> Registers {
        let alternative = self.state.trial.as_ref().map(|it| self.alternatives[it.id].point.1);
        self.flow()
            .live(position)
            .and(alternative.map_or(Registers::NONE, |it| self.flow().live(it)))
    }

    /// Goes on where the condition holds, and returns the other path.
    pub(super) fn fork(&mut self, condition: Value) -> Path {
        Path { block: self.c.fork(condition), state: self.state.clone() }
    }

    pub(super) fn suspend(&mut self) -> Path {
        Path { block: self.c.current(), state: self.state.clone() }
    }

    pub(super) fn resume(&mut self, path: Path) {
        self.c.switch_to(path.block);
        self.state = path.state;
    }

    /// Each of the two must end its path.
    pub(super) fn either(
        &mut self,
        condition: Value,
        then: impl FnOnce(&mut Self),
        otherwise: impl FnOnce(&mut Self),
    ) {
        let other = self.fork(condition);
        then(self);
        self.resume(other);
        otherwise(self);
    }

    /// Ends the path's part in what the instruction is doing.
    pub(super) fn arrive(&mut self) {
        let path = self.suspend();
        self.arrived.push(path);
    }

    /// Goes on with the paths that have arrived.
    pub(super) fn then(&mut self, mut next: impl FnMut(&mut Self)) {
        let arrived = std::mem::take(&mut self.arrived);
        for path in self.merge(arrived, Registers::ALL) {
            self.resume(path);
            next(self);
        }
    }

    /// Has the paths that have arrived go on at a position.
    pub(super) fn send_arrived_to(&mut self, position: usize) {
        for path in std::mem::take(&mut self.arrived) {
            self.enqueue((self.point.0, position), path);
        }
    }

    pub(super) fn enqueue(&mut self, (activation, position): Point, path: Path) {
        self.waiting.entry((Reverse(activation), position)).or_default().push(path);
    }

    pub(super) fn go_to(&mut self, point: Point) {
        let path = self.suspend();
        self.enqueue(point, path);
    }

    pub(super) fn merge(&mut self, paths: Vec<Path>, live: Registers) -> Vec<Path> {
        let mut groups: Vec<Vec<Path>> = Vec::new();
        for path in paths {
            match groups.iter_mut().find(|it| it[0].state.can_merge(&path.state)) {
                Some(group) => group.push(path),
                None => groups.push(vec![path]),
            }
        }
        groups.into_iter().map(|group| self.merge_group(group, live)).collect()
    }

    fn merge_group(&mut self, mut paths: Vec<Path>, live: Registers) -> Path {
        if paths.len() == 1 {
            return paths.remove(0);
        }
        let block = self.c.block();
        let states: Vec<&State> = paths.iter().map(|it| &it.state).collect();
        let mut merged = common_to(&states);
        let mut passed = Vec::new();
        for held in states.iter().flat_map(|it| &it.words) {
            let is_needed = held.is_dirty || states.iter().all(|it| it.held(held.word).is_some());
            let is_new = merged.held(held.word).is_none();
            if is_needed && is_new && home(held.word).is_some() && is_live(held.word, live) {
                let is_dirty =
                    states.iter().any(|it| it.held(held.word).is_some_and(|it| it.is_dirty));
                let value = self.c.parameter(block);
                merged.words.push(Held { word: held.word, value, is_dirty });
                passed.push((held.word, value, 0));
            }
        }
        let passes_fuel = states.iter().any(|it| it.fuel != merged.fuel);
        if passes_fuel {
            merged.fuel = self.c.parameter(block);
        }
        let place = |it: &State| (it.top.base, it.top.used);
        let passes_top = states.iter().any(|it| place(it) != place(&merged));
        if passes_top {
            let room = states.iter().map(|it| it.top.room - it.top.used).min().unwrap_or(0);
            merged.top = Top { room, ..Top::at(self.c.parameter(block)) };
        }
        for path in paths {
            self.resume(path);
            let mut values = Vec::new();
            for (word, _, tags) in &mut passed {
                let value = self.word(*word);
                let term = self.state.term(value);
                *tags |= if term.value == value { term.tags } else { VARIABLES };
                values.push(value);
            }
            values.extend(passes_fuel.then_some(self.state.fuel));
            values.extend(passes_top.then(|| self.top()));
            self.c.jump(block, &values);
        }
        for (_, value, tags) in passed.into_iter().filter(|it| it.2 & VARIABLES == 0) {
            merged.learn(Term::tagged(value, tags));
        }
        Path { block, state: merged }
    }
}

/// What holds in all the states. The fuel and the top are those of the first.
fn common_to(states: &[&State]) -> State {
    let mut common = states[0].clone();
    for other in &states[1..] {
        common.words.retain_mut(|held| {
            let same = other.held(held.word).filter(|it| it.value == held.value);
            same.inspect(|it| held.is_dirty |= it.is_dirty).is_some()
        });
        common.facts.retain_mut(|(value, term)| {
            let theirs = other.term(*value);
            if theirs != *term && theirs.value == term.value {
                *term = Term::tagged(term.value, term.tags | theirs.tags);
                return term.tags & VARIABLES == 0;
            }
            theirs == *term
        });
        common.verified.retain(|it| other.verified.contains(it));
        common.has_fuel &= other.has_fuel;
        common.top.room = common.top.room.min(other.top.room);
        common.top.forms.take_if(|it| Some(*it) != other.top.forms);
        common.checkpoint.take_if(|it| Some(*it) != other.checkpoint);
    }
    common
}
