//! Message queues.

use super::names::{Deadline, claim, deadline, find, keep, unify_names};
use crate::machine::{Awaited, Builtin, Company, Flow, Machine, Offer, Queue};
use crate::term::{Atom, Cell, Result, Store, Stored, Terms, known};

#[rustfmt::skip]
pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::det("$queue_create", &["?Name"], "", |m, a| {
        let name = claim(m, "message_queue", a[0], |it, name| exists(it, name) || it.thread_names.contains_key(&name))?;
        m.company().queues.insert(name, Queue::default());
        Ok(m.unify(a[0], name.cell()))
    }),
    Builtin::det("$queue_destroy", &["+Queue"], "", |m, a| {
        let name = queue(m, a[0])?;
        if m.company().thread_names.contains_key(&name) {
            return Err(m.permission_error("destroy", "thread-queue", a[0]));
        }
        m.company().remove_queue(name);
        Ok(true)
    }),
    Builtin::det("$queue_limit", &["+Queue", "+Size"], "0 is no limit.", |m, a| {
        let (name, size) = (queue(m, a[0])?, m.expect_natural(a[1])?);
        entry(m, name).max_size = (size > 0).then_some(size);
        m.company().notify(Awaited::Room(name));
        Ok(true)
    }),
    Builtin::det("$queues", &["-Queues"], "", |m, a| {
        let company = m.company();
        let names = company.queues.keys().copied().filter(|it| !company.thread_names.contains_key(it)).collect();
        unify_names(m, a[0], names)
    }),
    Builtin::det("$queue_state", &["+Queue", "-State"], "State is queue(Size, Limit, Waiting).", |m, a| {
        let name = queue(m, a[0])?;
        let waiting = m.company().waiting_for(Awaited::Message(name));
        let queue = entry(m, name);
        let counts = [queue.messages.len(), queue.max_size.unwrap_or(0), waiting].map(Cell::count);
        let state = m.compound("queue", &counts);
        Ok(m.unify(a[1], state))
    }),
    Builtin::control("$send", &["+Queue", "+Term", "+Deadline"], "", send),
    Builtin::control("$receive", &["+Queue", "?Term", "+Deadline", "+Takes", "+Seen"],
        "Finds the first message that is newer than number Seen and unifies with Term.", receive),
    Builtin::det("$take_message", &["+Queue", "+Number", "+Takes"], "Fails if another thread has taken it.", |m, a| {
        let (name, serial) = (queue(m, a[0])?, m.expect_natural(a[1])?);
        let found = entry(m, name).messages.binary_search_by_key(&serial, |it| it.0);
        found.iter().filter(|_| a[2] == known::TRUE.cell()).for_each(|&at| remove(m, name, at));
        Ok(found.is_ok())
    }),
];

fn exists(company: &Company, name: Atom) -> bool {
    company.queues.contains_key(&name)
}

fn queue(m: &mut Machine, term: Cell) -> Result<Atom> {
    find(m, "message_queue", term, exists)
}

fn entry(m: &mut Machine, name: Atom) -> &mut Queue {
    m.company().queues.get_mut(&name).expect("the caller has found the queue")
}

fn send(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let name = queue(m, a[0])?;
    let queue = entry(m, name);
    if queue.max_size.is_some_and(|it| queue.messages.len() >= it) {
        let Deadline::Ahead(until) = deadline(m, a[2])? else { return Ok(Flow::Fail) };
        let again = m.compound("$send", a);
        return m.wait(Awaited::Room(name), until, again);
    }
    let message = keep(m, a[1])?;
    m.company().serial += 1;
    let serial = m.company().serial;
    entry(m, name).messages.push_back((serial, message));
    m.company().offer(Offer::Message { queue: name, serial });
    Ok(Flow::True)
}

fn remove(m: &mut Machine, name: Atom, at: usize) {
    let messages = &mut entry(m, name).messages;
    let Some((_, message)) = messages.remove(at) else { return };
    if messages.capacity() > 64 + 4 * messages.len() {
        messages.shrink_to(2 * messages.len());
    }
    m.company().notify(Awaited::Room(name));
    m.company().release(&message);
}

/// A quick look at the name and the atomic arguments, so that most messages need no copy.
fn may_match(store: &Store, pattern: Cell, message: &Stored) -> bool {
    let agree = |mine: Cell, theirs: Cell| {
        let (mine, theirs) = (store.resolve(mine), message.resolve(theirs));
        mine.is_var()
            || theirs.is_var()
            || mine == theirs
            || mine.is_pointer() && mine.tag() == theirs.tag()
    };
    let root = message.resolve(message.root());
    agree(pattern, root)
        && (!pattern.is_compound()
            || root.is_var()
            || store.functor(pattern) == message.functor(root)
                && store.args(pattern).iter().zip(message.args(root)).all(|(&a, &b)| agree(a, b)))
}

fn receive(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let (name, pattern, takes) = (queue(m, a[0])?, a[1], a[3] == known::TRUE.cell());
    let seen = m.expect_natural(a[4])?;
    let again = |m: &mut Machine, seen| {
        m.compound("$receive", &[a[0], a[1], a[2], a[3], Cell::count(seen)])
    };
    let first = entry(m, name).messages.partition_point(|it| it.0 <= seen);
    for at in first..entry(m, name).messages.len() {
        m.pace(4, 0)?;
        let Machine { store, world, .. } = m;
        let Some(company) = &world.company else { break };
        let (serial, stored) = &company.queues[&name].messages[at];
        if !may_match(store, pattern, stored) {
            continue;
        }
        let (serial, message, woken) = (*serial, store.load(stored), store.heap().woken.len());
        let mark = store.mark();
        if !store.unify(pattern, message) {
            store.undo(mark);
        } else if store.heap().woken.len() > woken {
            // Its constraints have their say before the message is taken.
            store.undo(mark);
            let test = [
                m.structure(known::EQUAL, &[pattern, message]),
                m.compound("$take_message", &[a[0], Cell::count(serial), a[3]]),
            ];
            let test = m.conjunction(&test);
            let branches =
                [m.structure(known::ARROW, &[test, known::TRUE.cell()]), again(m, serial)];
            return Ok(Flow::Call(m.structure(known::SEMICOLON, &branches)));
        } else {
            store.keep(mark);
            if takes {
                remove(m, name, at);
            }
            return Ok(Flow::True);
        }
    }
    let Deadline::Ahead(until) = deadline(m, a[2])? else { return Ok(Flow::Fail) };
    let newest = m.company().serial;
    let again = again(m, newest);
    m.wait(Awaited::Message(name), until, again)
}
