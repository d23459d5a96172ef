//! Adding clauses to the program, and references to them.

use super::clauses::ClauseId;
use super::program::Definition;
use super::{HostFunction, Machine};
use crate::compile::{Clause, MAX_PROCEDURE_ARITY, Origin, PredId};
use crate::term::{Atom, Cell, Functor, Result, Terms, Throw, known};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum End {
    Front,
    Back,
}

/// The control constructs and built-ins of the standard, which no program may redefine,
/// each with its arities.
#[rustfmt::skip]
const STANDARD: &[(&str, &[usize])] = &[
    (",", &[2]), (";", &[2]), ("->", &[2]), ("*->", &[2]), (":", &[2]), (":-", &[1, 2]), ("!", &[0]),
    ("true", &[0]), ("fail", &[0]), ("false", &[0]), ("call", &[1, 2, 3, 4, 5, 6, 7, 8]),
    ("catch", &[3]), ("throw", &[1]), ("\\+", &[1]), ("once", &[1]), ("repeat", &[0]), ("halt", &[0, 1]),
    ("=", &[2]), ("\\=", &[2]), ("unify_with_occurs_check", &[2]), ("subsumes_term", &[2]),
    ("var", &[1]), ("nonvar", &[1]), ("atom", &[1]), ("number", &[1]), ("integer", &[1]), ("float", &[1]),
    ("atomic", &[1]), ("compound", &[1]), ("callable", &[1]), ("ground", &[1]), ("acyclic_term", &[1]),
    ("==", &[2]), ("\\==", &[2]), ("@<", &[2]), ("@>", &[2]), ("@=<", &[2]), ("@>=", &[2]),
    ("compare", &[3]), ("sort", &[2]), ("keysort", &[2]),
    ("functor", &[3]), ("arg", &[3]), ("=..", &[2]), ("copy_term", &[2]), ("term_variables", &[2]),
    ("is", &[2]), ("=:=", &[2]), ("=\\=", &[2]), ("<", &[2]), (">", &[2]), ("=<", &[2]), (">=", &[2]),
    ("clause", &[2]), ("current_predicate", &[1]), ("asserta", &[1]), ("assertz", &[1]),
    ("retract", &[1]), ("retractall", &[1]), ("abolish", &[1]),
    ("findall", &[3]), ("bagof", &[3]), ("setof", &[3]),
    ("current_input", &[1]), ("current_output", &[1]), ("set_input", &[1]), ("set_output", &[1]),
    ("open", &[3, 4]), ("close", &[1, 2]), ("flush_output", &[0, 1]), ("stream_property", &[2]),
    ("at_end_of_stream", &[0, 1]), ("set_stream_position", &[2]), ("nl", &[0, 1]),
    ("get_char", &[1, 2]), ("peek_char", &[1, 2]), ("put_char", &[1, 2]),
    ("get_code", &[1, 2]), ("peek_code", &[1, 2]), ("put_code", &[1, 2]),
    ("get_byte", &[1, 2]), ("peek_byte", &[1, 2]), ("put_byte", &[1, 2]),
    ("read", &[1, 2]), ("read_term", &[2, 3]), ("write", &[1, 2]), ("writeq", &[1, 2]),
    ("write_canonical", &[1, 2]), ("write_term", &[2, 3]), ("op", &[3]), ("current_op", &[3]),
    ("char_conversion", &[2]), ("current_char_conversion", &[2]),
    ("atom_length", &[2]), ("atom_concat", &[3]), ("sub_atom", &[5]), ("atom_chars", &[2]),
    ("atom_codes", &[2]), ("char_code", &[2]), ("number_chars", &[2]), ("number_codes", &[2]),
    ("set_prolog_flag", &[2]), ("current_prolog_flag", &[2]),
];

impl Machine {
    pub(crate) fn is_standard(&self, functor: Functor) -> bool {
        let name = self.store.name(functor.name());
        STANDARD.iter().any(|(it, arities)| *it == name && arities.contains(&functor.arity()))
    }

    /// Makes a name a defined predicate of a module, hiding any library's or built-in's.
    pub(crate) fn claim(&mut self, module: Atom, functor: Functor) -> Result<PredId> {
        let own = self.program.find(module, functor);
        if let Some(id) = own.filter(|&id| self.program[id].has_clauses()) {
            return Ok(id);
        }
        if functor.arity() > MAX_PROCEDURE_ARITY {
            return Err(self.store.representation_error("max_procedure_arity"));
        }
        let is_native = own.is_some_and(|id| self.program[id].is_defined());
        if is_native || self.is_standard(functor) && !self.program.is_library(module) {
            return Err(self.refuse_change(functor));
        }
        let id = self.program.slot(module, functor);
        self.program.define(id, Definition::Clauses);
        Ok(id)
    }

    pub(crate) fn refuse_change(&mut self, functor: Functor) -> Throw {
        let indicator = self.store.indicator(functor);
        self.store.permission_error("modify", "static_procedure", indicator)
    }

    /// The predicate that `assertz/1` and `retract/1` change: the module's own, or one it imports.
    pub(crate) fn dynamic_predicate(&mut self, module: Atom, functor: Functor) -> Result<PredId> {
        let own = self.program.find(module, functor);
        if let Some(id) = own.filter(|&id| self.program[id].dynamic) {
            return Ok(id);
        }
        let imported = own.and_then(|id| self.program[id].imported());
        if let Some(id) = imported.filter(|&id| self.program[id].dynamic) {
            return Ok(id);
        }
        let id = self.claim(module, functor)?;
        if self.program[id].clause_count() > 0 {
            return Err(self.refuse_change(functor));
        }
        self.program.set_dynamic(id);
        Ok(id)
    }

    pub(crate) fn define_host(
        &mut self,
        module: Atom,
        functor: Functor,
        function: HostFunction,
    ) -> Result<()> {
        if let Some(id) =
            self.program.find(module, functor).filter(|&id| self.program[id].builtin().is_none())
        {
            self.program.undefine(id);
        }
        let id = self.claim(module, functor)?;
        self.program.define(id, Definition::Host(function));
        Ok(())
    }

    /// Adds a consulted clause.
    pub(crate) fn add_clause(
        &mut self,
        term: Cell,
        module: Atom,
        origin: Origin,
    ) -> Result<PredId> {
        let (term, module, functor) = self.check_clause(term, module)?;
        let id = self.claim(module, functor)?;
        self.store_clause(id, term, Some(origin), End::Back)?;
        Ok(id)
    }

    pub(crate) fn assert(&mut self, term: Cell, end: End) -> Result<(PredId, ClauseId)> {
        let (term, module, functor) = self.check_clause(term, self.module)?;
        let id = self.dynamic_predicate(module, functor)?;
        Ok((id, self.store_clause(id, term, None, end)?))
    }

    /// The clause as it is stored, with the module and name of its predicate.
    fn check_clause(&mut self, term: Cell, module: Atom) -> Result<(Cell, Atom, Functor)> {
        let (term, module) = self.store.strip_module(term, module);
        let [head, body] =
            self.store.unpack(term, known::NECK).unwrap_or([term, known::TRUE.cell()]);
        let (mut head, home) = self.store.strip_module(head, module);
        let functor = self.store.expect_callable(head)?;
        if functor == known::QUALIFIED {
            let qualifier = self.store.arg(head, 0);
            return Err(self.store.expected("module", qualifier));
        } else if functor.arity() == 0 {
            head = functor.name().cell();
        }
        if body == known::TRUE.cell() && functor != known::RULE {
            return Ok((head, home, functor));
        }
        let mut body = self.term_to_body(body)?;
        if home != module {
            body = self.qualify(body, module);
        }
        Ok((self.store.structure(known::NECK, &[head, body]), home, functor))
    }

    fn store_clause(
        &mut self,
        id: PredId,
        term: Cell,
        origin: Option<Origin>,
        end: End,
    ) -> Result<ClauseId> {
        self.store.ensure_room_to_copy(term)?;
        let clause = Clause::new(self.store.save_plain(term), origin);
        if clause.term.has_back_reference() && self.store.is_cyclic(term) {
            return Err(self.store.type_error("acyclic_term", term));
        }
        self.store.ensure_room(clause.bytes())?;
        self.store.ensure_not_full()?;
        // Some memory stays free, so that a full database can still be emptied.
        let (most, is_waived) = (self.budget.memory_limit / 16 * 15, self.budget.is_waived);
        if self.program.bytes + self.store.atoms.bytes() > most && !is_waived {
            return Err(Throw::Memory);
        }
        Ok(self.program.insert(id, clause, end))
    }

    pub(crate) fn clause_reference(&mut self, predicate: PredId, id: ClauseId) -> Cell {
        let birth =
            self.program[predicate].store.as_ref().map_or(0, |it| it.table.rows[id as usize].birth);
        self.store.compound("$clause", &[predicate.0.into(), id.into(), birth].map(Cell::small))
    }

    /// What a clause reference names, unless that has been erased.
    pub(crate) fn referenced_clause(
        &mut self,
        reference: Cell,
    ) -> Result<Option<(PredId, ClauseId)>> {
        let name = self.store.atoms.intern("$clause");
        let numbers =
            self.store.unpack(reference, name).map(|it: [Cell; 3]| it.map(Cell::as_small));
        let Some([Some(predicate), Some(id), Some(birth)]) = numbers else {
            return Err(self.store.expected("db_reference", reference));
        };
        let predicate = self.program.ids().nth(predicate as usize);
        let row =
            predicate.and_then(|it| self.program[it].store.as_ref()?.table.rows.get(id as usize));
        Ok(predicate
            .filter(|_| row.is_some_and(|it| it.birth == birth && !it.is_erased()))
            .map(|it| (it, id as ClauseId)))
    }

    /// A copy of a clause's head and body.
    pub(crate) fn clause_parts(&mut self, predicate: PredId, id: ClauseId) -> Option<[Cell; 2]> {
        let clause =
            self.program[predicate].store.as_ref()?.table.rows[id as usize].clause.as_ref()?;
        let term = self.store.load(&clause.term);
        self.store.unpack(term, known::NECK).or(Some([term, known::TRUE.cell()]))
    }

    pub(crate) fn erase_clause(&mut self, predicate: PredId, id: ClauseId) {
        self.program.erase(predicate, id);
    }
}
