//! The table of predicates.
//!
//! Every module has a row for each name that it calls or defines. A row's entry address is worked
//! out at its first call, and forgotten whenever the answer could change.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::clauses::{ClauseId, Clauses};
use super::code::Pc;
use super::{Builtin, End, HostFunction};
use crate::compile::{Clause, Code, Origin, PredId};
use crate::term::{Atom, AtomMarks, Atoms, CHECKED, Cell, Functor, Terms, known};

#[derive(Clone, Default)]
pub(super) enum Definition {
    #[default]
    None,
    Builtin(u16, &'static Builtin),
    Host(HostFunction),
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
    /// Its calls go to `'$tabled'/1`.
    pub(crate) tabled: bool,
    pub(super) definition: Definition,
    pub(super) store: Option<Box<Clauses>>,
    meta: Option<Arc<[Cell]>>,
    /// What runs its clauses, and what else its entry address needs.
    pub(super) code: Option<Arc<Code>>,
    pub(super) diversion: Option<Arc<Code>>,
    /// The rows whose entry addresses were worked out from this one.
    pub(super) dependants: Vec<PredId>,
}

impl Predicate {
    pub(crate) fn is_defined(&self) -> bool {
        !matches!(self.definition, Definition::None | Definition::Imported(_))
    }

    pub(crate) fn has_clauses(&self) -> bool {
        matches!(self.definition, Definition::Clauses)
    }

    pub(crate) fn builtin(&self) -> Option<&'static Builtin> {
        if let Definition::Builtin(_, builtin) = self.definition { Some(builtin) } else { None }
    }

    pub(crate) fn host(&self) -> Option<&HostFunction> {
        if let Definition::Host(function) = &self.definition { Some(function) } else { None }
    }

    pub(crate) fn imported(&self) -> Option<PredId> {
        if let Definition::Imported(id) = self.definition { Some(id) } else { None }
    }

    /// The `meta_predicate` specifiers, as atoms and small integers.
    pub(crate) fn meta(&self) -> Option<&[Cell]> {
        self.meta.as_deref()
    }

    pub(crate) fn clause_count(&self) -> usize {
        self.store.as_ref().map_or(0, |store| store.len())
    }

    pub(crate) fn clauses(&self) -> impl Iterator<Item = &Arc<Clause>> {
        self.store.iter().flat_map(|store| store.iter()).map(|(_, clause)| clause)
    }
}

#[derive(Clone)]
pub(crate) struct Program {
    predicates: Vec<Predicate>,
    entries: Vec<Pc>,
    rows: Arc<HashMap<(Atom, Functor), PredId>>,
    builtins: Arc<[&'static Builtin]>,
    modules: HashSet<Atom>,
    libraries: HashSet<Atom>,
    /// Counts changes to clauses, for the logical update view.
    pub(super) generation: i64,
    /// The code of rules that are run one at a time, by their birth.
    pub(super) rule_code: HashMap<i64, (PredId, Arc<Code>)>,
    /// Replaced code that may still be running.
    retired: Vec<Arc<Code>>,
    retired_bytes: usize,
    pub(super) bytes: usize,
    link: Pc,
}

impl Index<PredId> for Program {
    type Output = Predicate;

    #[inline(always)]
    fn index(&self, id: PredId) -> &Predicate {
        &self.predicates[id.0 as usize]
    }
}

impl IndexMut<PredId> for Program {
    #[inline(always)]
    fn index_mut(&mut self, id: PredId) -> &mut Predicate {
        &mut self.predicates[id.0 as usize]
    }
}

impl Program {
    /// The built-ins take the first rows, so that a built-in's number is also its row.
    pub(super) fn new(atoms: &mut Atoms, tables: &[&'static [Builtin]], link: Pc) -> Program {
        let builtins: Arc<[&Builtin]> = tables.iter().copied().flatten().collect();
        let mut program = Program {
            predicates: Vec::with_capacity(2 * builtins.len()),
            entries: Vec::with_capacity(2 * builtins.len()),
            rows: Arc::new(HashMap::with_capacity(2 * builtins.len())),
            builtins: Arc::clone(&builtins),
            modules: HashSet::new(),
            libraries: [known::SYSTEM].into_iter().collect(),
            generation: 0,
            rule_code: HashMap::new(),
            retired: Vec::new(),
            retired_bytes: 0,
            bytes: 0,
            link,
        };
        for (&builtin, number) in builtins.iter().zip(0..) {
            let functor = Functor::new(atoms.permanent(builtin.name), builtin.args.len());
            let id = program.slot(known::SYSTEM, functor);
            assert_eq!(
                id,
                PredId(number.into()),
                "{}/{} is declared twice",
                builtin.name,
                functor.arity()
            );
            program[id].definition = Definition::Builtin(number, builtin);
        }
        program
    }

    #[inline(always)]
    pub(super) fn entry(&self, id: PredId) -> Pc {
        assert!(!CHECKED || (id.0 as usize) < self.entries.len());
        // SAFETY: ids come from `slot`, here or before this program was forked, and rows stay.
        unsafe { *self.entries.get_unchecked(id.0 as usize) }
    }

    pub(super) fn set_entry(&mut self, id: PredId, entry: Pc) {
        self.entries[id.0 as usize] = entry;
    }

    #[inline(always)]
    pub(super) fn builtin(&self, number: u16) -> &'static Builtin {
        self.builtins[usize::from(number)]
    }

    #[inline(always)]
    pub(super) fn builtin_functor(&self, number: u16) -> Functor {
        self[PredId(number.into())].functor
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes + self.retired_bytes + self.predicates.len() * (size_of::<Predicate>() + 32)
    }

    pub(super) fn retired_bytes(&self) -> usize {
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
            dynamic: false,
            multifile: false,
            discontiguous: false,
            tabled: false,
            definition: Definition::None,
            store: None,
            meta: None,
            code: None,
            diversion: None,
            dependants: Vec::new(),
        });
        self.entries.push(self.link);
        self.modules.insert(module);
        Arc::make_mut(&mut self.rows).insert((module, functor), id);
        id
    }

    /// The definition that a call in `module` finds without loading anything.
    pub(crate) fn visible(&self, module: Atom, functor: Functor) -> Option<PredId> {
        let own = |module: Atom| self.definition_of(self.find(module, functor)?);
        let inherited = || own(known::USER).filter(|_| !self.is_library(module));
        own(module).or_else(inherited).or_else(|| own(known::SYSTEM))
    }

    /// Follows imports, which may form a circle.
    fn definition_of(&self, id: PredId) -> Option<PredId> {
        let imports = std::iter::successors(Some(id), |&id| self[id].imported());
        imports.take(self.modules.len()).find(|&id| self[id].is_defined())
    }

    /// A library does not see the user's predicates.
    pub(crate) fn mark_library(&mut self, module: Atom) {
        self.libraries.insert(module);
    }

    pub(crate) fn unmark_library(&mut self, module: Atom) {
        self.libraries.remove(&module);
    }

    pub(crate) fn is_library(&self, module: Atom) -> bool {
        self.libraries.contains(&module)
    }

    /// Makes `target` visible in `module`, unless that has a definition of its own.
    pub(crate) fn import(&mut self, module: Atom, target: PredId) {
        let id = self.slot(module, self[target].functor);
        if id != target && !self[id].is_defined() && self[id].imported() != Some(target) {
            self.define(id, Definition::Imported(target));
        }
    }

    pub(super) fn define(&mut self, id: PredId, definition: Definition) {
        self[id].definition = definition;
        let (module, functor) = (self[id].module, self[id].functor);
        self.unlink(id);
        if module == known::USER {
            let heirs: Vec<PredId> =
                self.modules.iter().filter_map(|&it| self.find(it, functor)).collect();
            heirs.into_iter().for_each(|heir| self.unlink(heir));
        }
        // Calls of a built-in may have been compiled in line.
        if self.find(known::SYSTEM, functor).is_some_and(|it| self[it].builtin().is_some()) {
            self.recompile(|program, caller| {
                caller == module || module == known::USER && !program.is_library(caller)
            });
        }
    }

    /// Forgets the compiled code of the chosen modules, and of all rules that run one at a time.
    pub(crate) fn recompile(&mut self, is_chosen: impl Fn(&Program, Atom) -> bool) {
        for id in self.ids() {
            if is_chosen(self, self[id].module) {
                self.unlink(id);
            }
        }
        let births: Vec<i64> = self.rule_code.keys().copied().collect();
        births.into_iter().for_each(|birth| self.retire_rule(birth));
    }

    /// The specifiers' atoms must be pinned, or belong to the standard operators.
    pub(crate) fn set_meta(&mut self, id: PredId, specifiers: Box<[Cell]>) {
        self[id].meta = Some(specifiers.into());
        self.unlink(id);
    }

    pub(crate) fn set_dynamic(&mut self, id: PredId) {
        if !std::mem::replace(&mut self[id].dynamic, true) {
            self.unlink(id);
        }
    }

    pub(crate) fn set_tabled(&mut self, id: PredId, tabled: bool) {
        self[id].tabled = tabled;
        self.unlink(id);
    }

    /// Erases a predicate's clauses and declarations.
    pub(crate) fn undefine(&mut self, id: PredId) {
        self.erase_clauses(id, |_| true);
        let predicate = &mut self[id];
        (predicate.dynamic, predicate.multifile, predicate.discontiguous) = (false, false, false);
        (predicate.tabled, predicate.meta) = (false, None);
        self.define(id, Definition::None);
    }

    pub(crate) fn erase_clauses(&mut self, id: PredId, mut doomed: impl FnMut(&Clause) -> bool) {
        let clauses = self[id].store.iter().flat_map(|store| store.iter());
        let doomed: Vec<ClauseId> = clauses.filter(|it| doomed(it.1)).map(|it| it.0).collect();
        doomed.into_iter().for_each(|clause| self.erase(id, clause));
    }

    pub(super) fn insert(&mut self, id: PredId, clause: Clause, end: End) -> ClauseId {
        self.generation += 1;
        let generation = self.generation;
        self.unlink_if_compiled(id);
        self.change_clauses(id, |clauses| clauses.insert(clause, generation, end))
    }

    pub(super) fn erase(&mut self, id: PredId, clause: ClauseId) {
        self.generation += 1;
        let generation = self.generation;
        self.unlink_if_compiled(id);
        if let Some(birth) = self.change_clauses(id, |clauses| clauses.erase(clause, generation)) {
            self.retire_rule(birth);
        }
    }

    pub(super) fn stop_reading(&mut self, id: PredId) {
        self.change_clauses(id, Clauses::stop_reading);
    }

    #[inline(always)]
    pub(super) fn change_clauses<T>(
        &mut self,
        id: PredId,
        change: impl FnOnce(&mut Clauses) -> T,
    ) -> T {
        let clauses = self.predicates[id.0 as usize].store.get_or_insert_default();
        let before = clauses.bytes();
        let result = change(clauses);
        self.bytes = self.bytes + clauses.bytes() - before;
        result
    }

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

    fn retire_rule(&mut self, birth: i64) {
        if !self.rule_code.is_empty()
            && let Some((_, code)) = self.rule_code.remove(&birth)
        {
            self.retire(code);
        }
    }

    /// Takes ownership of new code, for the count of memory.
    pub(super) fn adopt(&mut self, code: Code) -> Arc<Code> {
        self.bytes += code.bytes();
        Arc::new(code)
    }

    pub(super) fn retire(&mut self, code: Arc<Code>) {
        self.bytes -= code.bytes();
        self.retired_bytes += held_bytes(&code);
        self.retired.push(code);
    }

    /// Frees the retired code in which none of the addresses lies.
    pub(super) fn free_retired(&mut self, mut in_use: Vec<Pc>) {
        in_use.sort_unstable();
        self.retired.retain(|code| {
            let first = in_use.partition_point(|&pc| pc < Pc::start_of(code));
            in_use.get(first).is_some_and(|pc| pc.position_in(code).is_some())
        });
        self.retired_bytes = self.retired.iter().map(|code| held_bytes(code)).sum();
    }

    fn all_code(&self) -> impl Iterator<Item = (PredId, &Code)> {
        let whole = self.ids().filter_map(|id| Some((id, &**self[id].code.as_ref()?)));
        whole.chain(self.rule_code.values().map(|(id, code)| (*id, &**code)))
    }

    /// The clause whose code holds an address.
    pub(super) fn place_of(&self, pc: Pc) -> Option<(PredId, Option<Origin>)> {
        self.all_code().filter(|it| self[it.0].has_clauses()).find_map(|(id, code)| {
            let at = pc.position_in(code)?;
            let (_, clause) = code.clauses.iter().rfind(|(start, _)| *start <= at)?;
            Some((id, clause.origin.clone()))
        })
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        for predicate in &self.predicates {
            marks.atom(predicate.module);
            marks.atom(predicate.functor.name());
            marks.cells(predicate.meta().unwrap_or_default());
            predicate.store.iter().for_each(|store| store.mark_atoms(marks));
        }
        self.libraries.iter().for_each(|&module| marks.atom(module));
        for (_, clause) in self.retired.iter().flat_map(|code| &code.clauses) {
            marks.cells(clause.term.cells());
        }
    }
}

/// Retired code may be all that holds its clauses.
fn held_bytes(code: &Code) -> usize {
    code.bytes() + code.clauses.iter().map(|(_, clause)| clause.bytes()).sum::<usize>()
}
