//! The state behind `library(rules)`: which facts there are, what may fire, and what rests on what.
//!
//! Conditions and actions are compiled Prolog; this folder says which of them to run next. No
//! partial match is kept. A change leaves a search on the agenda, ranked as the best match that it
//! could find, and the search is made only if it comes to the top. A fired match is kept only if it
//! could be found again, or has inferred something.

mod agenda;
mod changes;
mod circles;
mod definitions;
mod keys;
mod passing;
mod program;
mod relation;
mod scan;
mod schedule;
mod support;
mod undo;

use hashbrown::HashMap;

use crate::compile::PredId;
use crate::term::{Atom, AtomMarks, Terms};
use agenda::{Agenda, Evaluation, Handle, Items, Run};
pub(crate) use agenda::{Mode, Trespass};
pub(crate) use definitions::{CauseText, PlanText, RuleText, StepText};
pub(crate) use keys::values_at;
pub(crate) use program::{Direction, Role, Total};
use program::{Plan, Rule};
pub(crate) use relation::FactRef;
use relation::Relation;
pub(crate) use scan::Cursor;
pub(crate) use schedule::Next;
use undo::{Undo, UndoSet, UndoVec};

const NONE: u32 = u32::MAX;

/// Numbers that a rollback puts back.
#[derive(Clone, Copy, Default)]
struct Counts {
    facts: usize,
    seeds: usize,
    /// The searches that wait because of a change under a negation or an aggregate.
    reviews: usize,
    bytes: usize,
}

#[derive(Clone, Default)]
pub(crate) struct Network {
    /// By the row of a predicate: its relation, or `NONE`.
    relation_of: Vec<u32>,
    relations: Vec<Relation>,
    rules: Vec<Rule>,
    rule_names: HashMap<(Atom, Atom), u32>,
    plans: Vec<Plan>,
    agendas: Vec<Agenda>,
    items: Items,
    /// Inferred facts that have lost their reason.
    doubted: UndoVec<FactRef>,
    /// Fired matches that may have become false, and searches that cannot wait. The first list is
    /// dealt with after every change outside a run, the second only before a firing.
    urgent: UndoVec<Handle>,
    suspects: UndoVec<Handle>,
    /// Matches that may yet give a doubted fact a reason, by holding without the doubted facts.
    trials: Vec<Handle>,
    has_tried_all: bool,
    /// Each rule with each relation that it has inferred facts of.
    inferring: UndoSet<(u32, u32)>,
    /// The rules with a check that those lead back to.
    circular: UndoSet<u32>,
    counts: Counts,
    saved_counts: Vec<Counts>,
    /// Stamps facts and items. It is never put back, so a stamp names one thing for good.
    clock: u64,
    /// How many seeds and items there may be before the dead ones are swept out.
    next_sweep: usize,
    /// How many facts the steps pass over, all together.
    passed_count: usize,
    hasher: keys::KeyHasher,
    runs: Vec<Run>,
    evaluation: Evaluation,
}

impl Network {
    #[inline]
    pub(crate) fn relation_of(&self, predicate: PredId) -> Option<u32> {
        self.relation_of.get(predicate.0 as usize).copied().filter(|&it| it != NONE)
    }

    pub(crate) fn predicate_of(&self, relation: u32) -> PredId {
        self.relations[relation as usize].predicate
    }

    pub(crate) fn predicates(&self) -> impl Iterator<Item = PredId> {
        self.relations.iter().map(|it| it.predicate)
    }

    fn for_each_part(&mut self, step: fn(&mut dyn Undo)) {
        self.relations.iter_mut().for_each(|it| it.for_each_part(step));
        self.agendas.iter_mut().for_each(|it| it.for_each_part(step));
        self.items.for_each_part(step);
        step(&mut self.doubted);
        step(&mut self.urgent);
        step(&mut self.suspects);
        step(&mut self.inferring);
        step(&mut self.circular);
    }

    /// Nothing may be declared or defined until the transaction ends.
    pub(crate) fn begin_transaction(&mut self) {
        self.saved_counts.push(self.counts);
        self.for_each_part(|it| it.begin());
    }

    pub(crate) fn commit(&mut self) {
        self.saved_counts.pop();
        self.for_each_part(|it| it.commit());
    }

    pub(crate) fn roll_back(&mut self) {
        self.end_runs_in_transaction();
        self.counts = self.saved_counts.pop().unwrap_or(self.counts);
        self.for_each_part(|it| it.roll_back());
        self.forget_passed();
    }

    pub(crate) fn bytes(&self) -> usize {
        self.counts.bytes
            + self.counts.seeds * size_of::<agenda::Seed>()
            + self.items.bytes()
            + self.passed_count * passing::ENTRY_BYTES
            + self.plans.len() * 4 * size_of::<Plan>()
            + self.evaluation.bytes()
    }

    /// The names of modules and of compiled goals live on in the table of predicates, and the
    /// constants of patterns in the clauses that were compiled from them.
    pub(crate) fn mark_atoms(&self, marks: &mut AtomMarks) {
        for rule in &self.rules {
            marks.atom(rule.name);
            marks.atom(rule.file);
        }
        let written = self.relations.iter().flat_map(|it| &it.written);
        written.for_each(|(_, clause)| marks.cells(clause.cells()));
        let traced = self.runs.iter().flat_map(|it| &it.changes);
        traced.for_each(|(_, clause)| marks.cells(clause.cells()));
        self.items.slots.every_version().for_each(|it| it.mark_atoms(marks));
        self.evaluation.mark_atoms(marks);
    }
}
