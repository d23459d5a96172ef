//! From a clause's term to flat operations.
//!
//! A clause that is too large or too deeply nested to be worth compiling is handed whole to the
//! body interpreter, which also bounds the recursion here.

use std::convert::Infallible;

use hashbrown::HashMap;

use super::ir::{
    Arg, Body, Branch, Condition, Effect, Function, Op, Target, Test, Var, VarSet, effect, fails,
};
use super::{Clause, MAX_PROCEDURE_ARITY, PredId, Primitive, Sites};
use crate::arith;
use crate::term::{Atom, Cell, Functor, Goal, OccursCheck, Store, Stored, Tag, Terms, known};

const MAX_NODES: usize = 4000;
const MAX_NESTING: usize = 16;
/// Ground terms with more cells than these are copied as a block.
const LITERAL_TO_BUILD: usize = 16;
const LITERAL_TO_MATCH: usize = 256;

/// What a goal refers to.
#[derive(Clone, Copy)]
pub(crate) enum Callee {
    Primitive(Primitive),
    /// A deterministic built-in, and whether it needs the caller's module.
    Builtin(u16, bool),
    Predicate(PredId),
}

/// The compiler's view of the program.
pub(crate) trait Linker {
    fn callee(&mut self, module: Atom, functor: Functor) -> Callee;
    fn sites(&mut self) -> &mut Sites;
}

/// The clause must be interpreted.
struct Uncompilable;

type Lowered<T = ()> = Result<T, Uncompilable>;

/// Where a goal stands: its module, and what a cut in it cuts to.
#[derive(Clone, Copy)]
struct Scope {
    module: Atom,
    barrier: Var,
    /// Whether the cut stays inside a condition or a meta-argument.
    is_opaque: bool,
    nesting: usize,
}

pub(super) struct Lowering<'a> {
    store: &'a mut Store,
    linker: &'a mut dyn Linker,
    names: HashMap<Cell, Var>,
    variables: usize,
    /// The variables that may have a value on the current path.
    seen: VarSet,
    barriers: VarSet,
    conditions: VarSet,
    negations: VarSet,
    /// The predicate of the clause, by name.
    owner: Option<(Atom, Functor)>,
    nodes: usize,
    ops: Vec<Op>,
}

impl AsMut<Store> for Lowering<'_> {
    fn as_mut(&mut self) -> &mut Store {
        self.store
    }
}

impl<'a> Lowering<'a> {
    pub(super) fn new(store: &'a mut Store, linker: &'a mut dyn Linker) -> Lowering<'a> {
        Lowering {
            store,
            linker,
            names: HashMap::new(),
            variables: 0,
            seen: VarSet::default(),
            barriers: VarSet::default(),
            conditions: VarSet::default(),
            negations: VarSet::default(),
            owner: None,
            nodes: 0,
            ops: Vec::new(),
        }
    }

    /// With `barrier_is_passed`, the cut barrier arrives as one more argument.
    pub(super) fn compiled(
        mut self,
        clause: &Clause,
        module: Atom,
        barrier_is_passed: bool,
    ) -> Option<Body> {
        let Ok::<_, Infallible>(lowered) = Store::scratch(&mut self, |this| {
            let term = clause.load(this.store);
            Ok(this.clause(term, clause.is_fact(), module))
        });
        let (parameters, barrier) = lowered.ok()?;
        Some(self.finish(parameters, barrier, barrier_is_passed))
    }

    pub(super) fn interpreted(
        mut self,
        clause: &Clause,
        module: Atom,
        barrier_is_passed: bool,
    ) -> Body {
        let parameters: Vec<Var> = clause.args(clause.head()).iter().map(|_| self.temp()).collect();
        let [copy, head, barrier] = [self.temp(), self.temp(), self.barrier()];
        let args = parameters.iter().map(|&var| Arg::Var(var)).collect();
        self.ops.push(match clause.functor(clause.head()) {
            Some(functor) if functor.arity() > 0 => Op::Put(head, functor, args),
            _ => Op::Define(head, Arg::Const(clause.head())),
        });
        self.ops.push(Op::Literal(copy, Stored::from_cells(clause.cells())));
        if clause.is_fact() && self.store.flags.occurs_check == OccursCheck::Off {
            self.ops.push(Op::Unify(copy, Arg::Var(head)));
        } else if clause.is_fact() {
            self.call_system("$unify_checked", vec![Arg::Var(copy), Arg::Var(head)]);
        } else {
            let [copy, head, barrier] = [copy, head, barrier].map(Arg::Var);
            self.call_system("$run_rule", vec![copy, head, Arg::Const(module.cell()), barrier]);
        }
        self.finish(parameters, barrier, barrier_is_passed)
    }

    fn finish(self, mut parameters: Vec<Var>, barrier: Var, barrier_is_passed: bool) -> Body {
        parameters.extend(barrier_is_passed.then_some(barrier));
        let Lowering { barriers, conditions, negations, variables, ops, .. } = self;
        Body { parameters, barrier, barriers, conditions, negations, variables, ops }
    }

    fn clause(&mut self, term: Cell, is_fact: bool, module: Atom) -> Lowered<(Vec<Var>, Var)> {
        let head = if is_fact { term } else { self.store.arg(term, 0) };
        self.owner = self.store.functor(head).map(|functor| (module, functor));
        let mut patterns = Vec::new();
        let mut parameters = Vec::new();
        for arg in self.args_of(head) {
            let is_new = arg.is_var() && !self.names.contains_key(&arg);
            let var = if is_new { self.variable(arg) } else { self.temp() };
            self.seen.insert(var);
            parameters.push(var);
            patterns.extend((!is_new).then_some((var, arg)));
        }
        for (var, pattern) in patterns {
            self.unify_with(var, pattern)?;
        }
        let barrier = self.barrier();
        if !is_fact {
            self.goals(
                self.store.arg(term, 1),
                Scope { module, barrier, is_opaque: false, nesting: 0 },
            )?;
        }
        Ok((parameters, barrier))
    }

    fn goals(&mut self, mut body: Cell, scope: Scope) -> Lowered {
        if scope.nesting > MAX_NESTING {
            return Err(Uncompilable);
        }
        let inner = Scope { nesting: scope.nesting + 1, ..scope };
        while let Goal::And([first, rest]) = Goal::of(self.store, body) {
            self.goal(first, inner)?;
            // There the rest is not the rest of the clause, and is checked as a goal.
            let is_claim = scope.is_opaque && first == known::DOLLAR.cell();
            body = if is_claim { self.store.structure(known::DOLLAR, &[rest]) } else { rest };
        }
        self.goal(body, inner)
    }

    fn goal(&mut self, goal: Cell, scope: Scope) -> Lowered {
        self.spend(1)?;
        if fails(&self.ops) {
            return Ok(());
        }
        let (goal, module) = self.store.strip_module(goal, scope.module);
        let scope = Scope { module, ..scope };
        let is_plain = |it: &Functor| *it != known::QUALIFIED && it.arity() <= MAX_PROCEDURE_ARITY;
        let functor = self.store.functor(goal).filter(is_plain);
        let Some(functor) = functor else { return self.call(Target::Goal(module), &[goal]) };
        let args = self.args_of(goal);
        if self.changes_how_goals_run(functor, &args) {
            return Err(Uncompilable);
        }
        match self.linker.callee(module, functor) {
            Callee::Primitive(primitive) => self.primitive(primitive, goal, &args, scope),
            Callee::Builtin(number, _) if functor == known::ARG => self.nth_argument(number, &args),
            Callee::Builtin(number, needs_module) => {
                let args = self.build_all(&args)?;
                self.ops.push(Op::Builtin(number, needs_module.then_some(module), args));
                Ok(())
            }
            Callee::Predicate(id) => self.call(Target::Predicate(id), &args),
        }
    }

    /// `arg/3` fetches into a new variable. A free index is left to the built-in if the result must
    /// still be unified, so that what the index wakes sees that done.
    fn nth_argument(&mut self, number: u16, args: &[Cell]) -> Lowered {
        let operands = [self.build(args[0])?, self.build(args[1])?];
        let fresh = self.unseen(args[2]);
        let fetch = |this: &mut Self| {
            let result = fresh.unwrap_or_else(|| this.temp());
            this.seen.insert(result);
            this.ops.push(Op::NthArg(result, number, operands));
            this.unify_with(result, args[2])
        };
        if fresh.is_some() || !args[0].is_var() {
            return fetch(self);
        }
        let before = self.seen.clone();
        let enumerate = self.block(|this| {
            let wanted = this.build(args[2])?;
            this.ops.push(Op::Builtin(number, None, vec![operands[0], operands[1], wanted]));
            Ok(())
        })?;
        self.seen = before;
        let ops = vec![Op::Type(1 << Tag::Ref as u16 | 1 << Tag::AttVar as u16, operands[0])];
        let condition = Some(Condition { ops, barrier: self.barrier(), soft: false });
        let bound = Branch { condition: None, body: self.block(fetch)? };
        self.ops.push(Op::Choose(vec![Branch { condition, body: enumerate }, bound]));
        Ok(())
    }

    /// The goals after such a one cannot have been compiled beforehand.
    fn changes_how_goals_run(&self, functor: Functor, args: &[Cell]) -> bool {
        match (self.store.name(functor.name()), args) {
            ("trace", []) => true,
            ("set_prolog_flag", &[flag, _]) => {
                self.store.atom_or_string(flag) == Some("occurs_check")
            }
            _ => false,
        }
    }

    fn primitive(
        &mut self,
        primitive: Primitive,
        goal: Cell,
        args: &[Cell],
        scope: Scope,
    ) -> Lowered {
        let meta_goals = match primitive {
            Primitive::Not | Primitive::Once | Primitive::Ignore | Primitive::Forall => args,
            Primitive::Findall => &args[1..2],
            _ => &[],
        };
        if !meta_goals.iter().all(|&it| self.is_body(it)) {
            return self.call(Target::Goal(scope.module), &[goal]);
        }
        match primitive {
            Primitive::And => self.goals(goal, scope)?,
            Primitive::Or | Primitive::IfThen | Primitive::SoftIfThen => {
                self.choose(goal, scope)?
            }
            Primitive::Cut => self.ops.push(Op::Cut(scope.barrier)),
            Primitive::DetCut => {
                self.ops.push(Op::Cut(scope.barrier));
                let owner = self.owner.map(|(module, functor)| self.linker.callee(module, functor));
                if let Some(Callee::Predicate(id)) = owner.filter(|_| !scope.is_opaque) {
                    self.call_system("$det_rest", vec![Arg::Const(Cell::small(id.0.into()))]);
                    // The call needs this clause's frame, so it must not be the last.
                    self.call_system("$continue", Vec::new());
                }
            }
            Primitive::True => {}
            Primitive::Fail => self.ops.push(Op::Fail),
            Primitive::Not => self.if_then_else(args[0], false, true, scope)?,
            Primitive::Once => self.if_then_else(args[0], true, false, scope)?,
            Primitive::Ignore => self.if_then_else(args[0], true, true, scope)?,
            Primitive::NotUnify => {
                let unification = self.in_system(known::EQUAL, args);
                self.if_then_else(unification, false, true, scope)?;
            }
            Primitive::Forall => {
                let counterexample = self.store.structure(known::NOT, &args[1..]);
                let search = self.store.structure(known::COMMA, &[args[0], counterexample]);
                self.if_then_else(search, false, true, scope)?;
            }
            Primitive::Findall => self.findall(args, scope)?,
            Primitive::Call => self.call(Target::Goal(scope.module), args)?,
            Primitive::Throw => {
                let args = self.build_all(args)?;
                self.call_system("$throw", args);
                self.ops.push(Op::Fail);
            }
            Primitive::Unify => self.in_its_turn(|this| this.unify(args[0], args[1]))?,
            Primitive::Is => self.in_its_turn(|this| this.is(args[0], args[1]))?,
            Primitive::Compare(test) => {
                let operands = [self.expression(args[0], 0)?, self.expression(args[1], 0)?];
                self.ops.push(Op::Test(Test::Compare(test), operands));
            }
            Primitive::Order(test) => self.test(Test::Order(test), args)?,
            Primitive::Identical(wanted) => self.test(Test::Identical(wanted), args)?,
            Primitive::Type(tags) => {
                let arg = self.build(args[0])?;
                self.ops.push(Op::Type(tags, arg));
            }
            Primitive::CutLevel => {
                let barrier = self.unseen(args[0]).unwrap_or_else(|| self.temp());
                self.seen.insert(barrier);
                self.barriers.insert(barrier);
                self.ops.push(Op::Barrier(barrier));
                self.unify_with(barrier, args[0])?;
            }
            Primitive::HoldsLevel => {
                let barrier = self.build(args[0])?.var().ok_or(Uncompilable)?;
                self.barriers.insert(barrier);
            }
            Primitive::CutTo => {
                let barrier = self.build(args[0])?.var().ok_or(Uncompilable)?;
                self.barriers.insert(barrier);
                self.ops.push(Op::Cut(barrier));
            }
        }
        Ok(())
    }

    /// Whether a meta-argument is sure to run as it would if it were written in place.
    fn is_body(&self, goal: Cell) -> bool {
        let mut pending = vec![goal];
        for _ in 0..MAX_NODES {
            let Some(next) = pending.pop() else { return true };
            let (next, _) = self.store.strip_module(next, known::USER);
            match Goal::of(self.store, next) {
                // Alone it is a plain `call/1`; inside, it may turn out to be a cut.
                Goal::Variable if next == goal => {}
                Goal::Variable | Goal::NotCallable => return false,
                Goal::Qualified(_) => {}
                other => pending.extend(other.parts()),
            }
        }
        false
    }

    fn choose(&mut self, mut rest: Cell, scope: Scope) -> Lowered {
        let before = self.seen.clone();
        let mut after = VarSet::default();
        let mut branches = Vec::new();
        loop {
            let (first, more) = match Goal::of(self.store, rest) {
                Goal::Or([first, more]) => (first, Some(more)),
                _ => (rest, None),
            };
            self.seen = before.clone();
            let branch = self.branch(first, scope)?;
            after.add(&self.seen);
            let is_conditional = branch.condition.is_some();
            if let Some(condition) = &branch.condition
                && let Some(otherwise) = more.map(|it| self.store.resolve(it))
                && ![known::FAIL.cell(), known::FALSE.cell()].contains(&otherwise)
            {
                self.negations.insert(condition.barrier);
            }
            branches.push(branch);
            match more {
                Some(more) => rest = more,
                None if is_conditional => rest = known::FAIL.cell(),
                None => break,
            }
        }
        self.seen = after;
        self.ops.push(Op::Choose(branches));
        Ok(())
    }

    fn branch(&mut self, goal: Cell, scope: Scope) -> Lowered<Branch> {
        let (condition, goal) = match Goal::of(self.store, goal) {
            Goal::IfThen { parts: [test, then], is_soft } => {
                let ops = self.block(|this| this.opaque(test, scope))?;
                let barrier = self.barrier();
                self.conditions.insert(barrier);
                (Some(Condition { ops, barrier, soft: is_soft }), then)
            }
            _ => (None, goal),
        };
        Ok(Branch { condition, body: self.block(|this| this.goals(goal, scope))? })
    }

    fn if_then_else(&mut self, test: Cell, then: bool, otherwise: bool, scope: Scope) -> Lowered {
        let outcome = |holds: bool| if holds { known::TRUE.cell() } else { known::FAIL.cell() };
        let first = self.store.structure(known::ARROW, &[test, outcome(then)]);
        let goal = self.store.structure(known::SEMICOLON, &[first, outcome(otherwise)]);
        self.choose(goal, scope)
    }

    fn findall(&mut self, args: &[Cell], scope: Scope) -> Lowered {
        let tail = args.get(3).copied().unwrap_or(Cell::NIL);
        let checked = self.build(args[2])?;
        self.call_system("$bag_open", vec![checked]);
        let before = self.seen.clone();
        let search = self.block(|this| {
            this.opaque(args[1], scope)?;
            if !fails(&this.ops) {
                let solution = this.build(args[0])?;
                this.call_system("$bag_add", vec![solution]);
                this.ops.push(Op::Fail);
            }
            Ok(())
        })?;
        let during = std::mem::replace(&mut self.seen, before);
        let gather = self.block(|this| {
            let tail = this.build(tail)?;
            this.call_system("$bag_close", vec![checked, tail]);
            Ok(())
        })?;
        self.seen.add(&during);
        let branches = [search, gather].map(|body| Branch { condition: None, body });
        self.ops.push(Op::Choose(branches.into()));
        Ok(())
    }

    /// Lowers a goal that must not bind anything before the goals that are awake have run.
    fn in_its_turn(&mut self, lower: impl FnOnce(&mut Self) -> Lowered) -> Lowered {
        let start = self.ops.len();
        lower(self)?;
        if effect(&self.ops[start..]) > Effect::Pure {
            self.ops.insert(start, Op::Wait);
        }
        Ok(())
    }

    /// Lowers a goal whose cuts stay inside it.
    fn opaque(&mut self, goal: Cell, scope: Scope) -> Lowered {
        let (barrier, start) = (self.barrier(), self.ops.len());
        self.goals(goal, Scope { barrier, is_opaque: true, ..scope })?;
        let mut used = VarSet::default();
        self.ops[start..].iter().for_each(|op| op.add_variables(&mut used));
        if used.contains(barrier) {
            self.ops.insert(start, Op::Barrier(barrier));
        }
        Ok(())
    }

    fn block(&mut self, lower: impl FnOnce(&mut Self) -> Lowered) -> Lowered<Vec<Op>> {
        let outer = std::mem::take(&mut self.ops);
        lower(self)?;
        Ok(std::mem::replace(&mut self.ops, outer))
    }

    fn call(&mut self, target: Target, args: &[Cell]) -> Lowered {
        let args = self.build_all(args)?;
        self.ops.push(Op::Call(target, args));
        Ok(())
    }

    fn call_system(&mut self, name: &str, args: Vec<Arg>) {
        let functor = Functor::new(*self.store.atoms.permanent(name), args.len());
        self.ops.push(match self.linker.callee(known::SYSTEM, functor) {
            Callee::Builtin(number, _) => Op::Builtin(number, None, args),
            Callee::Predicate(id) => Op::Call(Target::Predicate(id), args),
            Callee::Primitive(_) => Op::Fail,
        });
    }

    fn in_system(&mut self, name: Atom, args: &[Cell]) -> Cell {
        let goal = self.store.structure(name, args);
        self.store.structure(known::COLON, &[known::SYSTEM.cell(), goal])
    }

    fn test(&mut self, test: Test, args: &[Cell]) -> Lowered {
        let operands = [self.build(args[0])?, self.build(args[1])?];
        self.ops.push(Op::Test(test, operands));
        Ok(())
    }

    fn is(&mut self, result: Cell, expression: Cell) -> Lowered {
        let first = self.variables;
        let operand = self.expression(expression, 0)?;
        let target = self.unseen(result);
        let value = match (self.ops.last_mut(), operand) {
            (Some(Op::Unary(var, ..) | Op::Binary(var, ..) | Op::Float(var, _)), Arg::Var(it))
                if *var == it && it >= first =>
            {
                *var = target.unwrap_or(it);
                *var
            }
            _ => {
                let var = target.unwrap_or_else(|| self.temp());
                let is_number = operand.small().is_some();
                self.ops.push(if is_number {
                    Op::Define(var, operand)
                } else {
                    Op::Evaluate(var, operand)
                });
                var
            }
        };
        self.seen.insert(value);
        self.unify_with(value, result)
    }

    /// What is not a known function is left as a term, for the machine to evaluate or refuse.
    fn expression(&mut self, term: Cell, depth: usize) -> Lowered<Arg> {
        self.spend(1)?;
        let functor = self.store.functor(term).filter(|_| depth < 2 * MAX_NESTING);
        let Some(functor) = functor else { return self.build(term) };
        let name = self.store.name(functor.name());
        let op = if let Some(function) = arith::unary(name).filter(|_| functor.arity() == 1) {
            let operand = self.expression(self.store.arg(term, 0), depth + 1)?;
            Op::Unary(self.temp(), function, operand)
        } else if let Some(function) = binary_function(name).filter(|_| functor.arity() == 2) {
            let left = self.expression(self.store.arg(term, 0), depth + 1)?;
            let right = self.expression(self.store.arg(term, 1), depth + 1)?;
            Op::Binary(self.temp(), function, [left, right])
        } else {
            return self.build(term);
        };
        self.ops.push(op);
        Ok(Arg::Var(self.variables - 1))
    }

    fn unify(&mut self, left: Cell, right: Cell) -> Lowered {
        let swap = !left.is_var() || self.unseen(left).is_none() && right.is_var();
        let (left, right) = if swap { (right, left) } else { (left, right) };
        if let Some(var) = self.unseen(left).filter(|_| !self.store.occurs_in(left, right)) {
            let first = self.variables;
            match (self.build(right)?, self.ops.last_mut()) {
                (Arg::Var(it), Some(Op::Put(last, ..))) if it == *last && it >= first => {
                    *last = var
                }
                (value, _) => self.ops.push(Op::Define(var, value)),
            }
            self.seen.insert(var);
            return Ok(());
        }
        let value = self.build(left)?;
        let var = value.var().unwrap_or_else(|| {
            let var = self.temp();
            self.ops.push(Op::Define(var, value));
            var
        });
        self.unify_with(var, right)
    }

    /// Matches a variable against a pattern, from the outside in.
    fn unify_with(&mut self, var: Var, pattern: Cell) -> Lowered {
        let mut pending = vec![(var, pattern)];
        // Matching against new variables cannot make a cycle, so only the others need the check.
        let checks_occurrence = self.store.flags.occurs_check != OccursCheck::Off;
        while let Some((var, pattern)) = pending.pop() {
            let functor = self.store.functor(pattern).filter(|_| pattern.is_compound());
            let Some(functor) = functor.filter(|_| !self.is_literal(pattern, LITERAL_TO_MATCH))
            else {
                match (self.unseen(pattern), self.build(pattern)?) {
                    (_, Arg::Var(same)) if same == var => {}
                    (Some(new), _) => self.ops.push(Op::Define(new, Arg::Var(var))),
                    (None, value) if checks_occurrence && pattern.is_var() => {
                        self.call_system("$unify_checked", vec![Arg::Var(var), value]);
                    }
                    (None, value) => self.ops.push(Op::Unify(var, value)),
                }
                continue;
            };
            self.spend(functor.arity())?;
            let (start, mut args) = (pending.len(), Vec::new());
            for arg in self.args_of(pattern) {
                let is_checked = checks_occurrence && arg.is_var() && self.unseen(arg).is_none();
                args.push(if arg.is_compound() || is_checked {
                    let inner = self.temp();
                    pending.push((inner, arg));
                    Arg::Var(inner)
                } else {
                    self.build(arg)?
                });
            }
            pending[start..].reverse();
            self.ops.push(Op::Get(var, functor, args));
        }
        Ok(())
    }

    fn build_all(&mut self, terms: &[Cell]) -> Lowered<Vec<Arg>> {
        terms.iter().map(|&term| self.build(term)).collect()
    }

    /// Builds a term from the inside out. Variables are made in the order they are written,
    /// as far as that allows.
    fn build(&mut self, term: Cell) -> Lowered<Arg> {
        enum Step {
            Visit(Cell),
            Put(Functor),
        }
        let mut steps = vec![Step::Visit(term)];
        let mut built = Vec::new();
        while let Some(step) = steps.pop() {
            self.spend(1)?;
            let result = Arg::Var(self.variables);
            let op = match step {
                Step::Put(functor) => {
                    Op::Put(self.temp(), functor, built.split_off(built.len() - functor.arity()))
                }
                Step::Visit(term) if !term.is_pointer() => {
                    built.push(Arg::Const(term));
                    continue;
                }
                Step::Visit(term) if term.is_var() => {
                    let var = self.variable(term);
                    self.seen.insert(var);
                    built.push(Arg::Var(var));
                    continue;
                }
                Step::Visit(term) if term.is(Tag::Float) => {
                    Op::Float(self.temp(), self.store.float_value(term))
                }
                Step::Visit(term) => match self.store.functor(term) {
                    Some(functor) if !self.is_literal(term, LITERAL_TO_BUILD) => {
                        steps.push(Step::Put(functor));
                        steps.extend(self.args_of(term).into_iter().rev().map(Step::Visit));
                        continue;
                    }
                    _ => Op::Literal(self.temp(), self.store.save(term)),
                },
            };
            self.ops.push(op);
            built.push(result);
        }
        built.pop().ok_or(Uncompilable)
    }

    fn is_literal(&self, term: Cell, threshold: usize) -> bool {
        let (mut pending, mut size) = (vec![term], 0);
        while let Some(next) = pending.pop() {
            let next = self.store.resolve(next);
            size += self.store.args(next).len();
            if next.is_var() {
                return false;
            } else if size > threshold {
                return self.store.is_ground(term);
            }
            pending.extend(self.store.args(next).iter().rev());
        }
        false
    }

    fn args_of(&self, term: Cell) -> Vec<Cell> {
        self.store.args(term).iter().map(|&arg| self.store.resolve(arg)).collect()
    }

    /// The variable, if this is its first occurrence on the path.
    fn unseen(&mut self, term: Cell) -> Option<Var> {
        term.is_var().then(|| self.variable(term)).filter(|&var| !self.seen.contains(var))
    }

    fn variable(&mut self, term: Cell) -> Var {
        let next = self.variables;
        let var = *self.names.entry(term).or_insert(next);
        self.variables += usize::from(var == next);
        var
    }

    fn temp(&mut self) -> Var {
        self.variables += 1;
        self.variables - 1
    }

    fn barrier(&mut self) -> Var {
        let var = self.temp();
        self.barriers.insert(var);
        var
    }

    fn spend(&mut self, nodes: usize) -> Lowered {
        self.nodes += nodes;
        if self.nodes > MAX_NODES { Err(Uncompilable) } else { Ok(()) }
    }
}

fn binary_function(name: &str) -> Option<Function> {
    Some(match name {
        "+" => Function::Add,
        "-" => Function::Subtract,
        "*" => Function::Multiply,
        "/" => Function::Divide,
        "//" => Function::Quotient,
        "mod" => Function::Modulo,
        "<<" => Function::ShiftLeft,
        ">>" => Function::ShiftRight,
        "/\\" => Function::BitAnd,
        "\\/" => Function::BitOr,
        _ => Function::Other(arith::binary(name)?),
    })
}
