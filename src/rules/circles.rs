//! Which rules can come to rest on their own inferences. Only their matches need to know each
//! inferred fact that `forall/2`, a double negation or an aggregate has read.

use hashbrown::{HashMap, HashSet};

use super::Network;
use super::relation::FactRef;

impl Network {
    #[inline]
    pub(super) fn is_circular(&self, rule: u32) -> bool {
        self.circular.range(rule..=rule).next().is_some()
    }

    /// An action may infer anything, so the circles are found as they close.
    pub(super) fn note_inference(&mut self, rule: u32, relation: u32) {
        if !self.inferring.insert((rule, relation)) {
            return;
        }
        let mut feeders = self.feeders_below(rule);
        let (mut pending, mut closed) = (vec![rule], HashSet::new());
        while let Some(fed) = pending.pop() {
            for feeder in feeders.remove(&fed).unwrap_or_default() {
                pending.push(feeder);
                if self.rules[feeder as usize].check.is_some() && self.circular.insert(feeder) {
                    closed.insert(feeder);
                }
            }
        }
        if closed.is_empty() {
            return;
        }
        for id in 0..self.items.slots.len() as u32 {
            let item = &self.items[id];
            if item.effects.is_some() && !item.is_cancelled && closed.contains(&item.rule) {
                self.suspect(id);
            }
        }
    }

    /// For each rule that this one's inferences lead to, the rules on the way that it reads from.
    fn feeders_below(&self, first: u32) -> HashMap<u32, Vec<u32>> {
        let (mut feeders, mut pending) = (HashMap::<u32, Vec<u32>>::new(), vec![first]);
        while let Some(rule) = pending.pop() {
            for &(_, relation) in self.inferring.range((rule, 0)..=(rule, u32::MAX)) {
                let triggers = &self.relations[relation as usize].triggers;
                for &plan in triggers.iter().flat_map(|it| it.plans.values().flatten()) {
                    let reader = self.plans[plan as usize].rule;
                    let known = feeders.entry(reader).or_default();
                    if known.is_empty() && reader != first {
                        pending.push(reader);
                    }
                    known.push(rule);
                }
            }
        }
        feeders
    }

    /// A fired match has been found to hold still. If that took an inferred fact that it did not
    /// take before, that fact may rest on the match.
    pub(super) fn renew_witnesses(&mut self, id: u32, witnesses: Vec<FactRef>) {
        let before: HashSet<u64> = self.items[id].witnesses().iter().map(|it| it.stamp).collect();
        if witnesses.iter().any(|&it| !self.is_given(it) && !before.contains(&it.stamp)) {
            self.doubt_inferences(id);
        }
        self.set_witnesses(id, witnesses);
    }
}
