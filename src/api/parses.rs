//! The last few query texts that came with parameters, which are likely to come again.

use std::sync::Arc;

use smallvec::SmallVec;

use super::term::Name;
use crate::machine::{Machine, State};
use crate::syntax::ReadOptions;
use crate::term::{AtomMarks, Cell, Stored, Terms, known};

const MOST_TEXTS: usize = 32;
const LONGEST_TEXT: usize = 1 << 10;

/// A query on the heap, before it has its parameters.
pub(super) struct Parse {
    pub(super) goal: Cell,
    pub(super) names: Arc<[Name]>,
    /// One for each name.
    pub(super) variables: SmallVec<[Cell; 8]>,
    pub(super) needs_expansion: bool,
}

struct Entry {
    text: Box<str>,
    /// All else that reading depends on.
    syntax: (u64, ReadOptions),
    /// A compound of the goal and its variables.
    term: Stored,
    names: Arc<[Name]>,
    needs_expansion: bool,
}

#[derive(Default)]
struct Parses {
    entries: Vec<Entry>,
    added: usize,
}

impl State for Parses {
    fn fork(&self) -> Box<dyn State> {
        Box::<Parses>::default()
    }

    /// It is small, and no program can add to it.
    fn bytes(&self) -> usize {
        0
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.entries.iter().for_each(|it| marks.cells(it.term.cells()));
    }
}

fn syntax(m: &Machine) -> (u64, ReadOptions) {
    (m.world.operators.stamp(), ReadOptions::new(&m.flags))
}

impl Parse {
    #[inline]
    pub(super) fn recall(m: &mut Machine, text: &str) -> Option<Parse> {
        let syntax = syntax(m);
        let (parses, store) = m.state_and_store::<Parses>();
        let entry = parses.entries.iter().find(|it| &*it.text == text && it.syntax == syntax)?;
        let term = store.load(&entry.term);
        let variables = (1..=entry.names.len()).map(|at| store.arg(term, at)).collect();
        let (names, needs_expansion) = (entry.names.clone(), entry.needs_expansion);
        Some(Parse { goal: store.arg(term, 0), names, variables, needs_expansion })
    }

    pub(super) fn remember(&self, m: &mut Machine, text: &str) {
        if text.len() > LONGEST_TEXT {
            return;
        }
        let term = m.structure(known::TRUE, &[&[self.goal], &self.variables[..]].concat());
        let (term, names, needs_expansion) =
            (m.save(term), self.names.clone(), self.needs_expansion);
        let entry = Entry { text: text.into(), syntax: syntax(m), term, names, needs_expansion };
        let parses = m.state::<Parses>();
        match parses.entries.get_mut(parses.added % MOST_TEXTS) {
            Some(oldest) => *oldest = entry,
            None => parses.entries.push(entry),
        }
        parses.added += 1;
    }
}
