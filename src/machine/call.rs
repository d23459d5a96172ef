//! Calling predicates, goals and built-ins.

use smallvec::SmallVec;

use super::builtin::{Attempt, Flow, Generator, Run};
use super::choice::Resource;
use super::code::Pc;
use super::dispatch::Step::{self, Go, Slow};
use super::{Access, Machine};
use crate::compile::{MAX_PROCEDURE_ARITY, PredId, Reg};
use crate::term::{Atom, Cell, Functor, Result, Revisits, Tag, Terms, Throw, known};

type Arguments = SmallVec<[Cell; 8]>;

/// A generator, with what is needed to call it again.
pub(super) struct Generating {
    generator: Box<dyn Generator>,
    functor: Functor,
    module: Atom,
}

impl Machine {
    /// `None` if it is time to poll.
    #[inline(always)]
    fn try_enter(&mut self, id: PredId) -> Option<Pc> {
        self.callee = id;
        self.store.spend_fuel().then(|| self.program.entry(id))
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, id: PredId) -> Pc {
        self.try_enter(id).unwrap_or_else(|| self.poll_at_call())
    }

    #[inline(always)]
    pub(super) fn enter_step(&mut self, id: PredId) -> Step {
        self.try_enter(id).map_or_else(|| Slow(self.poll_at_call()), Go)
    }

    #[inline(always)]
    pub(super) fn proceed(&mut self) -> Pc {
        if self.store.has_fuel() { self.continuation } else { self.poll_at_return() }
    }

    #[inline(always)]
    pub(super) fn proceed_step(&mut self) -> Step {
        if self.store.has_fuel() { Go(self.continuation) } else { Slow(self.poll_at_return()) }
    }

    #[inline(always)]
    pub(super) fn proceed_if(&mut self, succeeded: bool) -> Pc {
        if succeeded { self.proceed() } else { self.backtrack() }
    }

    /// Calls one of the machine's hooks, without polling.
    pub(super) fn call_hook(&mut self, hook: PredId, args: &[Cell]) -> Pc {
        self.set_arguments(args);
        self.callee = hook;
        self.program.entry(hook)
    }

    /// The call of `id` that the registers hold, as `Module:Goal`.
    pub(super) fn goal_in_registers(&mut self, id: PredId) -> Cell {
        let (module, functor) = (self.program[id].module, self.program[id].functor);
        let goal = self.store.callable(functor.name(), &self.registers[..functor.arity()]);
        self.store.structure(known::COLON, &[module.cell(), goal])
    }

    /// Hands the call of `id` to a hook, as a term.
    #[inline(never)]
    pub(super) fn divert(&mut self, id: PredId, hook: PredId) -> Pc {
        let goal = self.goal_in_registers(id);
        self.call_hook(hook, &[goal])
    }

    /// `Module:Term`, unless the term already names its module.
    pub(crate) fn qualify(&mut self, term: Cell, module: Atom) -> Cell {
        let term = self.store.resolve(term);
        match self.store.unpack(term, known::COLON) {
            Some([_, inner]) if self.store.functor(inner) != Some(known::QUALIFIED) => term,
            _ => {
                let (term, module) = self.store.strip_module(term, module);
                self.store.structure(known::COLON, &[module.cell(), term])
            }
        }
    }

    pub(super) fn call_goal(&mut self, goal: Cell, module: Atom) -> Pc {
        self.registers[0] = goal;
        self.call_closure(0, module)
    }

    /// `call/N`: the closure is in the first register, and `extra` arguments follow it.
    #[inline(never)]
    pub(super) fn call_closure(&mut self, extra: usize, module: Atom) -> Pc {
        let (closure, module) = self.store.strip_module(self.registers[0], module);
        let functor = match self.store.functor(closure) {
            Some(it) if it != known::QUALIFIED && it.arity() + extra <= MAX_PROCEDURE_ARITY => {
                Functor::new(it.name(), it.arity() + extra)
            }
            _ => return self.refuse_goal(closure),
        };
        let own = self.store.args(closure);
        match own.len() {
            0 => (0..extra).for_each(|at| self.registers[at] = self.registers[at + 1]),
            1 => {}
            more => {
                (0..extra).rev().for_each(|at| self.registers[at + more] = self.registers[at + 1])
            }
        }
        self.registers.iter_mut().zip(own).for_each(|(register, &arg)| *register = arg);
        if is_control(functor) {
            let body = if extra == 0 {
                closure
            } else {
                self.store.structure(functor.name(), &self.registers[..2])
            };
            return self.call_body(body, module);
        }
        match self.program.find(module, functor) {
            Some(id) => self.enter(id),
            None => self.call_without_slot(module, functor),
        }
    }

    #[cold]
    fn refuse_goal(&mut self, goal: Cell) -> Pc {
        let error = match self.store.unpack(goal, known::COLON) {
            Some([module, _]) if !module.is_atom() => self.store.expected("module", module),
            None if goal.is_callable() => self.store.representation_error("max_procedure_arity"),
            _ => self.store.expected("callable", goal),
        };
        self.raise_in(error, "call", 1)
    }

    fn call_body(&mut self, body: Cell, module: Atom) -> Pc {
        match self.term_to_body(body) {
            Ok(body) => {
                self.set_arguments(&[body, module.cell(), Cell::count(self.choices.len())]);
                self.enter(self.hooks.body)
            }
            Err(error) => self.raise_in(error, "call", 1),
        }
    }

    /// ISO 7.6.2: checks that every goal is callable, and wraps variables in `call/1`.
    pub(super) fn term_to_body(&mut self, body: Cell) -> Result<Cell> {
        let mut pending: SmallVec<[Cell; 8]> = SmallVec::from_slice(&[body]);
        let (mut revisits, mut has_variables) = (Revisits::new(&self.store), false);
        while let Some(goal) = pending.pop() {
            let goal = self.store.resolve(goal);
            match self.store.functor(goal) {
                Some(it) if is_control(it) && !revisits.repeats(&self.store, goal) => {
                    pending.extend(self.subgoals(goal))
                }
                Some(_) => {}
                None if goal.is_var() => has_variables = true,
                None => return Err(self.store.type_error("callable", body)),
            }
        }
        if has_variables { self.wrap_variable_goals(body) } else { Ok(body) }
    }

    fn subgoals(&self, control: Cell) -> impl Iterator<Item = Cell> {
        let skip = usize::from(self.store.functor(control) == Some(known::QUALIFIED));
        self.store.args(control)[skip..].iter().copied()
    }

    fn wrap_variable_goals(&mut self, body: Cell) -> Result<Cell> {
        let mut copies: hashbrown::HashMap<Cell, Cell> = hashbrown::HashMap::new();
        let root = self.store.cons(body, Cell::NIL).index();
        let mut pending = vec![root];
        while let Some(at) = pending.pop() {
            let goal = self.store.resolve(self.store.heap[at]);
            self.store.heap[at] = match self.store.functor(goal) {
                None => self.store.structure(known::CALL, &[goal]),
                Some(functor) if is_control(functor) => *copies.entry(goal).or_insert_with(|| {
                    let args = [self.store.arg(goal, 0), self.store.arg(goal, 1)];
                    let copy = self.store.structure(functor.name(), &args);
                    pending.extend(
                        self.store.arg_range(copy).skip(usize::from(functor == known::QUALIFIED)),
                    );
                    copy
                }),
                Some(_) => goal,
            };
        }
        Ok(self.store.heap[root])
    }

    #[inline(never)]
    pub(super) fn call_inline(&mut self, number: u16, registers: &[Reg], pc: Pc) -> Pc {
        let mut args = [Cell::NIL; 6];
        args.iter_mut().zip(registers).for_each(|(arg, &register)| *arg = self.value(register));
        let (builtin, args) = (self.program.builtin(number), &args[..registers.len()]);
        let outcome = match builtin.run {
            Run::Det(run) => run(self, args),
            Run::MostlyDet(run) => run(self, args).map(|flow| match flow {
                Flow::True => true,
                Flow::Fail => false,
                _ => self.postpone(number, args),
            }),
            Run::Control(_) | Run::Inline(_) => Ok(false),
        };
        match outcome {
            Ok(true) => pc.next(),
            Ok(false) => self.backtrack(),
            Err(error) => self.raise_at(error, builtin.name, args.len(), pc),
        }
    }

    /// Has a built-in that needs a choice point after all called properly, as a woken goal.
    #[cold]
    fn postpone(&mut self, number: u16, args: &[Cell]) -> bool {
        let goal = self.store.callable(self.program.builtin_functor(number).name(), args);
        self.store.woken.push([Cell::NIL, goal]);
        self.store.request_attention();
        true
    }

    #[inline(always)]
    fn arguments(&self, arity: usize) -> Arguments {
        let mut few = [Cell::NIL; 8];
        if arity > few.len() {
            return self.registers[..arity].iter().map(|&arg| self.store.resolve(arg)).collect();
        }
        few.iter_mut()
            .zip(&self.registers[..arity])
            .for_each(|(to, &arg)| *to = self.store.resolve(arg));
        SmallVec::from_buf_and_len(few, arity)
    }

    #[inline(never)]
    pub(super) fn call_native(&mut self, number: u16, module: Atom) -> Pc {
        let builtin = self.program.builtin(number);
        let args = self.arguments(builtin.args.len());
        self.module = module;
        let flow = match (builtin.needs, builtin.run) {
            (Some(access), _) if !self.grants.allows(access) => Err(self.refuse_access(access)),
            (_, Run::Det(run)) => run(self, &args).map(Flow::from),
            (_, Run::Control(run) | Run::MostlyDet(run)) => run(self, &args),
            (_, Run::Inline(_)) => Ok(Flow::Fail),
        };
        self.follow(flow, self.program.builtin_functor(number))
    }

    /// The error for a part of the outside world that the host has not granted.
    pub(crate) fn refuse_access(&mut self, access: Access) -> Throw {
        let name = self.store.atom(access.name());
        self.store.permission_error("access", "capability", name)
    }

    #[inline(never)]
    pub(super) fn call_host(&mut self, id: PredId) -> Pc {
        let functor = self.program[id].functor;
        let Some(function) = self.program[id].host().cloned() else { return self.backtrack() };
        let args = self.arguments(functor.arity());
        let flow = function(self, &args);
        self.follow(flow, functor)
    }

    #[inline(always)]
    fn follow(&mut self, flow: Result<Flow>, functor: Functor) -> Pc {
        match flow {
            Ok(Flow::True) => self.proceed(),
            Ok(Flow::Fail) => self.backtrack(),
            Ok(Flow::Call(goal)) => self.call_goal(goal, self.module),
            Ok(Flow::Continue(pc)) => pc,
            Ok(Flow::Generate(generator)) => {
                self.generate(Generating { generator, functor, module: self.module })
            }
            Err(error) => self.raise_from(error, functor),
        }
    }

    fn generate(&mut self, mut state: Generating) -> Pc {
        let (level, functor) = (self.choices.len(), state.functor);
        let args = self.arguments(functor.arity());
        self.push_choice(self.stubs.retry_generator, args.len());
        self.module = state.module;
        let attempt = state.generator.next(self, &args);
        if let Ok(Attempt::More(_)) = attempt {
            self.resources.push((level, Resource::Generator(state)));
        } else {
            self.cut_to(level);
        }
        match attempt {
            Ok(Attempt::More(unified) | Attempt::Last(unified)) => self.proceed_if(unified),
            Err(error) => self.raise_from(error, functor),
        }
    }

    #[inline(never)]
    pub(super) fn retry_generator(&mut self) -> Pc {
        match self.resources.pop() {
            Some((_, Resource::Generator(state))) => self.generate(state),
            _ => unreachable!("a generator's choice point owns the top resource"),
        }
    }

    /// Unifies `term` with each element of a proper list.
    #[inline(never)]
    pub(super) fn each_member(&mut self, term: Cell, list: Cell) -> Pc {
        if !list.is(Tag::List) {
            return self.backtrack();
        }
        let (first, rest) = (self.store.arg(list, 0), self.store.arg(list, 1));
        if rest != Cell::NIL {
            self.set_arguments(&[term, rest]);
            self.push_choice(self.stubs.retry_list, 2);
        }
        let unified = self.store.unify(term, first);
        self.proceed_if(unified)
    }

    /// Binds a resolved variable to each small integer from `low` up to `high`.
    pub(crate) fn count_up(&mut self, low: i64, high: i64, variable: Cell) -> Flow {
        Flow::Continue(self.count_from(Cell::small(low), Cell::small(high), variable))
    }

    #[inline(never)]
    pub(super) fn count_from(&mut self, current: Cell, high: Cell, variable: Cell) -> Pc {
        if current != high {
            self.set_arguments(&[Cell::small(current.int_value() + 1), high, variable]);
            self.push_choice(self.stubs.retry_between, 3);
        }
        let unified = self.store.unify(variable, current);
        self.proceed_if(unified)
    }
}

#[inline(always)]
fn is_control(functor: Functor) -> bool {
    matches!(
        functor,
        known::AND | known::OR | known::IF_THEN | known::SOFT_IF_THEN | known::QUALIFIED
    )
}
