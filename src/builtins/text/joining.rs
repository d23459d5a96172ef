//! Joining texts and splitting them.

use crate::builtins::args::{Text, TextKind};
use crate::machine::{Attempt, Builtin, Flow, Generator, Machine};
use crate::term::{Cell, ListEnd, Result, Tag, Terms, Throw, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::mostly_det(
        "atom_concat",
        &["?Start", "?End", "?Whole"],
        "Whole is the atom Start followed by End. Given only Whole, gives each way to split it.",
        atom_concat,
    )
    .iso(),
    Builtin::mostly_det(
        "string_concat",
        &["?Start", "?End", "?Whole"],
        "Whole is the string Start followed by End. Given only Whole, gives each way to split it.",
        |m, a| concat(m, a, TextKind::String, |m, part| m.atomic_text(part, "atomic")),
    ),
    Builtin::control(
        "text_concat",
        &["?Start", "?End", "?Whole"],
        "Like atom_concat/3 for any text. The result is a string if an argument is one, else a list if an argument is one, else an atom.",
        text_concat,
    ),
    Builtin::det(
        "atomic_list_concat",
        &["+List", "-Atom"],
        "Atom is the atoms, strings and numbers of List, one after another.",
        |m, a| join_or_split(m, a[0], None, a[1], TextKind::Atom),
    ),
    Builtin::det(
        "atomic_list_concat",
        &["?List", "+Separator", "?Atom"],
        "Atom is the elements of List with Separator between them. If List is not fully known, splits Atom into atoms at each Separator.",
        |m, a| join_or_split(m, a[0], Some(a[1]), a[2], TextKind::Atom),
    ),
    Builtin::det(
        "atomics_to_string",
        &["+List", "-String"],
        "Like atomic_list_concat/2, giving a string.",
        |m, a| join_or_split(m, a[0], None, a[1], TextKind::String),
    ),
    Builtin::det(
        "atomics_to_string",
        &["?List", "+Separator", "?String"],
        "Like atomic_list_concat/3, giving a string.",
        |m, a| join_or_split(m, a[0], Some(a[1]), a[2], TextKind::String),
    ),
    Builtin::det(
        "split_string",
        &["+Text", "+Separators", "+Pad", "-Strings"],
        "Splits Text at each of the characters in Separators, and strips the characters in Pad from both ends of each part. A run of separators that are also in Pad counts as one.",
        split_string,
    ),
    Builtin::control(
        "normalize_space",
        &["+Output", "+Text"],
        "Writes Text to Output, as format/3 takes it, without white space at its ends and with one space for each run of it inside.",
        normalize_space,
    ),
];

/// ISO 8.16.2.
fn atom_concat(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    if m.flags.iso
        && let Some(&culprit) = a.iter().find(|part| !part.is_var() && !part.is_atom())
    {
        return Err(m.type_error("atom", culprit));
    }
    concat(m, a, TextKind::Atom, |m, part| m.atomic_text(part, "atomic"))
}

fn text_concat(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let kind = match a.iter().find(|part| part.is(Tag::List)) {
        _ if a.iter().any(|part| part.is(Tag::String)) => TextKind::String,
        Some(&list) if m.arg(list, 0).is_atom() => TextKind::Chars,
        Some(_) => TextKind::Codes,
        None => TextKind::Atom,
    };
    concat(m, a, kind, |m, part| m.text(part))
}

fn concat(
    m: &mut Machine,
    a: &[Cell],
    kind: TextKind,
    text_of: fn(&mut Machine, Cell) -> Result<Text>,
) -> Result<Flow> {
    let mut known = |part: Cell| (!part.is_var()).then(|| text_of(m, part)).transpose();
    let (unknown, text) = match &(known(a[0])?, known(a[1])?, known(a[2])?) {
        (Some(start), Some(end), Some(whole)) => {
            return Ok((whole.strip_prefix(&**start) == Some(end)).into());
        }
        (Some(start), Some(end), None) => {
            m.ensure_room(2 * (start.len() + end.len()))?;
            (a[2], Some([&**start, &**end].concat()))
        }
        (Some(start), None, Some(whole)) => (a[1], whole.strip_prefix(&**start).map(str::to_owned)),
        (None, Some(end), Some(whole)) => (a[0], whole.strip_suffix(&**end).map(str::to_owned)),
        (None, None, Some(whole)) => {
            return Ok(Flow::Generate(Box::new(Splits { whole: whole.clone(), at: 0, kind })));
        }
        _ => return Err(m.instantiation_error()),
    };
    text.map_or(Ok(Flow::Fail), |text| m.unify_text(unknown, kind, &text).map(Flow::from))
}

struct Splits {
    whole: Text,
    at: usize,
    kind: TextKind,
}

impl Generator for Splits {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt> {
        let (start, end) = self.whole.split_at(self.at);
        let unified =
            m.unify_text(a[0], self.kind, start)? && m.unify_text(a[1], self.kind, end)?;
        let Some(next) = end.chars().next() else { return Ok(Attempt::Last(unified)) };
        self.at += next.len_utf8();
        Ok(Attempt::More(unified))
    }
}

fn join_or_split(
    m: &mut Machine,
    list: Cell,
    separator: Option<Cell>,
    whole: Cell,
    kind: TextKind,
) -> Result<bool> {
    let between = separator.map(|it| m.atomic_text(it, "text")).transpose()?;
    if let Some(text) = join(m, list, between.as_deref().unwrap_or_default())? {
        return m.unify_text(whole, kind, &text);
    }
    let (Some(separator), Some(between)) = (separator, between) else {
        return Err(m.instantiation_error());
    };
    if between.is_empty() {
        return Err(m.domain_error("non_empty_atom", separator));
    }
    let text = m.atomic_text(whole, "atomic")?;
    unify_parts(m, list, TextKind::Atom, text.split(&*between))
}

/// `None` if the list or one of its elements is unbound.
fn join(m: &mut Machine, list: Cell, separator: &str) -> Result<Option<String>> {
    let (length, end) = m.skip_list(list);
    let room = m.room();
    let (mut text, mut rest) = (String::with_capacity(64), list);
    for position in 0..length {
        let item = m.arg(rest, 0);
        let mut digits = itoa::Buffer::new();
        let piece = match item.as_small() {
            Some(integer) => Some(digits.format(integer).into()),
            None => m.atomic_view(item)?,
        };
        let Some(piece) = piece else {
            return if item.is_var() { Ok(None) } else { Err(m.type_error("text", item)) };
        };
        // The result is copied once more, into its term.
        if 2 * (text.len() + separator.len() + piece.len()) > room {
            return Err(Throw::Memory);
        }
        if position > 0 {
            text.push_str(separator);
        }
        text.push_str(&piece);
        m.pace_off_heap(1 + separator.len(), 0)?;
        rest = m.arg(rest, 1);
    }
    match end {
        ListEnd::Nil => Ok(Some(text)),
        ListEnd::Var(_) => Ok(None),
        ListEnd::Other(tail) => Err(m.type_error("list", tail)),
    }
}

fn unify_parts<'a>(
    m: &mut Machine,
    list: Cell,
    kind: TextKind,
    parts: impl Iterator<Item = &'a str>,
) -> Result<bool> {
    let mut items = Vec::new();
    for part in parts {
        items.push(m.text_term(kind, part)?);
        m.ensure_cells(3 * items.len())?;
    }
    let parts = m.list(&items);
    Ok(m.unify(list, parts))
}

/// Quick to ask about an ASCII character, and not slow about others however many there are.
struct CharSet {
    ascii: u128,
    others: Vec<char>,
}

impl CharSet {
    fn new(members: &str) -> CharSet {
        let ascii = members.bytes().filter(u8::is_ascii).fold(0, |bits, byte| bits | 1 << byte);
        let mut others: Vec<char> = members.chars().filter(|it| !it.is_ascii()).collect();
        others.sort_unstable();
        CharSet { ascii, others }
    }

    fn contains(&self, character: char) -> bool {
        if character.is_ascii() {
            self.ascii >> u32::from(character) & 1 == 1
        } else {
            self.others.binary_search(&character).is_ok()
        }
    }
}

fn split_string(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mut text_of = |term: Cell| {
        if term.is_number() { Err(m.type_error("text", term)) } else { m.text(term) }
    };
    let text = text_of(a[0])?;
    let (separators, pad) = (CharSet::new(&text_of(a[1])?), CharSet::new(&text_of(a[2])?));
    m.expect_partial_list(a[3])?;
    let is_pad = |character| pad.contains(character);
    let mut rest = Some(text.trim_matches(is_pad));
    let fields = std::iter::from_fn(|| {
        let text = rest?;
        let (field, tail) =
            text.split_at(text.find(|it| separators.contains(it)).unwrap_or(text.len()));
        let mut after = tail.chars();
        rest = after.next().map(|separator| {
            if is_pad(separator) { tail.trim_start_matches(is_pad) } else { after.as_str() }
        });
        Some(field.trim_matches(is_pad))
    });
    unify_parts(m, a[3], TextKind::String, fields)
}

fn normalize_space(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let text = m.atomic_text(a[1], "atomic")?;
    let mut normal = String::with_capacity(text.len());
    for word in text.split(char::is_whitespace).filter(|it| !it.is_empty()) {
        if !normal.is_empty() {
            normal.push(' ');
        }
        normal.push_str(word);
    }
    let normal = m.text_term(TextKind::String, &normal)?;
    let args = [a[0], m.atom("~w"), m.list(&[normal])];
    let goal = m.compound("format", &args);
    Ok(Flow::Call(m.structure(known::COLON, &[known::SYSTEM.cell(), goal])))
}
