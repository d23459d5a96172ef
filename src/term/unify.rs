//! Unification. A failed one may leave bindings, which backtracking or `Store::undo` removes.

use super::walk::{EqualBlobs, SHORT_WALK};
use super::{Cell, OccursCheck, Revisits, Store, Tag, Terms, known};

/// Cells that are compared in about the time of a call.
const SHORT_BLOB: usize = 64;

impl Store {
    /// For built-ins: it follows the flag `occurs_check`. Compiled clauses are compiled for it.
    #[inline]
    pub(crate) fn unify(&mut self, a: Cell, b: Cell) -> bool {
        let (a, b) = (self.resolve(a), self.resolve(b));
        if self.flags.occurs_check != OccursCheck::Off && (a.is_compound() || b.is_compound()) {
            return self.unify_as_flag_says(a, b);
        }
        self.unify_resolved(a, b)
    }

    /// An error is thrown by a woken goal, as a constraint's would be.
    #[cold]
    #[inline(never)]
    fn unify_as_flag_says(&mut self, a: Cell, b: Cell) -> bool {
        if self.unify_with_occurs_check(a, b) {
            return true;
        }
        let cycle = self.pairs.pop().filter(|pair| pair.0.is_var());
        let Some((variable, term)) =
            cycle.filter(|_| self.flags.occurs_check == OccursCheck::Error)
        else {
            return false;
        };
        let (formal, context) = (self.compound("occurs_check", &[variable, term]), self.new_var());
        let ball = self.structure(known::ERROR, &[formal, context]);
        let goal = self.compound("throw", &[ball]);
        self.wake(Cell::NIL, goal);
        true
    }

    /// Whether a unification that seemed to succeed is about to throw that error.
    #[inline]
    pub(crate) fn is_cycle_refused(&self) -> bool {
        self.flags.occurs_check == OccursCheck::Error
            && self.heap.woken.iter().any(|&[_, it]| self.unpack_named::<1>(it, "throw").is_some())
    }

    /// For a mere test, in which a cycle that the flag forbids is a mismatch and no error.
    pub(crate) fn matches(&mut self, a: Cell, b: Cell) -> bool {
        match self.flags.occurs_check {
            OccursCheck::Off => self.unify(a, b),
            _ => self.unify_with_occurs_check(a, b),
        }
    }

    #[inline(always)]
    pub(crate) fn unify_resolved(&mut self, a: Cell, b: Cell) -> bool {
        if a.is_compound() && b.is_compound() {
            a == b || self.unify_compounds::<false>(a, b)
        } else {
            self.unify_leaves(a, b, |store| store.same_blob(a, b))
        }
    }

    /// `unify_resolved` without bounds checks.
    ///
    /// # Safety
    /// Both terms must be live.
    #[inline(always)]
    pub(crate) unsafe fn unify_live(&mut self, a: Cell, b: Cell) -> bool {
        if !(a.is_compound() && b.is_compound()) {
            return self.unify_leaves(a, b, |store| store.same_blob(a, b));
        }
        // SAFETY: all that a live term leads to is live.
        unsafe {
            let (args, distance) =
                (self.unchecked().arg_range(a), b.index().wrapping_sub(a.index()));
            let is_structure = a.is(Tag::Struct);
            if is_structure != b.is(Tag::Struct)
                || is_structure && self.at(a.index()) != self.at(b.index())
            {
                return false;
            } else if args.len() > SHORT_WALK {
                return self.unify_compounds::<true>(a, b);
            }
            // Most arguments are plain variables and constants. The first that is not starts the
            // whole again, in the loop that is ready for anything.
            for at in args {
                let (left, right) =
                    (self.fetch::<true>(at), self.fetch::<true>(at.wrapping_add(distance)));
                let is_done = if left == right {
                    true
                } else if right.is_var() && !(left.is_var() && binds_first(left, right)) {
                    self.try_bind(right, left)
                } else if left.is_var() {
                    self.try_bind(left, right)
                } else if left.is_pointer() && right.is_pointer() {
                    false
                } else {
                    return false;
                };
                if !is_done {
                    return self.unify_compounds::<true>(a, b);
                }
            }
        }
        true
    }

    #[inline(always)]
    fn fetch<const LIVE: bool>(&self, index: usize) -> Cell {
        if !LIVE {
            return self.resolve(self.cell(index));
        }
        // SAFETY: only `unify_live` sets `LIVE`.
        let terms = unsafe { self.unchecked() };
        terms.resolve(terms.cell(index))
    }

    /// Nearly every unification ends within a few steps, and so needs no guard against cycles.
    #[inline(never)]
    fn unify_compounds<const LIVE: bool>(&mut self, a: Cell, b: Cell) -> bool {
        let (mut cells, mut met_long_blob) = (2 * SHORT_WALK, false);
        let is_done = |_: &Store, _, arity| {
            cells = cells.checked_sub(arity)?;
            Some(false)
        };
        let same_blob = |store: &Store, a, b| {
            store.same_short_blob(a, b).unwrap_or_else(|| {
                met_long_blob = true;
                false
            })
        };
        match self.unify_arguments::<false, LIVE>(a, b, is_done, same_blob) {
            Some(unified) if !met_long_blob => unified,
            _ => self.unify_carefully::<false>(a, b),
        }
    }

    #[inline(never)]
    fn unify_carefully<const OCCURS_CHECK: bool>(&mut self, a: Cell, b: Cell) -> bool {
        let (mut revisits, mut blobs) = (Revisits::new(self), EqualBlobs::default());
        let is_done = |store: &Store, pair, arity| Some(revisits.repeats_wide(store, pair, arity));
        let same_blob = |store: &Store, a, b| blobs.same(store, a, b);
        self.unify_arguments::<OCCURS_CHECK, false>(a, b, is_done, same_blob) == Some(true)
    }

    pub(crate) fn unify_with_occurs_check(&mut self, a: Cell, b: Cell) -> bool {
        let (a, b) = (self.cons(a, Cell::NIL), self.cons(b, Cell::NIL));
        self.unify_carefully::<true>(a, b)
    }

    /// Whether the terms unify, not asking attributed variables. Binds nothing.
    pub(crate) fn can_unify(&mut self, a: Cell, b: Cell) -> bool {
        let mark = self.mark();
        let unified = self.matches(a, b);
        self.undo(mark);
        unified
    }

    /// Unifies resolved terms of which at most one is compound.
    #[inline(always)]
    fn unify_leaves(&mut self, a: Cell, b: Cell, same_blob: impl FnOnce(&Store) -> bool) -> bool {
        if a == b {
            true
        } else if a.is_var() {
            if b.is_var() && binds_first(b, a) {
                self.bind(b, a)
            } else {
                self.bind(a, b)
            }
            true
        } else if b.is_var() {
            self.bind(b, a);
            true
        } else {
            a.is_blob() && same_blob(self)
        }
    }

    #[inline(never)]
    pub(crate) fn same_blob(&self, blob: Cell, other: Cell) -> bool {
        blob.tag() == other.tag() && self.paid_blob(blob) == self.blob(other)
    }

    /// `None` if the answer would have to be paid for.
    #[inline(never)]
    pub(super) fn same_short_blob(&self, blob: Cell, other: Cell) -> Option<bool> {
        let words = self.blob(blob);
        (words.len() <= SHORT_BLOB).then(|| blob.tag() == other.tag() && words == self.blob(other))
    }

    /// `is_done` says whether a pair of compounds of some arity may be skipped, or gives up with `None`.
    #[inline(always)]
    fn unify_arguments<const OCCURS_CHECK: bool, const LIVE: bool>(
        &mut self,
        mut a: Cell,
        mut b: Cell,
        mut is_done: impl FnMut(&Store, (Cell, Cell), usize) -> Option<bool>,
        mut same_blob: impl FnMut(&Store, Cell, Cell) -> bool,
    ) -> Option<bool> {
        self.pairs.clear();
        loop {
            // Both are compounds, so they are lists if they are not structures.
            let args = match (a.is(Tag::Struct), b.is(Tag::Struct)) {
                (false, false) => a.index()..a.index() + 2,
                (true, true) if self.cell(a.index()) == self.cell(b.index()) => self.arg_range(a),
                _ => return Some(false),
            };
            let args = if is_done(self, (a, b), args.end - args.start)? { 0..0 } else { args };
            let distance = b.index().wrapping_sub(a.index());
            let mut next = None;
            for at in args {
                let left = self.fetch::<LIVE>(at);
                let right = self.fetch::<LIVE>(at.wrapping_add(distance));
                if left.is_compound() && right.is_compound() {
                    if left == right {
                    } else if next.is_none() {
                        next = Some((left, right));
                    } else {
                        self.pairs.push((left, right));
                    }
                } else if OCCURS_CHECK && self.would_cycle(left, right) {
                    // For the error, if there is to be one.
                    self.pairs.push(if left.is_var() { (left, right) } else { (right, left) });
                    return Some(false);
                } else if !self.unify_leaves(left, right, |store| same_blob(store, left, right)) {
                    return Some(false);
                }
            }
            match next.or_else(|| self.pairs.pop()) {
                Some(pair) => (a, b) = pair,
                None => return Some(true),
            }
        }
    }

    fn would_cycle(&self, a: Cell, b: Cell) -> bool {
        a.is_var() && b.is_compound() && self.occurs_in(a, b)
            || b.is_var() && a.is_compound() && self.occurs_in(b, a)
    }
}

/// A plain variable is bound to an attributed one; otherwise the younger to the older.
#[inline(always)]
fn binds_first(a: Cell, b: Cell) -> bool {
    if a.is(Tag::Ref) == b.is(Tag::Ref) { a.index() > b.index() } else { a.is(Tag::Ref) }
}
