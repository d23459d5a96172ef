//! Conditional compilation.

use crate::machine::Machine;
use crate::report::Place;
use crate::term::{Atom, Cell, Result, Terms, Throw};

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// No condition has held yet.
    Awaited,
    Passed,
}

/// The `:- if` directives that are open.
#[derive(Default)]
pub(super) struct Conditions(Vec<(Branch, Option<Place>)>);

impl Conditions {
    pub(super) fn are_skipping(&self) -> bool {
        self.0.last().is_some_and(|it| it.0 != Branch::Taken)
    }

    pub(super) fn concern(m: &Machine, goal: Cell) -> bool {
        let name = m.functor(goal).map(|it| (m.name(it.name()), it.arity()));
        matches!(name, Some(("if" | "elif", 1) | ("else" | "endif", 0)))
    }

    /// Follows `if`, `elif`, `else` or `endif`. A condition to try is returned as a task.
    pub(super) fn follow(
        &mut self,
        m: &mut Machine,
        goal: Cell,
        module: Atom,
        place: &Option<Place>,
    ) -> Result<Option<Cell>> {
        let Some((name, args)) = m.name_and_args(goal) else { return Ok(None) };
        if &*name == "if" {
            let branch = if self.are_skipping() { Branch::Passed } else { Branch::Awaited };
            self.0.push((branch, place.clone()));
        }
        let Some((branch, _)) = self.0.last_mut() else {
            let details = [m.atom("no_if"), m.atom(&name)];
            return Err(Throw::Error(m.compound("conditional_compilation_error", &details)));
        };
        match (&*name, *branch) {
            ("endif", _) => drop(self.0.pop()),
            ("else", Branch::Awaited) => *branch = Branch::Taken,
            (_, Branch::Awaited) => return Ok(Some(m.compound("if", &[args[0], module.cell()]))),
            _ => *branch = Branch::Passed,
        }
        Ok(None)
    }

    pub(super) fn take_branch(&mut self) {
        self.0.last_mut().into_iter().for_each(|it| it.0 = Branch::Taken);
    }

    pub(super) fn take_unclosed(&mut self) -> Vec<Option<Place>> {
        self.0.drain(..).map(|it| it.1).collect()
    }
}
