//! Linear equations, disequations and inequalities, each tied to a truth value.
//!
//! The fields are `Relation, Truth, Constant`, then a coefficient and a variable for each term.
//! Propagation is on bounds, except that holes pass between the last two variables of an equation.

use hashbrown::HashMap;

use super::domain::Domain;
use super::int::{Int, MINUS_ONE, ONE, ZERO};
use super::solver::{
    Cells, Event, FIRST_FIELD, Kind, Progress, Solver, Step, Term, cell_enum, require,
};
use crate::term::{Cell, Terms};

cell_enum! {
    /// How a sum compares with zero.
    enum Relation { Equal, Unequal, AtMost }
}

pub(super) const FALSE: Cell = Cell::count(0);
pub(super) const TRUE: Cell = Cell::count(1);

const FIRST_TERM: usize = FIRST_FIELD + 3;

#[derive(Clone)]
pub(super) struct Sum {
    pub(super) terms: Vec<Term>,
    pub(super) constant: Int,
}

impl Sum {
    pub(super) fn of(terms: impl IntoIterator<Item = (Int, Cell)>, constant: Int) -> Sum {
        let terms = terms.into_iter().map(|(coefficient, variable)| Term { coefficient, variable });
        Sum { terms: terms.collect(), constant }
    }

    /// `x - y + constant`.
    pub(super) fn difference(x: Cell, y: Cell, constant: Int) -> Sum {
        Sum::of([(ONE, x), (MINUS_ONE, y)], constant)
    }

    pub(super) fn negate(&mut self) {
        self.terms.iter_mut().for_each(|term| term.coefficient = -&term.coefficient);
        self.constant = -&self.constant;
    }

    /// Turns `self relation 0` into its opposite.
    pub(super) fn deny(&mut self, relation: Relation) -> Relation {
        match relation {
            Relation::Equal => Relation::Unequal,
            Relation::Unequal => Relation::Equal,
            Relation::AtMost => {
                self.negate();
                self.constant = self.constant.next();
                Relation::AtMost
            }
        }
    }
}

/// A sum of bounds, with the infinite ones counted apart so that any one can be taken out again.
struct Total {
    finite: Int,
    infinite: usize,
}

impl Total {
    #[inline]
    fn add(&mut self, bound: &Int) {
        if bound.is_finite() { self.finite = &self.finite + bound } else { self.infinite += 1 }
    }

    #[inline]
    fn without(&self, bound: &Int) -> Option<Int> {
        match (self.infinite, bound.is_finite()) {
            (0, _) => Some(&self.finite - bound),
            (1, false) => Some(self.finite.clone()),
            _ => None,
        }
    }
}

impl Solver<'_> {
    /// Moves known values into the constant, and gives each variable one term.
    pub(super) fn simplify(&self, sum: &mut Sum) {
        const FEW: usize = 16;
        let mut positions = HashMap::new();
        let mut kept = 0;
        for at in 0..sum.terms.len() {
            let variable = self.store.resolve(sum.terms[at].variable);
            if let Some(value) = self.value(variable) {
                sum.constant = &sum.constant + &(&sum.terms[at].coefficient * &value);
                continue;
            }
            let position = if sum.terms.len() <= FEW {
                sum.terms[..kept].iter().position(|it| it.variable == variable).unwrap_or(kept)
            } else {
                *positions.entry(variable).or_insert(kept)
            };
            if position == kept {
                sum.terms.swap(at, kept);
                sum.terms[kept].variable = variable;
                kept += 1;
            } else {
                let total = &sum.terms[position].coefficient + &sum.terms[at].coefficient;
                sum.terms[position].coefficient = total;
            }
        }
        sum.terms.truncate(kept);
        sum.terms.retain(|term| term.coefficient != ZERO);
    }

    /// Posts that `truth` is 1 if `sum relation 0` holds, and 0 if not.
    pub(super) fn post_linear(
        &mut self,
        mut sum: Sum,
        mut relation: Relation,
        truth: Cell,
    ) -> Step {
        let mut truth = self.store.resolve(truth);
        if truth == FALSE {
            (relation, truth) = (sum.deny(relation), TRUE);
        }
        self.simplify(&mut sum);
        let divisor = sum.terms.iter().fold(ZERO, |divisor, it| divisor.gcd(&it.coefficient));
        if divisor > ONE {
            if relation != Relation::AtMost && sum.constant.div_exact(&divisor).is_none() {
                return self.decide(truth, relation == Relation::Unequal).map(drop);
            }
            sum.terms.iter_mut().for_each(|it| it.coefficient = it.coefficient.div_floor(&divisor));
            sum.constant = sum.constant.div_ceil(&divisor);
        }
        if sum.terms.len() <= 2 && self.settle(&mut sum, relation, truth)? == Progress::Entailed {
            return Ok(());
        }
        let event = match relation {
            Relation::Unequal if truth == TRUE => Event::Value,
            Relation::Equal | Relation::Unequal if sum.terms.len() <= 2 => Event::Domain,
            _ => Event::Bounds,
        };
        let mut fields =
            Cells::from_slice(&[relation.cell(), truth, sum.constant.write(self.store)?]);
        let mut watched = Cells::from_slice(&[truth]);
        for Term { coefficient, variable } in &sum.terms {
            fields.extend_from_slice(&[coefficient.write(self.store)?, *variable]);
            watched.push(*variable);
        }
        self.spawn(Kind::Linear, &fields, &watched, event);
        Ok(())
    }

    /// The sum, over the variables that are still open, the relation and the truth value.
    #[inline]
    pub(super) fn read_linear(&mut self, propagator: Cell) -> (Sum, Relation, Cell) {
        let [relation, truth, constant] = self.fields(propagator);
        let mut terms = std::mem::take(&mut self.terms);
        terms.clear();
        let mut constant = Int::read_bound(self.store, constant);
        for &[coefficient, variable] in self.stored_terms(propagator) {
            let coefficient = Int::read_bound(self.store, coefficient);
            match self.value(variable) {
                Some(value) => constant = &constant + &(&coefficient * &value),
                None => terms.push(Term { coefficient, variable: self.store.resolve(variable) }),
            }
        }
        (Sum { terms, constant }, Relation::from_cell(relation).unwrap_or(Relation::Equal), truth)
    }

    #[inline]
    fn stored_terms(&self, propagator: Cell) -> &[[Cell; 2]] {
        self.slots(propagator).get(FIRST_TERM..).unwrap_or_default().as_chunks().0
    }

    /// Posts a linear propagator anew if a unification has put `variable` in it twice.
    pub(super) fn merge_repeated_terms(&mut self, propagator: Cell, variable: Cell) -> Step {
        let variable = self.store.resolve(variable);
        let is_it = |term: &&[Cell; 2]| self.store.resolve(term[1]) == variable;
        if self.kind(propagator) != Some(Kind::Linear)
            || self.stored_terms(propagator).iter().filter(is_it).count() < 2
        {
            return Ok(());
        }
        self.retire(propagator);
        let (sum, relation, truth) = self.read_linear(propagator);
        self.post_linear(sum, relation, truth)
    }

    pub(super) fn run_linear(&mut self, propagator: Cell) -> Step<Progress> {
        let (mut sum, relation, truth) = self.read_linear(propagator);
        let length = self.stored_terms(propagator).len();
        self.store.pace(length, 0)?;
        if let [a, b] = &sum.terms[..]
            && length > 2
            && relation == Relation::Equal
            && a.coefficient.abs() == b.coefficient.abs()
        {
            // From here on holes matter, which this propagator does not watch.
            self.retire(propagator);
            self.post_linear(sum, relation, truth)?;
            return Ok(Progress::Waiting);
        }
        let progress = self.settle(&mut sum, relation, truth);
        self.terms = sum.terms;
        progress
    }

    /// Sets a truth value.
    pub(super) fn decide(&mut self, truth: Cell, holds: bool) -> Step<Progress> {
        self.fix(truth, if holds { &ONE } else { &ZERO })?;
        Ok(Progress::Entailed)
    }

    fn settle(&mut self, sum: &mut Sum, relation: Relation, truth: Cell) -> Step<Progress> {
        match truth {
            TRUE => self.enforce(sum, relation),
            FALSE => {
                let opposite = sum.deny(relation);
                self.enforce(sum, opposite)
            }
            _ => match self.verdict(sum, relation) {
                Some(holds) => self.decide(truth, holds),
                None => Ok(Progress::Waiting),
            },
        }
    }

    /// Whether the domains already decide the relation.
    fn verdict(&self, sum: &Sum, relation: Relation) -> Option<bool> {
        let (mut low, mut high) = (sum.constant.clone(), sum.constant.clone());
        for term in &sum.terms {
            let (least, most) = self.term_bounds(term);
            (low, high) = (&low + &least, &high + &most);
        }
        if relation == Relation::AtMost {
            return if low > ZERO { Some(false) } else { (high <= ZERO).then_some(true) };
        }
        let can_be_zero = low <= ZERO
            && high >= ZERO
            && match &sum.terms[..] {
                [] => return Some(relation == Relation::Equal),
                [only] => {
                    root(only, &sum.constant).is_some_and(|it| self.contains(only.variable, &it))
                }
                [a, b] if a.coefficient.is_unit() && b.coefficient.is_unit() => {
                    let image = self.image(a, b, &sum.constant);
                    !image.intersection(&self.domain(b.variable)).is_empty()
                }
                _ => true,
            };
        (!can_be_zero).then_some(relation == Relation::Unequal)
    }

    fn enforce(&mut self, sum: &Sum, relation: Relation) -> Step<Progress> {
        match (relation, &sum.terms[..]) {
            (_, []) => require(self.verdict(sum, relation) == Some(true))?,
            (Relation::Unequal, [only]) => {
                if let Some(value) = root(only, &sum.constant) {
                    self.remove(only.variable, &value)?;
                }
            }
            (Relation::Unequal, _) => return Ok(Progress::Waiting),
            (Relation::Equal, [only]) => match root(only, &sum.constant) {
                Some(value) => self.fix(only.variable, &value)?,
                None => require(false)?,
            },
            (Relation::Equal, [a, b])
                if sum.constant == ZERO && a.coefficient == -&b.coefficient =>
            {
                self.alias(a.variable, b.variable)?;
            }
            (Relation::Equal, [a, b])
                if passes_holes(a, b, &sum.constant)
                    && (self.has_holes(a.variable) || self.has_holes(b.variable)) =>
            {
                self.restrict(b.variable, &self.image(a, b, &sum.constant))?;
                self.restrict(a.variable, &self.image(b, a, &sum.constant))?;
                return Ok(Progress::Waiting);
            }
            _ => return self.narrow_bounds(sum, relation == Relation::Equal),
        }
        Ok(Progress::Entailed)
    }

    /// What `to` can be, interval by interval of `from`, if `from + to + constant = 0`.
    fn image(&self, from: &Term, to: &Term, constant: &Int) -> Domain {
        let divisor = -&to.coefficient;
        let is_rising = from.coefficient.is_negative() == divisor.is_negative();
        self.domain(from.variable).map(|low, high| {
            let (first, last) = if is_rising { (low, high) } else { (high, low) };
            let rest = |value| &(&from.coefficient * value) + constant;
            (rest(first).div_ceil(&divisor), rest(last).div_floor(&divisor))
        })
    }

    #[inline]
    fn term_bounds(&self, Term { coefficient, variable }: &Term) -> (Int, Int) {
        let (min, max) = self.bounds(*variable);
        let (at_min, at_max) = (coefficient * &min, coefficient * &max);
        if coefficient.is_negative() { (at_max, at_min) } else { (at_min, at_max) }
    }

    /// Narrows each term to what the others leave of `sum =< 0`, or of `sum = 0`.
    fn narrow_bounds(&mut self, sum: &Sum, is_equation: bool) -> Step<Progress> {
        let start = || Total { finite: sum.constant.clone(), infinite: 0 };
        let (mut lows, mut highs) = (start(), start());
        let mut bounds = smallvec::SmallVec::<[_; 16]>::with_capacity(sum.terms.len());
        for term in &sum.terms {
            let (low, high) = self.term_bounds(term);
            lows.add(&low);
            highs.add(&high);
            bounds.push((low, high));
        }
        if !is_equation && highs.infinite == 0 && highs.finite <= ZERO {
            return Ok(Progress::Entailed);
        }
        for (term, (low, high)) in sum.terms.iter().zip(&bounds) {
            let most = lows.without(low).map_or(Int::Sup, |rest| -&rest);
            let least = highs.without(high).filter(|_| is_equation).map_or(Int::Inf, |rest| -&rest);
            if most < *high || least > *low {
                let scale = term.coefficient.abs();
                let (least, most) = (least.div_ceil(&scale), most.div_floor(&scale));
                self.signed_within(term.variable, term.coefficient.is_negative(), &least, &most)?;
            }
        }
        Ok(Progress::entailed_if(sum.terms.len() == 1))
    }
}

/// The value that makes `term + constant` zero.
#[inline]
fn root(term: &Term, constant: &Int) -> Option<Int> {
    match term.coefficient {
        Int::Small(1) => Some(-constant),
        Int::Small(-1) => Some(constant.clone()),
        _ => (-constant).div_exact(&term.coefficient),
    }
}

/// `X = Y + C`, `X = C - Y` and `X = C * Y`.
fn passes_holes(a: &Term, b: &Term, constant: &Int) -> bool {
    let (a, b) = (a.coefficient.is_unit(), b.coefficient.is_unit());
    a && b || (a || b) && *constant == ZERO
}
