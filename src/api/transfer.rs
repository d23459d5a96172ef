//! Copying between owned terms and the heap. Both ways keep sharing, and neither recurses.

use std::sync::Arc;

use foldhash::fast::FixedState;
use smallvec::{SmallVec, smallvec};

use super::identity::Identity;
use super::term::{Args, Compound, Name, Node};
use super::{Error, Limit, Term};
use crate::term::{Cell, CellSet, Number, Shape, Stop, Store, Tag, Terms, Throw};

/// One is made for every copy and is seldom used, so it must not cost a random seed.
type HashMap<K, V> = hashbrown::HashMap<K, V, FixedState>;

#[cfg(feature = "cli")]
impl Term {
    /// `None` if the term is cyclic or too large.
    pub(crate) fn from_heap(store: &Store, term: Cell) -> Option<Term> {
        Exporter::default().export(store, term).ok()
    }

    pub(crate) fn to_heap(&self, store: &mut Store) -> Cell {
        Importer::default().import(store, self)
    }
}

/// Copies an atom, an object or a machine number onto the heap, without the cost of an `Importer`.
#[inline]
pub(super) fn import_constant(store: &mut Store, term: &Term) -> Option<Cell> {
    match &term.0 {
        Node::Atom(name) => Some(store.atom(name)),
        Node::Int(value) => Some(store.int(*value)),
        Node::Float(value) => Some(store.float(*value)),
        Node::Object(identity) => Some(identity.to_cell(store)),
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
                Node::Atom(_) | Node::Int(_) | Node::Float(_) | Node::Object(_) => {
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
                let cell = self.once(compound, || match &done[first..] {
                    [items @ .., tail] if compound.is_list => {
                        store.list_with_tail(items.iter().copied(), *tail)
                    }
                    args => store.compound(&compound.name, args),
                });
                open.pop();
                done.truncate(first);
                done.push(cell);
            };
        }
    }

    /// The named variables, in order of first occurrence.
    pub(super) fn variables(&self) -> impl ExactSizeIterator<Item = (&'a Name, Cell)> {
        self.variables.iter().copied()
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
            if &**name != "_" {
                self.declare(name, variable);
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

/// Why a term was not copied out.
pub(super) enum Uncopied {
    /// No owned term can stand for a cyclic one.
    Cyclic,
    Limit(Throw),
}

impl From<Throw> for Uncopied {
    fn from(limit: Throw) -> Uncopied {
        Uncopied::Limit(limit)
    }
}

impl From<Uncopied> for Error {
    fn from(reason: Uncopied) -> Error {
        match reason {
            Uncopied::Cyclic => {
                Error::Convert("a cyclic term cannot be copied out of the engine".into())
            }
            Uncopied::Limit(Throw::Stop(Stop::TimeLimit)) => Error::Limit(Limit::Time),
            Uncopied::Limit(Throw::Stop(Stop::InferenceLimit)) => Error::Limit(Limit::Inferences),
            Uncopied::Limit(Throw::Stop(_)) => Error::Interrupted,
            Uncopied::Limit(Throw::Alarm) => Error::Exception(Term::atom("time_limit_exceeded")),
            Uncopied::Limit(_) => {
                let formal = Term::compound("resource_error", [Term::atom("memory")]);
                let account = "out of memory: the term is too large to pass to or from the host";
                let ball = Term::compound("error", [formal, Term::var("_")]);
                Error::Exception(ball.with_account(account.into()))
            }
        }
    }
}

/// Copies terms off the heap. Variables without a given name become `_G0`, `_G1` and so on.
///
/// The copies count against the memory limit for as long as the exporter lives.
#[derive(Default)]
pub(super) struct Exporter {
    /// `None` for a compound whose arguments are being copied.
    seen: HashMap<Cell, Option<Term>>,
    /// Once `seen` is large, a compound enters it only when it is met again. So a long list needs
    /// no table, and nothing is copied more than twice.
    met: CellSet,
    unnamed: usize,
    bytes: usize,
}

const FEW_SUBTERMS: usize = 1 << 12;
/// One in so many cells of a list is noted as met, so a shared tail is found within as many.
const STRIDE: usize = 8;
/// Arguments beyond this many keep the block in which they were collected.
const MANY_ARGUMENTS: usize = 64;
/// What an allocator and an `Arc` add to a value.
const OVERHEAD: usize = 32;

/// A compound that is being copied.
struct Open {
    term: Cell,
    /// Where the copies of its arguments start.
    first: usize,
    /// For a list, what is not yet copied; `None` once that includes the tail.
    rest: Option<Cell>,
}

#[inline]
pub(super) fn export_constant(store: &Store, term: Cell) -> Option<Term> {
    Some(Term(match term.as_atom() {
        None => Node::Int(term.as_small()?),
        Some(_) if term == Cell::NIL => return Some(Term::NIL),
        Some(atom) => match Identity::of_cell(store, term) {
            Some(identity) => Node::Object(identity),
            None => Node::Atom(Name::Shared(store.atoms.shared_name(atom))),
        },
    }))
}

/// Takes the terms from `first` on. Many are not moved to a second block.
fn split_off(done: &mut SmallVec<[Term; 4]>, first: usize) -> Args {
    if done.len() - first <= first.max(MANY_ARGUMENTS) {
        return done.drain(first..).collect();
    }
    let earlier = done.drain(..first).collect();
    let mut args = std::mem::replace(done, earlier).into_vec();
    args.shrink_to_fit();
    Args::from_vec(args)
}

impl Exporter {
    /// The name of the variable that is met at this position, if it has none.
    pub(super) fn numbered(position: usize) -> Name {
        Name::Shared(format!("_G{position}").into())
    }

    /// Names an unbound variable.
    pub(super) fn name(&mut self, variable: Cell, name: Name) {
        self.seen.insert(variable, Some(Term::named_var(name)));
    }

    /// Pays for bytes that are about to be allocated for the host.
    #[inline]
    pub(super) fn spend(&mut self, store: &Store, bytes: usize) -> Result<(), Throw> {
        self.bytes = self.bytes.saturating_add(bytes);
        // The table is held twice while it grows.
        let held = self.bytes.saturating_add(2 * self.seen.allocation_size());
        store.pace_off_heap(1 + bytes / size_of::<Cell>(), held)
    }

    pub(super) fn export(&mut self, store: &Store, term: Cell) -> Result<Term, Uncopied> {
        let term = store.resolve(term);
        if let Some(leaf) = self.finished(store, term)? {
            return Ok(leaf);
        }
        let mut done: SmallVec<[Term; 4]> = SmallVec::new();
        let mut open: SmallVec<[Open; 4]> = smallvec![Open { term, first: 0, rest: Some(term) }];
        while let Some(top) = open.last_mut() {
            let next = match top.term.is(Tag::List) {
                true => self.next_in_list(store, top, &mut done)?,
                false => {
                    store.args(top.term).get(done.len() - top.first).map(|&it| store.resolve(it))
                }
            };
            if let Some(term) = next {
                match self.finished(store, term)? {
                    Some(copy) => done.push(copy),
                    None => open.push(Open { term, first: done.len(), rest: Some(term) }),
                }
                continue;
            }
            let args = split_off(&mut done, top.first);
            let copy = match store.functor(top.term).filter(|_| !top.term.is(Tag::List)) {
                Some(it) => Term::assemble(Name::Shared(store.atoms.shared_name(it.name())), args),
                None => self.list(store, args)?,
            };
            if let Some(entry) = self.seen.get_mut(&top.term) {
                *entry = Some(copy.clone());
            }
            self.spend(store, 0)?;
            open.pop();
            done.push(copy);
        }
        Ok(done.swap_remove(0))
    }

    /// Copies the elements that are constants, and returns the next other one, or else the tail.
    /// A cell that has been met before counts as the tail, so that what follows it is shared.
    fn next_in_list(
        &mut self,
        store: &Store,
        list: &mut Open,
        done: &mut SmallVec<[Term; 4]>,
    ) -> Result<Option<Cell>, Throw> {
        while let Some(rest) = list.rest.take() {
            let count = done.len() - list.first;
            if !rest.is(Tag::List) || count > 0 && self.met.contains(rest) {
                return Ok(Some(rest));
            } else if count % STRIDE == STRIDE - 1 {
                self.met.insert(store, rest);
                self.spend(store, STRIDE * size_of::<Term>())?;
            }
            let head = store.arg(rest, 0);
            list.rest = Some(store.arg(rest, 1));
            match export_constant(store, head) {
                Some(constant) => done.push(constant),
                None => return Ok(Some(head)),
            }
        }
        Ok(None)
    }

    fn list(&mut self, store: &Store, args: Args) -> Result<Term, Throw> {
        // Only a proper list is kept in one block.
        let is_proper = args.last().is_some_and(Term::is_list);
        let cells = if is_proper { 0 } else { args.len() - 2 };
        let unpaid = (args.len() - 1) % STRIDE * size_of::<Term>();
        self.spend(store, unpaid + cells * (OVERHEAD + size_of::<Compound>()))?;
        Ok(Term::chain(args))
    }

    /// The copy of a resolved term, unless it is a compound that is met for the first time.
    fn finished(&mut self, store: &Store, term: Cell) -> Result<Option<Term>, Uncopied> {
        if let Some(constant) = export_constant(store, term) {
            return Ok(Some(constant));
        }
        if let Some(entry) = self.seen.get(&term) {
            return entry.clone().map(Some).ok_or(Uncopied::Cyclic);
        }
        let bytes = match store.args(term).len() {
            _ if term.is_blob() => size_of::<Number>() + size_of_val(store.blob(term)),
            _ if term.is_var() => OVERHEAD,
            // Arguments wait on a stack, and more than two then move to a block of their own.
            ..=2 => size_of::<Compound>() + size_of::<Term>(),
            arity => size_of::<Compound>() + 2 * arity * size_of::<Term>(),
        };
        self.spend(store, OVERHEAD + bytes)?;
        let copy = match store.shape(term) {
            Shape::Var(_) => {
                self.unnamed += 1;
                Some(Term::named_var(Exporter::numbered(self.unnamed - 1)))
            }
            Shape::String(string) => Some(Term::string(store.string_text(string))),
            _ => store.number(term).map(Term::from_number),
        };
        if term.is_var() || self.seen.len() < FEW_SUBTERMS || !self.met.insert(store, term) {
            self.seen.insert(term, copy.clone());
        }
        Ok(copy)
    }
}
