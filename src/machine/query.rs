//! Running a query from Rust: start it, ask for solutions, finish it.

use super::Machine;
use super::choice::BASE;
use crate::stream::StreamId;
use crate::term::{Cell, Stop, Stored, known};

#[derive(Debug)]
pub(crate) enum Outcome {
    /// `more` is whether a choice point is left.
    Solution {
        more: bool,
    },
    Failure,
    Exception(Stored),
    Stopped(Stop),
}

impl Machine {
    /// Prepares to run `goal` in `user`. `kept` gives `keep` back, wherever it has moved.
    pub(crate) fn start(&mut self, goal: Cell, keep: Cell) {
        self.drop_stacks();
        self.unwinding.places.clear();
        self.caller = self.stubs.solution;
        self.registers[0] = keep;
        self.push_choice(self.stubs.leave, 1);
        self.push_choice(self.stubs.leave, 0);
        self.pending_goal = Some(goal);
    }

    pub(crate) fn kept(&self) -> Cell {
        self.saved_by(0)[0]
    }

    pub(crate) fn next_solution(&mut self) -> Outcome {
        if self.choices.len() < BASE {
            return Outcome::Failure;
        }
        self.store.request_attention();
        let start = match self.pending_goal.take() {
            Some(goal) => self.call_goal(goal, known::USER),
            None => self.backtrack(),
        };
        self.run(start)
    }

    /// Cuts the query and frees its terms. Returns what a cleanup handler threw, if one did.
    pub(crate) fn finish(&mut self) -> Option<Outcome> {
        let mut trouble = None;
        while self.choices.len() > BASE {
            self.cut_to(BASE);
            if !self.store.woken.is_empty() {
                (self.frame, self.continuation) = (0, self.stubs.solution);
                let start = self.poll_at_return();
                let outcome = self.run(start);
                if matches!(outcome, Outcome::Exception(_) | Outcome::Stopped(_)) {
                    trouble = trouble.or(Some(outcome));
                }
            }
        }
        self.store.undo_to(0);
        self.store.heap.truncate(self.store.floor);
        self.drop_stacks();
        self.states.iter_mut().for_each(|state| state.end_query());
        // A halt skips cleanup handlers, and so may a stop.
        self.streams.end_captures(StreamId::USER_INPUT);
        self.give_back_memory();
        self.count_memory();
        self.call_in_reserve();
        trouble
    }

    fn drop_stacks(&mut self) {
        self.choices.clear();
        self.store.trail.clear();
        self.store.woken.clear();
        self.bags.abandon_above(0);
        (self.frame, self.continuation) = (0, self.stubs.solution);
        (self.choice_top, self.choice_heap, self.store.boundary) = (0, 0, self.store.floor);
        (self.pending_goal, self.unwinding.grace) = (None, None);
    }
}
