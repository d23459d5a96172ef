//! Calls and returns: as jumps to other native code, as loops, and with the callee taken in.

use std::sync::Arc;

use cranelift_codegen::ir::Value;
use cranelift_codegen::ir::condcodes::IntCC;

use super::clif::WORD;
use super::state::{State, Word};
use super::{Activation, Point, Translator};
use crate::compile::{Instr, Pc, PredId};
use crate::machine::{Exit, Layout, Machine};
use crate::native::flow::{Flow, Registers, is_foreign};
use crate::term::Atom;

const MOST_LOOP_REGISTERS: u32 = 8;
const MOST_NESTED: usize = 4;
/// In instructions that have been seen to run.
const LARGEST_INLINED: usize = 32;

fn callee_of(instruction: &Instr) -> Option<PredId> {
    use Instr::*;
    match *instruction {
        Call(id, _) | Execute(id) | MoveExecute(_, id) | DeallocateExecute(id) => Some(id),
        _ => None,
    }
}

impl<'a> Translator<'a, '_> {
    fn entry_of(&self, id: PredId) -> Pc {
        self.program.machine.world.database.entry(id)
    }

    fn seen_in(&self, flow: &'a Flow<'a>) -> impl Iterator<Item = &'a Instr> + use<'a> {
        let (program, positions) = (self.program, 0..flow.code.lines.len());
        positions
            .filter(move |&at| program.hints(flow.pc(at)).count > 0)
            .map(|at| flow.instruction(at))
    }

    /// The current activation and those that it was taken into.
    fn callers(&self) -> impl Iterator<Item = &Activation<'a>> {
        let first = &self.activations[self.point.0];
        std::iter::successors(Some(first), |it| it.caller.map(|it| &self.activations[it]))
    }

    /// Code is never told that a predicate has changed: it looks.
    fn verify(&mut self, id: PredId) {
        if !self.state.verified.contains(&id) {
            let entry = self.load_entry(id);
            self.require_with(IntCC::Equal, entry, Exit::to(self.entry_of(id)).0 as i64);
            self.state.verified.push(id);
        }
    }

    fn load_entry(&mut self, id: PredId) -> Value {
        let entries = self.c.field(self.backend.layout.entries.start);
        self.c.load((entries, id.0 as i32 * WORD))
    }

    /// Starts the code of an activation, as a loop if it calls itself.
    pub(super) fn enter(&mut self, activation: usize) {
        let Activation { flow, returns_to, .. } = self.activations[activation];
        let can_loop = |it: &&Instr| returns_to.is_none() || !matches!(it, Instr::Call(..));
        let mut callees = self.seen_in(flow).filter(can_loop).filter_map(callee_of);
        let own = callees.find(|&id| self.entry_of(id) == flow.pc(0));
        if let (Some(id), Some(registers)) = (own, flow.live(0).listed(MOST_LOOP_REGISTERS)) {
            self.verify(id);
            let header = self.c.block();
            let [fuel, top] = [(); 2].map(|()| self.c.parameter(header));
            let mut state = State::new(fuel, top, self.state.depth);
            for &register in &registers {
                state.hold(Word::Register(register), self.c.parameter(header), true);
            }
            state.verified.push(id);
            self.activations[activation].header = Some((header, registers, id));
            self.loop_to(activation);
            self.c.switch_to(header);
            self.state = state;
        }
        self.go_to((activation, 0));
    }

    fn loop_to(&mut self, activation: usize) {
        let Some((header, registers, id)) = self.activations[activation].header.clone() else {
            return;
        };
        self.verify(id);
        let mut values = vec![self.state.fuel, self.top()];
        values.extend(registers.into_iter().map(|it| self.word(Word::Register(it))));
        self.flush(Registers::NONE);
        self.c.jump(header, &values);
    }

    pub(super) fn call(&mut self, id: PredId, is_last: bool) {
        let (activation, position) = self.point;
        let mut returns_to = self.activations[activation].returns_to;
        if !is_last {
            let continuation = self.c.constant(Exit::to(self.pc().next()).0);
            self.state.hold(Word::Continuation, continuation, true);
            returns_to = Some((activation, position + 1));
        }
        let entry = self.entry_of(id);
        let callee = self.program.locate(entry).filter(|it| it.1 == 0).map(|it| it.0);
        if let Some(looping) = self.loop_for(entry, returns_to) {
            self.verify(id);
            self.spend_fuel();
            self.loop_to(looping);
        } else if let Some(flow) = callee.filter(|it| self.takes_in(it)) {
            self.verify(id);
            self.spend_fuel();
            self.inlined.push(Arc::downgrade(&flow.code.lines));
            self.covered.push(entry);
            self.activations.push(Activation {
                flow,
                caller: Some(activation),
                returns_to,
                header: None,
            });
            self.enter(self.activations.len() - 1);
        } else {
            self.call_elsewhere(id);
        }
    }

    /// A loop can serve a call if it returns to the same point, or to wherever it is told.
    fn loop_for(&self, entry: Pc, returns_to: Option<Point>) -> Option<usize> {
        let callers = std::iter::successors(Some(self.point.0), |&it| self.activations[it].caller);
        callers.into_iter().find(|&it| {
            let it = &self.activations[it];
            let returns_well = it.returns_to.is_none() || it.returns_to == returns_to;
            it.header.is_some() && it.flow.pc(0) == entry && returns_well
        })
    }

    fn takes_in(&mut self, flow: &'a Flow<'a>) -> bool {
        let is_open = |it: &Activation| it.caller.is_some() && it.flow.pc(0) == flow.pc(0);
        if self.inlining == 0 || self.callers().any(is_open) || self.callers().count() > MOST_NESTED
        {
            return false;
        }
        let size = self.seen_in(flow).count();
        let is_wanted = (1..=LARGEST_INLINED.min(self.inlining)).contains(&size)
            && !is_foreign(flow.instruction(0))
            && 8 * self.hints.count >= self.first_count;
        self.inlining -= if is_wanted { size } else { 0 };
        is_wanted
    }

    /// It leaves some, so that the return need not look.
    fn spend_fuel(&mut self) {
        self.state.fuel = self.c.add(self.state.fuel, -1);
        self.require_with(IntCC::SignedGreaterThan, self.state.fuel, 0);
        self.state.has_fuel = true;
    }

    fn call_elsewhere(&mut self, id: PredId) {
        let database = &self.program.machine.world.database;
        self.flush(Registers::first(database[id].functor.arity()));
        let first = database.entry(id).instruction();
        if !is_foreign(first) || matches!(first, Instr::Link) {
            let entry = self.load_entry(id);
            self.pass_if_native(entry, 1);
        }
        self.c.set_half_field(Layout::CALLEE_32, id.0);
        self.c.set_field_to(Layout::CALLER, Exit::to(self.pc()).0);
        self.leave(Exit::ENTER);
    }

    pub(super) fn call_closure(&mut self, extra: u16, module: Atom, is_last: bool) {
        self.flush(self.live_at(self.point.1));
        let operands = [extra.into(), module.index() as u64].map(|it| self.c.constant(it));
        let entry = self.call_machine(Machine::prepare_for_native as *const (), &operands);
        let unusual = self.fork(entry);
        if !is_last {
            self.c.set_field_to(Layout::CONTINUATION, Exit::to(self.pc().next()).0);
        }
        self.pass_if_native(entry, 1);
        self.c.set_field_to(Layout::CALLER, Exit::to(self.pc()).0);
        self.leave(Exit::ENTER);
        self.resume(unusual);
        self.leave(Exit::to(self.pc()));
    }

    /// Goes on only if the instruction has no native code, or there is no fuel.
    fn pass_if_native(&mut self, pc: Value, calls: i64) {
        let interpreted = self.c.block();
        if !self.state.has_fuel {
            let has_fuel = self.c.compare_with(IntCC::SignedGreaterThan, self.state.fuel, 0);
            self.c.unless(has_fuel, interpreted, &[]);
        }
        let address = self.native_address_of(pc);
        self.c.unless(address, interpreted, &[]);
        let (fuel, top) = (self.c.add(self.state.fuel, -calls), self.top());
        self.pass_to(address, fuel, top);
        self.c.switch_to(interpreted);
        self.c.set_cold(interpreted);
    }

    pub(super) fn proceed(&mut self) {
        if let Some(point) = self.activations[self.point.0].returns_to {
            if !std::mem::replace(&mut self.state.has_fuel, true) {
                self.require_with(IntCC::SignedGreaterThan, self.state.fuel, 0);
            }
            self.covered.push(self.activations[point.0].flow.pc(point.1));
            return self.go_to(point);
        }
        let continuation = self.word(Word::Continuation);
        self.flush(Registers::NONE);
        self.pass_if_native(continuation, 0);
        self.leave(Exit::PROCEED);
    }
}
