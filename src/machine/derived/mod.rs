//! Predicates whose clauses are rewritten from the program's own, so that goals run compiled that
//! would otherwise be interpreted.
//!
//! Each has a row with no definition and a name that starts with `$`. Like any other, it is compiled
//! at its first call. It is listed as a dependant of every row that the rewriting looked at.

mod context;
mod depth;
mod lifting;
mod shapes;

use std::convert::Infallible;
use std::sync::Arc;

use hashbrown::HashMap;

use super::Machine;
use super::link::MOST_CLAUSES_TO_COMPILE;
use crate::compile::{Clause, PredId};
use crate::term::{Atom, AtomMarks, Cell, Functor, Goal, Store, Stored, Terms, known};

/// What `map_goals` is given for one clause.
const MOST_CONSTRUCTS: usize = 300;
const MOST_ARGUMENTS: usize = 32;
/// Rows are never freed, so a program that keeps redefining its clauses must not keep adding them.
const MOST_LIFTED_BYTES: usize = 1 << 19;
const PREFIX: &str = "$derived";

#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    /// A goal or a lambda from a clause of a module, as `Head :- Body` with any name. The head
    /// ends with so many parameters of the lambda.
    Lifted(Atom, Arc<Stored>, usize),
    /// What a row calls, with two more arguments: the depth, and the state of the depth limit.
    Counted(PredId),
    /// A transparent predicate, as a module calls it.
    InContext(PredId, Atom),
}

#[derive(Clone, Default)]
pub(super) struct Derived {
    rows: HashMap<Source, PredId>,
    sources: HashMap<PredId, Source>,
    lifted_bytes: usize,
    shapes: shapes::Shapes,
}

impl Derived {
    pub(super) fn has(&self, id: PredId) -> bool {
        self.sources.contains_key(&id)
    }

    pub(super) fn bytes(&self) -> usize {
        self.lifted_bytes + self.rows.allocation_size() + self.sources.allocation_size()
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        for source in self.sources.values() {
            match source {
                Source::Lifted(_, clause, _) => marks.cells(clause.cells()),
                Source::InContext(_, context) => marks.atom(*context),
                Source::Counted(_) => {}
            }
        }
    }
}

impl Machine {
    pub(super) fn clauses_to_compile(&mut self, id: PredId) -> Vec<Clause> {
        let clauses = match self.world.derived.sources.get(&id).cloned() {
            None => self.runnable_clauses(id),
            Some(Source::Lifted(_, clause, _)) => vec![Clause::new((*clause).clone(), None)],
            Some(Source::Counted(row)) => return self.counted_clauses(id, row),
            Some(Source::InContext(it, context)) => {
                return self.clauses_in_context(id, it, context);
            }
        };
        clauses.into_iter().map(|clause| self.with_goals_lifted(id, clause)).collect()
    }

    fn derived_row(&mut self, source: Source, module: Atom, arity: usize) -> PredId {
        if let Some(&id) = self.world.derived.rows.get(&source) {
            return id;
        }
        let name = self.store.atoms.intern(&format!("{PREFIX}{}", self.world.derived.rows.len()));
        let id = self.world.database.slot(module, Functor::new(name, arity));
        self.world.derived.rows.insert(source.clone(), id);
        self.world.derived.sources.insert(id, source);
        id
    }

    /// The row of `Name(Args...) :- Body`, unless there are too many.
    fn lifted_row(
        &mut self,
        module: Atom,
        args: &[Cell],
        body: Cell,
        parameters: usize,
    ) -> Option<PredId> {
        let head = self.store.callable(known::DOLLAR, args);
        let clause = self.store.structure(known::NECK, &[head, body]);
        let clause = Arc::new(self.store.save_plain(clause));
        let total = self.world.derived.lifted_bytes + clause.bytes();
        let source = Source::Lifted(module, clause, parameters);
        if !self.world.derived.rows.contains_key(&source) {
            self.world.derived.lifted_bytes = Some(total).filter(|&it| it <= MOST_LIFTED_BYTES)?;
        }
        Some(self.derived_row(source, module, args.len()))
    }

    /// What a name means in the module of `id`, which is compiled again if that changes.
    fn relied_on(&mut self, id: PredId, functor: Functor) -> Option<PredId> {
        let database = &mut self.world.database;
        let module = database[id].module;
        let target = database.visible(module, functor);
        // Hiding a built-in has the whole module compiled again anyway.
        if target.is_none_or(|it| database[it].builtin().is_none()) {
            let row = database.slot(module, functor);
            [row].into_iter().chain(target).for_each(|it| database.add_dependant(it, id));
        }
        target
    }

    /// Whether it is a built-in that calls no goal and ignores its caller's module.
    fn is_self_contained(&self, id: PredId) -> bool {
        let native = self.world.database[id].builtin();
        native.is_some_and(|it| {
            !self.world.builtin(it.number).args.iter().any(|it| it.starts_with(':'))
        })
    }

    /// The clauses of `target` with each head and body rewritten, unless they run from the store or
    /// `rewrite` gives up on one.
    fn rewritten_clauses(
        &mut self,
        target: PredId,
        rewrite: impl Fn(&mut Machine, [Cell; 2]) -> Option<[Cell; 2]>,
    ) -> Option<Vec<Clause>> {
        let predicate = &self.world.database[target];
        if predicate.dynamic || predicate.clause_count() > MOST_CLAUSES_TO_COMPILE {
            return None;
        }
        // A change to its clauses reaches its dependants only if it has code.
        self.clause_entry(target);
        self.runnable_clauses(target).iter().map(|it| self.rewritten(it, &rewrite)).collect()
    }

    fn rewritten(
        &mut self,
        clause: &Clause,
        rewrite: impl FnOnce(&mut Machine, [Cell; 2]) -> Option<[Cell; 2]>,
    ) -> Option<Clause> {
        let term = self.made_term(|m| {
            let term = clause.load(m);
            let parts = m.unpack(term, known::NECK).unwrap_or([term, known::TRUE.cell()]);
            rewrite(m, parts)
        })?;
        Some(Clause::new(term, clause.origin()))
    }

    /// The one clause of `id`, whose body `build` makes from its arguments.
    fn only_clause(
        &mut self,
        id: PredId,
        build: impl FnOnce(&mut Machine, &[Cell]) -> Cell,
    ) -> Vec<Clause> {
        let term = self.made_term(|m| {
            let head = m.store.general_head(m.world.database[id].functor);
            let args = m.args(head).to_vec();
            Some([head, build(m, &args)])
        });
        term.into_iter().map(|term| Clause::new(term, None)).collect()
    }

    fn made_term(
        &mut self,
        build: impl FnOnce(&mut Machine) -> Option<[Cell; 2]>,
    ) -> Option<Stored> {
        let Ok::<_, Infallible>(term) = Store::scratch(self, |m| {
            Ok(build(m).map(|[head, body]| {
                let is_fact = body == known::TRUE.cell();
                let term = if is_fact { head } else { m.structure(known::NECK, &[head, body]) };
                m.save_plain(term)
            }))
        });
        term
    }

    /// A goal of a bundled library, by a name that is never collected.
    fn library_goal(&mut self, module: &str, name: &str, args: &[Cell]) -> Cell {
        let [module, name] = [module, name].map(|it| *self.store.atoms.permanent(it));
        let goal = self.store.structure(name, args);
        self.store.qualified(Some(module), goal)
    }

    /// Replaces, from left to right, the goals in a body that are not control constructs.
    /// Gives up on a body that is too large for recursion, or has a `$`, which names its predicate.
    fn map_goals(
        &mut self,
        body: Cell,
        constructs_left: &mut usize,
        replace: &mut dyn FnMut(&mut Machine, Cell, &mut usize) -> Option<Cell>,
    ) -> Option<Cell> {
        let body = self.store.resolve(body);
        *constructs_left = constructs_left.checked_sub(1)?;
        match Goal::of(&self.store, body) {
            Goal::And(_) | Goal::Or(_) | Goal::IfThen { .. } | Goal::Not(_) => {
                let mut parts = self.store.args(body).to_vec();
                for part in &mut parts {
                    *part = self.map_goals(*part, constructs_left, replace)?;
                }
                Some(self.store.structure(self.store.functor(body)?.name(), &parts))
            }
            _ if body == known::DOLLAR.cell() => None,
            _ => replace(self, body, constructs_left),
        }
    }
}
