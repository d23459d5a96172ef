//! Stores the clauses of one source, and notices how they relate to what is there already.

use std::num::NonZeroU32;

use hashbrown::{HashMap, HashSet};

use super::expand::dcg;
use crate::compile::{Origin, PredId};
use crate::database::rules;
use crate::machine::Machine;
use crate::report::{shortened, show_predicate};
use crate::term::{Atom, Cell, Functor, Pinned, Result, Terms, known};

/// Where a clause was written, and what its variables were called.
pub(super) struct Written<'a> {
    pub(super) file: Pinned<Atom>,
    pub(super) line: usize,
    pub(super) variables: &'a [(Cell, &'a str)],
}

impl Written<'_> {
    /// An expansion says where its clause comes from as `'$source_location'(File, Line):Clause`.
    pub(super) fn take_place(&mut self, m: &Machine, term: Cell) -> Cell {
        let placed = || {
            let [place, clause] = m.unpack(term, known::COLON)?;
            let [file, line] = m.unpack_named(place, "$source_location")?;
            Some((file.as_atom()?, usize::try_from(line.as_small()?).ok()?, clause))
        };
        let Some((file, line, clause)) = placed() else { return term };
        if *self.file == file {
            self.line = line;
        }
        clause
    }
}

/// Something suspect about a clause that was stored all the same.
pub(super) enum Remark {
    Discontiguous(String),
    Redefined(String),
}

/// The predicate whose clauses are being read.
#[derive(Clone, Copy)]
struct Run {
    /// As the clauses name it, which may be through an import.
    name: (Pinned<Atom>, Pinned<Functor>),
    id: PredId,
}

#[derive(Default)]
pub(super) struct Definitions {
    run: Option<Run>,
    /// The line of the first clause of each predicate that this source defines.
    firsts: HashMap<PredId, usize>,
    scattered: HashSet<PredId>,
}

impl Definitions {
    pub(super) fn predicates(&self) -> impl Iterator<Item = PredId> {
        self.firsts.keys().copied()
    }

    /// Stores a clause, a grammar rule or a `=>` rule.
    pub(super) fn add(
        &mut self,
        m: &mut Machine,
        term: Cell,
        module: Atom,
        written: &Written,
    ) -> Result<Option<Remark>> {
        let (mut clause, module) = m.strip_module(term, module);
        if let Some([head, body]) = m.unpack(clause, known::GRAMMAR) {
            clause = dcg::translate(m, head, body, true)?;
        }
        let head = match m.functor(clause) {
            Some(known::RULE) => m.arg(clause, 0),
            Some(known::SINGLE_SIDED_RULE) => rules::head_and_guard(m, m.arg(clause, 0))[0],
            _ => clause,
        };
        let (head, owner) = m.strip_module(head, module);
        let name = (owner, m.expect_callable(head)?);

        let mut remark = None;
        let run = match self.run {
            Some(run) if (*run.name.0, *run.name.1) == name => run,
            _ => {
                let imported = m
                    .world
                    .database
                    .find(owner, name.1)
                    .and_then(|id| m.world.database[id].imported());
                let id = definition(m, name)?;
                remark = self.begin_run(m, id, name).or_else(|| overrides(m, id, imported?));
                self.firsts.entry(id).or_insert(written.line);
                Run { name: (m.atoms.pin(name.0), m.atoms.pin(name.1)), id }
            }
        };
        self.run = Some(run);
        let line = u32::try_from(written.line).ok().and_then(NonZeroU32::new);
        let (file, line) = (written.file, line.unwrap_or(NonZeroU32::MAX));
        let home = m.world.database[run.id].module;
        if home != owner {
            let head = m.structure(known::COLON, &[home.cell(), head]);
            clause = with_head(m, clause, head);
        }
        let names = variable_names(m, clause, written.variables);
        m.change().add_clause(clause, module, Origin { file, line, names })?;
        Ok(remark)
    }

    /// Stores a generated clause without breaking the run that it stands in.
    pub(super) fn add_aside(
        &mut self,
        m: &mut Machine,
        term: Cell,
        module: Atom,
        written: &Written,
    ) -> Result<()> {
        let run = self.run;
        let added = self.add(m, term, module, written).map(drop);
        self.run = run;
        added
    }

    /// The name of the predicate that got the last clause.
    pub(super) fn last_name(&self) -> Option<Functor> {
        self.run.map(|run| *run.name.1)
    }

    /// Notices a predicate that is taken up again, and erases another source's definition.
    fn begin_run(
        &mut self,
        m: &mut Machine,
        id: PredId,
        (module, functor): (Atom, Functor),
    ) -> Option<Remark> {
        let predicate = &m.world.database[id];
        if let Some(&line) = self.firsts.get(&id) {
            if predicate.discontiguous || predicate.multifile || !self.scattered.insert(id) {
                return None;
            }
            let shown = show_predicate(m, known::USER, functor);
            return Some(Remark::Discontiguous(format!(
                "the clauses of {shown} are not together; the first is on line {line}\n\
                 hint: if that is meant, declare :- discontiguous {shown}."
            )));
        }
        if predicate.dynamic || predicate.multifile {
            return None;
        }
        let origin = predicate.clauses().next()?.origin();
        m.world.database.erase_clauses(id, |_| true);
        let Origin { file, line, .. } = origin?;
        let shown = show_predicate(m, module, functor);
        Some(Remark::Redefined(format!(
            "redefined {shown}, which was defined at {}:{line}\n\
             hint: to keep the clauses of both, declare :- multifile {shown}. in each",
            shortened(m.name(*file))
        )))
    }
}

fn with_head(m: &mut Machine, clause: Cell, head: Cell) -> Cell {
    if let Some([left, body]) = m.unpack(clause, known::RULE_ARROW) {
        let guard = rules::head_and_guard(m, left)[1];
        let left = m.structure(known::COMMA, &[head, guard]);
        return m.structure(known::RULE_ARROW, &[left, body]);
    }
    let body = m.unpack(clause, known::NECK).map_or(known::TRUE.cell(), |[_, body]| body);
    m.structure(known::NECK, &[head, body])
}

/// A definition hides an import silently only if that comes from a library.
fn overrides(m: &Machine, id: PredId, imported: PredId) -> Option<Remark> {
    let (module, functor) = (m.world.database[imported].module, m.world.database[imported].functor);
    (id != imported && !m.world.database.is_library(module)).then(|| {
        let shown = show_predicate(m, module, functor);
        Remark::Redefined(format!("this definition hides the imported {shown}"))
    })
}

/// The predicate that clauses and declarations for this name belong to. That is the module's
/// own, unless it imports one that a program, not a library, has left open to additions.
pub(super) fn definition(m: &mut Machine, (module, functor): (Atom, Functor)) -> Result<PredId> {
    if m.prepare_change(module, functor)? {
        m.world.database.modules.bring_into_sight(module);
    }
    let imported =
        m.world.database.find(module, functor).and_then(|id| m.world.database[id].imported());
    let is_open = |id: &PredId| {
        let target = &m.world.database[*id];
        (target.dynamic || target.multifile) && !m.world.database.is_library(target.module)
    };
    match imported.filter(is_open) {
        Some(target) => Ok(target),
        None => m.change().claim(module, functor),
    }
}

fn variable_names(m: &Machine, clause: Cell, named: &[(Cell, &str)]) -> Option<Box<str>> {
    const FEW: usize = 16;
    if named.is_empty() {
        return None;
    }
    let many: Option<HashMap<Cell, &str>> =
        (named.len() > FEW).then(|| named.iter().copied().collect());
    let mut names = String::new();
    for variable in m.variables(clause) {
        let name = match &many {
            Some(many) => many.get(&variable),
            None => named.iter().find(|it| it.0 == variable).map(|it| &it.1),
        };
        names.push_str(name.unwrap_or(&"_"));
        names.push(' ');
    }
    Some(names.trim_end().into())
}

pub(super) fn directive_of(m: &Machine, term: Cell) -> Option<Cell> {
    m.unpack(term, known::NECK).or_else(|| m.unpack(term, known::QUERY)).map(|[goal]| goal)
}
