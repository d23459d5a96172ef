//! What is made of a match: terms for its groups, and replacement text.

use std::ops::Range;

use smallvec::SmallVec;

use super::options::{Kind, Request};
use super::pattern::Groups;
use crate::builtins::args::TextKind;
use crate::machine::Machine;
use crate::syntax::parse_number;
use crate::term::{Cell, Entry, Result};

/// A group's name without a suffix such as `_I`, and the kind that this asks for.
fn typed_name<'a>(m: &mut Machine, name: &'a str, default: Kind) -> Result<(&'a str, Kind)> {
    let Some((stem, suffix)) = name.rsplit_once('_').filter(|it| !it.0.is_empty()) else {
        return Ok((name, default));
    };
    match suffix.as_bytes() {
        b"S" => Ok((stem, Kind::String)),
        b"A" => Ok((stem, Kind::Atom)),
        b"R" => Ok((stem, Kind::Range)),
        b"I" | b"F" | b"N" | b"T" => Ok((stem, Kind::Term)),
        [b'A'..=b'Z'] => {
            let suffix = m.atom(suffix);
            Err(m.existence_error("re_type_flag", suffix))
        }
        _ => Ok((name, default)),
    }
}

pub(super) type Keys = SmallVec<[(Cell, Kind); 6]>;

/// The key and kind of each group.
pub(super) fn keys(m: &mut Machine, request: &Request) -> Result<Keys> {
    let key = |(number, name): (usize, &Option<String>)| match name {
        None => Ok((Cell::count(number), request.kind)),
        Some(name) => typed_name(m, name, request.kind).map(|(name, kind)| (m.atom(name), kind)),
    };
    request.pattern.names.iter().enumerate().map(key).collect()
}

fn number(m: &mut Machine, text: &str) -> Result<Option<Cell>> {
    Ok(parse_number(m, text)?.map(|it| m.new_number(it)))
}

/// Makes terms of parts of a subject.
pub(super) struct Pieces<'a> {
    text: &'a str,
    /// The last offset that was counted, in bytes and in characters.
    counted: (usize, usize),
    /// `Text-Variable` for each part that is yet to be read as a term.
    pub(super) unread: Vec<Cell>,
}

impl<'a> Pieces<'a> {
    pub(super) fn new(text: &'a str) -> Pieces<'a> {
        Pieces { text, counted: (0, 0), unread: Vec::new() }
    }

    fn characters_before(&mut self, offset: usize) -> usize {
        let (bytes, characters) = self.counted;
        let between = self.text[bytes.min(offset)..bytes.max(offset)].chars().count();
        self.counted =
            (offset, if offset < bytes { characters - between } else { characters + between });
        self.counted.1
    }

    pub(super) fn term(
        &mut self,
        m: &mut Machine,
        kind: Kind,
        range: Range<usize>,
    ) -> Result<Cell> {
        let part = self.text.get(range.clone()).unwrap_or_default();
        m.pace(part.len(), 0)?;
        match kind {
            Kind::String => m.text_term(TextKind::String, part),
            Kind::Term | Kind::Number if let Some(number) = number(m, part)? => Ok(number),
            Kind::Atom | Kind::Number => m.text_term(TextKind::Atom, part),
            Kind::Range => {
                let start = Cell::count(self.characters_before(range.start));
                Ok(m.pair(start, Cell::count(part.chars().count())))
            }
            Kind::Term => {
                let (text, variable) = (m.text_term(TextKind::String, part)?, m.new_var());
                self.unread.push(m.pair(text, variable));
                Ok(variable)
            }
        }
    }

    /// A group that took no part is empty, or is left out if no later one did.
    pub(super) fn dict(&mut self, m: &mut Machine, keys: &Keys, groups: &Groups) -> Result<Cell> {
        let count = groups.iter().rposition(Option::is_some).map_or(0, |last| last + 1);
        let end = groups[0].as_ref().map_or(0, |it| it.end);
        let mut entries = SmallVec::<[Entry; 8]>::new();
        for (&(key, kind), range) in keys.iter().zip(groups).take(count) {
            let value = self.term(m, kind, range.clone().unwrap_or(end..end))?;
            entries.push(Entry { key, value });
        }
        let tag = m.atom("re_match");
        m.dict(tag, &mut entries).map_err(|key| m.duplicate_key(key))
    }
}

enum Part<'a> {
    Text(&'a str),
    Group(usize, Kind),
}

/// Replacement text, with `$1`, `\1`, `$name` and `${name}` for groups.
pub(super) struct Template<'a>(SmallVec<[Part<'a>; 4]>);

impl<'a> Template<'a> {
    pub(super) fn new(
        m: &mut Machine,
        request: &Request,
        mut rest: &'a str,
    ) -> Result<Template<'a>> {
        let mut parts = SmallVec::new();
        while let Some(at) = rest.find(['$', '\\']) {
            m.pace_off_heap(at + 1, size_of::<Part>() * parts.len())?;
            let (sign, after) = rest[at..].split_at(1);
            let inside = after.strip_prefix('{').unwrap_or(after);
            let is_number = inside.starts_with(|it: char| it.is_ascii_digit());
            let belongs =
                |it: char| it.is_ascii_digit() || !is_number && (it.is_alphabetic() || it == '_');
            let (name, beyond) =
                inside.split_at(inside.find(|it| !belongs(it)).unwrap_or(inside.len()));
            let beyond =
                if after.starts_with('{') { beyond.strip_prefix('}') } else { Some(beyond) };
            if let Some(beyond) = beyond.filter(|_| !name.is_empty()) {
                parts.extend([Part::Text(&rest[..at]), group_named(m, request, name)?]);
                rest = beyond;
            } else {
                parts.push(Part::Text(&rest[..=at]));
                rest = after.strip_prefix(sign).unwrap_or(after);
            }
        }
        parts.push(Part::Text(rest));
        Ok(Template(parts))
    }

    pub(super) fn expand(
        &self,
        m: &mut Machine,
        text: &str,
        groups: &Groups,
        out: &mut String,
    ) -> Result<()> {
        for part in &self.0 {
            let length = out.len();
            match *part {
                Part::Text(text) => out.push_str(text),
                Part::Group(group, kind) => {
                    let range = groups.get(group).cloned().flatten();
                    let part = range.and_then(|it| text.get(it)).unwrap_or_default();
                    match if kind == Kind::Term { number(m, part)? } else { None } {
                        Some(number) => out.push_str(&m.text(number)?),
                        None => out.push_str(part),
                    }
                }
            }
            m.pace_off_heap(1 + out.len() - length, 2 * out.len())?;
        }
        Ok(())
    }
}

fn group_named<'a>(m: &mut Machine, request: &Request, name: &str) -> Result<Part<'a>> {
    let keys = keys(m, request)?;
    let key = name.parse().map_or_else(|_| m.atom(name), |it: u32| Cell::small(it.into()));
    let by_number = key.as_small().map(|it| it as usize).filter(|&it| it < keys.len());
    match by_number.or_else(|| keys.iter().position(|it| it.0 == key)) {
        Some(group) => Ok(Part::Group(group, keys[group].1)),
        None => Err(m.existence_error("key", key)),
    }
}
