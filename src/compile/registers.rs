//! Where each variable is on one path through a clause.

use super::ir::{Var, VarSet};
use super::{REGISTERS, Reg};

/// Never holds a variable: it breaks cycles of moves.
pub(super) const SCRATCH: Reg = REGISTERS as Reg - 1;

#[derive(Clone, Default)]
pub(super) struct Places {
    /// The variable in each register.
    holders: Vec<Option<Var>>,
    /// The variables that are in their frame slots.
    pub(super) saved: VarSet,
    pub(super) has_frame: bool,
    /// Whether an attributed variable may have been bound since hooks last ran.
    pub(super) may_have_woken: bool,
    /// Whether a built-in may have postponed itself, so that even unification must wait for it.
    pub(super) may_have_postponed: bool,
}

impl Places {
    pub(super) fn register(&self, var: Var) -> Option<Reg> {
        self.holders.iter().position(|&holder| holder == Some(var)).map(|at| at as Reg)
    }

    pub(super) fn is_defined(&self, var: Var) -> bool {
        self.saved.contains(var) || self.register(var).is_some()
    }

    pub(super) fn is_free(&self, register: Reg, live: &VarSet) -> bool {
        !matches!(self.holders.get(usize::from(register)), Some(&Some(var)) if live.contains(var))
    }

    pub(super) fn assign(&mut self, register: Reg, var: Var) {
        let at = usize::from(register);
        if self.holders.len() <= at {
            self.holders.resize(at + 1, None);
        }
        self.holders[at] = Some(var);
    }

    pub(super) fn note_woken_goals_ran(&mut self) {
        (self.may_have_woken, self.may_have_postponed) = (false, false);
    }

    pub(super) fn forget_registers(&mut self) {
        self.holders.clear();
    }

    /// The live variables that are in registers.
    pub(super) fn held(&self, live: &VarSet) -> Vec<(Reg, Var)> {
        let holders = self.holders.iter().enumerate();
        holders
            .filter_map(|(at, var)| Some((at as Reg, var.filter(|&it| live.contains(it))?)))
            .collect()
    }

    /// The live variables that are only in registers.
    pub(super) fn unsaved(&self, live: &VarSet) -> Vec<(Reg, Var)> {
        let mut held = self.held(live);
        held.retain(|&(_, var)| !self.saved.contains(var));
        held
    }
}

/// Orders simultaneous moves, each `[to, from]`, so that none overwrites a pending source.
pub(super) fn sequence_moves(mut moves: Vec<[Reg; 2]>) -> Vec<[Reg; 2]> {
    moves.retain(|[to, from]| to != from);
    let mut ordered = Vec::new();
    while let Some(&[blocked, _]) = moves.first() {
        match moves.iter().position(|[to, _]| moves.iter().all(|[_, from]| from != to)) {
            Some(ready) => ordered.push(moves.remove(ready)),
            None => {
                ordered.push([SCRATCH, blocked]);
                moves.iter_mut().filter(|it| it[1] == blocked).for_each(|it| it[1] = SCRATCH);
            }
        }
    }
    ordered
}
