//! Starting and stopping the count of clauses.

use crate::machine::{Builtin, Machine, coverage_key};
use crate::term::{Cell, Result};

pub(crate) const BUILTINS: &[Builtin] = &[
    // It fails if clauses are being counted already.
    Builtin::det("$start_coverage", &[], "", |m, _| {
        Ok(m.world.instruments.coverage.is_none()
            && m.swap_coverage(Some(Default::default())).is_none())
    }),
    // Each of Clauses is clause(File, Line, Module:Name/Arity, Entered, Succeeded).
    Builtin::det("$stop_coverage", &["-Clauses"], "", stop),
];

fn stop(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let coverage = m.swap_coverage(None).unwrap_or_default();
    let mut all = Vec::new();
    for id in m.world.database.ids().filter(|&id| m.is_of_program(id)).collect::<Vec<_>>() {
        let predicate = &m.world.database[id];
        let (module, functor) = (predicate.module, predicate.functor);
        let written = predicate.clauses().filter_map(|clause| {
            let (origin, counts) = (clause.origin()?, coverage.get(&coverage_key(id, clause)?));
            Some((origin.file.cell(), origin.line.get(), counts.copied().unwrap_or_default()))
        });
        for (file, line, counts) in written.collect::<Vec<_>>() {
            m.pace_walk(all.len())?;
            let indicator = m.indicator(functor);
            let indicator = m.qualified(Some(module), indicator);
            let [entered, succeeded] = counts.map(Cell::tally);
            all.push(m.compound(
                "clause",
                &[file, Cell::small(line.into()), indicator, entered, succeeded],
            ));
        }
    }
    let all = m.list(&all);
    Ok(m.unify(a[0], all))
}
