//! Shell-style patterns: `*`, `?`, `[a-z]` and `{one,other}`, with `\` to make one plain.
//!
//! glob matches characters, where globset matches bytes. It lacks braces and escapes, so a pattern
//! is taken apart here and spelled again for it.

use glob::{MatchOptions, Pattern};

use crate::builtins::args::{Text, term_options};
use crate::machine::{Builtin, Machine};
use crate::os::files::{entry_names, exists};
use crate::os::{Access, text_to_name};
use crate::term::{Cell, Result};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "expand_file_name",
        &["+Pattern", "-Files"],
        "Files are those that match Pattern, in order, once `~` and `$VARIABLE` are replaced. \
         A name without wildcards is kept whether it exists or not.",
        expand_file_name,
    )
    .needs(Access::Files),
    Builtin::det(
        "wildcard_match",
        &["+Pattern", "+Text"],
        "Text matches Pattern, which may hold `*`, `?`, `[a-z]` and `{one,other}`. A backslash \
         makes the next character plain.",
        wildcard_match,
    ),
    Builtin::det(
        "wildcard_match",
        &["+Pattern", "+Text", "+Options"],
        "Like wildcard_match/2, with the option case_sensitive(Bool).",
        wildcard_match,
    ),
];

/// The matcher recurses once for each star.
const MOST_STARS: usize = 256;

/// In a file's name a backslash escapes only these, so that others can separate folders.
const SPECIAL: &str = "*?[]{},$";

#[derive(Clone, Copy, PartialEq)]
enum Piece<'a> {
    Plain(char),
    /// One of `*?{,}`, or a `[` that is never closed.
    Mark(char),
    /// What stands between square brackets.
    Class(&'a str),
}

fn pieces(pattern: &str, can_escape: impl Fn(char) -> bool) -> Vec<Piece<'_>> {
    let (mut pieces, mut rest) = (Vec::new(), pattern.chars());
    while let Some(character) = rest.next() {
        let after = rest.as_str();
        pieces.push(match (character, class_length(character, after)) {
            (_, Some(length)) => {
                rest = after[length + 1..].chars();
                Piece::Class(&after[..length])
            }
            ('\\', _) if after.starts_with(&can_escape) => {
                Piece::Plain(rest.next().unwrap_or('\\'))
            }
            ('*' | '?' | '{' | ',' | '}' | '[', _) => Piece::Mark(character),
            _ => Piece::Plain(character),
        });
        if pieces.last() == Some(&Piece::Mark('[')) {
            break;
        }
    }
    pieces
}

/// A `]` that comes first is a member.
fn class_length(opening: char, after: &str) -> Option<usize> {
    let (first, mut is_escaped) = (usize::from(after.starts_with('!')), false);
    let mut rest = after.char_indices().take_while(|_| opening == '[');
    let closing = rest.find(|&(at, character)| {
        let closes = character == ']' && !is_escaped && at > first;
        is_escaped = character == '\\' && !is_escaped;
        closes
    });
    closing.map(|it| it.0)
}

/// To glob, `]` is a member only at the start, `-` only at the end, and `!` only past the start.
fn spell_class(class: &str) -> String {
    let (negation, class) = class.split_at(class.starts_with('!').into());
    let (mut members, mut escaped, mut rest) = (String::new(), String::new(), class.chars());
    while let Some(character) = rest.next() {
        match if character == '\\' { rest.next() } else { None } {
            Some(plain @ (']' | '!' | '-')) => escaped.push(plain),
            plain => members.push(plain.unwrap_or(character)),
        }
    }
    let [bracket, bang, dash] =
        ["]", "!", "-"].map(|it| if escaped.contains(it) { it } else { "" });
    match (negation, bracket, members.as_str(), bang, dash) {
        ("", "", "", "!", "") => "!".into(),
        ("", "", "", "!", _) => "[-!]".into(),
        _ => format!("[{negation}{bracket}{members}{bang}{dash}]"),
    }
}

fn compile(m: &mut Machine, pieces: &[Piece], culprit: Cell) -> Result<Pattern> {
    let (mut pattern, mut stars) = (String::new(), 0);
    for &piece in pieces {
        match piece {
            // To the matcher `**` means any directories; here it is just `*`.
            Piece::Mark('*') if pattern.ends_with('*') => continue,
            Piece::Mark(mark) => pattern.push(mark),
            Piece::Plain(plain) => pattern += &Pattern::escape(plain.encode_utf8(&mut [0; 4])),
            Piece::Class(class) => pattern += &spell_class(class),
        }
        stars += usize::from(piece == Piece::Mark('*'));
    }
    let compiled = Pattern::new(&pattern).ok().filter(|_| stars <= MOST_STARS);
    compiled.ok_or_else(|| m.domain_error("pattern", culprit))
}

/// The patterns without braces that one with braces stands for.
fn alternatives<'a>(m: &mut Machine, pattern: Vec<Piece<'a>>) -> Result<Vec<Vec<Piece<'a>>>> {
    let (mut pending, mut done, mut bytes) = (vec![pattern], Vec::new(), 0);
    while let Some(pattern) = pending.pop() {
        let open = pattern.iter().rposition(|&it| it == Piece::Mark('{'));
        let length =
            open.and_then(|at| pattern[at..].iter().position(|&it| it == Piece::Mark('}')));
        let Some((open, length)) = open.zip(length) else {
            done.push(pattern);
            continue;
        };
        for choice in pattern[open + 1..open + length].split(|&it| it == Piece::Mark(',')) {
            bytes += size_of_val(&pattern[..]) + size_of::<Vec<Piece>>();
            m.ensure_room(bytes)?;
            m.check_limits()?;
            pending.push([&pattern[..open], choice, &pattern[open + length + 1..]].concat());
        }
    }
    Ok(done)
}

fn wildcard_match(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (mut pattern, mut text) = (m.file_name(a[0])?, m.text(a[1])?);
    for option in term_options(m, a.get(2).copied().unwrap_or(Cell::NIL), "wildcard_option")? {
        if &*option.name == "case_sensitive" && !option.boolean(m)? {
            (pattern, text) = (pattern.to_lowercase(), Text::Owned(text.to_lowercase()));
        }
    }
    for alternative in alternatives(m, pieces(&pattern, |_| true))? {
        m.check_limits()?;
        if compile(m, &alternative, a[0])?.matches(&text) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn expand_variables(m: &mut Machine, pattern: &str) -> Result<String> {
    let pattern = match pattern.strip_prefix('~') {
        Some(rest) if rest.is_empty() || rest.starts_with('/') => format!("$HOME{rest}"),
        _ => pattern.to_owned(),
    };
    let mut pieces = pattern.split('$');
    let mut expanded = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let length = piece.find(|it: char| !it.is_alphanumeric() && it != '_');
        let (name, rest) = match piece.strip_prefix('{').and_then(|it| it.split_once('}')) {
            Some(braced) => braced,
            None => piece.split_at(length.unwrap_or(piece.len())),
        };
        if name.is_empty() || expanded.ends_with('\\') {
            expanded.extend(["$", piece]);
            continue;
        }
        let culprit = m.atom(name);
        if !m.world.os.grants.allows(Access::Environment) {
            return Err(m.permission_error("access", "environment", culprit));
        }
        let value = m.world.os.environment.get(name);
        expanded += &value.ok_or_else(|| m.existence_error("variable", culprit))?;
        expanded += rest;
        m.ensure_room(expanded.len())?;
    }
    Ok(expanded)
}

/// The name that a pattern without wildcards stands for.
fn plain_text(pieces: &[Piece]) -> Option<String> {
    let plain = |piece: &Piece| match *piece {
        Piece::Plain(character) | Piece::Mark(character @ (',' | '}')) => Some(character),
        _ => None,
    };
    pieces.iter().map(plain).collect()
}

fn expand_file_name(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let pattern = m.file_name(a[0])?;
    let pattern = expand_variables(m, &pattern)?;
    let mut names = Vec::new();
    m.ensure_room(2 * pattern.len() * size_of::<Piece>())?;
    let pattern = pieces(&pattern, |it| SPECIAL.contains(it));
    if let Some(name) = plain_text(&pattern) {
        names.push(name);
    } else {
        for alternative in alternatives(m, pattern)? {
            names.extend(matching_files(m, &alternative, a[0])?);
        }
        names.sort_unstable();
        names.dedup();
    }
    let atoms: Vec<Cell> = names.iter().map(|name| m.atom(name)).collect();
    let list = m.list(&atoms);
    Ok(m.unify(a[1], list))
}

/// Walks the pattern a part at a time, so that the names keep its spelling, relative or not.
fn matching_files(m: &mut Machine, pattern: &[Piece], culprit: Cell) -> Result<Vec<String>> {
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let base = m.world.os.absolute_path("");
    let mut found = vec![String::new()];
    for part in pattern.split_inclusive(|&it| it == Piece::Plain('/')) {
        if let Some(part) = plain_text(part) {
            found.iter_mut().for_each(|name| name.push_str(&part));
            continue;
        }
        let (part, slash) =
            part.strip_suffix(&[Piece::Plain('/')]).map_or((part, ""), |it| (it, "/"));
        let part = compile(m, part, culprit)?;
        for directory in std::mem::take(&mut found) {
            let names = entry_names(&base.join(text_to_name(&directory))).unwrap_or_default();
            let matches = names.iter().filter(|name| part.matches_with(name, options));
            found.extend(matches.map(|name| format!("{directory}{name}{slash}")));
            m.ensure_room(found.len() * (directory.len() + 64))?;
            m.check_limits()?;
        }
    }
    m.check_limits()?;
    found.retain(|name| exists(&base.join(text_to_name(name))));
    Ok(found)
}
