//! Owned terms, which belong to no engine.
//!
//! A term is immutable and acyclic, and shares its subterms by reference counting.

use std::ops::Deref;
use std::sync::Arc;

use smallvec::SmallVec;

use super::identity::Identity;
use crate::term::Number;

/// A Prolog term that the host owns.
///
/// A clone takes constant time. Dropping, comparing and printing never recurse, so a term may be
/// of any depth. `Display` writes it as `writeq/1` does with the default operators, and `Ord` is
/// the standard order of terms, with variables ordered by name.
///
/// ```
/// use caprolog::{Term, View};
///
/// let fact = Term::compound("age", [Term::atom("Ada"), Term::from(36)]);
/// assert_eq!(fact.to_string(), "age('Ada',36)");
/// assert!(matches!(fact.view(), View::Compound("age", [_, _])));
/// ```
#[derive(Clone)]
pub struct Term(pub(super) Node);

/// The top of a [`Term`], to match on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum View<'a> {
    /// An unbound variable, by name.
    Var(&'a str),
    /// An atom other than `[]`.
    Atom(&'a str),
    /// An integer that fits in 64 bits.
    Integer(i64),
    /// Any other integer, in decimal digits.
    BigInteger(String),
    /// A fraction in lowest terms: its numerator and its denominator, which is above 1.
    Rational(Term, Term),
    /// A floating-point number.
    Float(f64),
    /// A string.
    String(&'a str),
    /// The elements of a proper list, `[]` included.
    List(Vec<&'a Term>),
    /// The tag of a dict, and its keys and values in the order of the keys.
    Dict(&'a Term, Vec<(&'a Term, &'a Term)>),
    /// The name and arguments of any other compound. A partial list is made of `'.'/2`.
    Compound(&'a str, &'a [Term]),
    /// An [`Object`](super::Object), by the name of its type as [`std::any::type_name`] gives it.
    Object(&'a str),
}

#[derive(Clone)]
pub(super) enum Node {
    /// A second `Name` in line would make every term a word larger.
    Var(Arc<Name>),
    Atom(Name),
    Int(i64),
    Float(f64),
    /// A big integer or a fraction.
    Exact(Arc<Number>),
    String(Arc<str>),
    Compound(Arc<Compound>),
    Object(Arc<Identity>),
}

/// Text that needs no allocation when it is a constant.
#[derive(Clone)]
pub(super) enum Name {
    Constant(&'static str),
    Shared(Arc<str>),
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        match self {
            Name::Constant(text) => text,
            Name::Shared(text) => text,
        }
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Name) -> bool {
        **self == **other
    }
}

impl Eq for Name {}

impl std::fmt::Debug for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self)
    }
}

pub(super) type Args = SmallVec<[Term; 2]>;

#[derive(Clone)]
pub(super) struct Compound {
    pub(super) name: Name,
    /// For a proper list, one or more elements and then the list that follows them.
    pub(super) args: Args,
    /// The number of subterms, counting a shared one each time. It saturates.
    size: u64,
    /// The text in those subterms, in units of `TEXT_UNIT` bytes. It saturates.
    text: u32,
    pub(super) is_list: bool,
    /// For a thrown term, the engine's account of it, which only the engine could give.
    account: Option<Box<str>>,
}

const TEXT_UNIT: usize = 32;
const _: () = assert!(size_of::<Term>() <= 24, "a long list is mostly these");

impl Drop for Compound {
    fn drop(&mut self) {
        let mut orphans = std::mem::take(&mut self.args);
        while let Some(term) = orphans.pop() {
            if let Node::Compound(child) = term.0
                && let Some(mut child) = Arc::into_inner(child)
            {
                orphans.append(&mut child.args);
            }
        }
    }
}

impl Term {
    pub(super) const NIL: Term = Term::constant("[]");

    /// An atom. The text is the name itself, and is never parsed.
    pub fn atom(name: impl AsRef<str>) -> Term {
        Term(Node::Atom(Name::Shared(name.as_ref().into())))
    }

    /// A string, whatever the flag `double_quotes` says.
    pub fn string(text: impl AsRef<str>) -> Term {
        Term(Node::String(text.as_ref().into()))
    }

    /// A variable. Within a goal, equal names are the same variable, except that each `_` is new.
    pub fn var(name: impl AsRef<str>) -> Term {
        Term::named_var(Name::Shared(name.as_ref().into()))
    }

    /// A compound term. With no arguments that is `name()`, which differs from the atom.
    pub fn compound(name: impl AsRef<str>, args: impl IntoIterator<Item = Term>) -> Term {
        Term::assemble(Name::Shared(name.as_ref().into()), args.into_iter().collect())
    }

    /// What kind of term this is, with its parts.
    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        if let Node::Int(value) = self.0 { View::Integer(value) } else { self.view_of_any() }
    }

    fn view_of_any(&self) -> View<'_> {
        if let Some(items) = self.items() {
            return View::List(items.collect());
        } else if let Some((tag, entries)) = self.dict_parts() {
            return View::Dict(tag, entries.collect());
        }
        match &self.0 {
            Node::Var(name) => View::Var(name),
            Node::Atom(name) => View::Atom(name),
            Node::Int(value) => View::Integer(*value),
            Node::Float(value) => View::Float(*value),
            Node::String(text) => View::String(text),
            Node::Compound(compound) => View::Compound(&compound.name, &compound.args),
            Node::Object(identity) => View::Object(identity.type_name),
            Node::Exact(number) => match &**number {
                Number::Ratio(ratio) => {
                    let (numerator, denominator) = ratio.clone().into_parts();
                    let parts = [numerator, denominator.into()];
                    let [numerator, denominator] = parts.map(|it| Term::from_number(it.into()));
                    View::Rational(numerator, denominator)
                }
                _ => View::BigInteger(self.to_string()),
            },
        }
    }

    /// A number that tells shared subterms: living terms that have the same are one and the same.
    /// A conversion that remembers them takes no more time than the term takes space.
    #[inline]
    pub fn address(&self) -> Option<usize> {
        match &self.0 {
            Node::Compound(compound) => Some(Arc::as_ptr(compound).addr()),
            Node::Exact(number) => Some(Arc::as_ptr(number).addr()),
            Node::Atom(Name::Shared(text)) | Node::String(text) => Some(Arc::as_ptr(text).addr()),
            _ => None,
        }
    }

    pub(super) const fn constant(name: &'static str) -> Term {
        Term(Node::Atom(Name::Constant(name)))
    }

    pub(super) fn assemble(name: Name, args: Args) -> Term {
        let size = args.iter().fold(1, |sum: u64, arg| sum.saturating_add(arg.size()));
        let text = args.iter().map(Term::text_units).fold(units(&name), u32::saturating_add);
        let is_list = &*name == "." && matches!(&args[..], [_, tail] if tail.is_list());
        Term(Node::Compound(Arc::new(Compound { name, args, size, text, is_list, account: None })))
    }

    /// The elements of a list, and then its tail. A proper list keeps them side by side.
    pub(super) fn chain(mut args: Args) -> Term {
        let name = Name::Constant(".");
        if args.len() > 2 && args.last().is_some_and(Term::is_list) {
            let (mut size, mut text) = (args.len() as u64 - 1, 0_u32);
            for arg in &args {
                (size, text) =
                    (size.saturating_add(arg.size()), text.saturating_add(arg.text_units()));
            }
            args.shrink_to_fit();
            let list = Compound { name, args, size, text, is_list: true, account: None };
            return Term(Node::Compound(Arc::new(list)));
        }
        let cons = |tail, head| Term::assemble(name.clone(), Args::from_buf([head, tail]));
        args.into_iter().rev().reduce(cons).unwrap_or(Term::NIL)
    }

    pub(super) fn named_var(name: Name) -> Term {
        Term(Node::Var(Arc::new(name)))
    }

    pub(super) fn from_number(number: Number) -> Term {
        Term(match number {
            Number::Int(value) => Node::Int(value),
            Number::Float(value) => Node::Float(value),
            exact => Node::Exact(Arc::new(exact)),
        })
    }

    pub(super) fn number(&self) -> Option<Number> {
        match &self.0 {
            Node::Int(value) => Some(Number::Int(*value)),
            Node::Float(value) => Some(Number::Float(*value)),
            Node::Exact(number) => Some(Number::clone(number)),
            _ => None,
        }
    }

    /// The text of an atom or a string.
    pub(super) fn text(&self) -> Option<&str> {
        match &self.0 {
            Node::Atom(name) => Some(name),
            Node::String(text) => Some(text),
            _ => None,
        }
    }

    /// The arguments; none unless the term is compound, and not a proper list.
    pub(super) fn args(&self) -> &[Term] {
        match &self.0 {
            Node::Compound(compound) if !compound.is_list => &compound.args,
            _ => &[],
        }
    }

    /// The arguments, if this is a compound with that name and `N` of them.
    pub(super) fn unpack<const N: usize>(&self, name: &str) -> Option<&[Term; N]> {
        match &self.0 {
            Node::Compound(compound) if &*compound.name == name => self.args().try_into().ok(),
            _ => None,
        }
    }

    /// The elements, if this is a proper list.
    pub(super) fn items(&self) -> Option<impl Iterator<Item = &Term>> {
        let stretches = std::iter::successors(self.stretch(), |(tail, _)| tail.stretch());
        self.is_list().then(|| stretches.flat_map(|(_, items)| items))
    }

    /// The tail of a proper list, and the elements that are kept before it.
    pub(super) fn stretch(&self) -> Option<(&Term, &[Term])> {
        match &self.0 {
            Node::Compound(compound) if compound.is_list => compound.args.split_last(),
            _ => None,
        }
    }

    /// The tag, and the keys and values, if this is a dict.
    pub(super) fn dict_parts(&self) -> Option<(&Term, impl Iterator<Item = (&Term, &Term)>)> {
        let Node::Compound(compound) = &self.0 else { return None };
        let (tag, parts) = compound.args.split_first().filter(|_| &*compound.name == "$dict")?;
        let (entries, []) = parts.as_chunks() else { return None };
        Some((tag, entries.iter().map(|[value, key]| (key, value))))
    }

    pub(super) fn size(&self) -> u64 {
        match &self.0 {
            Node::Compound(compound) => compound.size,
            _ => 1,
        }
    }

    /// About what the term takes as Rust values, which share nothing.
    pub(super) fn unshared_bytes(&self) -> usize {
        let units = self.size().saturating_add(self.text_units().into());
        usize::try_from(units).unwrap_or(usize::MAX).saturating_mul(TEXT_UNIT)
    }

    fn text_units(&self) -> u32 {
        match &self.0 {
            Node::Compound(compound) => compound.text,
            _ => self.text().map_or(0, units),
        }
    }

    pub(super) fn with_account(mut self, account: String) -> Term {
        if let Node::Compound(compound) = &mut self.0 {
            Arc::make_mut(compound).account = Some(account.into());
        }
        self
    }

    pub(super) fn account(&self) -> Option<&str> {
        match &self.0 {
            Node::Compound(compound) => compound.account.as_deref(),
            _ => None,
        }
    }

    pub(super) fn is_list(&self) -> bool {
        match &self.0 {
            Node::Atom(name) => &**name == "[]",
            Node::Compound(compound) => compound.is_list,
            _ => false,
        }
    }
}

fn units(text: &str) -> u32 {
    u32::try_from(text.len() / TEXT_UNIT).unwrap_or(u32::MAX)
}
