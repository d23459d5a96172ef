//! A hash table keyed by ground terms, with open addressing. A slot is a hash, a key and a value.

use std::hash::{BuildHasher, Hasher};

use foldhash::fast::FixedState;

use super::Collection;
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Result, Store, Tag, Terms, known};

pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "hash_new",
        &["-Table"],
        "Table is an empty hash table, whose keys are ground terms.",
        hash_new,
    ),
    Builtin::det(
        "hash_get",
        &["+Table", "+Key", "+Default", "?Value"],
        "Value is what Table holds for Key, or Default if it holds nothing.",
        hash_get,
    ),
    Builtin::det(
        "hash_put",
        &["+Table", "+Key", "+Value"],
        "Makes Table hold Value for Key. Nothing is copied, and backtracking undoes it.",
        hash_put,
    ),
];

const SLOT: usize = 3;
const FIRST_SLOTS: usize = 16;
/// Hashing looks at no more subterms than this, so that it ends on a cyclic key.
const HASHED_SUBTERMS: usize = 1 << 18;

fn hash_new(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let table = Collection::create(m, known::HASH_TABLE, FIRST_SLOTS * SLOT)?;
    Ok(m.unify(a[0], table))
}

fn hash_get(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (_, _, slot) = find(m, a[0], a[1])?;
    let value = if m.cells()[slot] == Cell::NIL { a[2] } else { m.cells()[slot + 2] };
    Ok(m.unify(a[3], value))
}

fn hash_put(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (mut table, hash, slot) = find(m, a[0], a[1])?;
    m.assign(slot + 2, a[2]);
    if m.cells()[slot] == Cell::NIL {
        m.assign(slot, hash);
        m.assign(slot + 1, a[1]);
        table.set_count(m, table.count + 1);
        if 3 * table.count >= 2 * (table.slots.len() / SLOT) {
            grow(m, &mut table)?;
        }
    }
    Ok(true)
}

/// The table, the key's hash, and the slot where the key is or belongs.
#[inline(always)]
fn find(store: &mut Store, term: Cell, key: Cell) -> Result<(Collection, Cell, usize)> {
    let Some(hash) = hash(store, key) else { return Err(store.instantiation_error()) };
    if let Some(table) = Collection::open(store, term, known::HASH_TABLE)
        && let Some(slot) =
            probe(store, &table, hash, |other| other == key || store.identical(other, key))
    {
        return Ok((table, hash, slot));
    }
    Err(store.expected("hash_table", term))
}

/// `None` only for a damaged table, which has no empty slot.
#[inline(always)]
fn probe(
    store: &Store,
    table: &Collection,
    hash: Cell,
    is_key: impl Fn(Cell) -> bool,
) -> Option<usize> {
    let (slots, _) = store.cells()[table.slots.clone()].as_chunks::<SLOT>();
    for step in 0..slots.len() {
        let position = hash.index().wrapping_add(step) & (slots.len() - 1);
        let [found, key, _] = slots[position];
        if found == hash && is_key(key) || found == Cell::NIL {
            return Some(table.slots.start + position * SLOT);
        }
    }
    None
}

#[cold]
fn grow(store: &mut Store, table: &mut Collection) -> Result<()> {
    let old = table.double(store)?;
    for from in (0..old.len() / SLOT).map(|position| old.start + position * SLOT) {
        let hash = store.cells()[from];
        if hash != Cell::NIL
            && let Some(to) = probe(store, table, hash, |_| false)
        {
            let slot: [Cell; SLOT] = std::array::from_fn(|at| store.cell(from + at));
            store.assign_all(to, &slot);
        }
    }
    Ok(())
}

/// The hash as a small integer; `None` if a variable is met.
#[inline(always)]
fn hash(store: &Store, key: Cell) -> Option<Cell> {
    let bits = if key.is_pointer() {
        hash_on_heap(store, key)?
    } else {
        key.bits().wrapping_mul(0x9e37_79b9_7f4a_7c15).swap_bytes()
    };
    Some(Cell::count(bits as u32 as usize))
}

#[inline(never)]
fn hash_on_heap(store: &Store, key: Cell) -> Option<u64> {
    let mut hasher = FixedState::default().build_hasher();
    let mut budget = HASHED_SUBTERMS;
    for term in store.walk(&key).unfolded() {
        let mut cost = 1;
        if !term.is_pointer() {
            hasher.write_u64(term.bits());
        } else if term.is(Tag::Struct) {
            hasher.write_u64(store.cells()[term.index()].bits());
        } else if term.is(Tag::List) {
            hasher.write_u8(0);
        } else if term.is_blob() {
            let words = store.paid_blob(term);
            hasher.write(bytemuck::cast_slice(words));
            cost += words.len() / 1024;
        } else {
            return None;
        }
        budget = budget.saturating_sub(cost);
        if budget == 0 {
            break;
        }
    }
    Some(hasher.finish())
}
