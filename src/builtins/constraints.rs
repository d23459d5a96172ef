//! The primitives under library(clpfd).

use crate::fd::{self, Domain, Int, Selection, Solver, Step};
use crate::machine::{Builtin, Machine};
use crate::term::{Cell, Result, Store, Throw, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("$fd_post", &["+Constraint"], "Posts Constraint and propagates.", post),
    Builtin::det(
        "$fd_unified",
        &["+Record", "+Other"],
        "The variable of Record was bound to Other.",
        unified,
    ),
    Builtin::det("$fd_watch", &["?X", "+Propagator"], "Changes of X run Propagator.", watch),
    Builtin::det("$fd_within", &["?X", "+Low", "+High"], "Narrows X to Low..High.", within),
    Builtin::det("$fd_remove", &["?X", "+Value"], "Takes Value out of the domain of X.", remove),
    Builtin::det("$fd_bounds", &["@X", "-Low", "-High"], "The ends of the domain of X.", bounds),
    Builtin::det("$fd_domain", &["@X", "-Domain"], "The domain of X.", domain),
    Builtin::det("$fd_degree", &["@X", "-Count"], "The number of constraints on X.", degree),
    Builtin::det("$fd_goals", &["@X", "-Goals"], "The constraints on X not yet shown.", goals),
    Builtin::det(
        "$fd_select",
        &["+Option", "+List", "-X", "-Rest"],
        "X is the variable to label next, and Rest is List from its first variable on.",
        select,
    ),
    Builtin::det("$fd_intervals", &["+Domain", "-Pairs"], "Domain as Low-High pairs.", intervals),
    Builtin::det("$fd_complement", &["+Domain", "-Rest"], "The other integers.", complement),
    Builtin::det("$fd_size", &["+Domain", "-Size"], "The number of integers in Domain.", size),
];

/// An error names the constraint, not this primitive.
fn post(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let constraint = m.expect_callable(a[0])?;
    fd::post(m, a[0]).map_err(|throw| {
        let Throw::Error(formal) = throw else { return throw };
        let indicator = m.indicator(constraint);
        let details = [m.structure(known::COLON, &[known::CLPFD.cell(), indicator]), m.new_var()];
        let context = m.structure(known::CONTEXT, &details);
        Throw::Ball(m.structure(known::ERROR, &[formal, context]))
    })
}

fn unified(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[1].is_var() && !a[1].is_integer() {
        let error = m.type_error("integer", a[1]);
        return Err(m.explained(error, "the variable has a clpfd constraint"));
    }
    fd::solve(m, |solver| solver.unified(a[0], a[1]))
}

fn watch(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    fd::solve(m, |solver| {
        solver.watch_custom(a[0], a[1]);
        Ok(())
    })
}

fn within(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (low, high) = (Int::read_bound(m, a[1]), Int::read_bound(m, a[2]));
    fd::solve(m, |solver| solver.within(a[0], &low, &high))
}

fn remove(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let value = Int::read_bound(m, a[1]);
    fd::solve(m, |solver| solver.remove(a[0], &value))
}

/// Unifies `results` with what a question to the solver gives; fails if it gives nothing.
fn ask<const N: usize>(
    store: &mut Store,
    results: &[Cell],
    question: impl FnOnce(&mut Solver) -> Step<Option<[Cell; N]>>,
) -> Result<bool> {
    let mut answer = None;
    fd::solve(store, |solver| question(solver).map(|found| answer = found))?;
    Ok(answer.is_some_and(|cells| cells.iter().zip(results).all(|(&x, &y)| store.unify(x, y))))
}

fn bounds(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    ask(m, &a[1..], |solver| {
        let (low, high) = solver.bounds(a[0]);
        Ok(Some([low.write(solver.store)?, high.write(solver.store)?]))
    })
}

fn domain(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    ask(m, &a[1..], |solver| Ok(Some([solver.domain(a[0]).write(solver.store)?])))
}

fn degree(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    ask(m, &a[1..], |solver| Ok(Some([Cell::count(solver.degree(a[0]))])))
}

fn goals(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    ask(m, &a[1..], |solver| {
        let goals = solver.residual_goals(a[0])?;
        Ok(Some([solver.store.list(&goals)]))
    })
}

fn select(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let option = m.expect_atom(a[0])?;
    let selection = Selection::named(m.name(option));
    let selection = selection.ok_or_else(|| m.domain_error("labeling_option", a[0]))?;
    ask(m, &a[2..], |solver| Ok(solver.select(selection, a[1])?.map(<[Cell; 2]>::from)))
}

fn intervals(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let pairs = Domain::parse(m, a[0])?.write_intervals(m)?;
    Ok(m.unify(a[1], pairs))
}

fn complement(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let rest = Domain::parse(m, a[0])?.complement().write(m)?;
    Ok(m.unify(a[1], rest))
}

fn size(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let size = Domain::parse(m, a[0])?.size().write(m)?;
    Ok(m.unify(a[1], size))
}
