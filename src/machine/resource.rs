//! The data that a choice point owns besides cells.

use std::ops::Range;

use super::builtin::Generator;
use crate::compile::PredId;
use crate::database::{Chains, Database};
use crate::term::{Atom, Functor};

/// What must be released when a choice point is cut.
pub(super) enum Resource {
    Scan(Scan),
    Generator(Generating),
    Cleanup,
    /// It stands for these older choice points, which a condition in a continuation commits to.
    Proxy(Range<usize>),
}

impl Resource {
    pub(super) fn scans_locals(&self, database: &Database) -> bool {
        matches!(self, Resource::Scan(scan) if database.is_local(scan.predicate))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    Call,
    /// This and the next have a body and a clause reference in the registers after the arguments.
    Inspect,
    Retract,
}

#[derive(Clone, Copy)]
pub(super) struct Scan {
    pub(super) predicate: PredId,
    pub(super) generation: i64,
    pub(super) index: Option<u8>,
    /// The next candidate in each chain, earliest first.
    pub(super) ahead: Chains,
    /// Whether it had enough candidates for an index to be of use.
    pub(super) is_long: bool,
    pub(super) purpose: Purpose,
    /// As the predicate was when the scan began.
    pub(super) of_rules: bool,
}

/// A generator, with what is needed to call it again.
pub(super) struct Generating {
    pub(super) generator: Box<dyn Generator>,
    pub(super) functor: Functor,
    pub(super) module: Atom,
}
