//! The option lists of `read_term/2,3`, `write_term/2,3` and their kin.
//!
//! The standard rejects an unknown option. The default dialect ignores it, and also takes
//! `Name=Value`, and `Name` for `Name(true)`.

use std::sync::Arc;

use crate::machine::Machine;
use crate::term::{Atom, Cell, Result, Terms, Throw, known};

pub(crate) struct TermOption {
    pub(crate) name: Arc<str>,
    pub(crate) value: Cell,
    whole: Cell,
    /// `read_option` or `write_option`.
    domain: &'static str,
}

pub(crate) fn term_options(
    m: &mut Machine,
    list: Cell,
    domain: &'static str,
) -> Result<Vec<TermOption>> {
    let items = m.expect_options(list)?;
    items.iter().try_for_each(|&item| m.expect_nonvar(item).map(drop))?;
    let mut options = Vec::with_capacity(items.len());
    for whole in items {
        let (name, value) = match (m.functor(whole), m.unpack(whole, known::EQUAL)) {
            (Some(functor), _) if functor.arity() == 1 => (functor.name(), m.arg(whole, 0)),
            _ if m.flags.iso => return Err(m.domain_error(domain, whole)),
            (_, Some([name, value])) => (m.expect_atom(name)?, value),
            (Some(functor), _) if functor.arity() == 0 => (functor.name(), known::TRUE.cell()),
            _ => return Err(m.domain_error(domain, whole)),
        };
        options.push(TermOption { name: m.atoms.shared_name(name), value, whole, domain });
    }
    Ok(options)
}

/// The last `module(M)`, which the other options overrule wherever it stands.
pub(crate) fn module_option(m: &mut Machine, options: &[TermOption]) -> Result<Option<Atom>> {
    let option = options.iter().rfind(|it| &*it.name == "module" && !m.flags.iso);
    option.map(|it| m.expect_atom(it.value)).transpose()
}

impl TermOption {
    pub(crate) fn rejected(&self, m: &mut Machine) -> Throw {
        m.domain_error(self.domain, self.whole)
    }

    pub(crate) fn unknown(&self, m: &mut Machine) -> Result<()> {
        if m.flags.iso { Err(self.rejected(m)) } else { Ok(()) }
    }

    /// For what SWI-Prolog can do and caprolog cannot.
    pub(crate) fn unsupported(&self, m: &mut Machine) -> Throw {
        let error = self.rejected(m);
        m.explained(error, "caprolog does not support this option")
    }

    /// Whether the value is this atom.
    pub(crate) fn is(&self, m: &Machine, word: &str) -> bool {
        self.value.as_atom().is_some_and(|atom| m.name(atom) == word)
    }

    /// Whether the flag `rational_syntax` would be `natural`.
    pub(crate) fn is_natural(&self, m: &mut Machine) -> Result<bool> {
        self.choice(m, &[("compatibility", false), ("natural", true)])
    }

    pub(crate) fn boolean(&self, m: &mut Machine) -> Result<bool> {
        if m.flags.iso {
            self.choice(m, &[("true", true), ("false", false)])
        } else {
            m.expect_bool(self.value)
        }
    }

    /// What the option's atom stands for.
    pub(crate) fn choice<T: Copy>(&self, m: &mut Machine, choices: &[(&str, T)]) -> Result<T> {
        let given = m.expect_nonvar(self.value)?.as_atom().map(|atom| m.name(atom));
        match choices.iter().find(|(name, _)| Some(*name) == given) {
            Some(&(_, meaning)) => Ok(meaning),
            None if m.flags.iso => Err(self.rejected(m)),
            None => Err(m.domain_error(&self.name, self.value)),
        }
    }
}
