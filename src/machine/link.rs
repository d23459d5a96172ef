//! Working out what a call runs: resolving its name, and compiling its clauses.

use std::convert::Infallible;

use smallvec::SmallVec;

use super::builtin::Run;
use super::lessons::Lesson;
use super::{Flow, Machine};
use crate::compile::{
    Clause, Code, Instr, Origin, Pc, PredId, Reg, compile_alone, compile_predicate,
};
use crate::database::{ClauseId, Definition, Native, Predicate, Row, rules};
use crate::term::{Atom, Cell, Functor, Goal, Result, Store, Terms, Throw, Unknown, known};

/// A larger predicate runs through the indexes of its clause store, like a dynamic one.
pub(super) const MOST_CLAUSES_TO_COMPILE: usize = 128;
/// An asserted rule is interpreted so often, which takes about as long as compiling it.
const CALLS_BEFORE_COMPILING: u8 = 12;

impl Machine {
    /// The definition that a call in `module` finds, loading a library if need be.
    pub(crate) fn lookup(&mut self, module: Atom, functor: Functor) -> Result<Option<PredId>> {
        if let Some(id) = self.world.database.visible(module, functor) {
            return Ok(Some(id));
        }
        self.autoload(module, functor)
    }

    /// The one call up to the loader.
    pub(crate) fn autoload(&mut self, module: Atom, functor: Functor) -> Result<Option<PredId>> {
        let caller = self.task.module;
        let found = (self.world.autoload)(self, module, functor);
        self.task.module = caller;
        found
    }

    #[inline(never)]
    pub(super) fn link_callee(&mut self) -> Pc {
        let id = self.task.callee;
        if self.world.derived.has(id) {
            return self.link(id, id);
        }
        let (module, functor) = (self.world.database[id].module, self.world.database[id].functor);
        match self.lookup(module, functor) {
            Ok(Some(target)) => self.link(id, target),
            Ok(None) => self.unknown_procedure(module, functor),
            Err(error) => self.raise(error),
        }
    }

    /// An unknown name gets no row, so that calling many of them leaks nothing.
    #[cold]
    pub(super) fn call_without_slot(&mut self, module: Atom, functor: Functor) -> Pc {
        match self.lookup(module, functor) {
            Ok(Some(_)) => {
                let id = self.world.database.slot(module, functor);
                self.enter(id)
            }
            Ok(None) => self.unknown_procedure(module, functor),
            Err(error) => self.raise(error),
        }
    }

    fn unknown_procedure(&mut self, module: Atom, functor: Functor) -> Pc {
        self.note_name_read(module, functor);
        let flag = self.unknown_flag(module);
        if flag == Unknown::Warning || self.has_hook("user", "exception", 3) {
            let goal = self.store.callable(functor.name(), &self.registers[..functor.arity()]);
            let details =
                [self.qualified(Some(module), goal), self.qualified_indicator(module, functor)];
            return self.call_hook(self.world.hooks.unknown, &details);
        } else if flag == Unknown::Fail {
            return self.backtrack();
        }
        let indicator = self.qualified_indicator(module, functor);
        let procedure = self.store.atom("procedure");
        let formal = self.store.compound("existence_error", &[procedure, indicator]);
        let ball = self.store.structure(known::ERROR, &[formal, indicator]);
        self.raise(Throw::Ball(ball))
    }

    /// Whether the program has given clauses to a hook, such as `user:portray/1`.
    pub(crate) fn has_hook(&self, module: &str, name: &str, arity: usize) -> bool {
        let (atoms, database) = (&self.store.atoms, &self.world.database);
        let row = |name| database.find(atoms.find(module)?, Functor::new(name, arity));
        let hook = atoms.find(name).and_then(row);
        hook.is_some_and(|id| database[database[id].imported().unwrap_or(id)].clause_count() > 0)
    }

    /// `Name/Arity`, with the module in front unless it is `user`.
    pub(crate) fn qualified_indicator(&mut self, module: Atom, functor: Functor) -> Cell {
        let indicator = self.store.indicator(functor);
        if module == known::USER {
            indicator
        } else {
            self.store.structure(known::COLON, &[module.cell(), indicator])
        }
    }

    /// Gives the row `id` the entry address at which it runs the definition `target`.
    pub(crate) fn link(&mut self, id: PredId, target: PredId) -> Pc {
        let module = self.world.database[id].module;
        if !self.world.database.is_library(module) {
            self.world.database[id].was_called = true;
        }
        let entry = match self.world.database[target].definition {
            Definition::Builtin(Native { number, .. }) => {
                let code = match self.world.builtin(number).run {
                    Run::Inline(_) => {
                        self.compile_primitive(module, self.world.database[id].functor)
                    }
                    _ => Code::stub(vec![Instr::Native(number, module)]),
                };
                self.set_diversion(id, code)
            }
            _ => {
                let mut prelude = self.qualifiers(target, module);
                if self.is_wrapped(target, module) {
                    prelude.push(Instr::Wrapped(target, module));
                    self.set_diversion(id, Code::stub(prelude))
                } else if id == target || prelude.is_empty() {
                    self.clause_entry(target)
                } else {
                    prelude.push(Instr::Execute(target));
                    self.set_diversion(id, Code::stub(prelude))
                }
            }
        };
        self.world.database.add_dependant(target, id);
        self.world.database.set_entry(id, entry);
        self.tell_of_row(id, Lesson::Link);
        entry
    }

    fn set_diversion(&mut self, id: PredId, code: Code) -> Pc {
        let code = self.world.database.adopt(code);
        let entry = Pc::start_of(&code);
        if let Some(old) = self.world.database[id].diversion.replace(code) {
            self.world.database.retire(old);
        }
        entry
    }

    /// The positions of the arguments that carry their caller's module.
    pub(crate) fn meta_arguments(&self, id: PredId) -> Vec<usize> {
        let is_meta = |it: &Cell| {
            it.as_atom().is_none_or(|name| matches!(self.store.name(name), ":" | "^" | "//"))
        };
        let specifiers = self.world.database[id]
            .meta()
            .unwrap_or_default()
            .iter()
            .take(self.world.database[id].functor.arity());
        specifiers.enumerate().filter(|it| is_meta(it.1)).map(|it| it.0).collect()
    }

    fn qualifiers(&self, id: PredId, module: Atom) -> Vec<Instr> {
        self.meta_arguments(id).into_iter().map(|at| Instr::Qualify(at as Reg, module)).collect()
    }

    /// Where a predicate's own definition starts, compiling it if need be.
    pub(crate) fn clause_entry(&mut self, id: PredId) -> Pc {
        if let Some(code) = &self.world.database[id].code {
            return Pc::start_of(code);
        }
        let is_own = !self.world.database.is_library(self.world.database[id].module);
        self.world.database[id].was_called = is_own;
        let predicate = &self.world.database[id];
        let (module, mut prelude) = (predicate.module, self.qualifiers(id, predicate.module));
        let code = if predicate.host().is_some() {
            Code::stub(vec![Instr::Host(id)])
        } else if predicate.dynamic || predicate.clause_count() > MOST_CLAUSES_TO_COMPILE {
            prelude.push(if predicate.of_rules { Instr::ScanRules(id) } else { Instr::Scan(id) });
            Code::stub(prelude)
        } else {
            let mut heads: Vec<_> = predicate.clauses().cloned().collect();
            let clauses = self.clauses_to_compile(id);
            heads.extend_from_slice(&clauses[heads.len()..]);
            let database = &mut self.world.database;
            compile_predicate(&mut self.store, database, module, [&clauses, &heads], prelude)
        };
        self.tell_of_row(id, Lesson::Code);
        let code = self.world.database.adopt(code);
        Pc::start_of(self.world.database[id].code.insert(code))
    }

    pub(crate) fn runnable_clauses(&mut self, id: PredId) -> Vec<Clause> {
        let (functor, of_rules) =
            (self.world.database[id].functor, self.world.database[id].of_rules);
        let mut clauses: Vec<_> = self.world.database[id].clauses().cloned().collect();
        if self.world.instruments.are_on() {
            clauses.iter_mut().for_each(|it| *it = self.instrumented(id, it));
        }
        if !of_rules {
            return clauses;
        }
        let store = &mut self.store;
        clauses.iter_mut().for_each(|it| *it = runnable_rule(store, it));
        let origin = clauses.last().and_then(|it| it.origin());
        clauses.push(made_clause(store, origin, |store| rules::fallback(store, functor)));
        clauses
    }

    /// The code for calling a primitive by name: that of the clause `Head :- Head`.
    fn compile_primitive(&mut self, module: Atom, functor: Functor) -> Code {
        let head =
            if functor.arity() == 0 { functor.name().cell() } else { self.store.skeleton(functor) };
        let term = self.store.structure(known::NECK, &[head, head]);
        let clauses = [Clause::new(self.store.save(term), None)];
        let database = &mut self.world.database;
        compile_predicate(&mut self.store, database, module, [&clauses, &clauses], Vec::new())
    }

    /// Counts a call of a rule that has no code. A consulted rule always gets code, by which an
    /// error finds its line.
    pub(super) fn is_worth_compiling(
        &mut self,
        rule: &Clause,
        birth: i64,
        is_erased: bool,
    ) -> bool {
        let needs_code = |store: &Store| rule.file().is_some() || may_loop_or_claim(store, rule);
        if is_erased {
            return needs_code(&self.store);
        }
        let calls = self.world.database.rule_calls.entry(birth).or_default();
        *calls += 1;
        let is_due = *calls > CALLS_BEFORE_COMPILING || *calls == 1 && needs_code(&self.store);
        if is_due {
            self.world.database.rule_calls.remove(&birth);
        }
        is_due
    }

    /// Compiles a rule now if its first call would. Others wait, since that changes the count of
    /// inferences.
    pub(crate) fn compile_rule_early(&mut self, id: PredId, clause: ClauseId) {
        let Predicate { of_rules, ref store, .. } = self.world.database[id];
        let row = store.as_ref().and_then(|it| it.table.rows.get(clause as usize)).cloned();
        if let Some(Row { clause: Some(rule), birth, .. }) = row.filter(|it| !it.is_erased())
            && !rule.is_fact()
            && self.world.database.rule_code.get(&birth).is_none()
            && (of_rules || rule.file().is_some() || may_loop_or_claim(&self.store, &rule))
        {
            self.tell_of_rule(id, clause);
            self.rule_entry(id, birth, &rule, of_rules, false);
        }
    }

    /// The code of one rule of a predicate that is scanned. `is_erased` code is not kept.
    pub(super) fn rule_entry(
        &mut self,
        id: PredId,
        birth: i64,
        clause: &Clause,
        is_rule: bool,
        is_erased: bool,
    ) -> Pc {
        let module = self.world.database[id].module;
        let clause = &self.instrumented(id, clause);
        let rule = is_rule.then(|| runnable_rule(&mut self.store, clause));
        let clause = rule.as_ref().unwrap_or(clause);
        let code = compile_alone(&mut self.store, &mut self.world.database, module, clause);
        let code = self.world.database.adopt(code);
        let entry = Pc::start_of(&code);
        if is_erased {
            self.world.database.retire(code);
        } else {
            self.world.database.rule_code.insert(birth, (id, code));
        }
        entry
    }

    /// Runs a goal's clauses, even if its predicate is tabled.
    pub(crate) fn call_clauses(&mut self, goal: Cell) -> Result<Flow> {
        let (goal, module) = self.store.strip_module(goal, self.task.module);
        let functor = self.store.expect_callable(goal)?;
        let Some(id) =
            self.lookup(module, functor)?.filter(|&it| self.world.database[it].has_clauses())
        else {
            return Ok(Flow::Fail);
        };
        self.registers[..functor.arity()].copy_from_slice(self.store.args(goal));
        Ok(Flow::Continue(self.clause_entry(id)))
    }
}

/// Whether one call of a rule may run its goals many times, or a `$` in it may have to name it.
fn may_loop_or_claim(store: &Store, rule: &Clause) -> bool {
    let mut pending: SmallVec<[Cell; 8]> = rule.body().into_iter().collect();
    // Shared subterms could make the walk longer than the rule.
    for _ in rule.cells() {
        let Some(goal) = pending.pop().map(|it| rule.resolve(it)) else { return false };
        let Some(functor) = rule.functor(goal) else { continue };
        let args = rule.args(goal);
        let is_control = |&it: &Cell| rule.functor(rule.resolve(it)).is_some_and(Goal::is_control);
        match store.name(functor.name()) {
            "," if args == [known::CUT.cell(), known::FAIL.cell()] => {}
            "," | ";" | "->" | "*->" | ":" | "\\+" => pending.extend_from_slice(args),
            "forall" | "findall" if args.iter().any(is_control) => break,
            "between" | "repeat" | "fail" | "false" | "$" => break,
            _ => {}
        }
    }
    true
}

fn runnable_rule(store: &mut Store, rule: &Clause) -> Clause {
    made_clause(store, rule.origin(), |store| {
        let stored = rule.load(store);
        rules::runnable(store, stored)
    })
}

fn made_clause(
    store: &mut Store,
    origin: Option<Origin>,
    build: impl FnOnce(&mut Store) -> Cell,
) -> Clause {
    let Ok::<_, Infallible>(term) = Store::scratch(store, |store| {
        let term = build(store);
        Ok(store.save_plain(term))
    });
    Clause::new(term, origin)
}
