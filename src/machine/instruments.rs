//! Debug mode and coverage. Each has the program's clauses compiled anew with a goal before and
//! after the body, so neither costs anything while it is off.
//!
//! In debug mode the running calls are a chain of terms, innermost first, in a global variable.

use std::convert::Infallible;
use std::hash::BuildHasher;

use hashbrown::HashMap;

use super::Machine;
use crate::compile::{Clause, PredId};
use crate::term::{Cell, Store, Stored, Terms, known};

const CHAIN: &str = "$calls";
/// The arguments of a link. `RUN` is the outermost link of the recursion that it is in, or `[]`.
const GOAL: usize = 0;
const ROW: usize = 1;
const PLACE: usize = 2;
const DEPTH: usize = 3;
const PARENT: usize = 4;
const RUN: usize = 5;
/// No other call has this number.
const SERIAL: usize = 6;
/// The newest frame when the call began.
const FRAME: usize = 7;
type Link = [Cell; 8];

const LONGEST_CYCLE: usize = 4;
/// How many calls of one recursion are shown besides its first.
const SHOWN_OF_A_RUN: usize = 4;
const MOST_SHOWN: usize = 100;
/// These bound what is kept of an argument.
const SHOWN_DEPTH: usize = 4;
const SHOWN_ITEMS: usize = 8;
const SHOWN_SUBTERMS: usize = 24;

/// How often each clause has been entered, and has succeeded.
pub(crate) type Coverage = HashMap<i64, [u64; 2]>;

#[derive(Clone, Default)]
pub(crate) struct Instruments {
    is_debugging: bool,
    calls_entered: usize,
    pub(crate) coverage: Option<Coverage>,
}

impl Instruments {
    pub(crate) fn is_debugging(&self) -> bool {
        self.is_debugging
    }

    /// Whether even a fact must be compiled.
    #[inline(always)]
    pub(super) fn counts(&self, clause: &Clause) -> bool {
        self.coverage.is_some() && clause.file().is_some()
    }

    #[inline(always)]
    pub(crate) fn are_on(&self) -> bool {
        self.is_debugging || self.coverage.is_some()
    }
}

/// What a clause is counted under. It stays the same when its predicate is compiled again.
pub(crate) fn coverage_key(id: PredId, clause: &Clause) -> Option<i64> {
    let identity = (id, clause.origin()?.line, clause.cells());
    Some((foldhash::fast::FixedState::default().hash_one(identity) >> 8) as i64)
}

impl Machine {
    pub(crate) fn set_debugging(&mut self, is_on: bool) {
        if std::mem::replace(&mut self.world.instruments.is_debugging, is_on) != is_on {
            self.recompile_program();
        }
    }

    /// Starts or stops counting, and returns what was counted before.
    pub(crate) fn swap_coverage(&mut self, coverage: Option<Coverage>) -> Option<Coverage> {
        self.recompile_program();
        std::mem::replace(&mut self.world.instruments.coverage, coverage)
    }

    fn recompile_program(&mut self) {
        self.world.database.recompile(|database, module| !database.is_library(module));
    }

    /// Whether it is a predicate that the user wrote.
    pub(crate) fn is_of_program(&self, id: PredId) -> bool {
        let predicate = &self.world.database[id];
        !self.world.database.is_library(predicate.module)
            && predicate.module != known::SYSTEM
            && !self.store.name(predicate.functor.name()).starts_with('$')
    }

    /// A stored clause or rule, with the goals of the instruments that are on.
    pub(super) fn instrumented(&mut self, id: PredId, clause: &Clause) -> Clause {
        let Instruments { is_debugging, ref coverage, .. } = self.world.instruments;
        let key = coverage.as_ref().and_then(|_| coverage_key(id, clause));
        let notes_call = is_debugging && !clause.is_fact();
        if !(notes_call || key.is_some()) || !self.is_of_program(id) {
            return clause.clone();
        }
        let is_rule = self.world.database[id].of_rules;
        let Ok::<_, Infallible>(term) = Store::scratch(&mut self.store, |store| {
            let term = clause.load(store);
            let [head, whole] =
                store.unpack(term, known::NECK).unwrap_or([term, known::TRUE.cell()]);
            let parts = store.unpack(whole, known::RULE_ARROW).filter(|_| is_rule);
            let mut body = parts.map_or(whole, |[_, body]| body);
            if let Some(key) = key {
                let [before, after] = [0, 1].map(|at| [Cell::small(key), Cell::count(at)]);
                body = between(store, ("$covered", &before), body, ("$covered", &after));
            }
            if notes_call {
                let place =
                    clause.origin().map(|it| [it.file.cell(), Cell::small(it.line.get().into())]);
                let place = place.map_or(Cell::NIL, |it| store.structure(known::COLON, &it));
                let (row, serial) = (Cell::small(id.0.into()), store.new_var());
                body = between(
                    store,
                    ("$enter_call", &[head, row, place, serial]),
                    body,
                    ("$leave_call", &[serial]),
                );
            }
            let body =
                parts.map_or(body, |[guard, _]| store.structure(known::RULE_ARROW, &[guard, body]));
            let term = store.structure(known::NECK, &[head, body]);
            Ok(store.save_plain(term))
        });
        Clause::new(term, clause.origin())
    }

    fn chain(&self) -> Cell {
        let holder = self.store.atoms.find(CHAIN).and_then(|it| self.task.globals.get(&it));
        holder.map_or(Cell::NIL, |&holder| self.store.arg(holder, 0))
    }

    fn set_chain(&mut self, chain: Cell) {
        let name = *self.store.atoms.permanent(CHAIN);
        let holder = self.task.globals.get(&name).copied().unwrap_or_else(|| {
            let holder = self.store.cons(Cell::NIL, Cell::NIL);
            self.store.keep_heap();
            self.task.globals.insert(name, holder);
            holder
        });
        self.store.assign(holder.index(), chain);
    }

    /// A program can get hold of the chain, so no link is trusted.
    fn link_of(&self, link: Cell) -> Option<Link> {
        self.store.unpack(link, known::CALL)
    }

    fn links(&self) -> impl Iterator<Item = (Cell, Link)> {
        let open = |link: Cell| Some((link, self.link_of(link)?));
        std::iter::successors(open(self.chain()), move |(_, fields)| open(fields[PARENT]))
            .take(self.store.cells().len())
    }

    /// Returns the serial number of the new link.
    pub(crate) fn enter_call(&mut self, [goal, row, place]: [Cell; 3]) -> Cell {
        let depth = Cell::small(1 + self.links().next().map_or(0, |it| depth_of(it.1)));
        let again = self.links().take(LONGEST_CYCLE).find(|it| it.1[ROW] == row);
        let run =
            again.map_or(Cell::NIL, |(link, it)| if it[RUN] == Cell::NIL { link } else { it[RUN] });
        self.world.instruments.calls_entered += 1;
        let [serial, frame] =
            [self.world.instruments.calls_entered, self.task.frame].map(Cell::count);
        let link: Link = [goal, row, place, depth, self.chain(), run, serial, frame];
        let link = self.store.structure(known::CALL, &link);
        self.set_chain(link);
        serial
    }

    /// A call that a continuation has resumed is in the chain no more.
    pub(crate) fn leave_call(&mut self, serial: Cell) {
        if let Some(link) = self.link_of(self.chain()).filter(|it| it[SERIAL] == serial) {
            self.set_chain(link[PARENT]);
        }
    }

    /// Drops the calls that `shift/1` leaves on its way to the `reset/3` that has this frame.
    pub(super) fn leave_calls_from(&mut self, frame: usize) {
        if self.world.instruments.calls_entered > 0 && self.chain() != Cell::NIL {
            let outer = self.links().find(|it| it.1[FRAME].as_small() < Some(frame as i64));
            self.set_chain(outer.map_or(Cell::NIL, |it| it.0));
        }
    }

    /// In debug mode, a list of `Row-Place-Goal` with shortened goals, innermost first. An integer in
    /// it stands for so many calls that are left out.
    pub(super) fn calls_in_brief(&mut self) -> Option<Stored> {
        if !self.world.instruments.is_debugging {
            return None;
        }
        let (mut shown, mut next, mut in_runs) = (Vec::new(), self.link_of(self.chain()), 0);
        while let Some(link) = next {
            let run = self.link_of(link[RUN]).filter(|it| depth_of(link) - depth_of(*it) > 1);
            in_runs = if link[RUN] == Cell::NIL { 0 } else { in_runs + 1 };
            next = match run {
                _ if shown.len() >= MOST_SHOWN => None,
                Some(first) if in_runs > SHOWN_OF_A_RUN => Some(first),
                _ => {
                    shown.push(Ok(link));
                    self.link_of(link[PARENT])
                }
            };
            let skipped = depth_of(link) - next.map_or(0, depth_of);
            if shown.last() != Some(&Ok(link)) {
                shown.push(Err(skipped));
            }
        }
        let Ok::<_, Infallible>(calls) = Store::scratch(&mut self.store, |store| {
            let item = |it: Result<Link, i64>| match it {
                Ok(link) => {
                    let (source, goal) =
                        (store.pair(link[ROW], link[PLACE]), goal_in_brief(store, link[GOAL]));
                    store.pair(source, goal)
                }
                Err(count) => Cell::small(count),
            };
            let items: Vec<Cell> = shown.into_iter().map(item).collect();
            let list = store.list(&items);
            Ok(store.save_plain(list))
        });
        Some(calls)
    }
}

fn depth_of(link: Link) -> i64 {
    link[DEPTH].as_small().map_or(0, |it| it.clamp(0, i64::from(u32::MAX)))
}

fn between(store: &mut Store, before: (&str, &[Cell]), body: Cell, after: (&str, &[Cell])) -> Cell {
    let [before, after] = [before, after].map(|(name, args)| {
        let goal = store.compound(name, args);
        store.qualified(Some(known::SYSTEM), goal)
    });
    let rest = store.structure(known::COMMA, &[body, after]);
    store.structure(known::COMMA, &[before, rest])
}

fn goal_in_brief(store: &mut Store, goal: Cell) -> Cell {
    let Some(functor) = store.functor(goal).filter(|_| goal.is_compound()) else { return goal };
    let mut args = store.args(goal).to_vec();
    args.iter_mut().for_each(|it| *it = in_brief(store, *it, SHOWN_DEPTH, &mut { SHOWN_SUBTERMS }));
    store.structure(functor.name(), &args)
}

/// A copy with `...` for what is too much.
fn in_brief(store: &mut Store, term: Cell, depth: usize, room: &mut usize) -> Cell {
    let (mut term, more) = (store.resolve(term), store.atom("..."));
    *room = room.saturating_sub(1);
    if term.is_blob() && store.blob(term).len() > 2 * SHOWN_SUBTERMS {
        return more;
    }
    let Some(functor) = store.functor(term).filter(|_| term.is_compound()) else { return term };
    if depth == 0 || *room == 0 || functor.arity() > SHOWN_SUBTERMS {
        return more;
    } else if functor != known::CONS {
        let mut args = store.args(term).to_vec();
        args.iter_mut().for_each(|it| *it = in_brief(store, *it, depth - 1, room));
        return store.structure(functor.name(), &args);
    }
    let mut items = Vec::new();
    while store.functor(term) == Some(known::CONS) && items.len() < SHOWN_ITEMS && *room > 0 {
        items.push(in_brief(store, store.arg(term, 0), depth - 1, room));
        term = store.arg(term, 1);
    }
    let tail = in_brief(store, term, 0, room);
    store.list_with_tail(items, tail)
}
