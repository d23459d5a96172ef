//! The run loop. Each instruction gives the address of the next; failure and exceptions are
//! just other addresses.

use super::code::Pc;
use super::matching::{Cursor, VAL, VAR};
use super::{Machine, Outcome, arithmetic as ops};
use crate::compile::{Instr, Offset, Reg, index_key};
use crate::term::{Cell, Tag, Terms};

impl Machine {
    pub(super) fn run(&mut self, mut pc: Pc) -> Outcome {
        let mut cursor = Cursor::default();
        loop {
            let next = pc.next();
            pc = match *pc.instruction() {
                Instr::Move(a) => self.moves([a], next),
                Instr::Move2(pairs) => self.moves(pairs, next),
                Instr::Move3(pairs) => self.moves(pairs, next),
                Instr::Load(a) => self.loads([a], next),
                Instr::Load2(pairs) => self.loads(pairs, next),
                Instr::Load3(pairs) => self.loads(pairs, next),
                Instr::Save(a) => self.saves([a], next),
                Instr::Save2(pairs) => self.saves(pairs, next),
                Instr::Save3(pairs) => self.saves(pairs, next),
                Instr::Const(to, value) => self.put(to, value, next),
                Instr::Float(to, value) => {
                    let float = self.store.float(value);
                    self.put(to, float, next)
                }
                Instr::Literal(to, ref term) => {
                    let copy = self.store.load(term);
                    self.put(to, copy, next)
                }
                Instr::NewVar(to) => {
                    let variable = self.store.new_var();
                    self.put(to, variable, next)
                }
                Instr::NewVarSave(to, slot) => {
                    let variable = self.store.new_var();
                    self.set_slot(slot, variable);
                    self.put(to, variable, next)
                }

                Instr::Unify(a, b) => {
                    let unified = self.store.unify(self.register(a), self.register(b));
                    self.go_on_if(unified, next)
                }
                Instr::GetConst(it, value) => {
                    let unified = self.match_constant(self.register(it), value);
                    self.go_on_if(unified, next)
                }
                Instr::GetList(it) => self.get_compound(it, None, &mut cursor, next),
                Instr::GetListVarVar(it) => self.get_list::<VAR, VAR>(it, next),
                Instr::GetListVarVal(it) => self.get_list::<VAR, VAL>(it, next),
                Instr::GetListValVar(it) => self.get_list::<VAL, VAR>(it, next),
                Instr::GetListValVal(it) => self.get_list::<VAL, VAL>(it, next),
                Instr::GetStruct(it, f) => self.get_compound(it, Some(f), &mut cursor, next),
                Instr::GetStructVarVar(it, f) => {
                    self.get_struct::<VAR, VAR>(it, f, &mut cursor, next)
                }
                Instr::GetStructVarVal(it, f) => {
                    self.get_struct::<VAR, VAL>(it, f, &mut cursor, next)
                }
                Instr::GetStructValVar(it, f) => {
                    self.get_struct::<VAL, VAR>(it, f, &mut cursor, next)
                }
                Instr::GetStructValVal(it, f) => {
                    self.get_struct::<VAL, VAL>(it, f, &mut cursor, next)
                }
                Instr::PutList(to) => {
                    let list = self.open_compound(None, &mut cursor);
                    self.put(to, list, next)
                }
                Instr::PutListValVal([to, head, tail]) => {
                    let list = self.store.cons(self.register(head), self.register(tail));
                    self.put(to, list, next)
                }
                Instr::PutStruct(to, functor) => {
                    let structure = self.open_compound(Some(functor), &mut cursor);
                    self.put(to, structure, next)
                }
                Instr::PutStructValVal([to, a, b], functor) => {
                    let structure = self.open_compound(Some(functor), &mut cursor);
                    self.set_register(to, structure);
                    self.two_arguments::<VAL, VAL>([a, b], &mut cursor, next)
                }
                Instr::ArgVar(it) => self.one_argument::<VAR>(it, &mut cursor, next),
                Instr::ArgVal(it) => self.one_argument::<VAL>(it, &mut cursor, next),
                Instr::ArgConst(value) => self.constant_argument(value, &mut cursor, next),
                Instr::ArgVarVar(it) => self.two_arguments::<VAR, VAR>(it, &mut cursor, next),
                Instr::ArgVarVal(it) => self.two_arguments::<VAR, VAL>(it, &mut cursor, next),
                Instr::ArgValVar(it) => self.two_arguments::<VAL, VAR>(it, &mut cursor, next),
                Instr::ArgValVal(it) => self.two_arguments::<VAL, VAL>(it, &mut cursor, next),

                Instr::Evaluate(it) => self.evaluate(it, pc),
                Instr::Add(it) => self.binary::<ops::Add>(it, pc),
                Instr::AddInt(it, n) => self.with_constant::<ops::Add>(it, n, pc),
                Instr::Subtract(it) => self.binary::<ops::Subtract>(it, pc),
                Instr::SubtractInt(it, n) => self.with_constant::<ops::Subtract>(it, n, pc),
                Instr::Multiply(it) => self.binary::<ops::Multiply>(it, pc),
                Instr::MultiplyInt(it, n) => self.with_constant::<ops::Multiply>(it, n, pc),
                Instr::Divide(it) => self.binary::<ops::Divide>(it, pc),
                Instr::Quotient(it) => self.binary::<ops::Quotient>(it, pc),
                Instr::QuotientInt(it, n) => self.with_constant::<ops::Quotient>(it, n, pc),
                Instr::Modulo(it) => self.binary::<ops::Modulo>(it, pc),
                Instr::ModuloInt(it, n) => self.with_constant::<ops::Modulo>(it, n, pc),
                Instr::ShiftLeft(it) => self.binary::<ops::ShiftLeft>(it, pc),
                Instr::ShiftRight(it) => self.binary::<ops::ShiftRight>(it, pc),
                Instr::BitAnd(it) => self.binary::<ops::BitAnd>(it, pc),
                Instr::BitOr(it) => self.binary::<ops::BitOr>(it, pc),
                Instr::Unary(it, function) => self.apply_unary(it, function, pc),
                Instr::Binary([to, a, b], function) => {
                    self.apply_binary(to, [self.register(a), self.register(b)], function, pc)
                }

                Instr::Compare(test, [a, b], otherwise) => {
                    self.compare_values(test, self.register(a), self.value(b), otherwise, pc)
                }
                Instr::CompareInt(test, a, otherwise, n) => {
                    self.compare_values(test, self.register(a), Cell::small(n), otherwise, pc)
                }
                Instr::Order(test, [a, b], otherwise) => {
                    let order = self.store.compare(self.register(a), self.register(b));
                    self.branch(test.accepts(Some(order)), otherwise, pc)
                }
                Instr::Identical(wanted, [a, b], otherwise) => {
                    let same = self.store.identical(self.register(a), self.register(b));
                    self.branch(same == wanted, otherwise, pc)
                }
                Instr::IdenticalConst(wanted, it, otherwise, value) => {
                    self.branch((self.value(it) == value) == wanted, otherwise, pc)
                }
                Instr::Type(tags, it, otherwise) => {
                    self.branch(tags >> (self.value(it).bits() & 15) & 1 != 0, otherwise, pc)
                }

                Instr::Builtin(arity, number, ref args) => {
                    self.call_inline(number, &args[..arity.into()], pc)
                }
                Instr::SetModule(module) => {
                    self.module = module;
                    next
                }
                Instr::Qualify(it, module) => {
                    let qualified = self.qualify(self.register(it), module);
                    self.put(it, qualified, next)
                }
                Instr::Allocate(slots) => {
                    self.allocate(slots);
                    next
                }
                Instr::Deallocate => {
                    self.deallocate();
                    next
                }
                Instr::Call(id, _) => {
                    (self.continuation, self.caller) = (next, pc);
                    self.enter(id)
                }
                Instr::Execute(id) => {
                    self.caller = pc;
                    self.enter(id)
                }
                Instr::DeallocateExecute(id) => {
                    self.deallocate();
                    self.caller = pc;
                    self.enter(id)
                }
                Instr::CallGoal(extra, module, _) => {
                    (self.continuation, self.caller) = (next, pc);
                    self.call_closure(extra.into(), module)
                }
                Instr::ExecuteGoal(extra, module) => {
                    self.caller = pc;
                    self.call_closure(extra.into(), module)
                }
                Instr::Proceed => self.proceed(),
                Instr::DeallocateProceed => {
                    self.deallocate();
                    self.proceed()
                }
                Instr::Wake(ref site) => {
                    if self.store.woken.is_empty() {
                        next
                    } else {
                        self.suspend(site, pc)
                    }
                }

                Instr::Jump(offset) => pc.offset(offset),
                Instr::Fail => self.backtrack(),
                Instr::SwitchList(it, ref targets) => self.switch_list(it, targets, pc),
                Instr::Switch(it, ref table) => {
                    let term = self.resolve_in_place(it);
                    let target = if term.is_var() {
                        table.unbound
                    } else {
                        table.target(index_key(&self.store, term))
                    };
                    self.jump(target, pc)
                }
                Instr::SwitchOrder([a, b], ref targets) => self.switch_order(a, b, targets, pc),
                Instr::Peek([to, compound], distance) => {
                    let cell = self.store.at(self.register(compound).index() + distance as usize);
                    self.put(to, cell, next)
                }
                Instr::Try(alternative, first) => {
                    self.note_alternative(pc.offset(alternative));
                    pc.offset(first)
                }
                Instr::Neck(arity) => {
                    self.neck(arity.into());
                    next
                }
                Instr::Commit(ref site) => self.commit(site, pc),
                Instr::Choice(alternative, ref site) => {
                    self.choice(site, pc.offset(alternative), next)
                }
                Instr::Barrier(to) => self.put(to, Cell::count(self.choices.len()), next),
                Instr::Cut(barrier, ref site) => self.cut(barrier, site, pc),
                Instr::SoftCut(barrier) => {
                    self.soft_cut(self.register(barrier).index());
                    next
                }

                Instr::Link => self.link_callee(),
                Instr::Native(number, module) => self.call_native(number, module),
                Instr::Host(id) => self.call_host(id),
                Instr::Search(id) => self.search_clauses(id, super::Purpose::Call),
                Instr::Tabled(id) => self.divert(id, self.hooks.tabled),

                Instr::Resume => self.resume(),
                Instr::ExitCatch => self.exit_catch(),
                Instr::ExitCleanup => self.exit_cleanup(),
                Instr::ExitReset => self.exit_reset(),
                Instr::FailCleanup => self.fail_cleanup(),
                Instr::RetrySearch => self.retry_search(),
                Instr::RetryGenerator => self.retry_generator(),
                Instr::RetryList => self.each_member(self.register(0), self.register(1)),
                Instr::RetryBetween => {
                    self.count_from(self.register(0), self.register(1), self.register(2))
                }
                Instr::Solution => return self.solution(),
                Instr::Leave | Instr::Describe(_) => {
                    return self.outcome.take().unwrap_or(Outcome::Failure);
                }
            };
        }
    }

    #[inline(always)]
    pub(super) fn put(&mut self, to: Reg, value: Cell, next: Pc) -> Pc {
        self.set_register(to, value);
        next
    }

    /// A register's term, resolved.
    #[inline(always)]
    pub(super) fn value(&self, register: Reg) -> Cell {
        self.store.resolve(self.register(register))
    }

    #[inline(always)]
    fn resolve_in_place(&mut self, register: Reg) -> Cell {
        let term = self.value(register);
        self.set_register(register, term);
        term
    }

    #[inline(always)]
    fn moves<const N: usize>(&mut self, pairs: [[Reg; 2]; N], next: Pc) -> Pc {
        pairs.into_iter().for_each(|[to, from]| self.set_register(to, self.register(from)));
        next
    }

    #[inline(always)]
    fn loads<const N: usize>(&mut self, pairs: [[u16; 2]; N], next: Pc) -> Pc {
        pairs.into_iter().for_each(|[to, slot]| self.set_register(to, self.slot(slot)));
        next
    }

    #[inline(always)]
    fn saves<const N: usize>(&mut self, pairs: [[u16; 2]; N], next: Pc) -> Pc {
        pairs.into_iter().for_each(|[slot, from]| self.set_slot(slot, self.register(from)));
        next
    }

    #[inline(always)]
    pub(super) fn go_on_if(&mut self, succeeded: bool, next: Pc) -> Pc {
        if succeeded { next } else { self.backtrack() }
    }

    #[inline(always)]
    fn jump(&mut self, target: Offset, pc: Pc) -> Pc {
        if target == 0 { self.backtrack() } else { pc.offset(target) }
    }

    #[inline(always)]
    pub(super) fn branch(&mut self, holds: bool, otherwise: Offset, pc: Pc) -> Pc {
        if holds { pc.next() } else { self.jump(otherwise, pc) }
    }

    #[inline(always)]
    fn switch_list(&mut self, register: Reg, [list, nil, unbound]: &[Offset; 3], pc: Pc) -> Pc {
        let term = self.resolve_in_place(register);
        if term.is(Tag::List) {
            self.jump(*list, pc)
        } else if term == Cell::NIL {
            self.jump(*nil, pc)
        } else if term.is_var() {
            self.jump(*unbound, pc)
        } else {
            self.backtrack()
        }
    }

    #[inline(always)]
    fn switch_order(&mut self, a: Reg, b: Reg, targets: &[Offset; 4], pc: Pc) -> Pc {
        match (self.resolve_in_place(a).as_small(), self.resolve_in_place(b).as_small()) {
            (Some(a), Some(b)) if a < b => self.jump(targets[0], pc),
            (Some(a), Some(b)) if a == b => self.jump(targets[1], pc),
            (Some(_), Some(_)) => self.jump(targets[2], pc),
            _ => self.jump(targets[3], pc),
        }
    }
}
