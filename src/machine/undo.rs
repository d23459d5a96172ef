//! `undo/1`: goals that run when execution backtracks over the point where they were noted.
//!
//! A cell of the heap counts those that still stand. While there are any, the machine polls at every
//! step and compares, so that backtracking itself needs no test for them.

use super::Machine;
use crate::term::{Cell, Result, Stored, UNDO_COUNT};

impl Machine {
    pub(crate) fn note_undo(&mut self, goal: Cell) -> Result<()> {
        self.store.ensure_room_to_copy(goal)?;
        let goal = self.store.save_plain(goal);
        self.task.undo_bytes += held_bytes(&goal);
        self.task.undos.push(goal);
        self.store.assign(UNDO_COUNT, Cell::count(self.task.undos.len()));
        self.store.request_attention();
        Ok(())
    }

    /// Queues the goals that have been backtracked over, and tells whether there were any.
    #[inline]
    pub(super) fn wake_undone(&mut self) -> bool {
        !self.task.undos.is_empty() && {
            let standing = self.store.heap().cells[UNDO_COUNT].as_small().unwrap_or(0);
            self.wake_undos_from(standing as usize)
        }
    }

    pub(super) fn wake_undos_from(&mut self, first: usize) -> bool {
        let due = self.task.undos.split_off(first.min(self.task.undos.len()));
        for stored in due.iter().rev() {
            self.task.undo_bytes -= held_bytes(stored);
            let goal = self.store.load(stored);
            let goal = self.store.compound("ignore", &[goal]);
            self.store.wake(Cell::NIL, goal);
        }
        !due.is_empty()
    }
}

/// With the copy that will run, and the room that the list keeps for growing.
fn held_bytes(goal: &Stored) -> usize {
    2 * goal.bytes() + 4 * size_of::<Stored>()
}
