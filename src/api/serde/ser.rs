//! Serializing to terms.

use serde::Serialize;
use serde::ser;

use super::{SKIPPED, to_term};
use crate::api::convert::mismatch;
use crate::api::term::{Name, Node};
use crate::api::{Error, IntoTerm, Pair, Result, Term};
use crate::term::Cell;

#[derive(Clone, Copy)]
pub(super) struct Serializer {
    pub(super) makes_dicts: bool,
}

/// The elements of a list, or the arguments of a compound if there is a name.
pub(super) struct Parts {
    serializer: Serializer,
    name: Option<&'static str>,
    parts: Vec<Term>,
    /// The keys of the parts, if they are to be a dict.
    keys: Option<Vec<Term>>,
}

impl Serializer {
    fn parts(self, name: Option<&'static str>) -> Result<Parts> {
        Ok(Parts { serializer: self, name, parts: Vec::new(), keys: None })
    }

    fn keyed_parts(self, name: Option<&'static str>) -> Result<Parts> {
        Ok(Parts { keys: self.makes_dicts.then(Vec::new), ..self.parts(name)? })
    }
}

impl Parts {
    fn push<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.parts.push(value.serialize(self.serializer)?);
        Ok(())
    }

    fn finish(self) -> Result<Term> {
        if let Some(keys) = self.keys {
            let tag = self.name.map_or_else(Term::anonymous, Term::constant);
            return Ok(Term::dict_of_keys(tag, keys.into_iter().zip(self.parts).collect()));
        }
        Ok(match self.name {
            None => Term::list(self.parts),
            Some(name) if self.parts.is_empty() => Term::constant(name),
            Some(name) => Term::assemble(Name::Constant(name), self.parts.into()),
        })
    }
}

macro_rules! serialize_simply {
    ($($method:ident $type:ty),*) => {$(
        fn $method(self, value: $type) -> Result<Term> {
            Ok(value.into_term())
        }
    )*};
}

impl ser::Serializer for Serializer {
    type Ok = Term;
    type Error = Error;
    type SerializeSeq = Parts;
    type SerializeTuple = Parts;
    type SerializeTupleStruct = Parts;
    type SerializeTupleVariant = Parts;
    type SerializeMap = Parts;
    type SerializeStruct = Parts;
    type SerializeStructVariant = Parts;

    serialize_simply! {
        serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64,
        serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64,
        serialize_i128 i128, serialize_u128 u128, serialize_f32 f32, serialize_f64 f64,
        serialize_bool bool, serialize_bytes &[u8],
        serialize_unit_struct &'static str
    }

    fn serialize_char(self, value: char) -> Result<Term> {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_str(self, text: &str) -> Result<Term> {
        Ok(if self.makes_dicts { Term::string(text) } else { Term::atom(text) })
    }

    fn serialize_none(self) -> Result<Term> {
        Ok(Term::constant(if self.makes_dicts { "null" } else { "none" }))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<Term> {
        if self.makes_dicts {
            value.serialize(self)
        } else {
            self.serialize_newtype_struct("some", value)
        }
    }

    fn serialize_unit(self) -> Result<Term> {
        Ok(Term::NIL)
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &'static str) -> Result<Term> {
        Ok(Term::constant(variant))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result<Term> {
        Parts { parts: vec![value.serialize(self)?], ..self.parts(Some(name))? }.finish()
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &'static str,
        value: &T,
    ) -> Result<Term> {
        self.serialize_newtype_struct(variant, value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts> {
        self.parts(None)
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts> {
        self.parts(None)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts> {
        self.keyed_parts(None)
    }

    fn serialize_tuple_struct(self, name: &'static str, _: usize) -> Result<Parts> {
        self.parts(Some(name))
    }

    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Parts> {
        self.keyed_parts(Some(name))
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Parts> {
        self.parts(Some(name))
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Parts> {
        self.keyed_parts(Some(name))
    }
}

macro_rules! collect_parts {
    ($($trait:ident::$method:ident($($field:ty)?)),*) => {$(
        impl ser::$trait for Parts {
            type Ok = Term;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $(key: $field,)? value: &T) -> Result<()> {
                $(if let Some(keys) = &mut self.keys {
                    keys.push(Term::constant(key as $field));
                })?
                self.push(value)
            }

            $(
                /// A skipped field keeps its place, so that the others keep theirs.
                fn skip_field(&mut self, _: $field) -> Result<()> {
                    self.parts.extend(self.keys.is_none().then(|| Term::constant(SKIPPED)));
                    Ok(())
                }
            )?

            fn end(self) -> Result<Term> {
                self.finish()
            }
        }
    )*};
}

collect_parts! {
    SerializeSeq::serialize_element(),
    SerializeTuple::serialize_element(),
    SerializeTupleStruct::serialize_field(),
    SerializeTupleVariant::serialize_field(),
    SerializeStruct::serialize_field(&'static str),
    SerializeStructVariant::serialize_field(&'static str)
}

impl ser::SerializeMap for Parts {
    type Ok = Term;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        let Some(keys) = &mut self.keys else { return self.push(key) };
        let key = to_term(key)?;
        match key.0 {
            Node::Atom(_) | Node::Int(Cell::MIN_INT..=Cell::MAX_INT) => keys.push(key),
            _ => return Err(mismatch("the key of a dict", &key)),
        }
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        if self.keys.is_some() {
            return self.push(value);
        }
        let key = self.parts.pop().ok_or_else(|| Error::Convert("a value has no key".into()))?;
        self.parts.push(Pair(key, to_term(value)?).into_term());
        Ok(())
    }

    fn end(self) -> Result<Term> {
        self.finish()
    }
}
