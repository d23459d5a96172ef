//! Declared facts: keeping their clauses a ground set, and telling the rules of each change.

use std::sync::Arc;

use super::change::Change;
use super::predicates::Database;
use super::rows::{ClauseId, End};
use crate::compile::{Clause, Origin, PredId};
use crate::rules::{FactRef, Network, Trespass};
use crate::term::{Atom, Cell, Result, Terms, Throw, known};

impl Database {
    /// `None` until facts are declared. A fork shares it until either side changes it.
    #[inline]
    pub(crate) fn network_mut(&mut self) -> Option<&mut Network> {
        self.network.as_mut().map(Arc::make_mut)
    }

    #[inline(always)]
    pub(crate) fn relation_of(&self, id: PredId) -> Option<u32> {
        self.network.as_ref()?.relation_of(id)
    }

    /// Whether the conditions of a rule are being run.
    #[inline(always)]
    pub(crate) fn is_matching(&self) -> bool {
        self.network.as_ref().is_some_and(|it| it.is_matching())
    }

    /// For a goal in a condition that reads a predicate.
    #[cold]
    pub(crate) fn note_hidden_read(&mut self, id: PredId) {
        if self.relation_of(id).is_some() {
            self.network_mut().into_iter().for_each(|it| it.note_trespass(Trespass::Read(id)));
        }
    }

    /// For one that is answered from a table.
    #[cold]
    pub(crate) fn note_hidden_reads(&mut self, was_read: impl Fn(PredId) -> bool) {
        let read = self.network.as_ref().and_then(|it| it.predicates().find(|&id| was_read(id)));
        read.into_iter().for_each(|id| self.note_hidden_read(id));
    }

    /// Tells the rules of a clause that has been added.
    pub(super) fn adopt_fact(
        &mut self,
        id: PredId,
        relation: u32,
        row: ClauseId,
    ) -> Option<FactRef> {
        let clause = self[id].store.as_ref()?.table.rows[row as usize].clause.clone()?;
        Some(self.network_mut()?.add_fact(relation, row, clause))
    }

    /// Whether a clause is there only for as long as a rule supports it.
    pub(crate) fn is_inferred(&self, id: PredId, clause: &Clause) -> bool {
        self.network.as_ref().is_some_and(|network| {
            let fact =
                network.relation_of(id).and_then(|it| network.find(it, clause, clause.head()));
            fact.is_some_and(|it| !network.is_given(it))
        })
    }

    pub(crate) fn erase_fact(&mut self, fact: FactRef) {
        let network = self.network.as_ref().filter(|it| it.clause(fact).is_some());
        if let Some(id) = network.map(|it| it.predicate_of(fact.relation)) {
            self.erase(id, fact.row);
        }
    }

    /// A stop may have skipped the cleanup of a run.
    pub(crate) fn end_rule_runs(&mut self) {
        self.end_rule_runs_above(0);
    }

    pub(crate) fn end_rule_runs_above(&mut self, depth: usize) {
        if self.open_rule_runs() > depth {
            self.network_mut().into_iter().for_each(|it| it.end_runs(depth));
        }
    }

    pub(crate) fn open_rule_runs(&self) -> usize {
        self.network.as_ref().map_or(0, |it| it.open_runs())
    }
}

impl Change<'_> {
    /// The error for what the conditions that are being run have done to a fact.
    #[inline]
    pub(crate) fn check_trespass(&mut self) -> Result<()> {
        match self.database.network.as_ref().and_then(|it| it.trespass()) {
            Some((trespass, rule)) => Err(self.refuse_trespass(trespass, rule)),
            None => Ok(()),
        }
    }

    #[cold]
    fn refuse_trespass(&mut self, trespass: Trespass, rule: Atom) -> Throw {
        let (action, id, why) = match trespass {
            Trespass::Read(id) => ("access", id, "reads it, and would go stale; use a pattern"),
            Trespass::Change(id) => ("modify", id, "changes it; only an action may"),
        };
        let culprit = self.store.indicator(self.database[id].functor);
        let error = self.store.permission_error(action, "fact", culprit);
        let message = format!("a goal in the conditions of rule {} {why}", self.store.name(rule));
        self.store.explained(error, &message)
    }

    /// Rules and declarations are not undone, so they cannot be made where facts would be.
    pub(crate) fn ensure_rules_may_change(&mut self, kind: &str, culprit: Cell) -> Result<()> {
        let why = if self.database.history.open_transactions() > 0 {
            "not inside a transaction"
        } else if self.database.is_matching() {
            "not in the conditions of a rule"
        } else {
            return Ok(());
        };
        let error = self.store.permission_error("modify", kind, culprit);
        Err(self.store.explained(error, why))
    }

    pub(crate) fn check_fact(&mut self, id: PredId, term: Cell) -> Result<()> {
        if self.store.functor(term) != Some(self.database[id].functor) {
            let culprit = self.store.indicator(self.database[id].functor);
            let error = self.store.permission_error("define", "procedure", culprit);
            return Err(self.store.explained(error, "a declared fact has no body"));
        }
        let is_flat = self.store.args(term).iter().all(|&it| self.store.resolve(it).is_atomic());
        if is_flat || self.store.is_ground(term) {
            return Ok(());
        }
        let error = self.store.instantiation_error();
        Err(self.store.explained(error, "a declared fact must be ground"))
    }

    /// Makes the clauses of a dynamic predicate a set of facts.
    pub(crate) fn declare_facts(&mut self, id: PredId) -> Result<()> {
        if self.database.relation_of(id).is_some() {
            return Ok(());
        }
        let (module, functor) = (self.database[id].module, self.database[id].functor);
        let culprit = self.store.indicator(functor);
        self.ensure_rules_may_change("fact", culprit)?;
        let clauses = self.database[id].store.iter().flat_map(|it| it.iter());
        let clauses: Vec<_> = clauses.map(|(row, clause)| (row, clause.clone())).collect();
        for (_, clause) in &clauses {
            let term = clause.load(self.store);
            self.check_fact(id, term)?;
        }
        let network = Arc::make_mut(self.database.network.get_or_insert_default());
        let relation = network.declare(id, module, functor);
        let mut repeated = Vec::new();
        for (row, clause) in clauses {
            if clause.file().is_some() {
                network.note_written(relation, clause.clone());
            }
            match network.find(relation, &clause, clause.head()) {
                Some(_) => repeated.push(row),
                None => drop(network.add_fact(relation, row, clause)),
            }
        }
        repeated.into_iter().for_each(|row| self.database.erase(id, row));
        Ok(())
    }

    /// The fact, and whether it had to be added.
    pub(crate) fn find_or_add_fact(
        &mut self,
        id: PredId,
        relation: u32,
        term: Cell,
        (origin, end): (Option<Origin>, End),
    ) -> Result<(FactRef, bool)> {
        self.check_fact(id, term)?;
        if self.database.is_matching() {
            let trespass = Trespass::Change(id);
            self.database.network_mut().into_iter().for_each(|it| it.note_trespass(trespass));
            self.check_trespass()?;
        }
        let network = self.database.network.as_ref();
        if let Some(fact) = network.and_then(|it| it.find(relation, &*self.store, term)) {
            return Ok((fact, false));
        }
        let row = self.insert_clause(id, term, origin, end)?;
        Ok((self.database.adopt_fact(id, relation, row).unwrap_or_default(), true))
    }

    #[inline(never)]
    pub(crate) fn store_fact(
        &mut self,
        id: PredId,
        relation: u32,
        term: Cell,
        (origin, end): (Option<Origin>, End),
    ) -> Result<ClauseId> {
        let (fact, is_new) = self.find_or_add_fact(id, relation, term, (origin.clone(), end))?;
        let is_given = self.database.network.as_ref().is_some_and(|it| it.is_given(fact));
        if (!is_given || origin.is_some())
            && let Some(network) = self.database.network_mut()
        {
            network.give(fact);
            if origin.is_some() {
                let stored = network.clause(fact).filter(|_| is_new).cloned();
                let copy = || Clause::new(self.store.save_plain(term), origin);
                network.note_written(relation, stored.unwrap_or_else(copy));
            }
        }
        self.settle_facts();
        Ok(fact.row)
    }

    /// After a change outside a run, has the facts that lost their support withdrawn.
    #[inline(always)]
    pub(crate) fn settle_facts(&mut self) {
        if self.database.network.as_ref().is_some_and(|it| it.is_unsettled()) {
            self.wake_settling();
        }
    }

    #[cold]
    fn wake_settling(&mut self) {
        let goal = self.store.atom("$settle_facts");
        let goal = self.store.qualify(goal, known::SYSTEM);
        if self.store.heap().woken.last().is_none_or(|it| !self.store.identical(it[1], goal)) {
            self.store.wake(Cell::NIL, goal);
        }
    }

    /// Removes the rules of files that are being unloaded, and forgets that they had facts.
    pub(crate) fn unload_rules(&mut self, name: Atom, has: impl Fn(Atom) -> bool) -> Result<()> {
        if self.database.network.as_ref().is_some_and(|it| it.has_rules_from(&has)) {
            self.ensure_rules_may_change("rules_of", name.cell())?;
        }
        self.database.network_mut().into_iter().for_each(|it| it.unload(&has));
        Ok(())
    }

    /// Puts a module's facts back to those in its files, with nothing fired.
    pub(crate) fn reset_facts(&mut self, module: Atom) {
        let Some(network) = &self.database.network else { return };
        let (predicates, written) = network.written_in(module);
        predicates.into_iter().for_each(|id| self.database.erase_clauses(id, |_| true));
        self.database.network_mut().into_iter().for_each(|it| it.restart(module));
        for (id, clause) in written {
            self.store.charge(clause.cells().len());
            let network = self.database.network.as_ref();
            let is_missing = |&relation: &u32| {
                network.is_some_and(|it| it.find(relation, &clause, clause.head()).is_none())
            };
            if let Some(relation) = self.database.relation_of(id).filter(is_missing) {
                let row = self.database.insert(id, clause.clone(), End::Back);
                self.database.adopt_fact(id, relation, row);
            }
        }
        self.settle_facts();
    }
}
