//! The code that picks among a predicate's clauses: a tree of switches with chains of `Try` at
//! its leaves.

use std::cmp::Ordering;
use std::collections::VecDeque;

use hashbrown::HashMap;

use super::assemble::Assembler;
use super::code::Code;
use super::emit::{Emitter, Entry};
use super::ir::{Arg, Body, Op, Test, VarSet, live_before};
use super::listing::{BACKTRACK, Label};
use super::lower::Lowering;
use super::{Clause, Comparison, Instr, Linker, Pattern, Reg, SwitchTable, index_key};
use crate::term::{Atom, Cell, Functor, Store, Tag, Terms, known};

/// Near the top, any difference between heads is worth a switch, even a variable in one of them.
/// These bound that by argument, and by the switches that have found their term bound.
const NEAR_ARGUMENTS: usize = 8;
const NEAR_DEPTH: usize = 4;
/// Elsewhere two heads must clash. These bound the search for that, and the switches on the way.
const MOST_ARGUMENTS: usize = 32;
const MOST_SUBTERMS: usize = 128;
const MOST_SWITCHES: usize = 64;
/// A clause of fewer operations is always compiled anew for each way of entering it.
const LEAST_TO_SHARE: usize = 8;

/// Compiles a whole predicate. `prelude` runs first. A clause is tried only for calls that could
/// unify with the head of its counterpart in `heads`, which for a `=>` rule is the rule as written.
pub(crate) fn compile_predicate(
    store: &mut Store,
    linker: &mut dyn Linker,
    module: Atom,
    [clauses, heads]: [&[Clause]; 2],
    prelude: Vec<Instr>,
) -> Code {
    let mut source = Source { store, linker, module, barrier_is_passed: false };
    let bodies: Vec<Body> = clauses.iter().map(|clause| source.lower(clause)).collect();
    let arity = bodies.first().map_or(0, |body| body.parameters.len());
    let mut selector = Selector {
        code: Assembler::default(),
        clauses: heads,
        bodies: &bodies,
        entries: HashMap::new(),
        wanted: Vec::new(),
        chains: HashMap::new(),
        open_entries: Vec::new(),
        budget: 24 * clauses.len() + 64,
    };
    prelude.into_iter().for_each(|instruction| selector.code.push(instruction));
    let places: Vec<Place> = (0..arity.min(MOST_ARGUMENTS)).map(Place::argument).collect();
    let all: Vec<usize> = (0..clauses.len()).collect();
    let node = Node { clauses: &all, places: &places, depth: 0, switches: 0, free: arity as Reg };
    if clauses.len() == 1 {
        selector.entry(0, Entry::Last);
    } else {
        selector.node(node, true);
    }
    let open_entries = selector.settle_open_entries();
    let Selector { mut code, wanted, .. } = selector;
    for (at, entry, label) in wanted {
        if let Some(&open) = open_entries.get(&(at, entry)) {
            code.place(open);
            if entry == Entry::Last {
                code.push(Instr::Neck(arity as u16));
            }
        }
        code.place(label);
        source.emit(&mut code, &clauses[at], &bodies[at], entry);
    }
    code.finish(source.linker.sites())
}

/// Compiles one clause, which is passed its cut barrier after its arguments.
pub(crate) fn compile_alone(
    store: &mut Store,
    linker: &mut dyn Linker,
    module: Atom,
    clause: &Clause,
) -> Code {
    let mut source = Source { store, linker, module, barrier_is_passed: true };
    let mut code = Assembler::default();
    let body = source.lower(clause);
    source.emit(&mut code, clause, &body, Entry::Last);
    code.finish(source.linker.sites())
}

struct Source<'a> {
    store: &'a mut Store,
    linker: &'a mut dyn Linker,
    module: Atom,
    barrier_is_passed: bool,
}

impl Source<'_> {
    fn lower(&mut self, clause: &Clause) -> Body {
        let lowering = Lowering::new(self.store, self.linker);
        let compiled = lowering.compiled(clause, self.module, self.barrier_is_passed);
        compiled.unwrap_or_else(|| self.interpreted(clause))
    }

    fn interpreted(&mut self, clause: &Clause) -> Body {
        Lowering::new(self.store, self.linker).interpreted(
            clause,
            self.module,
            self.barrier_is_passed,
        )
    }

    fn emit(&mut self, code: &mut Assembler, clause: &Clause, body: &Body, entry: Entry) {
        let start = code.len();
        code.begin_clause(clause);
        if !Emitter::clause(code, body, entry) {
            code.discard_from(start);
            Emitter::clause(code, &self.interpreted(clause), entry);
        }
    }
}

/// An argument, or an argument of a compound that a switch has recognised.
#[derive(Clone)]
struct Place {
    path: Vec<usize>,
    /// The register of the enclosing compound, and the distance into it.
    within: Option<(Reg, u32)>,
}

impl Place {
    fn argument(position: usize) -> Place {
        Place { path: vec![position], within: None }
    }

    fn is_near(&self) -> bool {
        matches!(self.path[..], [..NEAR_ARGUMENTS] | [..NEAR_ARGUMENTS, 0 | 1])
    }

    /// What a clause's head has here; `None` under a variable.
    fn pattern(&self, clause: &Clause) -> Option<Cell> {
        let terms = clause.pattern(true);
        let step = |term: Cell, &at: &usize| terms.args(term).get(at).map(|&it| terms.resolve(it));
        self.path.iter().try_fold(clause.head(), step)
    }

    fn key(&self, clause: &Clause) -> Option<Cell> {
        self.pattern(clause).filter(|it| !it.is_var()).map(|it| index_key(clause, it))
    }
}

#[derive(Clone, Copy)]
struct Node<'a> {
    /// The clauses that can still match, by position.
    clauses: &'a [usize],
    /// The places not yet switched on.
    places: &'a [Place],
    /// How many of the switches on the way here found their term bound.
    depth: usize,
    switches: usize,
    /// The first register that holds neither an argument nor a place.
    free: Reg,
}

struct Selector<'a> {
    code: Assembler,
    clauses: &'a [Clause],
    bodies: &'a [Body],
    entries: HashMap<(usize, Entry), Label>,
    wanted: Vec<(usize, Entry, Label)>,
    chains: HashMap<Vec<usize>, Label>,
    /// The clauses that are tried when no switch has found its term bound.
    open_entries: Vec<(usize, Label)>,
    /// How many more cases the switches may have.
    budget: usize,
}

impl Selector<'_> {
    /// Writes the code for a node; the root's must start where the code now ends.
    fn node(&mut self, node: Node, is_root: bool) -> Label {
        if node.clauses.len() > 1 && node.switches < MOST_SWITCHES {
            // Shallow backtracking through a few clauses that cut is as quick as a switch.
            let (_, earlier) = node.clauses.split_last().unwrap_or((&0, &[]));
            let is_quick =
                earlier.len() <= 2 && earlier.iter().all(|&at| self.bodies[at].has_neck_cut());
            let places = match (is_quick, is_root) {
                (false, _) => node.places,
                (true, true) => &node.places[..node.places.len().min(1)],
                (true, false) => &[],
            };
            if let Some(at) = places.iter().position(|place| self.discriminates(node, place)) {
                return self.switch(node, at);
            }
            if !is_quick
                && node.depth < NEAR_DEPTH
                && let Some(label) = self.switch_order(node)
            {
                return label;
            }
        }
        if node.clauses.is_empty() && is_root {
            self.code.push(Instr::Backtrack);
        }
        self.chain(node.clauses, node.depth == 0 && node.switches > 0)
    }

    fn discriminates(&self, node: Node, place: &Place) -> bool {
        self.budget >= node.clauses.len()
            && (node.depth < NEAR_DEPTH && place.is_near() && self.differ(node, place)
                || self.clash(node, place))
    }

    /// Whether two heads have different keys at a place, or anywhere below it.
    fn clash(&self, node: Node, place: &Place) -> bool {
        let pattern =
            |&at: &usize| Some((self.clauses[at].pattern(true), place.pattern(&self.clauses[at])?));
        let mut pending: VecDeque<Vec<(Pattern, Cell)>> = VecDeque::new();
        pending.push_back(node.clauses.iter().filter_map(pattern).collect());
        let mut room = MOST_SUBTERMS;
        while let Some(mut terms) = pending.pop_front() {
            terms.retain(|it| !it.1.is_var());
            let [(block, first), _, ..] = terms[..] else { continue };
            if terms.iter().any(|&(it, term)| index_key(&it, term) != index_key(&block, first)) {
                return true;
            }
            let width = block.args(first).len().min(MOST_ARGUMENTS).min(room);
            room -= width;
            let column = |at| terms.iter().map(|&(it, term)| (it, it.arg(term, at))).collect();
            pending.extend((0..width).map(column));
        }
        false
    }

    fn differ(&self, node: Node, place: &Place) -> bool {
        let keys: Vec<Option<Cell>> =
            node.clauses.iter().map(|&at| place.key(&self.clauses[at])).collect();
        let differ_inside = || {
            let inner = Place { path: [place.path.as_slice(), &[0]].concat(), within: None };
            let key = |&at: &usize| inner.key(&self.clauses[at]);
            node.clauses.iter().any(|at| key(at) != key(&node.clauses[0]))
        };
        keys.iter().any(|key| *key != keys[0]) || differ_inside()
    }

    fn switch(&mut self, node: Node, chosen: usize) -> Label {
        let place = &node.places[chosen];
        let rest = &node.places[chosen + 1..];
        let start = self.code.here();
        let (register, free) = self.fetch(place, node.free);
        let at = self.code.reserve();
        let keys: Vec<Option<Cell>> =
            node.clauses.iter().map(|&at| place.key(&self.clauses[at])).collect();
        let matching = |wanted: Option<Cell>| -> Vec<usize> {
            let pairs = node.clauses.iter().zip(&keys);
            pairs.filter(|(_, key)| key.is_none() || **key == wanted).map(|it| *it.0).collect()
        };
        self.budget -= keys.len();
        // Calls that leave this place unbound get their share of switches.
        let kept = if rest.is_empty() { 0 } else { (self.budget / 4).min(4 * keys.len()) };
        self.budget -= kept;
        let (depth, switches) = (node.depth + 1, node.switches + 1);
        let deeper = Node { places: rest, depth, switches, free, ..node };
        let mut cases: Vec<(Cell, Label)> = Vec::new();
        for &key in keys.iter().flatten() {
            if cases.iter().all(|case| case.0 != key) {
                let places = [&inner_places(place, key, register), rest].concat();
                let clauses = matching(Some(key));
                self.budget = self.budget.saturating_sub(clauses.len() - 1);
                cases.push((
                    key,
                    self.node(Node { clauses: &clauses, places: &places, ..deeper }, false),
                ));
            }
        }
        let other = self.node(Node { clauses: &matching(None), ..deeper }, false);
        self.budget += kept;
        let unbound = self.node(Node { depth: node.depth, clauses: node.clauses, ..deeper }, false);
        let target =
            |key: Cell| cases.iter().find(|case| case.0 == key).map_or(BACKTRACK, |it| it.1);
        let is_list = |case: &(Cell, Label)| case.0 == known::CONS.cell() || case.0 == Cell::NIL;
        let instruction = if other == BACKTRACK && cases.iter().all(is_list) {
            Instr::SwitchList(register, [target(known::CONS.cell()), target(Cell::NIL), unbound])
        } else {
            Instr::Switch(register, SwitchTable::new(&cases, other, unbound).into())
        };
        self.code.fill(at, instruction);
        start
    }

    /// Tells clauses apart by the comparisons that they start with, if both sides are integers.
    fn switch_order(&mut self, node: Node) -> Option<Label> {
        let guards: Vec<Option<Guard>> =
            node.clauses.iter().map(|&at| first_comparison(&self.bodies[at])).collect();
        let operands = guards.iter().flatten().next()?.operands;
        let subset = |order: Ordering| -> Vec<usize> {
            let possible = |guard: &Option<Guard>| match guard {
                Some(it) if it.operands == operands => it.test.accepts(Some(order)),
                Some(it) if it.operands == [operands[1], operands[0]] => {
                    it.test.swapped().accepts(Some(order))
                }
                _ => true,
            };
            node.clauses.iter().zip(&guards).filter(|it| possible(it.1)).map(|it| *it.0).collect()
        };
        let start = self.code.here();
        let mut free = node.free;
        let registers = operands.map(|operand| match operand {
            Operand::Argument(position) => position as Reg,
            Operand::Const(value) => {
                free += 1;
                self.code.push(Instr::Const(free - 1, value));
                free - 1
            }
        });
        let at = self.code.reserve();
        let [less, equal, greater] = [Ordering::Less, Ordering::Equal, Ordering::Greater]
            .map(|order| self.chain(&subset(order), false));
        let targets = [less, equal, greater, self.chain(node.clauses, false)];
        self.code.fill(at, Instr::SwitchOrder(registers, targets.into()));
        Some(start)
    }

    fn fetch(&mut self, place: &Place, free: Reg) -> (Reg, Reg) {
        let Some((compound, distance)) = place.within else { return (place.path[0] as Reg, free) };
        self.code.push(Instr::Peek([free, compound], distance));
        (free, free + 1)
    }

    /// `is_open` says that the call has left unbound all that tells the clauses apart.
    fn chain(&mut self, clauses: &[usize], is_open: bool) -> Label {
        let Some((&last, earlier)) = clauses.split_last() else { return BACKTRACK };
        let mut next = self.entry(last, Entry::Last);
        if earlier.is_empty() {
            return next;
        }
        if let Some(&label) = self.chains.get(clauses) {
            return label;
        }
        let labels: Vec<Label> = earlier.iter().map(|_| self.code.label()).collect();
        for (at, &clause) in earlier.iter().enumerate() {
            let first = if is_open && self.may_share_code(clause) {
                let label = self.code.label();
                self.open_entries.push((clause, label));
                label
            } else {
                self.entry(clause, Entry::Tried)
            };
            self.code.place(labels[at]);
            self.code.push(Instr::Try(labels.get(at + 1).copied().unwrap_or(next), first));
        }
        next = labels[0];
        self.chains.insert(clauses.to_vec(), next);
        next
    }

    /// Whether a clause can as well make its choice point first, and then run as if it were last.
    fn may_share_code(&self, clause: usize) -> bool {
        let body = &self.bodies[clause];
        body.ops.len() >= LEAST_TO_SHARE
            && !live_before(&body.ops, &VarSet::default()).contains(body.barrier)
    }

    /// An open call seldom fails in the head, so it gains little from an entry of its own. It
    /// goes to one that is wanted anyway.
    fn settle_open_entries(&mut self) -> HashMap<(usize, Entry), Label> {
        let mut settled = HashMap::new();
        for (clause, label) in std::mem::take(&mut self.open_entries) {
            let has = |entry| self.entries.contains_key(&(clause, entry));
            let entry =
                if has(Entry::Last) && !has(Entry::Tried) { Entry::Last } else { Entry::Tried };
            self.entry(clause, entry);
            settled.insert((clause, entry), label);
        }
        settled
    }

    fn entry(&mut self, clause: usize, entry: Entry) -> Label {
        *self.entries.entry((clause, entry)).or_insert_with(|| {
            let label = self.code.label();
            self.wanted.push((clause, entry, label));
            label
        })
    }
}

/// The first arguments of a compound that has been recognised in `register`.
fn inner_places(place: &Place, key: Cell, register: Reg) -> Vec<Place> {
    if !key.is(Tag::Functor) {
        return Vec::new();
    }
    let functor = Functor::from_cell(key);
    let header = usize::from(functor != known::CONS);
    let inner = |at: usize| Place {
        path: [place.path.as_slice(), &[at]].concat(),
        within: Some((register, (header + at) as u32)),
    };
    (0..functor.arity().min(MOST_ARGUMENTS)).map(inner).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Operand {
    Argument(usize),
    Const(Cell),
}

struct Guard {
    test: Comparison,
    operands: [Operand; 2],
}

/// A comparison of arguments that only unification precedes.
fn first_comparison(body: &Body) -> Option<Guard> {
    let first = body.ops.iter().find(|op| !matches!(op, Op::Get(..) | Op::Unify(..) | Op::Wait))?;
    let Op::Test(Test::Compare(test), [left, right]) = *first else { return None };
    let operand = |arg: Arg| match arg {
        Arg::Var(var) => body.parameters.iter().position(|&it| it == var).map(Operand::Argument),
        Arg::Const(value) => Some(Operand::Const(value)),
    };
    Some(Guard { test, operands: [operand(left)?, operand(right)?] })
}
