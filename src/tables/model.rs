//! The well-founded model of a program without variables, whose atoms are numbers.
//!
//! Values are propagated by counting. When that stops, the atoms that nothing can derive (an
//! unfounded set) are false, and propagation goes on.

use std::ops::Range;

use crate::term::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Truth {
    False,
    Undefined,
    True,
}

struct Rule {
    head: usize,
    body: Range<usize>,
    /// How many of its literals are not yet true.
    open: usize,
    is_dead: bool,
}

#[derive(Default)]
pub(super) struct Program {
    rules: Vec<Rule>,
    /// An atom, and whether it stands without negation.
    literals: Vec<(usize, bool)>,
}

impl Program {
    /// Adds a literal to the body of the next rule.
    pub(super) fn literal(&mut self, atom: usize, is_positive: bool) {
        self.literals.push((atom, is_positive));
    }

    /// `is_doubtful` stands for one more literal, which is undefined.
    pub(super) fn rule(&mut self, head: usize, is_doubtful: bool) {
        let body = self.rules.last().map_or(0, |it| it.body.end)..self.literals.len();
        let open = body.len() + usize::from(is_doubtful);
        self.rules.push(Rule { head, body, open, is_dead: false });
    }

    /// `go_on` is asked before each round, which takes time in the size of the program.
    pub(super) fn solve(
        mut self,
        atoms: usize,
        go_on: impl Fn() -> Result<()>,
    ) -> Result<Vec<Truth>> {
        let uses = Uses::new(&self, atoms);
        let (mut values, mut living) = (vec![Truth::Undefined; atoms], vec![0usize; atoms]);
        self.rules.iter().for_each(|rule| living[rule.head] += 1);
        let facts = self.rules.iter().filter(|rule| rule.open == 0);
        let mut decided: Vec<_> = facts.map(|rule| (rule.head, Truth::True)).collect();
        loop {
            go_on()?;
            while let Some((atom, value)) = decided.pop() {
                if values[atom] != Truth::Undefined {
                    continue;
                }
                values[atom] = value;
                for &(rule, is_positive) in uses.of(atom) {
                    let rule = &mut self.rules[rule];
                    if is_positive == (value == Truth::True) {
                        rule.open -= 1;
                        decided.extend((rule.open == 0).then_some((rule.head, Truth::True)));
                    } else if !std::mem::replace(&mut rule.is_dead, true) {
                        living[rule.head] -= 1;
                        decided
                            .extend((living[rule.head] == 0).then_some((rule.head, Truth::False)));
                    }
                }
            }
            decided.extend(self.unfounded(&values, &uses).map(|atom| (atom, Truth::False)));
            if decided.is_empty() {
                return Ok(values);
            }
        }
    }

    /// The undecided atoms that could not be derived even if every open negation held.
    fn unfounded(&self, values: &[Truth], uses: &Uses) -> impl Iterator<Item = usize> + use<> {
        let mut is_unfounded: Vec<bool> = values.iter().map(|&it| it == Truth::Undefined).collect();
        let needs = |rule: &Rule| {
            let body = self.literals[rule.body.clone()].iter();
            let needed = body.filter(|&&(atom, is_positive)| is_positive && is_unfounded[atom]);
            needed.count() + usize::from(rule.is_dead)
        };
        let mut missing: Vec<usize> = self.rules.iter().map(needs).collect();
        let mut ready: Vec<usize> = (0..missing.len()).filter(|&it| missing[it] == 0).collect();
        while let Some(rule) = ready.pop() {
            let head = self.rules[rule].head;
            if std::mem::take(&mut is_unfounded[head]) {
                for &(user, _) in uses.of(head).iter().filter(|it| it.1) {
                    missing[user] -= 1;
                    ready.extend((missing[user] == 0).then_some(user));
                }
            }
        }
        (0..values.len()).filter(move |&atom| is_unfounded[atom])
    }
}

/// For each atom, the rules whose bodies have it, and with which sign.
struct Uses {
    starts: Vec<usize>,
    all: Vec<(usize, bool)>,
}

impl Uses {
    fn new(program: &Program, atoms: usize) -> Uses {
        let mut starts = vec![0; atoms + 1];
        program.literals.iter().for_each(|&(atom, _)| starts[atom] += 1);
        (1..=atoms).for_each(|atom| starts[atom] += starts[atom - 1]);
        let mut all = vec![(0, false); program.literals.len()];
        for (number, rule) in program.rules.iter().enumerate() {
            for &(atom, is_positive) in &program.literals[rule.body.clone()] {
                starts[atom] -= 1;
                all[starts[atom]] = (number, is_positive);
            }
        }
        Uses { starts, all }
    }

    fn of(&self, atom: usize) -> &[(usize, bool)] {
        &self.all[self.starts[atom]..self.starts[atom + 1]]
    }
}
