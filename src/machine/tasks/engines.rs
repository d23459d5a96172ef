//! Running an engine in place of its client.
//!
//! The client is parked in `'$engine_next'(Engine, Answer)`, with those two registers.

use super::{Awaited, Engine, Phase, Role, Service};
use crate::compile::Pc;
use crate::machine::choice::BASE;
use crate::machine::{Flow, Machine, Outcome};
use crate::term::{Atom, Cell, Result, Stored, Throw, known};

impl Machine {
    /// Only in a control built-in.
    pub(crate) fn create_engine(&mut self, name: Atom, template: Cell, goal: Cell) -> Result<()> {
        let query = self.store.pair(template, goal);
        let task = Some(self.new_own_task(query, Role::Thread)?);
        self.company().engines.insert(name, Engine { posted: None, task, phase: Phase::Suspended });
        Ok(())
    }

    pub(crate) fn running_engine(&self) -> Option<Atom> {
        self.service().map(|it| it.name)
    }

    /// A host predicate's query has no part in the engine that called the predicate.
    pub(super) fn service(&self) -> Option<Service> {
        match self.world.own.role {
            Role::Engine(service) if self.world.own.task == self.running_task() => Some(service),
            _ => None,
        }
    }

    fn engine(&mut self, name: Atom) -> &mut Engine {
        self.company().engines.get_mut(&name).expect("the caller has found the engine")
    }

    /// For the built-in `'$engine_next'/2`, with its arguments.
    pub(crate) fn resume_engine(&mut self, name: Atom, args: &[Cell]) -> Result<Flow> {
        let phase = self.engine(name).phase;
        match phase {
            Phase::Over => Err(self.store.existence_error("engine", name.cell())),
            Phase::Exhausted => {
                self.engine(name).phase = Phase::Over;
                Ok(Flow::Fail)
            }
            Phase::Running(_) | Phase::BeingDestroyed => {
                self.await_engine(name, "$engine_next", args)
            }
            Phase::Suspended | Phase::Answered => {
                let running = Phase::Running(self.company().running);
                self.enter_engine(name, running)?;
                Ok(Flow::Continue(if phase == Phase::Answered {
                    self.backtrack()
                } else {
                    self.go_on()
                }))
            }
        }
    }

    /// Cuts its goal, so that its cleanup handlers run.
    pub(crate) fn destroy_engine(&mut self, name: Atom) -> Result<Flow> {
        let Engine { task, phase, .. } = *self.engine(name);
        if matches!(phase, Phase::Running(_) | Phase::BeingDestroyed) {
            return self.await_engine(name, "$engine_destroy", &[name.cell()]);
        } else if !task.is_some_and(|it| self.has_cleanups(it)) {
            self.forget_engine(name);
            return Ok(Flow::True);
        }
        self.set_arguments(&[name.cell(), Cell::NIL]);
        self.enter_engine(name, Phase::BeingDestroyed)?;
        self.task.pending_goal = None;
        self.cut_to(BASE);
        (self.task.frame, self.task.continuation) = (0, self.world.stubs.solution);
        Ok(Flow::Continue(self.poll_at_return()))
    }

    fn await_engine(&mut self, name: Atom, builtin: &str, args: &[Cell]) -> Result<Flow> {
        let thread = self.company().running;
        if self.engine(name).phase == Phase::Running(thread) {
            let error = self.store.permission_error("resume", "engine", name.cell());
            return Err(self.store.explained(error, "it is already running"));
        }
        let again = self.store.compound(builtin, args);
        self.wait(Awaited::Engine(name), None, again)
    }

    fn enter_engine(&mut self, name: Atom, phase: Phase) -> Result<()> {
        let task = self.engine(name).task.expect("it has more answers");
        let database = &self.world.database;
        let service = Service {
            name,
            client: self.running_task(),
            is_shielded: self.store.is_shielded()
                || self.service().is_some_and(|it| it.is_shielded),
            is_nested: self.is_nested(),
            transactions: database.history.open_transactions(),
            runs: database.open_rule_runs(),
        };
        let due = self.store.due();
        let own = self.company().parked[task.index()].as_mut().expect("the engine is parked");
        if own.hidden.is_some() && service.transactions > 0 {
            let error = self.store.permission_error("resume", "engine", name.cell());
            return Err(self.store.explained(error, "it and its client are both in a transaction"));
        }
        (own.role, own.events.client) = (Role::Engine(service), due.is_possible().then_some(due));
        self.engine(name).phase = phase;
        self.hand_over(task, 2, usize::MAX);
        Ok(())
    }

    /// Leaves the running engine in mid-course. Its client gets the term, or else sees to what is due
    /// and asks again.
    pub(crate) fn suspend_engine(&mut self, term: Option<Cell>) -> Result<Flow> {
        let refuse = |m: &mut Machine, reason: &str| {
            let name = m.running_engine().unwrap_or(m.company().this_thread().name);
            let error = m.store.permission_error("yield", "engine", name.cell());
            Err(m.store.explained(error, reason))
        };
        let Some(service) = self.service() else { return refuse(self, "this is not an engine") };
        let database = &self.world.database;
        let is_in_transaction = database.history.open_transactions() > service.transactions;
        if database.open_rule_runs() > service.runs
            || is_in_transaction && (service.transactions > 0 || !database.can_hide_changes())
        {
            return refuse(
                self,
                "it is in a transaction or a run of rules that cannot be left open",
            );
        } else if self.engine(service.name).phase == Phase::BeingDestroyed {
            self.store.budget.events.client = None;
            self.store.budget.events.has_signal = false;
            return if term.is_some() {
                refuse(self, "it is being destroyed")
            } else {
                Ok(Flow::True)
            };
        }
        let answer = term.map(|it| self.save_answer(it)).transpose()?;
        self.return_to_client(service, Phase::Suspended);
        Ok(Flow::Continue(match answer {
            Some(answer) => self.give_to_client(&answer),
            None => {
                let again = self.store.compound("$engine_next", &self.registers[..2]);
                self.store.request_attention();
                self.call_goal(again, known::SYSTEM)
            }
        }))
    }

    fn save_answer(&mut self, term: Cell) -> Result<Stored> {
        self.store.ensure_room_to_copy(term)?;
        Ok(self.store.save(term))
    }

    fn give_to_client(&mut self, answer: &Stored) -> Pc {
        let answer = self.store.load(answer);
        let unified = self.store.unify(self.registers[1], answer);
        self.proceed_if(unified)
    }

    fn return_to_client(&mut self, service: Service, phase: Phase) {
        self.hand_over(service.client, 0, service.transactions);
        self.engine(service.name).phase = phase;
        self.company().notify(Awaited::Engine(service.name));
    }

    /// The engine's goal has an answer, or is over.
    pub(super) fn leave_engine(&mut self, service: Service, outcome: Outcome) -> Pc {
        let is_destroyed = self.engine(service.name).phase == Phase::BeingDestroyed;
        let answer = match outcome {
            Outcome::Solution { .. } if !is_destroyed => Some(self.save_answer(self.kept())),
            _ => None,
        };
        let phase = match outcome {
            Outcome::Solution { more: true } if !is_destroyed => Phase::Answered,
            Outcome::Solution { .. } => Phase::Exhausted,
            _ => Phase::Over,
        };
        // A stop may have skipped the cleanup of these.
        self.world.database.roll_back_to(service.transactions);
        self.world.database.end_rule_runs_above(service.runs);
        self.return_to_client(service, phase);
        if is_destroyed {
            self.forget_engine(service.name);
        } else if phase != Phase::Answered {
            self.engine(service.name).task.take().into_iter().for_each(|it| self.drop_own_task(it));
        }
        match (answer, outcome) {
            (Some(Ok(answer)), _) => self.give_to_client(&answer),
            (Some(Err(error)), _) => self.raise(error),
            (_, Outcome::Exception(ball)) => {
                let ball = self.store.load(&ball);
                self.raise(Throw::Ball(ball))
            }
            (_, Outcome::Stopped(stop)) => self.raise(Throw::Stop(stop)),
            _ => self.proceed_if(is_destroyed),
        }
    }

    pub(super) fn forget_engine(&mut self, name: Atom) {
        let Some(Engine { posted, task, .. }) = self.company().engines.remove(&name) else {
            return;
        };
        posted.iter().for_each(|it| self.company().release(it));
        task.into_iter().for_each(|it| self.drop_own_task(it));
    }
}
