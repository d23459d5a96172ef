//! Taking back a change to the program that has failed half way.

use super::sources::{Files, Loaded};
use crate::database::Database;
use crate::machine::{Machine, State};
use crate::syntax::Operators;
use crate::term::{AtomMarks, Flags, Terms};

struct Program {
    database: Database,
    operators: Operators,
    flags: Flags,
    files: Vec<Loaded>,
}

/// The program as it was. It is kept in the machine, so that its atoms are not collected.
#[derive(Default)]
pub(crate) struct Checkpoint(Option<Box<Program>>);

impl State for Checkpoint {
    fn fork(&self) -> Box<dyn State> {
        Box::<Checkpoint>::default()
    }

    /// A program must have as much room the second time as the first.
    fn bytes(&self) -> usize {
        0
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        if let Some(program) = &self.0 {
            program.database.mark_clauses(marks);
            program.database.mark_all_but_clauses(marks);
            program.operators.mark_atoms(marks);
        }
    }
}

impl Checkpoint {
    /// The machine must be between queries, here and at `end`.
    pub(crate) fn begin(m: &mut Machine) {
        m.world.database.share();
        m.world.main_keeps_turn = true;
        let (database, operators) = (m.world.database.clone(), m.world.operators.clone());
        let (flags, files) = (m.flags, m.state::<Files>().loaded.clone());
        m.state::<Checkpoint>().0 = Some(Box::new(Program { database, operators, flags, files }));
    }

    /// Keeps what has changed since `begin`, or else takes it back. Without one it does nothing.
    pub(crate) fn end(m: &mut Machine, keeps_changes: bool) {
        m.world.main_keeps_turn = false;
        if let Some(program) = m.state::<Checkpoint>().0.take().filter(|_| !keeps_changes) {
            m.take_back_locals(program.database.local_count());
            m.world.database.revert_to(&program.database);
            m.forget_recent_calls();
            for clause in m.world.database.clauses_of_holders() {
                m.store.settle_objects(clause.cells());
            }
            (m.world.operators, m.flags) = (program.operators, program.flags);
            m.state::<Files>().loaded = program.files;
            m.count_memory();
        }
    }
}
