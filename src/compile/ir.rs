//! A clause as flat operations on numbered variables.

use smallvec::SmallVec;

use super::{Comparison, PredId};
use crate::arith::{Binary, Unary};
use crate::term::{Atom, Cell, Functor, Stored};

pub(super) type Var = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Arg {
    Var(Var),
    /// An atom or a small integer.
    Const(Cell),
}

impl Arg {
    pub(super) fn var(self) -> Option<Var> {
        if let Arg::Var(var) = self { Some(var) } else { None }
    }

    pub(super) fn small(self) -> Option<i64> {
        if let Arg::Const(cell) = self { cell.as_small() } else { None }
    }
}

/// The functions with instructions of their own, and the rest.
#[derive(Clone, Copy, Debug)]
pub(super) enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    Modulo,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    Other(Binary),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Test {
    Compare(Comparison),
    Order(Comparison),
    Identical(bool),
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Target {
    Predicate(PredId),
    /// The first argument is the goal, to be run in this module.
    Goal(Atom),
}

/// The first `Var` of `Put`, `Float`, `Literal`, `Barrier` and the arithmetic is always new.
#[derive(Debug)]
pub(super) enum Op {
    Get(Var, Functor, Vec<Arg>),
    Put(Var, Functor, Vec<Arg>),
    Float(Var, f64),
    Literal(Var, Stored),
    /// Gives a new variable its value, which needs no unification.
    Define(Var, Arg),
    Unify(Var, Arg),
    Evaluate(Var, Arg),
    Unary(Var, Unary, Arg),
    Binary(Var, Function, [Arg; 2]),
    Test(Test, [Arg; 2]),
    Type(u16, Arg),
    Builtin(u16, Option<Atom>, Vec<Arg>),
    /// `arg/3`, by its number, into a new variable.
    NthArg(Var, u16, [Arg; 2]),
    Call(Target, Vec<Arg>),
    Barrier(Var),
    Cut(Var),
    /// Lets the goals that earlier bindings have woken run before the next unification.
    Wait,
    Fail,
    Choose(Vec<Branch>),
}

#[derive(Debug)]
pub(super) struct Branch {
    pub(super) condition: Option<Condition>,
    pub(super) body: Vec<Op>,
}

#[derive(Debug)]
pub(super) struct Condition {
    pub(super) ops: Vec<Op>,
    /// Holds the barrier to cut back to, if the condition needs a choice point.
    pub(super) barrier: Var,
    pub(super) soft: bool,
}

/// How much of the machine an operation needs. Each level includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    /// Binds nothing, so failing is a jump.
    Pure,
    /// Leaves no choice point, so failing needs only the trail.
    Binds,
    Chooses,
    Calls,
}

impl Op {
    pub(super) fn effect(&self) -> Effect {
        match self {
            Op::Get(..) | Op::Unify(..) | Op::Builtin(..) | Op::NthArg(..) => Effect::Binds,
            Op::Barrier(_) | Op::Cut(_) => Effect::Chooses,
            Op::Call(..) => Effect::Calls,
            Op::Choose(branches) => {
                let jumps = |branch: &Branch| {
                    branch.condition.as_ref().is_some_and(|it| effect(&it.ops) == Effect::Pure)
                };
                let inner = branches.iter().map(Branch::effect).max().unwrap_or(Effect::Pure);
                let only_jumps = branches.iter().rev().skip(1).all(jumps);
                if only_jumps { inner } else { inner.max(Effect::Chooses) }
            }
            _ => Effect::Pure,
        }
    }

    pub(super) fn add_variables(&self, set: &mut VarSet) {
        let (var, args): (Option<Var>, &[Arg]) = match self {
            Op::Get(var, _, args) | Op::Put(var, _, args) => (Some(*var), args),
            Op::Float(var, _) | Op::Literal(var, _) | Op::Barrier(var) | Op::Cut(var) => {
                (Some(*var), &[])
            }
            Op::Define(var, arg)
            | Op::Unify(var, arg)
            | Op::Evaluate(var, arg)
            | Op::Unary(var, _, arg) => (Some(*var), std::slice::from_ref(arg)),
            Op::Binary(var, _, args) | Op::NthArg(var, _, args) => (Some(*var), args),
            Op::Test(_, args) => (None, args),
            Op::Type(_, arg) => (None, std::slice::from_ref(arg)),
            Op::Builtin(_, _, args) | Op::Call(_, args) => (None, args),
            Op::Wait | Op::Fail => (None, &[]),
            Op::Choose(branches) => {
                return branches.iter().flat_map(Branch::ops).for_each(|op| op.add_variables(set));
            }
        };
        var.into_iter()
            .chain(args.iter().filter_map(|arg| arg.var()))
            .for_each(|it| set.insert(it));
    }
}

pub(super) fn effect(ops: &[Op]) -> Effect {
    ops.iter().map(Op::effect).max().unwrap_or(Effect::Pure)
}

pub(super) fn fails(ops: &[Op]) -> bool {
    matches!(ops.last(), Some(Op::Fail))
}

/// The variables needed before `ops`, given those needed after them.
pub(super) fn live_before(ops: &[Op], after: &VarSet) -> VarSet {
    let mut live = if fails(ops) { VarSet::default() } else { after.clone() };
    ops.iter().for_each(|op| op.add_variables(&mut live));
    live
}

impl Branch {
    pub(super) fn ops(&self) -> impl Iterator<Item = &Op> {
        self.condition.iter().flat_map(|condition| &condition.ops).chain(&self.body)
    }

    pub(super) fn effect(&self) -> Effect {
        self.ops().map(Op::effect).max().unwrap_or(Effect::Pure)
    }
}

#[derive(Debug)]
pub(super) struct Body {
    /// The variables that the argument registers hold on entry.
    pub(super) parameters: Vec<Var>,
    /// The clause's cut barrier: the last parameter, or else to be read on entry.
    pub(super) barrier: Var,
    /// Every variable that holds a cut barrier.
    pub(super) barriers: VarSet,
    /// Those of `barriers` that a condition commits to.
    pub(super) conditions: VarSet,
    /// Those of `conditions` whose failure leads to an else branch.
    pub(super) negations: VarSet,
    pub(super) variables: usize,
    pub(super) ops: Vec<Op>,
}

impl Body {
    /// The operations that run before a choice point is needed.
    pub(super) fn guard(&self) -> &[Op] {
        let length = self.ops.iter().take_while(|op| op.effect() <= Effect::Binds).count();
        &self.ops[..length]
    }

    pub(super) fn has_neck_cut(&self) -> bool {
        !self.parameters.contains(&self.barrier)
            && matches!(self.ops.get(self.guard().len()), Some(Op::Cut(it)) if *it == self.barrier)
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct VarSet(SmallVec<[u64; 2]>);

impl VarSet {
    pub(super) fn contains(&self, var: Var) -> bool {
        self.0.get(var / 64).is_some_and(|word| word >> (var % 64) & 1 != 0)
    }

    pub(super) fn insert(&mut self, var: Var) {
        if self.0.len() <= var / 64 {
            self.0.resize(var / 64 + 1, 0);
        }
        self.0[var / 64] |= 1 << (var % 64);
    }

    pub(super) fn add(&mut self, other: &VarSet) {
        if self.0.len() < other.0.len() {
            self.0.resize(other.0.len(), 0);
        }
        self.0.iter_mut().zip(&other.0).for_each(|(word, more)| *word |= more);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Var> + '_ {
        self.0.iter().enumerate().flat_map(|(at, &word)| {
            std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)))
                .take_while(|&word| word != 0)
                .map(move |word| at * 64 + word.trailing_zeros() as usize)
        })
    }
}
