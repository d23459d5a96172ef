//! A clause's instructions before they are fused, each with what it stands for.

use super::ir::{Arg, Op, Var};
use super::{Instr, Offset};

/// Stands in an `Offset` field until the code is finished.
pub(super) type Label = Offset;

pub(super) const BACKTRACK: Label = 0;

#[derive(Debug)]
pub(super) enum Event {
    Instruction(Instr, Meaning),
    Label(Label),
    /// A condition starts.
    Condition {
        otherwise: Label,
        is_soft: bool,
    },
}

/// The operands of an instruction, as the operation names them. One that only moves data has none.
#[derive(Debug, Default)]
pub(super) struct Meaning {
    pub(super) reads: Vec<Arg>,
    pub(super) makes: Option<Var>,
}

impl Meaning {
    pub(super) fn reading(args: &[Arg]) -> Meaning {
        Meaning { reads: args.to_vec(), makes: None }
    }

    pub(super) fn making(var: Var) -> Meaning {
        Meaning { reads: Vec::new(), makes: Some(var) }
    }

    /// For the instruction that does an operation, or that opens its compound.
    pub(super) fn of(op: &Op) -> Meaning {
        let (makes, reads) = match *op {
            Op::Put(var, ..) | Op::Float(var, _) | Op::Literal(var, _) | Op::Barrier(var) => {
                (Some(var), Vec::new())
            }
            Op::Define(var, arg) | Op::Evaluate(var, arg) | Op::Unary(var, _, arg) => {
                (Some(var), vec![arg])
            }
            Op::Binary(var, _, args) | Op::NthArg(var, _, args) => (Some(var), args.into()),
            Op::Get(var, ..) | Op::Cut(var) => (None, vec![Arg::Var(var)]),
            Op::Unify(var, arg) => (None, vec![Arg::Var(var), arg]),
            Op::Test(_, args) => (None, args.into()),
            Op::Type(_, arg) => (None, vec![arg]),
            Op::Builtin(_, _, ref args) | Op::Call(_, ref args) => (None, args.clone()),
            Op::Wait | Op::Fail | Op::Choose(_) => (None, Vec::new()),
        };
        Meaning { reads, makes }
    }
}
