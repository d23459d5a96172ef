//! Runs: deciding what is done next, and taking in the results.

use std::sync::Arc;

use super::Network;
use super::agenda::{
    Facts, Item, Link, Mode, Occasion, Rank, Run, Search, Seed, Task, Trespass, stamp,
};
use super::keys::{Path, same};
use super::program::{Cause, Direction};
use super::relation::FactRef;
use crate::compile::Clause;
use crate::term::{Atom, Store, Stored};

pub(crate) enum Next {
    /// These facts are to be erased.
    Withdraw(Vec<FactRef>),
    /// The goal is to be called with what `search_input` gives.
    Search {
        rule: u32,
        goal: Atom,
    },
    /// The goal is to be called with the facts and bindings of a match.
    Check {
        item: u32,
        goal: Atom,
    },
    Fire {
        item: u32,
        goal: Atom,
    },
    Done,
}

impl Network {
    #[inline(always)]
    pub(crate) fn is_matching(&self) -> bool {
        !matches!(self.evaluation.task, Task::None)
    }

    pub(crate) fn open_runs(&self) -> usize {
        self.runs.len()
    }

    /// Whether inferred facts may be waiting to go, with no run to see to it.
    #[inline]
    pub(crate) fn is_unsettled(&self) -> bool {
        self.runs.is_empty() && !(self.doubted.is_empty() && self.urgent.is_empty())
    }

    pub(crate) fn is_settling(&self) -> bool {
        self.runs.last().is_some_and(|it| it.mode == Mode::Settle)
    }

    pub(crate) fn note_trespass(&mut self, trespass: Trespass) {
        self.evaluation.trespass.get_or_insert(trespass);
    }

    /// What the conditions that are being run have done wrong, and the name of their rule.
    #[inline]
    pub(crate) fn trespass(&self) -> Option<(Trespass, Atom)> {
        let trespass = self.evaluation.trespass?;
        Some((trespass, self.rules[self.plans[self.evaluation.plan as usize].rule as usize].name))
    }

    fn agenda_of(&self, module: Atom) -> Option<usize> {
        self.agendas.iter().position(|it| it.module == module)
    }

    fn is_firing_run(run: &Run) -> bool {
        matches!(run.mode, Mode::Fire | Mode::Watch)
    }

    pub(crate) fn is_running(&self, module: Atom) -> bool {
        let agenda = self.agenda_of(module);
        agenda.is_some()
            && self.runs.iter().any(|it| it.agenda == agenda && Self::is_firing_run(it))
    }

    /// No conditions may be running.
    pub(crate) fn begin_run(&mut self, module: Atom, mode: Mode, most_firings: u64) {
        self.runs.push(Run {
            agenda: self.agenda_of(module).filter(|_| mode != Mode::Settle),
            mode,
            transactions: self.saved_counts.len(),
            most_firings,
            firings: 0,
            most_facts: self.counts.facts,
            firing: None,
            listed: Vec::new(),
            changes: Vec::new(),
        });
    }

    pub(crate) fn stop(&mut self) {
        if let Some(run) = self.runs.iter_mut().rfind(|it| Self::is_firing_run(it)) {
            run.most_firings = 0;
        }
    }

    /// The innermost run's firings, the most facts that it saw, and the matches that it listed.
    pub(crate) fn outcome(&self) -> Option<(u64, usize, &[u32])> {
        self.runs.last().map(|it| (it.firings, it.most_facts, &it.listed[..]))
    }

    /// `None` unless the run is watched.
    #[inline]
    pub(crate) fn take_changes(&mut self) -> Option<Vec<(Direction, Clause)>> {
        let run = self.runs.last_mut().filter(|it| it.mode == Mode::Watch)?;
        Some(std::mem::take(&mut run.changes))
    }

    /// Ends runs until no more than `depth` are open. What was under way goes back on the agenda.
    pub(crate) fn end_runs(&mut self, depth: usize) {
        while self.runs.len() > depth {
            self.abandon_evaluation();
            self.end_firing();
            (self.trials, self.has_tried_all) = (Vec::new(), false);
            self.runs.pop().into_iter().flat_map(|it| it.listed).for_each(|id| self.enqueue(id));
        }
    }

    pub(super) fn end_runs_in_transaction(&mut self) {
        self.end_runs(self.runs.partition_point(|it| it.transactions < self.saved_counts.len()));
    }

    fn abandon_evaluation(&mut self) {
        let evaluation = std::mem::take(&mut self.evaluation);
        match evaluation.task {
            Task::Search { item: Some(item) } | Task::Check { item, occasion: Occasion::Turn } => {
                self.enqueue(item);
            }
            Task::Search { item: None } => {
                let FactRef { stamp, row, .. } = evaluation.search.seed.unwrap_or_default();
                self.push_seed(Seed { stamp, row, plan: evaluation.plan });
            }
            Task::Check { item, occasion: Occasion::Change } => match self.items[item].inferred() {
                [] => self.suspects.push(self.items.handle(item)),
                _ => self.urgent.push(self.items.handle(item)),
            },
            Task::Check { occasion: Occasion::Trial, .. } | Task::None => {}
        }
    }

    #[inline]
    fn end_firing(&mut self) {
        if let Some(handle) = self.runs.last_mut().and_then(|it| it.firing.take())
            && self.items.is_live(handle)
            && self.items[handle.id].identity.is_none()
            && self.items[handle.id].inferred().is_empty()
        {
            self.cancel(handle.id);
        }
    }

    /// Takes in what the last goal found, and says what to do now.
    pub(crate) fn next(&mut self, store: &Store) -> Next {
        self.end_firing();
        if let Some(next) = self.conclude(store) {
            return next;
        }
        loop {
            store.charge(1);
            let Some(&Run { agenda, mode, firings, most_firings, .. }) = self.runs.last() else {
                return Next::Done;
            };
            let next = if let Some(trial) = self.trials.pop() {
                let is_live = self.items.is_live(trial);
                is_live.then(|| self.begin_check(trial.id, Occasion::Trial)).flatten()
            } else if !self.doubted.is_empty() {
                Some(Next::Withdraw(self.unfounded()))
            } else if let Some(handle) = self.urgent.pop() {
                self.items.is_live(handle).then(|| self.begin_errand(handle.id)).flatten()
            } else if mode == Mode::Settle {
                return Next::Done;
            } else if let Some(handle) = self.suspects.pop() {
                self.items.is_live(handle).then(|| self.begin_errand(handle.id)).flatten()
            } else if let Some(level) = agenda.and_then(|it| self.agendas[it].busiest())
                && firings < most_firings
            {
                let best = level.heap.first().and_then(|&it| self.items[it].rank.first());
                if let Some(&seed) = level.seeds.last().filter(|it| Some(&it.stamp) >= best) {
                    level.seeds.pop();
                    self.counts.seeds -= 1;
                    self.begin_seed(seed)
                } else {
                    level.pop(&self.items).and_then(|id| self.begin_turn(id))
                }
            } else {
                return Next::Done;
            };
            if let Some(next) = next {
                return next;
            }
        }
    }

    fn begin_errand(&mut self, id: u32) -> Option<Next> {
        let item = &self.items[id];
        if self.is_dead(item) {
            self.cancel(id);
            None
        } else if let Some(search) = &item.search {
            Some(self.begin_search(Search::clone(search), Some(id)))
        } else {
            let is_suspect = item.effects.as_ref().is_some_and(|it| it.is_suspect);
            is_suspect.then(|| self.begin_check(id, Occasion::Change)).flatten()
        }
    }

    #[inline]
    fn begin_seed(&mut self, seed: Seed) -> Option<Next> {
        let (plan, newest, seed) = (seed.plan, seed.stamp, Some(self.seed_fact(seed)?));
        Some(self.begin_search(Search { plan, seed, newest, ..Search::default() }, None))
    }

    #[inline]
    fn begin_turn(&mut self, id: u32) -> Option<Next> {
        if self.is_dead(&self.items[id]) {
            self.discard(id);
            None
        } else if let Some(search) = &self.items[id].search {
            Some(self.begin_search(Search::clone(search), Some(id)))
        } else {
            self.begin_check(id, Occasion::Turn).or_else(|| self.fire(id))
        }
    }

    #[inline]
    fn begin_search(&mut self, search: Search, item: Option<u32>) -> Next {
        let (plan, evaluation) = (&self.plans[search.plan as usize], &mut self.evaluation);
        evaluation.chosen.resize(plan.patterns.len(), FactRef::default());
        if let (&Cause::Fact(position), Some(seed)) = (&plan.cause, search.seed) {
            evaluation.chosen[position] = seed;
        }
        (evaluation.task, evaluation.plan) = (Task::Search { item }, search.plan);
        evaluation.search = search;
        Next::Search { rule: plan.rule, goal: plan.goal }
    }

    /// `None` if the match needs no check.
    #[inline]
    fn begin_check(&mut self, item: u32, occasion: Occasion) -> Option<Next> {
        let rule = self.items[item].rule;
        let plan = self.rules[rule as usize].check?;
        self.evaluation.needed = self.is_circular(rule).then(Vec::new);
        (self.evaluation.task, self.evaluation.plan) = (Task::Check { item, occasion }, plan);
        self.evaluation.reads.clear();
        self.evaluation.holds = None;
        Some(Next::Check { item, goal: self.plans[plan as usize].goal })
    }

    #[inline]
    fn fire(&mut self, item: u32) -> Option<Next> {
        let run = self.runs.last_mut()?;
        if run.mode == Mode::List {
            run.listed.push(item);
            return None;
        }
        (run.firings, run.firing) = (run.firings + 1, Some(self.items.handle(item)));
        self.items.edit(item).is_held = false;
        Some(Next::Fire { item, goal: self.rules[self.items[item].rule as usize].action })
    }

    #[inline]
    fn conclude(&mut self, store: &Store) -> Option<Next> {
        match std::mem::take(&mut self.evaluation.task) {
            Task::None => None,
            Task::Search { item } => {
                item.into_iter().for_each(|id| self.discard(id));
                self.conclude_search(store);
                None
            }
            Task::Check { item, occasion } => self.conclude_check(item, occasion),
        }
    }

    fn conclude_search(&mut self, store: &Store) {
        let rule = self.plans[self.evaluation.plan as usize].rule;
        let mut found = std::mem::take(&mut self.evaluation.found);
        store.charge(8 * found.len());
        found.drain(..).for_each(|(facts, extra)| self.add_match(rule, facts, extra));
        found.shrink_to(256);
        (self.evaluation.found, self.evaluation.found_bytes) = (found, 0);
        if let Some(rest) = self.evaluation.rest.take() {
            let search = std::mem::take(&mut self.evaluation.search);
            self.review(Search { window: Some(rest), ..search });
        }
    }

    #[inline]
    fn add_match(&mut self, rule: u32, facts: Facts, extra: Option<Arc<Stored>>) {
        let mut identity = None;
        if self.rules[rule as usize].is_tracked {
            let bindings = extra.as_deref().map(|it| self.hasher.of_term(it, it.root()));
            let numbers = facts.iter().map(stamp).chain(bindings).chain([rule.into()]);
            let hash = self.hasher.of_numbers(numbers);
            let is_same = |it: &Item| {
                let extras = it.extra.as_deref().zip(extra.as_deref());
                (it.rule, &it.facts, it.search.is_none()) == (rule, &facts, true)
                    && extras.is_none_or(|(a, b)| same(a, a.root(), b, b.root()))
            };
            if self.items.under(Link::Identity(hash)).any(|id| is_same(&self.items[id])) {
                return;
            }
            identity = Some(hash);
        }
        let mut rank = Rank::new();
        facts.iter().for_each(|it| rank.push(it.stamp));
        rank.sort_unstable_by(|a, b| b.cmp(a));
        let id = self.create(Item { rule, rank, facts, extra, identity, ..Item::default() });
        self.enqueue(id);
    }

    fn conclude_check(&mut self, id: u32, occasion: Occasion) -> Option<Next> {
        let (mut holds, needed) = (self.evaluation.holds.take(), self.evaluation.needed.take());
        let is_circular = needed.is_some();
        if let (Some(witnesses), Some(needed)) = (&mut holds, needed) {
            witnesses.extend(needed);
            witnesses.sort_unstable_by_key(stamp);
            witnesses.dedup();
        }
        match (holds, occasion) {
            (Some(witnesses), Occasion::Trial) => {
                let is_needed =
                    |&it: &FactRef| self.reason(it) == Some(super::relation::Reason::Lost);
                if self.items[id].inferred().iter().any(is_needed) {
                    self.accept_witnesses(id, witnesses);
                    if is_circular && !self.items.effects(id).is_suspect {
                        self.watch_reads(id);
                    }
                }
            }
            (None, Occasion::Trial) => {}
            (None, _) => self.discard(id),
            (Some(witnesses), Occasion::Change) => {
                if is_circular {
                    self.renew_witnesses(id, witnesses);
                }
                self.watch_reads(id);
            }
            (Some(witnesses), Occasion::Turn) => {
                let next = self.fire(id)?;
                self.items.effects(id).witnesses = witnesses;
                self.watch_reads(id);
                return Some(next);
            }
        }
        None
    }

    fn watch_reads(&mut self, id: u32) {
        let is_new = |&link: &Link| self.items.links.insert((link, id));
        let mut watches: Vec<Link> = self.evaluation.reads.drain(..).filter(is_new).collect();
        let effects = self.items.effects(id);
        watches.append(&mut effects.watches);
        (effects.watches, effects.is_suspect) = (watches, false);
    }

    pub(crate) fn module_of(&self, rule: u32) -> Atom {
        self.rules[rule as usize].module
    }

    /// The module and name of a match's rule, its facts, and its other bindings.
    #[inline]
    pub(crate) fn match_parts(&self, id: u32) -> ([Atom; 2], &[FactRef], Option<&Stored>) {
        let item = &self.items[id];
        let rule = &self.rules[item.rule as usize];
        ([rule.module, rule.name], &item.facts, item.extra.as_deref())
    }

    /// The fact that the present search starts from, and the paths if it wants only those.
    #[inline]
    pub(crate) fn search_input(&self) -> Option<(&Clause, Option<&[Path]>)> {
        let search = &self.evaluation.search;
        match &self.plans[search.plan as usize].cause {
            Cause::Change(_, paths) => Some((search.changed.as_ref()?, Some(paths))),
            _ => Some((self.clause(search.seed?)?, None)),
        }
    }
}
