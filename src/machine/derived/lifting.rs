//! Goals and lambdas that a clause hands to `catch/3`, `maplist/3` and their kin become predicates.
//!
//! Only those callers qualify that do nothing with the term but call it.

use hashbrown::HashSet;

use super::{MOST_ARGUMENTS, MOST_CONSTRUCTS, PREFIX, Source};
use crate::compile::{Clause, PredId};
use crate::machine::Machine;
use crate::term::{Cell, Functor, Goal, ListEnd, Tag, Terms, known};

enum Role {
    /// The compiler runs these arguments in line.
    InLine(std::ops::Range<usize>),
    /// The argument at this position is a goal.
    Goal(usize),
    /// The first argument is called with this many more.
    Closure(usize),
}

fn role(name: &str, arity: usize) -> Option<Role> {
    Some(match (name, arity) {
        ("forall", 2) | ("once" | "ignore", 1) => Role::InLine(0..arity),
        ("findall", 3 | 4) => Role::InLine(1..2),
        ("catch", 3) | ("call_cleanup", 2) => Role::Goal(0),
        ("aggregate_all" | "aggregate" | "bagof" | "setof" | "setup_call_cleanup", 3)
        | ("limit" | "distinct" | "order_by" | "with_output_to", 2) => Role::Goal(1),
        ("maplist", 2..=7) | ("foldl" | "scanl", 4..=7) | ("call", 2..=8) => {
            Role::Closure(arity - 1)
        }
        ("include" | "exclude", 3) | ("partition", 4) => Role::Closure(1),
        ("convlist" | "map_list_to_pairs", 3) => Role::Closure(2),
        ("predsort", 3) => Role::Closure(3),
        _ => return None,
    })
}

struct Lifting {
    owner: PredId,
    /// The variables that may have a value by now. A lambda gives none to its own.
    seen: HashSet<Cell>,
    has_lifted: bool,
}

impl Machine {
    pub(super) fn with_goals_lifted(&mut self, owner: PredId, clause: Clause) -> Clause {
        let has_role = |cell: &Cell| {
            let functor = Functor::from_cell(*cell);
            functor.name() == known::LAMBDA
                || matches!(role(self.name(functor.name()), functor.arity()), Some(Role::Goal(_)))
        };
        if clause.is_fact()
            || self.world.database.is_library(self.world.database[owner].module)
            || !functors(clause.cells()).any(has_role)
        {
            return clause;
        }
        let lifted = self.rewritten(&clause, |m, [head, body]| {
            let seen = m.variables(head).into_iter().collect();
            let mut lifting = Lifting { owner, seen, has_lifted: false };
            let body = lifting.body(m, body, &mut { MOST_CONSTRUCTS })?;
            lifting.has_lifted.then_some([head, body])
        });
        lifted.unwrap_or(clause)
    }

    /// Gives the tracer the arguments of a call as the program has them.
    pub(in crate::machine) fn restore_lifted_arguments(&mut self, arity: usize) {
        for at in 0..arity {
            let (mut closure, mut bound) = (self.store.resolve(self.registers[at]), Vec::new());
            while bound.len() < MOST_CONSTRUCTS
                && let Some([variables, inner]) = self.unpack(closure, known::CARET)
            {
                bound.push(variables);
                closure = inner;
            }
            if let Some(written) = self.as_written(closure) {
                let quantify =
                    |inner, variables| self.store.structure(known::CARET, &[variables, inner]);
                let written = bound.into_iter().rev().fold(written, quantify);
                self.registers[at] = written;
            }
        }
    }

    fn as_written(&mut self, closure: Cell) -> Option<Cell> {
        let name = self.functor(closure)?.name();
        self.name(name).starts_with(PREFIX).then_some(())?;
        let is_named = |id: PredId| self.world.database[id].functor.name() == name;
        let (_, source) = self.world.derived.sources.iter().find(|it| is_named(*it.0))?;
        let Source::Lifted(_, clause, count) = source.clone() else { return None };
        let clause = self.load(&clause);
        let [head, body] = self.unpack(clause, known::NECK)?;
        let (mut own, shared) = (self.args(head).to_vec(), self.args(closure).to_vec());
        let parameters = own.split_off(own.len() - count);
        for (variable, value) in own.into_iter().zip(shared) {
            self.unify(variable, value);
        }
        if parameters.is_empty() {
            return Some(body);
        }
        let (mut left, free) = (self.list(&parameters), self.variables(closure));
        if !free.is_empty() {
            let free = self.conjunction(&free);
            let free = self.structure(known::CURLY, &[free]);
            left = self.structure(known::SLASH, &[free, left]);
        }
        Some(self.structure(known::LAMBDA, &[left, body]))
    }
}

/// The functors in a stored term, passing over the raw words of numbers and strings.
fn functors(mut cells: &[Cell]) -> impl Iterator<Item = &Cell> {
    let each = move || {
        let (first, rest) = cells.split_first()?;
        cells = if first.is(Tag::Blob) { &rest[first.index()..] } else { rest };
        Some(first)
    };
    std::iter::from_fn(each).filter(|it| it.is(Tag::Functor))
}

impl Lifting {
    fn body(&mut self, m: &mut Machine, body: Cell, left: &mut usize) -> Option<Cell> {
        m.map_goals(body, left, &mut |m, goal, left| {
            // The tracer would show the rest of the rewritten clause.
            if goal.as_atom().is_some_and(|it| m.name(it) == "trace") {
                return None;
            }
            self.goal(m, goal, left).or_else(|| {
                self.seen.extend(m.variables(goal));
                Some(goal)
            })
        })
    }

    /// `None` if the goal stays as it is.
    fn goal(&mut self, m: &mut Machine, goal: Cell, left: &mut usize) -> Option<Cell> {
        let functor = m.functor(goal)?;
        let role = role(m.name(functor.name()), functor.arity())?;
        if !self.is_bundled(m, functor) {
            return None;
        }
        let mut args = m.args(goal).to_vec();
        let mut goals = Vec::new();
        match role {
            Role::InLine(range) => {
                for at in (0..args.len()).filter(|at| !range.contains(at)) {
                    self.seen.extend(m.variables(args[at]));
                }
                for at in range {
                    args[at] = self.body(m, args[at], left)?;
                }
            }
            Role::Goal(at) => {
                args[at] = self.quantified(m, args[at], left)?;
                self.seen.extend(m.variables(goal));
            }
            Role::Closure(extra) => {
                args[1..].iter().for_each(|&arg| self.seen.extend(m.variables(arg)));
                args[0] = self.lambda(m, args[0], extra, &mut goals)?;
            }
        }
        goals.push(m.structure(functor.name(), &args));
        Some(m.conjunction(&goals))
    }

    /// A name that is not yet visible will be autoloaded.
    fn is_bundled(&self, m: &mut Machine, functor: Functor) -> bool {
        match m.relied_on(self.owner, functor).map(|id| &m.world.database[id]) {
            Some(it) => m.world.database.is_library(it.module) && it.host().is_none(),
            None => m.flags.autoload,
        }
    }

    fn quantified(&mut self, m: &mut Machine, goal: Cell, left: &mut usize) -> Option<Cell> {
        *left = left.checked_sub(1)?;
        if let Some([bound, inner]) = m.unpack(goal, known::CARET) {
            let inner = self.quantified(m, inner, left)?;
            return Some(m.structure(known::CARET, &[bound, inner]));
        }
        match Goal::of(&m.store, goal) {
            Goal::And(_) | Goal::Or(_) | Goal::IfThen { .. } | Goal::Not(_) => {
                self.predicate(m, &m.variables(goal), &[], goal)
            }
            _ => None,
        }
    }

    /// A lambda is copied before each call. That changes nothing if the variables that it has from
    /// the clause are ground, so `goals` gets a test that picks the predicate in that case.
    fn lambda(
        &mut self,
        m: &mut Machine,
        lambda: Cell,
        extra: usize,
        goals: &mut Vec<Cell>,
    ) -> Option<Cell> {
        let [left, body] = m.unpack(lambda, known::LAMBDA)?;
        let (free, parameters) = match m.unpack(left, known::SLASH) {
            Some([free, list]) => (m.variables(m.unpack::<1>(free, known::CURLY)?[0]), list),
            None => (Vec::new(), left),
        };
        let (parameters, ListEnd::Nil) = m.list_items(parameters) else { return None };
        if parameters.len() != extra || !self.is_bundled(m, Functor::new(known::LAMBDA, 2 + extra))
        {
            return None;
        }
        let mut global = m.variables(lambda);
        global.retain(|it| self.seen.contains(it) && !free.contains(it));
        let closure = self.predicate(m, &[&free[..], &global].concat(), &parameters, body)?;
        self.seen.extend(free);
        if global.is_empty() {
            return Some(closure);
        }
        let (chosen, global) = (m.new_var(), m.list(&global));
        let test = m.library_goal("system", "ground", &[global]);
        let [then, otherwise] =
            [closure, lambda].map(|it| m.structure(known::EQUAL, &[chosen, it]));
        let first = m.structure(known::ARROW, &[test, then]);
        goals.push(m.structure(known::SEMICOLON, &[first, otherwise]));
        Some(chosen)
    }

    /// The closure `Name(Shared...)` of a predicate `Name(Shared..., Parameters...) :- Body`.
    fn predicate(
        &mut self,
        m: &mut Machine,
        shared: &[Cell],
        parameters: &[Cell],
        body: Cell,
    ) -> Option<Cell> {
        let args = [shared, parameters].concat();
        if args.len() > MOST_ARGUMENTS {
            return None;
        }
        // A variable may turn out to be a cut, and `^` means something to bagof/3. A cut must
        // spare the choices of goals that binding the parameters wakes.
        m.map_goals(body, &mut { MOST_CONSTRUCTS }, &mut |m, goal, _| {
            let (plain, _) = m.strip_module(goal, known::USER);
            let is_plain = matches!(Goal::of(&m.store, plain), Goal::Plain);
            let cuts_too_much = plain == known::CUT.cell() && !parameters.is_empty();
            let is_quantified = m.unpack::<2>(plain, known::CARET).is_some();
            (is_plain && !cuts_too_much && !is_quantified).then_some(goal)
        })?;
        let id =
            m.lifted_row(m.world.database[self.owner].module, &args, body, parameters.len())?;
        self.has_lifted = true;
        Some(m.store.callable(m.world.database[id].functor.name(), shared))
    }
}
