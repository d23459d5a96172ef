//! Functional notation on dicts: each `Dict.Function` becomes a variable, and a call of `'.'/3`
//! just before the goal that holds it. The notation reads as `'$dot'/2`.

use super::dcg;
use super::meta::meta_arguments;
use crate::machine::{Builtin, Machine};
use crate::term::{Atom, Cell, Goal, Result, Store, Terms, known};

pub(crate) const BUILTINS: &[Builtin] =
    &[Builtin::det("$expand_dots", &["+Clause", "+Module", "-Expanded"], "", |m, a| {
        let module = m.expect_atom(a[1])?;
        let expanded = if has_dots(m, a[0]) { expand_clause(m, a[0], module)? } else { a[0] };
        Ok(m.unify(a[2], expanded))
    })];

fn has_dots(store: &Store, term: Cell) -> bool {
    store.walk(&term).any(|it| store.functor(it) == Some(known::DOT_CALL))
}

/// Takes a clause, a directive, a grammar rule, a `=>` rule or the definition of a function.
pub(crate) fn expand_clause(m: &mut Machine, term: Cell, context: Atom) -> Result<Cell> {
    let (mut clause, module) = m.strip_module(term, context);
    if let Some([head, body]) = m.unpack(clause, known::GRAMMAR) {
        clause = dcg::translate(m, head, body, true)?;
    }
    let expanded = match m.functor(clause).map(|it| (it.name(), it.arity())) {
        Some((neck @ (known::NECK | known::QUERY), 1)) => {
            let goal = expand_body(m, m.arg(clause, 0), module)?;
            m.structure(neck, &[goal])
        }
        Some((neck @ (known::NECK | known::RULE_ARROW), 2)) => {
            rule(m, neck, m.arg(clause, 0), Some(m.arg(clause, 1)), module)?
        }
        _ => rule(m, known::NECK, clause, None, module)?,
    };
    Ok(m.qualified((module != context).then_some(module), expanded))
}

fn rule(m: &mut Machine, neck: Atom, left: Cell, body: Option<Cell>, module: Atom) -> Result<Cell> {
    let guarded = m.unpack(left, known::COMMA).filter(|_| neck == known::RULE_ARROW);
    let (head, owner) = m.strip_module(guarded.map_or(left, |[head, _]| head), module);
    let (mut goals, mut last_goals) = (Vec::new(), Vec::new());
    let head = match m.unpack_named(head, ":=") {
        Some([call, value]) if let Some([dict, function]) = m.unpack(call, known::DOT_NAME) => {
            if !function.is_compound() {
                let error = m.expected("compound", function);
                return Err(m.explained(error, "a function is defined as Dict.name() := Value"));
            }
            let function = replace(m, function, &mut goals)?;
            let mut value = replace(m, value, &mut last_goals)?;
            if neck == known::RULE_ARROW {
                // The head of such a rule binds nothing.
                let result = m.new_var();
                last_goals.push(m.structure(known::EQUAL, &[result, value]));
                value = result;
            }
            m.extended(function, &[dict, value])?
        }
        _ if m.functor(head) == Some(known::DOT_CALL) => {
            let error = m.permission_error("define", "dict_access", head);
            return Err(m.explained(error, "a full stop must be followed by a space or a new line"));
        }
        _ => replace(m, head, &mut goals)?,
    };
    let mut left = m.qualified((owner != module).then_some(owner), head);
    if let Some([_, guard]) = guarded {
        let guard = expand_body(m, guard, module)?;
        left = m.structure(known::COMMA, &[left, guard]);
    }
    goals.extend(body.map(|body| expand_body(m, body, module)).transpose()?);
    goals.extend(last_goals);
    if goals.is_empty() {
        return Ok(left);
    }
    let body = m.conjunction(&goals);
    Ok(m.structure(neck, &[left, body]))
}

fn expand_body(m: &mut Machine, body: Cell, module: Atom) -> Result<Cell> {
    let mut expander = Expander { m, parts: Vec::new(), quantified: Vec::new() };
    let expanded = expander.later(body, module);
    while let Some(part) = expander.parts.pop() {
        expander.m.pace_walk(expander.parts.len())?;
        let goal = expander.sequence(&part)?;
        expander.m.bind(part.hole, goal);
    }
    expander.close_quantifiers().map(|()| expander.m.resolve(expanded))
}

/// A goal to expand. The result is bound to `hole`.
struct Part {
    goal: Cell,
    module: Atom,
    hole: Cell,
}

struct Expander<'a> {
    m: &'a mut Machine,
    parts: Vec<Part>,
    /// For each goal of `bagof/3` and its kin: a hole for the variables that expansion adds to it,
    /// the goal, and its expansion.
    quantified: Vec<[Cell; 3]>,
}

impl Expander<'_> {
    fn later(&mut self, goal: Cell, module: Atom) -> Cell {
        let hole = self.m.new_var();
        self.parts.push(Part { goal, module, hole });
        hole
    }

    fn sequence(&mut self, &Part { goal, module, .. }: &Part) -> Result<Cell> {
        let (mut items, mut goals) = (vec![goal], Vec::new());
        while let Some(item) = items.pop() {
            self.m.pace_walk(items.len() + goals.len())?;
            let item = self.m.resolve(item);
            let expanded = match Goal::as_written(&self.m.store, item) {
                Goal::And([first, second]) => {
                    items.extend([second, first]);
                    continue;
                }
                Goal::Variable | Goal::NotCallable => item,
                Goal::Or(parts) | Goal::IfThen { parts, .. } => {
                    let parts = parts.map(|part| self.later(part, module));
                    let name = self.m.expect_callable(item)?.name();
                    self.m.structure(name, &parts)
                }
                Goal::Not(inner) => {
                    let inner = self.later(inner, module);
                    self.m.structure(known::NOT, &[inner])
                }
                Goal::Qualified([other, inner]) => {
                    let inner = self.later(inner, other.as_atom().unwrap_or(module));
                    let other = replace(self.m, other, &mut goals)?;
                    self.m.structure(known::COLON, &[other, inner])
                }
                Goal::Plain => self.plain(item, module, &mut goals)?,
            };
            goals.push(expanded);
        }
        Ok(self.m.conjunction(&goals))
    }

    fn plain(&mut self, goal: Cell, module: Atom, before: &mut Vec<Cell>) -> Result<Cell> {
        let functor = self.m.expect_callable(goal)?;
        if functor == known::DOT_CALL {
            let value = replace(self.m, goal, before)?;
            return Ok(self.m.structure(known::CALL, &[value]));
        } else if !has_dots(self.m, goal) {
            return Ok(goal);
        }
        let specs = meta_arguments(self.m, module, functor)?.unwrap_or_default();
        let mut args = self.m.args(goal).to_vec();
        for (position, arg) in args.iter_mut().enumerate() {
            let spec = specs.get(position).copied().unwrap_or(Cell::NIL);
            *arg = match spec.as_small() {
                Some(0) => self.later(*arg, module),
                Some(extra) => self.closure(*arg, extra as usize, module, before)?,
                None if spec == known::CARET.cell() => self.quantified(*arg, module, before)?,
                None => replace(self.m, *arg, before)?,
            };
        }
        Ok(self.m.structure(functor.name(), &args))
    }

    /// The body of a lambda is a goal if the parameters take all the extra arguments.
    fn closure(
        &mut self,
        closure: Cell,
        extra: usize,
        module: Atom,
        before: &mut Vec<Cell>,
    ) -> Result<Cell> {
        if let Some([parameters, body]) = self.m.unpack_named(closure, ">>") {
            let list = self.m.unpack(parameters, known::SLASH).map_or(parameters, |[_, it]| it);
            if self.m.skip_list(list).0 >= extra {
                let parts = [replace(self.m, parameters, before)?, self.later(body, module)];
                return Ok(self.m.compound(">>", &parts));
            }
        }
        replace(self.m, closure, before)
    }

    fn quantified(&mut self, mut goal: Cell, module: Atom, before: &mut Vec<Cell>) -> Result<Cell> {
        if !has_dots(self.m, goal) {
            return Ok(goal);
        }
        let mut bound = Vec::new();
        while let Some([variables, inner]) = self.m.unpack(goal, known::CARET) {
            self.m.pace_walk(bound.len())?;
            bound.push(replace(self.m, variables, before)?);
            goal = inner;
        }
        let (added, expanded) = (self.m.new_var(), self.later(goal, module));
        self.quantified.push([added, goal, expanded]);
        bound.push(added);
        let quantify = |goal, variables| self.m.structure(known::CARET, &[variables, goal]);
        Ok(bound.into_iter().rfold(expanded, quantify))
    }

    /// Keeps the new variables from being free ones, the innermost first.
    fn close_quantifiers(&mut self) -> Result<()> {
        while let Some([hole, goal, expanded]) = self.quantified.pop() {
            self.m.pace_walk(self.quantified.len())?;
            let both = self.m.cons(goal, expanded);
            let added = self.m.variables(both).split_off(self.m.variables(goal).len());
            let added = self.m.list(&added);
            self.m.bind(hole, added);
        }
        Ok(())
    }
}

/// The term with a variable for each dot. Adds the goals that bind those, the innermost first.
fn replace(store: &mut Store, term: Cell, goals: &mut Vec<Cell>) -> Result<Cell> {
    // Each term, with how many of its arguments are done.
    let mut open = vec![(store.resolve(term), 0)];
    let mut done: Vec<Cell> = Vec::new();
    while let Some((term, next)) = open.pop() {
        store.pace(4, 8 * (2 * open.len() + done.len()))?;
        if next < store.args(term).len() {
            open.extend([(term, next + 1), (store.arg(term, next), 0)]);
            continue;
        }
        let first = done.len() - next;
        let args = &done[first..];
        let result = match store.functor(term) {
            Some(known::DOT_CALL) => {
                let value = store.new_var();
                goals.push(store.structure(known::DOT, &[args[0], args[1], value]));
                value
            }
            Some(functor) if (0..next).any(|at| store.arg(term, at) != args[at]) => {
                store.structure(functor.name(), args)
            }
            _ => term,
        };
        done.truncate(first);
        done.push(result);
    }
    Ok(done[0])
}
