//! A value of the host's as a term holds it.
//!
//! While any term or engine holds an allocation, every term for it shares one `Identity`. So its age
//! is the same in all engines, and equality and order agree.

use std::any::{Any, type_name};
use std::hash::BuildHasher;
use std::panic::AssertUnwindSafe;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use super::guard::Guarded;
use crate::term::{Cell, Store};

type Value = Arc<dyn Any + Send + Sync>;
type ByAddress = HashMap<usize, Weak<Identity>, FixedState>;

/// Enough that threads seldom meet at one lock.
const SHARDS: usize = 64;

static LIVING: [Mutex<ByAddress>; SHARDS] =
    [const { Mutex::new(HashMap::with_hasher(FixedState::with_seed(0))) }; SHARDS];
static NEXT_AGE: AtomicU64 = AtomicU64::new(1);

pub(super) struct Identity {
    /// A term only keeps it, so a panic cannot show a term half changed.
    value: AssertUnwindSafe<Guarded<Value>>,
    address: usize,
    bytes: usize,
    pub(super) age: u64,
    pub(super) type_name: &'static str,
}

fn shard(address: usize) -> MutexGuard<'static, ByAddress> {
    let number = FixedState::with_seed(1).hash_one(address) as usize % SHARDS;
    LIVING[number].lock().unwrap_or_else(PoisonError::into_inner)
}

impl Identity {
    pub(super) fn of<T: Any + Send + Sync>(value: Arc<T>) -> Arc<Identity> {
        let address = Arc::as_ptr(&value).addr();
        let mut living = shard(address);
        let entry = living.entry(address).or_default();
        entry.upgrade().unwrap_or_else(|| {
            let identity = Arc::new(Identity {
                value: AssertUnwindSafe(Guarded(Some(value))),
                address,
                bytes: size_of::<T>() + 2 * size_of::<Identity>(),
                age: NEXT_AGE.fetch_add(1, Ordering::Relaxed),
                type_name: type_name::<T>(),
            });
            *entry = Arc::downgrade(&identity);
            identity
        })
    }

    pub(super) fn value<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.value.0.0.clone()?.downcast().ok()
    }

    pub(super) fn to_cell(self: &Arc<Identity>, store: &mut Store) -> Cell {
        store.object(self.age, self.clone(), self.bytes).cell()
    }

    /// The one that a resolved term stands for.
    #[inline]
    pub(super) fn of_cell(store: &Store, term: Cell) -> Option<Arc<Identity>> {
        store.atoms.handle(term.as_atom()?)?.clone().downcast().ok()
    }
}

impl Drop for Identity {
    fn drop(&mut self) {
        let mut living = shard(self.address);
        // Another thread may have given the allocation a new identity already.
        if living.get(&self.address).is_some_and(|it| it.strong_count() == 0) {
            living.remove(&self.address);
        }
    }
}
