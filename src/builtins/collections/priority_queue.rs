//! A priority queue, as a binary heap. An entry is a priority, a tie-breaker, the number of
//! earlier pushes, and the item.

use std::cmp::Ordering;

use super::Collection;
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Result, Store, Tag, Terms, known};

pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::det("pq_new", &["-Queue"], "Queue is an empty priority queue.", pq_new),
    Builtin::det("pq_size", &["+Queue", "?Size"], "Queue holds Size items.", pq_size),
    Builtin::det(
        "pq_push",
        &["+Queue", "+Priority", "+Tie", "+Item"],
        "Adds Item to Queue. Priority and Tie are numbers. Nothing is copied, and backtracking \
         undoes it.",
        pq_push,
    ),
    Builtin::det(
        "pq_pop",
        &["+Queue", "?Item"],
        "Removes the Item with the lowest priority; among equals, the one with the lowest tie, \
         then the oldest. Fails if Queue is empty. Backtracking undoes it.",
        pq_pop,
    ),
];

const ENTRY: usize = 4;
const FIRST_ENTRIES: usize = 16;

type Entry = [Cell; ENTRY];

fn pq_new(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let queue = Collection::create(m, known::PRIORITY_QUEUE, FIRST_ENTRIES * ENTRY)?;
    Ok(m.unify(a[0], queue))
}

fn pq_size(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let queue = open(m, a[0])?;
    Ok(m.unify(a[1], Cell::count(queue.count)))
}

fn pq_push(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mut queue = open(m, a[0])?;
    if let Some(&culprit) = a[1..3].iter().find(|rank| !rank.is_number()) {
        return Err(m.expected("number", culprit));
    }
    if queue.count == queue.slots.len() / ENTRY {
        let old = queue.double(m)?;
        for (from, to) in old.zip(queue.slots.clone()) {
            let cell = m.cell(from);
            m.assign(to, cell);
        }
    }
    let pushes = Cell::tally((m.cells()[queue.fields + 1].int_value() as u64).saturating_add(1));
    m.assign(queue.fields + 1, pushes);
    queue.set_count(m, queue.count + 1);
    sift_up(m, queue.slots.start, queue.count, [a[1], a[2], pushes, a[3]]);
    Ok(true)
}

fn pq_pop(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let queue = open(m, a[0])?;
    let Some(count) = queue.count.checked_sub(1) else { return Ok(false) };
    let base = queue.slots.start;
    let ([.., item], last) = (*read(m, base, 0), *read(m, base, count));
    queue.set_count(m, count);
    // The last entry usually belongs near the bottom, so the hole goes all the way down first.
    let (mut hole, mut child) = (0, 1);
    while child < count {
        child += usize::from(precedes(m, read(m, base, child + 1), read(m, base, child)));
        if child == count {
            break;
        }
        let entry = *read(m, base, child);
        write(m, base, hole, entry);
        (hole, child) = (child, 2 * child + 1);
    }
    sift_up(m, base, hole, last);
    write(m, base, count, [Cell::NIL; ENTRY]);
    Ok(m.unify(a[1], item))
}

#[inline(always)]
fn open(store: &mut Store, term: Cell) -> Result<Collection> {
    Collection::open(store, term, known::PRIORITY_QUEUE)
        .filter(|queue| queue.slots.len() >= ENTRY * queue.count.max(1))
        .ok_or_else(|| store.expected("priority_queue", term))
}

#[inline(always)]
fn sift_up(store: &mut Store, base: usize, mut hole: usize, entry: Entry) {
    while hole > 0 {
        let above = (hole - 1) / 2;
        let parent = *read(store, base, above);
        if !precedes(store, &entry, &parent) {
            break;
        }
        write(store, base, hole, parent);
        hole = above;
    }
    write(store, base, hole, entry);
}

#[inline(always)]
fn read(store: &Store, base: usize, position: usize) -> &Entry {
    let at = base + position * ENTRY;
    &store.cells()[at..at + ENTRY].as_chunks().0[0]
}

#[inline(always)]
fn write(store: &mut Store, base: usize, position: usize, entry: Entry) {
    store.assign_all(base + position * ENTRY, &entry);
}

#[inline(always)]
fn precedes(store: &Store, a: &Entry, b: &Entry) -> bool {
    if a[0] != b[0] && a[0].is(Tag::Int) && b[0].is(Tag::Int) {
        return a[0].int_value() < b[0].int_value();
    }
    let by = |field: usize| compare_values(store, a[field], b[field]);
    by(0).then_with(|| by(1)).then_with(|| by(2)).is_lt()
}

#[inline(always)]
fn compare_values(store: &Store, a: Cell, b: Cell) -> Ordering {
    match (a.as_small(), b.as_small()) {
        (Some(a), Some(b)) => a.cmp(&b),
        _ => compare_boxed(store, a, b).unwrap_or(Ordering::Equal),
    }
}

#[inline(never)]
fn compare_boxed(store: &Store, a: Cell, b: Cell) -> Option<Ordering> {
    if a.is(Tag::Float) && b.is(Tag::Float) {
        return store.float_value(a).partial_cmp(&store.float_value(b));
    }
    store.number(a)?.compare(&store.number(b)?)
}
