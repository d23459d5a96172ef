//! The standard order of terms (ISO 7.2), identity and variants.

use std::cmp::Ordering;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::walk::{EqualBlobs, SHORT_WALK};
use super::{Atom, Cell, Number, Revisits, Store, Tag, Terms};

impl Store {
    #[inline]
    pub(crate) fn compare(&self, a: Cell, b: Cell) -> Ordering {
        let (a, b) = (self.resolve(a), self.resolve(b));
        if a.is(Tag::Int) && b.is(Tag::Int) {
            return a.int_value().cmp(&b.int_value());
        }
        self.compare_resolved(a, b)
    }

    /// Most comparisons are settled by a leading argument, such as the key of a pair.
    #[inline(never)]
    fn compare_resolved(&self, a: Cell, b: Cell) -> Ordering {
        let roots = self.compare_roots(a, b);
        if roots.is_ne() || !a.is_compound() {
            return roots;
        }
        let in_full = || self.first_difference(a, b, true, |a, b| self.compare_roots(a, b));
        let args = self.arg_range(a);
        if args.len() > SHORT_WALK / 32 {
            return in_full();
        }
        for (left, right) in args.zip(self.arg_range(b)) {
            let (left, right) = (self.resolve(self.cell(left)), self.resolve(self.cell(right)));
            if left == right {
                continue;
            }
            let order = self.compare_roots(left, right);
            if order.is_ne() {
                return order;
            } else if left.is_compound() {
                return in_full();
            }
        }
        Ordering::Equal
    }

    /// `==/2`.
    #[inline(always)]
    pub(crate) fn identical(&self, a: Cell, b: Cell) -> bool {
        let (a, b) = (self.resolve(a), self.resolve(b));
        a == b
            || if a.is_compound() {
                b.is_compound() && self.compare(a, b).is_eq()
            } else {
                a.is_blob() && self.same_blob(a, b)
            }
    }

    /// `=@=/2`.
    pub(crate) fn is_variant(&self, a: Cell, b: Cell) -> bool {
        let (mut forth, mut back) = (HashMap::new(), HashMap::new());
        let roots = |a: Cell, b: Cell| {
            if !(a.is_var() && b.is_var()) {
                self.compare_roots(a, b)
            } else if *forth.entry(a).or_insert(b) == b && *back.entry(b).or_insert(a) == a {
                Ordering::Equal
            } else {
                Ordering::Less
            }
        };
        self.first_difference(a, b, false, roots).is_eq()
    }

    /// Walks both terms in step until `roots` tells two subterms apart.
    #[inline(never)]
    fn first_difference(
        &self,
        a: Cell,
        b: Cell,
        skip_shared: bool,
        mut roots: impl FnMut(Cell, Cell) -> Ordering,
    ) -> Ordering {
        let (mut revisits, mut blobs) = (Revisits::new(self), EqualBlobs::default());
        let mut pending: SmallVec<[(&[Cell], &[Cell]); 8]> = SmallVec::new();
        let mut siblings = (std::slice::from_ref(&a), std::slice::from_ref(&b));
        loop {
            while let ([a, more_a @ ..], [b, more_b @ ..]) = siblings {
                let (a, b) = (self.resolve(*a), self.resolve(*b));
                siblings = (more_a, more_b);
                if skip_shared && a == b || a.is_blob() && blobs.same(self, a, b) {
                    continue;
                }
                let order = roots(a, b);
                if order.is_ne() {
                    return order;
                }
                if a.is_compound() && !revisits.repeats_wide(self, (a, b), self.arg_range(a).len())
                {
                    if !more_a.is_empty() {
                        pending.push(siblings);
                    }
                    siblings = (self.args(a), self.args(b));
                }
            }
            match pending.pop() {
                Some(next) => siblings = next,
                None => return Ordering::Equal,
            }
        }
    }

    /// Orders resolved terms without looking at their arguments.
    #[inline(always)]
    fn compare_roots(&self, a: Cell, b: Cell) -> Ordering {
        match (a.tag(), b.tag()) {
            (Tag::Int, Tag::Int) => a.int_value().cmp(&b.int_value()),
            (Tag::List, Tag::List) => Ordering::Equal,
            (Tag::Struct, Tag::Struct)
                if self.heap.cells[a.index()] == self.heap.cells[b.index()] =>
            {
                Ordering::Equal
            }
            (Tag::Atom, Tag::Atom) => {
                self.compare_names(Atom::from_index(a.index()), Atom::from_index(b.index()))
            }
            _ => self.rank(a).cmp(&self.rank(b)).then_with(|| self.compare_within_rank(a, b)),
        }
    }

    #[inline(never)]
    fn compare_within_rank(&self, a: Cell, b: Cell) -> Ordering {
        if let (Some(a), Some(b)) = (self.functor(a), self.functor(b)) {
            a.arity().cmp(&b.arity()).then_with(|| self.compare_names(a.name(), b.name()))
        } else if let (Some(a), Some(b)) = (self.number(a), self.number(b)) {
            compare_numbers(&a, &b)
        } else if a.is(Tag::String) {
            self.string_text(a).cmp(self.string_text(b))
        } else {
            a.index().cmp(&b.index())
        }
    }

    pub(super) fn compare_names(&self, a: Atom, b: Atom) -> Ordering {
        if a == b {
            return Ordering::Equal;
        }
        let (first, second) = (a, b);
        let (a, b) = (self.name(a), self.name(b));
        let by_initial = a.as_bytes().first().cmp(&b.as_bytes().first());
        if by_initial.is_ne() {
            return by_initial;
        }
        if a.len() > SHORT_WALK {
            self.charge(a.len().min(b.len()));
        }
        // Only a handle can share its name with another atom.
        a.cmp(b).then_with(|| first.index().cmp(&second.index()))
    }

    fn rank(&self, term: Cell) -> u8 {
        match term.tag() {
            Tag::Ref | Tag::AttVar => 0,
            // The standard puts every float before every integer.
            Tag::Float if self.flags.iso => 1,
            Tag::Float | Tag::Int | Tag::Big | Tag::Ratio => 2,
            Tag::String => 3,
            Tag::Atom => 4,
            _ => 5,
        }
    }
}

/// By value, with NaN first, -0.0 before 0.0, and a float before an equal integer.
pub(crate) fn compare_numbers(a: &Number, b: &Number) -> Ordering {
    let is_nan = |number: &Number| matches!(number, Number::Float(it) if it.is_nan());
    let by_value = a.compare(b).unwrap_or_else(|| is_nan(b).cmp(&is_nan(a)));
    by_value.then_with(|| match (a, b) {
        (Number::Float(a), Number::Float(b)) => a.total_cmp(b),
        (Number::Float(_), _) => Ordering::Less,
        (_, Number::Float(_)) => Ordering::Greater,
        _ => Ordering::Equal,
    })
}
