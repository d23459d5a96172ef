//! Small operations on terms that the parts of the loader share.

use crate::machine::Machine;
use crate::syntax::{WriteOptions, is_symbol, write_term};
use crate::term::{Atom, Cell, Functor, Result, Store, Tag, Terms, known};

/// Pays for a step of a walk that a cyclic or heavily shared term could keep going.
/// `pending` counts the items that the walk holds outside the heap.
#[inline]
pub(super) fn step(store: &Store, pending: usize) -> Result<()> {
    const BYTES_AN_ITEM: usize = 64;
    store.pace_off_heap(4, pending * BYTES_AN_ITEM)
}

pub(super) fn conjunction(store: &mut Store, goals: &[Cell]) -> Cell {
    let join = |rest, goal| store.structure(known::COMMA, &[goal, rest]);
    goals.iter().rev().copied().reduce(join).unwrap_or(known::TRUE.cell())
}

pub(super) fn qualified(store: &mut Store, module: Option<Atom>, term: Cell) -> Cell {
    module.map_or(term, |module| store.structure(known::COLON, &[module.cell(), term]))
}

/// A resolved callable term with more arguments.
pub(super) fn extended(store: &mut Store, term: Cell, extra: &[Cell]) -> Result<Cell> {
    let name = store.expect_callable(term)?.name();
    let args: smallvec::SmallVec<[Cell; 8]> =
        store.args(term).iter().chain(extra).copied().collect();
    Ok(store.structure(name, &args))
}

/// The most general goal for a predicate.
pub(super) fn general_head(store: &mut Store, functor: Functor) -> Cell {
    if functor.arity() == 0 { functor.name().cell() } else { store.skeleton(functor) }
}

/// The name of a compound or an atom, and its resolved arguments.
pub(super) fn name_and_args(store: &Store, term: Cell) -> Option<(std::sync::Arc<str>, Vec<Cell>)> {
    let term = store.resolve(term);
    let name = store.atoms.shared_name(store.functor(term)?.name());
    Some((name, store.args(term).iter().map(|&it| store.resolve(it)).collect()))
}

/// `unpack` for a name that has no constant.
pub(super) fn unpack_named<const N: usize>(
    store: &Store,
    term: Cell,
    name: &str,
) -> Option<[Cell; N]> {
    store.unpack(term, store.atoms.find(name)?)
}

/// The members of nested lists and conjunctions, each with the module that qualifies it.
pub(super) fn members(store: &mut Store, term: Cell, module: Atom) -> Result<Vec<(Cell, Atom)>> {
    let (mut pending, mut found) = (vec![(term, module)], Vec::new());
    while let Some((term, module)) = pending.pop() {
        step(store, pending.len() + found.len())?;
        let (term, module) = store.strip_module(term, module);
        if term.is(Tag::List) || store.functor(term) == Some(known::AND) {
            pending.extend([1, 0].map(|position| (store.arg(term, position), module)));
        } else if term != Cell::NIL {
            found.push((store.expect_nonvar(term)?, module));
        }
    }
    Ok(found)
}

/// Reads `Name/Arity` or `Name//Arity`, in which the whole or the name may be qualified.
pub(super) fn indicator(store: &mut Store, term: Cell, module: Atom) -> Result<(Atom, Functor)> {
    let (term, module) = store.strip_module(term, module);
    let ([name, arity], hidden) = match store.unpack(term, known::SLASH) {
        Some(parts) => (parts, 0),
        None => match unpack_named(store, term, "//") {
            Some(parts) => (parts, 2),
            None => return Err(store.expected("predicate_indicator", term)),
        },
    };
    let (name, module) = store.strip_module(name, module);
    let name = store.expect_atom(name)?;
    let arity = store.expect_natural(arity)?.saturating_add(hidden);
    if arity > Functor::MAX_ARITY {
        return Err(store.representation_error("max_arity"));
    }
    Ok((module, Functor::new(name, arity)))
}

/// A predicate given by its indicator or by a head.
pub(super) fn indicator_or_head(
    m: &mut Store,
    term: Cell,
    module: Atom,
) -> Result<(Atom, Functor)> {
    let (term, module) = m.strip_module(term, module);
    let functor = m.expect_callable(term)?;
    match (m.name(functor.name()), functor.arity()) {
        ("/" | "//", 2) => indicator(m, term, module),
        _ => Ok((module, functor)),
    }
}

/// A term as a message shows it: quoted, and shortened if it is large.
pub(super) fn show(m: &Machine, term: Cell) -> String {
    const LONGEST: usize = 400;
    let mut options = WriteOptions::writeq();
    (options.spacing, options.max_depth) = (true, 12);
    options.max_bytes = Some(LONGEST * char::MAX_LEN_UTF8);
    options.anonymous = true;
    let mut text = String::new();
    let written = write_term(&m.store, &m.operators, &options, term, &mut text);
    if let Some((cut, _)) = text.char_indices().nth(LONGEST) {
        text.replace_range(cut.., "...");
    } else if written.is_err() {
        text.push_str("...");
    }
    text
}

/// `name/arity`, qualified unless the module is `user` or `system`.
pub(super) fn show_predicate(m: &Machine, module: Atom, functor: Functor) -> String {
    let name = show(m, functor.name().cell());
    let (open, close) = if name.starts_with(is_symbol) { ("(", ")") } else { ("", "") };
    let plain = format!("{open}{name}{close}/{}", functor.arity());
    match module {
        known::USER | known::SYSTEM => plain,
        _ => format!("{}:{plain}", show(m, module.cell())),
    }
}
