//! The program as one round of compiling sees it.

use std::cell::OnceCell;

use hashbrown::HashMap;

use super::flow::Flow;
use super::hints::Hints;
use crate::compile::{Code, Pc};
use crate::machine::Machine;

pub(super) struct Program<'a> {
    pub(super) machine: &'a Machine,
    /// By address.
    code: Vec<(&'a Code, OnceCell<Flow<'a>>)>,
    /// Without samples, everything is guessed.
    samples: Option<&'a HashMap<Pc, Hints>>,
}

impl<'a> Program<'a> {
    pub(super) fn new(machine: &'a Machine, samples: Option<&'a HashMap<Pc, Hints>>) -> Self {
        let mut code: Vec<_> = machine.live_code().map(|it| (it, OnceCell::new())).collect();
        code.sort_unstable_by_key(|it| Pc::start_of(it.0));
        Program { machine, code, samples }
    }

    pub(super) fn blocks(&self) -> usize {
        self.code.len()
    }

    /// The code that holds an address, and the position in it. The address need not be alive.
    pub(super) fn locate(&self, pc: Pc) -> Option<(&Flow<'a>, usize)> {
        let after = self.code.partition_point(|it| Pc::start_of(it.0) <= pc);
        let (code, flow) = &self.code[after.checked_sub(1)?];
        let position = pc.position_in(code).filter(|&at| Pc::at(code, at) == pc)?;
        Some((flow.get_or_init(|| Flow::new(code, &self.machine.world.database)), position))
    }

    pub(super) fn hints(&self, pc: Pc) -> Hints {
        self.samples.map_or(Hints::GUESS, |samples| samples.get(&pc).copied().unwrap_or_default())
    }
}
