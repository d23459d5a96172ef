//! `catch/3`, `throw/1` and cleanup handlers.
//!
//! Each catch and each cleanup is a choice point. Its last saved term is a variable that is bound
//! while its goal has exited, so backtracking into the goal makes it active again.

use std::ops::Range;
use std::time::Duration;

use super::backtrace::Backtrace;
use super::choice::BASE;
use super::resource::Resource;
use super::{Flow, Machine, Outcome};
use crate::compile::Pc;
use crate::os::clock::Instant;
use crate::term::{Cell, Functor, Stop, Stored, Terms, Throw, known};

/// Once a query has been stopped, each cleanup handler gets the grace of a shield. None starts
/// after they have used this much together.
const ALL_GRACE_TIME: Duration = Duration::from_millis(110);
const ALL_GRACE_INFERENCES: u64 = 200_000;

#[derive(Default)]
pub(super) struct Unwinding {
    /// That of the last throw.
    pub(super) backtrace: Backtrace,
    /// Those of the throws that wait for a cleanup handler, each with the level of that.
    pub(super) aside: Vec<(usize, Backtrace)>,
    pub(super) grace: Option<Grace>,
    /// What `raise_at` has left for the very next step.
    pending: Option<(Throw, Functor)>,
}

impl Unwinding {
    pub(super) fn is_stopping(&self) -> bool {
        self.grace.as_ref().is_some_and(|it| it.stop != Stop::Abort)
    }
}

/// A stop that waits for cleanup handlers.
pub(super) struct Grace {
    stop: Stop,
    /// Only handlers older than the running one get their turn.
    level: usize,
    began: (Instant, u64),
    /// The query's own deadline and inference limit.
    limits: (Option<Instant>, Option<u64>),
}

impl Machine {
    pub(crate) fn enter_catch(&mut self, goal: Cell, catcher: Cell, recovery: Cell) -> Flow {
        self.push_catch([catcher, recovery, self.task.module.cell()]);
        Flow::Call(goal)
    }

    #[inline(always)]
    pub(super) fn push_catch(&mut self, [catcher, recovery, module]: [Cell; 3]) {
        let exited = self.store.new_var();
        self.set_arguments(&[catcher, recovery, module, exited]);
        self.push_choice(self.world.stubs.catch, 4);
        self.push_frame(&[exited], self.world.stubs.exit_catch);
    }

    pub(crate) fn enter_cleanup(&mut self, goal: Cell, catcher: Cell, handler: Cell) -> Flow {
        let (exited, handler) =
            (self.store.new_var(), self.store.qualify(handler, self.task.module));
        self.set_arguments(&[catcher, handler, exited]);
        self.task.resources.push((self.task.choices.len(), Resource::Cleanup));
        self.push_choice(self.world.stubs.fail_cleanup, 3);
        self.push_frame(&[exited], self.world.stubs.exit_cleanup);
        Flow::Call(goal)
    }

    /// Pops the frame of a catch or a cleanup. Returns whether its choice point is the top one.
    #[inline(always)]
    fn leave_scope(&mut self, alternative: Pc) -> bool {
        let (exited, top) = (self.slot(0), self.task.choices.len() - 1);
        self.deallocate();
        let is_top = self.task.choices[top].alternative == alternative
            && self.saved_by(top).last() == Some(&exited);
        if !is_top {
            self.store.unify(exited, Cell::NIL);
        }
        is_top
    }

    #[inline(never)]
    pub(super) fn exit_catch(&mut self) -> Pc {
        if self.leave_scope(self.world.stubs.catch) {
            self.drop_choices(self.task.choices.len() - 1);
        }
        self.proceed()
    }

    #[inline(never)]
    pub(super) fn exit_cleanup(&mut self) -> Pc {
        if !self.leave_scope(self.world.stubs.fail_cleanup) {
            return self.proceed();
        }
        self.take_top_choice();
        self.run_cleanup("exit", None)
    }

    #[inline(never)]
    pub(super) fn fail_cleanup(&mut self) -> Pc {
        self.run_cleanup("fail", None)
    }

    /// Runs the handler whose choice point has just been popped into the registers.
    fn run_cleanup(&mut self, reason: &str, detail: Option<Cell>) -> Pc {
        self.task.resources.pop();
        let reason = self.store.atoms.intern(reason);
        let reason = self.store.callable(reason, detail.as_slice());
        let args = [reason, self.registers[0], self.registers[1], self.store.raise_shield()];
        self.call_hook(self.world.hooks.cleanup, &args)
    }

    /// Queues the handlers of the choice points at these levels, which are being cut.
    pub(super) fn schedule_cleanups(&mut self, levels: &[usize]) {
        let handler = |&level: &usize| {
            let (catcher, handler) = (self.saved_by(level)[0], self.saved_by(level)[1]);
            self.store.pair(catcher, handler)
        };
        let handlers: Vec<Cell> = levels.iter().map(handler).collect();
        let args = [self.store.list(&handlers), self.store.raise_shield()];
        let goal = self.store.compound("$cleanup_after_cut", &args);
        self.store.wake(Cell::NIL, goal);
    }

    /// Has the next step raise an error of the instruction at `pc`, which stands for the named
    /// built-in. Raising may collect, which native code cannot survive.
    #[cold]
    #[inline(never)]
    pub(super) fn raise_at(&mut self, error: Throw, name: &str, arity: usize, pc: Pc) -> Pc {
        self.task.caller = pc;
        let culprit = Functor::new(self.store.atoms.intern(name), arity);
        self.task.unwinding.pending = Some((error, culprit));
        self.world.stubs.raise
    }

    #[cold]
    pub(super) fn raise_pending(&mut self) -> Pc {
        let (error, culprit) = self.task.unwinding.pending.take().expect("`raise_at` has set it");
        self.raise_from(error, culprit)
    }

    #[cold]
    pub(super) fn raise_in(&mut self, error: Throw, name: &str, arity: usize) -> Pc {
        let name = self.store.atoms.intern(name);
        self.raise_from(error, Functor::new(name, arity))
    }

    #[cold]
    pub(super) fn raise_from(&mut self, error: Throw, builtin: Functor) -> Pc {
        let Throw::Error(formal) = error else { return self.raise(error) };
        let mut culprit = self.store.new_var();
        if !self.store.name(builtin.name()).starts_with('$') {
            let indicator = self.store.indicator(builtin);
            culprit = self.store.structure(known::COLON, &[known::SYSTEM.cell(), indicator]);
        }
        let message = self.store.new_var();
        let context = self.store.structure(known::CONTEXT, &[culprit, message]);
        let ball = self.store.structure(known::ERROR, &[formal, context]);
        self.raise(Throw::Ball(ball))
    }

    #[cold]
    #[inline(never)]
    pub(super) fn raise(&mut self, error: Throw) -> Pc {
        self.start_backtrace();
        let ball = match error {
            Throw::Stop(stop) => return self.stop(stop),
            Throw::Ball(ball) => ball,
            Throw::Error(formal) => self.error_ball(formal),
            Throw::Memory => return self.refuse_memory(),
            Throw::Alarm => self.store.ring(),
            Throw::Event => {
                // Only a built-in can be called again.
                let formal = self.store.atom("system_error");
                self.error_ball(formal)
            }
        };
        match self.store.ensure_room_to_copy(ball) {
            Ok(()) => self.unwind_with(ball),
            Err(_) => self.refuse_memory(),
        }
    }

    fn error_ball(&mut self, formal: Cell) -> Cell {
        let context = self.store.new_var();
        self.store.structure(known::ERROR, &[formal, context])
    }

    fn refuse_memory(&mut self) -> Pc {
        self.task.collector.note_refusal();
        let memory = self.store.atom("memory");
        let formal = self.store.compound("resource_error", &[memory]);
        let ball = self.error_ball(formal);
        self.unwind_with(ball)
    }

    /// Throws a ball on, after a cleanup handler, as if from where it first was thrown.
    pub(crate) fn rethrow(&mut self, ball: Cell) -> Flow {
        self.take_backtrace_back();
        Flow::Continue(self.unwind_with(ball))
    }

    fn unwind_with(&mut self, ball: Cell) -> Pc {
        let ball = self.store.save(ball);
        self.abandon_clause();
        self.extend_backtrace();
        for level in (BASE..self.task.choices.len()).rev() {
            let alternative = self.task.choices[level].alternative;
            if alternative == self.world.stubs.fail_cleanup {
                self.disarm_exited_catches(level);
                let reason = if self.is_active(level) { "exception" } else { "external_exception" };
                self.unwind_to(level);
                self.set_backtrace_aside();
                let ball = self.store.load(&ball);
                return self.run_cleanup(reason, Some(ball));
            }
            if alternative == self.world.stubs.catch && self.is_active(level) {
                let left_by_shift = self.proxied(level + 1);
                self.unwind_to(level);
                if let Some(recovery) = self.try_catcher(&ball, left_by_shift) {
                    return recovery;
                }
                self.extend_backtrace();
            }
        }
        self.leave(Outcome::Exception(ball))
    }

    fn try_catcher(&mut self, ball: &Stored, left_by_shift: Range<usize>) -> Option<Pc> {
        let [catcher, recovery, module] = [0, 1, 2].map(|it| self.register(it));
        let top = self.store.heap().cells.len();
        let ball = self.store.load(ball);
        let mark = self.store.mark();
        if !self.store.matches(catcher, ball) {
            self.store.undo(mark);
            self.store.heap_mut().cells.truncate(top);
            return None;
        }
        self.store.keep(mark);
        self.disable(left_by_shift);
        self.store.review_limits();
        Some(self.call_goal(recovery, module.as_atom()?))
    }

    pub(super) fn is_active(&self, level: usize) -> bool {
        self.saved_by(level).last().is_some_and(|&exited| self.store.resolve(exited).is_var())
    }

    /// Undoing bindings for a cleanup handler would make these catches look active again.
    fn disarm_exited_catches(&mut self, cleanup: usize) {
        for level in (BASE..cleanup).rev() {
            let alternative = self.task.choices[level].alternative;
            let is_scope = alternative == self.world.stubs.catch
                || alternative == self.world.stubs.fail_cleanup;
            if is_scope && self.is_active(level) {
                return;
            } else if alternative == self.world.stubs.catch {
                self.task.choices[level].alternative = self.world.stubs.fail;
            }
        }
    }

    fn abandon_clause(&mut self) {
        (self.task.alternative, self.task.guard_barrier) = (None, None);
        self.store.budget.slice.iter_mut().for_each(|slice| slice.wait = None);
        self.store.heap_mut().woken.clear();
    }

    /// Restores a choice point and pops it into the registers.
    fn unwind_to(&mut self, level: usize) {
        self.cut_to(level + 1);
        self.store.heap_mut().woken.clear();
        self.task.bags.abandon_above(level);
        self.restore_top_choice();
        self.take_top_choice();
    }

    fn stop(&mut self, stop: Stop) -> Pc {
        self.abandon_clause();
        let (now, count, budget) = (Instant::now(), self.store.inferences(), &self.store.budget);
        let limits = (budget.deadline, budget.inference_limit);
        let fresh = Grace { stop, level: usize::MAX, began: (now, count), limits };
        let grace = match self.task.unwinding.grace.take() {
            // A program's own abort gives its handlers all the time that the query has.
            Some(Grace { stop: Stop::Abort, level, .. }) => Grace { level, ..fresh },
            earlier => earlier.unwrap_or(fresh),
        };
        // What an inference limit lets run does not depend on the clock.
        let is_timed = grace.stop != Stop::InferenceLimit;
        let is_over = matches!(stop, Stop::Halt(_))
            || !is_timed && !matches!(stop, Stop::InferenceLimit | Stop::Abort)
            || is_timed && now - grace.began.0 > ALL_GRACE_TIME
            || count - grace.began.1 > ALL_GRACE_INFERENCES;
        let is_waiting = |(level, resource): &&(usize, Resource)| {
            matches!(resource, Resource::Cleanup) && *level < grace.level
        };
        let handler = self.task.resources.iter().rev().find(is_waiting).map(|it| it.0);
        let Some(level) = handler.filter(|_| !is_over) else {
            if is_timed && grace.stop != Stop::Abort {
                self.store.budget.deadline = grace.limits.0;
            }
            self.store.budget.inference_limit = grace.limits.1;
            return self.leave(Outcome::Stopped(grace.stop));
        };
        if grace.stop != Stop::Abort {
            self.store.budget.inference_limit = Some(count);
            if is_timed {
                // A pause would use up the handlers' time.
                (self.store.budget.deadline, self.store.budget.slice) = (Some(now), None);
                self.store.limit_waits();
            }
        }
        self.task.unwinding.grace = Some(Grace { level, ..grace });
        self.store.request_attention();
        self.unwind_to(level);
        self.run_cleanup("$stop", None)
    }

    /// Ends the query: backtracking into it again can only fail.
    fn leave(&mut self, outcome: Outcome) -> Pc {
        self.cut_to(BASE);
        self.store.heap_mut().woken.clear();
        self.task.outcome = Some(outcome);
        self.world.stubs.leave
    }
}
