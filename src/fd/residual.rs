//! The constraints that are left on a variable, as goals that would post them again.

use super::domain::Domain;
use super::int::{Int, ZERO};
use super::linear::{FALSE, Relation, Sum, TRUE};
use super::nonlinear::Function;
use super::reify::Connective;
use super::solver::{Kind, Solver, Step, Term};
use crate::term::{Cell, known};

impl Solver<'_> {
    /// Until backtracking, each constraint is given for only the first of its variables.
    pub(crate) fn residual_goals(&mut self, variable: Cell) -> Step<Vec<Cell>> {
        let Some(record) = self.record(variable) else { return Ok(Vec::new()) };
        let live: Vec<_> =
            self.propagators(record).filter_map(|it| Some((self.kind(it)?, it))).collect();
        let mut goals = Vec::new();
        let domain = self.domain(variable);
        if live.is_empty() || domain != Domain::between(Int::Inf, Int::Sup) {
            let domain = domain.write(self.store)?;
            goals.push(self.store.compound("in", &[variable, domain]));
        }
        for (kind, propagator) in live {
            if self.mark_shown(propagator) {
                let (goal, truth) = self.goal_and_truth(kind, propagator)?;
                goals.push(match truth {
                    TRUE => goal,
                    FALSE => self.store.compound("#\\", &[goal]),
                    _ => self.store.compound("#<==>", &[goal, truth]),
                });
            }
        }
        Ok(goals)
    }

    fn goal_and_truth(&mut self, kind: Kind, propagator: Cell) -> Step<(Cell, Cell)> {
        let [first, second, third, fourth] = self.fields(propagator);
        Ok(match kind {
            Kind::Linear => self.linear_goal(propagator)?,
            Kind::Table => self.table_goal(propagator)?,
            Kind::Function => (self.function_goal(first, second, third, fourth), TRUE),
            Kind::Connective => {
                let name = Connective::from_cell(first).map_or("", Connective::name);
                (self.store.compound(name, &[second, third]), fourth)
            }
            Kind::Member => (self.store.compound("in", &[first, second]), third),
            Kind::Apart => {
                let lists = [self.store.list(&[first, third]), self.store.list(&[second, fourth])];
                (self.store.compound("serialized", &lists), TRUE)
            }
            _ => (first, TRUE),
        })
    }

    fn function_goal(&mut self, function: Cell, x: Cell, y: Cell, z: Cell) -> Cell {
        let (function, y) = match Function::from_cell(function).unwrap_or(Function::Times) {
            Function::Times if x == y => (Function::Power, Cell::count(2)),
            function => (function, y),
        };
        let value = self.store.compound(function.name(), &[x, y][..function.arity()]);
        let is_arithmetic =
            function.divides() || matches!(function, Function::Times | Function::Power);
        self.store.compound("#=", &if is_arithmetic { [value, z] } else { [z, value] })
    }

    fn linear_goal(&mut self, propagator: Cell) -> Step<(Cell, Cell)> {
        let (mut sum, mut relation, mut truth) = self.read_linear(propagator);
        if truth == FALSE {
            (relation, truth) = (sum.deny(relation), TRUE);
        }
        let is_flipped = sum.terms.iter().all(|term| term.coefficient.is_negative());
        if is_flipped {
            sum.negate();
        }
        let Sum { terms, constant } = sum;
        let is_short = terms.len() + usize::from(constant != ZERO) <= 3
            && terms.iter().all(|term| term.coefficient.is_unit())
            || terms.len() == 2 && constant == ZERO;
        let (left, right): (Vec<_>, Vec<_>) =
            terms.into_iter().partition(|it| it.coefficient > ZERO);
        let is_order = relation == Relation::AtMost;
        let stays_left = !is_order && constant > ZERO && !right.is_empty();
        let constants = if stays_left { [constant, ZERO] } else { [ZERO, -&constant] };
        let sides = [self.side(&left, &constants[0])?, self.side(&right, &constants[1])?];
        let (name, is_swapped) = match relation {
            Relation::Equal => {
                ("#=", is_short && !sides[0].is_compound() && sides[1].is_compound())
            }
            Relation::Unequal => ("#\\=", false),
            Relation::AtMost if is_flipped => ("#>=", false),
            Relation::AtMost if sides.iter().all(|side| side.is_var()) => ("#>=", true),
            Relation::AtMost => ("#=<", false),
        };
        let sides = if is_swapped { [sides[1], sides[0]] } else { sides };
        Ok((self.store.compound(name, &sides), truth))
    }

    /// The terms, without their signs, and the constant, added up.
    fn side(&mut self, terms: &[Term], constant: &Int) -> Step<Cell> {
        let mut parts = Vec::new();
        for Term { coefficient, variable } in terms {
            parts.push(if coefficient.is_unit() {
                *variable
            } else {
                let factor = coefficient.abs().write(self.store)?;
                self.store.structure(known::STAR, &[factor, *variable])
            });
        }
        if *constant != ZERO {
            parts.push(constant.write(self.store)?);
        }
        let total =
            parts.into_iter().reduce(|sum, part| self.store.structure(known::PLUS, &[sum, part]));
        Ok(total.unwrap_or(Cell::count(0)))
    }
}
