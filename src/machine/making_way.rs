//! A library that the program has not imported gives up the name of its module when that is wanted.

use super::Machine;
use crate::database::bundled::{self, Library};
use crate::term::{Atom, Functor, Pinned, Result, known};

impl Machine {
    pub(crate) fn spare_module(&mut self, library: &Library) -> Pinned<Atom> {
        self.atoms.permanent(&format!("library({})", library.name))
    }

    pub(crate) fn make_way(&mut self, module: Atom) {
        let modules = &self.world.database.modules;
        let is_at_home = |it: &&Library| it.module == self.name(module);
        let Some(library) = modules.movable_library(module).filter(is_at_home) else { return };
        let is_loaded = modules.home_of(library).is_some();
        let spare = self.spare_module(library);
        self.world.database.modules.rehouse(library, module, spare);
        if is_loaded {
            self.world.database.move_library(module, *spare);
            self.forget_recent_calls();
        }
    }

    /// A change to a predicate must end alike whether or not the library of its module was loaded.
    /// Returns whether it is a change to a library that the program has not imported.
    #[inline]
    pub(crate) fn prepare_change(&mut self, module: Atom, functor: Functor) -> Result<bool> {
        if module == known::USER { Ok(false) } else { self.prepare_owner(module, functor) }
    }

    fn prepare_owner(&mut self, module: Atom, functor: Functor) -> Result<bool> {
        let database = &self.world.database;
        let Some(library) = database.modules.movable_library(module) else { return Ok(false) };
        let row = database.find(module, functor).map(|id| &database[id]);
        if let Some(row) = row.filter(|it| it.dynamic || it.multifile) {
            return Ok(row.is_bundled);
        }
        let name = self.name(functor.name());
        let mut exports = bundled::exports(name, functor.arity()).iter();
        let is_offered = exports.any(|it| it.autoloads && it.library().name == library.name);
        if is_offered || library.is_system() || library.leaves_open(name) {
            self.autoload(module, functor)?;
            return Ok(true);
        }
        // A program that defines `rules:fact/1` means a module of its own.
        if library.has_clause_for(name) {
            self.make_way(module);
        }
        Ok(false)
    }
}
