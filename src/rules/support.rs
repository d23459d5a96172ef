//! Truth maintenance. Of the matches that inferred a fact, one is its reason, and reasons form no
//! circle. When a reason goes, all that rested on it is doubted, and what finds no new reason
//! among undoubted facts is withdrawn.

use super::Network;
use super::agenda::Link;
use super::relation::{FactRef, Reason};
use crate::term::Atom;

impl Network {
    pub(super) fn reason(&self, fact: FactRef) -> Option<Reason> {
        self.fact(fact).map(|it| it.reason)
    }

    fn set_reason(&mut self, fact: FactRef, reason: Reason) {
        self.relations[fact.relation as usize].facts.edit(fact.row as usize).reason = reason;
    }

    pub(crate) fn is_given(&self, fact: FactRef) -> bool {
        self.reason(fact) == Some(Reason::Given)
    }

    pub(crate) fn give(&mut self, fact: FactRef) {
        self.set_reason(fact, Reason::Given);
    }

    /// The rule that inferred a fact, and the facts that it matched.
    pub(crate) fn explain(&self, fact: FactRef) -> Option<(Atom, &[FactRef])> {
        let Reason::Match(id) = self.reason(fact)? else { return None };
        Some((self.rules[self.items[id].rule as usize].name, &self.items[id].facts))
    }

    /// Outside an action `None`, and else the match that is firing, unless it is gone.
    pub(crate) fn firing(&self) -> Option<Option<u32>> {
        let handle = self.runs.last()?.firing?;
        let holds = self.items.is_live(handle) && !self.is_dead(&self.items[handle.id]);
        Some(holds.then_some(handle.id))
    }

    /// Records that a match has inferred a fact, which may have been added for that.
    pub(crate) fn support(&mut self, id: u32, fact: FactRef, is_new: bool) {
        if is_new {
            self.set_reason(fact, Reason::Match(id));
        }
        if self.is_given(fact) || !self.items.links.insert((Link::Supports(fact.stamp), id)) {
            return;
        }
        if self.items[id].inferred().is_empty() {
            self.link_grounds(id);
            if self.items.effects(id).is_suspect {
                self.urgent.push(self.items.handle(id));
            }
        }
        self.items.effects(id).inferred.push(fact);
        if is_new && !self.is_founded(id) {
            self.doubt(fact);
        }
        self.note_inference(self.items[id].rule, fact.relation);
    }

    pub(super) fn set_witnesses(&mut self, id: u32, witnesses: Vec<FactRef>) {
        self.unlink_grounds(id);
        self.items.effects(id).witnesses = witnesses;
        if !self.items[id].inferred().is_empty() {
            self.link_grounds(id);
        }
    }

    fn link_grounds(&mut self, id: u32) {
        for fact in self.items[id].grounds().collect::<super::agenda::Facts>() {
            self.items.links.insert((Link::Uses(fact.stamp), id));
        }
    }

    fn unlink_grounds(&mut self, id: u32) {
        for fact in self.items[id].grounds().collect::<super::agenda::Facts>() {
            self.items.links.remove((Link::Uses(fact.stamp), id));
        }
    }

    fn doubt(&mut self, fact: FactRef) {
        self.set_reason(fact, Reason::Lost);
        self.doubted.push(fact);
    }

    pub(super) fn doubt_inferences(&mut self, id: u32) {
        for at in 0..self.items[id].inferred().len() {
            let fact = self.items[id].inferred()[at];
            if self.reason(fact) == Some(Reason::Match(id)) {
                self.doubt(fact);
            }
        }
    }

    pub(super) fn end_support(&mut self, id: u32) {
        if !self.items[id].inferred().is_empty() {
            self.doubt_inferences(id);
            self.unlink_grounds(id);
            for fact in std::mem::take(&mut self.items.effects(id).inferred) {
                self.items.links.remove((Link::Supports(fact.stamp), id));
            }
        }
    }

    fn users(&self, fact: FactRef) -> Vec<u32> {
        self.items.under(Link::Uses(fact.stamp)).collect()
    }

    /// Tells the matches that inferred something from a fact that it has gone.
    pub(super) fn take_ground(&mut self, fact: FactRef) {
        for id in self.users(fact) {
            match self.items[id].facts.contains(&fact) {
                true => self.cancel(id),
                false => self.doubt_inferences(id),
            }
        }
    }

    fn is_sound(&self, fact: FactRef) -> bool {
        self.reason(fact).is_some_and(|it| it != Reason::Lost)
    }

    fn is_founded(&self, id: u32) -> bool {
        self.items[id].grounds().all(|it| self.is_sound(it))
    }

    /// Makes a founded match the reason of its doubted facts, and so on for what follows.
    fn restore_from(&mut self, id: u32) {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            for at in 0..self.items[id].inferred().len() {
                let fact = self.items[id].inferred()[at];
                if self.reason(fact) == Some(Reason::Lost) {
                    self.set_reason(fact, Reason::Match(id));
                    pending.extend(self.users(fact).into_iter().filter(|&it| self.is_founded(it)));
                }
            }
        }
    }

    /// A trial has found witnesses that are not in doubt.
    pub(super) fn accept_witnesses(&mut self, id: u32, witnesses: Vec<FactRef>) {
        self.set_witnesses(id, witnesses);
        self.restore_from(id);
        self.has_tried_all = false;
    }

    fn supporters(&self, fact: FactRef) -> impl Iterator<Item = u32> {
        self.items.under(Link::Supports(fact.stamp))
    }

    /// The doubted facts that must go. There are none yet if it leaves trials to be made.
    pub(super) fn unfounded(&mut self) -> Vec<FactRef> {
        let mut at = 0;
        while let Some(&fact) = self.doubted.get(at) {
            at += 1;
            if self.reason(fact) != Some(Reason::Lost) {
                continue;
            }
            // Given facts cannot rest on this one, so what does can be left alone.
            let is_plain = |&id: &u32| self.items[id].grounds().all(|it| self.is_given(it));
            let plain = self.supporters(fact).find(is_plain);
            match plain {
                Some(id) => self.restore_from(id),
                None => self.users(fact).into_iter().for_each(|id| self.doubt_inferences(id)),
            }
        }
        let mut lost = self.doubted.take();
        for &fact in &lost {
            if self.reason(fact) == Some(Reason::Lost)
                && let Some(id) = { self.supporters(fact).find(|&id| self.is_founded(id)) }
            {
                self.restore_from(id);
            }
        }
        lost.retain(|&it| self.reason(it) == Some(Reason::Lost));
        if !std::mem::take(&mut self.has_tried_all) {
            let may_hold = |&id: &u32| self.items[id].facts.iter().all(|&it| self.is_sound(it));
            let hopes = lost.iter().rev().flat_map(|&it| self.supporters(it)).filter(may_hold);
            self.trials = hopes.map(|id| self.items.handle(id)).collect();
        }
        if !self.trials.is_empty() {
            self.has_tried_all = true;
            lost.drain(..).for_each(|it| self.doubted.push(it));
        }
        lost
    }
}
