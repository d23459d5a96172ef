//! Going through a predicate's stored clauses: to call them, to inspect them or to retract them.
//!
//! A scan always looks one clause ahead, so it leaves no choice point after the last candidate.

use std::sync::Arc;

use super::resource::{Purpose, Resource, Scan};
use super::{Flow, Machine};
use crate::compile::{Clause, Pc, PredId, index_key};
use crate::database::{ClauseId, Clauses, Indexes, NONE, Pattern, rules};
use crate::term::{Cell, Store, Tag, Terms, Throw, known};

/// So few clauses are quicker to scan than to hash.
const MOST_TO_SCAN: usize = 8;

impl Scan {
    /// The first clause from `id` on that the scan sees and that may match.
    #[inline(always)]
    fn seek(&self, clauses: &Clauses, store: &Store, args: &[Cell], mut id: ClauseId) -> ClauseId {
        let table = &*clauses.table;
        let links = match (self.index, &clauses.indexes) {
            (Some(at), Some(indexes)) => &indexes.all[usize::from(at)].links,
            _ => &table.links,
        };
        while let Some(row) = table.rows.get(id as usize) {
            if row.birth > self.generation {
                return NONE;
            }
            if row.is_visible(self.generation)
                && row.clause.as_ref().is_some_and(|it| may_match(it, store, args))
            {
                break;
            }
            id = links[id as usize].next;
        }
        id
    }

    #[inline(always)]
    fn advance(&mut self, clauses: &Clauses, store: &Store, args: &[Cell]) -> ClauseId {
        let birth =
            |id: ClauseId| clauses.table.rows.get(id as usize).map_or(i64::MAX, |row| row.birth);
        let side =
            usize::from(self.ahead[1] != NONE && birth(self.ahead[1]) < birth(self.ahead[0]));
        let current = self.ahead[side];
        let next = match (self.index, &clauses.indexes) {
            (Some(at), Some(indexes)) => indexes.all[usize::from(at)].links[current as usize].next,
            _ => clauses.table.links[current as usize].next,
        };
        self.ahead[side] = self.seek(clauses, store, args, next);
        current
    }

    /// Moves on to a clause whose head may match below its principal functors too.
    #[inline(never)]
    fn skip_deep_misses(&mut self, clauses: &Clauses, store: &Store, args: &[Cell]) {
        while !self.is_over() {
            let mut after = *self;
            let row = &clauses.table.rows[after.advance(clauses, store, args) as usize];
            if row.clause.as_ref().is_some_and(|it| may_match_deep(it, store, args)) {
                break;
            }
            *self = after;
        }
    }

    #[inline(always)]
    fn is_over(&self) -> bool {
        self.ahead == [NONE; 2]
    }
}

/// Compares the principal functors of a head's arguments with those of resolved terms.
#[inline(always)]
fn may_match(clause: &Clause, store: &Store, args: &[Cell]) -> bool {
    let term = &clause.term;
    term.args(clause.head()).iter().zip(args).all(|(&pattern, &arg)| {
        if arg.is_var() || pattern.is_var() {
            true
        } else if !pattern.is_pointer() {
            pattern == arg
        } else if pattern.tag() != arg.tag() {
            false
        } else if arg.is(Tag::Struct) {
            term.cells()[pattern.index()] == store.cell(arg.index())
        } else {
            arg.is(Tag::List) || term.blob(pattern) == store.blob(arg)
        }
    })
}

fn may_match_deep(clause: &Clause, store: &Store, args: &[Cell]) -> bool {
    const MOST_PAIRS: usize = 256;
    let term = &clause.term;
    let mut pairs: smallvec::SmallVec<[(Cell, Cell); 16]> =
        term.args(clause.head()).iter().copied().zip(args.iter().copied()).collect();
    let mut next = 0;
    while let Some(&(pattern, arg)) = pairs.get(next) {
        let (pattern, arg) = (term.resolve(pattern), store.resolve(arg));
        if !pattern.is_var() && !arg.is_var() {
            if index_key(term, pattern) != index_key(store, arg) {
                return false;
            }
            let inner = term.args(pattern).iter().copied().zip(store.args(arg).iter().copied());
            pairs.extend(inner.take(MOST_PAIRS.saturating_sub(pairs.len())));
        }
        next += 1;
    }
    true
}

impl Machine {
    /// Starts a scan for the arguments in the registers.
    #[inline(always)]
    fn open_scan(&mut self, predicate: PredId, purpose: Purpose) -> Option<Scan> {
        self.note_read(predicate);
        let arity = self.world.database[predicate].functor.arity();
        self.task.registers[..arity].iter_mut().for_each(|arg| *arg = self.store.resolve(*arg));
        let generation = self.world.database.generation;
        let of_rules = self.world.database[predicate].of_rules;
        let mut scan =
            Scan { predicate, generation, index: None, ahead: [NONE; 2], purpose, of_rules };
        let table = &self.world.database[predicate].store.as_ref()?.table;
        let mut starts = [table.chain.first, NONE];
        if table.alive > MOST_TO_SCAN
            && let Some((index, chains)) = self.consult_index(predicate, arity)
        {
            (scan.index, starts) = (Some(index), chains);
        }
        let clauses = self.world.database[predicate].store.as_ref()?;
        let args = &self.task.registers[..arity];
        scan.ahead[0] = scan.seek(clauses, &self.store, args, starts[0]);
        if starts[1] != NONE {
            scan.ahead[1] = scan.seek(clauses, &self.store, args, starts[1]);
        }
        (!scan.is_over()).then_some(scan)
    }

    fn consult_index(&mut self, predicate: PredId, arity: usize) -> Option<(u8, [ClauseId; 2])> {
        let args = &self.task.registers[..arity];
        let mut call = Pattern::of_call(args);
        while !call.is_empty() {
            let clauses = self.world.database[predicate].store.as_ref()?;
            let planned = clauses.indexes.as_ref().and_then(|it| it.planned(call, clauses.len()));
            let at = planned.unwrap_or_else(|| {
                self.world.database.change_clauses(predicate, |clauses| {
                    Indexes::plan(
                        Arc::make_mut(clauses.indexes.get_or_insert_default()),
                        call,
                        &clauses.table,
                    )
                })
            })?;
            let index = &self.world.database[predicate].store.as_ref()?.indexes.as_ref()?.all[at];
            match index.pattern.hash(&self.store, args) {
                Ok(hash) => {
                    let bucket = index.buckets.get(&hash).map_or(NONE, |chain| chain.first);
                    return Some((at as u8, [bucket, index.unhashed.first]));
                }
                Err(position) => call = call.not_whole(position),
            }
        }
        None
    }

    #[inline(never)]
    pub(super) fn scan_clauses(&mut self, predicate: PredId, purpose: Purpose) -> Pc {
        match self.open_scan(predicate, purpose) {
            Some(scan) => self.next_clause(scan, false),
            None => self.backtrack(),
        }
    }

    /// A choice point under the scan raises the error if no rule commits.
    #[inline(never)]
    pub(super) fn scan_rules(&mut self, predicate: PredId) -> Pc {
        let functor = self.world.database[predicate].functor;
        let goal = self.store.callable(functor.name(), &self.task.registers[..functor.arity()]);
        let first = std::mem::replace(&mut self.task.registers[0], goal);
        self.push_choice(self.world.stubs.no_rule, 1);
        self.task.registers[0] = first;
        self.scan_clauses(predicate, Purpose::Call)
    }

    #[inline(never)]
    pub(super) fn no_rule(&mut self) -> Pc {
        let error = self.no_matching_rule(self.task.registers[0]);
        self.raise(error)
    }

    pub(crate) fn no_matching_rule(&mut self, goal: Cell) -> Throw {
        let kind = self.store.atom("matching_rule");
        let formal = self.store.compound("existence_error", &[kind, goal]);
        let name = self.store.functor(goal).map_or(goal, |it| self.store.indicator(it));
        let details = [name, self.store.new_var()];
        let context = self.store.structure(known::CONTEXT, &details);
        Throw::Ball(self.store.structure(known::ERROR, &[formal, context]))
    }

    #[inline(never)]
    pub(super) fn retry_scan(&mut self) -> Pc {
        match self.task.resources.pop() {
            Some((_, Resource::Scan(scan))) => self.next_clause(scan, true),
            _ => unreachable!("a scan's choice point owns the top resource"),
        }
    }

    /// `clause/3` and `retract/1`. `reference` is `[]` if none is wanted.
    pub(crate) fn match_clauses(
        &mut self,
        id: PredId,
        [head, body, reference]: [Cell; 3],
        purpose: Purpose,
    ) -> Flow {
        let arity = self.put_head(head);
        self.task.registers[arity..arity + 2].copy_from_slice(&[body, reference]);
        Flow::Continue(self.scan_clauses(id, purpose))
    }

    fn put_head(&mut self, head: Cell) -> usize {
        let args = self.store.args(head);
        self.task.registers[..args.len()].copy_from_slice(args);
        args.len()
    }

    #[inline(always)]
    fn next_clause(&mut self, mut scan: Scan, is_reading: bool) -> Pc {
        let Scan { predicate, purpose, of_rules, .. } = scan;
        let (arity, level) =
            (self.world.database[predicate].functor.arity(), self.task.choices.len());
        let looks_deep = self.world.database.looks_deep;
        let Some(clauses) = &mut self.world.database[predicate].store else {
            return self.backtrack();
        };
        let id = scan.advance(clauses, &self.store, &self.task.registers[..arity]);
        if !scan.is_over() && looks_deep {
            scan.skip_deep_misses(clauses, &self.store, &self.task.registers[..arity]);
        }
        if !scan.is_over() {
            if !is_reading {
                clauses.start_reading(scan.generation);
            }
            self.task.resources.push((level, Resource::Scan(scan)));
            self.push_choice(
                self.world.stubs.retry_scan,
                arity + if purpose == Purpose::Call { 0 } else { 2 },
            );
        }
        let outcome = self.apply_clause(predicate, id, purpose, of_rules, level);
        if is_reading && scan.is_over() {
            self.world.database.stop_reading(predicate);
        }
        match outcome {
            Ok(unified) => self.proceed_if(unified),
            Err(rule) => rule,
        }
    }

    /// Whether the clause unified, or else the code that runs it.
    #[inline(always)]
    fn apply_clause(
        &mut self,
        predicate: PredId,
        id: ClauseId,
        purpose: Purpose,
        is_rule: bool,
        level: usize,
    ) -> Result<bool, Pc> {
        let Some(clauses) = &self.world.database[predicate].store else { return Ok(false) };
        let row = &clauses.table.rows[id as usize];
        let (Some(clause), birth) = (&row.clause, row.birth) else { return Ok(false) };
        let arity = clause.term.args(clause.head()).len();
        if purpose == Purpose::Call && !clause.is_fact() {
            self.task.registers[arity] = Cell::count(level - usize::from(is_rule));
            return Err(self.rule_entry(
                predicate,
                birth,
                &Arc::clone(clause),
                is_rule,
                row.is_erased(),
            ));
        }
        let Some(body) = unify_head(&mut self.store, clause, &self.task.registers[..arity]) else {
            return Ok(false);
        };
        if purpose == Purpose::Call {
            return Ok(true);
        }
        let [wanted_body, wanted_reference] =
            [self.task.registers[arity], self.task.registers[arity + 1]];
        let body = match is_rule {
            true => rules::shown_body(&mut self.store, body, wanted_body),
            false => body,
        };
        let unified = self.store.unify(body, wanted_body)
            && (wanted_reference == Cell::NIL || {
                let reference = self.change().clause_reference(predicate, id);
                self.store.unify(reference, wanted_reference)
            });
        if unified && purpose == Purpose::Retract && !self.store.is_cycle_refused() {
            self.world.database.erase(predicate, id);
        }
        Ok(unified)
    }

    /// `retractall/1`. It runs in line, so it leaves the registers as they are.
    pub(crate) fn retract_all(&mut self, predicate: PredId, head: Cell) {
        let arity = self.store.args(head).len();
        let saved: smallvec::SmallVec<[Cell; 8]> = self.task.registers[..arity].into();
        self.put_head(head);
        let mut scan = self.open_scan(predicate, Purpose::Retract);
        while let Some(scan) = scan.as_mut().filter(|it| !it.is_over())
            && let Some(clauses) = &self.world.database[predicate].store
        {
            let args = &self.task.registers[..arity];
            let id = scan.advance(clauses, &self.store, args);
            let (top, mark) = (self.store.heap().cells.len(), self.store.mark());
            let clause = clauses.table.rows[id as usize].clause.as_ref();
            let matches = clause.is_some_and(|it| unify_head(&mut self.store, it, args).is_some())
                && !self.store.is_cycle_refused();
            self.store.undo(mark);
            self.store.heap_mut().cells.truncate(top);
            if matches {
                self.world.database.erase(predicate, id);
            }
        }
        self.set_arguments(&saved);
    }
}

/// Unifies a clause's head with the arguments, and returns its body.
#[inline(always)]
fn unify_head(store: &mut Store, clause: &Clause, args: &[Cell]) -> Option<Cell> {
    let base = if clause.is_flat_fact { 0 } else { store.load_block(clause.term.cells()) };
    let copy = |cell: Cell| if cell.is_pointer() { cell.shifted(base) } else { cell };
    let mut pairs = clause.term.args(clause.head()).iter().zip(args);
    pairs
        .all(|(&pattern, &arg)| store.unify(copy(pattern), arg))
        .then(|| clause.body().map_or(known::TRUE.cell(), copy))
}
