//! The tables whose calls unify with a pattern, `Module:Goal`: listing and dropping them.

use crate::machine::{Builtin, Machine};
use crate::tables::{Incomplete, load_pair};
use crate::term::{Cell, Result, Store, Terms, known};

#[rustfmt::skip]
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("$table_abolish", &["?Pattern"], "Drops the tables whose calls unify with Pattern.", abolish),
    Builtin::det("$table_calls", &["?Pattern", "+Most", "-Calls"],
        "The calls that unify with Pattern: of current tables, and of the Most oldest and newest that are being filled.", calls),
    Builtin::det("$table_outdate", &[":Head"], "Makes the tables that have read Head's predicate out of date.", |m, a| {
        let (head, module) = m.strip_module(a[0], m.module());
        let functor = m.expect_callable(head)?;
        let database = &mut m.world.database;
        database.visible(module, functor).into_iter().for_each(|id| database.outdate_readers(id));
        Ok(true)
    }),
];

fn complete_places(m: &mut Machine, pattern: Cell) -> Vec<u32> {
    let goal = m.unpack(pattern, known::COLON).map_or(pattern, |[_, goal]| goal);
    let mut places = m.world.tables.candidates(&m.store, goal);
    m.charge(places.len());
    places.retain(|&place| {
        m.world.tables.get(place).is_some_and(|it| unifies(&mut m.store, pattern, it.call()))
    });
    places
}

fn abolish(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    complete_places(m, a[0]).into_iter().for_each(|place| m.world.tables.remove(place));
    m.world.tables.tidy();
    m.charge(m.task.tables.evaluation.depth());
    for table in m.task.tables.evaluation.tables_mut() {
        table.abolished |= unifies(&mut m.store, a[0], &table.call);
    }
    Ok(true)
}

fn calls(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let most = m.expect_natural(a[1])?;
    let places = complete_places(m, a[0]);
    let (store, filling) = (&mut m.store, m.task.tables.evaluation.tables());
    let complete = places.iter().filter_map(|&place| m.world.tables.get(place));
    let mut found: Vec<&[Cell]> =
        complete.filter(|it| it.is_current(&m.world.database)).map(|it| it.call()).collect();
    let (oldest, others) = filling.split_at(most.min(filling.len()));
    for Incomplete { call, .. } in oldest.iter().chain(others.iter().rev().take(most)) {
        found.extend(unifies(store, a[0], call).then_some(&**call));
    }
    store.ensure_cells(found.iter().map(|call| call.len() + 5).sum())?;
    let calls: Vec<Cell> = found.iter().map(|call| load_pair(store, known::COLON, call)).collect();
    let list = m.list(&calls);
    Ok(m.unify(a[2], list))
}

/// Leaves the heap as it was.
fn unifies(store: &mut Store, pattern: Cell, call: &[Cell]) -> bool {
    pattern.is_var()
        || Store::scratch(store, |store| {
            let call = load_pair(store, known::COLON, call);
            Ok::<_, ()>(store.can_unify(pattern, call))
        }) == Ok(true)
}
