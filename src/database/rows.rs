//! The rows that hold a predicate's clauses, and the chains that put them in order.

use super::layered::LayeredVec;
use crate::compile::Clause;

/// A row of the table. Rows are reused, so only together with its birth does it name a clause.
pub(crate) type ClauseId = u32;

pub(crate) const NONE: ClauseId = ClauseId::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Front,
    Back,
}

#[derive(Clone)]
pub(crate) struct Row {
    pub(crate) clause: Option<Clause>,
    /// The generation of its birth, negated by `asserta/1`, so that it also gives the order.
    pub(crate) birth: i64,
    pub(crate) death: i64,
}

impl Row {
    #[inline(always)]
    pub(crate) fn is_visible(&self, generation: i64) -> bool {
        self.birth.abs() <= generation && generation < self.death
    }

    #[inline(always)]
    pub(crate) fn is_erased(&self) -> bool {
        self.death != i64::MAX
    }
}

pub(crate) type Rows = LayeredVec<Row>;
pub(crate) type Links = LayeredVec<Link>;

#[derive(Clone, Default)]
pub(crate) struct Table {
    pub(crate) rows: Rows,
    pub(crate) links: Links,
    pub(crate) chain: Chain,
    /// The first free row. Its link names the next.
    pub(crate) vacant: Option<ClauseId>,
    pub(crate) alive: usize,
    pub(crate) clause_bytes: usize,
}

impl Table {
    /// Every linked clause in order, from the first that is not erased.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (ClauseId, &Row)> {
        let valid = |id: ClauseId| Some(id).filter(|&id| id != NONE);
        std::iter::successors(valid(self.chain.first), move |&id| {
            valid(self.links[id as usize].next)
        })
        .map(|id| (id, &self.rows[id as usize]))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub(crate) next: ClauseId,
    pub(crate) previous: ClauseId,
}

/// A doubly linked list of clauses. Erased ones may lie before `first`, where only older scans
/// find them.
#[derive(Clone, Copy)]
pub(crate) struct Chain {
    pub(crate) first: ClauseId,
    pub(crate) last: ClauseId,
}

impl Default for Chain {
    fn default() -> Chain {
        Chain { first: NONE, last: NONE }
    }
}

impl Chain {
    pub(crate) fn is_empty(&self) -> bool {
        self.last == NONE
    }

    #[inline]
    pub(crate) fn insert(&mut self, links: &mut Links, id: ClauseId, end: End) {
        let next = if end == End::Front { self.first } else { NONE };
        let before = links.get_mut(next as usize).map_or(&mut self.last, |link| &mut link.previous);
        let previous = std::mem::replace(before, id);
        if let Some(link) = links.get_mut(previous as usize) {
            link.next = id;
        }
        let link = Link { next, previous };
        match links.get_mut(id as usize) {
            Some(old) => *old = link,
            None => {
                links.grow_to(id as usize, Link { next: NONE, previous: NONE });
                links.push(link);
            }
        }
        if self.first == next {
            self.first = id;
        }
    }

    pub(crate) fn remove(&mut self, links: &mut Links, rows: &Rows, id: ClauseId) {
        self.skip_erased(links, rows);
        let Link { next, previous } = links[id as usize];
        *links.get_mut(next as usize).map_or(&mut self.last, |link| &mut link.previous) = previous;
        if let Some(link) = links.get_mut(previous as usize) {
            link.next = next;
        }
    }

    /// Lets new scans find a row that is still marked as erased, and is about to live again.
    pub(crate) fn revive(&mut self, links: &Links, rows: &Rows, id: ClauseId) {
        self.skip_erased(links, rows);
        if rows.get(self.first as usize).is_none_or(|first| rows[id as usize].birth < first.birth) {
            self.first = id;
        }
    }

    pub(crate) fn skip_erased(&mut self, links: &Links, rows: &Rows) {
        while rows.get(self.first as usize).is_some_and(Row::is_erased) {
            self.first = links[self.first as usize].next;
        }
    }
}
