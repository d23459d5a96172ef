//! The places in a head that an index looks at, and what a head or a call has there.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;
use smallvec::SmallVec;

use crate::compile::index_key;
use crate::term::{Cell, Terms};

/// Some of an outline's places, one bit each.
pub(super) type Places = u64;

const MOST_PLACES: usize = Places::BITS as usize;
/// How many subterms of a ground term are hashed.
const HASHED_NODES: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Argument(u16),
    /// An argument of the term at an earlier place.
    Inside(u8, u16),
    /// All of the term at an earlier place, which counts as unbound unless it is ground.
    Whole(u8),
}

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Outline(Vec<Place>);

/// The key at each place. Two heads cannot unify if they differ at a place that both bind.
#[derive(Default)]
pub(super) struct Keys {
    pub(super) bound: Places,
    keys: SmallVec<[Cell; 8]>,
}

impl Keys {
    #[inline(always)]
    pub(super) fn hash(&self, places: Places) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        members(places).for_each(|at| hasher.write_u64(self.keys[at].bits()));
        hasher.finish()
    }

    pub(super) fn clashes(&self, other: &Keys) -> Places {
        let differs = |&at: &usize| self.keys[at] != other.keys[at];
        members(self.bound & other.bound).filter(differs).fold(0, |set, at| set | 1 << at)
    }
}

#[inline(always)]
pub(super) fn members(mut places: Places) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = (places != 0).then(|| places.trailing_zeros() as usize);
        places &= places.wrapping_sub(1);
        first
    })
}

impl Outline {
    /// The places that a call binds, shallowest first, as far as there is room.
    pub(super) fn of_call(terms: &impl Terms, args: &[Cell]) -> Outline {
        let bound = |args: &[Cell]| -> Vec<(Cell, u16)> {
            let args = args.iter().map(|&it| terms.resolve(it)).zip(0..u16::MAX);
            args.filter(|it| !it.0.is_var()).take(MOST_PLACES).collect()
        };
        // Each place has its term, and whether it lies in a term that is taken whole.
        let mut found: Vec<(Place, Cell, bool)> =
            bound(args).into_iter().map(|(arg, at)| (Place::Argument(at), arg, false)).collect();
        let mut next = 0;
        while let Some(&(_, term, is_covered)) = found.get(next)
            && found.len() < MOST_PLACES
        {
            let is_whole = !is_covered && term.is_compound() && hash_whole(terms, term).is_some();
            found.extend(is_whole.then_some((Place::Whole(next as u8), Cell::NIL, true)));
            for (arg, at) in bound(terms.args(term)) {
                found.push((Place::Inside(next as u8, at), arg, is_covered || is_whole));
            }
            next += 1;
        }
        Outline(found.into_iter().take(MOST_PLACES).map(|it| it.0).collect())
    }

    pub(super) fn all(&self) -> Places {
        Places::MAX.unbounded_shr((MOST_PLACES - self.0.len()) as u32)
    }

    /// The places that are hashed as whole terms.
    pub(super) fn wholes(&self) -> Places {
        let is_whole = |&at: &usize| matches!(self.0[at], Place::Whole(_));
        members(self.all()).filter(is_whole).fold(0, |set, at| set | 1 << at)
    }

    /// The arguments that it looks at, of the first 64.
    pub(super) fn arguments(&self) -> u64 {
        self.0.iter().fold(0, |set, place| match *place {
            Place::Argument(at) => set | 1u64.unbounded_shl(at.into()),
            _ => set,
        })
    }

    /// The chosen places, and those that lead to them.
    pub(super) fn part(&self, mut chosen: Places) -> Outline {
        for (at, place) in self.0.iter().enumerate().rev() {
            if let Place::Inside(outer, _) | Place::Whole(outer) = place {
                chosen |= (chosen >> at & 1) << outer;
            }
        }
        let renumbered = |outer: u8| (chosen & ((1 << outer) - 1)).count_ones() as u8;
        let places = members(chosen).map(|at| match self.0[at] {
            Place::Inside(outer, position) => Place::Inside(renumbered(outer), position),
            Place::Whole(outer) => Place::Whole(renumbered(outer)),
            argument => argument,
        });
        Outline(places.collect())
    }

    /// Fills in keys that are empty. A place that a term is too narrow to have holds `[]`.
    #[inline(always)]
    pub(super) fn read(&self, terms: &impl Terms, args: &[Cell], into: &mut Keys) {
        let mut found: SmallVec<[Cell; 8]> = SmallVec::new();
        for (at, &place) in self.0.iter().enumerate() {
            let term = match place {
                Place::Argument(position) => terms.resolve(args[usize::from(position)]),
                Place::Inside(outer, position) => {
                    inside(terms, found[usize::from(outer)], position)
                }
                Place::Whole(outer) => hash_whole(terms, found[usize::from(outer)])
                    .map_or(UNBOUND, |hash| Cell::tally(hash >> 8)),
            };
            found.push(term);
            into.bound |= Places::from(!term.is_var()) << at;
            into.keys.push(if term.is_var() { UNBOUND } else { index_key(terms, term) });
        }
    }
}

/// A variable that is never resolved.
const UNBOUND: Cell = Cell::from_bits(0);

#[inline]
fn inside(terms: &impl Terms, outer: Cell, position: u16) -> Cell {
    if outer.is_var() {
        return outer;
    }
    terms.args(outer).get(usize::from(position)).map_or(Cell::NIL, |&it| terms.resolve(it))
}

/// Resolved terms with different hashes do not unify. One with a variable near its top has none.
#[inline(never)]
pub(crate) fn hash_whole(terms: &impl Terms, term: Cell) -> Option<u64> {
    if term.is_var() {
        return None;
    }
    let mut hasher = FixedState::default().build_hasher();
    let mut pending: SmallVec<[Cell; 16]> = SmallVec::from_slice(&[term]);
    for _ in 0..HASHED_NODES {
        let Some(next) = pending.pop().map(|it| terms.resolve(it)) else { break };
        if next.is_var() {
            return None;
        }
        hasher.write_u64(index_key(terms, next).bits());
        pending.extend(terms.args(next).iter().take(HASHED_NODES).rev().copied());
    }
    Some(hasher.finish())
}
