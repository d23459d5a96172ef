//! What the interpreter behind the tracer and the depth limit needs from the machine.

use crate::database::Predicate;
use crate::machine::Builtin;

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("$library_module", &["+Module"], "", |m, a| {
        let module = m.expect_atom(a[0])?;
        Ok(m.world.database.is_library(module))
    }),
    // Kind is `program` or `library` if running the clauses is all that a call does.
    Builtin::det("$goal_kind", &[":Goal", "-Kind"], "", |m, a| {
        let (goal, module) = m.strip_module(a[0], m.module());
        let functor = m.expect_callable(goal)?;
        let found = m.lookup(module, functor)?.map(|id| &m.world.database[id]);
        let is_plain =
            |it: &&Predicate| it.has_clauses() && !it.tabled && !it.runs_in_callers_module();
        let kind = match found.filter(is_plain).map(|it| it.module) {
            Some(home) if !m.world.database.is_library(home) => "program",
            Some(home) if !m.world.database.modules.is_system(home) => "library",
            _ => "opaque",
        };
        let kind = m.atom(kind);
        Ok(m.unify(a[1], kind))
    }),
    Builtin::det("$set_tracing", &["+Bool"], "", |m, a| {
        let is_on = m.expect_bool(a[0])?;
        m.set_tracing(is_on);
        Ok(true)
    }),
];
