//! Equality, order and hashing of owned terms, in time that shared subterms cannot blow up.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use hashbrown::HashSet;

use super::Term;
use super::term::Node;
use crate::term::{OBJECT, compare_numbers, handle_name};

/// How many subterms a hash looks at.
const HASHED_SUBTERMS: usize = 64;

/// A term, or what is left of a list after so many of the elements that it keeps side by side.
#[derive(Clone, Copy)]
struct Part<'a>(&'a Term, usize);

impl<'a> Part<'a> {
    /// The arguments, in which a list is a head and a tail however it is kept.
    fn args(self) -> impl DoubleEndedIterator<Item = Part<'a>> + ExactSizeIterator {
        let Part(term, skipped) = self;
        (0..arity(term)).map(move |at| match term.stretch() {
            None => Part(&term.args()[at], 0),
            Some((_, items)) if at == 0 => Part(&items[skipped], 0),
            Some((tail, items)) if skipped + 1 == items.len() => Part(tail, 0),
            Some(_) => Part(term, skipped + 1),
        })
    }
}

fn arity(term: &Term) -> usize {
    if term.stretch().is_some() { 2 } else { term.args().len() }
}

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        let mut compared = HashSet::new();
        let mut pending = Vec::new();
        let mut next = Some((Part(self, 0), Part(other, 0)));
        while let Some((left, right)) = next {
            let order = compare_roots(left.0, right.0);
            if order.is_ne() {
                return order;
            }
            if let (Node::Compound(a), Node::Compound(b)) = (&left.0.0, &right.0.0) {
                let shared = (left.1 == 0 || right.1 == 0)
                    && (Arc::strong_count(a) > 1 || Arc::strong_count(b) > 1);
                let key = ((Arc::as_ptr(a), left.1), (Arc::as_ptr(b), right.1));
                if key.0 != key.1 && (!shared || compared.insert(key)) {
                    pending.extend(left.args().zip(right.args()).rev());
                }
            }
            next = pending.pop();
        }
        Ordering::Equal
    }
}

fn compare_roots(left: &Term, right: &Term) -> Ordering {
    match (&left.0, &right.0) {
        (Node::Var(a), Node::Var(b)) => str::cmp(a, b),
        (Node::Atom(a), Node::Atom(b)) => str::cmp(a, b),
        (Node::String(a), Node::String(b)) => a.cmp(b),
        (Node::Object(a), Node::Object(b)) => a.age.cmp(&b.age),
        // An engine sorts an object as an atom with this name.
        (Node::Atom(name), Node::Object(it)) => {
            str::cmp(name, &handle_name(OBJECT, it.age)).then(Ordering::Less)
        }
        (Node::Object(_), Node::Atom(_)) => compare_roots(right, left).reverse(),
        (Node::Compound(a), Node::Compound(b)) => {
            (arity(left), &*a.name).cmp(&(arity(right), &*b.name))
        }
        _ => match (left.number(), right.number()) {
            (Some(a), Some(b)) => compare_numbers(&a, &b),
            _ => rank(left).cmp(&rank(right)),
        },
    }
}

fn rank(term: &Term) -> u8 {
    match term.0 {
        Node::Var(_) => 0,
        Node::Int(_) | Node::Float(_) | Node::Exact(_) => 1,
        Node::String(_) => 2,
        Node::Atom(_) | Node::Object(_) => 3,
        Node::Compound(_) => 4,
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.size().hash(state);
        let mut pending = vec![Part(self, 0)];
        for _ in 0..HASHED_SUBTERMS {
            let Some(part) = pending.pop() else { break };
            match &part.0.0 {
                Node::Var(name) => str::hash(name, state),
                Node::Atom(name) => str::hash(name, state),
                Node::Object(identity) => identity.age.hash(state),
                Node::String(text) => text.hash(state),
                Node::Int(value) => value.hash(state),
                Node::Float(value) if value.is_nan() => {}
                Node::Float(value) => value.abs().to_bits().hash(state),
                Node::Exact(number) => number.to_ratio().hash(state),
                Node::Compound(compound) => str::hash(&compound.name, state),
            }
            pending.extend(part.args().take(HASHED_SUBTERMS).rev());
        }
    }
}
