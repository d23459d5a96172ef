//! Other processes, environment variables and waiting.

use std::time::Duration;

use crate::builtins::args::unify_atom;
use crate::machine::{Awaited, Builtin, Flow, Machine};
use crate::os::children::Connection::Inherit;
use crate::os::children::Piped;
use crate::os::clock::Instant;
use crate::os::{Access, clock};
use crate::term::{Cell, Result, Wait, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "shell",
        &["+Command"],
        "Runs Command in a shell; true if its status is 0.",
        shell,
    )
    .needs(Access::Process),
    Builtin::det("shell", &["+Command", "-Status"], "Runs Command in a shell.", shell)
        .needs(Access::Process),
    Builtin::det("getenv", &["+Name", "-Value"], "Reads an environment variable.", |m, a| {
        let name = m.text(a[0])?;
        Ok(m.world.os.environment.get(&name).is_some_and(|value| unify_atom(m, a[1], &value)))
    })
    .needs(Access::Environment),
    Builtin::det(
        "setenv",
        &["+Name", "+Value"],
        "Sets an environment variable for this engine and the commands that it runs.",
        |m, a| {
            let value = m.text(a[1])?.to_string();
            change_variable(m, a[0], Some(value))
        },
    )
    .needs(Access::Environment),
    Builtin::det(
        "unsetenv",
        &["+Name"],
        "Removes an environment variable, as setenv/2 sets one.",
        |m, a| change_variable(m, a[0], None),
    )
    .needs(Access::Environment),
    Builtin::control("sleep", &["+Seconds"], "Waits for a number of seconds.", sleep),
    Builtin::control("$sleep_until", &["+Uptime"], "", |m, a| {
        let end = m.expect_seconds(a[0])?;
        sleep_until(m, end)
    }),
];

/// How long a wait may go without a look at the interrupt flag and the time limits.
const NAP: Duration = Duration::from_millis(10);
/// In seconds: a moment that every clock can name.
const LONGEST_PAUSE: f64 = 3600.0;

fn change_variable(m: &mut Machine, variable: Cell, value: Option<String>) -> Result<bool> {
    let name = m.variable_name(variable)?;
    m.ensure_room(name.len() + value.as_ref().map_or(0, String::len))?;
    m.world.os.environment.set(&name, value);
    Ok(true)
}

fn shell(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let child = m.start_shell(a[0], [Inherit, Inherit, Inherit])?;
    m.finish_child(Piped { child, must_succeed: None }, a.get(1).copied().unwrap_or(Cell::small(0)))
}

fn sleep(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let end = uptime(m) + m.expect_seconds(a[0])?.max(0.0);
    if end <= uptime(m) && m.has_other_threads() {
        return Ok(m.give_way());
    }
    sleep_until(m, end)
}

fn uptime(m: &Machine) -> f64 {
    m.world.os.clocks.origin.elapsed().as_secs_f64()
}

fn sleep_until(m: &mut Machine, end: f64) -> Result<Flow> {
    m.prepare_to_wait()?;
    loop {
        m.check_limits()?;
        if m.is_event_due() {
            let end = m.float(end);
            let goals = [m.event_goal(), m.compound("$sleep_until", &[end])];
            return Ok(Flow::Call(m.structure(known::COMMA, &goals)));
        }
        let left = end - uptime(m);
        if left <= 0.0 {
            return Ok(Flow::True);
        }
        if m.has_other_threads() {
            let (until, end) =
                (Instant::now() + Duration::from_secs_f64(left.min(LONGEST_PAUSE)), m.float(end));
            let again = m.compound("$sleep_until", &[end]);
            return m.wait(Awaited::Time, Some(until), again);
        }
        let most = if m.has_timers() { NAP.as_secs_f64() } else { LONGEST_PAUSE };
        if m.give_up_slice(Wait::Sleep(Instant::now() + Duration::from_secs_f64(left.min(most)))) {
            let end = m.float(end);
            return Ok(Flow::Call(m.compound("$sleep_until", &[end])));
        }
        let timer =
            m.budget.events.next_timer.and_then(|it| it.checked_duration_since(Instant::now()));
        let nap = timer.map_or(NAP, |it| it.min(NAP));
        clock::sleep(Duration::from_secs_f64(left.min(nap.as_secs_f64())));
    }
}
