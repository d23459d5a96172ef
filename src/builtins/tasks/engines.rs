//! The primitives under `prolog/system/engines.pl`.

use super::names::{claim, find, keep, take_back, unify_names};
use crate::machine::{Builtin, Company, Machine};
use crate::term::{Atom, Cell, Result};

#[rustfmt::skip]
pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::control("$engine_create", &["?Template", "+Goal", "?Name"], "", |m, a| {
        let name = claim(m, "engine", a[2], exists)?;
        m.create_engine(name, a[0], a[1])?;
        Ok(m.unify(a[2], name.cell()).into())
    }),
    Builtin::control("$engine_next", &["+Engine", "-Answer"], "", |m, a| {
        let name = engine(m, a[0])?;
        m.resume_engine(name, a)
    }),
    Builtin::control("$engine_destroy", &["+Engine"], "", |m, a| {
        let name = engine(m, a[0])?;
        m.destroy_engine(name)
    }),
    Builtin::control("$engine_yield", &["+Term"], "", |m, a| m.suspend_engine(Some(a[0]))),
    Builtin::control("$engine_suspend", &[], "Lets the client see to what is due.", |m, _| m.suspend_engine(None)),
    Builtin::det("$engine_post", &["+Engine", "+Term"], "", post),
    Builtin::det("$engine_fetch", &["-Term"], "", fetch),
    Builtin::det("$engine_self", &["-Engine"], "", |m, a| Ok(m.running_engine().is_some_and(|it| m.unify(a[0], it.cell())))),
    Builtin::det("$is_engine", &["@Term"], "", |m, a| Ok(a[0].as_atom().is_some_and(|it| exists(m.company(), it)))),
    Builtin::det("$engines", &["-Engines"], "", |m, a| {
        let names = m.company().engines.keys().copied().collect();
        unify_names(m, a[0], names)
    }),
];

fn exists(company: &Company, name: Atom) -> bool {
    company.engines.contains_key(&name)
}

fn engine(m: &mut Machine, term: Cell) -> Result<Atom> {
    find(m, "engine", term, exists)
}

fn post(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let name = engine(m, a[0])?;
    if m.company().engines[&name].posted.is_some() {
        let error = m.permission_error("post_to", "engine", a[0]);
        return Err(m.explained(error, "it has not fetched the last term"));
    }
    let term = keep(m, a[1])?;
    m.company().engines.entry(name).and_modify(|it| it.posted = Some(term));
    Ok(true)
}

fn fetch(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let name = m.running_engine().unwrap_or_else(|| m.company().this_thread().name);
    let Some(posted) = m.company().engines.get_mut(&name).and_then(|it| it.posted.take()) else {
        let details = [m.atom("term"), m.atom("delivery"), name.cell()];
        let error = crate::term::Throw::Error(m.compound("existence_error", &details));
        return Err(m.explained(error, "nothing has been posted with engine_post/2"));
    };
    let term = take_back(m, &posted);
    Ok(m.unify(a[0], term))
}
