//! Shell-style patterns: `*`, `?`, `[a-z]` and `{one,other}`.

use glob::{MatchOptions, Pattern};

use crate::machine::{Builtin, Machine};
use crate::os::Access;
use crate::os::files::{entry_names, exists};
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
        "Text matches Pattern, which may hold `*`, `?`, `[a-z]` and `{one,other}`.",
        |m, a| {
            let (pattern, text) = (m.file_name(a[0])?, m.text(a[1])?);
            for alternative in alternatives(m, &pattern)? {
                m.check_limits()?;
                if compile(m, &alternative, a[0])?.matches(&text) {
                    return Ok(true);
                }
            }
            Ok(false)
        },
    ),
];

/// The matcher recurses once for each star.
const MOST_STARS: usize = 256;

fn compile(m: &mut Machine, pattern: &str, culprit: Cell) -> Result<Pattern> {
    let mut chars: Vec<char> = pattern.chars().collect();
    // To the matcher `**` means any directories; here it is just `*`.
    chars.dedup_by(|next, last| (*last, *next) == ('*', '*'));
    let few_stars = chars.iter().filter(|&&it| it == '*').count() <= MOST_STARS;
    let compiled = Pattern::new(&String::from_iter(chars)).ok().filter(|_| few_stars);
    compiled.ok_or_else(|| m.domain_error("pattern", culprit))
}

/// The patterns without braces that one with braces stands for.
fn alternatives(m: &mut Machine, pattern: &str) -> Result<Vec<String>> {
    let (mut pending, mut done, mut bytes) = (vec![pattern.to_owned()], Vec::new(), 0);
    while let Some(pattern) = pending.pop() {
        let open = pattern.rsplit_once('{');
        match open.and_then(|(before, rest)| Some((before, rest.split_once('}')?))) {
            None => done.push(pattern),
            Some((before, (choices, after))) => {
                for choice in choices.split(',') {
                    bytes += pattern.len() + size_of::<String>();
                    m.ensure_room(bytes)?;
                    m.check_limits()?;
                    pending.push([before, choice, after].concat());
                }
            }
        }
    }
    Ok(done)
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
        if name.is_empty() {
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

fn has_wildcards(text: &str) -> bool {
    text.contains(['*', '?', '[', '{'])
}

fn expand_file_name(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let pattern = m.file_name(a[0])?;
    let pattern = expand_variables(m, &pattern)?;
    let mut names = Vec::new();
    if has_wildcards(&pattern) {
        for alternative in alternatives(m, &pattern)? {
            names.extend(matching_files(m, &alternative, a[0])?);
        }
        names.sort_unstable();
        names.dedup();
    } else {
        names.push(pattern);
    }
    let atoms: Vec<Cell> = names.iter().map(|name| m.atom(name)).collect();
    let list = m.list(&atoms);
    Ok(m.unify(a[1], list))
}

/// Walks the pattern a part at a time, so that the names keep its spelling, relative or not.
fn matching_files(m: &mut Machine, pattern: &str, culprit: Cell) -> Result<Vec<String>> {
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let base = m.world.os.absolute_path("");
    let mut found = vec![String::new()];
    for part in pattern.split_inclusive('/') {
        if !has_wildcards(part) {
            found.iter_mut().for_each(|name| name.push_str(part));
            continue;
        }
        let (part, slash) = part.split_at(part.trim_end_matches('/').len());
        let part = compile(m, part, culprit)?;
        for directory in std::mem::take(&mut found) {
            let names = entry_names(&base.join(&directory)).unwrap_or_default();
            let matches = names.iter().filter(|name| part.matches_with(name, options));
            found.extend(matches.map(|name| format!("{directory}{name}{slash}")));
            m.ensure_room(found.len() * (directory.len() + 64))?;
            m.check_limits()?;
        }
    }
    m.check_limits()?;
    found.retain(|name| exists(&base.join(name)));
    Ok(found)
}
