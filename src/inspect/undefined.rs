//! Finds the calls of predicates that nothing defines.

use super::calls::calls_of;
use crate::compile::{Clause, PredId};
use crate::machine::{Builtin, Machine};
use crate::report::{Severity, report_here, shortened, show_predicate, suggest};
use crate::term::{Atom, Functor, Result, Terms};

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
        for clause in rules.cloned().collect::<Vec<Clause>>() {
            m.check_limits()?;
            for callee in undefined_calls(m, &clause, module)? {
                let mut place = format!("\ncalled by {}", show_predicate(m, module, functor));
                if let Some(origin) = clause.origin() {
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
    let (term, mut found) = (clause.load(m), Vec::new());
    for call in calls_of(m, m.arg(term, 1), module)? {
        if m.lookup(call.module, call.functor)?.is_none() {
            found.push((call.module, call.functor));
        }
    }
    Ok(found)
}
