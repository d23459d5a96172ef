//! What Tab offers: predicates, libraries, file names and the query's own variables.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustyline::completion::{FilenameCompleter, Pair};

use crate::database::bundled;
use crate::machine::Machine;
use crate::syntax::{Token, is_alphanumeric, needs_quotes, tokens};
use crate::term::known;

/// The predicates that a query can call without loading a library, by name and arity.
pub(super) struct Vocabulary(Vec<(Arc<str>, usize)>);

impl Vocabulary {
    pub(super) fn of(m: &Machine) -> Vocabulary {
        let predicates = m.world.database.ids().map(|id| &m.world.database[id]).filter(|it| {
            [known::USER, known::SYSTEM].contains(&it.module)
                && (it.is_defined() || it.imported().is_some())
        });
        let functors = predicates.map(|it| it.functor);
        Vocabulary(functors.map(|it| (m.atoms.shared_name(it.name()), it.arity())).collect())
    }

    /// Where the last word of `text` starts, and what it could become.
    pub(super) fn complete(&self, text: &str) -> rustyline::Result<(usize, Vec<Pair>)> {
        if let Some((Token::UnclosedQuote, quote)) = tokens(text).last() {
            return files(text, quote.start + 1);
        }
        let start = text.trim_end_matches(is_alphanumeric).len();
        let path_start = text.trim_end_matches(|it| is_alphanumeric(it) || it == '/').len();
        let (before_path, word) = (text[..path_start].trim_end(), &text[start..]);
        if before_path.ends_with("library(") {
            let names =
                bundled::library_names().filter(|name| name.starts_with(&text[path_start..]));
            return Ok((path_start, names.map(plain).collect()));
        }
        if expects_source(before_path) {
            return Ok((path_start, sources(files(text, path_start)?.1)));
        }
        let candidates = match tokens(word).next() {
            Some((Token::Variable, _)) => variables(&text[..start], word),
            Some(_) => self.predicates(word),
            None => Vec::new(),
        };
        Ok((start, candidates))
    }

    fn predicates(&self, prefix: &str) -> Vec<Pair> {
        let own = self.0.iter().map(|(name, arity)| (&**name, *arity));
        let bundled: Vec<(&str, usize)> = bundled::library_exports().collect();
        let mut arities: BTreeMap<&str, BTreeSet<usize>> = BTreeMap::new();
        for (name, arity) in own.chain(bundled).filter(|(name, _)| name.starts_with(prefix)) {
            arities.entry(name).or_default().insert(arity);
        }
        let candidate = |(name, arities): (&str, BTreeSet<usize>)| {
            let bracket = if arities.contains(&0) { "" } else { "(" };
            let arities: Vec<String> = arities.iter().map(usize::to_string).collect();
            let display = format!("{name}/{}", arities.join(","));
            Pair { display, replacement: format!("{name}{bracket}") }
        };
        arities.into_iter().map(candidate).collect()
    }
}

fn plain(word: &str) -> Pair {
    Pair { display: word.into(), replacement: word.into() }
}

fn variables(text: &str, prefix: &str) -> Vec<Pair> {
    let spans = tokens(text).filter(|(token, _)| *token == Token::Variable);
    let names: BTreeSet<&str> = spans.map(|(_, span)| &text[span]).collect();
    names.into_iter().filter(|name| name.starts_with(prefix)).map(plain).collect()
}

/// Whether a file to load comes next.
fn expects_source(text: &str) -> bool {
    let in_list = text.trim_start().starts_with('[') && !text.contains(']');
    let loaders = ["consult(", "ensure_loaded(", "use_module(", "load_files("];
    in_list || loaders.iter().any(|call| text.trim_end_matches('[').ends_with(call))
}

/// The paths that begin with `text[start..]`.
fn files(text: &str, start: usize) -> rustyline::Result<(usize, Vec<Pair>)> {
    // After a double quote, the completer takes spaces as part of the path on every system.
    let quoted = format!("\"{}", &text[start..]);
    Ok((start, FilenameCompleter::new().complete_path(&quoted, quoted.len())?.1))
}

/// The folders and Prolog files among the paths, as they are written without quotes if possible.
fn sources(paths: Vec<Pair>) -> Vec<Pair> {
    let is_bare = |path: &str| path.split_terminator('/').all(|part| !needs_quotes(part));
    let source = |Pair { display, replacement: path }| {
        let replacement = match path.strip_suffix(".pl") {
            Some(stem) if is_bare(stem) => stem.into(),
            None if path.ends_with('/') && is_bare(&path) => path,
            _ if [".pl", ".plt", ".pro"].iter().any(|it| path.ends_with(it)) => {
                format!("'{}'", path.replace('\'', "''"))
            }
            _ => return None,
        };
        Some(Pair { display, replacement })
    };
    paths.into_iter().filter_map(source).collect()
}
