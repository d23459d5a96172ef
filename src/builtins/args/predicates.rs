//! Arguments that name predicates, one or several.

use crate::term::{Atom, Cell, Functor, Result, Store, Tag, Terms, known};

/// The members of nested lists and conjunctions, each with the module that qualifies it.
pub(crate) fn members(store: &mut Store, term: Cell, module: Atom) -> Result<Vec<(Cell, Atom)>> {
    let (mut pending, mut found) = (vec![(term, module)], Vec::new());
    while let Some((term, module)) = pending.pop() {
        store.pace_walk(pending.len() + found.len())?;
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
pub(crate) fn indicator(store: &mut Store, term: Cell, module: Atom) -> Result<(Atom, Functor)> {
    let (term, module) = store.strip_module(term, module);
    let ([name, arity], hidden) = match store.unpack(term, known::SLASH) {
        Some(parts) => (parts, 0),
        None => match store.unpack_named(term, "//") {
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
pub(crate) fn indicator_or_head(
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
