//! The fixed code that the machine itself needs.

use crate::compile::{Code, Instr, Pc, PredId, Site};
use crate::database::Database;
use crate::term::{Atoms, Functor, known};

pub(super) struct Stubs {
    pub(super) code: Code,
    pub(super) link: Pc,
    pub(super) leave: Pc,
    pub(super) fail: Pc,
    /// Fails too: its address marks the choice point of a `catch/3`.
    pub(super) catch: Pc,
    pub(super) fail_cleanup: Pc,
    pub(super) retry_scan: Pc,
    pub(super) retry_generator: Pc,
    pub(super) retry_list: Pc,
    pub(super) retry_between: Pc,
    pub(super) solution: Pc,
    pub(super) resume: Pc,
    pub(super) exit_catch: Pc,
    pub(super) exit_cleanup: Pc,
    pub(super) exit_reset: Pc,
    pub(super) exit_det: Pc,
    pub(super) fail_det: Pc,
    pub(super) no_rule: Pc,
    pub(super) release: Pc,
    pub(super) raise: Pc,
    /// Only returns. Its frame names the predicate whose rule is being interpreted, for errors.
    pub(super) exit_rule: Pc,
}

impl Stubs {
    pub(super) fn new() -> Stubs {
        let terms = |count: u16| {
            Instr::Describe(Site { slots: (0..count).collect(), ..Site::default() }.into())
        };
        #[rustfmt::skip]
        let code = Code::stub(vec![
            Instr::Link, Instr::Leave, Instr::Backtrack, Instr::Backtrack, Instr::FailCleanup,
            Instr::RetryScan, Instr::RetryGenerator, Instr::RetryList, Instr::RetryBetween,
            terms(0), Instr::Solution,
            terms(1), Instr::Resume,
            terms(1), Instr::ExitCatch,
            terms(1), Instr::ExitCleanup,
            terms(4), Instr::ExitReset,
            terms(2), Instr::ExitDet,
            Instr::FailDet, Instr::NoRule, Instr::Release, Instr::Raise,
            terms(1), Instr::DeallocateProceed,
        ]);
        let at = |position: usize| Pc::at(&code, position);
        Stubs {
            link: at(0),
            leave: at(1),
            fail: at(2),
            catch: at(3),
            fail_cleanup: at(4),
            retry_scan: at(5),
            retry_generator: at(6),
            retry_list: at(7),
            retry_between: at(8),
            solution: at(10),
            resume: at(12),
            exit_catch: at(14),
            exit_cleanup: at(16),
            exit_reset: at(18),
            exit_det: at(20),
            fail_det: at(21),
            no_rule: at(22),
            release: at(23),
            raise: at(24),
            exit_rule: at(26),
            code,
        }
    }
}

/// The predicates, written in Prolog, that the machine calls by itself.
#[derive(Clone, Copy)]
pub(super) struct Hooks {
    pub(super) body: PredId,
    pub(super) wake: PredId,
    pub(super) wake_then: PredId,
    pub(super) cleanup: PredId,
    pub(super) trace: PredId,
    pub(super) tabled: PredId,
    pub(super) unknown: PredId,
}

impl Hooks {
    pub(super) fn new(atoms: &mut Atoms, database: &mut Database) -> Hooks {
        let mut hook = |name: &str, arity: usize| {
            database.slot(known::SYSTEM, Functor::new(*atoms.permanent(name), arity))
        };
        Hooks {
            body: hook("$body", 3),
            wake: hook("$wake", 1),
            wake_then: hook("$wake", 2),
            cleanup: hook("$cleanup", 4),
            trace: hook("$trace", 1),
            tabled: hook("$tabled", 1),
            unknown: hook("$unknown", 2),
        }
    }
}
