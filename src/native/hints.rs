//! What an instruction has been seen to meet. Hints choose which cases get code; a wrong one only
//! costs time, since every other case goes back to the interpreter.

use super::flow::{Argument, operands, parts};
use crate::compile::{Instr, index_key};
use crate::machine::Machine;
use crate::term::{Cell, Tag, Terms};

/// A set of tags, one bit each.
pub(super) type Tags = u16;

pub(super) const fn tags(tag: Tag) -> Tags {
    1 << tag as u16
}

pub(super) const VARIABLES: Tags = tags(Tag::Ref) | tags(Tag::AttVar);
pub(super) const COMPOUNDS: Tags = tags(Tag::List) | tags(Tag::Struct);
pub(super) const BLOBS: Tags =
    tags(Tag::Float) | tags(Tag::Big) | tags(Tag::Ratio) | tags(Tag::String);
pub(super) const CONSTANTS: Tags = tags(Tag::Int) | tags(Tag::Atom);
pub(super) const BOUND: Tags = COMPOUNDS | BLOBS | CONSTANTS;

/// The terms that have been seen in one place.
#[derive(Clone, Copy, Default)]
pub(super) struct Kinds(u16);

impl Kinds {
    pub(super) const ANY: Kinds = Kinds(u16::MAX);
    const INDIRECT: u16 = 1 << 15;

    pub(super) const fn only(tags: Tags) -> Kinds {
        Kinds(tags)
    }

    pub(super) fn has(self, tags: Tags) -> bool {
        self.0 & tags != 0
    }

    /// Whether a term has been behind a bound variable.
    pub(super) fn is_indirect(self) -> bool {
        self.has(Kinds::INDIRECT)
    }

    pub(super) fn within(self, tags: Tags) -> Kinds {
        Kinds(self.0 & (tags | Kinds::INDIRECT))
    }

    /// Whether two terms may have to be looked into to be told apart.
    pub(super) fn may_be_alike(self, other: Kinds) -> bool {
        self.has(other.0 & (COMPOUNDS | BLOBS))
    }

    fn add(&mut self, m: &Machine, term: Cell) -> Cell {
        let value = m.resolve(term);
        self.0 |= tags(value.tag());
        if value != term {
            self.0 |= Kinds::INDIRECT | tags(term.tag()) & tags(Tag::AttVar);
        }
        value
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Hints {
    /// How often it has been sampled.
    pub(super) count: u32,
    /// For a compound: its register, then each argument's cell and register in turn.
    pub(super) operands: [Kinds; 5],
    /// Whether it has failed or jumped.
    pub(super) has_failed: bool,
    pub(super) has_trailed: bool,
    /// Whether it has overflowed, released something by a cut, or found a key in no case.
    pub(super) was_unusual: bool,
    /// Whether nothing has been seen, and every usual case is to get code.
    pub(super) is_guess: bool,
}

impl Hints {
    pub(super) const GUESS: Hints = Hints {
        count: 1,
        operands: [Kinds::ANY; 5],
        has_failed: true,
        has_trailed: true,
        was_unusual: true,
        is_guess: true,
    };

    /// Those of the cell and the register of the instruction's first or second argument.
    pub(super) fn of_argument(&self, index: usize) -> [Kinds; 2] {
        [self.operands[1 + 2 * index], self.operands[2 + 2 * index]]
    }

    /// Looks at the operands of the instruction that is about to run.
    #[inline]
    pub(super) fn observe(&mut self, m: &Machine, instruction: &Instr) {
        self.count = self.count.saturating_add(1);
        let registers = match instruction {
            &Instr::Unify(a, b) => &[a, b],
            _ => operands(instruction).0,
        };
        let mut first = Cell::NIL;
        for (kinds, &register) in self.operands.iter_mut().zip(registers).rev() {
            first = kinds.add(m, m.operand_in(register));
        }
        match instruction {
            Instr::Switch(_, table) if !first.is_var() => {
                self.was_unusual |= table.target(index_key(&m.store, first)) == table.other();
            }
            Instr::SwitchList(..) => {
                self.was_unusual |= !(first.is_var() || first.is(Tag::List) || first == Cell::NIL);
            }
            Instr::Cut(..) => self.was_unusual |= m.cut_releases(first.index()),
            _ if registers.is_empty() => self.observe_compound(m, instruction),
            _ => {}
        }
    }

    #[inline]
    fn observe_compound(&mut self, m: &Machine, instruction: &Instr) {
        let (opening, arguments) = parts(instruction);
        let subject = match opening {
            Some(it) if !it.is_matched => return,
            Some(it) => {
                let subject = self.operands[0].add(m, m.operand_in(it.register));
                if !subject.is_compound() || m.functor(subject) != Some(it.functor) {
                    return;
                }
                Some(subject)
            }
            None => None,
        };
        let mut made = None;
        for (at, &argument) in arguments.iter().enumerate() {
            let cell = subject.map(|it| m.args(it)[at]).or_else(|| m.argument_ahead(at));
            let Some(cell) = cell else { return };
            self.operands[1 + 2 * at].add(m, cell);
            match (argument, made) {
                (Argument::Var(register), _) => made = Some((register, cell)),
                (Argument::Val(register), Some((new, value))) if register == new => {
                    self.operands[2 + 2 * at].add(m, value);
                }
                (Argument::Val(register), _) => {
                    self.operands[2 + 2 * at].add(m, m.operand_in(register));
                }
                (Argument::Const(_), _) => {}
            }
        }
    }
}
