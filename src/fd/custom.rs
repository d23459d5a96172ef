//! Propagators written in Prolog. The one field is the library's `propagator(Constraint, State)`,
//! whose state is bound when it is killed.

use super::solver::{Event, Kind, Progress, Solver};
use crate::term::{Cell, known};

impl Solver<'_> {
    pub(crate) fn watch_custom(&mut self, x: Cell, custom: Cell) {
        let propagator = self.propagator(Kind::Custom, &[custom]);
        self.watch(x, Event::Domain, propagator);
    }

    /// A built-in cannot call Prolog, so this leaves a call of the library's unification hook.
    pub(super) fn run_custom(&mut self, propagator: Cell) -> Progress {
        let [custom] = self.fields(propagator);
        if !self.slot(custom, 1).is_var() {
            return Progress::Entailed;
        }
        let attribute = self.store.structure(known::ATT, &[known::CLPFD.cell(), custom, Cell::NIL]);
        self.store.wake(attribute, Cell::NIL);
        Progress::Waiting
    }
}
