//! The tables that steer the reader: operators and character conversions.

use std::collections::BTreeSet;

use crate::builtins::args::{expect_priority, expect_type, operator_definitions};
use crate::machine::{Builtin, Flow, Machine, State};
use crate::syntax::CharConversions;
use crate::term::{AtomMarks, Cell, Result, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "op",
        &["+Priority", "+Type", "+Names"],
        "Makes an atom, or each of a list of atoms, an operator of Type xfx, xfy, yfx, fy, fx, xf or yf. Priority is at most 1200, and 0 removes the operator. It belongs to the module that is being loaded, or else to user; Module:Names names another.",
        op,
    ).iso(),
    Builtin::control(
        "current_op",
        &["?Priority", "?Type", "?Name"],
        "Name is an operator of this Priority and Type.",
        current_op,
    ).iso(),
    Builtin::det(
        "char_conversion",
        &["+From", "+To"],
        "While the flag char_conversion is on, the character From is read as To outside quotes.",
        char_conversion,
    ).iso(),
    Builtin::control(
        "current_char_conversion",
        &["?From", "?To"],
        "The character From converts to To. An unbound From ranges over Latin-1 and the converted characters.",
        current_char_conversion,
    ).iso(),
];

impl State for CharConversions {
    fn fork(&self) -> Box<dyn State> {
        Box::new(self.clone())
    }

    fn bytes(&self) -> usize {
        0
    }

    fn mark_atoms(&self, _: &mut AtomMarks) {}
}

/// ISO 8.14.3. Nothing is defined unless all can be.
fn op(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    for (operator, module) in operator_definitions(m, [a[0], a[1], a[2]], *m.world.source_module)? {
        if operator.priority > 0 || module != known::USER {
            m.ensure_not_full()?;
        }
        m.define_operator(module, operator);
    }
    Ok(true)
}

/// ISO 8.14.4, which has domain errors even for terms of the wrong type.
fn current_op(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    if m.flags.iso && !a[0].is_var() && !a[0].is_integer() {
        return Err(m.domain_error("operator_priority", a[0]));
    }
    if m.flags.iso && !a[1].is_var() && !a[1].is_atom() {
        return Err(m.domain_error("operator_specifier", a[1]));
    }
    let priority = (!a[0].is_var()).then(|| expect_priority(m, a[0])).transpose()?;
    let kind = (!a[1].is_var()).then(|| expect_type(m, a[1])).transpose()?;
    let (name, module) = m.strip_module(a[2], *m.world.source_module);
    let operators = m.operators_of(module);
    let definitions: Vec<_> = match m.var_or(name, |store, name| store.expect_atom(name))? {
        Some(name) => operators.definitions(name).collect(),
        None => operators.iter().collect(),
    };
    let mut candidates = Vec::new();
    for (name, op) in definitions {
        if priority.is_none_or(|it| it == op.priority) && kind.is_none_or(|it| it == op.kind) {
            let fields = [Cell::count(op.priority.into()), m.atom(op.kind.name()), name.cell()];
            candidates.push(m.compound("op", &fields));
        }
    }
    let pattern = m.compound("op", &[a[0], a[1], name]);
    Ok(Flow::any_of(m, pattern, &candidates))
}

/// ISO 8.14.5.
fn char_conversion(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.expect_nonvar(a[0])?;
    m.expect_nonvar(a[1])?;
    let mut character = |term| match m.atom_char(term) {
        Some(character) => Ok(character),
        None if m.flags.iso => Err(m.representation_error("character")),
        None => Err(m.type_error("character", term)),
    };
    let (from, to) = (character(a[0])?, character(a[1])?);
    m.state::<CharConversions>().set(from, to);
    Ok(true)
}

/// ISO 8.14.6.
fn current_char_conversion(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    if let Some(&culprit) = a.iter().find(|&&it| !it.is_var() && m.atom_char(it).is_none()) {
        return Err(m.type_error("character", culprit));
    }
    let (from, to) = (m.atom_char(a[0]), m.atom_char(a[1]));
    let (conversions, store) = m.state_and_store::<CharConversions>();
    let sources: BTreeSet<char> = match from {
        Some(from) => [from].into(),
        None => ('\0'..='\u{ff}').chain(conversions.converted()).chain(to).collect(),
    };
    let mut candidates = Vec::new();
    for source in sources {
        let target = conversions.convert(source);
        if to.is_none_or(|to| to == target) {
            let (source, target) = (store.char_atom(source), store.char_atom(target));
            candidates.push(store.pair(source, target));
        }
    }
    let pattern = m.pair(a[0], a[1]);
    Ok(Flow::any_of(m, pattern, &candidates))
}
