//! Calling predicates, goals and built-ins.

use smallvec::SmallVec;

use super::Machine;
use super::builtin::{Attempt, Flow, Generator, Run};
use super::profile::Work;
use super::resource::{Generating, Resource};
use super::run::Step::{self, Reach, Slow};
use crate::compile::{MAX_PROCEDURE_ARITY, Pc, PredId, Reg};
use crate::os::Access;
use crate::term::{Atom, Cell, Functor, Goal, Result, Tag, Terms, Throw, known};

type Arguments = SmallVec<[Cell; 8]>;

impl Machine {
    /// `None` if it is time to poll.
    #[inline(always)]
    fn try_enter(&mut self, id: PredId) -> Option<Pc> {
        self.task.callee = id;
        self.store.spend_fuel().then(|| self.world.database.entry(id))
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, id: PredId) -> Pc {
        self.try_enter(id).unwrap_or_else(|| self.poll_at_call())
    }

    #[inline(always)]
    pub(super) fn enter_step(&mut self, id: PredId) -> Step {
        self.try_enter(id).map_or_else(|| Slow(self.poll_at_call()), Reach)
    }

    #[inline(always)]
    pub(super) fn proceed(&mut self) -> Pc {
        if self.store.has_fuel() { self.task.continuation } else { self.poll_at_return() }
    }

    #[inline(always)]
    pub(super) fn proceed_step(&mut self) -> Step {
        if self.store.has_fuel() {
            Reach(self.task.continuation)
        } else {
            Slow(self.poll_at_return())
        }
    }

    #[inline(always)]
    pub(super) fn proceed_if(&mut self, succeeded: bool) -> Pc {
        if succeeded { self.proceed() } else { self.backtrack() }
    }

    /// Calls one of the machine's hooks, without polling.
    pub(super) fn call_hook(&mut self, hook: PredId, args: &[Cell]) -> Pc {
        self.set_arguments(args);
        self.task.callee = hook;
        self.world.database.entry(hook)
    }

    /// The call of `id` that the registers hold, as `Module:Goal`.
    pub(super) fn goal_in_registers(&mut self, id: PredId) -> Cell {
        let (module, functor) = (self.world.database[id].module, self.world.database[id].functor);
        let goal = self.store.callable(functor.name(), &self.registers[..functor.arity()]);
        self.store.structure(known::COLON, &[module.cell(), goal])
    }

    /// Hands the call of `id` to a hook, as a term.
    #[inline(never)]
    pub(super) fn divert(&mut self, id: PredId, hook: PredId) -> Pc {
        let goal = self.goal_in_registers(id);
        self.call_hook(hook, &[goal])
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
        self.spread(closure, extra);
        if Goal::is_control(functor) {
            let body = if extra == 0 {
                closure
            } else {
                self.store.structure(functor.name(), &self.registers[..2])
            };
            return self.call_body(body, module);
        }
        match self.world.recent_calls.find(&self.world.database, module, functor) {
            Some(id) => self.enter(id),
            None => self.call_without_slot(module, functor),
        }
    }

    /// Gives the registers a closure's own arguments, and then those that followed it. Together they
    /// must be no more than a predicate may have.
    #[inline(always)]
    fn spread(&mut self, closure: Cell, extra: usize) {
        let own = self.terms().arg_range(closure);
        match own.len() {
            0 => (0..extra).for_each(|at| self.put_argument(at, self.register(at as Reg + 1))),
            1 => {}
            more => (0..extra)
                .rev()
                .for_each(|at| self.put_argument(at + more, self.register(at as Reg + 1))),
        }
        own.enumerate().for_each(|(at, arg)| self.put_argument(at, self.terms().cell(arg)));
    }

    /// `call_closure` up to the call itself, for a goal that is not a control construct and has a row.
    #[inline(always)]
    pub(super) fn prepare_closure(&mut self, extra: usize, module: Atom) -> Option<PredId> {
        let (closure, module) = self.store.strip_module(self.registers[0], module);
        let own = self.store.functor(closure).filter(|&it| it != known::QUALIFIED)?;
        let arity = Some(own.arity() + extra).filter(|&it| it <= MAX_PROCEDURE_ARITY)?;
        let functor = Some(Functor::new(own.name(), arity)).filter(|&it| !Goal::is_control(it))?;
        let id = self.world.recent_calls.find(&self.world.database, module, functor)?;
        self.spread(closure, extra);
        Some(id)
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
        // A cut in the body must not reach the choices of goals that were woken before it.
        if !self.store.heap().woken.is_empty() {
            let args = [self.take_woken(), self.store.qualified(Some(module), body)];
            return self.call_hook(self.world.hooks.wake_then, &args);
        }
        if !self.task.tracing
            && let Some(pc) = self.enter_shape(body, module)
        {
            return pc;
        }
        match self.term_to_body(body) {
            Ok(body) => {
                self.set_arguments(&[body, module.cell(), Cell::count(self.task.choices.len())]);
                self.enter(self.world.hooks.body)
            }
            Err(error) => self.raise_in(error, "call", 1),
        }
    }

    #[inline(never)]
    pub(super) fn call_inline(&mut self, number: u16, registers: &[Reg], pc: Pc) -> Pc {
        self.run_inline(number, registers, pc)
    }

    #[inline(always)]
    pub(super) fn run_inline(&mut self, number: u16, registers: &[Reg], pc: Pc) -> Pc {
        let mut args = [Cell::NIL; 6];
        args.iter_mut().zip(registers).for_each(|(arg, &register)| *arg = self.value(register));
        let (builtin, args) = (self.world.builtin(number), &args[..registers.len()]);
        let outcome = self.timed(Work::Builtin(number), pc, |m| match builtin.run {
            Run::Det(run) => run(m, args),
            Run::MostlyDet(run) => run(m, args).map(|flow| match flow {
                Flow::True => true,
                Flow::Fail => false,
                _ => m.postpone(number, args),
            }),
            Run::Control(_) | Run::Inline(_) => {
                // As a cold arm, it keeps the match from becoming a jump that is hard to predict.
                std::hint::cold_path();
                Ok(false)
            }
        });
        match outcome {
            Ok(true) => pc.next(),
            Ok(false) => self.backtrack(),
            Err(Throw::Event) => {
                let has_module = builtin.args.iter().any(|arg| arg.starts_with(':'));
                let module = if has_module { self.task.module } else { known::SYSTEM };
                self.retry_after_event(self.world.database.builtin_functor(number), args, module);
                pc.next()
            }
            Err(error) => self.raise_at(error, builtin.name, args.len(), pc),
        }
    }

    /// Has a built-in that needs a choice point after all called properly, as a woken goal.
    #[cold]
    fn postpone(&mut self, number: u16, args: &[Cell]) -> bool {
        let goal = self.store.callable(self.world.database.builtin_functor(number).name(), args);
        self.store.wake(Cell::NIL, goal);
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
        let builtin = self.world.builtin(number);
        let args = self.arguments(builtin.args.len());
        self.task.module = module;
        let is_pipe = builtin.takes_pipe && self.store.unpack_named::<1>(args[0], "pipe").is_some();
        let (work, needs) = (Work::Builtin(number), builtin.needs.filter(|_| !is_pipe));
        let flow = self.timed(work, self.task.caller, |m| match (needs, builtin.run) {
            (Some(access), _) if !m.world.os.grants.allows(access) => Err(m.refuse_access(access)),
            (_, Run::Det(run)) => run(m, &args).map(Flow::from),
            (_, Run::Control(run) | Run::MostlyDet(run)) => run(m, &args),
            (_, Run::Inline(_)) => Ok(Flow::Fail),
        });
        self.follow(flow, self.world.database.builtin_functor(number))
    }

    /// The error for a part of the outside world that the host has not granted.
    pub(crate) fn refuse_access(&mut self, access: Access) -> Throw {
        let name = self.store.atom(access.name());
        self.store.permission_error("access", "capability", name)
    }

    #[inline(never)]
    pub(super) fn call_host(&mut self, id: PredId) -> Pc {
        let functor = self.world.database[id].functor;
        let Some(number) = self.world.database[id].host() else { return self.backtrack() };
        let function = self.world.hosts[number].clone();
        let args = self.arguments(functor.arity());
        let flow = self.timed(Work::Row(id), self.task.caller, |m| function(m, &args));
        self.follow(flow, functor)
    }

    #[inline(always)]
    fn follow(&mut self, flow: Result<Flow>, functor: Functor) -> Pc {
        match flow {
            Ok(Flow::True) => self.proceed(),
            Ok(Flow::Fail) => self.backtrack(),
            Ok(Flow::Call(goal)) => self.call_goal(goal, self.task.module),
            Ok(Flow::Continue(pc)) => pc,
            Ok(Flow::Generate(generator)) => self.start_generator(generator, functor),
            Err(error) => self.retry_or_raise(error, functor),
        }
    }

    #[cold]
    #[inline(never)]
    fn retry_or_raise(&mut self, error: Throw, functor: Functor) -> Pc {
        if error != Throw::Event {
            return self.raise_from(error, functor);
        }
        let args = self.arguments(functor.arity());
        self.retry_after_event(functor, &args, self.task.module);
        self.proceed()
    }

    #[inline(never)]
    fn start_generator(&mut self, generator: Box<dyn Generator>, functor: Functor) -> Pc {
        self.generate(Generating { generator, functor, module: self.task.module })
    }

    #[inline(always)]
    fn generate(&mut self, state: Generating) -> Pc {
        let arity = state.functor.arity();
        if arity > 3 {
            let args = self.arguments(arity);
            return self.attempt(state, &args);
        }
        // Registers beyond the arity hold no terms.
        let arg = |at: usize| {
            if at < arity { self.store.resolve(self.registers[at]) } else { Cell::NIL }
        };
        let args = [arg(0), arg(1), arg(2)];
        self.attempt(state, &args[..arity])
    }

    #[inline(always)]
    fn attempt(&mut self, mut state: Generating, args: &[Cell]) -> Pc {
        let (level, functor) = (self.task.choices.len(), state.functor);
        self.push_choice(self.world.stubs.retry_generator, args.len());
        self.task.module = state.module;
        let attempt = state.generator.next(self, args);
        if let Ok(Attempt::More(_)) = attempt {
            self.task.resources.push((level, Resource::Generator(state)));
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
        match self.task.resources.pop() {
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
            self.push_choice(self.world.stubs.retry_list, 2);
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
            self.push_choice(self.world.stubs.retry_between, 3);
        }
        let unified = self.store.unify(variable, current);
        self.proceed_if(unified)
    }
}
