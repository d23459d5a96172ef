//! Running the host's code, whose panics must not unwind through the machine.

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::machine::{Machine, State};
use crate::term::{AtomMarks, Stop, Throw};

#[cold]
pub(super) fn panicked(m: &mut Machine, payload: &dyn Any) -> Throw {
    let literal = payload.downcast_ref::<&str>().copied();
    let message = literal.or_else(|| payload.downcast_ref::<String>().map(String::as_str));
    m.state::<LastPanic>().0 = message.unwrap_or("no message").to_string();
    Throw::Stop(Stop::HostPanic)
}

/// The message that goes with `Stop::HostPanic`.
#[derive(Default)]
pub(super) struct LastPanic(pub(super) String);

impl State for LastPanic {
    fn fork(&self) -> Box<dyn State> {
        Box::new(LastPanic::default())
    }

    fn bytes(&self) -> usize {
        0
    }

    fn mark_atoms(&self, _: &mut AtomMarks) {}
}

/// A value of the host's that the machine may drop. `None` once it has been used up.
pub(super) struct Guarded<T>(pub(super) Option<T>);

impl<T> Drop for Guarded<T> {
    /// A cut or a collection is no place to unwind from, so a panic here is left to the panic hook
    /// to report.
    fn drop(&mut self) {
        let _ = catch_unwind(AssertUnwindSafe(|| self.0 = None));
    }
}
