//! Terms as goals: the control constructs, modules, and the conversion to a body.

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::{Atom, Cell, Functor, Result, Revisits, Store, Tag, Terms, known};

/// A term by its part in a body. The arguments are resolved.
#[derive(Clone, Copy)]
pub(crate) enum Goal {
    Variable,
    And([Cell; 2]),
    Or([Cell; 2]),
    /// `->`, or `*->` if it is soft.
    IfThen {
        parts: [Cell; 2],
        is_soft: bool,
    },
    /// What stands before the colon need not be an atom.
    Qualified([Cell; 2]),
    /// A built-in to a cut inside it, but part of the body to a reader.
    Not(Cell),
    Plain,
    NotCallable,
}

impl Goal {
    #[inline(always)]
    pub(crate) fn of(terms: &impl Terms, term: Cell) -> Goal {
        const NOT: Functor = Functor::new(known::NOT, 1);
        let term = terms.resolve(term);
        let both = || [terms.arg(term, 0), terms.arg(term, 1)];
        match terms.functor(term) {
            Some(known::AND) => Goal::And(both()),
            Some(known::OR) => Goal::Or(both()),
            Some(known::IF_THEN) => Goal::IfThen { parts: both(), is_soft: false },
            Some(known::SOFT_IF_THEN) => Goal::IfThen { parts: both(), is_soft: true },
            Some(known::QUALIFIED) => Goal::Qualified(both()),
            Some(NOT) => Goal::Not(terms.arg(term, 0)),
            Some(_) => Goal::Plain,
            None if term.is_var() => Goal::Variable,
            None => Goal::NotCallable,
        }
    }

    /// Also takes `|` for `;`, as source text may have it.
    pub(crate) fn as_written(terms: &impl Terms, term: Cell) -> Goal {
        terms.unpack(term, known::BAR).map_or_else(|| Goal::of(terms, term), Goal::Or)
    }

    /// Whether a cut in the arguments of such a term belongs to the body around it.
    #[inline(always)]
    pub(crate) fn is_control(functor: Functor) -> bool {
        matches!(
            functor,
            known::AND | known::OR | known::IF_THEN | known::SOFT_IF_THEN | known::QUALIFIED
        )
    }

    /// The goals inside a control construct.
    #[inline]
    pub(crate) fn parts(&self) -> &[Cell] {
        match self {
            Goal::And(parts) | Goal::Or(parts) | Goal::IfThen { parts, .. } => parts,
            Goal::Qualified(parts) => &parts[1..],
            _ => &[],
        }
    }
}

impl Store {
    /// Strips `Module:` from a term. The innermost module wins; `module` if there is none.
    #[inline(always)]
    pub(crate) fn strip_module(&self, term: Cell, module: Atom) -> (Cell, Atom) {
        let term = self.resolve(term);
        let Some((inner, module)) = self.strip_once(term) else { return (term, module) };
        if self.is_qualified(inner) { self.strip_nested(inner, module) } else { (inner, module) }
    }

    #[inline(always)]
    fn is_qualified(&self, term: Cell) -> bool {
        term.is(Tag::Struct) && self.cell(term.index()) == known::QUALIFIED.cell()
    }

    #[inline(always)]
    fn strip_once(&self, term: Cell) -> Option<(Cell, Atom)> {
        let module = self.is_qualified(term).then(|| self.arg(term, 0))?.as_atom()?;
        Some((self.arg(term, 1), module))
    }

    /// The term may be cyclic.
    #[inline(never)]
    fn strip_nested(&self, mut term: Cell, mut module: Atom) -> (Cell, Atom) {
        for _ in 0..self.heap.cells.len() {
            let Some(stripped) = self.strip_once(term) else { break };
            (term, module) = stripped;
            self.charge(1);
        }
        (term, module)
    }

    /// `Module:Term`, unless the term already names its module.
    pub(crate) fn qualify(&mut self, term: Cell, module: Atom) -> Cell {
        let term = self.resolve(term);
        match self.unpack(term, known::COLON) {
            Some([_, inner]) if self.functor(inner) != Some(known::QUALIFIED) => term,
            _ => {
                let (term, module) = self.strip_module(term, module);
                self.structure(known::COLON, &[module.cell(), term])
            }
        }
    }

    /// ISO 7.6.2: checks that every goal is callable, and wraps variables in `call/1`.
    pub(crate) fn term_to_body(&mut self, body: Cell) -> Result<Cell> {
        let mut pending: SmallVec<[Cell; 8]> = SmallVec::from_slice(&[body]);
        let (mut revisits, mut has_variables) = (Revisits::new(self), false);
        while let Some(term) = pending.pop() {
            match Goal::of(self, term) {
                Goal::Variable => has_variables = true,
                Goal::NotCallable => return Err(self.type_error("callable", body)),
                Goal::Plain | Goal::Not(_) => {}
                _ if revisits.repeats(self, self.resolve(term)) => {}
                control => control.parts().iter().for_each(|&part| pending.push(part)),
            }
        }
        if has_variables { self.wrap_variable_goals(body) } else { Ok(body) }
    }

    fn wrap_variable_goals(&mut self, body: Cell) -> Result<Cell> {
        let mut copies: HashMap<Cell, Cell> = HashMap::new();
        let root = self.cons(body, Cell::NIL).index();
        let mut pending = vec![root];
        while let Some(at) = pending.pop() {
            let goal = self.resolve(self.heap.cells[at]);
            self.heap.cells[at] = match self.functor(goal) {
                None => self.structure(known::CALL, &[goal]),
                Some(functor) if Goal::is_control(functor) => {
                    *copies.entry(goal).or_insert_with(|| {
                        let args = [self.arg(goal, 0), self.arg(goal, 1)];
                        let copy = self.structure(functor.name(), &args);
                        pending.extend(
                            self.arg_range(copy).skip(usize::from(functor == known::QUALIFIED)),
                        );
                        copy
                    })
                }
                Some(_) => goal,
            };
        }
        Ok(self.heap.cells[root])
    }
}
