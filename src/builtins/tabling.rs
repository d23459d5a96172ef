//! The native half of tabling: the tables themselves. `prolog/system/tabling.pl` runs the clauses.
//!
//! A call is `Module:Goal`. A table that is being filled is named by an integer. `Variables` and
//! `Moded` are the two halves of a template, whose arguments an answer binds.

mod answers;
mod complete;
mod evaluation;
mod variant;

use answers::{Answer, Template, Widths, hash_block};
use complete::{CompleteTables, Table};
use evaluation::{Evaluation, Incomplete, Next};
use variant::Flattener;

use crate::machine::{Attempt, Builtin, Flow, Generator, Machine, State};
use crate::term::{AtomMarks, Cell, Result, Store, Terms, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "$set_tabled",
        &[":Head", "+Tabled"],
        "Whether the calls of the predicate go to '$tabled'/1.",
        set_tabled,
    ),
    Builtin::det(
        "$table_find",
        &["+Call", "-Variables", "-Status", "-Table"],
        "Status is complete, settled, incomplete, or new with the name that the table would get.",
        find,
    ),
    Builtin::det("$table_create", &["+Call", "+Moded"], "Starts the table for Call.", create),
    Builtin::det(
        "$table_add",
        &["+Table", "+Variables", "+Moded"],
        "Records an answer. Succeeds only if the table needs no more.",
        add,
    ),
    Builtin::det(
        "$table_previous",
        &["+Table", "+Variables", "-Moded"],
        "The moded values that are recorded for Variables.",
        previous,
    ),
    Builtin::det(
        "$table_suspend",
        &["+Source", "+Owner", "+Consumer"],
        "Keeps a copy of Consumer, to be resumed when Source has answers for it.",
        suspend,
    ),
    Builtin::det(
        "$table_next",
        &["+Table", "-Next"],
        "Next is a consumer to resume, or else the table's final status.",
        next,
    ),
    Builtin::control(
        "$table_feed",
        &["?Variables", "?Moded"],
        "Each answer that the resumed consumer has not seen, even one that is added meanwhile.",
        |_, _| Ok(Flow::Generate(Box::new(Feed))),
    ),
    Builtin::control(
        "$table_answers",
        &["?Variables", "?Moded"],
        "Each answer of the table that was last reported complete.",
        answers,
    ),
    Builtin::det(
        "$table_abandon",
        &["+Table"],
        "Drops Table and all newer incomplete ones.",
        abandon,
    ),
    Builtin::det(
        "$table_abolish",
        &["?Call"],
        "Drops the tables whose calls unify with Call.",
        abolish,
    ),
];

const THROUGH_FINDALL: &str = "tabled recursion through findall/3 and its kin is not supported; \
                               a min, max or sum mode may do instead";

#[derive(Default)]
struct Tables {
    complete: CompleteTables,
    evaluation: Evaluation,
    /// Between being reported complete and being read.
    reported: Option<Table>,
    flat: Flattener,
}

impl State for Tables {
    fn fork(&self) -> Box<dyn State> {
        Box::new(Tables { complete: self.complete.clone(), ..Tables::default() })
    }

    fn bytes(&self) -> usize {
        self.complete.bytes() + self.evaluation.bytes()
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.complete.mark_atoms(marks);
        self.evaluation.mark_atoms(marks);
    }

    fn end_query(&mut self) {
        (self.evaluation, self.reported) = Default::default();
        self.complete.end_query();
    }
}

impl Tables {
    /// Leaves the flat call in `flat`, and returns its hash.
    fn flatten_call(&mut self, store: &mut Store, call: Cell) -> Result<u64> {
        if store.unpack::<2>(call, known::COLON).is_none() {
            return Err(store.expected("qualified_goal", call));
        }
        self.flat.clear();
        self.flat.append_arguments(store, call)?;
        Ok(hash_block(&self.flat.block))
    }

    /// Moves `leader` and all newer tables to the complete ones.
    fn complete_from(&mut self, leader: usize) {
        while let Some(Incomplete { call, widths, answers, abolished, .. }) =
            self.evaluation.pop_above(leader)
        {
            self.flat.clear();
            self.flat.block.extend_from_slice(&call);
            answers.append_current(&mut self.flat.block);
            drop(answers);
            let table = Table::new(&self.flat.block, call.len(), widths);
            self.reported = Some(table.clone());
            if abolished { self.complete.retire(table) } else { self.complete.insert(table) }
        }
        self.flat.clear();
    }
}

fn expect_table(store: &mut Store, evaluation: &Evaluation, name: Cell) -> Result<usize> {
    let place = name.as_small().and_then(|place| usize::try_from(place).ok());
    place
        .filter(|&place| place < evaluation.depth())
        .ok_or_else(|| store.existence_error("incomplete_table", name))
}

fn expect_template(store: &mut Store, a: &[Cell], widths: Widths) -> Result<Template> {
    let template = Template { variables: store.resolve(a[0]), moded: store.resolve(a[1]) };
    if template.widths(store) == widths {
        Ok(template)
    } else {
        Err(store.domain_error("table_template", a[0]))
    }
}

fn unfinished_status(table: &Incomplete) -> Cell {
    if table.is_settled() { known::SETTLED.cell() } else { known::INCOMPLETE.cell() }
}

fn set_tabled(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (head, module) = m.strip_module(a[0], m.module());
    let functor = m.expect_callable(head)?;
    let tabled = m.expect_bool(a[1])?;
    let id = if tabled { m.claim(module, functor)? } else { m.program.slot(module, functor) };
    m.program.set_tabled(id, tabled);
    Ok(true)
}

fn find(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let bags = m.open_bags();
    let (tables, store) = m.state_and_store::<Tables>();
    let hash = tables.flatten_call(store, a[0])?;
    let (call, evaluation) = (&tables.flat.block, &tables.evaluation);
    let (status, place) = if let Some(table) = tables.complete.find(call, hash) {
        tables.reported = Some(table.clone());
        (known::COMPLETE.cell(), 0)
    } else if let Some(place) = evaluation.find(call, hash) {
        if bags > evaluation[place].bags && !evaluation[place].is_settled() {
            let error = store.permission_error("aggregate", "incomplete_table", a[0]);
            return Err(store.explained(error, THROUGH_FINDALL));
        }
        (unfinished_status(&evaluation[place]), place)
    } else {
        (known::NEW.cell(), evaluation.depth())
    };
    let variables = store.callable(known::ANSWER, &tables.flat.variables);
    Ok(m.unify(a[1], variables) && m.unify(a[2], status) && m.unify(a[3], Cell::count(place)))
}

fn create(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let bags = m.open_bags();
    let (tables, store) = m.state_and_store::<Tables>();
    let hash = tables.flatten_call(store, a[0])?;
    store.ensure_cells(tables.flat.block.len())?;
    let widths = [tables.flat.variables.len() as u32, store.args(a[1]).len() as u32];
    tables.evaluation.push(&tables.flat.block, hash, widths, bags);
    Ok(true)
}

fn add(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (Tables { evaluation, flat, .. }, store) = m.state_and_store::<Tables>();
    let place = expect_table(store, evaluation, a[0])?;
    let template = expect_template(store, &a[1..], evaluation[place].widths)?;
    flat.clear();
    flat.append_arguments(store, template.variables)?;
    let key_length = flat.block.len();
    flat.append_arguments(store, template.moded)?;
    store.ensure_cells(flat.block.len())?;
    evaluation.add_answer(place, Answer { block: &flat.block, key_length });
    Ok(evaluation[place].is_settled())
}

fn previous(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (Tables { evaluation, flat, .. }, store) = m.state_and_store::<Tables>();
    let table = &evaluation[expect_table(store, evaluation, a[0])?];
    let template = expect_template(store, &a[1..], table.widths)?;
    flat.clear();
    flat.append_arguments(store, template.variables)?;
    Ok(table.answers.find(&flat.block).is_some_and(|answer| answer.unify(store, template)))
}

fn suspend(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (Tables { evaluation, .. }, store) = m.state_and_store::<Tables>();
    let source = expect_table(store, evaluation, a[0])?;
    let owner = expect_table(store, evaluation, a[1])?;
    let consumer = store.save(a[2]);
    store.ensure_room(consumer.bytes())?;
    evaluation.suspend(consumer, source, owner);
    Ok(true)
}

fn next(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (tables, store) = m.state_and_store::<Tables>();
    let place = expect_table(store, &tables.evaluation, a[0])?;
    let next = match tables.evaluation.next(place) {
        Next::Resume(consumer) => store.load(consumer),
        Next::Wait => unfinished_status(&tables.evaluation[place]),
        Next::Complete => {
            tables.complete_from(place);
            known::COMPLETE.cell()
        }
    };
    Ok(m.unify(a[1], next))
}

struct Feed;

impl Generator for Feed {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt> {
        let (tables, store) = m.state_and_store::<Tables>();
        let Some((answer, widths)) = tables.evaluation.feed() else {
            return Ok(Attempt::Last(false));
        };
        let template = expect_template(store, a, widths)?;
        Ok(Attempt::More(answer.unify(store, template)))
    }
}

fn answers(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let Some(table) = m.state::<Tables>().reported.take() else { return Ok(Flow::Fail) };
    let mut reader = Reader { table, cursor: 0 };
    let mut after_first = 0;
    Answer::next(reader.table.log(), &mut after_first);
    if after_first < reader.table.log().len() {
        return Ok(Flow::Generate(Box::new(reader)));
    }
    Ok(matches!(reader.next(m, a)?, Attempt::Last(true)).into())
}

/// `CompleteTables` keeps the atoms of the table alive, even if it is abolished.
struct Reader {
    table: Table,
    cursor: usize,
}

impl Generator for Reader {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt> {
        let template = expect_template(m, a, self.table.widths)?;
        let log = self.table.log();
        let unified = Answer::next(log, &mut self.cursor).is_some_and(|it| it.unify(m, template));
        Ok(if self.cursor < log.len() { Attempt::More(unified) } else { Attempt::Last(unified) })
    }
}

fn abandon(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let depth = m.expect_natural(a[0])?;
    while m.state::<Tables>().evaluation.pop_above(depth).is_some() {}
    Ok(true)
}

fn abolish(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (tables, store) = m.state_and_store::<Tables>();
    let mut is_doomed = |call: &[Cell]| a[0].is_var() || unifies(store, a[0], call);
    tables.complete.abolish(&mut is_doomed);
    for table in tables.evaluation.tables_mut() {
        table.abolished |= is_doomed(&table.call);
    }
    Ok(true)
}

/// Whether `Module:Goal` unifies with a flat call. Leaves the heap as it was.
fn unifies(store: &mut Store, pattern: Cell, call: &[Cell]) -> bool {
    let Some(pattern) = store.unpack::<2>(pattern, known::COLON) else { return false };
    let base = store.load_block(call);
    let unified = (0..2).all(|part| store.can_unify(pattern[part], store.heap[base + part]));
    store.heap.truncate(base);
    unified
}
