//! Following the facts as they come and go, and keeping the items that stand for that.

use std::sync::Arc;

use smallvec::SmallVec;

use super::Network;
use super::agenda::{Item, Link, Mode, Rank, Search, Seed, Trespass, Window};
use super::keys::{same, value_at};
use super::program::{Cause, Direction};
use super::relation::{Fact, FactRef, Reason};
use crate::compile::{Clause, PredId};
use crate::term::{Cell, Terms};

/// About what a fact takes in each index.
pub(super) const INDEX_BYTES: usize = 40;
/// So many dead or waiting things are not worth looking for.
const FEW: usize = 1024;

impl Network {
    #[inline(always)]
    pub(super) fn fact(&self, fact: FactRef) -> Option<&Fact> {
        let row = self.relations[fact.relation as usize].facts.get(fact.row as usize);
        row.filter(|it| it.stamp == fact.stamp)
    }

    pub(crate) fn clause(&self, fact: FactRef) -> Option<&Clause> {
        self.fact(fact)?.clause.as_ref()
    }

    #[inline(always)]
    pub(super) fn fact_in(&self, relation: u32, row: u32) -> FactRef {
        FactRef {
            stamp: self.relations[relation as usize].facts[row as usize].stamp,
            relation,
            row,
        }
    }

    #[inline]
    pub(crate) fn find(&self, relation: u32, terms: &impl Terms, fact: Cell) -> Option<FactRef> {
        let row = self.relations[relation as usize].find(&self.hasher, terms, fact)?;
        Some(self.fact_in(relation, row))
    }

    pub(super) fn tick(&mut self) -> u64 {
        self.clock += 1;
        self.clock
    }

    pub(crate) fn add_fact(&mut self, relation: u32, row: u32, clause: Clause) -> FactRef {
        let fact = FactRef { stamp: self.tick(), relation, row };
        let facts = &mut self.relations[relation as usize];
        let record =
            Fact { clause: Some(clause.clone()), stamp: fact.stamp, reason: Reason::Given };
        facts.facts.put(row as usize, record);
        facts.last_stamp = fact.stamp;
        *facts.size.edit(0) += 1;
        self.counts.facts += 1;
        self.counts.bytes += facts.indexes.len() * INDEX_BYTES;
        self.follow(fact, &clause, Direction::Added);
        fact
    }

    /// Is told of every clause that is about to be erased. `false` if it must stay.
    #[inline(never)]
    pub(crate) fn may_erase(shared: &mut Arc<Network>, predicate: PredId, row: u32) -> bool {
        let Some(relation) = shared.relation_of(predicate) else { return true };
        let network = Arc::make_mut(shared);
        match network.is_matching() {
            true => network.note_trespass(Trespass::Change(predicate)),
            false => network.remove_fact(relation, row),
        }
        !network.is_matching()
    }

    fn remove_fact(&mut self, relation: u32, row: u32) {
        let facts = &mut self.relations[relation as usize];
        if facts.facts.get(row as usize).is_none_or(|it| it.stamp == 0) {
            return;
        }
        let Fact { clause, stamp, .. } = std::mem::take(facts.facts.edit(row as usize));
        *facts.size.edit(0) -= 1;
        facts.losses += 1;
        self.counts.facts -= 1;
        self.counts.bytes -= facts.indexes.len() * INDEX_BYTES;
        self.limit_passed();
        let fact = FactRef { stamp, relation, row };
        self.take_ground(fact);
        self.suspect_readers(Link::OnLosing(stamp));
        clause.iter().for_each(|it| self.follow(fact, it, Direction::Removed));
    }

    fn follow(&mut self, fact: FactRef, clause: &Clause, change: Direction) {
        let (terms, head) = (clause, clause.head());
        for at in 0..self.relations[fact.relation as usize].indexes.len() {
            let index = &mut self.relations[fact.relation as usize].indexes[at];
            let Some(hash) = self.hasher.of_paths(terms, head, &index.paths) else { continue };
            match change {
                Direction::Added => index.insert(hash, fact.row, clause),
                _ => index.remove(hash, fact.row, clause),
            }
            if index.is_watched {
                self.suspect_readers(Link::on(change, self.bucket_key(fact.relation, at, hash)));
            }
        }
        let mut plans: SmallVec<[u32; 8]> = SmallVec::new();
        for triggers in &self.relations[fact.relation as usize].triggers {
            let hash = self.hasher.of_paths(terms, head, &triggers.paths);
            hash.and_then(|it| triggers.plans.get(&it)).inspect(|it| plans.extend_from_slice(it));
        }
        plans.into_iter().for_each(|plan| self.trigger(plan, fact, clause, change));
        for run in &mut self.runs {
            run.most_facts = run.most_facts.max(self.counts.facts);
        }
        if let Some(run) = self.runs.iter_mut().rfind(|it| it.mode == Mode::Watch) {
            run.changes.push((change, clause.clone()));
        }
        if self.counts.seeds + self.items.len() > self.next_sweep {
            self.sweep();
        }
    }

    pub(super) fn bucket_key(&self, relation: u32, index: usize, hash: u64) -> u64 {
        self.hasher.of_numbers([u64::from(relation) << 32 | index as u64, hash])
    }

    fn suspect_readers(&mut self, link: Link) {
        while let Some(id) = { self.items.under(link).next() } {
            self.suspect(id);
        }
    }

    /// A suspect stops watching until it is checked, so that further changes pass it by.
    pub(super) fn suspect(&mut self, id: u32) {
        self.stop_watching(id);
        self.items.effects(id).is_suspect = true;
        let handle = self.items.handle(id);
        match self.items[id].inferred() {
            [] => self.suspects.push(handle),
            _ => self.urgent.push(handle),
        }
    }

    pub(super) fn stop_watching(&mut self, id: u32) {
        for link in std::mem::take(&mut self.items.effects(id).watches) {
            self.items.links.remove((link, id));
        }
    }

    #[inline]
    fn trigger(&mut self, plan: u32, fact: FactRef, clause: &Clause, change: Direction) {
        let it = &self.plans[plan as usize];
        let may_match = || it.patterns.iter().all(|&it| self.relations[it as usize].size[0] > 0);
        match it.cause {
            Cause::Fact(_) if change == Direction::Added && may_match() => {
                self.push_seed(Seed { stamp: fact.stamp, row: fact.row, plan });
            }
            Cause::Change(direction, _) if direction.covers(change) && may_match() => {
                let (changed, newest) = (Some(clause.clone()), self.clock);
                self.review(Search {
                    plan,
                    changed,
                    newest,
                    since: fact.stamp,
                    ..Search::default()
                });
            }
            _ => {}
        }
    }

    #[inline]
    pub(super) fn push_seed(&mut self, seed: Seed) {
        let rule = &self.rules[self.plans[seed.plan as usize].rule as usize];
        self.agendas[rule.agenda].level(rule.priority).seeds.push(seed);
        self.counts.seeds += 1;
    }

    /// Queues a search that follows a change, in place of any that waits with the same values.
    pub(super) fn review(&mut self, mut search: Search) {
        let (Cause::Change(_, paths), Some(new)) =
            (&self.plans[search.plan as usize].cause, &search.changed)
        else {
            return self.queue_search(search, None);
        };
        let Some(hash) = self.hasher.of_paths(new, new.head(), paths) else { return };
        let identity = self.hasher.of_numbers([search.plan.into(), hash]);
        let agrees = |old: &Clause| {
            paths.iter().all(|path| {
                let values = value_at(old, old.head(), path);
                let values = values.zip(value_at(new, new.head(), path));
                values.is_some_and(|(a, b)| same(old, a, new, b))
            })
        };
        let waiting = self.items.under(Link::Identity(identity)).find_map(|id| {
            let old = self.items[id].search.as_ref().filter(|it| it.plan == search.plan)?;
            old.changed.as_ref().is_some_and(agrees).then_some((id, old.since))
        });
        if let Some((id, since)) = waiting {
            search.since = since;
            self.cancel(id);
        }
        self.queue_search(search, Some(identity));
    }

    fn queue_search(&mut self, search: Search, identity: Option<u64>) {
        // A run that never comes down to their priority must not gather them without end.
        let is_overdue = identity.is_some()
            && search.window.is_none()
            && self.counts.reviews > FEW + 2 * self.counts.facts;
        let (rule, rank) = (self.plans[search.plan as usize].rule, self.best_rank(&search));
        let search = Some(Box::new(search));
        let id = self.create(Item { rule, rank, search, identity, ..Item::default() });
        if is_overdue {
            self.urgent.push(self.items.handle(id));
        } else {
            self.enqueue(id);
        }
    }

    fn best_rank(&self, search: &Search) -> Rank {
        let plan = &self.plans[search.plan as usize];
        let newest = |&it: &u32| self.relations[it as usize].last_stamp.min(search.newest);
        let mut rank: Rank = plan.patterns.iter().map(newest).collect();
        if let Some(Window { step, newest, .. }) = search.window
            && let super::Role::Matched(position) = plan.steps[step].role
        {
            rank[position] = newest;
        }
        rank.sort_unstable_by(|a, b| b.cmp(a));
        rank
    }

    #[inline]
    pub(super) fn create(&mut self, mut item: Item) -> u32 {
        item.stamp = self.tick();
        let id = self.items.vacant.pop().unwrap_or(self.items.slots.len() as u32);
        self.counts.bytes += item.extra_bytes();
        if let Some(identity) = item.identity {
            self.items.links.insert((Link::Identity(identity), id));
            self.counts.reviews += usize::from(item.search.is_some());
        }
        self.items.slots.put(id as usize, item);
        id
    }

    #[inline]
    pub(super) fn enqueue(&mut self, id: u32) {
        self.items.edit(id).is_held = true;
        let rule = &self.rules[self.items[id].rule as usize];
        self.agendas[rule.agenda].level(rule.priority).push(&self.items, id);
    }

    /// Forgets an item, and doubts the facts whose reason it was.
    #[inline]
    pub(super) fn cancel(&mut self, id: u32) {
        if self.items[id].effects.is_some() {
            self.stop_watching(id);
            self.end_support(id);
        }
        let item = self.items.edit(id);
        let (is_held, is_search) = (item.is_held, item.search.is_some());
        item.is_cancelled = true;
        if let Some(identity) = item.identity.take() {
            self.items.links.remove((Link::Identity(identity), id));
            self.counts.reviews -= usize::from(is_search);
        }
        if !is_held {
            self.counts.bytes -= std::mem::take(self.items.edit(id)).extra_bytes();
            self.items.vacant.push(id);
        }
    }

    /// Forgets an item that has been taken off its heap.
    #[inline]
    pub(super) fn discard(&mut self, id: u32) {
        self.items.edit(id).is_held = false;
        self.cancel(id);
    }

    #[inline]
    pub(super) fn is_dead(&self, item: &Item) -> bool {
        let seed = item.search.as_ref().and_then(|it| it.seed);
        item.is_cancelled || item.facts.iter().chain(&seed).any(|&it| self.fact(it).is_none())
    }

    #[inline]
    pub(super) fn seed_fact(&self, seed: Seed) -> Option<FactRef> {
        let plan = &self.plans[seed.plan as usize];
        let Cause::Fact(position) = plan.cause else { return None };
        let fact = FactRef { stamp: seed.stamp, relation: plan.patterns[position], row: seed.row };
        self.fact(fact).map(|_| fact)
    }

    /// Nothing is told when one of its facts goes, unless it has inferred something. So what waits
    /// or is remembered is looked through each time that it has doubled.
    #[cold]
    fn sweep(&mut self) {
        self.forget(|network, item| network.is_dead(item), |it, seed| it.seed_fact(seed).is_none());
        let live = self.counts.seeds + self.items.len();
        self.next_sweep = FEW + 2 * live + self.items.slots.len() / 4;
    }

    pub(super) fn forget(
        &mut self,
        is_doomed: impl Fn(&Network, &Item) -> bool,
        is_seed_doomed: impl Fn(&Network, Seed) -> bool,
    ) {
        for id in 0..self.items.slots.len() as u32 {
            if self.items[id].stamp != 0 && is_doomed(self, &self.items[id]) {
                self.cancel(id);
            }
        }
        let mut agendas = std::mem::take(&mut self.agendas);
        for level in agendas.iter_mut().flat_map(|it| &mut it.levels) {
            self.counts.seeds -= level.seeds.len();
            level.seeds.replace_with(|all| all.retain(|&it| !is_seed_doomed(self, it)));
            self.counts.seeds += level.seeds.len();
            level.sweep(&self.items).into_iter().for_each(|id| self.discard(id));
        }
        self.agendas = agendas;
        self.suspects.replace_with(|all| all.retain(|&it| self.items.is_live(it)));
    }
}
