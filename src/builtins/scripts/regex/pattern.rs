//! Compiled patterns, their cache, and searching within the engine's limits.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use fancy_regex::{CompileError, Error, Regex, RegexBuilder, RegexInput, RuntimeError};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::dialect::{Flags, Subject, translate};
use super::watch::Watched;
use crate::machine::{Machine, State};
use crate::term::{AtomMarks, Result, Store, Throw};

/// In bytes.
const LONGEST_PATTERN: usize = 1 << 16;
/// The crate cannot tell an automaton's size, so it is counted as the first of these that it fits.
const AUTOMATON_SIZES: [usize; 3] = [1 << 15, 1 << 19, 1 << 23];
/// The size of an automaton times that of a text, which takes up to about a second.
const LONGEST_PASS: u64 = 1 << 32;
const MOST_CACHED_BYTES: usize = 1 << 25;
const MOST_VARIANTS: usize = 6;
/// The steps back that one search may take, besides some for each byte.
pub(super) const MATCH_LIMIT: usize = 10_000_000;
const STEPS_A_BYTE: usize = 64;

/// The bytes that each group matched.
pub(super) type Groups = SmallVec<[Option<Range<usize>>; 6]>;

#[derive(Clone, Copy, PartialEq)]
struct Variant {
    subject: Subject,
    is_never_empty: bool,
    steps: usize,
}

pub(super) struct Pattern {
    source: Box<str>,
    pub(super) flags: Flags,
    pub(super) names: Vec<Option<String>>,
    depends_on: Subject,
    size: usize,
    /// `None` stands for one that can never match.
    variants: Mutex<Vec<(Variant, Option<Regex>)>>,
}

#[derive(Default)]
pub(super) struct Cache {
    patterns: HashMap<String, SmallVec<[Arc<Pattern>; 1]>>,
    bytes: usize,
}

impl State for Cache {
    fn fork(&self) -> Box<dyn State> {
        Box::<Cache>::default()
    }

    fn bytes(&self) -> usize {
        self.bytes
    }

    fn mark_atoms(&self, _: &mut AtomMarks) {}
}

fn excerpt(source: &str) -> String {
    let (start, rest) = source.split_at(source.floor_char_boundary(60));
    format!("{start}{}", if rest.is_empty() { "" } else { "..." })
}

fn syntax_error(store: &mut Store, words: &str, detail: &str) -> Throw {
    let formal = store.syntax_error(words);
    store.explained(formal, detail)
}

fn build(text: &str, variant: Variant, size: usize) -> fancy_regex::Result<Option<Regex>> {
    let mut builder = RegexBuilder::new(text);
    builder.backtrack_limit(variant.steps).find_not_empty(variant.is_never_empty);
    match builder.delegate_size_limit(size).build() {
        Err(Error::CompileError(it)) if matches!(*it, CompileError::PatternCanNeverMatch) => {
            Ok(None)
        }
        built => built.map(Some),
    }
}

/// A step may scan the whole subject, so a long one gets few before the limits are looked at.
fn first_steps(length: usize) -> usize {
    match length {
        ..0x1000 => 1 << 18,
        0x1000..0x4_0000 => 1 << 12,
        _ => 1 << 6,
    }
}

impl Pattern {
    pub(super) fn get(m: &mut Machine, source: &str, flags: Flags) -> Result<Arc<Pattern>> {
        let known = m.state::<Cache>().patterns.get(source);
        if let Some(pattern) = known.and_then(|it| it.iter().find(|it| it.flags == flags)) {
            return Ok(Arc::clone(pattern));
        }
        let pattern = Arc::new(Pattern::new(m, source, flags)?);
        let most = MOST_CACHED_BYTES.min(m.budget.memory_limit / 8);
        let cache = m.state::<Cache>();
        if cache.bytes + pattern.size > most {
            *cache = Cache::default();
        }
        cache.bytes += pattern.size;
        cache.patterns.entry_ref(source).or_default().push(Arc::clone(&pattern));
        Ok(pattern)
    }

    fn new(store: &mut Store, source: &str, flags: Flags) -> Result<Pattern> {
        if source.len() > LONGEST_PATTERN {
            return Err(store.representation_error("regex_size"));
        }
        let translation = translate(source, flags, Subject::default()).map_err(|it| {
            let shown = excerpt(source);
            syntax_error(
                store,
                it.words,
                &format!("after {} characters of the pattern {shown}", it.offset),
            )
        })?;
        let variant =
            Variant { subject: Subject::default(), is_never_empty: false, steps: first_steps(0) };
        for size in AUTOMATON_SIZES {
            store.ensure_room(size)?;
            let regex = match build(&translation.text, variant, size) {
                Ok(regex) => regex,
                Err(Error::CompileError(it)) if is_too_large(&it) => continue,
                Err(error) => return Err(unsupported(store, source, &error)),
            };
            return Ok(Pattern {
                source: source.into(),
                flags,
                names: translation.names,
                depends_on: translation.depends_on,
                size,
                variants: Mutex::new(vec![(variant, regex)]),
            });
        }
        Err(store.representation_error("regex_size"))
    }

    fn with_regex<T>(
        &self,
        variant: Variant,
        run: impl FnOnce(&Regex) -> fancy_regex::Result<Option<T>>,
    ) -> fancy_regex::Result<Option<T>> {
        let mut variants = self.variants.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, regex)) = variants.iter().find(|it| it.0 == variant) {
            return regex.as_ref().map_or(Ok(None), run);
        }
        // The subject decides only between forms of anchors, so this cannot fail the second time.
        let Ok(translation) = translate(&self.source, self.flags, variant.subject) else {
            return Ok(None);
        };
        let regex = build(&translation.text, variant, 2 * self.size)?;
        variants.truncate(MOST_VARIANTS - 1);
        variants.insert(0, (variant, regex));
        variants[0].1.as_ref().map_or(Ok(None), run)
    }
}

fn is_too_large(error: &CompileError) -> bool {
    matches!(error, CompileError::InnerError(it) if it.size_limit().is_some())
}

fn unsupported(store: &mut Store, source: &str, error: &Error) -> Throw {
    let words = match error {
        Error::ParseError(_, cause) => cause.to_string(),
        Error::CompileError(cause) => match &**cause {
            CompileError::InnerError(it) if it.syntax_error().is_some() => {
                "unknown property".into()
            }
            cause => cause.to_string(),
        },
        _ => error.to_string(),
    };
    let shown = excerpt(source);
    syntax_error(store, &words, &format!("in the pattern {shown}"))
}

/// The matches of a pattern in a text, from left to right.
pub(super) struct Search<'a> {
    pattern: &'a Pattern,
    text: &'a str,
    variant: Variant,
    /// Where the next match may start, and whether it may be an empty one right there.
    from: usize,
    allows_empty: bool,
}

impl<'a> Search<'a> {
    pub(super) fn new(pattern: &'a Pattern, text: &'a str, from: usize) -> Search<'a> {
        let subject = Subject {
            ends_in_newline: pattern.depends_on.ends_in_newline && text.ends_with('\n'),
            is_beyond_ascii: pattern.depends_on.is_beyond_ascii && !text.is_ascii(),
        };
        let is_never_empty = pattern.flags.has(Flags::NOT_EMPTY);
        let variant = Variant { subject, is_never_empty, steps: first_steps(text.len()) };
        Search {
            pattern,
            text,
            variant,
            from,
            allows_empty: !pattern.flags.has(Flags::NOT_EMPTY_AT_START),
        }
    }

    pub(super) fn has_match(&mut self, store: &mut Store) -> Result<bool> {
        // The crate's quick test does not heed an anchor that is not in the pattern.
        if self.pattern.flags.has(Flags::ANCHORED) || !self.allows_empty {
            return Ok(self.next(store)?.is_some());
        }
        let found = self.find(store, |regex, input| Ok(regex.is_match_input(input)?.then_some(())));
        Ok(found?.is_some())
    }

    pub(super) fn next(&mut self, store: &mut Store) -> Result<Option<Groups>> {
        let has_groups = self.pattern.names.len() > 1;
        let found = self.find(store, |regex, input| {
            Ok(if has_groups {
                let captures = regex.captures_input(input)?;
                captures.map(|it| it.iter().collect())
            } else {
                regex.find_input(input)?.map(|it| Groups::from_elem(Some(it), 1))
            })
        })?;
        if let Some(Some(whole)) = found.as_ref().map(|it| &it[0]) {
            store.pace(16 + whole.end.saturating_sub(self.from), 0)?;
            self.allows_empty = !whole.is_empty() && whole.end > self.from;
            self.from = whole.end;
        }
        Ok(found)
    }

    fn find<T>(
        &mut self,
        store: &mut Store,
        run: impl Fn(&Regex, RegexInput<Watched>) -> fancy_regex::Result<Option<T>>,
    ) -> Result<Option<T>> {
        let is_anchored = self.pattern.flags.has(Flags::ANCHORED);
        let (mut from, end) = (self.from, self.text.len());
        if !self.allows_empty {
            let found = self.patiently(store, true, |regex, text| {
                run(regex, RegexInput::new(text).from_pos(from).anchored(true))
            })?;
            match self.text[from..].chars().next() {
                Some(next) if found.is_none() && !is_anchored => from += next.len_utf8(),
                _ => return Ok(found),
            }
        }
        let is_never_empty = self.variant.is_never_empty;
        // An automaton cannot be paused. Trials on ever longer starts of the text, whose
        // results are dropped, keep a pass from lasting much beyond a limit.
        let mut length = LONGEST_PASS / self.pattern.size as u64;
        while length < (end - from) as u64 / 2 {
            let start = from..self.text.floor_char_boundary(from + length as usize);
            let found = self.patiently(store, is_never_empty, |regex, text| {
                run(regex, RegexInput::new(text).range(start.clone()).anchored(is_anchored))
            })?;
            if found.is_some() {
                break;
            }
            store.check_limits()?;
            length *= 2;
        }
        self.patiently(store, is_never_empty, |regex, text| {
            run(regex, RegexInput::new(text).from_pos(from).anchored(is_anchored))
        })
    }

    /// Steps are counted only when they run out, so a search starts again with twice as many.
    fn patiently<T>(
        &mut self,
        store: &mut Store,
        is_never_empty: bool,
        run: impl Fn(&Regex, &Watched) -> fancy_regex::Result<Option<T>>,
    ) -> Result<Option<T>> {
        loop {
            let variant = Variant { is_never_empty, ..self.variant };
            let search = |text: &Watched| self.pattern.with_regex(variant, |it| run(it, text));
            match Watched::search(store, self.text, search)? {
                Ok(found) => return Ok(found),
                Err(Error::RuntimeError(RuntimeError::BacktrackLimitExceeded))
                    if self.variant.steps
                        < MATCH_LIMIT
                            .saturating_add(self.text.len().saturating_mul(STEPS_A_BYTE)) =>
                {
                    store.count_inferences(self.variant.steps.min(1 << 30) as u32);
                    store.check_limits()?;
                    self.variant.steps = self.variant.steps.saturating_mul(2);
                }
                Err(Error::RuntimeError(_)) => {
                    let formal = store.resource_error("match_limit");
                    return Err(
                        store.explained(formal, "the pattern backtracks too much on this text")
                    );
                }
                Err(error) => return Err(unsupported(store, &self.pattern.source, &error)),
            }
        }
    }
}
