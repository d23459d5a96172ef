//! What each instruction does, and how control passes to the next.
//!
//! Each instruction is a function that ends by calling the next one's. An optimising compiler makes
//! those calls jumps, each predicted on its own, which is much faster than one shared `match`.
//! Nothing depends on that: a chain of calls returns to `run` after a fixed number of steps.

use std::ops::ControlFlow;

use super::arithmetic as ops;
use super::matching::{VAL, VAR};
use super::native::Exit;
use super::step::Step::{self, Fail, Go, Reach, Slow};
use super::step::{branch, jump, target};
use crate::compile::{Instr, Offset, Pc, Reg, SwitchTable, index_key};
use crate::machine::Machine;
use crate::machine::choice::BASE;
use crate::machine::query::Outcome;
use crate::machine::resource::Purpose;
use crate::term::{Cell, Tag, Terms};

const CHAIN_LENGTH: u32 = if cfg!(debug_assertions) { 8 } else { 256 };

pub(super) type Handler = fn(&mut Machine, Pc, u32) -> Pc;

impl Machine {
    pub(in crate::machine) fn run(&mut self, mut pc: Pc) -> Outcome {
        loop {
            let outcome = self.run_goal(pc);
            if self.world.company.is_none() {
                return outcome;
            }
            match self.after_goal(outcome) {
                ControlFlow::Break(outcome) => return outcome,
                ControlFlow::Continue(next) => pc = next,
            }
        }
    }

    /// Until the goal of whichever task is then running has an answer or is over.
    #[inline(always)]
    fn run_goal(&mut self, mut pc: Pc) -> Outcome {
        while pc != self.world.stubs.leave {
            pc = match self.sampler_if_due() {
                Some(sample) => sample(self, pc),
                None => run_chain(self, pc),
            };
        }
        self.task.outcome.take().unwrap_or(Outcome::Failure)
    }

    /// Interprets one instruction. If that fails, the result is the instruction that backtracks.
    #[inline(always)]
    pub(crate) fn step(&mut self, pc: Pc) -> Pc {
        handler(pc.instruction())(self, pc, 1)
    }
}

#[cfg(not(target_family = "wasm"))]
#[inline(always)]
fn run_chain(m: &mut Machine, pc: Pc) -> Pc {
    reach(m, pc, CHAIN_LENGTH + 1)
}

/// In WebAssembly an indirect call is checked and is no jump, so one `match` is faster. It returns
/// now and then because a browser optimises a function only between its calls.
#[cfg(target_family = "wasm")]
#[inline(never)]
fn run_chain(m: &mut Machine, mut pc: Pc) -> Pc {
    let mut left = 16 * CHAIN_LENGTH;
    loop {
        pc = match execute(m, pc) {
            Go(next) => {
                pc = next;
                continue;
            }
            Reach(next) => next,
            Slow(next) => return next,
            // SAFETY: both come from registers, or from terms that registers hold.
            Step::Unify(a, b, next) if unsafe { m.store.unify_live(a, b) } => next,
            Step::Unify(..) | Fail => match m.backtrack_quickly() {
                Some(alternative) => alternative,
                None => return m.poll_and_backtrack(),
            },
        };
        left -= 1;
        if left == 0 {
            return pc;
        }
    }
}

#[inline(always)]
fn follow(m: &mut Machine, step: Step, chain: u32) -> Pc {
    match step {
        Step::Go(pc) => go(m, pc, chain),
        Step::Reach(pc) => reach(m, pc, chain),
        Step::Slow(pc) => pc,
        Step::Fail => fail(m, chain),
        Step::Unify(a, b, next) => unify(m, next, chain, a, b),
    }
}

#[inline(always)]
fn go(m: &mut Machine, pc: Pc, chain: u32) -> Pc {
    let left = chain.wrapping_sub(1);
    if left == 0 { pc } else { handler(pc.instruction())(m, pc, left) }
}

#[inline(always)]
fn reach(m: &mut Machine, pc: Pc, chain: u32) -> Pc {
    if pc.native() == 0 { go(m, pc, chain) } else { go_native(m, pc, chain) }
}

#[inline(never)]
fn go_native(m: &mut Machine, pc: Pc, chain: u32) -> Pc {
    if chain == 1 {
        return pc;
    }
    match m.start_natively(pc) {
        Some(exit) => leave_native(m, exit, chain - 1),
        None => go(m, pc, chain),
    }
}

#[inline(always)]
fn leave_native(m: &mut Machine, exit: Exit, chain: u32) -> Pc {
    let step = m.after_native(exit);
    follow(m, step, chain)
}

#[inline(never)]
fn fail(m: &mut Machine, chain: u32) -> Pc {
    if chain == 1 {
        return m.backtrack();
    } else if m.has_native_alternative() {
        return fail_natively(m, chain);
    }
    match m.backtrack_quickly() {
        Some(alternative) => go(m, alternative, chain),
        None => m.poll_and_backtrack(),
    }
}

#[inline(never)]
fn fail_natively(m: &mut Machine, chain: u32) -> Pc {
    let exit = m.retry_natively();
    leave_native(m, exit, chain - 1)
}

#[inline(never)]
fn unify(m: &mut Machine, next: Pc, chain: u32, a: Cell, b: Cell) -> Pc {
    // SAFETY: both come from registers, or from terms that registers hold.
    if unsafe { m.store.unify_live(a, b) } { go(m, next, chain) } else { fail(m, chain) }
}

/// Makes a function of each arm, and `handler`, which picks the one for an instruction.
/// For WebAssembly it also makes `execute`, one `match` of them all.
macro_rules! instructions {
    (|$m:ident, $pc:ident, $next:ident| $($name:ident $(($($field:pat),*))? => $body:expr,)*) => {
        #[inline(always)]
        #[allow(non_snake_case, unused_variables)]
        pub(super) fn handler(instruction: &Instr) -> Handler {
            match *instruction {
                $(Instr::$name { .. } => {
                    fn $name($m: &mut Machine, $pc: Pc, chain: u32) -> Pc {
                        let Instr::$name $(($($field),*))? = *$pc.instruction() else {
                            // SAFETY: `handler` gives this function for no other instruction.
                            unsafe { std::hint::unreachable_unchecked() }
                        };
                        let $next = $pc.next();
                        let step = $body;
                        follow($m, step, chain)
                    }
                    $name
                })*
            }
        }

        #[cfg(target_family = "wasm")]
        #[inline(always)]
        fn execute($m: &mut Machine, $pc: Pc) -> Step {
            let $next = $pc.next();
            match *$pc.instruction() {
                $(Instr::$name $(($($field),*))? => $body,)*
            }
        }
    };
}

instructions! { |m, pc, next|
    Move(a) => m.moves(&[a], next),
    Move2(ref pairs) => m.moves(pairs, next),
    Move3(ref pairs) => m.moves(pairs, next),
    Load(a) => m.loads(&[a], next),
    Load2(ref pairs) => m.loads(pairs, next),
    Load3(ref pairs) => m.loads(pairs, next),
    Save(a) => m.saves(&[a], next),
    Save2(ref pairs) => m.saves(pairs, next),
    Save3(ref pairs) => m.saves(pairs, next),
    Const(to, value) => m.put(to, value, next),
    Float(to, value) => m.put_float(to, value, pc),
    Literal(to, ref term) => {
        let copy = m.store.load(term);
        m.put(to, copy, next)
    },
    NewVar(to) => m.put_variable(to, None, pc),
    NewVarSave(to, slot) => m.put_variable(to, Some(slot), pc),

    Unify(a, b) => m.unify_step(m.register(a), m.register(b), next),
    GetConst(it, value) => m.constant_step(m.register(it), value, next),
    GetList(it) => m.get_compound(it, None, pc),
    GetListVarVar(ref it) => m.get_with_two::<VAR, VAR>(it, None, pc),
    GetListVarVal(ref it) => m.get_with_two::<VAR, VAL>(it, None, pc),
    GetListValVar(ref it) => m.get_with_two::<VAL, VAR>(it, None, pc),
    GetListValVal(ref it) => m.get_with_two::<VAL, VAL>(it, None, pc),
    GetStruct(it, functor) => m.get_compound(it, Some(functor), pc),
    GetStructVarVar(ref it, functor) => m.get_with_two::<VAR, VAR>(it, Some(functor), pc),
    GetStructVarVal(ref it, functor) => m.get_with_two::<VAR, VAL>(it, Some(functor), pc),
    GetStructValVar(ref it, functor) => m.get_with_two::<VAL, VAR>(it, Some(functor), pc),
    GetStructValVal(ref it, functor) => m.get_with_two::<VAL, VAL>(it, Some(functor), pc),
    PutList(to) => m.put_compound(to, None, pc),
    PutListValVal(ref it) => m.put_with_two(it, None, pc),
    PutStruct(to, functor) => m.put_compound(to, Some(functor), pc),
    PutStructValVal(ref it, functor) => m.put_with_two(it, Some(functor), pc),
    ArgVar(it) => m.one_argument::<VAR>(it, next),
    ArgVal(it) => m.one_argument::<VAL>(it, next),
    ArgConst(value) => m.constant_argument(value, next),
    ArgVarVar([a, b]) => m.two_arguments::<VAR, VAR>(a, b, next),
    ArgVarVal([a, b]) => m.two_arguments::<VAR, VAL>(a, b, next),
    ArgValVar([a, b]) => m.two_arguments::<VAL, VAR>(a, b, next),
    ArgValVal([a, b]) => m.two_arguments::<VAL, VAL>(a, b, next),
    NthArg(ref it, builtin) => m.nth_argument(it, builtin, pc),

    Evaluate([to, from]) => m.evaluate(to, from, pc),
    Add(ref it) => m.binary::<ops::Add>(it, pc),
    AddInt(ref it, n) => m.with_constant::<ops::Add>(it, n, pc),
    Subtract(ref it) => m.binary::<ops::Subtract>(it, pc),
    SubtractInt(ref it, n) => m.with_constant::<ops::Subtract>(it, n, pc),
    Multiply(ref it) => m.binary::<ops::Multiply>(it, pc),
    MultiplyInt(ref it, n) => m.with_constant::<ops::Multiply>(it, n, pc),
    Divide(ref it) => m.binary::<ops::Divide>(it, pc),
    Quotient(ref it) => m.binary::<ops::Quotient>(it, pc),
    QuotientInt(ref it, n) => m.with_constant::<ops::Quotient>(it, n, pc),
    Modulo(ref it) => m.binary::<ops::Modulo>(it, pc),
    ModuloInt(ref it, n) => m.with_constant::<ops::Modulo>(it, n, pc),
    ShiftLeft(ref it) => m.binary::<ops::ShiftLeft>(it, pc),
    ShiftRight(ref it) => m.binary::<ops::ShiftRight>(it, pc),
    BitAnd(ref it) => m.binary::<ops::BitAnd>(it, pc),
    BitOr(ref it) => m.binary::<ops::BitOr>(it, pc),
    Unary([to, from], function) => Go(m.apply_unary(to, from, function, pc)),
    Binary([to, a, b], function) => Go(m.apply_binary(to, m.register(a), m.register(b), function, pc)),

    Compare(test, [a, b], otherwise) => m.compare_values(test, m.value(a), m.value(b), otherwise, pc),
    CompareInt(test, a, otherwise, n) => m.compare_values(test, m.value(a), Cell::small(n), otherwise, pc),
    Order(test, [a, b], otherwise) => {
        branch(test.accepts(Some(m.store.compare(m.register(a), m.register(b)))), otherwise, pc)
    },
    Identical(wanted, [a, b], otherwise) => {
        branch(m.store.identical(m.register(a), m.register(b)) == wanted, otherwise, pc)
    },
    IdenticalConst(wanted, it, otherwise, value) => branch((m.value(it) == value) == wanted, otherwise, pc),
    Type(tags, it, otherwise) => branch(tags >> (m.value(it).bits() & 15) & 1 != 0, otherwise, pc),

    Builtin(arity, number, ref args) => Go(m.call_inline(number, &args[..arity.into()], pc)),
    SetModule(module) => {
        m.task.module = module;
        Go(next)
    },
    Qualify(it, module) => {
        let qualified = m.store.qualify(m.register(it), module);
        m.put(it, qualified, next)
    },
    Allocate(slots) => m.allocate_step(slots, &[], pc),
    AllocateSave(slots, a) => m.allocate_step(slots, &[a], pc),
    AllocateSave2(slots, ref pairs) => m.allocate_step(slots, pairs, pc),
    AllocateSave3(slots, ref pairs) => m.allocate_step(slots, pairs, pc),
    Deallocate => {
        m.deallocate();
        Go(next)
    },
    Call(id, _) => {
        (m.task.continuation, m.task.caller) = (next, pc);
        m.enter_step(id)
    },
    Execute(id) => {
        m.task.caller = pc;
        m.enter_step(id)
    },
    MoveExecute([to, from], id) => {
        m.set_register(to, m.register(from));
        m.task.caller = pc;
        m.enter_step(id)
    },
    DeallocateExecute(id) => {
        m.deallocate();
        m.task.caller = pc;
        m.enter_step(id)
    },
    CallGoal(extra, module, _) => {
        (m.task.continuation, m.task.caller) = (next, pc);
        Reach(m.call_closure(extra.into(), module))
    },
    ExecuteGoal(extra, module) => {
        m.task.caller = pc;
        Reach(m.call_closure(extra.into(), module))
    },
    Proceed => m.proceed_step(),
    DeallocateProceed => {
        m.deallocate();
        m.proceed_step()
    },
    Wake(ref site) => if m.store.heap().woken.is_empty() { Go(next) } else { Slow(m.suspend(site, pc)) },

    Jump(offset) => Go(target(pc, offset)),
    Backtrack => Fail,
    SwitchList(it, ref targets) => m.switch_list(it, targets, pc),
    Switch(it, ref table) => m.switch(it, table, pc),
    SwitchOrder([a, b], ref targets) => m.switch_order(a, b, targets, pc),
    Peek([to, compound], distance) => m.put(to, m.terms().cell(m.register(compound).index() + distance as usize), next),
    Try(alternative, first) => {
        m.note_alternative(target(pc, alternative));
        Go(target(pc, first))
    },
    Neck(arity) => m.neck_step(arity.into(), pc),
    Commit(ref site) => m.commit(site, pc),
    Choice(alternative, ref site) => m.choice(site, target(pc, alternative), pc),
    Barrier(to) => m.put(to, Cell::count(m.task.choices.len()), next),
    Cut(barrier, ref site) => m.cut(barrier, site, pc),
    SoftCut(barrier) => {
        m.soft_cut(m.register(barrier).index());
        Go(next)
    },

    Link => Slow(m.link_callee()),
    Native(number, module) => Reach(m.call_native(number, module)),
    Host(id) => Reach(m.call_host(id)),
    Scan(id) => Reach(m.scan_clauses(id, Purpose::Call)),
    ScanRules(id) => Reach(m.scan_rules(id)),
    Wrapped(id, module) => Reach(m.enter_wrapped(id, module)),

    Resume => Go(m.resume()),
    Raise => Slow(m.raise_pending()),
    ExitCatch => Reach(m.exit_catch()),
    ExitCleanup => Reach(m.exit_cleanup()),
    ExitReset => Reach(m.exit_reset()),
    ExitDet => Reach(m.exit_det()),
    FailDet => Go(m.fail_det()),
    NoRule => Go(m.no_rule()),
    Release => Go(m.release_and_fail()),
    FailCleanup => Go(m.fail_cleanup()),
    RetryScan => Reach(m.retry_scan()),
    RetryGenerator => Reach(m.retry_generator()),
    RetryList => Reach(m.each_member(m.register(0), m.register(1))),
    RetryBetween => Reach(m.count_from(m.register(0), m.register(1), m.register(2))),
    Solution => {
        m.task.outcome = Some(Outcome::Solution { more: m.task.choices.len() > BASE });
        Slow(m.world.stubs.leave)
    },
    Leave => Slow(m.world.stubs.leave),
    Describe(_) => Slow(m.world.stubs.leave),
}

impl Machine {
    #[inline(always)]
    pub(super) fn put(&mut self, to: Reg, value: Cell, next: Pc) -> Step {
        self.set_register(to, value);
        Go(next)
    }

    /// A register's term, resolved.
    #[inline(always)]
    pub(in crate::machine) fn value(&self, register: Reg) -> Cell {
        self.terms().resolve(self.register(register))
    }

    #[inline(always)]
    fn resolve_in_place(&mut self, register: Reg) -> Cell {
        let mut term = self.register(register);
        if term.is_var() {
            term = self.terms().resolve(term);
            self.set_register(register, term);
        }
        term
    }

    /// Here and below, `for_each` would stay a call in a build that is optimised for size.
    #[inline(always)]
    fn moves(&mut self, pairs: &[[Reg; 2]], next: Pc) -> Step {
        for it in pairs {
            self.set_register(it[0], self.register(it[1]));
        }
        Go(next)
    }

    #[inline(always)]
    fn loads(&mut self, pairs: &[[u16; 2]], next: Pc) -> Step {
        for it in pairs {
            self.set_register(it[0], self.slot(it[1]));
        }
        Go(next)
    }

    #[inline(always)]
    fn saves(&mut self, pairs: &[[u16; 2]], next: Pc) -> Step {
        for it in pairs {
            self.set_slot(it[0], self.register(it[1]));
        }
        Go(next)
    }

    #[inline(always)]
    fn allocate_step(&mut self, slots: u16, saves: &[[u16; 2]], pc: Pc) -> Step {
        if !self.try_allocate(slots) {
            return Slow(self.grow_stacks(slots.into(), pc));
        }
        self.saves(saves, pc.next())
    }

    #[inline(always)]
    fn switch_list(&mut self, register: Reg, [list, nil, unbound]: &[Offset; 3], pc: Pc) -> Step {
        let term = self.resolve_in_place(register);
        if term.is(Tag::List) {
            jump(*list, pc)
        } else if term == Cell::NIL {
            jump(*nil, pc)
        } else if term.is_var() {
            jump(*unbound, pc)
        } else {
            Fail
        }
    }

    #[inline(always)]
    fn switch(&mut self, register: Reg, table: &SwitchTable, pc: Pc) -> Step {
        let term = self.resolve_in_place(register);
        if term.is_var() {
            jump(table.unbound, pc)
        } else if term.is_blob() {
            Slow(self.switch_on_blob(term, table, pc))
        } else {
            jump(table.target(index_key(&self.terms(), term)), pc)
        }
    }

    #[inline(never)]
    fn switch_on_blob(&mut self, blob: Cell, table: &SwitchTable, pc: Pc) -> Pc {
        match table.target(index_key(&self.store, blob)) {
            0 => self.backtrack(),
            offset => target(pc, offset),
        }
    }

    #[inline(always)]
    fn switch_order(&mut self, a: Reg, b: Reg, targets: &[Offset; 4], pc: Pc) -> Step {
        let Some(a) = self.resolve_in_place(a).as_small() else { return jump(targets[3], pc) };
        match self.resolve_in_place(b).as_small() {
            Some(b) if a < b => jump(targets[0], pc),
            Some(b) if a == b => jump(targets[1], pc),
            Some(_) => jump(targets[2], pc),
            None => jump(targets[3], pc),
        }
    }
}
