//! `alarm/4` and its kin, from SWI-Prolog's library(time).

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;
use std::time::Duration;

use crate::builtins::args::term_options;
use crate::machine::{Builtin, Flow, Machine, State};
use crate::os::clock::{self, Instant};
use crate::term::{AtomMarks, Cell, Result, Stored, Terms, known};

#[rustfmt::skip]
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("alarm", &["+Seconds", ":Goal", "-Id"],
        "Runs a copy of Goal once after Seconds, in the middle of whatever runs then. Goal may throw.", alarm),
    Builtin::det("alarm", &["+Seconds", ":Goal", "-Id", "+Options"],
        "As alarm/3. With remove(true) it is removed as it fires; with install(false) it waits for install_alarm/1.", alarm),
    Builtin::det("alarm_at", &["+Stamp", ":Goal", "-Id"], "As alarm/3, at a time as get_time/1 gives it.", alarm_at),
    Builtin::det("alarm_at", &["+Stamp", ":Goal", "-Id", "+Options"], "As alarm/4, at a time.", alarm_at),
    Builtin::det("install_alarm", &["+Id"], "Schedules an alarm that is not installed, for the time that it had.", install),
    Builtin::det("install_alarm", &["+Id", "+Seconds"], "As install_alarm/1, for Seconds from now.", install),
    Builtin::det("uninstall_alarm", &["+Id"], "Takes an alarm off the schedule, and keeps it for install_alarm/1,2.", |m, a| {
        let id = find(m, a[0])?;
        change(m, |timers| timers.set_status(id, Status::Uninstalled));
        Ok(true)
    }),
    Builtin::det("remove_alarm", &["+Id"], "Forgets an alarm, whether or not it has fired.", |m, a| {
        let id = find(m, a[0])?;
        change(m, |timers| timers.remove(id));
        Ok(true)
    }),
    Builtin::control("current_alarm", &["?Stamp", ":Goal", "?Id", "?Status"],
        "An installed alarm, earliest first. Status is scheduled or done.", current),
];

/// A time that never comes, and that any clock can still count to.
const NEVER: Duration = Duration::from_secs(100 * 365 * 24 * 3600);
/// What a timer counts for in memory, besides its goal.
const TIMER_BYTES: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Uninstalled,
    Scheduled,
    Done,
}

/// A time on the clock that is never set back, and as the program sees it.
#[derive(Clone, Copy)]
struct Moment {
    instant: Instant,
    stamp: f64,
}

impl Moment {
    fn after(seconds: f64) -> Moment {
        /// A browser's clock cannot go back before its start, so older moments all count as this.
        static FIRST: LazyLock<Instant> = LazyLock::new(Instant::now);
        let span = Duration::try_from_secs_f64(seconds.abs()).map_or(NEVER, |it| it.min(NEVER));
        let (first, start) = (*FIRST, Instant::now());
        let instant = if seconds < 0.0 { start.checked_sub(span) } else { start.checked_add(span) };
        Moment { instant: instant.map_or(first, |it| it.max(first)), stamp: now() + seconds }
    }

    /// Orders the moments of one instant by their stamps.
    fn rank(self) -> (Instant, i64) {
        (self.instant, (self.stamp * 1e6) as i64)
    }
}

fn now() -> f64 {
    clock::now().as_duration().as_secs_f64()
}

struct Timer {
    moment: Moment,
    /// The thread or the engine that it interrupts.
    task: usize,
    goal: Stored,
    status: Status,
    removes_itself: bool,
}

#[derive(Default)]
struct Timers {
    all: BTreeMap<usize, Timer>,
    /// Each timer's task and id.
    owners: BTreeSet<(usize, usize)>,
    schedule: BTreeSet<(usize, (Instant, i64), usize)>,
    /// No timer has been scheduled for an earlier moment.
    earliest: Option<Instant>,
    next_id: usize,
    bytes: usize,
}

impl State for Timers {
    /// A fork has no timers, and its clauses may still hold the ids of these.
    fn fork(&self) -> Box<dyn State> {
        Box::new(Timers { next_id: self.next_id, ..Timers::default() })
    }

    fn bytes(&self) -> usize {
        self.bytes
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.all.values().for_each(|timer| marks.cells(timer.goal.cells()));
    }

    fn forget_task(&mut self, serial: usize) {
        while let Some(&(_, id)) = self.owners.range((serial, 0)..(serial + 1, 0)).next() {
            self.remove(id);
        }
    }
}

impl Timers {
    /// The moment and the id of a task's earliest timer.
    fn first_of(&self, task: usize) -> Option<(Instant, usize)> {
        let earliest = self.earliest?;
        self.schedule
            .range((task, (earliest, i64::MIN), 0)..)
            .next()
            .filter(|it| it.0 == task)
            .map(|it| (it.1.0, it.2))
    }

    fn add(&mut self, timer: Timer) -> usize {
        self.next_id += 1;
        self.bytes += TIMER_BYTES + timer.goal.bytes();
        self.owners.insert((timer.task, self.next_id));
        self.all.insert(self.next_id, timer);
        self.next_id
    }

    fn set_status(&mut self, id: usize, status: Status) {
        let Some(timer) = self.all.get_mut(&id) else { return };
        timer.status = status;
        if status == Status::Scheduled {
            self.earliest = self.earliest.into_iter().chain([timer.moment.instant]).min();
            self.schedule.insert((timer.task, timer.moment.rank(), id));
        } else {
            self.schedule.remove(&(timer.task, timer.moment.rank(), id));
        }
    }

    fn remove(&mut self, id: usize) {
        self.set_status(id, Status::Uninstalled);
        let Some(timer) = self.all.remove(&id) else { return };
        self.owners.remove(&(timer.task, id));
        self.bytes -= TIMER_BYTES + timer.goal.bytes();
    }
}

/// Changes the timers, and tells the machine which is next.
fn change(m: &mut Machine, work: impl FnOnce(&mut Timers)) {
    let task = m.task_serial();
    let (timers, store) = m.state_and_store::<Timers>();
    work(timers);
    store.budget.events.next_timer = timers.first_of(task).map(|it| it.0);
}

/// Fires the earliest timer, if it is due.
pub(super) fn take_goal(m: &mut Machine) -> Option<Cell> {
    // Another thread may have removed it.
    change(m, |_| {});
    let task = m.task_serial();
    let (timers, store) = m.state_and_store::<Timers>();
    let (_, id) = timers.first_of(task).filter(|it| it.0 <= Instant::now())?;
    let Timer { goal, removes_itself, .. } = timers.all.get(&id)?;
    let (goal, removes_itself) = (store.load(goal), *removes_itself);
    change(m, |it| if removes_itself { it.remove(id) } else { it.set_status(id, Status::Done) });
    Some(goal)
}

fn seconds(m: &mut Machine, term: Cell) -> Result<f64> {
    let number = m.expect_number(term)?;
    crate::arith::to_float(m, &number)
}

fn alarm(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let moment = Moment::after(seconds(m, a[0])?);
    create(m, a, moment)
}

fn alarm_at(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let stamp = seconds(m, a[0])?;
    create(m, a, Moment { stamp, ..Moment::after(stamp - now()) })
}

fn create(m: &mut Machine, a: &[Cell], moment: Moment) -> Result<bool> {
    let (goal, module) = m.strip_module(a[1], m.module());
    m.expect_callable(goal)?;
    if !a[2].is_var() {
        return Err(m.uninstantiation_error(a[2]));
    }
    let (mut removes_itself, mut installs) = (false, true);
    for option in term_options(m, a.get(3).copied().unwrap_or(Cell::NIL), "alarm_option")? {
        match &*option.name {
            "remove" => removes_itself = option.boolean(m)?,
            "install" => installs = option.boolean(m)?,
            _ => option.unknown(m)?,
        }
    }
    let goal = m.structure(known::COLON, &[module.cell(), goal]);
    m.ensure_not_full()?;
    m.ensure_room_to_copy(goal)?;
    let timer = Timer {
        moment,
        task: m.task_serial(),
        goal: m.save(goal),
        status: Status::Uninstalled,
        removes_itself,
    };
    let id = m.state::<Timers>().add(timer);
    if installs {
        change(m, |timers| timers.set_status(id, Status::Scheduled));
    }
    let handle = m.compound("$alarm", &[Cell::count(id)]);
    Ok(m.unify(a[2], handle))
}

fn id_in(m: &Machine, handle: Cell) -> Option<usize> {
    let [id] = m.unpack_named(handle, "$alarm")?;
    usize::try_from(id.as_small()?).ok()
}

fn find(m: &mut Machine, handle: Cell) -> Result<usize> {
    match id_in(m, handle) {
        Some(id) if m.state::<Timers>().all.contains_key(&id) => Ok(id),
        Some(_) => Err(m.domain_error("alarm", handle)),
        None => Err(m.expected("alarm", handle)),
    }
}

fn install(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let id = find(m, a[0])?;
    let moment = a.get(1).map(|&it| seconds(m, it)).transpose()?.map(Moment::after);
    match m.state::<Timers>().all.get_mut(&id) {
        Some(timer) if timer.status == Status::Uninstalled => {
            timer.moment = moment.unwrap_or(timer.moment);
        }
        _ => {
            let error = m.permission_error("install", "alarm", a[0]);
            return Err(m.explained(error, "it is installed; call uninstall_alarm/1 first"));
        }
    }
    change(m, |timers| timers.set_status(id, Status::Scheduled));
    Ok(true)
}

fn current(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let ((goal, module), wanted) = (m.strip_module(a[1], m.module()), id_in(m, a[2]));
    let asks_for_module = m.unpack::<2>(goal, known::COLON).is_some();
    let (timers, store) = m.state_and_store::<Timers>();
    let ids = wanted.map_or(0..=usize::MAX, |id| id..=id);
    let mut installed: Vec<_> =
        timers.all.range(ids).filter(|it| it.1.status != Status::Uninstalled).collect();
    installed.sort_by_key(|it| it.1.moment.rank());
    let mut rows = Vec::new();
    for (&id, timer) in installed {
        store.pace(TIMER_BYTES + timer.goal.bytes(), 0)?;
        let qualified = store.load(&timer.goal);
        let (plain, home) = store.strip_module(qualified, module);
        let row = [
            store.float(timer.moment.stamp),
            if home == module && !asks_for_module { plain } else { qualified },
            store.compound("$alarm", &[Cell::count(id)]),
            store.atom(if timer.status == Status::Done { "done" } else { "scheduled" }),
        ];
        rows.push(store.list(&row));
    }
    let pattern = m.list(&[a[0], goal, a[2], a[3]]);
    Ok(Flow::any_of(m, pattern, &rows))
}
