//! Constraints on tasks in time: `serialized/2` and `cumulative/2`.

use super::int::{Int, MINUS_ONE, ONE, ZERO};
use super::linear::{Relation, Sum, TRUE};
use super::solver::{Event, Kind, Progress, Solver, Step, require};
use crate::term::{Cell, Terms};

/// A task as the bounds of its variables have it. It certainly runs in `latest_start..earliest_end`.
struct Task {
    latest_start: Int,
    earliest_end: Int,
    least_duration: Int,
    least_use: Int,
}

impl Solver<'_> {
    /// One propagator for each two tasks, with the fields `Start, Duration, Start, Duration`.
    pub(super) fn post_serialized(&mut self, starts: Cell, durations: Cell) -> Step {
        let (starts, durations) =
            (self.expect_variables(starts)?, self.store.expect_list(durations)?);
        for &duration in &durations {
            require(self.expect_value(duration)? >= ZERO)?;
        }
        require(starts.len() == durations.len())?;
        for second in 0..starts.len() {
            self.constrain(starts[second]);
            for first in 0..second {
                self.store.pace(16, 0)?;
                let fields = [starts[first], durations[first], starts[second], durations[second]];
                self.spawn(Kind::Apart, &fields, &[starts[first], starts[second]], Event::Bounds);
            }
        }
        Ok(())
    }

    pub(super) fn run_apart(&mut self, propagator: Cell) -> Step<Progress> {
        let [x, x_lasts, y, y_lasts] = self.fields(propagator);
        for (start, lasts, other, other_lasts) in
            [(x, x_lasts, y, y_lasts), (y, y_lasts, x, x_lasts)]
        {
            let (earliest, latest) = self.bounds(other);
            let too_late_to_lead = (&latest - &self.bounds(lasts).0).next();
            let too_early_to_follow = (&earliest + &self.bounds(other_lasts).0).previous();
            self.exclude(start, &too_late_to_lead, &too_early_to_follow)?;
        }
        Ok(Progress::entailed_if(x.is_integer() || y.is_integer()))
    }

    /// The fields are `Goal, Limit`, and an array of each task's start, duration, end and use.
    pub(super) fn post_cumulative(&mut self, goal: Cell, tasks: Cell, limit: Cell) -> Step {
        let task_name = self.store.atoms.intern("task");
        let mut parts = Vec::new();
        for task in self.store.expect_list(tasks)? {
            let Some([start, duration, end, usage, _]) = self.store.unpack(task, task_name) else {
                return Err(self.store.expected("task", task).into());
            };
            for part in [start, duration, end, usage] {
                parts.push(self.expect_variable(part)?);
            }
            self.at_least(duration, &ONE)?;
            self.at_least(usage, &ZERO)?;
            let sum = Sum::of([(ONE, start), (ONE, duration), (MINUS_ONE, end)], ZERO);
            self.post_linear(sum, Relation::Equal, TRUE)?;
        }
        let fields = [goal, self.expect_variable(limit)?, self.array(&parts)];
        parts.push(limit);
        self.spawn(Kind::Cumulative, &fields, &parts, Event::Bounds);
        Ok(())
    }

    /// Time-tabling: the parts of tasks that are certain add up to a profile, and no task may
    /// overlap a stretch of it that has too little left.
    pub(super) fn run_cumulative(&mut self, propagator: Cell) -> Step<Progress> {
        let [_, limit, parts] = self.fields(propagator);
        let parts = self.items(parts)?;
        let (variables, _) = parts.as_chunks::<4>();
        let read = |&[start, duration, end, usage]: &[Cell; 4]| Task {
            latest_start: self.bounds(start).1,
            earliest_end: self.bounds(end).0,
            least_duration: self.bounds(duration).0.max(ONE),
            least_use: self.bounds(usage).0.max(ZERO),
        };
        let tasks: Vec<Task> = variables.iter().map(read).collect();
        let mut changes = Vec::new();
        for (task, &[.., usage]) in tasks.iter().zip(variables) {
            self.at_least(limit, &task.least_use)?;
            self.at_most(usage, &self.bounds(limit).1)?;
            if task.latest_start < task.earliest_end {
                changes.push((&task.latest_start, task.least_use.clone()));
                changes.push((&task.earliest_end, -&task.least_use));
            }
        }
        changes.sort_unstable();
        let mut load = ZERO;
        for ((from, change), (until, _)) in changes.iter().zip(changes.iter().skip(1)) {
            load = &load + change;
            if from == until || load == ZERO {
                continue;
            }
            self.store.pace(tasks.len(), 0)?;
            self.at_least(limit, &load)?;
            let left = &self.bounds(limit).1 - &load;
            for (task, &[start, duration, _, usage]) in tasks.iter().zip(variables) {
                if task.latest_start <= **from && **until <= task.earliest_end {
                    self.at_most(usage, &(&left + &task.least_use))?;
                } else if task.least_use > left {
                    self.exclude(start, &(*from - &task.least_duration).next(), &until.previous())?;
                    if task.latest_start < **until {
                        self.at_most(duration, &(*from - &self.bounds(start).0))?;
                    }
                }
            }
        }
        Ok(Progress::entailed_if(parts.iter().all(|it| it.is_integer())))
    }
}
