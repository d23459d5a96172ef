//! Instructions for disjunctions and if-then-else.
//!
//! A condition costs only what it needs: tests jump, unifications use a `Try`, and only calls and
//! inner choices get a choice point.

use std::sync::Arc;

use super::emit::{Context, Emitter};
use super::ir::{Arg, Branch, Condition, Effect, Op, VarSet, effect, fails, live_before};
use super::listing::{BACKTRACK, Event, Label, Meaning};
use super::registers::Places;
use super::{Instr, Reg};

/// Where the branches meet again.
struct Join {
    label: Label,
    /// The variables that are needed afterwards and that some branch may give a value.
    variables: VarSet,
    /// If a branch calls, they meet in the frame; otherwise in registers.
    in_frame: bool,
    /// Set by the first branch to arrive.
    places: Option<Places>,
}

impl Emitter<'_> {
    /// Returns whether control can reach the end.
    pub(super) fn choose(&mut self, branches: &[Branch], context: Context) -> bool {
        let needs = needs_of(branches, context);
        let mut join = self.prepare_join(branches, context);
        for (at, branch) in branches.iter().enumerate() {
            let has_next = at + 1 < branches.len();
            let next = has_next.then(|| (self.code.label(), &needs[at + 1]));
            let (alternative, inner) = match next {
                Some((label, needed)) => {
                    let (places, inner) = self.enter(branch, label, needed, context);
                    (Some(places), inner)
                }
                None => (None, Some(context)),
            };
            if inner.is_some_and(|inner| self.sequence(&branch.body, inner)) {
                self.arrive(&mut join, context, has_next);
            }
            if let (Some(places), Some((label, _))) = (alternative, next) {
                self.code.place(label);
                self.places = places;
            }
        }
        self.code.place(join.label);
        join.places.map(|places| self.places = places).is_some()
    }

    fn prepare_join(&mut self, branches: &[Branch], context: Context) -> Join {
        let calls = |branch: &Branch| !fails(&branch.body) && branch.effect() == Effect::Calls;
        let in_frame = !context.is_last && branches.iter().any(calls);
        if in_frame {
            self.save(context.live);
        }
        let (mut mentioned, mut variables) = (VarSet::default(), VarSet::default());
        let reaching = branches.iter().filter(|branch| !fails(&branch.body));
        reaching.flat_map(Branch::ops).for_each(|op| op.add_variables(&mut mentioned));
        for var in context.live.iter() {
            if mentioned.contains(var) || self.places.is_defined(var) {
                variables.insert(var);
            }
        }
        Join { label: self.code.label(), variables, in_frame, places: None }
    }

    /// Emits all of a branch but its body. Returns where the next branch will find its variables,
    /// and the body's context unless the body cannot be reached.
    fn enter<'c>(
        &mut self,
        branch: &Branch,
        next: Label,
        needed: &VarSet,
        context: Context<'c>,
    ) -> (Places, Option<Context<'c>>) {
        let Some(Condition { ops, barrier, soft }) = &branch.condition else {
            let inner = Context { on_failure: BACKTRACK, ..context };
            return (self.choice_point(next, needed), Some(inner));
        };
        self.code.list(|| Event::Condition { otherwise: next, is_soft: *soft });
        let mut live = live_before(&branch.body, context.live);
        live.add(context.kept);
        let shallow = Context { live: &live, kept: needed, is_last: false, on_failure: next };
        let (places, reached) = match effect(ops) {
            Effect::Pure => (self.places_for(needed), self.sequence(ops, shallow)),
            // A binding may wake a goal with several answers, which a soft cut must keep.
            Effect::Binds if !soft => (self.places_for(needed), self.tried_condition(ops, shallow)),
            Effect::Binds | Effect::Chooses | Effect::Calls => {
                let mut busy = live_before(ops, &live);
                busy.add(needed);
                let register = self.define(*barrier, &busy);
                self.code.push_as(Instr::Barrier(register), || Meaning::making(*barrier));
                let places = self.choice_point(next, needed);
                live.insert(*barrier);
                let deep =
                    Context { live: &live, is_last: false, on_failure: BACKTRACK, ..context };
                let reached = self.sequence(ops, deep);
                let meaning = || Meaning::reading(&[Arg::Var(*barrier)]);
                if reached && *soft {
                    self.wake(&live);
                    let register = self.fetch(Arg::Var(*barrier), &mut live);
                    self.code.push_as(Instr::SoftCut(register), meaning);
                } else if reached {
                    let cut = self.cut(*barrier, &mut live);
                    self.code.push_as(cut, meaning);
                }
                (places, reached)
            }
        };
        (places, reached.then_some(context))
    }

    fn tried_condition(&mut self, ops: &[Op], context: Context) -> bool {
        let start = self.code.label();
        self.code.push(Instr::Try(context.on_failure, start));
        self.code.place(start);
        self.alternative = self.places.held(context.kept).iter().map(|it| it.0).collect();
        self.guarded = true;
        let reached = self.sequence(ops, Context { on_failure: BACKTRACK, ..context });
        if reached {
            let mut live = context.live.clone();
            live.add(context.kept);
            self.commit(&live);
        }
        self.alternative.clear();
        self.guarded = false;
        reached
    }

    /// The current places, less the registers that the path in between is free to overwrite.
    fn places_for(&self, needed: &VarSet) -> Places {
        let mut places = self.places.clone();
        places.forget_registers();
        self.places
            .held(needed)
            .into_iter()
            .for_each(|(register, var)| places.assign(register, var));
        places
    }

    fn choice_point(&mut self, next: Label, needed: &VarSet) -> Places {
        let kept = self.places.unsaved(needed);
        let before = self.places.clone();
        let mut site = self.site(needed);
        Arc::make_mut(&mut site).registers = kept.iter().map(|it| it.0).collect();
        self.code.push(Instr::Choice(next, site));
        let mut places = std::mem::replace(&mut self.places, before);
        places.forget_registers();
        kept.iter().zip(0..).for_each(|(&(_, var), register)| places.assign(register, var));
        places
    }

    fn arrive(&mut self, join: &mut Join, context: Context, must_jump: bool) {
        let mut busy = context.live.clone();
        if join.in_frame || join.places.is_none() {
            for var in join.variables.iter() {
                if !self.places.is_defined(var) {
                    self.fetch(Arg::Var(var), &mut busy);
                }
            }
        }
        if join.in_frame {
            self.save(&join.variables);
            self.places.forget_registers();
        }
        match &mut join.places {
            None => {
                // An enclosing condition has promised the registers of `kept` to its else branch.
                let mut held = self.places.held(&join.variables);
                held.retain(|&(_, it)| {
                    context.kept.contains(it) || !self.places.saved.contains(it)
                });
                self.places.forget_registers();
                held.into_iter().for_each(|(register, var)| self.places.assign(register, var));
                join.places = Some(self.places.clone());
            }
            Some(places) => {
                let wanted = places.held(&join.variables).into_iter();
                let transfers: Vec<(Reg, Arg)> =
                    wanted.map(|(to, var)| (to, Arg::Var(var))).collect();
                self.transfer(&transfers, &VarSet::default());
                places.may_have_woken |= self.places.may_have_woken;
                places.may_have_postponed |= self.places.may_have_postponed;
            }
        }
        if must_jump {
            self.code.push(Instr::Jump(join.label));
        }
    }
}

/// For each branch, the variables that it and the later ones need.
fn needs_of(branches: &[Branch], context: Context) -> Vec<VarSet> {
    let mut needed = context.kept.clone();
    let mut needs: Vec<VarSet> = Vec::new();
    for branch in branches.iter().rev() {
        needed.add(&live_before(&branch.body, context.live));
        branch.ops().for_each(|op| op.add_variables(&mut needed));
        needs.push(needed.clone());
    }
    needs.reverse();
    needs
}
