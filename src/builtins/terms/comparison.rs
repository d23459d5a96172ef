//! Unification, type tests, comparison and evaluation. Most compile to instructions.

use crate::compile::{Comparison, Primitive};
use crate::machine::{Builtin, Machine};
use crate::term::Tag::{AttVar, Big, Float, Int, List, Ratio, Ref, Struct};
use crate::term::{Cell, Result, Tag, known};

const fn type_test(name: &'static str, doc: &'static str, tags: &[Tag]) -> Builtin {
    Builtin::inline(name, &["@Term"], doc, Primitive::type_test(tags))
}

const fn on_terms(name: &'static str, doc: &'static str, primitive: Primitive) -> Builtin {
    Builtin::inline(name, &["@A", "@B"], doc, primitive).iso()
}

const fn on_values(name: &'static str, doc: &'static str, test: Comparison) -> Builtin {
    Builtin::inline(name, &["+A", "+B"], doc, Primitive::Compare(test)).iso()
}

#[rustfmt::skip]
pub(super) const BUILTINS: &[Builtin] = &[
    Builtin::inline("=", &["?A", "?B"], "Unifies A and B, without the occurs check.", Primitive::Unify).iso(),
    on_terms("\\=", "A and B do not unify.", Primitive::NotUnify),
    on_terms("==", "A and B are the same term.", Primitive::Identical(true)),
    on_terms("\\==", "A and B are not the same term.", Primitive::Identical(false)),
    on_terms("@<", "A is before B in the standard order.", Primitive::Order(Comparison::LESS)),
    on_terms("@>", "A is after B in the standard order.", Primitive::Order(Comparison::GREATER)),
    on_terms("@=<", "A is not after B in the standard order.", Primitive::Order(Comparison::AT_MOST)),
    on_terms("@>=", "A is not before B in the standard order.", Primitive::Order(Comparison::AT_LEAST)),
    Builtin::det("compare", &["?Order", "@A", "@B"],
        "Order is <, = or >. Variables come first, then numbers, strings, atoms and compound terms.", compare).iso(),
    Builtin::inline("is", &["?Value", "+Expression"], "Evaluates Expression and unifies the result with Value.", Primitive::Is).iso(),
    on_values("=:=", "The values of A and B are equal.", Comparison::EQUAL),
    on_values("=\\=", "The values of A and B differ.", Comparison::UNEQUAL),
    on_values("<", "The value of A is less than that of B.", Comparison::LESS),
    on_values(">", "The value of A is greater than that of B.", Comparison::GREATER),
    on_values("=<", "The value of A is at most that of B.", Comparison::AT_MOST),
    on_values(">=", "The value of A is at least that of B.", Comparison::AT_LEAST),
    type_test("var", "Term is unbound.", &[Ref, AttVar]).iso(),
    type_test("attvar", "Term is a variable with attributes.", &[AttVar]),
    type_test("nonvar", "Term is bound.", &[List, Struct, Float, Big, Ratio, Tag::String, Int, Tag::Atom]).iso(),
    type_test("atom", "Term is an atom.", &[Tag::Atom]).iso(),
    type_test("number", "Term is an integer, a rational number or a float.", &[Int, Big, Ratio, Float]).iso(),
    type_test("integer", "Term is an integer.", &[Int, Big]).iso(),
    type_test("float", "Term is a float.", &[Float]).iso(),
    type_test("string", "Term is a string.", &[Tag::String]),
    type_test("atomic", "Term is an atom, a number or a string.", &[Float, Big, Ratio, Tag::String, Int, Tag::Atom]).iso(),
    type_test("compound", "Term is a compound term.", &[List, Struct]).iso(),
    type_test("callable", "Term is an atom or a compound term.", &[List, Struct, Tag::Atom]).iso(),
];

/// ISO 8.4.2.
fn compare(m: &mut Machine, a: &[Cell]) -> Result<bool> {
    const ORDERS: [Cell; 3] = [known::LESS.cell(), known::EQUAL.cell(), known::GREATER.cell()];
    if !a[0].is_var() && !ORDERS.contains(&a[0]) {
        m.expect_atom(a[0])?;
        return Err(m.domain_error("order", a[0]));
    }
    let order = ORDERS[(m.compare(a[1], a[2]) as i8 + 1) as usize];
    Ok(m.unify(a[0], order))
}
