//! Conversions between Rust values and terms.

use std::any::type_name;

use dashu_int::IBig;
use smallvec::smallvec;

use super::argument::{Argument, Refusal};
use super::term::{Name, Node};
use super::{Error, Result, Term};
use crate::term::{Number, Tag, Terms, known};

/// The term `A-B`.
///
/// ```
/// use caprolog::{FromTerm, IntoTerm, Pair};
///
/// let term = Pair("ada", 36).into_term();
/// assert_eq!(term.to_string(), "ada-36");
/// let Pair(name, age) = Pair::<String, u8>::from_term(&term)?;
/// assert_eq!((name.as_str(), age), ("ada", 36));
/// # Ok::<(), caprolog::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair<A, B = A>(pub A, pub B);

/// A Rust value that can become a term.
///
/// Text becomes an atom, `bool` becomes `true` or `false`, and a vector, slice or array a list.
pub trait IntoTerm {
    /// The term for this value.
    fn into_term(self) -> Term;

    /// A `bool` that a host predicate returns is its success, and no argument.
    #[doc(hidden)]
    const IS_VERDICT: bool = false;
}

/// A Rust value that can be read from a term.
///
/// Integers are checked against the range of their type, floats take any number, and `String`
/// takes an atom or a string.
pub trait FromTerm: Sized {
    /// Reads the value, or returns [`Error::Convert`].
    fn from_term(term: &Term) -> Result<Self>;

    /// Reads a parameter of a host predicate. The common types do so without an owned term.
    #[doc(hidden)]
    fn from_argument(argument: Argument<'_>) -> std::result::Result<Self, Refusal> {
        argument.convert()
    }

    /// What the value would leave of `room` bytes, if it fits.
    #[doc(hidden)]
    fn room_after(term: &Term, room: usize) -> Option<usize> {
        room.checked_sub(term.unshared_bytes())
    }
}

/// What an allocator takes for even one byte.
const SMALLEST_BLOCK: usize = 32;

type Parameter<T> = std::result::Result<T, Refusal>;

impl Argument<'_> {
    /// The host's conversion cannot be stopped, so it is paid for first, as if it copied everything.
    pub(super) fn convert<T: FromTerm>(mut self) -> std::result::Result<T, Refusal> {
        let term = self.owned()?;
        self.spend(term.unshared_bytes())?;
        T::from_term(&term).map_err(|error| self.custom(type_name::<T>(), error.to_string()))
    }
}

impl Term {
    /// A proper list.
    pub fn list(items: impl IntoIterator<Item: IntoTerm>) -> Term {
        Term::chain(items.into_iter().map(IntoTerm::into_term).chain([Term::NIL]).collect())
    }
}

pub(super) fn mismatch(expected: &str, found: &Term) -> Error {
    Error::Convert(format!("expected {expected}, found {}", found.brief()))
}

impl IntoTerm for Term {
    #[inline]
    fn into_term(self) -> Term {
        self
    }
}

impl FromTerm for Term {
    fn from_term(term: &Term) -> Result<Term> {
        Ok(term.clone())
    }

    fn from_argument(mut argument: Argument<'_>) -> Parameter<Term> {
        argument.owned()
    }

    fn room_after(_: &Term, room: usize) -> Option<usize> {
        Some(room)
    }
}

impl<T: IntoTerm + Clone> IntoTerm for &T {
    fn into_term(self) -> Term {
        self.clone().into_term()
    }
}

/// Gives each type `IntoTerm`, and `Term` the matching `From`.
macro_rules! into_term {
    ($($type:ty),* => |$value:ident| $term:expr) => {$(
        impl From<$type> for Term {
            #[inline]
            fn from($value: $type) -> Term {
                $term
            }
        }

        impl IntoTerm for $type {
            #[inline]
            fn into_term(self) -> Term {
                self.into()
            }
        }
    )*};
}

into_term!(i64 => |value| Term(Node::Int(value)));
into_term!(i8, i16, i32, u8, u16, u32 => |value| Term(Node::Int(i64::from(value))));
into_term!(i128, isize, u64, u128, usize => |value| match i64::try_from(value) {
    Ok(value) => Term(Node::Int(value)),
    Err(_) => Term::from_number(Number::Big(value.into())),
});
into_term!(f64 => |value| Term(Node::Float(value)));
into_term!(f32 => |value| Term(Node::Float(f64::from(value))));
into_term!(&str, String, Box<str>, std::borrow::Cow<'_, str> => |text| Term::atom(text));
into_term!(char => |character| Term::atom(character.encode_utf8(&mut [0; 4])));

macro_rules! integer_from_term {
    ($($type:ty)*) => {$(
        impl FromTerm for $type {
            fn from_term(term: &Term) -> Result<$type> {
                if let Node::Int(value) = term.0 {
                    return <$type>::try_from(value).ok().ok_or_else(|| out_of_range::<$type>(term));
                }
                let value = term.number().and_then(integer).ok_or_else(|| mismatch("an integer", term))?;
                value.try_into().map_err(|_| out_of_range::<$type>(term))
            }

            #[inline]
            fn from_argument(argument: Argument<'_>) -> Parameter<$type> {
                if let Some(Ok(value)) = argument.cell.as_small().map(<$type>::try_from) {
                    return Ok(value);
                }
                match argument.store.number(argument.cell).and_then(integer) {
                    Some(value) => value.try_into().map_err(|_| argument.out_of_range(stringify!($type))),
                    None => Err(argument.expected("integer")),
                }
            }
        }
    )*};
}

integer_from_term!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

pub(super) fn integer(number: Number) -> Option<IBig> {
    match number {
        Number::Int(value) => Some(value.into()),
        Number::Big(value) => Some(value),
        Number::Ratio(_) | Number::Float(_) => None,
    }
}

fn out_of_range<T>(term: &Term) -> Error {
    Error::Convert(format!("{} is out of range for {}", term.brief(), type_name::<T>()))
}

macro_rules! float_from_term {
    ($($type:ty)*) => {$(
        impl FromTerm for $type {
            fn from_term(term: &Term) -> Result<$type> {
                let number = term.number().ok_or_else(|| mismatch("a number", term))?;
                let value = nearest_float(&number) as $type;
                if overflowed(&number, value.into()) { Err(out_of_range::<$type>(term)) } else { Ok(value) }
            }

            #[inline]
            fn from_argument(argument: Argument<'_>) -> Parameter<$type> {
                if let Some(value) = argument.cell.as_small() {
                    return Ok(value as $type);
                }
                let Some(number) = argument.store.number(argument.cell) else {
                    return Err(argument.expected("number"));
                };
                let value = nearest_float(&number) as $type;
                if overflowed(&number, value.into()) {
                    return Err(argument.out_of_range(stringify!($type)));
                }
                Ok(value)
            }
        }
    )*};
}

float_from_term!(f32 f64);

fn nearest_float(number: &Number) -> f64 {
    match number {
        Number::Int(value) => *value as f64,
        Number::Float(value) => *value,
        Number::Big(value) => value.to_f64().value(),
        Number::Ratio(value) => value.to_f64().value(),
    }
}

fn overflowed(number: &Number, converted: f64) -> bool {
    converted.is_infinite() && *number != Number::Float(converted)
}

impl From<bool> for Term {
    fn from(value: bool) -> Term {
        Term::constant(if value { "true" } else { "false" })
    }
}

impl IntoTerm for bool {
    const IS_VERDICT: bool = true;

    fn into_term(self) -> Term {
        self.into()
    }
}

impl FromTerm for bool {
    fn from_term(term: &Term) -> Result<bool> {
        match &term.0 {
            Node::Atom(name) => name.parse().ok(),
            _ => None,
        }
        .ok_or_else(|| mismatch("true or false", term))
    }

    fn from_argument(argument: Argument<'_>) -> Parameter<bool> {
        match argument.cell.as_atom() {
            Some(known::TRUE) => Ok(true),
            Some(known::FALSE) => Ok(false),
            _ => Err(argument.expected("bool")),
        }
    }
}

impl FromTerm for String {
    fn from_term(term: &Term) -> Result<String> {
        term.text().map(String::from).ok_or_else(|| mismatch("an atom or a string", term))
    }

    fn from_argument(mut argument: Argument<'_>) -> Parameter<String> {
        let is_handle =
            argument.cell.as_atom().is_some_and(|it| argument.store.atoms.is_handle(it));
        let text = argument.store.atom_or_string(argument.cell).filter(|_| !is_handle);
        let text = text.ok_or_else(|| argument.expected("atom"))?;
        argument.spend(text.len() + SMALLEST_BLOCK).map(|()| text.into())
    }
}

impl FromTerm for char {
    fn from_term(term: &Term) -> Result<char> {
        term.text().and_then(|text| text.parse().ok()).ok_or_else(|| mismatch("a character", term))
    }

    fn from_argument(argument: Argument<'_>) -> Parameter<char> {
        let text = argument.store.atom_or_string(argument.cell);
        text.and_then(|text| text.parse().ok()).ok_or_else(|| argument.expected("character"))
    }
}

impl<T: IntoTerm> IntoTerm for Vec<T> {
    fn into_term(self) -> Term {
        Term::list(self)
    }
}

impl<T: IntoTerm, const N: usize> IntoTerm for [T; N] {
    fn into_term(self) -> Term {
        Term::list(self)
    }
}

impl<T: IntoTerm + Clone> IntoTerm for &[T] {
    fn into_term(self) -> Term {
        Term::list(self)
    }
}

impl<T: IntoTerm> From<Vec<T>> for Term {
    fn from(items: Vec<T>) -> Term {
        items.into_term()
    }
}

impl<T: FromTerm> FromTerm for Vec<T> {
    fn from_term(term: &Term) -> Result<Vec<T>> {
        term.items().ok_or_else(|| mismatch("a list", term))?.map(T::from_term).collect()
    }

    fn from_argument(mut argument: Argument<'_>) -> Parameter<Vec<T>> {
        let items = argument.list_items()?;
        argument.spend(items.len().saturating_mul(size_of::<T>()) + SMALLEST_BLOCK)?;
        let mut values = Vec::with_capacity(items.len());
        for item in items {
            if !item.is(Tag::Int) {
                argument.spend(0)?;
            }
            values.push(T::from_argument(argument.part(item))?);
        }
        Ok(values)
    }

    fn room_after(term: &Term, room: usize) -> Option<usize> {
        let after = |room: usize, item| T::room_after(item, room.checked_sub(size_of::<T>())?);
        term.items().into_iter().flatten().try_fold(room, after)
    }
}

impl<A: IntoTerm, B: IntoTerm> IntoTerm for Pair<A, B> {
    fn into_term(self) -> Term {
        Term::assemble(Name::Constant("-"), smallvec![self.0.into_term(), self.1.into_term()])
    }
}

impl<A: IntoTerm, B: IntoTerm> From<Pair<A, B>> for Term {
    fn from(pair: Pair<A, B>) -> Term {
        pair.into_term()
    }
}

impl<A: FromTerm, B: FromTerm> FromTerm for Pair<A, B> {
    fn from_term(term: &Term) -> Result<Pair<A, B>> {
        let [first, second] = term.unpack("-").ok_or_else(|| mismatch("a pair", term))?;
        Ok(Pair(A::from_term(first)?, B::from_term(second)?))
    }

    #[inline]
    fn from_argument(mut argument: Argument<'_>) -> Parameter<Pair<A, B>> {
        let Some([first, second]) = argument.store.unpack(argument.cell, known::MINUS) else {
            return Err(argument.expected("pair"));
        };
        Ok(Pair(A::from_argument(argument.part(first))?, B::from_argument(argument.part(second))?))
    }

    fn room_after(term: &Term, room: usize) -> Option<usize> {
        let Some([first, second]) = term.unpack("-") else { return Some(room) };
        B::room_after(second, A::room_after(first, room)?)
    }
}
