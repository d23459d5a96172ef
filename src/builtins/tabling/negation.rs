//! What well-founded negation needs: the delayed literals, and the residual program.

use crate::machine::{Builtin, Machine};
use crate::tables::delays::{Literal, delay, delays, negative_literal, set_delays};
use crate::tables::{Answer, describe, load_pair};
use crate::term::{Cell, Result, Terms, known};

#[rustfmt::skip]
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("$delays", &["-Literals"], "What the running derivation assumes, newest first.", |m, a| {
        let list = delays(m);
        Ok(m.unify(a[0], list))
    }),
    Builtin::det("$set_delays", &["+Literals"], "Replaces the assumptions until backtracking.", |m, a| {
        let list = m.expect_nonvar(a[0])?;
        set_delays(m, list);
        Ok(true)
    }),
    Builtin::det("$has_unreported_delays", &[], "The running derivation assumes more than call_delays/2 has told it.", |m, _| {
        Ok(m.has_unreported_delays())
    }),
    Builtin::det("$delay_literal", &["+Literal", "-Described"], "Described is \\+ Call or Call-Instance.", |m, a| {
        let literal = Literal::of(m, a[0]);
        let described = describe(&mut m.store, m.task.tables.evaluation.tables(), &literal)?;
        Ok(m.unify(a[1], described))
    }),
    Builtin::det("$tabled_module", &[":Goal", "-Module"], "Goal's predicate is tabled, and Module defines it.", |m, a| {
        let (goal, module) = m.strip_module(a[0], m.module());
        let functor = m.expect_callable(goal)?;
        let found = m.lookup(module, functor)?.filter(|&id| m.world.database[id].tabled);
        let home = found.map(|id| m.world.database[id].module);
        Ok(home.is_some_and(|home| m.unify(a[1], home.cell())))
    }),
    Builtin::det("$table_negate", &[], "The table that was last reported complete has no true answer.", negate),
    Builtin::det("$table_residual", &["-Rules"], "Instance-Literals for the undefined answers of the table that was last reported complete.", residual),
];

impl Machine {
    /// Whether the running derivation is undefined, and the program has not asked and been told so.
    pub(crate) fn has_unreported_delays(&self) -> bool {
        let name = self.store.atoms.find("$reported_delays");
        let holder = name.and_then(|it| self.task.globals.get(&it));
        let reported = holder.map(|it| self.resolve(self.store.cell(it.index())));
        delays(self) != Cell::NIL && Some(delays(self)) != reported
    }
}

fn negate(m: &mut Machine, _: &[Cell]) -> Result<bool> {
    let Some(table) = m.task.tables.reported.take() else { return Ok(false) };
    let mut cursor = 0;
    if std::iter::from_fn(|| Answer::next(table.log(), &mut cursor)).any(|it| !it.conditional) {
        return Ok(false);
    }
    if !table.log().is_empty() {
        let literal = negative_literal(m, table.call());
        delay(m, literal);
    }
    Ok(true)
}

fn residual(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let mut rules = Cell::NIL;
    if let Some(table) = m.task.tables.reported.take().filter(|it| !it.residual().is_empty()) {
        m.ensure_cells(table.residual().len())?;
        let pair = load_pair(m, known::MINUS, table.residual());
        rules = m.arg(pair, 1);
    }
    Ok(m.unify(a[0], rules))
}
