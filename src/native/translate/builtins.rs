//! The usual cases of the few built-ins that inner loops are made of.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::Translator;
use super::arithmetic::integer_test;
use super::clif::WORD;
use super::state::Term;
use crate::compile::{Comparison, Offset, Reg};
use crate::native::hints::{CONSTANTS, Kinds, VARIABLES, tags};
use crate::term::{Functor, Tag, known};

const INTEGER: u16 = tags(Tag::Int);
const STRUCTURE: u16 = tags(Tag::Struct);

impl Translator<'_, '_> {
    pub(super) fn builtin(&mut self, number: u16, registers: &[Reg]) {
        match (self.program.machine.world.builtin(number).name, registers) {
            ("compare", &[order, a, b]) => {
                self.or_interpret(true, |it| it.compare_to(order, [a, b]))
            }
            ("functor", &[term, name, arity]) => {
                self.or_interpret(true, |it| it.functor(term, [name, arity]))
            }
            _ => self.interpret(),
        }
    }

    fn operand_as(&mut self, register: Reg, operand: usize, wanted: u16) -> Option<Term> {
        let (term, seen) = (self.register(register), self.hints.operands[operand]);
        if !seen.has(wanted) {
            self.stumble();
            return None;
        }
        self.resolve_as(term, seen, wanted)
    }

    fn integers(&mut self, [a, b]: [Reg; 2], first_operand: usize) -> Option<[Value; 2]> {
        let a = self.operand_as(a, first_operand, INTEGER)?;
        Some([a.value, self.operand_as(b, first_operand + 1, INTEGER)?.value])
    }

    pub(super) fn order(&mut self, test: Comparison, registers: [Reg; 2], otherwise: Offset) {
        self.or_interpret(self.has_seen_others(2, INTEGER), |this| {
            if let Some([a, b]) = this.integers(registers, 0) {
                let holds = this.c.compare(integer_test(test), a, b);
                this.test(holds, otherwise);
            }
        });
    }

    fn compare_to(&mut self, order: Reg, registers: [Reg; 2]) {
        let Some([a, b]) = self.integers(registers, 1) else { return };
        let order = self.register(order);
        let [bound, unbound] = self.resolve(order, Kinds::only(VARIABLES));
        self.when(bound, |this, _| this.stumble());
        self.when(unbound, |this, order| {
            let [less, equal, greater] = [known::LESS, known::EQUAL, known::GREATER]
                .map(|it| this.c.constant(it.cell().bits()));
            let is_less = this.c.compare(IntCC::SignedLessThan, a, b);
            let unequal = this.c.ins().select(is_less, less, greater);
            let is_equal = this.c.compare(IntCC::Equal, a, b);
            let result = this.c.ins().select(is_equal, equal, unequal);
            this.bind(order, Term::tagged(result, tags(Tag::Atom)));
        });
        self.send_arrived_to(self.point.1 + 1);
    }

    /// The arity of a structure whose first cell is `head`.
    fn arity(&mut self, head: Value) -> Value {
        let shifted = self.c.shift_right(head, 4);
        self.c.and(shifted, Functor::MAX_ARITY as i64)
    }

    fn functor(&mut self, term: Reg, results: [Reg; 2]) {
        let Some(term) = self.operand_as(term, 0, STRUCTURE | CONSTANTS) else { return };
        let [structure, constant] = self.split(term, STRUCTURE);
        let mut cases = Vec::new();
        self.when(structure, |this, term| {
            let address = this.inside(term, 0);
            let head = this.c.load(address);
            let arity = this.arity(head);
            this.guard(arity);
            let name = this.c.shift_right(head, Functor::NAME_SHIFT.into());
            let parts = [(name, Tag::Atom), (arity, Tag::Int)].map(|(index, tag)| {
                let shifted = this.c.shift_left(index, 4);
                Term::tagged(this.c.add(shifted, tag as i64), tags(tag))
            });
            cases.push((this.suspend(), parts));
        });
        self.when(constant, |this, term| {
            let parts = [term, this.constant(crate::term::Cell::small(0))];
            cases.push((this.suspend(), parts));
        });
        // Unifying may be done again, but not by the slow path, which knows nothing of it.
        self.slow_path = None;
        for (path, parts) in cases {
            self.resume(path);
            self.arrive();
            for (at, (register, part)) in results.into_iter().zip(parts).enumerate() {
                self.then(|this| {
                    let (result, part) = (this.register(register), this.state.learn(part));
                    this.unify(
                        [result, part],
                        [this.hints.operands[1 + at], Kinds::only(CONSTANTS)],
                    );
                });
            }
            self.send_arrived_to(self.point.1 + 1);
        }
    }

    pub(super) fn nth_argument(&mut self, [position, term, to]: [Reg; 3]) {
        let [positions, terms, ..] = self.hints.operands;
        let is_unusual =
            self.hints.has_failed || positions.has(VARIABLES) || terms.has(tags(Tag::List));
        self.or_interpret(is_unusual, |this| {
            let Some(position) = this.operand_as(position, 0, INTEGER) else { return };
            let Some(term) = this.operand_as(term, 1, STRUCTURE) else { return };
            let (base, offset) = this.inside(term, 0);
            let head = this.c.load((base, offset));
            let (arity, index) = (this.arity(head), this.c.shift_right(position.value, 4));
            let skipped = this.c.add(index, -1);
            this.require(IntCC::UnsignedLessThan, skipped, arity);
            let distance = this.c.shift_left(index, WORD.ilog2().into());
            let cell = this.c.ins().iadd(base, distance);
            let argument = this.c.load((cell, offset));
            this.set_register(to, Term::unknown(argument));
            this.jump(1);
        });
    }

    /// A term that already names its module is left as it is.
    pub(super) fn qualify(&mut self, register: Reg) {
        self.or_interpret(true, |this| {
            let qualified = known::QUALIFIED.cell().bits() as i64;
            let Some(term) = this.operand_as(register, 0, STRUCTURE) else { return };
            let [head, inner] = [0, 2].map(|it| this.inside(term, it));
            let head = this.c.load(head);
            this.require_with(IntCC::Equal, head, qualified);
            let inner = Term::unknown(this.c.load(inner));
            let Some(inner) = this.expect_bound(inner) else { return };
            this.set_register(register, term);
            let [structure, other] = this.split(inner, STRUCTURE);
            this.when(structure, |this, inner| {
                let head = this.inside(inner, 0);
                let head = this.c.load(head);
                this.require_with(IntCC::NotEqual, head, qualified);
                this.jump(1);
            });
            this.when(other, |this, _| this.jump(1));
        });
    }
}
