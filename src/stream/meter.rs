//! A running total of the memory that an engine's streams hold.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// What an open stream costs besides its buffers.
const OVERHEAD: usize = 512;

#[derive(Default)]
pub(super) struct Meter(Arc<AtomicUsize>);

impl Meter {
    pub(super) fn total(&self) -> usize {
        self.0.load(Relaxed)
    }

    pub(super) fn charge(&self) -> Charge {
        self.0.fetch_add(OVERHEAD, Relaxed);
        Charge { total: self.0.clone(), bytes: 0 }
    }
}

/// One stream's share of the total, given back when it is dropped.
pub(super) struct Charge {
    total: Arc<AtomicUsize>,
    bytes: usize,
}

impl Charge {
    #[inline]
    pub(super) fn set(&mut self, bytes: usize) {
        if bytes != self.bytes {
            self.total.fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
            self.bytes = bytes;
        }
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        self.total.fetch_sub(self.bytes + OVERHEAD, Relaxed);
    }
}
