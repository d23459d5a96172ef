//! Stores the clauses of one source, and notices how they relate to what is there already.

use hashbrown::{HashMap, HashSet};

use crate::compile::{Origin, PredId};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Functor, Result, Terms, known};

use super::diagnostic::shortened;
use super::terms::show_predicate;
use super::{dcg, rules};

/// Where a clause was written, and what its variables were called.
pub(super) struct Written<'a> {
    pub(super) file: Atom,
    pub(super) line: usize,
    pub(super) variables: &'a [(Cell, &'a str)],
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
    name: (Atom, Functor),
    id: PredId,
    of_rules: bool,
}

#[derive(Default)]
pub(super) struct Definitions {
    run: Option<Run>,
    /// The run is of `=>` rules and does not have its fallback clause at present.
    unsealed: bool,
    /// The line of the first clause of each predicate that this source defines.
    first_lines: HashMap<PredId, usize>,
    scattered: HashSet<PredId>,
}

impl Definitions {
    pub(super) fn predicates(&self) -> impl Iterator<Item = PredId> {
        self.first_lines.keys().copied()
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
        let rule = m.unpack(clause, known::RULE_ARROW);
        if let Some([left, body]) = rule {
            clause = rules::translate(m, left, body)?;
        } else if let Some([head, body]) = m.unpack(clause, known::GRAMMAR) {
            clause = dcg::translate(m, head, body, true)?;
        }
        let [head, body] = m.unpack(clause, known::NECK).unwrap_or([clause, known::TRUE.cell()]);
        let (head, owner) = m.strip_module(head, module);
        let name = (owner, m.expect_callable(head)?);

        let mut remark = None;
        let run = match self.run {
            Some(run) if run.name == name => run,
            _ => {
                self.seal(m)?;
                let id = definition(m, name)?;
                remark = self.begin_run(m, id, name, written);
                Run { name, id, of_rules: rule.is_some() }
            }
        };
        self.run = Some(run);
        if run.of_rules != rule.is_some() {
            let culprit = m.indicator(name.1);
            let error = m.permission_error("define", "procedure", culprit);
            return Err(m.explained(error, "its clauses must all use => or all use :-"));
        }
        if run.of_rules && !std::mem::replace(&mut self.unsealed, true) {
            let is_fallback = rules::fallback_test(m);
            m.program.erase_clauses(run.id, is_fallback);
        }
        let home = m.program[run.id].module;
        if home != owner {
            let head = m.structure(known::COLON, &[home.cell(), head]);
            clause = m.structure(known::NECK, &[head, body]);
        }
        let (file, line) = (written.file, u32::try_from(written.line).unwrap_or(u32::MAX));
        let names = variable_names(m, clause, written.variables);
        m.add_clause(clause, module, Origin { file, line, names })?;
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
        let added = self.add(m, term, module, written).and_then(|_| self.seal(m));
        self.run = run;
        added
    }

    /// Makes the predicate of the present run fit to be called.
    pub(super) fn seal(&mut self, m: &mut Machine) -> Result<()> {
        let Some(run) = self.run.filter(|_| std::mem::take(&mut self.unsealed)) else {
            return Ok(());
        };
        let last = m.program[run.id].clauses().filter_map(|it| it.origin.as_ref()).last();
        if let Some(&Origin { file, line, .. }) = last {
            let clause = rules::fallback(m, run.name.1);
            m.add_clause(clause, m.program[run.id].module, Origin { file, line, names: None })?;
        }
        Ok(())
    }

    fn begin_run(
        &mut self,
        m: &mut Machine,
        id: PredId,
        (module, functor): (Atom, Functor),
        written: &Written,
    ) -> Option<Remark> {
        let predicate = &m.program[id];
        if let Some(&line) = self.first_lines.get(&id) {
            if predicate.discontiguous || predicate.multifile || !self.scattered.insert(id) {
                return None;
            }
            let shown = show_predicate(m, known::USER, functor);
            return Some(Remark::Discontiguous(format!(
                "the clauses of {shown} are not together; the first is on line {line}\n\
                 hint: if that is meant, declare :- discontiguous {shown}."
            )));
        }
        self.first_lines.insert(id, written.line);
        if predicate.dynamic || predicate.multifile {
            return None;
        }
        let origin = predicate.clauses().next()?.origin.clone();
        m.program.erase_clauses(id, |_| true);
        let Origin { file, line, .. } = origin?;
        let shown = show_predicate(m, module, functor);
        Some(Remark::Redefined(format!(
            "redefined {shown}, which was defined at {}:{line}\n\
             hint: to keep the clauses of both, declare :- multifile {shown}. in each",
            shortened(m.name(file))
        )))
    }
}

/// The predicate that clauses and declarations for this name belong to. That is the module's
/// own, unless it imports one that a program, not a library, has left open to additions.
pub(super) fn definition(m: &mut Machine, (module, functor): (Atom, Functor)) -> Result<PredId> {
    let imported = m.program.find(module, functor).and_then(|id| m.program[id].imported());
    let is_open = |id: &PredId| {
        let target = &m.program[*id];
        (target.dynamic || target.multifile) && !m.program.is_library(target.module)
    };
    match imported.filter(is_open) {
        Some(target) => Ok(target),
        None => m.claim(module, functor),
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
