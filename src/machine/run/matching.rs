//! The instructions that unify, and that match and build compound terms.
//!
//! Each does the common cases itself and leaves the rest to `Step::Unify`. One that finds the heap
//! full has it grown, before changing anything, and runs again.

use super::step::Step::{self, Fail, Go, Slow};
use crate::compile::{Pc, Reg};
use crate::machine::Machine;
use crate::term::{Cell, Functor, Tag, Terms};

/// An argument that is a variable's first occurrence.
pub(super) const VAR: bool = true;
/// An argument whose value is in a register.
pub(super) const VAL: bool = false;

/// The next argument of the compound being matched, or being built.
#[derive(Clone, Copy, Default)]
pub(in crate::machine) struct Cursor {
    at: usize,
    writing: bool,
}

impl Cursor {
    pub(in crate::machine) fn reading_at(self) -> Option<usize> {
        (!self.writing).then_some(self.at)
    }
}

/// The cells of a structure, or without a functor of a list cell.
#[inline(always)]
fn size(functor: Option<Functor>) -> usize {
    functor.map_or(2, |it| 1 + it.arity())
}

impl Machine {
    #[cold]
    #[inline(never)]
    pub(super) fn grow_heap(&mut self, cells: usize, pc: Pc) -> Pc {
        self.store.grow(cells);
        pc
    }

    #[inline(always)]
    pub(super) fn put_variable(&mut self, to: Reg, slot: Option<u16>, pc: Pc) -> Step {
        let Some(at) = self.try_claim(1) else { return Slow(self.grow_heap(1, pc)) };
        let variable = Cell::new(Tag::Ref, at);
        self.set_heap(at, variable);
        if let Some(slot) = slot {
            self.set_slot(slot, variable);
        }
        self.put(to, variable, pc.next())
    }

    #[inline(always)]
    pub(super) fn put_float(&mut self, to: Reg, value: f64, pc: Pc) -> Step {
        let Some(at) = self.try_claim(2) else { return Slow(self.grow_heap(2, pc)) };
        self.set_heap(at, Cell::new(Tag::Blob, 1));
        self.set_heap(at + 1, Cell::from_bits(value.to_bits()));
        self.put(to, Cell::new(Tag::Float, at), pc.next())
    }

    #[inline(always)]
    fn bind_step(&mut self, variable: Cell, value: Cell, next: Pc) -> Step {
        if self.try_bind(variable, value) { Go(next) } else { Step::Unify(variable, value, next) }
    }

    #[inline(always)]
    pub(super) fn unify_step(&mut self, a: Cell, b: Cell, next: Pc) -> Step {
        let (a, b) = (self.terms().resolve(a), self.terms().resolve(b));
        if a == b {
            Go(next)
        } else if a.is_var() && !(b.is_var() && b.index() > a.index()) {
            self.bind_step(a, b, next)
        } else if b.is_var() {
            self.bind_step(b, a, next)
        } else if a.is_pointer() && b.is_pointer() {
            Step::Unify(a, b, next)
        } else {
            Fail
        }
    }

    #[inline(always)]
    pub(super) fn constant_step(&mut self, term: Cell, constant: Cell, next: Pc) -> Step {
        let term = self.terms().resolve(term);
        if term == constant {
            Go(next)
        } else if term.is_var() {
            self.bind_step(term, constant, next)
        } else {
            Fail
        }
    }

    /// Starts a compound, and says where its arguments go. The caller must see that they are written.
    #[inline(always)]
    fn try_open(&mut self, functor: Option<Functor>) -> Option<(Cell, usize)> {
        let at = self.try_claim(size(functor))?;
        let Some(functor) = functor else { return Some((Cell::new(Tag::List, at), at)) };
        self.set_heap(at, functor.cell());
        Some((Cell::new(Tag::Struct, at), at + 1))
    }

    /// Where the arguments of a resolved term are, if it is the compound wanted.
    #[inline(always)]
    fn arguments_of(&self, term: Cell, functor: Option<Functor>) -> Option<usize> {
        let at = term.index();
        match functor {
            None => term.is(Tag::List).then_some(at),
            Some(functor) => (term.is(Tag::Struct) && self.terms().cell(at) == functor.cell())
                .then_some(at.wrapping_add(1)),
        }
    }

    #[inline(always)]
    pub(super) fn put_compound(&mut self, to: Reg, functor: Option<Functor>, pc: Pc) -> Step {
        let Some((compound, at)) = self.try_open(functor) else {
            return Slow(self.grow_heap(size(functor), pc));
        };
        self.task.cursor = Cursor { at, writing: true };
        self.put(to, compound, pc.next())
    }

    #[inline(always)]
    pub(super) fn put_with_two(
        &mut self,
        &[to, a, b]: &[Reg; 3],
        functor: Option<Functor>,
        pc: Pc,
    ) -> Step {
        let Some((compound, at)) = self.try_open(functor) else {
            return Slow(self.grow_heap(size(functor), pc));
        };
        self.write_two::<VAL, VAL>(at, a, b, functor.is_some());
        self.put(to, compound, pc.next())
    }

    #[inline(always)]
    pub(super) fn get_compound(&mut self, register: Reg, functor: Option<Functor>, pc: Pc) -> Step {
        let term = self.value(register);
        if let Some(at) = self.arguments_of(term, functor) {
            self.task.cursor = Cursor { at, writing: false };
            return Go(pc.next());
        } else if !term.is_var() {
            return Fail;
        }
        let Some((compound, at)) = self.try_open(functor) else {
            return Slow(self.grow_heap(size(functor), pc));
        };
        self.task.cursor = Cursor { at, writing: true };
        self.bind_step(term, compound, pc.next())
    }

    /// `get_compound` and the first two arguments.
    #[inline(always)]
    pub(super) fn get_with_two<const A: bool, const B: bool>(
        &mut self,
        registers: &[Reg; 3],
        functor: Option<Functor>,
        pc: Pc,
    ) -> Step {
        let term = self.value(registers[0]);
        if let Some(at) = self.arguments_of(term, functor) {
            return self.read_two::<A, B>(
                at,
                registers[1],
                registers[2],
                functor.is_some(),
                pc.next(),
            );
        } else if !term.is_var() {
            return Fail;
        }
        let Some((compound, at)) = self.try_open(functor) else {
            return Slow(self.grow_heap(size(functor), pc));
        };
        self.write_two::<A, B>(at, registers[1], registers[2], functor.is_some());
        self.bind_step(term, compound, pc.next())
    }

    #[inline(always)]
    fn write<const KIND: bool>(&mut self, at: usize, register: Reg) {
        if KIND == VAR {
            self.set_heap(at, Cell::new(Tag::Ref, at));
            self.set_register(register, Cell::new(Tag::Ref, at));
        } else {
            self.set_heap(at, self.register(register));
        }
    }

    #[inline(always)]
    fn write_two<const A: bool, const B: bool>(
        &mut self,
        at: usize,
        a: Reg,
        b: Reg,
        more_follow: bool,
    ) {
        if more_follow {
            self.task.cursor = Cursor { at: at + 2, writing: true };
        }
        self.write::<A>(at, a);
        self.write::<B>(at + 1, b);
    }

    #[inline(always)]
    fn read_two<const A: bool, const B: bool>(
        &mut self,
        at: usize,
        a: Reg,
        b: Reg,
        more_follow: bool,
        next: Pc,
    ) -> Step {
        if more_follow {
            self.task.cursor = Cursor { at: at + 2, writing: false };
        }
        let (first, second) = (self.terms().cell(at), self.terms().cell(at + 1));
        match (A, B) {
            (VAR, VAR) => {
                self.set_register(a, first);
                self.put(b, second, next)
            }
            (VAR, VAL) => {
                self.set_register(a, first);
                self.unify_step(second, self.register(b), next)
            }
            (VAL, VAR) => {
                self.set_register(b, second);
                self.unify_step(first, self.register(a), next)
            }
            (VAL, VAL) => match self.unify_step(first, self.register(a), next) {
                Step::Unify(..) => Slow(self.unify_two(at, a, b, next)),
                Go(_) => self.unify_step(second, self.register(b), next),
                other => other,
            },
        }
    }

    #[inline(never)]
    fn unify_two(&mut self, at: usize, a: Reg, b: Reg, next: Pc) -> Pc {
        let unified = self.store.unify(self.terms().cell(at), self.register(a))
            && self.store.unify(self.terms().cell(at + 1), self.register(b));
        if unified { next } else { self.backtrack() }
    }

    #[inline(always)]
    fn advance(&mut self) -> Cursor {
        let cursor = self.task.cursor;
        self.task.cursor.at += 1;
        cursor
    }

    #[inline(always)]
    pub(super) fn one_argument<const KIND: bool>(&mut self, register: Reg, next: Pc) -> Step {
        let Cursor { at, writing } = self.advance();
        if writing {
            self.write::<KIND>(at, register);
            Go(next)
        } else if KIND == VAR {
            self.put(register, self.terms().cell(at), next)
        } else {
            self.unify_step(self.terms().cell(at), self.register(register), next)
        }
    }

    #[inline(always)]
    pub(super) fn two_arguments<const A: bool, const B: bool>(
        &mut self,
        a: Reg,
        b: Reg,
        next: Pc,
    ) -> Step {
        let Cursor { at, writing } = self.task.cursor;
        if !writing {
            return self.read_two::<A, B>(at, a, b, true, next);
        }
        self.write_two::<A, B>(at, a, b, true);
        Go(next)
    }

    #[inline(always)]
    pub(super) fn constant_argument(&mut self, constant: Cell, next: Pc) -> Step {
        let Cursor { at, writing } = self.advance();
        if !writing {
            return self.constant_step(self.terms().cell(at), constant, next);
        }
        self.set_heap(at, constant);
        Go(next)
    }

    /// `arg/3` into a new variable. The built-in sees to all but the plain case.
    #[inline(always)]
    pub(super) fn nth_argument(&mut self, registers: &[Reg; 3], builtin: u16, pc: Pc) -> Step {
        let (position, term) = (self.value(registers[0]), self.value(registers[1]));
        let (args, skipped) = (self.terms().arg_range(term), (position.int_value() - 1) as u64);
        if position.is(Tag::Int) && skipped < (args.end - args.start) as u64 {
            let argument = self.terms().cell(args.start + skipped as usize);
            return self.put(registers[2], argument, pc.next());
        }
        Slow(self.any_argument(registers, builtin, pc))
    }

    #[inline(never)]
    fn any_argument(&mut self, registers: &[Reg; 3], builtin: u16, pc: Pc) -> Pc {
        let result = self.store.new_var();
        self.set_register(registers[2], result);
        self.call_inline(builtin, registers, pc)
    }
}
