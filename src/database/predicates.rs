//! The table of predicates.
//!
//! Every module has a row for each name that it calls or defines. A row's entry address is worked
//! out at its first call, and forgotten whenever the answer could change.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use hashbrown::HashMap;

use super::clauses::Clauses;
use super::history::{History, Update};
use super::layered::{LayeredMap, Pages};
use super::module::Modules;
use super::rows::{ClauseId, End};
use crate::compile::{Callee, Clause, Code, Linker, Origin, Pc, PredId, Sites};
use crate::rules::Network;
use crate::term::{Atom, AtomMarks, CHECKED, Cell, Functor, Pinned, Terms, known};

/// In bytes: a row's share of the hash tables, and the least that a table of clauses allocates.
const ROW_OVERHEAD: usize = 128;
pub(super) const EMPTY_CLAUSES: usize = 384;

/// What must be known here of a built-in. The machine has the rest under its number.
#[derive(Clone, Copy)]
pub(crate) struct Native {
    pub(crate) number: u16,
    /// How the compiler may run it without a call.
    pub(crate) in_line: Option<Callee>,
    pub(crate) is_iso: bool,
}

#[derive(Clone, Default)]
pub(crate) enum Definition {
    #[default]
    None,
    Builtin(Native),
    /// The machine has the function under this number.
    Host(usize),
    Imported(PredId),
    Clauses,
}

#[derive(Clone)]
pub(crate) struct Predicate {
    pub(crate) module: Atom,
    pub(crate) functor: Functor,
    pub(crate) dynamic: bool,
    pub(crate) multifile: bool,
    pub(crate) discontiguous: bool,
    /// Saved states leave it out. A library's own records are so.
    pub(crate) volatile: bool,
    /// Its calls go to `'$tabled'/1`.
    pub(crate) tabled: bool,
    /// Its tables do not follow changes.
    pub(crate) opaque: bool,
    /// Tables do not follow its clauses. A library's own records are so unless it says otherwise.
    pub(crate) unwatched: bool,
    /// Whether the program has called it, so that a table may rest on it.
    pub(crate) was_called: bool,
    /// The generation of its last change that tables must follow.
    pub(crate) changed: i64,
    /// It must succeed once, and leave no choice point.
    pub(crate) det: bool,
    /// Its meta-calls are resolved in its caller's module.
    pub(crate) transparent: bool,
    /// Its clauses are `=>` rules. It stays so when the last is retracted.
    pub(crate) of_rules: bool,
    /// The library of its module has defined or imported it.
    pub(crate) is_bundled: bool,
    pub(crate) definition: Definition,
    pub(crate) store: Option<Box<Clauses>>,
    pub(super) meta: Option<Arc<[Cell]>>,
    /// What runs its clauses, and what else its entry address needs.
    pub(crate) code: Option<Arc<Code>>,
    pub(crate) diversion: Option<Arc<Code>>,
    /// The rows whose entry addresses were worked out from this one.
    pub(crate) dependants: Vec<PredId>,
    /// The row made before it in its module, and the one made before it for its name.
    neighbour: Option<PredId>,
    namesake: Option<PredId>,
}

impl Default for Predicate {
    fn default() -> Predicate {
        Predicate {
            module: known::SYSTEM,
            functor: known::CONS,
            dynamic: false,
            multifile: false,
            discontiguous: false,
            volatile: false,
            tabled: false,
            opaque: false,
            unwatched: false,
            was_called: false,
            changed: 0,
            det: false,
            transparent: false,
            of_rules: false,
            is_bundled: false,
            definition: Definition::None,
            store: None,
            meta: None,
            code: None,
            diversion: None,
            dependants: Vec::new(),
            neighbour: None,
            namesake: None,
        }
    }
}

impl Predicate {
    pub(crate) fn is_defined(&self) -> bool {
        !matches!(self.definition, Definition::None | Definition::Imported(_))
    }

    pub(crate) fn has_clauses(&self) -> bool {
        matches!(self.definition, Definition::Clauses)
    }

    pub(crate) fn builtin(&self) -> Option<Native> {
        if let Definition::Builtin(native) = self.definition { Some(native) } else { None }
    }

    pub(crate) fn host(&self) -> Option<usize> {
        if let Definition::Host(number) = self.definition { Some(number) } else { None }
    }

    pub(crate) fn imported(&self) -> Option<PredId> {
        if let Definition::Imported(id) = self.definition { Some(id) } else { None }
    }

    /// The `meta_predicate` specifiers, as atoms and small integers.
    pub(crate) fn meta(&self) -> Option<&[Cell]> {
        self.meta.as_deref()
    }

    /// A `meta_predicate` declaration says more exactly what belongs to the caller.
    pub(crate) fn runs_in_callers_module(&self) -> bool {
        self.transparent && self.meta.is_none()
    }

    pub(crate) fn clause_count(&self) -> usize {
        self.store.as_ref().map_or(0, |store| store.len())
    }

    pub(crate) fn clauses(&self) -> impl Iterator<Item = &Clause> {
        self.store.iter().flat_map(|store| store.iter()).map(|(_, clause)| clause)
    }
}

#[derive(Clone)]
pub(crate) struct Database {
    predicates: Pages<Predicate>,
    entries: Vec<Pc>,
    rows: LayeredMap<(Atom, Functor), PredId>,
    /// By their numbers.
    builtin_functors: triomphe::Arc<Vec<Functor>>,
    pub(crate) modules: Modules,
    /// The last row of each module, and of each name outside `system`.
    homes: HashMap<Atom, PredId>,
    names: LayeredMap<Functor, PredId>,
    /// Counts changes to clauses, for the logical update view.
    pub(crate) generation: i64,
    /// The predicates that have held objects, and how many clauses each has unless it has lost any.
    pub(super) holders: HashMap<PredId, usize>,
    pub(crate) history: History,
    /// The `thread_local` predicates.
    pub(super) locals: Vec<PredId>,
    pub(crate) network: Option<Arc<Network>>,
    /// The code of rules that are run one at a time, by their birth.
    pub(crate) rule_code: LayeredMap<i64, (PredId, Arc<Code>)>,
    /// How often each rule that has no code yet has been called.
    pub(crate) rule_calls: HashMap<i64, u8>,
    sites: Sites,
    /// Replaced code that may still be running.
    retired: Vec<Arc<Code>>,
    retired_bytes: usize,
    pub(crate) bytes: usize,
    link: Pc,
    /// Whether clauses or indexes have changed since `share`.
    has_unshared_clauses: bool,
}

impl Index<PredId> for Database {
    type Output = Predicate;

    #[inline(always)]
    fn index(&self, id: PredId) -> &Predicate {
        &self.predicates[id.0 as usize]
    }
}

impl IndexMut<PredId> for Database {
    #[inline(always)]
    fn index_mut(&mut self, id: PredId) -> &mut Predicate {
        &mut self.predicates[id.0 as usize]
    }
}

impl Linker for Database {
    fn sites(&mut self) -> &mut Sites {
        &mut self.sites
    }

    fn callee(&mut self, module: Atom, functor: Functor) -> Callee {
        let in_line = self.visible(module, functor).and_then(|id| self[id].builtin()?.in_line);
        in_line.unwrap_or_else(|| Callee::Predicate(self.slot(module, functor)))
    }
}

impl Database {
    pub(crate) const ENTRIES_OFFSET: usize = std::mem::offset_of!(Database, entries);

    pub(crate) fn new(
        builtins: impl ExactSizeIterator<Item = (Functor, Native)>,
        link: Pc,
    ) -> Database {
        let room = 2 * builtins.len();
        let mut database = Database {
            predicates: Pages::new(),
            entries: Vec::with_capacity(room),
            rows: LayeredMap::with_capacity(room),
            builtin_functors: Vec::with_capacity(builtins.len()).into(),
            modules: Modules::default(),
            homes: HashMap::new(),
            names: LayeredMap::default(),
            generation: 0,
            holders: HashMap::default(),
            history: History::default(),
            locals: Vec::new(),
            network: None,
            rule_code: LayeredMap::default(),
            rule_calls: HashMap::new(),
            sites: Sites::default(),
            retired: Vec::new(),
            retired_bytes: 0,
            bytes: 0,
            link,
            has_unshared_clauses: false,
        };
        builtins.for_each(|(functor, native)| database.add_builtin(functor, native));
        database
    }

    /// Built-ins must come in the order of their numbers.
    #[inline]
    pub(crate) fn add_builtin(&mut self, functor: Functor, native: Native) {
        let id = self.slot(known::SYSTEM, functor);
        assert!(self[id].builtin().is_none(), "a built-in is declared twice");
        self[id].definition = Definition::Builtin(native);
        triomphe::Arc::make_mut(&mut self.builtin_functors).push(functor);
    }

    #[inline(always)]
    #[allow(unsafe_code)]
    pub(crate) fn entry(&self, id: PredId) -> Pc {
        assert!(!CHECKED || (id.0 as usize) < self.entries.len());
        // SAFETY: ids come from `slot`, here or before this database was forked, and rows stay.
        unsafe { *self.entries.get_unchecked(id.0 as usize) }
    }

    pub(crate) fn set_entry(&mut self, id: PredId, entry: Pc) {
        self.entries[id.0 as usize] = entry;
    }

    #[inline(always)]
    pub(crate) fn builtin_functor(&self, number: u16) -> Functor {
        self.builtin_functors[usize::from(number)]
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
            + self.retired_bytes
            + self.modules.bytes()
            + self.history.bytes()
            + self.rule_calls.len() * 2 * size_of::<(i64, u8)>()
            + self.network.as_ref().map_or(0, |it| it.bytes())
            + self.predicates.len() * (size_of::<Predicate>() + ROW_OVERHEAD)
    }

    /// Makes clones cheap, and has a write to one cost only what is written.
    pub(crate) fn share(&mut self) {
        self.rows.share();
        self.names.share();
        self.rule_code.share();
        if std::mem::take(&mut self.has_unshared_clauses) {
            self.predicates.unshared().flat_map(|it| &mut it.store).for_each(|it| it.share());
        }
    }

    pub(crate) fn row_count(&self) -> usize {
        self.predicates.len()
    }

    pub(crate) fn is_linked(&self, id: PredId) -> bool {
        self.entry(id) != self.link
    }

    pub(crate) fn retired_bytes(&self) -> usize {
        self.retired_bytes
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = PredId> + use<> {
        (0..self.predicates.len() as u32).map(PredId)
    }

    #[inline(always)]
    pub(crate) fn find(&self, module: Atom, functor: Functor) -> Option<PredId> {
        self.rows.get(&(module, functor)).copied()
    }

    /// The module's row for a name, made if need be.
    pub(crate) fn slot(&mut self, module: Atom, functor: Functor) -> PredId {
        if let Some(id) = self.find(module, functor) {
            return id;
        }
        let id = PredId(self.predicates.len() as u32);
        self.predicates.push(Predicate {
            module,
            functor,
            neighbour: self.homes.insert(module, id),
            namesake: match module {
                known::SYSTEM => None,
                _ => self.names.insert(functor, id),
            },
            ..Predicate::default()
        });
        self.entries.push(self.link);
        self.rows.insert((module, functor), id);
        id
    }

    pub(crate) fn rows_of(&self, module: Atom) -> impl Iterator<Item = PredId> {
        std::iter::successors(self.homes.get(&module).copied(), |&id| self[id].neighbour)
    }

    /// Each row changes places with its namesake in `to`. All code must then be compiled again.
    pub(super) fn move_rows(&mut self, moved: &[PredId], from: Atom, to: Atom) {
        let all: Vec<PredId> = self.rows_of(from).chain(self.rows_of(to)).collect();
        for &id in moved {
            let functor = self[id].functor;
            self.rows.remove((from, functor));
            if let Some(other) = self.find(to, functor) {
                self[other].module = from;
                self.rows.insert((from, functor), other);
            }
            self[id].module = to;
            self.rows.insert((to, functor), id);
        }
        self.homes.retain(|&it, _| it != from && it != to);
        for id in all.into_iter().rev() {
            self[id].neighbour = self.homes.insert(self[id].module, id);
        }
    }

    /// The rows that a change to a module's names may concern.
    fn rows_of_heirs(&self, module: Atom) -> Vec<PredId> {
        if !self.modules.is_ancestor(module) {
            return self.rows_of(module).collect();
        }
        let is_heir = |&&it: &&Atom| it == module || !self.is_library(it);
        self.homes.keys().filter(is_heir).flat_map(|&it| self.rows_of(it)).collect()
    }

    /// Has `dependant` linked again when `id` is.
    pub(crate) fn add_dependant(&mut self, id: PredId, dependant: PredId) {
        if id != dependant && !self[id].dependants.contains(&dependant) {
            self[id].dependants.push(dependant);
        }
    }

    /// The definition that a call in `module` finds without loading anything.
    #[inline(always)]
    pub(crate) fn visible(&self, module: Atom, functor: Functor) -> Option<PredId> {
        match self.find(module, functor) {
            Some(id) if self[id].is_defined() => Some(id),
            _ => self.inherited(module, functor),
        }
    }

    fn inherited(&self, module: Atom, functor: Functor) -> Option<PredId> {
        let own = |module: Atom| self.definition_of(self.find(module, functor)?);
        own(module).or_else(|| self.modules.lineage(module).into_iter().skip(1).find_map(own))
    }

    /// Follows imports, which may form a circle.
    fn definition_of(&self, id: PredId) -> Option<PredId> {
        let imports = std::iter::successors(Some(id), |&id| self[id].imported());
        imports.take(self.homes.len()).find(|&id| self[id].is_defined())
    }

    pub(crate) fn is_library(&self, module: Atom) -> bool {
        self.modules.is_library(module)
    }

    /// Gives a module its import modules, or with `None` the usual one. They must form no circle.
    pub(crate) fn set_bases(&mut self, module: Pinned<Atom>, bases: Option<&[Pinned<Atom>]>) {
        self.modules.set_bases(module, bases);
        if self.homes.contains_key(&*module) || self.modules.is_ancestor(*module) {
            self.recompile_heirs_of(*module);
            for id in self.rows_of_heirs(*module) {
                let Predicate { was_called, module: home, .. } = self[id];
                if was_called
                    && !self[id].is_defined()
                    && self.modules.lineage(home).contains(&*module)
                {
                    self.note_change(id);
                }
            }
        }
    }

    fn recompile_heirs_of(&mut self, module: Atom) {
        self.rows_of_heirs(module).into_iter().for_each(|id| self.unlink(id));
        self.retire_rules();
    }

    /// Makes `target` visible in `module`, unless that has a definition of its own.
    pub(crate) fn import(&mut self, module: Atom, target: PredId) {
        let id = self.slot(module, self[target].functor);
        if id != target && !self[id].is_defined() && self[id].imported() != Some(target) {
            self.define(id, Definition::Imported(target));
        }
    }

    pub(crate) fn define(&mut self, id: PredId, definition: Definition) {
        let (module, functor) = (self[id].module, self[id].functor);
        let mut rows = vec![id];
        if self.modules.is_ancestor(module) {
            let heirs =
                std::iter::successors(self.names.get(&functor).copied(), |&it| self[it].namesake);
            rows.extend(heirs.filter(|&it| it != id));
        }
        for &row in &rows {
            let is_affected = row == id || matches!(self[row].definition, Definition::None);
            match definition {
                _ if !is_affected => {}
                Definition::Imported(target) if self.was_autoloaded(row, target) => {
                    self.note_change_to_readers(row);
                }
                _ => self.note_change(row),
            }
        }
        self[id].definition = definition;
        rows.into_iter().for_each(|row| self.unlink(row));
        // Calls of a built-in may have been compiled in line.
        if self.find(known::SYSTEM, functor).is_some_and(|it| self[it].builtin().is_some()) {
            self.recompile_heirs_of(module);
        }
    }

    /// Whether the calls of a row reach `target` though its module cannot see it.
    fn was_autoloaded(&self, id: PredId, target: PredId) -> bool {
        self[target].dependants.contains(&id)
            && self.visible(self[id].module, self[id].functor).is_none()
    }

    /// Forgets the compiled code of the chosen modules, and of all rules that run one at a time.
    pub(crate) fn recompile(&mut self, is_chosen: impl Fn(&Database, Atom) -> bool) {
        for id in self.ids() {
            if is_chosen(self, self[id].module) {
                self.unlink(id);
            }
        }
        self.retire_rules();
    }

    fn retire_rules(&mut self) {
        let births: Vec<i64> = self.rule_code.iter().map(|it| *it.0).collect();
        births.into_iter().for_each(|birth| self.retire_rule(birth));
    }

    /// The specifiers' atoms must be pinned, or belong to the standard operators.
    pub(crate) fn set_meta(&mut self, id: PredId, specifiers: Box<[Cell]>) {
        self[id].meta = Some(specifiers.into());
        self.unlink(id);
    }

    pub(crate) fn set_dynamic(&mut self, id: PredId) {
        if !self[id].dynamic {
            self.note_change(id);
            self[id].dynamic = true;
            self[id].unwatched = self.is_library(self[id].module);
            self.unlink(id);
        }
    }

    /// Changes how a predicate is entered.
    pub(crate) fn redeclare(&mut self, id: PredId, change: impl FnOnce(&mut Predicate)) {
        change(&mut self[id]);
        self.unlink(id);
    }

    /// Erases a predicate's clauses and declarations.
    pub(crate) fn undefine(&mut self, id: PredId) {
        self.erase_clauses(id, |_| true);
        let predicate = &mut self[id];
        // The tables that called a dynamic predicate have recorded it.
        predicate.was_called &= !predicate.dynamic;
        (predicate.dynamic, predicate.multifile, predicate.discontiguous) = (false, false, false);
        (predicate.tabled, predicate.det, predicate.transparent) = (false, false, false);
        (predicate.of_rules, predicate.opaque, predicate.unwatched) = (false, false, false);
        (predicate.meta, predicate.volatile) = (None, false);
        self.define(id, Definition::None);
    }

    pub(crate) fn erase_clauses(&mut self, id: PredId, mut doomed: impl FnMut(&Clause) -> bool) {
        let clauses = self[id].store.iter().flat_map(|store| store.iter());
        let doomed: Vec<ClauseId> = clauses.filter(|it| doomed(it.1)).map(|it| it.0).collect();
        doomed.into_iter().for_each(|clause| self.erase(id, clause));
    }

    pub(crate) fn insert(&mut self, id: PredId, clause: Clause, end: End) -> ClauseId {
        self.note_change(id);
        let generation = self.generation;
        self.unlink_if_compiled(id);
        let clause = self.change_clauses(id, |clauses| clauses.insert(clause, generation, end));
        if self.history.open_transactions() > 0 {
            self.list_update(id, clause, false);
        }
        clause
    }

    pub(crate) fn erase(&mut self, id: PredId, clause: ClauseId) {
        if self.network.as_mut().is_some_and(|it| !Network::may_erase(it, id, clause)) {
            return;
        }
        let is_held = self.history.open_transactions() > 0 && self.list_update(id, clause, true);
        self.erase_row(id, clause, is_held);
    }

    /// Erases all the clauses of a large dynamic predicate at once, unless any must be kept.
    pub(crate) fn try_clear(&mut self, id: PredId) -> bool {
        let may_go = self.history.open_transactions() == 0
            && self.relation_of(id).is_none()
            && self[id].store.as_ref().is_some_and(|it| it.may_be_dropped());
        if may_go {
            self.note_change(id);
            for (_, row) in self.change_clauses(id, std::mem::take).table.iter() {
                if row.clause.as_ref().is_some_and(|it| !it.is_fact()) {
                    self.retire_rule(row.birth);
                }
            }
        }
        may_go
    }

    pub(super) fn erase_row(&mut self, id: PredId, clause: ClauseId, is_held: bool) {
        self.note_change(id);
        let generation = self.generation;
        self.unlink_if_compiled(id);
        if let Some(birth) = self.change_clauses(id, |it| it.erase(clause, generation, is_held)) {
            self.retire_rule(birth);
        }
    }

    /// Lists a change, if the innermost transaction would have to undo it.
    #[cold]
    fn list_update(&mut self, predicate: PredId, clause: ClauseId, is_erasure: bool) -> bool {
        let Predicate { dynamic, module, of_rules, ref store, .. } = self[predicate];
        let Some(birth) = store.as_ref().and_then(|it| it.birth(clause)) else { return false };
        let is_older =
            self.history.transactions.last().is_some_and(|it| birth.abs() <= it.generation);
        let is_listed = dynamic
            && (is_older || !is_erasure)
            && !self.is_library(module)
            && !(self.history.is_borrowed && self.is_local(predicate));
        if is_listed && let Some(innermost) = self.history.transactions.last_mut() {
            if is_erasure {
                innermost.youngest_held = innermost.youngest_held.max(birth.abs());
            }
            self.history.updates.push(Update { predicate, clause, birth, is_erasure, of_rules });
        }
        is_listed
    }

    /// Starts a new generation.
    #[inline]
    pub(super) fn note_change(&mut self, id: PredId) {
        if self.history.changes_count() && !self[id].unwatched {
            self.outdate_readers(id);
            if self[id].was_called && !self[id].dynamic {
                self.history.last_static_change = self.generation;
            }
        } else {
            self.generation += 1;
        }
    }

    /// For a change that calls cannot tell, but `current_predicate/1` can.
    fn note_change_to_readers(&mut self, id: PredId) {
        if self.history.changes_count() {
            self.outdate_readers(id);
        }
    }

    /// When the predicate in a row last changed.
    pub(crate) fn changed(&self, row: u32) -> i64 {
        self[PredId(row)].changed
    }

    /// Makes the tables that have read a predicate out of date.
    #[inline]
    pub(crate) fn outdate_readers(&mut self, id: PredId) {
        self.generation += 1;
        (self[id].changed, self.history.last_change) = (self.generation, self.generation);
    }

    #[inline]
    pub(crate) fn stop_reading(&mut self, id: PredId, generation: i64, index: Option<u8>) {
        if let Some(from) =
            self[id].store.as_mut().and_then(|it| it.stop_reading(generation, index))
        {
            self.change_clauses(id, |it| it.free_unseen(from));
        }
    }

    #[inline(always)]
    pub(crate) fn change_clauses<T>(
        &mut self,
        id: PredId,
        change: impl FnOnce(&mut Clauses) -> T,
    ) -> T {
        let clauses = self.predicates[id.0 as usize].store.get_or_insert_with(|| {
            self.bytes += EMPTY_CLAUSES;
            Box::default()
        });
        self.has_unshared_clauses = true;
        let before = clauses.bytes();
        let result = change(clauses);
        self.bytes = self.bytes + clauses.bytes() - before;
        result
    }

    #[inline]
    fn unlink_if_compiled(&mut self, id: PredId) {
        if !self[id].dynamic && self[id].code.is_some() {
            self.unlink(id);
        }
    }

    /// Forgets a row's entry address, and those that were worked out from it.
    fn unlink(&mut self, id: PredId) {
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            self.set_entry(id, self.link);
            pending.append(&mut self[id].dependants);
            for code in [self[id].code.take(), self[id].diversion.take()].into_iter().flatten() {
                self.retire(code);
            }
        }
    }

    pub(super) fn retire_rule(&mut self, birth: i64) {
        self.rule_calls.remove(&birth);
        if self.rule_code.get(&birth).is_some()
            && let Some((_, code)) = self.rule_code.remove(birth)
        {
            self.retire(code);
        }
    }

    /// Takes ownership of new code, for the count of memory.
    pub(crate) fn adopt(&mut self, code: Code) -> Arc<Code> {
        self.bytes += code.bytes();
        Arc::new(code)
    }

    pub(crate) fn retire(&mut self, code: Arc<Code>) {
        self.bytes -= code.bytes();
        self.retired_bytes += held_bytes(&code);
        self.retired.push(code);
    }

    /// Frees the retired code in which none of the addresses lies.
    pub(crate) fn free_retired(&mut self, mut in_use: Vec<Pc>) {
        in_use.sort_unstable();
        self.retired.retain(|code| {
            let first = in_use.partition_point(|&pc| pc < Pc::start_of(code));
            in_use.get(first).is_some_and(|pc| pc.position_in(code).is_some())
        });
        self.retired_bytes = self.retired.iter().map(|code| held_bytes(code)).sum();
    }

    fn all_code(&self) -> impl Iterator<Item = (PredId, &Code)> {
        let whole = self.ids().filter_map(|id| Some((id, &**self[id].code.as_ref()?)));
        whole.chain(self.rule_code.iter().map(|(_, (id, code))| (*id, &**code)))
    }

    pub(crate) fn callable_code(&self) -> impl Iterator<Item = &Code> {
        let diversions = self.predicates.iter().filter_map(|it| it.diversion.as_deref());
        self.all_code().map(|it| it.1).chain(diversions)
    }

    /// The clause whose code holds an address.
    pub(crate) fn place_of(&self, pc: Pc) -> Option<(PredId, Option<Origin>)> {
        self.all_code().filter(|it| self[it.0].has_clauses()).find_map(|(id, code)| {
            let at = pc.position_in(code)?;
            let (_, clause) = code.clauses.iter().rfind(|(start, _)| *start <= at)?;
            Some((id, clause.origin()))
        })
    }

    pub(crate) fn mark_clauses(&self, marks: &mut AtomMarks) {
        self.predicates.iter().flat_map(|it| &it.store).for_each(|store| store.mark_atoms(marks));
    }

    pub(crate) fn mark_all_but_clauses(&self, marks: &mut AtomMarks) {
        self.network.iter().for_each(|it| it.mark_atoms(marks));
        for predicate in self.predicates.iter() {
            marks.atom(predicate.module);
            marks.atom(predicate.functor.name());
            marks.cells(predicate.meta().unwrap_or_default());
        }
        for (_, clause) in self.retired.iter().flat_map(|code| &code.clauses) {
            marks.cells(clause.cells());
        }
    }
}

/// Retired code may be all that holds its clauses.
fn held_bytes(code: &Code) -> usize {
    code.bytes()
        + code.native_bytes()
        + code.clauses.iter().map(|(_, clause)| clause.bytes()).sum::<usize>()
}
