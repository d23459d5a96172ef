//! Comparisons and the logical connectives over them, each tied to a truth value of 0 or 1.

use smallvec::{SmallVec, smallvec};

use super::domain::Domain;
use super::int::{Int, ONE, ZERO};
use super::linear::{FALSE, Relation, Sum, TRUE};
use super::solver::{Event, Kind, Progress, Solver, Step, cell_enum, require};
use crate::term::{Cell, Terms};

cell_enum! {
    /// The fields of its propagator are `Connective, P, Q, Truth`.
    enum Connective { And, Or, Implies, Same, Differ }
}

impl Connective {
    pub(super) fn name(self) -> &'static str {
        match self {
            Connective::And => "#/\\",
            Connective::Or => "#\\/",
            Connective::Implies => "#==>",
            Connective::Same => "#<==>",
            Connective::Differ => "#\\",
        }
    }

    fn holds(self, p: bool, q: bool) -> bool {
        match self {
            Connective::And => p && q,
            Connective::Or => p || q,
            Connective::Implies => !p || q,
            Connective::Same => p == q,
            Connective::Differ => p != q,
        }
    }

    /// The pairs of operands that give this result.
    fn operands_for(self, result: bool) -> SmallVec<[(bool, bool); 4]> {
        let pairs = [(false, false), (false, true), (true, false), (true, true)];
        pairs.into_iter().filter(|&(p, q)| self.holds(p, q) == result).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub(super) fn named(name: &str) -> Option<Comparison> {
        Some(match name {
            "#=" => Comparison::Equal,
            "#\\=" => Comparison::Unequal,
            "#<" => Comparison::Less,
            "#=<" => Comparison::AtMost,
            "#>" => Comparison::Greater,
            "#>=" => Comparison::AtLeast,
            _ => return None,
        })
    }

    pub(super) fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Comparison::Equal => left == right,
            Comparison::Unequal => left != right,
            Comparison::Less => left < right,
            Comparison::AtMost => left <= right,
            Comparison::Greater => left > right,
            Comparison::AtLeast => left >= right,
        }
    }

    /// Rewrites `difference self 0` with one of the three relations that propagators know.
    pub(super) fn normalize(self, difference: &mut Sum) -> Relation {
        if matches!(self, Comparison::Greater | Comparison::AtLeast) {
            difference.negate();
        }
        if matches!(self, Comparison::Less | Comparison::Greater) {
            difference.constant = difference.constant.next();
        }
        match self {
            Comparison::Equal => Relation::Equal,
            Comparison::Unequal => Relation::Unequal,
            _ => Relation::AtMost,
        }
    }
}

/// Formulas that wait to be tied to their truth values.
type Pending = SmallVec<[(Cell, Cell); 8]>;

fn truth_cell(holds: bool) -> Cell {
    if holds { TRUE } else { FALSE }
}

impl Solver<'_> {
    pub(super) fn post_formula(&mut self, whole: Cell) -> Step {
        const SUSPICIOUS_SIZE: usize = 1 << 10;
        let mut pending: Pending = smallvec![(whole, TRUE)];
        let mut size = 0;
        while let Some((formula, truth)) = pending.pop() {
            self.store.pace(16, 0)?;
            size += 1;
            if size == SUSPICIOUS_SIZE && self.store.is_cyclic(whole) {
                return Err(self.store.domain_error("clpfd_reifiable_expression", whole).into());
            }
            self.reify(self.store.resolve(formula), self.store.resolve(truth), &mut pending)?;
        }
        Ok(())
    }

    fn reify(&mut self, formula: Cell, truth: Cell, pending: &mut Pending) -> Step {
        if formula.is_var() || formula == TRUE || formula == FALSE {
            return self.alias(formula, truth);
        }
        if truth == TRUE
            && self.parts(formula).0 == Connective::Or.name()
            && self.post_choice_of_values(formula)?
        {
            return Ok(());
        }
        match self.parts(formula) {
            ("#" | "?", &[x]) => pending.push((self.expect_variable(x)?, truth)),
            ("#\\", &[p]) => self.reify_connective(Connective::Differ, p, TRUE, truth, pending)?,
            ("#<==", &[q, p]) => {
                self.reify_connective(Connective::Implies, p, q, truth, pending)?
            }
            ("in" | "in_set", &[x, domain]) => self.post_member(x, domain, truth)?,
            ("tuples_in", &[tuples, relation]) => self.post_tuples(tuples, relation, truth)?,
            _ => return self.reify_binary(formula, truth, pending),
        }
        Ok(())
    }

    fn reify_binary(&mut self, formula: Cell, truth: Cell, pending: &mut Pending) -> Step {
        if let (name, &[left, right]) = self.parts(formula) {
            if let Some(comparison) = Comparison::named(name) {
                return self.post_comparison(comparison, left, right, truth);
            }
            if let Some(&connective) = Connective::ALL.iter().find(|it| it.name() == name) {
                return self.reify_connective(connective, left, right, truth, pending);
            }
        }
        Err(self.store.domain_error("clpfd_reifiable_expression", formula).into())
    }

    fn reify_connective(
        &mut self,
        connective: Connective,
        p: Cell,
        q: Cell,
        truth: Cell,
        pending: &mut Pending,
    ) -> Step {
        let (p, q) = (self.store.resolve(p), self.store.resolve(q));
        let operands = connective.operands_for(truth == TRUE);
        let (p_truth, q_truth) = match operands[..] {
            [(p, q)] if !truth.is_var() => (truth_cell(p), truth_cell(q)),
            [(false, false), (true, true)] if !truth.is_var() => {
                let shared = self.truth_for(if p.is_compound() { q } else { p })?;
                (shared, shared)
            }
            [(false, true), (true, false)] if !truth.is_var() && q == TRUE => (FALSE, TRUE),
            _ => {
                let (p, q) = (self.truth_for(p)?, self.truth_for(q)?);
                self.post_connective(connective, p, q, truth);
                (p, q)
            }
        };
        pending.extend([(q, q_truth), (p, p_truth)]);
        Ok(())
    }

    /// A truth value to tie a resolved formula to. A variable, 0 and 1 are their own.
    fn truth_for(&mut self, formula: Cell) -> Step<Cell> {
        let is_own = formula.is_var() || formula == TRUE || formula == FALSE;
        let truth = if is_own { formula } else { self.fresh() };
        self.within(truth, &ZERO, &ONE)?;
        Ok(truth)
    }

    pub(super) fn fresh_truth(&mut self) -> Step<Cell> {
        self.truth_for(Cell::NIL)
    }

    pub(super) fn truth_of(&mut self, sum: Sum, relation: Relation) -> Step<Cell> {
        let truth = self.fresh_truth()?;
        self.post_linear(sum, relation, truth)?;
        Ok(truth)
    }

    fn post_connective(&mut self, connective: Connective, p: Cell, q: Cell, truth: Cell) {
        self.spawn(
            Kind::Connective,
            &[connective.cell(), p, q, truth],
            &[p, q, truth],
            Event::Value,
        );
    }

    pub(super) fn post_conjunction(&mut self, parts: &[Cell], truth: Cell) -> Step {
        let shortfall = Sum::of(parts.iter().map(|&part| (-&ONE, part)), Int::count(parts.len()));
        self.post_linear(shortfall, Relation::AtMost, truth)
    }

    fn post_comparison(
        &mut self,
        comparison: Comparison,
        left: Cell,
        right: Cell,
        truth: Cell,
    ) -> Step {
        if truth == TRUE && comparison == Comparison::Unequal {
            for (side, other) in [(left, right), (right, left)] {
                if let ("abs", &[inner]) = self.parts(self.store.resolve(side))
                    && let Some(distance) = self.value(other)
                {
                    return self.post_distance_differs(inner, &distance);
                }
            }
        }
        let mut conditions = Vec::new();
        let mut sum = self.subtract(left, right, (truth != TRUE).then_some(&mut conditions))?;
        let relation = comparison.normalize(&mut sum);
        if conditions.is_empty() {
            return self.post_linear(sum, relation, truth);
        }
        conditions.push(self.truth_of(sum, relation)?);
        self.post_conjunction(&conditions, truth)
    }

    /// `abs(inner) #\= distance` as two disequations, which need no further variable.
    fn post_distance_differs(&mut self, inner: Cell, distance: &Int) -> Step {
        let sum = self.subtract(inner, Cell::count(0), None)?;
        if distance.is_negative() {
            return Ok(());
        }
        for constant in [&sum.constant + distance, &sum.constant - distance] {
            self.post_linear(Sum { terms: sum.terms.clone(), constant }, Relation::Unequal, TRUE)?;
        }
        Ok(())
    }

    /// Posts `X #= 1 #\/ X #= 3 #\/ ...` as a domain. False for any other disjunction.
    fn post_choice_of_values(&mut self, formula: Cell) -> Step<bool> {
        let (mut subject, mut values) = (None, Vec::new());
        let mut pending = vec![formula];
        while let Some(part) = pending.pop() {
            // More parts than cells means sharing or a cycle, which the general way deals with.
            if values.len() + pending.len() > self.store.cells().len() {
                return Ok(false);
            }
            self.store.pace(1, 0)?;
            match self.parts(self.store.resolve(part)) {
                ("#\\/", &[p, q]) => pending.extend([p, q]),
                ("#=", &[left, right]) => {
                    let (x, other) =
                        if self.is_fixed(left) { (right, left) } else { (left, right) };
                    let x = self.store.resolve(x);
                    match self.value(other) {
                        Some(value) if x.is_var() && *subject.get_or_insert(x) == x => {
                            values.push(value)
                        }
                        _ => return Ok(false),
                    }
                }
                _ => return Ok(false),
            }
        }
        subject.map_or(Ok(false), |x| self.restrict(x, &Domain::of_values(values)).map(|()| true))
    }

    pub(super) fn run_connective(&mut self, propagator: Cell) -> Step<Progress> {
        let [connective, p, q, truth] = self.fields(propagator);
        let Some(connective) = Connective::from_cell(connective) else {
            return Ok(Progress::Entailed);
        };
        let cells = [p, q, truth];
        let mut can_be = [[false; 2]; 3];
        let mut rows = 0;
        for (a, b) in [(false, false), (false, true), (true, false), (true, true)] {
            let row = [a, b, connective.holds(a, b)];
            if (0..3).all(|at| cells[at] != truth_cell(!row[at])) {
                (0..3).for_each(|at| can_be[at][usize::from(row[at])] = true);
                rows += 1;
            }
        }
        require(rows > 0)?;
        let mut combinations = 1;
        for (cell, [can_fail, can_hold]) in cells.into_iter().zip(can_be) {
            if can_fail && can_hold {
                combinations *= 2;
            } else if cell.is_var() {
                self.decide(cell, can_hold)?;
            }
        }
        Ok(Progress::entailed_if(rows == combinations))
    }

    /// The fields of its propagator are `X, Domain, Truth`.
    fn post_member(&mut self, x: Cell, domain: Cell, truth: Cell) -> Step {
        let x = self.expect_variable(x)?;
        let domain = Domain::parse(self.store, domain)?;
        self.constrain(x);
        if self.settle_member(x, &domain, truth)? == Progress::Waiting {
            let domain = domain.write(self.store)?;
            self.spawn(Kind::Member, &[x, domain, truth], &[x, truth], Event::Domain);
        }
        Ok(())
    }

    pub(super) fn run_member(&mut self, propagator: Cell) -> Step<Progress> {
        let [x, domain, truth] = self.fields(propagator);
        let domain = Domain::parse(self.store, domain)?;
        self.settle_member(x, &domain, truth)
    }

    fn settle_member(&mut self, x: Cell, domain: &Domain, truth: Cell) -> Step<Progress> {
        match truth {
            TRUE => self.restrict(x, domain)?,
            FALSE => self.restrict(x, &domain.complement())?,
            _ => {
                let own = self.domain(x);
                let common = own.intersection(domain);
                if !common.is_empty() && common != own {
                    return Ok(Progress::Waiting);
                }
                self.decide(truth, common == own)?;
            }
        }
        Ok(Progress::Entailed)
    }
}
