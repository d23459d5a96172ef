//! The instructions that match and build compound terms.

use super::Machine;
use super::code::Pc;
use crate::compile::Reg;
use crate::term::{Cell, Functor, Tag, Terms};

/// An argument that is a variable's first occurrence.
pub(super) const VAR: bool = true;
/// An argument whose value is in a register.
pub(super) const VAL: bool = false;

/// The next argument of the compound being matched, or being built.
#[derive(Clone, Copy, Default)]
pub(super) struct Cursor {
    at: usize,
    writing: bool,
}

impl Machine {
    #[inline(always)]
    pub(super) fn match_constant(&mut self, term: Cell, constant: Cell) -> bool {
        let term = self.store.resolve(term);
        if term.is_var() {
            self.store.bind(term, constant);
            return true;
        }
        term == constant
    }

    /// Starts a structure, or without a functor a list cell. The caller writes every argument.
    #[inline(always)]
    pub(super) fn open_compound(&mut self, functor: Option<Functor>, cursor: &mut Cursor) -> Cell {
        let Some(functor) = functor else {
            *cursor = Cursor { at: self.store.claim_cells(2), writing: true };
            return Cell::new(Tag::List, cursor.at);
        };
        let at = self.store.claim_cells(1 + functor.arity());
        self.store.set(at, functor.cell());
        *cursor = Cursor { at: at + 1, writing: true };
        Cell::new(Tag::Struct, at)
    }

    #[inline(always)]
    fn match_compound(
        &mut self,
        register: Reg,
        functor: Option<Functor>,
        cursor: &mut Cursor,
    ) -> bool {
        let term = self.value(register);
        let at = term.index();
        match functor {
            None if term.is(Tag::List) => *cursor = Cursor { at, writing: false },
            Some(functor) if term.is(Tag::Struct) => {
                *cursor = Cursor { at: at + 1, writing: false };
                return self.store.at(at) == functor.cell();
            }
            _ if term.is_var() => {
                let compound = self.open_compound(functor, cursor);
                self.store.bind(term, compound);
            }
            _ => return false,
        }
        true
    }

    #[inline(always)]
    fn argument<const KIND: bool>(&mut self, register: Reg, cursor: &mut Cursor) -> bool {
        let at = cursor.at;
        cursor.at += 1;
        match (KIND, cursor.writing) {
            (VAR, false) => self.set_register(register, self.store.at(at)),
            (VAR, true) => {
                self.store.set(at, Cell::new(Tag::Ref, at));
                self.set_register(register, Cell::new(Tag::Ref, at));
            }
            (VAL, false) => return self.store.unify(self.store.at(at), self.register(register)),
            (VAL, true) => self.store.set(at, self.register(register)),
        }
        true
    }

    #[inline(always)]
    pub(super) fn get_compound(
        &mut self,
        register: Reg,
        functor: Option<Functor>,
        cursor: &mut Cursor,
        next: Pc,
    ) -> Pc {
        let matched = self.match_compound(register, functor, cursor);
        self.go_on_if(matched, next)
    }

    #[inline(always)]
    pub(super) fn get_list<const A: bool, const B: bool>(
        &mut self,
        [list, head, tail]: [Reg; 3],
        next: Pc,
    ) -> Pc {
        let cursor = &mut Cursor::default();
        if !self.match_compound(list, None, cursor) {
            return self.backtrack();
        }
        self.two_arguments::<A, B>([head, tail], cursor, next)
    }

    #[inline(always)]
    pub(super) fn get_struct<const A: bool, const B: bool>(
        &mut self,
        [structure, first, second]: [Reg; 3],
        functor: Functor,
        cursor: &mut Cursor,
        next: Pc,
    ) -> Pc {
        if !self.match_compound(structure, Some(functor), cursor) {
            return self.backtrack();
        }
        self.two_arguments::<A, B>([first, second], cursor, next)
    }

    #[inline(always)]
    pub(super) fn one_argument<const KIND: bool>(
        &mut self,
        register: Reg,
        cursor: &mut Cursor,
        next: Pc,
    ) -> Pc {
        let matched = self.argument::<KIND>(register, cursor);
        self.go_on_if(matched, next)
    }

    #[inline(always)]
    pub(super) fn two_arguments<const A: bool, const B: bool>(
        &mut self,
        [a, b]: [Reg; 2],
        cursor: &mut Cursor,
        next: Pc,
    ) -> Pc {
        let matched = self.argument::<A>(a, cursor) && self.argument::<B>(b, cursor);
        self.go_on_if(matched, next)
    }

    #[inline(always)]
    pub(super) fn constant_argument(
        &mut self,
        constant: Cell,
        cursor: &mut Cursor,
        next: Pc,
    ) -> Pc {
        let at = cursor.at;
        cursor.at += 1;
        if cursor.writing {
            self.store.set(at, constant);
            return next;
        }
        let matched = self.match_constant(self.store.at(at), constant);
        self.go_on_if(matched, next)
    }
}
