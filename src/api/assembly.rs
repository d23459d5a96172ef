//! Puts a machine together from the layers below.

use crate::machine::{Builtin, Machine};
use crate::term::Functor;
use crate::{builtins, inspect, load, report};

/// A machine with every built-in, ready to load the libraries on first use.
pub(crate) fn machine(iso: bool) -> Machine {
    let upper: [&[&[Builtin]]; 3] = [&[report::BUILTINS], load::TABLES, inspect::TABLES];
    let mut m = Machine::new(iso, &[builtins::TOPICS, &upper].concat().concat(), load::autoload);
    for &(module, name, arity) in load::HOOKS {
        let (module, name) = (*m.atoms.permanent(module), *m.atoms.permanent(name));
        if let Ok(hook) = m.change().claim(module, Functor::new(name, arity)) {
            m.world.database.set_dynamic(hook);
            m.world.database[hook].multifile = true;
        }
    }
    #[cfg(feature = "native")]
    crate::native::install(&mut m);
    load::boot(&mut m);
    m
}

/// Adds the built-ins that libraries bring, for the tests that try every one.
#[cfg(test)]
pub(super) fn every_builtin(m: &mut Machine) -> Vec<&'static Builtin> {
    builtins::LIBRARY_TABLES.iter().for_each(|(_, table)| m.add_builtins(table));
    m.world.builtins.to_vec()
}
