//! The arithmetic instructions: small integers in line, then floats, then `arith`.

use super::step::Step::{self, Slow};
use super::step::{branch, target};
use crate::arith::{self, Binary, Unary};
use crate::compile::{Comparison, Offset, Pc, Reg};
use crate::machine::Machine;
use crate::term::{Cell, Number, Result, Store, Tag, Terms};

/// The easy cases of a function. `None` and results that are not finite are left to `arith`.
pub(super) trait Operation {
    const NAME: &'static str;

    fn integers(a: i64, b: i64) -> Option<i64>;

    fn floats(_a: f64, _b: f64) -> f64 {
        f64::NAN
    }

    /// The function on larger integers, where it has no errors and needs no look at the limits.
    const UNBOUNDED: fn(&mut Store, Cell, Cell) -> Option<Cell> = |_, _, _| None;
}

macro_rules! operation {
    ($type:ident, $name:literal, |$a:ident, $b:ident| $integers:expr $(, $floats:expr $(, $unbounded:expr)?)?) => {
        pub(super) struct $type;

        impl Operation for $type {
            const NAME: &'static str = $name;

            #[inline(always)]
            fn integers($a: i64, $b: i64) -> Option<i64> {
                $integers
            }

            $(#[inline(always)]
            fn floats($a: f64, $b: f64) -> f64 {
                $floats
            }

            $(const UNBOUNDED: fn(&mut Store, Cell, Cell) -> Option<Cell> = $unbounded;)?)?
        }
    };
}

// Small integers have 60 bits, so sums and quotients cannot overflow.
operation!(Add, "+", |a, b| Some(a + b), a + b, Store::integer_sum);
operation!(Subtract, "-", |a, b| Some(a - b), a - b, Store::integer_difference);
operation!(Multiply, "*", |a, b| a.checked_mul(b), a * b, Store::integer_product);
operation!(Divide, "/", |_a, _b| None, _a / _b);
operation!(Quotient, "//", |a, b| a.checked_div(b));
operation!(Modulo, "mod", |a, b| (b > 0).then(|| a.rem_euclid(b)));
operation!(ShiftLeft, "<<", |a, b| (0..60).contains(&b).then(|| a.checked_mul(1 << b))?);
operation!(ShiftRight, ">>", |a, b| (0..64).contains(&b).then(|| a >> b));
operation!(BitAnd, "/\\", |a, b| Some(a & b));
operation!(BitOr, "\\/", |a, b| Some(a | b));

impl Machine {
    #[inline(always)]
    pub(super) fn binary<O: Operation>(&mut self, &[to, a, b]: &[Reg; 3], pc: Pc) -> Step {
        let (a, b) = (self.value(a), self.value(b));
        if a.is(Tag::Int) && b.is(Tag::Int) {
            return self.on_integers::<O>(to, a, b.int_value(), pc);
        }
        self.on_floats::<O>(to, a, b, pc)
    }

    #[inline(always)]
    pub(super) fn with_constant<O: Operation>(
        &mut self,
        &[to, a]: &[Reg; 2],
        b: i64,
        pc: Pc,
    ) -> Step {
        let a = self.value(a);
        if a.is(Tag::Int) {
            self.on_integers::<O>(to, a, b, pc)
        } else {
            self.on_floats::<O>(to, a, Cell::small(b), pc)
        }
    }

    #[inline(always)]
    fn on_integers<O: Operation>(&mut self, to: Reg, a: Cell, b: i64, pc: Pc) -> Step {
        match O::integers(a.int_value(), b).and_then(Cell::try_small) {
            Some(result) => self.put(to, result, pc.next()),
            None => Slow(self.on_any::<O>(to, a, Cell::small(b), pc)),
        }
    }

    #[inline(always)]
    fn on_floats<O: Operation>(&mut self, to: Reg, a: Cell, b: Cell, pc: Pc) -> Step {
        match self.floats(a, b).map(|(a, b)| O::floats(a, b)).filter(|it| it.is_finite()) {
            Some(result) => self.put_float(to, result, pc),
            None => Slow(self.on_any::<O>(to, a, b, pc)),
        }
    }

    #[inline(never)]
    fn on_any<O: Operation>(&mut self, to: Reg, a: Cell, b: Cell, pc: Pc) -> Pc {
        if let Some(result) = O::UNBOUNDED(&mut self.store, a, b) {
            self.set_register(to, result);
            self.poll_if_heap_is_due();
            return pc.next();
        }
        let function = arith::binary(O::NAME).expect("an instruction's function is evaluable");
        self.apply_binary(to, a, b, function, pc)
    }

    /// Two floats, or a float and a small integer.
    #[inline(always)]
    fn floats(&self, a: Cell, b: Cell) -> Option<(f64, f64)> {
        let float = |it: Cell| f64::from_bits(self.terms().cell(it.index() + 1).bits());
        match (a.is(Tag::Float), b.is(Tag::Float)) {
            (true, true) => Some((float(a), float(b))),
            (true, false) => Some((float(a), b.as_small()? as f64)),
            (false, true) => Some((a.as_small()? as f64, float(b))),
            (false, false) => None,
        }
    }

    #[inline(always)]
    pub(super) fn evaluate(&mut self, to: Reg, from: Reg, pc: Pc) -> Step {
        let term = self.value(from);
        if term.is_number() {
            return self.put(to, term, pc.next());
        }
        Slow(self.apply_unary(to, from, |_, value| Ok(value), pc))
    }

    #[inline(never)]
    pub(super) fn apply_unary(&mut self, to: Reg, from: Reg, function: Unary, pc: Pc) -> Pc {
        let result = self.operand(self.register(from)).and_then(|it| function(&mut self.store, it));
        self.deliver(to, result, pc)
    }

    #[inline(never)]
    pub(super) fn apply_binary(
        &mut self,
        to: Reg,
        a: Cell,
        b: Cell,
        function: Binary,
        pc: Pc,
    ) -> Pc {
        let result = self.operands(a, b).and_then(|(a, b)| function(&mut self.store, a, b));
        self.deliver(to, result, pc)
    }

    #[inline(always)]
    fn operand(&mut self, term: Cell) -> Result<Number> {
        let term = self.terms().resolve(term);
        match self.store.number(term) {
            Some(number) => Ok(number),
            None => arith::evaluate(&mut self.store, term),
        }
    }

    #[inline(always)]
    fn operands(&mut self, a: Cell, b: Cell) -> Result<(Number, Number)> {
        Ok((self.operand(a)?, self.operand(b)?))
    }

    #[inline(always)]
    fn deliver(&mut self, to: Reg, result: Result<Number>, pc: Pc) -> Pc {
        match result {
            Ok(number) => {
                let result = self.store.new_number(number);
                self.set_register(to, result);
                pc.next()
            }
            Err(error) => self.raise_at(error, "is", 2, pc),
        }
    }

    /// Compares the values of resolved terms.
    #[inline(always)]
    pub(super) fn compare_values(
        &mut self,
        test: Comparison,
        a: Cell,
        b: Cell,
        otherwise: Offset,
        pc: Pc,
    ) -> Step {
        if a.is(Tag::Int) && b.is(Tag::Int) {
            return branch(
                test.accepts(Some((a.bits() as i64).cmp(&(b.bits() as i64)))),
                otherwise,
                pc,
            );
        }
        match self.floats(a, b) {
            Some((a, b)) => branch(test.accepts(a.partial_cmp(&b)), otherwise, pc),
            None => Slow(self.compare_any(test, a, b, otherwise, pc)),
        }
    }

    #[inline(never)]
    fn compare_any(&mut self, test: Comparison, a: Cell, b: Cell, otherwise: Offset, pc: Pc) -> Pc {
        match self.operands(a, b).map(|(a, b)| test.accepts(arith::compare(&a, &b))) {
            Ok(true) => pc.next(),
            Ok(false) if otherwise == 0 => self.backtrack(),
            Ok(false) => target(pc, otherwise),
            Err(error) => self.raise_at(error, test.arithmetic_name(), 2, pc),
        }
    }
}
