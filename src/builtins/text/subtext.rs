//! Parts of a text, by position or by search. Each answer takes time for its own size only.

use super::conversion::to_lower;
use crate::builtins::args::{Text, TextKind};
use crate::machine::{Attempt, Builtin, Flow, Generator, Machine};
use crate::term::{Cell, IndexedText, Result, Store, Terms, Throw};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::control(
        "sub_atom",
        &["+Atom", "?Before", "?Length", "?After", "?Sub"],
        "Sub is the atom of Length characters that has Before characters of Atom before it and After after it. Gives the answers from left to right, shortest first.",
        sub_atom,
    ).iso(),
    Builtin::control(
        "sub_string",
        &["+Text", "?Before", "?Length", "?After", "?Sub"],
        "Like sub_atom/5, but Sub is a string.",
        |m, a| sub_text(m, a, TextKind::String),
    ),
    Builtin::det(
        "sub_atom_icasechk",
        &["+Text", "?Start", "+Sub"],
        "Sub is in Text after Start characters, where a lower-case letter of Sub matches either case. Gives the first answer only.",
        sub_atom_icasechk,
    ),
    Builtin::control(
        "string_code",
        &["?Index", "+Text", "?Code"],
        "Code is the character code at Index in Text, counting from 1. Fails beyond either end.",
        string_code,
    ),
    Builtin::det(
        "get_string_code",
        &["+Index", "+Text", "-Code"],
        "Like string_code/3, but raises a domain error beyond either end.",
        get_string_code,
    ),
];

/// ISO 8.16.3.
fn sub_atom(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    if m.flags.iso {
        m.expect_atom(a[0])?;
        m.var_or(a[4], Store::expect_atom)?;
    }
    sub_text(m, a, TextKind::Atom)
}

/// An atomic argument whose text is read in place. Only a number needs a text of its own.
struct Operand(Option<Text>);

impl Operand {
    fn new(m: &mut Machine, term: Cell, kind: TextKind) -> Result<Operand> {
        if m.indexed_text(m.resolve(term)).is_some() {
            return Ok(Operand(None));
        }
        let expected = if kind == TextKind::Atom { "atom" } else { "string" };
        Ok(Operand(Some(m.atomic_text(term, expected)?)))
    }

    fn view<'a>(&'a self, store: &'a Store, term: Cell) -> IndexedText<'a> {
        let in_place = store.indexed_text(store.resolve(term));
        in_place.unwrap_or_else(|| IndexedText::ascii(self.0.as_deref().unwrap_or_default()))
    }
}

fn sub_text(m: &mut Machine, a: &[Cell], kind: TextKind) -> Result<Flow> {
    let whole = Operand::new(m, a[0], kind)?;
    let sub = (!a[4].is_var()).then(|| Operand::new(m, a[4], kind)).transpose()?;
    let before = m.var_or(a[1], Store::expect_natural)?;
    let length = m.var_or(a[2], Store::expect_natural)?;
    let after = m.var_or(a[3], Store::expect_natural)?;

    let total = whole.view(m, a[0]).chars;
    let length = sub.as_ref().map(|sub| sub.view(m, a[4]).chars).or(length);
    let Some(slack) =
        [before, length, after].into_iter().flatten().try_fold(total, usize::checked_sub)
    else {
        return Ok(Flow::Fail);
    };
    let (start, size, sweep) = match (before, length, after) {
        (Some(before), Some(length), _) => (before, length, None),
        (Some(before), None, Some(_)) => (before, slack, None),
        (None, Some(length), Some(_)) => (slack, length, None),
        (Some(before), None, None) => (before, 0, Some(Sweep::End)),
        (None, None, Some(_)) => (0, slack, Some(Sweep::Start)),
        (None, Some(length), None) => (0, length, Some(Sweep::Window)),
        (None, None, None) => (0, 0, Some(Sweep::Both)),
    };
    let part = Part { whole, sub, kind, total, before: start, length: size };
    Ok(match sweep {
        Some(sweep) => Flow::Generate(Box::new(Parts { part, sweep })),
        None => part.unify(m, a)?.into(),
    })
}

/// One candidate answer.
struct Part {
    whole: Operand,
    sub: Option<Operand>,
    kind: TextKind,
    total: usize,
    before: usize,
    length: usize,
}

impl Part {
    fn after(&self) -> usize {
        self.total - self.before - self.length
    }

    fn unify(&self, m: &mut Machine, a: &[Cell]) -> Result<bool> {
        let counts = [self.before, self.length, self.after()];
        if !a[1..4].iter().zip(counts).all(|(&term, count)| m.unify(term, Cell::count(count))) {
            return Ok(false);
        }
        let text = self.whole.view(m, a[0]).slice(self.before, self.length);
        m.charge(text.len());
        if let Some(sub) = &self.sub {
            return Ok(sub.view(m, a[4]).text == text);
        }
        if self.kind == TextKind::Atom
            && let Some(atom) = m.atoms.find(text)
        {
            return Ok(m.unify(a[4], atom.cell()));
        }
        let text = text.to_owned();
        m.unify_text(a[4], self.kind, &text)
    }

    /// Moves on to the next place where a known `sub` occurs, if there is one.
    fn seek(&mut self, m: &Machine, a: &[Cell]) -> bool {
        let Some(sub) = &self.sub else { return true };
        let rest = self.whole.view(m, a[0]).after(self.before);
        let found = rest.find(sub.view(m, a[4]).text);
        m.charge(found.unwrap_or(rest.len()));
        let Some(skipped) = found else { return false };
        self.before += rest[..skipped].chars().count();
        true
    }
}

/// What moves from one answer to the next.
enum Sweep {
    Start,
    End,
    Window,
    Both,
}

struct Parts {
    part: Part,
    sweep: Sweep,
}

impl Generator for Parts {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt> {
        let part = &mut self.part;
        if !part.seek(m, a) {
            return Ok(Attempt::Last(false));
        }
        let unified = part.unify(m, a)?;
        (part.before, part.length) = match self.sweep {
            Sweep::Start if part.length > 0 => (part.before + 1, part.length - 1),
            Sweep::Window if part.after() > 0 => (part.before + 1, part.length),
            Sweep::End | Sweep::Both if part.after() > 0 => (part.before, part.length + 1),
            Sweep::Both if part.length > 0 => (part.before + 1, 0),
            _ => return Ok(Attempt::Last(unified)),
        };
        Ok(Attempt::More(unified))
    }
}

fn sub_atom_icasechk(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let start = m.var_or(a[1], Store::expect_natural)?;
    let (text, sub) = (m.text(a[0])?, m.text(a[2])?);
    let starts = text.char_indices().map(|(at, _)| at).chain([text.len()]).enumerate();
    for (position, at) in starts.filter(|(position, _)| start.is_none_or(|it| it == *position)) {
        m.pace_off_heap(1 + sub.len(), 0)?;
        let mut rest = text[at..].chars();
        if sub
            .chars()
            .all(|wanted| rest.next().is_some_and(|it| it == wanted || to_lower(it) == wanted))
        {
            return Ok(m.unify(a[1], Cell::count(position)));
        }
    }
    Ok(false)
}

/// A list or a number is made a string, so that it can be indexed.
fn indexable(m: &mut Machine, text: Cell) -> Result<Cell> {
    if text != Cell::NIL && m.indexed_text(m.resolve(text)).is_some() {
        Ok(text)
    } else {
        let text = m.text(text)?;
        m.text_term(TextKind::String, &text)
    }
}

fn code_at(store: &Store, text: Cell, index: usize) -> Option<Cell> {
    let character = store.indexed_text(text)?.after(index.checked_sub(1)?).chars().next()?;
    Some(Cell::count(character as usize))
}

fn string_code(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    if a[1].is_number() {
        return Err(m.type_error("text", a[1]));
    }
    let text = indexable(m, a[1])?;
    let Some(index) = m.var_or(a[0], Store::expect_natural)? else {
        return Ok(Flow::Generate(Box::new(Codes { text: m.text(a[1])?, at: 0, index: 0 })));
    };
    Ok(code_at(m, text, index).is_some_and(|code| m.unify(a[2], code)).into())
}

struct Codes {
    text: Text,
    at: usize,
    index: usize,
}

impl Generator for Codes {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt> {
        let Some(character) = self.text[self.at..].chars().next() else {
            return Ok(Attempt::Last(false));
        };
        self.at += character.len_utf8();
        self.index += 1;
        let unified = m.unify(a[0], Cell::count(self.index))
            && m.unify(a[2], Cell::count(character as usize));
        Ok(if self.at < self.text.len() { Attempt::More(unified) } else { Attempt::Last(unified) })
    }
}

fn get_string_code(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = indexable(m, a[1])?;
    let index = usize::try_from(m.expect_int(a[0])?).unwrap_or(0);
    if let Some(code) = code_at(m, text, index) {
        return Ok(m.unify(a[2], code));
    }
    let length = m.indexed_text(text).map_or(0, |text| text.chars);
    let range = m.compound("range", &[Cell::count(1), Cell::count(length)]);
    Err(Throw::Error(m.compound("domain_error", &[range, a[0]])))
}
