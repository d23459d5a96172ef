//! Equality, order and hashing of owned terms, in time that shared subterms cannot blow up.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use hashbrown::HashSet;

use super::Term;
use super::term::Node;
use crate::term::compare_numbers;

/// How many subterms a hash looks at.
const HASHED_SUBTERMS: usize = 64;

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        let mut compared = HashSet::new();
        let mut pending = Vec::new();
        let mut next = Some((self, other));
        while let Some((a, b)) = next {
            let order = compare_roots(a, b);
            if order.is_ne() {
                return order;
            }
            if let (Node::Compound(a), Node::Compound(b)) = (&a.0, &b.0) {
                let shared = Arc::strong_count(a) > 1 || Arc::strong_count(b) > 1;
                let key = (Arc::as_ptr(a), Arc::as_ptr(b));
                if key.0 != key.1 && (!shared || compared.insert(key)) {
                    pending.extend(a.args.iter().zip(&b.args).rev());
                }
            }
            next = pending.pop();
        }
        Ordering::Equal
    }
}

fn compare_roots(a: &Term, b: &Term) -> Ordering {
    match (&a.0, &b.0) {
        (Node::Var(a), Node::Var(b)) | (Node::Atom(a), Node::Atom(b)) => str::cmp(a, b),
        (Node::String(a), Node::String(b)) => a.cmp(b),
        (Node::Compound(a), Node::Compound(b)) => {
            (a.args.len(), &*a.name).cmp(&(b.args.len(), &*b.name))
        }
        _ => match (a.number(), b.number()) {
            (Some(a), Some(b)) => compare_numbers(&a, &b),
            _ => rank(a).cmp(&rank(b)),
        },
    }
}

fn rank(term: &Term) -> u8 {
    match term.0 {
        Node::Var(_) => 0,
        Node::Int(_) | Node::Float(_) | Node::Exact(_) => 1,
        Node::String(_) => 2,
        Node::Atom(_) => 3,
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
        let mut pending = vec![self];
        for _ in 0..HASHED_SUBTERMS {
            let Some(term) = pending.pop() else { break };
            match &term.0 {
                Node::Var(name) | Node::Atom(name) => str::hash(name, state),
                Node::String(text) => text.hash(state),
                Node::Int(value) => value.hash(state),
                Node::Float(value) if value.is_nan() => {}
                Node::Float(value) => value.abs().to_bits().hash(state),
                Node::Exact(number) => number.to_ratio().hash(state),
                Node::Compound(compound) => str::hash(&compound.name, state),
            }
            pending.extend(term.args().iter().take(HASHED_SUBTERMS).rev());
        }
    }
}
