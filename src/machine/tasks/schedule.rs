//! Which thread runs next.
//!
//! A thread that waits is parked with the goal that it will call when it is woken, which looks again
//! at what it waited for. So waking a thread too early does no harm.

use std::mem::take;
use std::time::Duration;

use super::{Awaited, Company, MAIN_THREAD, Offer, Queue, Role, Thread, ThreadId, Turn};
use crate::compile::Pc;
use crate::machine::{Flow, Machine};
use crate::os::clock::{self, Instant};
use crate::term::{Atom, Cell, Result, Throw, Wait, known};

/// A turn ends after this many calls, or sooner if they are slow.
const TURN_CALLS: u64 = 10_000;
const TURN_TIME: Duration = Duration::from_millis(10);
/// The calls that a library may make as one step.
const UNBROKEN_CALLS: u64 = 64;
/// How long a wait may go without a look at the limits.
const NAP: Duration = Duration::from_millis(10);
/// In seconds: how long a thread that waits for input or a process leaves to the others.
const POLLING_NAP: f64 = 0.002;
const MOST_WAITS_NAMED: usize = 12;

impl Offer {
    fn awaited(self) -> Awaited {
        match self {
            Offer::Message { queue, .. } => Awaited::Message(queue),
            Offer::Mutex(name) => Awaited::Mutex(name),
        }
    }
}

impl Company {
    /// Wakes all who wait for this.
    #[inline]
    pub(crate) fn notify(&mut self, awaited: Awaited) {
        if !self.waiters.is_empty() {
            self.waiters.remove(&awaited).into_iter().flatten().for_each(|id| self.rouse(id));
        }
    }

    /// Wakes one of those who wait for this, and the rest only if that one leaves it.
    #[inline]
    pub(crate) fn offer(&mut self, offer: Offer) {
        let Some(waiters) = self.waiters.get(&offer.awaited()) else { return };
        let (Some(&first), has_rivals) = (waiters.first(), waiters.len() > 1) else { return };
        self.offered.retain(|&it| it != offer);
        self.thread(first).offer = has_rivals.then_some(offer);
        self.rouse(first);
    }

    fn is_untaken(&self, offer: Offer) -> bool {
        match offer {
            Offer::Message { queue, serial } => (self.queues.get(&queue))
                .is_some_and(|it| it.messages.binary_search_by_key(&serial, |it| it.0).is_ok()),
            Offer::Mutex(name) => self.mutexes.get(&name).is_some_and(|it| it.locks == 0),
        }
    }

    pub(crate) fn waiting_for(&self, awaited: Awaited) -> usize {
        self.waiters.get(&awaited).map_or(0, |it| it.len())
    }

    /// Ends a thread's wait, if it waits.
    pub(crate) fn rouse(&mut self, id: ThreadId) {
        let Some((awaited, due)) = self.thread(id).wait.take() else { return };
        if self.waiters.get_mut(&awaited).is_some_and(|it| it.remove(&id) && it.is_empty()) {
            self.waiters.remove(&awaited);
        }
        due.at.into_iter().for_each(|at| _ = self.sleepers.remove(&(at, id)));
        self.ready.push_back(id);
    }

    /// Takes a thread out of the order, to run it at once.
    pub(super) fn pick(&mut self, id: ThreadId) {
        self.rouse(id);
        self.ready.retain(|&it| it != id);
    }

    /// Wakes those whose time has come, or whose change has been made, or whose rival left an offer.
    fn rouse_due(&mut self, generation: i64) {
        while let Some(offer) = self.offered.pop() {
            if self.is_untaken(offer) {
                self.notify(offer.awaited());
            }
        }
        if std::mem::replace(&mut self.generation, generation) != generation {
            self.notify(Awaited::Change);
        }
        while let Some(&(_, id)) = self.sleepers.first().filter(|it| it.0 <= Instant::now()) {
            self.rouse(id);
        }
        if self.thread(MAIN_THREAD).wait.is_some_and(|it| it.1.has_signal()) {
            self.rouse(MAIN_THREAD);
        }
    }

    /// Whether another thread can run, now or later, without help from the running one.
    fn has_others(&self) -> bool {
        !self.ready.is_empty()
            || !self.sleepers.is_empty()
            || !self.offered.is_empty()
            || self.threads[&MAIN_THREAD].wait.is_some_and(|it| it.1.signals.is_some())
    }
}

impl Machine {
    /// Only in a control built-in. The thread first runs when this one gives way.
    pub(crate) fn create_thread(&mut self, name: Atom, goal: Cell) -> Result<ThreadId> {
        let query = self.store.pair(Cell::NIL, goal);
        let task = self.new_own_task(query, Role::Thread)?;
        if self.company().threads.len() == 1 {
            self.begin_turn();
        }
        let company = self.company();
        company.last_thread += 1;
        let id = company.last_thread;
        company.threads.insert(id, Thread::new(name, task));
        company.thread_names.insert(name, id);
        company.queues.insert(name, Queue::default());
        company.ready.push_back(id);
        Ok(id)
    }

    /// Whether this is part of a host predicate's query, which runs on the Rust stack.
    pub(super) fn is_nested(&self) -> bool {
        self.world.own.task != self.running_task() || self.service().is_some_and(|it| it.is_nested)
    }

    /// What keeps other threads from running even while this one waits.
    fn obstacle(&self) -> Option<&'static str> {
        let database = &self.world.database;
        let is_stopping = self.task.unwinding.is_stopping()
            || self.world.company.as_ref().is_some_and(|it| it.stopping.is_some());
        if self.is_nested() {
            Some("a host predicate's query")
        } else if is_stopping {
            Some("the end of a query that was stopped")
        } else if database.open_rule_runs() > 0 || database.is_matching() {
            Some("a run of rules")
        } else if database.history.open_transactions() == 0 {
            None
        } else if !database.can_hide_changes() || database.history.is_borrowed {
            Some("this transaction")
        } else {
            None
        }
    }

    /// Whether a built-in that is about to block had better let other threads run.
    pub(crate) fn has_other_threads(&self) -> bool {
        self.world.company.as_ref().is_some_and(|it| it.has_others()) && self.obstacle().is_none()
    }

    /// For a built-in that can only poll. If this is true, the other threads get a moment at the
    /// next call, so the built-in returns `Throw::Event` or has itself called again.
    pub(crate) fn naps_for_others(&mut self) -> bool {
        self.has_other_threads() && {
            self.company().turn.wants_nap = true;
            self.store.request_attention();
            true
        }
    }

    /// At a poll: queues what the threads and the engines need done, and tells whether there was any.
    #[inline(never)]
    pub(in crate::machine) fn wake_for_company(&mut self) -> bool {
        let (now, database) = (self.store.inferences(), &self.world.database);
        let (generation, is_isolated) =
            (database.generation, database.history.open_transactions() > 0);
        if self.obstacle().is_some() {
            return false;
        }
        let company = self.company();
        let goal = if take(&mut company.turn.wants_nap) {
            let seconds = self.store.float(POLLING_NAP);
            self.store.compound("$give_way", &[seconds])
        } else if !company.orphans.is_empty() {
            let names: Vec<Cell> = take(&mut company.orphans).iter().map(|it| it.cell()).collect();
            let names = self.store.list(&names);
            let goal = self.store.compound("destroy_orphans", &[names]);
            let module = self.store.atom("$engines");
            self.store.structure(known::COLON, &[module, goal])
        } else {
            if company.threads.len() == 1 || is_isolated {
                return false;
            }
            let turn = &mut company.turn;
            turn.is_overdue |= now >= turn.last_inference
                || turn.first_look.get_or_insert_with(Instant::now).elapsed() >= TURN_TIME;
            if !turn.is_overdue || now < turn.unbroken_until {
                return false;
            }
            self.company().rouse_due(generation);
            if !self.end_turn() {
                return false;
            }
            return true;
        };
        self.store.wake(Cell::NIL, goal);
        true
    }

    /// Has the thread give way at its next call, if another is ready, and tells whether one is.
    pub(crate) fn end_turn(&mut self) -> bool {
        self.begin_turn();
        let is_isolated = self.world.database.history.open_transactions() > 0
            || self.world.main_keeps_turn && self.company().running == MAIN_THREAD;
        !self.company().ready.is_empty() && !is_isolated && {
            let goal = self.store.compound("$give_way", &[Cell::count(0)]);
            self.store.wake(Cell::NIL, goal);
            true
        }
    }

    /// No other thread runs during the next few calls.
    #[inline]
    pub(crate) fn keep_turn(&mut self) {
        let Some(company) = &mut self.world.company else { return };
        if company.turn.is_overdue {
            company.rouse_due(self.world.database.generation);
            self.end_turn();
        }
        self.company().turn.unbroken_until = self.store.inferences() + UNBROKEN_CALLS;
    }

    fn begin_turn(&mut self) {
        let now = self.store.inferences();
        let (last_inference, unbroken_until) = (now + TURN_CALLS, now + UNBROKEN_CALLS);
        self.company().turn = Turn { last_inference, unbroken_until, ..Turn::default() };
    }

    /// Lets the threads that are ready run first. Only in a control built-in.
    pub(crate) fn give_way(&mut self) -> Flow {
        if self.obstacle().is_some() {
            return Flow::True;
        }
        let company = self.company();
        company.ready.push_back(company.running);
        Flow::Continue(self.next_turn())
    }

    /// Parks the thread until it is notified, `until` has come, or a limit, a timer or a signal of
    /// its own is due. Then it calls `again`. Only in a control built-in.
    pub(crate) fn wait(
        &mut self,
        awaited: Awaited,
        until: Option<Instant>,
        again: Cell,
    ) -> Result<Flow> {
        let mut due = self.store.due();
        due.at = due.at.into_iter().chain(until).min();
        if self.store.budget.events.has_signal && !self.store.is_shielded() {
            self.store.request_attention();
            return Ok(Flow::Call(again));
        }
        let generation = self.world.database.generation;
        if let Some(obstacle) = self.obstacle() {
            if due.at.is_none() && due.signals.is_none() {
                let id = self.company().running;
                let wait = self.describe_wait(id, awaited);
                return Err(self
                    .deadlock(&format!("{wait}, and no other thread can run during {obstacle}")));
            }
            self.nap(due.at)?;
            self.store.request_attention();
            return Ok(Flow::Call(again));
        }
        let company = self.company();
        company.rouse_due(generation);
        let id = company.running;
        company.this_thread().wait = Some((awaited, due));
        company.waiters.entry(awaited).or_default().insert(id);
        company.sleepers.extend(due.at.map(|at| (at, id)));
        self.task.pending_goal = Some(again);
        Ok(Flow::Continue(self.next_turn()))
    }

    /// Sleeps a little. Returns false if the host's slice is to end instead.
    fn nap(&mut self, until: Option<Instant>) -> Result<bool> {
        self.world.streams.guard_exit();
        // What cannot be written stays in the buffer, so the next flush reports it.
        let _ =
            self.world.streams.get_mut(crate::stream::StreamId::USER_OUTPUT).map(|it| it.flush());
        match self.store.check_limits() {
            // The task that the alarm is for has said when to wake it.
            Ok(()) | Err(Throw::Alarm) => {}
            Err(stop) => return Err(stop),
        }
        let now = Instant::now();
        let end = until.map_or(now + NAP, |it| it.min(now + NAP));
        let sleeps = !self.store.give_up_slice(Wait::Sleep(end));
        if sleeps {
            clock::sleep(end.saturating_duration_since(now));
        }
        Ok(sleeps)
    }

    /// Goes on with the next thread that can run. The running one is ready, waiting or over.
    pub(super) fn next_turn(&mut self) -> Pc {
        let error = loop {
            let generation = self.world.database.generation;
            let company = self.company();
            company.rouse_due(generation);
            if let Some(id) = company.ready.pop_front() {
                self.turn_to(id);
                return self.go_on();
            } else if !company.has_others() {
                break None;
            }
            let until = company.sleepers.first().map(|it| it.0);
            match self.nap(until) {
                Ok(true) => {}
                Ok(false) => self.company().rouse(MAIN_THREAD),
                Err(stop) => break Some(stop),
            }
        };
        let waits = if error.is_none() { self.describe_waits() } else { String::new() };
        self.company().pick(MAIN_THREAD);
        self.turn_to(MAIN_THREAD);
        self.task.pending_goal = None;
        let error = error.unwrap_or_else(|| self.deadlock(&waits));
        self.raise(error)
    }

    /// Makes a thread the running one. If the last one is over, its task is freed.
    pub(super) fn turn_to(&mut self, id: ThreadId) {
        let (task, made) = (self.running_task(), self.store.own_inferences());
        let company = self.company();
        let offer = company.thread(id).offer.take();
        company.offered.extend(offer);
        let previous = std::mem::replace(&mut company.running, id);
        if previous != id {
            let Thread { top, inferences, .. } = *company.thread(id);
            let left = company.thread(previous);
            (left.inferences, left.top) = (made, left.top.and(Some(task)));
            let (is_over, is_detached) = (left.is_over(), left.is_detached);
            self.hand_over(top.expect("a thread that is over does not run"), 0, 0);
            self.store.set_own_inferences(inferences);
            if is_over {
                self.drop_own_task(task);
            }
            if is_over && is_detached {
                self.company().forget_thread(previous);
            }
        }
        self.begin_turn();
        if self.store.due().is_possible() || self.store.budget.slice.is_some() {
            self.store.request_attention();
        }
    }

    /// Where a task that was parked in a built-in, or has not begun, goes on.
    pub(super) fn go_on(&mut self) -> Pc {
        match self.task.pending_goal.take() {
            Some(goal) => self.call_goal(goal, known::USER),
            None => self.proceed(),
        }
    }

    fn deadlock(&mut self, waits: &str) -> Throw {
        let formal = Throw::Error(self.store.atom("deadlock"));
        self.store.explained(formal, waits)
    }

    fn describe_waits(&mut self) -> String {
        let threads = self.company().threads.iter();
        let waits: Vec<_> = threads.filter_map(|(&id, it)| Some((id, it.wait?.0))).collect();
        let mut words: Vec<String> = waits
            .iter()
            .take(MOST_WAITS_NAMED)
            .map(|&(id, it)| self.describe_wait(id, it))
            .collect();
        if waits.len() > words.len() {
            words.push(format!("{} more threads wait", waits.len() - words.len()));
        }
        words.join("; ")
    }

    fn describe_wait(&self, id: ThreadId, awaited: Awaited) -> String {
        let Some(company) = &self.world.company else { return String::new() };
        let thread =
            |id| company.threads.get(&id).map_or("?", |it: &Thread| self.store.name(it.name));
        let what = match awaited {
            Awaited::Message(queue) => format!("a message in {}", self.store.name(queue)),
            Awaited::Room(queue) => format!("room in {}", self.store.name(queue)),
            Awaited::Thread(name) => format!("the end of {}", self.store.name(name)),
            Awaited::Engine(name) => format!("the engine {}", self.store.name(name)),
            Awaited::Mutex(name) => {
                let owner = company.mutexes.get(&name).map_or("?", |it| thread(it.owner));
                format!("the mutex {}, which {owner} holds", self.store.name(name))
            }
            Awaited::Change | Awaited::Time => "a change in the database".into(),
        };
        format!("{} waits for {what}", thread(id))
    }
}
