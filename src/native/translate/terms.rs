//! Resolving, testing, binding and unifying terms.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};

use super::clif::{Address, WORD};
use super::state::{Term, Word};
use super::{Deferred, Path, Translator};
use crate::machine::Machine;
use crate::native::hints::{BLOBS, BOUND, COMPOUNDS, CONSTANTS, Kinds, Tags, VARIABLES, tags};
use crate::term::{Cell, Tag};

/// A path, and what a term is on it.
pub(super) type Case = Option<(Path, Term)>;

impl Translator<'_, '_> {
    pub(super) fn constant(&mut self, cell: Cell) -> Term {
        let value = self.c.constant(cell.bits());
        self.state.learn(Term::constant(value, cell))
    }

    /// Half of a cell is its target's distance in bytes, and what is left of its tag.
    fn address_with(&mut self, value: Value, tag: u32) -> Address {
        let (start, distance) = (self.word(Word::HeapStart), self.c.shift_right(value, 1));
        (self.c.ins().iadd(start, distance), -(tag as i32 / 2))
    }

    pub(super) fn address_of_variable(&mut self, variable: Value) -> Address {
        self.address_with(variable, 0)
    }

    /// A cell of what a term points at. It must be a variable, a compound or a float.
    pub(super) fn inside(&mut self, term: Term, cells: usize) -> Address {
        let (base, offset) =
            self.state.term(term.value).address.or(term.address).unwrap_or_else(|| {
                let address = self.address_with(term.value, term.tags.trailing_zeros());
                self.state.learn(Term { address: Some(address), ..term });
                address
            });
        (base, offset + WORD * cells as i32)
    }

    fn has_tags(&mut self, term: Term, wanted: Tags) -> Value {
        let possible = term.tags & wanted;
        if possible.count_ones() == 1 {
            return self.c.has_bits(term.value, 15, possible.trailing_zeros().into());
        }
        let pairs = [(VARIABLES, 14, 0), (COMPOUNDS, 14, 2), (BLOBS, 12, 4), (CONSTANTS, 8, 8)];
        if let Some(&(_, mask, bits)) = pairs.iter().find(|it| it.0 & term.tags == possible) {
            return self.c.has_bits(term.value, mask, bits);
        }
        let (set, tag) = (self.c.constant(wanted.into()), self.c.and(term.value, 15));
        let shifted = self.c.ins().ushr(set, tag);
        self.c.and(shifted, 1)
    }

    fn narrow(&mut self, term: Term, tags: Tags) -> Term {
        let tags = term.tags & tags;
        self.state.learn(Term {
            tags,
            is_resolved: term.is_resolved || tags & VARIABLES == 0,
            ..term
        })
    }

    /// The paths on which the term's own tag is among these, and on which it is not.
    pub(super) fn split(&mut self, term: Term, wanted: Tags) -> [Case; 2] {
        if term.is_within(wanted) {
            return [Some((self.suspend(), term)), None];
        } else if term.is_within(!wanted) {
            return [None, Some((self.suspend(), term))];
        }
        let condition = self.has_tags(term, wanted);
        let other = self.fork(condition);
        let narrowed = self.narrow(term, wanted);
        let first = (self.suspend(), narrowed);
        self.resume(other);
        let narrowed = self.narrow(term, !wanted);
        [Some(first), Some((self.suspend(), narrowed))]
    }

    /// `then` must end the path.
    pub(super) fn when(&mut self, case: Case, then: impl FnOnce(&mut Self, Term)) {
        if let Some((path, term)) = case {
            self.resume(path);
            then(self, term);
        }
    }

    /// Stumbles unless the term's own tag is among these. `None` means that the path has ended.
    pub(super) fn expect(&mut self, term: Term, wanted: Tags) -> Option<Term> {
        if term.is_within(!wanted) {
            self.stumble();
            return None;
        } else if !term.is_within(wanted) {
            let condition = self.has_tags(term, wanted);
            self.guard(condition);
        }
        Some(self.narrow(term, wanted))
    }

    /// Stumbles unless the term is known to be no variable.
    pub(super) fn expect_bound(&mut self, term: Term) -> Option<Term> {
        if term.is_within(VARIABLES) || term.is_within(BOUND) {
            return self.expect(term, BOUND);
        }
        let is_bound = self.c.and(term.value, 14);
        self.guard(is_bound);
        Some(self.narrow(term, BOUND))
    }

    /// The paths on which a term is bound, and on which it is an unbound variable. If no variable
    /// has been seen, the first is taken on trust, and `expect_bound` or a test must confirm it.
    pub(super) fn resolve(&mut self, term: Term, seen: Kinds) -> [Case; 2] {
        let term = self.state.term(term.value);
        if term.is_unbound() {
            return [None, Some((self.suspend(), term))];
        } else if term.is_within(BOUND) || !seen.has(VARIABLES) && !seen.is_indirect() {
            return [Some((self.suspend(), term)), None];
        }
        self.word(Word::HeapStart);
        let wanted = if seen.has(tags(Tag::AttVar)) { VARIABLES } else { tags(Tag::Ref) };
        let head = seen.is_indirect().then(|| self.c.block());
        let value = head.map_or(term.value, |head| {
            let value = self.c.parameter(head);
            self.c.jump(head, &[term.value]);
            self.c.switch_to(head);
            value
        });
        let mut bound = None;
        if seen.has(BOUND) {
            let is_bound = self.c.and(value, 14);
            let variable = self.fork(is_bound);
            let known = self.state.learn_of(term.value, Term::tagged(value, BOUND));
            bound = Some((self.suspend(), known));
            self.resume(variable);
        }
        let is_plain = wanted != VARIABLES && seen.has(VARIABLES);
        if is_plain || bound.is_none() {
            let is_wanted = self.c.has_bits(value, if is_plain { 15 } else { 14 }, 0);
            self.guard(is_wanted);
        }
        let address = self.address_of_variable(value);
        let next = self.c.load(address);
        let is_unbound = self.c.compare(IntCC::Equal, next, value);
        match head {
            Some(head) => _ = self.c.unless(is_unbound, head, &[next]),
            None => self.guard(is_unbound),
        }
        if !seen.has(VARIABLES) {
            self.stumble();
            return [bound, None];
        }
        let known = Term { address: Some(address), ..Term::tagged(value, wanted) };
        let known = self.state.learn_of(term.value, known);
        [bound, Some((self.suspend(), known))]
    }

    /// The term, if it has one of these tags. `None` means that the path has ended.
    pub(super) fn resolve_as(&mut self, term: Term, seen: Kinds, wanted: Tags) -> Option<Term> {
        let [bound, unbound] = self.resolve(term, seen.within(wanted));
        self.when(unbound, |this, _| this.stumble());
        let (path, term) = bound?;
        self.resume(path);
        self.expect(term, wanted)
    }

    pub(super) fn new_variable(&mut self, offset: i64) -> Term {
        let (pointer, address) = (self.new_pointer(Tag::Ref, offset), self.new_address(offset));
        self.c.store(address, pointer.value);
        let young = Some(self.state.checkpoint.map(|it| it.root));
        self.state.learn(Term { young, ..pointer })
    }

    /// Binds an unbound variable, and arrives. Attributes are left to the interpreter.
    pub(super) fn bind(&mut self, variable: Term, value: Term) {
        let Some(variable) = self.expect(variable, tags(Tag::Ref)) else { return };
        if variable.young.is_none() {
            self.note_binding(variable.value);
        }
        let address = self.inside(variable, 0);
        self.c.store(address, value.value);
        if let Some(mut checkpoint) = self.state.checkpoint
            && variable.young != Some(Some(checkpoint.root))
        {
            let undo = Deferred::Undo { variable: variable.value, then: checkpoint.block };
            (checkpoint.block, checkpoint.bindings) =
                (self.defer(undo), checkpoint.bindings.saturating_add(1));
            self.state.checkpoint = Some(checkpoint);
        }
        // Neither backtracking nor `setarg/3` can change such a binding.
        if variable.is_alone && variable.young.is_some() {
            self.state.bypass(variable.value, value.value);
        }
        self.state.learn_of(variable.value, value);
        // Two variables that were both made here are not the same.
        self.state.doubt_variables(|it| it.young.is_none() || variable.young.is_none());
        self.arrive();
    }

    /// Arrives if the term unifies with an atom or a small integer.
    pub(super) fn unify_constant(&mut self, term: Term, seen: Kinds, constant: Cell) {
        let [bound, unbound] = self.resolve(term, seen);
        self.when(bound, |this, term| {
            let [same, other] = this.split_on_constant(term, constant);
            this.when(same, |this, _| this.arrive());
            this.when(other, |this, term| this.fail_if_bound(term));
        });
        self.when(unbound, |this, variable| {
            let value = this.constant(constant);
            this.bind(variable, value);
        });
    }

    pub(super) fn split_on_constant(&mut self, term: Term, constant: Cell) -> [Case; 2] {
        if term.constant == Some(constant) {
            return [Some((self.suspend(), term)), None];
        } else if term.constant.is_some() || term.is_within(!tags(constant.tag())) {
            return [None, Some((self.suspend(), term))];
        }
        let is_same = self.c.compare_with(IntCC::Equal, term.value, constant.bits() as i64);
        let other = self.fork(is_same);
        let known = self.state.learn(Term::constant(term.value, constant));
        [Some((self.suspend(), known)), Some((other, term))]
    }

    pub(super) fn fail_if_bound(&mut self, term: Term) {
        if self.state.trial.is_some() && !self.hints.has_failed {
            self.stumble();
        } else if self.expect_bound(term).is_some() {
            self.fail_as_seen();
        }
    }

    /// Arrives if the terms unify. If they may be alike, a pending `Try` must have been written.
    pub(super) fn unify(&mut self, [a, b]: [Term; 2], [seen_a, seen_b]: [Kinds; 2]) {
        if let Some(constant) = self.state.term(b.value).constant {
            return self.unify_constant(a, seen_a, constant);
        } else if let Some(constant) = self.state.term(a.value).constant {
            return self.unify_constant(b, seen_b, constant);
        }
        let bind_to_bound = |this: &mut Self, variable: Term, value: Term| {
            this.expect_bound(value).into_iter().for_each(|value| this.bind(variable, value));
        };
        let [a_bound, a_unbound] = self.resolve(a, seen_a);
        self.when(a_bound, |this, a| {
            let [b_bound, b_unbound] = this.resolve(b, seen_b);
            this.when(b_bound, |this, b| this.unify_bound(a, b, seen_a.may_be_alike(seen_b)));
            this.when(b_unbound, |this, b| bind_to_bound(this, b, a));
        });
        self.when(a_unbound, |this, a| {
            let [b_bound, b_unbound] = this.resolve(b, seen_b);
            this.when(b_bound, |this, b| bind_to_bound(this, a, b));
            this.when(b_unbound, |this, b| this.unify_variables(a, b));
        });
    }

    /// A plain variable is bound to an attributed one, and otherwise the younger to the older.
    fn unify_variables(&mut self, a: Term, b: Term) {
        let differ = self.c.compare(IntCC::NotEqual, a.value, b.value);
        let same = self.fork(differ);
        let [rank_a, rank_b] = [a, b].map(|it| match it.is_within(tags(Tag::Ref)) {
            true => it.value,
            false => {
                let sign = self.c.shift_left(it.value, 63);
                self.c.ins().bor(it.value, sign)
            }
        });
        let a_is_bound = self.c.compare(IntCC::SignedGreaterThan, rank_a, rank_b);
        let variable = self.c.ins().select(a_is_bound, a.value, b.value);
        let value = self.c.ins().select(a_is_bound, b.value, a.value);
        self.bind(Term::tagged(variable, a.tags | b.tags), Term::unknown(value));
        self.resume(same);
        self.arrive();
    }

    fn unify_bound(&mut self, a: Term, b: Term, may_be_alike: bool) {
        let is_same = self.c.compare(IntCC::Equal, a.value, b.value);
        let different = self.fork(is_same);
        self.arrive();
        self.resume(different);
        if !may_be_alike && self.state.trial.is_some() && !self.hints.has_failed {
            return self.stumble();
        }
        let Some(a) = self.expect_bound(a) else { return };
        let Some(b) = self.expect_bound(self.state.term(b.value)) else { return };
        if a.is_within(CONSTANTS) || b.is_within(CONSTANTS) {
            return self.fail_as_seen();
        }
        let either = self.c.ins().bor(a.value, b.value);
        let has_constant = self.c.and(either, 8);
        self.either(has_constant, Self::fail_as_seen, |this| match may_be_alike {
            true => this.unify_deeply(a, b),
            false => this.stumble(),
        });
    }

    fn unify_deeply(&mut self, a: Term, b: Term) {
        let outcome =
            self.call_machine(Machine::unify_for_native as *const (), &[a.value, b.value]);
        self.state.doubt_variables(|_| true);
        // These are cheaper to work out again than to keep across a call.
        self.state.words.retain(|it| it.is_dirty);
        self.state.facts.iter_mut().for_each(|it| it.1.address = None);
        self.state.top.forms = None;
        self.either(
            outcome,
            |this| {
                this.require_with(IntCC::Equal, outcome, 1);
                this.arrive();
            },
            Self::fail,
        );
    }
}
