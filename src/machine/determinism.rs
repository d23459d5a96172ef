//! The checks of `det/1`, `$/0` and `$/1`.
//!
//! A check is a frame that holds the culprit and the claim, and a choice point just after it, which
//! is reached only if the goal fails. A check in last position takes over the one before it, so
//! that a loop needs no more stack than without.

use super::run::slot_index;
use super::{Flow, Machine};
use crate::compile::Pc;
use crate::term::{Cell, Reaction, Throw, known};

/// Who has said that a goal is deterministic.
#[derive(Clone, Copy)]
pub(crate) enum Claim {
    Declaration,
    RestOfClause,
    Goal,
}

/// The last argument of the error, for each claim.
const CLAIMS: [&str; 3] = ["property", "guard_in_caller", "goal"];

impl Machine {
    /// What runs before the present continuation must succeed once. The culprit is a goal, or the
    /// number of a predicate.
    pub(crate) fn expect_det(&mut self, culprit: Cell, claim: Claim) {
        let slots = [culprit, Cell::count(claim as usize)];
        // A term could not outlive the failure that it is to be blamed for.
        if !culprit.is_pointer() && self.is_last_in_check() {
            slots.into_iter().zip(0..).for_each(|(term, slot)| self.set_slot(slot, term));
        } else {
            self.push_frame(&slots, self.world.stubs.exit_det);
            self.push_choice(self.world.stubs.fail_det, 0);
        }
    }

    /// Puts a check under the frame of the clause that calls this, just after its cut.
    pub(crate) fn expect_det_rest(&mut self, culprit: Cell) -> Flow {
        let (address, frame, level) =
            (self.task.continuation, self.task.frame, Cell::count(self.task.choices.len()));
        let site = address.site();
        let Some(size) = site.frame else { return Flow::True };
        let values: smallvec::SmallVec<[Cell; 8]> =
            site.slots.iter().map(|&slot| self.task.stack[slot_index(frame, slot)]).collect();
        self.deallocate();
        self.expect_det(culprit, Claim::RestOfClause);
        self.allocate(size);
        site.slots.iter().zip(values).for_each(|(&slot, value)| self.set_slot(slot, value));
        for &slot in &site.barriers {
            if self.slot(slot) == level {
                self.set_slot(slot, Cell::count(self.task.choices.len()));
            }
        }
        self.task.continuation = address;
        Flow::True
    }

    fn is_last_in_check(&self) -> bool {
        self.task.continuation == self.world.stubs.exit_det && self.is_check_on_top()
    }

    fn is_check_on_top(&self) -> bool {
        self.task.choices.last().is_some_and(|top| {
            top.alternative == self.world.stubs.fail_det && top.frame == self.task.frame
        })
    }

    #[inline(never)]
    pub(super) fn exit_det(&mut self) -> Pc {
        // A soft cut leaves a choice point that can only fail. A condition may have cut the check's.
        let inner = self.task.choices.iter().rev().take_while(|it| it.top >= self.task.frame);
        let (stubs, count) = (&self.world.stubs, inner.clone().count());
        if inner.into_iter().any(|it| ![stubs.fail, stubs.fail_det].contains(&it.alternative)) {
            return self.refute(false);
        }
        self.drop_choices(self.task.choices.len() - count);
        self.deallocate();
        self.proceed()
    }

    #[inline(never)]
    pub(super) fn fail_det(&mut self) -> Pc {
        self.refute(true)
    }

    #[cold]
    fn refute(&mut self, has_failed: bool) -> Pc {
        let found = if has_failed { "fail" } else { "nondet" };
        let (mut culprit, claim) = (self.slot(0), self.slot(1).index());
        let number = culprit.as_small().and_then(|it| usize::try_from(it).ok());
        if let Some(id) = number.and_then(|it| self.world.database.ids().nth(it)) {
            let predicate = &self.world.database[id];
            culprit = self.qualified_indicator(predicate.module, predicate.functor);
        }
        let [det, found, claim] =
            ["det", found, CLAIMS[claim % CLAIMS.len()]].map(|it| self.store.atom(it));
        let formal = self.store.compound("determinism_error", &[culprit, det, found, claim]);
        let context = self.store.new_var();
        let ball = self.store.structure(known::ERROR, &[formal, context]);
        let report = match self.store.flags.determinism_error {
            Reaction::Error => return self.raise(Throw::Ball(ball)),
            Reaction::Warning => {
                let kind = self.store.atom("warning");
                self.store.compound("print_message", &[kind, ball])
            }
            Reaction::Silent => known::TRUE.cell(),
        };
        // Once is enough: the check has no more to say.
        let (frame, stubs) = (self.task.frame, &self.world.stubs);
        let inner = self.task.choices.iter_mut().rev().take_while(|it| it.top >= frame);
        inner
            .filter(|it| it.alternative == stubs.fail_det && it.frame == frame)
            .for_each(|it| it.alternative = stubs.fail);
        self.deallocate();
        let then = if has_failed { known::FAIL } else { known::TRUE };
        let goal = self.store.structure(known::COMMA, &[report, then.cell()]);
        self.call_goal(goal, known::SYSTEM)
    }
}
