//! Running goals on several cores, each core in a fork of the machine.
//!
//! A fork may use only the built-ins that change nothing. A goal that reaches another has done nothing
//! yet, so it is dropped, and `library(thread)` runs it in the parent.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use fastrand::Rng;

use super::effects::changes_nothing;
use crate::machine::{Builtin, Flow, Machine, Outcome};
use crate::os::clock::Instant;
use crate::term::{Cell, Portable, Result, Slice, Stored, Terms, Throw, Wait, known};

#[rustfmt::skip]
pub(in crate::builtins) const BUILTINS: &[Builtin] = &[
    Builtin::det("$usable_cores", &["-Count"], "", |m, a| {
        // Where a count of inferences ends a goal must not depend on the number of cores.
        let is_counted = m.budget.inference_limit.is_some() || m.due().inferences.is_some();
        let is_observed = m.task.tracing || m.task.tables.evaluation.depth() > 0 || m.world.database.is_matching();
        let is_measured = m.world.profile.is_some() || m.world.instruments.are_on();
        let is_alone = is_counted || is_observed || is_measured || m.world.database.history.open_transactions() > 0;
        // A fork has none of the values that backtracking would take away.
        let is_passing = |(&name, &holder)| m.arg(holder, 1) == known::FALSE.cell() && !m.name(name).starts_with('$');
        let count = if is_alone || m.task.globals.iter().any(is_passing) { 1 } else { m.world.cores() };
        Ok(m.unify(a[0], Cell::count(count)))
    }),
    Builtin::det("$forks_start", &["+Goals", "+Cores", "+Order", "-Job"],
        "Goals has pairs of a template and a goal. Order is sequence, together(Workers) or race.", start),
    Builtin::control("$forks_await", &["+Job"], "", wait),
    Builtin::det("$forks_results", &["+Job", "-Results"],
        "The results, as far as the first goal that did not succeed: the(Template), false or here.", results),
    Builtin::det("$forks_end", &["+Job"], "", |m, a| job(m, a[0]).map(|it| it.end()).map(|()| true)),
];

/// As the main thread of a process has.
const STACK_BYTES: usize = 8 << 20;
const NAP: Duration = Duration::from_millis(1);
const INFERENCES_IN_A_TURN: u64 = 1 << 18;

/// Which goals are still wanted when one has ended.
#[derive(Clone, Copy, PartialEq)]
enum Order {
    /// All if it succeeded, or else those before it.
    Sequence,
    /// All if it succeeded, or else none: they may be waiting for its side effect.
    Together,
    Race,
}

enum Verdict {
    Succeeded(Portable),
    Failed,
    /// It has a side effect, or raised an exception, which only the parent can place.
    RunInParent,
}

#[derive(Default)]
struct Progress {
    goals: Vec<Option<Stored>>,
    next: usize,
    verdicts: Vec<(usize, Verdict)>,
    working: usize,
    waiting: VecDeque<Lane>,
    inferences: u64,
    bytes: usize,
}

struct Worker {
    interrupt: Arc<AtomicBool>,
    goal: AtomicUsize,
}

/// A fork, with its place in `workers`.
struct Lane {
    fork: Machine,
    worker: usize,
    /// The goal that it has paused in, and the random generator as that found it.
    begun: Option<(usize, Rng)>,
}

struct Shared {
    progress: Mutex<Progress>,
    is_done: Condvar,
    workers: Vec<Worker>,
    /// No goal from this one on is wanted.
    wanted: AtomicUsize,
    order: Order,
    /// There are more forks than cores, and an endless goal must not keep the others waiting.
    takes_turns: bool,
    /// What each fork may use, and all results together.
    room: usize,
}

impl Shared {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn want_only(&self, count: usize) {
        self.wanted.fetch_min(count, Ordering::SeqCst);
        let unwanted = self.workers.iter().filter(|it| it.goal.load(Ordering::SeqCst) >= count);
        unwanted.for_each(|it| it.interrupt.store(true, Ordering::SeqCst));
    }

    fn next_goal(&self, worker: &Worker) -> Option<(usize, Stored)> {
        let mut progress = self.progress();
        let at = progress.next;
        progress.next += 1;
        worker.goal.store(at, Ordering::SeqCst);
        let is_wanted = at < self.wanted.load(Ordering::SeqCst);
        Some((at, progress.goals.get_mut(at).filter(|_| is_wanted)?.take()?))
    }

    /// One core's work. It ends when every fork that is left has a core.
    fn work(&self) {
        let next_lane = || self.progress().waiting.pop_front();
        while let Some(mut lane) = next_lane() {
            let before = lane.fork.inferences();
            let is_paused = self.take_turn(&mut lane);
            let mut progress = self.progress();
            progress.inferences += lane.fork.inferences() - before;
            if is_paused {
                progress.waiting.push_back(lane);
            }
        }
    }

    /// Runs goals until none is left, or one has had its turn. Returns whether one has.
    fn take_turn(&self, Lane { fork: m, worker, begun }: &mut Lane) -> bool {
        loop {
            let Some((at, random)) = begun.take().or_else(|| {
                let (at, goal) = self.next_goal(&self.workers[*worker])?;
                let pair = m.load(&goal);
                m.start(m.arg(pair, 1), m.arg(pair, 0));
                Some((at, m.random.clone()))
            }) else {
                return false;
            };
            let last_inference = m.inferences().saturating_add(INFERENCES_IN_A_TURN);
            let turn = Slice { last_inference, end: None, waker: None, wait: None };
            m.budget.slice = self.takes_turns.then_some(turn);
            let outcome = m.next_solution();
            m.budget.slice = None;
            if matches!(outcome, Outcome::Paused(_)) {
                *begun = Some((at, random));
                return true;
            }
            self.record(at, conclude(m, &outcome, &random));
        }
    }

    fn record(&self, at: usize, verdict: Verdict) {
        let mut progress = self.progress();
        let bytes = if let Verdict::Succeeded(it) = &verdict { Some(it.bytes()) } else { None };
        progress.bytes += bytes.unwrap_or(0);
        if at < self.wanted.load(Ordering::SeqCst) {
            progress.verdicts.push((at, verdict));
        }
        match self.order {
            Order::Race => self.want_only(0),
            _ if bytes.is_some() && progress.bytes <= self.room => {}
            Order::Together => self.want_only(0),
            Order::Sequence => self.want_only(at + 1),
        }
    }
}

fn conclude(m: &mut Machine, outcome: &Outcome, random: &Rng) -> Verdict {
    let verdict = match outcome {
        // Numbers from a seed must be drawn in order.
        _ if m.is_seeded && m.random != *random => Verdict::RunInParent,
        Outcome::Solution { .. } => {
            let answer = m.kept();
            m.export(answer).map_or(Verdict::RunInParent, Verdict::Succeeded)
        }
        Outcome::Failure => Verdict::Failed,
        _ => Verdict::RunInParent,
    };
    // A cleanup handler may have met a side effect.
    let is_clean = m.finish().is_none() && !m.world.has_refused;
    if is_clean { verdict } else { Verdict::RunInParent }
}

/// Counts a worker out, however it ends.
struct Leaving(Arc<Shared>);

impl Drop for Leaving {
    fn drop(&mut self) {
        self.0.progress().working -= 1;
        self.0.is_done.notify_all();
    }
}

struct Job(Arc<Shared>);

impl Job {
    fn end(&self) {
        self.0.want_only(0);
        let mut progress = self.0.progress();
        (progress.goals, progress.verdicts) = (Vec::new(), Vec::new());
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.end();
    }
}

fn job(m: &mut Machine, handle: Cell) -> Result<Arc<Job>> {
    let value = handle.as_atom().and_then(|it| m.atoms.handle(it)).cloned();
    value.and_then(|it| it.downcast().ok()).ok_or_else(|| m.expected("job", handle))
}

fn start(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (pairs, cores) = (m.expect_list(a[0])?, m.expect_natural(a[1])?.min(m.world.cores()));
    let (order, count) = match m.unpack_named(a[2], "together") {
        Some([workers]) => (Order::Together, m.expect_natural(workers)?),
        None if m.atom_or_string(a[2]) == Some("race") => (Order::Race, cores),
        None => (Order::Sequence, cores),
    };
    let (mut goals, mut bytes) = (Vec::new(), 0);
    let mut count = count.min(pairs.len());
    let room = m.room() / (count + 2);
    if count > cores && m.bytes_to_fork() > room {
        count = 0;
    }
    let cores = cores.min(count);
    for pair in pairs {
        if m.unpack::<2>(pair, known::MINUS).is_none() {
            return Err(m.expected("pair", pair));
        } else if bytes > room || m.ensure_room_to_copy(pair).is_err() {
            break;
        }
        let goal = m.save(pair);
        bytes += goal.bytes();
        m.pace_off_heap(goal.cells().len(), 0)?;
        goals.push(Some(goal));
    }
    let lane = |worker| {
        let mut fork = m.fork_without_effects(changes_nothing, room);
        // With a side effect these goals would run in threads.
        if order != Order::Sequence {
            fork.begin_as_a_thread();
        }
        Lane { fork, worker, begun: None }
    };
    let waiting: VecDeque<Lane> = (0..count).map(lane).collect();
    let worker = |lane: &Lane| Worker {
        interrupt: Arc::clone(&lane.fork.budget.interrupt),
        goal: AtomicUsize::new(0),
    };
    let shared = Arc::new(Shared {
        wanted: AtomicUsize::new(goals.len()),
        workers: waiting.iter().map(worker).collect(),
        progress: Mutex::new(Progress { goals, working: cores, waiting, ..Progress::default() }),
        is_done: Condvar::new(),
        order,
        takes_turns: count > cores,
        room,
    });
    for _ in 0..cores {
        let leaving = Leaving(Arc::clone(&shared));
        let work = move || {
            let leaving = leaving;
            leaving.0.work();
        };
        // What no thread could be started for is run in the parent.
        let _ = thread::Builder::new().stack_size(STACK_BYTES).spawn(work);
    }
    let handle = m.atoms.new_handle("job", Arc::new(Job(shared)), 0);
    Ok(m.unify(a[3], handle.cell()))
}

fn wait(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let job = job(m, a[0])?;
    loop {
        m.check_limits()?;
        let progress = job.0.progress();
        if progress.working == 0 {
            return Ok(Flow::True);
        } else if m.is_event_due() || m.naps_for_others() {
            return Err(Throw::Event);
        } else if m.give_up_slice(Wait::Sleep(Instant::now() + NAP)) {
            return Ok(Flow::Call(m.compound("$forks_await", a)));
        }
        let _ = job
            .0
            .is_done
            .wait_timeout(progress, if m.budget.slice.is_some() { NAP } else { 10 * NAP });
    }
}

fn results(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let job = job(m, a[0])?;
    let (mut verdicts, inferences, bytes) = {
        let mut it = job.0.progress();
        (std::mem::take(&mut it.verdicts), it.inferences, it.bytes)
    };
    m.count_inferences(inferences.try_into().unwrap_or(u32::MAX));
    m.ensure_room(bytes)?;
    verdicts.sort_unstable_by_key(|it| it.0);
    let mut terms = Vec::new();
    for (at, verdict) in verdicts {
        if at != terms.len() && job.0.order != Order::Race {
            break;
        }
        terms.push(match verdict {
            Verdict::Succeeded(term) => {
                let term = m.import(term);
                m.compound("the", &[term])
            }
            Verdict::Failed => known::FALSE.cell(),
            Verdict::RunInParent => m.atom("here"),
        });
    }
    let list = m.list(&terms);
    Ok(m.unify(a[1], list))
}
