//! Sets of natural numbers, each held as the bits of an integer. Arithmetic joins, intersects and
//! shifts whole sets; these predicates read one in place, whatever its size.

use std::ops::Range;

use dashu_int::{IBig, UBig};
use smallvec::SmallVec;

use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Functor, Result, Store, Tag, Terms, known};

pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "bitset_from_text",
        &["+Text", "+Characters", "-Set"],
        "Set is the integer whose bit I is 1 if character I of Text, from 0, is among Characters.",
        from_text,
    ),
    Builtin::det(
        "bitset_has",
        &["+Set", "+Index"],
        "Bit Index of the natural number Set is 1.",
        has,
    ),
    Builtin::det(
        "bitset_run",
        &["+Set", "+From", "+Step", "?Count"],
        "Set has the first Count of From, From + Step, From + 2 * Step and so on, but not the next.",
        run,
    ),
    Builtin::det(
        "bitset_seek",
        &["+From", "+Rays", "-Hits"],
        "Follows each ray(Gate, Along, Until, Step, Label) whose set Gate has From, adding Step for \
         as long as it is at a member of the set Along. Hits has hit(To, Count, Label) for each that reaches \
         a member To of the set Until, after Count steps and at least one.",
        seek,
    ),
    Builtin::det(
        "bitset_regions",
        &["+Set", "+Steps", "-Digits"],
        "Numbers the regions of Set, in which members are joined if they differ by 1 or by one of \
         Steps. Digits lists a set for each binary digit of those numbers, so two members share a \
         region if each of Digits has both or neither.",
        regions,
    ),
];

const WORD: usize = u64::BITS as usize;

#[derive(Clone, Copy)]
struct BitSet<'heap> {
    /// The first word of an integer that has no others.
    small: u64,
    words: &'heap [Cell],
}

impl<'heap> BitSet<'heap> {
    #[inline(always)]
    fn open(store: &'heap Store, term: Cell) -> Option<BitSet<'heap>> {
        if term.is(Tag::Big) {
            let (signed_length, words) = store.blob(term).split_first()?;
            return (signed_length.bits() as i64 > 0).then_some(BitSet { small: 0, words });
        }
        Some(BitSet { small: u64::try_from(term.as_small()?).ok()?, words: &[] })
    }

    #[inline(always)]
    fn word(self, at: usize) -> u64 {
        match self.words.get(at) {
            Some(word) => word.bits(),
            None if at == 0 => self.small,
            None => 0,
        }
    }

    /// The word that holds `index`, which may lie outside the set.
    #[inline(always)]
    fn word_of(self, index: i64) -> u64 {
        usize::try_from(index >> WORD.ilog2()).map_or(0, |at| self.word(at))
    }

    #[inline(always)]
    fn has(self, index: i64) -> bool {
        self.word_of(index) >> (index & (WORD as i64 - 1)) & 1 != 0
    }

    /// How many of `from`, `from + step` and so on are members, before the first that is not.
    fn run(self, from: i64, step: i64) -> i64 {
        first_marked(from, step, |index| !self.word_of(index))
    }

    fn runs(self, store: &Store) -> Result<Vec<Range<usize>>> {
        let (mut runs, mut start, mut carry) = (Vec::new(), None, 0);
        for at in 0..self.words.len() + 2 {
            let word = self.word(at);
            let mut edges = word ^ (word << 1 | carry);
            carry = word >> (WORD - 1);
            store.pace(1 + edges.count_ones() as usize, size_of_val(&runs[..]))?;
            while edges != 0 {
                let edge = at * WORD + edges.trailing_zeros() as usize;
                match start.take() {
                    Some(start) => runs.push(start..edge),
                    None => start = Some(edge),
                }
                edges &= edges - 1;
            }
        }
        Ok(runs)
    }
}

/// How many steps lead from `from` to a marked index, where `marks` gives the word that holds an
/// index. Far enough out, all must be marked.
#[inline(always)]
fn first_marked(from: i64, step: i64, marks: impl Fn(i64) -> u64) -> i64 {
    let last = WORD as i64 - 1;
    let (mut index, mut count) = (from, 0);
    loop {
        let (word, bit) = (marks(index), index & last);
        let (unmarked, in_word) = match step {
            1 => (i64::from((word >> bit).trailing_zeros()), last + 1 - bit),
            -1 => (i64::from((word << (last - bit)).leading_zeros()), bit + 1),
            _ => ((!word >> bit & 1) as i64, 1),
        };
        if unmarked < in_word {
            return count + unmarked;
        }
        count += in_word;
        index = index.wrapping_add(in_word * step);
    }
}

#[cold]
fn not_a_set(store: &mut Store, term: Cell) -> Result<bool> {
    store.expect_natural(term).map(|_| false)
}

fn from_text(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let text = m.text(a[0])?;
    let mut wanted: Vec<char> = m.text(a[1])?.chars().collect();
    wanted.sort_unstable();
    let bytes: Vec<u8> = if text.is_ascii() {
        let mut table = [0; 256];
        wanted.iter().filter(|it| it.is_ascii()).for_each(|&it| table[it as usize] = 1);
        pack(text.as_bytes(), |byte| table[usize::from(byte)])
    } else {
        let characters: Vec<char> = text.chars().collect();
        pack(&characters, |character| wanted.binary_search(&character).is_ok().into())
    };
    let set = new_set(m, &bytes);
    Ok(m.unify(a[2], set))
}

fn pack<T: Copy>(items: &[T], bit: impl Fn(T) -> u8) -> Vec<u8> {
    let byte = |eight: &[T]| eight.iter().rfold(0, |byte, &item| byte << 1 | bit(item));
    items.chunks(8).map(byte).collect()
}

fn new_set(store: &mut Store, bytes: &[u8]) -> Cell {
    store.integer(&IBig::from(UBig::from_le_bytes(bytes)))
}

fn has(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let index = m.expect_int(a[1])?;
    let Some(set) = BitSet::open(m, a[0]) else { return not_a_set(m, a[0]) };
    Ok(set.has(index))
}

fn run(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (from, step) = (m.expect_int(a[1])?, m.expect_int(a[2])?);
    if step == 0 {
        return Err(m.domain_error("not_zero", a[2]));
    }
    let Some(set) = BitSet::open(m, a[0]) else { return not_a_set(m, a[0]) };
    let count = set.run(from, step);
    m.charge(count as usize);
    Ok(m.unify(a[3], Cell::small(count)))
}

fn seek(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let from = m.expect_int(a[0])?;
    let mut hits = SmallVec::<[Cell; 8]>::new();
    let mut rays = a[1];
    while rays.is(Tag::List) {
        let ray = m.arg(rays, 0);
        let Some((count, hit)) = follow(m, ray, from) else { return Err(m.expected("ray", ray)) };
        if let Some(hit) = hit {
            hits.push(m.structure(known::HIT, &hit));
        }
        m.pace(1 + count as usize, size_of_val(&hits[..]))?;
        rays = m.arg(rays, 1);
    }
    if rays != Cell::NIL {
        return Err(m.expected("list", rays));
    }
    let hits = hits.iter().rfold(Cell::NIL, |tail, &hit| m.cons(hit, tail));
    Ok(m.unify(a[2], hits))
}

/// The steps taken, and the arguments of the hit if there is one. `None` for a faulty ray.
#[inline(always)]
fn follow(store: &Store, ray: Cell, from: i64) -> Option<(i64, Option<[Cell; 3]>)> {
    if !ray.is(Tag::Struct) {
        return None;
    }
    let &[functor, gate, along, until, step, label] = store.cells()[ray.index()..].first_chunk()?;
    let set = |term| BitSet::open(store, store.resolve(term));
    if functor != Functor::new(known::RAY, 5).cell() {
        return None;
    }
    if !set(gate)?.has(from) {
        return Some((0, None));
    }
    let along = set(along)?;
    if !along.has(from) {
        return Some((0, None));
    }
    let (until, step) = (set(until)?, store.resolve(step).as_small().filter(|&it| it != 0)?);
    let stops = |index| until.word_of(index) | !along.word_of(index);
    let count = 1 + first_marked(from + step, step, stops);
    let to = from + count * step;
    Some((
        count,
        until.has(to).then(|| [Cell::small(to), Cell::small(count), store.resolve(label)]),
    ))
}

fn regions(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let steps = m.expect_list(a[1])?;
    let steps = steps.into_iter().map(|it| m.expect_natural(it)).collect::<Result<Vec<_>>>()?;
    let Some(set) = BitSet::open(m, a[0]) else { return not_a_set(m, a[0]) };
    let runs = set.runs(m)?;
    let numbers = region_numbers(m, &runs, &steps)?;
    let digits = numbers.iter().max().map_or(0, |it| usize::BITS - it.leading_zeros());
    let length = runs.last().map_or(0, |run| run.end.div_ceil(8));
    let mut sets = Vec::new();
    for digit in 0..digits {
        m.ensure_room(length)?;
        m.pace(runs.len(), 0)?;
        let mut bytes = vec![0; length];
        for (run, _) in runs.iter().zip(&numbers).filter(|(_, number)| *number >> digit & 1 != 0) {
            run.clone().for_each(|index| bytes[index / 8] |= 1 << (index % 8));
        }
        sets.push(new_set(m, &bytes));
    }
    let sets = m.list(&sets);
    Ok(m.unify(a[2], sets))
}

/// The number of each run's region, by union-find. A run's leader is never a later run.
fn region_numbers(store: &Store, runs: &[Range<usize>], steps: &[usize]) -> Result<Vec<usize>> {
    let mut leaders: Vec<usize> = (0..runs.len()).collect();
    for &step in steps {
        store.pace(runs.len(), size_of_val(runs) + size_of_val(&leaders[..]))?;
        let (mut low, mut high) = (0, 0);
        while low < runs.len() && high < runs.len() {
            let moved = runs[low].start.saturating_add(step)..runs[low].end.saturating_add(step);
            if moved.start < runs[high].end && runs[high].start < moved.end {
                let (one, other) = (root(&mut leaders, low), root(&mut leaders, high));
                leaders[one.max(other)] = one.min(other);
            }
            *if moved.end < runs[high].end { &mut low } else { &mut high } += 1;
        }
    }
    let mut count = 0;
    for run in 0..runs.len() {
        let is_first = leaders[run] == run;
        leaders[run] = if is_first { count } else { leaders[leaders[run]] };
        count += usize::from(is_first);
    }
    Ok(leaders)
}

fn root(leaders: &mut [usize], mut run: usize) -> usize {
    while leaders[run] != run {
        leaders[run] = leaders[leaders[run]];
        run = leaders[run];
    }
    run
}
