//! Declaring facts, adding and removing rules, and starting again.

use super::agenda::{Agenda, Search};
use super::changes::INDEX_BYTES;
use super::keys::{known_paths, variable_paths};
use super::passing::Passed;
use super::program::{Cause, Direction, Plan, Role, Rule, Step, Total};
use super::relation::{Column, FactRef, Relation, Triggers};
use super::{NONE, Network};
use crate::compile::{Clause, PredId};
use crate::term::{Atom, Cell, Functor, Store};

/// A rule as the library has compiled it, with its patterns still on the heap.
pub(crate) struct RuleText {
    pub(crate) name: Atom,
    pub(crate) module: Atom,
    pub(crate) file: Atom,
    pub(crate) priority: i64,
    pub(crate) is_tracked: bool,
    pub(crate) action: Atom,
    pub(crate) plans: Vec<PlanText>,
}

pub(crate) struct PlanText {
    pub(crate) goal: Atom,
    pub(crate) cause: CauseText,
    pub(crate) patterns: Vec<u32>,
    pub(crate) steps: Vec<StepText>,
}

pub(crate) enum CauseText {
    Start,
    Check,
    Fact { position: usize, pattern: Cell },
    Change { direction: Direction, relation: u32, pattern: Cell, wanted: Vec<Cell> },
}

pub(crate) struct StepText {
    pub(crate) relation: u32,
    pub(crate) role: Role,
    pub(crate) pattern: Cell,
    /// The variables that may be bound when it is reached, and those that are sure to be ground.
    pub(crate) bound: Vec<Cell>,
    pub(crate) ground: Vec<Cell>,
}

impl Network {
    pub(crate) fn declare(&mut self, predicate: PredId, module: Atom, functor: Functor) -> u32 {
        let (at, relation) = (predicate.0 as usize, self.relations.len() as u32);
        self.relation_of.resize(self.relation_of.len().max(at + 1), NONE);
        self.relation_of[at] = relation;
        self.relations.push(Relation::new(predicate, module, functor));
        relation
    }

    /// Keeps a fact of a file for `reset`.
    pub(crate) fn note_written(&mut self, relation: u32, clause: Clause) {
        let stamp = self.tick();
        self.relations[relation as usize].written.push((stamp, clause));
    }

    /// The file that a rule came from.
    pub(crate) fn file_of(&self, module: Atom, name: Atom) -> Option<Atom> {
        Some(self.rules[*self.rule_names.get(&(module, name))? as usize].file)
    }

    /// Replaces any rule of that name.
    pub(crate) fn define(&mut self, store: &Store, text: RuleText) {
        let RuleText { name, module, file, priority, is_tracked, action, plans } = text;
        self.remove_rule(module, name);
        let agenda = self.agendas.iter().position(|it| it.module == module).unwrap_or_else(|| {
            self.agendas.push(Agenda { module, levels: Vec::new(), top: 0 });
            self.agendas.len() - 1
        });
        self.agendas[agenda].level(priority);
        let (rule, first) = (self.rules.len() as u32, self.plans.len() as u32);
        let check = plans.iter().position(|it| matches!(it.cause, CauseText::Check));
        plans.into_iter().for_each(|it| self.add_plan(store, rule, it));
        self.rule_names.insert((module, name), rule);
        self.rules.push(Rule {
            name,
            module,
            file,
            agenda,
            priority,
            is_tracked,
            is_gone: false,
            action,
            check: check.map(|it| first + it as u32),
            plans: first..self.plans.len() as u32,
        });
        self.start(rule);
    }

    fn add_plan(&mut self, store: &Store, rule: u32, text: PlanText) {
        let cause = match text.cause {
            CauseText::Start => Cause::Start,
            CauseText::Check => Cause::Check,
            CauseText::Fact { position, pattern } => {
                self.add_trigger(store, text.patterns[position], pattern);
                Cause::Fact(position)
            }
            CauseText::Change { direction, relation, pattern, wanted } => {
                self.add_trigger(store, relation, pattern);
                Cause::Change(direction, variable_paths(store, pattern, &wanted))
            }
        };
        let is_check = matches!(cause, Cause::Check);
        let steps = text.steps.into_iter().map(|it| self.add_step(store, it, is_check)).collect();
        self.plans.push(Plan { rule, goal: text.goal, cause, patterns: text.patterns, steps });
    }

    fn add_trigger(&mut self, store: &Store, relation: u32, pattern: Cell) {
        let paths = known_paths(store, pattern, &[]);
        let Some(hash) = self.hasher.of_paths(store, pattern, &paths) else { return };
        let all = &mut self.relations[relation as usize].triggers;
        let at = all.iter().position(|it| it.paths == paths).unwrap_or_else(|| {
            all.push(Triggers { paths, plans: Default::default() });
            all.len() - 1
        });
        all[at].plans.entry(hash).or_default().push(self.plans.len() as u32);
    }

    fn add_step(&mut self, store: &Store, text: StepText, is_check: bool) -> Step {
        let StepText { relation, role, pattern, bound, ground } = text;
        let column = match role {
            Role::Totalled(Total::Sum(argument)) => Some(Column { argument, is_ordered: false }),
            Role::Totalled(Total::Max(argument) | Total::Min(argument)) => {
                Some(Column { argument, is_ordered: true })
            }
            _ => None,
        };
        let facts = &mut self.relations[relation as usize];
        let before = facts.indexes.len();
        let [index, fallback] = [(bound, column), (ground, None)].map(|(known, column)| {
            let at = facts.index_on(&self.hasher, known_paths(store, pattern, &known), column);
            facts.indexes[at].is_watched |= is_check;
            at
        });
        self.counts.bytes += (facts.indexes.len() - before) * facts.size[0] * INDEX_BYTES;
        Step {
            relation,
            role,
            index,
            fallback,
            last: (FactRef { stamp: u64::MAX, relation, row: 0 }, 0),
            passed: Passed::default(),
        }
    }

    /// Has a rule's matches among the present facts looked for.
    fn start(&mut self, rule: u32) {
        for plan in self.rules[rule as usize].plans.clone() {
            if let Cause::Start = self.plans[plan as usize].cause {
                self.review(Search { plan, newest: self.clock, ..Search::default() });
            }
        }
    }

    pub(crate) fn remove_rule(&mut self, module: Atom, name: Atom) {
        if let Some(rule) = self.rule_names.remove(&(module, name)) {
            self.rules[rule as usize].is_gone = true;
            self.forget_gone_rules();
        }
    }

    /// Whether any rule came from one of these files.
    pub(crate) fn has_rules_from(&self, is_chosen: impl Fn(Atom) -> bool) -> bool {
        self.rules.iter().any(|it| !it.is_gone && is_chosen(it.file))
    }

    pub(crate) fn unload(&mut self, is_chosen: impl Fn(Atom) -> bool) {
        let stays = |it: &Clause| it.file().is_none_or(|it| !is_chosen(*it));
        self.relations.iter_mut().for_each(|it| it.written.retain(|it| stays(&it.1)));
        if self.has_rules_from(&is_chosen) {
            self.rules.iter_mut().for_each(|it| it.is_gone |= is_chosen(it.file));
            self.rule_names.retain(|_, rule| !self.rules[*rule as usize].is_gone);
            self.forget_gone_rules();
        }
    }

    fn forget_gone_rules(&mut self) {
        for triggers in self.relations.iter_mut().flat_map(|it| &mut it.triggers) {
            triggers.plans.retain(|_, plans| {
                plans.retain(|&it| !self.rules[self.plans[it as usize].rule as usize].is_gone);
                !plans.is_empty()
            });
        }
        self.forget_passed();
        self.forget_matches(|rule| rule.is_gone);
    }

    fn forget_matches(&mut self, is_chosen: impl Fn(&Rule) -> bool) {
        self.forget(
            |network, item| is_chosen(&network.rules[item.rule as usize]),
            |it, seed| is_chosen(&it.rules[it.plans[seed.plan as usize].rule as usize]),
        );
    }

    /// The predicates of a module's facts, and what its files say of them, in order.
    pub(crate) fn written_in(&self, module: Atom) -> (Vec<PredId>, Vec<(PredId, Clause)>) {
        let own = || self.relations.iter().filter(|it| it.module == module);
        let mut written: Vec<_> =
            own().flat_map(|it| it.written.iter().map(|fact| (it.predicate, fact))).collect();
        written.sort_unstable_by_key(|(_, (stamp, _))| *stamp);
        let written = written.into_iter().map(|(predicate, fact)| (predicate, fact.1.clone()));
        (own().map(|it| it.predicate).collect(), written.collect())
    }

    /// Makes a module's rules as they were before any fired.
    pub(crate) fn restart(&mut self, module: Atom) {
        self.forget_matches(|rule| rule.module == module);
        for at in 0..self.rules.len() {
            if self.rules[at].module == module && !self.rules[at].is_gone {
                self.start(at as u32);
            }
        }
    }
}
