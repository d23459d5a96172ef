//! Deserializing from terms.

use serde::de::value::{BorrowedStrDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeSeed, IntoDeserializer, Visitor};

use super::SKIPPED;
use crate::api::convert::mismatch;
use crate::api::term::Node;
use crate::api::{Error, FromTerm, Result, Term};
use crate::term::Number;

/// serde recurses on the Rust stack for each level.
const MAX_DEPTH: u8 = 128;
/// Rust values share nothing, so a term that shares subterms may be too large to become one.
const MAX_SIZE: u64 = 1 << 28;

/// The bytes of Rust stack that reading a term may take. Frames are far larger without optimisation.
pub(super) fn stack_for(term: &Term) -> usize {
    const LEVEL: usize = if cfg!(debug_assertions) { 64 << 10 } else { 8 << 10 };
    LEVEL * term.size().min(MAX_DEPTH.into()) as usize
}

#[derive(Clone, Copy)]
pub(super) struct Deserializer<'a> {
    term: &'a Term,
    depth: u8,
    /// Within a dict, an `Option` may also be `null` or the bare value, as JSON has it.
    is_in_dict: bool,
}

impl<'a> Deserializer<'a> {
    pub(super) fn new(term: &'a Term) -> Result<Deserializer<'a>> {
        if term.size() > MAX_SIZE {
            return Err(Error::Convert("the term is too large to convert".into()));
        }
        Ok(Deserializer { term, depth: 0, is_in_dict: false })
    }

    /// Makes the deserializers of the next level.
    fn descend(self) -> Result<impl Fn(&'a Term) -> Deserializer<'a>> {
        if self.depth == MAX_DEPTH {
            return Err(Error::Convert(format!("the term nests more than {MAX_DEPTH} levels")));
        }
        let is_in_dict = self.is_in_dict || self.is_dict();
        Ok(move |term| Deserializer { term, depth: self.depth + 1, is_in_dict })
    }

    fn is_dict(self) -> bool {
        self.term.dict_parts().is_some()
    }

    fn is_null(self) -> bool {
        self.is_in_dict && matches!(&self.term.0, Node::Atom(name) if &**name == "null")
    }

    /// The name of an atom, a string or a compound, or the tag of a dict.
    fn name(self) -> Option<&'a str> {
        if let Some((tag, _)) = self.term.dict_parts() {
            return tag.text();
        }
        match &self.term.0 {
            Node::Compound(compound) => Some(&compound.name),
            _ => self.term.text(),
        }
    }

    fn named(self, name: &str) -> Result<Deserializer<'a>> {
        if self.name() == Some(name) {
            Ok(self)
        } else {
            Err(mismatch(&format!("a term named {name}"), self.term))
        }
    }

    fn arguments(self, count: usize) -> Result<&'a [Term]> {
        match self.term.args() {
            args if args.len() == count => Ok(args),
            _ => Err(mismatch(&format!("a term of arity {count}"), self.term)),
        }
    }

    fn only_argument(self) -> Result<Deserializer<'a>> {
        Ok(self.descend()?(&self.arguments(1)?[0]))
    }

    fn visit_seq<V: Visitor<'a>>(
        self,
        items: impl Iterator<Item = &'a Term>,
        visitor: V,
    ) -> Result<V::Value> {
        de::Deserializer::deserialize_any(SeqDeserializer::new(items.map(self.descend()?)), visitor)
    }

    fn visit_fields<V: Visitor<'a>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let args = self.term.args();
        // Aliases are listed among the fields, and only positions tell those apart.
        if args.len() != fields.len() {
            return self.visit_seq(args.iter(), visitor);
        }
        let part = self.descend()?;
        let given = fields.iter().zip(args).filter(|(_, arg)| arg.text() != Some(SKIPPED));
        visitor.visit_map(MapDeserializer::new(given.map(|(&field, arg)| (field, part(arg)))))
    }

    /// The keys and values, if this is a dict or a list of pairs.
    fn pairs(self) -> Option<Vec<(&'a Term, &'a Term)>> {
        if let Some((_, entries)) = self.term.dict_parts() {
            return Some(entries.collect());
        }
        self.term.items()?.map(|item| item.unpack("-").map(|[key, value]| (key, value))).collect()
    }
}

impl<'a> IntoDeserializer<'a, Error> for Deserializer<'a> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! deserialize_simply {
    ($($method:ident $visit:ident),*) => {$(
        fn $method<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
            visitor.$visit(FromTerm::from_term(self.term)?)
        }
    )*};
}

impl<'a> de::Deserializer<'a> for Deserializer<'a> {
    type Error = Error;

    deserialize_simply! {
        deserialize_i8 visit_i8, deserialize_i16 visit_i16, deserialize_i32 visit_i32,
        deserialize_u8 visit_u8, deserialize_u16 visit_u16, deserialize_u32 visit_u32,
        deserialize_i64 visit_i64, deserialize_i128 visit_i128,
        deserialize_u64 visit_u64, deserialize_u128 visit_u128,
        deserialize_f32 visit_f32, deserialize_f64 visit_f64,
        deserialize_bool visit_bool, deserialize_char visit_char,
        deserialize_bytes visit_byte_buf, deserialize_byte_buf visit_byte_buf
    }

    /// For types that take their shape from the data, such as untagged enums.
    fn deserialize_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        if self.is_dict() || self.pairs().is_some_and(|pairs| !pairs.is_empty()) {
            return self.deserialize_map(visitor);
        }
        if let Some(items) = self.term.items() {
            return self.visit_seq(items, visitor);
        }
        match &self.term.0 {
            Node::Var(_) | Node::Object(_) => Err(mismatch("a value", self.term)),
            Node::Int(value) => visitor.visit_i64(*value),
            Node::Exact(number) if matches!(**number, Number::Big(_)) => {
                match u64::from_term(self.term) {
                    Ok(value) => visitor.visit_u64(value),
                    Err(_) => self.deserialize_i128(visitor),
                }
            }
            Node::Exact(_) | Node::Float(_) => self.deserialize_f64(visitor),
            Node::Atom(name) if matches!(&**name, "true" | "false") => {
                self.deserialize_bool(visitor)
            }
            Node::Atom(name) if &**name == "none" || self.is_null() => visitor.visit_none(),
            Node::Atom(_) | Node::String(_) => self.deserialize_str(visitor),
            Node::Compound(_) if self.term.unpack::<1>("some").is_some() => {
                self.deserialize_option(visitor)
            }
            Node::Compound(compound) => self.visit_seq(compound.args.iter(), visitor),
        }
    }

    fn deserialize_str<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let text = self.term.text().ok_or_else(|| mismatch("an atom or a string", self.term))?;
        visitor.visit_borrowed_str(text)
    }

    fn deserialize_string<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        match (self.name(), self.term.args()) {
            _ if self.is_null() => visitor.visit_none(),
            _ if self.is_in_dict && (self.is_dict() || matches!(self.term.0, Node::String(_))) => {
                visitor.visit_some(self)
            }
            (Some("none"), []) => visitor.visit_none(),
            (Some("some"), [_]) => visitor.visit_some(self.only_argument()?),
            _ if self.is_in_dict => visitor.visit_some(self),
            _ => Err(mismatch("none or some(Value)", self.term)),
        }
    }

    fn deserialize_unit<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.deserialize_unit_struct("[]", visitor)
    }

    fn deserialize_unit_struct<V: Visitor<'a>>(self, name: &str, visitor: V) -> Result<V::Value> {
        self.named(name)?.arguments(0)?;
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'a>>(
        self,
        name: &str,
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_newtype_struct(self.named(name)?.only_argument()?)
    }

    fn deserialize_seq<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        self.visit_seq(self.term.items().ok_or_else(|| mismatch("a list", self.term))?, visitor)
    }

    fn deserialize_tuple<V: Visitor<'a>>(self, _: usize, visitor: V) -> Result<V::Value> {
        match self.term.unpack::<2>("-") {
            Some(pair) => self.visit_seq(pair.iter(), visitor),
            None => self.deserialize_seq(visitor),
        }
    }

    fn deserialize_tuple_struct<V: Visitor<'a>>(
        self,
        name: &str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value> {
        de::VariantAccess::tuple_variant(self.named(name)?, count, visitor)
    }

    fn deserialize_map<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        let pairs = self.pairs().ok_or_else(|| mismatch("a list of pairs or a dict", self.term))?;
        let part = self.descend()?;
        let entries = pairs.into_iter().map(|(key, value)| (part(key), part(value)));
        visitor.visit_map(MapDeserializer::new(entries))
    }

    fn deserialize_struct<V: Visitor<'a>>(
        self,
        name: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.is_dict() || self.term.items().is_some() {
            self.deserialize_map(visitor)
        } else {
            self.named(name)?.visit_fields(fields, visitor)
        }
    }

    fn deserialize_enum<V: Visitor<'a>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value> {
        visitor.visit_enum(self)
    }

    fn deserialize_ignored_any<V: Visitor<'a>>(self, visitor: V) -> Result<V::Value> {
        visitor.visit_unit()
    }
}

impl<'a> de::EnumAccess<'a> for Deserializer<'a> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self)> {
        let name = self.name().ok_or_else(|| mismatch("an atom or a compound", self.term))?;
        Ok((seed.deserialize(BorrowedStrDeserializer::<Error>::new(name))?, self))
    }
}

impl<'a> de::VariantAccess<'a> for Deserializer<'a> {
    type Error = Error;

    fn unit_variant(self) -> Result<()> {
        self.arguments(0).map(drop)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value> {
        seed.deserialize(self.only_argument()?)
    }

    fn tuple_variant<V: Visitor<'a>>(self, count: usize, visitor: V) -> Result<V::Value> {
        self.visit_seq(self.arguments(count)?.iter(), visitor)
    }

    fn struct_variant<V: Visitor<'a>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        if self.is_dict() {
            de::Deserializer::deserialize_map(self, visitor)
        } else {
            self.visit_fields(fields, visitor)
        }
    }
}
