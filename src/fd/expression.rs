//! Arithmetic expressions, turned into linear sums. Each part that is not linear becomes a
//! variable of its own, tied to its operands by a propagator.

use super::int::{Int, MINUS_ONE, ONE, ZERO};
use super::linear::{FALSE, Relation, Sum, TRUE};
use super::nonlinear::Function;
use super::solver::{Solver, Step, Term, require};
use crate::term::{Cell, Store, Tag, Terms, known};

enum Task {
    /// Add the term to the innermost open sum, or subtract it.
    Add { term: Cell, negated: bool },
    /// Open a sum for an operand.
    Open,
    /// Close the operands' sums, then add the function's value, or subtract it.
    Apply { function: Function, negated: bool },
}

/// An expression this large is checked for cycles.
const SUSPICIOUS_SIZE: usize = 1 << 12;

/// Truth values that must all be 1 for an expression to have a value. With `None`, it must.
pub(super) type Conditions<'c> = Option<&'c mut Vec<Cell>>;

/// The value of a small expression over known small integers. It allocates nothing.
pub(super) fn small_value(store: &Store, term: Cell, depth: u32) -> Option<i64> {
    let term = store.resolve(term);
    if !term.is(Tag::Struct) || depth == 0 {
        return term.as_small();
    }
    let &[left, right] = store.args(term) else { return None };
    let (x, y) = (small_value(store, left, depth - 1)?, small_value(store, right, depth - 1)?);
    match store.functor(term)?.name() {
        known::PLUS => x.checked_add(y),
        known::MINUS => x.checked_sub(y),
        known::STAR => x.checked_mul(y),
        other => match store.name(other) {
            "//" => x.checked_div(y),
            "mod" if y > 0 => x.checked_rem_euclid(y),
            _ => None,
        },
    }
}

impl Solver<'_> {
    /// `left - right`.
    pub(super) fn subtract(
        &mut self,
        left: Cell,
        right: Cell,
        mut conditions: Conditions,
    ) -> Step<Sum> {
        let mut tasks = vec![
            Task::Add { term: right, negated: true },
            Task::Add { term: left, negated: false },
        ];
        let empty = || Sum::of([], ZERO);
        let (mut sum, mut outer) = (empty(), Vec::new());
        let mut size = 0;
        while let Some(task) = tasks.pop() {
            self.store.pace(4, 0)?;
            size += 1;
            if size == SUSPICIOUS_SIZE
                && let Some(side) = [left, right].into_iter().find(|&it| self.store.is_cyclic(it))
            {
                return Err(self.store.domain_error("clpfd_expression", side).into());
            }
            match task {
                Task::Add { term, negated } => {
                    self.add_term(term, negated, &mut sum, &mut tasks)?
                }
                Task::Open => outer.push(std::mem::replace(&mut sum, empty())),
                Task::Apply { function, negated } => {
                    let mut close =
                        || std::mem::replace(&mut sum, outer.pop().unwrap_or_else(empty));
                    let y = if function.arity() == 2 { close() } else { empty() };
                    let x = close();
                    let mut value = self.combine(function, x, y, conditions.as_deref_mut())?;
                    if negated {
                        value.negate();
                    }
                    sum.constant = &sum.constant + &value.constant;
                    sum.terms.append(&mut value.terms);
                }
            }
        }
        Ok(sum)
    }

    fn add_term(
        &mut self,
        term: Cell,
        negated: bool,
        sum: &mut Sum,
        tasks: &mut Vec<Task>,
    ) -> Step {
        let term = self.store.resolve(term);
        if let Some(value) = self.value(term) {
            value.admit()?;
            sum.constant = &sum.constant + &value.negated_if(negated);
            return Ok(());
        }
        if term.is_var() {
            self.constrain(term);
            if sum.terms.len() == sum.terms.capacity() {
                self.store.ensure_room(2 * size_of_val(sum.terms.as_slice()))?;
            }
            sum.terms.push(Term { coefficient: ONE.negated_if(negated), variable: term });
            return Ok(());
        }
        let add = |term, negated| Task::Add { term, negated };
        match self.parts(term) {
            ("+", &[x, y]) => tasks.extend([add(y, negated), add(x, negated)]),
            ("-", &[x, y]) => tasks.extend([add(y, !negated), add(x, negated)]),
            ("-", &[x]) => tasks.push(add(x, !negated)),
            ("#" | "?", &[x]) => tasks.push(add(self.expect_variable(x)?, negated)),
            (name, operands) => {
                let Some(function) = Function::named(name, operands.len()) else {
                    return Err(self.store.domain_error("clpfd_expression", term).into());
                };
                tasks.push(Task::Apply { function, negated });
                tasks.extend(operands.iter().rev().flat_map(|&it| [add(it, false), Task::Open]));
            }
        }
        Ok(())
    }

    fn combine(
        &mut self,
        function: Function,
        mut x: Sum,
        mut y: Sum,
        conditions: Conditions,
    ) -> Step<Sum> {
        self.simplify(&mut x);
        self.simplify(&mut y);
        self.store.pace(x.terms.len() + y.terms.len(), 0)?;
        match (function, x.terms.is_empty(), y.terms.is_empty()) {
            (_, true, true) => {
                let value = self.apply(function, &x.constant, &y.constant)?;
                match conditions {
                    Some(conditions) if value.is_none() => conditions.push(FALSE),
                    _ => require(value.is_some())?,
                }
                return Ok(Sum::of([], value.unwrap_or(ZERO)));
            }
            (Function::Times, true, _) => return Ok(scaled(y, &x.constant)),
            (Function::Times, _, true) => return Ok(scaled(x, &y.constant)),
            (Function::Not, ..) => {
                x.constant = x.constant.next();
                return Ok(scaled(x, &MINUS_ONE));
            }
            (Function::ShiftLeft | Function::ShiftRight, _, true)
                if (ZERO..=LONGEST_SHIFT).contains(&y.constant) =>
            {
                let scale = self.apply(Function::ShiftLeft, &ONE, &y.constant)?.unwrap_or(ONE);
                let is_left = function == Function::ShiftLeft;
                let function = if is_left { Function::Times } else { Function::FloorQuotient };
                return self.combine(function, x, Sum::of([], scale), conditions);
            }
            _ => {}
        }
        let (x, y) = (self.name_sum(x)?, self.name_sum(y)?);
        let value = match conditions {
            Some(conditions) => self.post_total_function(function, x, y, conditions)?,
            None => self.post_function(function, x, y)?,
        };
        Ok(Sum::of([(ONE, value)], ZERO))
    }

    /// A variable or an integer that equals a simplified sum.
    pub(super) fn name_sum(&mut self, mut sum: Sum) -> Step<Cell> {
        match &sum.terms[..] {
            [] => Ok(sum.constant.write(self.store)?),
            [only] if only.coefficient == ONE && sum.constant == ZERO => Ok(only.variable),
            _ => {
                let variable = self.fresh();
                sum.terms.push(Term { coefficient: MINUS_ONE, variable });
                self.post_linear(sum, Relation::Equal, TRUE)?;
                Ok(variable)
            }
        }
    }

    /// Under reification a function without a value must make the comparison false, not fail.
    /// So where it has none, its second operand is replaced by a harmless one.
    fn post_total_function(
        &mut self,
        function: Function,
        x: Cell,
        mut y: Cell,
        conditions: &mut Vec<Cell>,
    ) -> Step<Cell> {
        if function.divides() && self.contains(y, &ZERO) {
            let is_defined = self.truth_of(Sum::of([(ONE, y)], ZERO), Relation::Unequal)?;
            y = self.name_sum(Sum::difference(y, is_defined, ONE))?;
            conditions.push(is_defined);
        }
        match function {
            Function::ExactQuotient => {
                let remainder = self.post_function(Function::Remainder, x, y)?;
                conditions.push(self.truth_of(Sum::of([(ONE, remainder)], ZERO), Relation::Equal)?);
                self.post_function(Function::Quotient, x, y)
            }
            Function::Power if self.bounds(y).0 < ZERO => {
                let size = self.post_function(Function::Abs, x, FALSE)?;
                let is_unit = self.truth_of(Sum::of([(ONE, size)], MINUS_ONE), Relation::Equal)?;
                let is_natural =
                    self.truth_of(Sum::of([(MINUS_ONE, y)], ZERO), Relation::AtMost)?;
                let is_defined = self.post_function(Function::Max, is_unit, is_natural)?;
                self.within(is_defined, &ZERO, &ONE)?;
                conditions.push(is_defined);
                let exponent = self.post_function(Function::Times, y, is_defined)?;
                self.post_function(function, x, exponent)
            }
            _ => self.post_function(function, x, y),
        }
    }
}

/// A shift by more waits for its operand, rather than make a huge coefficient.
const LONGEST_SHIFT: Int = Int::Small(1 << 12);

fn scaled(mut sum: Sum, factor: &Int) -> Sum {
    sum.terms.iter_mut().for_each(|term| term.coefficient = &term.coefficient * factor);
    sum.constant = &sum.constant * factor;
    sum
}
