//! Arithmetic on small integers and finite floats.
//!
//! Integers are worked on with their tags: `n` is `16n + 8`, so leaving 64 bits is leaving 60.

use std::cmp::Ordering;
use std::ptr::fn_addr_eq;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::F64;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::Translator;
use super::state::Term;
use crate::arith;
use crate::compile::{Comparison, Offset, Reg};
use crate::native::hints::{BOUND, Tags, VARIABLES, tags};
use crate::term::{Cell, Tag};

const INTEGER: Tags = tags(Tag::Int);
const FLOAT: Tags = tags(Tag::Float);
const TAG: i64 = Tag::Int as i64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    Modulo,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Min,
    Max,
    Same,
    Negate,
    Abs,
    Float,
    Sqrt,
}

impl Function {
    pub(super) fn of_unary(function: arith::Unary) -> Option<Function> {
        let known =
            [("-", Self::Negate), ("abs", Self::Abs), ("float", Self::Float), ("sqrt", Self::Sqrt)];
        let is_it = |name| arith::unary(name).is_some_and(|it| fn_addr_eq(it, function));
        known.into_iter().find(|it| is_it(it.0)).map(|it| it.1)
    }

    pub(super) fn of_binary(function: arith::Binary) -> Option<Function> {
        let known =
            [("min", Self::Min), ("max", Self::Max), ("xor", Self::Xor), ("rem", Self::Remainder)];
        let is_it = |name| arith::binary(name).is_some_and(|it| fn_addr_eq(it, function));
        known.into_iter().find(|it| is_it(it.0)).map(|it| it.1)
    }

    fn takes_floats(self) -> bool {
        use Function::*;
        matches!(self, Add | Subtract | Multiply | Divide | Same | Negate | Abs | Float | Sqrt)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Register(Reg),
    Integer(i64),
}

pub(super) fn integer_test(test: Comparison) -> IntCC {
    match [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|it| test.accepts(Some(it))) {
        [true, false, false] => IntCC::SignedLessThan,
        [true, true, false] => IntCC::SignedLessThanOrEqual,
        [false, true, false] => IntCC::Equal,
        [false, true, true] => IntCC::SignedGreaterThanOrEqual,
        [false, false, true] => IntCC::SignedGreaterThan,
        _ => IntCC::NotEqual,
    }
}

fn float_test(test: Comparison) -> FloatCC {
    match integer_test(test) {
        IntCC::SignedLessThan => FloatCC::LessThan,
        IntCC::SignedLessThanOrEqual => FloatCC::LessThanOrEqual,
        IntCC::Equal => FloatCC::Equal,
        IntCC::SignedGreaterThanOrEqual => FloatCC::GreaterThanOrEqual,
        IntCC::SignedGreaterThan => FloatCC::GreaterThan,
        _ => FloatCC::NotEqual,
    }
}

impl Translator<'_, '_> {
    /// Whether an operand has been seen to have none of these tags.
    pub(super) fn has_seen_others(&self, operands: usize, usual: Tags) -> bool {
        let others = (BOUND | VARIABLES) & !usual;
        self.hints.operands[..operands].iter().any(|it| it.has(others))
    }

    /// Runs `then` for each mixture of integers and floats that has been seen.
    fn each_mixture(
        &mut self,
        operands: &[Operand],
        usual: Tags,
        known: &[Term],
        then: &dyn Fn(&mut Self, &[Term]),
    ) {
        let Some(&operand) = operands.get(known.len()) else { return then(self, known) };
        let go_on = |this: &mut Self, term: Term| {
            this.each_mixture(operands, usual, &[known, &[term]].concat(), then);
        };
        let register = match operand {
            Operand::Register(register) => register,
            Operand::Integer(value) => {
                let cell = Cell::small(value);
                let term = Term::constant(self.c.operand(cell.bits() as i64), cell);
                return go_on(self, term);
            }
        };
        let (term, seen) = (self.register(register), self.hints.operands[known.len()]);
        let wanted = [INTEGER, FLOAT].into_iter().filter(|&it| seen.has(it & usual)).sum();
        if let Some(term) = self.resolve_as(term, seen, wanted) {
            self.split(term, INTEGER).into_iter().for_each(|case| self.when(case, go_on));
        }
    }

    fn float_of(&mut self, term: Term) -> Value {
        if let Some(constant) = term.constant {
            return self.c.ins().f64const(constant.int_value() as f64);
        } else if term.is_within(INTEGER) {
            let integer = self.c.shift_right_signed(term.value, 4);
            return self.c.ins().fcvt_from_sint(F64, integer);
        }
        self.state.term(term.value).float.unwrap_or_else(|| {
            let address = self.inside(term, 1);
            let float = self.c.load_float(address);
            self.state.learn(Term { float: Some(float), ..self.state.term(term.value) });
            float
        })
    }

    pub(super) fn put_float(&mut self, to: Reg, float: Value) {
        let start = self.claim(2);
        let (header, payload) = (self.new_address(start), self.new_address(start + 1));
        self.c.store_bits(header, Cell::new(Tag::Blob, 1).bits());
        self.c.store(payload, float);
        let term = Term { float: Some(float), ..self.new_pointer(Tag::Float, start) };
        self.state.learn(term);
        self.set_register(to, term);
    }

    pub(super) fn compare(&mut self, test: Comparison, operands: [Operand; 2], otherwise: Offset) {
        let is_mixed = self.has_seen_others(2, INTEGER | FLOAT) && !self.hints.is_guess;
        self.or_interpret(is_mixed, |this| {
            this.each_mixture(&operands, INTEGER | FLOAT, &[], &|this, terms| {
                let holds = if terms.iter().all(|it| it.is_within(INTEGER)) {
                    this.c.compare(integer_test(test), terms[0].value, terms[1].value)
                } else {
                    let (a, b) = (this.float_of(terms[0]), this.float_of(terms[1]));
                    this.c.ins().fcmp(float_test(test), a, b)
                };
                this.test(holds, otherwise);
            });
        });
    }

    pub(super) fn calculate(&mut self, function: Option<Function>, to: Reg, operands: &[Operand]) {
        let Some(function) = function else { return self.interpret() };
        let usual = if function.takes_floats() { INTEGER | FLOAT } else { INTEGER };
        let has_others = self.has_seen_others(operands.len(), usual) || self.hints.was_unusual;
        self.or_interpret(
            has_others && !self.hints.is_guess || function == Function::Divide,
            |this| {
                this.each_mixture(operands, usual, &[], &|this, terms| {
                    let (a, b) = (terms[0], terms[terms.len() - 1]);
                    let is_whole = a.is_within(INTEGER) && b.is_within(INTEGER);
                    if function == Function::Same {
                        this.set_register(to, a);
                    } else if is_whole && function == Function::Divide {
                        return this.stumble();
                    } else if is_whole && !matches!(function, Function::Float | Function::Sqrt) {
                        let result = Term::tagged(this.on_integers(function, a.value, b), INTEGER);
                        this.state.learn(result);
                        this.set_register(to, result);
                    } else {
                        let (a, b) = (this.float_of(a), this.float_of(b));
                        let result = this.on_floats(function, a, b);
                        this.put_float(to, result);
                    }
                    this.jump(1);
                });
            },
        );
    }

    fn on_floats(&mut self, function: Function, a: Value, b: Value) -> Value {
        let result = match function {
            Function::Add => self.c.ins().fadd(a, b),
            Function::Subtract => self.c.ins().fsub(a, b),
            Function::Multiply => self.c.ins().fmul(a, b),
            Function::Divide => self.c.ins().fdiv(a, b),
            Function::Negate => self.c.ins().fneg(a),
            Function::Abs => self.c.ins().fabs(a),
            Function::Sqrt => self.c.ins().sqrt(a),
            _ => a,
        };
        // Only a finite number less itself is a number.
        let difference = self.c.ins().fsub(result, result);
        let is_finite = self.c.ins().fcmp(FloatCC::Ordered, difference, difference);
        self.guard(is_finite);
        result
    }

    fn unless_overflowing(&mut self, (result, overflows): (Value, Value)) -> Value {
        self.either(overflows, Self::stumble, |_| {});
        result
    }

    fn tagged(&mut self, integer: Value) -> Value {
        let shifted = self.c.shift_left(integer, 4);
        self.c.add(shifted, TAG)
    }

    fn on_integers(&mut self, function: Function, a: Value, b: Term) -> Value {
        let constant = b.constant.map(Cell::int_value);
        let b = b.value;
        match (function, constant) {
            (Function::Add | Function::Subtract, Some(more)) if more != Cell::MIN_INT => {
                let more = if function == Function::Add { more } else { -more };
                let sum = self.c.add(a, more << 4);
                let test =
                    if more < 0 { IntCC::SignedLessThan } else { IntCC::SignedGreaterThanOrEqual };
                self.require(test, sum, a);
                sum
            }
            (Function::Add | Function::Subtract, _) => {
                let b = self.c.add(b, -TAG);
                let outcome = match function {
                    Function::Add => self.c.ins().sadd_overflow(a, b),
                    _ => self.c.ins().ssub_overflow(a, b),
                };
                self.unless_overflowing(outcome)
            }
            (Function::Multiply, _) => {
                let a = self.c.add(a, -TAG);
                let b = match constant {
                    Some(factor) => self.c.operand(factor),
                    None => self.c.shift_right_signed(b, 4),
                };
                let outcome = self.c.ins().smul_overflow(a, b);
                let product = self.unless_overflowing(outcome);
                self.c.add(product, TAG)
            }
            (Function::Modulo, Some(divisor @ 1..)) if divisor.count_ones() == 1 => {
                self.c.and(a, (divisor << 4) - 1)
            }
            (Function::Quotient | Function::Modulo | Function::Remainder, _) => {
                self.divide(function, a, b, constant.filter(|&it| it > 0))
            }
            (Function::ShiftLeft | Function::ShiftRight, _) => {
                let places = match constant {
                    Some(places @ 0..60) => self.c.operand(places),
                    _ => {
                        let places = self.c.shift_right_signed(b, 4);
                        self.require_with(IntCC::UnsignedLessThan, places, 60);
                        places
                    }
                };
                if function == Function::ShiftRight {
                    let shifted = self.c.ins().sshr(a, places);
                    let whole = self.c.and(shifted, -16);
                    return self.c.add(whole, TAG);
                }
                let a = self.c.add(a, -TAG);
                let shifted = self.c.ins().ishl(a, places);
                let back = self.c.ins().sshr(shifted, places);
                self.require(IntCC::Equal, back, a);
                self.c.add(shifted, TAG)
            }
            (Function::And, _) => self.c.ins().band(a, b),
            (Function::Or, _) => self.c.ins().bor(a, b),
            (Function::Xor, _) => {
                let bits = self.c.ins().bxor(a, b);
                self.c.or(bits, TAG)
            }
            (Function::Min, _) => self.c.ins().smin(a, b),
            (Function::Max, _) => self.c.ins().smax(a, b),
            (Function::Negate | Function::Abs, _) => {
                let twice_the_tag = self.c.operand(2 * TAG);
                let outcome = self.c.ins().ssub_overflow(twice_the_tag, a);
                let negated = self.unless_overflowing(outcome);
                if function == Function::Abs { self.c.ins().smax(a, negated) } else { negated }
            }
            (Function::Divide | Function::Same | Function::Float | Function::Sqrt, _) => {
                unreachable!("these are not done on integers")
            }
        }
    }

    /// Only a positive divisor gets code.
    fn divide(&mut self, function: Function, a: Value, b: Value, constant: Option<i64>) -> Value {
        let dividend = self.c.shift_right_signed(a, 4);
        let (divisor, quotient) = match constant {
            // Granlund and Montgomery, "Division by Invariant Integers using Multiplication".
            Some(divisor) => {
                let shift = (divisor as u64).next_power_of_two().ilog2();
                let inverse =
                    self.c.operand(((1 << (60 + shift)) / i128::from(divisor) + 1) as i64);
                let scaled = self.c.add(a, -TAG);
                let high = self.c.ins().smulhi(scaled, inverse);
                let (floor, sign) =
                    (self.c.shift_right_signed(high, shift.into()), self.c.shift_right(a, 63));
                (self.c.operand(divisor), self.c.ins().iadd(floor, sign))
            }
            None => {
                let divisor = self.c.shift_right_signed(b, 4);
                self.require_with(IntCC::SignedGreaterThan, divisor, 0);
                (divisor, self.c.ins().sdiv(dividend, divisor))
            }
        };
        if function == Function::Quotient {
            return self.tagged(quotient);
        }
        let product = self.c.ins().imul(quotient, divisor);
        let mut rest = self.c.ins().isub(dividend, product);
        if function == Function::Modulo {
            let sign = self.c.shift_right_signed(rest, 63);
            let correction = self.c.ins().band(sign, divisor);
            rest = self.c.ins().iadd(rest, correction);
        }
        self.tagged(rest)
    }
}
