//! The operators and flags that hold in a module. Those of `user` are the engine's own.

use super::Machine;
use crate::database::Module;
use crate::syntax::{Operator, Operators, ReadOptions};
use crate::term::{Atom, SyntaxFlags, Unknown, known};

/// How text is read in one module.
pub(crate) struct Syntax {
    pub(crate) operators: Operators,
    pub(crate) options: ReadOptions,
}

impl Machine {
    pub(crate) fn operators_of(&self, module: Atom) -> Operators {
        if module == known::USER {
            return self.world.operators.clone();
        }
        let modules = &self.world.database.modules;
        let lineage = modules.lineage(module);
        let sees_user = lineage.contains(&known::USER);
        let mut operators =
            if sees_user { &self.world.operators } else { &self.world.library_operators }.clone();
        let declared = lineage.iter().rev().filter_map(|&it| modules.get(it));
        declared.for_each(|it| operators.overlay(it.operators()));
        operators
    }

    pub(crate) fn define_operator(&mut self, module: Atom, operator: Operator) {
        if module == known::USER {
            return self.world.operators.define(operator);
        }
        self.store.atoms.pin(operator.name);
        self.world.database.modules.define_operator(self.store.atoms.pin(module), operator);
    }

    pub(crate) fn syntax_of(&self, module: Atom) -> Syntax {
        let options =
            ReadOptions { syntax: self.syntax_flags(module), ..ReadOptions::new(&self.flags) };
        Syntax { operators: self.operators_of(module), options }
    }

    pub(crate) fn syntax_flags(&self, module: Atom) -> SyntaxFlags {
        self.inherited(module, |it| it.syntax, self.flags.syntax).unwrap_or(SyntaxFlags::new(false))
    }

    pub(crate) fn syntax_flags_mut(&mut self, module: Atom) -> &mut SyntaxFlags {
        if module == known::USER {
            return &mut self.store.flags.syntax;
        }
        let inherited = self.syntax_flags(module);
        self.module_mut(module).syntax.get_or_insert(inherited)
    }

    pub(crate) fn unknown_flag(&self, module: Atom) -> Unknown {
        self.inherited(module, |it| it.unknown, self.flags.unknown).unwrap_or(Unknown::Error)
    }

    pub(crate) fn unknown_flag_mut(&mut self, module: Atom) -> &mut Unknown {
        if module == known::USER {
            return &mut self.store.flags.unknown;
        }
        let inherited = self.unknown_flag(module);
        self.module_mut(module).unknown.get_or_insert(inherited)
    }

    /// Declares the module if need be.
    pub(crate) fn module_mut(&mut self, name: Atom) -> &mut Module {
        self.world.database.modules.get_mut(self.store.atoms.pin(name))
    }

    /// The setting of the nearest module that has one.
    fn inherited<T: Copy>(
        &self,
        module: Atom,
        own: fn(&Module) -> Option<T>,
        of_user: T,
    ) -> Option<T> {
        let modules = &self.world.database.modules;
        let setting = |it| if it == known::USER { Some(of_user) } else { own(modules.get(it)?) };
        setting(module).or_else(|| modules.lineage(module).into_iter().find_map(setting))
    }
}
