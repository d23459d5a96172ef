//! Which modules a module inherits from, and dropping a module.

use crate::machine::{Builtin, Machine};
use crate::term::{Atom, Cell, Result, SyntaxFlags, Unknown, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("$import_modules", &["+Module", "-Modules"], "", |m, a| {
        let module = m.expect_atom(a[0])?;
        let bases = m.world.database.modules.bases(module).to_vec();
        Ok(unify_names(m, a[1], &bases))
    }),
    Builtin::det("$default_modules", &["+Module", "-Modules"], "", |m, a| {
        let module = m.expect_atom(a[0])?;
        let lineage = m.world.database.modules.lineage(module);
        Ok(unify_names(m, a[1], &lineage))
    }),
    Builtin::det("$set_import_modules", &["+Module", "+Modules"], "", set_import_modules),
    Builtin::det("$unknown_flag", &["+Module", "-Value"], "", |m, a| {
        let module = m.expect_atom(a[0])?;
        let value = match m.unknown_flag(module) {
            Unknown::Error => m.atom("error"),
            Unknown::Warning => m.atom("warning"),
            Unknown::Fail => m.atom("fail"),
        };
        Ok(m.unify(a[1], value))
    }),
    Builtin::det("$default_syntax", &["+Module"], "", |m, a| {
        let (module, syntax) = (expect_own_module(m, a[0])?, SyntaxFlags::new(m.flags.iso));
        *m.syntax_flags_mut(module) = syntax;
        Ok(true)
    }),
    Builtin::det("$set_class", &["+Module", "+Class"], "", |m, a| {
        let (module, class) = (expect_own_module(m, a[0])?, m.expect_atom(a[1])?);
        m.module_mut(module).class = Some(m.atoms.pin(class));
        Ok(true)
    }),
    Builtin::det("$may_have_heirs", &["+Module"], "", |m, a| {
        let module = m.expect_atom(a[0])?;
        Ok(m.world.database.modules.is_ancestor(module))
    }),
    Builtin::det("$drop_module", &["+Module"], "", drop_module),
];

fn unify_names(m: &mut Machine, term: Cell, names: &[Atom]) -> bool {
    let names: Vec<Cell> = names.iter().map(|it| it.cell()).collect();
    let names = m.list(&names);
    m.unify(term, names)
}

fn expect_own_module(m: &mut Machine, term: Cell) -> Result<Atom> {
    let module = m.expect_atom(term)?;
    m.make_way(module);
    match m.world.database.is_library(module) {
        true => Err(m.permission_error("modify", "module", term)),
        false => Ok(module),
    }
}

fn set_import_modules(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let module = expect_own_module(m, a[0])?;
    m.ensure_not_full()?;
    let mut bases = Vec::new();
    for term in m.expect_list(a[1])? {
        let base = m.expect_atom(term)?;
        if m.world.database.modules.lineage(base).contains(&module) {
            let error = m.permission_error("add_import", "module", term);
            return Err(m.explained(error, "the modules would inherit from each other"));
        }
        if let Some(library) = m.world.database.modules.library(base) {
            super::library::load_in_sight(m, library);
        }
        bases.push(m.atoms.pin(base));
    }
    m.module_mut(module);
    m.world.database.set_bases(m.store.atoms.pin(module), Some(&bases));
    Ok(true)
}

fn drop_module(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let module = expect_own_module(m, a[0])?;
    if module == known::USER {
        return Err(m.permission_error("destroy", "module", a[0]));
    }
    for id in m.world.database.rows_of(module).collect::<Vec<_>>() {
        m.world.database.undefine(id);
    }
    m.world.database.modules.forget(module);
    m.world.database.set_bases(m.store.atoms.pin(module), None);
    Ok(true)
}
