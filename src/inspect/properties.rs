//! What can be asked about a predicate: `predicate_property/2` and its meta-arguments.

use crate::compile::PredId;
use crate::load::HOOKS;
use crate::load::expand::meta::{meta_arguments, specs_of};
use crate::machine::{Builtin, Flow, Machine};
use crate::term::{Atom, Cell, Result, Terms, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::control(
        "predicate_property",
        &[":Head", "?Property"],
        "The predicate has Property: defined, visible, built_in, foreign, interpreted, dynamic, \
         thread_local, static, multifile, discontiguous, tabled, ssu, det, transparent, exported, \
         imported_from(M), implementation_module(M), meta_predicate(Head), number_of_clauses(N), \
         number_of_rules(N), volatile, file(F) or line_count(L).",
        |m, a| predicate_property(m, a[0], a[1]),
    ),
    Builtin::control(
        "source_file",
        &[":Head", "?File"],
        "The predicate was loaded from File.",
        |m, a| {
            let property = m.compound("file", &[a[1]]);
            predicate_property(m, a[0], property)
        },
    ),
    Builtin::det("$clause_place", &["+Reference", "-Place"], "", |m, a| {
        let Some((predicate, id)) = m.change().referenced_clause(a[0])? else { return Ok(false) };
        let row = m.world.database[predicate].store.as_ref().map(|it| &it.table.rows[id as usize]);
        let Some(origin) = row.and_then(|it| it.clause.as_ref()?.origin()) else {
            return Ok(false);
        };
        let place = [origin.file.cell(), Cell::small(origin.line.get().into())];
        let place = m.structure(known::COLON, &place);
        Ok(m.unify(a[1], place))
    }),
    Builtin::det("$meta_arguments", &[":Head", "-Specs"], "", |m, a| {
        let (goal, module) = m.strip_module(a[0], m.module());
        let functor = m.expect_callable(goal)?;
        let Some(specs) = meta_arguments(m, module, functor)? else { return Ok(false) };
        let specs = m.list(&specs);
        Ok(m.unify(a[1], specs))
    }),
];

const PROPERTIES: &[&str] = &[
    "defined",
    "visible",
    "built_in",
    "system",
    "foreign",
    "interpreted",
    "dynamic",
    "thread_local",
    "volatile",
    "static",
    "multifile",
    "discontiguous",
    "tabled",
    "ssu",
    "det",
    "transparent",
    "exported",
    "imported_from",
    "implementation_module",
    "meta_predicate",
    "number_of_clauses",
    "number_of_rules",
    "file",
    "line_count",
];

fn predicate_property(m: &mut Machine, head: Cell, wanted: Cell) -> Result<Flow> {
    let (bare, module) = m.strip_module(head, m.module());
    let name = m.functor(m.resolve(wanted)).map(|it| m.atoms.shared_name(it.name()));
    let names = PROPERTIES.iter().filter(|&&it| name.as_deref().is_none_or(|name| name == it));
    let open = m.unpack(bare, known::COLON).filter(|[module, _]| module.is_var());
    if open.is_none() && !bare.is_var() {
        let Some(functor) = m.functor(bare) else { return Ok(Flow::Fail) };
        m.note_name_read(module, functor);
        let Some(id) = m.lookup(module, functor)? else { return Ok(Flow::Fail) };
        let found: Vec<Cell> = names.filter_map(|it| property(m, id, module, it)).collect();
        return Ok(Flow::any_of(m, wanted, &found));
    }
    m.note_all_read();
    let functor = open.and_then(|[_, head]| m.functor(head));
    let mut found = Vec::new();
    for slot in m.world.database.ids().collect::<Vec<_>>() {
        let (home, its_functor) = (m.world.database[slot].module, m.world.database[slot].functor);
        let id = m.world.database[slot].imported().unwrap_or(slot);
        let is_in_view = open.is_some() || home == module || home == known::SYSTEM;
        let is_hidden = m.name(its_functor.name()).starts_with('$')
            || is_idle_hook(m, id)
            || m.world.database.is_out_of_sight(slot);
        if !is_in_view
            || is_hidden
            || !m.world.database[id].is_defined()
            || functor.is_some_and(|it| it != its_functor)
        {
            continue;
        }
        let mut head = m.general_head(its_functor);
        if open.is_some() {
            head = m.structure(known::COLON, &[home.cell(), head]);
        }
        for name in names.clone() {
            m.pace_walk(found.len())?;
            let viewer = if open.is_some() { home } else { module };
            found.extend(property(m, id, viewer, name).map(|it| m.pair(head, it)));
        }
    }
    let pattern = m.pair(bare, wanted);
    Ok(Flow::any_of(m, pattern, &found))
}

/// A hook such as `portray/1` that the program does not use, and so does not expect to find.
pub(super) fn is_idle_hook(m: &Machine, id: PredId) -> bool {
    let predicate = &m.world.database[id];
    let key =
        (m.name(predicate.module), m.name(predicate.functor.name()), predicate.functor.arity());
    predicate.multifile && predicate.clause_count() == 0 && HOOKS.contains(&key)
}

/// The term for a property, if the predicate has it as seen from the module `viewer`.
fn property(m: &mut Machine, id: PredId, viewer: Atom, name: &str) -> Option<Cell> {
    let (module, functor) = (m.world.database[id].module, m.world.database[id].functor);
    let is_system = m.world.database.modules.is_system(module);
    let home = if is_system { known::SYSTEM } else { module };
    let predicate = &m.world.database[id];
    let is_foreign = !predicate.has_clauses();
    let origin = || predicate.clauses().next()?.origin();
    let value = match name {
        "imported_from" => (home != viewer).then_some(home.cell())?,
        "implementation_module" => home.cell(),
        "number_of_clauses" | "number_of_rules" if is_foreign => return None,
        "number_of_clauses" => Cell::count(predicate.clause_count()),
        "number_of_rules" => Cell::count(predicate.clauses().filter(|it| !it.is_fact()).count()),
        "file" => origin()?.file.cell(),
        "line_count" => Cell::small(origin()?.line.get().into()),
        "meta_predicate" => specs_of(m, id).map(|specs| m.callable(functor.name(), &specs))?,
        _ => {
            let holds = match name {
                "built_in" | "system" => is_system,
                "foreign" => is_foreign,
                "interpreted" => !is_foreign,
                "dynamic" => predicate.dynamic,
                "thread_local" => m.world.database.is_local(id),
                "volatile" => predicate.volatile,
                "static" => !predicate.dynamic,
                "multifile" => predicate.multifile,
                "discontiguous" => predicate.discontiguous,
                "tabled" => predicate.tabled,
                "ssu" => predicate.of_rules,
                "det" => predicate.det,
                "transparent" => predicate.transparent || specs_of(m, id).is_some(),
                "exported" => m.world.database.modules.is_exported(module, functor),
                _ => true,
            };
            return holds.then(|| m.atom(name));
        }
    };
    Some(m.compound(name, &[value]))
}
