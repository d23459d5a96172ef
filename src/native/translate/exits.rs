//! The ways out of native code: for good, by stumbling, or to have one instruction interpreted.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::state::{Checkpoint, Snapshot, State, Word};
use super::{Deferred, Path, Translator};
use crate::compile::{Line, Pc};
use crate::machine::{Exit, Layout, Machine, RETRY_MARK};
use crate::native::backend::{entry_signature, signature};
use crate::native::flow::{otherwise, target};

impl Translator<'_, '_> {
    pub(super) fn defer(&mut self, deferred: Deferred) -> Block {
        let block = self.c.block();
        self.deferred.push((block, deferred));
        block
    }

    /// Without an instruction, it is the state just before backtracking.
    pub(super) fn snapshot(&self, pc: Option<Pc>) -> Snapshot {
        let dirty = pc.map(|_| self.dirty_words(self.live_at(self.point.1))).unwrap_or_default();
        Snapshot { pc, dirty, top: (self.state.top.base, self.state.top.used) }
    }

    pub(super) fn checkpoint_at(&mut self, snapshot: Snapshot) -> Checkpoint {
        let block = self.defer(Deferred::Restart { snapshot, fuel: self.state.fuel });
        Checkpoint { block, root: block, bindings: 0, has_left_frame: false }
    }

    /// Notes the state in which an instruction starts, and sees that there is a checkpoint.
    pub(super) fn begin_instruction(&mut self) {
        self.this_instruction = self.snapshot(Some(self.pc()));
        if self.state.checkpoint.is_none() {
            self.state.checkpoint = Some(self.checkpoint_at(self.this_instruction.clone()));
        }
    }

    fn way_out(&mut self) -> Block {
        // The instruction runs again with the fuel of now: the machine may have emptied the tank.
        let known = self.slow_path.or(self.state.checkpoint.map(|it| it.block));
        known.unwrap_or_else(|| self.checkpoint_at(self.this_instruction.clone()).block)
    }

    pub(super) fn guard(&mut self, condition: Value) {
        let way_out = self.way_out();
        self.c.unless(condition, way_out, &[]);
    }

    pub(super) fn require(&mut self, test: IntCC, left: Value, right: Value) {
        let condition = self.c.compare(test, left, right);
        self.guard(condition);
    }

    pub(super) fn require_with(&mut self, test: IntCC, left: Value, right: i64) {
        let condition = self.c.compare_with(test, left, right);
        self.guard(condition);
    }

    pub(super) fn stumble(&mut self) {
        let way_out = self.way_out();
        self.c.jump(way_out, &[]);
    }

    /// Memory must be up to date.
    pub(super) fn leave(&mut self, exit: Exit) {
        let (exit, top) = (self.c.constant(exit.0), self.top());
        self.c.jump(self.leave, &[self.state.fuel, top, exit]);
    }

    /// Passes control to the native code at an address.
    pub(super) fn pass_to(&mut self, address: Value, fuel: Value, top: Value) {
        let (callee, machine) =
            (self.c.cursor.func.import_signature(entry_signature()), self.c.machine);
        self.c.ins().return_call_indirect(callee, address, &[machine, fuel, top]);
    }

    pub(super) fn native_address_of(&mut self, pc: Value) -> Value {
        self.c.load((pc, Line::NATIVE_OFFSET as i32))
    }

    /// Calls a function of the machine, which may spend fuel.
    pub(super) fn call_machine(&mut self, function: *const (), operands: &[Value]) -> Value {
        let top = self.top();
        self.c.set_field(Layout::FUEL, self.state.fuel);
        self.c.set_field(self.backend.layout.heap.length, top);
        let signature = signature(1 + operands.len(), self.backend.c_convention());
        let callee = self.c.cursor.func.import_signature(signature);
        let address = self.c.constant(function.expose_provenance() as u64);
        let operands = [&[self.c.machine], operands].concat();
        let call = self.c.ins().call_indirect(callee, address, &operands);
        (self.state.fuel, self.state.has_fuel) = (self.c.field(Layout::FUEL), false);
        self.state.checkpoint = None;
        self.c.cursor.func.dfg.first_result(call)
    }

    /// Has the interpreter run the current instruction, and goes on wherever that leads.
    pub(super) fn interpret(&mut self) {
        let (pc, (activation, position)) = (self.pc(), self.point);
        self.write_trial();
        self.flush(self.live_at(position));
        let address = self.c.constant(Exit::to(pc).0);
        let exit = self.call_machine(Machine::step_for_native as *const (), &[address]);
        let top = self.c.field(self.backend.layout.heap.length);
        let trial = self.state.trial.take();
        self.state = State { trial, ..State::new(self.state.fuel, top, self.state.depth) };
        let offset = otherwise(pc.instruction());
        let jump = (offset != 0).then(|| target(position, offset));
        for next in [position + 1].into_iter().chain(jump).map(Some).chain([None]) {
            let expected = next.map_or(Exit::BACKTRACK, |it| Exit::to(self.flow().pc(it)));
            let is_expected = self.c.compare_with(IntCC::Equal, exit, expected.0 as i64);
            let other = self.fork(is_expected);
            match next {
                Some(next) => self.go_to((activation, next)),
                None => self.fail(),
            }
            self.resume(other);
        }
        self.c.set_cold(self.c.current());
        self.c.jump(self.leave, &[self.state.fuel, top, exit]);
    }

    /// If the other cases are wanted too, those that `usual` has no code for are interpreted.
    /// It must change nothing until its last guard.
    pub(super) fn or_interpret(&mut self, is_wanted: bool, usual: impl FnOnce(&mut Self)) {
        let slow = is_wanted.then(|| Path { block: self.c.block(), state: self.state.clone() });
        self.slow_path = slow.as_ref().map(|it| it.block);
        usual(self);
        self.slow_path = None;
        if let Some(path) = slow.filter(|it| self.c.is_used(it.block)) {
            self.resume(path);
            self.interpret();
        }
    }

    pub(super) fn write_exits(&mut self, start: Pc) {
        // Each leads only to earlier ones.
        while let Some((block, deferred)) = self.deferred.pop() {
            if self.c.is_used(block) {
                self.c.switch_to(block);
                self.write_deferred(deferred);
            }
        }
        if self.c.is_used(self.backtrack) {
            self.write_backtrack();
        }
        if self.c.is_used(self.stumble) {
            self.c.switch_to(self.stumble);
            self.c.set_cold(self.stumble);
            self.c.set_field_to(Layout::STUMBLED, Exit::to(start).0);
            self.c.jump(self.leave, &self.c.parameters::<3>(self.stumble));
        }
        if self.c.is_used(self.leave) {
            self.c.switch_to(self.leave);
            self.c.set_cold(self.leave);
            let [fuel, top, exit] = self.c.parameters(self.leave);
            self.c.set_field(Layout::FUEL, fuel);
            self.c.set_field(self.backend.layout.heap.length, top);
            self.c.ins().return_(&[exit]);
        }
    }

    fn write_deferred(&mut self, deferred: Deferred) {
        match deferred {
            Deferred::Undo { variable, then } => {
                if self.leads_to_restart(then) {
                    self.c.set_cold(self.c.current());
                }
                self.state.words.retain(|it| it.word != Word::HeapStart);
                let address = self.address_of_variable(variable);
                self.c.store(address, variable);
                self.c.jump(then, &[]);
            }
            Deferred::Restart { snapshot: Snapshot { pc, dirty, top }, fuel } => {
                self.c.set_cold(self.c.current());
                self.write_words(&dirty);
                let exit = self.c.constant(pc.map_or(Exit::BACKTRACK, Exit::to).0);
                let top = self.c.add(top.0, top.1);
                self.c.jump(self.stumble, &[fuel, top, exit]);
            }
            Deferred::Fail { fuel, top } => {
                let top = self.c.add(top.0, top.1);
                self.c.jump(self.backtrack, &[fuel, top]);
            }
        }
    }

    fn leads_to_restart(&self, mut block: Block) -> bool {
        for (it, deferred) in self.deferred.iter().rev() {
            match deferred {
                Deferred::Undo { then, .. } if *it == block => block = *then,
                _ if *it == block => return true,
                _ => {}
            }
        }
        false
    }

    fn write_backtrack(&mut self) {
        self.c.switch_to(self.backtrack);
        let [fuel, top] = self.c.parameters(self.backtrack);
        let choices = self.backend.layout.choices;
        let count = self.c.field(choices.length);
        let end = self.c.element(choices.start, count, Layout::CHOICE);
        let alternative = self.c.load((end, Layout::OF_ALTERNATIVE - Layout::CHOICE));
        let marked = self.native_address_of(alternative);
        let is_native = self.c.and(marked, RETRY_MARK as i64);
        let interpreted = self.c.fork(is_native);
        let address = self.c.add(marked, -(RETRY_MARK as i64));
        self.pass_to(address, fuel, top);
        self.c.switch_to(interpreted);
        let exit = self.c.constant(Exit::BACKTRACK.0);
        self.c.jump(self.leave, &[fuel, top, exit]);
    }
}
