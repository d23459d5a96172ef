//! The goals that a clause calls, those in meta-arguments included.

use hashbrown::HashSet;

use crate::load::expand::meta::meta_arguments;
use crate::machine::{Builtin, Machine};
use crate::term::{Atom, Cell, Functor, ListEnd, Result, Terms, known};

pub(super) const BUILTINS: &[Builtin] = &[
    // Each of Calls is call(Module:Goal, Negated). A closure has variables for its last arguments.
    Builtin::det("$calls_of", &[":Body", "-Calls"], "", |m, a| {
        let mut found = Vec::new();
        for Call { goal, module, functor, is_negated } in calls_of(m, a[0], m.module())? {
            let mut args = m.args(goal).to_vec();
            args.resize_with(functor.arity(), || m.new_var());
            let goal = m.callable(functor.name(), &args);
            let negated = if is_negated { known::TRUE } else { known::FALSE };
            let parts = [m.qualified(Some(module), goal), negated.cell()];
            found.push(m.structure(known::CALL, &parts));
        }
        let found = m.list(&found);
        Ok(m.unify(a[1], found))
    }),
];

pub(super) struct Call {
    pub(super) goal: Cell,
    pub(super) module: Atom,
    /// With the arguments that a closure will be given.
    pub(super) functor: Functor,
    pub(super) is_negated: bool,
}

pub(super) fn calls_of(m: &mut Machine, body: Cell, module: Atom) -> Result<Vec<Call>> {
    // Each goal comes with its module and the number of arguments that it will be given.
    let mut pending = vec![(body, module, 0, false)];
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    while let Some((goal, module, extra, is_negated)) = pending.pop() {
        m.pace_walk(found.len())?;
        let goal = m.resolve(goal);
        let Some(written) = m.functor(goal).filter(|_| seen.insert((goal, module, extra))) else {
            continue;
        };
        if let Some([qualifier, inner]) = m.unpack(goal, known::COLON) {
            pending.extend(qualifier.as_atom().map(|module| (inner, module, extra, is_negated)));
            continue;
        }
        if let Some([_, inner]) = m.unpack(goal, known::CARET) {
            pending.push((inner, module, extra, is_negated));
            continue;
        }
        if let Some(parts) = m.unpack::<2>(goal, known::RULE_ARROW) {
            pending.extend(parts.into_iter().rev().map(|part| (part, module, 0, is_negated)));
            continue;
        }
        let functor = Functor::new(written.name(), written.arity() + extra);
        found.push(Call { goal, module, functor, is_negated });
        if m.lookup(module, functor)?.is_none() {
            continue;
        }
        let specs = meta_arguments(m, module, functor)?.unwrap_or_default();
        if m.name(functor.name()) == ">>" && !specs.is_empty() {
            let body = lambda_body(m, goal, functor);
            pending.extend(body.map(|(body, extra)| (body, module, extra, is_negated)));
            continue;
        }
        let is_negated = is_negated || matches!(m.name(functor.name()), "\\+" | "not");
        for (spec, &argument) in specs.iter().zip(m.args(goal)).rev() {
            let its_functor = m.functor(m.resolve(argument));
            let is_nonterminal =
                its_functor.is_some_and(|it| m.name(it.name()).starts_with(char::is_alphabetic));
            let extra = match spec.as_atom().map(|it| m.name(it)) {
                Some("^") => Some(0),
                Some("//") if is_nonterminal => Some(2),
                _ => spec.as_count(),
            };
            pending.extend(extra.map(|extra| (argument, module, extra, is_negated)));
        }
    }
    Ok(found)
}

/// The body of a lambda, and how many arguments its parameters leave for that.
fn lambda_body(m: &Machine, lambda: Cell, called: Functor) -> Option<(Cell, usize)> {
    let [parameters, body, ..] = *m.args(lambda) else { return None };
    let parameters = m.resolve(parameters);
    let list = m.unpack(parameters, known::SLASH).map_or(parameters, |[_, list]| list);
    let (count, end) = m.skip_list(list);
    (end == ListEnd::Nil).then(|| (body, called.arity().saturating_sub(2 + count)))
}
