//! Delimited continuations: `reset/3` and `shift/1`.
//!
//! A captured frame is the term `'$frame'(Point, Slots...)`. Points are numbers in a table that the
//! machine keeps, so a forged term cannot make it run from an arbitrary address.
//!
//! A cut in a continuation stays inside it. A condition that was left open commits for real: its
//! else branch is a choice point that `shift/1` leaves behind. A marker above those, which shares a
//! variable with the continuation, tells whether they are still there.

use std::ops::Range;

use hashbrown::HashMap;
use smallvec::{SmallVec, smallvec};

use super::choice::BASE;
use super::resource::Resource;
use super::run::slot_index;
use super::{Flow, Machine};
use crate::compile::{Pc, Site};
use crate::term::{Cell, Result, Terms, Throw, known};

#[derive(Clone, Default)]
pub(super) struct ResumePoints {
    addresses: Vec<Pc>,
    numbers: HashMap<Pc, usize>,
}

impl ResumePoints {
    pub(super) fn addresses(&self) -> impl Iterator<Item = Pc> {
        self.addresses.iter().copied()
    }

    fn number(&mut self, address: Pc) -> usize {
        *self.numbers.entry(address).or_insert_with(|| {
            self.addresses.push(address);
            self.addresses.len() - 1
        })
    }
}

/// The level of its choice point, the catcher, the recovery goal and its module.
const CATCH_TERMS: usize = 4;

/// What `shift/1` has found on its way to a `reset/3`.
#[derive(Default)]
struct Captured {
    frames: Vec<Cell>,
    /// The variables that say that the goal of a cleanup handler has been left.
    exits: Vec<Cell>,
    /// The choice points of catches and checks, which the continuation makes anew. Newest first.
    scopes: Vec<usize>,
    below: usize,
    lowest_condition: Option<usize>,
}

/// What the barriers of rebuilt frames cut to.
enum Barriers {
    /// No condition was open.
    Local,
    /// Nothing lies above the open conditions, so they keep these levels.
    Kept(Vec<usize>),
    /// Each open condition gets a new choice point, which stands for the old ones if they are there.
    ByProxy { marker: usize, is_there: bool },
}

/// What lies between a call and the `reset/3` that it would shift to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Surroundings {
    /// Only goals that are still to run, so the frames can be rebuilt once for many solutions.
    Plain,
    /// A cut, a catch or a check.
    Scoped,
    /// A condition whose else branch would run if the call returned nothing now.
    Negation,
    /// `findall/3`, or another goal that must finish where it began.
    Aggregation,
}

impl Machine {
    pub(crate) fn surroundings(&mut self, ball: Cell) -> Surroundings {
        let mut found = Surroundings::Plain;
        let (mut frame, mut address) = (self.task.frame, self.task.continuation);
        while frame > 0 && address != self.world.stubs.resume {
            let (stubs, site) = (&self.world.stubs, address.site());
            if address == stubs.exit_reset {
                if self.task.stack[slot_index(frame, 2)] != Cell::count(self.open_bags()) {
                    return Surroundings::Aggregation;
                } else if self.store.can_unify(self.task.stack[slot_index(frame, 0)], ball) {
                    break;
                }
                found = Surroundings::Scoped;
            } else if site.is_negated {
                return Surroundings::Negation;
            } else if !site.barriers.is_empty()
                || [stubs.exit_catch, stubs.exit_det, stubs.exit_cleanup].contains(&address)
            {
                found = Surroundings::Scoped;
            }
            (frame, address) = self.parent_of(frame);
        }
        found
    }

    pub(crate) fn enter_reset(&mut self, goal: Cell, ball: Cell, continuation: Cell) -> Flow {
        let bags = Cell::count(self.open_bags());
        self.push_frame(
            &[ball, continuation, bags, self.store.alarm_chain()],
            self.world.stubs.exit_reset,
        );
        Flow::Call(goal)
    }

    #[inline(never)]
    pub(super) fn exit_reset(&mut self) -> Pc {
        let unified = self.store.unify(self.slot(1), Cell::count(0));
        self.deallocate();
        self.proceed_if(unified)
    }

    /// A frame that no `shift/1` gets past, as it matches no count of open bags.
    pub(crate) fn enter_unshiftable(&mut self, goal: Cell) -> Flow {
        let slots = [Cell::NIL, Cell::count(0), Cell::NIL, Cell::NIL];
        self.push_frame(&slots, self.world.stubs.exit_reset);
        Flow::Call(goal)
    }

    /// Returns from the nearest `reset/3` whose ball matches.
    pub(crate) fn shift(&mut self, ball: Cell) -> Result<Flow> {
        let mut captured = Captured { below: self.task.choices.len(), ..Captured::default() };
        let (mut frame, mut address) = (self.task.frame, self.task.continuation);
        loop {
            let slot = |m: &Machine, slot: u16| m.task.stack[slot_index(frame, slot)];
            let is_reset = address == self.world.stubs.exit_reset;
            if frame == 0 {
                return Err(self.no_reset(ball, "No matching reset/1 call"));
            } else if address == self.world.stubs.resume
                || is_reset && slot(self, 2) != Cell::count(self.open_bags())
            {
                let reason = "shift/1 cannot leave findall/3, with_output_to/2 or a woken goal";
                return Err(self.no_reset(ball, reason));
            } else if is_reset && self.store.can_unify(slot(self, 0), ball) {
                break;
            } else if is_reset && self.is_filling_a_table(slot(self, 0)) {
                return Err(self.no_reset(ball, "shift/1 cannot leave a tabled predicate"));
            }
            self.capture(frame, address, &mut captured);
            (frame, address) = self.parent_of(frame);
        }
        // Only now are the catches left: without a `reset/3` they must catch the error.
        self.task.frame = frame;
        self.leave_calls_from(frame);
        let (pattern, result) = (self.slot(0), self.slot(1));
        self.store.restore_alarms(self.slot(3));
        self.deallocate();
        captured.exits.into_iter().for_each(|flag| _ = self.store.unify(flag, Cell::NIL));
        let outermost = [captured.lowest_condition, captured.scopes.last().copied()];
        for level in captured.scopes {
            if level + 1 == self.task.choices.len() {
                self.drop_choices(level);
            } else if let Some(&exited) = self.saved_by(level).last() {
                // Backtracking into the goal of this catch makes it active again.
                self.store.unify(exited, Cell::NIL);
            } else {
                self.task.choices[level].alternative = self.world.stubs.fail;
            }
        }
        if outermost.into_iter().flatten().any(|it| it < self.task.choices.len()) {
            let marker = [Cell::count(self.task.choices.len()), self.store.new_var()];
            self.set_arguments(&marker[1..]);
            self.push_choice(self.world.stubs.fail, 1);
            captured.frames.push(self.store.structure(known::MINUS, &marker));
        }
        let frames = self.store.list(&captured.frames);
        let goal = self.store.compound("call_continuation", &[frames]);
        Ok((self.store.unify(pattern, ball) && self.store.unify(result, goal)).into())
    }

    fn is_filling_a_table(&self, pattern: Cell) -> bool {
        self.store.unpack::<4>(self.store.resolve(pattern), known::TABLE_WAIT).is_some()
    }

    fn no_reset(&mut self, ball: Cell, reason: &str) -> Throw {
        let reset = self.store.atom("reset");
        let error = self.store.compound("existence_error", &[reset, ball]);
        self.store.explained(Throw::Error(error), reason)
    }

    fn capture(&mut self, frame: usize, address: Pc, captured: &mut Captured) {
        let (stubs, site) = (&self.world.stubs, address.site());
        let slot = |slot: &u16| self.task.stack[slot_index(frame, *slot)];
        if address == stubs.exit_cleanup {
            return captured.exits.push(slot(&0));
        }
        let mut terms: SmallVec<[Cell; 8]> = smallvec![Cell::NIL];
        if address == stubs.exit_catch || address == stubs.exit_det {
            let is_own = |&level: &usize| match self.task.choices[level].alternative {
                it if it == stubs.catch => self.saved_by(level).last() == Some(&slot(&0)),
                it => it == stubs.fail_det && self.task.choices[level].frame == frame,
            };
            let Some(level) = (0..captured.below).rfind(is_own) else { return };
            captured.below = level;
            captured.scopes.push(level);
            if let [own @ .., _exited] = self.saved_by(level) {
                terms.push(Cell::count(level));
                terms.extend_from_slice(own);
            }
        }
        if address != stubs.exit_catch {
            terms.extend(site.slots.iter().map(slot));
        }
        let conditions = site.barriers[..site.conditions.into()].iter().map(|it| slot(it).index());
        captured.lowest_condition = conditions.chain(captured.lowest_condition).min();
        terms[0] = Cell::count(self.world.resume_points.number(address));
        let name = self.store.atoms.intern("$frame");
        captured.frames.push(self.store.structure(name, &terms));
    }

    /// Rebuilds captured frames, which are listed innermost first.
    pub(crate) fn call_continuation(&mut self, frames: Cell) -> Result<Flow> {
        let mut terms = self.store.expect_list(frames)?;
        let marker = terms.pop_if(|it| self.store.unpack::<2>(*it, known::MINUS).is_some());
        let frames = terms.into_iter().rev().map(|term| Ok((self.resume_point(term)?, term)));
        let frames: SmallVec<[(Pc, Cell); 4]> = frames.collect::<Result<_>>()?;
        let barriers = marker.map_or(Barriers::Local, |marker| self.barriers_for(marker, &frames));
        for (address, term) in frames {
            if address == self.world.stubs.exit_catch {
                self.rebuild_catch(term, &barriers);
            } else {
                self.rebuild(address, term, &barriers);
            }
        }
        Ok(Flow::True)
    }

    fn resume_point(&mut self, frame: Cell) -> Result<Pc> {
        let args = self.store.args(frame);
        let point = args.first().and_then(|&it| self.store.resolve(it).as_count());
        let address = point.and_then(|it| self.world.resume_points.addresses.get(it));
        let is_catch = |it: &Pc| *it == self.world.stubs.exit_catch;
        let terms = |it: &Pc| if is_catch(it) { CATCH_TERMS } else { it.site().slots.len() };
        let address = address.copied().filter(|it| terms(it) + 1 == args.len());
        address.ok_or_else(|| self.store.expected("continuation", frame))
    }

    /// What a captured frame has in these slots, as levels.
    fn captured_levels(&self, site: &Site, term: Cell, slots: &[u16]) -> SmallVec<[usize; 4]> {
        let position = |slot: &u16| site.slots.iter().position(|it| it == slot).unwrap_or(0);
        let level = |slot| self.store.arg(term, position(slot) + 1).as_count().unwrap_or(0);
        slots.iter().map(|slot| level(slot).max(BASE)).collect()
    }

    fn barriers_for(&self, marker: Cell, frames: &[(Pc, Cell)]) -> Barriers {
        let (level, variable) = (self.store.arg(marker, 0).as_small(), self.store.arg(marker, 1));
        let Some(marker) = level.and_then(|it| usize::try_from(it).ok()) else {
            return Barriers::Local;
        };
        let is_there = marker < self.task.choices.len()
            && self.task.choices[marker].alternative == self.world.stubs.fail
            && matches!(self.saved_by(marker), &[saved] if self.store.resolve(saved) == variable);
        let scopes = [self.world.stubs.exit_catch, self.world.stubs.exit_det];
        let is_on_top = is_there && marker + 1 == self.task.choices.len();
        if !is_on_top || frames.iter().any(|it| scopes.contains(&it.0)) {
            return Barriers::ByProxy { marker, is_there };
        }
        let of_frame = |(address, term): &(Pc, Cell)| {
            let site = address.site();
            self.captured_levels(site, *term, &site.barriers[..site.conditions.into()])
        };
        let mut open: Vec<usize> =
            frames.iter().flat_map(of_frame).filter(|&it| it < marker).collect();
        open.sort_unstable();
        match open.first() {
            Some(&lowest) if !self.has_caller_barrier_above(lowest, marker) => Barriers::Kept(open),
            _ => Barriers::ByProxy { marker, is_there },
        }
    }

    /// Whether code that has run since the marker was made will cut to a level above this one.
    fn has_caller_barrier_above(&self, level: usize, marker: usize) -> bool {
        let (mut frame, mut address) = (self.task.frame, self.task.continuation);
        while frame > 0 {
            let is_above = |&slot: &u16| self.task.stack[slot_index(frame, slot)].index() > level;
            if address.site().barriers.iter().any(is_above) {
                return true;
            } else if frame <= self.task.choices[marker].top {
                break;
            }
            (frame, address) = self.parent_of(frame);
        }
        false
    }

    fn rebuild(&mut self, address: Pc, term: Cell, barriers: &Barriers) {
        let site = address.site();
        let old = self.captured_levels(site, term, &site.barriers);
        let mut new: SmallVec<[usize; 4]> = smallvec![self.task.choices.len(); old.len()];
        match *barriers {
            Barriers::Local => {}
            Barriers::Kept(ref open) => {
                // A cut must also remove what is made after a condition inside it has committed.
                for (new, old) in new.iter_mut().zip(old) {
                    *new = open.get(open.partition_point(|&it| it < old)).copied().unwrap_or(*new);
                }
            }
            Barriers::ByProxy { marker, is_there } => {
                let mut order: SmallVec<[usize; 4]> = (0..old.len()).collect();
                order.sort_by_key(|&at| (old[at], at < site.conditions.into()));
                for at in order {
                    new[at] = self.task.choices.len();
                    if at < site.conditions.into() && old[at] < marker {
                        self.push_proxy(if is_there { old[at]..marker } else { 0..0 });
                    }
                }
            }
        }
        self.allocate(site.frame.unwrap_or(site.slots.len() as u16));
        for (at, &slot) in site.slots.iter().enumerate() {
            self.set_slot(slot, self.store.arg(term, at + 1));
        }
        site.barriers.iter().zip(new).for_each(|(&slot, it)| self.set_slot(slot, Cell::count(it)));
        self.task.continuation = address;
        if address == self.world.stubs.exit_det {
            self.push_choice(self.world.stubs.fail_det, 0);
        }
    }

    /// Catching a ball removes the choice points made in the goal before `shift/1` too.
    fn rebuild_catch(&mut self, term: Cell, barriers: &Barriers) {
        self.push_catch([2, 3, 4].map(|at| self.store.arg(term, at)));
        let level = self.store.arg(term, 1).as_small().map_or(BASE, |it| BASE.max(it as usize));
        if let Barriers::ByProxy { marker, is_there: true } = *barriers
            && level < marker
        {
            self.push_proxy(level..marker);
        }
    }

    fn push_proxy(&mut self, levels: Range<usize>) {
        self.task.resources.push((self.task.choices.len(), Resource::Proxy(levels)));
        self.push_choice(self.world.stubs.release, 0);
    }

    fn resource_at(&self, level: usize) -> Option<&Resource> {
        let at = self.task.resources.binary_search_by_key(&level, |it| it.0).ok()?;
        Some(&self.task.resources[at].1)
    }

    /// The choice points that the one at `level` stands for.
    pub(super) fn proxied(&self, level: usize) -> Range<usize> {
        match self.resource_at(level) {
            Some(Resource::Proxy(levels)) => levels.clone(),
            _ => 0..0,
        }
    }

    /// Makes choice points fail. They cannot be removed, as the caller of a continuation has its
    /// own above them.
    pub(super) fn disable(&mut self, levels: Range<usize>) {
        let mut pending: SmallVec<[Range<usize>; 2]> = smallvec![levels];
        while let Some(levels) = pending.pop() {
            for level in levels {
                let at = self.task.resources.binary_search_by_key(&level, |it| it.0).ok();
                self.task.choices[level].alternative =
                    match at.map(|at| &mut self.task.resources[at].1) {
                        None => self.world.stubs.fail,
                        Some(Resource::Cleanup) => continue,
                        Some(Resource::Proxy(older)) => {
                            pending.push(std::mem::take(older));
                            continue;
                        }
                        Some(_) => self.world.stubs.release,
                    };
            }
        }
    }

    /// A soft cut disables only the else branch, wherever the proxies lead.
    pub(super) fn disable_else_branch(&mut self, proxy: usize) {
        let first = |&level: &usize| self.proxied(level).next();
        if let Some(level) = std::iter::successors(first(&proxy), first).last()
            && self.resource_at(level).is_none()
        {
            self.task.choices[level].alternative = self.world.stubs.fail;
        }
    }
}
