//! Adding clauses and definitions, with the checks that the standard asks for; references to clauses.

use super::predicates::{Database, Definition};
use super::rows::{ClauseId, End};
use super::{bundled, rules};
use crate::compile::{Clause, MAX_PROCEDURE_ARITY, Origin, PredId};
use crate::term::{Atom, Cell, Functor, Result, Store, Terms, Throw, known};

/// The database, with the store that terms come from and errors go to.
pub(crate) struct Change<'a> {
    pub(crate) database: &'a mut Database,
    pub(crate) store: &'a mut Store,
}

/// A clause as it is stored, with the module and name of its predicate.
struct Checked {
    term: Cell,
    module: Atom,
    functor: Functor,
    is_rule: bool,
}

impl Change<'_> {
    /// Whether it is one of the standard's control constructs or built-ins, which no program may
    /// redefine.
    pub(crate) fn is_standard(&self, functor: Functor) -> bool {
        let native =
            self.database.find(known::SYSTEM, functor).and_then(|id| self.database[id].builtin());
        native.is_some_and(|it| it.is_iso)
            || matches!((functor.name(), functor.arity()), (known::COLON, 2) | (known::NECK, 1 | 2))
            || bundled::exports(self.store.name(functor.name()), functor.arity())
                .iter()
                .any(|it| it.is_iso)
    }

    /// Makes a name a defined predicate of a module, hiding any library's or built-in's.
    pub(crate) fn claim(&mut self, module: Atom, functor: Functor) -> Result<PredId> {
        let own = self.database.find(module, functor);
        if let Some(id) = own.filter(|&id| self.database[id].has_clauses()) {
            return Ok(id);
        }
        if functor.arity() > MAX_PROCEDURE_ARITY {
            return Err(self.store.representation_error("max_procedure_arity"));
        }
        let is_native = own.is_some_and(|id| self.database[id].is_defined());
        if is_native || self.is_standard(functor) && !self.database.is_library(module) {
            return Err(self.refuse_change(functor));
        }
        let id = self.database.slot(module, functor);
        self.database.define(id, Definition::Clauses);
        Ok(id)
    }

    pub(crate) fn refuse_change(&mut self, functor: Functor) -> Throw {
        let indicator = self.store.indicator(functor);
        self.store.permission_error("modify", "static_procedure", indicator)
    }

    /// The predicate that `assertz/1` and `retract/1` change: the module's own, or one it imports.
    #[inline(always)]
    pub(crate) fn dynamic_predicate(&mut self, module: Atom, functor: Functor) -> Result<PredId> {
        match self.database.find(module, functor) {
            Some(id) if self.database[id].dynamic => Ok(id),
            _ => self.imported_or_new(module, functor),
        }
    }

    fn imported_or_new(&mut self, module: Atom, functor: Functor) -> Result<PredId> {
        let own = self.database.find(module, functor);
        let imported = own.and_then(|id| self.database[id].imported());
        if let Some(id) = imported.filter(|&id| self.database[id].dynamic) {
            return Ok(id);
        }
        let id = self.claim(module, functor)?;
        if self.database[id].clause_count() > 0 {
            return Err(self.refuse_change(functor));
        }
        self.database.set_dynamic(id);
        Ok(id)
    }

    pub(crate) fn define_host(
        &mut self,
        module: Atom,
        functor: Functor,
        number: usize,
    ) -> Result<()> {
        if let Some(id) =
            self.database.find(module, functor).filter(|&id| self.database[id].builtin().is_none())
        {
            self.database.undefine(id);
        }
        let id = self.claim(module, functor)?;
        self.database.define(id, Definition::Host(number));
        Ok(())
    }

    /// Adds a consulted clause.
    pub(crate) fn add_clause(
        &mut self,
        term: Cell,
        module: Atom,
        origin: Origin,
    ) -> Result<PredId> {
        let Checked { term, module, functor, is_rule } = self.check_clause(term, module)?;
        let id = self.claim(module, functor)?;
        self.check_kind(id, is_rule, "define")?;
        self.store_clause(id, term, Some(origin), End::Back)?;
        Ok(id)
    }

    pub(crate) fn assert(
        &mut self,
        term: Cell,
        module: Atom,
        end: End,
    ) -> Result<(PredId, ClauseId)> {
        let Checked { term, module, functor, is_rule } = self.check_clause(term, module)?;
        let id = self.dynamic_predicate(module, functor)?;
        self.check_kind(id, is_rule, "assert")?;
        Ok((id, self.store_clause(id, term, None, end)?))
    }

    /// `assertz/1` of a clause that must be one of this dynamic predicate's.
    pub(crate) fn restore(&mut self, id: PredId, term: Cell, origin: Option<Origin>) -> Result<()> {
        let home = self.database[id].module;
        let Checked { term, module, functor, is_rule } = self.check_clause(term, home)?;
        if (module, functor) != (home, self.database[id].functor) {
            return Err(self.refuse_change(functor));
        }
        self.check_kind(id, is_rule, "assert")?;
        self.store_clause(id, term, origin, End::Back).map(drop)
    }

    #[inline(always)]
    fn check_clause(&mut self, term: Cell, module: Atom) -> Result<Checked> {
        let (term, module) = self.store.strip_module(term, module);
        let (head, guard, body) = match self.store.functor(term) {
            Some(known::RULE) => (self.store.arg(term, 0), None, self.store.arg(term, 1)),
            Some(known::SINGLE_SIDED_RULE) => {
                let [head, guard] = rules::head_and_guard(self.store, self.store.arg(term, 0));
                (head, Some(guard), self.store.arg(term, 1))
            }
            _ => (term, None, known::TRUE.cell()),
        };
        let (mut head, home) = self.store.strip_module(head, module);
        let functor = self.store.expect_callable(head)?;
        if functor == known::QUALIFIED {
            let qualifier = self.store.arg(head, 0);
            return Err(self.store.expected("module", qualifier));
        } else if functor.arity() == 0 {
            head = functor.name().cell();
        }
        let is_rule = guard.is_some();
        let mut term = head;
        if is_rule || body != known::TRUE.cell() || functor == known::RULE {
            let other = (home != module).then_some(module);
            let mut body = self.body(body, other)?;
            if let Some(guard) = guard {
                let guard = self.body(guard, other.filter(|_| guard != known::TRUE.cell()))?;
                body = self.store.structure(known::RULE_ARROW, &[guard, body]);
            }
            term = self.store.structure(known::NECK, &[head, body]);
        }
        Ok(Checked { term, module: home, functor, is_rule })
    }

    fn body(&mut self, goals: Cell, module: Option<Atom>) -> Result<Cell> {
        let body = self.store.term_to_body(goals)?;
        Ok(module.map_or(body, |module| self.store.qualify(body, module)))
    }

    #[inline(always)]
    fn check_kind(&mut self, id: PredId, is_rule: bool, action: &str) -> Result<()> {
        if self.database[id].of_rules == is_rule {
            Ok(())
        } else {
            self.change_kind(id, is_rule, action)
        }
    }

    #[cold]
    fn change_kind(&mut self, id: PredId, is_rule: bool, action: &str) -> Result<()> {
        let predicate = &self.database[id];
        if predicate.clause_count() == 0 {
            self.database.redeclare(id, |it| it.of_rules = is_rule);
            return Ok(());
        }
        let culprit = self.store.indicator(predicate.functor);
        let error = self.store.permission_error(action, "procedure", culprit);
        Err(self.store.explained(error, "its clauses must all use => or all use :-"))
    }

    #[inline(always)]
    fn store_clause(
        &mut self,
        id: PredId,
        term: Cell,
        origin: Option<Origin>,
        end: End,
    ) -> Result<ClauseId> {
        match self.database.relation_of(id) {
            Some(relation) => self.store_fact(id, relation, term, (origin, end)),
            None => self.insert_clause(id, term, origin, end),
        }
    }

    pub(super) fn insert_clause(
        &mut self,
        id: PredId,
        term: Cell,
        origin: Option<Origin>,
        end: End,
    ) -> Result<ClauseId> {
        self.store.ensure_room_to_copy(term)?;
        let stored = self.store.save_flat(term).unwrap_or_else(|| self.store.save_plain(term));
        if stored.has_back_reference() && self.store.is_cyclic(term) {
            return Err(self.store.type_error("acyclic_term", term));
        }
        let clause = Clause::new(stored, origin);
        self.store.ensure_room(clause.bytes())?;
        self.store.ensure_not_full()?;
        // Some memory stays free, so that a full database can still be emptied.
        let (most, is_waived) =
            (self.store.budget.memory_limit / 16 * 15, self.store.budget.is_waived);
        if self.database.bytes + self.store.atoms.bytes() > most && !is_waived {
            return Err(Throw::Memory);
        }
        if self.store.objects.any() {
            self.database.note_objects(id, self.store.settle_objects(clause.cells()));
        }
        Ok(self.database.insert(id, clause, end))
    }

    pub(crate) fn clause_reference(&mut self, predicate: PredId, id: ClauseId) -> Cell {
        let birth = self.database[predicate]
            .store
            .as_ref()
            .map_or(0, |it| it.table.rows[id as usize].birth);
        self.store.compound("$clause", &[predicate.0.into(), id.into(), birth].map(Cell::small))
    }

    /// What a clause reference names, unless that has been erased.
    pub(crate) fn referenced_clause(
        &mut self,
        reference: Cell,
    ) -> Result<Option<(PredId, ClauseId)>> {
        let name = self.store.atoms.intern("$clause");
        let numbers =
            self.store.unpack(reference, name).map(|it: [Cell; 3]| it.map(Cell::as_small));
        let Some([Some(predicate), Some(id), Some(birth)]) = numbers else {
            return Err(self.store.expected("db_reference", reference));
        };
        let predicate = usize::try_from(predicate).ok().and_then(|it| self.database.ids().nth(it));
        let row = predicate.and_then(|it| {
            self.database[it].store.as_ref()?.table.rows.get(usize::try_from(id).ok()?)
        });
        Ok(predicate
            .filter(|_| row.is_some_and(|it| it.birth == birth && !it.is_erased()))
            .map(|it| (it, id as ClauseId)))
    }

    /// A copy of a clause's head and body.
    pub(crate) fn clause_parts(&mut self, predicate: PredId, id: ClauseId) -> Option<[Cell; 2]> {
        let clause =
            self.database[predicate].store.as_ref()?.table.rows[id as usize].clause.as_ref()?;
        let term = clause.load(self.store);
        self.store.unpack(term, known::NECK).or(Some([term, known::TRUE.cell()]))
    }
}
