//! The list predicates that are too hot to be written in Prolog.

use crate::machine::{Builtin, Flow, Machine};
use crate::term::{Cell, ListEnd, Result, Store, Tag, Terms, known};

pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::det("is_list", &["@Term"], "Term is a list that ends in [].", |m, a| {
        Ok(m.skip_list(a[0]).1 == ListEnd::Nil)
    }),
    Builtin::mostly_det(
        "length",
        &["?List", "?Length"],
        "List has Length elements. If neither is known, gives ever longer lists.",
        length,
    ),
    Builtin::mostly_det(
        "memberchk",
        &["?Element", "+List"],
        "Element unifies with an element of List. Gives the first answer only.",
        memberchk,
    ),
    Builtin::det(
        "$skip_list",
        &["-Length", "@List", "-Tail"],
        "List has Length list cells before Tail, which is a list cell only if List is cyclic.",
        skip_list,
    ),
    Builtin::det(
        "$list_drop",
        &["+Count", "+List", "-Left", "-Rest"],
        "Rest is List without up to Count of its cells, and Left more were asked for.",
        list_drop,
    ),
];

fn list_drop(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let count = a[0].as_count().unwrap_or(0);
    // Only a cyclic list is longer than the heap.
    let (most, mut rest, mut dropped) = (count.min(m.cells().len()), a[1], 0);
    while dropped < most && rest.is(Tag::List) {
        (rest, dropped) = (m.resolve(m.arg(rest, 1)), dropped + 1);
    }
    let left = if dropped == 0 { a[0] } else { Cell::small(a[0].int_value() - dropped as i64) };
    Ok(m.unify(a[2], left) && m.unify(a[3], rest))
}

fn skip_list(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    let (length, tail) = match m.skip_list(a[1]) {
        (length, ListEnd::Nil) => (length, Cell::NIL),
        (length, ListEnd::Var(tail) | ListEnd::Other(tail)) => (length, tail),
    };
    Ok(m.unify(a[2], tail) && m.unify(a[0], Cell::count(length)))
}

fn length(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let wanted = m.var_or(a[1], Store::expect_natural)?;
    Ok(match (m.skip_list(a[0]), wanted) {
        ((_, ListEnd::Other(_)), _) => return Err(m.type_error("list", a[0])),
        ((length, ListEnd::Nil), _) => m.unify(a[1], Cell::count(length)).into(),
        ((length, ListEnd::Var(tail)), Some(wanted)) => {
            (wanted >= length && extend(m, tail, wanted - length)?).into()
        }
        // No term is both a list and an integer.
        ((_, ListEnd::Var(tail)), None) if tail == a[1] => Flow::Fail,
        ((length, ListEnd::Var(tail)), None) => {
            Flow::Call(m.compound("$lengths", &[tail, Cell::count(length), a[1]]))
        }
    })
}

/// Unifies `tail` with a list of fresh variables.
fn extend(store: &mut Store, tail: Cell, count: usize) -> Result<bool> {
    store.ensure_cells(count.saturating_mul(2))?;
    // Each head refers to itself, and so is an unbound variable.
    let first = store.cells().len();
    let heads = (0..count).map(|position| Cell::new(Tag::Ref, first + 2 * position));
    let list = store.list_with_tail(heads, Cell::NIL);
    Ok(store.unify(tail, list))
}

fn memberchk(m: &mut Machine, a: &[Cell]) -> Result<Flow> {
    let (element, mut rest) = (a[0], a[1]);
    let is_constant = !element.is_pointer();
    // Brent's method notices a cycle in the same pass.
    let (mut steps, mut landmark) = (0usize, rest);
    while rest.is(Tag::List) {
        let (head, tail) = (m.arg(rest, 0), m.arg(rest, 1));
        if head == element {
            return Ok(Flow::True);
        }
        if head.is_var() || !is_constant && !differ_at_once(m, element, head) {
            let (mark, woken) = (m.mark(), m.heap().woken.len());
            let unified = m.unify(element, head);
            if unified && m.heap().woken.len() == woken {
                m.keep(mark);
                return Ok(Flow::True);
            }
            m.undo(mark);
            if unified {
                return Ok(Flow::Call(ask_constraints(m, element, head, tail)));
            }
            m.pace_off_heap(4, 0)?;
        }
        (rest, steps) = (tail, steps + 1);
        if rest == landmark {
            break;
        }
        if steps.is_power_of_two() {
            m.charge(steps);
            landmark = rest;
        }
    }
    if rest == Cell::NIL {
        return Ok(Flow::Fail);
    }
    if !rest.is_var() {
        return Err(m.type_error("list", rest));
    }
    let open = m.new_var();
    if rest.is(Tag::AttVar) {
        // Binding it may wake a goal that makes more of the list, as in a lazy list.
        let head = m.new_var();
        let cell = m.cons(head, open);
        let (extend, search) =
            (m.structure(known::EQUAL, &[rest, cell]), ask_constraints(m, element, head, open));
        return Ok(Flow::Call(m.structure(known::COMMA, &[extend, search])));
    }
    let cell = m.cons(element, open);
    Ok(m.unify(rest, cell).into())
}

/// Whether two structures have other names or other constants in front, as the keys of pairs do.
#[inline(always)]
fn differ_at_once(store: &Store, a: Cell, b: Cell) -> bool {
    a.is(Tag::Struct)
        && b.is(Tag::Struct)
        && (store.functor(a) != store.functor(b)
            || store.args(a).first().zip(store.args(b).first()).is_some_and(|(&x, &y)| {
                let (x, y) = (store.resolve(x), store.resolve(y));
                x != y && !x.is_pointer() && !y.is_pointer()
            }))
}

/// `system:(Element = Head -> true ; memberchk(Element, Tail))`, so that woken goals can refuse.
fn ask_constraints(m: &mut Machine, element: Cell, head: Cell, tail: Cell) -> Cell {
    let test = m.structure(known::EQUAL, &[element, head]);
    let found = m.structure(known::ARROW, &[test, known::TRUE.cell()]);
    let further = m.compound("memberchk", &[element, tail]);
    let choice = m.structure(known::SEMICOLON, &[found, further]);
    m.structure(known::COLON, &[known::SYSTEM.cell(), choice])
}
