//! The primitives under `prolog/system/transactions.pl`. A level counts the transactions around one.

use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Result};

#[rustfmt::skip]
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("$transaction_begin", &["-Level"], "Starts a transaction.", |m, a| {
        let level = Cell::count(m.world.database.history.open_transactions());
        m.world.database.begin_transaction();
        Ok(m.unify(a[0], level))
    }),
    Builtin::det("$generation", &["?Generation"], "Generation grows whenever a clause is added or removed.", |m, a| {
        let generation = Cell::small(m.world.database.generation);
        Ok(m.unify(a[0], generation))
    }),
    Builtin::det("$transaction_commit", &[], "Ends the innermost transaction, keeping its changes.", |m, _| {
        m.world.database.commit();
        Ok(true)
    }),
    Builtin::det("$transaction_undo", &["+Level"], "Rolls back the transaction at Level, if it is open.", |m, a| {
        let level = m.expect_natural(a[0])?;
        m.world.database.roll_back_to(level);
        Ok(true)
    }),
    Builtin::det("transaction_updates", &["-Updates"],
        "What the innermost transaction has changed so far, oldest first: asserta(Reference), assertz(Reference) and erased(Reference).", updates),
];

fn updates(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let listed = m.world.database.history.updates().to_vec();
    m.ensure_cells(8 * listed.len())?;
    let mut terms = Vec::new();
    for update in listed {
        let clauses = m.world.database[update.predicate].store.as_ref();
        let name = match update.birth {
            _ if update.is_erasure => "erased",
            birth if clauses.and_then(|it| it.birth(update.clause)) != Some(birth) => continue,
            ..0 => "asserta",
            _ => "assertz",
        };
        let reference = m.change().clause_reference(update.predicate, update.clause);
        terms.push(m.compound(name, &[reference]));
    }
    let list = m.list(&terms);
    Ok(m.unify(a[0], list))
}
