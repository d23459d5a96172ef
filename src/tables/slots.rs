//! The hash index of a table that is being filled.
//!
//! A slot holds a hash beside a position, and slots are in the order of their hashes. So a new
//! answer costs one cache miss, and growing reads no answer and moves through memory in order.

const VACANT: u64 = u64::MAX;
const FEWEST: usize = 8;

#[derive(Default)]
pub(super) struct Slots {
    /// None, or a power of two of which at least a quarter are vacant.
    slots: Box<[u64]>,
    used: usize,
}

impl Slots {
    pub(super) fn is_empty(&self) -> bool {
        self.used == 0
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.slots)
    }

    #[inline(always)]
    fn home(&self, hash: u64) -> usize {
        (((hash >> 32) * self.slots.len() as u64) >> 32) as usize
    }

    /// Brings the first slot for a hash into the processor's cache.
    #[inline(always)]
    pub(super) fn touch(&self, hash: u64) {
        std::hint::black_box(self.slots.get(self.home(hash)).copied());
    }

    /// The slot for a key, and the position that it holds. There must be room.
    #[inline(always)]
    pub(super) fn find(
        &self,
        hash: u64,
        has_key: impl Fn(usize) -> bool,
    ) -> (usize, Option<usize>) {
        let mut at = self.home(hash);
        loop {
            let (slot, position) = (self.slots[at], self.slots[at] as u32 as usize);
            if slot == VACANT {
                return (at, None);
            } else if slot >> 32 == hash >> 32 && has_key(position) {
                return (at, Some(position));
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    /// The position must be less than `u32::MAX`.
    #[inline(always)]
    pub(super) fn set(&mut self, at: usize, hash: u64, position: usize) {
        self.used += usize::from(self.slots[at] == VACANT);
        self.slots[at] = hash >> 32 << 32 | position as u64;
    }

    /// Makes room for one more key.
    #[inline(always)]
    pub(super) fn reserve(&mut self) {
        if 4 * self.used >= 3 * self.slots.len() {
            self.grow();
        }
    }

    #[cold]
    fn grow(&mut self) {
        let vacant = vec![VACANT; FEWEST.max(2 * self.slots.len())].into();
        for slot in std::mem::replace(&mut self.slots, vacant) {
            if slot != VACANT {
                self.slots[self.find(slot, |_| false).0] = slot;
            }
        }
    }
}
