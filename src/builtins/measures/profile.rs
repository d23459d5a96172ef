//! Starting and stopping the profiler.

use hashbrown::HashMap;

use crate::compile::{Pc, PredId};
use crate::machine::{Builtin, Machine, Profile, Work};
use crate::os::platform::TICK;
use crate::term::{Cell, Result, known};

pub(crate) const BUILTINS: &[Builtin] = &[
    // It fails if the profiler is running already.
    Builtin::det("$start_profile", &[], "", |m, _| {
        if m.world.profile.is_some() {
            return Ok(false);
        }
        let profile = Profile::start().map_err(|_| m.resource_error("threads"))?;
        m.world.profile = Some(Box::new(profile));
        Ok(true)
    }),
    // Each of Samples is Stack-Milliseconds. A stack has the innermost first, and its elements are
    // program(Module:Name/Arity), library(Module:Name/Arity) or collection.
    Builtin::det("$stop_profile", &["-Samples"], "", stop),
];

fn row_term(m: &mut Machine, id: PredId) -> Cell {
    let id = m.world.database[id].imported().unwrap_or(id);
    let (module, functor) = (m.world.database[id].module, m.world.database[id].functor);
    let id = m.world.database.visible(module, functor).unwrap_or(id);
    let (module, indicator) = (m.world.database[id].module, m.indicator(functor));
    let is_own = m.is_of_program(id) && m.world.database[id].is_defined();
    let indicator = m.qualified(Some(module), indicator);
    m.compound(if is_own { "program" } else { "library" }, &[indicator])
}

fn stop(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let ticks = m.world.profile.take().map(|it| it.ticks).unwrap_or_default();
    let mut rows: HashMap<Pc, Option<PredId>> = HashMap::new();
    let mut samples = Vec::new();
    for ((work, places), ticks) in ticks {
        m.pace_walk(samples.len())?;
        let mut stack = match work {
            Work::Row(id) => vec![row_term(m, id)],
            Work::Builtin(number) => {
                let row =
                    m.world.database.find(known::SYSTEM, m.world.database.builtin_functor(number));
                row.map(|id| row_term(m, id)).into_iter().collect()
            }
            Work::Collection => vec![m.atom("collection")],
            Work::Caller => Vec::new(),
        };
        for pc in places {
            let row =
                *rows.entry(pc).or_insert_with(|| m.world.database.place_of(pc).map(|it| it.0));
            stack.extend(row.map(|id| row_term(m, id)));
        }
        let (stack, time) = (m.list(&stack), Cell::count((TICK * ticks).as_millis() as usize));
        samples.push(m.pair(stack, time));
    }
    let samples = m.list(&samples);
    Ok(m.unify(a[0], samples))
}
