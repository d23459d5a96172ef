//! Running a query from Rust: start it, ask for solutions, finish it.

use super::Machine;
use super::choice::BASE;
use crate::term::{Cell, Stop, Stored, Wait, known};

#[derive(Debug)]
pub(crate) enum Outcome {
    /// `more` is whether a choice point is left.
    Solution {
        more: bool,
    },
    Failure,
    Exception(Stored),
    Stopped(Stop),
    /// The budget's slice is over, or the program waits. `next_solution` goes on from there.
    Paused(Option<Wait>),
}

impl Machine {
    /// Prepares to run `goal` in `user`. `kept` gives `keep` back, wherever it has moved.
    pub(crate) fn start(&mut self, goal: Cell, keep: Cell) {
        self.drop_stacks();
        self.task.unwinding.backtrace.clear();
        self.task.unwinding.aside.clear();
        self.task.caller = self.world.stubs.solution;
        self.registers[0] = keep;
        self.push_choice(self.world.stubs.leave, 1);
        self.push_choice(self.world.stubs.leave, 0);
        self.task.pending_goal = Some(goal);
    }

    pub(crate) fn kept(&self) -> Cell {
        self.saved_by(0)[0]
    }

    pub(crate) fn next_solution(&mut self) -> Outcome {
        if let Some(next) = self.unpause() {
            return self.run(next);
        } else if self.task.choices.len() < BASE {
            return Outcome::Failure;
        }
        self.store.request_attention();
        let start = match self.task.pending_goal.take() {
            Some(goal) => self.call_goal(goal, known::USER),
            None => self.backtrack(),
        };
        self.run(start)
    }

    /// Cuts the query and frees its terms. Returns what a cleanup handler threw, if one did.
    pub(crate) fn finish(&mut self) -> Option<Outcome> {
        self.abandon_pause();
        let mut trouble = None;
        let has_undos = |m: &Machine| m.task.choices.len() == BASE && !m.task.undos.is_empty();
        while self.task.choices.len() > BASE || has_undos(self) && trouble.is_none() {
            if has_undos(self) {
                self.wake_undos_from(0);
            }
            self.cut_to(BASE);
            if !self.store.heap().woken.is_empty() {
                (self.task.frame, self.task.continuation) = (0, self.world.stubs.solution);
                let start = self.poll_at_return();
                let outcome = self.run(start);
                if matches!(outcome, Outcome::Exception(_) | Outcome::Stopped(_)) {
                    trouble = trouble.or(Some(outcome));
                }
            }
        }
        self.store.undo_to(0);
        let heap = self.store.heap_mut();
        heap.cells.truncate(heap.floor);
        self.drop_stacks();
        self.task.tables.end_query();
        if self.world.nesting.depth > 0 {
            self.give_back_memory();
            return trouble;
        }
        self.discard_spare_children();
        self.note_old_threads();
        self.world.end_query();
        self.give_back_memory();
        self.count_memory();
        self.call_in_reserve();
        trouble
    }

    fn drop_stacks(&mut self) {
        self.task.choices.clear();
        self.store.heap_mut().trail.clear();
        self.store.heap_mut().woken.clear();
        self.task.bags.abandon_above(0);
        (self.task.undos, self.task.undo_bytes) = (Vec::new(), 0);
        (self.task.frame, self.task.continuation) = (0, self.world.stubs.solution);
        (self.task.choice_top, self.task.choice_heap, self.store.heap_mut().boundary) =
            (0, 0, self.store.heap().floor);
        (self.task.pending_goal, self.task.unwinding.grace) = (None, None);
    }
}
