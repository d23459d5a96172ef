//! How a built-in is declared. Dispatch, help and the access check all read that one entry.

use std::sync::Arc;

use super::Machine;
use super::code::Pc;
use crate::compile::Primitive;
use crate::term::{Cell, Result};

/// A part of the outside world that a program may use only if the host allows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Access {
    /// Opening, consulting, listing and changing files.
    Files,
    /// Starting other programs, as `shell/1` does.
    Process,
    /// Reading and setting environment variables.
    Environment,
}

impl Access {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Access::Files => "files",
            Access::Process => "process",
            Access::Environment => "environment",
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grants(u8);

impl Grants {
    pub(crate) fn allows(self, access: Access) -> bool {
        self.0 >> access as u8 & 1 != 0
    }

    pub(crate) fn allow(&mut self, access: Access) {
        self.0 |= 1 << access as u8;
    }
}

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
    pub(crate) run: Run,
}

type Words = &'static [&'static str];

impl Builtin {
    pub(crate) const fn det(
        name: &'static str,
        args: Words,
        doc: &'static str,
        run: Det,
    ) -> Builtin {
        Builtin { name, args, doc, needs: None, run: Run::Det(run) }
    }

    pub(crate) const fn control(
        name: &'static str,
        args: Words,
        doc: &'static str,
        run: Control,
    ) -> Builtin {
        Builtin { name, args, doc, needs: None, run: Run::Control(run) }
    }

    pub(crate) const fn mostly_det(
        name: &'static str,
        args: Words,
        doc: &'static str,
        run: Control,
    ) -> Builtin {
        Builtin { name, args, doc, needs: None, run: Run::MostlyDet(run) }
    }

    pub(crate) const fn inline(
        name: &'static str,
        args: Words,
        doc: &'static str,
        primitive: Primitive,
    ) -> Builtin {
        Builtin { name, args, doc, needs: None, run: Run::Inline(primitive) }
    }

    pub(crate) const fn needs(self, access: Access) -> Builtin {
        Builtin { needs: Some(access), ..self }
    }

    pub(super) fn needs_module(&self) -> bool {
        self.args.iter().any(|arg| arg.starts_with(':'))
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
    #[allow(private_interfaces)]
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
        let list = m.list(candidates);
        Flow::Continue(m.each_member(term, list))
    }
}

/// The rest of a built-in's solutions. It is given the built-in's arguments on each attempt, and
/// must itself hold no cell or atom, since those move and die.
pub(crate) trait Generator: Send {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt>;
}

/// Whether an attempt unified, and whether it was the last.
#[derive(Clone, Copy)]
pub(crate) enum Attempt {
    More(bool),
    Last(bool),
}
