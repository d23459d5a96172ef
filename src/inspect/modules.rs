//! What can be asked about a module.

use hashbrown::HashSet;

use crate::machine::{Builtin, Flow, Machine};
use crate::syntax::Operator;
use crate::term::{Atom, Cell, Result};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::control("current_module", &["?Module"], "Module is a module that exists.", |m, a| {
        let names = modules(m, a[0].as_atom());
        Ok(Flow::any_of(m, a[0], &names))
    }),
    Builtin::control(
        "module_property",
        &["?Module", "?Property"],
        "Property is one of class(C), file(F), exports(Indicators) and exported_operators(Ops).",
        module_property,
    ),
];

fn modules(m: &mut Machine, only: Option<Atom>) -> Vec<Cell> {
    let database = &m.world.database;
    let exists = |&name: &Atom| {
        database.modules.get(name).is_some()
            || database
                .rows_of(name)
                .any(|id| database[id].is_defined() && !database.is_out_of_sight(id))
    };
    let candidates: HashSet<Atom> = match only {
        Some(name) => [name].into(),
        None => {
            database.modules.names().chain(database.ids().map(|id| database[id].module)).collect()
        }
    };
    let mut names: Vec<Atom> = candidates.into_iter().filter(exists).collect();
    names.sort_by_key(|&name| m.name(name));
    names.into_iter().map(Atom::cell).collect()
}

fn module_property(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let wanted = m.var_or(a[0], |s, it| s.expect_atom(it))?;
    let mut pairs = Vec::new();
    for name in modules(m, wanted).into_iter().filter_map(Cell::as_atom) {
        let module = m.world.database.modules.get(name).cloned().unwrap_or_default();
        let class = match name {
            _ if m.world.database.modules.is_system(name) => "system",
            _ if m.world.database.is_library(name) => "library",
            _ => "user",
        };
        let exports: Vec<Cell> = module.exports().map(|it| m.indicator(it)).collect();
        let term = |it: &Operator| {
            let parts = [Cell::small(it.priority.into()), m.atom(it.kind.name()), it.name.cell()];
            m.compound("op", &parts)
        };
        let operators: Vec<Cell> = module.exported_operators.iter().map(term).collect();
        let mut properties = vec![
            ("class", module.class.map_or_else(|| m.atom(class), |it| it.cell())),
            ("exports", m.list(&exports)),
        ];
        properties.extend(module.file.map(|file| ("file", file.cell())));
        if !operators.is_empty() {
            properties.push(("exported_operators", m.list(&operators)));
        }
        for (key, value) in properties {
            let property = m.compound(key, &[value]);
            pairs.push(m.pair(name.cell(), property));
        }
    }
    let pattern = m.pair(a[0], a[1]);
    Ok(Flow::any_of(m, pattern, &pairs))
}
