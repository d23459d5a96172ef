//! How a built-in is declared. Dispatch, help and the access check all read that one entry.

use std::sync::Arc;

use super::Machine;
use crate::compile::{Callee, Pc, Primitive};
use crate::database::Native;
use crate::os::Access;
use crate::term::{Cell, Result};

pub(crate) type Det = fn(&mut Machine, &[Cell]) -> Result<bool>;
pub(crate) type Control = fn(&mut Machine, &[Cell]) -> Result<Flow>;
pub(crate) type HostFunction = Arc<dyn Fn(&mut Machine, &[Cell]) -> Result<Flow> + Send + Sync>;

#[derive(Clone, Copy)]
pub(crate) enum Run {
    /// Leaves no choice point and calls nothing, so the compiler calls it in line.
    Det(Det),
    Control(Control),
    /// Called in line like `Det`. If it turns out to need more, it is called again like `Control`,
    /// so until then it must change nothing, and it must not use `Flow::any_of`.
    MostlyDet(Control),
    Inline(Primitive),
}

pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    /// Mode and name of each argument. A mode of `:` asks for the caller's module.
    pub(crate) args: &'static [&'static str],
    pub(crate) doc: &'static str,
    pub(crate) needs: Option<Access>,
    /// Whether `needs` is waived for a first argument `pipe(_)`, whose grant `open_pipe` asks for.
    pub(super) takes_pipe: bool,
    /// Whether the standard has it, so that no program may redefine it.
    is_iso: bool,
    /// Whether it is a hint that is accepted and changes nothing.
    pub(crate) is_inert: bool,
    pub(crate) run: Run,
}

const MOST_INLINE_ARGUMENTS: usize = 6;

type Word = &'static str;
type Words = &'static [Word];

impl Builtin {
    const fn new(name: Word, args: Words, doc: Word, run: Run) -> Builtin {
        Builtin {
            name,
            args,
            doc,
            needs: None,
            takes_pipe: false,
            is_iso: false,
            is_inert: false,
            run,
        }
    }

    pub(crate) const fn det(name: Word, args: Words, doc: Word, run: Det) -> Builtin {
        Builtin::new(name, args, doc, Run::Det(run))
    }

    pub(crate) const fn control(name: Word, args: Words, doc: Word, run: Control) -> Builtin {
        Builtin::new(name, args, doc, Run::Control(run))
    }

    pub(crate) const fn mostly_det(name: Word, args: Words, doc: Word, run: Control) -> Builtin {
        Builtin::new(name, args, doc, Run::MostlyDet(run))
    }

    pub(crate) const fn inline(name: Word, args: Words, doc: Word, run: Primitive) -> Builtin {
        Builtin::new(name, args, doc, Run::Inline(run))
    }

    pub(crate) const fn needs(self, access: Access) -> Builtin {
        Builtin { needs: Some(access), ..self }
    }

    pub(crate) const fn opens_file_or_pipe(self) -> Builtin {
        Builtin { takes_pipe: true, ..self.needs(Access::Files) }
    }

    pub(crate) const fn iso(self) -> Builtin {
        Builtin { is_iso: true, ..self }
    }

    pub(crate) const fn inert(self) -> Builtin {
        Builtin { is_inert: true, ..self }
    }

    pub(super) fn native(&self, number: u16) -> Native {
        let in_line = match self.run {
            Run::Inline(primitive) => Some(Callee::Primitive(primitive)),
            Run::Control(_) => None,
            _ if self.needs.is_some() || self.args.len() > MOST_INLINE_ARGUMENTS => None,
            _ => Some(Callee::Builtin(number, self.args.iter().any(|arg| arg.starts_with(':')))),
        };
        Native { number, in_line, is_iso: self.is_iso }
    }
}

/// What the machine does after a control built-in.
pub(crate) enum Flow {
    True,
    Fail,
    /// Runs a goal in the caller's module, as `call/1` does.
    Call(Cell),
    Generate(Box<dyn Generator>),
    /// The machine has set itself up to go on from here.
    Continue(Pc),
}

impl From<bool> for Flow {
    fn from(succeeded: bool) -> Flow {
        if succeeded { Flow::True } else { Flow::Fail }
    }
}

impl Flow {
    /// Unifies `term` with each candidate in turn, leaving no choice point on the last.
    pub(crate) fn any_of(m: &mut Machine, term: Cell, candidates: &[Cell]) -> Flow {
        let mut candidates = candidates.to_vec();
        candidates.retain(|&it| m.can_unify(term, it));
        let list = m.list(&candidates);
        Flow::Continue(m.each_member(term, list))
    }
}

/// The rest of a built-in's solutions. It is given the built-in's arguments on each attempt.
/// Being `Send`, it cannot hold a cell or an atom, which move and die.
pub(crate) trait Generator: Send {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt>;
}

/// Whether an attempt unified, and whether it was the last.
#[derive(Clone, Copy)]
pub(crate) enum Attempt {
    More(bool),
    Last(bool),
}
