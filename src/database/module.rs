//! What modules declare, and which belong to the bundled libraries. All names here are pinned.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::bundled::Library;
use crate::syntax::Operator;
use crate::term::{Atom, Functor, Pinned, known};

#[derive(Clone, Default)]
pub(crate) struct Module {
    pub(crate) file: Option<Pinned<Atom>>,
    exports: Vec<Pinned<Functor>>,
    exported: HashSet<Functor>,
    /// Those that it exports.
    pub(crate) operators: Vec<Operator>,
}

impl Module {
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
    owners: HashMap<Atom, &'static Library>,
    /// The module of each library that has been loaded, by the library's name.
    loaded: HashMap<&'static str, Atom>,
}

impl Modules {
    pub(crate) fn get(&self, name: Atom) -> Option<&Arc<Module>> {
        self.declared.get(&name)
    }

    /// Declares the module if need be.
    pub(crate) fn get_mut(&mut self, name: Pinned<Atom>) -> &mut Module {
        Arc::make_mut(self.declared.entry(*name).or_default())
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = Atom> {
        self.declared.keys().copied()
    }

    pub(crate) fn file_of(&self, module: Atom) -> Option<Pinned<Atom>> {
        self.get(module)?.file
    }

    pub(crate) fn exports(&self, module: Atom) -> Vec<Functor> {
        self.get(module).into_iter().flat_map(|it| it.exports()).collect()
    }

    pub(crate) fn is_exported(&self, module: Atom, functor: Functor) -> bool {
        self.get(module).is_some_and(|it| it.is_exported(functor))
    }

    pub(crate) fn library(&self, module: Atom) -> Option<&'static Library> {
        self.owners.get(&module).copied()
    }

    /// Whether its predicates count as built-ins.
    pub(crate) fn is_system(&self, module: Atom) -> bool {
        module == known::SYSTEM || self.library(module).is_some_and(Library::is_system)
    }

    pub(crate) fn reserve(&mut self, module: Pinned<Atom>, library: &'static Library) {
        self.owners.insert(*module, library);
    }

    /// Lets a program have a module of the same name as a library that is not in use.
    pub(crate) fn surrender(&mut self, module: Atom) {
        if self.awaits_its_library(module) {
            self.owners.remove(&module);
        }
    }

    pub(crate) fn awaits_its_library(&self, module: Atom) -> bool {
        self.library(module).is_some_and(|it| self.home_of(it).is_none())
    }

    /// The module of a library, once its loading has begun.
    pub(crate) fn home_of(&self, library: &Library) -> Option<Atom> {
        self.loaded.get(library.name).copied()
    }

    pub(crate) fn note_loaded(&mut self, library: &'static Library, module: Pinned<Atom>) {
        self.loaded.insert(library.name, *module);
    }
}
