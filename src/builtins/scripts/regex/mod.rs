//! The built-ins of library(pcre).

mod dialect;
mod options;
mod pattern;
mod results;
mod watch;

use options::{Job, Request};
use pattern::{Cache, MATCH_LIMIT, Search};
use results::{Pieces, Template};

use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Result};

/// `Terms` has `Text-Variable` for each capture that the library has yet to read as a term.
#[rustfmt::skip]
pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::det("$re_match", &["+Regex", "+Text", "+Options"], "", |m, a| {
        let (request, text) = (Request::new(m, a[0], a[2], Job::Match)?, m.text(a[1])?);
        search(m, &request, &text)?.has_match(m)
    }),
    Builtin::det("$re_first", &["+Regex", "+Text", "+Options", "-Dicts", "-Terms"], "",
        |m, a| matches(m, a, 1)),
    Builtin::det("$re_all", &["+Regex", "+Text", "+Options", "-Dicts", "-Terms"], "",
        |m, a| matches(m, a, usize::MAX)),
    Builtin::det("$re_split", &["+Regex", "+Text", "+Options", "-Parts"], "", split),
    Builtin::det("$re_replace", &["+Regex", "+Text", "+Options", "+With", "-New"], "", replace),
    Builtin::det("$re_compile", &["+Pattern", "+Options", "-Regex"], "", |m, a| {
        m.text(a[0])?;
        let regex = Request::new(m, a[0], a[1], Job::Match)?.compiled(m, a[0])?;
        Ok(m.unify(a[2], regex))
    }),
    Builtin::det("$re_flush", &[], "", |m, _| {
        *m.state::<Cache>() = Cache::default();
        Ok(true)
    }),
    Builtin::det("$re_match_limit", &["-Steps"], "", |m, a| Ok(m.unify(a[0], Cell::count(MATCH_LIMIT)))),
];

fn search<'a>(m: &mut Machine, request: &'a Request, text: &'a str) -> Result<Search<'a>> {
    let mut offsets = text.char_indices().map(|it| it.0).chain([text.len()]);
    let from = offsets.nth(request.start);
    let from = from.ok_or_else(|| m.domain_error("offset", Cell::count(request.start)))?;
    Ok(Search::new(&request.pattern, text, from))
}

fn matches(m: &mut Machine, a: &[Cell], most: usize) -> Result<bool> {
    let (request, text) = (Request::new(m, a[0], a[2], Job::Match)?, m.text(a[1])?);
    let keys = results::keys(m, &request)?;
    let (mut search, mut pieces) = (search(m, &request, &text)?, Pieces::new(&text));
    let mut dicts = Vec::new();
    while dicts.len() < most
        && let Some(groups) = search.next(m)?
    {
        dicts.push(pieces.dict(m, &keys, &groups)?);
    }
    let (dicts, terms) = (m.list(&dicts), m.list(&pieces.unread));
    Ok(m.unify(a[3], dicts) && m.unify(a[4], terms))
}

fn split(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (request, text) = (Request::new(m, a[0], a[2], Job::Split)?, m.text(a[1])?);
    let (mut search, mut pieces) = (search(m, &request, &text)?, Pieces::new(&text));
    let (mut parts, mut done) = (Vec::new(), 0);
    while let Some(whole) = search.next(m)?.and_then(|it| it[0].clone()) {
        let start = whole.start.clamp(done, whole.end.max(done));
        for range in [done..start, start..whole.end.max(done)] {
            done = range.end;
            parts.push(pieces.term(m, request.kind, range)?);
        }
    }
    parts.push(pieces.term(m, request.kind, done..text.len())?);
    m.ensure_cells(3 * parts.len())?;
    let parts = m.list(&parts);
    Ok(m.unify(a[3], parts))
}

fn replace(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (request, text) = (Request::new(m, a[0], a[2], Job::Replace)?, m.text(a[1])?);
    let with = m.text(a[3])?;
    let (mut search, mut template) = (search(m, &request, &text)?, None);
    let (mut new, mut done) = (String::with_capacity(text.len()), 0);
    while let Some(groups) = search.next(m)? {
        let whole = groups[0].clone().unwrap_or_default();
        let template = match &template {
            Some(template) => template,
            None => template.insert(Template::new(m, &request, &with)?),
        };
        new.push_str(&text[done..whole.start.max(done)]);
        template.expand(m, &text, &groups, &mut new)?;
        done = whole.end.max(done);
        if !request.is_global {
            break;
        }
    }
    new.push_str(&text[done..]);
    let new = Pieces::new(&new).term(m, request.kind, 0..new.len())?;
    Ok(m.unify(a[4], new))
}
