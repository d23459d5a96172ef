//! Terms to and from the host's own types, through serde.

mod de;
mod ser;

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::convert::mismatch;
use super::{Error, Result, Term};

/// Stands for a field that `skip_serializing_if` leaves out.
const SKIPPED: &str = "$skipped";

/// Turns any serializable value into a term.
///
/// | Rust | term |
/// | --- | --- |
/// | numbers, `bool` | numbers, `true` and `false` |
/// | text, `char` | an atom |
/// | `None`, `Some(x)` | `none`, `some(X)` |
/// | a sequence, a tuple, `()` | a list |
/// | a map | a list of `Key-Value` |
/// | a struct | a compound named after it, with the fields in order; an atom if it has none |
/// | an enum | the same, named after the variant |
///
/// Names are kept as they are: choose others with `#[serde(rename)]` and `#[serde(rename_all)]`.
/// A field that `skip_serializing_if` leaves out keeps its place, as the atom `'$skipped'`.
///
/// ```
/// #[derive(serde::Serialize)]
/// #[serde(rename = "user")]
/// struct User {
///     name: String,
///     groups: Vec<u32>,
/// }
///
/// let term = caprolog::to_term(&User { name: "ada".into(), groups: vec![4, 27] })?;
/// assert_eq!(term.to_string(), "user(ada,[4,27])");
/// # Ok::<(), caprolog::Error>(())
/// ```
pub fn to_term<T: Serialize + ?Sized>(value: &T) -> Result<Term> {
    value.serialize(ser::Serializer { makes_dicts: false })
}

/// Turns a struct or a map into a dict, of the shape that `json_read_dict/2` gives.
///
/// It differs from [`to_term`] in that each struct is a dict with its name as the tag, each map a
/// dict with a variable as the tag, text a string, `None` the atom `null` and `Some(x)` just `X`.
/// A key that is neither text nor an integer of up to 60 bits is an [`Error::Convert`].
///
/// ```
/// #[derive(serde::Serialize)]
/// #[serde(rename = "user")]
/// struct User {
///     name: &'static str,
///     age: Option<u8>,
/// }
///
/// let term = caprolog::to_dict(&User { name: "Ada", age: None })?;
/// assert_eq!(term.to_string(), r#"user{age:null,name:"Ada"}"#);
/// # Ok::<(), caprolog::Error>(())
/// ```
pub fn to_dict<T: Serialize + ?Sized>(value: &T) -> Result<Term> {
    let term = value.serialize(ser::Serializer { makes_dicts: true })?;
    if term.dict_parts().is_some() { Ok(term) } else { Err(mismatch("a struct or a map", &term)) }
}

/// Reads a value from a term of the shape that [`to_term`] or [`to_dict`] gives it.
///
/// Text may also be a string, and a struct may also be a list of `Field-Value` or a dict with any tag. A term that nests
/// more than 128 levels, the length of lists aside, is an [`Error::Convert`].
///
/// ```
/// use caprolog::Term;
///
/// let ages = Term::list([Term::list([Term::atom("ada"), Term::from(36)])]);
/// let ages: Vec<(String, u8)> = caprolog::from_term(&ages)?;
/// assert_eq!(ages, [("ada".to_string(), 36)]);
/// # Ok::<(), caprolog::Error>(())
/// ```
pub fn from_term<'a, T: Deserialize<'a>>(term: &'a Term) -> Result<T> {
    let (deserializer, stack) = (de::Deserializer::new(term)?, de::stack_for(term));
    stacker::maybe_grow(stack, stack, || T::deserialize(deserializer))
}

impl serde::ser::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        Error::Convert(message.to_string())
    }
}

impl serde::de::Error for Error {
    fn custom<T: Display>(message: T) -> Error {
        Error::Convert(message.to_string())
    }
}
