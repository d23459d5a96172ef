//! The primitives under `prolog/system/threads.pl`.

use std::any::Any;
use std::sync::Arc;

use super::names::{Deadline, after, claim, deadline, find, keep, take_back, unify_names};
use crate::machine::{Awaited, Builtin, Flow, MAIN_THREAD, Machine, ThreadId};
use crate::os::children::Piped;
use crate::term::{Cell, Result, Stop, Throw, known};

#[rustfmt::skip]
pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::control("$thread_create", &["+Goal", "?Name", "+Detached", "+ExitHooks"], "", create),
    Builtin::control("$thread_join", &["+Thread", "-Status"], "", join),
    Builtin::det("$thread_detach", &["+Thread"], "", |m, a| {
        let id = thread(m, a[0])?;
        m.company().thread(id).is_detached = true;
        if m.company().thread(id).is_over() {
            m.company().forget_thread(id);
        }
        Ok(true)
    }),
    Builtin::det("$thread_self", &["-Thread"], "", |m, a| {
        let name = m.company().this_thread().name;
        Ok(m.unify(a[0], name.cell()))
    }),
    Builtin::det("$threads", &["-Threads"], "", |m, a| {
        let names = m.company().threads.values().map(|it| it.name).collect();
        unify_names(m, a[0], names)
    }),
    Builtin::det("$thread_state", &["+Thread", "-State"], "State is thread(Name, Number, Status, Detached, Inferences).", state),
    Builtin::det("$thread_signal", &["+Thread", "+Goal"], "", signal),
    Builtin::det("$thread_exit", &["+Status"], "", exit),
    Builtin::det("$thread_at_exit", &["+Goal"], "", |m, a| {
        let goal = keep(m, a[0])?;
        m.company().this_thread().exit_hooks.push_back(goal);
        Ok(true)
    }),
    Builtin::det("$next_exit_hook", &["-Goal"], "", |m, a| {
        let Some(hook) = m.company().this_thread().exit_hooks.pop_front() else { return Ok(false) };
        let goal = take_back(m, &hook);
        Ok(m.unify(a[0], goal))
    }),
    Builtin::control("$give_way", &["+Seconds"], "Lets the other threads run for up to Seconds, or once.", |m, a| {
        let seconds = m.expect_seconds(a[0])?;
        if seconds > 0.0 { m.wait(Awaited::Time, Some(after(seconds)), known::TRUE.cell()) } else { Ok(m.give_way()) }
    }),
    Builtin::det("$generation", &["-Generation"], "", |m, a| {
        let generation = Cell::small(m.world.database.generation);
        Ok(m.unify(a[0], generation))
    }),
    Builtin::control("$await_change", &["+Generation", "+Deadline"], "Waits until the database has changed since Generation.", |m, a| {
        let is_unchanged = a[0] == Cell::small(m.world.database.generation);
        match deadline(m, a[1])? {
            Deadline::Ahead(until) if is_unchanged => m.wait(Awaited::Change, until, known::TRUE.cell()),
            _ => Ok(Flow::True),
        }
    }),
    Builtin::det("$notify_change", &[], "", |m, _| {
        m.world.database.generation += 1;
        Ok(true)
    }),
    Builtin::det("$child_status", &["+Child", "?Status"], "Waits for a process while other threads run.", |m, a| {
        let piped = child(m, a[0])?;
        let Some(ending) = m.await_child(&piped.child, |m, _| m.naps_for_others() || m.is_event_due())? else {
            return Err(Throw::Event);
        };
        m.conclude_child(&piped, ending, a[1])
    }),
    Builtin::det("$end_child", &["+Child"], "", |m, a| child(m, a[0]).map(|it| it.child.end()).map(|()| true)),
];

fn child(m: &mut Machine, handle: Cell) -> Result<Arc<Piped>> {
    let value: Option<Arc<dyn Any + Send + Sync>> =
        handle.as_atom().and_then(|it| m.atoms.handle(it)).cloned();
    value.and_then(|it| it.downcast().ok()).ok_or_else(|| m.expected("process", handle))
}

fn thread(m: &mut Machine, term: Cell) -> Result<ThreadId> {
    let name = find(m, "thread", term, |company, name| company.thread_names.contains_key(&name))?;
    Ok(m.company().thread_names[&name])
}

fn create(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let (is_detached, hooks) = (m.expect_bool(a[2])?, m.expect_list(a[3])?);
    let name = claim(m, "thread", a[1], |it, name| {
        it.thread_names.contains_key(&name) || it.queues.contains_key(&name)
    })?;
    let id = m.create_thread(name, a[0])?;
    m.company().thread(id).is_detached = is_detached;
    for hook in hooks {
        let hook = keep(m, hook)?;
        m.company().thread(id).exit_hooks.push_back(hook);
    }
    Ok(m.unify(a[1], name.cell()).into())
}

fn join(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let id = thread(m, a[0])?;
    let is_self = id == m.company().running;
    let thread = m.company().thread(id);
    let name = thread.name;
    if is_self || thread.is_detached {
        let error = m.permission_error("join", "thread", a[0]);
        return Err(m.explained(
            error,
            if is_self { "a thread cannot join itself" } else { "it is detached" },
        ));
    } else if !thread.is_over() {
        let again = m.compound("$thread_join", a);
        return m.wait(Awaited::Thread(name), None, again);
    }
    let status = thread.status.take();
    m.company().forget_thread(id);
    let status = status.map_or(known::TRUE.cell(), |it| take_back(m, &it));
    Ok(m.unify(a[1], status).into())
}

fn state(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (id, own) = (thread(m, a[0])?, m.own_inferences());
    let is_self = id == m.company().running;
    let thread = m.company().thread(id);
    let (name, status, is_detached) = (thread.name, thread.status.clone(), thread.is_detached);
    let inferences = Cell::tally(if is_self { own } else { thread.inferences });
    let status = match status {
        Some(status) => m.load(&status),
        None => m.atom("running"),
    };
    let is_detached = if is_detached { known::TRUE } else { known::FALSE };
    let state = m.compound(
        "thread",
        &[name.cell(), Cell::count(id), status, is_detached.cell(), inferences],
    );
    Ok(m.unify(a[1], state))
}

fn signal(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = thread(m, a[0])?;
    if m.company().thread(id).status.is_some() {
        let error = m.existence_error("thread", a[0]);
        return Err(m.explained(error, "it has ended"));
    }
    let goal = keep(m, a[1])?;
    m.company().thread(id).signals.push_back(goal);
    m.company().rouse(id);
    m.note_role();
    Ok(true)
}

fn exit(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if m.company().running == MAIN_THREAD {
        let main = m.atom("main");
        return Err(m.permission_error("exit", "thread", main));
    } else if m.company().this_thread().status.is_none() {
        let status = keep(m, a[0])?;
        m.company().this_thread().status = Some(status);
    }
    Err(Throw::Stop(Stop::Abort))
}
