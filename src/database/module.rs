//! What modules declare, and which belong to the bundled libraries. All names here are pinned.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use smallvec::SmallVec;

use super::bundled::Library;
use crate::syntax::{Operator, OwnOperators};
use crate::term::{Atom, Functor, Pinned, SyntaxFlags, Unknown, known};

#[derive(Clone, Default)]
pub(crate) struct Module {
    pub(crate) file: Option<Pinned<Atom>>,
    /// As `set_module/1` has given it.
    pub(crate) class: Option<Pinned<Atom>>,
    exports: Vec<Pinned<Functor>>,
    exported: HashSet<Functor>,
    pub(crate) exported_operators: Vec<Operator>,
    operators: OwnOperators,
    /// This and `unknown` are inherited if they are `None`.
    pub(crate) syntax: Option<SyntaxFlags>,
    pub(crate) unknown: Option<Unknown>,
}

impl Module {
    pub(crate) fn operators(&self) -> &OwnOperators {
        &self.operators
    }

    pub(crate) fn exports(&self) -> impl Iterator<Item = Functor> {
        self.exports.iter().map(|it| **it)
    }

    pub(crate) fn is_exported(&self, functor: Functor) -> bool {
        self.exported.contains(&functor)
    }

    pub(crate) fn export(&mut self, functor: Pinned<Functor>) {
        if self.exported.insert(*functor) {
            self.exports.push(functor);
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Modules {
    declared: HashMap<Atom, Arc<Module>>,
    /// The library that each module name is reserved for.
    owners: triomphe::Arc<HashMap<Atom, &'static Library>>,
    /// The module of each library that has been loaded, by the library's name.
    loaded: HashMap<&'static str, Atom>,
    /// What the libraries declare that are loaded, but that the program has not imported. Whether
    /// they are loaded depends on what forks have done, so nothing may show it.
    out_of_sight: triomphe::Arc<HashMap<Atom, Arc<Module>>>,
    /// The libraries that are in sight although the program has not imported them.
    autoloaded: HashSet<Atom>,
    /// The import modules of those that do not have the usual one.
    bases: HashMap<Atom, Vec<Atom>>,
    /// The modules that have been named in `bases`.
    ancestors: HashSet<Atom>,
    operator_count: usize,
}

/// A module, and then those that it inherits from, in the order in which they are searched.
pub(crate) type Lineage = SmallVec<[Atom; 4]>;

impl Modules {
    pub(crate) fn get(&self, name: Atom) -> Option<&Arc<Module>> {
        self.declared.get(&name)
    }

    /// As `get`, but also for a library that is out of sight.
    pub(crate) fn interface(&self, name: Atom) -> Option<&Arc<Module>> {
        self.out_of_sight.get(&name).or_else(|| self.get(name))
    }

    /// Declares the module if need be.
    pub(crate) fn get_mut(&mut self, name: Pinned<Atom>) -> &mut Module {
        Arc::make_mut(self.declared.entry(*name).or_default())
    }

    /// Drops what a module has declared, except its import modules.
    pub(crate) fn forget(&mut self, name: Atom) {
        self.replace(name, None);
    }

    fn replace(&mut self, name: Atom, new: Option<Arc<Module>>) -> Option<Arc<Module>> {
        let count = |it: &Option<Arc<Module>>| it.as_ref().map_or(0, |it| it.operators.len());
        self.operator_count += count(&new);
        let old = match new {
            Some(new) => self.declared.insert(name, new),
            None => self.declared.remove(&name),
        };
        self.operator_count -= count(&old);
        old
    }

    /// Hides a library that has just been read, behind what the program had declared before.
    pub(crate) fn put_out_of_sight(&mut self, name: Atom, before: Option<Arc<Module>>) {
        let module = self.replace(name, before).unwrap_or_default();
        triomphe::Arc::make_mut(&mut self.out_of_sight).insert(name, module);
    }

    pub(crate) fn note_autoloaded(&mut self, name: Atom) {
        self.autoloaded.insert(name);
    }

    /// From now on the library also keeps its name.
    pub(crate) fn bring_into_sight(&mut self, name: Atom) {
        self.autoloaded.remove(&name);
        if self.is_out_of_sight(name) {
            let module = triomphe::Arc::make_mut(&mut self.out_of_sight).remove(&name);
            self.replace(name, module);
        }
    }

    pub(crate) fn is_out_of_sight(&self, name: Atom) -> bool {
        self.out_of_sight.contains_key(&name)
    }

    pub(crate) fn define_operator(&mut self, module: Pinned<Atom>, operator: Operator) {
        self.operator_count += usize::from(self.get_mut(module).operators.define(operator));
    }

    /// Without the names that modules export, which have rows, and their operators.
    pub(super) fn bytes(&self) -> usize {
        const ENTRY: usize = 128;
        let count = self.declared.len() + self.out_of_sight.len();
        count * (size_of::<Module>() + ENTRY) + self.bases.len() * ENTRY
    }

    pub(crate) fn operator_count(&self) -> usize {
        self.operator_count
    }

    /// A library does not see the user's predicates, operators or flags.
    pub(crate) fn is_library(&self, module: Atom) -> bool {
        module == known::SYSTEM || self.library(module).is_some()
    }

    /// The modules that this one inherits from directly.
    pub(crate) fn bases(&self, module: Atom) -> &[Atom] {
        match self.bases.get(&module) {
            Some(bases) => bases,
            None if module == known::SYSTEM => &[],
            None if module == known::USER || self.is_library(module) => &[known::SYSTEM],
            None => &[known::USER],
        }
    }

    pub(super) fn set_bases(&mut self, module: Pinned<Atom>, bases: Option<&[Pinned<Atom>]>) {
        let Some(bases) = bases else { return drop(self.bases.remove(&*module)) };
        self.ancestors.extend(bases.iter().map(|it| **it));
        self.bases.insert(*module, bases.iter().map(|it| **it).collect());
    }

    /// Whether other modules may inherit from it.
    pub(crate) fn is_ancestor(&self, module: Atom) -> bool {
        module == known::USER || self.ancestors.contains(&module)
    }

    /// It always ends in `system`.
    pub(crate) fn lineage(&self, module: Atom) -> Lineage {
        let (mut lineage, mut pending) = (Lineage::new(), Lineage::from_slice(&[module]));
        // Only import modules can lead to one module twice.
        let mut seen = (!self.bases.is_empty()).then(HashSet::new);
        while let Some(next) = pending.pop() {
            if next != known::SYSTEM && seen.as_mut().is_none_or(|seen| seen.insert(next)) {
                lineage.push(next);
                pending.extend(self.bases(next).iter().rev().copied());
            }
        }
        lineage.push(known::SYSTEM);
        lineage
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = Atom> {
        self.declared.keys().copied()
    }

    pub(crate) fn file_of(&self, module: Atom) -> Option<Pinned<Atom>> {
        self.get(module)?.file
    }

    pub(crate) fn exports(&self, module: Atom) -> Vec<Functor> {
        self.interface(module).into_iter().flat_map(|it| it.exports()).collect()
    }

    pub(crate) fn is_exported(&self, module: Atom, functor: Functor) -> bool {
        self.interface(module).is_some_and(|it| it.is_exported(functor))
    }

    pub(crate) fn library(&self, module: Atom) -> Option<&'static Library> {
        self.owners.get(&module).copied()
    }

    /// Whether its predicates count as built-ins.
    pub(crate) fn is_system(&self, module: Atom) -> bool {
        module == known::SYSTEM || self.library(module).is_some_and(Library::is_system)
    }

    pub(crate) fn reserve(&mut self, module: Pinned<Atom>, library: &'static Library) {
        triomphe::Arc::make_mut(&mut self.owners).insert(*module, library);
    }

    /// The library of this module, unless the program has imported it or it has added to a hook.
    pub(crate) fn movable_library(&self, module: Atom) -> Option<&'static Library> {
        let library = self.library(module)?;
        let is_unclaimed = self.is_out_of_sight(module) || self.autoloaded.contains(&module);
        (is_unclaimed || self.home_of(library).is_none()).then_some(library)
    }

    /// Gives a movable library another module.
    pub(crate) fn rehouse(&mut self, library: &'static Library, old: Atom, new: Pinned<Atom>) {
        if self.autoloaded.remove(&old) {
            self.put_out_of_sight(old, None);
        }
        triomphe::Arc::make_mut(&mut self.owners).remove(&old);
        self.reserve(new, library);
        let out_of_sight = triomphe::Arc::make_mut(&mut self.out_of_sight);
        if let Some(module) = out_of_sight.remove(&old) {
            out_of_sight.insert(*new, module);
            self.note_loaded(library, new);
        }
    }

    /// The module of a library, once its loading has begun.
    pub(crate) fn home_of(&self, library: &Library) -> Option<Atom> {
        self.loaded.get(library.name).copied()
    }

    pub(crate) fn note_loaded(&mut self, library: &'static Library, module: Pinned<Atom>) {
        self.loaded.insert(library.name, *module);
    }
}
