//! What can be read off a block of code: its compounds, its live registers, and where native code
//! may start.

use smallvec::{SmallVec, smallvec};

use crate::compile::{Code, Instr, Offset, Pc, Reg};
use crate::database::Database;
use crate::term::{Cell, Functor, known};

/// One bit for each of the low registers. The last stands for all the others.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(super) struct Registers(u128);

impl Registers {
    pub(super) const NONE: Registers = Registers(0);
    pub(super) const ALL: Registers = Registers(u128::MAX);
    const LAST: Reg = 127;

    pub(super) fn first(count: usize) -> Registers {
        if count > Self::LAST.into() { Registers::ALL } else { Registers((1 << count) - 1) }
    }

    pub(super) fn contains(self, register: Reg) -> bool {
        self.0 >> register.min(Self::LAST) & 1 != 0
    }

    pub(super) fn and(self, more: Registers) -> Registers {
        Registers(self.0 | more.0)
    }

    /// `None` if there are more than `most`.
    pub(super) fn listed(self, most: u32) -> Option<Vec<Reg>> {
        (self.0.count_ones() <= most && !self.contains(Self::LAST))
            .then(|| (0..Self::LAST).filter(|&it| self.contains(it)).collect())
    }

    fn read(self, registers: &[Reg]) -> Registers {
        Registers(registers.iter().fold(self.0, |set, &it| set | 1 << it.min(Self::LAST)))
    }

    fn written(self, register: Reg) -> Registers {
        if register < Self::LAST { Registers(self.0 & !(1 << register)) } else { self }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Argument {
    Var(Reg),
    Val(Reg),
    Const(Cell),
}

/// The start of a compound term.
#[derive(Clone, Copy)]
pub(super) struct Opening {
    pub(super) is_matched: bool,
    pub(super) register: Reg,
    pub(super) functor: Functor,
}

/// The parts of compound terms that a plain or fused instruction deals with.
pub(super) fn parts(instruction: &Instr) -> (Option<Opening>, SmallVec<[Argument; 2]>) {
    use Argument::{Const, Val, Var};
    use Instr::*;
    let get = |register, functor| Some(Opening { is_matched: true, register, functor });
    let put = |register, functor| Some(Opening { is_matched: false, register, functor });
    match *instruction {
        GetList(it) => (get(it, known::CONS), smallvec![]),
        GetListVarVar([it, a, b]) => (get(it, known::CONS), smallvec![Var(a), Var(b)]),
        GetListVarVal([it, a, b]) => (get(it, known::CONS), smallvec![Var(a), Val(b)]),
        GetListValVar([it, a, b]) => (get(it, known::CONS), smallvec![Val(a), Var(b)]),
        GetListValVal([it, a, b]) => (get(it, known::CONS), smallvec![Val(a), Val(b)]),
        GetStruct(it, functor) => (get(it, functor), smallvec![]),
        GetStructVarVar([it, a, b], functor) => (get(it, functor), smallvec![Var(a), Var(b)]),
        GetStructVarVal([it, a, b], functor) => (get(it, functor), smallvec![Var(a), Val(b)]),
        GetStructValVar([it, a, b], functor) => (get(it, functor), smallvec![Val(a), Var(b)]),
        GetStructValVal([it, a, b], functor) => (get(it, functor), smallvec![Val(a), Val(b)]),
        PutList(it) => (put(it, known::CONS), smallvec![]),
        PutListValVal([it, a, b]) => (put(it, known::CONS), smallvec![Val(a), Val(b)]),
        PutStruct(it, functor) => (put(it, functor), smallvec![]),
        PutStructValVal([it, a, b], functor) => (put(it, functor), smallvec![Val(a), Val(b)]),
        ArgVar(it) => (None, smallvec![Var(it)]),
        ArgVal(it) => (None, smallvec![Val(it)]),
        ArgConst(value) => (None, smallvec![Const(value)]),
        ArgVarVar([a, b]) => (None, smallvec![Var(a), Var(b)]),
        ArgVarVal([a, b]) => (None, smallvec![Var(a), Val(b)]),
        ArgValVar([a, b]) => (None, smallvec![Val(a), Var(b)]),
        ArgValVal([a, b]) => (None, smallvec![Val(a), Val(b)]),
        _ => (None, smallvec![]),
    }
}

/// The registers whose terms an instruction looks into, and the one that gets its result.
pub(super) fn operands(instruction: &Instr) -> (&[Reg], Option<Reg>) {
    use Instr::*;
    match instruction {
        GetConst(it, _)
        | CompareInt(_, it, ..)
        | IdenticalConst(_, it, ..)
        | Type(_, it, _)
        | SwitchList(it, _)
        | Switch(it, _)
        | Qualify(it, _)
        | SoftCut(it)
        | Cut(it, _) => (std::slice::from_ref(it), None),
        Compare(_, both, _) | Order(_, both, _) | Identical(_, both, _) | SwitchOrder(both, _) => {
            (both, None)
        }
        Evaluate(it)
        | Unary(it, _)
        | Peek(it, _)
        | AddInt(it, _)
        | SubtractInt(it, _)
        | MultiplyInt(it, _)
        | QuotientInt(it, _)
        | ModuloInt(it, _) => (&it[1..], Some(it[0])),
        Add(it)
        | Subtract(it)
        | Multiply(it)
        | Divide(it)
        | Quotient(it)
        | Modulo(it)
        | ShiftLeft(it)
        | ShiftRight(it)
        | BitAnd(it)
        | BitOr(it)
        | Binary(it, _) => (&it[1..], Some(it[0])),
        NthArg(it, _) => (&it[..2], Some(it[2])),
        Builtin(arity, _, all) => (&all[..usize::from(*arity)], None),
        Const(to, _)
        | Float(to, _)
        | Literal(to, _)
        | NewVar(to)
        | NewVarSave(to, _)
        | Barrier(to) => (&[], Some(*to)),
        _ => (&[], None),
    }
}

/// Pairs that are each a destination and a source.
#[derive(Clone, Copy)]
pub(super) enum Transfers<'a> {
    Moves(&'a [[u16; 2]]),
    Loads(&'a [[u16; 2]]),
    Saves(&'a [[u16; 2]]),
}

/// The copying that a plain or fused instruction does.
pub(super) fn transfers(instruction: &Instr) -> Transfers<'_> {
    use Instr::*;
    use std::slice::from_ref;
    match instruction {
        Move(it) | MoveExecute(it, _) => Transfers::Moves(from_ref(it)),
        Move2(all) => Transfers::Moves(all),
        Move3(all) => Transfers::Moves(all),
        Load(it) => Transfers::Loads(from_ref(it)),
        Load2(all) => Transfers::Loads(all),
        Load3(all) => Transfers::Loads(all),
        Save(it) | AllocateSave(_, it) => Transfers::Saves(from_ref(it)),
        Save2(all) | AllocateSave2(_, all) => Transfers::Saves(all),
        Save3(all) | AllocateSave3(_, all) => Transfers::Saves(all),
        _ => Transfers::Moves(&[]),
    }
}

/// Whether native code always leaves the instruction to the interpreter.
pub(super) fn is_foreign(instruction: &Instr) -> bool {
    use Instr::*;
    matches!(
        instruction,
        Link | Native(..)
            | Host(_)
            | Scan(_)
            | ScanRules(_)
            | Wrapped(..)
            | Describe(_)
            | Resume
            | Raise
            | ExitCatch
            | ExitCleanup
            | ExitReset
            | ExitDet
            | FailDet
            | NoRule
            | Release
            | FailCleanup
            | RetryScan
            | RetryGenerator
            | RetryList
            | Leave
            | Solution
    )
}

/// How control comes to a place where native code may start.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    CallOrReturn,
    /// From a choice point that has saved this many registers.
    Retry(usize),
}

pub(super) struct Flow<'a> {
    pub(super) code: &'a Code,
    live: Vec<Registers>,
}

impl<'a> Flow<'a> {
    pub(super) fn new(code: &'a Code, database: &Database) -> Flow<'a> {
        let mut flow = Flow { code, live: vec![Registers::NONE; code.lines.len() + 1] };
        // Switches share chains of `Try`, so a few jumps lead backwards.
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for position in (0..code.lines.len()).rev() {
                let live = flow.needed_by(position, database);
                has_changed |= std::mem::replace(&mut flow.live[position], live) != live;
            }
        }
        flow
    }

    pub(super) fn instruction(&self, position: usize) -> &'a Instr {
        &self.code.lines[position].instruction
    }

    pub(super) fn pc(&self, position: usize) -> Pc {
        Pc::at(self.code, position)
    }

    /// The registers that may be read from here on, also by the interpreter or the collector.
    pub(super) fn live(&self, position: usize) -> Registers {
        self.live[position]
    }

    fn needed_by(&self, position: usize, database: &Database) -> Registers {
        use Instr::*;
        let instruction = self.instruction(position);
        let at = |offset: Offset| match offset {
            0 => Registers::NONE,
            _ => self.live[target(position, offset)],
        };
        let any_of =
            |offsets: &[Offset]| offsets.iter().fold(Registers::NONE, |a, &b| a.and(at(b)));
        let mut live = match *instruction {
            Call(id, _) | Execute(id) | MoveExecute(_, id) | DeallocateExecute(id) => {
                Registers::first(database[id].functor.arity())
            }
            CallGoal(extra, ..) | ExecuteGoal(extra, _) => Registers::first(usize::from(extra) + 1),
            Proceed | DeallocateProceed | Backtrack => Registers::NONE,
            Jump(offset) => at(offset),
            Try(alternative, first) => any_of(&[alternative, first]),
            SwitchList(_, ref targets) => any_of(targets),
            SwitchOrder(_, ref targets) => any_of(&**targets),
            Switch(_, ref table) => {
                table.cases().fold(any_of(&[table.unbound, table.other()]), |a, b| a.and(at(b.1)))
            }
            Neck(saved) => at(1).and(Registers::first(saved.into())),
            Unify(a, b) => at(1).read(&[a, b]),
            RetryBetween => Registers::first(3),
            _ if is_foreign(instruction) => Registers::ALL,
            _ => any_of(&[1, otherwise(instruction)]),
        };
        if let Some(site) = instruction.site() {
            live = live.read(&site.registers).read(&site.alternative);
        }
        let ((read, written), (opening, arguments)) = (operands(instruction), parts(instruction));
        live = written.map_or(live, |it| live.written(it)).read(read);
        for argument in arguments.iter().rev() {
            live = match *argument {
                Argument::Var(it) => live.written(it),
                Argument::Val(it) => live.read(&[it]),
                Argument::Const(_) => live,
            };
        }
        live = match opening {
            Some(it) if it.is_matched => live.read(&[it.register]),
            Some(it) => live.written(it.register),
            None => live,
        };
        match transfers(instruction) {
            Transfers::Moves(all) => all.iter().rfold(live, |a, b| a.written(b[0]).read(&b[1..])),
            Transfers::Loads(all) => all.iter().fold(live, |a, b| a.written(b[0])),
            Transfers::Saves(all) => all.iter().fold(live, |a, b| a.read(&b[1..])),
        }
    }

    /// The places where native code may start. None is reached in both ways.
    pub(super) fn starts(&self) -> Vec<Option<Start>> {
        let instructions = || self.code.lines.iter().map(|it| &it.instruction);
        let arity =
            instructions().find_map(|it| if let Instr::Neck(n) = it { Some(*n) } else { None });
        let mut starts = vec![None; self.code.lines.len() + 1];
        let mut retries = Vec::new();
        starts[0] = Some(Start::CallOrReturn);
        for (at, instruction) in instructions().enumerate() {
            match *instruction {
                Instr::Call(..) | Instr::CallGoal(..) => starts[at + 1] = Some(Start::CallOrReturn),
                Instr::Try(offset, _) => {
                    retries.extend(arity.map(|n| (target(at, offset), n.into())))
                }
                Instr::Choice(offset, ref site) => {
                    retries.push((target(at, offset), site.registers.len()));
                }
                Instr::RetryBetween => retries.push((at, 3)),
                _ => {}
            }
        }
        retries
            .into_iter()
            .for_each(|(at, saved)| _ = starts[at].get_or_insert(Start::Retry(saved)));
        for (start, instruction) in starts.iter_mut().zip(instructions()) {
            *start = start.filter(|_| !is_foreign(instruction));
        }
        starts
    }
}

pub(super) fn target(position: usize, offset: Offset) -> usize {
    position.wrapping_add_signed(offset as isize)
}

/// Where a test jumps if it does not hold. Zero means "backtrack", as for any other instruction.
pub(super) fn otherwise(instruction: &Instr) -> Offset {
    use Instr::*;
    match *instruction {
        Compare(_, _, offset)
        | CompareInt(_, _, offset, _)
        | Order(_, _, offset)
        | Identical(_, _, offset)
        | IdenticalConst(_, _, offset, _)
        | Type(_, _, offset) => offset,
        _ => 0,
    }
}
