//! Choosing among clauses, and the tests of terms.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

use super::state::Term;
use super::terms::Case;
use super::{Path, Translator};
use crate::compile::{Offset, Reg};
use crate::native::flow::target;
use crate::native::hints::{BLOBS, COMPOUNDS, CONSTANTS, Tags, tags};
use crate::term::{Cell, Functor, Tag, known};

/// More keys than this are found by halving, or by a table.
const MOST_IN_A_ROW: usize = 4;

/// A key and its target.
type Key = (Cell, Offset);

impl Translator<'_, '_> {
    /// Zero means "backtrack".
    pub(super) fn jump(&mut self, offset: Offset) {
        match offset {
            0 => self.fail_as_seen(),
            _ => self.go_to((self.point.0, target(self.point.1, offset))),
        }
    }

    fn count_at(&self, offset: Offset) -> u32 {
        self.program.hints(self.flow().pc(target(self.point.1, offset))).count
    }

    /// Ends a test whose outcome is known.
    pub(super) fn conclude(&mut self, holds: bool, otherwise: Offset) {
        match holds {
            true => self.jump(1),
            false if otherwise != 0 && !self.hints.has_failed => self.stumble(),
            false => self.jump(otherwise),
        }
    }

    pub(super) fn test(&mut self, condition: Value, otherwise: Offset) {
        self.either(
            condition,
            |it| it.conclude(true, otherwise),
            |it| it.conclude(false, otherwise),
        );
    }

    /// Resolves a register for a switch, which leaves the result in it.
    fn resolve_in_place(&mut self, register: Reg, operand: usize) -> [Case; 2] {
        let term = self.register(register);
        self.resolve(term, self.hints.operands[operand]).map(|case| {
            let (path, term) = case?;
            self.resume(path);
            self.set_register(register, term);
            Some((self.suspend(), term))
        })
    }

    pub(super) fn switch(
        &mut self,
        register: Reg,
        mut keys: Vec<Key>,
        other: Offset,
        unbound: Offset,
    ) {
        // If no other key has been seen, those that have not can stumble along with them.
        let other = self.hints.was_unusual.then_some(other);
        keys.retain(|it| other.is_some() || it.1 == 0 || self.count_at(it.1) > 0);
        keys.sort_by_key(|it| std::cmp::Reverse(self.count_at(it.1)));
        let [bound, variable] = self.resolve_in_place(register, 0);
        self.when(bound, |this, term| this.switch_on_bound(term, &keys, other));
        self.when(variable, |this, _| this.jump(unbound));
    }

    fn switch_on_bound(&mut self, mut term: Term, keys: &[Key], other: Option<Offset>) {
        let seen = self.hints.operands[0];
        let of_kind = |wanted: Tags| -> Vec<Key> {
            let tag = |key: Cell| match key.tag() {
                Tag::Functor if key == known::CONS.cell() => Tag::List,
                Tag::Functor => Tag::Struct,
                tag => tag,
            };
            keys.iter().copied().filter(|it| tags(tag(it.0)) & wanted != 0).collect()
        };
        for tag in [Tag::List, Tag::Struct].into_iter().filter(|&it| seen.has(tags(it))) {
            let [tagged, rest] = self.split(term, tags(tag));
            self.when(tagged, |this, term| {
                let known = if tag == Tag::List { Some(known::CONS) } else { term.functor };
                let key = match known {
                    Some(functor) => Err(functor.cell()),
                    None => Ok(this.inside(term, 0)).map(|it| this.c.load(it)),
                };
                this.find(term, key, &of_kind(tags(tag)), &|this| this.take_other(other));
            });
            let Some((path, rest)) = rest else { return };
            self.resume(path);
            term = rest;
        }
        let has_blobs = !of_kind(BLOBS).is_empty();
        let unhandled = if has_blobs { BLOBS } else { 0 }
            | [Tag::List, Tag::Struct]
                .map(tags)
                .into_iter()
                .filter(|&it| !seen.has(it))
                .sum::<Tags>();
        self.find(term, term.constant.map_or(Ok(term.value), Err), &of_kind(CONSTANTS), &|this| {
            let wanted = (CONSTANTS | BLOBS | COMPOUNDS) & !unhandled;
            if other.is_none() {
                this.stumble();
            } else if this.expect(term, wanted).is_some() {
                this.take_other(other);
            }
        });
    }

    fn take_other(&mut self, other: Option<Offset>) {
        match other {
            Some(offset) => self.jump(offset),
            None => self.stumble(),
        }
    }

    fn take(&mut self, term: Term, (key, offset): Key) {
        self.state.learn(match key.is(Tag::Functor) {
            true => Term { functor: Some(Functor::from_cell(key)), ..self.state.term(term.value) },
            false => Term::constant(term.value, key),
        });
        self.jump(offset);
    }

    /// The term's key is a value, or is known already.
    fn find(
        &mut self,
        term: Term,
        key: Result<Value, Cell>,
        keys: &[Key],
        missing: &dyn Fn(&mut Self),
    ) {
        let key = match key.map_err(|known| keys.iter().find(|it| it.0 == known)) {
            Ok(key) => key,
            Err(Some(&found)) => return self.take(term, found),
            Err(None) => return missing(self),
        };
        let none = Path { block: self.c.block(), state: self.state.clone() };
        let mut keys = keys.to_vec();
        if keys.len() > MOST_IN_A_ROW {
            keys.sort_by_key(|it| it.0.bits() as i64);
        }
        self.search(term, key, &keys, none.block);
        self.resume(none);
        missing(self);
    }

    fn search(&mut self, term: Term, key: Value, keys: &[Key], none: Block) {
        if keys.len() <= MOST_IN_A_ROW {
            for &case in keys {
                let is_same = self.c.compare_with(IntCC::Equal, key, case.0.bits() as i64);
                let other = self.fork(is_same);
                self.take(term, case);
                self.resume(other);
            }
            return self.c.jump(none, &[]);
        }
        let (first, last) = (keys[0].0, keys[keys.len() - 1].0);
        let span = last.int_value().abs_diff(first.int_value());
        if span < 8 * keys.len() as u64 && keys.iter().all(|it| it.0.tag() == first.tag()) {
            // Another tag ends up in the high bits.
            let distance = self.c.add(key, (first.bits() as i64).wrapping_neg());
            let four = self.c.operand(4);
            let index = self.c.ins().rotr(distance, four);
            let is_inside = self.c.compare_with(IntCC::UnsignedLessThanOrEqual, index, span as i64);
            self.c.unless(is_inside, none, &[]);
            let (mut table, state) = (vec![none; span as usize + 1], self.state.clone());
            let place = |case: &Key| (case.0.int_value() - first.int_value()) as usize;
            keys.iter().for_each(|case| table[place(case)] = self.c.block());
            self.c.jump_by_table(index, &table);
            for case in keys {
                self.resume(Path { block: table[place(case)], state: state.clone() });
                self.take(term, *case);
            }
            return;
        }
        let (low, high) = keys.split_at(keys.len() / 2);
        let is_low = self.c.compare_with(IntCC::SignedLessThan, key, high[0].0.bits() as i64);
        self.either(
            is_low,
            |it| it.search(term, key, low, none),
            |it| it.search(term, key, high, none),
        );
    }

    pub(super) fn switch_order(&mut self, registers: [Reg; 2], targets: &[Offset; 4]) {
        let mut values = Vec::new();
        for (operand, register) in registers.into_iter().enumerate() {
            let [bound, unbound] = self.resolve_in_place(register, operand);
            self.when(unbound, |this, _| this.jump(targets[3]));
            let Some((path, term)) = bound else { return };
            self.resume(path);
            let [integer, other] = self.split(term, tags(Tag::Int));
            self.when(other, |this, term| {
                match this.hints.operands[operand].has(BLOBS | COMPOUNDS | tags(Tag::Atom)) {
                    true => this.expect_bound(term).into_iter().for_each(|_| this.jump(targets[3])),
                    false => this.stumble(),
                }
            });
            let Some((path, term)) = integer else { return };
            self.resume(path);
            values.push(term.value);
        }
        let [less, equal, greater, _] = *targets;
        let tests = match (less == equal, equal == greater) {
            (true, _) => vec![(IntCC::SignedLessThanOrEqual, less)],
            (_, true) => vec![(IntCC::SignedLessThan, less)],
            _ => vec![(IntCC::SignedLessThan, less), (IntCC::Equal, equal)],
        };
        for (test, offset) in tests {
            let holds = self.c.compare(test, values[0], values[1]);
            let other = self.fork(holds);
            self.jump(offset);
            self.resume(other);
        }
        self.jump(greater);
    }

    pub(super) fn test_type(&mut self, wanted: Tags, register: Reg, otherwise: Offset) {
        let term = self.register(register);
        let [bound, unbound] = self.resolve(term, self.hints.operands[0]);
        let decide = |this: &mut Self, term: Term| {
            for (case, holds) in this.split(term, wanted).into_iter().zip([true, false]) {
                this.when(case, |this, _| this.conclude(holds, otherwise));
            }
        };
        self.when(bound, |this, term| {
            this.expect_bound(term).into_iter().for_each(|term| decide(this, term));
        });
        self.when(unbound, decide);
    }

    /// Runs `then` on each path, with the register's term resolved.
    fn each_resolved(&mut self, register: Reg, operand: usize, then: &dyn Fn(&mut Self, Term)) {
        let term = self.register(register);
        let [bound, unbound] = self.resolve(term, self.hints.operands[operand]);
        self.when(bound, |this, term| {
            this.expect_bound(term).into_iter().for_each(|term| then(this, term));
        });
        self.when(unbound, then);
    }

    pub(super) fn test_constant(
        &mut self,
        wanted: bool,
        register: Reg,
        constant: Cell,
        otherwise: Offset,
    ) {
        self.each_resolved(register, 0, &|this, term| {
            for (case, is_same) in
                this.split_on_constant(term, constant).into_iter().zip([true, false])
            {
                this.when(case, |this, _| this.conclude(is_same == wanted, otherwise));
            }
        });
    }

    pub(super) fn test_identity(&mut self, wanted: bool, [a, b]: [Reg; 2], otherwise: Offset) {
        self.each_resolved(a, 0, &|this, a| {
            this.each_resolved(b, 1, &|this, b| {
                if a.tags & b.tags == 0 {
                    return this.conclude(!wanted, otherwise);
                }
                let is_same = this.c.compare(IntCC::Equal, a.value, b.value);
                let different = this.fork(is_same);
                this.conclude(wanted, otherwise);
                this.resume(different);
                if a.tags & b.tags & (COMPOUNDS | BLOBS) != 0 {
                    let either = this.c.ins().bor(a.value, b.value);
                    let has_constant = this.c.and(either, 8);
                    let tags = this.c.ins().bxor(a.value, b.value);
                    let tags_differ = this.c.and(tags, 15);
                    let differ = this.c.ins().bor(has_constant, tags_differ);
                    this.guard(differ);
                }
                this.conclude(!wanted, otherwise);
            });
        });
    }
}
