//! From operations to instructions, giving variables registers and frame slots on the way.

use std::sync::Arc;

use super::assemble::Assembler;
use super::check::check;
use super::instruction::Slot;
use super::ir::{Arg, Body, Function, Op, Target, Test, Var, VarSet, fails, live_before};
use super::listing::{BACKTRACK, Label, Meaning};
use super::registers::{Places, SCRATCH, sequence_moves};
use super::{Instr, Reg, Site};
use crate::term::{CHECKED, Functor, known};

/// How a clause is entered.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Entry {
    /// No other clause is left to try.
    Last,
    /// After a `Try`, so the arguments must survive until the neck.
    Tried,
}

/// What surrounds a sequence of operations.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    /// The variables needed after it.
    pub(super) live: &'a VarSet,
    /// The variables that must stay in place for an alternative that has no choice point.
    pub(super) kept: &'a VarSet,
    /// Whether the clause ends with it.
    pub(super) is_last: bool,
    pub(super) on_failure: Label,
}

pub(super) struct Emitter<'a> {
    pub(super) code: &'a mut Assembler,
    body: &'a Body,
    pub(super) places: Places,
    slots: Vec<Option<Slot>>,
    frame_size: u16,
    /// The register in which the next call wants each variable.
    wishes: Vec<(Var, Reg)>,
    /// Registers below this belong to arguments.
    first_temporary: Reg,
    /// Registers below this must not be written.
    first_writable: Reg,
    /// While a `Try` is pending: the registers that its alternative needs.
    pub(super) alternative: Vec<Reg>,
    pub(super) guarded: bool,
    out_of_registers: bool,
    /// Stand-ins for constants, numbered after the clause's own variables.
    next_temporary: Var,
}

impl<'a> Emitter<'a> {
    /// Returns whether the clause fitted in the registers.
    pub(super) fn clause(code: &'a mut Assembler, body: &'a Body, entry: Entry) -> bool {
        let start = code.len();
        let arity = body.parameters.len() as Reg;
        code.listing.clear();
        let mut emitter = Emitter {
            code,
            body,
            places: Places::default(),
            slots: vec![None; body.variables],
            frame_size: 0,
            wishes: Vec::new(),
            first_temporary: arity.max(widest_call(&body.ops)),
            first_writable: if entry == Entry::Tried { arity } else { 0 },
            alternative: if entry == Entry::Tried { (0..arity).collect() } else { Vec::new() },
            guarded: body.has_neck_cut(),
            out_of_registers: false,
            next_temporary: body.variables,
        };
        emitter.guard_and_body(entry);
        emitter.code.set_frame_size(start, emitter.frame_size);
        if CHECKED && !emitter.out_of_registers {
            let listing = &emitter.code.listing;
            if let Err(fault) = check(body, entry == Entry::Tried, emitter.frame_size, listing) {
                panic!("a clause was miscompiled: {fault}\n{body:?}\n{listing:?}");
            }
        }
        !emitter.out_of_registers
    }

    fn guard_and_body(&mut self, entry: Entry) {
        let (body, nothing) = (self.body, VarSet::default());
        for (register, &var) in body.parameters.iter().enumerate() {
            self.places.assign(register as Reg, var);
        }
        let can_fail = |op: &Op| {
            !matches!(
                op,
                Op::Put(..)
                    | Op::Define(..)
                    | Op::Binary(..)
                    | Op::Float(..)
                    | Op::Literal(..)
                    | Op::Wait
            )
        };
        let neck = match (self.guarded, entry) {
            (true, _) => body.guard().len(),
            (false, Entry::Tried) => body.guard().iter().rposition(can_fail).map_or(0, |at| at + 1),
            (false, Entry::Last) => 0,
        };
        let (guard, rest) = (&body.ops[..neck], &body.ops[neck + usize::from(self.guarded)..]);
        let live = live_before(rest, &nothing);
        self.wish(&body.ops);
        if live.contains(body.barrier) && !self.places.is_defined(body.barrier) {
            let register = self.define(body.barrier, &live_before(guard, &live));
            self.code.push_as(Instr::Barrier(register), || Meaning::making(body.barrier));
        }
        let context =
            Context { live: &live, kept: &nothing, is_last: false, on_failure: BACKTRACK };
        let before = self.code.len();
        if !self.operations(guard, context) {
            return;
        }
        let may_wake =
            self.code.len() > before && super::ir::effect(guard) > super::ir::Effect::Pure;
        if self.guarded && (entry == Entry::Tried || may_wake) {
            self.commit(&live);
        } else if entry == Entry::Tried {
            self.code.push(Instr::Neck(body.parameters.len() as u16));
        }
        (self.first_writable, self.guarded) = (0, false);
        self.alternative.clear();
        self.sequence(rest, Context { live: &nothing, is_last: true, ..context });
    }

    /// Returns whether control can reach the end of the operations.
    pub(super) fn sequence(&mut self, ops: &[Op], context: Context) -> bool {
        self.wish(ops);
        let continues = self.operations(ops, context);
        if continues && context.is_last {
            self.deallocate();
            self.code.push(Instr::Proceed);
        }
        continues && !context.is_last
    }

    fn operations(&mut self, ops: &[Op], context: Context) -> bool {
        let mut lives = vec![if fails(ops) { VarSet::default() } else { context.live.clone() }];
        lives[0].add(context.kept);
        for op in ops.iter().rev() {
            let mut live = lives[lives.len() - 1].clone();
            op.add_variables(&mut live);
            lives.push(live);
        }
        lives.reverse();
        for (at, op) in ops.iter().enumerate() {
            let is_last = context.is_last && at + 1 == ops.len();
            if !self.operation(op, &lives[at], Context { live: &lives[at + 1], is_last, ..context })
            {
                return false;
            }
            if matches!(op, Op::Call(..) | Op::Choose(_)) {
                self.wish(&ops[at + 1..]);
            }
        }
        true
    }

    /// `during` is what the operation and all that follows need.
    fn operation(&mut self, op: &Op, during: &VarSet, context: Context) -> bool {
        let must_wait = match op {
            Op::Get(..) | Op::Unify(..) => self.places.may_have_postponed,
            Op::Put(..) | Op::Float(..) | Op::Literal(..) | Op::Define(..) => false,
            // These run woken goals themselves.
            Op::Call(..) | Op::Cut(_) => false,
            _ => true,
        };
        if must_wait {
            self.wake(during);
        }
        let (after, otherwise) = (context.live, context.on_failure);
        let busy = &mut during.clone();
        let instruction = match *op {
            Op::Get(var, functor, ref args) => return self.get(var, functor, args, busy, after),
            Op::Put(var, functor, ref args) => return self.put(var, functor, args, busy, after),
            Op::Call(target, ref args) => return self.call(target, args, context),
            Op::Choose(ref branches) => return self.choose(branches, context),
            Op::Wait => return true,
            Op::Fail => {
                self.code.push(if otherwise == BACKTRACK {
                    Instr::Backtrack
                } else {
                    Instr::Jump(otherwise)
                });
                return false;
            }
            Op::Float(var, value) => Instr::Float(self.define(var, after), value),
            Op::Literal(var, ref term) => {
                Instr::Literal(self.define(var, after), term.clone().into())
            }
            Op::Define(var, Arg::Const(value)) => Instr::Const(self.define(var, after), value),
            Op::Define(var, value) => {
                let from = self.fetch(value, busy);
                Instr::Move([self.define(var, after), from])
            }
            Op::Unify(var, value) => {
                self.places.may_have_woken = true;
                let register = self.fetch(Arg::Var(var), busy);
                match value {
                    Arg::Const(value) => Instr::GetConst(register, value),
                    Arg::Var(_) => Instr::Unify(register, self.fetch(value, busy)),
                }
            }
            Op::Evaluate(var, operand) => {
                let from = self.fetch(operand, busy);
                Instr::Evaluate([self.define(var, after), from])
            }
            Op::Unary(var, function, operand) => {
                let from = self.fetch(operand, busy);
                Instr::Unary([self.define(var, after), from], function)
            }
            Op::Binary(var, function, operands) => {
                self.binary(var, function, operands, busy, after)
            }
            Op::Test(test, operands) => self.test(test, operands, busy, otherwise),
            Op::Type(tags, arg) => Instr::Type(tags, self.fetch(arg, busy), otherwise),
            Op::Builtin(number, module, ref args) => {
                let mut registers = [0; 6];
                for (register, &arg) in registers.iter_mut().zip(args) {
                    *register = self.fetch(arg, busy);
                }
                module.into_iter().for_each(|module| self.code.push(Instr::SetModule(module)));
                (self.places.may_have_woken, self.places.may_have_postponed) = (true, true);
                Instr::Builtin(args.len() as u8, number, registers)
            }
            Op::NthArg(var, number, operands) => {
                let [position, term] = operands.map(|it| self.fetch(it, busy));
                (self.places.may_have_woken, self.places.may_have_postponed) = (true, true);
                Instr::NthArg([position, term, self.define(var, busy)], number)
            }
            Op::Barrier(var) => Instr::Barrier(self.define(var, after)),
            Op::Cut(var) => self.cut(var, busy),
        };
        self.code.push_as(instruction, || Meaning::of(op));
        true
    }

    fn get(
        &mut self,
        var: Var,
        functor: Functor,
        args: &[Arg],
        busy: &mut VarSet,
        after: &VarSet,
    ) -> bool {
        let subject = self.fetch(Arg::Var(var), busy);
        let busy = self.fetch_defined(args, busy, after);
        let instruction = match functor {
            known::CONS => Instr::GetList(subject),
            _ => Instr::GetStruct(subject, functor),
        };
        self.code.push_as(instruction, || Meaning::reading(&[Arg::Var(var)]));
        self.arguments(args, &busy);
        self.places.may_have_woken = true;
        true
    }

    fn put(
        &mut self,
        var: Var,
        functor: Functor,
        args: &[Arg],
        busy: &mut VarSet,
        after: &VarSet,
    ) -> bool {
        let mut busy = self.fetch_defined(args, busy, after);
        busy.insert(var);
        let target = self.define(var, &busy);
        let instruction = match functor {
            known::CONS => Instr::PutList(target),
            _ => Instr::PutStruct(target, functor),
        };
        self.code.push_as(instruction, || Meaning::making(var));
        self.arguments(args, &busy);
        true
    }

    /// Brings the arguments that have values into registers; returns what must stay there.
    fn fetch_defined(&mut self, args: &[Arg], busy: &mut VarSet, after: &VarSet) -> VarSet {
        let mut needed = after.clone();
        for var in args.iter().filter_map(|arg| arg.var()) {
            needed.insert(var);
            if self.places.is_defined(var) {
                self.fetch(Arg::Var(var), busy);
            }
        }
        needed
    }

    fn arguments(&mut self, args: &[Arg], busy: &VarSet) {
        for &arg in args {
            match arg {
                Arg::Const(value) => self.code.push(Instr::ArgConst(value)),
                Arg::Var(var) => match self.places.register(var) {
                    Some(from) => {
                        self.code.push_as(Instr::ArgVal(from), || Meaning::reading(&[arg]))
                    }
                    None => {
                        let to = self.define(var, busy);
                        self.code.push_as(Instr::ArgVar(to), || Meaning::making(var));
                    }
                },
            }
        }
    }

    fn binary(
        &mut self,
        var: Var,
        function: Function,
        mut operands: [Arg; 2],
        busy: &mut VarSet,
        after: &VarSet,
    ) -> Instr {
        if matches!(function, Function::Add | Function::Multiply) && operands[0].small().is_some() {
            operands.reverse();
        }
        let left = self.fetch(operands[0], busy);
        let with_constant: Option<fn([Reg; 2], i64) -> Instr> =
            match (function, operands[1].small()) {
                (Function::Add, _) => Some(Instr::AddInt),
                (Function::Subtract, _) => Some(Instr::SubtractInt),
                (Function::Multiply, _) => Some(Instr::MultiplyInt),
                (Function::Quotient, Some(1..)) => Some(Instr::QuotientInt),
                (Function::Modulo, Some(1..)) => Some(Instr::ModuloInt),
                _ => None,
            };
        if let (Some(make), Some(constant)) = (with_constant, operands[1].small()) {
            return make([self.define(var, after), left], constant);
        }
        let right = self.fetch(operands[1], busy);
        let registers = [self.define(var, after), left, right];
        match function {
            Function::Add => Instr::Add(registers),
            Function::Subtract => Instr::Subtract(registers),
            Function::Multiply => Instr::Multiply(registers),
            Function::Divide => Instr::Divide(registers),
            Function::Quotient => Instr::Quotient(registers),
            Function::Modulo => Instr::Modulo(registers),
            Function::ShiftLeft => Instr::ShiftLeft(registers),
            Function::ShiftRight => Instr::ShiftRight(registers),
            Function::BitAnd => Instr::BitAnd(registers),
            Function::BitOr => Instr::BitOr(registers),
            Function::Other(function) => Instr::Binary(registers, function),
        }
    }

    fn test(
        &mut self,
        test: Test,
        [left, right]: [Arg; 2],
        busy: &mut VarSet,
        otherwise: Label,
    ) -> Instr {
        let register = self.fetch(left, busy);
        match (test, right, right.small()) {
            (Test::Compare(test), _, Some(value)) => {
                Instr::CompareInt(test, register, otherwise, value)
            }
            (Test::Identical(wanted), Arg::Const(value), _) => {
                Instr::IdenticalConst(wanted, register, otherwise, value)
            }
            _ => {
                let registers = [register, self.fetch(right, busy)];
                match test {
                    Test::Compare(test) => Instr::Compare(test, registers, otherwise),
                    Test::Order(test) => Instr::Order(test, registers, otherwise),
                    Test::Identical(wanted) => Instr::Identical(wanted, registers, otherwise),
                }
            }
        }
    }

    fn call(&mut self, target: Target, args: &[Arg], context: Context) -> bool {
        let nothing = VarSet::default();
        let live = if context.is_last { &nothing } else { context.live };
        if !context.is_last {
            self.save(live);
        }
        let transfers: Vec<(Reg, Arg)> = (0..).zip(args.iter().copied()).collect();
        self.transfer(&transfers, live);
        self.places.forget_registers();
        self.places.note_woken_goals_ran();
        let extra = args.len().saturating_sub(1) as u16;
        if context.is_last {
            self.deallocate();
        }
        let instruction = match (target, context.is_last) {
            (Target::Predicate(id), true) => Instr::Execute(id),
            (Target::Goal(module), true) => Instr::ExecuteGoal(extra, module),
            (Target::Predicate(id), false) => Instr::Call(id, self.site(live)),
            (Target::Goal(module), false) => Instr::CallGoal(extra, module, self.site(live)),
        };
        self.code.push_as(instruction, || Meaning::reading(args));
        !context.is_last
    }

    /// Fills registers all at once. New variables that are in `to_save` also go to the frame.
    pub(super) fn transfer(&mut self, transfers: &[(Reg, Arg)], to_save: &VarSet) {
        let source = |arg: Arg| arg.var().and_then(|var| self.places.register(var));
        let moves = transfers.iter().filter_map(|&(to, arg)| Some([to, source(arg)?])).collect();
        let mut rest = transfers.to_vec();
        rest.retain(|&(_, arg)| source(arg).is_none());
        rest.sort_by_key(|(_, arg)| !arg.var().is_some_and(|var| self.places.saved.contains(var)));
        sequence_moves(moves).into_iter().for_each(|it| self.code.push(Instr::Move(it)));
        let mut made: Vec<(Var, Reg)> = Vec::new();
        for (to, arg) in rest {
            match (arg.var(), made.iter().find(|it| Some(it.0) == arg.var())) {
                (_, Some(&(_, from))) => self.code.push(Instr::Move([to, from])),
                (Some(var), None) if !self.places.saved.contains(var) => {
                    self.bring(arg, to);
                    made.push((var, to));
                    if to_save.contains(var) {
                        self.save_one(var, to);
                    }
                }
                _ => self.bring(arg, to),
            }
        }
    }

    /// Gives a register an operand that is in no other. A variable that is nowhere is made.
    fn bring(&mut self, arg: Arg, to: Reg) {
        match arg {
            Arg::Const(value) => self.code.push(Instr::Const(to, value)),
            Arg::Var(var) if self.places.saved.contains(var) => {
                let slot = self.slot(var);
                self.code.push(Instr::Load([to, slot]));
            }
            Arg::Var(var) => self.code.push_as(Instr::NewVar(to), || Meaning::making(var)),
        }
    }

    /// Makes the frame if there is none, and puts the live variables in it.
    pub(super) fn save(&mut self, live: &VarSet) {
        if !std::mem::replace(&mut self.places.has_frame, true) {
            self.code.push(Instr::Allocate(0));
        }
        for (register, var) in self.places.unsaved(live) {
            self.save_one(var, register);
        }
    }

    fn save_one(&mut self, var: Var, register: Reg) {
        let slot = self.slot(var);
        self.code.push(Instr::Save([slot, register]));
        self.places.saved.insert(var);
    }

    fn deallocate(&mut self) {
        if self.places.has_frame {
            self.code.push(Instr::Deallocate);
        }
    }

    pub(super) fn wake(&mut self, live: &VarSet) {
        if self.places.may_have_woken {
            self.places.note_woken_goals_ran();
            let site = self.site(live);
            self.code.push(Instr::Wake(site));
        }
    }

    pub(super) fn commit(&mut self, live: &VarSet) {
        let site = self.site(live);
        self.code.push(Instr::Commit(site));
        self.places.note_woken_goals_ran();
    }

    /// `busy` includes the barrier, which the instruction reads again after waking goals.
    pub(super) fn cut(&mut self, barrier: Var, busy: &mut VarSet) -> Instr {
        let register = self.fetch(Arg::Var(barrier), busy);
        self.places.note_woken_goals_ran();
        Instr::Cut(register, self.site(busy))
    }

    /// Describes what is live, and forgets the registers that are not, since they may go stale.
    pub(super) fn site(&mut self, live: &VarSet) -> Arc<Site> {
        let held = self.places.held(live);
        self.places.forget_registers();
        held.iter().for_each(|&(register, var)| self.places.assign(register, var));
        let saved = || live.iter().filter(|&var| self.places.saved.contains(var));
        let slot = |var: Var| self.slots[var];
        let barriers = || saved().filter(|&var| self.body.barriers.contains(var));
        let is_condition = |var: &Var| self.body.conditions.contains(*var);
        let conditions = || barriers().filter(is_condition).filter_map(slot);
        let cuts = barriers().filter(|var| !is_condition(var)).filter_map(slot);
        let mut registers: Vec<Reg> = held.iter().map(|it| it.0).collect();
        registers
            .extend(self.alternative.iter().filter(|it| held.iter().all(|held| held.0 != **it)));
        Arc::new(Site {
            frame: self.places.has_frame.then_some(0),
            slots: saved().filter_map(slot).collect(),
            barriers: conditions().chain(cuts).collect(),
            conditions: conditions().count() as u16,
            is_negated: barriers().any(|var| self.body.negations.contains(var)),
            registers: registers.into(),
            alternative: self.alternative.as_slice().into(),
            guarded: self.guarded,
        })
    }

    /// Brings an operand into a register, where it stays while it is in `busy`.
    pub(super) fn fetch(&mut self, arg: Arg, busy: &mut VarSet) -> Reg {
        let var = arg.var().unwrap_or(self.next_temporary);
        if let Some(register) = self.places.register(var) {
            return register;
        }
        busy.insert(var);
        let register = self.define(var, busy);
        self.next_temporary += usize::from(arg.var().is_none());
        self.bring(arg, register);
        register
    }

    /// Picks a register for a variable: the one that the next call wants it in, if that is free.
    pub(super) fn define(&mut self, var: Var, busy: &VarSet) -> Reg {
        let wished = self.wishes.iter().filter(|wish| wish.0 == var).map(|wish| wish.1);
        let mut candidates = wished.chain(self.first_temporary..SCRATCH);
        let found =
            candidates.find(|&it| it >= self.first_writable && self.places.is_free(it, busy));
        self.out_of_registers |= found.is_none();
        let register = found.unwrap_or(SCRATCH);
        self.places.assign(register, var);
        register
    }

    fn wish(&mut self, ops: &[Op]) {
        if let Some(args) = first_call(ops) {
            self.wishes =
                args.iter().zip(0..).filter_map(|(arg, at)| Some((arg.var()?, at))).collect();
        }
    }

    fn slot(&mut self, var: Var) -> Slot {
        *self.slots[var].get_or_insert_with(|| {
            self.frame_size += 1;
            self.frame_size - 1
        })
    }
}

fn first_call(ops: &[Op]) -> Option<&[Arg]> {
    ops.iter().find_map(|op| match op {
        Op::Call(_, args) => Some(args.as_slice()),
        Op::Choose(branches) => branches
            .iter()
            .flat_map(|it| it.ops())
            .find_map(|op| first_call(std::slice::from_ref(op))),
        _ => None,
    })
}

fn widest_call<'a>(ops: impl IntoIterator<Item = &'a Op>) -> Reg {
    let width = |op: &Op| match op {
        Op::Call(_, args) => args.len() as Reg,
        Op::Choose(branches) => {
            widest_call(branches.iter().flat_map(|it| it.ops()).collect::<Vec<_>>())
        }
        _ => 0,
    };
    ops.into_iter().map(width).max().unwrap_or(0)
}
