//! Single-sided unification rules, `Head, Guard => Body`.
//!
//! A rule is stored as `Skeleton :- Tests, Guard, !, Body`, where the tests match the arguments
//! without binding them. The last clause of such a predicate raises the error for no match.

use hashbrown::HashSet;

use crate::builtins::members;
use crate::compile::Clause;
use crate::database::Predicate;
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Functor, Result, Store, Terms, Throw, known};

const NO_MATCH: &str = "$no_matching_rule";

pub(crate) const BUILTINS: &[Builtin] = &[Builtin::det(NO_MATCH, &["+Goal"], "", no_match)];

fn no_match(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let functor = m.expect_callable(a[0])?;
    let kind = m.atom("matching_rule");
    let formal = m.compound("existence_error", &[kind, a[0]]);
    let details = [m.indicator(functor), m.new_var()];
    let context = m.structure(known::CONTEXT, &details);
    Err(Throw::Ball(m.structure(known::ERROR, &[formal, context])))
}

/// The clause for `left => body`. It shares the rule's variables.
pub(crate) fn translate(s: &mut Store, left: Cell, body: Cell) -> Result<Cell> {
    let [head, mut guard] = s.unpack(left, known::COMMA).unwrap_or([left, known::TRUE.cell()]);
    let (pattern, module) = s.strip_module(head, known::USER);
    let module = (pattern != head).then_some(module);
    s.expect_callable(pattern)?;
    let mut matcher = Matcher::default();
    let skeleton = matcher.open(s, pattern);
    matcher.finish(s)?;
    // A guard that starts with `Argument = Pattern` only names a part of the head.
    loop {
        let [first, rest] = s.unpack(guard, known::COMMA).unwrap_or([guard, known::TRUE.cell()]);
        let Some([subject, pattern]) = s.unpack(first, known::EQUAL) else { break };
        if pattern.is_var() || !s.args(skeleton).iter().any(|&it| s.resolve(it) == subject) {
            break;
        }
        matcher.pending.push((subject, pattern));
        matcher.finish(s)?;
        guard = rest;
    }
    let tests = s.conjunction(&matcher.tests);
    let body = s.conjunction(&[tests, guard, known::CUT.cell(), body]);
    let head = s.qualified(module, skeleton);
    Ok(s.structure(known::NECK, &[head, body]))
}

#[derive(Default)]
struct Matcher {
    seen: HashSet<Cell>,
    /// A variable that holds a part of the call, and the pattern that it must match.
    pending: Vec<(Cell, Cell)>,
    tests: Vec<Cell>,
}

impl Matcher {
    /// The pattern with a distinct new variable for each argument.
    fn open(&mut self, s: &mut Store, pattern: Cell) -> Cell {
        let Some(functor) = s.functor(pattern).filter(|it| it.arity() > 0) else { return pattern };
        let mut args = s.args(pattern).to_vec();
        let first = self.pending.len();
        for arg in &mut args {
            *arg = s.resolve(*arg);
            if !(arg.is_var() && self.seen.insert(*arg)) {
                let subject = s.new_var();
                self.pending.push((subject, std::mem::replace(arg, subject)));
            }
        }
        self.pending[first..].reverse();
        s.structure(functor.name(), &args)
    }

    fn finish(&mut self, s: &mut Store) -> Result<()> {
        while let Some((subject, pattern)) = self.pending.pop() {
            s.pace_walk(self.pending.len() + self.tests.len())?;
            if pattern.is_compound() {
                let opened = self.open(s, pattern);
                self.tests.push(s.compound("nonvar", &[subject]));
                self.tests.push(s.structure(known::EQUAL, &[subject, opened]));
            } else {
                self.tests.push(s.compound("==", &[subject, pattern]));
            }
        }
        Ok(())
    }
}

/// The clause that ends a predicate made of rules.
pub(crate) fn fallback(s: &mut Store, functor: Functor) -> Cell {
    let head = s.general_head(functor);
    let body = s.compound(NO_MATCH, &[head]);
    s.structure(known::NECK, &[head, body])
}

/// A test for the clauses that `fallback` makes.
pub(crate) fn fallback_test(s: &Store) -> impl Fn(&Clause) -> bool + use<> {
    let marker = s.atoms.find(NO_MATCH).map(|name| Functor::new(name, 1));
    move |clause| {
        let body = clause.body().map(|body| clause.term.resolve(body));
        marker.is_some() && body.and_then(|body| clause.term.functor(body)) == marker
    }
}

pub(crate) fn is_made_of_rules(s: &Store, predicate: &Predicate) -> bool {
    let is_fallback = fallback_test(s);
    predicate.clauses().any(|clause| is_fallback(clause))
}

/// The rule that a clause was translated from. It binds the clause's variables.
pub(crate) fn restore(s: &mut Store, clause: Cell) -> Option<Cell> {
    let [head, body] = s.unpack(clause, known::NECK)?;
    let [tests, rest] = s.unpack(body, known::COMMA)?;
    let [guard, rest] = s.unpack(rest, known::COMMA)?;
    let [_, body] = s.unpack(rest, known::COMMA).filter(|it| it[0] == known::CUT.cell())?;
    for (test, _) in members(s, tests, known::USER).ok()? {
        if let Some([a, b]) = s.unpack(test, known::EQUAL).or(s.unpack_named(test, "==")) {
            s.unify(a, b);
        }
    }
    let left = if guard == known::TRUE.cell() { head } else { s.conjunction(&[head, guard]) };
    Some(s.structure(known::RULE_ARROW, &[left, body]))
}
