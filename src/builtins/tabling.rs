//! The native half of tabling: the tables themselves. `prolog/system/tabling.pl` runs the clauses.
//!
//! A call is `Module:Goal`. A table that is being filled is named by an integer. `Variables` and
//! `Moded` are the two halves of a template, whose arguments an answer binds.

use crate::machine::{Attempt, Builtin, Flow, Generator, Machine};
use crate::tables::{Answer, Evaluation, Incomplete, Next, Table, Template, Unfinished, Widths};
use crate::term::{Cell, Result, Store, Terms, known};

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
    let id = if tabled {
        m.change().claim(module, functor)?
    } else {
        m.world.database.slot(module, functor)
    };
    m.world.database.redeclare(id, |it| it.tabled = tabled);
    Ok(true)
}

fn find(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let bags = m.open_bags();
    let (tables, store) = (&mut m.task.tables, &mut m.store);
    let hash = tables.flatten_call(store, a[0])?;
    let (call, evaluation) = (&tables.flat.block, &tables.evaluation);
    let (status, place) = if let Some(table) = m.world.tables.find(call, hash) {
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
    let (tables, store) = (&mut m.task.tables, &mut m.store);
    let hash = tables.flatten_call(store, a[0])?;
    store.ensure_cells(tables.flat.block.len())?;
    let widths = [tables.flat.variables.len() as u32, store.args(a[1]).len() as u32];
    tables.evaluation.push(&tables.flat.block, hash, widths, bags);
    Ok(true)
}

fn add(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (Unfinished { evaluation, flat, .. }, store) = (&mut m.task.tables, &mut m.store);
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
    let (Unfinished { evaluation, flat, .. }, store) = (&mut m.task.tables, &mut m.store);
    let table = &evaluation[expect_table(store, evaluation, a[0])?];
    let template = expect_template(store, &a[1..], table.widths)?;
    flat.clear();
    flat.append_arguments(store, template.variables)?;
    Ok(table.answers.find(&flat.block).is_some_and(|answer| answer.unify(store, template)))
}

fn suspend(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (Unfinished { evaluation, .. }, store) = (&mut m.task.tables, &mut m.store);
    let source = expect_table(store, evaluation, a[0])?;
    let owner = expect_table(store, evaluation, a[1])?;
    let consumer = store.save(a[2]);
    store.ensure_room(consumer.bytes())?;
    evaluation.suspend(consumer, source, owner);
    Ok(true)
}

fn next(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (tables, store) = (&mut m.task.tables, &mut m.store);
    let place = expect_table(store, &tables.evaluation, a[0])?;
    let next = match tables.evaluation.next(place) {
        Next::Resume(consumer) => store.load(consumer),
        Next::Wait => unfinished_status(&tables.evaluation[place]),
        Next::Complete => {
            tables.complete_from(place, &mut m.world.tables);
            known::COMPLETE.cell()
        }
    };
    Ok(m.unify(a[1], next))
}

struct Feed;

impl Generator for Feed {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt> {
        let (tables, store) = (&mut m.task.tables, &mut m.store);
        let Some((answer, widths)) = tables.evaluation.feed() else {
            return Ok(Attempt::Last(false));
        };
        let template = expect_template(store, a, widths)?;
        Ok(Attempt::More(answer.unify(store, template)))
    }
}

fn answers(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let Some(table) = m.task.tables.reported.take() else { return Ok(Flow::Fail) };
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
    while m.task.tables.evaluation.pop_above(depth).is_some() {}
    Ok(true)
}

fn abolish(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (tables, store) = (&mut m.task.tables, &mut m.store);
    let mut is_doomed = |call: &[Cell]| a[0].is_var() || unifies(store, a[0], call);
    m.world.tables.abolish(&mut is_doomed);
    for table in tables.evaluation.tables_mut() {
        table.abolished |= is_doomed(&table.call);
    }
    Ok(true)
}

/// Whether `Module:Goal` unifies with a flat call. Leaves the heap as it was.
fn unifies(store: &mut Store, pattern: Cell, call: &[Cell]) -> bool {
    let Some(pattern) = store.unpack::<2>(pattern, known::COLON) else { return false };
    let unified = Store::scratch(store, |store| {
        let base = store.load_block(call);
        Ok::<_, ()>((0..2).all(|part| store.can_unify(pattern[part], store.cell(base + part))))
    });
    unified == Ok(true)
}
