//! Rust values that a program holds but cannot look into.

use std::any::{Any, type_name};
use std::sync::Arc;

use super::argument::{Argument, Refusal};
use super::convert::mismatch;
use super::identity::Identity;
use super::term::Node;
use super::{FromTerm, IntoTerm, Result, Term};

/// A Rust value as an atomic term, which only the host can make.
///
/// Two are the same term if they share one allocation, and they sort by age. An engine lets go of
/// one at a collection, and at the end of the query unless a clause or a global variable holds it.
/// As a parameter, an object of another type is a `type_error`.
///
/// ```
/// use std::sync::Arc;
/// use caprolog::{Engine, Object};
///
/// let mut engine = Engine::new();
/// engine.define("buffer", 2, |size: u16| Object(Arc::new(vec![0_u8; size.into()])))?;
/// engine.define("size", 2, |buffer: Object<Vec<u8>>| buffer.0.len())?;
/// let answer = engine.once("buffer(64, B), size(B, N)")?.unwrap();
/// assert_eq!(answer.get::<usize>("N")?, 64);
/// assert_eq!(answer.get::<Object<Vec<u8>>>("B")?.0.len(), 64);
/// # Ok::<(), caprolog::Error>(())
/// ```
#[derive(Debug)]
pub struct Object<T>(pub Arc<T>);

impl<T> Clone for Object<T> {
    fn clone(&self) -> Object<T> {
        Object(Arc::clone(&self.0))
    }
}

impl<T: Any + Send + Sync> IntoTerm for Object<T> {
    fn into_term(self) -> Term {
        Term(Node::Object(Identity::of(self.0)))
    }
}

impl<T: Any + Send + Sync> From<Object<T>> for Term {
    fn from(object: Object<T>) -> Term {
        object.into_term()
    }
}

impl<T: Any + Send + Sync> FromTerm for Object<T> {
    fn from_term(term: &Term) -> Result<Object<T>> {
        let value = if let Node::Object(identity) = &term.0 { identity.value() } else { None };
        value
            .map(Object)
            .ok_or_else(|| mismatch(&format!("an object of {}", type_name::<T>()), term))
    }

    #[inline]
    fn from_argument(argument: Argument<'_>) -> std::result::Result<Object<T>, Refusal> {
        let value = Identity::of_cell(argument.store, argument.cell).and_then(|it| it.value());
        value.map(Object).ok_or_else(|| argument.expected(type_name::<T>()))
    }
}
