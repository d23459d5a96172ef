//! Entering a predicate that does more than run its clauses: a tabled, `det` or transparent one.

use super::builtin::Run;
use super::{Claim, Flow, Machine};
use crate::compile::{Pc, PredId};
use crate::term::{Atom, Cell, Result, Terms, known};

impl Machine {
    /// Whether a call from `context` must go through `enter_wrapped`.
    pub(super) fn is_wrapped(&self, id: PredId, context: Atom) -> bool {
        let it = &self.world.database[id];
        it.tabled || it.det || it.runs_in_callers_module() && it.module != context
    }

    #[inline(never)]
    pub(super) fn enter_wrapped(&mut self, id: PredId, context: Atom) -> Pc {
        if self.world.database[id].det {
            self.expect_det(Cell::small(id.0.into()), Claim::Declaration);
        }
        let predicate = &self.world.database[id];
        match (predicate.tabled, predicate.runs_in_callers_module() && predicate.module != context)
        {
            (false, false) => self.clause_entry(id),
            (true, false) => self.divert(id, self.world.hooks.tabled),
            (false, true) => self.enter_in_context(id, context),
            (true, true) => {
                let args = [self.goal_in_registers(id), context.cell()];
                let goal = self.store.compound("$tabled_in", &args);
                self.call_goal(goal, known::SYSTEM)
            }
        }
    }

    /// Calls a goal's predicate as if `context` had called it.
    pub(crate) fn call_in_context(&mut self, qualified: Cell, context: Atom) -> Result<Flow> {
        let (goal, module) = self.store.strip_module(qualified, self.task.module);
        let functor = self.store.expect_callable(goal)?;
        let Some(id) = self.lookup(module, functor)? else { return Ok(Flow::Call(qualified)) };
        let mut args = self.store.args(goal).to_vec();
        if let Some(native) = self.world.database[id].builtin() {
            if !matches!(self.world.builtin(native.number).run, Run::Inline(_)) {
                self.set_arguments(&args);
                return Ok(Flow::Continue(self.call_native(native.number, context)));
            }
            let is_seen = self.world.database.visible(context, functor) == Some(id);
            let home = if is_seen { context } else { module };
            return Ok(Flow::Call(self.store.structure(known::COLON, &[home.cell(), goal])));
        }
        for at in self.meta_arguments(id) {
            args[at] = self.store.qualify(args[at], context);
        }
        self.set_arguments(&args);
        Ok(Flow::Continue(match self.world.database[id].runs_in_callers_module() {
            true => self.enter_wrapped(id, context),
            false => self.enter(id),
        }))
    }
}
