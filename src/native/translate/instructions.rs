//! Taking the waiting paths in turn, and giving each instruction to the code that knows it.

use std::cmp::Reverse;

use cranelift_codegen::ir::InstBuilder;

use super::Translator;
use super::arithmetic::Function;
use super::arithmetic::Operand::{Integer, Register};
use super::state::Term;
use crate::compile::{Instr, Reg};
use crate::machine::{Exit, Layout};
use crate::native::flow::{Start, is_foreign, parts, transfers};
use crate::term::{Cell, known};

/// In instructions. It bounds the time of one compilation.
const LARGEST_FUNCTION: usize = 400;
/// A compound is written with all its arguments. Each beyond these counts as an instruction.
const FREE_ARGUMENTS: usize = 8;
/// More paths than this through one unwritten `Try` are made to meet.
const MOST_APART: usize = 2;
/// Each alternative of a chain starts a function, which would otherwise repeat all that follow.
const MOST_GUESSED_TRIES: usize = 3;
/// A checkpoint that must undo more is given up, so that the variables need not be kept.
const MOST_BINDINGS: u8 = 2;

impl Translator<'_, '_> {
    pub(super) fn write_all(&mut self, start: Start) {
        self.first_count = self.program.hints(self.pc()).count;
        match start {
            Start::Retry(saved) => self.start_retry(saved),
            Start::CallOrReturn => self.begin_instruction(),
        }
        if self.point.1 == 0 {
            self.enter(0)
        } else {
            self.go_to(self.point)
        }
        while let Some(((Reverse(activation), position), paths)) = self.waiting.pop_first() {
            self.point = (activation, position);
            self.hints = self.program.hints(self.pc());
            let live = paths.iter().fold(self.flow().live(position), |live, path| {
                let alternative =
                    path.state.trial.as_ref().map(|it| self.alternatives[it.id].point.1);
                alternative.map_or(live, |it| live.and(self.flow().live(it)))
            });
            let mut paths = if self.hints.count > 0 { self.merge(paths, live) } else { paths };
            if paths.len() > MOST_APART && self.hints.count > 0 {
                for path in std::mem::take(&mut paths) {
                    self.resume(path);
                    self.write_trial();
                    paths.push(self.suspend());
                }
                paths = self.merge(paths, live);
            }
            for path in paths {
                self.resume(path);
                self.write_instruction();
            }
        }
    }

    fn write_instruction(&mut self) {
        let instruction = self.flow().instruction(self.point.1);
        let opening = parts(instruction).0;
        let size = 1 + opening.map_or(0, |it| it.functor.arity().saturating_sub(FREE_ARGUMENTS));
        let is_wanted = self.hints.count > 0 && self.written + size <= LARGEST_FUNCTION;
        let keeps_choice = matches!(instruction, Instr::Try(..) | Instr::RetryBetween);
        if is_wanted && self.state.trial.is_none() && !keeps_choice {
            self.pop_retried();
        }
        if !self.state.is_private() {
            self.state.checkpoint.take_if(|it| it.bindings > MOST_BINDINGS);
            self.begin_instruction();
        }
        if !is_wanted {
            return self.stumble();
        }
        self.written += size;
        match opening {
            Some(opening) => self.compound(opening),
            None => self.write_plain(instruction),
        }
        debug_assert!(self.arrived.is_empty());
    }

    fn write_plain(&mut self, instruction: &Instr) {
        use Instr::*;
        let [first, second, ..] = self.hints.operands;
        let next = self.point.1 + 1;
        if let Allocate(slots)
        | AllocateSave(slots, _)
        | AllocateSave2(slots, _)
        | AllocateSave3(slots, _) = *instruction
        {
            self.allocate(slots);
        } else if let Deallocate | DeallocateExecute(_) | DeallocateProceed = instruction {
            self.deallocate();
        }
        self.transfer(transfers(instruction));
        let binary = |this: &mut Self, function, [to, a, b]: [Reg; 3]| {
            this.calculate(function, to, &[Register(a), Register(b)]);
        };
        let with = |this: &mut Self, function, [to, a]: [Reg; 2], constant| {
            this.calculate(Some(function), to, &[Register(a), Integer(constant)]);
        };
        match *instruction {
            Move(_) | Move2(_) | Move3(_) | Load(_) | Load2(_) | Load3(_) | Save(_) | Save2(_)
            | Save3(_) | Allocate(_) | AllocateSave(..) | AllocateSave2(..) | AllocateSave3(..)
            | Deallocate => self.arrive(),
            // Native code is left as soon as a goal is woken.
            Wake(_) => self.arrive(),
            Const(to, value) => {
                let term = self.constant(value);
                self.set_register(to, term);
                self.arrive();
            }
            Float(to, value) => {
                let float = self.c.ins().f64const(value);
                self.put_float(to, float);
                self.arrive();
            }
            NewVar(to) | NewVarSave(to, _) => {
                let offset = self.claim(1);
                let variable = Term { is_alone: true, ..self.new_variable(offset) };
                self.state.learn(variable);
                self.set_register(to, variable);
                if let NewVarSave(_, slot) = *instruction {
                    self.save(slot, to);
                }
                self.arrive();
            }
            Unify(a, b) => {
                if first.may_be_alike(second) {
                    self.write_trial();
                }
                let terms = [self.register(a), self.register(b)];
                self.unify(terms, [first, second]);
            }
            GetConst(it, constant) => {
                let term = self.register(it);
                self.unify_constant(term, first, constant);
            }
            NthArg(registers, _) => self.nth_argument(registers),

            Evaluate([to, a]) => self.calculate(Some(Function::Same), to, &[Register(a)]),
            Unary([to, a], function) => {
                self.calculate(Function::of_unary(function), to, &[Register(a)])
            }
            Binary(it, function) => binary(self, Function::of_binary(function), it),
            Add(it) => binary(self, Some(Function::Add), it),
            Subtract(it) => binary(self, Some(Function::Subtract), it),
            Multiply(it) => binary(self, Some(Function::Multiply), it),
            Divide(it) => binary(self, Some(Function::Divide), it),
            Quotient(it) => binary(self, Some(Function::Quotient), it),
            Modulo(it) => binary(self, Some(Function::Modulo), it),
            ShiftLeft(it) => binary(self, Some(Function::ShiftLeft), it),
            ShiftRight(it) => binary(self, Some(Function::ShiftRight), it),
            BitAnd(it) => binary(self, Some(Function::And), it),
            BitOr(it) => binary(self, Some(Function::Or), it),
            AddInt(it, n) => with(self, Function::Add, it, n),
            SubtractInt(it, n) => with(self, Function::Subtract, it, n),
            MultiplyInt(it, n) => with(self, Function::Multiply, it, n),
            QuotientInt(it, n) => with(self, Function::Quotient, it, n),
            ModuloInt(it, n) => with(self, Function::Modulo, it, n),

            Compare(test, [a, b], otherwise) => {
                self.compare(test, [Register(a), Register(b)], otherwise)
            }
            CompareInt(test, a, otherwise, n) => {
                self.compare(test, [Register(a), Integer(n)], otherwise)
            }
            Order(test, registers, otherwise) => self.order(test, registers, otherwise),
            Identical(wanted, registers, otherwise) => {
                self.or_interpret(first.may_be_alike(second), |it| {
                    it.test_identity(wanted, registers, otherwise)
                });
            }
            IdenticalConst(wanted, it, otherwise, constant) => {
                self.test_constant(wanted, it, constant, otherwise)
            }
            Type(tags, it, otherwise) => self.test_type(tags, it, otherwise),

            Builtin(arity, number, ref registers) => {
                self.builtin(number, &registers[..arity.into()])
            }
            SetModule(module) => {
                self.c.set_half_field(Layout::MODULE_32, module.index() as u32);
                self.arrive();
            }
            Qualify(it, _) => self.qualify(it),
            Literal(..) | SoftCut(_) => self.interpret(),
            Call(id, _) => self.call(id, false),
            Execute(id) | MoveExecute(_, id) | DeallocateExecute(id) => self.call(id, true),
            CallGoal(extra, module, _) => self.call_closure(extra, module, false),
            ExecuteGoal(extra, module) => self.call_closure(extra, module, true),
            Proceed | DeallocateProceed => self.proceed(),

            Jump(offset) => self.jump(offset),
            Backtrack => self.fail(),
            SwitchList(it, [list, nil, unbound]) => {
                self.switch(it, vec![(known::CONS.cell(), list), (Cell::NIL, nil)], 0, unbound);
            }
            Switch(it, ref table) => {
                self.switch(it, table.cases().collect(), table.other(), table.unbound)
            }
            SwitchOrder(registers, ref targets) => self.switch_order(registers, targets),
            Peek([to, compound], distance) => {
                let compound = self.register(compound);
                if let Some(compound) = self.expect(compound, crate::native::hints::COMPOUNDS) {
                    let address = self.inside(compound, distance as usize);
                    let cell = self.c.load(address);
                    self.set_register(to, Term::unknown(cell));
                    self.arrive();
                }
            }
            Try(..) | Choice(..) if self.state.trial.is_some() => self.stumble(),
            Try(..) if self.hints.is_guess && self.alternatives.len() >= MOST_GUESSED_TRIES => {
                self.stumble();
            }
            Try(alternative, first) => self.try_first(alternative, first),
            Neck(saved) => {
                self.neck(saved.into());
                self.arrive();
            }
            Commit(_) => {
                self.commit();
                self.arrive();
            }
            Choice(alternative, ref site) => {
                self.choice(alternative, site);
                self.arrive();
            }
            Barrier(to) => {
                self.barrier(to);
                self.arrive();
            }
            Cut(barrier, _) => self.or_interpret(self.hints.was_unusual, |this| {
                this.cut(barrier);
                this.send_arrived_to(next);
            }),
            RetryBetween => self.count_on(),
            _ if is_foreign(instruction) => {
                self.flush(self.live_at(self.point.1));
                self.leave(Exit::to(self.pc()));
            }
            _ => self.stumble(),
        }
        self.send_arrived_to(next);
    }
}
