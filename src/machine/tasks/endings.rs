//! What follows when the goal of a thread, of an engine or of the host's query is over.

use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

use super::{Awaited, MAIN_THREAD, Role};
use crate::compile::Pc;
use crate::machine::{Machine, Outcome};
use crate::os::clock::Instant;
use crate::term::{Atom, Cell, Stop, Throw, known};

/// How long the cleanup handlers of all the threads of a stopped query get.
const GRACE_TIME: Duration = Duration::from_millis(50);

impl Machine {
    /// Either where to go on, or the outcome of the run.
    #[inline(never)]
    pub(in crate::machine) fn after_goal(&mut self, outcome: Outcome) -> ControlFlow<Outcome, Pc> {
        if self.world.own.task != self.running_task() || matches!(outcome, Outcome::Paused(_)) {
            return Break(outcome);
        }
        match (self.world.own.role, outcome) {
            (Role::Engine(service), outcome) => Continue(self.leave_engine(service, outcome)),
            (Role::Thread, outcome) => self.leave_thread(outcome),
            (Role::Root, Outcome::Stopped(stop)) if stop != Stop::Abort => {
                self.company().stopping = Some((stop, Instant::now()));
                self.stop_next_thread()
            }
            (Role::Root, outcome) => Break(outcome),
        }
    }

    /// Between queries. The threads that there are now outlive a later query that is stopped.
    pub(in crate::machine) fn note_old_threads(&mut self) {
        if let Some(company) = &mut self.world.company {
            company.last_old_thread = company.last_thread;
        }
    }

    fn leave_thread(&mut self, outcome: Outcome) -> ControlFlow<Outcome, Pc> {
        // A stop may have skipped the cleanup of these.
        self.world.database.roll_back_to(0);
        self.world.database.end_rule_runs();
        self.world.database.history.filling = 0;
        self.task.tables.end_query();
        self.store.undo_to(0);

        let status = self.settle_status(&outcome);
        let stop = match outcome {
            Outcome::Stopped(stop) if stop != Stop::Abort => Some(stop),
            _ => None,
        };
        let company = self.company();
        let is_stopping = company.stopping.is_some();
        if stop.is_none()
            && !is_stopping
            && !std::mem::replace(&mut company.this_thread().is_exiting, true)
        {
            let (module, hooks) =
                (self.store.atom("$threads"), self.store.compound("exiting", &[status]));
            let goal = self.store.structure(known::COLON, &[module, hooks]);
            let backtrace = self.thrown_backtrace();
            self.start(goal, Cell::NIL);
            self.task.unwinding.backtrace = backtrace;
            return Continue(self.go_on());
        }
        self.retire_thread();
        match stop {
            _ if is_stopping => self.stop_next_thread(),
            Some(stop) => Continue(self.stop_thread(MAIN_THREAD, stop)),
            None => Continue(self.next_turn()),
        }
    }

    /// The running thread's status, which `thread_exit/1` may have set already.
    fn settle_status(&mut self, outcome: &Outcome) -> Cell {
        if let Some(status) = self.company().this_thread().status.clone() {
            return self.store.load(&status);
        }
        let status = match outcome {
            Outcome::Solution { .. } => known::TRUE.cell(),
            Outcome::Failure => known::FALSE.cell(),
            Outcome::Exception(ball) => {
                let ball = self.store.load(ball);
                self.store.compound("exception", &[ball])
            }
            Outcome::Stopped(_) | Outcome::Paused(_) => {
                let ball = self.store.atom("$aborted");
                self.store.compound("exception", &[ball])
            }
        };
        let stored = self.store.save(status);
        let company = self.company();
        company.this_thread().status = Some(company.admit(stored));
        status
    }

    fn retire_thread(&mut self) {
        let company = self.company();
        let (id, thread) = (company.running, company.this_thread());
        thread.top = None;
        let name = thread.name;
        company.remove_queue(name);
        company.notify(Awaited::Thread(name));
        let held = company.mutexes.iter_mut().filter(|it| it.1.locks > 0 && it.1.owner == id);
        let freed: Vec<Atom> = held.map(|(&name, mutex)| (mutex.locks = 0, name).1).collect();
        freed.into_iter().for_each(|name| company.notify(Awaited::Mutex(name)));
    }

    fn stop_thread(&mut self, id: usize, stop: Stop) -> Pc {
        self.company().pick(id);
        self.turn_to(id);
        self.task.pending_goal = None;
        self.raise(Throw::Stop(stop))
    }

    /// Ends the threads that the stopped query started, one at a time, and then the query.
    fn stop_next_thread(&mut self) -> ControlFlow<Outcome, Pc> {
        let company = self.company();
        let (stop, began) = company.stopping.expect("the query is being stopped");
        let next = company.threads.range(company.last_old_thread + 1..).find(|it| !it.1.is_over());
        let Some((&id, _)) = next else {
            company.stopping = None;
            self.turn_to(MAIN_THREAD);
            return Break(Outcome::Stopped(stop));
        };
        company.last_old_thread = id;
        // A halt runs no cleanup handlers.
        let stop = if began.elapsed() < GRACE_TIME { stop } else { Stop::Halt(None) };
        Continue(self.stop_thread(id, stop))
    }
}
