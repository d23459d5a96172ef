//! Finding threads, engines, queues and mutexes, and keeping terms for them.

use std::time::Duration;

use crate::machine::{Company, Machine};
use crate::os::clock::{self, Instant};
use crate::term::{Atom, Cell, Result, Stored, Throw, clamped};

/// The name of something that exists. A thread, and its queue, may be given by number.
pub(super) fn find(
    m: &mut Machine,
    kind: &str,
    term: Cell,
    exists: fn(&Company, Atom) -> bool,
) -> Result<Atom> {
    let name = match term.as_small().filter(|_| matches!(kind, "thread" | "message_queue")) {
        Some(id) => m.company().threads.get(&clamped(id)).map(|it| it.name),
        None => Some(term.as_atom().ok_or_else(|| m.expected(kind, term))?),
    };
    name.filter(|&it| exists(m.company(), it)).ok_or_else(|| m.existence_error(kind, term))
}

/// A name that is not in use: the alias, or a new handle if that is unbound.
pub(super) fn claim(
    m: &mut Machine,
    kind: &str,
    alias: Cell,
    exists: fn(&Company, Atom) -> bool,
) -> Result<Atom> {
    let name = m.name_for(kind, alias)?;
    if exists(m.company(), name) { Err(taken(m, kind, alias)) } else { Ok(name) }
}

fn taken(m: &mut Machine, kind: &str, alias: Cell) -> Throw {
    let error = m.permission_error("create", kind, alias);
    m.explained(error, "the alias is in use")
}

/// Unifies `list` with the names.
pub(super) fn unify_names(m: &mut Machine, list: Cell, names: Vec<Atom>) -> Result<bool> {
    m.ensure_cells(2 * names.len())?;
    let names = m.list_with_tail(names.into_iter().map(Atom::cell), Cell::NIL);
    Ok(m.unify(list, names))
}

/// A copy that counts against the memory limit until it is released.
pub(super) fn keep(m: &mut Machine, term: Cell) -> Result<Stored> {
    m.ensure_not_full()?;
    m.ensure_room_to_copy(term)?;
    let stored = m.save(term);
    m.ensure_room(stored.bytes())?;
    Ok(m.company().admit(stored))
}

pub(super) fn take_back(m: &mut Machine, stored: &Stored) -> Cell {
    m.company().release(stored);
    m.load(stored)
}

pub(super) enum Deadline {
    Past,
    /// `None` if it never comes.
    Ahead(Option<Instant>),
}

/// A time stamp, or `none`.
pub(super) fn deadline(m: &mut Machine, stamp: Cell) -> Result<Deadline> {
    if stamp.is_atom() {
        return Ok(Deadline::Ahead(None));
    }
    let left = m.expect_seconds(stamp)? - clock::now().as_duration().as_secs_f64();
    Ok(if left > 0.0 { Deadline::Ahead(Some(after(left))) } else { Deadline::Past })
}

/// No later than a moment that every clock can name. Whoever waits until then looks again.
pub(super) fn after(seconds: f64) -> Instant {
    Instant::now() + Duration::try_from_secs_f64(seconds.min(3600.0)).unwrap_or_default()
}
