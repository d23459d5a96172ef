//! Taking terms apart, building and copying them, and asking what they are.

use smallvec::SmallVec;

use crate::machine::{Attempt, Builtin, Flow, Generator, Machine};
use crate::term::{Atom, Cell, Functor, Goal, Result, Revisits, Store, Terms, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det(
        "functor",
        &["?Term", "?Name", "?Arity"],
        "Term has this Name and Arity. An unbound Term is built with fresh arguments.",
        functor,
    )
    .iso(),
    Builtin::det(
        "functor",
        &["?Term", "?Name", "?Arity", "?Type"],
        "Like functor/3, where Type is atom, atomic, compound or callable, so that foo and foo() can be told apart.",
        typed_functor,
    ),
    Builtin::mostly_det(
        "arg",
        &["?N", "+Term", "?Argument"],
        "Argument is the Nth argument of Term, counting from 1.",
        arg,
    )
    .iso(),
    Builtin::det(
        "=..",
        &["?Term", "?List"],
        "List is the name of Term followed by its arguments.",
        univ,
    )
    .iso(),
    Builtin::det(
        "compound_name_arity",
        &["?Compound", "?Name", "?Arity"],
        "Like functor/3 for compound terms only, foo() among them.",
        compound_name_arity,
    ),
    Builtin::det(
        "compound_name_arguments",
        &["?Compound", "?Name", "?Arguments"],
        "Compound has this Name and this list of Arguments, which may be empty.",
        compound_name_arguments,
    ),
    Builtin::det(
        "copy_term",
        &["+Term", "-Copy"],
        "Copy is Term with fresh variables, which have the same attributes.",
        |m, a| copy(m, a, true),
    )
    .iso(),
    Builtin::det(
        "copy_term_nat",
        &["+Term", "-Copy"],
        "Like copy_term/2, without attributes.",
        |m, a| copy(m, a, false),
    ),
    Builtin::det(
        "copy_term",
        &["+Variables", "+Term", "-NewVariables", "-Copy"],
        "Copy is Term with only the variables in Variables renamed, to those in NewVariables.",
        |m, a| copy_some(m, a, true),
    ),
    Builtin::det(
        "copy_term_nat",
        &["+Variables", "+Term", "-NewVariables", "-Copy"],
        "Like copy_term/4, without attributes on the new variables.",
        |m, a| copy_some(m, a, false),
    ),
    Builtin::det(
        "duplicate_term",
        &["+Term", "-Copy"],
        "Like copy_term/2, but never shares a ground term, so that setarg/3 on Copy leaves Term alone.",
        duplicate_term,
    ),
    Builtin::det(
        "term_size",
        &["+Term", "-Cells"],
        "Cells is the number of 8-byte cells that Term takes, counting shared subterms once.",
        term_size,
    ),
    Builtin::det(
        "cyclic_term",
        &["@Term"],
        "Term contains itself or a subterm that does.",
        |m, a| Ok(m.is_cyclic(a[0])),
    ),
    Builtin::det("acyclic_term", &["@Term"], "Term is finite.", |m, a| Ok(!m.is_cyclic(a[0])))
        .iso(),
    Builtin::det(
        "is_callable",
        &["@Term"],
        "Term is callable, and so is every bound goal under its control constructs.",
        |m, a| Ok(is_callable(m, a[0])),
    ),
    Builtin::det(
        "blob",
        &["@Term", "?Type"],
        "Type is text for an atom, reserved_symbol for [], and stream for a stream.",
        blob,
    ),
];

/// Makes sure that there is room for a compound with this many arguments.
fn sized_functor(m: &mut Machine, name: Atom, arity: usize) -> Result<Functor> {
    if arity <= Functor::MAX_ARITY || !m.flags.iso {
        m.ensure_cells(arity)?;
    }
    if arity > Functor::MAX_ARITY {
        return Err(m.representation_error("max_arity"));
    }
    Ok(Functor::new(name, arity))
}

fn unify_skeleton(m: &mut Machine, term: Cell, name: Cell, arity: usize) -> Result<bool> {
    let name = m.expect_atom(name)?;
    let functor = sized_functor(m, name, arity)?;
    let skeleton = m.skeleton(functor);
    Ok(m.unify(term, skeleton))
}

fn unify_compound(m: &mut Machine, term: Cell, name: Cell, args: &[Cell]) -> Result<bool> {
    let name = m.expect_atom(name)?;
    sized_functor(m, name, args.len())?;
    let compound = m.structure(name, args);
    Ok(m.unify(term, compound))
}

/// An atomic term is its own name.
#[inline]
fn name_and_arity(m: &Machine, term: Cell) -> (Cell, usize) {
    m.functor(term).map_or((term, 0), |functor| (functor.name().cell(), functor.arity()))
}

#[inline]
fn unify_name_and_arity(m: &mut Machine, a: &[Cell]) -> bool {
    let (name, arity) = name_and_arity(m, a[0]);
    m.unify(a[1], name) && m.unify(a[2], Cell::count(arity))
}

/// `functor/3` and `=../2` could not tell `foo()` from `foo`.
#[inline]
fn refuse_empty_compound(m: &mut Machine, term: Cell) -> Result<()> {
    if term.is_compound() && m.args(term).is_empty() {
        return Err(m.domain_error("compound_non_zero_arity", term));
    }
    Ok(())
}

fn expect_atomic(m: &mut Machine, term: Cell) -> Result<()> {
    if term.is_atomic() { Ok(()) } else { Err(m.expected("atomic", term)) }
}

#[inline]
fn expect_compound(m: &mut Machine, term: Cell) -> Result<()> {
    if term.is_compound() { Ok(()) } else { Err(m.expected("compound", term)) }
}

/// ISO 8.5.1.
fn functor(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[0].is_var() {
        refuse_empty_compound(m, a[0])?;
        return Ok(unify_name_and_arity(m, a));
    }
    expect_atomic(m, a[1])?;
    match m.expect_natural(a[2])? {
        0 => Ok(m.unify(a[0], a[1])),
        arity => unify_skeleton(m, a[0], a[1], arity),
    }
}

fn typed_functor(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let wanted = a[3].as_atom().map(|atom| m.atoms.shared_name(atom));
    let wanted = wanted.as_deref();
    let matched = if !a[0].is_var() {
        unify_name_and_arity(m, a)
    } else if a[1].is_atom() && a[2] == Cell::count(0) {
        match wanted {
            Some("compound") => unify_skeleton(m, a[0], a[1], 0)?,
            Some("atom" | "atomic" | "callable") => m.unify(a[0], a[1]),
            Some(_) => return Err(m.domain_error("functor_type", a[3])),
            None => return Err(m.expected("atom", a[3])),
        }
    } else {
        functor(m, a)?
    };
    let term = m.resolve(a[0]);
    let kind = match wanted {
        Some("callable") if term.is_callable() => "callable",
        _ if term.is_compound() => "compound",
        _ if term.is_atom() => "atom",
        _ => "atomic",
    };
    let kind = m.atom(kind);
    Ok(matched && m.unify(a[3], kind))
}

/// ISO 8.5.2.
fn arg(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    if !a[0].is_var() || m.flags.iso {
        return arg_at(m, a).map(Flow::from);
    }
    expect_compound(m, a[1])?;
    Ok(if m.args(a[1]).is_empty() { Flow::Fail } else { Flow::Generate(Box::new(Arguments(0))) })
}

fn arg_at(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    expect_compound(m, a[1])?;
    let position = m.expect_natural(a[0])?.wrapping_sub(1);
    Ok(m.args(a[1]).get(position).copied().is_some_and(|argument| m.unify(a[2], argument)))
}

/// Holds how many arguments have been tried.
struct Arguments(usize);

impl Generator for Arguments {
    fn next(&mut self, m: &mut Machine, a: &[Cell]) -> Result<Attempt> {
        let Some(&[argument, ref rest @ ..]) = m.args(m.resolve(a[1])).get(self.0..) else {
            return Ok(Attempt::Last(false));
        };
        let attempt = if rest.is_empty() { Attempt::Last } else { Attempt::More };
        self.0 += 1;
        Ok(attempt(m.unify(a[0], Cell::count(self.0)) && m.unify(a[2], argument)))
    }
}

fn argument_list(m: &mut Machine, term: Cell) -> Result<Cell> {
    let args: SmallVec<[Cell; 8]> = SmallVec::from_slice(m.args(term));
    m.ensure_cells(2 * args.len())?;
    Ok(m.list(&args))
}

/// ISO 8.5.3.
fn univ(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if !a[0].is_var() {
        refuse_empty_compound(m, a[0])?;
        m.expect_partial_list(a[1])?;
        let (name, args) = (name_and_arity(m, a[0]).0, argument_list(m, a[0])?);
        let list = m.cons(name, args);
        return Ok(m.unify(a[1], list));
    }
    match *m.expect_list(a[1])? {
        [] => Err(m.domain_error("non_empty_list", a[1])),
        [name] => expect_atomic(m, name).map(|()| m.unify(a[0], name)),
        [name, ref args @ ..] => unify_compound(m, a[0], name, args),
    }
}

fn compound_name_arity(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if a[0].is_var() {
        m.expect_atom(a[1])?;
        let arity = m.expect_natural(a[2])?;
        return unify_skeleton(m, a[0], a[1], arity);
    }
    expect_compound(m, a[0])?;
    Ok(unify_name_and_arity(m, a))
}

fn compound_name_arguments(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    if a[0].is_var() {
        let args = m.expect_list(a[2])?;
        return unify_compound(m, a[0], a[1], &args);
    }
    expect_compound(m, a[0])?;
    let (name, args) = (name_and_arity(m, a[0]).0, argument_list(m, a[0])?);
    Ok(m.unify(a[1], name) && m.unify(a[2], args))
}

fn copy(m: &mut Machine, a: &[Cell], attributes: bool) -> Result<bool> {
    if m.is_ground(a[0]) {
        return Ok(m.unify(a[1], a[0]));
    }
    m.ensure_room_to_copy(a[0])?;
    let copy = m.copy(a[0], attributes);
    Ok(m.unify(a[1], copy))
}

fn duplicate_term(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.ensure_room_to_copy(a[0])?;
    let copy = m.copy(a[0], true);
    Ok(m.unify(a[1], copy))
}

fn copy_some(m: &mut Machine, a: &[Cell], attributes: bool) -> Result<bool> {
    let (given, renamed) = (m.cons(a[0], a[1]), m.variables(a[0]).len());
    let kept = m.variables(given).split_off(renamed);
    let kept_list = m.list(&kept);
    let original = m.cons(given, kept_list);
    m.ensure_room_to_copy(original)?;
    let copy = m.copy(original, attributes);
    let (copies, _) = m.list_items(m.arg(copy, 1));
    // Not by unification, which would wake the constraints of the copies.
    for (fresh, old) in copies.into_iter().zip(kept) {
        m.assign(fresh.index(), old);
    }
    let (wanted, made) = (m.cons(a[2], a[3]), m.arg(copy, 0));
    Ok(m.unify(wanted, made))
}

fn term_size(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    m.ensure_room_to_copy(a[0])?;
    let cells = m.save(a[0]).cells().len() - 1;
    Ok(m.unify(a[1], Cell::count(cells)))
}

fn is_callable(store: &Store, goal: Cell) -> bool {
    let mut revisits = Revisits::new(store);
    let mut pending = vec![goal];
    while let Some(goal) = pending.pop() {
        let goal = store.strip_module(goal, known::USER).0;
        let is_control = match Goal::of(store, goal) {
            Goal::And(_) | Goal::Or(_) | Goal::IfThen { .. } | Goal::Not(_) => true,
            Goal::Variable | Goal::Qualified(_) | Goal::Plain => false,
            Goal::NotCallable => return false,
        };
        if is_control && !revisits.repeats(store, goal) {
            pending.extend(store.args(goal));
        }
    }
    !goal.is_var()
}

fn blob(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let kind = match m.functor(a[0]).map(|functor| (m.name(functor.name()), functor.arity())) {
        _ if a[0] == Cell::NIL => "reserved_symbol",
        _ if a[0].is_atom() => {
            a[0].as_atom().and_then(|it| m.atoms.handle_kind(it)).unwrap_or("text")
        }
        Some(("$stream", 1)) => "stream",
        _ => return Ok(false),
    };
    let kind = String::from(kind);
    let kind = m.atom(&kind);
    Ok(m.unify(a[1], kind))
}
