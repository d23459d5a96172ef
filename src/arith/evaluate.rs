//! Evaluating an expression term, from left to right, on explicit stacks.

use smallvec::SmallVec;

use super::functions::{self, Function};
use super::limits;
use super::rounding::Direction;
use crate::term::{Cell, Functor, Number, Result, Store, Tag, Terms, Throw, known};

pub(crate) fn evaluate(store: &mut Store, expression: Cell) -> Result<Number> {
    let root = store.resolve(expression);
    match small_value(store, root, 4).map(Number::Int).or_else(|| store.number(root)) {
        Some(number) => Ok(number),
        None => Evaluation::default().run(store, root),
    }
}

/// Most expressions are a few of the commonest operations on small integers, and need no stacks.
#[inline(always)]
fn small_value(store: &Store, term: Cell, levels: u8) -> Option<i64> {
    if term.is(Tag::Struct) { small_operation(store, term, levels) } else { term.as_small() }
}

fn small_operation(store: &Store, term: Cell, levels: u8) -> Option<i64> {
    let (functor, &[x, y]) = (store.functor(term)?, store.args(term)) else { return None };
    let operand = |it| small_value(store, store.resolve(it), levels.checked_sub(1)?);
    let (x, y) = (operand(x)?, operand(y)?);
    match functor.name() {
        known::PLUS => x.checked_add(y),
        known::MINUS => x.checked_sub(y),
        known::STAR => x.checked_mul(y),
        known::QUOTIENT => x.checked_div(y),
        known::MOD if y > 0 => Some(x.rem_euclid(y)),
        _ => None,
    }
}

/// A function whose arguments are being evaluated.
struct Frame {
    term: Cell,
    function: Function,
    /// How many arguments are expressions, and how many of those have a value.
    arity: u8,
    done: u8,
    direction: Direction,
}

#[derive(Default)]
struct Evaluation {
    frames: SmallVec<[Frame; 8]>,
    /// The values of the arguments before the one being evaluated, for every frame.
    operands: SmallVec<[Number; 4]>,
    /// The digits that `operands` holds.
    operand_bytes: usize,
}

impl Evaluation {
    fn run(&mut self, store: &mut Store, root: Cell) -> Result<Number> {
        let mut term = root;
        loop {
            let mut value = self.descend(store, term, root)?;
            term = loop {
                let Some(frame) = self.frames.last_mut() else { return Ok(value) };
                frame.done += 1;
                if frame.done < frame.arity {
                    let next = store.arg(frame.term, frame.done.into());
                    self.operand_bytes += limits::bytes(&value);
                    self.operands.push(value);
                    store.ensure_room(self.operand_bytes)?;
                    break next;
                }
                store.pace_off_heap(1, 0)?;
                value = self.apply(store, value)?;
            };
        }
    }

    /// Follows first arguments down to a term that has a value at once.
    #[inline(always)]
    fn descend(&mut self, store: &mut Store, mut term: Cell, root: Cell) -> Result<Number> {
        loop {
            if let Some(number) = store.number(term) {
                return Ok(number);
            }
            let functor = match store.functor(term) {
                Some(functor) if !term.is(Tag::List) => functor,
                _ => return character_code(store, term).map(|code| Number::Int(code as i64)),
            };
            let mut direction = self.frames.last().map_or(Direction::Nearest, |it| it.direction);
            let mut arity = functor.arity() as u8;
            let function = match functions::find(store.name(functor.name()), functor.arity()) {
                None => return Err(not_evaluable(store, functor)),
                Some(Function::Nullary(constant)) => {
                    return Ok(direction.adjust_constant(constant(store)));
                }
                Some(Function::RoundToward) => {
                    (direction, arity) = (Direction::named(store, store.arg(term, 1))?, 1);
                    Function::RoundToward
                }
                Some(function) => function,
            };
            if self.is_reentered(term) {
                let error = store.type_error("expression", root);
                return Err(store.explained(error, "cyclic term"));
            }
            self.frames.push(Frame { term, function, arity, done: 0, direction });
            store.pace_off_heap(1, size_of_val(&*self.frames) + size_of_val(&*self.operands))?;
            term = store.arg(term, 0);
        }
    }

    /// Brent's method: the descent into a cyclic term is periodic, so it comes back to the term
    /// at some depth that is a power of two.
    fn is_reentered(&self, term: Cell) -> bool {
        let landmark = self.frames.len().checked_ilog2().map(|log| (1 << log) - 1);
        landmark.is_some_and(|depth: usize| self.frames[depth].term == term)
    }

    /// Ends the innermost frame, given the value of its last argument.
    #[inline(always)]
    fn apply(&mut self, store: &mut Store, last: Number) -> Result<Number> {
        let Some(Frame { term, function, direction, .. }) = self.frames.pop() else {
            return Ok(last);
        };
        let directed = direction != Direction::Nearest;
        match function {
            Function::Unary(function) if directed => {
                let nearest = function(store, last.clone())?;
                Ok(direction.adjust(store, term, &[last], nearest))
            }
            Function::Binary(function) if directed => {
                let first = self.operand();
                let nearest = function(store, first.clone(), last.clone())?;
                Ok(direction.adjust(store, term, &[first, last], nearest))
            }
            Function::Unary(function) => function(store, last),
            Function::Binary(function) => function(store, self.operand(), last),
            Function::Ternary(function) => {
                let second = self.operand();
                function(store, self.operand(), second, last)
            }
            Function::Nullary(_) | Function::RoundToward => Ok(last),
        }
    }

    fn operand(&mut self) -> Number {
        let operand = self.operands.pop().expect("every argument but the last was pushed");
        self.operand_bytes -= limits::bytes(&operand);
        operand
    }
}

/// `"a"`, `[a]` and `[97]` all evaluate to 97.
#[cold]
fn character_code(store: &mut Store, term: Cell) -> Result<char> {
    let only_char = |text: &str| text.parse::<char>().ok();
    if term.is_var() {
        return Err(store.instantiation_error());
    }
    if term.is(Tag::String) {
        return only_char(store.string_text(term)).ok_or_else(|| not_one_character(store, term));
    }
    if store.arg(term, 1) != Cell::NIL {
        return Err(not_one_character(store, term));
    }
    let item = store.arg(term, 0);
    let character = match item.as_atom() {
        Some(atom) => only_char(store.name(atom)),
        None => item.as_small().and_then(|code| char::from_u32(code.try_into().ok()?)),
    };
    character.ok_or_else(|| store.expected("character", item))
}

fn not_one_character(store: &mut Store, text: Cell) -> Throw {
    if store.flags.iso
        && let Some(functor) = store.functor(text)
    {
        return not_evaluable(store, functor);
    }
    let error = store.type_error("[]", text);
    store.explained(error, "only a list or string of one character has an arithmetic value")
}

#[cold]
fn not_evaluable(store: &mut Store, functor: Functor) -> Throw {
    let is_nil = functor.arity() == 0 && functor.name().cell() == Cell::NIL;
    let culprit = if is_nil && !store.flags.iso { Cell::NIL } else { store.indicator(functor) };
    store.type_error("evaluable", culprit)
}
