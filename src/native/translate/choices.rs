//! Alternatives, choice points, the trail and cuts.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::clif::WORD;
use super::state::{Retried, State, Term, Top, Trial, Unwritten, Word};
use super::{Alternative, Deferred, Path, Translator};
use crate::compile::{Offset, Reg, Site};
use crate::machine::{Exit, Layout};
use crate::native::flow::target;
use crate::native::hints::tags;
use crate::term::Tag;

/// What a new choice point holds besides the frame and the registers.
struct NewChoice {
    alternative: usize,
    continuation: Value,
    heap: Value,
    trail: Value,
}

impl Translator<'_, '_> {
    /// Restores the state of the top choice point, and leaves it on the stack for `Neck` to reuse.
    pub(super) fn start_retry(&mut self, saved: usize) {
        let layout = &self.backend.layout;
        let count = self.c.field(layout.choices.length);
        let end = self.c.element(layout.choices.start, count, Layout::CHOICE);
        let address = self.c.add(end, -i64::from(Layout::CHOICE));
        let trail = self.c.load((address, Layout::OF_TRAIL));
        self.undo_to(trail);
        self.state.top = Top::at(self.c.field(Layout::BOUNDARY));
        self.state.checkpoint = Some(self.checkpoint_at(self.snapshot(None)));
        self.state.fuel = self.c.add(self.state.fuel, -1);
        self.require_with(IntCC::SignedGreaterThanOrEqual, self.state.fuel, 0);
        // A goal that was woken in a condition leaves a choice point of another size.
        let size = self.c.load((address, Layout::OF_SAVED));
        self.require_with(IntCC::Equal, size, saved as i64);
        let top = self.c.load((address, Layout::OF_TOP));
        let cells = self.c.element(layout.stack.start, top, WORD);
        let registers =
            (0..saved).map(|at| (Word::Register(at as Reg), (cells, -WORD * (saved - at) as i32)));
        let others =
            [(Word::Frame, Layout::OF_FRAME), (Word::Continuation, Layout::OF_CONTINUATION)];
        for (word, source) in registers.chain(others.map(|it| (it.0, (address, it.1)))) {
            let value = self.c.load(source);
            self.state.hold(word, value, true);
        }
        self.state.retried = Some(Retried { address, count, saved });
    }

    pub(super) fn pop_retried(&mut self) {
        if let Some(Retried { address, count, .. }) = self.state.retried.take() {
            let level = self.c.add(count, -1);
            self.drop_choices(level, address);
        }
    }

    /// `end` is the address of the choice point at that level.
    fn drop_choices(&mut self, level: Value, end: Value) {
        self.c.set_field(self.backend.layout.choices.length, level);
        self.state.hold(Word::ChoiceCount, level, false);
        let top = self.c.load((end, Layout::OF_TOP - Layout::CHOICE));
        self.c.set_field(Layout::CHOICE_TOP, top);
        let heap = self.c.load((end, Layout::OF_HEAP - Layout::CHOICE));
        self.c.set_field(Layout::CHOICE_HEAP, heap);
        self.reset_boundary(heap);
        self.state.checkpoint = None;
    }

    fn reset_boundary(&mut self, choice_heap: Value) {
        let floor = self.c.field(Layout::FLOOR);
        let boundary = self.c.ins().umax(choice_heap, floor);
        self.c.set_field(Layout::BOUNDARY, boundary);
    }

    fn undo_to(&mut self, length: Value) {
        let (layout, [head, done]) = (&self.backend.layout, [self.c.block(), self.c.block()]);
        let current = self.c.field(layout.trail.length);
        let has_entries = self.c.compare(IntCC::UnsignedGreaterThan, current, length);
        self.c.unless(has_entries, done, &[]);
        self.c.set_field(layout.trail.length, length);
        let left = self.c.parameter(head);
        self.c.jump(head, &[current]);
        self.c.switch_to(head);
        let left = self.c.add(left, -1);
        let entry = self.c.element(layout.trail.start, left, Layout::TRAIL_ENTRY);
        let (index, old) = (
            self.c.load((entry, Layout::TRAILED_INDEX)),
            self.c.load((entry, Layout::TRAILED_OLD)),
        );
        let cell = self.c.element(layout.heap.start, index, WORD);
        self.c.store((cell, 0), old);
        let is_done = self.c.compare(IntCC::Equal, left, length);
        self.c.unless(is_done, head, &[left]);
        self.c.jump(done, &[]);
        self.c.switch_to(done);
    }

    /// The length of the trail, which must have room for this many more entries.
    fn trail_with_room(&mut self, entries: usize) -> Value {
        let trail = self.backend.layout.trail;
        let length = self.c.field(trail.length);
        if entries > 0 {
            let (end, capacity) =
                (self.c.add(length, entries as i64), self.c.field(trail.capacity));
            self.require(IntCC::UnsignedLessThanOrEqual, end, capacity);
        }
        length
    }

    fn push_trail(&mut self, length: Value, variables: &[Value]) {
        if variables.is_empty() {
            return;
        }
        let trail = self.backend.layout.trail;
        let first = self.c.element(trail.start, length, Layout::TRAIL_ENTRY);
        for (offset, &variable) in (0..).step_by(Layout::TRAIL_ENTRY as usize).zip(variables) {
            let index = self.c.shift_right(variable, 4);
            self.c.store((first, offset + Layout::TRAILED_INDEX), index);
            self.c.store((first, offset + Layout::TRAILED_OLD), variable);
        }
        let longer = self.c.add(length, variables.len() as i64);
        self.c.set_field(trail.length, longer);
    }

    /// An entry is harmless if the binding is then taken back by stumbling.
    fn trail_if_old(&mut self, variable: Value, is_room_known: bool) {
        let (index, boundary) = (self.c.shift_right(variable, 4), self.c.field(Layout::BOUNDARY));
        let (is_old, done) =
            (self.c.compare(IntCC::UnsignedLessThan, index, boundary), self.c.block());
        self.c.unless(is_old, done, &[]);
        let length = self.trail_with_room(usize::from(!is_room_known));
        self.push_trail(length, &[variable]);
        self.c.jump(done, &[]);
        self.c.switch_to(done);
    }

    /// Sees to it that backtracking will unbind a variable.
    pub(super) fn note_binding(&mut self, variable: Value) {
        let Some(then) = self.state.unwritten().map(|it| it.failure) else {
            if self.hints.has_trailed {
                return self.trail_if_old(variable, false);
            }
            let (index, boundary) =
                (self.c.shift_right(variable, 4), self.c.field(Layout::BOUNDARY));
            return self.require(IntCC::UnsignedGreaterThanOrEqual, index, boundary);
        };
        let failure = self.defer(Deferred::Undo { variable, then });
        if let Some(unwritten) = self.state.unwritten() {
            unwritten.failure = failure;
            unwritten.bound.push(variable);
        }
    }

    pub(super) fn try_first(&mut self, alternative: Offset, first: Offset) {
        let (activation, position) = self.point;
        let (failure, id) = (self.c.block(), self.alternatives.len());
        self.alternatives.push(Alternative {
            point: (activation, target(position, alternative)),
            unwritten: Some(Path { block: failure, state: self.state.clone() }),
            written: None,
        });
        let top = (self.state.top.base, self.state.top.used);
        let unwritten = Some(Unwritten { failure, bound: Default::default(), top });
        self.state.trial = Some(Trial { id, unwritten });
        self.state.age_variables();
        self.go_to((activation, target(position, first)));
    }

    /// Tells the machine of the pending `Try`. It must come first in an instruction.
    pub(super) fn write_trial(&mut self) {
        let Some(Trial { id, unwritten: Some(unwritten) }) = self.state.trial.clone() else {
            return;
        };
        let trail = self.trail_with_room(unwritten.bound.len());
        self.push_trail(trail, &unwritten.bound);
        self.pop_retried();
        let (alternative, top) = (self.alternatives[id].point.1, unwritten.top);
        self.c.set_field_to(Layout::ALTERNATIVE, Exit::to(self.flow().pc(alternative)).0);
        self.c.set_field(Layout::ALTERNATIVE_TRAIL, trail);
        let top = self.c.add(top.0, top.1);
        self.c.set_field(Layout::BOUNDARY, top);
        self.state.trial = Some(Trial { id, unwritten: None });
        self.flush(self.live_at(self.point.1));
        self.begin_instruction();
    }

    fn forget_written_trial(&mut self) {
        self.c.set_field_to(Layout::ALTERNATIVE, 0);
        let choice_heap = self.c.field(Layout::CHOICE_HEAP);
        self.reset_boundary(choice_heap);
        self.state.checkpoint = None;
    }

    /// An alternative gets code here only if the instruction has been seen to fail.
    pub(super) fn fail_as_seen(&mut self) {
        if self.state.trial.is_some() && !self.hints.has_failed {
            self.stumble()
        } else {
            self.fail()
        }
    }

    pub(super) fn fail(&mut self) {
        let Some(Trial { id, unwritten }) = self.state.trial.clone() else {
            let (fuel, top) = (self.state.fuel, (self.state.top.base, self.state.top.used));
            let is_same = |it: &Deferred| matches!(*it, Deferred::Fail { fuel: f, top: t } if (f, t) == (fuel, top));
            let shared = self.deferred.iter().find(|it| is_same(&it.1)).map(|it| it.0);
            let block = shared.unwrap_or_else(|| self.defer(Deferred::Fail { fuel, top }));
            return self.c.jump(block, &[]);
        };
        let point = self.alternatives[id].point;
        if let Some(unwritten) = unwritten {
            self.c.jump(unwritten.failure, &[]);
            if let Some(path) = self.alternatives[id].unwritten.take() {
                self.enqueue(point, path);
            }
        } else if let Some(block) = self.alternatives[id].written {
            self.c.jump(block, &[self.state.fuel]);
        } else {
            let block = *self.alternatives[id].written.insert(self.c.block());
            let fuel = self.c.parameter(block);
            self.c.jump(block, &[self.state.fuel]);
            self.c.switch_to(block);
            let trail = self.c.field(Layout::ALTERNATIVE_TRAIL);
            self.undo_to(trail);
            self.state = State::new(fuel, self.c.field(Layout::BOUNDARY), self.state.depth);
            self.forget_written_trial();
            self.go_to(point);
        }
    }

    pub(super) fn commit(&mut self) {
        match self.state.trial.clone().map(|it| it.unwritten) {
            Some(Some(Unwritten { bound, .. })) if self.state.retried.is_some() => {
                self.trail_with_room(bound.len());
                self.pop_retried();
                bound.iter().for_each(|&it| self.trail_if_old(it, true));
            }
            Some(Some(it)) => it.bound.iter().for_each(|&it| self.trail_if_old(it, false)),
            Some(None) => self.forget_written_trial(),
            None => {}
        }
        self.state.trial = None;
    }

    pub(super) fn neck(&mut self, saved: usize) {
        let Some(Trial { id, unwritten }) = self.state.trial.clone() else { return };
        let alternative = self.alternatives[id].point.1;
        let continuation = self.word(Word::Continuation);
        let registers: Vec<Reg> = (0..saved as Reg).collect();
        match (unwritten, self.state.retried) {
            (Some(Unwritten { bound, .. }), Some(retried)) => {
                debug_assert_eq!(retried.saved, saved);
                let trail = self.trail_with_room(bound.len());
                self.push_trail(trail, &bound);
                let alternative = Exit::to(self.flow().pc(alternative)).0;
                self.c.store_bits((retried.address, Layout::OF_ALTERNATIVE), alternative);
                (self.state.retried, self.state.checkpoint) = (None, None);
            }
            (Some(Unwritten { bound, top, .. }), None) => {
                let (trail, heap) = (self.trail_with_room(bound.len()), self.c.add(top.0, top.1));
                self.push_choice(NewChoice { alternative, continuation, heap, trail }, &registers);
                self.push_trail(trail, &bound);
            }
            (None, _) => {
                let (trail, heap) =
                    (self.c.field(Layout::ALTERNATIVE_TRAIL), self.c.field(Layout::BOUNDARY));
                self.push_choice(NewChoice { alternative, continuation, heap, trail }, &registers);
                self.c.set_field_to(Layout::ALTERNATIVE, 0);
            }
        }
        self.state.trial = None;
    }

    pub(super) fn choice(&mut self, alternative: Offset, site: &Site) {
        // With a frame, the continuation register is stale, and the site describes the frame.
        let continuation = match site.frame {
            Some(_) => self.c.constant(Exit::to(self.pc().next()).0),
            None => self.word(Word::Continuation),
        };
        let (heap, trail) = (self.top(), self.trail_with_room(0));
        let alternative = target(self.point.1, alternative);
        self.push_choice(NewChoice { alternative, continuation, heap, trail }, &site.registers);
        self.state.age_variables();
    }

    fn push_choice(&mut self, choice: NewChoice, registers: &[Reg]) {
        let choices = self.backend.layout.choices;
        let (count, capacity) = (self.word(Word::ChoiceCount), self.c.field(choices.capacity));
        self.require(IntCC::UnsignedLessThan, count, capacity);
        let (top, end) = self.claim_stack(registers.len() as i64);
        for (distance, &register) in (1..).zip(registers.iter().rev()) {
            let value = self.word(Word::Register(register));
            self.c.store((end, -WORD * distance), value);
        }
        let (address, frame) =
            (self.c.element(choices.start, count, Layout::CHOICE), self.word(Word::Frame));
        let alternative = Exit::to(self.flow().pc(choice.alternative)).0;
        self.c.store_bits((address, Layout::OF_ALTERNATIVE), alternative);
        self.c.store((address, Layout::OF_CONTINUATION), choice.continuation);
        self.c.store((address, Layout::OF_FRAME), frame);
        self.c.store((address, Layout::OF_HEAP), choice.heap);
        self.c.store((address, Layout::OF_TRAIL), choice.trail);
        self.c.store((address, Layout::OF_TOP), top);
        self.c.store_bits((address, Layout::OF_SAVED), registers.len() as u64);
        let more = self.c.add(count, 1);
        self.c.set_field(choices.length, more);
        self.state.hold(Word::ChoiceCount, more, false);
        self.c.set_field(Layout::CHOICE_TOP, top);
        self.c.set_field(Layout::CHOICE_HEAP, choice.heap);
        self.c.set_field(Layout::BOUNDARY, choice.heap);
        self.state.checkpoint = None;
    }

    pub(super) fn barrier(&mut self, to: Reg) {
        let level = match self.state.retried {
            Some(retried) => self.c.add(retried.count, -1),
            None => self.word(Word::ChoiceCount),
        };
        let shifted = self.c.shift_left(level, 4);
        let value = self.c.add(shifted, Tag::Int as i64);
        let term =
            self.state.learn(Term { level: Some(level), ..Term::tagged(value, tags(Tag::Int)) });
        self.set_register(to, term);
    }

    /// Arrives, unless there is something to release.
    pub(super) fn cut(&mut self, barrier: Reg) {
        let layout = &self.backend.layout;
        let barrier = self.register(barrier);
        let Some(barrier) = self.resolve_as(barrier, self.hints.operands[0], tags(Tag::Int)) else {
            return;
        };
        let count = self.word(Word::ChoiceCount);
        if barrier.level == Some(count) {
            return self.arrive();
        }
        // Choice points that own something are made by the interpreter, after which nothing is known.
        let level = barrier.level.unwrap_or_else(|| {
            let (level, done) = (self.c.shift_right(barrier.value, 4), self.c.block());
            self.require_with(
                IntCC::UnsignedGreaterThanOrEqual,
                level,
                Layout::BASE_CHOICES.into(),
            );
            let owned = self.c.field(layout.resources.length);
            self.c.unless(owned, done, &[]);
            let end = self.c.element(layout.resources.start, owned, Layout::RESOURCE);
            let last = self.c.load((end, Layout::RESOURCE_LEVEL - Layout::RESOURCE));
            self.require(IntCC::UnsignedLessThan, last, level);
            self.c.jump(done, &[]);
            self.c.switch_to(done);
            level
        });
        let has_newer = self.c.compare(IntCC::UnsignedLessThan, level, count);
        let drop = |this: &mut Self| {
            let end = this.c.element(layout.choices.start, level, Layout::CHOICE);
            this.drop_choices(level, end);
            this.arrive();
        };
        self.either(has_newer, drop, Self::arrive);
    }

    /// The next solution of `between/3`, whose choice point holds it, the last one and the variable.
    pub(super) fn count_on(&mut self) {
        let Some(retried) = self.state.retried else { return self.stumble() };
        let [current, last, variable] = [0, 1, 2].map(|it| self.register(it).value);
        // The last solution drops the choice point, and is left to the interpreter.
        self.require(IntCC::NotEqual, current, last);
        let is_plain = self.c.has_bits(variable, 15, 0);
        self.guard(is_plain);
        let address = self.address_of_variable(variable);
        let value = self.c.load(address);
        self.require(IntCC::Equal, value, variable);
        let trail = self.trail_with_room(1);
        self.push_trail(trail, &[variable]);
        self.c.store(address, current);
        let top = self.c.load((retried.address, Layout::OF_TOP));
        let cells = self.c.element(self.backend.layout.stack.start, top, WORD);
        let next = self.c.add(current, 1 << 4);
        self.c.store((cells, -3 * WORD), next);
        (self.state.retried, self.state.checkpoint) = (None, None);
        self.proceed();
    }
}
