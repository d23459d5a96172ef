//! What the interpreter behind the tracer and the depth limit needs from the machine.

use crate::database::Predicate;
use crate::machine::Builtin;
use crate::term::Terms;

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
    // State is depth(Limit, Deepest).
    Builtin::det("$reach_depth", &["+Depth", "+State"], "", |m, a| {
        let (Some(depth), &[limit, deepest]) = (a[0].as_small(), m.args(a[1])) else {
            return Ok(false);
        };
        if m.resolve(deepest).as_small().is_some_and(|it| it < depth) {
            let at = m.arg_range(a[1]).end - 1;
            m.assign_for_good(at, a[0]);
        }
        Ok(m.compare(a[0], limit).is_le())
    }),
    // Fails for a built-in, and for what is not defined, since a name must get no row until it is.
    Builtin::det("$counted_goal", &[":Goal", "+Depth", "+State", "-Counted"], "", |m, a| {
        let (goal, module) = m.strip_module(a[0], m.module());
        let functor = m.expect_callable(goal)?;
        let (found, database) = (m.lookup(module, functor)?, &m.world.database);
        let counted = found
            .filter(|&it| !database.modules.is_system(database[it].module))
            .and_then(|_| m.counted_goal(goal, module, [a[1], a[2]]));
        Ok(counted.is_some_and(|counted| m.unify(a[3], counted)))
    }),
    Builtin::det("$set_tracing", &["+Bool"], "", |m, a| {
        let is_on = m.expect_bool(a[0])?;
        m.set_tracing(is_on);
        Ok(true)
    }),
];
