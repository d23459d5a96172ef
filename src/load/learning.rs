//! Doing in a parent the work that its forks have had to do, so that later forks inherit it.

use super::library;
use crate::compile::{MAX_PROCEDURE_ARITY, PredId};
use crate::machine::{Lesson, Machine, RowName};
use crate::term::{Atom, Functor};

/// The machine must be between queries.
#[cold]
pub(crate) fn learn_from_forks(m: &mut Machine) {
    let waiting = m.world.lessons.take();
    let first_new = m.world.database.row_count();
    for lesson in waiting.lessons {
        if spare_room(m) > 0 {
            learn(m, lesson);
        }
    }
    // Rows for lambdas and the like have no name that two engines agree on.
    let mut next = first_new;
    while next < m.world.database.row_count() {
        let id = PredId(next as u32);
        if m.is_derived(id) && !m.world.database.is_linked(id) && spare_room(m) > 0 {
            m.link(id, id);
        }
        next += 1;
    }
    for (id, offer) in waiting.indexes {
        let room = spare_room(m);
        m.world.database.change_clauses(id, |it| it.accept_indexes(&offer, room));
        m.tell_of_indexes(id);
    }
    m.count_memory();
}

/// What one fork asks for must not leave the next without memory.
fn spare_room(m: &mut Machine) -> usize {
    m.count_memory();
    m.room().saturating_sub(m.budget.memory_limit / 2)
}

fn learn(m: &mut Machine, lesson: Lesson) {
    match lesson {
        Lesson::Library(it) => _ = library::load(m, it),
        Lesson::Link(name) => _ = link(m, &name),
        Lesson::Code(name) => {
            let row = resolve(m, &name).and_then(|it| m.world.database.find(it.0, it.1));
            if let Some(id) = row.filter(|&id| m.world.database[id].has_clauses()) {
                m.clause_entry(id);
            }
        }
        Lesson::Rule(id, clause) => m.compile_rule_early(id, clause),
    }
}

fn link(m: &mut Machine, name: &RowName) -> Option<()> {
    let (module, functor) = resolve(m, name)?;
    let target = match m.world.database.find(module, functor) {
        Some(id) if m.world.database.is_linked(id) => return None,
        Some(id) if m.is_derived(id) => id,
        _ => m.world.database.visible(module, functor).or_else(|| {
            library::offered(m, module, functor, |m, it| m.world.database.modules.home_of(it))
        })?,
    };
    let id = m.world.database.slot(module, functor);
    m.link(id, target);
    Some(())
}

/// A fork's own modules and names mean nothing here.
fn resolve(m: &Machine, name: &RowName) -> Option<(Atom, Functor)> {
    let database = &m.world.database;
    match name {
        RowName::Inherited(id) => Some((database[*id].module, database[*id].functor)),
        RowName::New { module, name, arity } => {
            let (module, name) = (m.atoms.find(module)?, m.atoms.find(name)?);
            let is_known = database.rows_of(module).next().is_some();
            (is_known && *arity <= MAX_PROCEDURE_ARITY)
                .then(|| (module, Functor::new(name, *arity)))
        }
    }
}
