//! Sums, and products with a short factor, worked out where the integers lie on the heap.
//!
//! These take linear time, so copying the operands out and the result back would triple the cost.

use dashu_base::BitTest;

use super::big::QUICK_BITS;
use super::{Cell, Store, Tag, Terms};

/// Longer integers are left to `arith`, which looks at the limits first.
const MOST_LIMBS: usize = 1 << 12;

/// An integer's sign, and where its magnitude is, least significant limb first.
#[derive(Clone, Copy)]
struct Operand {
    is_negative: bool,
    length: usize,
    place: Place,
}

#[derive(Clone, Copy)]
enum Place {
    Own(u64),
    Heap(usize),
}

impl Operand {
    #[inline(always)]
    fn of(store: &Store, term: Cell) -> Option<Operand> {
        let (signed, length, place) = match term.as_small() {
            Some(value) => (value, 1, Place::Own(value.unsigned_abs())),
            None if term.is(Tag::Big) => {
                let length = store.cell(term.index() + 1).bits() as i64;
                (length, length.unsigned_abs() as usize, Place::Heap(term.index() + 2))
            }
            None => return None,
        };
        (length <= MOST_LIMBS).then_some(Operand { is_negative: signed < 0, length, place })
    }

    #[inline(always)]
    fn limbs<'a>(&'a self, heap: &'a [u64]) -> &'a [u64] {
        match &self.place {
            Place::Own(limb) => std::slice::from_ref(limb),
            Place::Heap(at) => &heap[*at..][..self.length],
        }
    }
}

/// Each gives `None` unless both resolved terms are integers of a modest size.
impl Store {
    pub(crate) fn integer_sum(&mut self, a: Cell, b: Cell) -> Option<Cell> {
        Some(self.signed_sum(Operand::of(self, a)?, Operand::of(self, b)?))
    }

    pub(crate) fn integer_difference(&mut self, a: Cell, b: Cell) -> Option<Cell> {
        let b = Operand::of(self, b)?;
        Some(self.signed_sum(Operand::of(self, a)?, Operand { is_negative: !b.is_negative, ..b }))
    }

    pub(crate) fn integer_product(&mut self, a: Cell, b: Cell) -> Option<Cell> {
        let (x, y) = (Operand::of(self, a)?, Operand::of(self, b)?);
        let (long, short) = if x.length < y.length { (y, x) } else { (x, y) };
        if short.length > 1 {
            let (a, b) = (self.integer_value(a), self.integer_value(b));
            self.charge(long.length * short.length);
            return (a.bit_len().max(b.bit_len()) < QUICK_BITS).then(|| self.integer(&(a * b)));
        }
        Some(self.integer_from(long.length + 1, |heap, out| {
            let (factor, mut carry) = (short.limbs(heap)[0], 0);
            for (out, &limb) in out.iter_mut().zip(long.limbs(heap)) {
                (*out, carry) = limb.carrying_mul(factor, carry);
            }
            out[long.length] = carry;
            x.is_negative != y.is_negative
        }))
    }

    #[inline(always)]
    fn signed_sum(&mut self, x: Operand, y: Operand) -> Cell {
        self.integer_from(x.length.max(y.length) + 1, |heap, out| {
            let (a, b) = (x.limbs(heap), y.limbs(heap));
            let by_size = a.len().cmp(&b.len());
            if x.is_negative == y.is_negative {
                let (long, short) = if by_size.is_lt() { (b, a) } else { (a, b) };
                ripple(long, short, out, u64::carrying_add);
                return x.is_negative;
            }
            let is_less = by_size.then_with(|| a.iter().rev().cmp(b.iter().rev())).is_lt();
            let (large, small) = if is_less { (b, a) } else { (a, b) };
            ripple(large, small, out, u64::borrowing_sub);
            x.is_negative != is_less
        })
    }

    /// `fill` is given the heap and room for the magnitude, and tells whether it is negative.
    #[inline(always)]
    fn integer_from(&mut self, room: usize, fill: impl FnOnce(&[u64], &mut [u64]) -> bool) -> Cell {
        let at = self.reserve(2 + room);
        self.charge(room / 8);
        let cells = &mut self.heap.cells;
        cells.resize(at + 2 + room, Cell::from_bits(0));
        let (heap, out) = bytemuck::cast_slice_mut::<Cell, u64>(cells).split_at_mut(at + 2);
        let sign = if fill(heap, out) { -1 } else { 1 };
        let length = out.iter().rposition(|&limb| limb != 0).map_or(0, |last| last + 1);
        let word = i64::try_from(out[0]).ok().filter(|_| length <= 1);
        if let Some(small) = word.and_then(|it| Cell::try_small(sign * it)) {
            cells.truncate(at);
            return small;
        }
        cells.truncate(at + 2 + length);
        cells[at] = Cell::new(Tag::Blob, 1 + length);
        cells[at + 1] = Cell::from_bits((sign * length as i64) as u64);
        Cell::new(Tag::Big, at)
    }
}

/// Adds or subtracts limb by limb. `out` has one limb more than `long`.
#[inline(always)]
fn ripple(
    long: &[u64],
    short: &[u64],
    out: &mut [u64],
    step: impl Fn(u64, u64, bool) -> (u64, bool),
) {
    // Within a block the carry stays in the processor's flag.
    const BLOCK: usize = 8;
    let (mut carry, blocks) = (false, short.as_chunks::<BLOCK>().0);
    let pairs = long.as_chunks::<BLOCK>().0.iter().zip(blocks);
    for (out, (a, b)) in out.as_chunks_mut::<BLOCK>().0.iter_mut().zip(pairs) {
        for at in 0..BLOCK {
            (out[at], carry) = step(a[at], b[at], carry);
        }
    }
    for at in blocks.len() * BLOCK..long.len() {
        (out[at], carry) = step(long[at], short.get(at).copied().unwrap_or(0), carry);
    }
    out[long.len()] = carry.into();
}

#[cfg(test)]
mod tests {
    use dashu_int::{IBig, UBig};

    use super::*;

    /// Limbs at the edges make the carries happen, and results cross into small integers.
    fn number(random: &mut fastrand::Rng) -> IBig {
        let edges = [0, 1, u64::MAX, 1 << 59, (1 << 59) - 1, 1 << 63];
        let length = random.choice([1, 1, 1, 2, 8, 9, 19]).unwrap();
        let mut limb = || edges.get(random.usize(..8)).copied().unwrap_or_else(|| random.u64(..));
        let bytes: Vec<u8> = (0..length).flat_map(|_| limb().to_le_bytes()).collect();
        IBig::from(UBig::from_le_bytes(&bytes)) * if random.bool() { 1 } else { -1 }
    }

    #[test]
    fn results_are_the_terms_that_dashu_gives() {
        let (mut store, mut random) = (Store::new(false), fastrand::Rng::with_seed(1));
        for _ in 0..5000 {
            let x = number(&mut random);
            let y = number(&mut random) + if random.u8(..4) == 0 { x.clone() } else { IBig::ZERO };
            let (a, b) = (store.integer(&x), store.integer(&y));
            let found = [Store::integer_sum, Store::integer_difference, Store::integer_product]
                .map(|operation| operation(&mut store, a, b).unwrap());
            for (found, expected) in found.into_iter().zip([&x + &y, &x - &y, &x * &y]) {
                let expected = store.integer(&expected);
                assert!(store.identical(found, expected), "{x} and {y}");
            }
        }
    }
}
