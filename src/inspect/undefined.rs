//! Finds the calls of predicates that nothing defines.

use std::sync::Arc;

use hashbrown::HashSet;

use crate::compile::{Clause, PredId};
use crate::load::expand::meta::meta_arguments;
use crate::machine::{Builtin, Machine};
use crate::report::{Severity, report_here, shortened, show_predicate, suggest};
use crate::term::{Atom, Functor, Result, Terms, known};

const MOST_PLACES: usize = 5;

pub(super) const BUILTINS: &[Builtin] = &[Builtin::det(
    "list_undefined",
    &[],
    "Warns of each predicate that the program calls but does not define, and of where it is called.",
    list_undefined,
)];

fn list_undefined(m: &mut Machine, _: &[crate::term::Cell]) -> Result<bool> {
    let is_own = |&id: &PredId| {
        let module = m.world.database[id].module;
        !m.world.database.is_library(module)
    };
    let mut missing: Vec<((Atom, Functor), Vec<String>)> = Vec::new();
    for id in m.world.database.ids().filter(is_own).collect::<Vec<_>>() {
        let (module, functor) = (m.world.database[id].module, m.world.database[id].functor);
        let rules = m.world.database[id].clauses().filter(|it| !it.is_fact());
        for clause in rules.cloned().collect::<Vec<Arc<Clause>>>() {
            m.check_limits()?;
            for callee in undefined_calls(m, &clause, module)? {
                let mut place = format!("\ncalled by {}", show_predicate(m, module, functor));
                if let Some(origin) = &clause.origin {
                    place += &format!(" at {}:{}", shortened(m.name(*origin.file)), origin.line);
                }
                match missing.iter_mut().find(|it| it.0 == callee) {
                    Some((_, places)) if places.last() != Some(&place) => places.push(place),
                    Some(_) => {}
                    None => missing.push((callee, vec![place])),
                }
            }
        }
    }
    for ((module, functor), places) in missing {
        m.check_limits()?;
        let mut message = format!("{} is not defined", show_predicate(m, module, functor));
        message.extend(places.iter().take(MOST_PLACES).map(String::as_str));
        if places.len() > MOST_PLACES {
            message += &format!("\nand from {} more places", places.len() - MOST_PLACES);
        }
        message += &suggest::hints(m, module, functor);
        report_here(m, Severity::Warning, message)?;
    }
    Ok(true)
}

fn undefined_calls(m: &mut Machine, clause: &Clause, module: Atom) -> Result<Vec<(Atom, Functor)>> {
    let terms = &clause.term;
    // Each goal comes with its module and the number of arguments that it will be given.
    let mut pending: Vec<_> = clause.body().map(|body| (body, module, 0)).into_iter().collect();
    let (mut seen, mut found) = (HashSet::new(), Vec::new());
    while let Some((goal, module, extra)) = pending.pop() {
        let goal = terms.resolve(goal);
        let Some(written) = terms.functor(goal).filter(|_| seen.insert((goal, module, extra)))
        else {
            continue;
        };
        if let Some([qualifier, inner]) = terms.unpack(goal, known::COLON) {
            pending.extend(qualifier.as_atom().map(|module| (inner, module, extra)));
            continue;
        }
        if let Some([_, inner]) = terms.unpack(goal, known::CARET) {
            pending.push((inner, module, extra));
            continue;
        }
        if let Some(parts) = terms.unpack::<2>(goal, known::RULE_ARROW) {
            pending.extend(parts.into_iter().rev().map(|part| (part, module, 0)));
            continue;
        }
        let functor = Functor::new(written.name(), written.arity() + extra);
        if m.lookup(module, functor)?.is_none() {
            found.push((module, functor));
            continue;
        }
        let specs = meta_arguments(m, module, functor)?.unwrap_or_default();
        let is_lambda = m.name(functor.name()) == ">>";
        for (spec, &argument) in specs.iter().zip(terms.args(goal)).rev() {
            let its_functor = terms.functor(terms.resolve(argument));
            let is_nonterminal =
                its_functor.is_some_and(|it| m.name(it.name()).starts_with(char::is_alphabetic));
            let extra = match spec.as_atom().map(|it| m.name(it)) {
                Some("^") => Some(0),
                Some("//") if is_nonterminal => Some(2),
                // How many arguments the body of a lambda gets depends on its parameters.
                _ => spec.as_small().filter(|_| !is_lambda).map(|it| it as usize),
            };
            pending.extend(extra.map(|extra| (argument, module, extra)));
        }
    }
    Ok(found)
}
