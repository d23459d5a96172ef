//! Posting a constraint, given as the goal that the program wrote.

use super::domain::Domain;
use super::expression::small_value;
use super::int::Int;
use super::linear::TRUE;
use super::reify::Comparison;
use super::solver::{Kind, Solver, Step, Term, require, solve};
use crate::term::{Cell, Result, Store, Tag, Terms};

/// How deep an expression may be to be evaluated without a solver.
const SMALL_DEPTH: u32 = 6;

/// Posts a resolved goal and propagates. False if the constraints cannot hold.
pub(crate) fn post(store: &mut Store, goal: Cell) -> Result<bool> {
    match decide_at_once(store, goal) {
        Some(holds) => Ok(holds),
        None => solve(store, |solver| solver.post(goal)),
    }
}

/// Comparisons of small known values, and equations that only give a plain variable its value.
fn decide_at_once(store: &mut Store, goal: Cell) -> Option<bool> {
    let &[left, right] = store.args(goal) else { return None };
    let comparison = Comparison::named(store.name(store.functor(goal)?.name()))?;
    let values = (small_value(store, left, SMALL_DEPTH), small_value(store, right, SMALL_DEPTH));
    let (open, value) = match values {
        (Some(left), Some(right)) => return Some(comparison.holds(left, right)),
        (None, Some(value)) => (store.resolve(left), value),
        (Some(value), None) => (store.resolve(right), value),
        (None, None) => return None,
    };
    (comparison == Comparison::Equal && open.is(Tag::Ref)).then(|| {
        let value = store.int(value);
        store.unify(open, value)
    })
}

impl Solver<'_> {
    fn post(&mut self, goal: Cell) -> Step {
        match self.parts(goal) {
            ("ins", &[list, domain]) => {
                let variables = self.expect_variables(list)?;
                let domain = Domain::parse(self.store, domain)?;
                variables.into_iter().try_for_each(|variable| {
                    self.constrain(variable);
                    self.restrict(variable, &domain)
                })
            }
            ("sum", &[list, comparison, total]) => {
                let variables = self.expect_variables(list)?;
                self.post_weighted(
                    vec![Int::Small(1); variables.len()],
                    variables,
                    comparison,
                    total,
                )
            }
            ("scalar_product", &[weights, list, comparison, total]) => {
                let weights = self.store.expect_list(weights)?;
                let weights =
                    weights.into_iter().map(|it| self.expect_value(it)).collect::<Step<_>>()?;
                let variables = self.expect_variables(list)?;
                self.post_weighted(weights, variables, comparison, total)
            }
            ("all_different", &[list]) => self.post_distinct(Kind::AllDifferent, goal, list),
            ("all_distinct", &[list]) => self.post_distinct(Kind::AllDistinct, goal, list),
            ("global_cardinality", &[list, pairs]) => self.post_cardinality(goal, list, pairs),
            ("circuit", &[list]) => self.post_circuit(goal, list),
            ("element", &[index, list, value]) => self.post_element(goal, index, list, value),
            ("zcompare", &[order, x, y]) => self.post_compare(goal, order, x, y),
            ("lex_chain", &[lists]) => self.post_lex_chain(lists),
            ("serialized", &[starts, durations]) => self.post_serialized(starts, durations),
            ("cumulative", &[tasks, options]) => {
                let option = self.store.expect_list(options)?.first().copied().unwrap_or(Cell::NIL);
                self.post_cumulative(goal, tasks, self.slot(option, 0))
            }
            _ => self.post_formula(goal),
        }
    }

    fn post_weighted(
        &mut self,
        weights: Vec<Int>,
        variables: Vec<Cell>,
        comparison: Cell,
        total: Cell,
    ) -> Step {
        let name = self.store.expect_nonvar(comparison)?.as_atom();
        let Some(comparison) = name.and_then(|name| Comparison::named(self.store.name(name)))
        else {
            return Err(self.store.domain_error("scalar_product_relation", comparison).into());
        };
        require(weights.len() == variables.len())?;
        variables.iter().for_each(|&variable| self.constrain(variable));
        let mut sum = self.subtract(Cell::count(0), total, None)?;
        let terms = weights.into_iter().zip(variables);
        sum.terms.splice(..0, terms.map(|(coefficient, variable)| Term { coefficient, variable }));
        let relation = comparison.normalize(&mut sum);
        self.post_linear(sum, relation, TRUE)
    }

    /// The name and the arguments of a resolved term.
    pub(super) fn parts(&self, term: Cell) -> (&str, &[Cell]) {
        (self.store.functor(term).map_or("", |it| self.store.name(it.name())), self.slots(term))
    }

    /// A variable or an integer, resolved.
    pub(super) fn expect_variable(&mut self, term: Cell) -> Step<Cell> {
        let term = self.store.resolve(term);
        if term.is_var() || term.is_integer() {
            Ok(term)
        } else {
            Err(self.store.type_error("integer", term).into())
        }
    }

    pub(super) fn expect_variables(&mut self, list: Cell) -> Step<Vec<Cell>> {
        let items = self.store.expect_list(list)?;
        self.store.pace(items.len(), 0)?;
        items.into_iter().map(|item| self.expect_variable(item)).collect()
    }

    pub(super) fn expect_value(&mut self, term: Cell) -> Step<Int> {
        self.value(term).ok_or_else(|| self.store.expected("integer", term).into())
    }
}
