//! Single-sided unification rules, `Head, Guard => Body`.
//!
//! A rule is stored as `Head :- (Guard => Body)`, so that it is indexed and inspected by the head
//! as it was written. It runs as `Skeleton :- Tests, Guard, !, Body`, where the tests match the
//! arguments without binding them.

use hashbrown::HashSet;

use crate::term::{Cell, Functor, Store, Terms, known};

/// The head of `left => body`, and its guard, which may be `true`.
pub(crate) fn head_and_guard(s: &Store, left: Cell) -> [Cell; 2] {
    s.unpack(left, known::COMMA).unwrap_or([left, known::TRUE.cell()])
}

fn parts(s: &Store, stored: Cell) -> Option<[Cell; 3]> {
    let [head, rest] = s.unpack(stored, known::NECK)?;
    let [guard, body] = s.unpack(rest, known::RULE_ARROW)?;
    Some([head, guard, body])
}

/// The rule that a stored one was written as.
pub(crate) fn written(s: &mut Store, stored: Cell) -> Cell {
    let Some([head, guard, body]) = parts(s, stored) else { return stored };
    let left = if guard == known::TRUE.cell() { head } else { s.conjunction(&[head, guard]) };
    s.structure(known::RULE_ARROW, &[left, body])
}

/// What `clause/2` gives for the body of a stored rule, unless `wanted` asks for the stored form.
pub(crate) fn shown_body(s: &mut Store, stored: Cell, wanted: Cell) -> Cell {
    match (s.unpack(stored, known::RULE_ARROW), s.unpack::<2>(wanted, known::RULE_ARROW)) {
        (Some([guard, body]), None) if guard == known::TRUE.cell() => body,
        (Some([guard, body]), None) => s.conjunction(&[guard, known::CUT.cell(), body]),
        _ => stored,
    }
}

/// The clause that runs a stored rule. It shares the rule's variables.
pub(crate) fn runnable(s: &mut Store, stored: Cell) -> Cell {
    let Some([pattern, mut guard, body]) = parts(s, stored) else { return stored };
    let mut matcher = Matcher::default();
    let skeleton = matcher.open(s, pattern);
    matcher.finish(s);
    // A guard that starts with `Argument = Pattern` only names a part of the head.
    loop {
        let [first, rest] = s.unpack(guard, known::COMMA).unwrap_or([guard, known::TRUE.cell()]);
        let Some([left, right]) = s.unpack(first, known::EQUAL) else { break };
        let (subject, pattern) = if left.is_var() { (left, right) } else { (right, left) };
        if pattern.is_var() || !s.args(skeleton).iter().any(|&it| s.resolve(it) == subject) {
            break;
        }
        matcher.pending.push((subject, pattern));
        matcher.finish(s);
        guard = rest;
    }
    let tests = s.conjunction(&matcher.tests);
    let body = s.conjunction(&[tests, guard, known::CUT.cell(), body]);
    s.structure(known::NECK, &[skeleton, body])
}

/// The clause that runs when no rule of a predicate matches.
pub(crate) fn fallback(s: &mut Store, functor: Functor) -> Cell {
    let head = s.general_head(functor);
    let body = s.compound("$no_matching_rule", &[head]);
    s.structure(known::NECK, &[head, body])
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

    fn finish(&mut self, s: &mut Store) {
        while let Some((subject, pattern)) = self.pending.pop() {
            // A part that occurs again has all its variables by then.
            if pattern.is_compound() && self.seen.insert(pattern) {
                let opened = self.open(s, pattern);
                self.tests.push(s.compound("nonvar", &[subject]));
                self.tests.push(s.structure(known::EQUAL, &[subject, opened]));
            } else {
                self.tests.push(s.compound("==", &[subject, pattern]));
            }
        }
    }
}
