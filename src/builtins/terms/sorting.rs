//! Sorting lists in the standard order of terms. Every sort is stable.

use std::cmp::Ordering;

use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Dict, Result, Store, Tag, Terms, Throw, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "sort",
        &["+List", "-Sorted"],
        "Sorted is List in the standard order of terms, without duplicates.",
        sort,
    ).iso(),
    Builtin::det(
        "msort",
        &["+List", "-Sorted"],
        "Sorted is List in the standard order of terms, with its duplicates.",
        |m, a| sort_by_key(m, [a[0], a[1]], ASCENDING, |_, item| Ok(item)),
    ),
    Builtin::det(
        "keysort",
        &["+Pairs", "-Sorted"],
        "Sorted is the Key-Value terms of Pairs in the order of their keys. Pairs with equal keys keep their order.",
        keysort,
    ).iso(),
    Builtin::det(
        "sort",
        &["+Key", "+Order", "+List", "-Sorted"],
        "Sorts List on argument Key of each element, or on that key of a dict: 0 is the whole element, and a list is a path of them. Order is @< or @>, which keep the first of equal keys, or @=< or @>=, which keep all.",
        sort_on,
    ),
];

#[derive(Clone, Copy)]
struct Order {
    descending: bool,
    unique: bool,
}

const ASCENDING: Order = Order { descending: false, unique: false };

#[derive(Clone, Copy)]
struct Entry {
    /// Keys of different ranks are in the order of their ranks.
    rank: u64,
    key: Cell,
    item: Cell,
}

/// ISO 8.4.3.
fn sort(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if m.flags.iso {
        m.expect_list(a[0])?;
        m.expect_partial_list(a[1])?;
    }
    sort_by_key(m, [a[0], a[1]], Order { unique: true, ..ASCENDING }, |_, item| Ok(item))
}

fn pair_key(store: &mut Store, pair: Cell) -> Result<Cell> {
    store.unpack(pair, known::MINUS).map(|[key, _]| key).ok_or_else(|| store.expected("pair", pair))
}

/// ISO 8.4.4.
fn keysort(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if m.flags.iso {
        m.expect_list(a[0])?;
        m.expect_partial_list(a[1])?;
        for given in m.list_items(a[1]).0 {
            m.var_or(given, pair_key)?;
        }
    }
    sort_by_key(m, [a[0], a[1]], ASCENDING, pair_key)
}

fn sort_on(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let path = match a[0] {
        whole if whole == Cell::count(0) => Vec::new(),
        path if path.is(Tag::List) => m.expect_list(path)?,
        position => vec![position],
    };
    for &position in &path {
        if position.is_atom() {
            continue;
        } else if !position.is_integer() {
            return Err(m.expected("sort_key", position));
        } else if m.expect_int(position)? < 1 {
            return Err(m.domain_error("not_less_than_one", position));
        }
    }
    let name = m.expect_atom(a[1])?;
    let (descending, unique) = match m.name(name) {
        "@<" | "<" => (false, true),
        "@=<" | "=<" => (false, false),
        "@>" | ">" => (true, true),
        "@>=" | ">=" => (true, false),
        _ => return Err(m.domain_error("order", a[1])),
    };
    sort_by_key(m, [a[2], a[3]], Order { descending, unique }, |store, item| {
        path.iter().try_fold(item, |term, &position| argument(store, term, position))
    })
}

fn argument(store: &mut Store, term: Cell, position: Cell) -> Result<Cell> {
    if position.is_atom() || Dict::of(store, term).is_some() {
        let dict = store.expect_dict(term)?;
        return dict.get(store, position).ok_or_else(|| store.missing_key(position, dict));
    } else if !term.is_compound() {
        return Err(store.expected("compound", term));
    }
    let index = store.expect_natural(position)? - 1;
    if index < store.args(term).len() {
        return Ok(store.arg(term, index));
    }
    let args = [store.atom("argument"), position, term];
    Err(Throw::Error(store.compound("existence_error", &args)))
}

fn sort_by_key(
    store: &mut Store,
    [list, sorted]: [Cell; 2],
    order: Order,
    key_of: impl Fn(&mut Store, Cell) -> Result<Cell>,
) -> Result<bool> {
    let items = store.expect_list(list)?;
    // The entries, and then either their copy while merging or the new list.
    store.ensure_room(2 * size_of::<Entry>() * items.len())?;
    let mut entries = Vec::with_capacity(items.len());
    for item in items {
        entries.push(Entry { rank: 0, key: key_of(store, item)?, item });
    }
    let is_decisive = rank_keys(store, &mut entries);
    let flip = if order.descending { u64::MAX } else { 0 };
    entries.sort_by_key(|entry| entry.rank ^ flip);
    if !is_decisive {
        let out_of_order = if order.descending { Ordering::Less } else { Ordering::Greater };
        let mut sorter = MergeSort { store, out_of_order, spare: Vec::new() };
        for ties in entries.chunk_by_mut(|a, b| a.rank == b.rank) {
            sorter.sort(ties)?;
        }
    }
    if order.unique {
        entries.dedup_by(|later, earlier| {
            later.rank == earlier.rank && store.identical(later.key, earlier.key)
        });
    }

    let list = store.list_with_tail(entries.iter().map(|entry| entry.item), Cell::NIL);
    Ok(store.unify(sorted, list))
}

/// Ranks the keys by the first place in which they may differ, if they all have a number or a text
/// of one type there. Tells whether keys of equal rank are identical.
fn rank_keys(store: &Store, entries: &mut [Entry]) -> bool {
    const DEEPEST: usize = 3;
    const SIGN: u64 = 1 << 63;
    let [first, _, ..] = *entries else { return true };
    let is_alike = |a: Cell, b: Cell| {
        a.tag() == b.tag() && (!a.is_compound() || store.functor(a) == store.functor(b))
    };
    // Until the end, a rank holds the leading subterm of its key.
    let lead = |entry: &Entry| Cell::from_bits(entry.rank);
    entries.iter_mut().for_each(|entry| entry.rank = entry.key.bits());
    for depth in 0..=DEEPEST {
        let model = lead(&entries[0]);
        if !entries.iter().all(|entry| is_alike(model, lead(entry))) {
            break;
        }
        let is_a_number = |entry: &Entry| !store.float_value(lead(entry)).is_nan();
        match model.tag() {
            Tag::Int => entries.iter_mut().for_each(|entry| entry.rank ^= SIGN),
            Tag::Float if entries.iter().all(is_a_number) => entries.iter_mut().for_each(|entry| {
                let bits = store.float_value(lead(entry)).to_bits();
                entry.rank = if bits & SIGN == 0 { bits | SIGN } else { !bits };
            }),
            Tag::Atom | Tag::String => rank_texts(store, entries),
            _ if store.args(model).is_empty() => break,
            _ => {
                entries.iter_mut().for_each(|entry| entry.rank = store.arg(lead(entry), 0).bits());
                continue;
            }
        }
        return depth == 0 && first.key.is_number();
    }
    entries.iter_mut().for_each(|entry| entry.rank = 0);
    false
}

/// Replaces each rank, an atom or a string, by its first eight bytes after those that all share.
fn rank_texts(store: &Store, entries: &mut [Entry]) {
    const MOST_SHARED: usize = 64;
    let bytes = |entry: &Entry| {
        let text = Cell::from_bits(entry.rank);
        text.as_atom()
            .map_or_else(|| Terms::string_text(store, text), |it| store.name(it))
            .as_bytes()
    };
    let model = bytes(&entries[0]);
    let shared = entries.iter().fold(MOST_SHARED, |most, entry| {
        model.iter().zip(bytes(entry)).take(most).take_while(|(a, b)| a == b).count()
    });
    for entry in entries {
        let placed = bytes(entry)[shared..].iter().zip((0..8).rev());
        entry.rank = placed.fold(0, |rank, (&byte, place)| rank | u64::from(byte) << (8 * place));
    }
}

/// The standard library's sort cannot be interrupted, and may panic on an order that is not
/// total, which that of cyclic terms is not.
struct MergeSort<'a> {
    store: &'a Store,
    out_of_order: Ordering,
    spare: Vec<Entry>,
}

impl MergeSort<'_> {
    #[inline(always)]
    fn must_swap(&mut self, first: Entry, second: Entry) -> Result<bool> {
        self.store.pace_off_heap(1, 0)?;
        Ok(self.store.compare(first.key, second.key) == self.out_of_order)
    }

    fn sort(&mut self, entries: &mut [Entry]) -> Result<()> {
        /// From this size on, one comparison that may spare a whole merge is worth making.
        const WORTH_A_LOOK: usize = 8;
        let middle = entries.len() / 2;
        if middle == 0 {
            return Ok(());
        }
        self.sort(&mut entries[..middle])?;
        self.sort(&mut entries[middle..])?;
        if middle >= WORTH_A_LOOK && !self.must_swap(entries[middle - 1], entries[middle])? {
            return Ok(());
        }
        self.spare.clear();
        self.spare.extend_from_slice(&entries[..middle]);
        let (mut left, mut right) = (0, middle);
        while left < middle && right < entries.len() {
            let (first, second) = (self.spare[left], entries[right]);
            let swap = self.must_swap(first, second)?;
            entries[left + right - middle] = if swap { second } else { first };
            right += usize::from(swap);
            left += usize::from(!swap);
        }
        entries[left + right - middle..right].copy_from_slice(&self.spare[left..]);
        Ok(())
    }
}
