//! The instruction set.
//!
//! Registers hold cells. A frame is made only when a call must be survived, and holds only the
//! variables that outlive one. Variables live on the heap, so a register and a slot never alias.

use std::cmp::Ordering;
use std::sync::Arc;

use crate::arith::{Binary, Unary};
use crate::term::{Atom, Cell, Functor, Stored};

pub(crate) const MAX_PROCEDURE_ARITY: usize = 1024;
pub(crate) const REGISTERS: usize = MAX_PROCEDURE_ARITY + 256;

pub(crate) type Reg = u16;
pub(crate) type Slot = u16;
/// A distance from the instruction that holds it. Zero means "backtrack".
pub(crate) type Offset = i32;

/// A row of the predicate table. Code names predicates this way, so it is never patched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct PredId(pub(crate) u32);

/// The outcomes that a comparison accepts, one bit each.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Comparison(u8);

impl Comparison {
    pub(crate) const LESS: Comparison = Comparison(1);
    pub(crate) const EQUAL: Comparison = Comparison(2);
    pub(crate) const AT_MOST: Comparison = Comparison(3);
    pub(crate) const GREATER: Comparison = Comparison(4);
    pub(crate) const AT_LEAST: Comparison = Comparison(6);
    /// The only one that accepts NaN.
    pub(crate) const UNEQUAL: Comparison = Comparison(13);

    #[inline(always)]
    pub(crate) fn accepts(self, order: Option<Ordering>) -> bool {
        self.0 >> order.map_or(3, |order| order as i8 + 1) & 1 != 0
    }

    /// The same test with its operands exchanged.
    pub(super) fn swapped(self) -> Comparison {
        Comparison(self.0 & 10 | (self.0 & 1) << 2 | (self.0 & 4) >> 2)
    }

    pub(crate) fn arithmetic_name(self) -> &'static str {
        match self {
            Comparison::LESS => "<",
            Comparison::EQUAL => "=:=",
            Comparison::AT_MOST => "=<",
            Comparison::GREATER => ">",
            Comparison::AT_LEAST => ">=",
            _ => "=\\=",
        }
    }
}

/// What is live at an instruction where the clause may be suspended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Site {
    /// The size of the clause's frame, if it has one by now.
    pub(crate) frame: Option<u16>,
    pub(crate) slots: Box<[Slot]>,
    /// Those of `slots` that hold a cut barrier.
    pub(crate) barriers: Box<[Slot]>,
    /// How many of `barriers`, from the first, are those of conditions.
    pub(crate) conditions: u16,
    /// Whether one of those conditions has an else branch.
    pub(crate) is_negated: bool,
    pub(crate) registers: Box<[Reg]>,
    /// The registers that a pending `Try` alternative needs.
    pub(crate) alternative: Box<[Reg]>,
    /// Whether a `Commit` follows, which must cut what woken goals leave behind.
    pub(crate) guarded: bool,
}

/// Where to go for each principal functor or constant: an open-addressed hash table.
#[derive(Clone, Debug)]
pub(crate) struct SwitchTable {
    pub(crate) unbound: Offset,
    shift: u32,
    /// Vacant rows hold `VACANT` and the target for any other key.
    rows: Box<[(Cell, Offset)]>,
}

impl SwitchTable {
    const VACANT: Cell = Cell::from_bits(0);

    pub(super) fn new(cases: &[(Cell, Offset)], other: Offset, unbound: Offset) -> SwitchTable {
        let sized =
            |rows: usize| SwitchTable::of_size(rows.next_power_of_two(), cases, other, unbound);
        let small = sized(cases.len() * 2);
        let is_direct = cases.iter().all(|case| small.row(case.0) == small.home(case.0));
        if is_direct { small } else { sized(cases.len() * 3) }
    }

    fn of_size(
        size: usize,
        cases: &[(Cell, Offset)],
        other: Offset,
        unbound: Offset,
    ) -> SwitchTable {
        let rows = vec![(SwitchTable::VACANT, other); size].into();
        let mut table = SwitchTable { unbound, shift: 64 - size.ilog2(), rows };
        for &case in cases {
            table.rows[table.row(case.0)] = case;
        }
        table
    }

    #[inline(always)]
    pub(crate) fn target(&self, key: Cell) -> Offset {
        self.rows.get(self.row(key)).map_or(0, |row| row.1)
    }

    pub(crate) fn cases(&self) -> impl Iterator<Item = (Cell, Offset)> {
        self.rows.iter().copied().filter(|row| row.0 != SwitchTable::VACANT)
    }

    /// The target for a key that is none of the cases.
    pub(crate) fn other(&self) -> Offset {
        self.target(SwitchTable::VACANT)
    }

    #[inline(always)]
    fn home(&self, key: Cell) -> usize {
        (key.bits().wrapping_mul(0x9E37_79B9_7F4A_7C15) >> self.shift) as usize
    }

    #[inline(always)]
    fn row(&self, key: Cell) -> usize {
        let mut row = self.home(key);
        while self.rows.get(row).is_some_and(|it| it.0 != key && it.0 != SwitchTable::VACANT) {
            row = (row + 1) & (self.rows.len() - 1);
        }
        row
    }
}

/// In the names, `Var` is a first occurrence, which is written to its register, and `Val` a later
/// one, which is read from it. Operands run destination first.
#[derive(Clone, Debug)]
#[repr(u8)]
pub(crate) enum Instr {
    // Moving data.
    Move([Reg; 2]),
    Move2([[Reg; 2]; 2]),
    Move3([[Reg; 2]; 3]),
    Load([u16; 2]),
    Load2([[u16; 2]; 2]),
    Load3([[u16; 2]; 3]),
    Save([u16; 2]),
    Save2([[u16; 2]; 2]),
    Save3([[u16; 2]; 3]),
    Const(Reg, Cell),
    Float(Reg, f64),
    Literal(Reg, Box<Stored>),
    NewVar(Reg),
    NewVarSave(Reg, Slot),

    // Unifying and building. The `Arg` instructions follow a `Get` or a `Put` of a compound.
    Unify(Reg, Reg),
    GetConst(Reg, Cell),
    GetList(Reg),
    GetListVarVar([Reg; 3]),
    GetListVarVal([Reg; 3]),
    GetListValVar([Reg; 3]),
    GetListValVal([Reg; 3]),
    GetStruct(Reg, Functor),
    GetStructVarVar([Reg; 3], Functor),
    GetStructVarVal([Reg; 3], Functor),
    GetStructValVar([Reg; 3], Functor),
    GetStructValVal([Reg; 3], Functor),
    PutList(Reg),
    PutListValVal([Reg; 3]),
    PutStruct(Reg, Functor),
    PutStructValVal([Reg; 3], Functor),
    ArgVar(Reg),
    ArgVal(Reg),
    ArgConst(Cell),
    ArgVarVar([Reg; 2]),
    ArgVarVal([Reg; 2]),
    ArgValVar([Reg; 2]),
    ArgValVal([Reg; 2]),
    /// `arg/3` with a new variable last, and the number of that built-in.
    NthArg([Reg; 3], u16),

    // Arithmetic. An operand that is not a number is evaluated.
    Evaluate([Reg; 2]),
    Add([Reg; 3]),
    AddInt([Reg; 2], i64),
    Subtract([Reg; 3]),
    SubtractInt([Reg; 2], i64),
    Multiply([Reg; 3]),
    MultiplyInt([Reg; 2], i64),
    Divide([Reg; 3]),
    Quotient([Reg; 3]),
    QuotientInt([Reg; 2], i64),
    Modulo([Reg; 3]),
    ModuloInt([Reg; 2], i64),
    ShiftLeft([Reg; 3]),
    ShiftRight([Reg; 3]),
    BitAnd([Reg; 3]),
    BitOr([Reg; 3]),
    Unary([Reg; 2], Unary),
    Binary([Reg; 3], Binary),

    // Tests, which jump if they do not hold.
    Compare(Comparison, [Reg; 2], Offset),
    CompareInt(Comparison, Reg, Offset, i64),
    Order(Comparison, [Reg; 2], Offset),
    Identical(bool, [Reg; 2], Offset),
    IdenticalConst(bool, Reg, Offset, Cell),
    /// A set of tags, one bit each.
    Type(u16, Reg, Offset),

    // Calling.
    /// A deterministic built-in: its arity, number and argument registers.
    Builtin(u8, u16, [Reg; 6]),
    SetModule(Atom),
    /// Wraps a meta-argument in its module, unless it has one.
    Qualify(Reg, Atom),
    Allocate(u16),
    AllocateSave(u16, [u16; 2]),
    AllocateSave2(u16, [[u16; 2]; 2]),
    AllocateSave3(u16, [[u16; 2]; 3]),
    Deallocate,
    Call(PredId, Arc<Site>),
    Execute(PredId),
    MoveExecute([Reg; 2], PredId),
    DeallocateExecute(PredId),
    /// `call/N`, with the goal in the first register and this many more arguments.
    CallGoal(u16, Atom, Arc<Site>),
    ExecuteGoal(u16, Atom),
    Proceed,
    DeallocateProceed,
    /// Runs the hooks of attributed variables that have been bound.
    Wake(Arc<Site>),

    // Choosing.
    Jump(Offset),
    Backtrack,
    /// Targets for a list cell, `[]` and a variable; anything else fails.
    SwitchList(Reg, [Offset; 3]),
    Switch(Reg, Box<SwitchTable>),
    /// Targets for less, equal and greater small integers, and for anything else.
    SwitchOrder([Reg; 2], Box<[Offset; 4]>),
    /// Fetches a cell of a compound that a switch has recognised.
    Peek([Reg; 2], u32),
    /// Notes an alternative, without making a choice point, and goes to the second offset.
    Try(Offset, Offset),
    /// Turns the noted alternative into a choice point that saves this many registers.
    Neck(u16),
    /// Forgets the noted alternative.
    Commit(Arc<Site>),
    /// Makes a choice point. Its alternative finds the site's registers packed from zero.
    Choice(Offset, Arc<Site>),
    Barrier(Reg),
    Cut(Reg, Arc<Site>),
    /// Disables the choice point just above the barrier.
    SoftCut(Reg),

    // Whole predicates that are not compiled clauses.
    /// Resolves or compiles the predicate being called.
    Link,
    Native(u16, Atom),
    Host(PredId),
    Scan(PredId),
    ScanRules(PredId),
    /// A predicate that is tabled, `det` or transparent, and its caller's module.
    Wrapped(PredId, Atom),

    // The machine's own continuations and alternatives.
    /// Never run: it describes the frame of the continuation after it.
    Describe(Arc<Site>),
    Resume,
    /// Raises the error of an instruction.
    Raise,
    ExitCatch,
    ExitCleanup,
    ExitReset,
    ExitDet,
    FailDet,
    NoRule,
    /// Frees what the choice point owned, and fails.
    Release,
    FailCleanup,
    RetryScan,
    RetryGenerator,
    RetryList,
    RetryBetween,
    /// Leaves the run loop with the outcome that has been set, or else with a failure.
    Leave,
    Solution,
}

const _: () = assert!(size_of::<Instr>() == 16);

impl Instr {
    pub(crate) fn site(&self) -> Option<&Site> {
        match self {
            Instr::Call(_, site)
            | Instr::CallGoal(_, _, site)
            | Instr::Wake(site)
            | Instr::Commit(site)
            | Instr::Choice(_, site)
            | Instr::Cut(_, site)
            | Instr::Describe(site) => Some(site),
            _ => None,
        }
    }

    pub(super) fn set_frame_size(&mut self, slots: u16) {
        match self {
            Instr::Allocate(size)
            | Instr::AllocateSave(size, _)
            | Instr::AllocateSave2(size, _)
            | Instr::AllocateSave3(size, _) => *size = slots,
            _ => {}
        }
        if let Some(site) = self.site_mut().filter(|site| site.frame.is_some()) {
            Arc::make_mut(site).frame = Some(slots);
        }
    }

    pub(super) fn site_mut(&mut self) -> Option<&mut Arc<Site>> {
        match self {
            Instr::Call(_, site)
            | Instr::CallGoal(_, _, site)
            | Instr::Wake(site)
            | Instr::Commit(site)
            | Instr::Choice(_, site)
            | Instr::Cut(_, site) => Some(site),
            _ => None,
        }
    }

    pub(super) fn retarget(&mut self, mut change: impl FnMut(&mut Offset)) {
        match self {
            Instr::Compare(_, _, target)
            | Instr::CompareInt(_, _, target, _)
            | Instr::Order(_, _, target)
            | Instr::Identical(_, _, target)
            | Instr::IdenticalConst(_, _, target, _)
            | Instr::Type(_, _, target)
            | Instr::Jump(target)
            | Instr::Choice(target, _) => change(target),
            Instr::Try(alternative, first) => [alternative, first].into_iter().for_each(change),
            Instr::SwitchList(_, targets) => targets.iter_mut().for_each(change),
            Instr::SwitchOrder(_, targets) => targets.iter_mut().for_each(change),
            Instr::Switch(_, table) => {
                change(&mut table.unbound);
                table.rows.iter_mut().for_each(|row| change(&mut row.1));
            }
            _ => {}
        }
    }
}
