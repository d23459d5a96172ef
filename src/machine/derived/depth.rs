//! Predicates that count how deep they are, for `call_with_depth_limit/3`.
//!
//! They leave to `prolog/system/depth_limit.pl` what they cannot compile, such as meta-calls.

use super::{MOST_CONSTRUCTS, Source};
use crate::compile::{Clause, MAX_PROCEDURE_ARITY, PredId};
use crate::machine::Machine;
use crate::machine::builtin::Run;
use crate::term::{Atom, Cell, Functor, Goal, Terms, known};

const LIBRARY: &str = "$depth_limit";

impl Machine {
    /// The goal that runs `goal` at a depth that has been found to be within the limit.
    pub(crate) fn counted_goal(
        &mut self,
        goal: Cell,
        module: Atom,
        counts: [Cell; 2],
    ) -> Option<Cell> {
        let functor =
            self.store.functor(goal).filter(|it| it.arity() + 2 <= MAX_PROCEDURE_ARITY)?;
        let row = self.world.database.slot(module, functor);
        let id = self.derived_row(Source::Counted(row), module, functor.arity() + 2);
        let args = [self.store.args(goal), &counts].concat();
        let goal = self.store.structure(self.world.database[id].functor.name(), &args);
        Some(self.store.qualified(Some(module), goal))
    }

    pub(super) fn counted_clauses(&mut self, id: PredId, row: PredId) -> Vec<Clause> {
        let (module, functor) = (self.world.database[row].module, self.world.database[row].functor);
        let target = self.lookup(module, functor).ok().flatten();
        [row].into_iter().chain(target).for_each(|it| self.world.database.add_dependant(it, id));
        let database = &self.world.database;
        let plain = target.filter(|&target| {
            let it = &database[target];
            it.has_clauses()
                && !(it.tabled || it.det || it.transparent || it.meta().is_some())
                && !database.modules.is_system(it.module)
        });
        let Some(target) = plain else { return self.handed_to(id, "expand", functor, module) };
        let home = database[target].module;
        if home != module {
            return self.only_clause(id, |m, args| {
                let (own, counts) = args.split_at(functor.arity());
                let goal = m.callable(functor.name(), own);
                m.counted_goal(goal, home, [counts[0], counts[1]]).unwrap_or(goal)
            });
        }
        let compiled = self.rewritten_clauses(target, |m, clause| m.counted_clause(id, clause));
        compiled.unwrap_or_else(|| self.handed_to(id, "by_clauses", functor, module))
    }

    fn handed_to(&mut self, id: PredId, name: &str, functor: Functor, module: Atom) -> Vec<Clause> {
        self.only_clause(id, |m, args| {
            let goal = m.callable(functor.name(), &args[..functor.arity()]);
            m.library_goal(LIBRARY, name, &[goal, module.cell(), args[functor.arity()]])
        })
    }

    fn counted_clause(&mut self, id: PredId, [head, body]: [Cell; 2]) -> Option<[Cell; 2]> {
        let [depth, deeper, state] = [(); 3].map(|()| self.store.new_var());
        let head = self.store.extended(head, &[depth, state]).ok()?;
        let mut goes_deeper = false;
        let repeats = self.repeated_checks(id, body);
        let mut position = 0;
        let body = self.map_goals(body, &mut { MOST_CONSTRUCTS }, &mut |m, goal, _| {
            position += 1;
            if m.is_free(goal) {
                return Some(goal);
            }
            goes_deeper = true;
            m.counted_call(id, goal, [deeper, state], repeats.contains(&(position - 1)))
        })?;
        if !goes_deeper {
            return Some([head, body]);
        }
        let sum = self.store.structure(known::PLUS, &[depth, Cell::count(1)]);
        let step = self.library_goal("system", "is", &[deeper, sum]);
        Some([head, self.store.conjunction(&[step, body])])
    }

    fn is_free(&self, goal: Cell) -> bool {
        [known::TRUE, known::CUT, known::FAIL, known::FALSE].map(Atom::cell).contains(&goal)
            || self.unpack::<2>(goal, known::EQUAL).is_some()
    }

    /// The positions of the first goals of a body that need not check the depth, because an earlier
    /// one has, and nothing in between can be retried.
    fn repeated_checks(&mut self, id: PredId, body: Cell) -> Vec<usize> {
        let (mut repeats, mut is_checked, mut rest) = (Vec::new(), false, Some(body));
        for position in 0..MOST_CONSTRUCTS {
            let Some(goals) = rest else { break };
            let parts = self.unpack(goals, known::COMMA);
            let goal = parts.map_or(goals, |[first, _]| first);
            rest = parts.map(|[_, more]| more);
            let (Goal::Plain, Some(functor)) = (Goal::of(&self.store, goal), self.functor(goal))
            else {
                break;
            };
            if !self.is_free(goal) {
                repeats.extend(is_checked.then_some(position));
                let callee = self.relied_on(id, functor).filter(|&it| self.is_self_contained(it));
                let native = callee.and_then(|it| self.world.database[it].builtin());
                let run = native.map(|it| self.world.builtin(it.number).run);
                is_checked = matches!(run, Some(Run::Det(_) | Run::Inline(_)));
            }
        }
        repeats
    }

    fn counted_call(
        &mut self,
        id: PredId,
        goal: Cell,
        counts: [Cell; 2],
        is_checked: bool,
    ) -> Option<Cell> {
        let module = self.world.database[id].module;
        let call = match Goal::of(&self.store, goal) {
            // A cut under a module still belongs to the clause.
            Goal::Qualified([_, inner]) if inner == known::CUT.cell() => return None,
            Goal::Qualified([_, inner]) if self.functor(inner).is_some_and(Goal::is_control) => {
                return None;
            }
            Goal::Plain => match self.relied_on(id, self.store.functor(goal)?) {
                Some(callee) if self.is_self_contained(callee) => Some(goal),
                Some(callee) if self.world.database[callee].builtin().is_some() => None,
                _ => self.counted_goal(goal, module, counts),
            },
            _ => None,
        };
        let Some(call) = call else {
            return Some(self.library_goal(
                LIBRARY,
                "interpret",
                &[goal, module.cell(), counts[0]],
            ));
        };
        if is_checked {
            return Some(call);
        }
        let check = self.library_goal("system", "$reach_depth", &counts);
        Some(self.store.conjunction(&[check, call]))
    }
}
