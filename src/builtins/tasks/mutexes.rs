//! Mutexes. The thread that holds one may lock it again.

use super::names::{claim, find, unify_names};
use crate::machine::{Awaited, Builtin, Company, Flow, Machine, Mutex, Offer};
use crate::term::{Atom, Cell, Result};

#[rustfmt::skip]
pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::det("$mutex_create", &["?Name"], "", |m, a| {
        let name = create(m, a[0])?;
        Ok(m.unify(a[0], name.cell()))
    }),
    Builtin::det("$mutex_destroy", &["+Mutex"], "", |m, a| {
        let name = mutex(m, a[0])?;
        m.company().mutexes.remove(&name);
        m.company().notify(Awaited::Mutex(name));
        Ok(true)
    }),
    Builtin::control("$mutex_await", &["+Mutex"], "Waits until it could be locked.", |m, a| {
        let name = found_or_made(m, a[0])?;
        if is_free(m, name) { Ok(Flow::True) } else { wait(m, name, "$mutex_await") }
    }),
    Builtin::control("$mutex_lock", &["+Mutex"], "", |m, a| {
        let name = found_or_made(m, a[0])?;
        if try_lock(m, name) { Ok(Flow::True) } else { wait(m, name, "$mutex_lock") }
    }),
    Builtin::det("$mutex_trylock", &["+Mutex"], "", |m, a| found_or_made(m, a[0]).map(|it| try_lock(m, it))),
    Builtin::det("$mutex_unlock", &["+Mutex"], "", unlock),
    Builtin::det("$mutexes", &["-Mutexes"], "", |m, a| {
        let mut all: Vec<(Atom, usize)> = m.company().mutexes.iter().map(|(&name, it)| (name, it.serial)).collect();
        all.sort_by_key(|it| it.1);
        unify_names(m, a[0], all.into_iter().map(|it| it.0).collect())
    }),
    Builtin::det("$mutex_status", &["+Mutex", "-Status"], "", |m, a| {
        let name = mutex(m, a[0])?;
        let Mutex { owner, locks, .. } = m.company().mutexes[&name];
        let status = if locks == 0 { m.atom("unlocked") } else {
            let owner = m.company().thread(owner).name;
            m.compound("locked", &[owner.cell(), Cell::count(locks)])
        };
        Ok(m.unify(a[1], status))
    }),
];

fn exists(company: &Company, name: Atom) -> bool {
    company.mutexes.contains_key(&name)
}

fn mutex(m: &mut Machine, term: Cell) -> Result<Atom> {
    find(m, "mutex", term, exists)
}

fn create(m: &mut Machine, alias: Cell) -> Result<Atom> {
    let name = claim(m, "mutex", alias, exists)?;
    let company = m.company();
    company.serial += 1;
    company
        .mutexes
        .insert(name, Mutex { serial: company.serial, owner: company.running, locks: 0 });
    Ok(name)
}

fn found_or_made(m: &mut Machine, term: Cell) -> Result<Atom> {
    match term.as_atom() {
        Some(name) if !exists(m.company(), name) && m.atoms.handle(name).is_none() => {
            create(m, term)
        }
        _ => mutex(m, term),
    }
}

fn is_free(m: &mut Machine, name: Atom) -> bool {
    let company = m.company();
    company.mutexes.get(&name).is_some_and(|it| it.locks == 0 || it.owner == company.running)
}

fn try_lock(m: &mut Machine, name: Atom) -> bool {
    is_free(m, name) && {
        let company = m.company();
        let owner = company.running;
        company.mutexes.entry(name).and_modify(|it| (it.owner, it.locks) = (owner, it.locks + 1));
        true
    }
}

fn wait(m: &mut Machine, name: Atom, builtin: &str) -> Result<Flow> {
    let again = m.compound(builtin, &[name.cell()]);
    m.wait(Awaited::Mutex(name), None, again)
}

fn unlock(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let name = mutex(m, a[0])?;
    let company = m.company();
    let Some(held) =
        company.mutexes.get_mut(&name).filter(|it| it.locks > 0 && it.owner == company.running)
    else {
        let error = m.permission_error("unlock", "mutex", a[0]);
        return Err(m.explained(error, "this thread has not locked it"));
    };
    held.locks -= 1;
    if held.locks == 0 && company.waiting_for(Awaited::Mutex(name)) > 0 {
        company.offer(Offer::Mutex(name));
        // Otherwise a thread that locks it in a loop could keep it for ever.
        m.end_turn();
    }
    Ok(true)
}
