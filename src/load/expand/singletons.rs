//! Finds the variables of a clause that are probably misspelt.

use std::ops::Range;

use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::syntax::{ReadTerm, Variable};
use crate::term::{Cell, Goal, Store, Terms, known};

/// Control constructs nested deeper than this count as plain goals.
const DEEPEST: usize = 64;
/// A variable that is used more often than this is taken to be meant.
const MOST_USES: usize = 16;

/// The warnings for a term just read, each with the place of its first variable.
pub(crate) fn check(store: &Store, read: &ReadTerm) -> Vec<(String, Range<usize>)> {
    let mut warnings = Vec::new();
    let mut warn = |one: &str, many: &str, is_culprit: &dyn Fn(&Variable) -> bool| {
        let culprits: Vec<&Variable> = read.variables.iter().filter(|it| is_culprit(it)).collect();
        if let Some(first) = culprits.first() {
            let names: Vec<&str> = culprits.iter().map(|it| it.name.as_str()).collect();
            let text = if names.len() == 1 { one } else { many };
            warnings.push((format!("{text}: {}", names.join(", ")), first.span.clone()));
        }
    };
    warn("singleton variable", "singleton variables", &|it| {
        it.occurrences == 1 && !is_marked(&it.name) && !is_numbered(&it.name)
    });

    if !read.quotations.is_empty() {
        return warnings;
    }
    let parts = [known::NECK, known::GRAMMAR, known::RULE_ARROW]
        .into_iter()
        .find_map(|neck| store.unpack(read.term, neck));
    let [head, body] = parts.unwrap_or([read.term, known::TRUE.cell()]);
    let is_repeated_mark = |it: &Variable| it.occurrences > 1 && is_marked(&it.name);
    if !has_branches(store, body) && !read.variables.iter().any(is_repeated_mark) {
        return warnings;
    }
    let mut paths = Paths { store, branches: Vec::new(), uses: HashMap::new(), position: 0 };
    paths.goal(head, None);
    paths.body(body, None, 0);
    warn("singleton variable in a branch", "singleton variables in a branch", &|it| {
        let is_watched = !is_marked(&it.name) && !is_numbered(&it.name);
        it.occurrences > 1 && is_watched && paths.lone_uses(it.cell).any(|lone| lone)
    });
    warn(
        "variable marked as a singleton appears more than once",
        "variables marked as singletons appear more than once",
        &|it| is_repeated_mark(it) && paths.lone_uses(it.cell).any(|lone| !lone),
    );
    warnings
}

/// `_Name` and `__name` promise a single use.
fn is_marked(name: &str) -> bool {
    name.strip_prefix('_')
        .is_some_and(|rest| rest.starts_with(|c: char| c == '_' || c.is_uppercase()))
}

/// `_123` is how variables are written, so it draws no warning either way.
fn is_numbered(name: &str) -> bool {
    name.strip_prefix('_').is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
}

fn has_branches(store: &Store, mut body: Cell) -> bool {
    let is_branching =
        |goal| matches!(Goal::as_written(store, goal), Goal::Or(_) | Goal::Not(_) | Goal::And(_));
    while let Goal::And([goal, rest]) = Goal::of(store, body) {
        if is_branching(goal) {
            return true;
        }
        body = rest;
    }
    is_branching(body)
}

/// An arm of a disjunction, or a negated goal.
struct Branch {
    parent: Option<usize>,
    /// The positions of the goals that never see this branch's bindings.
    hidden_from: Range<usize>,
}

#[derive(Clone, Copy)]
struct Use {
    position: usize,
    branch: Option<usize>,
}

struct Paths<'a> {
    store: &'a Store,
    branches: Vec<Branch>,
    uses: HashMap<Cell, SmallVec<[Use; 4]>>,
    position: usize,
}

impl Paths<'_> {
    fn goal(&mut self, goal: Cell, branch: Option<usize>) {
        let this = Use { position: self.position, branch };
        self.position += 1;
        for variable in self.store.walk(&goal).filter(|it| it.is_var()) {
            self.uses.entry(variable).or_default().push(this);
        }
    }

    fn body(&mut self, mut body: Cell, branch: Option<usize>, depth: usize) {
        let store = self.store;
        if depth > DEEPEST {
            return self.goal(body, branch);
        }
        while let Goal::And([first, rest]) | Goal::IfThen { parts: [first, rest], .. } =
            Goal::of(store, body)
        {
            self.body(first, branch, depth + 1);
            body = rest;
        }
        let mut arms = Vec::new();
        while let Goal::Or([arm, rest]) = Goal::as_written(store, body) {
            arms.push(self.branch(arm, branch, depth));
            body = rest;
        }
        if !arms.is_empty() {
            arms.push(self.branch(body, branch, depth));
            arms.iter().for_each(|&arm| self.branches[arm].hidden_from.end = self.position);
        } else if let Goal::Not(negated) = Goal::of(store, body) {
            self.branch(negated, branch, depth);
        } else {
            self.goal(body, branch);
        }
    }

    fn branch(&mut self, body: Cell, parent: Option<usize>, depth: usize) -> usize {
        let branch = self.branches.len();
        self.branches.push(Branch { parent, hidden_from: 0..usize::MAX });
        self.body(body, Some(branch), depth + 1);
        self.branches[branch].hidden_from.start = self.position;
        branch
    }

    /// For each use of a variable, whether it lies in a branch and meets no other use.
    fn lone_uses(&self, variable: Cell) -> impl Iterator<Item = bool> {
        let uses = self.uses.get(&variable).filter(|uses| uses.len() <= MOST_USES);
        let uses = uses.map_or(&[][..], |uses| uses);
        uses.iter().enumerate().map(move |(at, &this)| {
            this.branch.is_some()
                && uses[..at].iter().all(|&earlier| self.is_hidden(earlier, this))
                && uses[at + 1..].iter().all(|&later| self.is_hidden(this, later))
        })
    }

    fn is_hidden(&self, earlier: Use, later: Use) -> bool {
        std::iter::successors(earlier.branch, |&branch| self.branches[branch].parent)
            .any(|branch| self.branches[branch].hidden_from.contains(&later.position))
    }
}
