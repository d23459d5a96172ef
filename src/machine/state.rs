//! State that the layers above keep in a machine.

use std::any::Any;

use super::Machine;
use crate::term::{AtomMarks, Store};

/// One value of each such type is made on first use. Being `Send`, it cannot hold a cell.
pub(crate) trait State: Any + Send {
    fn fork(&self) -> Box<dyn State>;

    /// What it counts against the memory limit. This is asked often.
    fn bytes(&self) -> usize;

    /// Marks the atoms of the `Stored` terms that it holds.
    fn mark_atoms(&self, marks: &mut AtomMarks);

    /// The thread or the engine with this `task_serial` is gone.
    fn forget_task(&mut self, _serial: usize) {}

    /// Whether each thread and each engine has its own. A fork starts without such a state.
    fn is_per_task() -> bool
    where
        Self: Sized,
    {
        false
    }
}

impl Machine {
    pub(crate) fn state<T: State + Default>(&mut self) -> &mut T {
        self.state_and_store().0
    }

    pub(crate) fn state_and_store<T: State + Default>(&mut self) -> (&mut T, &mut Store) {
        let states =
            if T::is_per_task() { &mut self.world.own.states } else { &mut self.world.states };
        let found = states.iter().position(|state| (&**state as &dyn Any).is::<T>());
        let at = found.unwrap_or_else(|| {
            states.push(Box::new(T::default()));
            states.len() - 1
        });
        let state: &mut dyn Any = &mut *states[at];
        (state.downcast_mut().expect("the state was found by its type"), &mut self.store)
    }
}
