//! Collects instructions, fuses neighbours and resolves labels.

use super::code::Code;
use super::listing::{BACKTRACK, Event, Label, Meaning};
use super::{Clause, Instr, Offset, Sites};
use crate::term::CHECKED;

#[derive(Default)]
pub(super) struct Assembler {
    instructions: Vec<Instr>,
    places: Vec<usize>,
    /// Instructions before this one are not fused with later ones, as a label lies between.
    fence: usize,
    clauses: Vec<(usize, Clause)>,
    /// Kept only for the checker.
    pub(super) listing: Vec<Event>,
}

impl Assembler {
    pub(super) fn len(&self) -> usize {
        self.instructions.len()
    }

    pub(super) fn label(&mut self) -> Label {
        self.places.push(0);
        self.places.len() as Label
    }

    pub(super) fn place(&mut self, label: Label) {
        self.list(|| Event::Label(label));
        self.fence = self.len();
        self.places[label as usize - 1] = self.fence;
    }

    pub(super) fn here(&mut self) -> Label {
        let label = self.label();
        self.place(label);
        label
    }

    pub(super) fn begin_clause(&mut self, clause: &Clause) {
        self.clauses.push((self.len(), clause.clone()));
    }

    #[inline]
    pub(super) fn list(&mut self, event: impl FnOnce() -> Event) {
        if CHECKED {
            self.listing.push(event());
        }
    }

    /// For an instruction that only moves data or control.
    pub(super) fn push(&mut self, instruction: Instr) {
        self.push_as(instruction, Meaning::default);
    }

    #[inline]
    pub(super) fn push_as(&mut self, instruction: Instr, meaning: impl FnOnce() -> Meaning) {
        self.list(|| Event::Instruction(instruction.clone(), meaning()));
        self.append(instruction);
    }

    fn append(&mut self, mut instruction: Instr) {
        while let Some(fused) =
            self.instructions[self.fence..].last().and_then(|it| fuse(it, &instruction))
        {
            self.instructions.pop();
            instruction = fused;
        }
        self.instructions.push(instruction);
    }

    /// Leaves room for an instruction whose targets are not known yet.
    pub(super) fn reserve(&mut self) -> usize {
        self.push(Instr::Backtrack);
        self.len() - 1
    }

    pub(super) fn fill(&mut self, reserved: usize, instruction: Instr) {
        self.instructions[reserved] = instruction;
    }

    pub(super) fn set_frame_size(&mut self, from: usize, slots: u16) {
        self.instructions[from..].iter_mut().for_each(|it| it.set_frame_size(slots));
    }

    pub(super) fn discard_from(&mut self, start: usize) {
        self.instructions.truncate(start);
        self.fence = start;
    }

    pub(super) fn finish(mut self, sites: &mut Sites) -> Code {
        for (at, instruction) in self.instructions.iter_mut().enumerate() {
            instruction.site_mut().into_iter().for_each(|site| sites.share(site));
            instruction.retarget(|target| {
                if *target != BACKTRACK {
                    *target = self.places[*target as usize - 1] as Offset - at as Offset;
                }
            });
        }
        Code::new(self.instructions, self.clauses.into())
    }
}

/// One instruction that does what these two do in turn.
fn fuse(first: &Instr, second: &Instr) -> Option<Instr> {
    use Instr::*;
    Some(match (first, second) {
        (&Move(a), &Move(b)) => Move2([a, b]),
        (&Move2([a, b]), &Move(c)) => Move3([a, b, c]),
        (&Load(a), &Load(b)) => Load2([a, b]),
        (&Load2([a, b]), &Load(c)) => Load3([a, b, c]),
        (&Save(a), &Save(b)) => Save2([a, b]),
        (&Save2([a, b]), &Save(c)) => Save3([a, b, c]),
        (&Allocate(size), &Save(a)) => AllocateSave(size, a),
        (&AllocateSave(size, a), &Save(b)) => AllocateSave2(size, [a, b]),
        (&AllocateSave2(size, [a, b]), &Save(c)) => AllocateSave3(size, [a, b, c]),
        (&Move(a), &Execute(id)) => MoveExecute(a, id),
        (&NewVar(made), &Save([slot, saved])) if made == saved => NewVarSave(made, slot),
        (&ArgVar(a), &ArgVar(b)) => ArgVarVar([a, b]),
        (&ArgVar(a), &ArgVal(b)) => ArgVarVal([a, b]),
        (&ArgVal(a), &ArgVar(b)) => ArgValVar([a, b]),
        (&ArgVal(a), &ArgVal(b)) => ArgValVal([a, b]),
        (&GetList(it), &ArgVarVar([a, b])) => GetListVarVar([it, a, b]),
        (&GetList(it), &ArgVarVal([a, b])) => GetListVarVal([it, a, b]),
        (&GetList(it), &ArgValVar([a, b])) => GetListValVar([it, a, b]),
        (&GetList(it), &ArgValVal([a, b])) => GetListValVal([it, a, b]),
        (&GetStruct(it, f), &ArgVarVar([a, b])) => GetStructVarVar([it, a, b], f),
        (&GetStruct(it, f), &ArgVarVal([a, b])) => GetStructVarVal([it, a, b], f),
        (&GetStruct(it, f), &ArgValVar([a, b])) => GetStructValVar([it, a, b], f),
        (&GetStruct(it, f), &ArgValVal([a, b])) => GetStructValVal([it, a, b], f),
        (&PutList(it), &ArgValVal([a, b])) => PutListValVal([it, a, b]),
        (&PutStruct(it, f), &ArgValVal([a, b])) => PutStructValVal([it, a, b], f),
        (Deallocate, &Execute(id)) => DeallocateExecute(id),
        (Deallocate, Proceed) => DeallocateProceed,
        _ => return None,
    })
}
