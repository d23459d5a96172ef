//! Settling the conditional answers of a component that has no work left.
//!
//! Their conditions are a program without variables. Its well-founded model makes each answer
//! true, false or undefined, and what is left of the conditions is the residual program.

use hashbrown::HashMap;

use super::answers::Answer;
use super::delays::{Condition, Literal, instance, negative_literal, positive_literal};
use super::evaluation::Incomplete;
use super::model::{Program, Truth};
use super::variant::Flattener;
use crate::term::{Cell, Result, Store, known};

/// The atoms are first the tables, each of which holds if one of its answers does, and then the
/// conditional answers.
struct Atoms {
    leader: usize,
    tables: usize,
    answers: HashMap<(usize, usize), usize>,
}

impl Atoms {
    /// The atom and the sign of a literal. An answer that has become unconditional has none.
    fn of(&self, literal: &Literal) -> Option<(usize, bool)> {
        match *literal {
            Literal::Negation(place) => {
                place.checked_sub(self.leader).filter(|&it| it < self.tables).map(|it| (it, false))
            }
            Literal::Answer(place, at) => self.answers.get(&(place, at)).map(|&it| (it, true)),
            Literal::Undefined(_) => None,
        }
    }

    fn truth(&self, literal: &Literal, values: &[Truth]) -> Truth {
        match self.of(literal).map(|(atom, is_positive)| (values[atom], is_positive)) {
            None if literal.stored().is_some() => Truth::Undefined,
            None | Some((Truth::False, false)) => Truth::True,
            Some((Truth::True, false)) => Truth::False,
            Some((value, _)) => value,
        }
    }
}

/// Returns, for each table from `leader` up, the flat form of `[]-Rules`, where a rule is
/// `Instance-Literals`. It is empty if the table has no undefined answer.
pub(super) fn settle(
    store: &mut Store,
    tables: &mut [Incomplete],
    leader: usize,
) -> Result<Vec<Box<[Cell]>>> {
    let count = tables.len() - leader;
    let mut atoms = Atoms { leader, tables: count, answers: HashMap::new() };
    let mut program = Program::default();
    for (place, table) in tables.iter().enumerate().skip(leader) {
        if table.answers.has_truth() {
            program.rule(place - leader, false);
        }
        for &Condition { position, .. } in &table.conditions {
            let next = count + atoms.answers.len();
            if Answer::at(table.answers.log(), position).conditional
                && *atoms.answers.entry((place, position)).or_insert(next) == next
            {
                program.literal(next, true);
                program.rule(place - leader, false);
            }
        }
    }
    for (place, table) in tables.iter().enumerate().skip(leader) {
        for Condition { position, literals } in &table.conditions {
            if let Some(&head) = atoms.answers.get(&(place, *position)) {
                let known = literals.iter().filter_map(|it| atoms.of(it));
                known.for_each(|(atom, is_positive)| program.literal(atom, is_positive));
                program.rule(head, literals.iter().any(|it| it.stored().is_some()));
            }
        }
    }
    let values = program.solve(count + atoms.answers.len(), || store.check_limits())?;
    let (mut flat, mut residuals, mut cells) = (Flattener::default(), Vec::new(), 0);
    for place in leader..tables.len() {
        flat.clear();
        Store::scratch(store, |store| {
            flatten_rules(store, tables, place, &atoms, &values, &mut flat)
        })?;
        cells += flat.block.len();
        store.ensure_cells(cells)?;
        residuals.push(flat.block.as_slice().into());
    }
    for (&(place, position), &atom) in &atoms.answers {
        match values[atom] {
            Truth::True => tables[place].answers.confirm(position),
            Truth::False => tables[place].answers.refute(position),
            Truth::Undefined => {}
        }
    }
    Ok(residuals)
}

fn flatten_rules(
    store: &mut Store,
    tables: &[Incomplete],
    place: usize,
    atoms: &Atoms,
    values: &[Truth],
    flat: &mut Flattener,
) -> Result<()> {
    let (table, mut rules) = (&tables[place], Vec::new());
    for Condition { position, literals } in &table.conditions {
        let head = atoms.answers.get(&(place, *position));
        if head.is_none_or(|&atom| values[atom] != Truth::Undefined)
            || literals.iter().any(|it| atoms.truth(it, values) == Truth::False)
        {
            continue;
        }
        let open = literals.iter().filter(|it| atoms.truth(it, values) == Truth::Undefined);
        let body: Vec<Cell> = open.map(|it| describe(store, tables, it)).collect::<Result<_>>()?;
        let head = instance(store, &table.call, Answer::at(table.answers.log(), *position))?;
        let parts = [head, store.list(&body)];
        rules.push(store.structure(known::MINUS, &parts));
        store.ensure_cells(rules.len())?;
    }
    if rules.is_empty() {
        return Ok(());
    }
    let parts = [Cell::NIL, store.list(&rules)];
    let term = store.structure(known::MINUS, &parts);
    flat.append_arguments(store, term)
}

/// A literal as a term that does not name a table by its place.
pub(crate) fn describe(store: &mut Store, tables: &[Incomplete], it: &Literal) -> Result<Cell> {
    match *it {
        Literal::Undefined(ref term) => Ok(store.load(term)),
        Literal::Negation(place) if place < tables.len() => {
            Ok(negative_literal(store, &tables[place].call))
        }
        Literal::Answer(place, at) if tables.get(place).is_some_and(|it| it.has_condition(at)) => {
            let Incomplete { call, answers, .. } = &tables[place];
            positive_literal(store, call, Answer::at(answers.log(), at))
        }
        Literal::Negation(place) | Literal::Answer(place, _) => {
            Err(store.existence_error("incomplete_table", Cell::count(place)))
        }
    }
}
