//! Going through a predicate's stored clauses: to call them, to inspect them or to retract them.
//!
//! A scan always looks one clause ahead, so it leaves no choice point after the last candidate.

use smallvec::SmallVec;

use super::profile::Work;
use super::resource::{Purpose, Resource, Scan};
use super::{Flow, Machine};
use crate::compile::{Clause, Pattern, Pc, PredId};
use crate::database::{
    Chains, ClauseId, Clauses, Items, Link, MOST_TO_SCAN, NONE, Predicate, Row, Wanted, rules,
};
use crate::term::{Cell, Store, Tag, Terms, Throw, known};

/// How many pairs of subterms are compared inside one argument before a clause is simply tried.
const MOST_PAIRS: usize = 256;

/// One step of a scan: what it reads, and how many clauses it has passed over.
struct Search<'a> {
    rows: Items<'a, Row>,
    /// Those of the scan's index.
    links: Items<'a, Link>,
    wanted: Wanted<'a>,
    misses: usize,
}

impl<'a> Search<'a> {
    #[inline(always)]
    fn new(clauses: &'a Clauses, index: Option<u8>, wanted: Wanted<'a>) -> Search<'a> {
        Search {
            rows: clauses.table.rows.items(),
            links: clauses.links(index).items(),
            wanted,
            misses: 0,
        }
    }

    #[inline(always)]
    fn after(&self, id: ClauseId) -> ClauseId {
        self.links.get(id as usize).map_or(NONE, |link| link.next)
    }

    /// The first clause from `id` on that the scan sees and that may match.
    #[inline(always)]
    fn seek(&mut self, scan: &Scan, mut id: ClauseId) -> ClauseId {
        while let Some(row) = self.rows.get(id as usize) {
            if row.birth > scan.generation {
                return NONE;
            }
            if row.is_visible(scan.generation) {
                if let Some(clause) = &row.clause
                    && may_match(clause, self.wanted)
                {
                    break;
                }
                self.misses += 1;
            }
            id = self.after(id);
        }
        id
    }

    /// Takes the scan's next candidate, and looks for the one after it.
    #[inline(always)]
    fn advance(&mut self, scan: &mut Scan) -> ClauseId {
        let current = scan.ahead[0];
        scan.ahead[0] = self.seek(scan, self.after(current));
        if scan.ahead[1] != NONE {
            scan.ahead = in_order(self.rows, scan.ahead);
        }
        current
    }

    /// It takes and gives values, so that the common path can keep its own in registers.
    #[inline(never)]
    fn start_other_chains(mut self, mut scan: Scan) -> (Chains, usize) {
        for at in 1..scan.ahead.len() {
            scan.ahead[at] = self.seek(&scan, scan.ahead[at]);
        }
        (in_order(self.rows, scan.ahead), self.misses)
    }
}

#[inline(never)]
fn in_order(rows: Items<Row>, mut chains: Chains) -> Chains {
    chains.sort_by_key(|&id| rows.get(id as usize).map_or(i64::MAX, |row| row.birth));
    chains
}

impl Scan {
    #[inline(always)]
    fn is_over(&self) -> bool {
        self.ahead[0] == NONE
    }
}

/// Whether a head agrees with resolved arguments wherever neither has a variable. This alone decides
/// whether a choice point is left, so that does not depend on which indexes there are.
#[inline(always)]
fn may_match(clause: &Clause, Wanted { store, args, is_call }: Wanted) -> bool {
    let head = clause.pattern(is_call);
    for (&pattern, &arg) in head.head_arguments().iter().zip(args) {
        if arg.is_var() {
            continue;
        }
        let pattern = head.resolve(pattern);
        let fits = pattern.is_var()
            || if pattern.is_pointer() { agree(head, pattern, store, arg) } else { pattern == arg };
        if !fits {
            return false;
        }
    }
    true
}

/// For resolved terms that are not variables.
#[inline(never)]
fn agree(term: Pattern, mut pattern: Cell, store: &Store, mut arg: Cell) -> bool {
    let (mut pending, mut room) = (SmallVec::<[(Cell, Cell); 8]>::new(), MOST_PAIRS);
    loop {
        if pattern.tag() != arg.tag()
            || arg.is(Tag::Struct) && term.cell(pattern.index()) != store.cell(arg.index())
            || arg.is_blob() && term.blob(pattern) != store.blob(arg)
        {
            return false;
        }
        let inner = term.args(pattern).iter().zip(store.args(arg)).take(room);
        room -= inner.len();
        for (&pattern, &arg) in inner.rev() {
            let (pattern, arg) = (term.resolve(pattern), store.resolve(arg));
            if pattern.is_var() || arg.is_var() {
            } else if pattern.is_pointer() {
                pending.push((pattern, arg));
            } else if pattern != arg {
                return false;
            }
        }
        let Some(next) = pending.pop() else { return true };
        (pattern, arg) = next;
    }
}

impl Machine {
    /// Starts a scan for the arguments in the registers.
    #[inline(always)]
    fn open_scan(&mut self, predicate: PredId, purpose: Purpose) -> Option<Scan> {
        self.note_read(predicate);
        let (generation, row) = (self.world.database.generation, &self.world.database[predicate]);
        let (clauses, store, of_rules) = (row.store.as_deref()?, &self.store, row.of_rules);
        let args = &mut self.registers[..row.functor.arity()];
        args.iter_mut().for_each(|arg| *arg = store.resolve(*arg));
        let wanted = Wanted { store, args, is_call: purpose == Purpose::Call };
        let found = clauses.candidates(wanted);
        let (index, ahead, is_long) = (found.index, found.chains, found.count > MOST_TO_SCAN);
        let mut scan = Scan { predicate, generation, index, ahead, is_long, purpose, of_rules };
        let mut search = Search::new(clauses, scan.index, wanted);
        scan.ahead[0] = search.seek(&scan, ahead[0]);
        let mut misses = search.misses;
        if ahead[1] != NONE {
            (scan.ahead, misses) = search.start_other_chains(scan);
        }
        self.note_misses(&scan, misses);
        (!scan.is_over()).then_some(scan)
    }

    /// The scan must not be over.
    #[inline(always)]
    fn advance_scan(&mut self, scan: &mut Scan, arity: usize) -> Option<ClauseId> {
        let clauses = self.world.database[scan.predicate].store.as_deref()?;
        let args = &self.registers[..arity];
        let wanted = Wanted { store: &self.store, args, is_call: scan.purpose == Purpose::Call };
        let mut search = Search::new(clauses, scan.index, wanted);
        let (id, misses) = (search.advance(scan), search.misses);
        self.note_misses(scan, misses);
        Some(id)
    }

    #[inline(always)]
    fn note_misses(&mut self, scan: &Scan, misses: usize) {
        if scan.is_long && misses > 0 {
            self.consider_index(scan.predicate, scan.index, scan.purpose, misses);
        }
    }

    #[inline(never)]
    fn consider_index(
        &mut self,
        predicate: PredId,
        index: Option<u8>,
        purpose: Purpose,
        misses: usize,
    ) {
        self.store.charge(misses);
        let row = &mut self.world.database[predicate];
        if row.store.as_mut().is_some_and(|it| it.note_misses(misses)) {
            let (store, args) = (&self.store, &self.registers[..row.functor.arity()]);
            let wanted = Wanted { store, args, is_call: purpose == Purpose::Call };
            if self.world.database.change_clauses(predicate, |it| it.index_for(wanted, index)) {
                self.tell_of_indexes(predicate);
            }
        }
    }

    #[inline(never)]
    pub(super) fn scan_clauses(&mut self, predicate: PredId, purpose: Purpose) -> Pc {
        self.timed(Work::Row(predicate), self.task.caller, |m| {
            match m.open_scan(predicate, purpose) {
                Some(scan) => m.next_clause(scan, false),
                None => m.backtrack(),
            }
        })
    }

    /// A choice point under the scan raises the error if no rule commits.
    #[inline(never)]
    pub(super) fn scan_rules(&mut self, predicate: PredId) -> Pc {
        let functor = self.world.database[predicate].functor;
        let goal = self.store.callable(functor.name(), &self.registers[..functor.arity()]);
        let first = std::mem::replace(&mut self.registers[0], goal);
        self.push_choice(self.world.stubs.no_rule, 1);
        self.registers[0] = first;
        self.scan_clauses(predicate, Purpose::Call)
    }

    #[inline(never)]
    pub(super) fn no_rule(&mut self) -> Pc {
        let error = self.no_matching_rule(self.registers[0]);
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
            Some((_, Resource::Scan(scan))) => {
                self.timed(Work::Row(scan.predicate), self.task.continuation, |m| {
                    m.next_clause(scan, true)
                })
            }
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
        self.registers[arity..arity + 2].copy_from_slice(&[body, reference]);
        Flow::Continue(self.scan_clauses(id, purpose))
    }

    fn put_head(&mut self, head: Cell) -> usize {
        let args = self.store.args(head);
        self.registers[..args.len()].copy_from_slice(args);
        args.len()
    }

    #[inline(always)]
    fn next_clause(&mut self, mut scan: Scan, is_reading: bool) -> Pc {
        let Scan { predicate, purpose, of_rules, .. } = scan;
        let (arity, level) =
            (self.world.database[predicate].functor.arity(), self.task.choices.len());
        let Some(id) = self.advance_scan(&mut scan, arity) else { return self.backtrack() };
        if !scan.is_over() {
            if !is_reading && let Some(clauses) = &mut self.world.database[predicate].store {
                clauses.start_reading(scan.generation, scan.index);
            }
            self.task.resources.push((level, Resource::Scan(scan)));
            self.push_choice(
                self.world.stubs.retry_scan,
                arity + if purpose == Purpose::Call { 0 } else { 2 },
            );
        }
        let outcome = self.apply_clause(predicate, id, purpose, of_rules, level);
        if is_reading && scan.is_over() {
            self.world.database.stop_reading(predicate, scan.generation, scan.index);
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
        let Some(clause) = &row.clause else { return Ok(false) };
        let arity = clause.head_arguments().len();
        if purpose == Purpose::Call && (!clause.is_fact() || self.world.instruments.counts(clause))
        {
            self.registers[arity] = Cell::count(level - usize::from(is_rule));
            return Err(match self.world.database.rule_code.get(&row.birth) {
                Some((_, code)) => Pc::start_of(code),
                None => self.enter_new_rule(predicate, id, is_rule),
            });
        }
        let Some(body) = unify_head(&mut self.store, clause, &self.registers[..arity]) else {
            return Ok(false);
        };
        if purpose == Purpose::Call {
            return Ok(true);
        }
        let [wanted_body, wanted_reference] = [self.registers[arity], self.registers[arity + 1]];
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
            self.change().settle_facts();
        }
        Ok(unified)
    }

    /// Runs a rule that has no code. Its cut barrier is in the register after its arguments.
    #[inline(never)]
    fn enter_new_rule(&mut self, predicate: PredId, id: ClauseId, is_rule: bool) -> Pc {
        let Predicate { module, functor, ref store, .. } = self.world.database[predicate];
        let row = store.as_ref().map(|it| it.table.rows[id as usize].clone());
        let Some((clause, row)) = row.as_ref().and_then(|it| Some((it.clause.as_ref()?, it)))
        else {
            return self.backtrack();
        };
        if is_rule
            || self.world.instruments.are_on()
            || self.is_worth_compiling(clause, row.birth, row.is_erased())
        {
            self.tell_of_rule(predicate, id);
            return self.rule_entry(predicate, row.birth, clause, is_rule, row.is_erased());
        }
        let (args, rest) = self.registers.split_at(functor.arity());
        let barrier = rest[0];
        let Some(body) = unify_head(&mut self.store, clause, args) else { return self.backtrack() };
        // After a last call the caller's frame is of no more use, so such frames never pile up.
        if self.task.continuation == self.world.stubs.exit_rule {
            self.deallocate();
        }
        self.push_frame(&[Cell::small(predicate.0.into())], self.world.stubs.exit_rule);
        self.set_arguments(&[body, module.cell(), barrier]);
        self.enter(self.world.hooks.body)
    }

    /// `retractall/1`. It runs in line, so it leaves the registers as they are.
    pub(crate) fn retract_all(&mut self, predicate: PredId, head: Cell) {
        let arity = self.store.args(head).len();
        if is_most_general(&self.store, head) && self.world.database.try_clear(predicate) {
            return self.note_read(predicate);
        }
        let saved: SmallVec<[Cell; 8]> = self.registers[..arity].into();
        self.put_head(head);
        let mut scan = self.open_scan(predicate, Purpose::Retract);
        while let Some(scan) = scan.as_mut().filter(|it| !it.is_over())
            && let Some(id) = self.advance_scan(scan, arity)
            && let Some(clauses) = &self.world.database[predicate].store
        {
            let args = &self.registers[..arity];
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

fn is_most_general(store: &Store, head: Cell) -> bool {
    let args = || store.args(head).iter().map(|&it| store.resolve(it));
    args().enumerate().all(|(at, arg)| arg.is_var() && args().take(at).all(|it| it != arg))
}

/// Unifies a clause's head with the arguments, and returns its body.
#[inline(always)]
fn unify_head(store: &mut Store, clause: &Clause, args: &[Cell]) -> Option<Cell> {
    let base = if clause.is_flat_fact() { 0 } else { store.load_block(clause.cells()) };
    let copy = |cell: Cell| if cell.is_pointer() { cell.shifted(base) } else { cell };
    for (&pattern, &arg) in clause.head_arguments().iter().zip(args) {
        let unified = match pattern.is_pointer() {
            true => store.unify(pattern.shifted(base), arg),
            false => store.unify_resolved(pattern, store.resolve(arg)),
        };
        if !unified {
            return None;
        }
    }
    Some(clause.body().map_or(known::TRUE.cell(), copy))
}
