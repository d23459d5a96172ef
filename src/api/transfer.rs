//! Copying between owned terms and the heap. Both ways keep sharing, and neither recurses.

use std::sync::Arc;

use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use smallvec::{SmallVec, smallvec};

use super::term::{Compound, Name, Node};
use super::{Error, Term};
use crate::term::{Cell, Number, Shape, Store, Terms, known};

#[cfg(feature = "cli")]
impl Term {
    /// `None` if the term is cyclic.
    pub(crate) fn from_heap(store: &Store, term: Cell) -> Option<Term> {
        Exporter::default().export(store, term).ok()
    }

    pub(crate) fn to_heap(&self, store: &mut Store) -> Cell {
        Importer::default().import(store, self)
    }
}

/// Copies an atom or a machine number onto the heap, without the cost of an `Importer`.
#[inline]
pub(super) fn import_constant(store: &mut Store, term: &Term) -> Option<Cell> {
    match &term.0 {
        Node::Atom(name) => Some(store.atom(name)),
        Node::Int(value) => Some(store.int(*value)),
        Node::Float(value) => Some(store.float(*value)),
        _ => None,
    }
}

/// Copies terms onto the heap, with one variable for each name.
#[derive(Default)]
pub(super) struct Importer<'a> {
    /// In order of first occurrence.
    variables: SmallVec<[(&'a Name, Cell); 4]>,
    /// The same by name, once there are too many to scan.
    by_name: HashMap<&'a str, Cell>,
    anonymous: Vec<Cell>,
    /// By address, the subterms that something else holds too.
    shared: HashMap<usize, Cell>,
}

const FEW_VARIABLES: usize = 8;

impl<'a> Importer<'a> {
    pub(super) fn import(&mut self, store: &mut Store, term: &'a Term) -> Cell {
        let mut done: SmallVec<[Cell; 8]> = SmallVec::new();
        let mut open: SmallVec<[(&'a Arc<Compound>, usize); 4]> = SmallVec::new();
        let mut term = term;
        loop {
            match &term.0 {
                Node::Var(name) => done.push(self.variable(store, name)),
                Node::Atom(_) | Node::Int(_) | Node::Float(_) => {
                    done.extend(import_constant(store, term))
                }
                Node::Exact(number) => {
                    done.push(self.once(number, || store.new_number(Number::clone(number))));
                }
                Node::String(text) => done.push(self.once(text, || store.string(text))),
                Node::Compound(compound) => match self.shared.get(&address(compound)) {
                    Some(&cell) => done.push(cell),
                    None => open.push((compound, done.len())),
                },
            }
            term = loop {
                let Some(&(compound, first)) = open.last() else { return done[0] };
                if let Some(arg) = compound.args.get(done.len() - first) {
                    break arg;
                }
                let cell = self.once(compound, || store.compound(&compound.name, &done[first..]));
                open.pop();
                done.truncate(first);
                done.push(cell);
            };
        }
    }

    /// The named variables, in order of first occurrence.
    pub(super) fn variables(&self) -> impl Iterator<Item = (&'a Name, Cell)> {
        self.variables.iter().copied()
    }

    pub(super) fn anonymous(&self) -> &[Cell] {
        &self.anonymous
    }

    pub(super) fn find(&self, name: &str) -> Option<Cell> {
        let mut few = self.variables.iter().take(FEW_VARIABLES);
        let found = few.find(|(known, _)| &***known == name).map(|(_, cell)| cell);
        found.or_else(|| self.by_name.get(name)).copied()
    }

    /// Makes a name stand for a term that is on the heap already.
    pub(super) fn declare(&mut self, name: &'a Name, variable: Cell) {
        if self.variables.len() >= FEW_VARIABLES {
            self.by_name.insert(name, variable);
        }
        self.variables.push((name, variable));
    }

    fn variable(&mut self, store: &mut Store, name: &'a Name) -> Cell {
        self.find(name).unwrap_or_else(|| {
            let variable = store.new_var();
            match &**name {
                "_" => self.anonymous.push(variable),
                _ => self.declare(name, variable),
            }
            variable
        })
    }

    fn once<T: ?Sized>(&mut self, node: &Arc<T>, build: impl FnOnce() -> Cell) -> Cell {
        if Arc::strong_count(node) == 1 {
            build()
        } else {
            *self.shared.entry(address(node)).or_insert_with(build)
        }
    }
}

fn address<T: ?Sized>(node: &Arc<T>) -> usize {
    Arc::as_ptr(node).addr()
}

/// No owned term can stand for a cyclic one.
pub(super) struct Cyclic;

impl From<Cyclic> for Error {
    fn from(_: Cyclic) -> Error {
        Error::Convert("a cyclic term cannot be copied out of the engine".into())
    }
}

/// Copies terms off the heap. Variables without a given name become `_G0`, `_G1` and so on.
#[derive(Default)]
pub(super) struct Exporter {
    /// `None` for a compound whose arguments are being copied.
    seen: HashMap<Cell, Option<Term>>,
    unnamed: usize,
}

impl Exporter {
    /// The name of the variable that is met at this position, if it has none.
    pub(super) fn numbered(position: usize) -> Name {
        Name::Shared(format!("_G{position}").into())
    }

    /// Names an unbound variable.
    pub(super) fn name(&mut self, variable: Cell, name: Name) {
        self.seen.insert(variable, Some(Term(Node::Var(name))));
    }

    pub(super) fn export(&mut self, store: &Store, term: Cell) -> Result<Term, Cyclic> {
        let mut term = store.resolve(term);
        if let Some(leaf) = self.finished(store, term)? {
            return Ok(leaf);
        }
        let mut done: SmallVec<[Term; 4]> = SmallVec::new();
        let mut open: SmallVec<[(Cell, usize); 4]> = smallvec![(term, 0)];
        while let Some(&(compound, first)) = open.last() {
            if let Some(&arg) = store.args(compound).get(done.len() - first) {
                term = store.resolve(arg);
                match self.finished(store, term)? {
                    Some(copy) => done.push(copy),
                    None => open.push((term, done.len())),
                }
                continue;
            }
            let name = match store.functor(compound) {
                Some(known::CONS) | None => Name::Constant("."),
                Some(functor) => Name::Shared(store.atoms.shared_name(functor.name())),
            };
            let copy = Term::assemble(name, done.drain(first..).collect());
            self.seen.insert(compound, Some(copy.clone()));
            open.pop();
            done.push(copy);
        }
        Ok(done.swap_remove(0))
    }

    /// The copy of a resolved term, unless it is a compound that is met for the first time.
    fn finished(&mut self, store: &Store, term: Cell) -> Result<Option<Term>, Cyclic> {
        if let Some(value) = term.as_small() {
            return Ok(Some(Term(Node::Int(value))));
        }
        if let Some(atom) = term.as_atom() {
            return Ok(Some(Term(Node::Atom(Name::Shared(store.atoms.shared_name(atom))))));
        }
        let vacancy = match self.seen.entry(term) {
            Entry::Occupied(entry) => return entry.get().clone().map(Some).ok_or(Cyclic),
            Entry::Vacant(vacancy) => vacancy,
        };
        let copy = match store.shape(term) {
            Shape::Var(_) => {
                self.unnamed += 1;
                Some(Term(Node::Var(Exporter::numbered(self.unnamed - 1))))
            }
            Shape::String(string) => Some(Term::string(store.string_text(string))),
            _ => store.number(term).map(Term::from_number),
        };
        Ok(vacancy.insert(copy).clone())
    }
}
