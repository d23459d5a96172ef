//! Finding, filling and reading the table of a call.
//!
//! A call is `Module:Goal`. A table that is being filled is named by an integer. `Variables` and
//! `Moded` are the two halves of a template, whose arguments an answer binds.

use crate::compile::PredId;
use crate::machine::{Attempt, Builtin, Flow, Generator, Machine, Surroundings};
use crate::tables::delays::{Literal, delay, delays, positive_literal};
use crate::tables::{
    Answer, Evaluation, Incomplete, Next, Table, Template, Unfinished, Widths, load_pair,
};
use crate::term::{Cell, Result, Store, Terms, Throw, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "$set_tabled",
        &[":Head", "+Tabled", "+Opaque"],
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
        &["+Source", "+Owner", "+How", "+Consumer"],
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
    Builtin::control(
        "$table_matches",
        &["?Variables", "?Moded"],
        "As '$table_answers'/2, through an index on those of Variables that are bound.",
        matching_answers,
    ),
    Builtin::det(
        "$table_abandon",
        &["+Table"],
        "Drops Table and all newer incomplete ones.",
        abandon,
    ),
    Builtin::control(
        "$table_wait",
        &["+Table", "?Variables", "?Moded", "?How"],
        "Shifts, to be resumed for each answer of Table, or once if How is negative.",
        wait,
    ),
    Builtin::control(
        "$table_resume",
        &["?Variables", "?Moded", "+Continuation"],
        "As '$table_feed'/2 and then Continuation, which must be plain.",
        |m, a| {
            let [frames] = m.args(a[2]) else { return Err(m.expected("continuation", a[2])) };
            let frames = m.resolve(*frames);
            m.call_continuation(frames)?;
            Ok(Flow::Generate(Box::new(Feed)))
        },
    ),
];

#[inline(always)]
fn expect_table(store: &mut Store, evaluation: &Evaluation, name: Cell) -> Result<usize> {
    let place = name.as_small().and_then(|place| usize::try_from(place).ok());
    place
        .filter(|&place| place < evaluation.depth())
        .ok_or_else(|| store.existence_error("incomplete_table", name))
}

#[inline(always)]
fn expect_template(store: &mut Store, a: &[Cell], widths: Widths) -> Result<Template> {
    let template = Template { variables: store.resolve(a[0]), moded: store.resolve(a[1]) };
    if template.has_widths(store, widths) {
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
    let opaque = m.expect_bool(a[2])?;
    let id = if tabled {
        m.change().claim(module, functor)?
    } else {
        m.world.database.slot(module, functor)
    };
    m.world.database.redeclare(id, |it| (it.tabled, it.opaque) = (tabled, opaque));
    Ok(true)
}

/// The predicate of a call that has been flattened.
fn predicate_of(m: &Machine, call: Cell) -> Option<PredId> {
    m.world.database.find(m.arg(call, 0).as_atom()?, m.functor(m.arg(call, 1))?)
}

fn find(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let hash = m.task.tables.flatten_call(&mut m.store, a[0])?;
    if m.task.tables.evaluation.depth() > 0
        && let Some(id) = predicate_of(m, a[0])
    {
        m.note_read(id);
    }
    let (tables, complete) = (&mut m.task.tables, &mut m.world.tables);
    let (status, place) = match complete.find(&tables.flat.block, hash) {
        Some((_, table)) if table.is_current(&m.world.database) => {
            tables.report(table);
            if m.world.database.is_matching() {
                m.world
                    .database
                    .note_hidden_reads(|id| table.reads().is_some_and(|it| it.has(id.0)));
            }
            (known::COMPLETE.cell(), 0)
        }
        Some((outdated, _)) => {
            complete.remove(outdated);
            complete.tidy();
            (known::NEW.cell(), tables.evaluation.depth())
        }
        None => match tables.evaluation.find(&tables.flat.block, hash) {
            Some(place) => {
                if tables.evaluation[place].is_settled() {
                    tables.evaluation.note_reads_of(place);
                }
                (unfinished_status(&tables.evaluation[place]), place)
            }
            None => (known::NEW.cell(), tables.evaluation.depth()),
        },
    };
    let variables = m.store.callable(known::ANSWER, &tables.flat.variables);
    Ok(m.unify(a[1], variables) && m.unify(a[2], status) && m.unify(a[3], Cell::count(place)))
}

fn create(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let hash = m.task.tables.flatten_call(&mut m.store, a[0])?;
    let is_opaque = predicate_of(m, a[0]).is_some_and(|id| m.world.database[id].opaque);
    let (tables, store) = (&mut m.task.tables, &mut m.store);
    store.ensure_cells(tables.flat.block.len())?;
    let widths = [tables.flat.variables.len() as u32, store.args(a[1]).len() as u32];
    tables.evaluation.push(&tables.flat.block, hash, widths, is_opaque);
    m.world.database.history.filling = tables.evaluation.depth();
    Ok(true)
}

fn add(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (Unfinished { evaluation, flat, .. }, store) = (&mut m.task.tables, &mut m.store);
    let place = expect_table(store, evaluation, a[0])?;
    let template = expect_template(store, &a[1..], evaluation[place].widths)?;
    flat.clear();
    flat.append_arguments(store, template.variables)?;
    let key_length = flat.block.len();
    if template.moded != Cell::NIL {
        flat.append_arguments(store, template.moded)?;
    }
    store.ensure_cells(flat.block.len())?;
    let conditional = delays(store) != Cell::NIL;
    if evaluation[place].answers.is_full() {
        return Err(Throw::Memory);
    } else if conditional && flat.block.len() > key_length {
        let call = load_pair(store, known::COLON, &evaluation[place].call);
        let error = store.permission_error("merge", "conditional_answer", call);
        return Err(
            store.explained(error, "a table with modes cannot rest on a loop through tnot/1")
        );
    }
    let answer = Answer { block: &flat.block, key_length, conditional };
    if conditional {
        let terms = store.expect_list(delays(store))?;
        let literals = terms.into_iter().rev().map(|it| Literal::of(store, it)).collect();
        evaluation.add_conditional(place, answer, literals);
    } else {
        evaluation.add_answer(place, answer);
    }
    Ok(evaluation[place].is_settled())
}

fn wait(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let place = expect_table(&mut m.store, &m.task.tables.evaluation, a[0])?;
    let ball = m.structure(known::TABLE_WAIT, a);
    let (action, how) = match m.surroundings(ball) {
        // Tables that saw the transaction's changes would be completed after its end.
        _ if m.world.database.history.is_outside_transaction(place) => {
            (Some("isolate"), known::SCOPED)
        }
        Surroundings::Plain => (None, known::PLAIN),
        Surroundings::Scoped => (None, known::SCOPED),
        Surroundings::Negation => (Some("negate"), known::SCOPED),
        Surroundings::Aggregation => (Some("aggregate"), known::SCOPED),
    };
    if let Some(action) = action {
        let (evaluation, store) = (&m.task.tables.evaluation, &mut m.store);
        let mut members = evaluation.loop_through(place);
        members.push(place);
        let load = |&it: &usize| load_pair(store, known::COLON, &evaluation[it].call);
        let mut calls: Vec<Cell> = members.iter().map(load).collect();
        let call = calls.pop().unwrap_or(Cell::NIL);
        let details = [m.atom(action), call, m.list(&calls)];
        return Ok(Flow::Call(m.compound("$table_loop", &details)));
    }
    if a[3].is_var() {
        m.unify(a[3], how.cell());
    }
    m.shift(ball)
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
    let consumer = store.save(a[3]);
    store.ensure_room(consumer.bytes())?;
    evaluation.suspend(consumer, source, owner, a[2] == known::NEGATIVE.cell());
    Ok(true)
}

fn next(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (tables, store) = (&mut m.task.tables, &mut m.store);
    let place = expect_table(store, &tables.evaluation, a[0])?;
    let next = match tables.evaluation.next(place) {
        Next::Resume(consumer) => store.load(consumer),
        Next::Assume(consumer) => store.load(&consumer),
        Next::Wait => unfinished_status(&tables.evaluation[place]),
        Next::Complete => {
            let database = &mut m.world.database;
            tables.complete_from(place, store, &mut m.world.tables, database.generation)?;
            database.history.filling = place;
            known::COMPLETE.cell()
        }
    };
    Ok(m.unify(a[1], next))
}

struct Feed;

impl Generator for Feed {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt> {
        let (tables, store) = (&mut m.task.tables, &mut m.store);
        let Some((answer, widths, name)) = tables.evaluation.feed() else {
            return Ok(Attempt::Last(false));
        };
        let template = expect_template(store, a, widths)?;
        if answer.conditional {
            let literal = store.structure(known::SLASH, &name.map(Cell::count));
            delay(store, literal);
        }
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
        let answer = Answer::next(log, &mut self.cursor);
        let unified = answer.map_or(Ok(false), |it| give(m, &self.table, it, template))?;
        Ok(if self.cursor < log.len() { Attempt::More(unified) } else { Attempt::Last(unified) })
    }
}

#[inline]
fn give(m: &mut Machine, table: &Table, answer: Answer, template: Template) -> Result<bool> {
    let unified = answer.unify(m, template);
    if unified && answer.conditional {
        let literal = positive_literal(m, table.call(), answer)?;
        delay(m, literal);
    }
    Ok(unified)
}

fn matching_answers(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let Some(table) = m.task.tables.reported.take() else { return Ok(Flow::Fail) };
    let template = expect_template(m, a, table.widths)?;
    let values = m.store.args(template.variables);
    Ok(Flow::Generate(match m.world.tables.matches(&table, &m.store, values) {
        Some(positions) => Box::new(Matches { table, positions: positions.into_iter() }),
        None => Box::new(Reader { table, cursor: 0 }),
    }))
}

struct Matches {
    table: Table,
    positions: std::vec::IntoIter<u32>,
}

impl Generator for Matches {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt> {
        let template = expect_template(m, a, self.table.widths)?;
        let answer = self.positions.next().map(|at| Answer::at(self.table.log(), at as usize));
        let unified = answer.map_or(Ok(false), |it| give(m, &self.table, it, template))?;
        Ok(if self.positions.len() > 0 { Attempt::More(unified) } else { Attempt::Last(unified) })
    }
}

fn abandon(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let depth = m.expect_natural(a[0])?;
    m.task.tables.evaluation.abandon(depth);
    m.world.database.history.filling = m.task.tables.evaluation.depth();
    Ok(true)
}
