//! A `module_transparent` predicate, compiled for one calling module.

use super::{MOST_CONSTRUCTS, Source};
use crate::compile::{Clause, Pc, PredId};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Goal, Terms, known};

impl Machine {
    pub(in crate::machine) fn enter_in_context(&mut self, target: PredId, context: Atom) -> Pc {
        let predicate = &self.world.database[target];
        let (home, arity) = (predicate.module, predicate.functor.arity());
        let id = self.derived_row(Source::InContext(target, context), home, arity);
        self.enter(id)
    }

    pub(super) fn clauses_in_context(
        &mut self,
        id: PredId,
        target: PredId,
        context: Atom,
    ) -> Vec<Clause> {
        self.world.database.add_dependant(target, id);
        let compiled = self.rewritten_clauses(target, |m, [head, body]| {
            let replace =
                &mut |m: &mut Machine, goal, _: &mut _| m.in_context([id, target], goal, context);
            Some([head, m.map_goals(body, &mut { MOST_CONSTRUCTS }, replace)?])
        });
        compiled.unwrap_or_else(|| {
            self.only_clause(id, |m, args| {
                let predicate = &m.world.database[target];
                let head = m.store.callable(predicate.functor.name(), args);
                let head = m.store.qualified(Some(predicate.module), head);
                m.library_goal("system", "$transparent", &[head, context.cell()])
            })
        })
    }

    fn in_context(&mut self, [id, target]: [PredId; 2], goal: Cell, context: Atom) -> Option<Cell> {
        match Goal::of(&self.store, goal) {
            Goal::Qualified(_) => return Some(goal),
            Goal::Plain => {}
            _ => {
                let call = self.store.structure(known::CALL, &[goal]);
                return Some(self.store.qualified(Some(context), call));
            }
        }
        let callee = self.relied_on(id, self.store.functor(goal)?);
        if callee == Some(target) && !self.world.database[target].det {
            let args = self.store.args(goal).to_vec();
            return Some(self.store.callable(self.world.database[id].functor.name(), &args));
        }
        let ignores_context = callee.is_some_and(|callee| {
            let it = &self.world.database[callee];
            self.is_self_contained(callee)
                || it.has_clauses() && !it.transparent && it.meta().is_none()
        });
        if ignores_context {
            return Some(goal);
        }
        let goal = self.store.qualified(Some(self.world.database[id].module), goal);
        Some(self.library_goal("system", "$in_context", &[goal, context.cell()]))
    }
}
