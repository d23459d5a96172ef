//! Going into native code and coming back.
//!
//! Native code never polls. Whatever it cannot do, it leaves to the interpreter by an `Exit`, with
//! the machine in a state that the interpreter could have reached by itself.

use std::sync::OnceLock;

use super::step::Step::{self, Fail, Go, Reach, Slow};
use crate::compile::{Instr, Pc};
use crate::machine::Machine;
use crate::term::{Atom, Cell};

/// Added to the address of code for an alternative, which expects its choice point to be still there.
pub(crate) const RETRY_MARK: usize = 1;

/// Runs the native code at an address until it exits.
pub(crate) type Launch = unsafe extern "C" fn(*mut Machine, usize) -> Exit;

static LAUNCH: OnceLock<Launch> = OnceLock::new();

/// It must be set before any code is attached.
pub(crate) fn set_launch(launch: Launch) {
    LAUNCH.get_or_init(|| launch);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NativeMode {
    Never,
    WhenHot,
    Always,
}

/// Runs a stretch of the program step by step, and may compile. Returns where the machine is then.
type Sampler = fn(&mut Machine, Pc) -> Pc;

/// An engine's settings for native code.
#[derive(Clone, Copy)]
pub(crate) struct Native {
    pub(crate) mode: NativeMode,
    /// Compile whatever has been seen to run, to test the compiler on hints that are too narrow.
    pub(crate) stress: bool,
    pub(crate) sampler: Option<Sampler>,
    /// In inferences.
    pub(crate) next_sample: u64,
}

impl Native {
    /// The most inferences before a fork is first sampled.
    pub(crate) const FORK_WAIT: u64 = 1 << 16;
    pub(in crate::machine) const ABSENT: Native =
        Native { mode: NativeMode::Never, stress: false, sampler: None, next_sample: u64::MAX };

    /// No program can switch it on again.
    pub(crate) fn forbid(&mut self) {
        *self = Native::ABSENT;
    }

    /// Returns false if there is no native code to switch on.
    pub(crate) fn set_mode(&mut self, mode: NativeMode) -> bool {
        let is_possible = self.sampler.is_some() || mode == NativeMode::Never;
        if is_possible && mode != self.mode {
            (self.mode, self.next_sample) = (mode, 0);
        }
        is_possible
    }
}

/// What the interpreter is to do next: one of the constants, or else the address of an instruction.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Exit(pub(crate) u64);

impl Exit {
    pub(crate) const BACKTRACK: Exit = Exit(0);
    pub(crate) const PROCEED: Exit = Exit(1);
    /// Call `Task::callee`.
    pub(crate) const ENTER: Exit = Exit(2);
    /// Added to an address by a step that has woken goals, so that it equals no other.
    const WOKEN: u64 = 1;

    pub(crate) fn to(pc: Pc) -> Exit {
        Exit(pc.to_cell().bits())
    }
}

/// What a sampler needs to know of one run of native code.
pub(crate) struct Advance {
    pub(crate) pc: Pc,
    /// Whether control has been passed to `pc`, so that native code could start there.
    pub(crate) has_arrived: bool,
    pub(crate) was_native: bool,
    /// The start of the native code that met a case which it was not compiled for.
    pub(crate) stumbled: Option<Pc>,
}

impl Machine {
    #[inline(always)]
    pub(super) fn sampler_if_due(&self) -> Option<Sampler> {
        let native = &self.world.native;
        native.sampler.filter(|_| self.store.inferences() >= native.next_sample)
    }

    #[inline(always)]
    pub(super) fn start_natively(&mut self, pc: Pc) -> Option<Exit> {
        let address = pc.native();
        let is_plain = self.store.heap().woken.is_empty()
            && self.task.guard_barrier.is_none()
            && self.task.alternative.is_none();
        (address & RETRY_MARK == 0 && is_plain && self.world.native.mode != NativeMode::Never)
            .then(|| self.launch(address))
    }

    #[inline(always)]
    pub(super) fn has_native_alternative(&self) -> bool {
        self.task.alternative.is_none() && self.top_alternative().native() & RETRY_MARK != 0
    }

    #[inline(always)]
    fn top_alternative(&self) -> Pc {
        self.choice_at(self.task.choices.len() - 1).alternative
    }

    /// Needs `has_native_alternative`.
    #[inline(always)]
    pub(super) fn retry_natively(&mut self) -> Exit {
        if self.world.native.mode == NativeMode::Never {
            return Exit::BACKTRACK;
        }
        self.store.heap_mut().woken.clear();
        self.task.guard_barrier = None;
        self.launch(self.top_alternative().native() - RETRY_MARK)
    }

    #[inline(always)]
    fn launch(&mut self, address: usize) -> Exit {
        // SAFETY: the address is attached to live code, and nothing is freed until the exit.
        unsafe { LAUNCH.get().unwrap_unchecked()(self, address) }
    }

    #[inline(always)]
    pub(super) fn after_native(&mut self, exit: Exit) -> Step {
        match exit {
            Exit::ENTER => self.enter_step(self.task.callee),
            Exit::BACKTRACK => {
                self.keep_headroom();
                self.backtrack_step()
            }
            Exit::PROCEED => self.proceed_step(),
            Exit(address) => {
                self.keep_headroom();
                // SAFETY: native code names only instructions of code that is in use.
                Go(unsafe { Pc::from_cell(Cell::from_bits(address & !Exit::WOKEN)) })
            }
        }
    }

    /// Native code asks for more heap than it needs, and must not be kept out for good.
    #[inline(always)]
    fn keep_headroom(&mut self) {
        const HEADROOM: usize = 512;
        let cells = &self.store.heap().cells;
        if cells.capacity() - cells.len() < HEADROOM {
            self.store.grow(HEADROOM);
        }
    }

    #[inline(always)]
    fn backtrack_step(&mut self) -> Step {
        self.backtrack_quickly().map_or_else(|| Slow(self.poll_and_backtrack()), Go)
    }

    /// For a sampler: runs the native code at `pc`, if there is any, or backtracks if `pc` says so.
    pub(crate) fn advance_natively(&mut self, pc: Pc, has_arrived: bool) -> Option<Advance> {
        self.task.stumbled = None;
        let is_shallow = self.task.alternative.is_some();
        let was_native = pc != self.backtrack() || self.has_native_alternative();
        let exit = match pc == self.backtrack() {
            true if was_native => self.retry_natively(),
            true => Exit::BACKTRACK,
            false if has_arrived && pc.native() != 0 => self.start_natively(pc)?,
            false => return None,
        };
        let stumbled = self.task.stumbled.take();
        // Code that stops for lack of fuel is not to blame.
        let blamed = stumbled.filter(|_| self.store.has_fuel_to_spare());
        let (pc, has_arrived) = match self.after_native(exit) {
            Reach(pc) | Slow(pc) => (pc, true),
            // Code that hands back its own first instruction must not be started again.
            Go(next) => (next, stumbled.is_none() && !is_shallow && exit != Exit::to(pc)),
            Fail | Step::Unify(..) => unreachable!("no exit leads to these"),
        };
        Some(Advance { pc, has_arrived, was_native, stumbled: blamed })
    }
}

/// What native code calls. Each finds the fuel and the top of the heap in the machine.
impl Machine {
    /// Interprets an instruction that does not poll.
    pub(crate) extern "C" fn step_for_native(&mut self, pc: Pc) -> Exit {
        let next = match *pc.instruction() {
            Instr::Builtin(arity, number, ref args) => {
                self.run_inline(number, &args[..arity.into()], pc)
            }
            _ => self.step(pc),
        };
        if next == self.backtrack() {
            self.store.heap_mut().woken.clear();
            return Exit::BACKTRACK;
        }
        Exit(Exit::to(next).0 + u64::from(!self.store.heap().woken.is_empty()) * Exit::WOKEN)
    }

    /// Puts the arguments of `call/N` in place, and returns the entry of its callee. In all but the
    /// plain case it does nothing.
    pub(crate) extern "C" fn prepare_for_native(
        &mut self,
        extra: usize,
        module: usize,
    ) -> Option<Pc> {
        self.task.callee = self.prepare_closure(extra, Atom::from_index(module))?;
        Some(self.world.database.entry(self.task.callee))
    }

    /// Unifies resolved terms. The result is 0 for failure, 1 for success, and 2 if goals are awake.
    pub(crate) extern "C" fn unify_for_native(&mut self, a: Cell, b: Cell) -> u64 {
        // SAFETY: both come from registers, or from terms that registers hold.
        if unsafe { self.store.unify_live(a, b) } {
            return 1 + u64::from(!self.store.heap().woken.is_empty());
        }
        self.store.heap_mut().woken.clear();
        0
    }
}
